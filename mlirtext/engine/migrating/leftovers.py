"""Says why a mention in the IR is still there once no rule applies."""

from ...syntax.diagnostics import Unreadable
from ...syntax.fields import REGION_CONTENT
from ...syntax.tokens import is_group
from ...syntax.tree import Chunk, Op
from .. import patterns
from ..rules import Rule, RuleSet
from ..scope import Scopes
from ..search import Searcher, subjects_at
from ..subject import Outline, Subject
from .completion import GapMatcher, from_name, part_covers, sequence_at
from .mentions import telling_keys

# For an op, or the text that holds a part, why each migration that matched it declined.
Declined = dict[tuple[int, str], str]


class Leftovers:
    def __init__(self, chunk: Chunk, rules: RuleSet, scopes: Scopes, declined: Declined) -> None:
        self.chunk = chunk
        self.rules = rules
        self.scopes = scopes
        self.declined = declined

    def reason(self, name: str, offset: int) -> tuple[Rule, str] | None:
        """The migration that leaves the mention and why, or None if it needs no change."""
        migrations = self.rules.migrations[name]
        op = self.chunk.op_at(offset)
        is_op = op is not None and op.name == name and offset - op.name_start in (0, 1)
        subject = Subject.of(op) if op and is_op else next(iter(subjects_at(self.chunk, offset)), None)
        fitting = [(rule, searcher) for rule, searcher in migrations if subject and (is_op or searcher.pattern.is_part)]
        current = [rule for rule, searcher in fitting if subject and self._is_current(rule, searcher, subject, offset)]
        for rule, _ in fitting:
            reason = self.declined.get((subject.starts[0] if subject else -1, rule.name))
            if reason and rule not in current:
                return rule, reason
        for rule, searcher in () if current else migrations:
            is_retired = rule.migration is not None and name in rule.migration.retired
            if subject and (rule, searcher) in fitting and (subject.starts[0], rule.name) in self.declined:
                continue
            if subject and op and is_op and not searcher.pattern.is_part:
                if is_retired or self._op_is_partway(op, searcher):
                    return rule, max(
                        each.complaint(subject, self.scopes) for owner, each in migrations if owner is rule
                    )[1]
            elif is_retired or (
                subject and searcher.pattern.is_part and self._part_is_partway(subject, searcher, offset)
            ):
                return rule, "it is not in a form that the migration can read"
        return None

    def _is_current(self, rule: Rule, searcher: Searcher, subject: Subject, offset: int) -> bool:
        name = searcher.pattern.root.fragment.name
        if rule.migration is None or name in rule.migration.retired:
            return False
        if searcher.pattern.is_part:
            text, at = _own_text(subject, offset)
            return any(part_covers(form, text, at, self.scopes.aliases) for form in rule.migration.current)
        keys = telling_keys(searcher.pattern.root.fragment)
        question = (rule.name, subject.key)
        if question not in self.rules.current_outlines or "#" in subject.key or "!" in subject.key:
            text = Outline(subject).text
            forms = [from_name(form) for form in rule.migration.current if form.name == name]
            self.rules.current_outlines[question] = any(_matches(form, text, self.scopes, keys) for form in forms)
        return self.rules.current_outlines[question]

    def _op_is_partway(self, op: Op, searcher: Searcher) -> bool:
        fragment = searcher.pattern.root.fragment
        is_same_form = op.is_generic == any(element.text == f'"{op.name}"' for element in fragment.elements)
        own = "".join(self.chunk.text[start:end] for start, end in op.own_spans())
        keys = telling_keys(fragment)
        return is_same_form and not searcher.pattern.links and (not keys or any(key in own for key in keys))

    def _part_is_partway(self, subject: Subject, searcher: Searcher, offset: int) -> bool:
        """Whether the literal has the pattern's bracket after it, and something else inside."""
        elements = searcher.pattern.root.fragment.elements
        text, at = _own_text(subject, offset)
        levels = sequence_at(text, at)
        if len(elements) < 2 or elements[1].kind != patterns.GROUP or not levels:
            return False
        sequence, index = levels[0]
        has_bracket = index + 1 < len(sequence) and is_group(sequence[index + 1][0], elements[1].text)
        return has_bracket and not GapMatcher(text, self.scopes.aliases).match_prefix(elements[:2], sequence, index)


def _matches(form: patterns.Fragment, text: str, scopes: Scopes, telling: tuple[str, ...]) -> bool:
    try:
        return GapMatcher(text, scopes.aliases, telling).match_op(form)
    except Unreadable:
        return False


def _own_text(subject: Subject, offset: int) -> tuple[str, int]:
    """The subject's outline, and where `offset` is in it."""
    regions = subject.op.regions if subject.op else ()
    hidden = sum(region.end - region.start - 2 - len(REGION_CONTENT) for region in regions if region.start < offset)
    return Outline(subject).text, offset - subject.starts[0] - hidden
