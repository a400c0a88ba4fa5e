"""The lines of output that a failing directive may be about, and what it would be if it were mended to fit one."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from heapq import nsmallest
from itertools import pairwise

from ..syntax.filecheck import Line
from ..syntax.patterns import USE, BadPattern, Found, Variables
from ..syntax.regex import regex
from ..tuples import NamedTuple
from .alignment import BREAK, INSERT, KEEP, Edit, align, atoms_of, with_words
from .describing import sections_of
from .likeness import FEW, Likeness
from .matching import LABEL, NEXT, NOT, Directive, Settings, overlapping, pattern_of
from .passage import Passage
from .respelling import Speller, respelled, without_marks
from .spelling import joined, line_around
from .strength import as_forbidden, vanished_clauses

_NEARBY_LINES = 60
_MOST_CANDIDATES = 3

_is_word = regex(r"[A-Za-z_]\w*+").fullmatch
_is_one_value = regex(r"%?+[\w$.-]++").fullmatch


class Mended(NamedTuple):
    """It `is_usual` if each of its edits has been made to other directives too, as after a change of syntax."""

    cost: float
    directives: tuple[Directive | None, ...]
    changes: frozenset[tuple[str, str]]
    is_usual: bool


class Candidates:
    """`text` is the test."""

    def __init__(self, text: str, directives: Sequence[Directive], output: str, settings: Settings) -> None:
        self.output, self.settings = output, settings
        # The definitions that a later directive uses, each by its line and its variable.
        self._used: set[tuple[Line | None, str]] = set()
        latest: dict[str, Line | None] = {}
        for directive in directives:
            for kind, _, _, name in directive.pattern.pieces:
                if kind == USE:
                    self._used.add((latest.get(name), name))
                elif name:
                    latest[name] = directive.line
        self._usual: set[tuple[str, str]] = set()
        self._new_spellings: dict[str, str] = {}
        self.likeness = Likeness(text, output)
        self.undroppable = {each.line for each in directives if self.likeness.has_function_of(each)}

    @cached_property
    def _function_starts(self) -> list[int]:
        sections = sections_of(self.output)[0]
        return [0, *(each.start for before, each in pairwise(sections) if each.symbol or before.chunk != each.chunk)]

    def function_start(self, offset: int) -> int:
        """The start of the last function or chunk that starts no later."""
        return self._function_starts[bisect_right(self._function_starts, offset) - 1]

    def function_around(self, offset: int) -> tuple[int, int]:
        later = bisect_right(self._function_starts, offset)
        return self.function_start(offset), [*self._function_starts[later : later + 1], len(self.output)][0]

    def _used_of(self, passage: Passage) -> set[str]:
        return {name for each in passage.directives for name in each.pattern.defines if (each.line, name) in self._used}

    def captures_too_much(self, passage: Passage, found: Found) -> bool:
        """Whether a variable that stands for a value has taken more than its name."""
        return any(
            name in self._used_of(passage) and "%" in self.output[offset - 1 : offset + 1] and not _is_one_value(value)
            for name, (value, offset) in found.captured.items()
        )

    def lines(
        self,
        passage: Passage,
        variables: Variables,
        start: int,
        end: int,
        taken: Sequence[Found],
        wanted: Sequence[Found],
    ) -> list[tuple[float, tuple[int, int]]]:
        """The likeliest lines between two offsets, each with a cost for its unlikeness.

        Other directives have matched those that are `taken`, and will match those that are `wanted`.
        """
        if start >= end:
            return []
        output, words = self.output, dict(passage.words)
        for name in passage.uses:
            if name in variables:
                value, offset = variables[name]
                words[output[offset - 1 : offset].strip(" (") + value] = 0.7
        total = sum(words.values())
        for word in [word for word in words if word[0] == "@" and word not in output]:
            words["@" + (self.likeness.successor(word[1:]) or word[1:])] = 3
        spans = dict.fromkeys(self._spans(list(words), start, end))
        if len(words) < 3 and not any(output.find(word, start, end) >= 0 for word in words):
            words = {self.likeness.successor(word) or word: weight * 0.7 for word, weight in words.items()}
            spans |= dict.fromkeys(self._spans(list(words), start, end))
        if (
            is_gone := bool(passage.op_name)
            and self.likeness.is_gone(passage.op_name)
            and len(self.likeness.new_ops) <= FEW
        ):
            words |= dict.fromkeys(self.likeness.new_ops, 0.9)
            spans |= dict.fromkeys(self._spans(self.likeness.new_ops, start, end))
        scored = []
        for distance, span in enumerate(spans):
            line = output[span[0] : span[1]]
            shared = sum([weight for word, weight in words.items() if word in line])
            is_next = passage.head.suffix == NEXT and output.count("\n", start, span[0]) == 1
            if not (shared or is_next or (not total and passage.texts and passage.texts[0].strip()[:1] in line)):
                continue
            if line.strip() and not (taken and overlapping(Found(*span, {}), taken)):
                cost = (
                    1 - min(shared, total + 0.9 * is_gone) / (total + 0.9 * is_gone) if total else 0.5
                ) + 0.002 * min(distance, _NEARBY_LINES)
                cost += 0.6 * bool(wanted and overlapping(Found(*span, {}), wanted))
                scored.append((cost - is_next, cost, span))
        # Only the uses of a variable tell which of several constants it is.
        best = nsmallest(3 * _MOST_CANDIDATES, scored)
        ties = [each for each in best if each[0] < best[0][0] + 0.03 and passage.head.pattern.defines]
        # A piece of an op may well be in the line that the cursor is in.
        chosen = best[:_MOST_CANDIDATES] + ties + scored[: not passage.op_name]
        return [(cost, span) for _, cost, span in dict.fromkeys(chosen)]

    def _spans(self, words: list[str], start: int, end: int) -> Iterator[tuple[int, int]]:
        """The lines nearby, and beyond them the first lines with each word."""
        output = self.output
        for _ in range(_NEARBY_LINES):
            stop = output.find("\n", start, end)
            yield start, end if stop < 0 else stop
            if stop < 0:
                return
            start = stop + 1
        for word in words:
            at = start
            for _ in range(3):
                if (at := output.find(word, at, end)) < 0:
                    break
                first, at = line_around(output, at)
                yield first, min(at, end)

    def mended(
        self,
        passage: Passage,
        directives: tuple[Directive, ...],
        variables: Variables,
        start: int,
        end: int,
        match_between: Callable[[Sequence[Directive | None], int, int], Found | None],
    ) -> Mended | None:
        """The directives as they would have to be to match a line, and the cost of that."""
        if not self.likeness.may_be_about(directives[0], start, end):
            return None
        used, given = self._used_of(passage), directives
        if not (aligned := self._aligned(passage, directives, variables, start, end)):
            return None
        reordered = self._in_order(directives, aligned[1], variables)
        other = self._aligned(passage, reordered, variables, start, end) if reordered != directives else None
        if other and other[0] < aligned[0]:
            directives, aligned = reordered, other
        # The other lines are aligned again, since one that is gone may have taken some of their tokens.
        gone = vanished_clauses(aligned[1], self.output)
        whole, directives = directives, tuple(each for index, each in enumerate(directives) if index not in gone)
        count = aligned[0]
        if gone and not (aligned := self._aligned(passage, directives, variables, start, end)):
            return None
        edits = aligned[1]
        op_cost = self.likeness.other_op_cost(passage.op_name, edits)
        if op_cost is None:
            return None
        literal = [each.is_literal for each in directives]
        plain = [each.is_literal or each.suffix == LABEL for each in directives]
        for is_tight in (False, True):
            speller = Speller(self.output, variables, is_tight=is_tight)
            sources = respelled(edits, speller, literal, plain)
            try:
                mended = tuple([self._with_source(*pair) for pair in zip(directives, sources, strict=True)])
            except BadPattern:
                return None
            found = match_between(mended, start, end) if mended[0] else None
            captured = found.captured.items() if found else ()
            if found and all(speller.variables.get(name) == value for name, value in captured if name in used):
                break
        shortened = [old for old, new in zip(directives, mended, strict=True) if _has_only_lost(old, new)]
        if any(each.is_literal for each in shortened):
            # Only a regex can say that nothing stands where the lost text did.
            escaped = tuple(self._not_literal(each) if each in shortened else each for each in given)
            return self.mended(passage, escaped, variables, start, end, match_between)
        rest = iter(mended)
        mended = tuple([None if index in gone else next(rest) for index in range(len(whole))])
        mended = tuple([new or self._forbidding(old) for old, new in zip(whole, mended, strict=True)])
        changed = sum(old is not new for old, new in zip(given, mended, strict=True))
        if not (found and changed):
            return None
        cost = 1 + 0.3 * (changed - 1) + 0.05 * min(count, 20) + 0.6 * "".join(sources).count("!\1")
        changes = frozenset(
            ("" if action == INSERT else atom.text.strip(), self.output[start:end].strip())
            for action, atom, start, end in edits
            if action != KEEP
        )
        is_usual = changes <= self._usual and not any("%" in old + new or (old + new).isdigit() for old, new in changes)
        is_usual &= not gone
        return Mended(cost + op_cost + 0.2 * (not is_usual), mended, changes, is_usual)

    def _aligned(
        self, passage: Passage, directives: tuple[Directive, ...], variables: Variables, start: int, end: int
    ) -> tuple[int, list[Edit]] | None:
        line, is_full_line = self.output[start:end], self.settings.options.matches_full_lines
        atoms = atoms_of(directives, variables, self._used_of(passage), is_full_line=is_full_line)
        if not (aligned := align(atoms, line, is_sure=bool(passage.op_name) and passage.op_name + " " in line)):
            return None
        return aligned[0], [Edit(action, atom, first + start, last + start) for action, atom, first, last in aligned[1]]

    def _in_order(
        self, directives: tuple[Directive, ...], edits: list[Edit], variables: Variables
    ) -> tuple[Directive, ...]:
        """The `-SAME` lines by where they match, in case those that seem to need edits have only changed places."""
        if len(directives) < 3:
            return directives
        breaks = [index for index, edit in enumerate(edits) if edit.atom.kind == BREAK and edit.action == KEEP]
        starts = []
        for directive, (first, last) in zip(directives[1:], pairwise(breaks[1:]), strict=True):
            is_edited = any(edit.action != KEEP for edit in edits[first:last])
            found = is_edited and directive.pattern.search(
                self.output, edits[breaks[1]].start, edits[-1].end, variables
            )
            starts.append(found.start if found else edits[first].end)
        return (directives[0], *(directives[1 + index] for index in sorted(range(len(starts)), key=starts.__getitem__)))

    def learn(self, mended: Mended) -> None:
        """Remember the edits of a mend that the search has taken."""
        self._usual.update(mended.changes)
        for old, new in mended.changes:
            if _is_word(old) and _is_word(new):
                self._new_spellings[old] = new

    def respelt(self, directives: tuple[Directive, ...]) -> tuple[Directive | None, ...] | None:
        """The directives with the words that others have had replaced, if they have any."""
        if not any(word in each.source for word in self._new_spellings for each in directives):
            return None
        spelt = [self._with_source(each, with_words(each, self._new_spellings)) for each in directives]
        return tuple(spelt) if any(old is not new for old, new in zip(directives, spelt, strict=True)) else None

    def _not_literal(self, directive: Directive) -> Directive:
        source = joined([directive.source]) if directive.is_literal else directive.source
        return directive._replace(is_literal=False, source=source)

    def _forbidding(self, directive: Directive) -> Directive:
        """A `-SAME` line whose clause is gone now says so."""
        return directive._replace(suffix=NOT, source=as_forbidden(directive))

    def _with_source(self, directive: Directive, source: str) -> Directive | None:
        if source == directive.source:
            return directive
        pattern = pattern_of(without_marks(source), directive.is_literal, self.settings.flags)
        return directive._replace(source=source, pattern=pattern) if source else None


def _has_only_lost(old: Directive, new: Directive | None) -> bool:
    return new is not None and new.source != old.source and new.source in old.source
