"""Tells which op of the new version is which of the old, and the same for the parts of an op."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

from ...dialects.declarations import Declaration, Definition, Part, dialect_of
from .pieces import parts_of

Declared = Declaration | Definition
_LEAST_LIKENESS = 0.5


def renamed(gone: Sequence[Declared], added: Sequence[Declared]) -> dict[str, Declared]:
    """By its old name, each op that has a new one. If several might be its successor, none is."""
    found: dict[str, Declared] = {}
    for identify in (_short_name, _interface, _syntax):
        gone = [each for each in gone if each.name not in found]
        added = [each for each in added if each not in found.values()]
        counts = Counter(map(identify, gone)), Counter(map(identify, added))
        successors = {identify(each): each for each in added}
        for old in gone:
            identity = identify(old)
            if counts[0][identity] == counts[1][identity] == 1 and _is_plausible(old, successors[identity]):
                found[old.name] = successors[identity]
    return found


def likely_successors(old: Declared, added: Sequence[Declared]) -> list[str]:
    alike = [each for each in added if _interface(each) == _interface(old) and _likeness(old, each) >= _LEAST_LIKENESS]
    return [each.name for each in sorted(alike, key=lambda each: -_likeness(old, each))[:3]]


def _short_name(declared: Declared) -> object:
    return declared.name[0] * (declared.name[0] in "!#"), declared.name.partition(".")[2]


def _interface(declared: Declared) -> object:
    parts = tuple((role, part.name, part.arity, part.kind) for role, part in parts_of(declared).values())
    return declared.name[0] * (declared.name[0] in "!#"), dialect_of(declared.name), parts


def _syntax(declared: Declared) -> object:
    """For an op whose parts were renamed with it."""
    syntax = tuple(re.sub(r"\$\w+|\s", "", each) for each in declared.syntax)
    parts = tuple((role, part.arity, part.kind) for role, part in parts_of(declared).values())
    return dialect_of(declared.name), syntax or declared.name, parts


def _likeness(old: Declared, new: Declared) -> float:
    return SequenceMatcher(None, old.name.partition(".")[2], new.name.partition(".")[2]).ratio()


def _is_plausible(old: Declared, new: Declared) -> bool:
    """Many ops have the same one or two parts, so those need names that are alike too."""
    ours, theirs = parts_of(old), parts_of(new)
    if _short_name(old) == _short_name(new):
        return 2 * len(ours.keys() & theirs.keys()) >= len(ours)
    if _interface(old) != _interface(new):
        return len(ours) > 2 and 2 * len(ours.keys() & theirs.keys()) > len(ours)
    return _likeness(old, new) >= _LEAST_LIKENESS or (old.syntax == new.syntax != () and len(ours) > 1)


def old_names(old: Declared, new: Declared) -> dict[str, str]:
    """For each part of `new`, the name of the one of `old` that it is. One that is new gets a name that `old` lacks."""
    ours, theirs = parts_of(old), parts_of(new)
    names: dict[str, str] = {}
    for role in {role for role, _ in theirs.values()}:
        before, after = ([part for each, part in side.values() if each == role] for side in (ours, theirs))
        names |= {one.name: other.name for other, one in _same_parts(before, after, is_ordered=role != "attribute")}
    return names | {name: name + "_new" * (name in ours) for name in theirs if name not in names}


def _same_parts(before: list[Part], after: list[Part], *, is_ordered: bool) -> list[tuple[Part, Part]]:
    ours, theirs = ({part.name: part for part in side} for side in (before, after))
    gone, added = (
        [each for each in before if each.name not in theirs],
        [each for each in after if each.name not in ours],
    )
    if is_ordered and gone and [each.arity for each in before] == [each.arity for each in after]:
        # A name may have passed from one operand to the next.
        return list(zip(before, after, strict=True))
    pairs = [(each, theirs[each.name]) for each in before if each.name in theirs]
    for one in gone:
        alike = [each for each in added if _is_same_part(one, each, before, after)]
        if len(alike) == 1 and sum(_is_same_part(each, alike[0], before, after) for each in gone) == 1:
            pairs.append((one, alike[0]))
    return pairs


def _is_same_part(one: Part, other: Part, before: list[Part], after: list[Part]) -> bool:
    """Whether two parts have the same place and kind, or names that are alike."""
    kinds = ["list" if each.kind.startswith("array<") else each.kind for each in (one, other)]
    names = [each.name.lower().replace("_", "") for each in (one, other)]
    likeness = SequenceMatcher(None, names[0], names[1]).ratio()
    is_in_place = before.index(one) == after.index(other) and (one.kind != "unit" or likeness >= _LEAST_LIKENESS)
    return one.arity == other.arity and kinds[0] == kinds[1] and (is_in_place or likeness >= 0.8)
