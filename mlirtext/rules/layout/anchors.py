"""The layouts that loads, stores and matrix multiplies ask for.

`kind` is the option's value, or "written" once layouts are only read. A preset anchor keeps what it has.
"""

from ...engine.language.functions import function
from ...syntax.attributes import parse_attribute
from ...tuples import NamedTuple
from . import hardware
from .hardware import best_block, block_lanes, lane_tile, lanes_divide, last_two, scatter_lanes, with_tile
from .layouts import LANES, Entries, Layout, Tile, is_preset
from .vectors import with_rank

_NO_COUNT = (
    "Unable to determine the number of subgroups for the operation. "
    "Please check @known_block_size is properly attached as kernel attributes"
)
_NO_LANES = "Failed to identify lane layouts for the specified inst_data."


class Choice(NamedTuple):
    """A layout, or else perhaps why there is none."""

    layout: Layout | None = None
    problem: str | None = None


def _failed(what: str) -> Choice:
    return Choice(None, f"Failed to determine required layout for {what}.")


def checked_rank(written: Layout, type: Tile) -> Choice:
    if written.rank == len(type.shape):
        return Choice(written)
    return Choice(None, f"the op's layout has rank {written.rank}, and its descriptor {len(type.shape)}")


def _checked(layout: Layout | None, type: Tile, what: str) -> Choice:
    """A verifier would reject an anchor whose layout does not tile its value."""
    return Choice(layout) if layout and layout.tiles(type.shape) else _failed(what)


def _count(consumer: Layout | None, block_size: str | None) -> int | None:
    sizes = parse_attribute(block_size) if block_size else None
    is_list = isinstance(sizes, list) and all(isinstance(size, int) for size in sizes)
    return hardware.subgroup_count(consumer, sizes if is_list else None)  # type: ignore[arg-type]


def _for_subgroups(shape: Entries, tile: Entries | None, block_size: str | None, what: str) -> Choice:
    count = _count(None, block_size)
    if count is None:
        return Choice(None, _NO_COUNT)
    choices = hardware.subgroup_choices(shape, tile, count) if tile else []
    return Choice(choices[0]) if choices else _failed(what)


def _needs_lanes(written: Layout, kind: str) -> bool:
    return kind == "inst" and not written.lane_layout


def _completed(written: Layout, lanes: Layout | None) -> Choice:
    layout = lanes and lanes._replace(inst_data=tuple(written.get("inst_data")))
    return Choice(layout) if layout and lanes_divide(layout) else Choice(None, _NO_LANES)


@function
def block_layout(access: str, written: Layout | None, type: Tile, kind: str, block_size: str | None) -> Choice:
    """The `.layout` of a `store_nd` or `prefetch_nd`, whose `access` is "store" or "prefetch"; or a `.problem`."""
    if written and is_preset(written, kind):
        if written.rank != len(type.shape):
            return checked_rank(written, type)
        lanes = block_lanes(tuple(written.get("inst_data")), type.bits, 16) if _needs_lanes(written, kind) else None
        return _completed(written, lanes) if _needs_lanes(written, kind) else Choice(written)
    if kind == "written":
        return Choice()
    what, block = f"{access}_nd", best_block(type.shape, type.bits, access)
    if kind == "subgroup":
        return _for_subgroups(type.shape, block, block_size, what)
    layout = block_lanes(type.shape, type.bits, 16)
    if kind == "inst":
        layout = layout._replace(inst_data=block) if layout and block else None
    return _checked(layout, type, what) if layout and (kind == "lane" or lanes_divide(layout)) else _failed(what)


@function
def block_load_layout(
    written: Layout | None, consumer: Layout | None, type: Tile, kind: str, block_size: str | None
) -> Choice:
    """The `.layout` of a `load_nd` from a descriptor of `type`, or a `.problem`."""
    if consumer and consumer.rank > len(type.shape):
        # With `array_length`, the result has a leading dim that counts the blocks.
        consumer = with_rank(consumer, len(type.shape))
    if written and is_preset(written, kind):
        if written.rank != len(type.shape):
            return checked_rank(written, type)
        if not _needs_lanes(written, kind) or consumer is None or not consumer.lane_layout:
            return Choice(written)
        counts = tuple(max(count, LANES) if count > 1 else 1 for count in consumer.get("lane_layout"))
        order = () if consumer.slices else consumer.order
        return _completed(written, Layout(lane_layout=counts, lane_data=tuple(consumer.get("lane_data")), order=order))
    if consumer is None and kind == "subgroup":
        choice = _for_subgroups(type.shape, best_block(type.shape, type.bits, "store"), block_size, "load_nd")
        return Choice() if choice.problem == _NO_COUNT else choice
    if consumer is None or kind == "written" or consumer.rank != len(type.shape):
        return Choice()
    is_blocked = kind == "inst" and len(type.shape) > 1
    return _checked(_instruction_load(consumer, type) if is_blocked else consumer, type, "load_nd")


def _instruction_load(consumer: Layout, type: Tile) -> Layout | None:
    counts, sizes = (consumer.get(field)[-2:] or [1, 1] for field in ("lane_layout", "lane_data"))
    mode = "plain"
    if counts[0] > 1 and counts[1] == 1:
        mode = "transposed"
    elif type.bits < 32 and sizes[0] > 1 and sizes[1] == 1:
        mode = "vnni"
    lanes = block_lanes(type.shape, type.bits, 16 if mode == "plain" else 32, mode)
    blocks, wanted = hardware.BLOCKS[mode].get(type.bits), tuple(consumer.get("inst_data"))
    if lanes is None or blocks is None:
        return None
    if wanted:
        count, rest = divmod(wanted[-1], max(blocks.widths))
        is_wide_enough = wanted[-1] in blocks.widths or (not rest and count < blocks.largest_count)
        if wanted[-2] in blocks.heights and is_wide_enough and lanes_divide(lanes._replace(inst_data=wanted)):
            return lanes._replace(inst_data=wanted)
        if mode == "plain" and wanted[-1] % lane_tile(lanes)[-1]:
            mode, lanes = "vnni", block_lanes(type.shape, type.bits, 32, "vnni")
    block = best_block(type.shape, type.bits, mode)
    layout = lanes._replace(inst_data=block) if lanes and block else None
    return layout if layout and lanes_divide(layout) else None


@function
def scatter_layout(
    what: str, written: Layout | None, type: Tile, contiguity: int, kind: str, block_size: str | None
) -> Choice:
    """The `.layout` of a `store` or `store_matrix`, or a `.problem` that calls it `what`."""
    if written and is_preset(written, kind):
        lanes = scatter_lanes(tuple(written.get("inst_data")), LANES) if _needs_lanes(written, kind) else None
        return _completed(written, lanes) if lanes else Choice(written)
    if kind == "written" or not type.shape:
        return Choice()
    lanes = scatter_lanes(type.shape, min(LANES, contiguity))
    return (
        _for_subgroups(type.shape, lane_tile(lanes), block_size, what)
        if kind == "subgroup"
        else _checked(with_tile(lanes, kind), type, what)
    )


@function
def gather_layout(
    written: Layout | None, consumer: Layout | None, type: Tile, contiguity: int, kind: str, is_completed: bool
) -> Choice:
    """The `.layout` of a `load` or, if not `is_completed`, a `load_matrix`; or a `.problem`."""
    counts = tuple(consumer.get("lane_layout")) if consumer else ()
    if written and is_preset(written, kind):
        if not (is_completed and _needs_lanes(written, kind) and consumer and counts):
            return Choice(written)
        choice = _completed(written, Layout(lane_layout=counts, lane_data=tuple(consumer.get("lane_data"))))
        return choice if choice.layout else _completed(written, scatter_lanes(tuple(written.get("inst_data")), LANES))
    if consumer is None or kind == "written":
        return Choice()
    what = "load gather" if is_completed else "load matrix"
    if kind == "subgroup" or not counts:
        return _checked(consumer, type, what)
    sizes = (1,) * (len(counts) - 1) + (min(consumer.get("lane_data")[-1], LANES, contiguity),)
    return _checked(with_tile(Layout(lane_layout=counts, lane_data=sizes), kind), type, what)


@function
def mask_layout(layout: Layout | None, type: Tile) -> Layout | None:
    """The layout for offsets or a mask. With `chunk_size`, they lack the value's last dim."""
    if layout is None or layout.rank == len(type.shape):
        return layout
    kept = range(layout.whole_rank - 1)
    if layout.slices or layout.rank != len(type.shape) + 1:
        return None
    if any(counts[-1] > 1 for counts in (layout.sg_layout, layout.lane_layout) if counts):
        return layout.sliced([layout.rank - 1])
    return layout.regrouped([[dim] for dim in kept], [dim for dim in layout.order if dim in kept], ())


class Product(NamedTuple):
    """`layouts` are those of A, B and the accumulator."""

    layouts: tuple[Layout | None, ...] = (None, None, None)
    problem: str | None = None


@function
def product_layouts(
    written: list[Layout | None],
    is_set: bool,
    consumer: Layout | None,
    types: list[Tile],
    kind: str,
    block_size: str | None,
) -> Product:
    """The `.layouts` of a `dpas`'s A, B and result, which have `types`; or a `.problem`."""
    failure = Product(problem="Failed to determine required layouts for DPAS operands.")
    if is_set and not (kind == "inst" and any(each and not each.lane_layout for each in written)):
        return Product(tuple(written))
    if not is_set and (consumer is None or kind == "written"):
        return Product()
    a, b, result = types
    lanes = [
        block_lanes(a.shape, a.bits, 16),
        block_lanes(b.shape, b.bits, 32, "vnni"),
        block_lanes(result.shape, 1, 1),
    ]
    if is_set:
        choices = [
            _completed(each, lane) if each and each.inst_data else Choice(each)
            for each, lane in zip(written, lanes, strict=True)
        ]
        return (
            Product(problem=_NO_LANES)
            if any(each.problem for each in choices)
            else Product(tuple(each.layout for each in choices))
        )
    if not all(lane and lane.tiles(type.shape) for lane, type in zip(lanes, types, strict=True)):
        return failure
    if kind == "lane":
        return Product(tuple(lanes))
    rows, depth = hardware.largest_divisor(a.shape[-2], hardware.MATRIX_ROWS), hardware.MATRIX_DEPTH.get(a.bits)
    if rows is None or depth is None or b.shape[-1] % LANES or a.shape[-1] % depth:
        return failure
    rank = len(result.shape)
    tiles = [last_two(len(a.shape), rows, depth), last_two(len(b.shape), depth, LANES), last_two(rank, rows, LANES)]
    if kind == "inst":
        layouts = [lane._replace(inst_data=tile) for lane, tile in zip(lanes, tiles, strict=True) if lane]
        return Product(tuple(layouts)) if all(map(lanes_divide, layouts)) else failure
    count = _count(consumer, block_size)
    if count is None:
        return Product(problem=_NO_COUNT)
    # A and B keep their K dim whole, and all three must agree on how the subgroups are arranged.
    found = [
        {each.sg_layout: each for each in hardware.subgroup_choices(type.shape, tile, count, whole)}
        for type, tile, whole in zip(types, tiles, (len(a.shape) - 1, len(b.shape) - 2, None), strict=True)
    ]
    common = [counts for counts in found[2] if counts in found[0] and counts in found[1]]
    wanted = tuple(consumer.get("sg_layout")) if consumer else ()
    return Product(tuple(each[wanted if wanted in common else common[0]] for each in found)) if common else failure


@function
def scale_layout(matrix: Layout | None, type: Tile, scale: Tile, is_a: bool) -> Layout | None:
    """The layout of a `dpas_mx` scale, from that of its matrix."""
    if matrix is None or matrix.slices or len(scale.shape) != matrix.rank:
        return None
    rank = matrix.rank

    def shrunk(entries: Entries, dims: tuple[int, ...]) -> Entries:
        return tuple(
            max(1, scale.shape[dim] // max(1, type.shape[dim] // entry)) if dim in dims else entry
            for dim, entry in enumerate(entries)
        )

    tile = shrunk(matrix.inst_data, (rank - 1 if is_a else rank - 2,))
    counts = matrix.lane_layout
    if counts and is_a:
        counts = (*counts[:-2], counts[-1], counts[-2])
    counts = tuple(map(min, counts, tile or scale.shape))
    return Layout(
        matrix.sg_layout, shrunk(matrix.sg_data, (rank - 2, rank - 1)), tile, counts, (1,) * len(counts), matrix.order
    )


@function
def with_lanes_of(layout: Layout | None, model: Layout | None, kind: str) -> Layout | None:
    """In the inst kind, a conversion's layout that has no lanes takes the model's, if they fit."""
    if layout is None or model is None or layout.slices or not (layout.inst_data and _needs_lanes(layout, kind)):
        return layout
    counts, sizes = (tuple(model.get(field)) for field in ("lane_layout", "lane_data"))
    completed = layout._replace(
        lane_layout=counts, lane_data=sizes, order=layout.order if model.slices else model.order
    )
    return completed if len(counts) == layout.rank and lanes_divide(completed) else layout


@function
def subgroups_in(block_size: str | None) -> int | None:
    """The number of subgroups in a workgroup of `known_block_size`, or none."""
    return _count(None, block_size)
