"""The excerpts of a file of any kind."""

from collections.abc import Iterator
from contextlib import suppress

from ..engine.language.rule_set import RuleSet
from ..syntax.diagnostics import Unreadable
from ..syntax.regex import regex
from ..tuples import NamedTuple
from .c_family import in_cpp, in_tablegen
from .comments import behind
from .excerpts import Excerpt
from .markdown import in_markdown

_skip = regex(r"mlirtext:[ \t]*+skip(?![\w-])").search


class Host(NamedTuple):
    """`skipped` are the excerpts that a comment on the line before exempts from rules."""

    excerpts: list[Excerpt]
    skipped: list[Excerpt]


def read_host(kind: str, text: str) -> Host:
    """Raises `Unreadable` if the host's own syntax is broken."""
    host, end = Host([], []), 0
    for excerpt in sorted(_read(kind, text), key=lambda each: each.start):
        # A comment may stand between two literals of one string.
        if excerpt.start >= end and excerpt.text:
            opening = text.rfind("\n", 0, max(0, excerpt.start - 1))
            above = text.rfind("\n", 0, max(0, opening)) + 1
            is_skipped = excerpt.role != "comments" and _skip(text, above, excerpt.start)
            (host.skipped if is_skipped else host.excerpts).append(excerpt)
            end = excerpt.end
    return host


def may_apply(rules: RuleSet, text: str) -> bool:
    """Whether a host is worth reading. Its quotes and escapes hide where a name starts, as in `"\\nmy.op"`."""
    # A text in UTF-16 has its names too, and must get as far as being refused.
    text = text.replace("\0", "")
    names = (*rules.renamer.literals, *rules.migrations)
    return any(map(text.__contains__, names)) or rules.may_apply(text.replace('\\"', '"'))


def _read(kind: str, text: str) -> Iterator[Excerpt]:
    if kind == "markdown":
        return in_markdown(text, _read_example)
    if kind == "tablegen":
        return in_tablegen(text, _read_example)
    if kind == "python":
        from .python import in_python

        return in_python(text, _read_example)
    return in_cpp(text) if kind == "c++" else behind(kind, text)


def _read_example(kind: str, text: str) -> Iterator[Excerpt]:
    """Code in a document need not be valid."""
    with suppress(Unreadable, RecursionError):
        yield from _read(kind, text)
