"""Runs rounds over one chunk until nothing changes, and says why if that does not come."""

from bisect import bisect_right
from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from ...syntax.aliases import Aliases
from ...syntax.diagnostics import Unreadable
from ...syntax.skeleton import read_chunk
from ...syntax.tree import Chunk, Op, unmasked
from ..errors import RunFailure, Undecided
from ..ir.edits import Edit, History, Revision, apply_edits
from ..ir.skips import Skips
from ..language.rule_set import RuleSet
from ..rewrite.change import Finding
from .job import Job

if TYPE_CHECKING:
    from .round import Round

MAX_ROUNDS = 256
MAX_GROWTH = 64


class Outcome(NamedTuple):
    """Findings have offsets into the text as it was given. After a failure, `text` is that text.

    `is_breakdown` says that the rules failed, and not the reading of the text.
    """

    text: str
    findings: list[Finding]
    applied: dict[str, int]
    failed: bool = False
    is_breakdown: bool = False


class Frame(NamedTuple):
    """What surrounds a piece of a large chunk."""

    parent: Op | None
    aliases: Aliases


class Fixpoint:
    """`chunk` has been read without error, and spans its whole text, which ends at `end` in the job's.

    `whole_text` is that text or, if a large chunk was cut into pieces, the text of all.

    `run` discards each tree that it is done with. Afterwards `chunk` is the final one, unless `needs_tree` is off.
    """

    def __init__(
        self, chunk: Chunk, job: Job, end: int, whole_text: str, frame: Frame | None = None, *, needs_tree: bool = True
    ) -> None:
        self.chunk = chunk
        self.job = job
        self.end = end
        self.frame = frame
        self.history = History()
        self._whole_text = whole_text
        self._aliases = frame.aliases if frame else None
        self._start = end - len(chunk.text)
        self._needs_tree = needs_tree
        # Where the functions start that an error has stopped, for later stages too. None stands for all.
        self._failed: list[int | None] = []
        self.findings: list[Finding] = []
        self.applied: Counter[str] = Counter()
        self._notes: dict[int, list[Finding]] = {}
        self._rules_by_round: list[set[str]] = []
        # Where the latest round's changes start, and whose they are.
        self._changes: list[tuple[int, str]] = []
        # The facts on which the latest stage found no disagreement.
        self._undisputed: set[str] = set()

    def run(self) -> Outcome:
        original = self.chunk.text
        is_masked = bool(self.chunk.slashes)
        if is_masked:
            self.chunk = self._read(self.chunk.code)
        serial = Undecided.serial
        try:
            self._stages()
        except (RunFailure, Unreadable) as failure:
            help, rule = (failure.help, failure.rule) if isinstance(failure, RunFailure) else ("", "")
            finding = Finding("error", failure.message, self.history.origin(failure.offset)[0], 1, help, rule)
            return Outcome(original, [finding], {}, failed=True, is_breakdown=isinstance(failure, RunFailure))
        except RecursionError:
            return Outcome(original, [Finding("error", "this chunk is nested too deep to rewrite", 0)], {}, failed=True)
        if self.job.is_abridged and Undecided.serial != serial:
            return Outcome(original, [], {}, failed=True)
        findings = self.findings + [note for notes in self._notes.values() for note in notes]
        text = unmasked(self.chunk.text) if is_masked else self.chunk.text
        return Outcome(text, sorted(dict.fromkeys(findings), key=lambda finding: finding.offset), dict(self.applied))

    def _read(self, text: str) -> Chunk:
        return read_chunk(text, 0, len(text), self.frame.parent if self.frame else None)

    def _stages(self) -> None:
        for rules in self.job.rules.stages:
            stage = rules.stage
            if not stage or (stage.needs in self._whole_text and stage.if_disputed not in self._undisputed):
                self._rounds(rules)

    def _line_of(self, offset: int) -> int:
        return bisect_right(self.job.line_starts, self._start + self.history.origin(offset)[0])

    def _rounds(self, rules: RuleSet) -> None:
        is_once = rules.stage is not None and rules.stage.is_once
        self._rules_by_round = []
        longest = len(self.chunk.text) * MAX_GROWTH + (1 << 18)
        seen = {hash(self.chunk.text): 0}
        while True:
            text, revisions = self._round(rules, is_once=is_once)
            if not revisions:
                return
            self.chunk.discard()
            may_stay_unread = not (self._needs_tree or self.job.rules.rules) and rules.renamer.keeps_structure
            if may_stay_unread and not rules.may_apply(text):
                self.chunk = Chunk(text, 0, len(text))
                return
            self.chunk = self._read(text)
            if error := self.chunk.error:
                offset = error.offset
                for revision in reversed(revisions):
                    offset = revision.backward(offset)[0]
                raise self._blame(offset, f"wrote text that cannot be read: {error.message}")
            count = len(self._rules_by_round)
            if (first := seen.setdefault(hash(text), count)) != count:
                raise self._unsettled(first, "rules undo each other")
            if count >= MAX_ROUNDS:
                raise self._unsettled(count - 4, f"rules still apply after {MAX_ROUNDS} rounds")
            if len(text) > longest:
                raise self._unsettled(max(0, count - 4), f"rules made the text {MAX_GROWTH} times as long")
            self.history.revisions += revisions
            for revision in revisions:
                self._failed = [start and revision.forward(start) for start in self._failed]
            if is_once:
                return

    def _round(self, rules: RuleSet, *, is_once: bool) -> tuple[str, list[Revision]]:
        """The next text, and the steps that lead to it. Nothing else of the round outlives this."""
        chunk = self.chunk
        round_, edits = self._try_rules(rules) if rules.rules else (None, [])
        self._changes = round_.ledger.applied if round_ else []
        # Renames come last, so that a migration can match an op by the name that it is about to lose.
        if rules.renames and not edits:
            edits = self._rename(rules)
        names = [name for _, name in self._changes]
        self.applied.update(names)
        self._rules_by_round.append(set(names))
        if round_:
            self._record(round_, is_last=is_once or not edits)
            round_.close()
        if not edits:
            return chunk.text, []
        try:
            text = apply_edits(chunk.text, edits)
        except RunFailure as overlap:
            raise self._blame(overlap.offset, "has two actions that change the same text") from None
        revision = Revision(edits)
        if round_ and round_.ledger.expected and (corrections := round_.ledger.expected.corrections(text, revision)):
            return apply_edits(text, corrections), [revision, Revision(corrections)]
        return text, [revision]

    def _try_rules(self, rules: RuleSet) -> tuple["Round", list[Edit]]:
        # A run that only renames does not pay for importing all that rules need.
        from .round import Round

        chunk = self.chunk
        # Results are remembered for each table of aliases, so an equal table must be the same object.
        if self._aliases and (self.frame or chunk.aliases.definitions == self._aliases.definitions):
            chunk.aliases = self._aliases
        self._aliases = chunk.aliases
        round_ = Round(chunk, rules, self.job, self.history, self._whole_text, self.end)
        for start in self._failed:
            round_.inference.fail(chunk.op_at(start) if start is not None else None)
        edits = round_.run()
        body = round_.scopes.of(chunk.body)
        self._failed = [None if scope is body else scope.start for scope in round_.inference.failed]
        return round_, edits

    def _rename(self, rules: RuleSet) -> list[Edit]:
        skips, edits = Skips(self.chunk), []
        for rename, edit in rules.renamer.edits(self.chunk.text):
            if not (skips and skips.cover(edit[0], ("rename", rename.old, rename.origin))):
                edits.append(edit)
                self._changes.append((edit[0], rename.name))
        return sorted(edits)

    def _record(self, round_: "Round", *, is_last: bool) -> None:
        # What is said of an op that stays counts only once nothing changes any more, unless it stops the function.
        inferred = [each for each in round_.inference.findings if is_last or each.severity == "error"]
        for finding in round_.settled + round_.standing * is_last + inferred:
            self.findings.append(self._placed(finding))
        if is_last:
            watched = {each.stage.if_disputed for each in self.job.rules.stages if each.stage}
            solved = round_.inference.solutions
            self._undisputed = {name for name in watched & solved.keys() if not solved[name].is_disputed}
        if is_last and self.job.explain and not round_.inference.assumptions:
            self.findings += map(self._placed, round_.inference.notes(self._line_of))
        for offset, notes in round_.notes.items():
            origin, is_written = self.history.origin(offset)
            placed = [self._placed(note) for note in notes]
            if offset in round_.noted_as_applied:
                self.findings += placed[-1:] if is_written else placed
                self._notes[origin] = self._notes.get(origin, []) if is_written else []
            elif not is_written and self._notes.get(origin) != []:
                self._notes[origin] = placed

    def _placed(self, finding: Finding) -> Finding:
        offset, is_written = self.history.origin(finding.offset)
        return finding._replace(offset=offset, length=1 if is_written else finding.length)

    def _blame(self, offset: int, fault: str) -> RunFailure:
        start, name = max((pair for pair in self._changes if pair[0] <= offset), default=self._changes[0])
        return RunFailure(f"rule `{name}` {fault}", start, rule=name)

    def _unsettled(self, first_round: int, reason: str) -> RunFailure:
        names = ", ".join(f"`{name}`" for name in sorted(set().union(*self._rules_by_round[first_round:])))
        help = "add a `where` that the rule's own output fails"
        return RunFailure(f"{reason}: {names}", self._changes[0][0], help)
