"""The layout in which a reduction reads its source. Its result is the slice of that over the reduced dims."""

from math import prod

from ...engine.errors import Decline
from ...engine.language.functions import function
from .hardware import with_tile
from .layouts import LANES, Layout, Tile


@function
def slice_of(layout: Layout | None, dims: list[int]) -> Layout | None:
    """The layout without `dims`, or none for none."""
    return layout and layout.sliced(dims)


@function
def parent_of(layout: Layout | None, dims: list[int]) -> Layout | None:
    """What a layout is the slice of over `dims`, or none if it is no such slice."""
    is_slice = layout is not None and layout.slices[-1:] == (tuple(dims),)
    return layout._replace(slices=layout.slices[:-1]) if layout and is_slice else None


@function
def reduction_source(
    consumer: Layout | None, source: Tile, dims: list[int], kind: str, subgroups: int | None
) -> Layout | None:
    """The source's layout, or none. A reduction to a scalar needs no consumer, and may be told the `subgroups`."""
    shape, parent = source.shape, parent_of(consumer, dims)
    kept = [dim for dim in range(len(shape)) if dim not in dims]
    if not all(0 <= dim < len(shape) for dim in dims) or (consumer and consumer.rank != len(kept)):
        raise Decline("the dims do not fit the types")
    if kind == "written" or (kept and consumer is None):
        return parent
    if kind == "subgroup":
        return _for_subgroups(consumer, parent, shape, kept, subgroups)
    if kind == "lane" and parent:
        return parent
    if parent and prod(parent.lane_layout) == LANES:
        counts, sizes = parent.get("lane_layout"), parent.get("lane_data")
    else:
        counts, sizes = (
            _spread(consumer.get(field) if consumer else [], kept, shape) for field in ("lane_layout", "lane_data")
        )
    caps = [max(1, extent // size) for extent, size in zip(shape, sizes, strict=True)]
    counts = [*map(min, counts, caps)]
    if len(shape) - 1 in dims:
        counts[-1] = min(counts[-1] * max(1, LANES // prod(counts)), caps[-1])
        if counts[-1] == 1:
            sizes[-1] = min(sizes[-1] * LANES // min(LANES, prod(sizes)), shape[-1])
    return with_tile(Layout(lane_layout=tuple(counts), lane_data=tuple(sizes)), kind)


def _spread(entries: list[int], kept: list[int], shape: tuple[int, ...]) -> list[int]:
    placed = dict(zip(kept, entries, strict=False))
    return [placed.get(dim, 1) for dim in range(len(shape))]


def _for_subgroups(
    consumer: Layout | None, parent: Layout | None, shape: tuple[int, ...], kept: list[int], subgroups: int | None
) -> Layout | None:
    if parent and parent.sg_layout:
        counts = parent.get("sg_layout")
        if any(extent % count for extent, count in zip(shape, counts, strict=True)):
            return parent
        return parent.change(["sg_data"], lambda dim, size: size if dim in kept else shape[dim] // counts[dim])
    total = prod(consumer.sg_layout) if consumer and consumer.sg_layout else subgroups
    if total is None:
        return None
    counts, sizes = (
        _spread(consumer.get(field) if consumer else [], kept, shape) for field in ("sg_layout", "sg_data")
    )
    left = total // prod(counts)
    for dim, extent in enumerate(shape):
        if dim not in kept:
            counts[dim] = min(extent, left)
            sizes[dim], left = extent // counts[dim], left // counts[dim]
    return Layout(tuple(counts), tuple(sizes))
