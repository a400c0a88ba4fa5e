"""Once the rules are done with a chunk, reports what of it does not fit the release that an option names."""

from bisect import bisect_left

from ...syntax.tree import Chunk
from ..ir.edits import History
from ..ir.skips import Skips
from ..language.rule_set import RuleSet
from ..rewrite.change import Finding

RULE = "release"


def misfits(chunk: Chunk, rules: RuleSet, history: History, findings: list[Finding]) -> list[Finding]:
    """What a rule has reported already is left out. A chunk with any sign of age has all its ops compared."""
    if rules.target is None:
        return []
    reported = sorted(each.offset for each in findings if each.severity != "note")
    found = list(rules.target.misfits(chunk, is_old=bool(history.revisions or reported)))
    if found and not (history.revisions or reported):
        found = list(rules.target.misfits(chunk, is_old=True))
    skips, added = Skips(chunk), []
    for offset, length, message, extent in found:
        first, last = (history.origin(each)[0] for each in (extent.start, extent.stop))
        if bisect_left(reported, first) == bisect_left(reported, max(last, first + 1)):
            start, is_new = history.origin(offset)
            if not skips.cover(offset, (RULE, rules.target_origin)):
                added.append(Finding("warning", message, start, 1 if is_new else length, rule=RULE))
    return added
