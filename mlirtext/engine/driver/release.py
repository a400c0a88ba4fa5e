"""Once the rules are done with a chunk, reports what of it does not fit the release that an option names."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache

from ...dialects.releases.misfits import Misfit, Target
from ...syntax.filecheck import Directives
from ...syntax.regex import regex
from ...syntax.tree import Chunk
from ..ir.edits import History
from ..ir.skips import Skips
from ..language.data_strings import DataStrings
from ..language.rule_set import RuleSet
from ..match.names import NameFinder
from ..rewrite.change import Finding
from .scripts import with_other_matches

RULE = "release"
_without_regexes = regex(r"\{\{.*?\}\}").sub
_generic_name = regex(r'[\w.$]++"(?:\(|\{\{)').match


@lru_cache(maxsize=16)
def _removed(target: Target) -> NameFinder:
    return NameFinder(target.removed_names())


@lru_cache(maxsize=1)
def _names_a_removed_op(file: str, target: Target) -> bool:
    return "//" in file and any(_removed(target).find(file))


def may_misfit(text: str, file: str, target: Target) -> bool:
    """`text` is the file, or one of its chunks."""
    return target.may_misfit(text) or (_names_a_removed_op(file, target) and any(_removed(target).find(text)))


def _is_in_a_string(before: str, rest: str) -> bool:
    """Whether a name in a directive stands in a string, other than that of a generic op."""
    return _without_regexes("", before).count('"') % 2 == 1 and not (before.endswith('"') and _generic_name(rest))


def _in_directives(text: str, target: Target) -> Iterator[Misfit]:
    """A directive that expects a removed name can no longer pass."""
    directives, data = None, DataStrings(text)
    for name, offset in _removed(target).find(text) if "//" in text else ():
        directives = directives or Directives(text)
        line = directives.line_at(text, offset)
        is_expected = line and line.prefix and "NOT" not in line.suffix and line.content <= offset
        # `#llvm.alias_scope` outlives the op of that name.
        is_expected = is_expected and text[offset - 1] not in "#!"
        if not (line and is_expected) or _is_in_a_string(text[line.content : offset], text[offset : line.end]):
            continue
        if not data.hold(offset, offset + len(name)) and (message := target.absence(name)):
            yield Misfit(offset, len(name), message, range(line.start, line.end))


def misfits(
    given: Chunk, chunk: Chunk, file: str, rules: RuleSet, history: History, findings: list[Finding]
) -> list[Finding]:
    """`chunk` is what the rules made of `given`. With any sign of age, all its ops are compared.

    What a rule has reported already is left out.
    """
    if (target := rules.target) is None:
        return []
    reported = sorted(each.offset for each in findings if each.severity != "note")
    is_old = bool(history.revisions or reported) or any(target.misfits(chunk, is_old=False))
    found = list(target.misfits(chunk, is_old=True)) if is_old else []
    if history.revisions or _names_a_removed_op(file, target):
        found += _in_directives(chunk.text, target)
    if history.revisions:
        found += with_other_matches(given, chunk, history)
    if not found:
        return []
    skips, added = Skips(chunk), []
    for offset, length, message, extent in found:
        first, last = (history.origin(each)[0] for each in (extent.start, extent.stop))
        is_reported = bisect_left(reported, first) < bisect_left(reported, max(last, first + 1))
        if not (is_reported or skips.cover(offset, (RULE, rules.target_origin))):
            start, is_new = history.origin(offset)
            added.append(Finding("warning", message, start, 1 if is_new else length, rule=RULE))
    return added
