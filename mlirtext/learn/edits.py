"""Lines up the statements of a file before and after, to find what was edited and what was left alone."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from ..syntax.comparison import Alignment
from ..syntax.diagnostics import Diagnostic, Locator
from ..syntax.document import Document
from ..tuples import NamedTuple
from .statements import Statement, comment_statements, ir_statements

_words = re.compile(r"[%@]?[\w$]++").findall
_LEAST_LIKENESS = 0.3
# How far from the diagonal a statement's counterpart is looked for.
_BAND = 25


class Example:
    """One file, before and after."""

    def __init__(self, path: str, before: str, after: str) -> None:
        self.path = path
        self.before = before
        self.after = after
        old, new = Document(before), Document(after)
        self.faults = [each._replace(path=path) for each in old.diagnostics + new.diagnostics]
        self.ir_after = ir_statements(new)
        self.comments_after = comment_statements(after)
        # The ops of a chunk that only one side can read would seem to have been added or erased.
        self.edits = self.edits_from(old) if len(old.diagnostics) == len(new.diagnostics) else []

    def edits_from(self, document: Document) -> list["Edit"]:
        """What was done to `document` to make it the text after."""
        pairs = [*_pairs(ir_statements(document), self.ir_after)]
        pairs += _pairs(comment_statements(document.text), self.comments_after)
        return [Edit(self, *pair) for pair in pairs]

    @cached_property
    def _edited(self) -> list[Statement]:
        return [edit.after for edit in self.edits if edit.after and edit.after.is_ir]

    @cached_property
    def _erased_at(self) -> list[int]:
        return [edit.next_start for edit in self.edits if not edit.after and edit.statement.is_ir]

    def is_beyond_edits(self, statement: Statement) -> bool:
        """Whether an op comes after the last edit, or before the first test with one: it may not have been seen."""
        starts = [each.start + 1 for each in self._edited] + self._erased_at
        first = min([each.test for each in self._edited] + [0] * bool(self._erased_at), default=0)
        return statement.start >= max(starts, default=0) or statement.start < first

    def is_in_edited_test(self, statement: Statement) -> bool:
        return any(each.test == statement.test for each in self._edited)

    def note(self, statement: Statement, message: str, *, is_before: bool = False) -> Diagnostic:
        locator = Locator(self.before if is_before else self.after)
        return locator.diagnostic("note", message, statement.start)._replace(path=self.path)


class Edit(NamedTuple):
    """A statement that was changed, added or erased. It `is_tidy` unless others beside it were added or erased too.

    `next_start` is where the text after goes on.
    """

    example: Example
    before: Statement | None
    after: Statement | None
    is_tidy: bool
    next_start: int

    @property
    def statement(self) -> Statement:
        statement = self.after or self.before
        assert statement is not None
        return statement


_Pair = tuple[Statement | None, Statement | None]


def _pairs(
    old: list[Statement], new: list[Statement]
) -> Iterator[tuple[Statement | None, Statement | None, bool, int]]:
    ours, theirs = [each.identity for each in old], [each.identity for each in new]
    if ours == theirs:
        return
    for tag, first, last, start, end in Alignment(ours, theirs).get_opcodes():
        if tag != "equal":
            pairs = _paired(old[first:last], new[start:end])
            erased = {before.name for before, after in pairs if before and not after}
            is_tidy = all(before for before, _ in pairs) and len(erased) < 2
            next_start = new[end].start if end < len(new) else 1 << 62
            for before, after in pairs:
                if not (before and after and before.identity == after.identity):
                    yield before, after, is_tidy, next_start


def _paired(old: Sequence[Statement], new: Sequence[Statement]) -> list[_Pair]:
    """Pair the statements of one changed stretch, in order, so that the pairs are as alike as can be."""
    ours, theirs = ([frozenset(_words(each.source)) for each in side] for side in (old, new))

    def likeness(i: int, j: int) -> float:
        if old[i].kind != new[j].kind:
            return 0
        shared = 2 * len(ours[i] & theirs[j]) / (len(ours[i]) + len(theirs[j]) or 1)
        if old[i].op and old[i].name == new[j].name:
            return shared + _LEAST_LIKENESS
        return shared + _LEAST_LIKENESS / 2 * (len(old) == len(new) and i == j)

    if len(old) == len(new) and all(likeness(i, i) > 2 * _LEAST_LIKENESS for i in range(len(old))):
        return list(zip(old, new, strict=True))
    # For each pair in the band: the best total of a chain that ends in it, and the pair before it in that chain.
    chains: dict[tuple[int, int], tuple[int, int] | None] = {}
    best: list[tuple[float, tuple[int, int] | None]] = [(0, None)] * (len(new) + 1)
    for i in range(len(old) if new else 0):
        middle = i * len(new) // len(old)
        first, end = max(0, middle - _BAND), min(len(new), middle + _BAND)
        earlier = best[first:end]
        for j, (total, last) in zip(range(first, end), earlier, strict=True):
            best[j + 1] = max(best[j + 1], best[j], key=lambda each: each[0])
            if (score := likeness(i, j)) >= _LEAST_LIKENESS and total + score > best[j + 1][0]:
                chains[i, j] = last
                best[j + 1] = (total + score, (i, j))
    partners: dict[int, int] = {}
    link = max(best, key=lambda each: each[0])[1]
    while link:
        partners[link[0]] = link[1]
        link = chains[link]
    taken = set(partners.values())
    pairs: list[_Pair] = [(each, new[partners[i]] if i in partners else None) for i, each in enumerate(old)]
    return pairs + [(None, each) for j, each in enumerate(new) if j not in taken]
