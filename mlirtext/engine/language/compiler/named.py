"""Compiles `op NAME(PARTS) {DICTIONARY} -> TYPES` into a pattern for the text that `ir/parts.py` lays out."""

from dataclasses import replace
from itertools import product

from ....dialects.formats import RESULTS
from ....dialects.table import UPSTREAM
from ...match.patterns import OPTIONAL, TEXT, Element
from .snippets import Piece, entries
from .source import Source

_USAGE = "write `op NAME(%operand : $type, $attribute, part = PATTERN) {$others...} -> $result_types...`"


def laid_out(source: Source, name: Piece, rest: list[Piece]) -> tuple[tuple[str, ...], list[Piece]]:
    """What the pattern asks for, and the pieces after its name. Each thing that it asks for is one group."""
    if not rest or not rest[0].is_group("("):
        raise source.error("expected the op's parts in parentheses", name.end, 1, _USAGE)
    asked: list[tuple[str, list[Piece]]] = [each for run in entries(rest[0].children) for each in _part(source, run)]
    after = rest[1:]
    dictionary = [after.pop(0)] if after and after[0].is_group("{") and not after[0].is_region else []
    if len(after) > 1 and after[0].is_word("->"):
        types = after[1].children if len(after) == 2 and after[1].is_group("(") else after[1:]
        asked.append((f"type({RESULTS})", types))
    elif after:
        raise source.error("expected the end of the op", after[0].at, after[0].end - after[0].at, _USAGE)
    groups = [replace(rest[0], children=_perhaps_absent(pieces)) for _, pieces in asked]
    colon = Piece("word", ":", rest[-1].end, " ", rest[-1].column)
    return tuple([each for each, _ in asked]), [*groups, *(replace(each, space=" ") for each in dictionary), colon]


def taken_whole(asked: str, group: Element) -> Element:
    """A lone `$x` takes all of a part, such as the flags `nnan, ninf`, but only one type."""
    if asked.endswith(")") or [each.kind for each in group.children] != [OPTIONAL, TEXT]:
        return group
    return group._replace(children=(group.children[0], group.children[1]._replace(length=1)))


def with_short_names(pieces: list[Piece]) -> list[list[Piece]]:
    """The pattern itself, and one for each other way to name its ops: `op func.call` also matches `call`."""
    choices = []
    for piece in pieces:
        short = piece.text.partition(".")[2] if piece.names_parts and piece.kind == "word" else ""
        if piece.is_region:
            choices.append([replace(piece, children=each) for each in with_short_names(piece.children)])
        elif short and "." not in short and UPSTREAM.declaration(short).name == piece.text:
            choices.append([piece, replace(piece, text=short)])
        else:
            choices.append([piece])
    return [list(each) for each in product(*choices)]


def _part(source: Source, run: list[Piece]) -> list[tuple[str, list[Piece]]]:
    """`%value` is short for `value = %value`. What follows a value's colon is for its type."""
    first, is_named = run[0], len(run) > 2 and run[0].kind == "word" and run[1].is_word("=")
    if not is_named and (first.kind not in ("value", "hole") or first.text == "_"):
        raise source.error("expected the name of a part", first.at, first.end - first.at, _USAGE)
    pattern = run[2:] if is_named else run
    if pattern[0].kind == "value" and len(pattern) > 2 and pattern[1].is_word(":"):
        return [(first.text, pattern[:1]), (f"type({first.text})", pattern[2:])]
    return [(first.text, pattern)]


def _perhaps_absent(pieces: list[Piece]) -> list[Piece]:
    """A lone hole also matches a part that the op lacks."""
    is_lone = len(pieces) == 1 and pieces[0].kind in ("value", "hole") and not pieces[0].is_list
    return [replace(pieces[0], kind="optional", text="$(", children=pieces)] if is_lone else pieces
