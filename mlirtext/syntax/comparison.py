"""Lines up two sequences of lines or tokens."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher
from functools import lru_cache

_WINDOW = 150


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
