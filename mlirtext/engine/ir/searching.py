"""Finds ops by name, reading only the regions whose text has one."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import TypeVar

from ...syntax import tree
from .module import Module
from .nodes import Op, Region
from .reader import read
from .view import check_unsealed

N = TypeVar("N", tree.Op, tree.Region)

_start_of, _model_of = attrgetter("start"), attrgetter("model")
# A region up to this length is first searched as text, which costs less than looking up a remembered answer.
_SHORT = 1 << 10


def _between(nodes: Sequence[N], start: int, end: int) -> Sequence[N]:
    first = bisect_left(nodes, start, key=_start_of)
    return nodes[first : bisect_left(nodes, end, first, key=_start_of)]


def regions_with(chunk: tree.Chunk, start: int, end: int, is_wanted: Callable[[str], object]) -> set[tree.Region]:
    """The regions of the syntax tree that directly have an op which starts there, and whose name is wanted."""
    regions = {op.region for op in _between(chunk.first_ops, start, end) if is_wanted(op.name)}
    repeats = _between(chunk.repeats, start, end)
    models = {each for each in set(map(_model_of, repeats)) if any(is_wanted(op.name) for op in each.ops)}
    return regions.union([region for region in repeats if region.model in models] if models else ())


def with_outer_regions(inner: Iterable[tree.Region]) -> set[tree.Region]:
    regions = set(inner)
    for region in list(regions):
        while region is not region.chunk.body and region.op and (region := region.op.region) not in regions:
            regions.add(region)
    return regions


def nodes_where(region: Region, is_wanted: Callable[[str], object], worth_reading: set[tree.Region]) -> list[Op]:
    """All at any depth in a region whose name is wanted: in source order, parents first."""
    found: list[Op] = []

    def add_all_in(region: Region) -> None:
        head = region.head or read(region)
        node = head.next
        while node is not head:
            if is_wanted(node.form.name):
                found.append(node)
            for inner in node.regions:
                if inner.head is not None or inner.source in worth_reading:
                    add_all_in(inner)
            node = node.next

    add_all_in(region)
    return found


def has_op_in(module: Module, regions: Sequence[Region], name: str) -> bool:
    """Whether an op of this name is at any depth in `regions`. A final `*` stands for any ending."""
    if len(regions) == 1 and regions[0].head is None and not regions[0].is_sealed:
        source = regions[0].source.model
        start, end = source.start, source.end
        if end - start < _SHORT and source.chunk.text.find(name.removesuffix("*"), start, end) < 0:
            return False
    return _has_op_in_any(module, regions, name)


def _has_op_in_any(module: Module, regions: Sequence[Region], name: str) -> bool:
    stem = name.removesuffix("*")

    def fits(each: str, name: str = name) -> bool:
        return each == name or (name[-1:] == "*" and each.startswith(name[:-1]))

    # All the ops of a function may ask, so answers are kept. A "yes" holds until the op that was found goes, and a
    # "no" until a rule writes an op of that name.
    searched = module.op_searches
    for wanted in [wanted for wanted in searched if any(fits(each, wanted) for each in module.written or ())]:
        searched[wanted] = {key: found for key, found in searched[wanted].items() if found}
    module.written = set()
    answers = searched.setdefault(name, {})
    for region in regions:
        found = answers.get(region, ())
        if found is not None and not (found and _is_still_there(found, region, fits)):
            found = answers[region] = next(_search(region, stem, fits), None)
        if found:
            return True
    return False


def _is_still_there(found: Op | Region, region: Region, fits: Callable[[str], bool]) -> bool:
    if isinstance(found, Region):
        return found.head is None and (found is region or (found.op is not None and not found.op.is_erased))
    return not found.is_erased and fits(found.name)


def _search(region: Region, stem: str, fits: Callable[[str], bool]) -> Iterator[Op | Region]:
    """Each op that fits, and each unread region that has one."""
    check_unsealed(region)
    head, source = region.head, region.source
    if head is None:
        span = source.start, source.end
        if source.chunk.text.find(stem, *span) >= 0 and regions_with(source.chunk, *span, fits):
            yield region
        return
    node = head.next
    while node is not head:
        if fits(node.form.name) and node.form.is_op:
            yield node
        for inner in node.regions:
            yield from _search(inner, stem, fits)
        node = node.next
