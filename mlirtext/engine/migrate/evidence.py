"""Lets the IR of a chunk decide about a directive whose own text leaves doubt."""

from collections.abc import Callable
from functools import cached_property

from ...syntax.filecheck import Line, uses_variable
from ...syntax.lexicon import OPAQUE, WILDCARD
from ...syntax.passages import ELASTIC, PLACEHOLDER, Passage
from ...syntax.regex import regex
from ...syntax.symbols import symbol_name
from ...syntax.tree import Chunk
from ..errors import Decline
from ..ir.edits import Edit
from ..match.names import op_names
from .comments import File
from .leftovers import Leftovers
from .recognition import migrations_of
from .trial import Trial
from .verdicts import Verdict, readings
from .witnesses import MOST_WITNESSES, Witnesses, as_printed

_split_at_placeholders = regex(PLACEHOLDER).split
_words = regex(r"[#!]?+[\w.]++").findall


class Evidence:
    """`chunk` is as the rules have made it. `edits_for` gives a passage a new plain text, or declines."""

    def __init__(
        self,
        witnesses: Witnesses,
        chunk: Chunk,
        file: File,
        leftovers: Leftovers,
        edits_for: Callable[[list[Line], str], list[Edit]],
    ) -> None:
        self._witnesses = witnesses
        self._chunk = chunk
        self._file = file
        self._leftovers = leftovers
        self._edits_for = edits_for

    def settled(self, lines: list[Line], name: str, offset: int) -> Verdict | None:
        """A directive that names a symbol is about the op with that symbol, which shows what its gaps hold."""
        witnesses, text = self._witnesses, self._chunk.text
        mention = self._file.mention(text, lines, name, offset)
        symbol = symbol_name(mention.plain[mention.offset :]) if mention else None
        ops = witnesses.by_symbol.get((name, symbol), [])[:MOST_WITNESSES] if symbol else []
        if not (mention and ops):
            return None
        if any(self._leftovers.left(name, at) for op in ops for at in witnesses.mentions_now(name, op)):
            return None
        old, end = Trial(text, lines), witnesses.history.origin(lines[-1].end)[0]
        if all(old.captures(op.new) is not None for op in ops):
            return Verdict()
        ops = [op for op in ops if old.captures(op.old) is not None]
        for rule, plain in readings(mention, witnesses.rules) if ops else ():
            if (new := self._trial_of(lines, plain)) and all(witnesses.still_matches(old, new, op, end) for op in ops):
                return Verdict(rule, plain)
        return None

    def against(self, lines: list[Line], name: str, plain: str) -> str:
        """Why not to rewrite a directive beside IR that was migrated before: ops have its words, and none matches.

        So a directive that one run leaves for losing its witness is not rewritten by the next.
        """
        old = Passage(self._chunk.text, lines)
        if not (old.sources or len(lines) > 1) or lines[0].suffix == "-NOT":
            return ""
        old_words, new_words = (set(_words(" ".join(_split_at_placeholders(each)))) for each in (old.plain, plain))
        migrations = migrations_of(name, self._witnesses.rules)
        new_names = {form.name for each in migrations if each.rule.migration for form in each.rule.migration.current}
        retired = {word for each in migrations for word in each.retired_words}
        words = sorted(new_words & (old_words - retired | new_names), key=len, reverse=True)
        shown = next((found[1].partition(OPAQUE)[0] for found in op_names(plain)), "")
        ops = (text for op, text in self._ops if words and shown in op)
        similar = [text for text in ops if all(word in text for word in words)][:MOST_WITNESSES]
        new = self._trial_of(lines, plain) if similar else None
        if new is None:
            return ""
        if all(new.captures(op) is None for op in similar):
            return "the IR beside it is not in the old form, and its new text would match none of that"
        greedy = (variable for placeholder, variable in old.definitions.items() if placeholder.startswith(ELASTIC))
        if WILDCARD in old.plain and any(uses_variable(old.text[old.end :], each) for each in greedy):
            return "the IR beside it is not in the old form, and so cannot show what its variables captured"
        return ""

    @cached_property
    def _ops(self) -> list[tuple[str, str]]:
        """The name and the first line of each."""
        code = self._chunk.text
        return list(dict.fromkeys((op.name, as_printed(code[slice(*op.own_spans()[0])])) for op in self._chunk.ops))

    def _trial_of(self, lines: list[Line], plain: str) -> Trial | None:
        """The directive as it would be with another text, if it can be given that."""
        try:
            edits = self._edits_for(lines, plain) if plain.strip() else []
        except Decline:
            return None
        directives = self._file.directives
        for start, _, source in edits:
            edited = self._chunk.text[:start] + source
            if first := directives.line_at(edited, start):
                return Trial(edited, directives.with_continuations(edited, first))
        return None
