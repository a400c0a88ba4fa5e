"""Matches text that has gaps, and fills them in from the pattern.

A directive may stop in mid-op, or pass over some of it with `{{.*}}`. Completing it gives a whole op,
to which the ordinary matcher and the rule apply.
"""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from ...syntax.aliases import Aliases
from ...syntax.diagnostics import Unreadable
from ...syntax.fields import REGION
from ...syntax.lexicon import CLOSER_OF, OPAQUE, WILDCARD
from ...syntax.regex import regex
from ...syntax.tokens import TOKEN, Item, end_of, inside, items
from .. import patterns
from ..matcher import Matcher
from ..patterns import Element, Fragment

# Stands for all that follows the end of a directive.
CUT = f"{WILDCARD}99_"
NO_ALIASES = Aliases({})

_tokens = regex(TOKEN).finditer
_is_wildcard = regex(rf"{WILDCARD.replace('$', '[$]')}[0-9]*+_").fullmatch
_opens_region = regex(r"(?:[)>\]\w]|\A)\s++\{\s*+\Z").search
_stops_before_its_body = regex(r"(?:\b(?:tensor|memref|vector|dense|affine_map)|[!#]\w++\.[\w.]++)\Z").search


class Balanced(NamedTuple):
    """`text` is `head`, a passage's text, and `tail`: the brackets that it lacks at either end."""

    text: str
    head: str
    tail: str

    @property
    def known_end(self) -> int:
        return len(self.text) - len(self.tail)


def balanced(text: str, *, may_go_on: bool) -> Balanced | None:
    """None if the brackets or quotes of `text` contradict each other."""
    head, stack = "", []
    opener_of = {closer: opener for opener, closer in CLOSER_OF.items()}
    for token in _tokens(text):
        if token[0] in CLOSER_OF:
            stack.append(token[0])
        elif token[0] in opener_of and not stack:
            head = opener_of[token[0]] + head
        elif token[0] == '"' or (token[0] in opener_of and stack.pop() != opener_of[token[0]]):
            return None
    tail = CUT if may_go_on and _stops_before_its_body(text) else ""
    is_region = _opens_region(text) and not text.rstrip("{ \n").endswith("attributes")
    for opener in reversed(stack):
        if is_region:
            tail, is_region = "\n}", False
        else:
            needs_comma = opener == "{" and not (text + tail).rstrip().endswith((",", "=", "{"))
            tail += f"{',' * needs_comma} {CUT}{CLOSER_OF[opener]}"
    return Balanced(head + text + tail, head, tail)


class GapMatcher(Matcher):
    """A wildcard may stand for any run of the pattern's elements. `fills` says for which, by its offset.

    A dictionary with one of the `telling` keys is never passed over.
    """

    def __init__(self, text: str, aliases: Aliases = NO_ALIASES, telling: tuple[str, ...] = ()) -> None:
        super().__init__(text, aliases)
        self.fills: dict[int, tuple[Item, str]] = {}
        self._telling = telling
        self._numbers = count(100)

    def _element(
        self, elements: tuple[Element, ...], at: int, sequence: list[Item], index: int, top: bool, prefix: bool
    ) -> int:
        item = sequence[index] if index < len(sequence) else None
        # At the top, the cut is no text for a hole to take.
        if not (item and item[0] == CUT and (top or prefix)):
            reached = super()._element(elements, at, sequence, index, top, prefix)
            if reached >= 0 or item is None or not _is_wildcard(item[0]):
                return reached
        for end in range(len(elements), at - 1, -1) if item[0] == CUT else range(at, len(elements) + 1):
            reached = self._sequence(elements, end, sequence, index + 1, top=top, prefix=prefix)
            if reached >= 0:
                self.fills[item[1]] = (item, " ".join(self._spelled(elements[at:end])).replace(" ,", ","))
                return reached
        return -1

    def _run_ends(self, element: Element, sequence: list[Item], index: int, top: bool) -> list[int]:
        """With no end of the op to hold it back, a hole could take anything; so it stops at the signature."""
        ends = super()._run_ends(element, sequence, index, top)
        stops = (at for at in range(index, len(sequence)) if sequence[at][0] in (":", CUT))
        limit = next(stops, len(sequence)) if top else len(sequence)
        return [end for end in ends if end <= limit]

    def _skippable(self, sequence: list[Item], index: int) -> int:
        length = super()._skippable(sequence, index)
        words = {token[0] for token in _tokens(sequence[index + length - 1][0])} if length else set()
        return 0 if words.intersection(self._telling) else length

    def _complete_dictionary(self, element: Element, entries: dict[str, list[Item]]) -> bool:
        wildcard = next((key for key in entries if _is_wildcard(key)), None)
        if wildcard is None:
            return False
        missing = [entry for entry in element.children if entry.length and entry.text not in entries]
        item = entries[wildcard][0]
        filled = [self._entry(entry) for entry in missing] + [wildcard] * (element.slot >= 0)
        self.fills[item[1]] = (item, ", ".join(filled))
        if element.slot < 0:
            del entries[wildcard]
        return True

    def _entry(self, entry: Element) -> str:
        return " = ".join(filter(None, (entry.text, " ".join(self._spelled(entry.children)))))

    def _spelled(self, elements: tuple[Element, ...]) -> Iterator[str]:
        """Text that the elements match, with a new wildcard for each hole."""
        skipped = 0
        for element in elements:
            if skipped:
                skipped -= 1
            elif element.kind == patterns.OPTIONAL:
                skipped = element.length
            elif element.kind == patterns.WORD:
                yield element.text
            elif element.kind == patterns.GROUP:
                yield (
                    element.text
                    + " ".join(self._spelled(element.children)).replace(" ,", ",")
                    + CLOSER_OF[element.text]
                )
            elif element.kind == patterns.DICTIONARY:
                if required := [self._entry(entry) for entry in element.children if entry.length]:
                    braces = "{" + ", ".join(required) + "}"
                    yield f"<{braces}>" if element.text == "<" else braces
            elif element.kind != patterns.SPARE:
                yield f"{WILDCARD}{next(self._numbers)}_"

    def completed(self) -> str:
        text = self.text
        for offset, (item, fill) in sorted(self.fills.items(), reverse=True):
            before = text[:offset] if fill else text[:offset].rstrip().removesuffix(",")
            text = (before.rstrip() if fill.startswith(",") else before) + fill + text[end_of(item) :]
        return text


def from_name(fragment: Fragment) -> Fragment:
    """The fragment without its results, which a directive may leave out or write in any way."""
    start = (
        next(index + 1 for index, element in enumerate(fragment.elements) if element.text == "=")
        if fragment.has_results
        else 0
    )
    return fragment._replace(elements=fragment.elements[start:], has_results=False)


def complete_op(fragment: Fragment, text: str, *, may_go_on: bool, telling: tuple[str, ...] = ()) -> str | None:
    """`text`, which starts at an op's name, with its gaps filled so that the fragment matches; or None."""
    for candidate in (text, f"{text} {CUT}")[: 1 + may_go_on]:
        matcher = GapMatcher(candidate.replace("{\n}", REGION), telling=telling)
        try:
            if matcher.match_op(from_name(fragment)):
                return matcher.completed().replace(REGION, "{\n}")
        except Unreadable:
            return None
    return None


def sequence_at(text: str, offset: int) -> list[tuple[list[Item], int]]:
    """For each level of brackets around `offset`, innermost first, its items and the index of the one there."""
    levels, sequence = [], items(text)
    while (
        index := next((at for at, item in enumerate(sequence) if item[1] <= offset < end_of(item)), None)
    ) is not None:
        levels.append((sequence, index))
        if sequence[index][0][0] not in CLOSER_OF or len(sequence[index][0]) < 3:
            break
        sequence = inside(sequence[index])
    return levels[::-1]


def part_covers(fragment: Fragment, text: str, offset: int, aliases: Aliases = NO_ALIASES) -> bool:
    """Whether the part can match somewhere in `text`, gaps allowed, so as to take in `offset`."""
    for sequence, index in sequence_at(text, offset):
        for start in range(index, max(-1, index - 4 * len(fragment.elements)), -1):
            matcher = GapMatcher(text, aliases)
            if not sequence[start][0].startswith(OPAQUE) and matcher.match_prefix(fragment.elements, sequence, start):
                if matcher.trail and matcher.reach > offset:
                    return True
    return False
