"""Fences, indented examples and code spans, in Markdown and wherever else it is written."""

import re
from collections.abc import Callable, Iterator

from ..syntax.regex import regex
from .excerpts import Excerpt, Quoting, newline_of
from .kinds import KIND_OF_ENDING, MLIR
from .signs import has_directive, has_ir, is_python, starts_as_ir

# Gives the excerpts of a text of some kind.
Reader = Callable[[str, str], Iterator[Excerpt]]

# A fence may be indented by any amount, as in a list or a description, or stand in a block quote.
_opener = regex(
    r"(?m)^\ufeff?+((?:[ \t]*+>)*+ ?+)[ \t]*+(?:(?:[-*+]|[0-9]++\.) ++)?+"
    r"(```++(?=[^`\n]*+$)|~~~++)[ \t{.]*+([\w+]*+).*+\n"
).search
_span = regex(r"(?<![`\\])(`++)((?:[^`\n]|(?!\1(?!`))`++|\n(?![ \t\r]*+\n))++)\1(?!`)").finditer
_paragraph = regex(r"(?m)^(?: {3}|\t).*\S.*+(?:\n(?: {3}|\t).*\S.*+)*+\n?+").finditer
_is_more_ir = regex(r"\s*+(?:[}%]|//|\.\.\.|return\b)").match
_is_code = regex(r"\w\.[A-Za-z_]|[%!#]\w|\w<|=").search
_NAMES = {"python": "python", "python3": "python", "tablegen": "tablegen", "markdown": "markdown"}
# These are neither MLIR nor a language in which it is looked for.
_OTHER = ("diff", "console", "shell", "json", "rules")


def in_markdown(
    text: str, read: Reader, *, only_fences: bool = False, quoting: type[Quoting] = Quoting
) -> Iterator[Excerpt]:
    position, newline = 0, newline_of(text)
    while True:
        opener = _opener(text, position)
        if not only_fences:
            prose = text[position : opener.start() if opener else len(text)]
            yield from (each.inside(position) for each in _in_prose(prose, newline))
        if opener is None:
            return
        margin = opener[1] if ">" in opener[1] else ""
        closer = rf"(?m)^[ \t>]*+{opener[2]}{opener[2][0]}*+[ \t\r]*+$"
        closed = re.compile(closer).search(text, opener.end())
        end, position = closed.span() if closed else (len(text), len(text))
        start = opener.end() + len(margin) * text.startswith(margin, opener.end())
        source = text[start : end + len(margin) * text.startswith(margin, end)]
        whole = Excerpt(start, source, "ir", quoting(newline, margin), closer)
        kind = _kind_of_fence(opener[3].lower(), whole.text)
        if kind == MLIR:
            yield whole
        elif kind and not margin:
            yield from (each.inside(start, closer) for each in read(kind, source))


def _kind_of_fence(label: str, text: str) -> str:
    """Documents often label MLIR with its dialect, with `llvm`, or not at all."""
    if label in _OTHER:
        return ""
    if kind := _NAMES.get(label) or KIND_OF_ENDING.get(label):
        return kind
    return "python" if is_python(text) else MLIR if has_ir(text) or has_directive(text) else ""


def _in_prose(text: str, newline: str) -> Iterator[Excerpt]:
    blocks: list[tuple[int, int]] = []
    for found in _paragraph(text):
        goes_on = bool(blocks) and text[blocks[-1][1] : found.start()].isspace()
        if "`" not in found[0] and (starts_as_ir(found[0]) or (goes_on and _is_more_ir(found[0]))):
            blocks.append((blocks.pop()[0] if goes_on else found.start(), found.end()))
    position = 0
    for start, end in blocks:
        yield from (each.inside(position) for each in code_spans(text[position:start]))
        yield Excerpt(start, text[start:end], "ir", Quoting(newline))
        position = end
    yield from (each.inside(position) for each in code_spans(text[position:]))


def code_spans(text: str) -> Iterator[Excerpt]:
    """A plain word such as `index` is left out, since nothing says that it is MLIR's."""
    for found in _span(text) if "`" in text else ():
        if _is_code(found[2]):
            yield Excerpt(found.start(2), found[2], "span", Quoting(newline_of(found[2])), "`", r"\n", r"\|")
