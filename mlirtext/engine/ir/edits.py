"""Edits are spans with replacement text. `History` leads from a place in the newest text back to the first."""

from bisect import bisect_right
from itertools import accumulate
from operator import itemgetter

from ..errors import RunFailure
from ..rewrite.spelling import EMPTY, line_end, start_of_line

Edit = tuple[int, int, str]

_start_of = itemgetter(0)


def apply_edits(text: str, edits: list[Edit], base: int = 0) -> str:
    """`edits` are in order, and `base` is the offset that they give to the start of `text`."""
    pieces: list[str] = []
    position = 0
    for start, end, replacement in edits:
        if start - base < position:
            raise RunFailure("two actions change the same text", start)
        pieces += (text[position : start - base], replacement)
        position = end - base
    pieces.append(text[position:])
    return "".join(pieces)


def deletion(text: str, start: int, end: int) -> Edit:
    """Remove an op, and its line too if nothing else is on it."""
    line_start = start_of_line(text, start)
    following = end
    while text[following : following + 1] in (" ", "\t"):
        following += 1
    if line_start is None or line_end(text, end) != following:
        return start, following, ""
    return line_start, text.find("\n", end) + 1 or len(text), ""


def part_replacement(text: str, start: int, end: int, replacement: str) -> Edit:
    """Replace a piece of an op. Nothing in its place takes a comma or the space before it along."""
    if replacement != EMPTY or start >= len(text):
        return start, end, replacement.replace(EMPTY, "")
    left = _before_space(text, start)
    if text[start] == "{" and text[left - 1] in "=[,(":
        return start, end, "{}"
    if text[start - 1 : start + 1] == "<{" and text[end] == ">":
        start, end = start - 1, end + 1
        left = _before_space(text, start)
    right = _after_space(text, end)
    if text[left - 1] == "," and text[right : right + 1] != ",":
        return left - 1, end, ""
    if text[right : right + 1] == "," and text[left - 1] in ",([{<":
        return start, _after_space(text, right + 1), ""
    # A region's brace was on a later line only to follow the piece.
    if text[right : right + 1] == "{" and "\n" in text[left:start]:
        return left, right, " "
    # At the start of a line that goes on, the line break stays and the space after the piece goes.
    if text[left - 1] in "([{<" or ("\n" in text[left:start] and line_end(text, end) is None):
        return start, right, ""
    return left, end, ""


def _before_space(text: str, offset: int) -> int:
    """The start of the space before `offset`, unless a comment comes before it."""
    start = offset
    while start and text[start - 1] in " \t\r\n":
        start -= 1
    is_after_comment = "\n" in text[start:offset] and "//" in text[text.rfind("\n", 0, start) + 1 : start]
    return offset if is_after_comment else start


def _after_space(text: str, offset: int) -> int:
    while text[offset : offset + 1] in (" ", "\t", "\r", "\n"):
        offset += 1
    return offset


class Revision:
    """The edits of one round, in order."""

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

    def origin(self, offset: int) -> tuple[int, bool]:
        """The offset in the first text, and whether a rule wrote the text there."""
        is_written = False
        for revision in reversed(self.revisions):
            offset, written = revision.backward(offset)
            is_written = is_written or written
        return offset, is_written
