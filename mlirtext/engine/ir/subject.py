"""The text that a pattern is tried on, split so that ops which differ only in names and numbers look alike."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from ...syntax.fields import REGION_CONTENT, RegionText
from ...syntax.lexicon import VALUE, WORD
from ...syntax.regex import regex
from ...syntax.tree import Op

SHAPE = r"<[0-9?][0-9?x]*x"
# `@to` or `@loc` stays fixed text, since those words can change how an op is read.
_SYMBOL = rf"@(?!(?:attributes|loc|to|into|from)\b|_\$){WORD}"
# A branch for each digit, since a search skips ahead fastest if every branch starts with a literal.
_INTEGER = "|".join(rf"{digit}(?:(?<=[^:\s] .)|(?<=\[.))[0-9]*+(?=[ ,\]])" for digit in range(10))
split_variable = regex(rf"({VALUE}|{SHAPE}|{_SYMBOL}|{_INTEGER})").split
_KINDS = {char: char for char in f"%<@{REGION_CONTENT}"} | dict.fromkeys("0123456789", "0")

# A position as the number of a part and an offset in it. It fits all subjects with one key, whatever their names are.
Anchor = tuple[int, int]

# The matcher reads an alias's definition as if it stood at an offset from here on, far past the end of any text.
VIRTUAL = 1 << 50


class Subject:
    """`text[start:end]`, as `parts` that are in turn fixed and variable.

    A variable part is a value, a shape, a symbol, an integer, or one character for a region's content. `key` has
    the fixed parts, and only the kinds of the others: `a.b %x : tensor<4xf32>` and `a.b %y : tensor<8x8xf32>` have one
    key, and so one run of the matcher serves both.

    `starts` has each part's offset, and then the end. A last 0 is for part -1, which is an alias's definition.
    """

    __slots__ = ("key", "op", "parts", "starts", "text")

    def __init__(
        self, text: str, start: int, end: int, op: Op | None = None, regions: Sequence[RegionText] = ()
    ) -> None:
        """`op` is the op that the text is, if it is in a tree. Otherwise `regions` says where the regions are."""
        self.text = text
        self.op = op
        regions = op.regions if op else regions
        if not regions:
            parts = split_variable(text[start:end])
            self.starts = [*accumulate(map(len, parts), initial=start), 0]
        else:
            parts, self.starts = [], []
            for region in regions:
                own = split_variable(text[start : region.start + 1])
                self.starts += accumulate(map(len, own), initial=start)
                parts += own
                parts.append(REGION_CONTENT)
                start = region.end - 1
            own = split_variable(text[start:end])
            self.starts += (*accumulate(map(len, own), initial=start), 0)
            parts += own
        self.parts: list[str] = parts
        self.key = "\0".join(parts[::2]) + "".join([_KINDS[part[0]] for part in parts[1::2]])

    @classmethod
    def of(cls, op: Op) -> "Subject":
        return cls(op.region.chunk.text, op.start, op.end, op)

    def details(self) -> str:
        """What the key leaves out and a pattern could tell apart."""
        return " ".join([part for part in self.parts[1::2] if part[0] != "%"])

    def offset(self, anchor: Anchor) -> int:
        return self.starts[anchor[0]] + anchor[1]


class Outline:
    """A subject's text with each region's content cut to one character. This is what the matcher reads."""

    __slots__ = ("_starts", "text")

    def __init__(self, subject: Subject) -> None:
        parts = subject.parts
        self.text = "".join(parts)
        self._starts = list(accumulate(map(len, parts[:-1]), initial=0))

    def anchor(self, offset: int) -> Anchor:
        if offset >= VIRTUAL:
            return -1, offset
        index = bisect_right(self._starts, offset) - 1
        return index, offset - self._starts[index]

    def between(self, start: Anchor, end: Anchor) -> str:
        return self.text[self._starts[start[0]] + start[1] : self._starts[end[0]] + end[1]]
