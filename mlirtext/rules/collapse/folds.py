"""The groups and sizes with which reshapes fold."""

from itertools import accumulate
from math import prod
from typing import Any

from ...engine.errors import Decline
from ...engine.language.functions import function, ignoring_names, plain
from ...syntax.tokens import split_list
from ...syntax.types import ShapedType
from ...tuples import NamedTuple

Groups = list[list[int]]


@function
def one_reshape(source: ShapedType, first: Groups, middle: ShapedType, second: Groups, result: ShapedType) -> Groups:
    """The groups of the one reshape that does the work of two. Declines if there is none."""
    shapes = [each.shape or () for each in (source, middle, result)]
    before, between, after = map(len, shapes)
    if any(each.layout or (each.kind == "tensor" and each.attributes) for each in (source, middle, result)):
        raise Decline("a layout or an encoding may describe the dimensions between them")
    if before < between < after or before > between > after:
        coarse, fine = (first, second) if before < after else (second, first)
        return [[axis for member in group for axis in fine[member]] for group in coarse]
    if between > before != after < between and (groups := _refinement(first, second)) is not None:
        return groups
    return _groups_by_size(*sorted(shapes[::2], key=len))


@function
def compose_reshapes(expanded: Groups, collapsed: Groups, result: ShapedType) -> Groups:
    """As `one_reshape`, from the groups alone of an expansion and the collapse after it."""
    if len(collapsed) > len(expanded) and None in (result.shape or ()):
        raise Decline("an expansion would need the dynamic extents")
    if len(collapsed) == len(expanded) or (groups := _refinement(expanded, collapsed)) is None:
        raise Decline("neither reshape's groups refine the other's")
    return groups


def _refinement(first: Groups, second: Groups) -> Groups | None:
    """If each of the fewer groups is made of some of the others: which those are."""
    few, many = sorted((list(accumulate(map(len, groups))) for groups in (first, second)), key=len)
    return groups_ending_at([many.index(end) + 1 for end in few]) if set(few) <= set(many) else None


def groups_ending_at(ends: list[int]) -> Groups:
    return [list(range(start, end)) for start, end in zip([0, *ends], ends, strict=False)]


def _groups_by_size(narrow: tuple[Any, ...], wide: tuple[Any, ...]) -> Groups:
    refusal = Decline("no one reshape does the work of both")
    if len(narrow) == len(wide) or not all(wide + narrow):
        raise refusal
    # From the right, so that an extent of 1 joins the group before it, as it does when loops merge.
    ends = [len(wide)]
    for size in reversed(narrow):
        starts = [start for start in range(ends[0]) if prod(wide[start : ends[0]]) == size]
        if not starts:
            raise refusal
        ends.insert(0, starts[-1])
    return groups_ending_at(ends[1:])


@ignoring_names
def all_sizes(type: ShapedType, dynamic: list[str]) -> list[str | int]:
    """An extent for each dimension: a number, or for each `?` the next of `dynamic`."""
    if (type.shape or ()).count(None) != len(dynamic):
        raise Decline("it does not have one size for each `?`")
    values = iter(dynamic)
    return [next(values) if size is None else size for size in type.shape or ()]


@ignoring_names
def factors_of(groups: Groups, sizes: list[str]) -> list[list[str | int]]:
    """For each group, the values among its `sizes`, and then the product of the numbers unless that adds nothing."""
    if any(axis >= len(sizes) for group in groups for axis in group):
        raise Decline("it does not have one size for each dimension")
    products: list[list[str | int]] = []
    for members in ([sizes[axis] for axis in group] for group in groups):
        values = [size for size in members if size.startswith("%")]
        static = prod([int(size) for size in members if size.isdecimal()])
        products.append([*values, *[static] * (static != 1 or not values)])
    return products


@ignoring_names
def dynamic_factors(wide: ShapedType, groups: Groups, sizes: list[str]) -> list[list[str | int]]:
    """As `factors_of`, for each dynamic extent after a collapse. `sizes` has one value for each `?` of `wide`."""
    products = factors_of(groups, list(map(str, all_sizes(wide, sizes))))
    return [factors for factors in products if isinstance(factors[0], str)]


class Sized(NamedTuple):
    type: str
    sizes: tuple[str, ...]


@ignoring_names
def split_sizes(text: str) -> Sized:
    """The `.type` and the dynamic `.sizes` of IREE's `tensor<?x4xf32>{%n}`."""
    type, _, sizes = text.rpartition("{") if text.endswith("}") else (text, "", "")
    return Sized(type.strip(), tuple(split_list(sizes[:-1])))


@plain
def is_splat(elements: str) -> bool:
    """Whether the text in `dense<...>` is one element. A model's weights are not read to find out."""
    return elements[:1] not in '["'


@function
def splits_into_dynamic(groups: Groups, wide: ShapedType) -> bool:
    """Whether an expansion to the type `wide` makes several dynamic extents out of one."""
    dynamic = {axis for axis, size in enumerate(wide.shape or ()) if size is None}
    return any(len(dynamic.intersection(group)) > 1 for group in groups)


@function
def joints_of_expansion(groups: Groups, wide: ShapedType, within: str | None, at_end: str | None) -> list[Any]:
    """For each joint of `wide`: the number of the group that ends there, or else `within`.

    That is `at_end` if only extents of 1 follow.
    """
    shape = wide.shape or ()
    if [axis for group in groups for axis in group] not in ([], list(range(len(shape)))):
        raise Decline("its groups do not fit its type")
    starts = {group[0]: number for number, group in enumerate(groups[1:])}
    return [starts.get(axis, at_end if set(shape[axis:]) == {1} else within) for axis in range(1, len(shape))]
