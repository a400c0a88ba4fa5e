"""Matches a fragment's elements against tokens, and on failure tells what it wanted and what it found.

A hole takes the shortest run that lets the rest match. Repeated names are compared afterwards, by the
caller, so a match depends on an op's outline alone and can be remembered.
"""

from collections.abc import Callable
from functools import partial

from ...syntax.aliases import Aliases
from ...syntax.attributes import is_dictionary
from ...syntax.fields import REGION, has_location
from ...syntax.lexicon import CLOSER_OF, OPAQUE, RESULTS, TRIVIA
from ...syntax.regex import regex
from ...syntax.tokens import Item, end_of, inside, is_group, items, split_items, without_comments
from ...syntax.values import MAX_RESULTS
from ...tuples import NamedTuple
from ..errors import RunFailure
from ..ir.subject import VIRTUAL
from . import patterns
from .patterns import DICTIONARY, GROUP, OPTIONAL, SPARE, TEXT, TEXTS, VALUE, VALUES, WORD, Element, Fragment

MAX_STEPS = 200_000
_STEPS_PER_PLACE = 50

# What a sequence of items is. That decides where a match of it may end.
OP = "op"  # an op's own text, in which dictionaries that the pattern does not mention are passed over
INNER = "inner"  # all that is between two brackets, or an attribute's value
PREFIX = "prefix"  # text in which a part starts, and which may go on after it

_RUNS = frozenset([TEXT, TEXTS, VALUES])
_VALUE_STARTS = ("%", OPAQUE)
_DICTIONARY_STARTS = ("{", "<{", "attributes")
_DESCRIPTIONS = {
    VALUE: "a value",
    VALUES: "a value",
    DICTIONARY: "a dictionary",
    patterns.REGION: "a region",
    patterns.NAME: "an op's name",
}

_results = regex(RESULTS).match
_pack = regex(rf"%[\w$.\-]++{TRIVIA}:{TRIVIA}[0-9]++").match

# The pairs of an element and an item from which the rest of a sequence has been tried.
Tried = set[tuple[int, int, int]]


class Step(NamedTuple):
    """What one element took. Inside a dictionary the order is free, so those steps are not `in_order`."""

    element: Element
    id: int
    start: int
    end: int
    run: list[Item]
    in_order: bool = True


# Half the cost of `Step(...)`.
_step: Callable[[tuple[Element, int, int, int, list[Item], bool]], Step] = partial(tuple.__new__, Step)


class Expansion(NamedTuple):
    """An alias that was looked into. Its definition is read at the virtual offset `base`."""

    name: str
    start: int
    definition: str
    base: int


class Matcher:
    """After a match, `trail` has a step for each element."""

    def __init__(self, text: str, aliases: Aliases) -> None:
        self.text = text
        self.aliases = aliases
        self.trail: list[Step] = []
        self.expansions: list[Expansion] = []
        # Each name that was looked up as an alias, with the answer.
        self.lookups: dict[str, str | None] = {}
        # The offsets of the numbers, symbols and shapes whose exact text mattered. A subject's key leaves those out.
        self.inspected: list[int] = []
        self.location: tuple[int, int] | None = None
        self.results_end = 0
        # Where the op's results end, if one of them is a pack such as `%r:2`.
        self.packs_end = 0
        self._op_items: list[Item] = []
        self._in_order = True
        self._steps = 0
        self._most_steps = MAX_STEPS + len(text)
        # The furthest offset at which something was missing, what that was, and what stood there.
        self.progress = -1
        self._miss: tuple[Element | str, str] = ("", "")

    @property
    def reach(self) -> int:
        """The end of what was matched."""
        return max(self._outside_aliases(step.end) for step in self.trail)

    @property
    def complaint(self) -> str:
        wanted, found = self._miss
        if isinstance(wanted, Element):
            is_text = wanted.kind in (TEXT, TEXTS)
            wanted = f"text for `${wanted.text}`" if is_text else _DESCRIPTIONS.get(wanted.kind, f"`{wanted.text}`")
        found = found.replace(REGION, "{...}")
        shown = "the end" if not found else f"`{found if len(found) < 40 else found[:36] + '...'}`"
        return f"expected {wanted}, found {shown}"

    def match_op(self, fragment: Fragment) -> bool:
        results = _results(self.text)
        name_start = results.end() if results else 0
        if not fragment.has_results:
            self.results_end = name_start
            found = items(self.text, name_start)
        elif results and ":" in results[0]:
            self.packs_end = name_start
            found = _unpacked(items(self.text, 0, name_start)) + items(self.text, name_start)
        else:
            found = items(self.text)
        if has_location(found) and not any(element.text == "loc" for element in fragment.elements[-2:]):
            self.location = (end_of(found[-3]), end_of(found[-1]))
            del found[-2:]
        self._op_items = found
        return self._rest(fragment.elements, 0, found, 0, OP, set())

    def match_items(self, elements: tuple[Element, ...], sequence: list[Item]) -> bool:
        return self._rest(elements, 0, sequence, 0, INNER, set())

    def match_prefix(self, elements: tuple[Element, ...], sequence: list[Item], index: int) -> bool:
        """Match from `sequence[index]` on, as far as the elements go."""
        self.trail, self.expansions = [], []
        # The limit on steps grows with each place that is tried, so a long op is no reason to reach it.
        self._steps = self._steps - _STEPS_PER_PLACE if self._steps > _STEPS_PER_PLACE else 0
        return self._rest(elements, 0, sequence, index, PREFIX, set())

    def open(self, item: Item) -> list[Item]:
        if item[0][0] == "<":
            self.inspected.append(item[1])
        return inside(item)

    def _rest(
        self, elements: tuple[Element, ...], at: int, sequence: list[Item], index: int, level: str, tried: Tried
    ) -> bool:
        """Match `elements[at:]` from `sequence[index]` on. A failure leaves the trail as it was."""
        spelling = ""
        if index < len(sequence):
            spelling, offset = sequence[index]
            # The members of a pack share an offset, and an expanded alias shifts the indexes.
            state = (at, offset, len(sequence) - index)
            if state in tried:
                return False
            tried.add(state)
        self._steps += 1
        if self._steps > self._most_steps:
            raise RunFailure("matching took too many steps", help="put a literal between the pattern's list holes")
        kept = len(self.trail)
        if self._element(elements, at, sequence, index, level, tried, spelling):
            return True
        del self.trail[kept:]
        if level is OP and spelling.startswith(_DICTIONARY_STARTS) and (length := self._skippable(sequence, index)):
            return self._rest(elements, at, sequence, index + length, level, tried)
        return False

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
        """Try each way to match `elements[at]`, and then the rest. `spelling` is the item's, or empty at the end."""
        if at == len(elements):
            return not spelling or level is PREFIX or self._fail("nothing more", sequence, index)
        element = elements[at]
        kind, following, kept = element.kind, at + 1, len(self.trail)

        if kind in _RUNS:
            ends = self._run_ends(element, sequence, index, level)
            self._steps += len(ends) // 4
            if following == len(elements) and level is not OP:
                ends = ends[-1:] if level is INNER else _whole_pieces(element, sequence, ends)
            for end in ends:
                if self._rest(elements, following, sequence, end, level, tried):
                    # Recording a hole's items copies them, so that waits until the rest has matched.
                    self._take(element, sequence, index, end, kept)
                    return True
            return self._fail(element, sequence, index)

        if kind in (OPTIONAL, SPARE):
            first, second = following, following + element.length
            if kind == SPARE and not (level is PREFIX and second == len(elements)):
                first, second = second, first
            return self._rest(elements, first, sequence, index, level, tried) or self._rest(
                elements, second, sequence, index, level, tried
            )

        taken = spelling and self._single(element, sequence, index)
        if taken and self._rest(elements, following, sequence, index + taken, level, tried):
            return True
        del self.trail[kept:]
        # A part never starts with nothing, nor inside an alias: it is found in the alias's definition.
        if at or level is not PREFIX:
            expanded = not taken and spelling.startswith(("#", "!")) and self._expand(element, sequence, index)
            if expanded and self._rest(elements, at, expanded, index, level, tried):
                return True
            if kind == DICTIONARY and _may_be_absent(element):
                self._take(element, sequence, index, index, kept)
                return self._rest(elements, following, sequence, index, level, tried)
        # After passing over a dictionary that did not fit, the complaint is about that one.
        has_complaint = taken or (kind == DICTIONARY and index and dictionary_length(sequence, index - 1))
        return not has_complaint and self._fail(element, sequence, index)

    def _run_ends(self, element: Element, sequence: list[Item], index: int, level: str) -> list[int]:
        """Where a hole that starts at `index` may end, nearest first. In an op, it has no dictionary at either end."""
        kind = element.kind
        ends = [index] if kind != TEXT and not element.length else []
        if kind == VALUES:
            while index < len(sequence) and sequence[index][0].startswith(_VALUE_STARTS):
                ends.append(index + 1)
                index += 2
                if index > len(sequence) or sequence[index - 1][0] != ",":
                    break
            return ends
        for end in range(index, len(sequence)):
            spelling = sequence[end][0]
            if spelling == ",":
                if (kind == TEXT and not element.length) or end == index:
                    break
            elif not (level is OP and spelling.startswith(_DICTIONARY_STARTS) and dictionary_length(sequence, end)):
                ends.append(end + 1)
            elif end == index:
                break
        return ends

    def _skippable(self, sequence: list[Item], index: int) -> int:
        """How many items to pass over at `index`, as a dictionary that the pattern does not mention."""
        return dictionary_length(sequence, index)

    def _single(self, element: Element, sequence: list[Item], index: int) -> int:
        """Match an element that has no choice of length. Returns the number of items taken."""
        item, kind = sequence[index], element.kind
        spelling, start = item
        if kind == WORD:
            fits = spelling == element.text
            if (spelling.isdigit() and element.text.isdigit()) or sequence[index - 1][0] == "@":
                self.inspected.append(start)
        elif kind == GROUP:
            if spelling[0] != element.text or spelling[-1] != CLOSER_OF[element.text] or spelling == REGION:
                return 0
            end = start + len(spelling)
            self.trail.append(_step((element, element.id, start, start + 1, [], self._in_order)))
            if not self._rest(element.children, 0, self.open(item), 0, INNER, set()):
                return 0
            self.trail.append(_step((element, element.id + 1, end - 1, end, [], self._in_order)))
            return 1
        elif kind == DICTIONARY:
            return self._dictionary(element, sequence, index)
        elif kind == VALUE:
            fits = spelling.startswith(_VALUE_STARTS)
        elif kind == patterns.REGION:
            fits = spelling == REGION
        else:
            fits = spelling[0] not in "%=,"
        if fits:
            end = start + len(spelling) if start >= self.packs_end else self.end_of(item)
            self.trail.append(_step((element, element.id, start, end, [item], self._in_order)))
        return fits

    def _dictionary(self, element: Element, sequence: list[Item], index: int) -> int:
        taken = 2 if sequence[index][0] == "attributes" and element.text != "<" else 1
        if index + taken > len(sequence):
            return 0
        item = last = sequence[index + taken - 1]
        if element.text == "<":
            wrapped = inside(item) if is_group(item[0], "<") else []
            item = wrapped[0] if len(wrapped) == 1 else ("", 0)
        if not is_dictionary(item[0]):
            return 0
        entries = {run[0][0].strip('"'): run for run in split_items(inside(item)) if run}
        in_order, self._in_order = self._in_order, False
        fits = self._entries(element, entries, end_of(item) - 1)
        self._in_order = in_order
        if not fits:
            return 0
        others = [piece for run in entries.values() for piece in (*run, (",", 0))][:-1]
        self.trail.append(_step((element, element.id, sequence[index][1], end_of(last), others, in_order)))
        return taken

    def _entries(self, element: Element, entries: dict[str, list[Item]], brace: int) -> bool:
        """Match the pattern's entries, and take them out of `entries`. The dictionary closes at `brace`."""
        for entry in element.children:
            run = entries.pop(entry.text, None)
            if run is None:
                if entry.length:
                    return self._complain(brace, f"the key `{entry.text}`", "")
                continue
            value = run[2:]
            if not entry.children and [spelling for spelling, _ in value] in ([], ["unit"]):
                continue
            if not value:
                return self._complain(end_of(run[0]), f"a value for `{entry.text}`", "")
            if not self._rest(entry.children, 0, value, 0, INNER, set()):
                return False
        return not entries or element.slot >= 0 or self._complain(brace, "no other key", next(iter(entries)))

    def _expand(self, element: Element, sequence: list[Item], index: int) -> list[Item] | None:
        """`sequence` with the alias at `index` replaced by its definition."""
        name, start = sequence[index]
        has_parameters = index + 1 < len(sequence) and sequence[index + 1][0][0] == "<"
        if has_parameters or element.kind not in (WORD, GROUP, DICTIONARY):
            return None
        definition = self.lookups[name] = self.aliases.definitions.get(name)
        if definition is None or start >= VIRTUAL * 32:
            return None
        expansion = next((known for known in self.expansions if known.start == start), None)
        if expansion is None:
            # An alias within an alias is read at higher offsets. They tell the depth, which is limited, since an alias
            # may refer to itself.
            base = (start // VIRTUAL + 1) * VIRTUAL + (len(self.expansions) << 32)
            expansion = Expansion(name, start, without_comments(definition), base)
            self.expansions.append(expansion)
        return sequence[:index] + items(expansion.definition, base=expansion.base) + sequence[index + 1 :]

    def _take(self, element: Element, sequence: list[Item], index: int, end: int, place: int) -> None:
        """Put the step for `sequence[index:end]` at `place` in the trail."""
        run = sequence[index:end]
        if run:
            start, stop = run[0][1], self.end_of(run[-1])
        else:
            start = stop = self.end_of(sequence[index - 1]) if index else self.trail[place - 1].end if place else 0
        self.trail.insert(place, _step((element, element.id, start, stop, run, self._in_order)))

    def is_pack_member(self, item: Item) -> bool:
        """Whether it stands for one of the results `%r:2`."""
        return item[1] < self.packs_end and item[0][0] == "%" and not self.text.startswith(*item)

    def end_of(self, item: Item) -> int:
        """Like `tokens.end_of`, but right for the members of a pack."""
        if item[1] < self.packs_end and self.is_pack_member(item):
            pack = _pack(self.text, item[1])
            return pack.end() if pack else item[1]
        return item[1] + len(item[0])

    def skipped_dictionaries(self) -> list[tuple[int, int]]:
        """The op's dictionaries that no element of the pattern describes."""
        spans, sequence, end = [], self._op_items, 0
        described = [step for step in self.trail if step.element.kind in (DICTIONARY, GROUP)]
        for index, (spelling, start) in enumerate(sequence):
            if (
                start >= end
                and spelling.startswith(_DICTIONARY_STARTS)
                and (count := dictionary_length(sequence, index))
            ):
                end = end_of(sequence[index + count - 1])
                if not any(start <= step.start < end and step.end > step.start for step in described):
                    spans.append((start, end))
        return spans

    def _fail(self, wanted: Element | str, sequence: list[Item], index: int) -> bool:
        if index < len(sequence):
            return self._complain(sequence[index][1], wanted, sequence[index][0])
        return self._complain(end_of(sequence[-1]) if sequence else self.trail[-1].end if self.trail else 0, wanted, "")

    def _complain(self, offset: int, wanted: Element | str, found: str) -> bool:
        if offset > self.progress and (offset := self._outside_aliases(offset)) > self.progress:
            self.progress, self._miss = offset, (wanted, found)
        return False

    def _outside_aliases(self, offset: int) -> int:
        while offset >= VIRTUAL:
            offset = next(known.start + 1 for known in self.expansions if known.base >> 32 == offset >> 32)
        return offset


def _unpacked(results: list[Item]) -> list[Item]:
    """The items of an op's results and `=`, with `%r:2` spelt out as `%r#0, %r#1`."""
    found: list[Item] = []
    written = iter(results)
    for item in written:
        if item[0] != ":":
            found.append(item)
            continue
        name, start = found.pop()
        for number in range(min(int(next(written)[0][:9]), MAX_RESULTS)):
            found += [(",", start)] * bool(number) + [(f"{name}#{number}", start)]
    return found


def dictionary_length(sequence: list[Item], index: int) -> int:
    """How many items an op's dictionary takes at `index`: none if what stands there is something else."""
    if index and sequence[index - 1][0] == "=":
        return 0
    spelling = sequence[index][0]
    if spelling == "attributes":
        return 2 if index + 1 < len(sequence) and is_dictionary(sequence[index + 1][0]) else 0
    is_properties = spelling.startswith("<{") and index and end_of(sequence[index - 1]) < sequence[index][1]
    return int(is_dictionary(spelling) or bool(is_properties))


def _whole_pieces(element: Element, sequence: list[Item], ends: list[int]) -> list[int]:
    """The ends for a part's last hole, which has no literal after it to say where it stops."""
    if element.kind == VALUES:
        return ends[-1:]

    def splits_a_word(end: int) -> bool:
        touches = end < len(sequence) and end_of(sequence[end - 1]) == sequence[end][1]
        return touches and sequence[end][0] not in (",", ":")

    return [end for end in ends if not splits_a_word(end)][: 1 + (element.kind == TEXTS)][::-1]


def _may_be_absent(element: Element) -> bool:
    if element.text == "=":
        return False
    return not any(entry.length for entry in element.children) and bool(element.children or element.slot >= 0)
