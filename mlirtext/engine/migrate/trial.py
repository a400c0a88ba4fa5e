"""Tries one directive, with its `-SAME` lines, on one line of IR."""

from collections.abc import Mapping
from functools import cached_property

from ...syntax.filecheck import Line
from ...syntax.passages import runs_on
from ...syntax.patterns import NUMBER, REGEX, TEXT, USE, BadPattern, Pattern, Piece, canonical, pieces_of
from ...syntax.regex import regex

_VALUE_NAME = r"[[:alnum:]_.$#-]+"
_definition = regex(r"\[\[[\w$]++:((?:[^\[\]\n]|\[[^\]\n]*+\])*+)\]\]").match
# A regex with these is run by `re`, which can take for ever on repeated groups, or on many repetitions.
_needs_re = regex(r"(?<!\\)[(|?{]|(?<!\[)\^|\[:space:").search
_repeats_a_group = regex(r"\)[*+{]").search
_is_a_choice = regex(r"\w++(?:\|\w++)++").fullmatch
_MOST_REPETITIONS = 6


class Trial:
    """`lines` are in `text`. What a variable of an earlier line holds is not known, so it may be any one word."""

    def __init__(self, text: str, lines: list[Line]) -> None:
        self._text = text
        self._lines = lines

    @cached_property
    def _pieces(self) -> list[list[Piece]]:
        """Nothing if it cannot be tried."""
        sources = [(canonical(self._text[line.content : line.end]), line.is_pattern) for line in self._lines]
        try:
            lines = [
                pieces_of(source) if is_pattern else [Piece(TEXT, source, source)] for source, is_pattern in sources
            ]
        except BadPattern:
            return []
        return lines if all(lines) else []

    @cached_property
    def uses(self) -> set[str]:
        """The variables that earlier lines define."""
        pieces = [piece for line in self._pieces for piece in line]
        return {each.name for each in pieces if each.kind == USE} - {each.name for each in pieces if each.kind == REGEX}

    def captures(self, ir: str, given: Mapping[str, str] = {}) -> dict[str, str] | None:
        """What each variable takes, if the directive matches. Those that are `given` take just that."""
        if not self._pieces or not all(each.text in ir for line in self._pieces for each in line if each.kind == TEXT):
            return None
        position, taken = 0, dict(given)
        for line, written in zip(self._lines, self._pieces, strict=True):
            pieces = [_decided(self._defined(index, written, taken), ir) for index in range(len(written))]
            if _may_take_long(pieces, line):
                return None
            try:
                found = Pattern(pieces, is_full_line=line.is_full_line).search(ir, position, len(ir), {})
            except BadPattern:
                return None
            if found is None:
                return None
            for index, (text, _) in found.captured.items():
                if taken.setdefault(written[int(index)].name, text) != text:
                    return None
            position = found.end
        return taken

    def _defined(self, index: int, pieces: list[Piece], taken: dict[str, str]) -> Piece:
        """The piece as text or as a regex. A variable is defined under its index, so that no use refers back."""
        piece = pieces[index]
        if piece.kind == NUMBER:
            return Piece(REGEX, piece.source, "[0-9]+")
        if piece.kind != USE:
            return piece._replace(name=str(index)) if piece.name else piece
        if piece.name in taken:
            return Piece(TEXT, piece.source, taken[piece.name])
        start = self._text.rfind(f"[[{piece.name}:", 0, self._lines[-1].end)
        found = _definition(self._text, start) if start >= 0 else None
        if found and not runs_on(found[1]):
            expression = found[1]
        elif found and found[1].startswith("%"):
            expression = "%" + _VALUE_NAME
        else:
            expression = _VALUE_NAME if index and pieces[index - 1].text.endswith("%") else "[^ ]+"
        return Piece(REGEX, piece.source, expression, str(index))


def _decided(piece: Piece, ir: str) -> Piece:
    """A choice of words, of which only one can match, needs no `re`."""
    words = piece.text.split("|") if piece.kind == REGEX and _is_a_choice(piece.text) else []
    present = [word for word in words if word in ir] or words[:1]
    return piece._replace(text=present[0]) if len(present) == 1 else piece


def _may_take_long(pieces: list[Piece], line: Line) -> bool:
    expressions = [each.text for each in pieces if each.kind == REGEX]
    if not (line.is_full_line or len(pieces) > 100 or any(map(_needs_re, expressions))):
        return False
    joined = " ".join(expressions)
    return bool(_repeats_a_group(joined)) or joined.count("*") + joined.count("+") > _MOST_REPETITIONS
