"""Directives and commented IR, whatever marks a comment."""

import re
from collections.abc import Iterable, Iterator

from ..engine.ir.edits import Edit
from ..syntax.lexicon import STRING
from ..syntax.regex import regex
from .excerpts import Excerpt, Quoting, newline_of
from .markdown import code_spans
from .signs import has_directive, has_value, starts_as_ir

# Any word before a colon may be a prefix that a RUN line declares.
_may_be_a_directive = regex(r"[\w-]++:(?:\s|\Z)|expected-|.*?\b[A-Z][A-Z0-9_-]++:").match
_is_a_remark = regex(r"[A-Z][a-z]++:|TODO|FIXME|NOTE|(?:type|noqa|fmt|pylint|pyright|isort):").match
_goes_on = regex(r"[^\w`\s]").match


class _Comments(Quoting):
    def __init__(self, newline: str, marker: str) -> None:
        super().__init__(newline)
        self._marker = marker

    def decodings(self, source: str) -> list[Edit]:
        markers = re.finditer(rf"(?m)^[ \t]*+({re.escape(self._marker[0])}++)", source)
        return sorted([*super().decodings(source), *((*each.span(1), "//") for each in markers if each[1][0] != "/")])

    def spelled(self, text: str, offset: int, *, starts_line: bool) -> str:
        if self._marker[0] != "/":
            start = r"(?m)^" if starts_line or text.lstrip().startswith("//") else r"(?<=\n)"
            text = re.sub(rf"{start}([ \t]*)//", lambda found: found[1] + self._marker, text)
        return super().spelled(text, offset, starts_line=starts_line)


def behind(marker: str, text: str) -> Iterator[Excerpt]:
    """For a language of which only its strings and its comments' marker are known."""
    # In a shell, `$#` and `a#b` start none.
    comment = rf"(?<![^\s;\ufeff]){marker}" if marker == "#" else re.escape(marker)
    found = re.finditer(rf"{STRING}|({comment}[^\r\n]*+)", text)
    return in_comments(text, (each.span() for each in found if each[1]))


def in_comments(text: str, comments: Iterable[tuple[int, int]]) -> Iterator[Excerpt]:
    """Each run of lines that are not prose, and the code spans in those that are."""
    newline, run, is_fenced, last_end = newline_of(text), None, False, 0
    for start, end in comments:
        content = text[start:end].lstrip(text[start])
        marker, content = text[start : end - len(content)], content.strip()
        line_start = text.rfind("\n", 0, start) + 1 or int(text.startswith("\ufeff"))
        is_alone = not text[line_start:start].strip()
        is_next = is_alone and line_start == last_end
        last_end = text.find("\n", end) + 1 or len(text)
        is_fence = content.startswith("```")
        is_fenced = (is_fenced and is_next) != is_fence
        goes_on = run is not None and run.end == line_start and is_next
        is_mlir = not is_fence and (
            has_directive(content)
            or (_may_be_a_directive(content) and not _is_a_remark(content))
            or starts_as_ir(content)
            or ((goes_on or is_fenced) and (has_value(content) or _goes_on(content)))
        )
        if run and is_mlir and goes_on:
            run.source += text[line_start:last_end]
            continue
        if run:
            yield run
        # A backslash at its end would make the next line a part of a comment in C.
        closers = rf"(?m)^[ \t]*+[^\s{re.escape(marker[0])}]", r"\\\r?\n"
        first, last = (line_start, last_end) if is_alone else (start, end)
        run = Excerpt(first, text[first:last], "comments", _Comments(newline, marker), *closers) if is_mlir else None
        if not is_mlir:
            yield from (each.inside(start, r"\n") for each in code_spans(text[start:end]))
    if run:
        yield run
