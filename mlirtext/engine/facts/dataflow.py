"""Facts about values: `infer` rules state them op by op, and this carries them through a chunk.

A backward fact is a demand that a use makes of its value. Ops are visited last to first, and of several
demands the first in the program wins. Forward rules then fill in for values that nothing demanded.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ...syntax.tree import Op, Region, Value
from ..ir.control_flow import TERMINATORS, is_carrier, is_for_loop, targets, terminators
from ..ir.edits import Edit
from ..ir.scope import Scopes
from ..language.rule_set import Fact
from ..rewrite.restating import restated


class Origin(NamedTuple):
    """The op and rule that gave a value its fact, and the value whose fact that was made from.

    If that is the value itself, `replaced` is the origin of the fact that it had.
    """

    op: Op
    rule: str
    source: Value | None
    replaced: "Origin | None" = None


# Tries the `infer` rules of one direction on an op.
Visit = Callable[[Op, bool], None]


class Solution:
    """One fact, over one chunk. With `assumed`, values have that solution's facts, and rules only state demands."""

    def __init__(self, fact: Fact, scopes: Scopes, assumed: "Solution | None" = None) -> None:
        self.fact = fact
        self.scopes = scopes
        self.values: dict[Value, Any] = assumed.values if assumed else {}
        # What each op asks of its operands, in the order asked.
        self.demands: dict[Op, list[tuple[Value, Any]]] = {}
        self.origins: dict[Value, Origin] = {}
        # Set by the visitor: the rule that is running, and the first value whose fact it has read.
        self.rule = ""
        self.source: Value | None = None
        self._is_assumed = assumed is not None
        self._is_filling = False
        # Whether values got facts that no use asked for, or differ across a loop or a branch.
        self._is_uneven = False
        self._winners: dict[Value, int] = {}
        self._own: set[Value] = set()
        self._first_causes: dict[int, Origin] = {}

    def state(self, op: Op, value: Value, fact: Any) -> None:
        """A rule on `op` says so of `value`: of its own results and arguments, or as a demand on an operand."""
        if self._is_filling:
            if value in self.values:
                return
            self._is_uneven = True
        elif value.op is op or (value.op is None and value.region.op is op):
            if self._is_assumed:
                return
            self._own.add(value)
        else:
            self.demands.setdefault(op, []).append((value, fact))
            winner = self._winners.get(value)
            # Either way, an op has priority over those in its regions.
            rank = -op.end if self.fact.prefers_last else op.start
            if (winner is not None and winner <= rank) or self._is_assumed or value in self._own:
                return
            self._winners[value] = rank
        self.values[value] = fact
        replaced = self.origins.get(value) if self.source is value else None
        self.origins[value] = Origin(op, self.rule, self.source, replaced)

    @property
    def is_disputed(self) -> bool:
        """Whether some use may want another fact than its value has."""
        values = self.values
        return self._is_uneven or any(
            values.get(value) != fact for asked in self.demands.values() for value, fact in asked
        )

    def solve(self, visit: Visit) -> None:
        body = self.scopes.chunk.body
        if self.fact.is_backward:
            self._backward(body, visit)
        self._is_filling = True
        if not self._is_assumed:
            self._forward(body, visit)

    def _backward(self, region: Region, visit: Visit) -> None:
        for op in reversed(region.ops):
            for inner in op.regions:
                self._backward(inner, visit)
            # What a loop's body asks of its arguments is known only now. It may be all that is asked of what it yields.
            if is_carrier(op) and not self._is_assumed and any(map(self._has_new_demand, terminators(op))):
                for inner in op.regions:
                    self._backward(inner, visit)
            if self.demands:
                self.demands.pop(op, None)
            visit(op, False)
            if is_carrier(op) or op.name in TERMINATORS:
                self._demand_of_passed(op)

    def _passed(self, op: Op) -> list[tuple[Value, Value | None, Value | None]]:
        """Each operand that control flow passes on, with the argument and the result that it becomes."""
        operands = self.scopes.operands(op)
        pairs = zip(operands, targets(op, len(operands)), strict=True)
        return [(value, *target) for value, target in pairs if value is not None and any(target)]

    def _demand_of_passed(self, op: Op) -> None:
        for value, argument, result in self._passed(op):
            source = argument if argument in self.values else result
            if source in self.values:
                self.rule, self.source = "", source
                self.state(op, value, self.values[source])

    def _has_new_demand(self, terminator: Op) -> bool:
        asked = [value for value, _ in self.demands.get(terminator, ())]
        return any(argument in self.values and value not in asked for value, argument, _ in self._passed(terminator))

    def _forward(self, region: Region, visit: Visit) -> None:
        values = self.values
        for op in region.ops:
            if op.regions or not all(map(values.__contains__, op.results)):
                visit(op, True)
            if is_carrier(op):
                self._through(op, visit)
            else:
                for inner in op.regions:
                    self._forward(inner, visit)

    def _through(self, op: Op, visit: Visit) -> None:
        """Carry facts into a loop or branch and out again.

        What only fills in may come from any feeder. A forward fact must hold on every path.
        """
        values = self.values
        feeders: dict[Value, list[Value]] = {}
        for passer in (op, *terminators(op)):
            for value, *becomes in self._passed(passer):
                for target in filter(None, becomes):
                    feeders.setdefault(target, []).append(value)
        if is_for_loop(op):
            # A loop may run no time at all.
            for argument, result in zip(op.regions[0].arguments[1:], op.results, strict=False):
                feeders.setdefault(result, []).append(argument)
        open_targets = [target for target in feeders if target not in values]
        refuted: set[Value] = set()
        known = len(values)
        while True:
            for inner in op.regions:
                self._fill([each for each in open_targets if each.region is inner and each not in refuted], feeders, op)
                self._forward(inner, visit)
            self._fill([target for target in open_targets if target not in refuted], feeders, op)
            wrong = set() if self.fact.is_backward else {
                target for target in open_targets
                if target in values and any(values.get(feeder) != values[target] for feeder in feeders[target])
            }  # fmt: skip
            if self.fact.is_backward and not self._is_uneven:
                self._is_uneven = any(
                    values.get(feeder) != values.get(target) for target in feeders for feeder in feeders[target]
                )
            if not any(target.op is None for target in wrong):
                for target in wrong:
                    del values[target]
                return
            refuted |= wrong
            for value in list(values)[known:]:
                del values[value]

    def _fill(self, open_targets: list[Value], feeders: dict[Value, list[Value]], op: Op) -> None:
        for target in open_targets:
            source = next((feeder for feeder in feeders[target] if feeder in self.values), None)
            if source is not None:
                self.rule, self.source = "", source
                self.state(op, target, self.values[source])

    def restated(self, op: Op) -> Iterator[Edit]:
        """The edits that give each value in `op` its fact as its type."""
        return restated(op, self.values, self.scopes)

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
