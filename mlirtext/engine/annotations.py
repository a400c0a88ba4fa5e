"""Comments that speak of an op: `// mlirtext: skip` and `// expected-error @+1`."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from ..syntax.regex import regex
from ..syntax.tree import Chunk
from .edits import Edit, Revision

_skip = regex(r"//[ \t]*+mlirtext:[ \t]*+skip(-file)?+(?![\w-])([^\r\n]*+)").finditer
_directive_follows = regex(r"\s*+//[ \t]*+(?!RUN|TODO|NOTE|FIXME)[A-Z][A-Z0-9_-]*+(?:\{LITERAL\})?+:").match
_rule_names = regex(r"[\w./-]++").findall
_expectation = regex(
    r"expected-(error|warning|note|remark)(-re)?+ *+(?:@([+-][0-9]{1,9}+|above|below|unknown))?+ *+"
    # A line that does not end in `}}` is passed over whole, and not tried again from each later `{{`.
    r"\{\{(?:(.*)\}\}(?=[ \t\r]*+(?:\n|\Z))|.*+)"
)

# No rule has these names.
_ALL_RULES, _SOME_RULE = "*", "?"


def skips_file(text: str) -> bool:
    return "skip-file" in text and any(found[1] for found in _skip(text))


class Skips:
    """The stretches of a chunk that skip comments exempt: an op with all inside it, or the next comment line."""

    def __init__(self, chunk: Chunk) -> None:
        stretches = sorted(_stretches(chunk)) if "mlirtext:" in chunk.text else []
        # For each rule's name, the offsets at which exempt text starts and ends, in turn.
        self._bounds: dict[str, list[int]] = {}
        for start, end, names in stretches:
            for name in (*(names or [_ALL_RULES]), _SOME_RULE):
                bounds = self._bounds.setdefault(name, [])
                if bounds and start <= bounds[-1]:
                    bounds[-1] = max(bounds[-1], end)
                else:
                    bounds += (start, end)

    def __bool__(self) -> bool:
        return bool(self._bounds)

    def cover(self, offset: int, names: tuple[str, ...]) -> bool:
        """Whether the text at `offset` is exempt from a rule that goes by any of `names`."""
        return any(bisect_right(self._bounds.get(name, ()), offset) % 2 for name in (_ALL_RULES, *names))

    def cover_any(self, offset: int) -> bool:
        """Whether the text at `offset` is exempt from some rule."""
        return self.cover(offset, (_SOME_RULE,))


def _stretches(chunk: Chunk) -> Iterator[tuple[int, int, list[str]]]:
    """The start and end of each, and the rules that its comment names."""
    text = chunk.text
    for found in _skip(text):
        # What follows ` -- ` or `:` is the user's reason.
        names = _rule_names(found[2].partition(" --")[0].partition(":")[0].partition("(")[0])
        line_start = text.rfind("\n", 0, found.start()) + 1
        code = text[line_start : found.start()].rstrip()
        op = chunk.op_at(line_start + len(code) - 1) if code.strip() else chunk.op_after(found.end())
        next_line_end = text.find("\n", text.find("\n", found.end()) + 1)
        if not code.strip():
            yield found.start(), len(text) if next_line_end < 0 else next_line_end, names
            op = None if _directive_follows(text, found.end()) else op
        if op is not None:
            yield op.start, op.end, names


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
        self._starts = line_starts(text) if "expected-" in text else []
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


def may_speak_of_an_op(comments: str) -> bool:
    return "mlirtext:" in comments or "@+" in comments or "@below" in comments


def attached_comments_start(text: str, offset: int) -> int:
    """The start of the skip and `expected-` comments right above the op at `offset`, which stay right above it."""
    while True:
        line_start = text.rfind("\n", 0, offset) + 1
        if not line_start or text[line_start:offset].strip():
            return offset
        above = text[text.rfind("\n", 0, line_start - 1) + 1 : line_start]
        comment = above.lstrip()
        if not comment.startswith("//") or not may_speak_of_an_op(comment):
            return offset
        offset = line_start - len(comment)
