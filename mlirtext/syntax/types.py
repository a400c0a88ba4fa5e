"""Builtin types, read from text in which aliases are already resolved."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from ..tuples import NamedTuple
from .attributes import Parametric, parse_integer, parse_parametric
from .diagnostics import Unreadable
from .regex import regex
from .tokens import is_group, items, spelled, split_list, unwrap

_shaped = regex(
    r"(?s)\s*+(tensor|memref|vector)\s*+<\s*+((?:(?:[0-9]{1,30}+|[?*]|\[[0-9]{1,30}+\])\s*+x\s*+)*+)(.+)>\s*+"
).fullmatch
_scalar = regex(r"(?:[su]?i|b?f|tf)([0-9]{1,9})(?:E\w++)?").fullmatch

# An extent, a stride or an offset; None is `?`.
Size = int | None


class ShapedType(NamedTuple):
    """A tensor, memref or vector. `shape` is None if it is unranked.

    `attributes` is what follows the element type: an encoding, or a layout and a memory space.
    `scalable` lists the dimensions written `[4]`.
    """

    kind: str
    shape: tuple[Size, ...] | None
    element: str
    attributes: tuple[str, ...] = ()
    scalable: tuple[int, ...] = ()

    @property
    def layout(self) -> str | None:
        has_layout = self.kind == "memref" and self.attributes
        is_layout = has_layout and self.attributes[0].startswith(("strided", "affine_map"))
        return self.attributes[0] if is_layout or (has_layout and len(self.attributes) > 1) else None

    def __str__(self) -> str:
        extents = ["*"] if self.shape is None else ["?" if size is None else str(size) for size in self.shape]
        for dimension in self.scalable:
            extents[dimension] = f"[{extents[dimension]}]"
        return f"{self.kind}<{', '.join(('x'.join([*extents, self.element]), *self.attributes))}>"


class FunctionType(NamedTuple):
    inputs: tuple[str, ...]
    results: tuple[str, ...]

    def __str__(self) -> str:
        return f"({', '.join(self.inputs)}) -> ({', '.join(self.results)})"


class Strided(NamedTuple):
    """The layout `strided<[8, 1], offset: ?>`."""

    strides: tuple[Size, ...]
    offset: Size

    def __str__(self) -> str:
        strides = ", ".join(map(spell_size, self.strides))
        return f"strided<[{strides}]{'' if self.offset == 0 else f', offset: {spell_size(self.offset)}'}>"


# Any other type is a `Parametric`: `f32` is one without parameters.
Type = ShapedType | FunctionType | Parametric


def spell_size(size: Size) -> str:
    return "?" if size is None else str(size)


def _parse_size(text: str) -> Size:
    return None if text.strip() == "?" else parse_integer(text)


@lru_cache(maxsize=8192)
def parse_type(text: str) -> Type:
    shaped = _shaped(text)
    if shaped:
        kind, dimensions, rest = shaped.groups()
        element, *attributes = [rest] if rest.isalnum() else split_list(rest) or [""]
        if element.startswith(("complex", "vector")):
            # Two spellings of one element type must compare equal.
            element = "".join(element.split())
        extents = "".join(dimensions.split()).split("x")[:-1]
        scalable = tuple(index for index, size in enumerate(extents) if size[0] == "[") if "[" in dimensions else ()
        shape = (
            None if "*" in dimensions else tuple([None if size == "?" else int(size.strip("[]")) for size in extents])
        )
        return ShapedType(kind, shape, element, tuple(attributes), scalable)
    found = items(text)
    if len(found) > 2 and is_group(found[0][0], "(") and found[1][0] == "->":
        results = spelled(text, found[2:])
        listed = split_list(results[1:-1]) if len(found) == 3 and is_group(results, "(") else [results]
        return FunctionType(tuple(split_list(found[0][0][1:-1])), tuple(listed))
    return parse_parametric(text)


def parse_shaped_type(text: str) -> ShapedType:
    parsed = parse_type(text)
    if not isinstance(parsed, ShapedType):
        raise Unreadable(f"`{text}` is not a tensor, memref or vector type")
    return parsed


def parse_strided(text: str) -> Strided:
    name, parameters = parse_parametric(text)
    if name != "strided" or not parameters:
        raise Unreadable(f"`{text}` is not a strided layout")
    strides = tuple(map(_parse_size, split_list(unwrap(parameters[0], "["))))
    return Strided(strides, _parse_size(parameters[1].partition(":")[2]) if parameters[1:] else 0)


def unit_axes(shape: Sequence[Size], smaller: Sequence[Size]) -> list[int] | None:
    """The axes of extent 1 that `shape` must lose to become `smaller`, or None if no such loss makes it that."""
    dropped: list[int] = []
    for axis, size in enumerate(shape):
        kept = axis - len(dropped)
        if kept == len(smaller) or smaller[kept] != size:
            if size != 1:
                return None
            dropped.append(axis)
    return dropped if len(shape) - len(dropped) == len(smaller) else None


def bit_width(text: str) -> int:
    """The width of an integer or float type."""
    scalar = _scalar(text.strip())
    if scalar is None:
        raise Unreadable(f"`{text}` is not an integer or float type")
    return int(scalar[1])
