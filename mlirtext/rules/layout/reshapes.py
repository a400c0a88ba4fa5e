"""Layouts across a `shape_cast`. One is accepted only if every element keeps its subgroups and its lanes."""

from math import prod

from ...engine.language.functions import function
from ...syntax.types import unit_axes
from ...tuples import NamedTuple
from .layouts import COUNTS, SIZES, Entries, Layout, Tile
from .ownership import keeps_owners
from .reductions import parent_of
from .vectors import check_rank

_FAILED = "Failed to infer source layout for shape_cast; "
_UNSUPPORTED = _FAILED + "unsupported shape-cast pattern."
_NOT_COLLAPSIBLE = _FAILED + "the result layout required by its consumers cannot be collapsed onto the source shape."

# For each dim of the coarser shape, the dims of the finer one that it covers.
Groups = list[list[int]]


class Cast(NamedTuple):
    result: Layout
    source: Layout | None = None
    problem: str | None = None


@function
def uncast(layout: Layout, source: Tile, result: Tile, kind: str) -> Cast:
    """From the consumer's layout, that of the `.result` and that of the `.source`; or a `.problem`."""
    check_rank(layout, len(result.shape))
    inserted = unit_axes(result.shape, source.shape)
    split = _split_groups(source.shape, result.shape)
    filled = _filled(layout, result.shape, split) if split and kind in ("inst", "lane") else layout
    if inserted is not None:
        return Cast(filled, filled.sliced(inserted))
    if split is not None:
        found = _joined(filled, split)
        has_whole_tiles = kind == "written" or all(
            _is_one_run(filled.get("inst_data"), result.shape, dims) for dims in split
        )
        is_right = has_whole_tiles and keeps_owners(filled, result.shape, found, source.shape)
        return Cast(filled, found) if is_right else Cast(layout, None, _NOT_COLLAPSIBLE)
    merged = _merge_groups(source.shape, result.shape)
    if merged is None:
        return Cast(layout, None, _UNSUPPORTED)
    dealt = _dealt(layout, source.shape, merged)
    is_right = dealt is not None and keeps_owners(layout, result.shape, dealt, source.shape)
    return Cast(layout, dealt) if is_right else Cast(layout, None, _NOT_COLLAPSIBLE)


@function
def cast(layout: Layout, source: Tile, result: Tile) -> Layout | None:
    """From the source's layout, the result's, or none."""
    inserted = unit_axes(result.shape, source.shape)
    if inserted is not None and (parent := parent_of(layout, inserted)):
        return parent
    return uncast(layout, result, source, "written").source


def _split_groups(coarse: Entries, fine: Entries) -> Groups | None:
    groups: Groups = []
    dim = 0
    for extent in coarse:
        group = [dim]
        while group[-1] + 1 < len(fine) and prod(fine[each] for each in group) < extent:
            group.append(group[-1] + 1)
        if dim >= len(fine) or prod(fine[each] for each in group) != extent:
            return None
        groups.append(group)
        dim = group[-1] + 1
    if not groups or prod(fine[dim:]) != 1:
        return None
    groups[-1] += range(dim, len(fine))
    return groups


def _merge_groups(fine: Entries, coarse: Entries) -> Groups | None:
    """A dim of 1 in `fine` joins the group after it, and one in `coarse` may cover nothing."""
    groups: Groups = []
    dim = 0
    for extent in coarse:
        group: list[int] = []
        while dim < len(fine) and prod(fine[each] for each in group) < extent:
            group.append(dim)
            dim += 1
        if prod(fine[each] for each in group) != extent:
            return None
        groups.append(group)
    last = next((group for group in reversed(groups) if group), groups[-1] if groups else None)
    if last is None or prod(fine[dim:]) != 1:
        return None
    last += range(dim, len(fine))
    return groups


def _filled(layout: Layout, shape: Entries, groups: Groups) -> Layout:
    """After a group's first dim with several lanes, the lanes take whole extents, so that the group is one run."""
    counts = layout.get("lane_layout")
    later = (
        [dim for group in groups for dim in group if any(counts[each] > 1 for each in group if each < dim)]
        if counts
        else []
    )
    if any(shape[dim] % counts[dim] for dim in later):
        return layout
    layout = layout.change(["lane_data"], lambda dim, size: shape[dim] // counts[dim] if dim in later else size)
    return layout.change(["inst_data"], lambda dim, size: shape[dim] if dim in later else size)


def _is_one_run(sizes: list[int], shape: Entries, group: list[int]) -> bool:
    """Whether a tile takes whole extents of all dims after the first of which it takes several."""
    first = next((dim for dim in group if sizes and sizes[dim] > 1), group[-1])
    return all(sizes[dim] == shape[dim] for dim in group if dim > first)


def _joined(layout: Layout, groups: Groups) -> Layout:
    """Each group becomes one dim. Sliced dims stay dims of their own."""
    kept = layout.kept
    removed = [[dim] for dim in range(layout.whole_rank) if dim not in kept]
    sources = sorted([[kept[dim] for dim in group] for group in groups] + removed)
    counts = layout.lane_layout or layout.sg_layout

    def speed(dims: list[int]) -> int:
        """A group ranks where its fastest dim with several owners does."""
        return min(layout.whole_order.index(dim) for dim in [dim for dim in dims if counts[dim] > 1] or dims)

    order = sorted(range(len(sources)), key=lambda index: speed(sources[index])) if layout.order else []
    return layout.regrouped(sources, order, (tuple(map(sources.index, removed)),) if layout.slices else ())


def _deal(number: int, caps: list[int]) -> list[int] | None:
    """Factors of `number`, each as large as its cap allows, from the right."""
    shares = []
    for cap in reversed(caps):
        shares.append(min(number, max(1, cap)))
        if number % shares[-1]:
            return None
        number //= shares[-1]
    return shares[::-1] if number == 1 else None


def _dealt_group(layout: Layout, dim: int, extents: list[int]) -> dict[str, list[int]] | None:
    """The entries of the dims into which the whole layout's `dim` is cut."""
    shares: dict[str, list[int] | None] = {}
    for counts, sizes in (("sg_layout", "sg_data"), ("lane_layout", "lane_data")):
        if getattr(layout, counts):
            count, size = getattr(layout, counts)[dim], getattr(layout, sizes)[dim]
            shares[sizes] = pieces = _deal(size, extents)
            caps = (
                extents
                if size == prod(extents)
                else [extent // piece for extent, piece in zip(extents, pieces or extents, strict=True)]
            )
            # Owners that the group has no room for hold copies; they go outermost.
            shares[counts] = _deal(count, caps) or _deal(count, [count, *caps[1:]] if caps else [])
    if None in shares.values():
        return None
    found = {field: entries for field, entries in shares.items() if entries is not None}
    if layout.inst_data:
        ones = [1] * len(extents)
        covered = [
            count * size
            for count, size in zip(found.get("lane_layout", ones), found.get("lane_data", ones), strict=True)
        ]
        rest = _deal(
            max(1, layout.inst_data[dim] // prod(covered)),
            [extent // each for extent, each in zip(extents, covered, strict=True)],
        )
        if rest is None:
            return None
        found["inst_data"] = [each * more for each, more in zip(covered, rest, strict=True)]
    return found


def _dealt(layout: Layout, shape: Entries, groups: Groups) -> Layout | None:
    """Each dim is cut into its group. One that covers nothing goes, or is sliced off if it has several owners."""
    fields: dict[str, list[int]] = {}
    places, removed = [], []
    group_of = dict(zip(layout.kept, groups, strict=True))
    for dim in range(layout.whole_rank):
        own = {field: [whole[dim]] for field in (*COUNTS, *SIZES) if (whole := getattr(layout, field))}
        is_shared = prod(own.get("sg_layout", []) + own.get("lane_layout", [])) > 1
        is_removed = dim not in group_of or (not group_of[dim] and is_shared)
        entries = (
            own
            if is_removed
            else _dealt_group(layout, dim, [shape[each] for each in group_of[dim]])
            if group_of[dim]
            else {}
        )
        if entries is None:
            return None
        start = max(map(len, fields.values()), default=0)
        for field, shares in entries.items():
            fields.setdefault(field, []).extend(shares)
        places.append(range(start, max(map(len, fields.values()), default=0)))
        removed += [start] * is_removed
    order = tuple(place for dim in layout.order for place in reversed(places[dim]))
    slices = (tuple(removed),) if removed else ()
    return Layout(**{field: tuple(entries) for field, entries in fields.items()}, order=order, slices=slices)
