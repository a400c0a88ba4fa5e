"""Matches a fragment's elements against tokens, and on failure tells what it wanted and what it found.

A hole takes the shortest run that lets the rest match. Repeated names are compared afterwards, by the
caller, so a match depends on an op's outline alone and can be remembered.
"""

from typing import NamedTuple

from ...syntax.aliases import Aliases
from ...syntax.attributes import is_dictionary
from ...syntax.fields import REGION, has_location
from ...syntax.lexicon import OPAQUE, RESULTS
from ...syntax.regex import regex
from ...syntax.tokens import Item, end_of, inside, is_group, items, split_items, without_comments
from ...syntax.values import MAX_RESULTS
from ..errors import RunFailure
from . import patterns
from .patterns import Element, Fragment
from .subject import VIRTUAL

MAX_STEPS = 200_000
_STEPS_PER_PLACE = 50

_results = regex(RESULTS).match


class Step(NamedTuple):
    """What one element took. Inside a dictionary the order is free, so those steps are not `in_order`."""

    element: Element
    id: int
    start: int
    end: int
    run: list[Item]
    in_order: bool = True


class Expansion(NamedTuple):
    """An alias that was looked into. Its definition is read at the virtual offset `base`."""

    name: str
    start: int
    definition: str
    base: int


class Matcher:
    def __init__(self, text: str, aliases: Aliases) -> None:
        self.text = text
        self.aliases = aliases
        self.trail: list[Step] = []
        self.expansions: list[Expansion] = []
        # Each name that was looked up as an alias, with the answer.
        self.lookups: dict[str, str | None] = {}
        # The offsets of the tokens and groups whose exact text mattered, which a subject's key may leave out.
        self.inspected: list[int] = []
        self.location: tuple[int, int] | None = None
        self.results_end = 0
        self._top: list[Item] = []
        self._failures: set[tuple[int, int, int]] = set()
        self._steps = 0
        self._furthest = (-1, "", "")

    @property
    def progress(self) -> int:
        return self._furthest[0]

    @property
    def reach(self) -> int:
        """The end of what was matched."""
        return max(self._outside_aliases(step.end) for step in self.trail)

    @property
    def complaint(self) -> str:
        _, wanted, found = self._furthest
        found = found.replace(REGION, "{...}")
        shown = "the end" if not found else f"`{found if len(found) < 40 else found[:36] + '...'}`"
        return f"expected {wanted}, found {shown}"

    def match_op(self, fragment: Fragment) -> bool:
        results = _results(self.text)
        name_start = results.end() if results else 0
        found = items(self.text, name_start)
        if fragment.has_results:
            found = _result_items(self.text, name_start) + found
        else:
            self.results_end = name_start
        if has_location(found) and not any(element.text == "loc" for element in fragment.elements[-2:]):
            self.location = (end_of(found[-3]), end_of(found[-1]))
            del found[-2:]
        self._top = found
        return self._sequence(fragment.elements, 0, found, 0, top=True) >= 0

    def match_items(self, elements: tuple[Element, ...], sequence: list[Item]) -> bool:
        return self._sequence(elements, 0, sequence, 0) >= 0

    def match_prefix(self, elements: tuple[Element, ...], sequence: list[Item], index: int) -> bool:
        """Match from `sequence[index]` on, as far as the elements go."""
        self.trail, self.expansions = [], []
        # Each place earns some steps, so that all places together take linear time.
        self._steps = max(0, self._steps - _STEPS_PER_PLACE)
        self._failures.clear()
        return self._sequence(elements, 0, sequence, index, prefix=True) >= 0

    def open(self, item: Item) -> list[Item]:
        self.inspected.append(item[1])
        return inside(item)

    def _sequence(
        self,
        elements: tuple[Element, ...],
        at: int,
        sequence: list[Item],
        index: int,
        *,
        top: bool = False,
        prefix: bool = False,
    ) -> int:
        """Match `elements[at:]` from `sequence[index]`. Returns the index reached, or -1."""
        state = (id(elements), at, sequence[index][1] if index < len(sequence) else -id(sequence))
        if state in self._failures:
            return -1
        self._steps += 1
        if self._steps > MAX_STEPS + len(self.text):
            raise RunFailure("matching took too many steps", help="put a literal between the pattern's list holes")
        kept = len(self.trail)
        reached = self._element(elements, at, sequence, index, top, prefix)
        if reached < 0 and top and (length := self._skippable(sequence, index)):
            del self.trail[kept:]
            reached = self._sequence(elements, at, sequence, index + length, top=True)
        if reached < 0:
            del self.trail[kept:]
            if index < len(sequence):
                self._failures.add(state)
        return reached

    def _element(
        self,
        elements: tuple[Element, ...],
        at: int,
        sequence: list[Item],
        index: int,
        top: bool,
        prefix: bool,
    ) -> int:
        if at == len(elements):
            return index if prefix or index == len(sequence) else self._fail("nothing more", sequence, index)
        element = elements[at]
        kind = element.kind

        def rest(skipped: int, reached: int, within: list[Item] = sequence) -> int:
            return self._sequence(elements, at + 1 + skipped, within, reached, top=top, prefix=prefix)

        if kind in (patterns.OPTIONAL, patterns.SPARE):
            is_last = at + element.length + 1 == len(elements)
            absent_first = kind == patterns.SPARE and not (prefix and is_last)
            first, second = (element.length, 0) if absent_first else (0, element.length)
            reached = rest(first, index)
            return reached if reached >= 0 else rest(second, index)

        if kind in (patterns.TEXT, patterns.TEXTS, patterns.VALUES):
            is_last = at + 1 == len(elements)
            ends = self._run_ends(element, sequence, index, top)
            self._steps += len(ends) // 4
            if is_last and prefix:
                ends = _whole_pieces(element, sequence, ends)
            elif is_last and not top:
                ends = ends[-1:]
            kept = len(self.trail)
            for end in ends:
                if (reached := rest(0, end)) >= 0:
                    # Only now, since taking a run copies it.
                    later, self.trail[kept:] = self.trail[kept:], []
                    self._take(element, sequence, index, end)
                    self.trail += later
                    return reached
            return self._fail("a value" if kind == patterns.VALUES else f"text for `${element.text}`", sequence, index)

        kept = len(self.trail)
        taken = self._single(element, sequence, index) if index < len(sequence) else 0
        if taken and (reached := rest(0, index + taken)) >= 0:
            return reached
        del self.trail[kept:]
        # A part never starts inside an alias: it is found in the alias's definition.
        if not taken and not (prefix and at == 0) and (expanded := self._expand(element, sequence, index)):
            reached = self._sequence(elements, at, expanded, index, top=top, prefix=prefix)
            if reached >= 0:
                return reached
        if kind == patterns.DICTIONARY and _may_be_absent(element) and not (prefix and at == 0):
            self._take(element, sequence, index, index)
            return rest(0, index)
        # After passing over a dictionary that did not fit, the complaint is about that one.
        has_complaint = taken or (kind == patterns.DICTIONARY and index and _unmentioned(sequence, index - 1))
        return -1 if has_complaint else self._fail(_wanted(element), sequence, index)

    def _run_ends(self, element: Element, sequence: list[Item], index: int, top: bool) -> list[int]:
        return _run_ends(element, sequence, index, top)

    def _skippable(self, sequence: list[Item], index: int) -> int:
        return _unmentioned(sequence, index)

    def _single(self, element: Element, sequence: list[Item], index: int) -> int:
        """Match an element that has no choice of length. Returns the number of items taken."""
        item, kind = sequence[index], element.kind
        spelling = item[0]
        if kind == patterns.GROUP:
            if not is_group(spelling, element.text) or spelling == REGION:
                return 0
            start, end = item[1], end_of(item)
            self.trail.append(Step(element, element.id, start, start + 1, []))
            if not self.match_items(element.children, self.open(item)):
                return 0
            self.trail.append(Step(element, element.id + 1, end - 1, end, []))
            return 1
        if kind == patterns.DICTIONARY:
            return self._dictionary(element, sequence, index)
        if kind == patterns.WORD:
            fits = spelling == element.text
            if _could_equal(spelling, element.text):
                self.inspected.append(item[1])
        elif kind == patterns.VALUE:
            fits = spelling.startswith(("%", OPAQUE))
        elif kind == patterns.REGION:
            fits = spelling == REGION
        else:
            fits = spelling[0] not in "%=,"
        if fits:
            self._take(element, sequence, index, index + 1)
        return int(fits)

    def _dictionary(self, element: Element, sequence: list[Item], index: int) -> int:
        taken = 2 if sequence[index][0] == "attributes" and element.text != "<" else 1
        if index + taken > len(sequence):
            return 0
        item = sequence[index + taken - 1]
        if element.text == "<":
            wrapped = inside(item) if is_group(item[0], "<") else []
            item = wrapped[0] if len(wrapped) == 1 else ("", 0)
        if not is_dictionary(item[0]):
            return 0
        entries = {run[0][0].strip('"'): run for run in split_items(inside(item)) if run}
        kept = len(self.trail)
        wanted = self._wanted_entries(element, entries)
        if wanted is None:
            return 0
        for entry in wanted:
            run = entries.pop(entry.text, None)
            if run is None and entry.length:
                self._complain(end_of(item) - 1, f"the key `{entry.text}`", "")
                return 0
            is_unit = run is not None and [spelling for spelling, _ in run[2:]] in ([], ["unit"])
            if run is None or (is_unit and not entry.children):
                continue
            if not run[2:]:
                self._complain(end_of(run[0]), f"a value for `{entry.text}`", "")
            if not run[2:] or not self.match_items(entry.children, run[2:]):
                return 0
        if entries and element.slot < 0:
            self._complain(end_of(item) - 1, "no other key", next(iter(entries)))
            return 0
        self.trail[kept:] = [step._replace(in_order=False) for step in self.trail[kept:]]
        others = [piece for run in entries.values() for piece in (*run, (",", 0))][:-1]
        self.trail.append(Step(element, element.id, sequence[index][1], end_of(sequence[index + taken - 1]), others))
        return taken

    def _wanted_entries(self, element: Element, entries: dict[str, list[Item]]) -> tuple[Element, ...] | None:
        """The pattern's entries to look for: in real IR, all. None rejects the dictionary."""
        return element.children

    def _expand(self, element: Element, sequence: list[Item], index: int) -> list[Item] | None:
        """`sequence` with the alias at `index` replaced by its definition."""
        if index == len(sequence) or element.kind not in (patterns.WORD, patterns.GROUP, patterns.DICTIONARY):
            return None
        name, start = sequence[index]
        if name[0] not in "#!" or (index + 1 < len(sequence) and sequence[index + 1][0][0] == "<"):
            return None
        definition = self.lookups[name] = self.aliases.definitions.get(name)
        if definition is None or start >= VIRTUAL * 32:
            return None
        expansion = next((known for known in self.expansions if known.start == start), None)
        if expansion is None:
            # Each level of alias within alias has its own range, which ends a definition that refers to itself.
            base = (start // VIRTUAL + 1) * VIRTUAL + (len(self.expansions) << 32)
            expansion = Expansion(name, start, without_comments(definition), base)
            self.expansions.append(expansion)
        return sequence[:index] + items(expansion.definition, base=expansion.base) + sequence[index + 1 :]

    def _take(self, element: Element, sequence: list[Item], index: int, end: int) -> None:
        run = sequence[index:end]
        if run:
            start, stop = run[0][1], self.end_of(run[-1])
        else:
            start = stop = self.end_of(sequence[index - 1]) if index else self.trail[-1].end if self.trail else 0
        self.trail.append(Step(element, element.id, start, stop, run))

    def is_pack_member(self, item: Item) -> bool:
        """Whether it stands for one of the results `%r:2`."""
        return item[0][0] == "%" and item[1] < VIRTUAL and not self.text.startswith(*item)

    def end_of(self, item: Item) -> int:
        """Like `tokens.end_of`, but right for the members of a pack."""
        if self.is_pack_member(item):
            pack = _pack(self.text, item[1])
            return pack.end() if pack else item[1]
        return end_of(item)

    def skipped_dictionaries(self) -> list[tuple[int, int]]:
        """The op's dictionaries that no element of the pattern describes."""
        spans, index = [], 0
        described = [step for step in self.trail if step.element.kind in (patterns.DICTIONARY, patterns.GROUP)]
        while index < len(self._top):
            length = _unmentioned(self._top, index)
            if length:
                start, end = self._top[index][1], end_of(self._top[index + length - 1])
                if not any(start <= step.start < end and step.end > step.start for step in described):
                    spans.append((start, end))
            index += length or 1
        return spans

    def _fail(self, wanted: str, sequence: list[Item], index: int) -> int:
        if index < len(sequence):
            self._complain(sequence[index][1], wanted, sequence[index][0])
        else:
            self._complain(end_of(sequence[-1]) if sequence else self.trail[-1].end if self.trail else 0, wanted, "")
        return -1

    def _outside_aliases(self, offset: int) -> int:
        while offset >= VIRTUAL:
            offset = next(known.start + 1 for known in self.expansions if known.base >> 32 == offset >> 32)
        return offset

    def _complain(self, offset: int, wanted: str, found: str) -> None:
        offset = self._outside_aliases(offset)
        if offset > self._furthest[0]:
            self._furthest = (offset, wanted, found)


_pack = regex(r"%[\w$.\-]++[ \t]*+:[ \t]*+[0-9]++").match


def _could_equal(token: str, word: str) -> bool:
    """Whether both are numbers or both are names."""
    return token.isdigit() == word.isdigit() and (word[0].isalnum() or word[0] == "_") and token[0] not in "%<@"


def _result_items(text: str, end: int) -> list[Item]:
    """The items of an op's results and `=`, with `%r:2` spelt out."""
    found: list[Item] = []
    written = iter(items(text, 0, end))
    for item in written:
        if item[0] != ":":
            found.append(item)
            continue
        name, start = found.pop()
        for number in range(min(int(next(written)[0][:9]), MAX_RESULTS)):
            found += [(",", start)] * bool(number) + [(f"{name}#{number}", start)]
    return found


def _unmentioned(sequence: list[Item], index: int) -> int:
    """How many items an op's dictionary takes at `index`: none if what stands there is something else."""
    if index >= len(sequence) or (index and sequence[index - 1][0] == "="):
        return 0
    spelling = sequence[index][0]
    if spelling == "attributes":
        return 2 if index + 1 < len(sequence) and is_dictionary(sequence[index + 1][0]) else 0
    is_properties = spelling.startswith("<{") and index and end_of(sequence[index - 1]) < sequence[index][1]
    return int(is_dictionary(spelling) or bool(is_properties))


def _run_ends(element: Element, sequence: list[Item], index: int, top: bool) -> list[int]:
    """Where a hole that starts at `index` may end, nearest first."""
    ends = [index] if element.kind != patterns.TEXT and not element.length else []
    if top and _unmentioned(sequence, index):
        return ends
    for end in range(index, len(sequence)):
        spelling = sequence[end][0]
        if element.kind == patterns.VALUES:
            if not spelling.startswith("," if (end - index) % 2 else ("%", OPAQUE)):
                break
        elif spelling == "," and (element.kind == patterns.TEXT or end == index):
            break
        if spelling != "," and not (top and _unmentioned(sequence, end)):
            ends.append(end + 1)
    return ends


def _whole_pieces(element: Element, sequence: list[Item], ends: list[int]) -> list[int]:
    """The ends for a part's last hole, which has no literal after it to say where it stops."""
    if element.kind == patterns.VALUES:
        return ends[-1:]

    def splits_a_word(end: int) -> bool:
        touches = end < len(sequence) and end_of(sequence[end - 1]) == sequence[end][1]
        return touches and sequence[end][0] not in (",", ":")

    return [end for end in ends if not splits_a_word(end)][: 1 + (element.kind == patterns.TEXTS)][::-1]


def _may_be_absent(element: Element) -> bool:
    if element.text == "=":
        return False
    return not any(entry.length for entry in element.children) and bool(element.children or element.slot >= 0)


def _wanted(element: Element) -> str:
    described = {
        patterns.VALUE: "a value",
        patterns.DICTIONARY: "a dictionary",
        patterns.REGION: "a region",
        patterns.NAME: "an op's name",
    }
    return described.get(element.kind) or f"`{element.text}`"
