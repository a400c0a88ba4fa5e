"""Which loops of a linalg op merge, and what its maps become."""

from functools import lru_cache
from itertools import pairwise
from typing import Any

from ...engine.errors import Decline
from ...engine.language.functions import function
from ...syntax.affine import AffineMap
from ...syntax.types import ShapedType, parse_type
from ...tuples import NamedTuple

# For each result of a map, the loop that it is, or None for any other expression.
Positions = tuple[int | None, ...]


class Nest(NamedTuple):
    """The loops of an op. Each of `pairs` is a loop and the one that could merge with it, as far as this op goes.

    If there are none, `reason` says why. It `is_elementwise` if all loops are parallel, and each subscript is a loop or
    a constant. It `rearranges` if it has one input, which it transposes or broadcasts. It `reduces_rows` if it reduces
    the last dimensions of its first input, and no others.
    """

    maps: tuple[AffineMap, ...]
    iterators: tuple[str, ...]
    positions: tuple[Positions, ...]
    pairs: tuple[tuple[int, int], ...]
    reason: str
    is_elementwise: bool
    rearranges: bool
    reduces_rows: bool


class Loops(NamedTuple):
    """`groups` are the old loops of each new one. The rest is the new op's: what each kind of op writes of its maps."""

    groups: tuple[tuple[int, ...], ...]
    positions: tuple[Positions, ...]
    maps: tuple[str, ...]
    iterators: tuple[str, ...]
    permutation: tuple[int, ...]
    dimensions: tuple[int, ...]


@function
def loop_nest(maps: list[AffineMap], iterators: list[str], output_count: int, policy: str) -> Nest:
    """The loops of an op with these maps."""
    if not maps or any(len(each.dimensions) != len(iterators) or each.symbols for each in maps):
        raise Decline("its maps do not have one dimension for each loop, and no symbols")
    kinds = [_kind(iterator) for iterator in iterators]
    positions, entangled_in_each = zip(*map(_loops_of, maps), strict=True)
    entangled = frozenset().union(*entangled_in_each)
    if policy == "parallel" and (entangled or any(None in plain for plain in positions)):
        raise Decline("policy=parallel leaves ops whose maps are not projected permutations")

    # Iterations of these loops may update the same element, so they must keep their order.
    outputs = positions[len(positions) - output_count :]
    in_all_outputs = set(range(len(kinds))).intersection(*outputs)
    ordered = [loop for loop, kind in enumerate(kinds) if kind != "parallel" or loop not in in_all_outputs]
    next_in_order = dict(pairwise(ordered))

    successors: dict[int, int] = {}
    reason = "no two of its loops are adjacent in every map that has them"
    distinct = dict.fromkeys(positions)
    for first, second in dict.fromkeys([pair for plain in distinct for pair in pairwise(plain)]):
        if first is None or second is None or first in entangled or second in entangled:
            continue
        if not all(_are_adjacent(first, second, plain, or_absent=policy == "full") for plain in distinct):
            continue
        if kinds[first] != kinds[second] or kinds[first] not in ("parallel", "reduction"):
            reason = "its adjacent loops have different iterator types"
        elif policy == "parallel" and kinds[first] != "parallel":
            reason = "policy=parallel merges no reduction loops"
        elif first in ordered and next_in_order.get(first) != second:
            reason = "merging its loops would change the order of a reduction"
        else:
            successors[first] = second
    is_elementwise = not ordered and not entangled
    rearranges = len(positions) == 2 and positions[0] != positions[1]
    is_reduced = [loop in ordered for loop in positions[0]]
    reduces_rows = not entangled and any(is_reduced) and is_reduced == sorted(is_reduced)
    pairs = tuple(successors.items())
    return Nest(tuple(maps), tuple(iterators), positions, pairs, reason, is_elementwise, rearranges, reduces_rows)


@function
def named_nest(op: str, types: list[str], maps: list[AffineMap], permutation: list[int], dimensions: list[int]) -> Nest:
    """As `loop_nest`, for a named op. It may state `maps`, a `permutation`, or `dimensions` that some operands lack."""
    ranks = [len(type.shape or ()) if isinstance(type, ShapedType) else 0 for type in map(parse_type, types)]
    loops = list(range(max(ranks, default=0)))
    fewer = [loop for loop in loops if loop not in dimensions]
    kinds = ["reduction" if op == "linalg.reduce" and loop in dimensions else "parallel" for loop in loops]
    output_count = len(types) // 2 if op == "linalg.reduce" else 1
    if len(fewer) + len(dimensions) != len(loops) or (op == "linalg.transpose" and sorted(permutation) != loops):
        raise Decline("its dimensions or its permutation do not fit its operands")
    subscripts = {
        "linalg.fill": [[], loops],
        "linalg.transpose": [sorted(range(len(permutation)), key=permutation.__getitem__), loops],
        "linalg.broadcast": [fewer, loops],
        "linalg.reduce": [loops] * output_count + [fewer] * output_count,
    }.get(op, [loops if rank else [] for rank in ranks])
    names = tuple([f"d{loop}" for loop in loops])
    implied = [AffineMap(names, (), tuple([names[loop] for loop in each])) for each in subscripts]
    return loop_nest(maps or implied, kinds, output_count, "full")


@function
def joints_of(nest: Nest, types: list[str], apart: str, is_untiled: bool, is_loose: bool) -> list[list[Any]]:
    """For each joint of each operand: the loop before it if that could merge with the next, or else `apart`.

    If only extents of 1 follow, it is none instead: the former if the op `is_loose`, and the latter if it `is_untiled`.
    """
    shapes = [type.shape or () if isinstance(type, ShapedType) else () for type in map(parse_type, types)]
    if list(map(len, shapes)) != list(map(len, nest.positions)):
        raise Decline("its operands do not fit its maps")

    def joint(pair: tuple[int | None, int | None], is_at_end: bool) -> Any:
        if pair in nest.pairs:
            return None if is_at_end and is_loose else pair[0]
        return None if is_at_end and is_untiled else apart

    return [
        [joint(pair, set(shape[axis:]) == {1}) for axis, pair in enumerate(pairwise(plain), 1)]
        for plain, shape in zip(nest.positions, shapes, strict=True)
    ]


@function
def is_free(unknown: int, obstacles: Any) -> bool:
    """Whether an unknown is linked to no text. `obstacles` is what `unknowns` gives."""
    return not isinstance(obstacles, str) and unknown not in dict(obstacles)


@function
def gaps_in(nest: Nest, slices: Any, no_gap: str) -> list[tuple[int | None, str]]:
    """The obstacles that slices put up. For each operand that is one, `slices` has texts, of which the last repeats."""
    return [
        (loop, texts[min(axis, len(texts) - 1)])
        for plain, texts in zip(nest.positions, slices, strict=True)
        for axis, loop in enumerate(plain[:-1])
        if texts and texts[min(axis, len(texts) - 1)] != no_gap
    ]


def unhindered(joints: list[int], obstacles: Any) -> list[int]:
    """Those that have no obstacle. `obstacles` is what `unknowns` gives. Declines if none is left."""
    reasons = dict.fromkeys(joints, obstacles) if isinstance(obstacles, str) else dict(obstacles)
    if free := [joint for joint in joints if joint not in reasons]:
        return free
    raise Decline(f"a reshape here could block fusion or force a copy, since {reasons[joints[0]]}")


@function
def merge_nest(nest: Nest, obstacles: Any = ()) -> Loops:
    """The `.groups` of loops that merge in spite of `obstacles`, and the new op's `.maps` and `.iterators`."""
    if not nest.pairs:
        raise Decline(nest.reason)
    free = unhindered([first for first, _ in nest.pairs], obstacles)
    successors = {first: second for first, second in nest.pairs if first in free}
    firsts = [loop for loop in range(len(nest.iterators)) if loop not in successors.values()]
    groups = tuple([_chain(loop, successors) for loop in firsts])
    maps = tuple([_merged(each, groups) for each in nest.maps])
    source = [firsts.index(loop) for loop in nest.positions[0] if loop in firsts]
    permutation = tuple(sorted(range(len(source)), key=source.__getitem__))
    dimensions = tuple([new for new, old in enumerate(firsts) if any(old not in plain for plain in nest.positions)])
    return Loops(
        groups, nest.positions, maps, tuple([nest.iterators[loop] for loop in firsts]), permutation, dimensions
    )


@function
def merge_loops(maps: list[AffineMap], iterators: list[str], output_count: int, policy: str) -> Loops:
    """As `merge_nest`, for an op with these maps whose neighbours do not matter."""
    return merge_nest(loop_nest(maps, iterators, output_count, policy))


def _kind(iterator: str) -> str:
    """`"parallel"` and `#linalg.iterator_type<parallel>` are the same."""
    return iterator.rpartition("<")[2].strip('"> \t\r\n')


@lru_cache(maxsize=4096)
def _loops_of(affine_map: AffineMap) -> tuple[Positions, frozenset[int]]:
    """The loop of each result, and the loops that occur twice or inside an expression such as `x + w`."""
    positions = tuple(map(affine_map.position, affine_map.results))
    loops = {loop for loop in positions if loop is not None and positions.count(loop) > 1}
    for result, position in zip(affine_map.results, positions, strict=True):
        if position is None:
            loops |= affine_map.dimensions_in(result)
    return positions, frozenset(loops)


def _are_adjacent(first: int, second: int, positions: Positions, *, or_absent: bool) -> bool:
    if first not in positions and second not in positions:
        return or_absent
    return (first, second) in pairwise(positions)


def _chain(loop: int, successors: dict[int, int]) -> tuple[int, ...]:
    chain = [loop]
    while chain[-1] in successors:
        chain.append(successors[chain[-1]])
    return tuple(chain)


@lru_cache(maxsize=4096)
def _merged(old: AffineMap, groups: tuple[tuple[int, ...], ...]) -> str:
    """A merged loop has the name of its first member, unless the names are just `d0`, `d1`..."""
    is_numbered = all(name == f"d{loop}" for loop, name in enumerate(old.dimensions))
    kept = [old.dimensions[group[0]] for group in groups]
    names = {name: f"d{loop}" if is_numbered else name for loop, name in enumerate(kept)}
    absorbed = {loop for group in groups for loop in group[1:]}
    results = tuple(old.renamed(result, names) for result in old.results if old.position(result) not in absorbed)
    return str(AffineMap(tuple(names.values()), (), results))
