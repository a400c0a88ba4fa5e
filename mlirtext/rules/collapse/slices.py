"""Which dimensions of a `tensor.extract_slice` merge."""

from math import prod
from typing import Any

from ...engine.errors import Decline
from ...engine.language.functions import ignoring_names
from ...syntax.types import ShapedType
from ...tuples import NamedTuple
from .folds import groups_ending_at
from .loops import unhindered

_APART = "`tensor.extract_slice` keeps these dimensions apart"


class Slice(NamedTuple):
    groups: str
    source: str
    result: str
    offsets: tuple[str, ...]
    sizes: tuple[str, ...]
    strides: tuple[str, ...]


@ignoring_names
def joints_of_slice(source: ShapedType, result: ShapedType, box: list[list[str]]) -> list[int | str]:
    """For each two neighbouring dimensions, the first if the slice takes whole rows of them, or else a reason.

    `box` has the offsets, the sizes and the strides.
    """
    shape = source.shape or ()
    if source.attributes or any(len(each) != len(shape) for each in (result.shape or (), *box)):
        raise Decline("it drops dimensions, or has an encoding")
    axes = list(zip(*box, strict=True))
    is_plain = [
        bool(size) and "".join(axis).isdecimal() and axis[2] == "1" for size, axis in zip(shape, axes, strict=True)
    ]
    is_whole = [axis == ("0", str(size), "1") and bool(size) for size, axis in zip(shape, axes, strict=True)]
    return [axis if is_plain[axis] and is_whole[axis + 1] else _APART for axis in range(len(shape) - 1)]


@ignoring_names
def merge_slice(source: ShapedType, result: ShapedType, box: list[list[str]], obstacles: Any) -> Slice:
    """The slice of the collapsed source that has the same elements."""
    joints = [joint for joint in joints_of_slice(source, result, box) if isinstance(joint, int)]
    if not joints:
        raise Decline("it takes whole rows of no two dimensions")
    free, shape = unhindered(joints, obstacles), source.shape or ()
    groups = groups_ending_at([axis + 1 for axis in range(len(shape)) if axis not in free])
    rows = [(group[0], prod([shape[axis] or 0 for axis in group[1:]])) for group in groups]

    def scaled(sizes: Any) -> tuple[Any, ...]:
        return tuple([sizes[axis] if row == 1 else int(sizes[axis]) * row for axis, row in rows])

    types = [str(ShapedType("tensor", scaled(each.shape), each.element, ())) for each in (source, result)]
    return Slice(
        str(groups), types[0], types[1], scaled(box[0]), scaled(box[1]), tuple([box[2][axis] for axis, _ in rows])
    )
