"""Names that were read as part of an op, though each is, or may be, an op of its own."""

from collections.abc import Iterator

from .skeleton import read_chunk
from .tree import Chunk, Op

_DECLARE = "; declare the op around it, or write that in the generic form"


def hidden_ops(chunk: Chunk) -> Iterator[tuple[str, int, int, str]]:
    """Each name, its start and end, and the end of a sentence that says why it is no op of the tree."""
    text = chunk.text
    for start, end in chunk.lone_names:
        yield text[start:end], start, end, "may be an op in a region or an entry of a dictionary" + _DECLARE
    for start, end in dict.fromkeys(chunk.doubts):
        yield text[start:end].strip('"'), start, end, "may be an op of its own, or more of the op before it"
    for op in wrapped_ops(chunk):
        yield op.name, op.start, op.name_end, "is wrapped by another op, and so is not in a region"


def wrapped_ops(chunk: Chunk) -> Iterator[Op]:
    """The op of each `wraps "a.b"(...) : ...`, as a chunk of its own. Its results are those of the op around it."""
    for start in dict.fromkeys(chunk.wrapped):
        if outer := chunk.op_at(start):
            inner = read_chunk(chunk.text, start, outer.end, None, chunk.locator)
            inner.code, inner.aliases = chunk.code, chunk.aliases
            # What its regions hold is in the tree already.
            inner.first_ops, inner.repeats = inner.body.ops, []
            yield from inner.ops
