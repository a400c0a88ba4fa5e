"""Rewrites one text: chunk by chunk, reading only those in which a rule's literals occur."""

from collections.abc import Iterator
from itertools import accumulate, pairwise, starmap

from ...dialects.table import using
from ...syntax.diagnostics import Diagnostic, Locator, Unreadable
from ...syntax.document import is_on_purpose, refusal
from ...syntax.garbage import uninterrupted
from ...syntax.hidden import hidden_ops
from ...syntax.regex import regex
from ...syntax.skeleton import read_chunk
from ...syntax.splitting import OtherText, chunk_spans
from ...syntax.tokens import may_have_comments
from ...syntax.tree import Chunk, Span, unmasked
from ...tuples import NamedTuple
from ..ir.edits import apply_edits
from ..ir.payloads import NO_PAYLOADS, Payloads
from ..ir.skips import Skips, skips_file
from ..language.rule_set import RuleSet
from ..migrate.counts import Mentions
from ..rewrite.change import Finding
from .accounting import all_current, may_hide_a_key, unread, with_stale_pieces
from .job import SHORTCUTS, Job, Mapper
from .outcome import Outcome

# Chunks up to this size are shared among workers. A larger one shares out its functions.
_LARGE_CHUNK = 1 << 18

_check_line = regex(
    r"//[ \t]*+(?:[A-Z][\w-]*-(?:NEXT|SAME|DAG|NOT|LABEL)|(?>[\w-]*?CHECK)[\w-]*+)(?:\{LITERAL\})?+:"
).search


class Result(NamedTuple):
    """`applied` counts the rewrites of each rule. `failed` is set if some chunk was left for a fault.

    `mentions` counts what became of those of migrations and renames, and `left` is `mentions.left`.
    `breakdowns` are the diagnostics that say why rules failed.
    """

    text: str
    diagnostics: list[Diagnostic]
    applied: dict[str, int]
    failed: bool = False
    left: int = 0
    breakdowns: tuple[Diagnostic, ...] = ()
    mentions: Mentions = Mentions()


def rewrite_text(
    text: str, rules: RuleSet, *, explain: bool = False, is_test: bool = False, mapper: Mapper = map
) -> Result:
    return with_payloads(*rewrite_without_payloads(text, rules, explain=explain, is_test=is_test, mapper=mapper))


def rewrite_without_payloads(
    text: str, rules: RuleSet, *, explain: bool = False, is_test: bool = False, mapper: Mapper = map
) -> tuple[Result, Payloads]:
    """The result's text has tokens for the payloads. A caller that only writes it spares a large model's copy."""
    if reason := refusal(text):
        return Result(text, [Diagnostic("error", reason)], {}, failed=True), NO_PAYLOADS
    with using(rules.table):
        job = Job(text, rules, mapper, explain=explain, is_test=is_test)
        result = _rewrite(job)
    return (result._replace(text=text), NO_PAYLOADS) if result.text == job.text else (result, job.payloads)


def with_payloads(result: Result, payloads: Payloads) -> Result:
    return result._replace(text=payloads.restored(result.text))


def rewrite_together(chunks: list[str], rules: RuleSet, *, explain: bool = False) -> list[Result]:
    """A result for each of some chunks of one file. Diagnostics are placed in the text of all."""
    job = Job("".join(chunks), rules, map, explain=explain, is_test=False, keeps_payloads=True)
    spans = list(starmap(Span, pairwise(accumulate(map(len, chunks), initial=0))))
    with using(rules.table):
        outcomes, locator = with_stale_pieces(_rewrite_chunks(job, spans), job.text, rules), Locator(job.text)
    results = [_result(job, [span], {span: outcomes[span]}, locator) for span in spans]
    return [each if each.applied else each._replace(text=chunk) for each, chunk in zip(results, chunks, strict=True)]


def _rewrite(job: Job) -> Result:
    text = job.text
    if not job.may_apply(text) or skips_file(text):
        return Result(text, [], {}, mentions=all_current(text, job.rules))
    # A byte order mark is no part of the first line.
    first = int(text.startswith("\ufeff"))
    spans = [span._replace(start=first) if span.start < first else span for span in chunk_spans(text)]
    outcomes = with_stale_pieces(_rewrite_chunks(job, spans), text, job.rules)
    return _result(job, spans, outcomes, Locator(job.payloads.whole))


def _result(job: Job, spans: list[Span], outcomes: dict[Span, Outcome], locator: Locator) -> Result:
    text, rules, payloads = job.text, job.rules, job.payloads
    diagnostics = []
    breakdowns: tuple[Diagnostic, ...] = ()
    applied: dict[str, int] = {}
    mentions = Mentions(*map(sum, zip(*[outcome.mentions for outcome in outcomes.values()], strict=True)))
    for span, outcome in sorted(outcomes.items()):
        for name, count in outcome.applied.items():
            applied[name] = applied.get(name, 0) + count
        for severity, message, offset, length, help, rule in outcome.findings:
            start, end = (payloads.offset_in_whole(span.start + at) for at in (offset, offset + length))
            diagnostics.append(locator.diagnostic(severity, payloads.restored(message), start, end - start, help, rule))
        if outcome.is_breakdown:
            breakdowns += (diagnostics[-1],)
    has_changed_ops = any(rule.kind == "rule" and rule.name in applied for rule in rules.rules)
    if has_changed_ops and may_have_comments(text) and (check := _check_line(text)):
        message = "this file's CHECK lines may need updating"
        diagnostics.append(locator.diagnostic("note", message, payloads.offset_in_whole(check.start()), len(check[0])))
    if applied:
        texts = [outcomes[span].text if span in outcomes else text[span.start : span.end] for span in spans]
        text = "".join(["\ufeff"] * text.startswith("\ufeff") + texts)
    has_failed = any(outcome.failed for outcome in outcomes.values())
    return Result(text, diagnostics, applied, has_failed, mentions.left, breakdowns, mentions)


def _rewrite_chunks(job: Job, spans: list[Span]) -> dict[Span, Outcome]:
    text = job.text

    def outcome_of(span: Span) -> Outcome:
        piece = text[span.start : span.end]
        if len(spans) > 1 and not job.may_apply(piece):
            return Outcome(piece, [], {}, mentions=all_current(piece, job.rules))
        return rewrite_one(span, piece)

    @uninterrupted
    def rewrite_one(span: Span, piece: str) -> Outcome:
        if isinstance(span, OtherText):
            return unread(
                Outcome(piece, [Finding("note", "this part is not MLIR, and stays as it is", 0)], {}), job.rules
            )
        chunk = read_chunk(piece, 0, len(piece))
        if (error := chunk.error) is None:
            if renamed := _only_renamed(chunk, job.rules):
                return renamed
            from .chunks import rewrite_chunk

            outcome = rewrite_chunk(chunk, job, span.start)
            if chunk.doubts or chunk.lone_names or chunk.wrapped:
                outcome.findings.extend(hidden_from(job.rules, chunk))
            if not outcome.failed or (error := fault_in_text(chunk)) is None:
                return unread(outcome, job.rules) if outcome.failed else outcome
        if not job.is_test and is_on_purpose(error, piece, 0, len(piece)):
            return unread(Outcome(piece, [], {}), job.rules)
        return unread(Outcome(piece, [Finding("error", error.message, error.offset)], {}, failed=True), job.rules)

    small = [span for span in spans if span.end - span.start <= _LARGE_CHUNK]
    is_much = len(text) > _LARGE_CHUNK and sum(end - start for start, end in small) > _LARGE_CHUNK
    outcomes = dict(zip(small, (job.mapper if is_much else map)(outcome_of, small), strict=True))
    outcomes = {span: outcomes.get(span) or outcome_of(span) for span in spans}
    # In a file with an old form, a directive may hide in a gap the key that only another chunk shows.
    if job.rules.has_migrations and any(each.applied or each.mentions.left for each in outcomes.values()):
        job.has_old_form = True
        for span in spans if len(spans) > 1 else ():
            if outcomes[span].mentions.current and may_hide_a_key(text[span.start : span.end], text, job.rules):
                outcomes[span] = outcome_of(span)
    return outcomes


def _only_renamed(chunk: Chunk, rules: RuleSet) -> Outcome | None:
    """The outcome, if one round of renames is all that there is to do. That takes no IR and no stages."""
    renamer = rules.renamer
    if rules.rules or rules.target or not renamer.keeps_structure or "renames alone" not in SHORTCUTS:
        return None
    found = list(renamer.edits(chunk.code, Skips(chunk)))
    text = apply_edits(chunk.code, sorted([edit for _, edit in found]))
    if renamer.applies(text):
        return None
    applied: dict[str, int] = {}
    for rename, _ in found:
        applied[rename.name] = applied.get(rename.name, 0) + 1
    return Outcome(unmasked(text), [], applied, mentions=Mentions(rewritten=len(found)))


def hidden_from(rules: RuleSet, chunk: Chunk) -> Iterator[Finding]:
    """A finding for each name that a rule looks for, and that was not read as an op but may be one.

    Migrations report what they leave by themselves.
    """
    skips = Skips(chunk)
    for name, start, end, reason in hidden_ops(chunk):
        for rule, searchers in rules.by_name[name]:
            is_meant = not rule.migration and any(each.name == name for each in searchers)
            if is_meant and not skips.cover(start, (rule.name, rule.origin)):
                message = f"`{rule.name}` was not tried on `{name}`, which {reason}"
                yield Finding("warning" if rule.edits else "note", message, start, end - start, rule=rule.name)
                break


def fault_in_text(chunk: Chunk) -> Unreadable | None:
    """After a failure: brackets that the skeleton let pass, and for which no rule is to blame."""
    from ...syntax.checks import mismatched_brackets

    return next((Unreadable(fault.message, fault.offset) for fault in mismatched_brackets(chunk)), None)
