"""The outcomes of the chunks in which no rule ran, and the reports that take a whole file to make."""

from ...syntax.tree import Span
from ..language.rule_set import RuleSet
from ..migrate.counts import Mentions
from ..rewrite.change import Finding
from .outcome import Outcome


def all_current(text: str, rules: RuleSet) -> Mentions:
    """For text that is exempt, or that lacks the literals of every old form."""
    return Mentions(current=len(rules.mentions.every(text)) if rules.has_migrations else 0)


def may_hide_a_key(chunk: str, file: str, rules: RuleSet) -> bool:
    """Whether a comment mentions an op whose old form has a key that only the rest of the file shows."""
    unseen = set(rules.mentions.find(chunk, file)).difference(rules.mentions.find(chunk))
    return any("//" in chunk[chunk.rfind("\n", 0, offset) + 1 : offset] for _, offset in unseen)


def unread(outcome: Outcome, rules: RuleSet) -> Outcome:
    """The outcome of a chunk that stays as it is, with its mentions. If it has failed, its error is their report."""
    if not rules.edits_text:
        return outcome
    from ..migrate.outside import in_unread_text

    mentions, reports = in_unread_text(outcome.text, rules)
    return outcome._replace(findings=outcome.findings + reports * (not outcome.failed), mentions=mentions)


def with_stale_pieces(outcomes: dict[Span, Outcome], text: str, rules: RuleSet) -> dict[Span, Outcome]:
    """Adds the directives that have a piece of a name which has changed in any of the chunks."""
    applied = {name for outcome in outcomes.values() for name in outcome.applied}
    if not (applied and rules.edits_text and ("CHECK" in text or "RUN:" in text)):
        return outcomes
    from ..migrate.outside import stale_pieces

    start, end = min(outcomes).start, max(outcomes).end
    reports = stale_pieces(text[start:end], text, rules, applied)
    if not reports:
        return outcomes
    return {span: _with(outcome, reports, span.start - start, span.end - start) for span, outcome in outcomes.items()}


def _with(outcome: Outcome, reports: list[Finding], start: int, end: int) -> Outcome:
    own = [each._replace(offset=each.offset - start) for each in reports if start <= each.offset < end]
    if not own or outcome.failed:
        return outcome
    findings = sorted(outcome.findings + own, key=lambda each: each.offset)
    return outcome._replace(findings=findings, mentions=outcome.mentions.plus(Mentions(left=len(own))))
