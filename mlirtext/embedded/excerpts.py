"""A stretch of a host file that holds MLIR, and the way back from changed MLIR to the host's own spelling."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import Literal

from ..engine.errors import Decline
from ..engine.ir.edits import Edit, Revision, apply_edits
from ..syntax.lexicon import OPAQUE, STAND_IN
from ..syntax.regex import regex

# Whole ops or a fragment; lines of comments; or a few words in a sentence.
Role = Literal["ir", "comments", "span"]

stand_ins = regex(STAND_IN)
_tokens = regex(rf"{STAND_IN}|//|[ \t]++|[%#!@^]?+(?:(?!{re.escape(OPAQUE)})[\w.])++|(?s:.)").findall
_lines = regex(r"[^\n]*+\n|[^\n]++").findall


class Quoting:
    """How a host spells MLIR. This one takes it as it is, after a `margin` that starts each line but the first."""

    def __init__(self, newline: str, margin: str = "") -> None:
        self.newline = newline
        self.margin = margin
        # The source of each stand-in.
        self.placeholders: dict[str, str] = {}

    def decodings(self, source: str) -> list[Edit]:
        """The edits, in order, that turn `source` into MLIR."""
        breaks = re.finditer(rf"\r?\n(?:{re.escape(self.margin)}|{re.escape(self.margin.rstrip())})", source)
        return [(*found.span(), "\n") for found in breaks if found[0] != "\n"]

    def spelled(self, text: str, offset: int, *, starts_line: bool) -> str:
        """The source for new `text`, which goes at `offset` of the old source."""
        return text.replace("\n", self.newline + self.margin)

    def check(self, before: str, after: str) -> None:
        """Declines a change to the MLIR that would harm the program around it."""
        if missing := set(stand_ins.findall(before)).difference(stand_ins.findall(after)):
            raise Decline(f"the placeholder `{self.placeholders[min(missing)]}` would be lost")

    def with_placeholders(self, text: str) -> str:
        return stand_ins.sub(lambda found: self.placeholders.get(found[0], found[0]), text)


def newline_of(text: str) -> str:
    end = text.find("\n")
    return "\r\n" if end > 0 and text[end - 1] == "\r" else "\n"


class Excerpt:
    """`source` is at `start` in the host. `closers` are regexes for what would end it early, such as a fence."""

    def __init__(self, start: int, source: str, role: Role, quoting: Quoting, *closers: str) -> None:
        self.start = start
        self.source = source
        self.role = role
        self.quoting = quoting
        self.closers = closers

    def inside(self, start: int, *closers: str) -> "Excerpt":
        """Make this a part of an outer text, in which its own host is at `start`."""
        self.start += start
        self.closers += closers
        return self

    @property
    def end(self) -> int:
        return self.start + len(self.source)

    @cached_property
    def _decoding(self) -> Revision:
        return Revision(self.quoting.decodings(self.source))

    @cached_property
    def text(self) -> str:
        return apply_edits(self.source, self._decoding.edits)

    def bounds(self) -> list[int]:
        """Where it starts and ends in the host, in turn. The code in a placeholder is no part of it."""
        inner = [edit[:2] for edit in self._decoding.edits if edit[1] - edit[0] > 2]
        return [self.start, *(self.start + bound for span in inner for bound in span), self.end]

    def host_offset(self, offset: int) -> int:
        """Of the character at `offset` of `text`."""
        return self.start + self._decoding.backward(offset)[0]

    def _end_in_source(self, offset: int) -> int:
        """Where the source of `text[:offset]` ends, before any quotes that follow."""
        start, is_decoded = self._decoding.backward(offset - 1)
        return self._ends[start] if is_decoded else start + 1

    @cached_property
    def _ends(self) -> dict[int, int]:
        return {start: end for start, end, _ in self._decoding.edits}

    def host_end(self, offset: int) -> int:
        return self.start + self._end_in_source(offset)

    def host_edits(self, change: Edit) -> list[Edit]:
        """For a change to `text`. What is unchanged keeps its spelling. Declines if the host has none for the rest."""
        base, text = change[0], apply_edits(self.text, [change])
        self.quoting.check(self.text, text)
        # Quotes between two literals, for one, stand for no text, and stay even if the text around them goes.
        joints = [(start, end) for start, end, decoded in self._decoding.edits if not decoded]
        edits = []
        for first, last, new in changes(self.text[base : change[1]], change[2]):
            first, last = base + first, base + last
            start = self.host_offset(first) - self.start if first < len(self.text) else self._end_in_source(first)
            end = self._end_in_source(last) if last > first else start
            spelled = self.quoting.spelled(new, start, starts_line=self.text[first - 1 : first] in ("", "\n"))
            kept = "".join([self.source[a:b] for a, b in joints if start <= a < end])
            edits.append((start, end, spelled + kept))
        source = apply_edits(self.source, edits)
        ends_early = any(len(re.findall(each, source)) > len(re.findall(each, self.source)) for each in self.closers)
        if ends_early or apply_edits(source, self.quoting.decodings(source)) != text:
            raise Decline("the new text cannot be written inside these quotes")
        return [(self.start + start, self.start + end, new) for start, end, new in edits]


def changes(old: str, new: str) -> Iterator[Edit]:
    """The edits from one text to the other, each of whole tokens."""
    for start, end, lines in changed_lines(old, new):
        for first, last, tokens in _changes(_tokens(old[start:end]), _tokens(lines)):
            yield start + first, start + last, tokens


def changed_lines(old: str, new: str) -> Iterator[Edit]:
    ours, theirs = _lines(old), _lines(new)
    if len(ours) != len(theirs):
        return _changes(ours, theirs)
    starts = accumulate(map(len, ours), initial=0)
    return ((at, at + len(one), other) for at, one, other in zip(starts, ours, theirs, strict=False) if one != other)


def _changes(old: list[str], new: list[str]) -> Iterator[Edit]:
    from ..syntax.comparison import Alignment

    starts = list(accumulate(map(len, old), initial=0))
    for verdict, first, last, start, end in Alignment(old, new).get_opcodes():
        if verdict != "equal":
            yield starts[first], starts[last], "".join(new[start:end])
