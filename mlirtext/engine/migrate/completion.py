"""Matches a sketch, and fills in its gaps from the pattern.

That gives a whole op, to which the ordinary matcher and the rule apply. A gap can often be filled in several ways;
the two extremes stand for them all.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...syntax.aliases import Aliases
from ...syntax.filecheck import ELASTIC
from ...syntax.lexicon import CLOSER_OF, OPAQUE, WILDCARD
from ...syntax.regex import regex
from ...syntax.tokens import Item, end_of, inside, is_group, items, split_items
from ..ir.edits import Edit, apply_edits
from ..match import patterns
from ..match.matcher import Matcher, Step
from ..match.patterns import Element, Fragment
from .sketch import BREAK, CUT, FILLER, FRAY, LIST_FILLER, NEWLINE, is_gap, made_up, may_be_frayed

NO_ALIASES = Aliases({})

# The kinds of step that put their `text` in the sketch, so that backtracking takes it out again.
_FILL = "fill"
_GUESS = "guess"  # a fill with some of the pattern's literals
FILLS = (_FILL, _GUESS)
HOLES = (patterns.TEXT, patterns.TEXTS, patterns.VALUE, patterns.VALUES)
_is_like_a_key = regex(r"(?!(?:true|false|index|[a-z]{1,2}[0-9]++)\Z)[A-Za-z][\w.]*+").fullmatch
_spaced_wildcard = regex(rf" \t{re.escape(WILDCARD)}[0-9]++_\t ").match


class Completion(NamedTuple):
    """`fills` pairs what was put in a wildcard's place with that wildcard.

    The text itself has `literals` of the pattern's literals, and `is_shown` if that is all of them.
    """

    text: str
    fills: list[tuple[str, str]]
    is_shown: bool
    literals: int
    steps: list[Step]

    def restored(self, text: str) -> str:
        """`text`, with each wildcard back if what it stood for is still in one piece."""
        for fill, wildcard in self.fills:
            text = text.replace(fill, wildcard, 1)
        return text


class GapMatcher(Matcher):
    """A gap stands for as little of the pattern as it can or, with `most`, for as much.

    A dictionary with one of the `foreign` keys belongs to another form.
    """

    def __init__(
        self, text: str, aliases: Aliases = NO_ALIASES, foreign: frozenset[str] = frozenset(), *, most: bool = False
    ) -> None:
        super().__init__(text, aliases)
        self._foreign = foreign
        self._most = most
        self._literals: set[str] = set()
        self._has_gaps = WILDCARD in text
        self._has_dictionary = False

    def match_op(self, fragment: Fragment) -> bool:
        """Match from the op's name on: a directive may leave out its results, or write them in any way."""
        elements = fragment.elements[results_length(fragment) :]
        self._literals = {each.text for each in elements if each.kind == patterns.WORD} - {","}
        self._has_dictionary = any(each.kind == patterns.DICTIONARY and each.text != "<" for each in elements)
        return super().match_op(fragment._replace(elements=elements, has_results=False))

    def match_covering(self, fragment: Fragment, offset: int) -> bool:
        """Match a part so that one of its literals is at `offset`."""
        for sequence, index in levels_at(self.text, offset):
            for start in range(index, max(-1, index - 4 * len(fragment.elements)), -1):
                matches = _may_start(fragment.elements[0], sequence[start][0]) and self.match_prefix(
                    fragment.elements, sequence, start
                )
                if matches and any(step.start <= offset < step.end for step in self._literal_steps()):
                    return True
        return False

    def _literal_steps(self) -> list[Step]:
        return [step for step in self.trail if _is_literal(step.element) and step.end > step.start]

    def completion(self) -> Completion:
        """After a match, the text with its gaps filled."""
        steps = [step for step in self.trail if step.element.kind in FILLS]
        edits = [(step.start, step.end, step.element.text) for step in steps] + list(self._frayed_ends())
        fills = [(fill.text.strip(), run[0][0]) for fill, _, _, _, run, _ in steps if run and WILDCARD in fill.text]
        is_shown = all(step.element.kind == _FILL for step in steps)
        text = apply_edits(self.text, sorted(edits, key=lambda edit: edit[:2]))
        return Completion(text, fills, is_shown, len(self._literal_steps()), self.trail)

    def _frayed_ends(self) -> Iterator[Edit]:
        """What a hole took may be only a piece of its text, if a gap touches it."""
        for element, _, start, end, run, _ in self.trail:
            if element.kind in HOLES and run:
                if not is_gap(run[-1][0]) and (may_be_frayed(self.text, run[-1]) or self._may_go_on(element, run)):
                    yield end, end, FRAY
                # A `-SAME` line may start in the middle of a type.
                gaps = ("_\t", NEWLINE) if run[0][0][0] == "<" else ("_\t",)
                if self.text.endswith(gaps, 0, start) and run[0][0][0] != "%" and not is_gap(run[0][0]):
                    yield start, start, FRAY

    def _may_go_on(self, hole: Element, run: list[Item]) -> bool:
        """Whether the gap after some operands may hold more, there being no bracket to end them."""
        takes_operands = hole.kind != patterns.VALUE and run[0][0][0] == "%"
        if not takes_operands or run[-1] not in self._top[:-1]:
            return False
        spelling, start = self._top[self._top.index(run[-1]) + 1]
        if spelling == CUT:
            return any(step.element.kind == _GUESS and step.start == start for step in self.trail)
        return bool(is_gap(spelling))

    def _element(
        self, elements: tuple[Element, ...], at: int, sequence: list[Item], index: int, top: bool, prefix: bool
    ) -> int:
        spelling = sequence[index][0] if index < len(sequence) else ""
        kept = len(self.trail)
        # A wildcard is first of all text for a hole. Other gaps are that only as a last resort.
        is_gap_first = spelling in (BREAK, CUT) or (self._most and is_gap(spelling))
        if prefix and at == len(elements):
            return index
        if is_gap_first and (reached := self._gap(elements, at, sequence, index, top, prefix)) >= 0:
            return reached
        if spelling != CUT and (reached := super()._element(elements, at, sequence, index, top, prefix)) >= 0:
            return reached
        del self.trail[kept:]
        stretches = ELASTIC in spelling and spelling[0] not in CLOSER_OF and not prefix
        # However far `%{{.*}}` runs on, it starts with a value.
        if spelling.startswith("%") and at < len(elements) and elements[at].kind in (patterns.WORD, patterns.GROUP):
            stretches = False
        if not is_gap_first and (stretches or is_gap(spelling)):
            return self._gap(elements, at, sequence, index, top, prefix)
        return -1

    def _gap(
        self, elements: tuple[Element, ...], at: int, sequence: list[Item], index: int, top: bool, prefix: bool
    ) -> int:
        """Let the item at `index` stand for a run of elements."""
        item = sequence[index]
        ends = range(at + (not is_gap(item[0])), len(elements) + 1)
        for end in reversed(ends) if self._most else ends:
            if self._shows_a_key(elements[at:end]):
                continue
            is_guess = any(_is_literal(each) for each in required(elements[at:end]))
            # Between the pieces of a part, anything at all could stand, so nothing may be taken for granted there.
            is_guess |= prefix and item[0] != BREAK
            is_written = item[0] not in (BREAK, CUT)
            fill = Element(_GUESS if is_guess else _FILL, made_up(self._tokens_for(elements[at:end])))
            self.trail.append(Step(fill, 0, item[1], end_of(item), [item] * is_written))
            if (reached := self._sequence(elements, end, sequence, index + 1, top=top, prefix=prefix)) >= 0:
                return reached
            self.trail.pop()
        return -1

    def _shows_a_key(self, elements: tuple[Element, ...]) -> bool:
        """Whether the text has a piece of a dictionary among `elements`, which then is not all inside a gap."""
        keys = (entry.text for each in elements if each.kind == patterns.DICTIONARY for entry in each.children)
        return any(key in self.text for key in keys)

    def _single(self, element: Element, sequence: list[Item], index: int) -> int:
        item = sequence[index]
        is_start = element.kind == patterns.WORD and element.text != item[0] and element.text.startswith(item[0])
        if is_start and may_be_frayed(self.text, item):
            self.trail.append(Step(Element(_GUESS, made_up([element.text])), 0, item[1], end_of(item), []))
            return 1
        return 0 if item[0] == BREAK else super()._single(element, sequence, index)

    def _run_ends(self, element: Element, sequence: list[Item], index: int, top: bool) -> list[int]:
        """With no sure end of the op to hold it back, a hole could take anything; so it stops at any literal."""
        ends = super()._run_ends(element, sequence, index, top)
        if not (top and self._has_gaps):
            return ends
        stops = (at for at in range(index, len(sequence)) if self._stops_a_hole(element, sequence, at))
        limit = next(stops, len(sequence))
        ends = [end for end in ends if end <= limit and (end == index or sequence[end - 1][0] != BREAK)]
        # A wildcard with a space on each side matches something, so a list there is empty only as a last resort.
        is_filled = index < len(sequence) and _spaced_wildcard(self.text, max(0, sequence[index][1] - 2))
        return sorted(ends, key=lambda end: end == index) if is_filled else ends

    def _stops_a_hole(self, element: Element, sequence: list[Item], index: int) -> bool:
        is_dictionary = super()._skippable(sequence, index)
        # A value that follows a guess more likely lies inside the brackets that were guessed.
        if sequence[index][0][0] == "%" and any(step.element.kind == _GUESS for step in self.trail):
            return element.kind != patterns.VALUES
        return sequence[index][0] in self._literals or bool(is_dictionary and not self._skippable(sequence, index))

    def _skippable(self, sequence: list[Item], index: int) -> int:
        length = super()._skippable(sequence, index)
        # The pattern's dictionary is the one that is there, and not another in a gap.
        if length and self._has_gaps and self._has_dictionary and sequence[index][0][0] != "<":
            return 0
        return 0 if length and self._foreign and self._foreign & keys_of(sequence[index + length - 1]) else length

    def _wanted_entries(self, element: Element, entries: dict[str, list[Item]]) -> tuple[Element, ...] | None:
        """A gap among the entries holds those that the text lacks."""
        if self._foreign.intersection(entries) or any(map(_is_torn, entries.values())):
            return None
        # A key that is a variable may be one of the pattern's optional ones.
        if any(OPAQUE in key and not is_gap(key) for key in entries) and any(
            each.text not in entries for each in element.children
        ):
            return None
        some = [entries.pop(key)[0] for key in list(entries) if is_gap(key)]
        if not some:
            return element.children
        runs = split_items(levels_at(self.text, some[0][1])[0][0])
        gaps = [run[0] for run in runs if len(run) == 1 and is_gap(run[0][0])]
        gaps += [entries.pop(key)[0] for key, run in list(entries.items()) if self._is_cut_short(run, element)]
        absent = [entry for entry in element.children if entry.text not in entries]
        if any(entry.length and f"\t{entry.text}" in self.text for entry in absent):
            return None
        kind = _GUESS if any(entry.length for entry in absent) else _FILL
        # What looks like a key alone may be the end of a value. That is harmless only where it stays in place.
        has_stray = any(len(run) == 1 and run[0][1] > gaps[0][1] for run in entries.values())
        if _may_have_closed(runs) or (has_stray and (kind == _GUESS or self._has_dictionary)):
            return None
        for number, gap in enumerate(sorted(gaps, key=lambda gap: gap[1])):
            rest = f"{LIST_FILLER}{1000 + gap[1]}_" * (element.slot >= 0)
            fill = made_up(self._entry_tokens([] if number else absent, rest))
            self.trail.append(Step(Element(kind, fill), 0, gap[1], end_of(gap), []))
        return tuple(entry for entry in element.children if entry.text in entries)

    def _is_cut_short(self, run: list[Item], dictionary: Element) -> bool:
        """Whether an entry stops in one of the pattern's keys, or before its `=`."""
        key = run[0][0]
        is_start = any(
            each.text.startswith(key) and (each.children or each.text != key) for each in dictionary.children
        )
        return len(run) == 1 and is_start and self.text.startswith("\t", end_of(run[0]))

    def _tokens_for(self, elements: tuple[Element, ...]) -> Iterator[str]:
        """Tokens that the elements match, with a filler for each hole."""
        for element in elements if self._most else required(elements):
            if element.kind == patterns.WORD:
                yield element.text
            elif element.kind == patterns.GROUP:
                yield from (element.text, *self._tokens_for(element.children), CLOSER_OF[element.text])
            elif element.kind == patterns.DICTIONARY:
                if entries := self._entry_tokens(
                    element.children, _filler(element) * (self._most and element.slot >= 0)
                ):
                    yield from ("<{", *entries, "}>") if element.text == "<" else ("{", *entries, "}")
            elif element.slot >= 0:
                yield _filler(element)

    def _entry_tokens(self, entries: Sequence[Element], rest: str) -> list[str]:
        runs = [
            [entry.text, "=", *self._tokens_for(entry.children)] if entry.children else [entry.text]
            for entry in entries
            if entry.length or self._most
        ]
        return [token for run in runs + [[rest]] * bool(rest) for token in (",", *run)][1:]


def _may_start(first: Element, spelling: str) -> bool:
    if first.kind == patterns.WORD:
        return first.text.startswith(spelling)
    if first.kind == patterns.DICTIONARY:
        return spelling.startswith(("{", "<", "attributes"))
    return not is_gap(spelling)


def _is_torn(entry: list[Item]) -> bool:
    """Whether a gap may hide where one entry ends and the next starts."""
    gaps = [index for index, (spelling, _) in enumerate(entry) if is_gap(spelling)]
    gaps += [index for index, (spelling, _) in enumerate(entry[:-1]) if spelling.lstrip("#!").startswith(ELASTIC)]
    # A word after a gap may be the next key.
    if len(entry) > 3 and len(entry) - 2 in gaps and _is_like_a_key(entry[-1][0]):
        return True
    has_key = entry[0][0][0].isalpha() or entry[0][0][0] in '_"'
    return not has_key or (len(entry) > 1 and any(index < 2 or entry[index - 1][0] not in "=:" for index in gaps))


def _may_have_closed(entries: list[list[Item]]) -> bool:
    """Whether a dictionary that is still open at the cut may have closed in a gap inside a value."""
    inner = (item for run in entries if run and run[-1][0][0] != "[" for item in run[:-1])
    return any(item[0] == CUT for item in entries[-1]) and any(is_gap(spelling) for spelling, _ in inner)


def _filler(hole: Element) -> str:
    """A repeated name gets the same filler."""
    number = hole.slot if hole.text in ("_", "", "<", "=", "attributes") else int.from_bytes(hole.text.encode())
    return f"{LIST_FILLER if hole.kind in patterns.LISTS else FILLER}{number}_"


def required(elements: tuple[Element, ...], *, with_lists: bool = False) -> Iterator[Element]:
    """The elements that cannot be absent nor, unless `with_lists`, empty."""
    skipped = 0
    for index, element in enumerate(elements):
        if skipped:
            skipped -= 1
        elif element.kind in (patterns.OPTIONAL, patterns.SPARE):
            # A piece that goes on after these elements is there.
            skipped = element.length if index + element.length < len(elements) else 0
        elif with_lists or element.length or element.kind not in (patterns.TEXTS, patterns.VALUES):
            yield element


def _is_literal(element: Element) -> bool:
    if element.kind == patterns.DICTIONARY:
        return any(entry.length for entry in element.children)
    return element.kind == patterns.GROUP or (element.kind == patterns.WORD and element.text != ",")


def results_length(fragment: Fragment) -> int:
    """How many elements come before the op's name."""
    return [each.text for each in fragment.elements].index("=") + 1 if fragment.has_results else 0


def keys_of(dictionary: Item) -> set[str]:
    """The keys of `{...}` or `<{...}>`."""
    inner = inside(inside(dictionary)[0] if is_group(dictionary[0], "<") else dictionary)
    return {key.strip('"') for (before, _), (key, _) in zip([(",", 0), *inner], inner, strict=False) if before == ","}


def levels_at(text: str, offset: int) -> list[tuple[list[Item], int]]:
    """For each level of brackets around `offset`, innermost first, its items and the index of the one there."""
    levels: list[tuple[list[Item], int]] = []
    sequence = items(text)
    while there := [index for index, item in enumerate(sequence) if item[1] <= offset < end_of(item)]:
        levels.insert(0, (sequence, there[0]))
        item = sequence[there[0]]
        sequence = inside(item) if item[0][0] in CLOSER_OF else []
    return levels
