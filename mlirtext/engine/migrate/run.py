"""Applies migrations to the comments of a chunk, and reports the mentions that are left."""

from collections.abc import Container, Mapping
from functools import cached_property

from ...syntax.filecheck import Line
from ...syntax.passages import Passage
from ...syntax.tree import Chunk
from ..errors import Decline
from ..ir.edits import Edit, Revision
from ..ir.module import Module
from ..language.rule_set import RuleSet
from ..rewrite.change import Finding
from ..rewrite.failures import rule_failure
from .comments import File
from .counts import report_of
from .editing import passage_edits
from .evidence import Evidence
from .leftovers import Declined, Left, Leftovers
from .sketch import shown
from .verdicts import Verdict
from .witnesses import Witnesses


class Migrator:
    """`original` is the chunk before any rule ran, and `end` is where that ends in the file.

    The passages that start at the offsets in `vetoes`, in the original, are left for those reasons.
    After `run`, `changes` has the name, the offset and the rule of each mention that the `edits` rewrite.
    """

    def __init__(
        self, module: Module, rules: RuleSet, file: File, original: Chunk, end: int, vetoes: Mapping[int, str]
    ) -> None:
        self.module = module
        self.rules = rules
        self.file = file
        self.original = original
        self.end = end
        self.vetoes = vetoes
        self.edits: list[Edit] = []
        self.changes: list[tuple[str, int, str]] = []
        self._left: list[Finding] = []
        # Those of the reports that are about a name which a rename is about to take away.
        self._renamed: list[Finding] = []

    def run(self, declined: Declined, applied_to_ir: Container[str]) -> list[Finding]:
        """Returns the mentions that are left, if there is no edit."""
        self._applied_to_ir = applied_to_ir
        self._leftovers = Leftovers(self.module, self.rules, declined)
        in_ir = self._edit_comments()
        if self.edits:
            return []
        for name, offset in in_ir:
            if left := self._leftovers.left(name, offset):
                self._leave(name, offset, left)
        # No later round would know that a mention which has since been renamed was left.
        history, renamed = self.module.history, self.file.renamed
        earlier = [_moved(finding, history.revisions[age:]) for age, finding in renamed.get(history, ())]
        for finding in self._renamed:
            renamed.setdefault(history, []).append((len(history.revisions), finding))
        return self._left + earlier

    def _leave(self, name: str, offset: int, left: Left, *, is_prose: bool = False) -> None:
        report = report_of(left.rule, name, offset if left.offset is None else left.offset, left.reason, left.length)
        self._left.append(report)
        if not is_prose and any(self.rules.renamer.edits(name)):
            self._renamed.append(report)

    def _edit_comments(self) -> list[tuple[str, int]]:
        """Returns the mentions that are not in comments."""
        text, file, rules, skips = self.module.chunk.text, self.file, self.rules, self.module.skips
        in_ir, done_until = [], 0
        for name, offset in list(rules.mentions.find(text, file.text if file.has_old_form else self.original.code)):
            if offset < done_until or rules.exempts(skips, name, offset):
                continue
            line = file.comment_at(text, offset)
            if line is None:
                in_ir.append((name, offset))
                continue
            lines = file.lines_around(text, line, offset)
            if lines[0].content < done_until or rules.exempts(skips, name, lines[0].content):
                continue
            try:
                verdict = self._verdict(lines, name, offset)
            except Exception as error:
                raise rule_failure(error, rules.migrations_of(name)[0][0], offset) from error
            if verdict.reason:
                self._leave(name, offset, Left(verdict.rule, shown(verdict.reason)), is_prose=not line.prefix)
            elif verdict.plain is not None:
                try:
                    edits = self._edits(lines, verdict.plain)
                except Decline as reason:
                    self._leave(name, offset, Left(verdict.rule, str(reason)), is_prose=not line.prefix)
                    continue
                if edits:
                    self.edits += edits
                    self.changes.append((name, offset, verdict.rule))
                    # The directive after an erased one may have been changed too, and waits for the next round.
                    end = edits[-1][1]
                    done_until = end if verdict.plain.strip() else text.find("\n", end - 1) + 1 or len(text)
        return in_ir

    def _edits(self, lines: list[Line], plain: str) -> list[Edit]:
        passage = Passage(self.module.chunk.text, lines)
        return passage_edits(passage, plain, self.file.directives, lambda: self.file.text[self.end :])

    def _verdict(self, lines: list[Line], name: str, offset: int) -> Verdict:
        verdict = self.file.verdict(self.module.chunk.text, lines, name, offset)
        if not lines[0].prefix:
            return verdict
        if verdict.reason and lines[0].suffix != "-NOT" and not verdict.is_objection:
            verdict = self._evidence.settled(lines, name, offset) or verdict
        if verdict.plain is None:
            return verdict
        reason = self.vetoes.get(self.module.history.origin(lines[0].content)[0]) if self.vetoes else None
        if not reason and not any(rule.name in self._applied_to_ir for rule, _ in self.rules.migrations_of(name)):
            reason = self._evidence.against(lines, name, verdict.plain)
        return Verdict(verdict.rule, reason=reason) if reason else verdict

    @cached_property
    def _evidence(self) -> Evidence:
        witnesses = Witnesses(self.original, self.module.chunk.text, self.module.history, self.rules)
        return Evidence(witnesses, self.module.chunk, self.file, self._leftovers, self._edits)


def _moved(finding: Finding, revisions: list[Revision]) -> Finding:
    for revision in revisions:
        finding = finding._replace(offset=revision.forward(finding.offset))
    return finding
