"""Matches a sketch, and fills in its gaps from the pattern.

That gives a whole op, to which the ordinary matcher and the rule apply. A gap can often be filled in several ways.
Only two are tried: with as little of the pattern as fits, and with as much.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise, takewhile

from ...syntax.aliases import Aliases
from ...syntax.lexicon import CLOSER_OF, OPAQUE, WILDCARD
from ...syntax.passages import ELASTIC
from ...syntax.regex import regex
from ...syntax.tokens import Item, end_of, inside, is_group, items, split_items
from ..ir.edits import Edit, apply_edits
from ..match import patterns
from ..match.matcher import OP, PREFIX, Matcher, Step, Tried, dictionary_length
from ..match.patterns import Element, Fragment
from .sketch import BREAK, CUT, FILLER, LIST_FILLER, NEWLINE, REST_OF_WORD, is_gap, made_up, may_be_word_start

NO_ALIASES = Aliases({})

# The kind of a step that fills a gap, with its `text` or else with tokens that its `children` match. As a step, it is
# undone by backtracking. A `length` marks it as a guess, whatever it holds.
FILL = "fill"
HOLES = (patterns.TEXT, patterns.TEXTS, patterns.VALUE, patterns.VALUES)
_is_like_a_key = regex(r"(?!(?:true|false|index|[a-z]{1,2}[0-9]++)\Z)[A-Za-z][\w.]*+").fullmatch
_continues_a_type = regex(r"<|[0-9?]++x").match
_spaced_wildcard = regex(rf" \t{re.escape(WILDCARD)}[0-9]++_\t ").match


class Form:
    """A pattern, prepared for directives. The `foreign` keys and the `barred` words belong to another form.

    No dictionary of an op in this form has such a key, and no hole has such a word outside brackets.
    """

    def __init__(
        self, fragment: Fragment, foreign: frozenset[str] = frozenset(), barred: frozenset[str] = frozenset()
    ) -> None:
        # A directive may leave out an op's results, or write them in any way.
        elements = fragment.elements[results_length(fragment) :]
        self.fragment = fragment._replace(elements=elements, has_results=False)
        self.foreign = foreign
        self.barred = barred
        # The holes that a `(` follows.
        self.before_parentheses = {hole.id for hole, each in pairwise(elements) if each[:2] == (patterns.GROUP, "(")}
        self.words = {each.text for each in elements if each.kind == patterns.WORD} - {","}
        # The holes that come after the last `=`. They may hold more clauses, each with an `=` of its own.
        self.after_signs = {each.id for each in takewhile(lambda each: each.text != "=", reversed(elements))}
        self.has_dictionary = any(each.kind == patterns.DICTIONARY and each.text != "<" for each in elements)


class Completion:
    """A sketch that fits a form, with its gaps filled from that form."""

    def __init__(self, matcher: "GapMatcher") -> None:
        self.steps = matcher.trail
        self._matcher = matcher

    @cached_property
    def is_shown(self) -> bool:
        """Whether the directive itself has all the literals that the form needs, so that nothing was guessed."""
        return not any(_is_guess(step.element) for step in self.steps)

    @cached_property
    def literals(self) -> int:
        """How many of the form's literals the directive itself has."""
        return len(_literal_steps(self.steps))

    @property
    def taken(self) -> str:
        """The text that fits the form."""
        return self._matcher.text[min(step.start for step in self.steps) : self._matcher.reach]

    @cached_property
    def _fills(self) -> list[tuple[Step, str]]:
        return [(step, self._matcher.text_for(step.element)) for step in self.steps if step.element.kind == FILL]

    @cached_property
    def text(self) -> str:
        edits = [(step.start, step.end, fill) for step, fill in self._fills] + list(self._matcher.partial_holes())
        return apply_edits(self._matcher.text, sorted(edits, key=lambda edit: edit[:2]))

    def restored(self, text: str) -> str:
        """`text`, with each wildcard back if what it stood for is still in one piece."""
        for step, fill in self._fills:
            if step.run and WILDCARD in fill:
                text = text.replace(fill.strip(), step.run[0][0], 1)
        return text


class GapMatcher(Matcher):
    """A gap stands for as little of the form as it can or, with `most`, for as much."""

    def __init__(self, text: str, aliases: Aliases, form: Form, *, most: bool = False) -> None:
        super().__init__(text, aliases)
        self._form = form
        self._most = most
        self._has_gaps = WILDCARD in text
        # Whether an op is being matched, and its pattern has a dictionary.
        self._has_dictionary = False

    def complete_op(self) -> Completion | None:
        self._has_dictionary = self._form.has_dictionary
        return Completion(self) if self.match_op(self._form.fragment) else None

    def complete_part(self, offset: int) -> Completion | None:
        """Match a part so that one of its literals is at `offset`."""
        elements = self._form.fragment.elements
        for sequence, index in levels_at(self.text, offset):
            for start in range(index, max(-1, index - 4 * len(elements)), -1):
                matches = _may_start(elements[0], sequence[start][0]) and self.match_prefix(elements, sequence, start)
                if matches and any(step.start <= offset < step.end for step in _literal_steps(self.trail)):
                    return Completion(self)
        return None

    def text_for(self, fill: Element) -> str:
        return fill.text or made_up(self._tokens_for(fill.children))

    def partial_holes(self) -> Iterator[Edit]:
        """Marks the holes that touch a gap, since the gap may hold more of their text."""
        holes = [step for step in self.trail if step.element.kind in HOLES and step.run]
        taken = [(step.element.text, self.text[step.start : step.end]) for step in holes]
        for (element, _, start, end, run, _), text in zip(holes, taken, strict=True):
            # A repeated hole that shows the same text twice is whole.
            if element.text == patterns.UNNAMED or taken.count(text) == 1:
                if not is_gap(run[-1][0]) and (may_be_word_start(self.text, run[-1]) or self._may_go_on(element, run)):
                    yield end, end, REST_OF_WORD
                # A `-SAME` line may start in the middle of a type.
                gaps = ("_\t", NEWLINE) if _continues_a_type(self.text, start) else ("_\t",)
                if self.text.endswith(gaps, 0, start) and run[0][0][0] != "%" and not is_gap(run[0][0]):
                    yield start, start, REST_OF_WORD

    def _may_go_on(self, hole: Element, run: list[Item]) -> bool:
        """Whether the gap after some operands may hold more, there being no bracket to end them."""
        takes_operands = hole.kind != patterns.VALUE and run[0][0][0] == "%"
        if not takes_operands or run[-1] not in self._op_items[:-1]:
            return False
        spelling, start = self._op_items[self._op_items.index(run[-1]) + 1]
        if spelling == CUT:
            return any(step.start == start and _is_guess(step.element) for step in self.trail)
        return bool(is_gap(spelling))

    def _element(
        self,
        elements: tuple[Element, ...],
        at: int,
        sequence: list[Item],
        index: int,
        level: str,
        tried: Tried,
        spelling: str,
    ) -> bool:
        if OPAQUE not in spelling or spelling[0] in CLOSER_OF or (level is PREFIX and at == len(elements)):
            return Matcher._element(self, elements, at, sequence, index, level, tried, spelling)
        kept = len(self.trail)
        # A wildcard is first of all text for a hole. Other gaps are that only as a last resort.
        is_gap_first = spelling in (BREAK, CUT) or (self._most and is_gap(spelling))
        if is_gap_first and self._gap(elements, at, sequence, index, level, tried):
            return True
        if spelling != CUT and Matcher._element(self, elements, at, sequence, index, level, tried, spelling):
            return True
        del self.trail[kept:]
        stretches = ELASTIC in spelling and level is not PREFIX
        # However far `%{{.*}}` runs on, it starts with a value.
        if spelling[0] == "%" and at < len(elements) and elements[at].kind in (patterns.WORD, patterns.GROUP):
            stretches = False
        may_be_gap = not is_gap_first and (stretches or bool(is_gap(spelling)))
        return may_be_gap and self._gap(elements, at, sequence, index, level, tried)

    def _gap(
        self, elements: tuple[Element, ...], at: int, sequence: list[Item], index: int, level: str, tried: Tried
    ) -> bool:
        """Let the item at `index` stand for a run of elements."""
        spelling, start = item = sequence[index]
        limit = at
        while limit < len(elements) and not (
            elements[limit].kind == patterns.DICTIONARY and self._shows(elements[limit])
        ):
            limit += 1
        ends = range(at + (not is_gap(spelling)), limit + 1)
        # A part has no end of its own, so a wildcard after its start may just as well match unrelated text.
        is_guess = level is PREFIX and spelling != BREAK
        written = [] if spelling in (BREAK, CUT) else [item]
        for end in reversed(ends) if self._most else ends:
            fill = Element(FILL, "", 0, -1, is_guess, elements[at:end])
            self.trail.append(Step(fill, 0, start, start + len(spelling), written, self._in_order))
            if self._rest(elements, end, sequence, index + 1, level, tried):
                return True
            self.trail.pop()
        return False

    def _shows(self, dictionary: Element) -> bool:
        """Whether the text has one of the dictionary's keys, so that it is not all inside a gap."""
        return any(entry.text in self.text for entry in dictionary.children)

    def _single(self, element: Element, sequence: list[Item], index: int) -> int:
        spelling, start = item = sequence[index]
        is_start = element.kind == patterns.WORD and element.text != spelling and element.text.startswith(spelling)
        if is_start and may_be_word_start(self.text, item):
            fill = Element(FILL, made_up([element.text]), length=1)
            self.trail.append(Step(fill, 0, start, end_of(item), [], self._in_order))
            return 1
        return 0 if spelling == BREAK else Matcher._single(self, element, sequence, index)

    def _run_ends(self, element: Element, sequence: list[Item], index: int, level: str) -> list[int]:
        """A gap could stand for all the literals after a hole, so the hole stops at the first that the text has."""
        ends = Matcher._run_ends(self, element, sequence, index, level)
        if not (ends and level is OP):
            return ends
        if barred := self._form.barred:
            # After a gap, a word may be inside brackets that the gap has opened.
            sure = [*takewhile(lambda spelling: not is_gap(spelling), (spelling for spelling, _ in sequence))]
            ends = [end for end in ends if barred.isdisjoint(sure[index:end])]
        if self._form.foreign:
            # Nor may a hole hide a dictionary that has a key of the other form.
            found = (at for at in range(index, len(sequence)) if self._is_foreign(sequence, at))
            first = next(found, len(sequence))
            ends = [end for end in ends if end <= first]
        if not (ends and self._has_gaps):
            return ends
        if element.id in self._form.before_parentheses:
            # If the text has parentheses, those are the pattern's, and not some that a later gap may hold.
            groups = [at for at in range(index, len(sequence)) if sequence[at][0][0] == "("]
            ends = [end for end in ends if not groups or end <= groups[0] or end in groups]
        limit = index
        while ends and limit < ends[-1] and not self._stops_a_hole(element, sequence, limit):
            limit += 1
        ends = [end for end in ends if end <= limit and (end == index or sequence[end - 1][0] != BREAK)]
        # A wildcard with a space on each side matches something, so a list there is empty only as a last resort.
        is_filled = index < len(sequence) and _spaced_wildcard(self.text, max(0, sequence[index][1] - 2))
        return sorted(ends, key=lambda end: end == index) if is_filled else ends

    def _stops_a_hole(self, element: Element, sequence: list[Item], index: int) -> bool:
        spelling = sequence[index][0]
        # A value that follows a guess more likely lies inside the brackets that were guessed.
        if spelling[0] == "%":
            return element.kind != patterns.VALUES and any(_is_guess(step.element) for step in self.trail)
        if spelling == "=" and element.id in self._form.after_signs:
            return False
        is_dictionary = dictionary_length(sequence, index)
        return spelling in self._form.words or bool(is_dictionary and not self._skippable(sequence, index))

    def _skippable(self, sequence: list[Item], index: int) -> int:
        length = dictionary_length(sequence, index)
        # If the text has a dictionary, that is the pattern's. It is not passed over in favour of one in a gap.
        if length and self._has_gaps and self._has_dictionary and sequence[index][0][0] != "<":
            return 0
        return 0 if self._is_foreign(sequence, index) else length

    def _is_foreign(self, sequence: list[Item], index: int) -> bool:
        length = self._form.foreign and dictionary_length(sequence, index)
        return bool(length and self._form.foreign & keys_of(sequence[index + length - 1]))

    def _entries(self, element: Element, entries: dict[str, list[Item]], brace: int) -> bool:
        wanted = self._wanted_entries(element, entries)
        return wanted is not None and super()._entries(element._replace(children=wanted), entries, brace)

    def _wanted_entries(self, element: Element, entries: dict[str, list[Item]]) -> tuple[Element, ...] | None:
        """The pattern's entries that the text has; a gap holds the others. None if the dictionary cannot fit."""
        if self._form.foreign.intersection(entries) or any(map(_may_be_two_entries, entries.values())):
            return None
        # A key that is a variable may be one of the pattern's optional ones.
        if any(OPAQUE in key and not is_gap(key) for key in entries) and any(
            each.text not in entries for each in element.children
        ):
            return None
        gap_keys = [entries.pop(key)[0] for key in list(entries) if is_gap(key)]
        if not gap_keys:
            return element.children
        runs = split_items(levels_at(self.text, gap_keys[0][1])[0][0])
        gaps = [run[0] for run in runs if len(run) == 1 and is_gap(run[0][0])]
        gaps += [entries.pop(key)[0] for key, run in list(entries.items()) if self._is_cut_short(run, element)]
        absent = [entry for entry in element.children if entry.text not in entries]
        if any(entry.length and f"\t{entry.text}" in self.text for entry in absent):
            return None
        is_guess = any(entry.length for entry in absent)
        # What looks like a key alone may be the end of a value. That is harmless only where it stays in place.
        has_stray = any(len(run) == 1 and run[0][1] > gaps[0][1] for run in entries.values())
        if _may_have_closed(runs) or (has_stray and (is_guess or self._has_dictionary)):
            return None
        for number, gap in enumerate(sorted(gaps, key=lambda gap: gap[1])):
            rest = f"{LIST_FILLER}{1000 + gap[1]}_" * (element.slot >= 0)
            fill = made_up(self._entry_tokens([] if number else absent, rest))
            self.trail.append(Step(Element(FILL, fill, length=is_guess), 0, gap[1], end_of(gap), [], in_order=False))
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


def _may_be_two_entries(entry: list[Item]) -> bool:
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


def _literal_steps(trail: list[Step]) -> list[Step]:
    return [step for step in trail if _is_literal(step.element) and step.end > step.start]


def _is_guess(element: Element) -> bool:
    """Whether it fills a gap with some of the pattern's literals."""
    return element.kind == FILL and bool(element.length or any(map(_is_literal, required(element.children))))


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
