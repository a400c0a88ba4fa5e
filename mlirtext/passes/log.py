"""Cuts a log into its dumps, and the messages between them.

MLIR ends each dump with an empty line. So whatever else is printed starts a paragraph, unless it cuts a dump off.
"""

from collections.abc import Iterator
from itertools import pairwise

from ..syntax.lexicon import ALIAS, BARE_OP, DOTTED, RESULTS
from ..syntax.regex import regex
from ..tuples import NamedTuple

_TITLE = "IR Dump "
# Up to LLVM 12 the line has stars. Up to 22 the argument is in parentheses, and after that it follows a colon.
_header = regex(
    r"(?:// -----// |(?:// )?\*\*\* )IR Dump (Before|After) (.+?)( Failed)?"
    r"(?: \(([\w.-]*+)\)|: ([\w.-]*+)(?:\{.*\})?)?(?: \*\*\*)?"
    r"(?: \('([^']++)' operation(?:: (@.*?))?\))?(?: //----- //)?[ \r]*+(?:\n|\Z)"
).match
_colour_code = regex(r"\x1b(?:\[[0-9;:]*+[mK]|\(B)")
_OP_START = rf'(?:{RESULTS})?+(?:(?:{DOTTED}|{BARE_OP})(?![:/-])|"[^"\n]++"\()'
_starts_as_ir = regex(rf"\s*+(?:{_OP_START}|{ALIAS}[ \t]*+=|//|\Z)").match
# Inside an op that is still open, what follows an empty line is indented.
_paragraph = regex(r"\n(?:(?:\}|#-\}|#loc)[^\n{]*+\n(?:\r?\n)++(?!\{-#)|\r?\n(?=[^\s}^{]))").finditer
_first_op = regex(rf"(?m)^[ \t]*+({_OP_START})").search
_line_at_the_margin = regex(r"\n(?![\s}^)]|\Z)").search
_opened_or_closed = regex(r"(?m)^ *+(\})|(\(?\{)(?: //.*+)?\r?$").finditer
_message = regex(
    r"(?m)^(?:(?:\S.*?[: ])?(?:(error|warning): |(Assertion .* failed|LLVM ERROR: |UNREACHABLE executed"
    r"|Stack dump:|Segmentation fault|Fatal Python error: ))).*+"
).finditer


class Dump(NamedTuple):
    """The IR that one header introduces is `text[start:end]`. Dumps are numbered from 1.

    More IR, such as the tool's own output, may follow up to `end_of_ir`, and then messages up to `end_of_section`.
    `target` is the op that the pass ran on, if the header names it because the whole module is printed.
    """

    number: int
    is_after: bool
    name: str
    argument: str
    has_failed: bool
    target: str
    header: int
    start: int
    end: int
    end_of_ir: int
    end_of_section: int

    @property
    def pass_name(self) -> str:
        """As on a command line, if the log has that."""
        return self.argument or self.name

    @property
    def title(self) -> str:
        return f"{'after' if self.is_after else 'before'} {self.pass_name}"


class Message(NamedTuple):
    """The first line of an error or a warning, or a line that tells of a crash."""

    kind: str
    text: str
    offset: int


def without_colours(text: str) -> str:
    """A log as a terminal shows it. A text that is no log stays as it is."""
    plain = _colour_code.sub("", text)
    return plain if _TITLE in plain else text


def dumps_in(text: str) -> list[Dump]:
    """Empty if `text` is no log."""
    headers, position = [], 0
    while (position := text.find(_TITLE, position)) >= 0:
        line_start = text.rfind("\n", 0, position) + 1 or int(text.startswith("\ufeff"))
        if found := _header(text, line_start):
            headers.append(found)
        position = text.find("\n", position) + 1 or len(text)
    dumps = []
    ends = [found.start() for found in headers[1:]] + [len(text)]
    for number, (found, section_end) in enumerate(zip(headers, ends, strict=False), 1):
        when, name, failed, in_parentheses, after_colon, op_name, symbol = found.groups("")
        end, end_of_ir = extent_of_ir(text, found.end(), section_end)
        target = symbol or op_name.removeprefix("builtin.")
        facts = when == "After", name, in_parentheses or after_colon, bool(failed), target
        dumps.append(Dump(number, *facts, found.start(), found.end(), end, end_of_ir, section_end))
    return dumps


def extent_of_ir(text: str, start: int, end: int) -> tuple[int, int]:
    """Where the first paragraph with an op ends, and where the first one that is not IR starts."""
    first = 0
    for paragraph, following in pairwise([start, *(found.end() for found in _paragraph(text, start, end)), end]):
        if not _starts_as_ir(text, paragraph, following):
            return first or paragraph, paragraph
        if not first and _first_op(text, paragraph, following):
            first = following
    return first or end, end


def first_op(text: str, dump: Dump) -> int:
    """Where the op starts, after its aliases."""
    found = _first_op(text, dump.start, dump.end)
    return found.start(1) if found else dump.end


def whole_part(text: str, dump: Dump) -> str:
    """Of a dump that was cut off, the lines that are whole, and then the brackets that are missing."""
    if (start := first_op(text, dump)) == dump.end:
        return ""
    foreign = _line_at_the_margin(text, start, dump.end)
    end = foreign.end() if foreign else dump.end
    # What cut it off may have been written in the middle of a line.
    if foreign and not text.startswith("PLEASE submit", end):
        end -= 1
    lines = text[dump.start : text.rfind("\n", dump.start, end) + 1]
    closers: list[str] = []
    closed = "}"
    for found in _opened_or_closed(lines):
        if found[1]:
            closed = closers.pop() if closers else "}"
        else:
            is_next_of_several = lines.endswith("}, ", 0, found.start())
            closers.append(closed if is_next_of_several else "})" if found[2] == "({" else "}")
    return lines + "".join(closer + "\n" for closer in reversed(closers))


def messages_in(text: str, start: int, end: int) -> Iterator[Message]:
    for found in _message(text, start, end):
        yield Message(found[1] or "crash", found[0].rstrip(), found.start())
