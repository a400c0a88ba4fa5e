"""Sequences of ops, as `$ops...` captures them."""

from functools import lru_cache

from ...syntax import tree
from ...syntax.skeleton import read_region
from ..ir.lines import line_end, newline_at, reindented


class Ops(tuple[str, ...]):
    """The text of each op in a sequence, indented for the place of the matched op."""

    __slots__ = ()


_read = lru_cache(maxsize=1)(read_region)


def ops_of(region: str, first: int, last: int, newline: str) -> Ops:
    return lifted(_read(region), first, last, newline)


def lifted(region: tree.Region, first: int, last: int, newline: str) -> Ops:
    """`region.ops[first:last]`, each with its comments, as they would be written after `newline`."""
    text = region.chunk.text
    previous = region.ops[first - 1].end if first else region.labels[0].end if region.labels else region.start + 1
    start = line_end(text, previous) or previous
    found = []
    for op in region.ops[first:last]:
        end = line_end(text, op.end) or op.end
        found.append(reindented(text[start:end].strip(), newline_at(text, op.start), newline))
        start = end
    return Ops(found)
