"""Rewrites one text: chunk by chunk, reading only those in which a rule's literals occur."""

from collections import Counter
from typing import NamedTuple

from ...syntax.diagnostics import Diagnostic, Locator
from ...syntax.document import chunk_spans, is_on_purpose, marker_is_a_comment, refusal
from ...syntax.garbage import collected_after
from ...syntax.regex import regex
from ...syntax.skeleton import read_chunk
from ...syntax.tree import Span
from ..ir.skips import skips_file
from ..language.rule_set import RuleSet
from ..rewrite.change import Finding
from ..rewrite.failures import fault_in_text
from .fixpoint import Fixpoint, Outcome
from .job import Job, Mapper
from .payloads import GAP, Abridged, Gapped
from .pieces import PIECE_SIZE, rewrite_in_pieces

_LARGE = 1 << 20
_check_line = regex(
    r"//[ \t]*+(?:[A-Z][\w-]*-(?:NEXT|SAME|DAG|NOT|LABEL)|(?>[\w-]*?CHECK)[\w-]*+)(?:\{LITERAL\})?+:"
).search


class Result(NamedTuple):
    """`applied` counts the rewrites of each rule. `failed` is set if some chunk was left for a fault.

    `left` counts the mentions that migrations reported. `breakdowns` are the diagnostics that say why rules failed.
    """

    text: str
    diagnostics: list[Diagnostic]
    applied: dict[str, int]
    failed: bool = False
    left: int = 0
    breakdowns: tuple[Diagnostic, ...] = ()


def rewrite_text(
    text: str,
    rules: RuleSet,
    *,
    explain: bool = False,
    is_test: bool = False,
    mapper: Mapper = map,
    keeps_gaps: bool = False,
) -> Result:
    """With `keeps_gaps`, a changed text may be `Gapped`, which spares a large model's copy."""
    if reason := refusal(text):
        return Result(text, [Diagnostic("error", reason)], {}, failed=True)
    if len(text) > _LARGE and (abridged := Abridged(text)).payloads:
        result = _rewrite(Job(abridged.text, rules, explain=explain, is_test=is_test, is_abridged=True), mapper)
        if not result.failed and not any(GAP in each.message + each.source_line for each in result.diagnostics):
            if result.text == abridged.text:
                return result._replace(text=text)
            gapped = Gapped(result.text)
            gapped.source = abridged
            return result._replace(text=gapped if keeps_gaps else abridged.restored(gapped))
    return _rewrite(Job(text, rules, explain=explain, is_test=is_test), mapper)


def _rewrite(job: Job, mapper: Mapper) -> Result:
    text, rules = job.text, job.rules
    if not (job.is_test or rules.may_apply(text, explain=job.explain)) or skips_file(text):
        return Result(text, [], {})
    # A byte order mark is no part of the first line.
    first = int(text.startswith("\ufeff"))
    spans = [Span(max(first, start), end) for start, end in chunk_spans(text)]
    outcomes = _rewrite_chunks(job, spans, mapper)
    failed = next((span for span, outcome in outcomes.items() if outcome.failed), None)
    if failed and len(spans) > 1 and marker_is_a_comment(text, read_chunk(text, *failed)):
        spans = [Span(first, len(text))]
        outcomes = _rewrite_chunks(job, spans, mapper)

    locator = Locator(text)
    diagnostics = []
    breakdowns: tuple[Diagnostic, ...] = ()
    applied: Counter[str] = Counter()
    for span, outcome in sorted(outcomes.items()):
        applied.update(outcome.applied)
        for severity, message, offset, length, help, rule in outcome.findings:
            diagnostics.append(locator.diagnostic(severity, message, span.start + offset, length, help, rule))
        if outcome.is_breakdown:
            breakdowns += (diagnostics[-1],)
    if any(rule.kind == "rule" and rule.name in applied for rule in rules.rules) and (check := _check_line(text)):
        message = "this file's CHECK lines may need updating"
        diagnostics.append(locator.diagnostic("note", message, check.start(), len(check[0])))
    if applied:
        texts = [outcomes[span].text if span in outcomes else text[span.start : span.end] for span in spans]
        text = "".join([text[0]] * first + texts)
    migrations = {rule.name for rule in rules.rules if rule.migration} if diagnostics else ()
    left = sum(each.severity == "warning" and each.rule in migrations for each in diagnostics)
    has_failed = any(outcome.failed for outcome in outcomes.values())
    return Result(text, diagnostics, dict(applied), has_failed, left, breakdowns)


def _rewrite_chunks(job: Job, spans: list[Span], mapper: Mapper) -> dict[Span, Outcome]:
    text = job.text

    @collected_after
    def rewrite_whole(span: Span) -> Outcome:
        piece = text[span.start : span.end]
        chunk = read_chunk(piece, 0, len(piece))
        if (error := chunk.error) is None:
            fixpoint = Fixpoint(chunk, job, span.end, chunk.code, needs_tree=False)
            outcome = fixpoint.run()
            fixpoint.chunk.discard()
            if not outcome.failed or (error := fault_in_text(read_chunk(piece, 0, len(piece)))) is None:
                return outcome
        if not job.is_test and is_on_purpose(error, piece, 0, len(piece)):
            return Outcome(piece, [], {})
        return Outcome(piece, [Finding("error", error.message, error.offset)], {}, failed=True)

    outcomes, whole = {}, []
    for span in spans:
        if (
            len(spans) > 1
            and not job.is_test
            and not job.rules.may_apply(text[span.start : span.end], explain=job.explain)
        ):
            continue
        if outcome := rewrite_in_pieces(job, span, mapper):
            outcomes[span] = outcome
        else:
            whole.append(span)
    is_much = sum(end - start for start, end in whole) > 4 * PIECE_SIZE
    outcomes.update(zip(whole, (mapper if is_much else map)(rewrite_whole, whole), strict=True))
    return outcomes
