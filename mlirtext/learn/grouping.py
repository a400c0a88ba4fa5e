"""Covers the sites of one op, or of one part, with as few rules as it takes."""

import re
from collections.abc import Callable, Sequence

from ..syntax.lexicon import WILDCARD
from .drafts import Draft, Site
from .evidence import Evidence
from .expressions import Guard
from .generalising import generalised
from .optional import with_optional_clauses
from .patterns import NAME
from .terms import comparable, is_data, terms_of, tokens, walk

_MOST_RULES = 8
_MOST_FAILURES = 3
_SEEDS_AT_ONCE = 4
_FAR_MORE = 20
# A rule is drafted from this many sites, and then tried on all.
_SAMPLE = 40
_value = re.compile(r"%[\w$.#\-]+")


def outline(text: str) -> tuple[str, ...]:
    """The syntax of a text: its keywords and signs, with one `_` for each list or stretch of data."""
    found: list[str] = []
    previous = ""
    for token in tokens(text):
        mark = "_" if is_data(token) or previous == "@" or token == "@" else token
        if mark == "_" and found[-2:] == ["_", ","]:
            found.pop()
        elif mark != "_" or found[-1:] != ["_"]:
            found.append(mark)
        previous = token
    return tuple(found)


def learn_group(
    anchor: str,
    sites: Sequence[Site],
    evidence: Evidence,
    *,
    is_part: bool,
    limit: Callable[[Draft], None] | None = None,
) -> list[Draft]:
    """The rules, in the order in which they must be tried. `limit` may add guards before counter-examples do."""
    drafts: list[Draft] = []
    remaining, tried, failures = list(sites), set[Site](), 0
    while len(drafts) < _MOST_RULES and failures < _MOST_FAILURES:
        # Directives may be cut short anywhere, so they are learnt from only where no op shows the edit.
        pool = [site for site in remaining if site.statement.is_ir or _is_whole(site, drafts)]
        seeds = _diverse([site for site in pool if site not in tried and _may_be_seed(site)])
        seeds = ([site for site in seeds if site.statement.is_ir] or seeds)[:_SEEDS_AT_ONCE]
        if not seeds:
            break
        sample = _diverse(pool)[:_SAMPLE]
        draft = generalised(anchor, seeds, sample, is_part=is_part)
        if draft is None:
            tried.update(seeds)
            failures += 1
            continue
        draft = with_optional_clauses(
            draft, [site for site in sample if site not in draft.sites and site.statement.is_ir]
        )
        seed = draft.sites[0]
        draft.guards = [guard for guard in draft.guards if _holds_where_right(draft, guard, remaining)]
        explained = {site for site in remaining if draft.explains(site)}
        draft.sites = [seed, *(site for site in remaining if site in explained and site is not seed)]
        remaining = [site for site in remaining if site not in explained and site is not seed]
        if _is_exception(draft, drafts):
            failures += 1
        else:
            drafts.append(draft)
    drafts.sort(
        key=lambda draft: (
            -len(tokens(NAME.sub("", draft.pattern.text).replace("...", "").replace("$", "").replace("%", "")))
        )
    )
    kept, open_sites = [], list(sites)
    for draft in drafts:
        own = set(draft.sites)
        if limit:
            limit(draft)
        if evidence.constrain(draft, [site for site in open_sites if site not in own]):
            kept.append(draft)
            open_sites = [site for site in open_sites if site not in own]
    return kept


def _is_exception(draft: Draft, drafts: Sequence[Draft]) -> bool:
    """Whether the sites are a few that a rule for very many takes too. Those were edited for other reasons."""
    seed = draft.sites[0]
    return any(
        len(each.sites) > _FAR_MORE * len(draft.sites) and each.pattern.match(seed.before, seed.statement) is not None
        for each in drafts
    )


def _holds_where_right(draft: Draft, guard: Guard, sites: Sequence[Site]) -> bool:
    """A doubt that the sample left open may be settled by the other sites."""
    bare = Draft(draft.anchor, draft.pattern, draft.template, [])
    for site in sites if len(sites) > _SAMPLE else ():
        match = draft.pattern.match(site.before, site.statement) if site.statement.is_ir else None
        if match is not None and not guard.holds(match) and bare.explains(site):
            return False
    return True


def _is_whole(site: Site, drafts: Sequence[Draft]) -> bool:
    """Whether a directive shows all of the op that matters, as far as can be told."""
    if site.statement.kind != "directive" or WILDCARD in site.before + site.after:
        return False
    terms = [*walk(terms_of(site.before)), *walk(terms_of(site.after))]
    if any(term.head in tuple("([{<") for term in terms) or site.before[-1] in ":,=" or len(terms) < 3:
        return False
    return not any(
        draft.pattern.is_part
        or site.before.count(" : ") < draft.pattern.text.count(" : ")
        or draft.sites[0].statement.is_ir
        for draft in drafts
    )


def _may_be_seed(site: Site) -> bool:
    """No rule can come up with a value that the op did not have."""
    is_changed = comparable(site.before) != comparable(site.after)
    return is_changed and set(_value.findall(site.after)) <= set(_value.findall(site.before))


def _diverse(sites: Sequence[Site]) -> list[Site]:
    """One of each outline, the commonest first, then a second of each, and so on. Richer texts come earlier."""
    groups: dict[tuple[object, ...], dict[str, Site]] = {}
    for site in sites:
        group = groups.setdefault((not site.statement.is_ir, _top(site.before), _top(site.after)), {})
        group.setdefault(_value.sub("%", site.before + site.after), site)
    ranked = [
        (rank, key[0], -len(group), site)
        for key, group in groups.items()
        for rank, site in enumerate(_by_richness(list(group.values())))
    ]
    return [each[-1] for each in sorted(ranked, key=lambda each: each[:-1])]


def _top(text: str) -> tuple[str, ...]:
    """The keywords and signs outside brackets, and what kinds of thing are directly inside them."""
    return tuple(
        term.head
        if term.kind in ("sign", "word")
        else term.opener + "".join(sorted({each.kind[0] for each in term.children})) * (term.opener in "([")
        for term in terms_of(text)
        if term.head != ","
    )


def _by_richness(sites: list[Site]) -> list[Site]:
    """The one with most different tokens first, since few of its holes are equal by chance; then an even spread."""
    ordered = sorted(sites, key=lambda site: (not site.edit.is_tidy, -min(len(set(tokens(site.before))), 40)))
    step = max(1, len(ordered) // _SAMPLE * 4)
    return [site for first in range(step) for site in ordered[first::step]]
