"""The text that a pattern is tried on, split so that ops which differ only in names and sizes look alike."""

from bisect import bisect_right
from itertools import accumulate

from ..syntax.fields import REGION_CONTENT
from ..syntax.lexicon import VALUE
from ..syntax.regex import regex
from ..syntax.tree import Op

SHAPE = r"<[0-9?][0-9?x]*x"
_split = regex(rf"({VALUE}|{SHAPE})").split

# A place that holds for every subject with the same key: the number of a part, and an offset in it.
Anchor = tuple[int, int]

# Offsets from here on lie in the definitions of aliases.
VIRTUAL = 1 << 50


class Subject:
    """`text[start:end]`, as `parts` that are in turn fixed and variable: a value, a shape or a region's content.

    `key` is made of the fixed parts. `starts` has each part's offset, then the end, then 0 for virtual anchors.
    """

    __slots__ = ("contents", "key", "op", "parts", "starts", "text")

    def __init__(self, text: str, start: int, end: int, op: Op | None = None) -> None:
        self.text = text
        self.op = op
        self.contents: tuple[int, ...] = ()
        if op is None or not op.regions:
            parts = _split(text[start:end])
            self.key = "\0".join(parts[::2])
        else:
            parts, position = [], start
            for region in op.regions:
                parts += _split(text[position : region.start + 1])
                self.contents += (len(parts),)
                position = region.end - 1
                parts.append(text[region.start + 1 : position])
            parts += _split(text[position:end])
            self.key = "\0".join(parts[::2]) + str(self.contents)
        self.parts: list[str] = parts
        self.starts = [*accumulate(map(len, parts), initial=start), 0]

    @classmethod
    def of(cls, op: Op) -> "Subject":
        return cls(op.region.chunk.text, op.start, op.end, op)

    def shapes(self) -> str:
        return "".join([part for part in self.parts[1::2] if part[:1] == "<"])

    def offset(self, anchor: Anchor) -> int:
        return self.starts[anchor[0]] + anchor[1]


class Outline:
    """A subject's text with each region's content cut to one character. This is what the matcher reads."""

    __slots__ = ("_starts", "text")

    def __init__(self, subject: Subject) -> None:
        parts = list(subject.parts)
        for index in subject.contents:
            parts[index] = REGION_CONTENT
        self.text = "".join(parts)
        self._starts = list(accumulate(map(len, parts[:-1]), initial=0))

    def anchor(self, offset: int) -> Anchor:
        if offset >= VIRTUAL:
            return -1, offset
        index = bisect_right(self._starts, offset) - 1
        return index, offset - self._starts[index]

    def between(self, start: Anchor, end: Anchor) -> str:
        return self.text[self._starts[start[0]] + start[1] : self._starts[end[0]] + end[1]]
