"""Keeps a test from checking less than it did, where something that it named is no longer in the output."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..syntax.patterns import REGEX, TEXT, pieces_of
from ..syntax.regex import regex
from .alignment import BREAK, DELETE, KEEP, Edit
from .matching import NOT, Check, Directive

_words = regex(r"[A-Za-z_][\w.]*\w").findall
_is_word_character = regex(r"[\w%]").match


def vanished_clauses(edits: Sequence[Edit], output: str) -> set[int]:
    """The indices of a passage's `-SAME` lines that lose tokens, and of which no word or variable stays."""

    def says_something(edit: Edit) -> bool:
        if edit.atom.piece:
            return bool(edit.atom.piece.name)
        is_whole = edit.atom.text[0] == " " or not _is_word_character(output, edit.start - 1)
        return edit.atom.text[-1].isalnum() and is_whole

    breaks = [index for index, edit in enumerate(edits) if edit.atom.kind == BREAK and edit.action == KEEP]
    lines = [edits[first + 1 : last] for first, last in pairwise(breaks)]
    return {
        index
        for index, line in enumerate(lines)
        if index
        and any(edit.action == DELETE and (says_something(edit) or edit.atom.text[-1:].isalnum()) for edit in line)
        and not any(edit.action == KEEP and says_something(edit) for edit in line)
    } | {index for index, line in enumerate(lines) if index and all(edit.action == DELETE for edit in line)}


def as_forbidden(directive: Directive) -> str:
    """The pattern for a `-NOT`, which can define no variable."""
    if directive.is_literal:
        return directive.source
    pieces = pieces_of(directive.source)
    return "".join(["{{" + each.text + "}}" if each.kind == REGEX and each.name else each.source for each in pieces])


def idle_nots(before: Sequence[Directive], after: Sequence[Directive], check: Check) -> Iterator[tuple[Directive, str]]:
    """Each `-NOT` that names a word, or a part of one, which the mend has replaced and the output no longer has."""
    old, new = ({word for each in side if each.suffix != NOT for word in _named(each)} for side in (before, after))
    replaced = sorted(word for word in old - new if word not in check.output) if new - old else []
    written = {each.source for each in before if each.suffix == NOT}
    for directive in after if replaced else ():
        if directive.suffix == NOT and directive.source in written:
            own = [word for word in _named(directive) if word not in check.output]
            if word := next((word for word in replaced if any(each in word for each in own)), None):
                yield directive, word


def _named(directive: Directive) -> list[str]:
    return [word for piece in directive.pattern.pieces if piece.kind == TEXT for word in _words(piece.text)]
