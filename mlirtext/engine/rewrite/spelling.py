"""Turns the values of the rule language into text, in the style of the file that it goes into."""

import re
from collections.abc import Iterable
from functools import cache
from math import isfinite
from typing import Any, NoReturn

from ...syntax.lexicon import COMMENT, STRING, WILDCARD
from ...syntax.regex import regex
from ..errors import Decline, Undecided
from ..ir.lines import reindented
from ..match.sequences import Ops

# Marks where a list or a dictionary came out empty, until `repaired` has dealt with what is around it.
EMPTY = "\x02"
# The same for what is no member of a list, such as an op's own dictionary: a comma beside it stays.
NO_MEMBER = "\x03"
_beside_a_comma = regex(rf"[ \t]*+{NO_MEMBER}(?=\s*+,)|(?<=,)[ \t]*+{NO_MEMBER}")

_repairs = regex(
    rf"({STRING}|{COMMENT})|{EMPTY}[ \t]*+,\s*+|,\s*+{EMPTY}(?![ \t]*+,)"
    rf"|(?<=[^\s,])\s*+{EMPTY}(?=\s*+\Z)|(?<=[^\s,(\[<])[ \t]++{EMPTY}(?![ \t]*+,)|(?<![^\s(\[<]){EMPTY}[ \t]*+|{EMPTY}"
)


class Partial(tuple[str, ...]):
    """A list, or any computed value, of which a FileCheck directive shows only some. Looking into it declines."""

    __slots__ = ()

    def _undecided(self, *_: Any) -> NoReturn:
        raise Undecided

    __iter__ = __len__ = __getitem__ = __contains__ = _undecided
    __hash__ = _undecided


UNKNOWN = Partial()
UNKNOWN_TEXT = f"{WILDCARD}_"


class Float(float):
    """A floating-point number, as a token: `0.0`, `-0.0` and `0` are three keys of a table, and not one."""

    __slots__ = ("text",)

    def __new__(cls, number: float, text: str = "") -> "Float":
        self = super().__new__(cls, number)
        self.text = text
        return self

    text: str

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Float) and (self.hex(), self.text) == (other.hex(), other.text)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.hex())

    def __str__(self) -> str:
        """As it was written or, if it was computed, with the point that MLIR needs: `1.0e-05`, and not `1e-05`."""
        if self.text:
            return self.text
        if not isfinite(self):
            raise Decline(f"{float(self)} can be written only as the bits of a given type")
        digits, e, exponent = repr(float(self)).partition("e")
        return digits + ".0" * ("." not in digits) + e + exponent


@cache
def _is_writable(kind: type) -> bool:
    return issubclass(kind, int) or any("__str__" in vars(base) for base in kind.__mro__[:-1])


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
    if value.__class__ is float:
        return str(Float(value))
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
    if NO_MEMBER in text:
        text = _beside_a_comma.sub("", text).replace(NO_MEMBER, EMPTY)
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
