"""`erase unused aliases`: erases the aliases that had a use before the run, and have none after it."""

import re
from collections.abc import Iterable

from ...syntax.lexicon import ALIAS, COMMENT, STRING
from ...syntax.regex import regex
from ...syntax.tree import Chunk
from ..ir.edits import Edit, deletion
from ..ir.module import Module

_references = regex(rf"({ALIAS})(?!<)|{STRING}|{COMMENT}").findall


def unused_alias_edits(original: Chunk, module: Module, later: str) -> list[Edit]:
    """`later` is the rest of the file, which sees the aliases if no tool splits it."""
    chunk = module.chunk
    if not chunk.alias_definitions:
        return []
    had_use = _reached(original, ())
    # An alias that was unused all along stays, and so does all that it uses.
    staying = [
        alias.name
        for alias in chunk.alias_definitions
        if alias.name not in had_use or module.skips.cover_any(alias.start) or _is_used_first(alias.name, later)
    ]
    has_use = _reached(chunk, staying)
    return [deletion(chunk.text, each.start, each.end) for each in chunk.alias_definitions if each.name not in has_use]


def _reached(chunk: Chunk, roots: Iterable[str]) -> set[str]:
    """The aliases that ops and `roots` use, directly or through others."""
    pending, position = list(roots), 0
    for alias in chunk.alias_definitions:
        pending += _references(chunk.code[position : alias.start])
        position = alias.end
    pending += _references(chunk.code[position:])
    reached: set[str] = set()
    while pending:
        if (name := pending.pop()) not in reached:
            reached.add(name)
            pending += _references(chunk.aliases.definitions.get(name, ""))
    return reached


def _is_used_first(name: str, text: str) -> bool:
    """Whether the text uses an alias before it defines one of that name."""
    found = re.search(rf"(?m)^(?:(?!//).)*?{re.escape(name)}(?![\w$.<-])(\s*=)?", text) if name in text else None
    return found is not None and not found[1]
