"""The strides and offsets of memrefs, where a newer release wants a type to say all that is known."""

from math import prod

from ...engine.errors import Decline
from ...engine.language.functions import function
from ...syntax.affine import parse_affine_map
from ...syntax.attributes import is_integer, parse_integer
from ...syntax.regex import regex
from ...syntax.types import ShapedType, Size, Strided, parse_strided

_DYNAMIC = -(1 << 63)
_term = regex(r"([\w$]++)(?: \* ([\w$]++))?+").fullmatch


def _strided(type: ShapedType) -> Strided:
    """Before LLVM 16 a layout was printed as a map, such as `(d0, d1)[s0] -> (d0 * 8 + s0 + d1)`."""
    shape, layout = type.shape or (), type.layout
    if layout is None:
        inner = [shape[axis + 1 :] for axis in range(len(shape))]
        # MLIR takes the stride over an extent of 0 to be unknown, as it does over a `?`.
        return Strided(tuple(prod(size or 0 for size in each) or None for each in inner), 0)
    if layout.startswith("strided"):
        return parse_strided(layout)
    map = parse_affine_map(layout)
    summands = ", ".join(map.results).split(" + ")
    terms = [found for each in summands if (found := _term(each))]
    factors = {term[1]: term[2] or "1" for term in terms}
    added = [term[0] for term in terms if term[1] not in map.dimensions] or ["0"]
    if len(factors) != len(summands) or len(added) > 1 or not factors.keys() >= set(map.dimensions):
        raise Decline("")
    return Strided(tuple(_size(factors[name]) for name in map.dimensions), _size(added[0]))


def _size(text: str) -> Size:
    return parse_integer(text) if is_integer(text) else None


@function
def with_known_offset(source: ShapedType, offsets: list[str], result: ShapedType) -> str | None:
    """The type of a subview with the offset that follows from its source, if `result` leaves that open."""
    strides, offset = _strided(source)
    if offset is None or len(offsets) != len(strides) or (stated := _strided(result)).offset is not None:
        return None
    for pair in zip(map(_size, offsets), strides, strict=True):
        if None in pair and 0 not in pair:
            return None
        offset += prod(each or 0 for each in pair)
    return str(result._replace(attributes=(str(Strided(stated.strides, offset)), *result.attributes[1:])))


@function
def open_in(type: ShapedType) -> list[bool]:
    """For the offset, each size and each stride of a memref, whether its type leaves that open."""
    strides, offset = _strided(type)
    return [each is None for each in (offset, *(type.shape or ()), *strides)]


@function
def mixed(numbers: list[int], operands: list[str]) -> list[int | str]:
    """The static numbers of a generic op, with its operands in the places that are left for them."""
    if numbers.count(_DYNAMIC) != len(operands):
        raise Decline("its operands do not fit its static lists")
    rest = iter(operands)
    return [next(rest) if number == _DYNAMIC else number for number in numbers]
