"""The part of a round that belongs to migrations."""

from ...syntax.filecheck import Passage
from ..errors import Decline
from ..ir.edits import Revision
from ..rewrite.change import Finding
from ..rewrite.failures import rule_failure
from ..rewrite.ledger import Ledger
from .comments import File
from .editing import passage_edits
from .leftovers import Declined, Leftovers
from .sketch import shown


def migrate(ledger: Ledger, file: File, end: int, declined: Declined) -> list[Finding]:
    """Add the edits to comments to the ledger. Returns the mentions that are left, if there is no edit.

    `end` is where the ledger's chunk ends in the file.
    """
    rules, text, skips = ledger.rules, ledger.chunk.text, ledger.skips
    left: list[Finding] = []
    in_ir = []
    in_prose = set()
    done_until = 0

    def leave(rule: str, name: str, offset: int, reason: str) -> None:
        left.append(Finding("warning", f"`{rule}` left this `{name}`: {reason}", offset, len(name), rule=rule))

    def is_skipped(name: str, offset: int) -> bool:
        return bool(skips) and any(skips.cover(offset, (rule.name, rule.origin)) for rule, _ in rules.migrations[name])

    for name, offset in sorted(rules.mentions.find(text, ledger.around.whole_text), key=lambda mention: mention[1]):
        if offset < done_until or is_skipped(name, offset):
            continue
        line = file.comment_at(text, offset)
        if line is None:
            in_ir.append((name, offset))
            continue
        lines = file.lines_around(text, line, offset)
        if lines[0].content < done_until or is_skipped(name, lines[0].content):
            continue
        if not line.prefix:
            in_prose.add(offset)
        try:
            verdict = file.verdict(text, lines, name, offset)
        except Exception as error:
            raise rule_failure(error, rules.migrations[name][0][0], offset) from error
        if verdict.reason:
            leave(verdict.rule, name, offset, shown(verdict.reason))
        elif verdict.plain is not None:
            try:
                edits = passage_edits(Passage(text, lines), verdict.plain, file.directives, lambda: file.text[end:])
            except Decline as reason:
                leave(verdict.rule, name, offset, str(reason))
                continue
            if edits:
                ledger.edits += edits
                ledger.applied.append((offset, verdict.rule))
                # The directive after an erased one may have been changed too, and waits for the next round.
                done_until = (
                    ledger.edits[-1][1]
                    if verdict.plain.strip()
                    else text.find("\n", ledger.edits[-1][1] - 1) + 1 or len(text)
                )
    if ledger.edits:
        return []
    leftovers = Leftovers(ledger.chunk, rules, ledger.scopes, declined)
    for name, offset in in_ir:
        if found := leftovers.reason(name, offset):
            leave(found[0].name, name, offset, found[1])
    # A rename is about to take such a name away, and no later round would know that the mention was left.
    history = ledger.around.history
    earlier = [_moved(finding, history.revisions[age:]) for age, finding in file.renamed.get(history, ())]
    for finding in left:
        offset = finding.offset
        if offset not in in_prose and any(rules.renamer.edits(text[offset : offset + finding.length])):
            file.renamed.setdefault(history, []).append((len(history.revisions), finding))
    return left + earlier


def _moved(finding: Finding, revisions: list[Revision]) -> Finding:
    for revision in revisions:
        finding = finding._replace(offset=revision.forward(finding.offset))
    return finding
