"""Where a text falls into chunks: wherever its RUN lines would split it."""

import re
from collections.abc import Iterator
from itertools import pairwise, starmap, takewhile
from typing import TYPE_CHECKING

from .lexicon import ALIAS, COMMENT, NAME, STRING, TRIVIA
from .regex import regex
from .skeleton import read_chunk
from .tree import Span

if TYPE_CHECKING:
    from .run_lines import Command, Pipeline

MARKER = "// -----"

_splits_as_usual = regex(r"(?>[^\n|]*?RUN:)[^\n|]*? --?split-input-file[ \r\n]").match
_splits_itself_at_once = regex(r"// RUN: [\w-]++(?=[^\n|]*? %s)[^\n|]*? --?split-input-file[ \r\n]").match
# mlir-opt would parse whatever else followed a marker, so `// ----- Helpers -----` is only a banner.
_ENDS_ITS_LINE = r"(?=[ \t]*+(?:[\r\n]|//|\Z))"
_usual_markers = regex(MARKER + _ENDS_ITS_LINE)
# A substitution of lit's configuration, such as `%opt` or `ROUNDTRIP`; a script; or a golden case's own command.
_may_hide_options = regex(r"%.*|[A-Z0-9_]++|(?:.*\.)?(?:py|sh)|bash|python[0-9.]*+|mlirtext").fullmatch
_parts = regex(r"(?m)^(?://|.)--- (\S[^\r\n]*+)\r?+\n?+").finditer
_has_no_code = regex(rf"\ufeff?+{TRIVIA}").fullmatch
_unindented_definitions = regex(rf"(?m)^({NAME}|{ALIAS})[^=\n]*+=").findall
_names = regex(rf"({NAME}|{ALIAS})|{STRING}|{COMMENT}").findall


class OtherText(Span):
    """What is not MLIR: a part in another language, or a marker that is no comment."""

    __slots__ = ()


def chunk_spans(text: str) -> list[Span]:
    """The chunks, which cover `text`. A marker that is a comment belongs to the chunk below it."""
    whole = Span(0, len(text))
    # Nearly every test is settled without parsing its RUN lines, and most by their first line.
    if _splits_itself_at_once(text):
        return _split(text, whole, MARKER)
    last = text.rfind("RUN:")
    if last < 0:
        return _without_run_lines(text, whole)
    end = text.find("\n", last) + 1 or len(text)
    if text.find("split-file", 0, end) < 0 and text.find("-file=", 0, end) < 0:
        option = text.find("split-input-file", 0, end)
        if option >= 0 and _splits_as_usual(text, text.rfind("\n", 0, option) + 1):
            return _split(text, whole, MARKER)
        if option < 0 and MARKER not in text:
            return [whole]
    from .run_lines import run_lines

    pipelines = [list(each.commands) for line in run_lines(text) for each in _flattened(line.pipelines)]
    if any("split-file" in command.program for commands in pipelines for command in commands):
        return list(_split_into_parts(text, pipelines))
    return _split_as_run(text, whole, pipelines)


def _flattened(pipelines: "tuple[Pipeline, ...]") -> "Iterator[Pipeline]":
    for pipeline in pipelines:
        for command in pipeline.commands:
            yield from _flattened(command.group)
        yield pipeline


def _is_optimizer(command: "Command") -> bool:
    """LLVM's own `opt` is none."""
    return "-opt" in command.program


def _file_names(command: "Command") -> set[str]:
    """The last part of each word that may be a path."""
    return {word.rpartition("/")[2] for word in (*command.words, *(target for _, target in command.redirections))}


def _split_as_run(text: str, span: Span, pipelines: "list[list[Command]]") -> list[Span]:
    commands = [command for each in pipelines for command in each if command.words and not command.is_filecheck]
    if marker := next(filter(None, map(_marker_of, pipelines)), None):
        return _split(text, span, marker)
    if not commands or any(_may_hide_options(command.program) for command in commands):
        return _without_run_lines(text, span)
    return [span]


def _marker_of(pipeline: "list[Command]") -> str | None:
    for command in pipeline:
        for word in command.words:
            option, _, value = word.lstrip("-").partition("=")
            if option == "split-input-file" and value.lower() not in ("0", "false"):
                return MARKER if value.lower() in ("", "1", "true") else value
        if _is_optimizer(command):
            # The commands after it get what it prints, and not this text.
            break
    return None


def _split(text: str, span: Span, marker: str) -> list[Span]:
    start, end = span
    spans: list[Span] = []
    for found in _markers(marker).finditer(text, start, end):
        first, after = found.span()
        if first < start:
            continue
        if text[first - 1] != "\n" and (before := text[text.rfind("\n", 0, first) + 1 : first]).strip():
            if "RUN:" in before:
                continue
            if "//" in before:
                # The comment that holds the marker stays whole.
                first = after = text.find("\n", after, end) + 1 or end
        if first > start:
            spans.append(Span(start, start := first))
        if after > first and not marker.startswith("//"):
            spans.append(OtherText(first, start := after))
    return [*spans, Span(start, end)]


def _markers(marker: str) -> re.Pattern[str]:
    return _usual_markers if marker == MARKER else re.compile(re.escape(marker) + _ENDS_ITS_LINE)


def _without_run_lines(text: str, span: Span) -> list[Span]:
    """Markers split the text, unless it is valid only as a whole."""
    spans = _split(text, span, MARKER)
    if len(spans) > 1 and (_splits_a_region(text, spans) or _shares_a_name(text, spans)):
        return spans if read_chunk(text, *span).error else [span]
    return spans


def _splits_a_region(text: str, spans: list[Span]) -> bool:
    uneven = (span for span in spans if text.count("{", *span) != text.count("}", *span))
    errors = (read_chunk(text, *span).error for span in uneven)
    return any(error and text[error.offset] in "{}" for error in errors)


def _shares_a_name(text: str, spans: list[Span]) -> bool:
    """Whether a chunk uses a value or an alias that only another defines, and none is defined twice."""
    defined = _unindented_definitions(text, spans[0].start, spans[-1].end)
    names = set(defined)
    if not names or len(names) < len(defined):
        return False
    for span in spans:
        if foreign := names.intersection(_names(text, *span)).difference(_unindented_definitions(text, *span)):
            chunk = read_chunk(text, *span)
            undefined = {use.name.partition("#")[0] for op in chunk.ops for use in op.operands if use.value is None}
            if any(name in undefined or name[0] != "%" for name in foreign - chunk.aliases.definitions.keys()):
                return True
    return False


def _split_into_parts(text: str, pipelines: "list[list[Command]]") -> Iterator[Span]:
    """As LLVM's `split-file` does, at lines such as `//--- a.mlir` and `#--- b.py`."""
    readers: dict[str, list[list[Command]]] = {}
    optimized: set[str] = set()
    for commands in pipelines:
        for command in commands:
            optimized.update(_file_names(command) if _is_optimizer(command) else ())
            for file_name in _file_names(command):
                readers.setdefault(file_name, []).append(commands)
    markers = list(_parts(text))
    spans = list(starmap(Span, pairwise([0, *(marker.start() for marker in markers), len(text)])))
    yield spans[0] if not markers or _reads_as_mlir(text, spans[0]) else OtherText(*spans[0])
    for marker, span in zip(markers, spans[1:], strict=True):
        name = marker[1].rstrip()
        if not marker[0].startswith("//"):
            yield OtherText(*marker.span())
            span = Span(marker.end(), span.end)
        file_name = name.rpartition("/")[2]
        has_no_language = "." not in name or _has_no_code(text, *span)
        if name.endswith(".mlir") or file_name in optimized or (has_no_language and _reads_as_mlir(text, span)):
            yield from _split_as_run(text, span, readers.get(file_name, []))
        else:
            yield OtherText(*span)


def part_name(text: str, offset: int) -> str | None:
    """The file name, without its folder, of the `split-file` part that starts at `offset` or has it."""
    names = [marker[1] for marker in takewhile(lambda marker: marker.start() <= offset, _parts(text))]
    return names[-1].rstrip().rpartition("/")[2] if names else None


def _reads_as_mlir(text: str, span: Span) -> bool:
    return read_chunk(text, *span).error is None
