"""Finds brackets that do not match in a chunk that has been read."""

from collections.abc import Collection, Iterator

from ..tuples import NamedTuple
from .brackets import Mismatch, read_brackets
from .diagnostics import Unreadable
from .lexicon import COMMENT, STRING
from .regex import regex
from .tree import Chunk

_opener = regex(rf"{STRING}|{COMMENT}|([(\[{{<])").search


class Fault(NamedTuple):
    """`known` has the names that would have been right, for a suggestion."""

    message: str
    offset: int
    length: int = 1
    known: Collection[str] = ()
    word: str = ""


def mismatched_brackets(chunk: Chunk) -> Iterator[Fault]:
    """The skeleton counts the brackets in the middle of a deep nest without telling their kinds apart."""
    spans = [span for op in chunk.ops for span in op.own_spans()]
    for start, end in spans + [(alias.start, alias.end) for alias in chunk.alias_definitions]:
        try:
            _read_all(chunk.code, start, end)
        except Mismatch as error:
            yield Fault(error.message, error.offset)
        except Unreadable:
            # The brackets around a region open in one span and close in another.
            continue


def _read_all(code: str, position: int, end: int) -> None:
    while found := _opener(code, position, end):
        position = read_brackets(code, found.start(), end, []) if found[1] else found.end()
