"""What rules have done to a chunk and said of it. Offsets are those of the chunk as it was before any rule ran."""

from collections import Counter
from collections.abc import Iterable

from ..ir.edits import History
from ..ir.module import Module
from ..ir.names import Scope
from ..rewrite.change import Finding

# Why migrations declined: by the offset of an op and the migration's name, a reason for each span that matched.
Declined = dict[tuple[int, str], dict[range, str]]


class Report:
    """`findings` are final. Those in `standing` are about ops that no rule has changed so far.

    They become final when their stage settles. If the stage must run again, they are dropped and found anew.
    """

    def __init__(self, history: History) -> None:
        self.history = history
        self.findings: list[Finding] = []
        self.standing: list[Finding] = []
        self.applied: Counter[str] = Counter()
        # The functions that an error has stopped, and those in which no use disputes a fact, by `key`.
        self.stopped: set[int] = set()
        self.undisputed: set[tuple[int, str]] = set()
        # The values whose types disagreed when the chunk had to be read again. See `rewrite/suspects.py`.
        self.suspects: set[tuple[int, str, str, bool]] = set()
        # These two have offsets into the latest text. `changes` has the start and the rule of some recent changes.
        self.declined: Declined = {}
        self.changes: list[tuple[int, str]] = []
        # The name, the offset and the rule of each mention that has been rewritten in a comment.
        self.in_comments: list[tuple[str, int, str]] = []
        self._notes: dict[int, list[Finding]] = {}

    def branch(self) -> "Report":
        """An empty report that knows as much of the functions as this one."""
        report = Report(self.history)
        report.stopped, report.undisputed = set(self.stopped), set(self.undisputed)
        return report

    def merge(self, other: "Report") -> None:
        self.findings += other.findings
        self.standing += other.standing
        self.applied.update(other.applied)
        self.stopped |= other.stopped
        self.undisputed |= other.undisputed
        self.declined |= other.declined
        self.changes += other.changes
        self._notes |= other._notes

    def key(self, module: Module, scope: Scope) -> int:
        """What tells a function from the others, however often the chunk is read again."""
        return -1 if scope is module.body.scope else self.history.origin(scope.start)[0]

    def located(self, findings: Iterable[Finding]) -> list[Finding]:
        origins = ((finding, *self.history.origin(finding.offset)) for finding in findings)
        return [each._replace(offset=offset, length=1 if is_new else each.length) for each, offset, is_new in origins]

    def add_notes(self, notes: list[Finding], *, is_new: bool, is_applied: bool) -> None:
        """For `--explain`. Of an op that changes, the notes up to then count; of one that stays, the last ones."""
        notes = self.located(notes)
        origin = notes[0].offset
        if is_applied:
            self.findings += notes[-1:] if is_new else notes
            self._notes[origin] = self._notes.get(origin, []) if is_new else []
        elif not is_new and self._notes.get(origin) != []:
            self._notes[origin] = notes

    def all_findings(self) -> list[Finding]:
        findings = self.findings + self.standing + [note for notes in self._notes.values() for note in notes]
        return sorted(dict.fromkeys(findings), key=lambda finding: finding.offset)
