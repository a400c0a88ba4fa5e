"""Facts about values: `infer` rules state them op by op, and this carries them through a function.

A backward fact is a demand that a use makes of its value. Ops are visited last to first, and of several
demands the first in the program wins. Forward rules then give facts to the values that nothing demanded.
"""

from collections.abc import Callable
from typing import Any

from ...tuples import NamedTuple
from ..ir.control_flow import is_for_loop, is_loop_or_branch, targets, yields_of
from ..ir.effects import is_within
from ..ir.names import Scope
from ..ir.nodes import Op, Region, Value, defining_op, region_of
from ..ir.reader import arguments_of, nodes_in
from ..rewrite.rule import Fact


class Origin(NamedTuple):
    """The op and rule that gave a value its fact, and the value whose fact that was made from.

    If that is the value itself, `replaced` is the origin of the fact that it had.
    """

    op: Op
    rule: str
    source: Value | None
    replaced: "Origin | None" = None


# Tries the backward `infer` rules on an op, or the forward ones.
Visit = Callable[[Op], None]


def ops_of_scope(region: Region) -> list[Op]:
    """The ops in a region, less the functions, which have facts of their own."""
    scope = region.scope
    return [op for op in nodes_in(region) if not op.regions or op.regions[0].scope is scope]


class Solution:
    """One fact. With `assumed`, values have that solution's facts, and rules only state demands.

    With `is_traced`, it keeps the origin of each fact.
    """

    def __init__(self, fact: Fact, assumed: "Solution | None" = None, *, is_traced: bool = False) -> None:
        self.fact = fact
        self.assumed = assumed
        self.is_traced = is_traced
        self.values: dict[Value, Any] = assumed.values if assumed else {}
        # What each op asks of its operands, in the order asked.
        self.demands: dict[Op, list[tuple[Value, Any]]] = {}
        self.origins: dict[Value, Origin] = {}
        # For each function that is solved or being solved, whether some use may want another fact than its value has.
        self.is_disputed: dict[Scope, bool] = {}
        # Set by the visitor: the op and the rule that it is at, and the first value whose fact it has read.
        self.visiting: Op | None = None
        self.rule = ""
        self.source: Value | None = None
        self._is_forward = False
        self._may_differ = False
        self._winners: dict[Value, Op] = {}
        self._own: set[Value] = set()
        self._first_causes: dict[int, Origin] = {}

    def clear(self) -> None:
        for table in (
            self.values,
            self.demands,
            self.origins,
            self.is_disputed,
            self._winners,
            self._own,
            self._first_causes,
        ):
            table.clear()

    def state(self, op: Op, value: Value, fact: Any) -> None:
        """A rule on `op` says so of `value`: of its own results and arguments, or as a demand on an operand."""
        if self._is_forward:
            if value in self.values:
                return
            self._may_differ = True
        elif value.op is op or (op.regions and not defining_op(value) and region_of(value) in op.regions):
            if self.assumed:
                return
            self._own.add(value)
        else:
            if op in self.demands:
                self.demands[op].append((value, fact))
            else:
                self.demands[op] = [(value, fact)]
            winner = self._winners.get(value)
            if (winner is not None and not self._beats(op, winner)) or self.assumed or value in self._own:
                return
            self._winners[value] = op
        self.values[value] = fact
        if self.is_traced:
            replaced = self.origins.get(value) if self.source is value else None
            self.origins[value] = Origin(op, self.rule, self.source, replaced)

    def _beats(self, op: Op, winner: Op) -> bool:
        """Either way, an op has priority over those in its regions. New ops of equal order are visited last first."""
        if op is winner or not self.fact.prefers_last:
            return op is not winner and op.order <= winner.order
        return is_within(winner, op) or (op.order > winner.order and not is_within(op, winner))

    def solve(self, scope: Scope, ops: list[Op], backward: Visit, forward: Visit) -> None:
        """`ops` are the function, or those outside all functions."""
        self.is_disputed[scope] = True
        self._is_forward = self._may_differ = False
        known = len(self.demands)
        if self.fact.is_backward:
            self._backward(ops, backward)
        self._is_forward = True
        if not self.assumed:
            self._forward(ops, forward)
        values, demands = self.values, reversed(self.demands.values())
        own = (next(demands) for _ in range(len(self.demands) - known))
        self.is_disputed[scope] = self._may_differ or any(
            values.get(value) != fact for asked in own for value, fact in asked
        )

    def _backward(self, ops: list[Op], visit: Visit) -> None:
        demands = self.demands
        for op in reversed(ops):
            flow = op.form.info.flow
            for inner in op.regions:
                self._backward(ops_of_scope(inner), visit)
            # What a loop's body asks of its arguments is known only now. It may be all that is asked of what it yields.
            if flow and op.regions and not self.assumed and any(map(self._has_new_demand, yields_of(op))):
                for inner in op.regions:
                    self._backward(ops_of_scope(inner), visit)
            if op in demands:
                del demands[op]
            visit(op)
            if flow:
                self._demand_of_passed(op)

    def _passed(self, op: Op) -> list[tuple[Value, Value | None, Value | None]]:
        """Each operand that control flow passes on, with the argument and the result that it becomes."""
        pairs = zip(op.operands, targets(op), strict=True)
        return [(value, *target) for value, target in pairs if value.op is not None and any(target)]

    def _demand_of_passed(self, op: Op) -> None:
        for value, argument, result in self._passed(op):
            source = argument if argument in self.values else result
            if source in self.values:
                self.rule, self.source = "", source
                self.state(op, value, self.values[source])

    def _has_new_demand(self, end: Op) -> bool:
        asked = [value for value, _ in self.demands.get(end, ())]
        return any(argument in self.values and value not in asked for value, argument, _ in self._passed(end))

    def _forward(self, ops: list[Op], visit: Visit) -> None:
        values = self.values
        for op in ops:
            if op.regions:
                visit(op)
                if is_loop_or_branch(op):
                    self._through(op, visit)
                else:
                    for inner in op.regions:
                        self._forward(ops_of_scope(inner), visit)
                continue
            for index in op.form.results:
                if op.values[index] not in values:
                    visit(op)
                    break

    def _through(self, op: Op, visit: Visit) -> None:
        """Carry facts into a loop or a branch and out again.

        An argument or a result takes the fact of the first value passed to it that has one. That is enough for a
        backward fact. A forward fact must hold on every path, so it is withdrawn unless all those values agree.
        """
        values = self.values
        passed: dict[Value, list[Value]] = {}
        for passer in (op, *yields_of(op)):
            for value, *becomes in self._passed(passer):
                for target in filter(None, becomes):
                    passed.setdefault(target, []).append(value)
        if is_for_loop(op):
            # A loop may run no time at all.
            for argument, result in zip(arguments_of(op.regions[0])[1:], op.results, strict=False):
                passed.setdefault(result, []).append(argument)
        open_targets = [target for target in passed if target not in values]
        withdrawn: set[Value] = set()
        known = len(values)
        while True:
            for inner in op.regions:
                self._take(
                    [each for each in open_targets if region_of(each) is inner and each not in withdrawn], passed, op
                )
                self._forward(ops_of_scope(inner), visit)
            self._take([target for target in open_targets if target not in withdrawn], passed, op)
            wrong = set() if self.fact.is_backward else {
                target for target in open_targets
                if target in values and any(values.get(value) != values[target] for value in passed[target])
            }  # fmt: skip
            if self.fact.is_backward and not self._may_differ:
                self._may_differ = any(
                    values.get(each) != values.get(target) for target in passed for each in passed[target]
                )
            if all(map(defining_op, wrong)):
                for target in wrong:
                    del values[target]
                return
            withdrawn |= wrong
            while len(values) > known:
                values.popitem()

    def _take(self, open_targets: list[Value], passed: dict[Value, list[Value]], op: Op) -> None:
        for target in open_targets:
            source = next((value for value in passed[target] if value in self.values), None)
            if source is not None:
                self.rule, self.source = "", source
                self.state(op, target, self.values[source])

    def trace(self, value: Value) -> tuple[Origin, Origin]:
        """Where a value's fact came from at once, and in the end."""
        first = last = self.origins[value]
        # By `id`, since comparing origins would follow their chains.
        path: set[int] = set()
        while id(last) not in path:
            path.add(id(last))
            earlier = last.replaced or (self.origins.get(last.source) if last.source else None)
            last = self._first_causes.get(id(last)) or earlier or last
        self._first_causes.update(dict.fromkeys(path, last))
        return first, last
