"""The table of declarations, and which one is in force. A run that asks about no op loads nothing else."""

from __future__ import annotations

from _thread import RLock
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from ..syntax.op_syntax import read_declarations_of

if TYPE_CHECKING:
    from .declarations import Declaration, Definition, Statement
    from .formats import Format
    from .lookup import Lookup
    from .unread import Unread

UPSTREAM_RELEASE = 22
_MOST_NAMES = 8192


class Table:
    """Upstream's declarations, and over them `statements`."""

    def __init__(self, statements: Iterable[Statement | Unread] = (), *, has_upstream: bool = True) -> None:
        self.statements = tuple(statements)
        self._has_upstream = has_upstream
        self._ops: dict[str, Declaration] = {}
        self._definitions: dict[tuple[str, str], Definition | None] = {}
        self._formats: dict[str, tuple[Format, ...]] = {}
        self._memos: dict[object, dict[Any, Any]] = {}

    def adding(self, statements: Sequence[Unread]) -> Table:
        """The same statements give the same table, so that what was worked out from it is kept."""
        table: Table = _table_of((*self.statements, *statements)) if statements else self
        return table

    @cached_property
    def names(self) -> Lookup:
        from .lookup import Lookup

        return Lookup(self.statements, self._has_upstream)

    def memo(self, owner: object) -> dict[Any, Any]:
        """Where `owner` keeps what it has worked out from these declarations."""
        return self._memos.setdefault(owner, {})

    def declaration(self, name: str) -> Declaration:
        """`name` is as written, so `return` gives the declaration of `func.return`."""
        if name not in self._ops:
            if len(self._ops) >= _MOST_NAMES:
                self._ops.clear()
            self._ops[name] = self.names.declaration(name)
        return self._ops[name]

    def has_changed(self, name: str) -> bool:
        """Whether the op's declaration is other than upstream's."""
        return bool(self.statements) and self.declaration(name) != UPSTREAM.declaration(name)

    def definition(self, keyword: str, name: str) -> Definition | None:
        if (keyword, name) not in self._definitions:
            self._definitions[keyword, name] = self.names.definition(keyword, name)
        return self._definitions[keyword, name]

    def formats(self, name: str) -> tuple[Format, ...]:
        """The op's `syntax` clauses, parsed, with the bodies of the directives that are declared."""
        op = self.declaration(name)
        if op.syntax and op.name not in self._formats:
            self._formats[op.name] = tuple(self.parsed(text, op.name) for text in op.syntax)
        return self._formats.get(op.name, ())

    def parsed(self, syntax: str, owner: str) -> Format:
        """`owner` names what has this syntax, or its dialect."""
        from .formats import parse_format

        dialect = owner.lstrip("#!").partition(".")[0]

        def directive(name: str) -> tuple[list[str], tuple[str, ...]] | None:
            found = self.definition("directive", f"{dialect}.{name}") or self.definition("directive", name)
            return found and ([part.name for part in found.parameters], found.syntax)

        return parse_format(syntax, directive)


UPSTREAM = Table()
_table_of: Any = lru_cache(maxsize=16)(Table)

# One table is in force in a process at a time, since the engine remembers what it works out from it.
_active = UPSTREAM
_lock = RLock()
_forgetters: list[Callable[[], None]] = []


def active_table() -> Table:
    return _active


def declaration(name: str) -> Declaration:
    return _active.declaration(name)


def on_change_of_table(*forgetters: Callable[[], None]) -> None:
    """For a memo that is too hot to be looked up through `Table.memo`."""
    _forgetters.extend(forgetters)


def activate(table: Table) -> None:
    """Puts `table` in force until the enclosing `using` or command ends."""
    global _active
    if table is not _active:
        _active = table
        read_declarations_of(table)
        for forget in _forgetters:
            forget()


@contextmanager
def using(table: Table) -> Iterator[None]:
    """Other threads wait for their turn."""
    with _lock:
        before = _active
        activate(table)
        try:
            yield
        finally:
            activate(before)
