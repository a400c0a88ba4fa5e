"""Python's string literals and comments, as the standard library's tokenizer finds them."""

import ast
import io
import re
import tokenize
import warnings
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, groupby

from ..engine.errors import Decline
from ..engine.ir.edits import Edit
from ..syntax.diagnostics import Unreadable
from ..syntax.regex import regex
from ..tuples import NamedTuple
from .comments import in_comments
from .excerpts import Excerpt, newline_of
from .markdown import Reader, in_markdown
from .signs import has_directive, has_ir, is_python, starts_as_ir
from .templates import Style, Template

_ESCAPE = r"""\\(?:\r?\n|[\\'"abfnrtv]|[0-7]{1,3}|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|N\{[\w -]+\})"""
_opening = regex(r"""([A-Za-z]*+)('''|\"\"\"|'|")""").match
# `dedent(...)` and `.strip()` may stand between a literal and what fills it in.
_filled_in = regex(r"(?:\s*+(?:\)|\.[lr]?strip\(\)))*+\s*+(?:(%)|\.format(?:_map)?+\()").match
_assigned = regex(r"(\w++)(?:\s*+:\s*+str)?+\s*+=\s*+(?:[\w.]*+\(\s*+)?+\Z").search
_used = regex(r"(?<![\w%])(\w++)(?=\.format| % [\w({])").finditer
_plus = regex(r"""\s*+\+(?!\s*+["']\\n)""").match
_starts_a_statement = regex(r"(?:\A|:[ \t]*+(?:#.*+)?+\r?\n)(?:\s++|#.*+)*+\Z").search


class _Literal(NamedTuple):
    """Its text between the quotes is at `body`."""

    start: int
    end: int
    prefix: str
    quote: str

    @property
    def body(self) -> tuple[int, int]:
        return self.start + len(self.prefix + self.quote), self.end - len(self.quote)


def _tokens(text: str) -> Iterator[tuple[str, int, int]]:
    """Each `literal`, `comment` and piece of `code`. From Python 3.12 on, an f-string is many tokens."""
    lines = io.StringIO(text.replace("\ufeff", "\f", 1) if text[:1] == "\ufeff" else text, newline="\n").readlines()
    starts = list(accumulate(map(len, lines), initial=0))
    opened: list[int] = []
    try:
        for token in tokenize.generate_tokens(iter(lines).__next__):
            if token.type in (tokenize.NL, tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER):
                continue
            start, end = (starts[line - 1] + column for line, column in (token.start, token.end))
            name = tokenize.tok_name[token.type]
            if name.endswith("STRING_START"):
                opened.append(start)
            elif name.endswith("STRING_END"):
                start, name = opened.pop(), "STRING"
            if not opened:
                yield {"STRING": "literal", "COMMENT": "comment"}.get(name, "code"), start, end
    except (tokenize.TokenError, SyntaxError) as error:
        line = (error.lineno or 1) if isinstance(error, SyntaxError) else error.args[1][0]
        raise Unreadable(f"this is not valid Python: {error.args[0]}", starts[min(line, len(lines)) - 1]) from None


def _literal(text: str, start: int, end: int, base: int) -> _Literal:
    opening = _opening(text, start, end)
    assert opening is not None
    return _Literal(start - base, end - base, opening[1].lower(), opening[2])


class _Literals(Template):
    """Literals that stand side by side, and so are one string. If it `is_continued`, a `+` adds more to it."""

    def __init__(self, source: str, literals: list[_Literal], newline: str, style: Style, is_continued: bool) -> None:
        super().__init__(newline)
        self._source = source
        self._literals = literals
        self._style = style
        self._is_continued = is_continued

    def _style_of(self, literal: _Literal) -> Style:
        has_fields = "f" in literal.prefix or "t" in literal.prefix
        return Style(self._style.doubled.strip("{}") + "{}") if has_fields else self._style

    def decodings(self, source: str) -> list[Edit]:
        literals = self._literals if source == self._source else _read_again(source)
        edits: list[Edit] = []
        position, seen = 0, Counter[str]()
        for literal in literals:
            start, end = literal.body
            edits.append((position, start, ""))
            escape = "(?!)" if "r" in literal.prefix else _ESCAPE
            edits += self.in_body(source, start, end, self._style_of(literal), seen, escape)
            position = end
        has_ended = edits[-1][1:] == (position, "\n") or source[position - 1] == "\n"
        rest = self.stand_in(source[position:], seen) if self._is_continued and not has_ended else ""
        return [*edits, (position, len(source), rest)]

    def unescaped(self, escape: str) -> str:
        try:
            return str(ast.literal_eval(f'"{escape}"'))
        except SyntaxError:
            return escape

    def spelled(self, text: str, offset: int, *, starts_line: bool) -> str:
        literal = self._literals[bisect_right(self._literals, offset, key=lambda each: each.start) - 1]
        if "r" not in literal.prefix:
            text = text.replace("\\", "\\\\")
            if len(literal.quote) == 1:
                text = text.replace("\n", "\\n").replace(literal.quote, "\\" + literal.quote)
            elif offset >= literal.body[1] - 1 or literal.quote in text:
                text = text.replace(literal.quote[0], "\\" + literal.quote[0])
        return self.with_placeholders(self._style_of(literal).escaped(text).replace("\n", self.newline))


def _read_again(source: str) -> list[_Literal]:
    """The literals of a changed source, which must still be nothing else."""
    enclosed = f"({source})"
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(enclosed.encode("utf-8", "replace"))
        tokens = [token for token in _tokens(enclosed) if token[0] != "comment" and 0 < token[1] <= len(source)]
    except (SyntaxError, ValueError):
        tokens = []
    if not tokens or any(kind != "literal" for kind, _, _ in tokens):
        raise Decline("the new text cannot be written inside these quotes")
    return [_literal(enclosed, start, end, 1) for _, start, end in tokens]


def in_python(text: str, read: Reader) -> Iterator[Excerpt]:
    tokens, newline = list(_tokens(text)), newline_of(text)
    strings = [
        [(start, end) for _, start, end in run]
        for kind, run in groupby((token for token in tokens if token[0] != "comment"), lambda token: token[0])
        if kind == "literal"
    ]
    yield from in_comments(text, ((start, end) for kind, start, end in tokens if kind == "comment"))
    uses = {found[1]: use for found in _used(text) if (use := _filled_in(text, found.end()))}
    for spans in strings:
        start, end = spans[0][0], spans[-1][1]
        source, literals = text[start:end], [_literal(text, *span, start) for span in spans]
        before = text[max(0, start - 200) : start]
        name = _assigned(before) if uses else None
        style = _style(source, _filled_in(text, end) or (uses.get(name[1]) if name else None))
        excerpt = Excerpt(start, source, "ir", _Literals(source, literals, newline, style, bool(_plus(text, end))))
        is_plain = len(literals) == 1 and len(literals[0].quote) == 3 and literals[0].prefix in ("", "r", "u")
        is_document = is_plain and not style.doubled and ("```" in source or _starts_a_statement(before))
        if is_document and not (starts_as_ir(excerpt.text.lstrip()) or has_directive(excerpt.text)):
            first, last = literals[0].body
            inner = in_markdown(source[first:last], read)
            yield from (each.inside(start + first, literals[0].quote, r"\\") for each in inner)
        elif (has_ir(excerpt.text) or has_directive(excerpt.text)) and not is_python(excerpt.text):
            yield excerpt


def _style(source: str, use: re.Match[str] | None) -> Style:
    """By what the program does with the string or with the name that it is given, or else by its looks."""
    if use:
        return Style("%" if use[1] else "{}")
    return Style("%" * ("%%" in source)) if source[0] in "fF" else Style.evident_in(source)
