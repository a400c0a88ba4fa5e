"""After a pass, makes one op of the equal ones that its changes wrote for `shared` values.

Each such op first moves out of the regions around it, as far as its operands allow. Then an equal op that dominates
it, new or old, takes over its uses.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from ..ir.dominance import is_isolated, obstacle_to_use
from ..ir.editing import erase_op, insert_op, replace_uses
from ..ir.module import Module
from ..ir.nodes import BEFORE, NOWHERE, Op, Region, Value, region_of
from ..ir.reader import nodes_in, users_of, walk


def share(module: Module, values: list[Value], written: list[Op]) -> None:
    """Ops that move, or get a value twice, are added to `written`."""
    twins, open_ops = _Twins(set(values)), cache(_open_ops)
    for value in values:
        op = value.op
        if op is None or op.block is NOWHERE or len(op.form.results) != 1:
            continue
        uses = op.form.uses
        operand = op.values[uses[0]] if uses else None
        # Most are the only user of an operand that is defined beside them.
        if operand and len(operand.users) == 1 and operand.op and operand.op.block is op.block:
            continue
        # A name that the text had may be used again in another region, or by an op that is exempt.
        region = op.block.region
        is_at_top = region.op is None or region.op.form.is_function
        is_fresh = (module.skips or not is_at_top) and op.place >= BEFORE and region.scope.has_given(value.name)
        if "//" in op.form.template or (module.skips and not is_fresh):
            continue
        anchor = _outermost_place(op, open_ops) if is_fresh else op
        if twin := twins.above(op, anchor):
            replace_uses({value: twin}, written)
            erase_op(op, module.trailing_comments)
            continue
        if anchor is not op:
            erase_op(op, module.trailing_comments)
            op = insert_op(op.form, op.values, anchor, BEFORE)
            written.append(op)
        twins.add(op)


def _outermost_place(op: Op, open_ops: Callable[[Op], set[str]]) -> Op:
    """`op`, or the outermost op around it before which it could stand."""
    homes = [region_of(op.values[index]) for index in op.form.uses]
    anchor = op
    while (region := anchor.block.region) not in homes and None not in homes and (parent := region.op):
        if parent.form.is_function or is_isolated(parent):
            break
        # Only a value from outside proves that an op of an unknown dialect is not isolated.
        if not (homes or parent.form.info.is_declared):
            function = next((each for each in parent.ancestors() if each.form.is_function or is_isolated(each)), None)
            if function is None or parent.name not in open_ops(function):
                break
        anchor = parent
    return anchor


def _open_ops(function: Op) -> set[str]:
    """The names of the ops in a function whose regions use a value from outside."""
    names: set[str] = set()
    for op in walk(function.regions):
        for index in op.form.uses:
            home, region, crossed = region_of(op.values[index]), op.block.region, []
            while region is not home and region.op:
                crossed.append(region.op.name)
                region = region.op.block.region
            names.update(crossed if region is home else ())
    return names


class _Twins:
    """Ops by their form and operands. Those that define the values in `waiting` are added when their turn comes."""

    def __init__(self, waiting: set[Value]) -> None:
        self._waiting = waiting
        self._ops: dict[tuple[Any, ...], list[Op]] = {}
        self._searched: set[Value | Region] = set()

    def add(self, op: Op) -> None:
        self._ops.setdefault(_key(op), []).append(op)

    def above(self, op: Op, anchor: Op) -> Value | None:
        """The result of an op like `op` that `anchor` could use."""
        source = op.values[op.form.uses[0]] if op.form.uses else anchor.block.region
        if source not in self._searched:
            self._searched.add(source)
            others: Iterable[Op] = users_of(source) if isinstance(source, Value) else nodes_in(source)
            for other in others:
                if len(other.form.results) == 1 and not other.regions and other.values[0] not in self._waiting:
                    self.add(other)
        for other in reversed(self._ops.get(_key(op), ())):
            if other.block is not NOWHERE and obstacle_to_use(other.values[0], anchor) is None:
                return other.values[0]
        return None


def _key(op: Op) -> tuple[Any, ...]:
    # Two forms can have one text, since the table of forms is emptied when it is full.
    return op.form.template, *op.values[1:]
