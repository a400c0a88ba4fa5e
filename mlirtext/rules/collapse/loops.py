"""Which loops of a `linalg.generic` merge, and what its maps become."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ...engine.errors import Decline
from ...engine.language.functions import function
from ...syntax.affine import AffineMap

# For each result of a map, the loop that it is, or None for any other expression.
Positions = tuple[int | None, ...]


class Loops(NamedTuple):
    """`groups` are the old loops of each new one. `maps` and `iterators` are the new op's, as text."""

    groups: tuple[tuple[int, ...], ...]
    positions: tuple[Positions, ...]
    maps: tuple[str, ...]
    iterators: tuple[str, ...]


@function
def merge_loops(maps: list[AffineMap], iterators: list[str], output_count: int, policy: str) -> Loops:
    """The `.groups` of loops that merge, and the new `.maps` and `.iterators`. Declines if none do."""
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
    if not successors:
        raise Decline(reason)

    groups = tuple(_chain(loop, successors) for loop in range(len(kinds)) if loop not in successors.values())
    new_maps = tuple([_merged(each, groups) for each in maps])
    return Loops(groups, positions, new_maps, tuple(iterators[group[0]] for group in groups))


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
