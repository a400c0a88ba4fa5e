"""Learns the edits that a `match part` can make: those within one type, attribute, entry or run of clauses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache, partial

from .drafts import Draft, Site
from .edits import Edit
from .evidence import Evidence
from .expressions import Guard, quoted
from .grouping import learn_group
from .terms import Term, Terms, common_ends, comparable, key_of, members, terms_of, text_of, walk

# An edit that is seen in this many dialects is taken to be for all.
_MANY_DIALECTS = 3

# The word that a part starts with, and its text before and after.
_Piece = tuple[str, str, str]


def learn_parts(sites: Sequence[Site], evidence: Evidence) -> tuple[list[Draft], list[Site]]:
    """The rules for parts, and the sites as they are once those have been applied."""
    drafts: list[Draft] = []
    current = list(sites)
    anchors = {anchor: None for site in sites for anchor, _, _ in _pieces_of(site)}
    for anchor in sorted(anchors, key=_rank):
        pieces = [
            Site(site.edit, before, after)
            for site in current
            if anchor in site.before
            for each, before, after in _pieces_of(site)
            if each == anchor
        ]
        learnt = learn_group(anchor, pieces, evidence, is_part=True, limit=partial(_limit_to_ops, evidence=evidence))
        # A builtin type that is only replaced by another is an edit to one test.
        learnt = _without_nested([each for each in learnt if not (each.writes_data and _rank(anchor) == 2)])
        drafts += learnt
        current = _applied(learnt, current)
    # A key that leaves a dictionary for the op's own syntax looks like one that is dropped, but for what is left over.
    done = {site.edit for site in current if comparable(site.before) == comparable(site.after)}
    kept = [draft for draft in drafts if _is_named_type(draft.anchor) or _finishes_most(draft, done)]
    return kept, current if kept == drafts else _applied(kept, sites)


def _without_nested(drafts: list[Draft]) -> list[Draft]:
    """A type inside another of its kind needs no rule of its own."""
    for draft in list(drafts):
        others = [each for each in drafts if each is not draft]
        if others and all(comparable(each.before) == comparable(each.after) for each in _applied(others, draft.sites)):
            drafts = others
    return drafts


def _finishes_most(draft: Draft, done: set[Edit]) -> bool:
    sites = [site for site in draft.sites if site.statement.is_ir] or draft.sites
    return 2 * sum(site.edit in done for site in sites) > len(sites)


def _applied(drafts: Sequence[Draft], sites: Sequence[Site]) -> list[Site]:
    for draft in drafts:
        sites = [site._replace(before=draft.rewritten(site.before, site.statement)) for site in sites]
    return list(sites)


def _is_named_type(anchor: str) -> bool:
    return anchor[0] in "!#"


def _rank(anchor: str) -> int:
    """A dialect's own name says most about where an edit belongs, and a builtin one least."""
    return 0 if _is_named_type(anchor) else 2 if Term(anchor, "", "").is_builtin else 1


def _limit_to_ops(draft: Draft, evidence: Evidence) -> None:
    """A plain word such as `axis` may mean something else in ops that no example shows."""
    terms = list(walk(terms_of(draft.sites[0].before)))
    clauses = {term.head for term in terms_of(draft.sites[0].before) if term.kind == "clause"}
    names = sorted({site.statement.name for site in draft.sites} - {""})
    dialects = sorted({name.partition(".")[0] for name in names})
    is_builtin = terms[0].is_builtin and terms[0].kind == "type"
    is_distinct = "." in draft.anchor or _is_named_type(draft.anchor) or len(clauses) > 1
    if is_distinct or not names or len(dialects) >= _MANY_DIALECTS or (is_builtin and len(names) > 1):
        return
    counts = Counter(name.partition(".")[0] for name in names)
    if max(counts.values()) > (1 if clauses else 2):
        prefixes = tuple(each + "." for each in dialects)
        others = (each for _, each in evidence.places_after(draft.anchor) if each.name not in names)
        if not any(each.name.startswith(prefixes) and draft.changes(each.text, each) for each in others):
            code = " or ".join(f"starts_with(op_name(), {quoted(each)})" for each in prefixes)
            reason = "no example shows this edit in this dialect"
            draft.guards.insert(0, Guard(code, lambda each: each.statement.name.startswith(prefixes), reason))
            return
    code = f"op_name() == {quoted(names[0])}" if len(names) == 1 else f"op_name() in [{', '.join(map(quoted, names))}]"
    reason = "no example shows this edit in this op"
    draft.guards.insert(0, Guard(code, lambda each: each.statement.name in names, reason))


def _pieces_of(site: Site) -> tuple[_Piece, ...]:
    return _pieces(site.before, site.after, bool(site.statement.name)) if site.after else ()


@lru_cache(maxsize=1 << 14)
def _pieces(before: str, after: str, is_op: bool) -> tuple[_Piece, ...]:
    return tuple(dict.fromkeys(_in_sequence(terms_of(before)[is_op:], terms_of(after)[is_op:], is_in_name=False)))


def _piece(before: Sequence[Term], after: Sequence[Term]) -> _Piece:
    return before[0].head, text_of(before), text_of(after)


def _in_sequence(before: Terms, after: Terms, *, is_in_name: bool) -> Iterator[_Piece]:
    """With `is_in_name`, these are the parameters of a dialect's type or attribute, which is the better part."""
    same_start, same_end = common_ends(before, after)
    old, new = before[same_start : len(before) - same_end], after[same_start : len(after) - same_end]
    blocks = [(0, len(old), 0, len(new))] if old or new else []
    if len(old) != len(new) and len(old) > 1 and len(new) > 1:
        opcodes = SequenceMatcher(None, [each.key for each in old], [each.key for each in new], False).get_opcodes()
        blocks = [opcode[1:] for opcode in opcodes if opcode[0] != "equal"]
    for first, last, start, end in blocks:
        if last - first == end - start:
            for one, other in zip(old[first:last], new[start:end], strict=True):
                if one.key != other.key:
                    yield from _in_term(one, other, is_in_name=is_in_name)
        elif (
            start == end
            and last > first
            and old[last - 1].entries
            and key_of(old[first : last - 1]) in ("", "attributes")
        ):
            yield from _in_dictionary(old[last - 1].entries or {}, {})
    if is_in_name or not old:
        return
    if same_start > 1 and before[same_start - 1].head == "=" and before[same_start - 2].kind == "word":
        entries = [members(side[same_start - 2 :])[0] for side in (before, after)]
        if not any(term.head == ":" for term in before[len(before) - same_end :]) and len(old) <= len(entries[0]) - 2:
            yield _piece(*entries)
    elif (
        len(old) == len(new) == 1
        and old[0].kind == new[0].kind == "word"
        and key_of(before[same_start + 1 :][:1]) == "="
    ):
        yield _piece(before[same_start : same_start + 2], after[same_start : same_start + 2])
    elif len(old) > 1 and new and all(term.kind == "clause" for term in old):
        yield _piece(old, new)


def _in_term(before: Term, after: Term, *, is_in_name: bool) -> Iterator[_Piece]:
    if before.entries is not None and after.entries is not None:
        yield from _in_dictionary(before.entries, after.entries)
        return
    is_named = bool(before.head) and _is_named_type(before.head) and (bool(before.group) or "." in before.head)
    if before.group and before.opener == after.opener and (before.head == after.head or not is_named):
        yield from _in_sequence(before.children, after.children, is_in_name=is_in_name or is_named)
    if is_named and is_in_name and after.head[:1] != before.head[0]:
        # A short spelling is right only inside the type or attribute that is around it.
        return
    is_builtin = before.is_builtin and bool(before.group) and before.kind == "type"
    if is_named or is_builtin or (not is_in_name and before.kind == "clause" and after.entries is None):
        yield _piece([before], [after])


def _in_dictionary(before: dict[str, Terms], after: dict[str, Terms]) -> Iterator[_Piece]:
    gone = [entry for key, entry in before.items() if key not in after]
    added = [entry for key, entry in after.items() if key not in before]
    for key, entry in before.items():
        if key in after and key_of(entry) != key_of(after[key]):
            yield from _in_sequence(entry[2:], after[key][2:], is_in_name=True)
            if len(entry) > 2:
                yield _piece(entry, after[key])
    for entry in list(gone):
        renamed = next((each for each in added if len(each) > 2 and key_of(each[1:]) == key_of(entry[1:])), None)
        if renamed:
            yield _piece(entry[:2], renamed[:2])
            gone.remove(entry)
            added.remove(renamed)
    # Keys that are only dropped have nothing to do with each other.
    for entries in [gone] if added and gone else [[entry] for entry in gone]:
        old, new = (", ".join(map(text_of, side)) for side in (entries, added))
        yield entries[0][0].head.strip('"'), f"{{{old}}}", f"{{{new}}}"
