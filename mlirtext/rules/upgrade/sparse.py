"""The encodings of sparse tensors, whose levels were lists before LLVM 18."""

from ...engine.errors import Decline
from ...engine.language.functions import function
from ...syntax.affine import AffineMap
from ...syntax.attributes import parse_string
from ...syntax.regex import regex

_FORMATS = {"dense": "dense", "compressed": "compressed", "singleton": "singleton", "compressed-hi": "loose_compressed"}
_PROPERTIES = {"-nu": "nonunique", "-no": "nonordered"}
_levels = regex(r":\s*+(batch|dense|compressed|loose_compressed|singleton|structured)\b(\([^()]*+\))?+").findall


def _level(old: str) -> str:
    # Shortly before LLVM 18 the words were joined by underscores.
    words = old.replace("_", "-")
    properties = [new for suffix, new in _PROPERTIES.items() if suffix in words]
    if (format := _FORMATS.get(words.removesuffix("-no").removesuffix("-nu"))) is None:
        raise Decline(f"the level type `{old}` has no known successor")
    return format + f"({', '.join(properties)})" * bool(properties)


@function
def level_map(levels: list[str], order: AffineMap | None) -> str:
    """The `map` of an encoding, from its level types and the order in which it stores its dimensions."""
    identity = list(range(len(levels)))
    axes = [order.position(result) for result in order.results] if order else identity
    if len(axes) != len(levels) or set(axes) != set(identity) or (order and len(order.dimensions) != len(axes)):
        raise Decline("its levels are not a permutation of its dimensions")
    stored = [f"d{axis} : {_level(parse_string(level))}" for axis, level in zip(axes, levels, strict=True)]
    return f"({', '.join(f'd{axis}' for axis in identity)}) -> ({', '.join(stored)})"


@function
def shares_coordinates(encoding: str, level: int) -> bool:
    """Whether a level is among the last ones, which keep their coordinates side by side in one buffer."""
    levels = _levels(encoding)
    start = len(levels) - 1
    while start > 0 and levels[start][0] == "singleton":
        start -= 1
    return start < len(levels) - 1 and start <= level and "soa" not in levels[start + 1][1]
