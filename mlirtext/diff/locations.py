"""Takes the `loc(...)` of ops and arguments out of a text."""

from ..syntax.lexicon import COMMENT, STRING
from ..syntax.regex import regex

_location = regex(rf"(loc)(?<![\w$.#!@%]loc)[ \t]*+(?=\()|{STRING}|{COMMENT}").search
_parenthesis = regex(rf"(\()|(\))|{STRING}|{COMMENT}").finditer
# After one of these, a location is the value of an attribute or of an alias.
_BEFORE_A_VALUE = ("=", "[", ",", "<", "(")


def without_locations(text: str) -> str:
    """Each line keeps its number. A location that is an attribute's value stays."""
    pieces: list[str] = []
    kept = position = 0
    while found := _location(text, position):
        position = _end_of_parentheses(text, found.end()) if found[1] else found.end()
        if found[1] and not text[max(0, found.start() - 200) : found.start()].rstrip().endswith(_BEFORE_A_VALUE):
            pieces += text[kept : found.start()].rstrip(" \t"), "\n" * text.count("\n", found.start(), position)
            kept = position
    return "".join([*pieces, text[kept:]])


def _end_of_parentheses(text: str, start: int) -> int:
    depth = 0
    for found in _parenthesis(text, start):
        depth += bool(found[1]) - bool(found[2])
        if not depth:
            return found.end()
    return len(text)
