"""The names of one function: which are taken, and where each is mentioned. Built only when asked for."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from ...syntax.lexicon import NAME
from ...syntax.regex import regex
from ...syntax.tree import Chunk, Op, Region, Use, Value, operand_values, use_at
from ...syntax.values import bare_names, is_function_or_module, key, name_at, offsets_by_key
from ..match.subject import Subject

Q = TypeVar("Q")
N = TypeVar("N", bound=Op | Value)
A = TypeVar("A")

_names = regex(NAME).findall

# In a scope up to this long, finding one name's mentions is quicker than listing all.
_SHORT = 4096
# A subject takes several times the memory of its op.
_MOST_SUBJECTS = 4096
_FEW_USES = 8


class Scope:
    """A stretch of text outside which none of its value names mean anything."""

    __slots__ = ("_mentions", "_taken", "_written_names", "counters", "end", "start", "text", "written")

    def __init__(self, text: str, start: int, end: int) -> None:
        self.text = text
        self.start = start
        self.end = end
        # For each stem of a fresh name, the next number to try.
        self.counters: dict[str, int] = {}
        # The texts that this round's edits put here.
        self.written: list[str] = []
        self._written_names: set[str] = set()
        self._taken: set[str] | None = None
        self._mentions: dict[str, list[int]] | None = None

    @property
    def taken(self) -> set[str]:
        if self._taken is None:
            self._taken = set(_names(self.text, self.start, self.end))
        return self._taken

    def mentions(self, name: str) -> list[int]:
        """The offsets at which `name` stands, outside strings and comments."""
        if self._mentions is None:
            if self.end - self.start < _SHORT and (found := self._plain_mentions(key(name))) is not None:
                return found
            self._mentions = offsets_by_key(self.text, self.start, self.end)
        return self._mentions.get(key(name), [])

    def _plain_mentions(self, wanted: str) -> list[int] | None:
        """None if one may be in a string or a comment."""
        text, found, offset = self.text, [], self.start - 1
        while (offset := text.find(wanted, offset + 1, self.end)) >= 0:
            if key(name_at(text, offset)) == wanted:
                before = text[max(self.start, text.rfind("\n", self.start, offset)) : offset]
                if "//" in before or '"' in before:
                    return None
                found.append(offset)
        return found

    def is_written(self, name: str) -> bool:
        """Whether an edit of this round mentions `name`."""
        if self.written:
            self._written_names.update(bare_names("\n".join(self.written)))
            self.written.clear()
        bare = key(name)[1:]
        return bare in self._written_names or bare + "#0" in self._written_names


class Scopes:
    """The scopes of one chunk."""

    def __init__(self, chunk: Chunk) -> None:
        self.chunk = chunk
        self.aliases = chunk.aliases
        self._scopes: dict[Region, Scope] = {}
        self._holds_symbols: dict[Region, bool] = {}
        self._results: dict[str, set[str]] = {}
        self._subjects: dict[Op, Subject] = {}
        # Set when each op will be visited again.
        self.keeps_subjects = False
        self._many_uses: dict[Value, list[Use]] = {}
        self._operands: dict[Op, list[Value | None]] = {}
        self.stated_types: dict[Value, str | None] = {}
        self._answers: dict[tuple[object, Op | Value], Any] = {}

    def subject(self, op: Op) -> Subject:
        subject = self._subjects.get(op)
        if subject is None:
            if len(self._subjects) > _MOST_SUBJECTS and not self.keeps_subjects:
                self._subjects.clear()
            subject = self._subjects[op] = Subject.of(op)
        return subject

    def operands(self, op: Op) -> list[Value | None]:
        """The value of each operand, or None for an undefined one."""
        found = self._operands.get(op)
        if found is None:
            found = self._operands[op] = operand_values(op)
        return found

    def remembered(self, question: Q, about: N, answer: Callable[[Q, N], A]) -> A:
        """`answer(question, about)`, asked once: many sites ask the same of one enclosing op, or of one value."""
        if (question, about) not in self._answers:
            self._answers[question, about] = answer(question, about)
        found: A = self._answers[question, about]
        return found

    def forget(self) -> None:
        self._answers.clear()

    def of(self, region: Region) -> Scope:
        scope = self._scopes.get(region)
        if scope is None:
            owner = region.op
            if owner is None or region is self.chunk.body:
                scope = Scope(self.chunk.text, region.start, region.end)
            elif self._is_isolated(owner):
                first = owner.regions[0]
                scope = Scope(self.chunk.text, owner.start, owner.end) if region is first else self.of(first)
            else:
                scope = self.of(owner.region)
            self._scopes[region] = scope
        return scope

    def _is_isolated(self, op: Op) -> bool:
        """Whether `op` is a function or a module with no value around it that it could see."""
        return self.holds_only_symbols(op.region) and is_function_or_module(op)

    def holds_only_symbols(self, region: Region) -> bool:
        answer = self._holds_symbols.get(region)
        if answer is None:
            text = self.chunk.text
            answer = not region.arguments and all(text[op.start] != "%" for op in region.ops)
            if answer and region is not self.chunk.body and region.op is not None:
                answer = self._is_isolated(region.op)
            self._holds_symbols[region] = answer
        return answer

    def uses(self, value: Value) -> list[Use]:
        found = self._many_uses.get(value) or list(self.each_use(value))
        # Each of the users may ask.
        if len(found) > _FEW_USES:
            self._many_uses[value] = found
        return found

    def each_use(self, value: Value) -> Iterator[Use]:
        # Sibling regions reuse names, so most mentions may be of other values.
        found, extent = self.of(value.region).mentions(value.name), value.extent
        for index in range(bisect_left(found, extent.start), bisect_left(found, extent.end)):
            offset = found[index]
            if offset != value.offset and (use := use_at(value.region, offset)) and use.value is value:
                yield use

    def results_of(self, op_name: str) -> set[str]:
        """Every spelling of a result of an op called `op_name`, in any scope."""
        names = self._results.get(op_name)
        if names is None:
            keys = {key(result.name) for op in self.chunk.ops if op.name == op_name for result in op.results}
            names = self._results[op_name] = keys | {name + "#0" for name in keys}
        return names
