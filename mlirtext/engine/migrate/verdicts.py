"""Decides what becomes of one mention in a comment: it is rewritten, it is fine, or it is left."""

from collections.abc import Iterator
from contextlib import suppress
from enum import IntEnum
from functools import lru_cache

from ...syntax.diagnostics import Unreadable
from ...syntax.lexicon import WILDCARD
from ...tuples import NamedTuple
from ..errors import Decline, Undecided
from ..language.rule_set import RuleSet
from .completion import Completion
from .doubts import may_go_stale
from .drafts import Reported
from .mentions import Ambiguous, Excerpt, Mention, Rewrite
from .recognition import Forms, migrations_of
from .sketch import has_unknowns
from .strength import implies

UNREADABLE = "it is not in a form that the migration can read"
_NEITHER = "it is neither in the old form nor in the new"
_DOUBT = "what it leaves out may be the old form, and then it would fail"
_UNSEEN = "such an op changes in this file, and only the IR can tell whether this line or the next must follow"
_EITHER = "it may be the start of the old form or of the new"


# Each migration of a name, with the text that it looks at.
Candidates = list[tuple[Forms, Excerpt]]


class Age(IntEnum):
    """What a file's unambiguous mentions of one name show: only current forms, nothing, or some old form."""

    CURRENT = 0
    UNKNOWN = 1
    OLD = 2


class Verdict(NamedTuple):
    """`plain` is the passage's new text, and a `reason` means that the mention is left. With neither, it is fine."""

    rule: str = ""
    plain: str | None = None
    reason: str = ""
    # Text that could be in either form gets this verdict only in a file that is at least so old.
    least_age: Age = Age.CURRENT
    # It is fine because it is taken to be in a current form.
    is_current: bool = False
    # It is in the old form, though the rule gives no new text for it.
    is_declined: bool = False
    # The reason is the rule's own, and no doubt about the directive.
    is_objection: bool = False

    @property
    def needs_nothing(self) -> bool:
        return self.plain is None and not self.reason

    @property
    def is_surely_old(self) -> bool:
        return (self.plain is not None or self.is_declined) and self.least_age == Age.CURRENT


_CURRENT = Verdict(is_current=True)


@lru_cache(maxsize=8192)
def judge(mention: Mention, rules: RuleSet, *, is_beside_old: bool = False) -> Verdict:
    """A mention `is_beside_old` if its file has the name in an old form. A directive must then be shown to be safe."""
    verdict = _verdict(mention, rules, is_beside_old)
    # The gaps of the new text may again fit the old form. A second run would then change it again, so it is left.
    if verdict.plain and mention.is_directive and verdict.plain.startswith(mention.name, mention.offset):
        if not any(rules.mentions.find(verdict.plain.replace(WILDCARD, "{"), mention.plain)):
            return verdict
        again = _verdict(mention._replace(plain=verdict.plain), rules, is_beside_old=False)
        if again.plain and again.rule == verdict.rule:
            return verdict._replace(plain=None, reason=str(Undecided()))
    return verdict


def _verdict(mention: Mention, rules: RuleSet, is_beside_old: bool) -> Verdict:
    try:
        candidates = _candidates(mention, rules)
        verdict = _judged(mention, candidates, is_beside_old)
        if is_beside_old and verdict.needs_nothing:
            for forms, excerpt in candidates:
                if may_go_stale(forms, excerpt):
                    return Verdict(forms.rule.name, reason=_DOUBT if forms.is_local else _UNSEEN, least_age=Age.OLD)
        return verdict
    except Unreadable:
        first = migrations_of(mention.name, rules)[0]
        return Verdict(first.rule.name, reason=UNREADABLE, least_age=Age.CURRENT if first.is_retired else Age.OLD)


# An excerpt keeps its matches, for when the mention is judged again beside the old form.
@lru_cache(maxsize=256)
def _candidates(mention: Mention, rules: RuleSet) -> Candidates:
    migrations = migrations_of(mention.name, rules)
    clauses = frozenset().union(*[forms.clauses for forms in migrations])
    kinds = {forms.is_part for forms in migrations}
    excerpts = {is_part: Excerpt(mention, clauses, is_part=is_part) for is_part in kinds}
    candidates = [(forms, excerpts[forms.is_part]) for forms in migrations]
    if False in excerpts and not any(forms.keys for forms in migrations):
        excerpts[False].prefer_a_region([forms for forms in migrations if not forms.is_part])
    # An op that has a retired key is old, even if a type or an attribute of the same name looks current.
    if any(not forms.is_part and forms.shows_a_retired_key(excerpt.known) for forms, excerpt in candidates):
        return [(forms, excerpt) for forms, excerpt in candidates if not forms.is_part]
    return candidates


def _judged(mention: Mention, candidates: Candidates, is_beside_old: bool) -> Verdict:
    """A directive with gaps may fit both forms. The one of which it has more literals is then the likelier."""
    if hidden := _hidden_old_form(candidates) if mention.is_directive else None:
        return Verdict(hidden.rule.name, reason=UNREADABLE)
    wholes = (forms.as_old(excerpt.place) for forms, excerpt in candidates if forms.may_be_shown(excerpt.known))
    shows_old = any(each and each.is_shown for each in wholes)
    if not (shows_old or is_beside_old) and any(_as_current(candidates)):
        return _CURRENT
    as_current = list(_as_current(candidates))
    as_old = [each for forms, excerpt in candidates if (each := forms.as_old(excerpt.place))]
    old_literals = max([each.literals for each in as_old], default=0)
    current_literals = max([each.literals for each in as_current], default=-1)
    is_likely_current = current_literals > old_literals or any(each.is_shown for each in as_current)
    if is_likely_current and not shows_old:
        may_be_old = as_old and mention.is_directive and current_literals <= old_literals
        return _perhaps_cut_short(mention, candidates) if may_be_old else _CURRENT
    rule, outcome = _outcome(candidates)
    if isinstance(outcome, Reported) and shows_old:
        return Verdict(rule, reason=str(outcome), is_objection=True)
    if isinstance(outcome, Rewrite):
        if outcome.plain == mention.plain or (
            as_current and implies(outcome.plain, mention.plain, strictly=outcome.is_whole)
        ):
            return Verdict()
        if not as_current:
            return Verdict(rule, outcome.plain)
        if outcome.is_whole:
            # A directive that both forms satisfy is changed only in a file that has the old form.
            age = Age.OLD if implies(outcome.plain, mention.plain) else Age.UNKNOWN
            # The current form fits only because one of its holes takes a keyword of the old.
            if age == Age.UNKNOWN and current_literals < old_literals and all(each.is_shown for each in as_current):
                age = Age.CURRENT
            return Verdict(rule, outcome.plain, least_age=age if mention.is_directive else Age.CURRENT)
        return Verdict() if is_likely_current else Verdict(rule, reason=_EITHER, least_age=Age.OLD)
    if isinstance(outcome, Undecided) and current_literals <= old_literals and _changes_as_it_stands(candidates):
        return Verdict(rule, reason=str(outcome), is_declined=True)
    is_likely_old = shows_old or isinstance(outcome, Ambiguous) or current_literals < old_literals
    if is_likely_current or (as_current and not (outcome and is_likely_old)):
        # A rule that asks about the op around a dictionary declines here, since there is no IR. Its key still tells.
        is_old = shows_old and not mention.is_directive and bool(outcome and str(outcome))
        is_old &= current_literals < old_literals and any(forms.keys for forms, _ in candidates)
        return Verdict(is_current=True, is_declined=is_old)
    if outcome is None:
        return _unmatched(candidates)
    is_unclear = bool(as_current) or (not shows_old and _starts_as_current(candidates))
    # A directive that has only the start of a part may be about text that goes on in neither form.
    is_begun = not shows_old and all(forms.is_part and not forms.is_retired for forms, _ in candidates)
    age = Age.OLD if is_unclear or is_begun else Age.CURRENT
    return Verdict(rule, reason=str(outcome), least_age=age, is_declined=shows_old and not mention.is_directive)


def readings(mention: Mention, rules: RuleSet) -> Iterator[tuple[str, str]]:
    """Each new text that a directive would get if its gaps were known, and from which migration. Fullest first."""
    for most in (False, True):
        for forms, excerpt in _candidates(mention, rules):
            with suppress(Decline, Unreadable):
                if plain := excerpt.reading(forms, most=most):
                    yield forms.rule.name, plain


def is_surely_current(mention: Mention, rules: RuleSet) -> bool:
    """Whether the mention shows all the literals of a current form."""
    try:
        return judge(mention, rules).is_current and any(
            each.is_shown for each in _as_current(_candidates(mention, rules))
        )
    except Unreadable:
        return False


def _changes_as_it_stands(candidates: Candidates) -> bool:
    """Whether the text is a whole op in an old form, which a rule would change if its gaps held nothing."""
    for forms, excerpt in candidates:
        old = forms.as_old(excerpt.place)
        with suppress(Decline, Unreadable):
            plain = excerpt.reading(forms, most=False) if old and old.is_shown else None
            if plain and not implies(plain, excerpt.mention.plain):
                return True
    return False


def _as_current(candidates: Candidates) -> Iterator[Completion]:
    for forms, excerpt in candidates:
        yield from forms.as_current(excerpt.place)


def _hidden_old_form(candidates: Candidates) -> Forms | None:
    """A migration whose key a directive shows, in text that gaps have made unreadable."""
    for forms, excerpt in candidates:
        is_in_question = forms.keys and not forms.is_part and forms.has_syntax_of(excerpt.place)
        if is_in_question and forms.shows_a_retired_key(excerpt.known + excerpt.after * excerpt.is_broken):
            is_read = not excerpt.is_broken and any(other.as_old(each.place) for other, each in candidates)
            return None if is_read or excerpt.is_prose(forms) else forms
    return None


def _perhaps_cut_short(mention: Mention, candidates: Candidates) -> Verdict:
    """The verdict on a whole op in the new form that is also a start of the old, as when a type is dropped."""
    rule, outcome = _outcome(candidates)
    if isinstance(outcome, Rewrite) and not implies(outcome.plain, mention.plain):
        return Verdict(rule, reason=_EITHER, least_age=Age.OLD)
    return _CURRENT


def _outcome(candidates: Candidates) -> tuple[str, Rewrite | Decline | None]:
    """The name of the migration that decides, and its new text or its reason to decline."""
    rewrites: list[tuple[str, Rewrite]] = []
    declines: list[tuple[str, Decline]] = []
    for forms, excerpt in candidates:
        try:
            rewrite = excerpt.rewrite(forms)
        except (Decline, Unreadable) as declined:
            declines.append((forms.rule.name, declined if isinstance(declined, Decline) else Decline(str(declined))))
            continue
        if rewrite and rewrite.is_whole and not rewrites:
            rewrites.append((forms.rule.name, rewrite))
            break
        rewrites += [(forms.rule.name, rewrite)] if rewrite else []
    # Where a gap hides which migration applies to the IR, they must agree.
    undecided = [pair for pair in declines if isinstance(pair[1], Undecided)]
    for rule, rewrite in [] if undecided else rewrites:
        if all(implies(other.plain, rewrite.plain) for _, other in rewrites):
            return rule, rewrite
    undecided += [(rule, Undecided()) for rule, _ in rewrites]
    reported = [pair for pair in declines if isinstance(pair[1], Reported) and not rewrites]
    return next(iter(reported or undecided or [pair for pair in declines if str(pair[1])] or declines), ("", None))


def _unmatched(candidates: Candidates) -> Verdict:
    """The verdict on text that fits no form."""
    for forms, excerpt in candidates:
        # A part may start with a word of English.
        if forms.is_retired and not (forms.is_part and excerpt.mention.name.isalpha() and excerpt.is_prose(forms)):
            return Verdict(forms.rule.name, reason=UNREADABLE)
        if excerpt.mention.is_directive and not excerpt.is_prose(forms) and forms.is_partway(excerpt.place):
            age = Age.UNKNOWN if excerpt.is_broken or has_unknowns(excerpt.known) else Age.CURRENT
            return Verdict(
                forms.rule.name, reason=_NEITHER, least_age=Age.OLD if _starts_as_current(candidates) else age
            )
    return Verdict()


def _starts_as_current(candidates: Candidates) -> bool:
    """Whether the mention's own line fits a current form. The `-SAME` lines after it may have skipped brackets."""
    for forms, excerpt in candidates:
        mention = excerpt.mention
        end = mention.plain.find("\n", mention.offset)
        if end >= 0 and not any(key in mention.plain[end:] for key in forms.keys):
            line = mention._replace(plain=mention.plain[:end], may_go_on=True)
            start = Excerpt(line, forms.clauses, is_part=forms.is_part)
            if any(forms.as_current(start.place)):
                return True
    return False
