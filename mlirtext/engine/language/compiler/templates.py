"""Compiles the pieces of a template into a Python expression that gives the text of each op."""

from dataclasses import dataclass, field

from ....syntax.lexicon import CLOSER_OF
from ...rewrite.spacing import MainOp
from .alignment import Token
from .expressions import Scope, Variable
from .matching import spelt_out
from .snippets import HOLES, Piece, dictionary_at, entries, split_results, statements


@dataclass
class Templates:
    """What the templates of one rule have in common. `results` are the holes for the root's results."""

    results: set[str] = field(default_factory=set)
    root_holes: set[str] = field(default_factory=set)
    root_names: set[str] = field(default_factory=set)
    main_ops: list[list[Token]] = field(default_factory=list)
    # Each op or part that a template writes.
    written: list[list[Piece]] = field(default_factory=list)
    # Statements that the program runs once, to make each `MainOp`.
    constants: list[str] = field(default_factory=list)
    _main_op_statements: list[list[Piece]] = field(default_factory=list)

    def ops(self, pieces: list[Piece], scope: Scope, *, has_main_op: bool = False) -> str:
        self._main_op_statements = self._choose_main_ops(pieces) if has_main_op else []
        return self.block(pieces, scope)

    def part(self, pieces: list[Piece], scope: Scope) -> str:
        self.written += [pieces] * bool(pieces)
        return f"[{_Line(self, scope, pieces, is_main_op=True).whole(pieces)}]" if pieces else "[]"

    def _choose_main_ops(self, pieces: list[Piece]) -> list[list[Piece]]:
        """The op that defines the root's result; or else one of its name, with most holes, or the last."""
        ops = _unrepeated_ops(pieces)
        defining = [op for op in ops if {piece.text for piece in spelt_out(split_results(op)[0])} & self.results]
        named = [op for op in ops if split_results(op)[1][0].text in self.root_names]
        last = _last_ops(pieces)
        fullest = max(reversed(ops), key=self._shared_holes, default=None)
        is_fuller = fullest and all(self._shared_holes(fullest) > self._shared_holes(op) for op in last)
        return defining or named or ([fullest] if fullest and is_fuller else last)

    def _shared_holes(self, statement: list[Piece]) -> int:
        return len({piece.text for piece in _holes_in(statement)} & self.root_holes)

    def block(self, pieces: list[Piece], scope: Scope) -> str:
        return "[" + ", ".join([self._statement(statement, scope) for statement in statements(pieces)]) + "]"

    def _statement(self, statement: list[Piece], scope: Scope) -> str:
        first = statement[0]
        if first.kind == "for" and first.node:
            inner = scope.inner()
            loop = inner.loop(first.node, numbered=_has_unbound_value(first.children, scope))
            body = self.block(first.children, inner)
            return f"*[line {loop} for line in {body}]"
        if first.kind == "if" and first.node:
            condition = scope.compile(first.node)
            then = self.block(first.children, scope)
            otherwise = self.block(first.otherwise, scope)
            return f"*({then} if {condition} else {otherwise})"
        if len(statement) == 1 and first.kind in ("hole", "computed"):
            return f"*statements({value_of(first, scope)})"
        results, op = split_results(statement)
        if op[0].kind not in ("word", "hole", "computed") or op[0].text[0] in "#!=:,":
            raise scope.source.error(
                "expected an op", op[0].at, op[0].end - op[0].at, "indent a line that continues an op"
            )
        if op[0].names_parts:
            help = "write the op in its custom or generic form, or change its parts with `set`"
            raise scope.source.error("only a pattern can name an op's parts", op[0].at, op[0].end - op[0].at, help)
        self._declare(statement, results, scope)
        is_main_op = any(main_op[0] is first for main_op in self._main_op_statements)
        line = _Line(self, scope, statement, is_main_op=is_main_op).op(results, op)
        self.written.append(op)
        return line

    def _declare(self, statement: list[Piece], results: list[Piece], scope: Scope) -> None:
        """Give a fresh name to each value that the statement defines and nothing has bound."""
        defined = [piece for piece in results if piece.kind == "value"]
        if statement[0].is_word("^") or any(_has_region(piece) for piece in statement):
            arguments = [piece for piece in _own_values(statement[len(results) :]) if piece.text not in scope.variables]
            defined += [piece for piece in arguments if piece.text.partition("#")[0] not in scope.variables]
        for piece in defined:
            if piece.text not in scope.variables and f"{piece.text}#0" not in scope.variables and not piece.is_list:
                code = f"site.fresh({piece.text!r}, ({', '.join(scope.identity)}, {piece.at}))"
                scope.variables[piece.text] = Variable(code, is_fresh=True)


def _unrepeated_ops(pieces: list[Piece]) -> list[list[Piece]]:
    ops = []
    for statement in statements(pieces):
        if statement[0].kind == "if":
            ops += _unrepeated_ops(statement[0].children) + _unrepeated_ops(statement[0].otherwise)
        elif statement[0].kind != "for" and (len(statement) > 1 or statement[0].kind == "word"):
            ops.append(statement)
    return ops


def defines_value(pieces: list[Piece], name: str) -> bool:
    results = (piece for op in _unrepeated_ops(pieces) for piece in split_results(op)[0])
    return any(piece.kind == "value" and piece.text == name for piece in results)


def _last_ops(pieces: list[Piece]) -> list[list[Piece]]:
    last = statements(pieces)[-1] if pieces else []
    if last and last[0].kind == "if":
        return _last_ops(last[0].children) + _last_ops(last[0].otherwise)
    return _unrepeated_ops(last)


def _has_region(piece: Piece) -> bool:
    return piece.is_region or any(map(_has_region, piece.children))


def _own_values(pieces: list[Piece]) -> list[Piece]:
    nested = (value for piece in pieces if not piece.is_region for value in _own_values(piece.children))
    return [piece for piece in pieces if piece.kind == "value"] + list(nested)


def _has_unbound_value(pieces: list[Piece], scope: Scope) -> bool:
    return any(
        (piece.kind == "value" and piece.text not in scope.variables)
        or _has_unbound_value(piece.children + piece.otherwise, scope)
        for piece in pieces
    )


def value_of(piece: Piece, scope: Scope) -> str:
    if piece.node:
        return scope.lazily(scope.compile(piece.node))
    spelling = scope.source.text[piece.at : piece.end]
    stem, _, number = piece.text.partition("#")
    if piece.text not in scope.variables and stem in scope.variables and scope.variables[stem].is_fresh:
        return f"({scope.variables[stem].code} + {'#' + number!r})"
    if piece.text.isdigit() and piece.kind == "hole" and piece.text not in scope.variables:
        return repr(int(piece.text))
    code = scope.lookup(piece.text, spelling, piece.at)
    is_list = scope.variables.get(piece.text, Variable("")).is_list
    if is_list is not None and is_list != piece.is_list and not (is_list and spelling.startswith("${")):
        right = f"{spelling[0]}{piece.text}{'...' * is_list}"
        message = f"`{piece.text}` is {'a list' if is_list else 'not a list'}"
        raise scope.source.error(message, piece.at, len(spelling), f"write `{right}`")
    return code


class _Line:
    """One op of a template. In a main op, each token is numbered so that it can take the source's spacing."""

    def __init__(self, templates: Templates, scope: Scope, statement: list[Piece], *, is_main_op: bool) -> None:
        self.templates = templates
        self.scope = scope
        self.is_main_op = is_main_op
        self.column = statement[0].column
        self.first = sum(len(tokens) + 1 for tokens in templates.main_ops)
        self.tokens: list[Token] = []
        self.spaces: list[str] = []
        self.may_be_empty = False

    def op(self, results: list[Piece], op: list[Piece]) -> str:
        is_bound_pack = any(f"{piece.text}#0" in self.scope.variables for piece in results)
        parts = self._sequence(spelt_out(results) if is_bound_pack else results, top=False)
        if len(results) == 2 and results[0].is_list:
            parts = [f"({_joined(parts)} if {value_of(results[0], self.scope)} else EMPTY)"]
        parts += self._token(Token("name"), op[0], self._text(op[0]), is_first=not results)
        parts += self._sequence(op, top=True, start=1)
        return self._finish(parts, is_generic=op[0].text[0] == '"', has_results=bool(results))

    def whole(self, pieces: list[Piece]) -> str:
        return self._finish(self._sequence(pieces, top=True), is_generic=False, has_results=False)

    def _finish(self, parts: list[str], *, is_generic: bool, has_results: bool) -> str:
        if not self.is_main_op:
            return f"repaired({_joined(parts)})" if self.may_be_empty else _joined(parts)
        words = tuple(
            token.text if token.kind == "word" else "{}" * (token.kind == "dictionary") for token in self.tokens
        )
        main_op = MainOp(self.first, (*self.spaces, ""), (*words, ""), is_generic, has_results)
        name = f"h{next(self.scope.globals.numbers)}"
        self.templates.main_ops.append(self.tokens)
        self.templates.constants.append(f"{name} = {main_op!r}")
        text = _joined([*parts, f"gap[{len(self.tokens)}]"])
        return f"main_op(site, {name}, (lambda gap: {text})(gaps(site, {name})))"

    def _token(
        self, token: Token, piece: Piece, code: str, *, is_first: bool = False, space: str | None = None
    ) -> list[str]:
        space = "" if is_first else piece.space if space is None else space
        if "\n" in space:
            space = "\n" + " " * max(0, len(space) - 1 - self.column)
        if not self.is_main_op:
            return [*(("site.newline", repr(space[1:])) if "\n" in space else (repr(space),)), code]
        self.tokens.append(token)
        self.spaces.append(space)
        return [f"gap[{len(self.tokens) - 1}]", code]

    def _number(self) -> int:
        """The number that the next token will have."""
        return self.first + len(self.tokens) if self.is_main_op else -1

    def _sequence(self, pieces: list[Piece], *, top: bool, start: int = 0, space: str | None = "") -> list[str]:
        """`space`, unless None, stands in for the space before the first piece."""
        parts: list[str] = []
        index = start
        while index < len(pieces):
            piece, before = pieces[index], None if index else space
            absent = _mark_for_absence(pieces, index, start)
            index += 1
            if found := dictionary_at(pieces, index - 1, top=top):
                index += found[2] - 1
                parts += self._dictionary(piece, *found[:2], before)
            elif piece.is_region:
                code = f"region(site, {self._number()}, {self.templates.block(piece.children, self.scope)})"
                parts += self._token(Token("region"), piece, code, space=before)
            elif piece.kind == "group":
                parts += self._token(Token("word", piece.text), piece, repr(piece.text), space=before)
                parts += self._sequence(piece.children, top=False, space=None)
                closer = repr(CLOSER_OF[piece.text])
                parts += self._token(Token("word", f"close {piece.text}"), piece, closer, space=piece.closing_space)
            elif piece.kind == "optional":
                condition = self._presence(piece)
                inner = self._sequence(piece.children, top=top, space=piece.space if before is None else before)
                self.may_be_empty = True
                has_comma = any(end.is_word(",") for end in piece.children[:1] + piece.children[-1:])
                parts.append(f"({_joined(inner)} if {condition} else {repr('') if has_comma else absent})")
            else:
                kind = "hole" if piece.kind == "value" and piece.is_list else piece.kind
                text = self._text(piece)
                text += ".replace(EMPTY, NO_MEMBER)" * (absent == "NO_MEMBER" and kind != "word" and not piece.is_list)
                parts += self._token(Token(kind, piece.text), piece, text, space=before)
        return parts

    def _presence(self, optional: Piece) -> str:
        """An optional piece is written if none of its holes is absent or empty or, without holes, if it was there."""
        holes = _holes_in(optional.children)
        if holes:
            return " and ".join(f"{value_of(hole, self.scope)} not in (None, ())" for hole in holes)
        if not self.is_main_op:
            raise self.scope.source.error("nothing says when to write this optional piece", optional.at, 2, "use `$if`")
        return f"has(site, {self._number()})"

    def _text(self, piece: Piece) -> str:
        if piece.kind == "word":
            return repr(piece.text)
        self.may_be_empty = True
        if piece.kind in ("for", "if") and piece.node:
            return f"spell({self.scope.lazily(self._control(piece))})"
        value = value_of(piece, self.scope)
        if not piece.is_list:
            return f"spell({value})"
        hole = None if piece.node else self.scope.variables.get(piece.text, Variable("")).hole
        return f"spread({value})" if hole is None else f"spelled(site, {hole})"

    def _plain(self, pieces: list[Piece], scope: Scope) -> str:
        """Pieces whose tokens take no part in alignment."""
        if not pieces:
            return "EMPTY"
        line = _Line(self.templates, scope, pieces, is_main_op=False)
        line.column = self.column
        return _joined(line._sequence(pieces, top=False))

    def _control(self, piece: Piece) -> str:
        assert piece.node is not None
        if piece.kind == "if":
            then, otherwise = (
                self._plain(piece.children, self.scope),
                self._plain(piece.otherwise, self.scope),
            )
            return f"({then} if {self.scope.compile(piece.node)} else {otherwise})"
        return f"spread({self._repeated(piece)})"

    def _repeated(self, piece: Piece) -> str:
        assert piece.node is not None
        inner = self.scope.inner()
        loop = inner.loop(piece.node)
        return f"[{self._plain(piece.children, inner)} {loop}]"

    def _dictionary(self, piece: Piece, braces: Piece, wrapper: str, space: str | None) -> list[str]:
        written, rest = [], ""
        for run in entries(braces.children):
            first = run[0]
            if len(run) == 1 and first.is_list:
                written.append(f"*entries({value_of(first, self.scope)})")
                rest = rest or first.text
            elif len(run) == 1 and first.kind == "for":
                written.append(f"*{self._repeated(first)}")
            else:
                written.append(self._plain(run, self.scope))
        self.may_be_empty = True
        code = f"dictionary(site, {self._number()}, [{', '.join(written)}], {wrapper!r})"
        return self._token(Token("properties" if wrapper == "<" else "dictionary", rest), piece, code, space=space)


def _mark_for_absence(pieces: list[Piece], index: int, start: int) -> str:
    """The code for a piece that is absent. In `%a $( : $type )?, %b` it belongs to `%a`, so the comma stays."""
    if index + 1 == len(pieces) or not pieces[index + 1].is_word(","):
        return "EMPTY"
    previous, piece = pieces[index - 1] if index > start else None, pieces[index]
    starts_with_word = piece.kind == "optional" and bool(piece.children) and piece.children[0].kind == "word"
    if previous and (previous.kind == "value" or (previous.kind != "word" and starts_with_word)):
        return "NO_MEMBER"
    return "' ' + EMPTY" if index and piece.space else "EMPTY"


def _holes_in(pieces: list[Piece]) -> list[Piece]:
    nested = [hole for piece in pieces if piece.kind == "group" for hole in _holes_in(piece.children)]
    return [piece for piece in pieces if piece.kind in HOLES] + nested


def _joined(parts: list[str]) -> str:
    """Python joins neighbouring string literals when it compiles."""
    merged: list[str] = []
    for part in parts:
        if merged and part[0] in "'\"" and merged[-1][0] in "'\"":
            merged[-1] += " " + part
        else:
            merged.append(part)
    return f"join(({', '.join(merged)},))" if merged else "''"
