"""Tries the rules on one op, earliest first, until one applies. This is what a replay saves."""

from collections.abc import Sequence

from ...syntax.diagnostics import PastLimit, Unreadable
from ..errors import Decline, Objection
from ..ir.nodes import Op
from ..ir.view import View
from ..match.search import Match, Searcher
from ..rewrite.change import AT_ROOT, Change, Finding
from ..rewrite.context import Context
from ..rewrite.failures import rule_failure
from ..rewrite.gate import is_skipped
from ..rewrite.plan import NoChange, Plan, plan_for
from ..rewrite.rule import Candidates, Rule
from ..rewrite.site import Site

_WHOLE_OP = range(1 << 62)


class Decision:
    """`plan` is the change to make, if any, and `count` the number of rewrites that it stands for.

    `declined` has the reasons of migrations. `stops` is set by an error that stops the function. With `may_change`,
    it rests on other ops, and is made again when those change.
    """

    __slots__ = ("count", "declined", "findings", "may_change", "plan", "stops")

    def __init__(self) -> None:
        self.plan: Plan | None = None
        self.count = 1
        self.findings: list[Finding] = []
        self.declined: list[tuple[str, range, str]] = []
        self.stops = self.may_change = False


class Attempt:
    """With `explain`, `notes` say what became of each rule."""

    def __init__(self, op: Op, context: Context, *, explain: bool, is_once: bool) -> None:
        self.op = op
        self.context = context
        self.view: View = context.view(op)
        self.explain = explain
        self.is_once = is_once
        self.decision = Decision()
        self.notes: list[Finding] = []
        self._reasons: list[str] = []

    def run(self, candidates: Candidates) -> Decision:
        op, view = self.op, self.view
        module = view.module
        for rule, searchers in candidates:
            try:
                if module.skips and view.ask(is_skipped, module, op, (rule.name, rule.origin)):
                    if not searchers[0].pattern.is_part:
                        self._note(rule, "skipped", "a `mlirtext: skip` comment exempts it")
                elif (self._try_parts if searchers[0].pattern.is_part else self._try_op)(rule, searchers):
                    break
            except Exception as error:
                raise rule_failure(error, rule, module.name_span(op)[0]) from error
        self.decision.may_change = not view.rests_on_the_root_alone
        return self.decision

    def _try_op(self, rule: Rule, searchers: Sequence[Searcher]) -> bool:
        """Whether the rule has applied or reported an error, so that no later rule is tried."""
        for searcher in searchers:
            refusal = None
            for match in searcher.matches(self.op, self.view):
                site = self._site(match, Change())
                declined = site.run(rule.body)
                reason = self._conclude(rule, site) if declined is None else declined
                if isinstance(reason, bool):
                    return reason
                self.view.forget([*site.change.fresh])
                refusal = refusal or (site, reason)
                # If these ops are in the wrong place, or the gate refuses them, others may fit the pattern as well.
                if declined is not None and not site.has_asked_of_order:
                    break
            if refusal:
                self._decline(rule, *refusal)
                return False
        if self.explain:
            self._note(rule, "does not match", max(each.complaint(self.op, self.view) for each in searchers)[1])
        return False

    def _try_parts(self, rule: Rule, searchers: Sequence[Searcher]) -> bool:
        """All the parts that one pattern finds in an op make one change."""
        for searcher in searchers:
            whole, last, count = Change(), None, 0
            for match in searcher.matches(self.op, self.view):
                site = self._site(match, Change())
                if (reason := site.run(rule.body)) is not None:
                    self._decline(rule, site, reason)
                    continue
                self.decision.findings += site.change.findings_of(rule.name)
                if site.change.has_error:
                    self.decision.stops |= rule.stage is not None
                    continue
                site.finish()
                edits = [edit for each in site.change.ops.values() for edit in each.edits]
                if any(match.subject.text[start:end] != text for start, end, text in edits):
                    last, count = self._site(match, whole), count + 1
                    last.change_of().edits += edits
                    whole.fresh |= site.change.fresh
                elif rule.edits and not site.change.findings:
                    self._decline(rule, site, str(NoChange()))
            if last:
                try:
                    self.decision.plan, self.decision.count = plan_for(rule, last), count
                except Decline as refusal:
                    self.view.is_repeatable = False
                    self._decline(rule, last, _as_reason(refusal))
                    continue
                self._note(rule, "applied")
                return True
        return False

    def _site(self, match: Match, change: Change) -> Site:
        site = Site(match, self.op, self.view, self.context, change)
        site.reasons = self._reasons
        return site

    def _conclude(self, rule: Rule, site: Site) -> bool | str:
        """After the rule's clauses have run: whether no later rule is tried, or else why its change is refused."""
        change, decision = site.change, self.decision
        has_error = bool(change.findings) and change.has_error
        if rule.edits and not has_error:
            try:
                site.finish()
                decision.plan = plan_for(rule, site)
                self._note(rule, "applied")
            except PastLimit:
                raise
            except NoChange as refusal:
                # A rule that sets what is already there still reports, and in a `once` stage still counts.
                if not (change.findings or self.is_once):
                    return str(refusal)
            except (Decline, Unreadable) as refusal:
                # Refusals are rare, so the gate need not note all that it looked at to find one.
                self.view.is_repeatable = False
                return _as_reason(refusal)
        if decision.plan is None:
            self.view.forget([*change.fresh])
        if change.findings:
            decision.findings += change.findings_of(rule.name)
        decision.stops = has_error and rule.stage is not None
        return has_error or decision.plan is not None or (rule.edits and self.is_once)

    def _decline(self, rule: Rule, site: Site, reason: str) -> None:
        self._reasons.append(reason)
        if rule.migration:
            shown = self.view.with_real_names(reason)
            extent = site.extent() if site.match.layout.is_part else _WHOLE_OP
            self.decision.declined.append(
                (rule.name, extent, Objection(shown) if isinstance(reason, Objection) else shown)
            )
        self._note(rule, "declined", reason)

    def _note(self, rule: Rule, verdict: str, reason: str = "") -> None:
        if self.explain:
            message = f"`{rule.name}` {verdict}" + (f": {self.view.with_real_names(reason)}" if reason else "")
            self.notes.append(Finding("note", message, AT_ROOT, rule=rule.name))


def _as_reason(refusal: Exception) -> str:
    """The rule wanted a change that the gate refuses. So the op is in the old form, whatever else it fits."""
    return str(refusal) if isinstance(refusal, NoChange) else Objection(refusal)
