"""What a fragment captured, in a form that serves every subject with the same key.

Real IR repeats itself, so the matcher runs once for each outline, and the rest is slicing.
"""

from collections.abc import Callable
from itertools import pairwise
from operator import itemgetter
from typing import Any

from ...syntax.aliases import Aliases
from ...syntax.tokens import Item, split_items
from . import patterns
from .matcher import Matcher
from .patterns import Fragment
from .subject import VIRTUAL, Anchor, Outline, Subject, split_variable

# A hole's value: text, a tuple of texts, or None for an optional hole that is absent.
Captured = Any
AnchoredSpan = tuple[Anchor, Anchor]

_LONGEST_OUTLINE = 4096
_MOST_ENTRIES = 4096


class Layout:
    """Where each element of a fragment lies in a subject."""

    def __init__(self, fragment: Fragment, matcher: Matcher, outline: Outline, is_part: bool) -> None:
        self._outline = outline
        self._ends_of = {known.base + len(known.definition): known for known in matcher.expansions}
        self._starts_of = {known.base: known for known in matcher.expansions}
        self.fragment = fragment
        self.expansions = [(outline.anchor(known.start), known) for known in matcher.expansions]
        self.location = matcher.location and self._span(*matcher.location)
        self.results_end = outline.anchor(matcher.results_end)
        self.dictionaries = [self._span(*span) for span in matcher.skipped_dictionaries()]
        self.end = outline.anchor(len(outline.text))
        self.is_part = is_part
        steps = [step for step in matcher.trail if step.in_order]
        # For each token of the pattern that took text, and for each slot and each member of a list.
        self.tokens = {step.id: self._span(step.start, step.end) for step in steps if step.end != step.start}
        self.elements = {step.element.slot: step.element for step in matcher.trail}
        self.spans: list[AnchoredSpan | None] = [None] * len(fragment.kinds)
        self.members: list[list[AnchoredSpan]] = [[] for _ in fragment.kinds]
        # Whether a list is written with plain `, ` between its members.
        self.is_plain = [True] * len(fragment.kinds)
        self.gaps: dict[int, Any] = {}
        self.has_packs = False

        # The pool from which values are picked: texts cut from the subject, then None.
        self._cuts: list[tuple[int, int, int, int]] = []
        self._patches: list[tuple[int, str, bool]] = []
        picks: list[int | slice] = [slice(0) if kind in patterns.LISTS else -1 for kind in fragment.kinds]
        self._constants: list[Captured] = []
        constant_slots = []
        for step in matcher.trail:
            slot = step.element.slot
            if slot < 0:
                continue
            self.spans[slot] = self._span(step.start, step.end)
            is_list = step.element.kind in patterns.LISTS
            runs = [run for run in split_items(step.run) if run] if is_list else [step.run]
            self.members[slot] = [self._span(run[0][1], matcher.end_of(run[-1])) for run in runs]
            between = {
                self._fixed_text((a[1], b[0])) for a, b in pairwise(self.members[slot]) if a != b and a[1] <= b[0]
            }
            self.is_plain[slot] = between <= {", "} or len(set(self.members[slot])) < len(runs)
            self.has_packs |= any(matcher.is_pack_member(run[0]) for run in runs if run)
            if step.element.text == patterns.UNNAMED:
                continue
            texts = [self._fixed_text(span) for span in self.members[slot]]
            if None not in texts:
                constant_slots.append(slot)
                self._constants.append(tuple(texts) if is_list else texts[0])
                continue
            first = len(self._cuts)
            for run, (start, end), text in zip(runs, self.members[slot], texts, strict=True):
                self._add_cut(run, start, end, text, matcher)
            picks[slot] = slice(first, len(self._cuts)) if is_list else first
        for number, slot in enumerate(constant_slots):
            picks[slot] = len(self._cuts) + number
        self._constants.append(None)
        self._pick: Callable[[tuple[Captured, ...]], tuple[Captured, ...]] = itemgetter(*picks, -1, slice(0))

    def _add_cut(self, run: list[Item], start: Anchor, end: Anchor, fixed: str | None, matcher: Matcher) -> None:
        spelling = run[0][0]
        if fixed is not None and start[0] < 0:
            self._patches.append((len(self._cuts), fixed, False))
            start = end = (0, 0)
        elif matcher.is_pack_member(run[0]):
            self._patches.append((len(self._cuts), spelling[spelling.index("#") :], True))
            end = (start[0] + 1, 0)
        self._cuts.append((*start, *end))

    @property
    def extent(self) -> AnchoredSpan:
        """From the first token that took text to the last."""
        spans = list(self.tokens.values())
        return self._outside_aliases(spans[0][0], 0), self._outside_aliases(spans[-1][1], 1)

    def _outside_aliases(self, anchor: Anchor, is_end: int) -> Anchor:
        while anchor[0] < 0:
            place, known = next(pair for pair in self.expansions if pair[1].base >> 32 == anchor[1] >> 32)
            anchor = (place[0], place[1] + len(known.name) * is_end)
        return anchor

    def gap(self, start: Anchor, end: Anchor) -> AnchoredSpan | None:
        """The span between two tokens, where the first or last token of an alias counts as the alias."""
        while start[0] < 0 and (known := self._ends_of.get(start[1])):
            start = self._outline.anchor(known.start + len(known.name))
        while end[0] < 0 and (known := self._starts_of.get(end[1])):
            end = self._outline.anchor(known.start)
        return (start, end) if start[1] >> 32 == end[1] >> 32 and start <= end else None

    def _span(self, start: int, end: int) -> AnchoredSpan:
        """A span that covers an alias's whole definition, or crosses its edge, counts as the alias itself."""
        while start >= VIRTUAL or end >= VIRTUAL:
            opens, closes = self._starts_of.get(start), self._ends_of.get(end)
            same_text = start >> 32 == end >> 32
            if opens and (closes is opens or (not same_text and start > end)):
                start = opens.start
                end = opens.start + len(opens.name) if closes is opens else end
            elif closes and not same_text:
                end = closes.start + len(closes.name)
            elif same_text:
                break
            else:
                raise _CrossesAlias
        return self._outline.anchor(start), self._outline.anchor(end)

    def _fixed_text(self, span: AnchoredSpan) -> str | None:
        (part, start), (last_part, end) = span
        if part < 0:
            return self.virtual_text(start, end)
        if part % 2 or not (last_part == part or (last_part == part + 1 and end == 0)):
            return None
        return self._outline.between(*span)

    def virtual_text(self, start: int, end: int) -> str:
        known = next(known for _, known in self.expansions if known.base >> 32 == start >> 32)
        return known.definition[start - known.base : end - known.base]

    def values(self, subject: Subject) -> tuple[Captured, ...]:
        """The value of each slot, then None and the empty list, for holes that this fragment lacks."""
        text, starts = subject.text, subject.starts
        pool = [text[starts[part] + start : starts[last] + end] for part, start, last, end in self._cuts]
        for index, patch, is_suffix in self._patches:
            pool[index] = pool[index] + patch if is_suffix else patch
        return self._pick((*pool, *self._constants))


class _CrossesAlias(Exception):
    """A hole would take the inside of an alias together with text outside it."""


def layout_of(fragment: Fragment, matcher: Matcher, outline: Outline, *, is_part: bool = False) -> Layout | None:
    try:
        return Layout(fragment, matcher, outline, is_part)
    except _CrossesAlias:
        return None


Attempt = Callable[[Fragment, Matcher, Outline], Any]


class Memo:
    """Remembers, for one fragment, what `attempt` gave for each outline.

    Where the matcher looked into a variable part, the entry is that part's number, and its text extends the key.
    """

    __slots__ = ("_attempt", "_entries", "_reads_strings", "fragment")

    def __init__(self, fragment: Fragment, attempt: Attempt) -> None:
        self.fragment = fragment
        self._attempt = attempt
        self._entries: dict[str, Any] = {}
        self._reads_strings = _has_variable_string(fragment.elements)

    def get(self, subject: Subject, aliases: Aliases) -> Any:
        key = subject.key
        while (entry := self._entries.get(key)).__class__ is int:
            key = f"{key}\0{entry} {subject.parts[entry]}"
        if entry is not None:
            answer, lookups = entry
            if not lookups or all(aliases.definitions.get(name) == meaning for name, meaning in lookups):
                return answer
        outline = Outline(subject)
        matcher = Matcher(outline.text, aliases)
        answer = self._attempt(self.fragment, matcher, outline)
        if len(outline.text) < _LONGEST_OUTLINE and not self._reads_strings:
            if len(self._entries) > _MOST_ENTRIES:
                self._entries.clear()
            key = subject.key
            for part in dict.fromkeys(outline.anchor(offset)[0] for offset in matcher.inspected):
                if part > 0 and part % 2:
                    self._entries[key] = part
                    key = f"{key}\0{part} {subject.parts[part]}"
            self._entries[key] = (answer, tuple(matcher.lookups.items()))
        return answer


def _has_variable_string(elements: tuple[patterns.Element, ...]) -> bool:
    """Whether a literal holds what a subject's key leaves out."""
    return any(
        (element.kind in (patterns.WORD, patterns.ENTRY) and len(split_variable(element.text)) > 1)
        or _has_variable_string(element.children)
        for element in elements
    )
