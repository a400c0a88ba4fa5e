"""Judges a mention that is still in the IR once no rule applies. It is left, unless it is shown to need no change."""

from ...syntax.diagnostics import Unreadable
from ...syntax.fields import REGION_CONTENT
from ...tuples import NamedTuple
from ..errors import Objection
from ..ir.module import Module
from ..ir.subject import Outline, Subject
from ..ir.view import View
from ..language.rule_set import RuleSet
from ..match.roots import subjects_at
from .near_misses import miss
from .recognition import Forms, Place, migrations_of
from .verdicts import UNREADABLE

_ONLY_NAMED = "a string or an attribute names it, and there only you can tell what should take its place"

# For an op, or the text that holds a part, why each migration declined each stretch that it matched.
Declined = dict[tuple[int, str], dict[range, str]]


class Left(NamedTuple):
    """Which migration leaves a mention and why. The report points at `offset`, or else at the mention."""

    rule: str
    reason: str
    offset: int | None = None
    length: int = 0


class Leftovers:
    def __init__(self, module: Module, rules: RuleSet, declined: Declined) -> None:
        self.module = module
        self.chunk = module.chunk
        self.rules = rules
        self.declined = declined

    def left(self, name: str, offset: int) -> Left | None:
        """None if the mention needs no change."""
        if "." not in name and self.chunk.text.endswith(("#", "!"), 0, offset):
            return None  # An alias may be called like a type.
        migrations = migrations_of(name, self.rules)
        for subject in subjects_at(self.chunk, offset):
            op = subject.op
            is_op = op is not None and op.name == name and offset - op.name_start in (0, 1)
            if fitting := [forms for forms in migrations if is_op or forms.is_part]:
                return self._left_among(fitting, subject, offset)
        # The name is in a string or an attribute, where it stays right for as long as the op has it.
        return next((Left(forms.rule.name, _ONLY_NAMED) for forms in migrations if forms.is_retired), None)

    def _left_among(self, migrations: list[Forms], subject: Subject, offset: int) -> Left | None:
        reasons = {forms: self._why_declined(forms, subject, offset) for forms in migrations}
        for forms, reason in reasons.items():
            if reason and (isinstance(reason, Objection) or not self._is_current(forms, subject, offset)):
                return Left(forms.rule.name, reason)
        # A pattern that has matched, and declined without a reason, says that it is not about this text.
        unmatched = [forms for forms, reason in reasons.items() if reason is None and forms.may_be_partway]
        if not unmatched:
            return None
        is_current = any(self._is_current(forms, subject, offset) for forms in migrations)
        if is_current and not any(self._only_a_repeat_differs(forms, subject, offset) for forms in unmatched):
            return None
        place = self._place(subject, offset)
        misses = [(forms, miss(forms, place)) for forms in unmatched]
        near = [
            (forms, found)
            for forms, found in misses
            if forms.is_retired or forms.is_partway(place) or (found and forms.is_old_part(found.words))
        ]
        if not near:
            return None
        # A pattern whose root fits has come furthest.
        forms, found = max(near, key=lambda pair: len(pair[1].words) if pair[1] else 0 if pair[0].is_part else 1 << 30)
        if not forms.has_syntax_of(place):
            return Left(
                forms.rule.name, f"the migration is not for its {'generic' if place.is_quoted else 'custom'} form"
            )
        if found and found.words:
            at = subject.offset(Outline(subject).anchor(min(found.offset, len(place.text) - 1)))
            return Left(forms.rule.name, found.complaint, at, min(found.length, subject.starts[-2] - at))
        if found or forms.is_part:
            return Left(forms.rule.name, UNREADABLE)
        # The op itself fits, so the fault is in the ops that go with it, or in a repeated hole.
        assert subject.op is not None
        op = self.module.op_for(subject.op)
        return Left(forms.rule.name, forms.searcher.complaint(op, View(self.module, op))[1])

    def _why_declined(self, forms: Forms, subject: Subject, offset: int) -> str | None:
        """An op may hold several parts, and an objection to one says nothing of the others."""
        reasons = self.declined.get((subject.starts[0], forms.rule.name), {})
        own = (reason for extent, reason in reasons.items() if offset in extent)
        return next(own, next(map(str, reasons.values()), None))

    def _is_current(self, forms: Forms, subject: Subject, offset: int) -> bool:
        question = (forms.rule.name, subject.key + subject.details())
        answer = None if forms.is_part else self.rules.current_outlines.get(question)
        if answer is None or (not answer and self.module.aliases.definitions):
            try:
                answer = any(forms.as_current(self._place(subject, offset)))
            except Unreadable:
                answer = False
            if not forms.is_part:
                self.rules.current_outlines[question] = answer
        return answer

    def _only_a_repeat_differs(self, forms: Forms, subject: Subject, offset: int) -> bool:
        """Whether an op has all of the old form's literals, some of which the holes of a current one would take."""
        if forms.is_part or not forms.repeats_a_hole:
            return False
        place = self._place(subject, offset)
        old = forms.as_old(place)
        current = [each.literals for each in forms.as_current(place)]
        return bool(old and current and old.literals > max(current))

    def _place(self, subject: Subject, offset: int) -> Place:
        return Place(*own_text(subject, offset), self.module.aliases)


def own_text(subject: Subject, offset: int) -> tuple[str, int]:
    """The subject's outline, and where `offset` is in it."""
    regions = subject.op.regions if subject.op else ()
    hidden = sum(region.end - region.start - 2 - len(REGION_CONTENT) for region in regions if region.start < offset)
    return Outline(subject).text, offset - subject.starts[0] - hidden
