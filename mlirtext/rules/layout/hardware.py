"""What the block and matrix instructions of pvc, bmg and cri can do, and the layouts that follow from it."""

from collections.abc import Iterator, Sequence
from math import prod

from ...tuples import NamedTuple
from .layouts import LANES, Entries, Layout


class Blocks(NamedTuple):
    widths: Entries
    heights: Entries
    largest_count: int = 1


_ANY_HEIGHT = (1, 2, 4, 8, 16, 32)

# For each kind of access, by the element's width in bits.
BLOCKS = {
    "store": dict.fromkeys((8, 16, 32), Blocks((16,), (1, 2, 4, 8))),
    "prefetch": {8: Blocks((32,), _ANY_HEIGHT), 16: Blocks((16,), _ANY_HEIGHT), 32: Blocks((16,), _ANY_HEIGHT)},
    "plain": {
        4: Blocks((32, 64), _ANY_HEIGHT, 2),
        8: Blocks((16, 32), _ANY_HEIGHT, 2),
        16: Blocks((16,), _ANY_HEIGHT, 2),
        32: Blocks((16,), _ANY_HEIGHT),
    },
    "vnni": {4: Blocks((16,), (64,), 4), 8: Blocks((16,), (32,), 4), 16: Blocks((16,), (16, 32), 2)},
    "transposed": {bits: Blocks((256 // bits,), (16, 32)) for bits in (4, 8, 16, 32)},
}

MATRIX_ROWS = tuple(range(1, 9))
MATRIX_DEPTH = {4: 64, 8: 32, 16: 16, 32: 8}


def last_two(rank: int, height: int, width: int) -> Entries:
    return (1,) * (rank - 2) + (height, width)


def largest_divisor(extent: int, choices: Sequence[int]) -> int | None:
    return max((choice for choice in choices if extent % choice == 0), default=None)


def best_block(shape: Entries, bits: int, access: str) -> Entries | None:
    blocks = BLOCKS[access].get(bits)
    if blocks is None or len(shape) < 2:
        return None
    height, width = largest_divisor(shape[-2], blocks.heights), largest_divisor(shape[-1], blocks.widths)
    return last_two(len(shape), height, width) if height and width else None


def block_lanes(shape: Entries, bits: int, packed_bits: int, mode: str = "plain") -> Layout | None:
    """Each lane holds `packed_bits`, down a column in the mode "vnni". Lanes run down one in "transposed"."""
    rank = len(shape)
    if rank < 2:
        return None
    packing = -(-packed_bits // bits)
    data = last_two(rank, packing, 1) if mode == "vnni" else last_two(rank, 1, packing)
    across = -2 if mode == "transposed" else -1
    count = min(LANES, shape[across] // data[across])
    if count == 0:
        return None
    if mode != "transposed":
        return Layout(lane_layout=last_two(rank, 1, count), lane_data=data)
    order = (rank - 2, rank - 1, *reversed(range(rank - 2)))
    return Layout(lane_layout=last_two(rank, count, 1), lane_data=data, order=order)


def scatter_lanes(shape: Entries, contiguity: int) -> Layout:
    count = min(LANES, shape[-1])
    ones = (1,) * (len(shape) - 1)
    return Layout(lane_layout=(*ones, count), lane_data=(*ones, min(shape[-1] // count, contiguity)))


def lane_tile(layout: Layout) -> Entries:
    """What the lanes cover between them."""
    return tuple(count * size for count, size in zip(layout.lane_layout, layout.lane_data, strict=True))


def lanes_divide(layout: Layout) -> bool:
    return all(size % covered == 0 for size, covered in zip(layout.inst_data, lane_tile(layout), strict=True))


def _factorings(number: int, length: int) -> Iterator[Entries]:
    if length == 1:
        yield (number,)
        return
    for first in range(1, number + 1):
        if number % first == 0:
            yield from ((first, *rest) for rest in _factorings(number // first, length - 1))


def subgroup_choices(shape: Entries, tile: Entries, count: int, whole_dim: int | None = None) -> list[Layout]:
    """The ways to share a value among `count` subgroups in whole tiles, squarest first. `whole_dim` is not cut."""
    choices = []
    for counts in sorted(_factorings(count, len(shape)), key=lambda counts: (max(counts) - min(counts), counts)):
        cuts = [1 if dim == whole_dim else each for dim, each in enumerate(counts)]
        if all(extent % (cut * size) == 0 for extent, cut, size in zip(shape, cuts, tile, strict=True)):
            choices.append(Layout(counts, tuple(extent // cut for extent, cut in zip(shape, cuts, strict=True))))
    return choices


def subgroup_count(consumer: Layout | None, block_size: Sequence[int] | None) -> int | None:
    if consumer and consumer.sg_layout:
        return prod(consumer.sg_layout)
    if not block_size or any(size < 1 or size & (size - 1) for size in block_size) or prod(block_size) > 1 << 16:
        return None
    return prod(block_size) // LANES or None


def with_tile(layout: Layout, kind: str) -> Layout:
    """In the inst kind, an instruction takes what the lanes cover."""
    return layout._replace(inst_data=lane_tile(layout)) if kind == "inst" else layout
