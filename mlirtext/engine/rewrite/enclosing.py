"""`inside { ... }`: matches the ops around the root."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from ...syntax.values import key, mentions, rename_values
from ..ir.nodes import Op
from ..ir.payloads import MARK
from ..ir.view import View
from ..match.search import Searcher, first_match
from .context import Context

Holes = tuple[Any, ...]


def enclosing_holes(context: Context, view: View, op: Op, searchers: tuple[Searcher, ...]) -> Iterator[Holes]:
    """The holes of each enclosing op that matches, nearest first."""
    for number in count():
        holes = view.ask(_holes, context, op, (searchers, number))
        if holes is None:
            return
        if _has_names(holes):
            view.is_repeatable = False
            own = [*_matches(context, op, searchers)][number][1]
            holes = _moved(holes, own, view)
        yield holes


def _matches(context: Context, op: Op, searchers: tuple[Searcher, ...]) -> Iterator[tuple[Holes, View]]:
    names = [searcher.name for searcher in searchers]
    for ancestor in op.ancestors():
        if ancestor.form.name in names or None in names:
            # All the ops in a function ask the same of it.
            known = context.memo.get((searchers, ancestor)) or context.lasting.get((searchers, ancestor))
            if known is None or known[0] is not ancestor.values:
                view = context.view(ancestor)
                match = first_match(searchers, ancestor, view)
                is_own_text = not any(each.pattern.links or each.pattern.root.regions for each in searchers)
                table: Any = context.lasting if is_own_text and view.is_repeatable else context.memo
                known = table[searchers, ancestor] = (ancestor.values, match and (match.holes, view))
            if known[1]:
                yield known[1]


def _holes(context: Context, op: Op, wanted: tuple[tuple[Searcher, ...], int]) -> Holes | None:
    searchers, number = wanted
    return next((holes for index, (holes, _) in enumerate(_matches(context, op, searchers)) if index == number), None)


def _has_names(value: Any) -> bool:
    if isinstance(value, tuple):
        return any(map(_has_names, value))
    return value is not None and ("%" in value or MARK in value)


def _moved(value: Any, source: View, view: View) -> Any:
    """Text of the view `source`, with the names that its values have in `view`."""
    if isinstance(value, tuple):
        return type(value)([_moved(member, source, view) for member in value])
    if value is None:
        return None
    text = source.with_regions(value)
    named = [(name, source.find_value(name, None)) for name, _ in mentions(text)]
    return rename_values(text, {key(name): view.name_of(value) for name, value in named if value})
