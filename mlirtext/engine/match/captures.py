"""What a fragment captured, in a form that serves every subject with the same key.

Real IR repeats itself, so the matcher runs once for each outline, and the rest is slicing.
"""

from collections.abc import Callable
from functools import cached_property
from itertools import pairwise
from operator import itemgetter
from typing import Any

from ...syntax.aliases import Aliases
from ...syntax.tokens import Item, split_items
from ..ir.subject import VIRTUAL, Anchor, Outline, Subject, split_variable
from . import patterns
from .matcher import Expansion, Matcher, Step
from .patterns import Fragment

# A hole's value: text, a tuple of texts, or None for an optional hole that is absent.
Captured = Any
AnchoredSpan = tuple[Anchor, Anchor]

_LONGEST_OUTLINE = 4096
_MOST_ENTRIES = 4096


class Layout:
    """Where each element of a fragment lies in a subject.

    Most matches are declined on their values alone, so what only an edit needs is worked out on first use.
    """

    def __init__(self, fragment: Fragment, matcher: Matcher, outline: Outline, is_part: bool) -> None:
        self.fragment = fragment
        self.is_part = is_part
        self.gaps: dict[int, Any] = {}
        self.expansions: list[tuple[Anchor, Expansion]] = []
        self._outline = outline
        self._matcher = matcher
        self._trail = matcher.trail
        self._holes = [step for step in matcher.trail if step.element.slot >= 0]
        # The aliases that were looked into, by the virtual offsets at which their definitions start and end.
        self._starts_of: dict[int, Expansion] = {}
        self._ends_of: dict[int, Expansion] = {}
        for known in matcher.expansions:
            self.expansions.append((outline.anchor(known.start), known))
            self._starts_of[known.base] = self._ends_of[known.base + len(known.definition)] = known
        self.elements = {step.element.slot: step.element for step in self._holes}
        self.location = matcher.location and self._span(*matcher.location)
        # The end of the results that the pattern does not mention, and of the op.
        self.results_end = outline.anchor(matcher.results_end)
        self.end = outline.anchor(len(outline.text))
        if matcher.expansions:
            # Whether a span crosses the edge of an alias decides if this is a match at all.
            _ = self.tokens, self.spans, self.members
        self.has_packs = bool(matcher.packs_end) and any(
            matcher.is_pack_member(first) for step in self._holes for first, _ in _members(step)
        )
        self._plan_values()

    def _plan_values(self) -> None:
        """`values` picks from a pool: the constants, and then the texts that it cuts from the subject."""
        kinds, text, end_of = self.fragment.kinds, self._outline.text, self._matcher.end_of
        # A default for each slot. The last two are what a rule gets for a hole, or a list, that this pattern lacks.
        constants: list[Captured] = [() if kind in patterns.LISTS else None for kind in kinds] + [None, ()]
        picks: list[int | slice] = list(range(len(constants)))
        cuts: list[AnchoredSpan] = []
        # Where a hole's text is more than a span of the subject: the span's index in `cuts`, and the text to add.
        self._additions: list[tuple[int, str]] = []
        for step in self._holes:
            element, _, start, end, run, _ = step
            if not run or element.text == patterns.UNNAMED:
                continue
            is_list, members = element.kind in patterns.LISTS, _members(step)
            if run[0][0][0] != "%" and not self.expansions and _is_fixed(self._span(start, end)):
                texts = [text[first[1] : last[1] + len(last[0])] for first, last in members]
                constants[element.slot] = tuple(texts) if is_list else texts[0]
                continue
            place = len(constants) + len(cuts)
            picks[element.slot] = slice(place, place + len(members)) if is_list else place
            for first, last in members:
                span = self._span(first[1], end_of(last))
                if span[0][0] < 0:
                    self._additions.append((len(cuts), self.virtual_text(span[0][1], span[1][1])))
                    span = ((0, 0), (0, 0))
                elif self.has_packs and self._matcher.is_pack_member(first):
                    self._additions.append((len(cuts), first[0][first[0].index("#") :]))
                    span = (span[0], (span[0][0] + 1, 0))
                cuts.append(span)
        self._constants = tuple(constants)
        self._cuts = [start + end for start, end in cuts]
        self._pick: Callable[[tuple[Captured, ...]], tuple[Captured, ...]] = itemgetter(*picks)

    def values(self, subject: Subject) -> tuple[Captured, ...]:
        """The value of each slot, then None and the empty list, for holes that this fragment lacks."""
        text, starts = subject.text, subject.starts
        pool = [text[starts[part] + start : starts[last] + end] for part, start, last, end in self._cuts]
        for index, addition in self._additions:
            pool[index] += addition
        return self._pick(self._constants + tuple(pool))

    @cached_property
    def tokens(self) -> dict[int, AnchoredSpan]:
        """By its id, each token of the pattern that took text, outside dictionaries."""
        span = self._span
        return {id: span(start, end) for _, id, start, end, _, in_order in self._trail if in_order and start != end}

    @cached_property
    def spans(self) -> list[AnchoredSpan | None]:
        """What each slot took."""
        spans: list[AnchoredSpan | None] = [None] * len(self.fragment.kinds)
        for step in self._holes:
            spans[step.element.slot] = self._span(step.start, step.end)
        return spans

    @cached_property
    def members(self) -> list[list[AnchoredSpan]]:
        """For each slot, the members of its list."""
        members: list[list[AnchoredSpan]] = [[] for _ in self.fragment.kinds]
        end_of = self._matcher.end_of
        for step in self._holes:
            members[step.element.slot] = [self._span(first[1], end_of(last)) for first, last in _members(step)]
        return members

    @cached_property
    def is_plain(self) -> list[bool]:
        """For each slot, whether its list is written with plain `, ` between the members, or has a pack."""
        return [
            len(spans) < 2
            or len(set(spans)) < len(spans)
            or all(self._fixed_text((end, start)) == ", " for (_, end), (start, _) in pairwise(spans) if end <= start)
            for spans in self.members
        ]

    @cached_property
    def dictionaries(self) -> list[AnchoredSpan]:
        """The op's dictionaries that the pattern does not mention."""
        return [self._span(*span) for span in self._matcher.skipped_dictionaries()]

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
        if span[0][0] < 0:
            return self.virtual_text(span[0][1], span[1][1])
        return self._outline.between(*span) if _is_fixed(span) else None

    def virtual_text(self, start: int, end: int) -> str:
        known = next(known for _, known in self.expansions if known.base >> 32 == start >> 32)
        return known.definition[start - known.base : end - known.base]


def _is_fixed(span: AnchoredSpan) -> bool:
    """Whether it has the same text in all subjects with one key."""
    (part, _), last = span
    return part % 2 == 0 and last <= (part + 1, 0)


def _members(step: Step) -> list[tuple[Item, Item]]:
    """The first and the last item of each member of a list. Any other hole is its own one member."""
    run = step.run
    if len(run) == 1 or step.element.kind not in patterns.LISTS:
        return [(run[0], run[-1])]
    return [(member[0], member[-1]) for member in split_items(run) if member]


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
            for part in dict.fromkeys([outline.anchor(offset)[0] for offset in matcher.inspected]):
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
