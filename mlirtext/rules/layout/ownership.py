"""Who owns which element under a layout."""

from collections.abc import Sequence
from itertools import product
from math import prod

from ...tuples import NamedTuple
from .layouts import Layout

LEVELS = {"subgroup": ("sg_layout", "sg_data"), "lane": ("lane_layout", "lane_data")}


class Digit(NamedTuple):
    """`(index // stride) % size` of an element's row-major index, times `weight`, is part of its owner's id."""

    stride: int
    size: int
    weight: int


def _weights(layout: Layout, level: str) -> list[int]:
    """For each dim of the whole layout, what a step along it adds to an owner's id."""
    counts = getattr(layout, LEVELS[level][0])
    order = layout.whole_order
    return [prod(counts[faster] for faster in order[: order.index(dim)]) for dim in range(layout.whole_rank)]


def digits(layout: Layout, shape: Sequence[int], level: str) -> list[Digit] | None:
    """A form that is equal for equal ownership, whatever the shape. None if the layout does not tile the shape.

    The part of an id that no digit gives may be anything: those owners hold copies.
    """
    counts, sizes = (layout.get(field) for field in LEVELS[level])
    weights = _weights(layout, level)
    found: list[Digit] = []
    for dim in reversed(range(len(shape))):
        blocks, rest = divmod(shape[dim], min(shape[dim], sizes[dim]))
        size = min(counts[dim], blocks)
        if rest or blocks % size or counts[dim] % size:
            return None
        if size == 1:
            continue
        digit = Digit(sizes[dim] * prod(shape[dim + 1 :]), size, weights[layout.kept[dim]])
        last = found[-1] if found else None
        if last and (digit.stride, digit.weight) == (last.stride * last.size, last.weight * last.size):
            found[-1] = last._replace(size=last.size * size)
        else:
            found.append(digit)
    return found


def keeps_owners(before: Layout, old_shape: Sequence[int], after: Layout, new_shape: Sequence[int]) -> bool:
    """Whether a row-major reshape leaves each element with the subgroups and the lanes that had it."""
    for level, (counts, _) in LEVELS.items():
        if getattr(before, counts):
            old, new = digits(before, old_shape, level), digits(after, new_shape, level)
            if old is None or old != new or prod(getattr(before, counts)) != prod(getattr(after, counts)):
                return False
    return True


def owners(layout: Layout, shape: Sequence[int], level: str, index: Sequence[int]) -> list[int]:
    """The ids of all that hold the element at `index`."""
    counts, sizes = (getattr(layout, field) for field in LEVELS[level])
    coordinates: list[Sequence[int]] = [range(count) for count in counts]
    for dim, extent, position in zip(layout.kept, shape, index, strict=True):
        span = min(extent, counts[dim] * sizes[dim])
        coordinates[dim] = [each for each in range(counts[dim]) if (position - each * sizes[dim]) % span < sizes[dim]]
    weights = _weights(layout, level)
    return sorted(sum(map(prod, zip(each, weights, strict=True))) for each in product(*coordinates))
