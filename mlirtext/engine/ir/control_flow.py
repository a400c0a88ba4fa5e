"""How structured control flow passes values on, in the custom and the generic form alike."""

from typing import TypeGuard

from ...syntax.fields import own_items
from ...tuples import NamedTuple
from .forms import Form, sample
from .nodes import Op, Value
from .reader import arguments_of, last_op, ops_in


class Target(NamedTuple):
    """What an operand becomes: a region's argument, a result of the op, or either as the loop goes."""

    argument: Value | None = None
    result: Value | None = None


def is_loop_or_branch(op: Op | None) -> TypeGuard[Op]:
    """Without a region, an op is not valid as one."""
    return op is not None and op.form.info.flow in ("for", "while", "branch") and bool(op.regions)


def is_for_loop(op: Op | None) -> TypeGuard[Op]:
    """Whether its first argument counts, and the others are carried."""
    return op is not None and op.form.info.flow == "for" and bool(op.regions)


def is_yield(op: Op) -> bool:
    """Whether it ends a region of a loop or a branch."""
    return op.form.info.flow in ("yield", "condition")


def passes_to_parent(op: Op) -> bool:
    """Whether its operands go to the op around it."""
    return op.name.lower().endswith(("return", "yield", "condition")) or op.form.info.is_terminator


def names_a_target(form: Form) -> bool:
    """Whether it refers to a function or a block, whose types its own must equal."""
    words = own_items(sample(form))
    return any(word[0] in "@^" or word.startswith(("[^", "<{callee", "<{kernel", "{callee")) for word, _ in words)


def targets(op: Op) -> list[Target]:
    """One for each operand of a loop, a branch or a yield."""
    owner, count = op.parent if is_yield(op) else op, len(op.form.operands)
    found: list[Target] = []
    if not is_loop_or_branch(owner):
        pass
    elif owner.form.info.flow == "for":
        carried = zip(arguments_of(owner.regions[0])[1:], owner.results, strict=False)
        found = [Target(argument, None if op is owner else result) for argument, result in carried]
    elif owner.form.info.flow == "branch":
        found = [] if op is owner else [Target(None, result) for result in owner.results]
    elif op.form.info.flow == "condition":
        found = list(map(Target, arguments_of(owner.regions[-1]), owner.results))
    else:
        found = [Target(argument) for argument in arguments_of(owner.regions[0])]
    # Bounds and conditions come first.
    return [Target()] * (count - len(found)) + found if len(found) <= count else [Target()] * count


def yields_of(op: Op) -> list[Op]:
    return [last for last in map(last_op, op.regions) if last and is_yield(last)]


def returns_of(op: Op) -> list[Op]:
    """The ops that return from a function, in any of its blocks."""
    if not (op.form.is_function and op.regions):
        return []
    return [each for each in ops_in(op.regions[0]) if each.name.lower().endswith("return")]
