"""What the custom form spells out and the generic form keeps in affine maps."""

from ...engine.errors import Decline
from ...engine.language.functions import function
from ...syntax.affine import AffineMap
from ...syntax.regex import regex

_dense_counts = regex(r"dense<\s*+\[?+([0-9,\s]*+)\]?+\s*+>\s*+:\s*+\w++<\s*+([0-9]++)\s*+x").match
_index_type = regex(r"\s*+:\s*+index\b")


@function
def first_dimension(map: AffineMap) -> int | None:
    """The number of the dimension that a map's first result is, or none if it is anything else."""
    return map.position(map.results[0]) if map.results else None


@function
def parallel_bounds(combiner: str, map: AffineMap, groups: str, operands: list[str]) -> list[str]:
    """The bounds of an `affine.parallel`. `groups` says how many of the map's results each combines."""
    sizes = _group_sizes(groups)
    if sum(sizes) != len(map.results) or len(operands) != len(map.dimensions) + len(map.symbols):
        raise Decline("its bounds do not fit their groups and operands")
    names = dict(zip(map.dimensions + map.symbols, operands, strict=True))
    names |= {symbol: f"symbol({names[symbol]})" for symbol in map.symbols}
    results = (map.renamed(result, names) for result in map.results)
    bounds = [", ".join([next(results) for _ in range(size)]) for size in sizes]
    return [bound if size == 1 else f"{combiner}({bound})" for bound, size in zip(bounds, sizes, strict=True)]


def _group_sizes(groups: str) -> list[int]:
    found = _dense_counts(groups)
    if found is None or len(found[2]) > 3:
        raise Decline(f"`{groups}` is not a short list of sizes")
    sizes = [int(size) for size in found[1].replace(",", " ").split()]
    return sizes * int(found[2]) if len(sizes) == 1 else sizes


@function
def without_type(argument: str) -> str:
    """A block argument of type `index` as a loop's header has it: its name, and any location."""
    return _index_type.sub("", argument, count=1)


@function
def has_one_sided_reduction(maps: list[AffineMap], iterators: list[str]) -> bool:
    """Whether a contraction reduces along a dimension that one of its factors lacks."""
    reductions = {axis for axis, kind in enumerate(iterators) if "reduction" in kind}
    return not all(reductions <= set(map(each.position, each.results)) for each in maps[:2])
