"""Finds where a pattern's root or a part may be from the text and the syntax tree, which costs far less than IR."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ...syntax import tree
from ..ir.forms import NOTE
from ..ir.nodes import Op, Region
from ..ir.searching import nodes_where, with_outer_regions
from ..ir.subject import Subject
from ..ir.view import View
from .captures import Layout
from .search import Searcher


def matching_roots(searcher: Searcher, ops: Iterable[tree.Op], view: View) -> Iterator[tuple[Subject, list[Layout]]]:
    """Those of `ops` that the root fits or, for a part, all that holds it in the view's chunk."""
    chunk, pattern = view.module.chunk, searcher.pattern
    if pattern.is_part:
        around = subjects_at(chunk, *_part_offsets(searcher, chunk.text, chunk.start, chunk.end))
        subjects = (each for each in around if searcher.fits(each.text, each.starts[0], each.starts[-2]))
    else:
        subjects = (Subject.of(op) for op in ops)
    for subject in subjects:
        found: Any = searcher.layout(pattern.root.fragment, subject, view, is_label=False)
        if found:
            yield subject, found if pattern.is_part else [found]


def subjects_at(chunk: tree.Chunk, *offsets: int) -> list[Subject]:
    """The ops, block labels and alias definitions whose own text holds one of `offsets`."""
    spans: dict[tuple[int, int], tree.Op | None] = {}
    for offset in offsets:
        op = chunk.op_at(offset)
        region = op and next((region for region in op.regions if region.start < offset < region.end), None)
        if op and not region:
            spans[op.start, op.end] = op
            continue
        others = region.labels if region else chunk.alias_definitions
        if (index := bisect_right(others, offset, key=lambda other: other.start)) and offset < others[index - 1].end:
            spans[others[index - 1].start, others[index - 1].end] = None
    return [Subject(chunk.text, start, end, op) for (start, end), op in spans.items()]


def _part_offsets(part: Searcher, text: str, start: int, end: int) -> list[int]:
    """An offset in each stretch of the text where a part may be."""
    if not part.fits(text, start, end):
        return []
    # A word with its colon is rarer than a name such as `memref`.
    rarest = part.words[0] if part.words else re.compile(re.escape(part.first_literal))
    return [found.start() for found in rarest.finditer(text, start, end)]


def nodes_with_parts(
    region: Region, parts: Sequence[Searcher], start: int, end: int, *, has_changed: bool = False
) -> list[Op]:
    """The ops, labels and aliases in a region, between `start` and `end`, in which a part may be."""
    chunk = region.source.chunk
    offsets = [offset for part in parts for offset in _part_offsets(part, chunk.text, start, end)]
    if not (offsets or has_changed):
        return []
    sources = {*filter(None, map(chunk.op_at, offsets))}
    worth_reading = with_outer_regions([op.region for op in sources])
    worth_reading.update([inner for op in sources for inner in op.regions if inner.labels])
    nodes = nodes_where(region, NOTE.__ne__, worth_reading)
    forms = {node.form for node in nodes}
    # Most parts are in no op, which one search tells.
    templates = "\n".join([form.template for form in forms])
    forms = {form for part in parts if part.fits(templates) for form in forms if part.fits(form.template)}
    return [node for node in nodes if node.form in forms]
