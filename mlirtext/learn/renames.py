"""Learns the names that changed while all around them stayed, and the prefixes that they have in common."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from ..dialects.table import UPSTREAM
from ..engine.language.renaming import Rename, Renamer
from ..engine.match.words import is_builtin_type
from ..syntax.lexicon import DOTTED, OPAQUE
from ..tuples import NamedTuple
from .drafts import Site
from .evidence import Evidence, Place, are_slips
from .terms import terms_of, tokens

_is_dotted = re.compile(rf'[!#]?{DOTTED}|"{DOTTED}"').fullmatch
_is_word = re.compile(r"[!#]?[A-Za-z_]\w*").fullmatch
_pieces = re.compile(r"[^._]*[._]|[^._]+").findall
# Two ops may well move out of a dialect that stays.
_NAMES_FOR_A_DIALECT = 3


class Renaming(NamedTuple):
    old: str
    new: str
    sites: list[Site]


def renamer_of(renamings: Sequence[Renaming]) -> Renamer:
    return Renamer([Rename(each.old, each.new) for each in renamings])


def learn_renames(sites: Sequence[Site], evidence: Evidence) -> list[Renaming]:
    seen: dict[str, dict[str, list[Site]]] = {}
    for site in sites:
        if site.statement.kind != "comment":
            for old, new in _changed_names(site.before, site.after, site.statement.name):
                seen.setdefault(old, {}).setdefault(new, []).append(site)
    renamings = []
    for old, news in seen.items():
        new, shown = max(news.items(), key=lambda each: len(each[1]))
        rivals = [
            site
            for other, some in news.items()
            if other != new
            for site in some
            if site.statement.is_ir and site.edit.is_tidy
        ]
        renaming = Renaming(old, new, shown)
        if (
            are_slips(len(rivals), shown)
            and _is_all_that_changed(renaming, sites)
            and _is_unopposed(renaming, evidence)
        ):
            renamings.append(renaming)
    return _with_prefixes(_without_sigils(renamings, evidence), evidence)


@lru_cache(maxsize=1 << 14)
def _changed_names(before: str, after: str, op: str) -> tuple[tuple[str, str], ...]:
    old, new = tokens(before), tokens(after)
    pairs = (
        list(zip(old, new, strict=True)) if len(old) == len(new) else [*zip(old[:1], new[:1], strict=False)] * bool(op)
    )
    if len(old) != len(new):
        ours, theirs = ([each for each in side if _is_dotted(each)] for side in (old, new))
        for tag, first, last, start, end in SequenceMatcher(None, ours, theirs, False).get_opcodes():
            if tag == "replace" and last - first == end - start:
                pairs += zip(ours[first:last], theirs[start:end], strict=True)
    found = []
    for one, other in dict.fromkeys(pairs):
        if one == other or OPAQUE in one + other or ((one[0] in '!#"' or other[0] in '!#"') and one[0] != other[0]):
            continue
        is_name = _is_dotted(one) or one == op or is_builtin_type(one) or (one[0] in "!#" and one + "<" in before)
        if is_name and (_is_dotted(other) or _is_word(other)) and "@" + one not in before:
            found.append((one.strip('"'), other.strip('"')))
    return tuple(found)


def _is_all_that_changed(renaming: Renaming, sites: Sequence[Site]) -> bool:
    """A name whose op or parameters were respelt as well needs a migration, which reports the forms that it leaves."""
    verdicts = Counter(
        (site.statement.is_ir, verdict) for site in renaming.sites for verdict in _verdicts(site, renaming)
    )
    is_ir = any(is_ir for is_ir, _ in verdicts)
    return verdicts[is_ir, True] > 2 * verdicts[is_ir, False]


def _verdicts(site: Site, renaming: Renaming) -> Iterator[bool]:
    """Whether what belongs to the name has the same syntax after, unless a directive ends before that shows."""
    if site.statement.name == renaming.old:
        before, after = (terms_of(text) for text in (site.before, site.after))
        if site.statement.is_ir or len(before) > 1:
            yield [(each.opener, each.kind) for each in before] == [(each.opener, each.kind) for each in after]
        return
    yield _signs_after(renaming.old, site.before) == _signs_after(renaming.new, site.after)


def _signs_after(name: str, text: str) -> list[str]:
    found = terms_of(text[text.find(name) :])
    inner = found[0].children if found and found[0].group else found[2:3] if found[1:2] and found[1].head == "=" else ()
    return [each.head if each.kind == "sign" else each.kind + each.opener for each in inner]


def _left_alone(renaming: Renaming, evidence: Evidence) -> list[Place]:
    renamer = renamer_of([renaming])
    places = evidence.places_after(renaming.old.removesuffix("*"))
    if any(site.statement.name == renaming.old for site in renaming.sites) and renaming.old.isidentifier():
        return [each for each in places if each.statement.name == renaming.old]
    return [each for each in places if renamer.renamed(each.statement.source) != each.statement.source]


def _is_unopposed(renaming: Renaming, evidence: Evidence) -> bool:
    settles = not renamer_of([renaming]).applies(renaming.new)
    return settles and evidence.excuse(renaming.old, renaming.sites, _left_alone(renaming, evidence))


def _without_sigils(renamings: Sequence[Renaming], evidence: Evidence) -> list[Renaming]:
    """`rename my.a -> my.b` serves for `!my.a` and `#my.a` too."""
    merged: dict[tuple[str, str], list[Site]] = {}
    for each in renamings:
        bare = each._replace(old=each.old.lstrip("!#"), new=each.new.lstrip("!#"))
        is_alone = all(other.new.lstrip("!#") == bare.new for other in renamings if other.old.lstrip("!#") == bare.old)
        may_be_bare = (
            "." in bare.old and is_alone and set(_left_alone(bare, evidence)) <= evidence.unmended | evidence.overlooked
        )
        merged.setdefault((bare if may_be_bare else each)[:2], []).extend(each.sites)
    return [Renaming(old, new, sites) for (old, new), sites in merged.items()]


def _with_prefixes(renamings: Sequence[Renaming], evidence: Evidence) -> list[Renaming]:
    groups: dict[tuple[str, str], list[Renaming]] = {}
    for each in renamings:
        groups.setdefault(_prefixes(each.old, each.new), []).append(each)
    found = []
    for (old, new), group in groups.items():
        whole = Renaming(old + "*", new + "*", [site for each in group for site in each.sites])
        found += [whole] if "." in old and _is_justified(whole, group, evidence) else group
    return sorted(found, key=lambda each: each.old)


def _prefixes(old: str, new: str) -> tuple[str, str]:
    """What is left of two names without the words that both end in."""
    ours, theirs = _pieces(old), _pieces(new)
    while len(ours) > 1 and len(theirs) > 1 and ours[-1] == theirs[-1]:
        del ours[-1], theirs[-1]
    return "".join(ours), "".join(theirs)


def _is_justified(whole: Renaming, group: Sequence[Renaming], evidence: Evidence) -> bool:
    old, new = whole.old[:-1], whole.new[:-1]
    if (
        len(group) < 2
        or new.startswith(old)
        or not set(_left_alone(whole, evidence)) <= evidence.unmended | evidence.overlooked
    ):
        return False
    if old.count(".") > 1 or not old.endswith("."):
        return True
    # Ops that move into a dialect that was there already leave others behind.
    is_move = any(renamer_of([whole._replace(old=whole.new)]).applies(each.before) for each in evidence.examples)
    is_move |= any(UPSTREAM.declaration(each.new).is_declared for each in group)
    return len(group) >= _NAMES_FOR_A_DIALECT and not is_move


def with_old_names(site: Site, renamer: Renamer) -> Site:
    """The engine renames last, so other rules are learnt from a text after that still has the old names."""
    old_names = {new: site.before[start:end] for _, (start, end, new) in renamer.edits(site.before)}
    return site._replace(after=_inverse(tuple(old_names.items())).renamed(site.after)) if old_names else site


@lru_cache(maxsize=256)
def _inverse(names: tuple[tuple[str, str], ...]) -> Renamer:
    return Renamer([Rename(new, old) for new, old in names])
