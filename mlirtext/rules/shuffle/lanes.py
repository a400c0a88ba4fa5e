"""Every decision about one `gpu.shuffle` or `gpu.rotate`, in one remembered call."""

from ...engine.errors import Decline
from ...engine.language.functions import function
from ...tuples import NamedTuple
from .payloads import Cut, Piece, cut_up
from .targets import check_type, read_mode, subgroup_sizes, target_fault

_SPIRV_NAMES = {"xor": "ShuffleXor", "idx": "Shuffle", "up": "ShuffleUp", "down": "ShuffleDown", "rotate": "RotateKHR"}


class Plan(NamedTuple):
    """`test` says which lanes are valid: "all", or those with "lane" < width, "source" < width, "both", or a
    source whose "sign" is not negative. `mask` has a bit for each lane, and is none for a dynamic width.

    If `has_groups`, the lanes beyond the width shuffle among themselves, in groups that start at each multiple of
    `group_size`, and `test` is about positions within a group. The size is none for a dynamic width.
    """

    mode: str
    instruction: str
    test: str
    width: int | None
    mask: int | None
    has_groups: bool
    group_size: int | None
    cuts: tuple[Cut, ...]
    # The instruction for the `last` piece takes the op's place.
    others: tuple[Piece, ...]
    last: Piece


@function
def plan_shuffle(
    target: str,
    environments: list[str],
    mode: str,
    type: str,
    offset: int | None,
    width: int | None,
    in_groups: bool = False,
) -> Plan:
    """How to lower a shuffle, or a `rotate`. An offset or a width is none if it is not a constant.

    With `in_groups`, the lanes beyond the width take part too.
    """
    if fault := target_fault(target, environments, mode, width):
        raise Decline(fault)
    mode = read_mode(mode)
    if width is not None and width < 1:
        raise Decline(f"its width is {width}, so no lane takes part")
    if mode in ("up", "down") and offset is not None and not 0 <= offset < 2**31:
        raise Decline(f"its offset is negative, and the targets disagree on where `{mode}` then reads")
    instruction = {
        "spirv": f"spirv.GroupNonUniform{_SPIRV_NAMES[mode]}",
        "nvvm": "bfly" if mode == "xor" else mode,
    }.get(target, "")
    sizes = subgroup_sizes(target, environments)
    group_size = None if width is None else 1 << (width - 1).bit_length()
    has_groups = in_groups and sizes != {group_size}
    is_whole = width == group_size if has_groups else sizes == {width}
    test = _test(target, mode, offset, width if is_whole else None)
    mask = None if width is None else -1 if width >= 32 else (1 << width) - 1
    cuts, pieces = cut_up(type, target)
    for piece in pieces if target == "spirv" else ():
        check_type(environments, piece.type)
    return Plan(mode, instruction, test, width, mask, has_groups, group_size, cuts, pieces[:-1], pieces[-1])


def _test(target: str, mode: str, offset: int | None, size: int | None) -> str:
    """The cheapest test that is exact. `size` is the width, if that is known to be the whole subgroup or group."""
    if mode == "rotate":
        return "all" if size else "lane"
    if mode == "down":
        # The source is not below the lane, so its test covers both.
        return "source"
    if size is None:
        return "both"
    if mode == "up":
        return "sign"
    if offset is None:
        # The op's definition allows either answer for a source outside the subgroup; each is as upstream's.
        return "all" if target == "spirv" else "source"
    return "all" if 0 <= offset < size and size.bit_count() == 1 else "source"
