"""One pass over a chunk: try the rules on each op, and gather the edits that do not get in each other's way.

Ops are tried in source order, parents first, and the earliest rule that applies wins.
"""

from ...syntax.diagnostics import PastLimit, Unreadable
from ...syntax.lexicon import VALUE
from ...syntax.regex import regex
from ...syntax.tree import Chunk, Op
from ..errors import Decline
from ..facts.inference import Inference
from ..ir.edits import Edit, History
from ..ir.scope import Scopes
from ..language.rule_set import Candidates, Rule, RuleSet
from ..match.search import Match, Searcher, subjects_with
from ..match.subject import Subject
from ..rewrite.change import Change, Finding
from ..rewrite.failures import rule_failure
from ..rewrite.ledger import NO_CHANGE, Ledger, Postponed
from ..rewrite.site import Site, Surroundings
from .job import Job

_values = regex(VALUE).findall


class Round:
    def __init__(self, chunk: Chunk, rules: RuleSet, job: Job, history: History, whole_text: str, end: int) -> None:
        """`rules` are those of one stage. `end` is where the chunk, or the piece of it, ends in the job's text."""
        self.chunk = chunk
        self.rules = rules
        self.job = job
        self.end = end
        self.explain = job.explain
        self.is_once = rules.stage is not None and rules.stage.is_once
        self.scopes = Scopes(chunk)
        self.around = Surroundings(self.scopes, history, whole_text)
        self.around.stage = rules.stage.name if rules.stage else ""
        self.inference = self.around.inference = Inference(rules, rules.stage, self.around)
        self.ledger = Ledger(rules, self.around)
        self.skips = self.ledger.skips
        # What the rules reported: for good, and on ops that the next round will try again.
        self.settled: list[Finding] = []
        self.standing: list[Finding] = []
        # For `--explain`, by the offset of each op: what became of each rule, and whether the last applied.
        self.notes: dict[int, list[Finding]] = {}
        self.noted_as_applied: set[int] = set()
        self._declined: dict[tuple[int, str], dict[range, str]] = {}

    def run(self) -> list[Edit]:
        """The round's edits, in order."""
        rules = self.rules
        by_name = rules.by_name
        ops = [op for op in self.chunk.ops if by_name[op.name]]
        for op in ops if self.explain or not by_name.producers else self._with_producers(ops):
            is_stopped = rules.stage and self.inference.failed and self.inference.has_failed(op)
            if op not in self.ledger.touched and not self.ledger.is_claimed(op) and not is_stopped:
                self._try_rules(op, by_name[op.name])
        if rules.parts and not self.ledger.applied:
            self._try_parts()
        if rules.migrations and not self.ledger.applied:
            from ..migrate.run import migrate

            self.standing += migrate(self.ledger, self.job.file, self.end, self._declined)
        return self.ledger.close()

    def close(self) -> None:
        """Break the cycles, so that all that the round has learnt is freed with it."""
        del self.around.inference
        self.scopes.forget()

    def _with_producers(self, ops: list[Op]) -> list[Op]:
        """Leaves out, without matching them, the ops that mention no result of the ops that their patterns link to."""
        text, producers = self.chunk.text, self.rules.by_name.producers
        names = producers.keys() & {op.name for op in ops}
        results = {name: set().union(*map(self.scopes.results_of, producers[name])) for name in names}
        return [
            op
            for op in ops
            if op.name not in results or op.regions or not results[op.name].isdisjoint(_values(text, op.start, op.end))
        ]

    def _try_rules(self, op: Op, candidates: Candidates) -> None:
        subject, scopes = self.scopes.subject(op), self.scopes
        said_before = len(self.standing)
        self.around.reasons.clear()
        for rule, searchers in candidates:
            if self.skips and self.skips.cover(op.start, (rule.name, rule.origin)):
                self._note(subject, rule, "skipped", "a `mlirtext: skip` comment exempts it")
                continue
            try:
                for searcher in searchers:
                    if searcher.producer and scopes.results_of(searcher.producer).isdisjoint(subject.parts):
                        continue
                    if match := searcher.match(subject, scopes):
                        break
                else:
                    if self.explain:
                        self._note_mismatch(subject, rule, searchers)
                    continue
                outcome = self._apply(rule, match)
            except Postponed:
                self.ledger.postpone(op)
                return
            except Exception as error:
                raise rule_failure(error, rule, op.name_start) from error
            if outcome and len(self.standing) > said_before:
                self.settled += self.standing[said_before:]
                del self.standing[said_before:]
            if outcome is not None:
                return

    def _apply(self, rule: Rule, match: Match) -> bool | None:
        """True if the rule changed the text, False if it reported an error, None to try the next."""
        change = Change()
        site = Site(match, self.around, change)
        try:
            reason = rule.body(site, *match.holes)
            if reason is None and rule.edits and not (change.findings and _has_error(change)):
                site.finish()
                reason = self.ledger.commit(rule, site)
                if reason is None:
                    self.settled += change.findings_of(rule.name)
                    self._note(match.subject, rule, "applied", "")
                    return True
                # A rule that sets what is already there has still had its turn, and its say.
                if reason == NO_CHANGE and (change.findings or self.is_once):
                    self.standing += change.findings_of(rule.name)
                    return False if self.is_once else None
        except PastLimit:
            raise
        except (Decline, Unreadable) as declined:
            reason = str(declined)
        if reason is not None:
            self.around.reasons.append(reason)
            if rule.migration:
                extent = range(*map(match.subject.offset, match.layout.extent))
                self._declined.setdefault((match.subject.starts[0], rule.name), {})[extent] = reason
            self._note(match.subject, rule, "declined", reason)
            return None
        has_error = _has_error(change)
        if has_error and rule.stage:
            # No later round comes back to this function, so the error counts now.
            self.inference.fail(match.subject.op)
            self.settled += change.findings_of(rule.name)
        else:
            self.standing += change.findings_of(rule.name)
        return False if has_error else None

    def _try_parts(self) -> None:
        for rule, searcher in self.rules.parts:
            for subject in subjects_with(self.chunk, searcher):
                if self.skips and self.skips.cover(subject.starts[0], (rule.name, rule.origin)):
                    continue
                try:
                    for match in searcher.parts(subject, self.scopes.aliases):
                        self._apply(rule, match)
                except Exception as error:
                    raise rule_failure(error, rule, subject.starts[0]) from error
            # Parts of different rules may overlap, so each rule has its own round.
            if self.ledger.applied:
                return

    def _note(self, subject: Subject, rule: Rule, verdict: str, reason: str) -> None:
        if self.explain:
            start = subject.op.name_start if subject.op else subject.starts[0]
            length = len(subject.op.name) + 2 * subject.op.is_generic if subject.op else 1
            message = f"`{rule.name}` {verdict}" + (f": {reason}" if reason else "")
            self.notes.setdefault(start, []).append(Finding("note", message, start, length, rule=rule.name))
            (self.noted_as_applied.add if verdict == "applied" else self.noted_as_applied.discard)(start)

    def _note_mismatch(self, subject: Subject, rule: Rule, searchers: list[Searcher]) -> None:
        self._note(
            subject,
            rule,
            "does not match",
            max(each.complaint(subject, self.scopes) for each in searchers)[1],
        )


def _has_error(change: Change) -> bool:
    return any(finding.severity == "error" for finding in change.findings)
