"""Tokens and bracketed groups, one level at a time, so that nobody pays for what they do not look into."""

from collections.abc import Iterator
from functools import lru_cache

from .brackets import end_of_group
from .diagnostics import Unreadable
from .lexicon import ALIAS, CLOSER_OF, COMMENT, STRING, TRIVIA, VALUE, WORD
from .regex import regex

# The `x` of a shape is a token, so `0x1F` is three. That is harmless, as both sides of a comparison agree.
TOKEN = (
    rf"{VALUE}|(?<=[0-9?*\]])x|{WORD}|{ALIAS}|{STRING}"
    r"|[0-9]++(?:\.[0-9]*+(?:[eE][-+]?+[0-9]++)?+)?+|[-=]>|[<>]=|<-(?=\s*+[(%])|[^ \t\r\n\0]"
)
_token = regex(rf"{TRIVIA}({TOKEN})").match
_comment_or_string = regex(rf"{STRING}|({COMMENT})")
_has_only_commas_to_split_at = regex(r'[^(\[{<"/]*+').fullmatch
_LONGEST_REMEMBERED = 2000
_WORD_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$.%@#!^"
# MLIR lexes `4x8xf32` as `4` and `x8xf32`, so there may be space between the two.
_is_rest_of_shape = regex(r"x(?:[0-9]|[su]?i[0-9]|b?f[0-9]|tf32|index|complex|vector|memref|tensor)").match

# A token or a whole group, and the offset at which it starts.
Item = tuple[str, int]


def items(text: str, start: int = 0, end: int | None = None, base: int = 0, *, unclosed: bool = False) -> list[Item]:
    """The items of `text[start:end]`, with `base` added to their offsets.

    With `unclosed`, a bracket that is not closed before `end` is a token and no error.
    """
    if len(text) > _LONGEST_REMEMBERED:
        return _read(text, start, end, base, unclosed)
    return _remembered(text, start, end, base, unclosed).copy()


def _read(text: str, start: int, end: int | None, base: int, unclosed: bool) -> list[Item]:
    end = len(text) if end is None else end
    found: list[Item] = []
    while token := _token(text, start, end):
        first, start = token.span(1)
        spelling = token[1]
        if spelling in CLOSER_OF:
            try:
                start = end_of_group(text, first, end)
            except Unreadable:
                if not unclosed:
                    raise
            spelling = text[first:start]
        elif spelling[0] == "x" and found and found[-1][0][-1] in "0123456789?*]" and _is_rest_of_shape(spelling):
            spelling, start = "x", first + 1
        found.append((spelling, base + first))
    return found


# Each pattern that is tried on an op reads the same text, and many ops share a list or a dictionary.
_remembered = lru_cache(maxsize=1024)(_read)


def joined(name: str) -> str:
    """`%r#1` for `%r #1`."""
    return "".join(without_comments(name).split()) if "#" in name else name


def value_key(name: str) -> str:
    """`%r` and `%r#0` are one value."""
    if "#" not in name:
        return name
    stem, _, number = joined(name).partition("#")
    return f"{stem}#{number}" if (number := number.lstrip("0")) else stem


def is_group(spelling: str, opener: str) -> bool:
    return spelling[:1] == opener and spelling[-1] == CLOSER_OF[opener]


def inside(item: Item) -> list[Item]:
    """The items between a group's brackets."""
    return items(item[0], 1, len(item[0]) - 1, item[1])


def end_of(item: Item) -> int:
    return item[1] + len(item[0])


def split_items(sequence: list[Item], separator: str = ",") -> list[list[Item]]:
    """The runs between separators; none at all for no items."""
    run: list[Item] = []
    runs = [run] if sequence else []
    for item in sequence:
        if item[0] == separator:
            runs.append(run := [])
        else:
            run.append(item)
    return runs


def spelled(text: str, run: list[Item]) -> str:
    """The part of `text` that a run of its items covers."""
    return text[run[0][1] : end_of(run[-1])] if run else ""


def split_list(text: str) -> list[str]:
    """The comma-separated elements of `text`."""
    if _has_only_commas_to_split_at(text):
        elements = [element.strip(" \t\r\n\0") for element in text.split(",")]
        return [] if elements == [""] else elements
    return [spelled(text, run) for run in split_items(items(text))]


def unwrap(text: str, opener: str) -> str:
    """What is between the brackets of `text`, which must be one group."""
    found = items(text)
    if len(found) != 1 or not is_group(found[0][0], opener):
        raise Unreadable(f"`{text}` is not of the form `{opener}...{CLOSER_OF[opener]}`")
    return found[0][0][1:-1]


def token_before(text: str, offset: int) -> str:
    """The last word, or else character, before `offset` that is neither space nor in a comment."""
    while offset > 0:
        # A comment cannot be told from its end, so each line is read from its start, or from far enough back.
        floor = max(0, offset - _LONGEST_REMEMBERED)
        line_start = text.rfind("\n", floor, offset) + 1 or floor
        if code := without_comments(text[line_start:offset]).rstrip():
            return code[len(code.rstrip(_WORD_CHARACTERS)) :] or code[-1]
        offset = line_start - 1
    return ""


def may_have_comments(text: str) -> bool:
    """A printed model has none, and a search for one character is many times as quick as one for a word."""
    return "/" in text and "//" in text


def comments(text: str, start: int = 0, end: int | None = None) -> Iterator[Item]:
    for found in _comment_or_string.finditer(text, start, len(text) if end is None else end):
        if found[1]:
            yield found[1], found.start()


def without_comments(text: str) -> str:
    if "//" not in text:
        return text
    return _comment_or_string.sub(lambda found: "" if found[1] else found[0], text)
