"""Gives each mention in a chunk its one outcome, once the rules are done.

The mentions are listed from the original text, by name alone. One is left if a report is about it, and rewritten if a
migration changed it. Any other is still in the text, where `Migrator` has just found that it needs no change.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator

from ...syntax.diagnostics import Unreadable
from ...syntax.filecheck import Line
from ...syntax.tree import Span
from ..ir.skips import Skips
from ..match.roots import subjects_at
from ..rewrite.change import Finding
from .comments import File
from .counts import Mentions, report_of
from .leftovers import own_text
from .recognition import Place, migrations_of
from .trial import Trial
from .witnesses import Witnesses


class Ledger:
    """All offsets are in the original. `line_of` gives the number of an offset's line in the file.

    After `close`, `vetoes` has the rewritten directives that lost a witness: why, by the offset of their content.
    """

    def __init__(self, witnesses: Witnesses, file: File, line_of: Callable[[int], int]) -> None:
        self.vetoes: dict[int, str] = {}
        self._witnesses = witnesses
        self._rules = witnesses.rules
        self._code = witnesses.code
        self._file = file
        self._line_of = line_of
        self._skips = Skips(witnesses.original)
        # The mentions in each op, label, alias or passage, and the lines of each passage.
        self._held: dict[Span, list[tuple[str, int]]] = defaultdict(list)
        self._passages: dict[Span, list[Line]] = {}
        for name, offset in self._rules.mentions.every(self._code):
            self._held[self._holder(offset)].append((name, offset))

    def _holder(self, offset: int) -> Span:
        if line := self._file.comment_at(self._code, offset):
            lines = self._file.lines_around(self._code, line, offset)
            self._passages[span := Span(lines[0].content, lines[-1].end)] = lines
            return span
        spans = self._witnesses.own_spans(offset)
        return Span(spans[0][0], spans[-1][1]) if spans else Span(offset, offset)

    def close(
        self, reports: list[Finding], in_comments: list[tuple[str, int, str]], applied: Collection[str]
    ) -> tuple[Mentions, list[Finding]]:
        """The counts, and more reports. `in_comments` are the mentions in comments that have been rewritten.

        `applied` has the names of the rules that have applied.
        """
        rules = [rule for rule in self._rules.rules if rule.name in applied]
        left = set(map(self._mention_for, reports))
        added = list(self._lost_witnesses(left))
        left.update(map(self._mention_for, added))
        added += self._displaced(left, rules[0].name) if rules else []
        left.update(map(self._mention_for, added))
        edited = Counter((self._holder(offset), name) for name, offset, _ in in_comments)
        self._veto_what_is_left(edited, left)
        renamed = {
            start for _, (start, end, _) in self._rules.renamer.edits(self._code) if self._has_changed(start, end)
        }
        only_migrations = not renamed and all(rule.migration for rule in rules)
        rewritten, current = len(renamed - left), 0
        for holder, mentions in self._held.items():
            for name, offset in mentions:
                if offset in left or offset in renamed:
                    continue
                if holder in self._passages:
                    is_rewritten = edited[holder, name] > 0 or not self._witnesses.now(*holder)
                    edited[holder, name] -= 1
                else:
                    is_rewritten = self._is_rewritten(name, offset, is_alone=len(mentions) == 1 and only_migrations)
                rewritten += is_rewritten
                current += not is_rewritten
        return Mentions(rewritten, current, len(left)), added

    def _veto_what_is_left(self, edited: Counter[tuple[Span, str]], left: set[int]) -> None:
        """No mention is both rewritten and left."""
        for (holder, name), count in edited.items():
            offsets = [offset for each, offset in self._held.get(holder, ()) if each == name]
            if count > sum(offset not in left for offset in offsets) and not left.isdisjoint(offsets):
                self.vetoes.setdefault(holder.start, "its new text would not surely be in the new form")

    def _mention_for(self, report: Finding) -> int:
        """A report points at its mention, at a later token where a match failed, or at the start of what holds it."""
        mentions = self._held.get(self._holder(report.offset), ())
        own = [
            at for name, at in mentions if any(rule.name == report.rule for rule, _ in self._rules.migrations_of(name))
        ]
        return max((at for at in own if at <= report.offset + 1), default=min(own, default=report.offset))

    def _has_changed(self, start: int, end: int) -> bool:
        # What is inserted at the start comes before the offset that `now` starts from.
        start -= start > 0 and self._code[start - 1] in " \t"
        return self._witnesses.now(start, end) != self._code[start:end]

    def _is_rewritten(self, name: str, offset: int, *, is_alone: bool) -> bool:
        witnesses = self._witnesses
        spans = witnesses.own_spans(offset)
        if not any(self._has_changed(*each) for each in spans):
            return False
        if is_alone:
            return True
        # Something else in the op may be what has changed.
        (subject,) = subjects_at(witnesses.original, offset)
        place = Place(*own_text(subject, offset), witnesses.original.aliases)
        try:
            matches = [(forms, forms.as_old(place)) for forms in migrations_of(name, self._rules) if forms.rule.edits]
        except Unreadable:
            return False
        new = "".join(witnesses.now(*each) for each in spans)
        return any(match and not (forms.is_part and match.taken in new) for forms, match in matches)

    def _lost_witnesses(self, left: set[int]) -> Iterator[Finding]:
        """Reports on the directives that no longer match an op that they did."""
        for holder, lines in self._passages.items():
            mentions = self._held.get(holder, ())
            if not lines[0].prefix or any(offset in left for _, offset in mentions):
                continue
            for name, offset in mentions:
                if self._witnesses.changed(name) and (reason := self._lost_witness(holder, name, offset)):
                    if self._witnesses.now(*holder) != self._rules.renamer.renamed(
                        self._code[holder.start : holder.end]
                    ):
                        self.vetoes[holder.start] = reason
                    yield report_of(self._rules.migrations_of(name)[0][0].name, name, offset, reason)
                    break

    def _lost_witness(self, holder: Span, name: str, offset: int) -> str:
        witnesses, directives = self._witnesses, self._file.directives
        if not witnesses.now(*holder) or any(
            self._rules.exempts(self._skips, name, at) for at in (holder.start, offset)
        ):
            return ""
        line = directives.line_at(witnesses.text, witnesses.history.forward(holder.start))
        if line is None or not line.prefix:
            return ""
        old = Trial(self._code, self._passages[holder])
        new = Trial(witnesses.text, directives.with_continuations(witnesses.text, line))
        for witness in witnesses.changed(name):
            if witnesses.still_matches(old, new, witness, holder.end) is False:
                return f"it matches the op on line {self._line_of(witness.offset)}, but not what that becomes"
        return ""

    def _displaced(self, left: set[int], applied: str) -> Iterator[Finding]:
        for lines, op in self._witnesses.displaced(self._file.directives):
            first = lines[0]
            mentions = self._held.get(Span(first.content, lines[-1].end), ())
            if any(offset in left for _, offset in mentions) or self._skips.cover_any(first.content):
                continue
            reason = (
                f"its `-NEXT` will fail, since a new op comes before the one on line {self._line_of(op.name_start)}"
            )
            name, offset = mentions[0] if mentions else (first.prefix + first.suffix, first.head)
            rules = self._rules.migrations_of(name if mentions else op.name)
            yield report_of(rules[0][0].name if rules else applied, name, offset, reason)
