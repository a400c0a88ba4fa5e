"""Takes one chunk through the stages of a rule set.

Rules change the IR, which is then written once. Migrations of comments, and renames, work on text. After those, or
after a change that the IR cannot follow, the chunk is read again and its stage goes on.
"""

from bisect import bisect_right
from collections import Counter
from functools import cached_property
from typing import Any

from ...syntax.diagnostics import Unreadable
from ...syntax.skeleton import read_chunk
from ...syntax.tree import Chunk, unmasked
from ..errors import RunFailure, TypesDisagree
from ..ir.edits import Edit, History, Revision, apply_edits
from ..ir.expectations import line_starts
from ..ir.module import Module
from ..language.rule_set import RuleSet
from ..migrate.counts import Mentions
from ..rewrite.change import Finding
from .job import SHORTCUTS, Job
from .outcome import Outcome
from .report import Report
from .rounds import Rounds

_LARGE = 1 << 18


def rewrite_chunk(chunk: Chunk, job: Job, start: int) -> Outcome:
    """`chunk` has been read without error, and spans its whole text, which is at `start` in the job's."""
    keeps_types, vetoes = False, dict[int, str]()
    while True:
        run = _Run(chunk, job, start, vetoes, keeps_types=keeps_types)
        try:
            outcome = run.outcome()
        except TypesDisagree:
            if keeps_types:
                raise
            keeps_types = True
            continue
        # A directive whose new text turned out not to match is left in the next run.
        if run.vetoes.keys() <= vetoes.keys():
            return outcome
        vetoes = run.vetoes | vetoes


class _Run:
    def __init__(self, chunk: Chunk, job: Job, start: int, vetoes: dict[int, str], *, keeps_types: bool) -> None:
        self.job = job
        self.start = start
        self.keeps_types = keeps_types
        self.vetoes = vetoes
        self.first = chunk
        self.given = chunk.text
        # With its slashes masked, so that every `//` starts a comment.
        self.text = self.original = chunk.code
        self.chunk: Chunk | None = chunk if self.text is chunk.text else None
        self.stages = [each for each in job.rules.stages if not each.stage or each.stage.needs in self.original]
        self.history = History()
        self.report = Report(self.history)
        self.rounds = Rounds(len(self.text) + job.payloads.size)

    def outcome(self) -> Outcome:
        try:
            if not self.job.rules.target or self.job.may_rewrite(self.original):
                self._run_stages()
            self._erase_aliases()
            findings = self.report.all_findings()
            mentions = self._account(findings)
            if self.job.rules.target:
                from .release import misfits

                chunk = self.chunk or self._module().chunk
                added = misfits(self.first, chunk, self.job.text, self.job.rules, self.history, findings)
                findings = sorted(findings + added, key=lambda finding: finding.offset)
                mentions = mentions.plus(Mentions(left=len(added)))
        except (RunFailure, Unreadable) as failure:
            help, rule = (failure.help, failure.rule) if isinstance(failure, RunFailure) else ("", "")
            finding = Finding("error", failure.message, self.history.origin(failure.offset)[0], 1, help, rule)
            return Outcome(self.given, [finding], {}, failed=True, is_breakdown=isinstance(failure, RunFailure))
        except RecursionError:
            return Outcome(
                self.given, [Finding("error", "this chunk is nested too deep to rewrite", 0)], {}, failed=True
            )
        return Outcome(unmasked(self.text), findings, dict(self.report.applied), mentions=mentions)

    def _erase_aliases(self) -> None:
        applied = self.report.applied
        if applied and any(rule.erases_aliases and rule.name in applied for rule in self.job.rules.rules):
            from .aliases import unused_alias_edits

            module = self._module()
            if edits := unused_alias_edits(self.first, module, self.job.text[self.start + len(self.given) :]):
                self._write(module, edits, [], goes_on=False)

    def _account(self, findings: list[Finding]) -> Mentions:
        """Counts the mentions, and adds to `findings` the directives that the changes have made to fail."""
        rules, applied = self.job.rules, self.report.applied
        migrations = {rule.name for rule in rules.rules if rule.migration} if applied or findings else ()
        reports = [each for each in findings if each.severity != "note" and each.rule in migrations]
        has_migrated = any(name in migrations for name in applied)
        renamed = sum(applied[name] for name in {rename.name for rename in rules.renames}) if applied else 0
        if not (rules.has_migrations and (reports or has_migrated or renamed)):
            return Mentions(renamed, len(rules.mentions.every(self.original)))
        from ..migrate.ledger import Ledger
        from ..migrate.witnesses import Witnesses

        witnesses = Witnesses(self.first, self.text, self.history, rules)
        ledger = Ledger(witnesses, self._file(), lambda offset: bisect_right(self._line_starts, self.start + offset))
        mentions, added = ledger.close(reports, self.report.in_comments, applied)
        self.vetoes = ledger.vetoes
        findings[:] = sorted(findings + added, key=lambda finding: finding.offset)
        return mentions

    def _file(self) -> Any:
        # A run without migrations does not pay for importing them.
        from ..migrate.comments import File

        self.job.comments = self.job.comments or File(self.job.text, self.job.rules)
        self.job.comments.has_old_form = self.job.has_old_form
        return self.job.comments

    def _module(self) -> Module:
        if self.chunk is None:
            self.chunk = read_chunk(self.text, 0, len(self.text))
        return Module(self.chunk, self.history)

    def _run_stages(self) -> None:
        report = self.report
        stages = list(self.stages)
        while stages:
            count = next((index + 1 for index, each in enumerate(stages) if each.edits_text), len(stages))
            before, report.declined = dict(report.applied), {}
            module, edits, settled = self._run_on_ir(stages[:count])
            if settled == count and (last := stages[count - 1]).edits_text:
                is_done = edits and last.stage and last.stage.is_once
                edits = edits or self._run_on_text(last, module)
                settled -= bool(edits and not is_done)
            if settled == count or not edits:
                report.findings += report.standing
            report.standing = []
            del stages[:settled]
            if edits:
                names = [name for name, total in report.applied.items() if total != before.get(name)]
                self._write(module, edits, names, goes_on=bool(stages))
                if stages and not self.job.rules.rules and not self.job.may_apply(self.text):
                    return

    def _run_on_ir(self, stages: list[RuleSet]) -> tuple[Module, list[Edit], int]:
        """Returns the module, its edits, and how many of the stages have settled."""
        module, job = self._module(), self.job
        needs_all = job.explain or self.report.suspects
        # In a large chunk, replay tells sooner that nothing matches.
        is_screened = "prefilter" in SHORTCUTS and not needs_all and len(self.text) <= _LARGE
        if not any(stage.rules and (not is_screened or self._may_apply(stage, module)) for stage in stages):
            return module, [], len(stages)
        # A run with only renames does not pay for importing this.
        from .stages import Stages

        def stages_on(module: Module) -> Stages:
            is_last = stages[-1] is self.stages[-1]
            return Stages(
                job, module, stages, self.original, self.line_of, is_last=is_last, keeps_types=self.keeps_types
            )

        if len(self.text) > _LARGE and "functions apart" in SHORTCUTS and not needs_all:
            from .functions import is_worth_splitting, rewrite_apart

            if is_worth_splitting(module.chunk):
                if (edits := rewrite_apart(module, stages_on(module).run, self.report, job.mapper)) is not None:
                    return module, edits, len(stages)
                module = self._module()
        whole = stages_on(module)
        return module, whole.run(module.body, self.report), whole.settled

    def _may_apply(self, rules: RuleSet, module: Module) -> bool:
        # A run with only renames does not pay for importing these.
        from ..rewrite.context import Context
        from .screening import may_apply_to_an_op

        return may_apply_to_an_op(rules, Context(module, self.original, self.job.payloads, rules.stage_name))

    def _run_on_text(self, rules: RuleSet, module: Module) -> list[Edit]:
        """Renames come last, so that a migration can match an op by the name that it is about to lose."""
        report = self.report
        edits: list[Edit] = []
        report.changes = []
        if rules.has_migrations:
            from ..migrate.run import Migrator

            migrator = Migrator(module, rules, self._file(), self.first, self.start + len(self.given), self.vetoes)
            applied_to_ir = report.applied - Counter(rule for _, _, rule in report.in_comments)
            report.standing += report.located(migrator.run(report.declined, applied_to_ir))
            edits, report.changes = migrator.edits, [change[1:] for change in migrator.changes]
            report.in_comments += [(name, self.history.origin(at)[0], rule) for name, at, rule in migrator.changes]
        if not edits:
            for rename, edit in rules.renamer.edits(self.text, module.skips):
                edits.append(edit)
                report.changes.append((edit[0], rename.name))
            module.needs_check |= not rules.renamer.keeps_structure
        report.applied.update([name for _, name in report.changes])
        return sorted(edits, key=lambda edit: edit[:2])

    def _write(self, module: Module, edits: list[Edit], rules: list[str], *, goes_on: bool) -> None:
        try:
            text = apply_edits(self.text, edits)
        except RunFailure as overlap:
            raise self._blame(overlap.offset, "has two actions that change the same text") from None
        revisions = [Revision(edits)]
        if module.expected and (corrections := module.expected.corrections(text, revisions[0])):
            text = apply_edits(text, corrections)
            revisions.append(Revision(corrections))
        self.chunk = None
        # Each new op was read when it was made. Reading all again shows that they also fit between their neighbours.
        if module.needs_check or "no final check" not in SHORTCUTS:
            self.chunk = read_chunk(text, 0, len(text))
            if error := self.chunk.error:
                offset = error.offset
                for revision in reversed(revisions):
                    offset = revision.backward(offset)[0]
                raise self._blame(offset, f"wrote text that cannot be read: {error.message}")
        if goes_on:
            offset = self.report.changes[0][0]
            self.rounds.grow(len(text) - len(self.text), rules, offset)
            self.rounds.add(hash(text), rules, offset)
        self.history.revisions += revisions
        self.text = text

    def _blame(self, offset: int, fault: str) -> RunFailure:
        changes = self.report.changes
        start, name = max((pair for pair in changes if pair[0] <= offset), default=changes[0])
        return RunFailure(f"rule `{name}` {fault}", start, rule=name)

    @cached_property
    def _line_starts(self) -> list[int]:
        return line_starts(self.job.text)

    def line_of(self, offset: int) -> int:
        return bisect_right(self._line_starts, self.start + self.history.origin(offset)[0])
