"""`set hole = value`: puts new text where a hole's was, and leaves the rest of the op alone."""

from collections.abc import Callable
from typing import Any

from ...syntax.aliases import Aliases
from ..errors import Decline
from ..ir.edits import Edit, apply_edits
from ..ir.lines import line_end, reindented
from ..ir.subject import VIRTUAL
from ..match import patterns
from ..match.search import Match
from .dictionaries import changed_dictionary, entry_spans, new_dictionary
from .spelling import EMPTY, spell, spread


def hole_edits(match: Match, hole: int, value: Any, aliases: Aliases) -> list[Edit]:
    slot, layout = match.pattern.slots[hole], match.layout
    span = layout.spans[slot] if 0 <= slot < len(layout.spans) else None
    if span is None:
        raise Decline("`set` has no place for its text, since that piece of the op is absent")
    (part, start), (last, end) = span
    starts, text = match.subject.starts, match.subject.text
    start, end = start + starts[part], end + starts[last]
    kind, old = layout.fragment.kinds[slot], match.holes[hole]
    if kind not in patterns.LISTS:
        return [(start, end, spell(value))] if value is not None else [part_replacement(text, start, end, EMPTY)]
    if kind == patterns.DICTIONARY:
        return [_with_entries(match, slot, start, end, [spell(entry) for entry in value], aliases)]
    if not value:
        return [part_replacement(text, start, end, EMPTY)]
    if layout.is_plain[slot]:
        return [(start, end, spread(value))]
    members = layout.members[slot]
    if len(value) == len(old):
        changed = [(member, now) for member, was, now in zip(members, old, value, strict=True) if now != was]
        return [(match.subject.offset(first), match.subject.offset(stop), spell(now)) for (first, stop), now in changed]
    separator = ", " if "//" in match.text(span) else match.text((members[0][1], members[1][0]))
    return [(start, end, separator.join(map(spell, value)))]


def _with_entries(match: Match, slot: int, start: int, end: int, entries: list[str], aliases: Aliases) -> Edit:
    layout = match.layout
    span = layout.spans[slot]
    if start == end or span is None:
        return start, end, " " + new_dictionary(entries, layout.elements[slot].text)
    source = match.text(span)
    source = source if "{" in source else aliases.definitions[source]
    rest = {match.text(member) for member in layout.members[slot]}
    named = [entry for a, b in entry_spans(source) if (entry := source[a:b]) not in rest]
    return part_replacement(match.subject.text, start, end, changed_dictionary(source, named + entries, aliases))


def outside_aliases(match: Match, edits: list[Edit], newline: Callable[[], str]) -> list[Edit]:
    """An alias is shared, so an edit inside one writes a changed copy of its definition in its place."""
    for place, alias in reversed(match.layout.expansions):
        if inner := sorted(edit for edit in edits if edit[0] >= VIRTUAL and edit[0] >> 32 == alias.base >> 32):
            start = match.subject.offset(place)
            copy = apply_edits(alias.definition, inner, alias.base)
            copy = reindented(copy, "\n", newline()) if "\n" in copy else copy
            edits = [edit for edit in edits if edit not in inner] + [(start, start + len(alias.name), copy)]
    return edits


def part_replacement(text: str, start: int, end: int, replacement: str) -> Edit:
    """Replace a piece of an op. Nothing in its place takes a comma or the space before it along."""
    if replacement != EMPTY or start >= len(text):
        return start, end, replacement.replace(EMPTY, "")
    left = _before_space(text, start)
    if text[start] == "{" and left and text[left - 1] in "=[,(":
        return start, end, "{}"
    if text[start - 1 : start + 1] == "<{" and text[end] == ">":
        start, end = start - 1, end + 1
        left = _before_space(text, start)
    right = _after_space(text, end)
    if text[left - 1] == "," and text[right : right + 1] != ",":
        return left - 1, end, ""
    if text[right : right + 1] == "," and text[left - 1] in ",([{<":
        return start, _after_space(text, right + 1), ""
    # A region's brace was on a later line only to follow the piece.
    if text[right : right + 1] == "{" and "\n" in text[left:start]:
        return left, right, " "
    # At the start of a line that goes on, the line break stays and the space after the piece goes.
    if text[left - 1] in "([{<" or ("\n" in text[left:start] and line_end(text, end) is None):
        return start, right, ""
    return left, end, ""


def _before_space(text: str, offset: int) -> int:
    """The start of the space before `offset`, unless a comment comes before it."""
    start = offset
    while start and text[start - 1] in " \t\r\n":
        start -= 1
    is_after_comment = "\n" in text[start:offset] and "//" in text[text.rfind("\n", 0, start) + 1 : start]
    return offset if is_after_comment else start


def _after_space(text: str, offset: int) -> int:
    while text[offset : offset + 1] in (" ", "\t", "\r", "\n"):
        offset += 1
    return offset
