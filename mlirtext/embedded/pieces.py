"""The chunks that the engine is given for a host file, and the way back from a place in one."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate

from ..engine.errors import Decline
from ..engine.ir.edits import Edit
from ..syntax.lexicon import OPAQUE
from ..syntax.regex import regex
from ..syntax.splitting import chunk_spans
from .excerpts import Excerpt
from .fragments import Fragment

_BETWEEN = f"\n// {OPAQUE}code_\n\n"
_unknown = regex(rf"{re.escape(OPAQUE)}\w*?_")


class Piece:
    """One chunk of an excerpt, which is at `start` in the excerpt's text."""

    def __init__(self, excerpt: Excerpt, start: int, fragment: Fragment) -> None:
        self.excerpt = excerpt
        self.start = start
        self.fragment = fragment
        self.code = fragment.code

    def host_span(self, start: int, end: int) -> tuple[int, int]:
        """Of `code[start:end]`."""
        last = len(self.excerpt.text)
        start, end = (min(last, self.start + self.fragment.offset_in_text(each)) for each in (start, end))
        first = self.excerpt.host_offset(min(start, last - 1))
        return first, self.excerpt.host_end(end) if end > start else first

    def host_edits(self, code: str) -> list[Edit]:
        """For a changed `code`."""
        end = self.start + len(self.fragment.text)
        return self.excerpt.host_edits((self.start, end, self.fragment.restored(code)))

    def shown(self, code: str) -> str:
        """As the user wrote it."""
        return _unknown.sub("...", self.excerpt.quoting.with_placeholders(self.fragment.without_marks(code)))


def pieces_of(excerpt: Excerpt, needs_ir: Callable[[str], bool]) -> Iterator[Piece]:
    """A chunk that needs no IR is commented out, which is quicker than making it readable."""
    for start, end in chunk_spans(excerpt.text):
        text = excerpt.text[start:end]
        yield Piece(excerpt, start, Fragment(text, as_comments=not needs_ir(text)))


class AllComments:
    """The comments of a file as one chunk, since a directive goes with its neighbours across the code between them."""

    def __init__(self, excerpts: list[Excerpt]) -> None:
        self.excerpts = excerpts
        texts = [each.text + "\n" * (not each.text.endswith("\n")) + _BETWEEN for each in excerpts]
        self._starts = list(accumulate(map(len, texts), initial=0))
        self.code = "".join(texts)

    def host_span(self, start: int, end: int) -> tuple[int, int]:
        index = min(bisect_right(self._starts, start), len(self.excerpts)) - 1
        excerpt, base = self.excerpts[index], self._starts[index]
        first = excerpt.host_offset(min(start - base, len(excerpt.text) - 1))
        return first, first + end - start

    def shown(self, code: str) -> str:
        return code

    def host_edits(self, code: str) -> Iterator[Edit]:
        """For a changed `code`."""
        texts = code.split(_BETWEEN[1:-1])[:-1]
        if len(texts) != len(self.excerpts):
            raise Decline("the new text would have to move past the code between two comments")
        for index, (excerpt, text) in enumerate(zip(self.excerpts, texts, strict=True)):
            text = (text.removeprefix("\n") if index else text).removesuffix("\n")
            text = text if excerpt.text.endswith("\n") else text.removesuffix("\n")
            if text != excerpt.text:
                yield from excerpt.host_edits((0, len(excerpt.text), text))
