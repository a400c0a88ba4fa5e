"""Spares writing an op that would be folded away a moment later, because a value that is there can stand for it."""

from collections.abc import Sequence

from ...tuples import NamedTuple
from ..ir.editing import insert_op
from ..ir.forms import Form
from ..ir.module import Module
from ..ir.nodes import AFTER, Op, Value

# A key of `Form.memo`: the types that an op of that form converts between.
CONVERTS = object()
# For the result of each conversion that is held back: its form, its values, and the op that it is to follow.
Held = dict[Value, tuple[Form, Sequence[Value], Op]]


class Reuse(NamedTuple):
    """What may stand for a new op: the operand of a conversion that it `undoes`, or if it `is_shared` an equal op."""

    undoes: list[str] | None
    is_shared: bool


def value_instead(
    reuse: Reuse, form: Form, values: Sequence[Value], beside: Op, module: Module, held: Held | None
) -> Value | None:
    """The value that can stand for the result of an op that is about to be inserted, if there is one."""
    undoes, is_shared = reuse
    if undoes:
        source = held.get(values[1]) if held else None
        if source is None and (definer := values[1].op) and definer.is_new:
            source = definer.form, definer.values, definer
        if source and source[0].memo.get(CONVERTS) == undoes:
            return source[1][1]
    if is_shared:
        # `driver/sharing.py` finds the equal ops that are old, or in other blocks.
        key = form.template, *values[1:]
        earlier = module.shared_values.get(key)
        twin = earlier[0].op if earlier else None
        if twin and twin.values is earlier and twin.block is beside.block and twin.order < beside.order:
            return twin.values[0]
        module.shared_values[key] = values
    return None


def insert_held(held: Held, written: list[Op]) -> None:
    """Insert the conversions that still have a user."""
    for value, (form, values, anchor) in held.items():
        if value.users:
            written.append(insert_op(form, values, anchor, AFTER))
        else:
            value.op = None
