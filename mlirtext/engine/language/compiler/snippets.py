"""Reads MLIR with holes, as patterns and templates are written, into pieces and statements."""

import re
from dataclasses import dataclass, field, replace

from ....syntax.boundaries import UNFINISHED
from ....syntax.braces import opens_region
from ....syntax.lexicon import BARE_OP, CLOSER_OF, DOTTED, STRING, TRIVIA
from ....syntax.regex import regex
from ....syntax.tokens import TOKEN
from .grammar import closing_brace, parse_expression, parse_loop
from .source import Node, Source

MAX_DEPTH = 50

_trivia = regex(TRIVIA)
_value = re.compile(r"%(\w+(?:[.-]\w+)*(?:#\d+)?)(\.\.\.)?")
_hole = re.compile(r"\$(\w+)(\.\.\.)?|\$\{(\w+)(?:(\.\.\.)\}|\}(\.\.\.)?)")
_word = regex(rf"(?<=[0-9?*\]}}])x|[#!]?[A-Za-z_](?:[\w.]|\$\$)*|\$\$|{TOKEN}")
_control = re.compile(r"\$(for|if|else\s+if|else)\b")
_until_brace = regex(rf'(?:{STRING}|[^"{{])*+')
_is_dotted = re.compile(DOTTED).fullmatch
_is_bare_op = re.compile(BARE_OP).fullmatch

# `$x` and `${x + 1}`, `%x`, and their `...` forms, all stand for something that the rule supplies.
HOLES = ("hole", "value", "computed")


@dataclass
class Piece:
    """A "word", one of `HOLES`, a "group" whose text is its opener, or "optional", "for" or "if".

    `space` is what comes before it, without comments. An "if" has its `$else` in `otherwise`. An op's name
    `names_parts` if the word `op` came before it.
    """

    kind: str
    text: str
    at: int
    space: str
    column: int
    is_list: bool = False
    node: Node | None = None
    children: list["Piece"] = field(default_factory=list)
    otherwise: list["Piece"] = field(default_factory=list)
    closing_space: str = ""
    is_region: bool = False
    end: int = 0
    names_parts: bool = False

    def is_word(self, *texts: str) -> bool:
        return self.kind == "word" and self.text in texts

    def is_group(self, opener: str) -> bool:
        return self.kind == "group" and self.text == opener

    @property
    def starts_line(self) -> bool:
        return "\n" in self.space


def read_snippet(source: Source, snippet: Node) -> list[Piece]:
    return _Reader(source, snippet.at, snippet.parts[0]).sequence(None, 0)[0]


class _Reader:
    def __init__(self, source: Source, start: int, end: int) -> None:
        self.source = source
        self.text = source.text
        self.position = start
        self.end = end

    def sequence(self, opener: Piece | None, depth: int) -> tuple[list[Piece], str]:
        """The pieces up to the end of `opener`, and the space after them."""
        if opener and depth > MAX_DEPTH:
            raise self.source.error(f"brackets are nested more than {MAX_DEPTH} deep", opener.at)
        closer = opener and {"optional": ")?", "group": CLOSER_OF.get(opener.text)}.get(opener.kind, "}")
        pieces: list[Piece] = []
        while True:
            space = self._space()
            at, char = self.position, self.text[self.position : self.end][:1]
            if closer and self.text.startswith(closer, at, self.end):
                self.position += len(closer)
                return pieces, space
            if not char and opener is None:
                return pieces, space
            if not char or char in ")]}":
                if opener is None:
                    raise self.source.error(f"this `{char}` closes nothing", at)
                help = "an optional piece is written `$( ... )?`" if opener.kind == "optional" else ""
                raise self.source.error(f"this `{opener.text}` is never closed", opener.at, len(opener.text), help)
            piece = Piece("word", char, at, space, at - self.text.rfind("\n", 0, at) - 1)
            self._read(piece, depth)
            piece.end = self.position
            if piece.is_group("(") and _ends_in_marked_name(pieces):
                pieces[-2:] = [replace(pieces[-1], space=pieces[-2].space, column=pieces[-2].column, names_parts=True)]
            pieces.append(piece)

    def _space(self) -> str:
        found = _trivia.match(self.text, self.position, self.end)
        assert found is not None
        self.position = found.end()
        return "\n" + found[0].rpartition("\n")[2] if "\n" in found[0] else found[0]

    def _read(self, piece: Piece, depth: int) -> None:
        text, at = self.text, self.position
        if control := _control.match(text, at):
            self._read_control(piece, control, depth)
        elif text.startswith("$(", at):
            piece.kind, piece.text, self.position = "optional", "$(", at + 2
            piece.children, _ = self.sequence(piece, depth + 1)
        elif found := _value.match(text, at) or _hole.match(text, at):
            piece.kind, self.position = "value" if text[at] == "%" else "hole", found.end()
            piece.text = next(group for group in found.groups() if group)
            piece.is_list = "..." in found[0]
        elif text.startswith("${", at):
            end = closing_brace(text, at + 1)
            piece.kind, piece.node = "computed", parse_expression(self.source, at + 2, end)[0]
            piece.is_list = text.startswith("...", end + 1)
            self.position = end + 1 + 3 * piece.is_list
        elif found := _word.match(text, at, self.end):
            if found[0] in ("$", '"'):
                reason = (
                    ("this string is never closed", "")
                    if found[0] == '"'
                    else ("`$` starts a hole", "`$$` is a dollar")
                )
                raise self.source.error(reason[0], at, 1, reason[1])
            piece.text, self.position = (
                found[0] if found[0][0] == '"' else found[0].replace("$$", "$"),
                found.end(),
            )
            if piece.text in CLOSER_OF:
                piece.kind = "group"
                piece.children, piece.closing_space = self.sequence(piece, depth + 1)
                piece.is_region = piece.text == "{" and self._is_region(piece)

    def _read_control(self, piece: Piece, control: re.Match[str], depth: int) -> None:
        if control[1].startswith("else"):
            raise self.source.error("`$else` follows no `$if`", piece.at, len(control[0]))
        self._read_branch(piece, control, depth)

    def _read_branch(self, piece: Piece, control: re.Match[str], depth: int) -> None:
        header = _until_brace.match(self.text, control.end(), self.end)
        if header is None or not self.text.startswith("{", header.end(), self.end):
            raise self.source.error(f"expected `{{` after `{control[0]}`", control.start(), len(control[0]))
        piece.kind, piece.text = "for" if control[1] == "for" else "if", control[0]
        if control[1] != "else":
            piece.node = (parse_loop if piece.kind == "for" else parse_expression)(self.source, *header.span())[0]
        self.position = header.end() + 1
        piece.children, _ = self.sequence(piece, depth + 1)
        after = self.position
        self._space()
        following = _control.match(self.text, self.position, self.end)
        if piece.kind == "if" and piece.node and following and following[1].startswith("else"):
            branch = Piece("if", "", self.position, piece.space, piece.column)
            self._read_branch(branch, following, depth + 1)
            piece.otherwise = [branch] if branch.node else branch.children
        else:
            self.position = after

    def _is_region(self, brace: Piece) -> bool:
        if not brace.children or brace.children[0].kind == "word":
            return opens_region(self.text, brace.at, self.end)
        if self.text[: brace.at].rstrip().endswith(("attributes", "=", "<")):
            return False
        first, *rest = brace.children
        if first.kind == "value":
            return _results_end(brace.children, 0) > 0
        # `{$attrs...}` is a dictionary, and `{ $ops... }` a region.
        has_comma = bool(rest) and rest[0].is_word(",", "=") and not _results_end(brace.children, 0)
        return bool(first.space) and first.kind != "optional" and first.kind != "group" and not has_comma


def _ends_in_marked_name(pieces: list[Piece]) -> bool:
    """Whether the last two pieces are `op NAME`, at the start of an op."""
    if (
        len(pieces) < 2
        or not pieces[-2].is_word("op")
        or not (pieces[-1].kind == "hole" or _is_dotted(pieces[-1].text))
    ):
        return False
    return len(pieces) == 2 or pieces[-2].starts_line or _results_end([*pieces[-4:]], 0) > 0


def _results_end(pieces: list[Piece], index: int) -> int:
    """The index after the `=` of the results that start at `index`, or 0."""
    while index + 1 < len(pieces) and pieces[index].kind in HOLES:
        index += (
            3 if pieces[index + 1].is_word(":") and index + 3 < len(pieces) and pieces[index + 2].text.isdigit() else 1
        )
        if pieces[index].is_word("="):
            return index + 1 if index + 1 < len(pieces) and pieces[index + 1].kind != "value" else 0
        if not pieces[index].is_word(","):
            break
        index += 1
    return 0


def split_results(statement: list[Piece]) -> tuple[list[Piece], list[Piece]]:
    """The results with their `=`, and the op from its name on."""
    end = _results_end(statement, 0)
    return statement[:end], statement[end:]


def _names_an_op(pieces: list[Piece], index: int) -> bool:
    piece, following = pieces[index], pieces[index + 1] if index + 1 < len(pieces) else None
    if piece.kind != "word" or (following and following.is_word("=")):
        return False
    if piece.text[0] == '"':
        return following is not None and following.is_group("(")
    return bool(_is_dotted(piece.text) or (_is_bare_op(piece.text) and piece.space))


def statements(pieces: list[Piece]) -> list[list[Piece]]:
    """Split pieces into ops, block labels, holes for ops, and `$for` and `$if` blocks."""
    found: list[list[Piece]] = []
    name_index = 0
    for index, piece in enumerate(pieces):
        if not found or _is_complete(found[-1], piece) or _starts(pieces, index, found[-1][0], name_index):
            found.append([])
            name_index = max(index, _results_end(pieces, index))
        found[-1].append(piece)
    return found


def _is_complete(statement: list[Piece], following: Piece) -> bool:
    first = statement[0]
    if first.is_word("^"):
        return statement[-1].is_word(":")
    is_ops = first.is_list and first.kind != "value" and not following.is_word("=", ",")
    return len(statement) == 1 and (first.kind in ("for", "if") or is_ops)


def _starts(pieces: list[Piece], index: int, first: Piece, own_name: int) -> bool:
    """`first` and the index `own_name` are those of the statement so far."""
    piece, previous = pieces[index], pieces[index - 1]
    if index <= own_name or previous.is_word(*UNFINISHED, "@", "applies", "wraps", "with") or not piece.space:
        return False
    is_in_line = piece.starts_line and piece.column <= first.column
    if name_index := _results_end(pieces, index):
        return is_in_line or _names_an_op(pieces, name_index)
    if _names_an_op(pieces, index):
        return piece.starts_line or index > own_name + 1
    return is_in_line and (piece.kind in ("hole", "computed", "for", "if") or piece.is_word("^"))


def entries(pieces: list[Piece]) -> list[list[Piece]]:
    """The comma-separated runs of a group."""
    runs: list[list[Piece]] = [[]]
    for piece in pieces:
        if piece.is_word(","):
            runs.append([])
        else:
            runs[-1].append(piece)
    return [run for run in runs if run]


def dictionary_at(pieces: list[Piece], index: int, *, top: bool) -> tuple[Piece, str, int] | None:
    """The braces of the dictionary that starts at `index`, its wrapper, and how many pieces it takes.

    The wrapper is "attributes", "<" for properties, "=" for a dictionary that is a value, or "".
    """
    piece = pieces[index]
    previous = pieces[index - 1] if index else None
    is_attached = previous is not None and not piece.space and not previous.is_group("(") and not previous.is_word("=")
    if piece.is_word("attributes") and index + 1 < len(pieces):
        found = (pieces[index + 1], "attributes", 2)
    elif top and piece.is_group("<") and len(piece.children) == 1 and not is_attached:
        found = (piece.children[0], "<", 1)
    elif is_attached:
        return None
    else:
        found = (piece, "" if top and not (previous and previous.is_word("=")) else "=", 1)
    braces = found[0]
    if not braces.is_group("{") or braces.is_region:
        return None
    for run in entries(braces.children):
        is_key = run[0].kind == "word" and (run[0].text[0] == '"' or run[0].text[0].isalpha() or run[0].text[0] == "_")
        if not (is_key or run[0].kind in ("hole", "computed", "optional", "for", "if")):
            return None
        if is_key and len(run) > 1 and not run[1].is_word("=") and run[1].space:
            return None
    return found
