"""Turns what a migration's template writes into patterns, by which its new form can be recognised."""

from dataclasses import replace

from ...errors import RuleError
from .matching import Alternative
from .snippets import Piece, dictionary_at, entries, split_results
from .source import Source


def new_forms(source: Source, written: list[list[Piece]], *, is_part: bool) -> list[Alternative]:
    forms = []
    for pieces in written:
        try:
            forms.append(Alternative(source, _blanked(pieces, top=True), is_part=is_part))
        except RuleError:
            # A part that starts with a hole has no form of its own to recognise.
            continue
    return forms


def _hole(piece: Piece, *, is_list: bool) -> Piece:
    return Piece("hole", "_", piece.at, piece.space, piece.column, is_list, end=piece.end)


def _blanked(pieces: list[Piece], *, top: bool) -> list[Piece]:
    """`pieces`, with an anonymous hole for all that the rule supplies."""
    blanked: list[Piece] = []
    for index, piece in enumerate(pieces):
        found = dictionary_at(pieces, index, top=top)
        if found and found[0] is piece:
            piece = replace(piece, children=_blanked_entries(piece))
        elif piece.kind == "value":
            piece = replace(piece, text="_")
        elif piece.is_region or piece.kind in ("hole", "computed", "for", "if"):
            piece = _hole(piece, is_list=piece.is_list or piece.kind in ("for", "if"))
        elif piece.kind != "word":
            piece = replace(piece, children=_blanked(piece.children, top=top and piece.kind == "optional"))
        previous = blanked[-1] if blanked else None
        is_after_name = top and len(blanked) == len(split_results(pieces)[0]) + 1 and pieces[index - 1].kind == "hole"
        if previous and _merges(previous, piece) and not (is_after_name and piece.space):
            blanked[-1] = _hole(previous, is_list=previous.is_list or piece.is_list)
        else:
            blanked.append(piece)
    return blanked


def _merges(previous: Piece, piece: Piece) -> bool:
    if previous.kind == piece.kind == "hole":
        return True
    word = previous if previous.kind == "word" else piece
    is_glued = not piece.space and {previous.kind, piece.kind} == {"word", "hole"}
    return is_glued and word.text != "x" and (word.text[0].isalpha() or word.text[0] == "_")


def _blanked_entries(braces: Piece) -> list[Piece]:
    runs = entries(braces.children)
    keyed = [run for run in runs if run[0].kind == "word" or (run[0].kind == "optional" and len(run) == 1)]
    blanked = [_blanked(run, top=False) for run in keyed] + [[_hole(braces, is_list=True)]] * (len(keyed) < len(runs))
    comma = Piece("word", ",", braces.at, "", braces.column)
    return [piece for run in blanked for piece in (*run, comma)][:-1]
