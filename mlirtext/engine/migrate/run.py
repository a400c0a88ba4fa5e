"""Applies migrations to the comments of a chunk, and reports the mentions that are left."""

from ...syntax.passages import Passage
from ..errors import Decline
from ..ir.edits import Edit, Revision
from ..ir.module import Module
from ..language.rule_set import RuleSet
from ..rewrite.change import Finding
from ..rewrite.failures import rule_failure
from .comments import File
from .editing import passage_edits
from .leftovers import Declined, Leftovers
from .sketch import shown


class Migrator:
    """`original` is the chunk before any rule ran, and `end` is where that ends in the file.

    After `run`, `changes` says where each of the `edits` to a comment starts, and whose it is.
    """

    def __init__(self, module: Module, rules: RuleSet, file: File, original: str, end: int) -> None:
        self.module = module
        self.rules = rules
        self.file = file
        self.original = original
        self.end = end
        self.edits: list[Edit] = []
        self.changes: list[tuple[int, str]] = []
        self._left: list[Finding] = []
        self._in_prose: set[int] = set()

    def run(self, declined: Declined) -> list[Finding]:
        """Returns the mentions that are left, if there is no edit."""
        in_ir = self._edit_comments()
        if self.edits:
            return []
        leftovers = Leftovers(self.module, self.rules, declined)
        for name, offset in in_ir:
            if found := leftovers.reason(name, offset):
                self._leave(found[0].name, name, offset, found[1])
        # A rename is about to take such a name away, and no later round would know that the mention was left.
        history, text, renamed = self.module.history, self.module.chunk.text, self.file.renamed
        earlier = [_moved(finding, history.revisions[age:]) for age, finding in renamed.get(history, ())]
        for finding in self._left:
            offset = finding.offset
            if offset not in self._in_prose and any(self.rules.renamer.edits(text[offset : offset + finding.length])):
                renamed.setdefault(history, []).append((len(history.revisions), finding))
        return self._left + earlier

    def _leave(self, rule: str, name: str, offset: int, reason: str) -> None:
        self._left.append(Finding("warning", f"`{rule}` left this `{name}`: {reason}", offset, len(name), rule=rule))

    def _is_skipped(self, name: str, offset: int) -> bool:
        skips = self.module.skips
        return any(skips.cover_text(offset, (each.name, each.origin)) for each, _ in self.rules.migrations[name])

    def _edit_comments(self) -> list[tuple[str, int]]:
        """Returns the mentions that are not in comments."""
        text, file, rules = self.module.chunk.text, self.file, self.rules
        in_ir, done_until = [], 0
        for name, offset in sorted(rules.mentions.find(text, self.original), key=lambda mention: mention[1]):
            if offset < done_until or self._is_skipped(name, offset):
                continue
            line = file.comment_at(text, offset)
            if line is None:
                in_ir.append((name, offset))
                continue
            lines = file.lines_around(text, line, offset)
            if lines[0].content < done_until or self._is_skipped(name, lines[0].content):
                continue
            if not line.prefix:
                self._in_prose.add(offset)
            try:
                verdict = file.verdict(text, lines, name, offset)
            except Exception as error:
                raise rule_failure(error, rules.migrations[name][0][0], offset) from error
            if verdict.reason:
                self._leave(verdict.rule, name, offset, shown(verdict.reason))
            elif verdict.plain is not None:
                try:
                    passage = Passage(text, lines)
                    edits = passage_edits(passage, verdict.plain, file.directives, lambda: file.text[self.end :])
                except Decline as reason:
                    self._leave(verdict.rule, name, offset, str(reason))
                    continue
                if edits:
                    self.edits += edits
                    self.changes.append((offset, verdict.rule))
                    # The directive after an erased one may have been changed too, and waits for the next round.
                    end = edits[-1][1]
                    done_until = end if verdict.plain.strip() else text.find("\n", end - 1) + 1 or len(text)
        return in_ir


def _moved(finding: Finding, revisions: list[Revision]) -> Finding:
    for revision in revisions:
        finding = finding._replace(offset=revision.forward(finding.offset))
    return finding
