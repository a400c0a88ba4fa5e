"""Finds functions that differ only in their own name, so that one of them is rewritten for all.

That one is given the name `ANONYMOUS`. Whatever could depend on the name fails on meeting it, and the
functions are then rewritten one by one.
"""

from collections.abc import Iterable

from ..syntax.lexicon import ANONYMOUS, TRIVIA
from ..syntax.regex import regex
from ..syntax.tree import Span

_own_name = regex(rf"{TRIVIA}[\w.]++(?: \w++)*+ (@[\w$.\-]++)").match


def repeated(text: str, functions: Iterable[Span]) -> dict[str, list[tuple[Span, str]]]:
    """For each anonymous text that several of `functions` have, their places and names."""
    groups: dict[str, list[tuple[Span, str]]] = {}
    for function in functions:
        start, end = function
        if name := _own_name(text, start, end):
            anonymous = f"{text[start : name.start(1)]}{ANONYMOUS}{text[name.end() : end]}"
            groups.setdefault(anonymous, []).append((function, name[1]))
    return {anonymous: group for anonymous, group in groups.items() if group[1:] and anonymous.count(ANONYMOUS) == 1}
