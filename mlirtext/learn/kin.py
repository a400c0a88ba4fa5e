"""What the edits to some ops or keys say about others of their dialect."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from .constraining import Constraints
from .drafts import Draft, Site
from .evidence import Evidence
from .expressions import quoted
from .grouping import outline
from .statements import Statement
from .writing import RuleText, report_text

_MOST_LENDERS = 8


def _dialect(name: str) -> str:
    return name.partition(".")[0] + "."


def _explains_as_its_own(draft: Draft, other: Draft) -> bool:
    def renamed(site: Site) -> Site:
        before, after = (text.replace(other.anchor, draft.anchor, 1) for text in site[1:])
        return Site(site.edit, before, after)

    return all(draft.explains(renamed(site)) for site in other.sites)


def with_shared_rules(by_op: dict[str, list[Draft]], evidence: Evidence) -> list[Draft]:
    """An op takes the rule of another if that makes all its edits and goes further, as a table with more words does."""
    lenders = [drafts[0] for drafts in by_op.values() if len(drafts) == 1 and drafts[0].template]
    lenders = sorted(lenders, key=lambda each: -len(each.sites))[:_MOST_LENDERS]
    return [draft for drafts in by_op.values() for draft in _borrowed(drafts, lenders, evidence)]


def _borrowed(drafts: list[Draft], lenders: Sequence[Draft], evidence: Evidence) -> list[Draft]:
    for lender in lenders if drafts else ():
        name = drafts[0].anchor
        if lender.anchor == name or _dialect(lender.anchor) != _dialect(name):
            continue
        if all(_explains_as_its_own(lender, each) for each in drafts) and not _explains_as_its_own(drafts[0], lender):
            pattern = lender.pattern._replace(text=lender.pattern.text.replace(lender.anchor, name, 1))
            pieces = (each.replace(lender.anchor, name) if isinstance(each, str) else each for each in lender.template)
            sites = [site for each in drafts for site in each.sites]
            draft = Draft(name, pattern, tuple(pieces), sites, list(lender.guards), lender.writes_data)
            if all(map(draft.explains, sites)) and Constraints(draft, evidence).are_met([], []):
                return [replace(draft, guards=list({each.code: each for each in draft.guards}.values()))]
    return drafts


def reports_on_kin(drafts: Sequence[Draft], evidence: Evidence) -> list[RuleText]:
    """Rules that warn of an op or a key that no example edits, if it has the old form of those that were edited."""
    rules = [*_on_ops([each for each in drafts if not each.pattern.is_part and each.template], evidence)]
    rules += _on_keys([each for each in drafts if each.pattern.is_part], evidence)
    return list({rule.matches: rule for rule in reversed(rules)}.values())[::-1]


def _seen(prefix: str, evidence: Evidence) -> Iterator[Statement]:
    """The ops that the user has surely looked at."""
    for example, statement in evidence.places_after(prefix):
        if statement.name.startswith(prefix) and not example.is_beyond_edits(statement):
            yield statement


def _change(draft: Draft) -> tuple[str, frozenset[str], frozenset[str]]:
    """Equal for the ops of a dialect that lose and gain the same keywords and signs."""
    before, after = (outline(text)[1:] for text in draft.sites[0][1:])
    lost = frozenset(each for each in before if before.count(each) > after.count(each))
    gained = frozenset(each for each in after if after.count(each) > before.count(each))
    return _dialect(draft.anchor), lost - {"_", ","}, gained - {"_", ","}


def _on_ops(drafts: Sequence[Draft], evidence: Evidence) -> Iterator[RuleText]:
    changes = {draft: _change(draft) for draft in drafts if "." in draft.anchor}
    done: set[tuple[str, str]] = set()
    for draft, change in changes.items():
        name = draft.anchor
        alike = {each.anchor for each in changes if changes[each] == change}
        prefix = _dialect(name)
        pattern = re.sub(rf'\A"?{re.escape(name)}"?', "$_", draft.pattern.text)
        if len(alike) < 2 or (prefix, pattern) in done or not draft.sites[0].after.lstrip('"').startswith(name):
            continue
        done.add((prefix, pattern))
        edited = {each.anchor for each in drafts if each.anchor.startswith(prefix)}
        others = {(each.name, each.text): each for each in _seen(prefix, evidence) if each.name not in edited}
        left = {op.name for op in others.values() if draft.changes(op.text.replace(op.name, name, 1), op)}
        if len(left) < len(alike):
            known = ", ".join(map(quoted, sorted(edited | left)))
            limits = [f"only {prefix}*", f"only if op_name() not in [{known}]"]
            warning = f"`${{op_name()}}` has the old form of `{name}`, but no example edits it"
            yield report_text(draft, pattern, draft.guards, limits, warning)


def _on_keys(drafts: Sequence[Draft], evidence: Evidence) -> Iterator[RuleText]:
    """Where a key keeps its name and its value is spelt in another way, other keys may have such a value."""
    for draft in drafts:
        start, name = f"{draft.anchor} = ", draft.sites[0].statement.name
        value = draft.pattern.text.removeprefix(start)
        if value == draft.pattern.text or not re.match(r"[\w#.]+<", value) or "." not in name:
            continue
        if not draft.sites[0].after.startswith(start):
            continue
        guards = [each for each in draft.guards if "op_name()" not in each.code]
        anywhere = replace(draft, anchor="=", pattern=draft.pattern._replace(text="= " + value), guards=guards)
        if not any(anywhere.changes(op.text, op) for op in _seen(_dialect(name), evidence)):
            limit = f"only if starts_with(op_name(), {quoted(_dialect(name))})"
            warning = f"this has the old form of `{draft.anchor}`, but no example edits it here"
            yield report_text(draft, anywhere.pattern.text, guards, [limit], warning)
