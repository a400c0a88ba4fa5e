"""Reports the mentions in a host file that rules never get to see."""

from bisect import bisect_right
from collections.abc import Iterator

from ..engine.driver.files import Result
from ..engine.language.rule_set import RuleSet
from ..engine.migrate.counts import Mentions
from ..syntax.diagnostics import Locator
from ..syntax.regex import regex
from .excerpts import stand_ins
from .reading import Host
from .signs import has_directive, has_value

_MOST_LINES = 10
_REACH = 200
_line_breaks = regex(r"\\[nt]")


def dotted_mentions(text: str, rules: RuleSet) -> Iterator[tuple[int, str, bool]]:
    """The offset and the name of each, and whether the name itself is to go. A plain word could be anything."""
    for _, (start, end, _) in rules.renamer.edits(text):
        if "." in text[start:end]:
            yield start, text[start:end], True
    for name, start in rules.mentions.find(text):
        if "." in name:
            migrations = [rule.migration for rule, _ in rules.migrations.get(name, ()) if rule.migration]
            yield start, name, any(name in each.retired for each in migrations)


def unseen_mentions(text: str, host: Host, rules: RuleSet) -> Result:
    """Each that looks like IR gets a warning. Those in prose and in the program's own code share a note."""
    locator, diagnostics, elsewhere = Locator(text), [], []
    excerpts = sorted(host.excerpts + host.skipped, key=lambda each: each.start)
    bounds = [0, *(bound for each in excerpts for bound in each.bounds()), len(text)]
    for start, name, is_retired in sorted(set(dotted_mentions(_line_breaks.sub("  ", text), rules))):
        if not (index := bisect_right(bounds, start)) % 2:
            continue
        first = max(bounds[index - 1], locator.line_start(start), start - _REACH)
        line = text[first : min(bounds[index], start + _REACH)]
        line = line[: line.find("\n") % (len(line) + 1)]
        if has_value(line) or has_directive(line):
            message = f"this `{name}` is left: it looks like IR, but is not in a place where IR is read"
            diagnostics.append(locator.diagnostic("warning", message, start, len(name)))
        elif is_retired:
            elsewhere.append((start, name))
    for excerpt in host.excerpts:
        if excerpt.quoting.placeholders:
            apart = stand_ins.sub(lambda found: " " * len(found[0]), excerpt.text)
            seen = {start for start, _, _ in dotted_mentions(excerpt.text, rules)}
            for start, name in {each[:2] for each in dotted_mentions(apart, rules) if each[0] not in seen}:
                message = f"this `{name}` is left: a placeholder may make it a part of a longer name"
                diagnostics.append(locator.diagnostic("warning", message, excerpt.host_offset(start), len(name)))
    left = len(diagnostics) + len(elsewhere)
    if elsewhere:
        start, name = elsewhere[0]
        lines = [*dict.fromkeys(str(locator.line(start)) for start, _ in elsewhere[1:])]
        listed = ", ".join(lines[:_MOST_LINES] + ["..."] * (len(lines) > _MOST_LINES))
        help = f"so are those on line{'s' * (len(lines) > 1)} {listed}" if lines else ""
        message = f"this `{name}` is left, since it is in prose or in the program's own code"
        diagnostics.append(locator.diagnostic("note", message, start, len(name), help))
    return Result(text, diagnostics, {}, left=left, mentions=Mentions(left=left))
