"""Decides what becomes of one mention in a comment: it is rewritten, it is fine, or it is left."""

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from ...syntax.diagnostics import Unreadable
from ...syntax.lexicon import WILDCARD
from ..errors import Decline, Undecided
from ..language.rule_set import RuleSet
from .doubts import may_go_stale
from .drafts import Reported
from .mentions import Disputed, Excerpt, Mention, Rewrite, implies
from .recognition import Forms, migrations_of
from .sketch import has_unknowns

UNREADABLE = "it is not in a form that the migration can read"
_NEITHER = "it is neither in the old form nor in the new"
_DOUBT = "what it leaves out may be the old form, and then it would fail"
_UNSEEN = "such an op changes in this file, and only the IR can tell whether this line or the next must follow"
_EITHER = "it may be the start of the old form or of the new"


# Each migration of a name, with the text that it looks at.
Readings = list[tuple[Forms, Excerpt]]


class Age(IntEnum):
    """What the sure mentions of one name in a file show: only new forms, nothing, or some old form."""

    CURRENT = 0
    UNKNOWN = 1
    OLD = 2


class Verdict(NamedTuple):
    """`plain` is the passage's new text, and a `reason` means that the mention is left. With neither, it is fine.

    Text that could be in either form gets its verdict only in a file of at least the age `needs`.
    An op that `is_declined` is in the old form, though no text can be given for it.
    """

    rule: str = ""
    plain: str | None = None
    reason: str = ""
    needs: Age = Age.CURRENT
    is_surely_new: bool = False
    is_declined: bool = False

    @property
    def is_surely_old(self) -> bool:
        return (self.plain is not None or self.is_declined) and self.needs == Age.CURRENT


@lru_cache(maxsize=8192)
def judge(mention: Mention, rules: RuleSet) -> Verdict:
    verdict = _verdict(mention, rules)
    # A gap may hide the old form anew in whatever the rule writes.
    if verdict.plain and mention.is_directive and verdict.plain.startswith(mention.name, mention.offset):
        if not any(rules.mentions.find(verdict.plain.replace(WILDCARD, "{"), mention.plain)):
            return verdict
        again = _verdict(mention._replace(plain=verdict.plain, is_beside_old=False), rules)
        if again.plain and again.rule == verdict.rule:
            return verdict._replace(plain=None, reason=str(Undecided()))
    return verdict


def _verdict(mention: Mention, rules: RuleSet) -> Verdict:
    migrations = migrations_of(mention.name, rules)
    try:
        clauses = frozenset().union(*(forms.clauses for forms in migrations))
        kinds = {forms.is_part for forms in migrations}
        excerpts = {is_part: Excerpt(mention, clauses, is_part=is_part) for is_part in kinds}
        readings = [(forms, excerpts[forms.is_part]) for forms in migrations]
        # That a part of an op is current says nothing of the op's dictionary.
        if any(not forms.is_part and forms.shows_a_retired_key(excerpt.known) for forms, excerpt in readings):
            readings = [(forms, excerpt) for forms, excerpt in readings if not forms.is_part]
        verdict = _judged(mention, readings)
        if mention.is_directive and mention.is_beside_old and not verdict.rule:
            for forms, excerpt in readings:
                if may_go_stale(forms, excerpt):
                    return Verdict(forms.rule.name, reason=_DOUBT if forms.is_local else _UNSEEN, needs=Age.OLD)
        return verdict
    except Unreadable:
        first = migrations[0]
        return Verdict(first.rule.name, reason=UNREADABLE, needs=Age.CURRENT if first.is_retired else Age.OLD)


def _judged(mention: Mention, readings: Readings) -> Verdict:
    if hidden := _hidden_old_form(readings) if mention.is_directive else None:
        return Verdict(hidden.rule.name, reason=UNREADABLE)
    as_current = [each for forms, excerpt in readings for each in forms.as_current(excerpt.place)]
    shows_current = any(each.is_shown for each in as_current)
    wholes = (forms.as_old(excerpt.place) for forms, excerpt in readings if forms.may_be_shown(excerpt.known))
    shows_old = any(each and each.is_shown for each in wholes)
    if as_current and not (shows_old or mention.is_beside_old):
        return Verdict(is_surely_new=shows_current)
    as_old = [each for forms, excerpt in readings if (each := forms.as_old(excerpt.place))]
    most_old = max((each.literals for each in as_old), default=0)
    is_likely_current = shows_current or any(each.literals > most_old for each in as_current)
    if is_likely_current and not shows_old:
        if as_old and mention.is_directive and all(each.literals <= most_old for each in as_current):
            return _perhaps_cut_short(mention, readings)
        return Verdict(is_surely_new=shows_current)
    rule, outcome = _outcome(readings)
    if isinstance(outcome, Reported) and shows_old:
        return Verdict(rule, reason=str(outcome))
    if isinstance(outcome, Rewrite):
        if outcome.plain == mention.plain or (
            as_current and implies(outcome.plain, mention.plain, strictly=outcome.is_whole)
        ):
            return Verdict()
        if not as_current:
            return Verdict(rule, outcome.plain)
        if outcome.is_whole:
            # A directive that both forms satisfy is changed only where the old form is about.
            needs = Age.OLD if implies(outcome.plain, mention.plain) else Age.UNKNOWN
            # The new form fits only because one of its holes takes a keyword of the old.
            if needs == Age.UNKNOWN and all(each.is_shown and each.literals < most_old for each in as_current):
                needs = Age.CURRENT
            return Verdict(rule, outcome.plain, needs=needs if mention.is_directive else Age.CURRENT)
        return Verdict() if is_likely_current else Verdict(rule, reason=_EITHER, needs=Age.OLD)
    is_likely_old = shows_old or isinstance(outcome, Disputed) or all(each.literals < most_old for each in as_current)
    if is_likely_current or (as_current and not (outcome and is_likely_old)):
        # A rule that asks about the op around a dictionary gets no answer here, but the form speaks for itself.
        is_old = shows_old and not mention.is_directive and bool(outcome and str(outcome))
        is_old &= all(each.literals < most_old for each in as_current) and any(forms.keys for forms, _ in readings)
        return Verdict(is_surely_new=shows_current, is_declined=is_old)
    if outcome is None:
        return _unmatched(readings)
    is_unclear = bool(as_current) or (not shows_old and _starts_as_current(readings))
    # A part that is only begun need not go on as either form does.
    is_begun = not shows_old and all(forms.is_part and not forms.is_retired for forms, _ in readings)
    needs = Age.OLD if is_unclear or is_begun else Age.CURRENT
    return Verdict(rule, reason=str(outcome), needs=needs, is_declined=shows_old and not mention.is_directive)


def _hidden_old_form(readings: Readings) -> Forms | None:
    """A migration whose key a directive shows, in text that gaps have made unreadable."""
    for forms, excerpt in readings:
        is_in_question = forms.keys and not forms.is_part and forms.is_generic == excerpt.place.is_quoted
        if is_in_question and forms.shows_a_retired_key(excerpt.known + excerpt.after * excerpt.is_broken):
            is_read = not excerpt.is_broken and any(other.as_old(each.place) for other, each in readings)
            return None if is_read or excerpt.is_prose(forms) else forms
    return None


def _perhaps_cut_short(mention: Mention, readings: Readings) -> Verdict:
    """The verdict on a whole op in the new form that is also a start of the old, as when a type is dropped."""
    rule, outcome = _outcome(readings)
    if isinstance(outcome, Rewrite) and not implies(outcome.plain, mention.plain):
        return Verdict(rule, reason=_EITHER, needs=Age.OLD)
    return Verdict(is_surely_new=True)


def _outcome(readings: Readings) -> tuple[str, Rewrite | Decline | None]:
    """The migration that speaks for the mention, and what it makes of it."""
    rewrites: list[tuple[str, Rewrite]] = []
    declines: list[tuple[str, Decline]] = []
    for forms, excerpt in readings:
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


def _unmatched(readings: Readings) -> Verdict:
    for forms, excerpt in readings:
        if forms.is_retired:
            return Verdict(forms.rule.name, reason=UNREADABLE)
        if excerpt.mention.is_directive and not excerpt.is_prose(forms) and forms.is_partway(excerpt.place):
            needs = Age.UNKNOWN if excerpt.is_broken or has_unknowns(excerpt.known) else Age.CURRENT
            return Verdict(forms.rule.name, reason=_NEITHER, needs=Age.OLD if _starts_as_current(readings) else needs)
    return Verdict()


def _starts_as_current(readings: Readings) -> bool:
    """Whether the mention's line may be current, and only `-SAME` lines, which may skip brackets, speak against it."""
    for forms, excerpt in readings:
        mention = excerpt.mention
        end = mention.plain.find("\n", mention.offset)
        if end >= 0 and not any(key in mention.plain[end:] for key in forms.keys):
            line = mention._replace(plain=mention.plain[:end], may_go_on=True)
            start = Excerpt(line, forms.clauses, is_part=forms.is_part)
            if any(forms.as_current(start.place)):
                return True
    return False
