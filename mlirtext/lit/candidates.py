"""The lines of output that a failing directive may be about, and what it would be if it were mended to fit one."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from heapq import nsmallest
from itertools import pairwise
from typing import NamedTuple

from ..syntax.filecheck import Line
from ..syntax.patterns import TEXT, USE, BadPattern, Found, Variables
from ..syntax.regex import regex
from .alignment import DELETE, INSERT, KEEP, NAME, REPLACE, Edit, align, atoms_of, with_words
from .describing import sections_of
from .matching import LABEL, NEXT, Directive, Settings, overlapping, pattern_of
from .respelling import Speller, respelled, without_marks
from .spelling import line_around

_NEARBY_LINES = 60
_MOST_CANDIDATES = 3
_FEW = 4

# A number or a short word comes with the characters beside it, since by itself it is in many lines.
_words = regex(r"[a-z]{2,5}+[(<]|[@%]?[A-Za-z_][\w$]++|[^\w.]?\d[\d.]*+(?:[ x>\]]|)").findall
_is_word = regex(r"[A-Za-z_]\w*+").fullmatch
_long_words = regex(r"[A-Za-z_]\w\w++").findall
_op_names = regex(r'(?m)^ *+(?:%[^=\n]*+= )?+"?+([a-z_]\w*+(?:\.\w++)++)').findall
_op_like = regex(r'(?m)(?:^ *+|[={] )"?+([a-z_][\w.]*+)').finditer
_dotted_words = regex(r"\b\w++(?:\.\w++)++").findall
_symbols = regex(r"@[\w$.-]++").findall
_op_name = regex(r'(?:^%* ?|= )"?+([a-z_]\w*+(?:\.\w++)++|(?:return|call)\b|[a-z_]\w++(?= %|$))').search
_is_one_value = regex(r"%?+[\w$.-]++").fullmatch


class Mended(NamedTuple):
    """It `is_usual` if each of its edits has been made to other directives too, as after a change of syntax."""

    cost: float
    directives: tuple[Directive | None, ...]
    changes: frozenset[tuple[str, str]]
    is_usual: bool


class Passage:
    """A directive and its `-SAME` lines, which describe one line of output."""

    def __init__(self, directives: tuple[Directive, ...]) -> None:
        self.directives = directives
        self.head = directives[0]

    @cached_property
    def texts(self) -> list[str]:
        return [piece.text for each in self.directives for piece in each.pattern.pieces if piece.kind == TEXT]

    @cached_property
    def op_name(self) -> str:
        """As the directive has it, which may be without the dialect."""
        start = "".join([piece.text if piece.kind == TEXT else "%" for piece in self.head.pattern.pieces[:9]])
        found = _op_name(start)
        return found[1] if found else ""

    @cached_property
    def words(self) -> dict[str, float]:
        """Each word, with how much it says about which line is meant."""
        words = {word: 4.0 if word[0] == "@" else 1.0 for text in self.texts for word in _words(text)}
        name = self.op_name + " " * any(self.op_name + " " in text for text in self.texts)
        return words | {name: 3, "." + name.rpartition(".")[2]: 1} if self.op_name else words

    @property
    def can_move(self) -> bool:
        """Only an op or a definition is known again at another place."""
        return bool(self.op_name or self.head.pattern.defines) and self.head.repeats == 1

    @cached_property
    def uses(self) -> list[str]:
        return [piece.name for each in self.directives for piece in each.pattern.pieces if piece.kind == USE]


class Candidates:
    """`text` is the test."""

    def __init__(self, text: str, directives: Sequence[Directive], output: str, settings: Settings) -> None:
        self.text, self.output, self.settings = text, output, settings
        # The definitions that a later directive uses, each by its line and its variable.
        self._used: set[tuple[Line | None, str]] = set()
        latest: dict[str, Line | None] = {}
        for directive in directives:
            for kind, _, _, name in directive.pattern.pieces:
                if kind == USE:
                    self._used.add((latest.get(name), name))
                elif name:
                    latest[name] = directive.line
        self._successors: dict[str, str] = {}
        self.undroppable: set[Line | None] = set()
        self._usual: set[tuple[str, str]] = set()
        self._new_spellings: dict[str, str] = {}
        self._is_gone = cache(lambda op_name: not any(op_name + after in output for after in ' ("\n'))

    @cached_property
    def _function_starts(self) -> list[int]:
        sections = sections_of(self.output)[0]
        return [0, *(each.start for before, each in pairwise(sections) if each.symbol or before.chunk != each.chunk)]

    def function_start(self, offset: int) -> int:
        """The start of the last function or chunk that starts no later."""
        return self._function_starts[bisect_right(self._function_starts, offset) - 1]

    def _used_of(self, passage: Passage) -> set[str]:
        return {name for each in passage.directives for name in each.pattern.defines if (each.line, name) in self._used}

    def captures_too_much(self, passage: Passage, found: Found) -> bool:
        """Whether a variable that stands for a value has taken more than its name."""
        return any(
            name in self._used_of(passage) and "%" in self.output[offset - 1 : offset + 1] and not _is_one_value(value)
            for name, (value, offset) in found.captured.items()
        )

    @cached_property
    def _new_words(self) -> list[str]:
        return sorted(set(_long_words(self.output)) - set(_long_words(self.text)))

    def _successor(self, word: str) -> str:
        """A word that only the output has, and that may be a new spelling of `word`."""
        from difflib import get_close_matches

        if word not in self._successors:
            self._successors[word] = "".join(get_close_matches(word, self._new_words[:2000], 1))
        return self._successors[word]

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
            words["@" + (self._successor(word[1:]) or word[1:])] = 3
        spans = dict.fromkeys(self._spans(list(words), start, end))
        if len(words) < 3 and not any(output.find(word, start, end) >= 0 for word in words):
            words = {self._successor(word) or word: weight * 0.7 for word, weight in words.items()}
            spans |= dict.fromkeys(self._spans(list(words), start, end))
        if is_gone := bool(passage.op_name) and self._is_gone(passage.op_name) and len(self._new_ops) <= _FEW:
            words |= dict.fromkeys(self._new_ops, 0.9)
            spans |= dict.fromkeys(self._spans(self._new_ops, start, end))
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
        # A piece of an op may well be in the line that the cursor is in.
        chosen = nsmallest(_MOST_CANDIDATES, scored) + scored[: not passage.op_name]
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
        if not self._may_be_about(directives[0], start, end):
            return None
        flags, line = self.settings.flags, self.output[start:end]
        atoms = atoms_of(
            directives, variables, used := self._used_of(passage), is_full_line="match-full-lines" in flags
        )
        if not (aligned := align(atoms, line, is_sure=bool(passage.op_name) and passage.op_name + " " in line)):
            return None
        edits = [edit._replace(start=edit.start + start, end=edit.end + start) for edit in aligned[1]]
        op_cost = self._other_op_cost(passage.op_name, edits)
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
        changed = sum(old is not new for old, new in zip(directives, mended, strict=True))
        if not (found and changed):
            return None
        cost = 1 + 0.3 * (changed - 1) + 0.05 * min(aligned[0], 20) + 0.3 * "".join(sources).count("!\1")
        changes = frozenset(
            ("" if action == INSERT else atom.text.strip(), self.output[start:end].strip())
            for action, atom, start, end in edits
            if action != KEEP
        )
        is_usual = changes <= self._usual and not any("%" in old + new or (old + new).isdigit() for old, new in changes)
        return Mended(cost + op_cost + 0.2 * (not is_usual), mended, changes, is_usual)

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

    def _with_source(self, directive: Directive, source: str) -> Directive | None:
        if source == directive.source:
            return directive
        pattern = pattern_of(without_marks(source), directive.is_literal, self.settings.flags)
        return directive._replace(source=source, pattern=pattern) if source else None

    def _may_be_about(self, head: Directive, start: int, end: int) -> bool:
        """A label follows its function to a new name only if the old name is gone and the test lacks the new one."""
        symbols = _symbols(head.source) if head.suffix == LABEL else []
        if not symbols or self.output.find(symbols[0], start, end) >= 0:
            return True
        theirs = _symbols(self.output, start, end)
        return bool(theirs) and symbols[0] not in _symbols(self.output) and theirs[0] not in self._labelled

    @cached_property
    def _labelled(self) -> set[str]:
        return {symbol for line in self.text.split("\n") if LABEL in line for symbol in _symbols(line)}

    @cached_property
    def _new_ops(self) -> list[str]:
        """Those of which the test knows nothing."""
        known = set(_dotted_words(self.text))
        return [name for name in dict.fromkeys(_op_names(self.output)) if name not in known]

    def _other_op_cost(self, ours: str, edits: list[Edit]) -> float | None:
        """None if the line is not what the passage is about. Another op must have a like name or like operands."""
        name_parts, name_edits = ours.split("."), []
        kept = lost = 0.0
        for edit in edits:
            action, atom, _, _ = edit
            if action != INSERT and name_parts and atom.text.strip() == name_parts[0]:
                del name_parts[0]
                name_edits.append(edit)
            elif action != INSERT and (atom.kind == USE or (atom.kind == TEXT and atom.text[-1:].isalnum())):
                kept, lost = kept + (action == KEEP), lost + {KEEP: 0, REPLACE: 0.5}.get(action, 1)
        if not name_edits:
            is_only_reworded = all(edit.action in (KEEP, REPLACE) for edit in edits)
            return 0 if is_only_reworded or (kept and lost <= 2 * kept) else None
        if all(edit.action == KEEP for edit in name_edits):
            return 0
        first = line_around(self.output, name_edits[-1].end)[0]
        names = _op_like(self.output, first, line_around(self.output, first)[1])
        theirs = next((each[1] for each in names if each.start(1) < name_edits[-1].end <= each.end(1)), "")
        (our_dialect, _, our_end), (their_dialect, _, their_end) = ours.rpartition("."), theirs.rpartition(".")
        if not theirs or all(edit.action == DELETE for edit in name_edits):
            return None
        is_renamed = self._is_gone(ours) and theirs in self._new_ops
        if our_end == their_end or (
            is_renamed and (our_end in their_end or (len(self._new_ops) <= _FEW and lost <= kept))
        ):
            return 0
        is_alike = lost * 2 <= kept and not any(
            each.action == DELETE and each.atom.kind in (NAME, USE) for each in edits
        )
        if is_renamed:
            return 0.2 if our_dialect == their_dialect or (kept and is_alike) else None
        # An op that was there before may have nothing to do with ours, however like it its types are.
        has_our_values = any(each.action == KEEP and (each.atom.kind == USE or each.atom.defines) for each in edits)
        is_kin = our_dialect in ("", their_dialect)
        return (
            0.5 if is_alike and ((is_kin and (has_our_values or not kept)) or (has_our_values and not lost)) else None
        )
