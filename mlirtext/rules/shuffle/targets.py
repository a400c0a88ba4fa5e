"""What a target allows: how many lanes it has, and which instructions."""

from ...engine.errors import Decline
from ...engine.language.functions import function
from ...syntax.attributes import parse_integer, parse_parametric
from ...syntax.tokens import split_list, unwrap
from ...syntax.types import ShapedType, parse_type
from ...tuples import NamedTuple

_CAPABILITIES = {
    "xor": "GroupNonUniformShuffle",
    "idx": "GroupNonUniformShuffle",
    "up": "GroupNonUniformShuffleRelative",
    "down": "GroupNonUniformShuffleRelative",
    "rotate": "GroupNonUniformRotateKHR",
}
_TYPE_CAPABILITIES = {"i8": "Int8", "i16": "Int16", "i64": "Int64", "f16": "Float16", "f64": "Float64"}
# A wave has 32 or 64 lanes, and the text need not say which.
_MOST_LANES = {"nvvm": 32, "rocdl": 64}
_DEFAULT_SUBGROUP_SIZE = 32


class Environment(NamedTuple):
    version: tuple[int, ...]
    capabilities: list[str]
    subgroup_size: int


def _read_environment(text: str) -> Environment:
    parts = {part.name: part for part in map(parse_parametric, parse_parametric(text).parameters)}
    triple, limits = parts.get("#spirv.vce"), parts.get("#spirv.resource_limits")
    if triple is None or limits is None or len(triple.parameters) != 3:
        raise Decline("its `#spirv.target_env` lacks a `#spirv.vce` or a `#spirv.resource_limits`")
    version, capabilities, _ = triple.parameters
    return Environment(
        tuple(map(parse_integer, version.removeprefix("v").split("."))),
        split_list(unwrap(capabilities, "[")),
        parse_integer(limits.get("subgroup_size") or str(_DEFAULT_SUBGROUP_SIZE)),
    )


def subgroup_sizes(target: str, environments: list[str]) -> set[int]:
    """The most lanes that each of the targets has. Empty if the text does not say."""
    if target != "spirv":
        return {_MOST_LANES[target]}
    return {_read_environment(text).subgroup_size for text in environments}


def check_type(environments: list[str], type: str) -> None:
    """Upstream's conversion emulates a type that a SPIR-V target lacks, but not in an op that is already SPIR-V's."""
    parsed = parse_type(type)
    element, shape = (parsed.element, parsed.shape) if isinstance(parsed, ShapedType) else (type, None)
    needed = [_TYPE_CAPABILITIES.get(element), "Vector16" if shape in ((8,), (16,)) else None]
    for environment in map(_read_environment, environments):
        # `Int64Atomics` implies `Int64`.
        stated = {each.removesuffix("Atomics") for each in environment.capabilities}
        if missing := [each for each in needed if each and each not in stated]:
            raise Decline(f"the target lacks the capability {missing[0]}, which moving `{type}` needs")


def read_mode(text: str) -> str:
    """`xor`, `#gpu<shuffle_mode xor>` and `#gpu.shuffle_mode<xor>` are the same."""
    mode = text.rpartition("shuffle_mode")[2].strip("<> \t\r\n")
    if mode not in _CAPABILITIES:
        raise Decline(f"`{text}` is not a shuffle mode")
    return mode


@function
def target_fault(target: str, environments: list[str], mode: str, width: int | None) -> str:
    """Why the target cannot run a shuffle of this mode, or a `rotate`. Empty if it can."""
    capability = _CAPABILITIES[read_mode(mode)]
    for environment in map(_read_environment, environments if target == "spirv" else ()):
        if capability not in environment.capabilities:
            return f"the target lacks the capability {capability}"
        if environment.version < (1, 3):
            return f"the target has SPIR-V {'.'.join(map(str, environment.version))}, and {capability} needs 1.3"
    size = min(subgroup_sizes(target, environments), default=None)
    if width is not None and size is not None and width > size:
        return f"width {width} exceeds the subgroup size of {size}"
    return ""
