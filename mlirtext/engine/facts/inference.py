"""Runs `infer` rules. A fact is worked out for a whole function when a rule first reads it there."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from ...syntax.values import mentions
from ...tuples import NamedTuple
from ..errors import Decline
from ..ir.names import Scope
from ..ir.nodes import Op, Value
from ..ir.replay import Decisions, Known
from ..ir.view import View
from ..match.search import first_match
from ..rewrite.change import Change, Finding, placed
from ..rewrite.context import Context
from ..rewrite.failures import rule_failure
from ..rewrite.rule import Candidates, Fact, Index, linked_name
from ..rewrite.site import Site
from ..rewrite.spelling import spell
from .dataflow import Solution, Visit, ops_of_scope
from .links import Links, check_own, wiring_of
from .storing import as_read, stored
from .wiring import Wiring


class _Inferred(NamedTuple):
    """What the rules say of an op: a fact for the values at some places of the list `known`."""

    facts: Sequence[tuple[int, Any]] = ()
    findings: Sequence[Finding] = ()


_NOTHING = _Inferred()


class Inference:
    """`rules` has the backward and the forward rules of each fact. `stopped` are the functions that had an error."""

    def __init__(
        self,
        context: Context,
        facts: Mapping[str, Fact],
        rules: Mapping[str, Sequence[Index]],
        assumptions: Mapping[str, str],
        stopped: set[Scope],
        *,
        replays: bool = False,
        is_traced: bool = False,
    ) -> None:
        self.context = context
        self.rules = rules
        self.stopped = stopped
        self.findings: list[Finding] = []
        self.solutions = {
            name: Links(fact, context.module) if fact.is_linked else Solution(fact, is_traced=is_traced)
            for name, fact in facts.items()
        }
        for name, other in assumptions.items():
            self.solutions[name] = Solution(facts[name], self.solutions[other], is_traced=is_traced)
        self._decisions: list[Decisions[Any]] = []
        self._visitors = {
            name: [self._visitor(solution, index, replays=replays) for index in rules[name]]
            for name, solution in self.solutions.items()
        }
        for name, solution in self.solutions.items():
            if isinstance(solution, Links):
                self._connect(solution, rules[name][1], replays=replays)
        self._checks = {name: lambda op, name=name: self._is_usable(name, op) for name in facts}
        self._running = 0
        # Whether facts have been worked out, so that the IR must stay as it is until `clear`.
        self.is_in_use = False

    def clear(self) -> None:
        if self.is_in_use:
            self.is_in_use = False
            self.findings = []
            for solution in self.solutions.values():
                solution.clear()

    def forget_ops(self) -> None:
        for each in self._decisions:
            each.forget_ops()

    @property
    def is_running(self) -> bool:
        return self._running > 0

    @property
    def outlasts_changes(self) -> bool:
        """Whether all that was read belongs to ops, as linked facts do, and not to values that may since be gone."""
        return not any(solution.is_disputed for solution in self.solutions.values())

    def links(self, name: str) -> Links:
        links = self.solutions.get(linked_name(name))
        if not isinstance(links, Links):
            raise NameError(f"there is no linked fact `{name}`")
        if links.visiting is not None:
            raise Decline(f"a rule that infers `{name}` cannot read it")
        return links

    def is_stopped(self, op: Op) -> bool:
        return op.scope in self.stopped or self.context.module.body.scope in self.stopped

    def _is_usable(self, name: str, op: Op) -> bool:
        solution, scope = self.solutions[name], (op.regions[0] if op.regions else op.block.region).scope
        if scope not in solution.is_disputed:
            self._solve(solution, scope, op)
        return not (self.stopped and not self._running and self.is_stopped(op))

    def _solve(self, solution: Solution, scope: Scope, op: Op) -> None:
        if solution.assumed and scope not in solution.assumed.is_disputed:
            self._solve(solution.assumed, scope, op)
        function = next((each for each in (op, *op.ancestors()) if each.block.region.scope is not scope), None)
        self.is_in_use = True
        self._running += 1
        ops = [function] if function else ops_of_scope(self.context.module.body)
        solution.solve(scope, ops, *self._visitors[solution.fact.name])
        self._running -= 1

    def usable(self, name: str, op: Op) -> Solution:
        if not self._is_usable(name, op):
            raise Decline(f"an error stopped the inference of `{name}` here")
        return self.solutions[name]

    def read(self, name: str, view: View, op: Op, value: Value | None) -> Any:
        solution = self.solutions[name]
        # While a fact is being worked out, it is usable in every op that its own rules visit.
        if solution.visiting is not op and not view.ask(self._checks[name], op):
            raise Decline(f"an error stopped the inference of `{name}` here")
        fact = view.ask(solution.values.get, value) if value else None
        if fact is None:
            return None
        if solution.source is None:
            solution.source = value
        return as_read(fact, view)

    def _visitor(self, solution: Solution, index: Index, *, replays: bool) -> Visit:
        decisions: Decisions[_Inferred] = Decisions(is_on=replays)
        self._decisions.append(decisions)
        find, state = decisions.find, solution.state

        def visit(op: Op) -> None:
            if candidates := index[op.form.name]:
                known: Known = [op, *op.values]
                inferred = find(op, known)
                if inferred is None:
                    inferred, view = self._infer(op, candidates, solution)
                    decisions.remember(view, inferred)
                    known = view.known
                for place, fact in inferred[0]:
                    state(op, known[place], fact)
                for finding in inferred[1]:
                    self._report(finding, op)

        return visit

    def _connect(self, links: Links, index: Index, *, replays: bool) -> None:
        links.decisions = Decisions(is_on=replays)
        self._decisions.append(links.decisions)

        def infer(op: Op) -> tuple[Wiring, Known]:
            inferred, view = self._infer(op, index[op.form.name], links)
            links.decisions.remember(view, wiring := wiring_of(op, inferred.facts))
            return wiring, view.known

        def on_use() -> None:
            self.is_in_use = True

        links.infer, links.on_use = infer, on_use

    def _infer(self, op: Op, candidates: Candidates, solution: Solution) -> tuple[_Inferred, View]:
        view, inferred = self.context.view(op), _NOTHING
        solution.visiting = op
        for rule, searchers in candidates if op.form.is_op else ():
            try:
                if (match := first_match(searchers, op, view)) is None:
                    continue
                change = Change()
                solution.rule, solution.source = rule.name, None
                if Site(match, op, view, self.context, change).run(rule.body) is not None:
                    continue
                if solution.fact.is_linked:
                    check_own(op, [value for value, _ in change.inferred])
            except Exception as error:
                raise rule_failure(error, rule, view.module.name_span(op)[0]) from error
            facts = [(view.place_of(value), stored(fact, view)) for value, fact in change.inferred]
            inferred = _Inferred(facts, change.findings_of(rule.name))
            break
        solution.visiting = None
        return inferred, view

    def _report(self, finding: Finding, op: Op) -> None:
        """One error is enough for a function: the rest may follow from it."""
        if finding.severity != "error" or not self.is_stopped(op):
            self.findings.append(placed(finding, self.context.module, op))
        if finding.severity == "error":
            self.stopped.add(op.scope)

    def notes(self, line_of: Callable[[int], int]) -> Iterator[Finding]:
        """For `--explain`: each backward fact, and the op that asked for it."""
        module = self.context.module

        def named(op: Op, rule: str, *_: object) -> str:
            return f"`{op.name}` on line {line_of(module.name_span(op)[0])}" + (f" (`{rule}`)" if rule else "")

        for name, solution in self.solutions.items():
            for value in solution.origins if solution.fact.is_backward else ():
                op = value.op
                if op and value in solution.values and op.scope not in self.stopped:
                    first, last = solution.trace(value)
                    path = named(*last) + ("" if last.op is first.op else f", by way of {named(*first)}")
                    fact = spell(as_read(solution.values[value], self.context.view(None)))
                    stem = value.name.partition("#")[0]
                    named_there = (
                        []
                        if op.is_new
                        else mentions(
                            module.chunk.code,
                            op.home.start,
                            op.home.end if not op.regions else op.regions[-1].source.start,
                        )
                    )
                    offset = next((at for each, at in named_there if each == stem), int(op.order))
                    yield Finding("note", f"{name} of `{value.name}` is {fact}, from {path}", offset, len(stem))
