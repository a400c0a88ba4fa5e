"""What LLVM 22's pass does otherwise. Its kinds are decoupled: each writes its own fields and no others."""

from ...engine.language.functions import function
from . import hardware
from .anchors import Choice, Product, checked_rank
from .layouts import LANES, Layout, Tile, is_preset


def _lanes(type: Tile, packed_bits: int, *, is_scattered: bool = False) -> Layout:
    if len(type.shape) == 1:
        return Layout(lane_layout=(LANES,), lane_data=(1,))
    return Layout(
        lane_layout=(LANES, 1) if is_scattered else (1, LANES), lane_data=(1, max(1, packed_bits // type.bits))
    )


@function
def old_block_layout(access: str, written: Layout | None, type: Tile, kind: str) -> Choice:
    """The `.layout` of a `store_nd` or `prefetch_nd` in LLVM 22, or a `.problem`."""
    if written and is_preset(written, kind):
        return checked_rank(written, type)
    is_row = len(type.shape) == 1
    block = hardware.best_block((1, *type.shape) if is_row else type.shape, type.bits, access)
    if len(type.shape) > 2 or (kind == "inst" and block is None):
        return Choice(None, f"Failed to determine required layout for {access}_nd.")
    return Choice(Layout(inst_data=block[is_row:]) if kind == "inst" and block else _lanes(type, 16))


@function
def old_scatter_layout(written: Layout | None, type: Tile, kind: str) -> Layout | None:
    """The layout of a gather or a scatter in LLVM 22: lanes on dim 0, and a chunk for each."""
    if is_preset(written, kind):
        return written
    return Layout(inst_data=(LANES, *type.shape[1:])) if kind == "inst" else _lanes(type, 32, is_scattered=True)


@function
def old_mask_layout(written: Layout | None, kind: str) -> Layout:
    """The layout of offsets and masks in LLVM 22."""
    is_kept = written is not None and is_preset(written, kind) and written.rank == 1
    return written if written and is_kept else Layout(lane_layout=(LANES,), lane_data=(1,))


@function
def old_product_layouts(written: list[Layout | None], types: list[Tile], kind: str) -> Product:
    """The `.layouts` of a `dpas`'s A, B and accumulator in LLVM 22, or a `.problem`."""
    if is_preset(written[2], kind):
        return Product(tuple(written))
    a, b, result = types
    rows = hardware.largest_divisor(a.shape[0], hardware.MATRIX_ROWS)
    if any(len(type.shape) != 2 for type in types) or rows is None or b.shape[1] % LANES:
        return Product(problem="Failed to determine required layouts for DPAS operands.")
    if kind == "inst":
        return Product(tuple(Layout(inst_data=tile) for tile in ((rows, LANES), (LANES, LANES), (rows, LANES))))
    packed = Layout(lane_layout=(1, LANES), lane_data=(max(1, 32 // b.bits), 1))
    return Product((_lanes(a, 16), packed, _lanes(result, 32)))


@function
def unsliced(layout: Layout) -> Layout:
    """A plain layout with the effective fields of a slice."""
    return layout.regrouped([[dim] for dim in layout.kept], (), ()) if layout.slices else layout
