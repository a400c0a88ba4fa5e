"""Says why a mention in the IR is still there once no rule applies."""

from ...syntax.diagnostics import Unreadable
from ...syntax.fields import REGION_CONTENT
from ..errors import Objection
from ..ir.module import Module
from ..ir.subject import Outline, Subject
from ..ir.view import View
from ..language.rule_set import RuleSet
from ..match.search import subjects_at
from ..rewrite.rule import Rule
from .recognition import Forms, Place, migrations_of
from .verdicts import UNREADABLE

# For an op, or the text that holds a part, why each migration declined each stretch that it matched.
Declined = dict[tuple[int, str], dict[range, str]]


class Leftovers:
    def __init__(self, module: Module, rules: RuleSet, declined: Declined) -> None:
        self.module = module
        self.chunk = module.chunk
        self.rules = rules
        self.declined = declined

    def reason(self, name: str, offset: int) -> tuple[Rule, str] | None:
        """The migration that leaves the mention and why, or None if it needs no change."""
        if "." not in name and self.chunk.text.endswith(("#", "!"), 0, offset):
            return None  # An alias may be called like a type.
        migrations = migrations_of(name, self.rules)
        for subject in subjects_at(self.chunk, offset):
            op = subject.op
            is_op = op is not None and op.name == name and offset - op.name_start in (0, 1)
            if fitting := [forms for forms in migrations if is_op or forms.is_part]:
                return self._reason_among(fitting, subject, offset)
        return next(((forms.rule, UNREADABLE) for forms in migrations if forms.is_retired), None)

    def _reason_among(self, migrations: list[Forms], subject: Subject, offset: int) -> tuple[Rule, str] | None:
        reasons = {forms: self._why_declined(forms, subject, offset) for forms in migrations}
        for forms, reason in reasons.items():
            if reason and (isinstance(reason, Objection) or not self._is_current(forms, subject, offset)):
                return forms.rule, reason
        # A pattern that has matched, and declined without a reason, has nothing to report.
        unmatched = [forms for forms, reason in reasons.items() if reason is None and forms.may_be_partway]
        if not unmatched or any(self._is_current(forms, subject, offset) for forms in migrations):
            return None
        place = self._place(subject, offset)
        for forms in unmatched:
            if forms.is_retired or forms.is_partway(place):
                if forms.is_part:
                    return forms.rule, UNREADABLE
                alternatives = [each.searcher for each in migrations if each.rule is forms.rule]
                assert subject.op is not None
                op = self.module.op_for(subject.op)
                return forms.rule, max(each.complaint(op, View(self.module, op)) for each in alternatives)[1]
        return None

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

    def _place(self, subject: Subject, offset: int) -> Place:
        return Place(*own_text(subject, offset), self.module.aliases)


def own_text(subject: Subject, offset: int) -> tuple[str, int]:
    """The subject's outline, and where `offset` is in it."""
    regions = subject.op.regions if subject.op else ()
    hidden = sum(region.end - region.start - 2 - len(REGION_CONTENT) for region in regions if region.start < offset)
    return Outline(subject).text, offset - subject.starts[0] - hidden
