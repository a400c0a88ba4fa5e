"""How structured control flow passes values on, in the custom and the generic form alike."""

from typing import NamedTuple, TypeGuard

from ...syntax.fields import own_items
from ...syntax.tree import Op, Value

_LOOPS = ("scf.for", "affine.for")
WHILE = "scf.while"
_CARRIERS = frozenset([*_LOOPS, WHILE, "scf.if", "affine.if", "scf.index_switch", "scf.execute_region"])
TERMINATORS = frozenset(["scf.yield", "affine.yield", "scf.condition"])


class Target(NamedTuple):
    """What an operand becomes: a region's argument, a result of the op, or either as the loop goes."""

    argument: Value | None = None
    result: Value | None = None


def is_carrier(op: Op | None) -> TypeGuard[Op]:
    """Whether it is a loop or a branch. Without a region, it is not valid as one."""
    return op is not None and op.name in _CARRIERS and bool(op.regions)


def is_for_loop(op: Op | None) -> TypeGuard[Op]:
    """Whether its first argument counts, and the others are carried."""
    return is_carrier(op) and op.name in _LOOPS


def hands_on(op: Op) -> bool:
    """Whether its operands go to the op around it."""
    return op.name.lower().endswith(("return", "yield", "condition"))


def names_a_target(op: Op) -> bool:
    """Whether it refers to a function or a block, whose types its own must equal."""
    return any(word[0] in "@^" or word.startswith(("[^", "<{callee", "<{kernel")) for word, _ in own_items(op))


def targets(op: Op, count: int) -> list[Target]:
    """One for each of the `count` operands of a carrier or a terminator."""
    owner = op.parent if op.name in TERMINATORS else op
    found: list[Target] = []
    if not is_carrier(owner):
        pass
    elif owner.name in _LOOPS:
        carried = owner.regions[0].arguments[1:]
        found = [
            Target(argument, None if op is owner else result)
            for argument, result in zip(carried, owner.results, strict=False)
        ]
    elif owner.name != WHILE:
        found = [] if op is owner else [Target(None, result) for result in owner.results]
    elif op.name == "scf.condition":
        found = list(map(Target, owner.regions[-1].arguments, owner.results))
    else:
        found = [Target(argument) for argument in owner.regions[0].arguments]
    # Bounds and conditions come first.
    return [Target()] * (count - len(found)) + found if len(found) <= count else [Target()] * count


def terminators(op: Op) -> list[Op]:
    return [region.ops[-1] for region in op.regions if region.ops and region.ops[-1].name in TERMINATORS]
