"""From the layout of a vector op's result to those of its operands, and for a transpose back again."""

from ...engine.errors import Decline
from ...engine.language.functions import function
from .layouts import COUNTS, SIZES, Layout, Tile

_OWN_SIZE = {"subgroup": "sg_data", "inst": "inst_data", "lane": "lane_data"}


def check_rank(layout: Layout, rank: int) -> None:
    if layout.rank != rank:
        raise Decline(f"`{layout}` does not have rank {rank}")


@function
def untranspose(layout: Layout, permutation: list[int], writes_order: bool = True) -> Layout:
    """The layout of a transpose's source, from that of its result."""
    if sorted(permutation) != list(range(layout.rank)):
        raise Decline(f"{permutation} does not permute the dims of `{layout}`")
    # Sliced dims stay where they are, or their lanes would land on data.
    kept = layout.kept
    moved = dict(zip(kept, (kept[dim] for dim in permutation), strict=True))
    target = [moved.get(dim, dim) for dim in range(layout.whole_rank)]
    has_order = writes_order and (layout.sg_layout or layout.lane_layout)
    order = [target[dim] for dim in layout.whole_order] if has_order else []
    return layout.regrouped([[target.index(dim)] for dim in range(layout.whole_rank)], order, layout.slices)


@function
def transpose(layout: Layout, permutation: list[int]) -> Layout:
    """The layout of a transpose's result, from that of its source."""
    return untranspose(layout, sorted(range(len(permutation)), key=permutation.__getitem__))


@function
def unbroadcast(layout: Layout, source: Tile, result: Tile) -> Layout:
    """The layout of a broadcast's source: each owner of a stretched dim holds its one element."""
    check_rank(layout, len(result.shape))
    added = len(result.shape) - len(source.shape)
    stretched = [dim for dim in range(added, layout.rank) if source.shape[dim - added] != result.shape[dim]]
    layout = layout.change(SIZES, lambda dim, size: 1 if dim in stretched else size)
    if not added:
        return layout
    if len(stretched) == added and set(result.shape[:added]) == {1}:
        # Upstream's spelling, where it says the same as the plain one.
        other = layout.sliced(stretched)
        if all(_says_nothing(other, layout.sliced(range(added)), dim, source) for dim in range(len(source.shape))):
            return other
    return layout.sliced(range(added))


def _says_nothing(one: Layout, other: Layout, dim: int, source: Tile) -> bool:
    """Whether it makes no difference to ownership which of two slices describes `dim`."""
    is_shared = any(each.get(field) and each.get(field)[dim] > 1 for each in (one, other) for field in COUNTS)
    return source.shape[dim] == 1 or one.kept[dim] == other.kept[dim] or not is_shared


@function
def fit_to_packing(layout: Layout, result: Tile, ratio: int, kind: str) -> Layout:
    """A result's layout, grown until each piece of its last dim is a whole number of `ratio` elements."""
    check_rank(layout, len(result.shape))
    last, extent = layout.rank - 1, result.shape[-1]

    def grown(size: int, multiple: int) -> int:
        while size % multiple and size * 2 <= extent:
            size *= 2
        return size

    if kind not in _OWN_SIZE or ratio < 2:
        return layout
    # Lanes must hold whole source elements in the inst kind too.
    if kind == "inst" and layout.lane_layout:
        layout = fit_to_packing(layout, result, ratio, "lane")
        ratio = layout.get("lane_layout")[-1] * layout.get("lane_data")[-1]
    return layout.change([_OWN_SIZE[kind]], lambda dim, size: grown(size, ratio) if dim == last else size)


@function
def rescale(layout: Layout, times: int, over: int) -> Layout | None:
    """The layout with its sizes in the last dim scaled, or none if a piece would split an element."""
    last = layout.rank - 1
    if any(sizes[-1] * times % over for field in SIZES if (sizes := layout.get(field))):
        return None
    return layout.change(SIZES, lambda dim, size: size * times // over if dim == last else size)


@function
def fit_to_part(layout: Layout, part: Tile, kind: str) -> Layout:
    """The layout of an `insert_strided_slice`, with pieces no larger than the inserted part has to give."""
    extents = (1,) * (layout.rank - len(part.shape)) + part.shape
    if kind not in _OWN_SIZE or len(extents) != layout.rank:
        return layout
    counts = layout.get("sg_layout" if kind == "subgroup" else "lane_layout") or [1] * layout.rank
    fields = ["sg_data"] if kind == "subgroup" else ["lane_data"]
    layout = layout.change(fields, lambda dim, size: max(1, min(size, extents[dim] // counts[dim])))
    return layout.change(["inst_data"] * (kind == "inst"), lambda dim, size: min(size, max(extents[dim], counts[dim])))


@function
def with_rank(layout: Layout, rank: int) -> Layout:
    """The layout with leading dims of 1 added, or with leading dims dropped."""
    whole, added = layout.whole_rank, rank - layout.rank
    if not added:
        return layout
    if added < 0:
        if layout.slices or any(max(counts[:-added]) > 1 for field in COUNTS if (counts := layout.get(field))):
            return layout.sliced(range(-added))
        return layout.regrouped(
            [[dim] for dim in range(-added, whole)], [dim + added for dim in layout.order if dim >= -added], ()
        )
    order = [*(dim + added for dim in layout.order), *reversed(range(added))] if layout.order else []
    slices = tuple(tuple(dim + added for dim in dims) for dims in layout.slices)
    return layout.regrouped([[]] * added + [[dim] for dim in range(whole)], order, slices)
