"""A whole file: its `// -----` chunks, and what could not be read."""

from collections.abc import Iterator
from itertools import chain, pairwise, starmap

from .diagnostics import Diagnostic, Locator, PastLimit, Unreadable
from .garbage import uninterrupted
from .regex import regex
from .skeleton import read_chunk
from .tree import Chunk, Op, Span, masked

_marker = regex(r"// -----(?!-)[^\n]*+").finditer
_expects_error = regex(r"expected-error\b").search


def refusal(text: str) -> str | None:
    """Why `text` as a whole is not MLIR text, if it is not."""
    if text.startswith(("ML\udcefR", "ML\xefR")):
        return "this is MLIR bytecode, not text; convert it with `mlir-opt FILE -o FILE.mlir`"
    if text.startswith(("\udcff\udcfe", "\udcfe\udcff")) or "\0" in text[:2]:
        return "this is UTF-16 or binary data; save it as UTF-8"
    if "\n" not in text and "\r" in text[:-1]:
        return "lines end in CR alone; save the file with LF or CRLF"
    return None


def chunk_spans(text: str) -> list[Span]:
    """The chunks of `text`. Each but the first starts with its marker."""
    return list(starmap(Span, pairwise(_boundaries(text))))


def _boundaries(text: str) -> list[int]:
    starts = [0]
    for marker in _marker(text):
        start = marker.start()
        if start and (text[start - 1] == "\n" or text[text.rfind("\n", 0, start) + 1 : start].strip() in ("", "}")):
            starts.append(start)
    return [*starts, len(text)]


def marker_is_a_comment(text: str, failed: Chunk) -> bool:
    """Whether the chunk `failed` only because its file uses `// -----` as a plain comment inside a region."""
    if failed.error is None or failed.text[failed.error.offset] not in "{}" or "split-input-file" in text:
        return False
    indented_marker = " // -----" in text or "\t// -----" in text
    return indented_marker and read_chunk(text, 0, len(text)).error is None


def is_on_purpose(error: Unreadable, text: str, start: int, end: int) -> bool:
    """Whether the chunk `text[start:end]` is a test that expects to be rejected."""
    return not isinstance(error, PastLimit) and _expects_error(text, start, end) is not None


class Document:
    """The tree of one text. A chunk that cannot be read has no ops, and costs the others nothing."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.chunks: list[Chunk] = []
        self.diagnostics: list[Diagnostic] = []
        if reason := refusal(text):
            self.diagnostics.append(Diagnostic("error", reason))
            return
        locator = Locator(text)
        self.chunks = [read_chunk(text, start, end, None, locator) for start, end in pairwise(_boundaries(text))]
        unusual = [chunk for chunk in self.chunks if chunk.error or chunk.slashes]
        failed = next((chunk for chunk in unusual if chunk.error), None) if unusual else None
        if failed and marker_is_a_comment(text, failed):
            self.chunks = unusual = [read_chunk(text, 0, len(text), None, locator)]
        # One masked copy serves all chunks.
        code = masked(text, [slash for chunk in unusual for slash in chunk.slashes]) if unusual else text
        for chunk in unusual:
            chunk.code = code
            if chunk.error and not is_on_purpose(chunk.error, text, chunk.start, chunk.end):
                self.diagnostics.append(locator.diagnostic("error", chunk.error.message, chunk.error.offset))

    @property
    def ops(self) -> list[Op]:
        """The top-level ops of all chunks."""
        return [op for chunk in self.chunks for op in chunk.body.ops]

    def walk(self) -> Iterator[Op]:
        """Every op, in source order, parents first."""
        return chain.from_iterable([chunk.ops for chunk in self.chunks])


@uninterrupted
def parse(text: str) -> Document:
    """Read MLIR text. Bad text raises nothing: see the document's `diagnostics`."""
    return Document(text)
