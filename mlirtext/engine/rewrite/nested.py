"""`each in HOLE { ... }`: a rule within a rule, for the ops of one of the root's regions."""

from collections.abc import Callable
from typing import Any

from ...syntax.skeleton import read_region
from ...syntax.values import key, rename_values
from ..errors import Decline
from ..ir.edits import apply_edits, deletion
from ..ir.module import newline_of
from ..ir.nodes import Op, Region
from ..ir.printer import empty_block
from ..ir.view import check_unsealed
from ..match.search import Searcher, first_match
from .change import OpChange
from .site import Bound, Site


def each_in(
    site: Site, hole: int, searchers: tuple[Searcher, ...], bound: Bound, body: Callable[..., str | None], detach: bool
) -> Any:
    """Apply a nested rule to the ops directly in a region. With `detach`, give the region's new text instead."""
    token, view = site.match.holes[hole], site.view
    if site.match.root_slot(hole) is None:
        return token
    region = view.region_in(token)
    if region is None:
        raise Decline("`each` needs a hole that holds one region")
    names = frozenset([searcher.name for searcher in searchers])
    if not view.ask(_has_op_among, site.op, names, site.op.regions.index(region)):
        return token
    replaced = len(site.change.replacements)
    for op in view.contents(region):
        match = first_match(searchers, op, view)
        if match is None and op.name in names:
            raise Decline(f"its region has a `{op.name}` in a form that the rule does not know")
        if match and site.agrees(match.holes, bound):
            inner = Site(match, op, view, site.context, site.change)
            inner.parent = site
            if body(inner, *match.holes) is None:
                inner.finish()
                _define_for(site, site.change.ops.get(op))
            else:
                site.change.ops.pop(op, None)
    return _detached(site, region, replaced) if detach else token


def _define_for(site: Site, nested: OpChange | None) -> None:
    """A value of this rule's that a nested rule uses is defined outside the region."""
    if site.definitions and nested:
        before, own, after = nested.written()
        root = site.change_of()
        root.before = site.definitions.woven(root.before)
        root.before += site.definitions.needed_by([*before, own or "", *after])


def _detached(site: Site, region: Region, first_replacement: int) -> str:
    """The region's text with the nested rule's changes made, which then leave the change."""
    view, change = site.view, site.change
    source = read_region(view.region_text(region))
    text, edits = source.chunk.text, []
    for op, written in zip(view.contents(region), source.ops, strict=True):
        if op in change.ops:
            before, own, after = change.ops.pop(op).written()
            lines = view.with_regions(newline_of(op).join([*before, own or "", *after]))
            edits.append((written.start, written.end, lines) if own else deletion(text, written.start, written.end))
    if site.op.form.is_generic and not source.labels and sum(not edit[2] for edit in edits) == len(source.ops):
        edits.insert(0, empty_block(text, source))
    names = {key(view.name_of(value)): name for value, name in change.replacements[first_replacement:]}
    change.replacements = change.replacements[:first_replacement]
    return rename_values(apply_edits(text[source.start : source.end], edits, source.start), names)


def _has_op_among(op: Op, names: frozenset[str | None], number: int) -> bool:
    region = op.regions[number]
    if region.head is None:
        for source in region.source.model.ops:
            if source.name in names:
                return True
        return None in names
    check_unsealed(region)
    node = region.head.next
    while node is not region.head and node.form.name not in names:
        node = node.next
    return node is not region.head or None in names
