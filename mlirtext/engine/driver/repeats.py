"""Finds functions that differ only in their own name and the comments above them, so that one is rewritten for all.

That one is given the name `ANONYMOUS`. Whatever could depend on the name fails on meeting it, and the
functions are then rewritten one by one.
"""

from collections.abc import Iterable
from typing import NamedTuple

from ...syntax.lexicon import ANONYMOUS, COMMENT
from ...syntax.regex import regex
from ...syntax.tree import Span
from ..rewrite.spelling import may_speak_of_an_op

_header = regex(rf"((?:[ \t]*+(?:{COMMENT})?+\r?+\n)*+)[ \t]*+[\w.]++(?: \w++)*+ (@[\w$.\-]++)").match


class Repeat(NamedTuple):
    """One function. `preamble` has the comments and blank lines above it."""

    span: Span
    preamble: str
    name: str


def repeated(text: str, functions: Iterable[Span]) -> dict[str, list[Repeat]]:
    """The functions that have each anonymous text, where there are several."""
    groups: dict[str, list[Repeat]] = {}
    for function in functions:
        header = _header(text, *function)
        if header and not may_speak_of_an_op(header[1]):
            anonymous = f"{text[header.end(1) : header.start(2)]}{ANONYMOUS}{text[header.end() : function.end]}"
            groups.setdefault(anonymous, []).append(Repeat(function, header[1], header[2]))
    return {anonymous: group for anonymous, group in groups.items() if group[1:] and anonymous.count(ANONYMOUS) == 1}
