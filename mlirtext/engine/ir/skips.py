"""The text that no rule touches: what a `// mlirtext: skip` comment exempts, and a RUN line that runs mlirtext."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from ...syntax.regex import regex
from ...syntax.tokens import may_have_comments
from ...syntax.tree import Chunk

_skip = regex(r"//[ \t]*+mlirtext:[ \t]*+skip(-file)?+(?![\w-])([^\r\n]*+)").finditer
_directive_follows = regex(r"\s*+//[ \t]*+(?!RUN|TODO|NOTE|FIXME)[A-Z][A-Z0-9_-]*+(?:\{LITERAL\})?+:").match
_rule_names = regex(r"[\w./-]++").findall
_names_the_program = regex(r"(?<![\w.-])mlirtext(?![\w./-])").search
# No rule has these names.
_ALL_RULES, _SOME_RULE = "*", "?"


def skips_file(text: str) -> bool:
    return may_have_comments(text) and "skip-file" in text and any(found[1] for found in _skip(text))


class Skips:
    """The stretches of a chunk that skip comments exempt: an op with all inside it, or the next comment line."""

    def __init__(self, chunk: Chunk) -> None:
        self._text = chunk.text
        stretches = sorted(_stretches(chunk)) if may_have_comments(chunk.text) and "mlirtext:" in chunk.text else []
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

    def cover_text(self, offset: int, names: tuple[str, ...]) -> bool:
        """Like `cover`, for a rule that changes comments too."""
        in_command = any(start <= offset < end for start, end in self._commands)
        return in_command or (bool(self._bounds) and self.cover(offset, names))

    @cached_property
    def _commands(self) -> list[tuple[int, int]]:
        return list(_own_commands(self._text)) if "mlirtext" in self._text else []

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


def _own_commands(text: str) -> Iterator[tuple[int, int]]:
    """A test of a rename names the old op in its RUN line, and must go on doing so."""
    from ...syntax.run_lines import keywords, run_lines

    for line in run_lines(text):
        if _names_the_program(line.text):
            yield from line.spans
    # Any DEFINE may hold a piece of such a command.
    lines = [each for each in keywords(text) if each.name in ("RUN", "DEFINE", "REDEFINE")]
    if any(_names_the_program(each.value) for each in lines):
        yield from ((each.start, each.end) for each in lines if each.name != "RUN")
