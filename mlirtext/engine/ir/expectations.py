"""Comments such as `// expected-error @+1`, and how they stay on their op."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from ...syntax.regex import regex
from ...syntax.tokens import may_have_comments
from ...tuples import NamedTuple
from .edits import Edit, Revision

_expectation = regex(
    r"expected-(error|warning|note|remark)(-re)?+ *+(?:@([+-][0-9]{1,9}+|above|below|unknown))?+ *+"
    # A line that does not end in `}}` is passed over whole, and not tried again from each later `{{`.
    r"\{\{(?:(.*)\}\}(?=[ \t\r]*+(?:\n|\Z))|.*+)"
)


class Expectation(NamedTuple):
    """An `expected-...` comment at `offset`, about line number `line`, counted from 0."""

    severity: str
    message: str
    is_regex: bool
    offset: int
    line: int | None
    designator: tuple[int, int]


def line_starts(text: str) -> list[int]:
    starts = [0]
    while (newline := text.find("\n", starts[-1])) >= 0:
        starts.append(newline + 1)
    return starts


def expectations(text: str, starts: list[int]) -> Iterator[Expectation]:
    matches = (match for match in _expectation.finditer(text) if match[4] is not None)
    found = {bisect_right(starts, match.start()) - 1: match for match in matches}
    # The nearest line on each side that has no expectation itself.
    free: dict[str, dict[int, int]] = {"above": {}, "below": {}}
    for above, below in zip(found, reversed(found), strict=True):
        free["above"][above] = free["above"].get(above - 1, above - 1)
        free["below"][below] = free["below"].get(below + 1, below + 1)
    for number, match in found.items():
        where = match[3]
        line: int | None = number
        if where in free:
            line = free[where][number]
        elif where:
            line = None if where == "unknown" else number + int(where)
        yield Expectation(match[1], match[4], bool(match[2]), match.start(), line, match.span(3))


class Expected:
    """The lines of a text that diagnostics are expected on."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._starts = line_starts(text) if may_have_comments(text) and "expected-" in text else []
        found = expectations(text, self._starts) if self._starts else ()
        self._found = [each for each in found if each.line is not None and 0 <= each.line < len(self._starts)]
        self._lines = sorted(each.line or 0 for each in self._found)

    def __bool__(self) -> bool:
        return bool(self._found)

    def on(self, start: int, end: int) -> bool:
        first, last = bisect_right(self._starts, start) - 1, bisect_right(self._starts, end) - 1
        return bisect_left(self._lines, first) < bisect_right(self._lines, last)

    def corrections(self, new_text: str, revision: Revision) -> list[Edit]:
        """The edits to `new_text` that keep each expectation on the op that it was about."""
        starts = line_starts(new_text)
        moved = {each.offset: each for each in expectations(new_text, starts)}
        edits = []
        for old in self._found:
            new = None if revision.removes(old.offset) else moved.get(revision.forward(old.offset))
            if new is None or old.line is None:
                continue
            first_word = self._starts[old.line]
            while self._text[first_word : first_word + 1] in (" ", "\t"):
                first_word += 1
            target = bisect_right(starts, revision.forward(first_word)) - 1
            if target != new.line:
                distance = f"{target - bisect_right(starts, new.offset) + 1:+d}"
                braces = new_text.index("{{", new.offset)
                edits.append(
                    (*new.designator, distance) if new.designator[0] >= 0 else (braces, braces, f"@{distance} ")
                )
        return edits
