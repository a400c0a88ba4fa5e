"""The types and extents that old syntax left implicit and new syntax spells out."""

from itertools import takewhile
from math import prod

from ...engine.errors import Decline
from ...engine.language.functions import function
from ...syntax.affine import AffineMap
from ...syntax.attributes import Parametric
from ...syntax.fields import REGION
from ...syntax.tokens import Item, is_group, items, spelled, split_list
from ...syntax.types import ShapedType
from ...tuples import NamedTuple


class Quotient(NamedTuple):
    """The extent of the result's dimension `axis` is that of the source's `source_axis`, over `divisor`."""

    axis: int
    source_axis: int
    divisor: int


@function
def extracted_type(type: ShapedType, count: int) -> str:
    """What is left of a vector type once `count` leading dimensions are indexed."""
    if type.shape is None or count > len(type.shape):
        raise Decline(f"`{type}` does not have {count} dimensions")
    scalable = tuple(axis - count for axis in type.scalable if axis >= count)
    return str(type._replace(shape=type.shape[count:], scalable=scalable)) if type.shape[count:] else type.element


@function
def tensor_like(type: ShapedType) -> str:
    """The tensor type with a memref's shape and element type."""
    if type.kind != "memref":
        raise Decline(f"`{type}` is not a memref")
    return str(ShapedType("tensor", type.shape, type.element))


@function
def expanded_extents(groups: list[list[int]], type: ShapedType) -> list[Quotient]:
    """For each dynamic extent of an `expand_shape`'s result, its `.axis`, `.source_axis` and `.divisor`."""
    shape = type.shape
    if shape is None or (groups and [axis for group in groups for axis in group] != list(range(len(shape)))):
        raise Decline(f"its groups do not cover the dimensions of `{type}`")
    quotients = []
    for source_axis, group in enumerate(groups):
        dynamic = [axis for axis in group if shape[axis] is None]
        divisor = prod(size for axis in group if (size := shape[axis]) is not None)
        if len(dynamic) > 1 or (dynamic and divisor == 0):
            raise Decline(f"the source's extent does not decide those of dimensions {group}")
        quotients += [Quotient(axis, source_axis, divisor) for axis in dynamic]
    if len(quotients) != shape.count(None):
        raise Decline(f"its groups do not cover the dimensions of `{type}`")
    return quotients


@function
def operand_rank(type: str) -> int:
    """The rank of a linalg operand. All but tensors and memrefs are scalars there."""
    if not type.startswith(("tensor", "memref")):
        return 0
    return _leading_extents(type.partition("<")[2])


@function
def descriptor_rank(type: Parametric) -> int:
    """The rank of an `!xegpu.tensor_desc`."""
    if not type.parameters:
        raise Decline(f"`{type}` has no shape")
    return _leading_extents(type.parameters[0])


def _leading_extents(text: str) -> int:
    pieces = [piece.strip() for piece in text.split("x")]
    return next((index for index, piece in enumerate(pieces) if not (piece.isdigit() or piece == "?")), 0)


@function
def input_count(map: AffineMap) -> int:
    """How many dimensions and symbols an affine map takes."""
    return len(map.dimensions) + len(map.symbols)


@function
def broadcast_dimensions(map: AffineMap) -> list[str]:
    """For each result of a transfer's map, `true` if it is a broadcast, which cannot be out of bounds."""
    return ["true" if result == "0" else "false" for result in map.results]


@function
def has_signature(pieces: list[str]) -> bool:
    """Whether an op's text has a colon outside all brackets."""
    return any(spelling == ":" for piece in pieces for spelling, _ in items(piece))


@function
def results_in_header(text: str) -> list[str]:
    """The result types of a function, from the text that follows its `->`."""
    first = items(text)[0][0]
    results = split_list(first[1:-1]) if is_group(first, "(") else [text]
    return [spelled(each, list(takewhile(_is_of_a_type, items(each)))) for each in results]


def _is_of_a_type(item: Item) -> bool:
    return item[0] != "attributes" and item[0][0] not in "{" + REGION
