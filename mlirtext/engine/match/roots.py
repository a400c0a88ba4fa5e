"""Tries a pattern's root on the syntax tree, which costs far less than making IR of the regions around it."""

from collections.abc import Iterable, Iterator
from typing import Any

from ...syntax import tree
from ..ir.subject import Subject
from ..ir.view import View
from .captures import Layout
from .search import Searcher, part_offsets, subjects_at


def matching_roots(searcher: Searcher, ops: Iterable[tree.Op], view: View) -> Iterator[tuple[Subject, list[Layout]]]:
    """Those of `ops` that the root fits or, for a part, all that holds it in the view's chunk."""
    chunk, pattern = view.module.chunk, searcher.pattern
    if pattern.is_part:
        around = subjects_at(chunk, *part_offsets(searcher, chunk.text, chunk.start, chunk.end))
        subjects = (each for each in around if searcher.fits(each.text, each.starts[0], each.starts[-2]))
    else:
        subjects = (Subject.of(op) for op in ops)
    for subject in subjects:
        found: Any = searcher.layout(pattern.root.fragment, subject, view, is_label=False)
        if found:
            yield subject, found if pattern.is_part else [found]
