"""Runs `infer` rules. A fact is worked out for a whole chunk when a rule first reads it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from ...syntax.tree import Op, Value
from ..errors import Decline
from ..ir.scope import Scope
from ..language.rule_set import Candidates, RuleSet, Stage
from ..rewrite.change import Change, Finding
from ..rewrite.failures import rule_failure
from ..rewrite.site import Site, Surroundings
from ..rewrite.spelling import spell

if TYPE_CHECKING:
    from .dataflow import Origin, Solution


class Inference:
    def __init__(self, rules: RuleSet, stage: Stage | None, around: Surroundings) -> None:
        self.rules = rules
        self.around = around
        self.assumptions = dict(stage.assumptions) if stage else {}
        self.solutions: dict[str, Solution] = {}
        self.findings: list[Finding] = []
        # After an error, a function's facts are incomplete, and no rule may act on them.
        self.failed: set[Scope] = set()
        self._running = 0

    @property
    def is_running(self) -> bool:
        return self._running > 0

    def solution(self, name: str) -> Solution:
        solution = self.solutions.get(name)
        if solution is None:
            # Most rules have no facts, and a small run is mostly imports.
            from .dataflow import Solution

            assumed = self.solution(self.assumptions[name]) if name in self.assumptions else None
            solution = self.solutions[name] = Solution(self.rules.facts[name], self.around.scopes, assumed)
            indexes = self.rules.inferring[name]

            def visit(op: Op, is_forward: bool) -> None:
                if candidates := indexes[is_forward][op.name]:
                    self._visit(op, candidates, solution)

            self.around.scopes.keeps_subjects = True
            self._running += 1
            solution.solve(visit)
            self._running -= 1
        return solution

    def usable(self, name: str, op: Op) -> Solution:
        solution = self.solutions.get(name) or self.solution(name)
        if self.failed and not self.is_running and self.has_failed(op):
            raise Decline(f"an error stopped the inference of `{name}` here")
        return solution

    def _scope_of(self, op: Op | None) -> Scope:
        scopes = self.around.scopes
        return scopes.of(scopes.chunk.body if op is None else op.regions[0] if op.regions else op.region)

    def fail(self, op: Op | None) -> None:
        """Stop all rules that read facts in the function that `op` is or is in; without an op, everywhere."""
        self.failed.add(self._scope_of(op))

    def has_failed(self, op: Op) -> bool:
        return self._scope_of(op) in self.failed or self._scope_of(None) in self.failed

    def read(self, name: str, site: Site, names: Any) -> Any:
        """The fact of a value, or the facts of a list of values. None where there is none."""
        solution = self.usable(name, site.op)
        if isinstance(names, tuple):
            return tuple([self.read(name, site, each) for each in names])
        value = site.find_value(names)
        fact = solution.values.get(value) if value else None
        if fact is not None and solution.source is None:
            solution.source = value
        return fact

    def _visit(self, op: Op, candidates: Candidates, solution: Solution) -> None:
        scopes = self.around.scopes
        subject = scopes.subject(op)
        for rule, searchers in candidates:
            try:
                for searcher in searchers:
                    if match := searcher.match(subject, scopes):
                        break
                else:
                    continue
                change = Change()
                solution.rule, solution.source = rule.name, None
                if not Site(match, self.around, change).satisfies(rule.body):
                    continue
            except Exception as error:
                raise rule_failure(error, rule, op.name_start) from error
            for value, fact in change.inferred:
                solution.state(op, value, fact)
            for finding in change.findings_of(rule.name):
                self._report(finding, op)
            return

    def _report(self, finding: Finding, op: Op) -> None:
        """One error is enough for a function: the rest may follow from it."""
        if finding.severity != "error" or not self.has_failed(op):
            self.findings.append(finding)
        if finding.severity == "error":
            self.fail(op)

    def notes(self, line_of: Callable[[int], int]) -> Iterator[Finding]:
        """For `--explain`: each backward fact, and the op that asked for it."""

        def named(origin: Origin) -> str:
            rule = f" (`{origin.rule}`)" if origin.rule else ""
            return f"`{origin.op.name}` on line {line_of(origin.op.name_start)}{rule}"

        for name, solution in self.solutions.items():
            for value in sorted(solution.origins, key=_offset) if solution.fact.is_backward else ():
                if value in solution.values and self.around.scopes.of(value.region) not in self.failed:
                    first, last = solution.trace(value)
                    path = named(last) + ("" if last.op is first.op else f", by way of {named(first)}")
                    message = f"{name} of `{value}` is {spell(solution.values[value])}, from {path}"
                    yield Finding("note", message, value.offset, len(value.name.partition("#")[0]))


def _offset(value: Value) -> int:
    return value.offset
