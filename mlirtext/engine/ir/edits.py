"""Edits are spans with replacement text. `History` leads from a place in the newest text back to the first."""

from bisect import bisect_right
from itertools import accumulate
from operator import itemgetter

from ...syntax.regex import regex
from ..errors import RunFailure

Edit = tuple[int, int, str]

_start_of = itemgetter(0)
_rest_of_line = regex(r"[ \t]*+(\r?+\n|\Z)?+").match


def apply_edits(text: str, edits: list[Edit], base: int = 0) -> str:
    """`edits` are in order, and `base` is the offset that they give to the start of `text`."""
    pieces: list[str] = []
    position = base
    for start, end, replacement in edits:
        if start > position:
            pieces.append(text[position - base : start - base])
        elif start < position:
            raise RunFailure("two actions change the same text", start)
        pieces.append(replacement)
        position = end
    pieces.append(text[position - base :])
    return "".join(pieces)


def deletion(text: str, start: int, end: int) -> Edit:
    """Remove an op, and its line too if nothing else is on it."""
    line_start = text.rfind("\n", 0, start) + 1
    rest = _rest_of_line(text, end)
    assert rest is not None
    if rest[1] is None or text[line_start:start].strip(" \t"):
        return start, rest.start(1) if rest[1] else rest.end(), ""
    return line_start, rest.end(), ""


def trimmed(text: str, edit: Edit) -> Edit:
    """The edit without what it would write unchanged at its start and its end."""
    start, end, new = edit
    first, most = 0, min(end - start, len(new))
    while first < most and text[start + first] == new[first]:
        first += 1
    last = 0
    while last < most - first and text[end - 1 - last] == new[-1 - last]:
        last += 1
    return start + first, end - last, new[first : len(new) - last]


class Revision:
    """The edits, in order, that lead from one text to the next."""

    def __init__(self, edits: list[Edit]) -> None:
        self.edits = edits
        self._starts: tuple[list[int], list[int]] | None = None

    def _index(self) -> tuple[list[int], list[int]]:
        """Where each edit starts, before and after."""
        if self._starts is None:
            shifts = accumulate([len(text) - end + start for start, end, text in self.edits], initial=0)
            old = [edit[0] for edit in self.edits]
            self._starts = old, [start + shift for start, shift in zip(old, shifts, strict=False)]
        return self._starts

    def backward(self, offset: int) -> tuple[int, bool]:
        """The earlier offset, and whether an edit wrote the text there."""
        new_starts = self._index()[1]
        index = bisect_right(new_starts, offset) - 1
        if index < 0:
            return offset, False
        start, end, text = self.edits[index]
        past = offset - new_starts[index] - len(text)
        return (start, True) if past < 0 else (end + past, False)

    def forward(self, offset: int) -> int:
        """The later offset. Text inserted at `offset` comes before it."""
        old_starts, new_starts = self._index()
        index = bisect_right(old_starts, offset) - 1
        if index < 0:
            return offset
        _, end, text = self.edits[index]
        return new_starts[index] if offset < end else new_starts[index] + len(text) + offset - end

    def removes(self, offset: int) -> bool:
        index = bisect_right(self.edits, offset, key=_start_of) - 1
        return index >= 0 and offset < self.edits[index][1]


class History:
    def __init__(self) -> None:
        self.revisions: list[Revision] = []

    def forward(self, offset: int) -> int:
        """The offset in the newest text of a place in the first."""
        for revision in self.revisions:
            offset = revision.forward(offset)
        return offset

    def origin(self, offset: int) -> tuple[int, bool]:
        """The offset in the first text, and whether a rule wrote the text there."""
        is_written = False
        for revision in reversed(self.revisions):
            offset, written = revision.backward(offset)
            is_written = is_written or written
        return offset, is_written
