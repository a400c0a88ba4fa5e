"""The slices of a `shuffle_tensor`: whether they fit, and the types of their views."""

from ...engine.errors import Decline
from ...engine.language.functions import function
from ...syntax.affine import parse_affine_map
from ...syntax.attributes import parse_integer
from ...syntax.types import ShapedType, Size, Strided, parse_strided, spell_size, unit_axes
from ...tuples import NamedTuple

# In the generic form, this stands for the next operand.
_DYNAMIC = str(-(2**63))


class Slice(NamedTuple):
    """Each member is a literal or a value. `rest` has the operands that the slice did not take."""

    offsets: tuple[str, ...]
    sizes: tuple[str, ...]
    strides: tuple[str, ...]
    rest: tuple[str, ...]


@function
def read_slice(offsets: list[str], sizes: list[str], strides: list[str], operands: list[str]) -> Slice:
    """A slice's `.offsets`, `.sizes` and `.strides` from either form, and the `.rest` of the operands."""
    if (offsets + sizes + strides).count(_DYNAMIC) > len(operands):
        raise Decline("it has fewer operands than its slices need")
    rest = iter(operands)

    def filled(entries: list[str]) -> tuple[str, ...]:
        return tuple([next(rest) if entry == _DYNAMIC else entry for entry in entries])

    return Slice(filled(offsets), filled(sizes), filled(strides), tuple(rest))


def _static(entries: tuple[str, ...]) -> list[Size]:
    return [None if entry.startswith("%") else parse_integer(entry) for entry in entries]


@function
def slice_fault(role: str, slice: Slice, tile: ShapedType, buffer: ShapedType, kind: str) -> str:
    """What is wrong with moving `tile` through a slice of `buffer`, which must be of this `kind`. Empty if nothing."""
    if buffer.kind != kind or buffer.shape is None:
        return f"the shared buffer must be a ranked {kind}, not `{buffer}`"
    if tile.kind != "tensor" or tile.shape is None:
        return f"the {role} must be a ranked tensor, not `{tile}`"
    offsets, sizes, strides = map(_static, slice[:3])
    for name, entries in (("offsets", offsets), ("sizes", sizes), ("strides", strides)):
        if len(entries) != len(buffer.shape):
            return f"the {role} slice has {len(entries)} {name}, but the buffer has rank {len(buffer.shape)}"
    if any(size is not None and size < 0 for size in sizes):
        return f"the {role} slice has a negative size"
    if unit_axes(sizes, tile.shape) is None:
        spelled = ", ".join(map(spell_size, sizes))
        return f"the {role} type `{tile}` does not match the slice's sizes [{spelled}], even with 1s dropped"
    if "".join(tile.element.split()) != "".join(buffer.element.split()):
        return f"the {role} has element type `{tile.element}`, but the buffer has `{buffer.element}`"
    for axis, (offset, size, stride, extent) in enumerate(zip(offsets, sizes, strides, buffer.shape, strict=True)):
        if overrun := _overrun(offset, size, stride, extent):
            return f"the {role} slice is out of bounds: it {overrun} in dimension {axis} of `{buffer}`"
    return ""


def _overrun(offset: Size, size: Size, stride: Size, extent: Size) -> str:
    reach = (size - 1) * stride if size and stride is not None else 0
    if offset is None:
        return f"spans {abs(reach) + 1} elements" if reach and extent is not None and abs(reach) >= extent else ""
    for index in (offset, offset + reach):
        if index < 0 or (extent is not None and index >= extent):
            return f"reaches index {index}"
    return ""


@function
def view_type(slice: Slice, tile: ShapedType, buffer: ShapedType) -> str:
    """The exact type of the `memref.subview` of a slice that holds `tile`."""
    if fault := slice_fault("tile's", slice, tile, buffer, "memref"):
        raise Decline(fault)
    offsets, sizes, steps = map(_static, slice[:3])
    strides, offset = _layout(buffer)
    for start, stride in zip(offsets, strides, strict=True):
        term = _times(start, stride)
        offset = None if offset is None or term is None else offset + term
    dropped = unit_axes(sizes, tile.shape or ())
    kept = [] if dropped is None else [axis for axis in range(len(sizes)) if axis not in dropped]
    layout = Strided(tuple(_times(strides[axis], steps[axis]) for axis in kept), offset)
    if any(abs(number or 0) >= 2**63 for number in (offset, *layout.strides)):
        raise Decline(f"a stride or the offset of its view of `{buffer}` does not fit in 64 bits")
    space = buffer.attributes[1:] if buffer.layout else buffer.attributes
    return str(ShapedType("memref", tile.shape, buffer.element, (str(layout), *space)))


def _times(left: Size, right: Size) -> Size:
    return 0 if 0 in (left, right) else None if left is None or right is None else left * right


def _layout(buffer: ShapedType) -> Strided:
    shape, layout = buffer.shape or (), buffer.layout
    # An alias that nothing defines could as well be a layout as a memory space.
    if buffer.attributes and buffer.attributes[0].startswith("#") and buffer.attributes[0][1:].isidentifier():
        raise Decline(f"nothing here defines `{buffer.attributes[0]}`")
    if 0 in shape:
        raise Decline(f"`{buffer}` has no elements")
    if layout and layout.startswith("strided") and len(parse_strided(layout).strides) == len(shape):
        return parse_strided(layout)
    if layout and not (layout.startswith("affine_map") and parse_affine_map(layout).is_identity):
        raise Decline(f"the layout of `{buffer}` is neither the identity nor `strided`")
    strides: list[Size] = [1]
    for extent in reversed(shape):
        strides.insert(0, _times(strides[0], extent))
    return Strided(tuple(strides[1:]), 0)


@function
def buffer_type(tensor: ShapedType, space: str | None = None) -> str:
    """The type of a new buffer for a tensor, in a memory space if one is given."""
    if tensor.kind != "tensor" or tensor.shape is None:
        raise Decline(f"`{tensor}` is not a ranked tensor")
    if tensor.attributes:
        raise Decline(f"`{tensor}` has an encoding, which a memref cannot keep")
    if tensor.element.startswith("!"):
        raise Decline(f"a memref may not be able to hold `{tensor.element}`")
    return str(tensor._replace(kind="memref", attributes=(space,) if space else ()))
