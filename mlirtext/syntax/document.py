"""A whole file: its chunks, and what could not be read."""

from collections.abc import Iterator
from itertools import chain

from .diagnostics import Diagnostic, Locator, PastLimit, Unreadable
from .garbage import uninterrupted
from .regex import regex
from .skeleton import read_chunk
from .splitting import OtherText, chunk_spans
from .tree import Chunk, Op, masked

__all__ = ["Document", "chunk_spans", "is_on_purpose", "parse", "refusal"]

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


def is_on_purpose(error: Unreadable, text: str, start: int, end: int) -> bool:
    """Whether the chunk `text[start:end]` is a test that expects to be rejected."""
    return not isinstance(error, PastLimit) and _expects_error(text, start, end) is not None


class Document:
    """The tree of one text. A chunk that cannot be read, or is not MLIR, has no ops and costs the others nothing."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.chunks: list[Chunk] = []
        self.diagnostics: list[Diagnostic] = []
        if reason := refusal(text):
            self.diagnostics.append(Diagnostic("error", reason))
            return
        locator = Locator(text)
        self.chunks = [
            (Chunk if span.__class__ is OtherText else read_chunk)(text, span[0], span[1], None, locator)
            for span in chunk_spans(text)
        ]
        unusual = [chunk for chunk in self.chunks if chunk.error or chunk.slashes]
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
