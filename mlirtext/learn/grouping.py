"""Covers the sites of one op, or of one part, with as few rules as it takes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from ..syntax.lexicon import WILDCARD
from .constraining import Constraints
from .drafts import Draft, Site
from .evidence import Evidence
from .generalising import generalised
from .optional import with_optional_clauses
from .patterns import NAME
from .terms import comparable, is_data, terms_of, tokens, walk

_MOST_RULES = 8
_MOST_FAILURES = 3
_MOST_REDRAFTS = 2
_SEEDS_AT_ONCE = 4
_FAR_MORE = 20
# A rule is drafted from this many sites, and then tried on all.
_SAMPLE = 40
# More different tokens than this make an example slower to learn from, and no better.
_RICH = 24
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
        draft = _tried_on_all(draft, sample, remaining)
        explained = set(draft.sites)
        remaining = [site for site in remaining if site not in explained]
        if _is_exception(draft, drafts):
            failures += 1
        else:
            drafts.append(draft)
    drafts.sort(
        key=lambda draft: (
            -len(tokens(NAME.sub("", draft.pattern.text).replace("...", "").replace("$", "").replace("%", "")))
        )
    )
    drafts, kept = _without_shorter_forms(drafts), list[Draft]()
    for index, draft in enumerate(drafts):
        if limit:
            limit(draft)
        # A rule with constants of its own may be made of stray edits, and gets no say in the guards of another.
        later = [site for each in drafts[index + 1 :] if not each.writes_data for site in each.sites]
        taken = {*later, *(site for each in (*kept, draft) for site in each.sites)}
        if Constraints(draft, evidence).are_met(later, [each for each in sites if each not in taken]):
            kept.append(draft)
    return kept


def _without_shorter_forms(drafts: Sequence[Draft]) -> list[Draft]:
    """A rule is not needed if an earlier one does its work once a clause is optional."""
    found: list[Draft] = []
    for draft in drafts:
        for index, earlier in enumerate(found):
            wider = with_optional_clauses(earlier, draft.sites[:_SAMPLE])
            if wider is not earlier and all(map(wider.explains, draft.sites)):
                found[index] = replace(wider, sites=earlier.sites + draft.sites)
                break
        else:
            found.append(draft)
    return found


def _is_exception(draft: Draft, drafts: Sequence[Draft]) -> bool:
    """Whether the sites are a few that a rule for very many takes too. Those were edited for other reasons."""
    seed = draft.sites[0]
    return any(
        len(each.sites) > _FAR_MORE * len(draft.sites) and each.pattern.match(seed.before, seed.statement) is not None
        for each in drafts
    )


def _tried_on_all(draft: Draft, sample: list[Site], sites: Sequence[Site]) -> Draft:
    """The rule with all the sites that it explains. It is drafted again with some that it gets wrong or doubts."""
    best: Draft | None = None
    for _ in range(_MOST_REDRAFTS + 1):
        seed, plain = draft.sites[0], draft.pattern
        draft = with_optional_clauses(
            draft, [each for each in sample if each not in draft.sites and each.statement.is_ir]
        )
        draft.sites = [seed, *(site for site in sites if site is not seed and draft.explains(site))]
        if best and len(draft.sites) <= len(best.sites):
            break
        best, known = draft, {*sample, *draft.sites}
        missed = [site for site in sites if site not in known and site.statement.is_ir and _may_be_seed(site)]
        missed = _diverse([site for site in missed if plain.match(site.before, site.statement) is not None])
        sample = sample + missed[:_SAMPLE]
        if not missed or not (again := generalised(draft.anchor, [seed], sample, is_part=plain.is_part)):
            break
        draft = again
    return best or draft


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
    ordered = sorted(
        sites, key=lambda site: (not site.edit.is_tidy, -min(len(set(tokens(site.before))), _RICH), len(site.before))
    )
    step = max(1, len(ordered) // _SAMPLE * 4)
    return [site for first in range(step) for site in ordered[first::step]]
