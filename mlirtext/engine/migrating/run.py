"""The part of a round that belongs to migrations."""

from ..change import Finding
from ..errors import Decline
from ..failures import rule_failure
from ..ledger import Ledger
from .comments import File, comment_edits, verdict_on
from .leftovers import Declined, Leftovers


def migrate(ledger: Ledger, file: File, end: int, declined: Declined) -> list[Finding]:
    """Add the edits to comments to the ledger. Returns the mentions that are left, if there is no edit."""
    rules, text = ledger.rules, ledger.chunk.text
    left: list[Finding] = []
    in_ir = []
    done_until = 0

    def leave(rule: str, name: str, offset: int, reason: str) -> None:
        left.append(Finding("warning", f"`{rule}` left this `{name}`: {reason}", offset, len(name), rule=rule))

    for name, offset in sorted(rules.mentions.find(text), key=lambda mention: mention[1]):
        names = tuple(each for rule, _ in rules.migrations[name] for each in (rule.name, rule.origin))
        if offset < done_until or (ledger.skips and ledger.skips.cover(offset, names)):
            continue
        line = file.directives.line_at(text, offset)
        if line is None or offset < line.start:
            in_ir.append((name, offset))
            continue
        passage = file.passage(text, line, offset)
        if ledger.skips and ledger.skips.cover(passage.start, names):
            continue
        try:
            verdict = verdict_on(passage, name, offset, rules)
        except Exception as error:
            raise rule_failure(error, rules.migrations[name][0][0], offset) from error
        if verdict.reason:
            leave(verdict.rule, name, offset, verdict.reason)
        elif verdict.plain is not None and not (verdict.is_ambiguous and file.is_current):
            try:
                edits = comment_edits(passage, verdict.plain, file, end)
            except Decline as reason:
                leave(verdict.rule, name, offset, str(reason))
                continue
            if not ledger.edits or edits[0][0] >= done_until:
                ledger.edits += edits
                ledger.applied.append((offset, verdict.rule))
                done_until = edits[-1][1]
    if ledger.edits:
        return []
    leftovers = Leftovers(ledger.chunk, rules, ledger.scopes, declined)
    for name, offset in in_ir:
        if found := leftovers.reason(name, offset):
            leave(found[0].name, name, offset, found[1])
    return left
