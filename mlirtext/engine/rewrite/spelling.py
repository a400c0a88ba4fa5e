"""Turns the values of the rule language into text, in the style of the file that it goes into."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any, NoReturn

from ...syntax.lexicon import COMMENT, STRING, WILDCARD
from ...syntax.regex import regex
from ...syntax.tree import Op, Region
from ..errors import Undecided

# Marks where a list or a dictionary came out empty, until `repaired` has dealt with what is around it.
EMPTY = "\x02"

_indentation = regex(r"([ \t]*+)").match
_trailing_comment = regex(r"[ \t]*+(?://[^\r\n]*+)?+(?=[\r\n]|\Z)").match
_repairs = regex(
    rf"({STRING}|{COMMENT})|{EMPTY}[ \t]*+,\s*+|,\s*+{EMPTY}(?![ \t]*+,)"
    rf"|(?<=[^\s,])\s*+{EMPTY}(?=\s*+\Z)|(?<=[^\s,(\[<])[ \t]++{EMPTY}(?![ \t]*+,)|(?<![^\s(\[<]){EMPTY}[ \t]*+|{EMPTY}"
)


class Ops(tuple[str, ...]):
    """The text of each op in a sequence, indented for the place of the matched op."""

    __slots__ = ()


class Partial(tuple[str, ...]):
    """A list, or any computed value, of which a FileCheck directive shows only some. Looking into it declines."""

    __slots__ = ()

    def _undecided(self, *_: Any) -> NoReturn:
        raise Undecided

    __iter__ = __len__ = __getitem__ = __contains__ = _undecided
    __hash__ = _undecided


UNKNOWN = Partial()
UNKNOWN_TEXT = f"{WILDCARD}_"


def newline_at(text: str, offset: int) -> str:
    """The line ending and the indentation that start another line like the one at `offset`."""
    start = text.rfind("\n", 0, offset) + 1
    ending = start - 1 if start else text.find("\n", offset)
    indentation = _indentation(text, start)
    return ("\r\n" if ending > 0 and text[ending - 1] == "\r" else "\n") + (indentation[1] if indentation else "")


def start_of_line(text: str, offset: int) -> int | None:
    """The start of the line, if only its indentation comes before `offset`."""
    while offset and text[offset - 1] in " \t":
        offset -= 1
    return offset if not offset or text[offset - 1] == "\n" else None


def line_end(text: str, offset: int) -> int | None:
    """The end of the line, if only a comment follows `offset` on it."""
    found = _trailing_comment(text, offset)
    return found.end() if found else None


def reindented(text: str, old: str, new: str) -> str:
    """`text` with lines that started like the newline `old` starting like `new`."""
    old, new = old.lstrip("\r"), new.lstrip("\r")
    if old == new:
        return text
    lines = text.split("\n")
    moved = (new[1:] + line.removeprefix(old[1:]) if line.strip() else line for line in lines[1:])
    return "\n".join([lines[0], *moved])


def lifted(region: Region, first: int, last: int, home: Op) -> Ops:
    """`region.ops[first:last]`, each with its comments, as they would be written in the place of `home`."""
    text = region.chunk.text
    newline = newline_at(home.region.chunk.text, home.start)
    previous = region.ops[first - 1].end if first else region.labels[0].end if region.labels else region.start + 1
    start = line_end(text, previous) or previous
    found = []
    for op in region.ops[first:last]:
        end = line_end(text, op.end) or op.end
        found.append(reindented(text[start:end].strip(), newline_at(text, op.start), newline))
        start = end
    return Ops(found)


@cache
def _is_writable(kind: type) -> bool:
    return issubclass(kind, int | float) or any("__str__" in vars(base) for base in kind.__mro__[:-1])


def spell(value: Any) -> str:
    """A value as `$x` writes it."""
    if value.__class__ is str:
        return value
    if value is None:
        return EMPTY
    if isinstance(value, bool):
        return "true" if value else "false"
    if type(value) is tuple:
        return f"[{', '.join(map(spell, value))}]"
    if _is_writable(value.__class__):
        return str(value)
    if isinstance(value, Partial):
        return UNKNOWN_TEXT
    if isinstance(value, Ops):
        return " ".join(value) or EMPTY
    raise TypeError(f"a {type(value).__name__} cannot be written as text")


def spread(values: Any) -> str:
    """A list as `$xs...` writes it."""
    if values.__class__ is not tuple:
        if isinstance(values, Partial):
            return UNKNOWN_TEXT
        if isinstance(values, str) or values.__class__ is int:
            raise TypeError(f"`...` needs a list, not `{values}`")
    try:
        return ", ".join(values or ()) or EMPTY
    except TypeError:
        return ", ".join(map(spell, values or ()))


def _kept(found: re.Match[str]) -> str:
    return found[1] or ""


def repaired(text: str) -> str:
    """`text` without the commas and spaces that were meant for something that came out empty."""
    while EMPTY in text:
        # The regex is slow, and has nothing to do before the word that the first mark follows.
        head = text[: text.index(EMPTY)].rstrip(", \t\r\n\f\v")[:-1]
        head = "" if '"' in head or "/" in head else head
        shorter = head + _repairs.sub(_kept, text[len(head) :])
        text = shorter if shorter != text else text.replace(EMPTY, "")
    return text


def statements(value: Any) -> Iterable[str]:
    """A value that a template writes on a line of its own."""
    if value.__class__ is Ops:
        return value
    if isinstance(value, tuple):
        return [line for member in value for line in statements(member)]
    return [] if value is None else [spell(value)]


def region_text(lines: list[str], newline: str) -> str:
    """A region that holds `lines`, for an op that starts after `newline`."""
    inner = newline + ("\t" if "\t" in newline else "  ")
    body = (newline + line if line[0] == "^" else inner + reindented(line, newline, inner) for line in lines if line)
    return "{" + "".join(body) + newline + "}"


def may_speak_of_an_op(comments: str) -> bool:
    return "mlirtext:" in comments or "@+" in comments or "@below" in comments


def attached_comments_start(text: str, offset: int) -> int:
    """The start of the skip and `expected-` comments right above the op at `offset`, which stay right above it."""
    while True:
        line_start = start_of_line(text, offset)
        if not line_start:
            return offset
        above = text[text.rfind("\n", 0, line_start - 1) + 1 : line_start]
        comment = above.lstrip()
        if not comment.startswith("//") or not may_speak_of_an_op(comment):
            return offset
        offset = line_start - len(comment)
