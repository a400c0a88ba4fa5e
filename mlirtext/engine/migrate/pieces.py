"""Finds the directives that spell only a piece of a name that has changed.

`store` matches `memref.store`, and so does `{{.*}}.store`; `[[T:.*old_cipher.*]]` matches `!my.old_cipher<4>`. Such a
piece could be of another name too, so it is reported, and only in a file where that name has changed.
"""

import re
from collections.abc import Iterator

from ...syntax.filecheck import Directives, Line
from ...syntax.passages import specials
from ...syntax.regex import regex
from ...tuples import NamedTuple

_SHORTEST = 3
_NAME_PART = r"(?:[\w!#]|\\\.|\[\.\]|\.(?![*+?]|\{[0-9]))"
_in_a_regex = regex(rf"{_NAME_PART}++").finditer
_in_text = regex(r"[\w!#.$]++").finditer
_escaped_dot = regex(r"\\\.|\[\.\]").sub
# What stands before a group or a regex, of which a word is the start of some branch.
_lead = regex(rf"(?<![\w!#.\\])({_NAME_PART}++)(?:\{{\{{|\[\[\w++:|\()++(?:[\w|]*\|)?\Z").search
_LITERAL_SIGNS = ' <>%@^,="-'


class Piece(NamedTuple):
    """A word of a directive, from `start` to `end`. Where it is open, the text that it matches may have more."""

    word: str
    start: int
    end: int
    is_open_before: bool
    is_open_after: bool
    is_in_a_regex: bool = False

    def fits(self, name: str) -> bool:
        if self.is_open_before:
            return self.word in name if self.is_open_after else name.endswith(self.word)
        return name.startswith(self.word) if self.is_open_after else name == self.word


def mnemonic_words(name: str) -> list[str]:
    """The words of a name after its dialect. A piece has one of them whole."""
    return [word for word in re.split(r"[._*]", name.partition(".")[2]) if len(word) >= _SHORTEST]


def pieces_of_name(text: str, name: str, directives: Directives) -> Iterator[tuple[Line, Piece]]:
    """The pieces that may match in `name`, other than the name itself as it is written in IR."""
    words, done = mnemonic_words(name), 0
    for found in regex(rf"(?:{'|'.join(map(re.escape, words))})(?![a-z0-9])").finditer(text) if words else ():
        start = found.start()
        if start < done or text[start - 1].isalnum() or text[start - 1] in "%@":
            continue
        if (whole := text.rfind(name, max(0, start - len(name)), start + len(name))) >= 0 and whole <= start:
            continue
        # Most are in a longer word, such as `@test_store`, and finding directives takes long.
        if text[start - (text[start - 1] == "_") : found.end() + text.startswith("_", found.end())] not in name:
            continue
        line = directives.line_at(text, start)
        if line and line.prefix and start >= line.content and (piece := _piece_at(text, line, start)):
            done = piece.end
            if piece.fits(name):
                yield line, piece


def _piece_at(text: str, line: Line, offset: int) -> Piece | None:
    start, end = line.content, line.end
    for special in specials(text, start, end) if line.is_pattern else ():
        if special.end() <= offset:
            start = special.end()
        elif special.start() > offset:
            end = special.start()
            break
        else:
            group = 1 if special[1] is not None else 3
            return _piece_in_regex(text, line, *special.span(group), offset) if special[group] else None
    found = next(each for each in _in_text(text, start, end) if each.end() > offset)
    is_open = found.start() == start and not (start == line.content and line.is_full_line)
    return Piece(found[0], *found.span(), is_open, found.end() == end)


def _piece_in_regex(text: str, line: Line, start: int, end: int, offset: int) -> Piece | None:
    found = next((each for each in _in_a_regex(text, start, end) if each.start() <= offset < each.end()), None)
    if found is None or text[max(text.rfind("{{", 0, start), text.rfind("[[", 0, start)) - 1] in "%@":
        return None
    first, word = found.start(), found[0]
    if lead := _lead(text, max(line.content, first - 200), first):
        first, word = lead.start(), lead[1] + word
    is_open_before = first == line.content or text[first - 1] not in _LITERAL_SIGNS
    # A last dot is the regex for any character.
    word = _escaped_dot(".", word if word.endswith("\\.") else word.removesuffix("."))
    return Piece(word, *found.span(), is_open_before, text[found.end()] not in _LITERAL_SIGNS, is_in_a_regex=True)
