"""`set` for a pattern that names parts: it edits the laid-out text, and carries that back to the op's own."""

from collections.abc import Callable
from itertools import chain, pairwise
from typing import Any

from ...dialects.declarations import Part
from ...dialects.formats import Dictionary, Each, names_in, walk
from ...dialects.plain_values import dictionary_entry, in_place_of
from ...syntax.attributes import parse_entry
from ...syntax.tokens import Item, end_of, items, split_list
from ..errors import Decline
from ..ir.edits import Edit, apply_edits
from ..ir.lines import reindented
from ..ir.parts import DYNAMIC, NamedSubject, Parts
from ..ir.subject import Subject
from ..ir.view import View
from ..match import patterns
from ..match.search import Match
from .dictionaries import changed_dictionary, entry_spans, new_dictionary
from .holes import hole_edits, outside_aliases, part_replacement
from .spelling import EMPTY, spell, spread

_AFFINE = ("affine_map", "affine_set")
_MEMOIZED = "linalg.memoized_indexing_maps"


def check_all_named(subject: Subject, view: View) -> None:
    """Decline rather than drop, or pass over, an optional part that the pattern does not name."""
    assert isinstance(subject, NamedSubject)
    if unnamed := subject.unnamed(view):
        raise Decline(f"it is unclear what becomes of the `{unnamed[0]}` of `{subject.op_parts.op.name}`")


def part_edits(match: Match, values: dict[int, Any], view: View, newline: Callable[[], str]) -> list[Edit]:
    """The edits to the op's own text that give holes new `values`."""
    subject = match.subject
    assert isinstance(subject, NamedSubject)
    laid_out = [edit for hole, value in values.items() for edit in _hole_edits(match, subject, hole, value, view)]
    laid_out = sorted(outside_aliases(match, laid_out, newline))

    def changed(start: int, end: int) -> str | None:
        inner = [edit for edit in laid_out if start <= edit[0] <= end]
        return apply_edits(subject.text[start:end], inner, start).strip() if inner else None

    parts = subject.op_parts
    # The results are at the same place in both texts.
    edits = {edit for edit in laid_out if edit[0] < parts.name_start}
    entries: dict[str, str | None] = {}
    for asked, group in zip(subject.asked, subject.groups, strict=True):
        if (text := changed(*group)) is None:
            continue
        if asked.endswith(")"):
            edits |= _member_edits(parts.types(asked[5:-1]), text, asked)
        elif asked[0] == "*" or not (attribute := parts.attribute(asked)):
            edits |= _member_edits(parts.members(asked), text, asked)
        elif asked in parts.entries or parts.op.form.is_generic or asked not in parts.in_syntax:
            entries[asked] = _entry(parts, attribute, text, view)
        else:
            edits.add(_syntax_edit(parts, attribute, text, view))
    if (others := changed(*subject.others)) is not None:
        written = [others[start:end] for start, end in entry_spans(others)] if others else []
        given = {parse_entry(each)[0]: each for each in written}
        if key := next((key for key in given if key in parts.in_syntax and parts.attribute(key)), None):
            raise Decline(f"`{key}` is a part of the op's syntax; name it in the pattern to set it")
        entries = dict.fromkeys(subject.other_keys) | given | entries
    if len({edit[0] for edit in edits}) < len(edits):
        raise Decline("two values would get different types, and the op writes one for both")
    if any(first[1] > second[0] for first, second in pairwise(sorted(edits))):
        raise Decline("it sets both a list and the values in it")
    return [*edits, *_dictionary_edits(parts, entries, view, newline)]


def _hole_edits(match: Match, subject: NamedSubject, hole: int, value: Any, view: View) -> list[Edit]:
    """A hole for a whole part has a place even if the part is absent."""
    slot = match.pattern.slots[hole]
    groups = [each for each in match.layout.fragment.elements if each.kind == patterns.GROUP]
    for element, (start, end) in zip(groups, subject.groups, strict=True):
        if (
            start == end
            and slot >= 0
            and [each.slot for each in element.children if each.kind != patterns.OPTIONAL] == [slot]
        ):
            is_list = element.children[-1].kind in patterns.LISTS
            return [(start, end, (spread if is_list else spell)(value).replace(EMPTY, ""))]
    return hole_edits(match, hole, value, view.aliases)


def _member_edits(old: list[Item], text: str, asked: str) -> set[Edit]:
    new = split_list(text)
    if len(new) != len(old):
        raise Decline(f"the op's text has {len(old)} of `{asked.replace('*', '')}`, and the rule gives {len(new)}")
    return {(item[1], end_of(item), now) for item, now in zip(old, new, strict=True) if now != item[0]}


def _not_of_its_kind(attribute: Part, plain: str) -> Decline:
    return Decline(f"`{plain}` cannot be written as its `{attribute.name}`")


def _entry(parts: Parts, attribute: Part, plain: str, view: View) -> str | None:
    """None for an attribute that is removed."""
    if not plain or (attribute.kind == "unit" and plain == "false"):
        if not attribute.arity and attribute.name in parts.entries:
            raise Decline(f"`{parts.op.name}` must have its `{attribute.name}`")
        return None
    if (mark := DYNAMIC.get(attribute.kind)) and plain.startswith("["):
        members = split_list(plain[1:-1])
        if [each for each in members if each[0] == "%"] != parts.values_in(attribute):
            raise Decline(f"in this form, the values in `{attribute.name}` must stay as they are")
        plain = f"[{', '.join([mark if each[0] == '%' else each for each in members])}]"
    old = parts.entries[attribute.name].value if attribute.name in parts.entries else ""
    entry = dictionary_entry(plain, attribute, parts.table, view.aliases.resolve(old))
    if entry is None:
        raise _not_of_its_kind(attribute, plain)
    return entry


def _syntax_edit(parts: Parts, attribute: Part, plain: str, view: View) -> Edit:
    old = parts.members(attribute.name)
    if not old or not plain or attribute.kind == "unit":
        raise Decline(f"`{attribute.name}` cannot be added or removed, since the op's own syntax has it")
    if (new := in_place_of(old[0][0], plain, attribute, parts.table)) is None:
        raise _not_of_its_kind(attribute, plain)
    _check_operands(parts, attribute, view.aliases.resolve(parts.plain(attribute, view) or ""), plain, view)
    return old[0][1], end_of(old[0]), new


def _check_operands(parts: Parts, attribute: Part, old: str, new: str, view: View) -> None:
    """The text around an attribute may have operands and types that go with its value, and those do not change."""
    elements = [each for syntax in parts.table.formats(parts.op.name) for each in walk(syntax)]
    lists = [names for each in elements if isinstance(each, Each) and attribute.name in (names := [*names_in(each[0])])]
    if old.startswith(_AFFINE):
        before, after = (_inputs_and_results(each) for each in (old, view.aliases.resolve(new)))
        # `affine.for` needs a `min` or a `max` before several results.
        if before[:2] != after[:2] or (lists and before != after):
            raise Decline(f"in this form, `{attribute.name}` must keep its numbers of dimensions, symbols and results")
    elif any(role == "operand" and not part.kind for role, part in map(parts.declared.__getitem__, chain(*lists))):
        values = [each for each in split_list(new[1:-1]) if each.startswith("%")]
        if values != parts.values_in(attribute):
            raise Decline(f"the values in `{attribute.name}` must stay as they are, since the op writes their types")


def _inputs_and_results(affine: str) -> list[int]:
    """The lengths of the dimensions, the symbols and the last list of a map or a set."""
    groups = [text for text, _ in items(affine, affine.find("<") + 1, len(affine) - 1) if text[0] in "(["]
    lengths = [len(split_list(text[1:-1])) for text in groups]
    return lengths if len(lengths) == 3 else [*lengths[:1], 0, *lengths[1:]]


def _place_for(key: str, parts: Parts) -> int:
    """A key stays where it is. A new one is a property if the op declares it and has a place for properties."""
    if key in parts.entries:
        return parts.entries[key].place
    first = len(parts.fit.properties)
    used = {entry.place for name, entry in parts.entries.items() if name in parts.declared}
    # Before LLVM 17, the generic form had all attributes in its dictionary.
    if key in parts.declared and first and not (parts.op.form.is_generic and used == {first}):
        return 0
    if first == len(parts.places):
        raise Decline(f"the op has no place for `{key}`")
    return max((number for number in range(first, len(parts.places)) if parts.places[number][0]), default=first)


def _dictionary_edits(
    parts: Parts, entries: dict[str, str | None], view: View, newline: Callable[[], str]
) -> list[Edit]:
    """`entries` has the new text of each entry that may have changed, or None to drop it."""
    old = {key: entry.text for key, entry in parts.entries.items()}
    changes = {key: text for key, text in entries.items() if text != old.get(key)}
    _check_nothing_follows(parts, [key for key in changes if key in parts.declared], changes)
    edits, source = [], parts.source.text
    for place in {_place_for(key, parts) for key in changes}:
        keys = [key for key, entry in parts.entries.items() if entry.place == place]
        for key in sorted(key for key in changes if key not in old and _place_for(key, parts) == place):
            keys.insert(next((index for index, other in enumerate(keys) if other > key), len(keys)), key)
        wanted = [text for key in keys if (text := changes.get(key, old.get(key)))]
        text, start = parts.places[place]
        end = start + len(text)
        if not text:
            wrapper = "<" if place < len(parts.fit.properties) else "attributes" * _has_keyword(parts)
            edits.append((start, end, " " + new_dictionary(wanted, wrapper)))
            continue
        new = changed_dictionary(view.aliases.definitions.get(text, text), wanted, view.aliases)
        if new == EMPTY and source[:start].rstrip().endswith("attributes"):
            start = source.rindex("attributes", 0, start)
        edits.append(part_replacement(source, start, end, reindented(new, "\n", newline()) if text[0] == "#" else new))
    # Properties come before a dictionary that goes in at the same place.
    joined: dict[tuple[int, int], str] = {}
    for start, end, text in sorted(edits, key=lambda edit: not edit[2].startswith(" <")):
        joined[start, end] = joined.get((start, end), "") + text
    return [(*span, text) for span, text in joined.items()]


def _check_nothing_follows(parts: Parts, keys: list[str], changes: dict[str, str | None]) -> None:
    """The generic form spells out what the custom one works out from attributes, and tools then go by that."""
    if keys and _MEMOIZED in parts.entries and _MEMOIZED not in changes:
        raise Decline(f"its `{_MEMOIZED}` would still describe the old `{keys[0]}`")
    enums = [key for key in keys if parts.declared[key][1].kind.startswith("#")]
    is_implied = parts.in_syntax and any(each.name not in parts.in_syntax for each in parts.declaration.regions)
    if enums and is_implied and parts.op.form.is_generic:
        raise Decline(f"its region follows from its `{enums[0]}`, and would stay as it is; use the custom form")


def _has_keyword(parts: Parts) -> bool:
    elements = (each for syntax in parts.table.formats(parts.op.name) for each in walk(syntax))
    with_keyword = (isinstance(each, Dictionary) and each.directive.endswith("keyword") for each in elements)
    return not parts.op.form.is_generic and any(with_keyword)
