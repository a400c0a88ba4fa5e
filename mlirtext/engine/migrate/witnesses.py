"""Tries directives on the ops of their own chunk, as those were and as they have become.

An op that a directive matched is its *witness*. Whatever has been reasoned about the directive's gaps, it must still
match that op. A test of a pass often has no witness, since its directives are about other ops than its input.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from ...syntax.filecheck import Directives, Line, uses_variable
from ...syntax.regex import regex
from ...syntax.symbols import symbol_name
from ...syntax.tokens import without_comments
from ...syntax.tree import Chunk, Op, Span
from ...tuples import NamedTuple
from ..ir.edits import History
from ..language.rule_set import RuleSet
from ..match.roots import subjects_at
from .trial import Trial

# Each directive is tried on each op, so only so many are witnesses.
LONGEST_WITNESS = 2000
MOST_WITNESSES = 500

_break_at_a_bracket = regex(r"(?<=[(\[<])[ \t\r]*+\n\s*+|(?<!\s)[ \t\r]*+\n\s*+(?=[)\]>,])").sub
_is_one_word = regex(r'[%#!@^"]?+[\w.$#-]++"?+').fullmatch


class Witness(NamedTuple):
    """The line that a tool would print for an op before the run, and now. `offset` is that of its mention, before."""

    old: str
    new: str
    offset: int


def as_printed(source: str) -> str:
    source = source[:LONGEST_WITNESS]
    source = without_comments(source) if "//" in source else source
    return " ".join((_break_at_a_bracket("", source) if "\n" in source else source).split())


class Witnesses:
    """`history` leads from the `original` chunk to `text`."""

    def __init__(self, original: Chunk, text: str, history: History, rules: RuleSet) -> None:
        self.original = original
        self.code = original.code
        self.text = text
        self.history = history
        self.rules = rules
        self._changed: dict[str, list[Witness]] = {}

    def now(self, start: int, end: int) -> str:
        """What has become of a stretch of the original."""
        return self.text[self.history.forward(start) : self.history.forward(end)]

    def own_spans(self, offset: int) -> list[tuple[int, int]]:
        """The text of the op, the block label or the alias at `offset`, without what is in its regions."""
        if (op := self.original.op_at(offset)) and any(start <= offset < end for start, end in op.own_spans()):
            return op.own_spans()
        return [(subject.starts[0], subject.starts[-2]) for subject in subjects_at(self.original, offset)]

    def _line_span(self, offset: int) -> Span | None:
        return next((Span(start, end) for start, end in self.own_spans(offset) if start <= offset < end), None)

    def _witness(self, offset: int) -> Witness | None:
        code, span = self.code, self._line_span(offset)
        if span is None or span.end - span.start > LONGEST_WITNESS:
            return None
        if "//" in code[max(span.start, code.rfind("\n", span.start, offset)) : offset]:
            return None
        new = self.now(*span)
        # Results that an op has gained were inserted before its start.
        start = self.history.forward(span.start)
        before = self.text[max(0, start - 200) : start].rpartition("\n")[2]
        new = before + new if new and before.rstrip().endswith("=") else new
        return Witness(as_printed(code[span.start : span.end]), as_printed(new), offset)

    @cached_property
    def _by_name(self) -> dict[str, list[Witness]]:
        found = defaultdict(list)
        for name, offset in self.rules.mentions.every(self.code):
            if witness := self._witness(offset):
                found[name].append(witness)
        return found

    def changed(self, name: str) -> list[Witness]:
        """The ops with this name, or this part, that have changed and are still there."""
        if name not in self._changed:
            distinct: dict[str, Witness] = {}
            for each in self._by_name[name]:
                if each.new not in ("", each.old):
                    distinct.setdefault(each.old, each)
            self._changed[name] = [*distinct.values()][:MOST_WITNESSES]
        return self._changed[name]

    @cached_property
    def by_symbol(self) -> dict[tuple[str, str | None], list[Witness]]:
        """The ops by their name and their first symbol."""
        found = defaultdict(list)
        for name, witnesses in self._by_name.items():
            for each in witnesses:
                found[name, symbol_name(each.old)].append(each)
        return found

    def mentions_now(self, name: str, witness: Witness) -> list[int]:
        """Where the op has the name now, if it still does."""
        start, end = map(self.history.forward, self._line_span(witness.offset) or (0, 0))
        return [offset] if (offset := self.text.find(name, start, end)) >= 0 else []

    def still_matches(self, old: Trial, new: Trial, witness: Witness, end: int) -> bool | None:
        """None if `old`, which ends at `end`, did not match the op. Variables must hold the words that they did."""
        if (captures := old.captures(witness.old)) is None:
            return None
        rules = self.rules
        words = {
            variable: rules.renamer.renamed(text)
            for variable, text in captures.items()
            if _is_one_word(text) and not any(rules.mentions.names.find(text))
        }
        taken = new.captures(witness.new, {each: words[each] for each in old.uses if each in words})
        return taken is not None and not any(
            taken.get(each) != text and uses_variable(self.code[end:], each) for each, text in words.items()
        )

    def displaced(self, directives: Directives) -> Iterator[tuple[list[Line], Op]]:
        """The `-NEXT` directives of the original that match an op before which another has been inserted."""
        code = self.code
        pushed = self._pushed_down() if "-NEXT" in code else []
        for line in directives.lines(code) if pushed else ():
            if line.suffix != "-NEXT":
                continue
            lines = directives.with_continuations(code, line)
            trial = Trial(code, lines)
            for op, own, above in pushed:
                if trial.captures(own) is not None and self._is_pinned(lines, op, above, directives):
                    yield lines, op
                    break

    def _is_pinned(self, lines: list[Line], op: Op, above: str, directives: Directives) -> bool:
        """Whether a directive that matches `op` is about it: it names the migrated op, or follows the line `above`."""
        code = self.code
        if self.rules.migrations_of(op.name) and op.name in code[lines[0].content : lines[-1].end]:
            return True
        earlier = next((each for each in directives.neighbours(code, lines[0], -1) if each.suffix != "-NOT"), None)
        return bool(earlier and Trial(code, directives.with_continuations(code, earlier)).captures(above) is not None)

    def _pushed_down(self) -> list[tuple[Op, str, str]]:
        """Each op that has a new line of IR above it, with its own line and the one that was above."""
        pushed, earlier = dict[tuple[str, str], Op](), History()
        for revision in self.history.revisions:
            for start, end, text in revision.edits:
                if start == end and text.endswith("\n") and as_printed(text):
                    offset = earlier.origin(start)[0]
                    op = self.original.op_at(offset) if self._is_at_the_end(offset) else self.original.op_after(offset)
                    if op and len(pushed) < MOST_WITNESSES:
                        own = self._line_span(op.start if op.start >= offset else op.end - 1) or Span(0, 0)
                        pushed[as_printed(self.code[own.start : own.end]), self._line_above(offset)] = op
            earlier.revisions.append(revision)
        return [(op, *texts) for texts, op in pushed.items()]

    def _is_at_the_end(self, offset: int) -> bool:
        """Whether the next line of IR closes a region."""
        following = self.original.op_after(offset)
        return as_printed(self.code[offset : following.start if following else None]).startswith("}")

    def _line_above(self, end: int) -> str:
        code = self.code
        while end > 0:
            start = code.rfind("\n", 0, end - 1) + 1
            if line := code[start:end].partition("//")[0].rstrip():
                span = self._line_span(start + len(line) - 1)
                return as_printed(code[span.start : span.end] if span else line)
            end = start
        return ""
