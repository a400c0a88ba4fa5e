"""C++'s raw strings and TableGen's descriptions, and the comments of both."""

import re
from collections import Counter
from collections.abc import Iterator

from ..engine.ir.edits import Edit
from ..syntax.regex import regex
from .comments import in_comments
from .excerpts import Excerpt, Quoting, newline_of
from .markdown import Reader, code_spans, in_markdown
from .signs import has_directive, has_ir
from .templates import Style, Template

_COMMENTS = r"(//[^\r\n]*+)|/\*(?s:.*?)(?:\*/|\Z)"
_STRING = r'"((?:[^"\\\n]++|\\(?s:.))*+)"'
_cpp = regex(
    rf'{_COMMENTS}|\b(?:u8|[uUL])?R"([^ ()\\\n]{{0,16}}+)\((?s:(.*?))(?:\)\2"|\Z)|{_STRING}'
    r"|\b[0-9][\w']*+|'(?:[^'\\\n]++|\\.)*+'"
).finditer
_tablegen = regex(rf"{_COMMENTS}|\[\{{(?s:(.*?))(?:\}}\]|\Z)|{_STRING}").finditer
_is_described = regex(r"(?i)(?:(?:desc\w*+|summary|doc)\s*+=[^;=]*+|(?:InterfaceMethod|Parameter)<\s*+)\Z").search
_formatter = regex(r"(?:(formatv)|(format)|(printf|StrFormat))\s*+\(\s*+\Z").search
_has_fence = regex(r"(?m)^[ \t]*+```").search
_escaped_bracket = regex(r"\\([\[\]{}])").finditer


class _RawString(Template):
    def __init__(self, newline: str, style: Style) -> None:
        super().__init__(newline)
        self._style = style

    def decodings(self, source: str) -> list[Edit]:
        return list(self.in_body(source, 0, len(source), self._style, Counter()))

    def spelled(self, text: str, offset: int, *, starts_line: bool) -> str:
        return self.with_placeholders(super().spelled(self._style.escaped(text), offset, starts_line=starts_line))


def in_cpp(text: str) -> Iterator[Excerpt]:
    tokens, newline = list(_cpp(text)), newline_of(text)
    yield from in_comments(text, (each.span() for each in tokens if each[1]))
    for found in tokens:
        if found[3]:
            call = _formatter(text, max(0, found.start() - 100), found.start())
            style = Style(("{", "{}", "%")[(call.lastindex or 1) - 1]) if call else Style.evident_in(found[3])
            excerpt = Excerpt(found.start(3), found[3], "ir", _RawString(newline, style), re.escape(f'){found[2]}"'))
            if "mlir" in found[2].lower() or has_ir(excerpt.text) or has_directive(excerpt.text):
                yield excerpt


class _Description(Quoting):
    """A `}]` would end the description, so examples put a backslash before such brackets."""

    def decodings(self, source: str) -> list[Edit]:
        brackets = [(*found.span(), found[1]) for found in _escaped_bracket(source)]
        return sorted(super().decodings(source) + brackets)

    def spelled(self, text: str, offset: int, *, starts_line: bool) -> str:
        return super().spelled(text.replace("}]", r"\}\]"), offset, starts_line=starts_line)


def in_tablegen(text: str, read: Reader) -> Iterator[Excerpt]:
    """Other code blocks hold C++ or an assembly format, and only a fence in one is surely an example."""
    tokens = list(_tablegen(text))
    yield from in_comments(text, (each.span() for each in tokens if each[1]))
    previous = 0
    for found in tokens:
        is_described = not found[1] and _is_described(text, max(previous, found.start() - 200), found.start())
        if found[2]:
            if is_described or _has_fence(found[2]):
                inner = in_markdown(found[2], read, only_fences=not is_described, quoting=_Description)
            else:
                inner = in_cpp(found[2])
            yield from (each.inside(found.start(2), r"\}\]") for each in inner)
        elif found[3] and is_described:
            yield from (each.inside(found.start(3), r'["\\]') for each in code_spans(found[3]))
        previous = found.end()
