"""Applies rules to the MLIR in a host file, and leaves its other bytes."""

from collections import Counter
from collections.abc import Iterator
from functools import partial, reduce
from itertools import accumulate

from ..engine.driver.files import Result, rewrite_together
from ..engine.errors import Decline
from ..engine.ir.edits import Edit, apply_edits
from ..engine.language.rule_set import RuleSet
from ..engine.migrate.counts import Mentions
from ..syntax.diagnostics import Diagnostic, Locator, Unreadable
from ..syntax.document import refusal
from ..syntax.regex import regex
from .excerpts import changed_lines
from .pieces import AllComments, Piece, pieces_of
from .reading import may_apply, read_host
from .unseen import unseen_mentions

_skips_file = regex(r"mlirtext:[ \t]*+skip-file").search


def rewrite_host(kind: str, text: str, rules: RuleSet, *, explain: bool = False) -> Result:
    if not may_apply(rules, text) or _skips_file(text):
        return Result(text, [], {})
    if reason := refusal(text):
        return Result(text, [Diagnostic("error", reason)], {}, failed=True)
    locator = Locator(text)
    try:
        host = read_host(kind, text)
    except Unreadable as error:
        return Result(text, [locator.diagnostic("error", error.message, error.offset)], {}, failed=True)

    chunks: list[AllComments | Piece] = [AllComments([each for each in host.excerpts if each.role == "comments"])]
    for excerpt in host.excerpts:
        if excerpt.role == "ir":
            chunks += pieces_of(excerpt, partial(rules.may_apply, explain=explain))
        elif excerpt.role == "span":
            # In a sentence an op is often only named or begun, as it is in a comment.
            chunks += pieces_of(excerpt, lambda _: False)
    codes = [chunk.code for chunk in chunks]
    line_starts = list(accumulate([len(line) + 1 for line in "".join(codes).split("\n")], initial=0))
    edits: list[Edit] = []
    results = [unseen_mentions(text, host, rules)]
    for chunk, start, result in zip(
        chunks, accumulate(map(len, codes), initial=0), rewrite_together(codes, rules, explain=explain), strict=False
    ):
        diagnostics = []
        for each in result.diagnostics:
            offset = max(0, line_starts[each.line - 1] + each.column - 1 - start)
            first, last = chunk.host_span(offset, offset + each.length)
            message = chunk.shown(each.message)
            diagnostics.append(locator.diagnostic(each.severity, message, first, last - first, each.help, each.rule))
        result = result._replace(diagnostics=diagnostics)
        if result.text != chunk.code:
            try:
                _check_that_it_is_sure(chunk, result, rules)
                edits += list(chunk.host_edits(result.text))
            except Decline as reason:
                result = _left(chunk, result, str(reason), locator)
        results.append(result)
    return _merged(apply_edits(text, sorted(edits, key=lambda edit: edit[:2])), results)


def _check_that_it_is_sure(chunk: AllComments | Piece, result: Result, rules: RuleSet) -> None:
    if isinstance(chunk, AllComments) or chunk.fragment.is_whole:
        return
    # Such a rule goes by an op's uses and neighbours, and some may be in what is left out.
    for rule in rules.rules:
        if rule.migration is None and rule.name in result.applied:
            raise Decline(f"`{rule.name}` is not a migration, and so needs the whole of the IR")
    longer = chunk.fragment.with_longer_lists()
    if longer != chunk.code and not chunk.fragment.agrees(result.text, rewrite_together([longer], rules)[0].text):
        raise Decline("the result depends on how many members a placeholder or a `...` stands for")


def _left(chunk: AllComments | Piece, result: Result, reason: str, locator: Locator) -> Result:
    """The result with a warning in the place of each change."""
    warnings = list(_warnings(chunk, result, reason, locator))
    rewritten, current, left = result.mentions
    mentions = Mentions(0, current, left + rewritten)
    return result._replace(diagnostics=result.diagnostics + warnings, applied={}, mentions=mentions)


def _warnings(chunk: AllComments | Piece, result: Result, reason: str, locator: Locator) -> Iterator[Diagnostic]:
    rule = next(iter(result.applied))
    for start, end, new in changed_lines(chunk.code, result.text):
        old = chunk.code[start:end].partition("\n")[0]
        first, last = chunk.host_span(start + len(old) - len(old.lstrip()), start + len(old))
        help = f"it would become `{' '.join(chunk.shown(new).split())}`" if new else "it would be erased"
        yield locator.diagnostic("warning", f"this is left as it is: {reason}", first, last - first, help, rule)


def _merged(text: str, results: list[Result]) -> Result:
    diagnostics = dict.fromkeys(each for result in results for each in result.diagnostics)
    mentions = reduce(Mentions.plus, [each.mentions for each in results])
    return Result(
        text,
        sorted(diagnostics, key=lambda each: (each.line, each.column)),
        dict(sum((Counter(each.applied) for each in results), Counter[str]())),
        any(each.failed for each in results),
        mentions.left,
        mentions=mentions,
    )
