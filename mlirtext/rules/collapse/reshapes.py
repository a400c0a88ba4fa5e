"""The shapes, strides and index arithmetic that go with merged loops."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import prod
from typing import Any

from ...engine.errors import Decline
from ...engine.language.functions import function
from ...syntax.affine import parse_affine_map
from ...syntax.tokens import split_list
from ...syntax.types import (
    ShapedType,
    Size,
    Strided,
    parse_shaped_type,
    parse_strided,
    parse_type,
    spell_size,
)
from ...tuples import NamedTuple
from .loops import Loops, Positions

LARGEST_INDEX = 2**63 - 1

# A dialect's attribute in a memref may be a layout or a memory space, and only its name tells which.
MEMORY_SPACES = ("space", "storage_class", "descriptor_type")

# For each dimension of a collapsed value, the old dimensions that it covers.
Runs = tuple[tuple[int, ...], ...]


class Reshape(NamedTuple):
    """How one operand changes. All is empty for one that does not. `shape` is the old one, as text."""

    groups: str = ""
    type: str = ""
    dialect: str = ""
    shape: str = ""
    dynamic_axes: tuple[int, ...] = ()


@function
def reshape_operands(
    loops: Loops, types: list[str], result_count: int, result_types: Any, policy: str
) -> list[Reshape]:
    """For each operand, its `.groups` and new `.type`. Declines if one cannot safely be reshaped."""
    if len(types) != len(loops.positions) or result_count > len(types):
        raise Decline("it does not have one map for each operand")
    reshapes = [_reshape(type, plain, loops.groups, policy) for type, plain in zip(types, loops.positions, strict=True)]
    if not result_count and types[-1].startswith("tensor"):
        raise Decline("its results have no names")
    if isinstance(result_types, str):
        result_types = split_list(result_types[1:-1]) if result_types.startswith("(") else [result_types]
    _check_results(types[len(types) - result_count :], list(result_types or ()))
    sizes = _sizes(loops, types)
    for group in loops.groups:
        if prod([sizes.get(loop) or 1 for loop in group]) > LARGEST_INDEX:
            raise Decline("the merged loop would have more than 2^63 - 1 iterations")
    return reshapes


def _check_results(outputs: list[str], result_types: list[str]) -> None:
    """The results' new types are made from those of the outputs."""
    if not all(type.startswith("tensor") for type in outputs):
        raise Decline("it has a result whose output is not a tensor")
    if result_types != outputs and list(map(parse_type, result_types)) != list(map(parse_type, outputs)):
        raise Decline("its results do not have the types of its outputs")


@function
def are_static_tensors(types: list[str]) -> bool:
    """Whether no type is a memref or has a `?`."""
    shaped = [type for type in map(parse_type, types) if isinstance(type, ShapedType)]
    return all(type.kind != "memref" and None not in (type.shape or ()) for type in shaped)


@lru_cache(maxsize=4096)
def _runs(positions: Positions, groups: Runs) -> tuple[Runs, str]:
    absorbed = {loop for group in groups for loop in group[1:]}
    starts = [axis for axis, loop in enumerate(positions) if loop not in absorbed] + [len(positions)]
    runs = tuple(tuple(range(start, end)) for start, end in pairwise(starts))
    return runs, str([list(run) for run in runs])


@lru_cache(maxsize=4096)
def _reshape(text: str, positions: Positions, groups: Runs, policy: str) -> Reshape:
    old = parse_type(text)
    if not isinstance(old, ShapedType) or old.kind == "vector":
        if positions:
            raise Decline(f"`{text}` is not a tensor or a memref")
        return Reshape()
    shape = old.shape
    if shape is None or len(shape) != len(positions):
        raise Decline(f"the rank of `{text}` is not that of its map")
    if old.kind == "tensor" and old.attributes:
        raise Decline(f"`{text}` has an encoding")
    if old.element.startswith("!quant.uniform") and "{" in old.element:
        raise Decline(f"`{text}` is quantized along a dimension")
    if policy == "parallel" and (old.kind != "tensor" or None in shape):
        raise Decline("policy=parallel leaves ops on memrefs or dynamic shapes")
    runs, spelled = _runs(positions, groups)
    if len(runs) == len(shape):
        return Reshape()
    # The product is `?` for a tensor, but LLVM 22 makes it 0 when it bufferizes, and then rejects its own op.
    if 0 in shape and any({0, None} <= {shape[axis] for axis in run} for run in runs):
        raise Decline(f"an extent of 0 in `{text}` would merge with a dynamic one")
    merged = tuple([_product(shape[run[0] : run[-1] + 1]) for run in runs])
    new = ShapedType(old.kind, merged, old.element, old.attributes and _collapsed_attributes(old, shape, runs))
    dynamic_axes = tuple([axis for axis, size in enumerate(shape) if size is None])
    return Reshape(spelled, str(new), old.kind, f"[{', '.join(map(spell_size, shape))}]", dynamic_axes)


def _product(sizes: Sequence[Size]) -> Size:
    return None if None in sizes else prod(sizes)  # type: ignore[arg-type]


def _collapsed_attributes(memref: ShapedType, shape: tuple[Size, ...], runs: Runs) -> tuple[str, ...]:
    layout = memref.layout
    if layout is None:
        name = memref.attributes[0].partition("<")[0].rstrip()
        if name.startswith("#") and not ("." in name and name.endswith(MEMORY_SPACES)):
            raise Decline(f"`{memref.attributes[0]}` may be a layout rather than a memory space")
        return memref.attributes
    if layout.startswith("affine_map") and parse_affine_map(layout).is_identity:
        return memref.attributes[1:]
    if not layout.startswith("strided") or len(parse_strided(layout).strides) != len(shape):
        raise Decline(f"the layout of `{memref}` has no strides to compare")
    strides, offset = parse_strided(layout)
    return str(Strided(tuple(_stride(run, shape, strides, memref) for run in runs), offset)), *memref.attributes[1:]


def _stride(run: tuple[int, ...], shape: tuple[Size, ...], strides: tuple[Size, ...], memref: ShapedType) -> Size:
    """The stride of a run, which must be provably contiguous: MLIR's verifier lets a dynamic gap pass."""
    *outer, inner = [axis for axis in run if shape[axis] != 1] or run[:1]
    expected = _product([strides[inner], shape[inner]])
    for axis in reversed(outer):
        if expected is None or strides[axis] != expected:
            raise Decline(f"dimensions {axis} to {inner} of `{memref}` are not provably contiguous")
        expected = _product([expected, shape[axis]])
    # A dynamic extent may turn out to be 1, and so MLIR takes the stride of its run to be dynamic.
    return None if shape[inner] is None and inner != run[0] else strides[inner]


class Extent(NamedTuple):
    """A loop's trip count: `size`, or if that is none, dimension `axis` of operand number `operand`."""

    size: Size
    operand: int
    axis: int
    operation: str = ""


def _sizes(loops: Loops, types: list[str]) -> dict[int | None, int]:
    """The trip count of each loop that has a static one."""
    sizes: dict[int | None, int] = {}
    for type, positions in dict.fromkeys(zip(types, loops.positions, strict=True)):
        for loop, size in zip(positions, parse_shaped_type(type).shape or () if positions else (), strict=True):
            if loop is not None and size is not None and sizes.setdefault(loop, size) != size:
                raise Decline(f"its operands disagree on the extent of loop {loop}")
    return sizes


def _extents(loops: Loops, types: list[str]) -> dict[int | None, Extent]:
    """Each with the first operand that has the loop."""
    sizes = _sizes(loops, types)
    return {
        loop: Extent(sizes.get(loop), operand, axis)
        for operand, positions in reversed(list(enumerate(loops.positions)))
        for axis, loop in enumerate(positions)
    }


class Digit(NamedTuple):
    loop: int
    steps: tuple[Extent, ...]


@function
def locate_loop(loops: Loops, types: list[str], old_loop: int, must_be_affine: bool = False) -> Digit:
    """The new `.loop` that holds an old one, and the `.steps` of division that lead from its index to the old."""
    extents = _extents(loops, types)
    for loop, group in enumerate(loops.groups):
        if old_loop in group:
            later = group[group.index(old_loop) + 1 :]
            steps = [extents[member]._replace(operation="divsi") for member in reversed(later)]
            if old_loop != group[0]:
                steps.append(extents[old_loop]._replace(operation="remsi"))
            if any(step.size == 0 for step in steps):
                raise Decline("its linalg.index would be divided by an extent of 0")
            if must_be_affine and any(step.size is None for step in steps):
                raise Decline("an affine op in its body may not accept an index that is divided by a dynamic extent")
            return Digit(loop, tuple(steps))
    raise Decline(f"it has no loop {old_loop} for linalg.index to read")
