"""Compares two texts, ignoring names of values and blocks, aliases, dictionary order, spacing and comments."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import Match, SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from .aliases import canonical
from .document import Document
from .lexicon import COMMENT, STRING, SUFFIX, VALUE
from .regex import regex
from .tokens import without_comments
from .tree import Chunk, Op, Region, lookup
from .values import key

_WINDOW = 150

_name = regex(rf"({VALUE})|(\^(?:{SUFFIX}))|{STRING}|{COMMENT}")
_parenthesis = regex(rf"(\bloc\(|\()|\)|{STRING}")
_angle = regex(rf"(?:([#!][\w$]++\.[\w$.]++) )?+(<)|{STRING}")


class Statement(NamedTuple):
    """An op's text between its regions, or a block label. `form` has no names; `names` has what they mean.

    `heads` has, for each `<`, the dialect's attribute or type before it, which `form` lacks too. MLIR leaves that name
    out where only one fits, but not in an alias's definition.
    """

    form: str
    names: tuple[Hashable, ...]
    start: int
    end: int
    heads: tuple[str, ...] = ()


class Difference(NamedTuple):
    """The statements of each text that the other lacks. `anchors` are where they stand, or would."""

    left: list[Statement]
    right: list[Statement]
    anchors: tuple[int, int]


class Alignment(SequenceMatcher[str]):
    """Lines up two lists of lines. difflib's own search takes quadratic time on text that repeats itself, as IR does.

    So lines that occur once on each side are paired first, and difflib sees only a window at a time between them.
    """

    def __init__(self, left: Sequence[str], right: Sequence[str]) -> None:
        super().__init__()
        self._left, self._right = left, right

    def get_matching_blocks(self) -> list[Match]:
        blocks = [Match(0, 0, 0)]
        for ours, theirs, size in _matches(self._left, self._right):
            last = blocks[-1]
            if (last.a + last.size, last.b + last.size) == (ours, theirs):
                blocks[-1] = Match(last.a, last.b, last.size + size)
            else:
                blocks.append(Match(ours, theirs, size))
        return [*blocks, Match(len(self._left), len(self._right), 0)]


def _matches(left: Sequence[str], right: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    ours = theirs = 0
    for our_end, their_end in [*_anchors(left, right), (len(left), len(right))]:
        while ours < our_end and theirs < their_end:
            if left[ours] == right[theirs]:
                yield ours, theirs, 1
                ours, theirs = ours + 1, theirs + 1
                continue
            window = left[ours : min(ours + _WINDOW, our_end)], right[theirs : min(theirs + _WINDOW, their_end)]
            *found, whole = _window_matches(*map(tuple, window))
            yield from ((ours + a, theirs + b, size) for a, b, size in found)
            a, b, size = found[-1] if found else whole
            ours, theirs = ours + a + size, theirs + b + size
        if our_end < len(left):
            yield our_end, their_end, 1
        ours, theirs = our_end + 1, their_end + 1


@lru_cache(maxsize=256)
def _window_matches(left: tuple[str, ...], right: tuple[str, ...]) -> list[Match]:
    return SequenceMatcher(None, left, right).get_matching_blocks()


def _anchors(left: Sequence[str], right: Sequence[str]) -> list[tuple[int, int]]:
    """The most lines that occur once on each side and in the same order, by their places."""
    our_counts, their_counts = Counter(left), Counter(right)
    places = {line: index for index, line in enumerate(right) if their_counts[line] == 1 == our_counts[line]}
    pairs = [(index, places[line]) for index, line in enumerate(left) if line in places]
    ends: list[int] = []
    lengths = []
    for _, place in pairs:
        lengths.append(length := bisect_left(ends, place))
        ends[length : length + 1] = [place]
    chosen: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - len(chosen) - 1:
            chosen.append(pair)
    return chosen[::-1]


def _statement(
    chunk: Chunk, start: int, end: int, outer: Region, inner: Region | None, results: Op | None
) -> Statement:
    names: list[Hashable] = [*results.results] if results else []

    def blank(found: re.Match[str]) -> str:
        if found[2]:
            names.append((outer, found[2]))
            return "^"
        if not found[1]:
            return found[0]
        declared = inner.definitions.get(key(found[1])) if inner else None
        is_declared = declared is not None and declared.op is None and declared.offset == first + found.start()
        names.append((declared if is_declared else lookup(outer, found[1])) or declared or (results, key(found[1])))
        return "%_"

    heads: list[str] = []

    def behead(found: re.Match[str]) -> str:
        if found[2]:
            heads.append(found[1] or "")
        return found[2] or found[0]

    first = results.name_start if results else start
    text = _with_flat_locations(chunk.aliases.resolve(_name.sub(blank, chunk.code[first:end])))
    form = f"{len(results.results) if results else 0} {_angle.sub(behead, canonical(text))}"
    return Statement(form, tuple(names), start, end, tuple(heads))


def _with_flat_locations(text: str) -> str:
    """The alias of a location brings its own `loc(...)`, which is not written inside another."""
    openers: list[str] = []

    def flatten(found: re.Match[str]) -> str:
        if found[1]:
            openers.append("" if found[1] != "(" and "loc(" in openers else found[1])
            return openers[-1]
        return "" if found[0] == ")" and openers and not openers.pop() else found[0]

    return _parenthesis.sub(flatten, text) if text.count("loc(") > 1 else text


def _statements(document: Document) -> list[Statement]:
    found: list[Statement] = []
    for chunk in document.chunks:
        in_chunk = []
        for op in chunk.ops:
            for index, (start, end) in enumerate(op.own_spans()):
                inner = op.regions[index] if index < len(op.regions) else None
                in_chunk.append(_statement(chunk, start, end, op.region, inner, None if index else op))
            for region in op.regions:
                # An entry block's label says nothing if it has no arguments.
                labels = region.labels[region.has_entry_label and "(" not in chunk.text[slice(*region.labels[0])] :]
                in_chunk += [_statement(chunk, start, end, region, None, None) for start, end in labels]
        in_chunk += [Statement(canonical(chunk.text[start:end]), (), start, end) for start, end in chunk.resources]
        if chunk.error:
            # Of a chunk that is malformed on purpose, only spacing and comments can be told.
            form = " ".join(without_comments(chunk.text[chunk.start : chunk.end]).split())
            in_chunk.append(Statement(form, (), chunk.start, chunk.end))
        if found and in_chunk:
            found.append(Statement("// -----", (), chunk.start, chunk.start + len("// -----")))
        found += sorted(in_chunk, key=lambda statement: statement.start)
    return found


def differences(left_document: Document, right_document: Document) -> Iterator[Difference]:
    left, right = _statements(left_document), _statements(right_document)
    blocks = Alignment([each.form for each in left], [each.form for each in right]).get_opcodes()
    # Names correspond one to one, as fixed by the first pair of statements that has them.
    forward: dict[Hashable, Hashable] = {}
    backward: dict[Hashable, Hashable] = {}

    def start(side: list[Statement], index: int) -> int:
        return side[index].start if index < len(side) else side[-1].end if side else 0

    for verdict, left_start, left_end, right_start, right_end in blocks:
        ours, theirs = left[left_start:left_end], right[right_start:right_end]
        if verdict != "equal":
            yield Difference(ours, theirs, (start(left, left_start), start(right, right_start)))
            continue
        for one, other in zip(ours, theirs, strict=True):
            pairs = list(zip(one.names, other.names, strict=True))
            agree = [forward.setdefault(a, b) == b and backward.setdefault(b, a) == a for a, b in pairs]
            if one.heads != other.heads:
                agree += [a == b or not a or not b for a, b in zip(one.heads, other.heads, strict=True)]
            if not all(agree):
                yield Difference([one], [other], (one.start, other.start))
