"""Applies the rules of one stage until none applies, as MLIR's greedy driver does.

A pass tries a list of ops in source order, and makes each change at once. The next pass has the ops that were written,
and those that were declined for a reason that may no longer hold.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from operator import attrgetter

from ..ir.forms import Form
from ..ir.names import Scope
from ..ir.nodes import NOWHERE, Op, Region, Value
from ..ir.reader import nodes_in, walk
from ..ir.replay import Decisions, Known
from ..ir.searching import nodes_where, regions_with, with_outer_regions
from ..language.rule_set import RuleSet
from ..match.roots import nodes_with_parts
from ..match.search import Searcher
from ..rewrite.change import placed
from ..rewrite.context import Context
from ..rewrite.plan import Plan
from ..rewrite.reuse import Held, insert_held
from ..rewrite.rule import Candidates
from ..rewrite.suspects import Suspect
from .cleanup import Log, erase_unused
from .deciding import Attempt, Decision
from .job import SHORTCUTS, Job
from .progress import Progress
from .report import Report
from .sharing import share

_order_of = attrgetter("order")
# Trying all declined ops again is no more than this many tries for each change.
_RETRIES_PER_CHANGE = 2
_FEW_USERS = 8


class _Queue:
    """The ops that wait for one kind of rule: those for whole ops, or those for parts."""

    def __init__(self, candidates: Callable[[Form], Candidates], *, replays: bool) -> None:
        self.candidates = candidates
        self.decisions: Decisions[Decision] = Decisions(is_on=replays)
        self.clear()

    def clear(self) -> None:
        self.due: list[Op] = []
        # The ops that no rule changed, with what was decided. Those in `waiting` may yet get another decision.
        self.standing: dict[Op, Decision] = {}
        self.waiting: dict[Op, None] = {}
        # The changes since this queue's last pass. `is_behind` says that some op in `waiting` has missed a change.
        self.log: Log = []
        self.is_behind = False

    def next_pass(self, *, retries_all: bool) -> list[Op]:
        due, waiting = dict.fromkeys(self.due), self.waiting
        if not retries_all and len(waiting) > _RETRIES_PER_CHANGE * len(self.log):
            due.update(dict.fromkeys([op for op in _neighbours(self.log) if op in waiting]))
            retries_all = not due
        else:
            retries_all = True
        if retries_all and self.is_behind:
            due, self.waiting, self.is_behind = waiting | due, {}, False
        self.due, self.log = [], []
        return sorted(due, key=_order_of)


def _neighbours(log: Log) -> Iterable[Op | None]:
    for _, known in log:
        for each in known:
            if each.__class__ is Value:
                yield each.op
                yield from each.users if len(each.users) <= _FEW_USERS else ()
            elif not each.is_erased:
                yield each.parent


class Worklist:
    """One for each stage and each reading of a chunk. It remembers decisions from one `settle` to the next."""

    def __init__(
        self, job: Job, rules: RuleSet, context: Context, suspects: list[Suspect], line_of: Callable[[int], int]
    ) -> None:
        self.job = job
        self.rules = rules
        self.context = context
        self.module = context.module
        self._line_of = line_of
        self._is_once = rules.stage is not None and rules.stage.is_once
        self._stopped: set[Scope] = set()
        self._suspects = suspects
        self._ops = _Queue(lambda form: rules.by_name[form.name], replays=job.replays)
        self._parts = _Queue(rules.parts_for, replays=job.replays)
        self._inference = None
        if rules.facts:
            # Most rules have no facts, and a small run is mostly imports.
            from ..facts.inference import Inference

            assumed = dict(rules.stage.assumptions if rules.stage else ())
            self._inference = context.facts = Inference(
                context,
                rules.facts,
                rules.inferring,
                assumed,
                self._stopped,
                replays=job.replays,
                is_traced=job.explain,
            )

    def settle(self, region: Region, report: Report) -> None:
        """Run the rules on all that is in a region."""
        self._report, module = report, self.module
        nodes = nodes_in(region)
        if not nodes:
            return
        start, end = nodes[0].home.start, nodes[-1].home.end
        self._fill(region, start, end)
        progress = Progress(module, region, end - start + self.job.payloads.size)
        while (log := self._next_changes()) and not (self._is_once or module.is_stale):
            progress.check(log)
        self._close()

    def _next_changes(self) -> Log:
        """Run passes until one changes something. Parts wait until no rule for a whole op applies."""
        for queue in (self._ops, self._parts):
            # A change can alter facts anywhere in its function.
            while ops := queue.next_pass(retries_all=self._forget_facts()):
                if log := self._run_pass(queue, ops):
                    return log
        return []

    def _fill(self, region: Region, start: int, end: int) -> None:
        rules, module, report = self.rules, self.module, self._report
        chunk, by_name = module.chunk, rules.by_name
        if "unread regions" not in SHORTCUTS:
            list(walk([region]))
        worth_reading = with_outer_regions(regions_with(chunk, start, end, by_name.__getitem__))
        self._ops.due = nodes_where(region, by_name.__getitem__, worth_reading)
        if rules.parts:
            # The chunk's text does not show what earlier stages have written.
            has_changed = bool(report.applied) and len(self.job.rules.stages) > 1
            parts = [part for _, part in rules.parts] if has_changed else self._parts_in_text
            self._parts.due = nodes_with_parts(region, parts, start, end, has_changed=has_changed)
        if report.stopped:
            scopes = {op.scope for op in self._ops.due + self._parts.due} | {module.body.scope}
            self._stopped.update([scope for scope in scopes if report.key(module, scope) in report.stopped])
        if report.undisputed and rules.stage and (fact := rules.stage.if_disputed):
            scopes = {op.scope for op in self._ops.due + self._parts.due}
            passed = {scope for scope in scopes if (report.key(module, scope), fact) in report.undisputed}
            for queue in (self._ops, self._parts):
                queue.due = [op for op in queue.due if op.scope not in passed]

    @cached_property
    def _parts_in_text(self) -> list[Searcher]:
        is_screened, text = "prefilter" in SHORTCUTS and not self.job.explain, self.module.chunk.text
        return [part for _, part in self.rules.parts if not is_screened or part.pattern.may_be_in(text)]

    def _forget_facts(self) -> bool:
        self.context.memo.clear()
        inference = self._inference
        if inference is None or not inference.is_in_use or not self._ops.log:
            return False
        self._report.findings += self._report.located([each for each in inference.findings if each.severity == "error"])
        inference.clear()
        return True

    def _run_pass(self, queue: _Queue, ops: list[Op]) -> Log:
        written: list[Op] = []
        log: Log = []
        while ops:
            ops = self._try_each(queue, ops, written, log)
            # A `once` stage has no next pass.
            if not (self._is_once and self._inference and self._inference.outlasts_changes):
                queue.due += ops
                break
        if log:
            self._after_changes(written, log)
        return log

    def _try_each(self, queue: _Queue, ops: list[Op], written: list[Op], log: Log) -> list[Op]:
        """Returns the ops whose changes had to wait."""
        module, inference, stopped = self.module, self._inference, self._stopped
        find, standing, waiting = queue.decisions.find, queue.standing, queue.waiting
        memo = self.context.memo
        deferred: list[tuple[Decision, Known]] = []
        for op in ops:
            if op.block is NOWHERE:
                continue
            if stopped and self.rules.stage and (op.scope in stopped or module.body.scope in stopped):
                continue
            known = [op, *op.values]
            decision = find(op, known)
            if decision is None:
                decision, known = self._decide(queue, op)
            elif decision.plan and decision.plan.stems:
                take = op.block.region.scope.take
                for stem in decision.plan.stems:
                    value = Value()
                    value.name, value.op, value.users = take(stem), None, {}
                    known.append(value)
            if standing:
                standing.pop(op, None)
            plan = decision.plan
            if plan is None:
                if decision.may_change:
                    waiting[op] = None
                if decision.findings or decision.declined:
                    self._keep(queue, op, decision)
            elif inference and (inference.is_in_use or self._is_once):
                deferred.append((decision, known))
            else:
                if decision.findings or decision.count != 1:
                    self._record(op, decision)
                plan.apply(known, module, written, self._suspects)
                log.append((plan, known))
                if memo:
                    memo.clear()
        return self._apply_together(deferred, written, log) if deferred else []

    def _decide(self, queue: _Queue, op: Op) -> tuple[Decision, Known]:
        attempt = Attempt(op, self.context, explain=self.job.explain, is_once=self._is_once)
        decision = attempt.run(queue.candidates(op.form))
        queue.decisions.remember(attempt.view, decision)
        if attempt.notes:
            notes = [placed(note, self.module, op) for note in attempt.notes]
            self._report.add_notes(notes, is_new=self.module.is_new(op), is_applied=decision.plan is not None)
        return decision, attempt.view.known

    def _keep(self, queue: _Queue, op: Op, decision: Decision) -> None:
        if decision.stops:
            # No later pass comes back to this function, so the error counts now.
            self._stopped.add(op.scope)
            self._record(op, decision)
        else:
            queue.standing[op] = decision

    def _record(self, op: Op, decision: Decision) -> None:
        report = self._report
        report.findings += report.located([placed(each, self.module, op) for each in decision.findings])
        if decision.plan and decision.count != 1:
            report.applied[decision.plan.rule.name] += decision.count - 1

    def _apply_together(self, deferred: list[tuple[Decision, Known]], written: list[Op], log: Log) -> list[Op]:
        """Facts hold for the IR that they were worked out on, so the changes that rest on them are made afterwards.

        One that an earlier one has made doubtful is not made, and its op is returned.
        """
        doubtful = []
        changed: set[Op | Value] = set()
        used: set[Value] = set()
        plans = {decision.plan for decision, _ in deferred}
        removes_values = any(plan and plan.removed for plan in plans)
        # A change that removes an op might remove one that a held conversion is to follow.
        held: Held | None = None if removes_values else {}
        module, suspects = self.module, self._suspects
        for decision, known in deferred:
            plan: Plan = decision.plan  # type: ignore[assignment]
            removed = [known[place] for place in plan.removed] if plan.removed else ()
            if known[0].block is NOWHERE or not changed.isdisjoint(known) or (removed and not used.isdisjoint(removed)):
                doubtful.append(known[0])
                continue
            if decision.findings or decision.count != 1:
                self._record(known[0], decision)
            first = len(written)
            plan.apply(known, module, written, suspects, held)
            log.append((plan, known))
            changed.update(written[first:], removed)
            if removes_values:
                used.update([each for each in known if each.__class__ is Value and each not in known[0].results])
        insert_held(held or {}, written)
        return doubtful

    def _after_changes(self, written: list[Op], log: Log) -> None:
        # A conversion that was not needed has left another value in its place.
        if shared := [known[at] for plan, known in log for at, form in plan.shared if known[at].op.form is form]:
            share(self.module, list(dict.fromkeys(shared)), written)
        self.module.shared_values.clear()
        erase_unused(self.module, log)
        report = self._report
        for plan, count in Counter([plan for plan, _ in log]).items():
            report.applied[plan.rule.name] += count
        report.changes = [(int(known[0].order), plan.rule.name) for plan, known in log[:1000]]
        by_name = self.rules.by_name
        self._ops.due += [op for op in written if by_name[op.form.name]]
        if self.rules.parts:
            self._parts.due += [op for op in written if self._parts.candidates(op.form)]
        for queue in (self._ops, self._parts) if self.rules.parts else (self._ops,):
            queue.log += log
            queue.is_behind = True

    def _close(self) -> None:
        report, module, inference = self._report, self.module, self._inference
        for queue in (self._ops, self._parts):
            for op, decision in queue.standing.items():
                if not op.is_erased:
                    report.standing += report.located([placed(each, module, op) for each in decision.findings])
                    for rule, extent, reason in decision.declined:
                        report.declined.setdefault((op.home.start, rule), {})[extent] = reason
            queue.clear()
            queue.decisions.forget_ops()
        report.stopped.update([report.key(module, scope) for scope in self._stopped])
        if inference is not None:
            report.findings += report.located([each for each in inference.findings if each.severity == "error"])
            report.standing += report.located([each for each in inference.findings if each.severity != "error"])
            if self.job.explain and not (self.rules.stage and self.rules.stage.assumptions):
                report.standing += report.located(inference.notes(self._line_of))
            for name, solution in inference.solutions.items():
                for scope, is_disputed in solution.is_disputed.items():
                    key = (report.key(module, scope), name)
                    (report.undisputed.discard if is_disputed else report.undisputed.add)(key)
            inference.clear()
            inference.forget_ops()
        self._stopped.clear()
        self.context.lasting.clear()
        self.context.memo.clear()
