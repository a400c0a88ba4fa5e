"""Declarations by name: the user's, over upstream's.

The folder `upstream` has a rule file for each of LLVM's dialects. One is opened when one of its names is asked about,
and only that name's declaration is read.
"""

from __future__ import annotations

import os
from _thread import RLock
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from ..syntax.op_syntax import OpSyntax, OpTable, read_with
from .declarations import Declaration, Definition, Extension, Statement, dialect_of, extended
from .reading import read_statement

if TYPE_CHECKING:
    from .formats import Format

_FOLDER = os.path.join(os.path.dirname(__file__), "upstream")
UPSTREAM_RELEASE = 22
_MOST_NAMES = 8192


@lru_cache(maxsize=256)
def upstream_text(dialect: str) -> str:
    # A generic op's name is any string, and must not be taken for a path.
    path = os.path.join(_FOLDER, dialect + ".rules")
    if not dialect.isidentifier() or not os.path.isfile(path):
        return ""
    with open(path, "rb") as file:
        return file.read().decode()


def upstream_ops(dialect: str) -> list[str]:
    return [line.split()[1] for line in upstream_text(dialect).splitlines() if line.startswith("op ")]


def _upstream(keyword: str, name: str) -> Statement | None:
    text = upstream_text(dialect_of(name))
    start = text.find(f"\n{keyword} {name} {{")
    return None if start < 0 else read_statement(text, start)[0]


def is_named(name: str, patterns: Iterable[str]) -> bool:
    """Whether one of `patterns`, in which a `*` is any text, is `name`."""
    if name in patterns:
        return True
    globs = [pattern for pattern in patterns if "*" in pattern]
    if not globs:
        return False
    from fnmatch import fnmatchcase

    return any(fnmatchcase(name, glob) for glob in globs)


class Unread(NamedTuple):
    """The text of a statement that is known to be right. It is read if it is needed."""

    keyword: str
    name: str
    text: str


class Table(OpTable):
    """Of two statements that declare one name, the later holds. Every `extend op` is applied after that, in order."""

    def __init__(self, statements: Iterable[Statement | Unread] = (), *, has_upstream: bool = True) -> None:
        self.statements = tuple(statements)
        self._has_upstream = has_upstream
        self._extensions: list[Extension] = []
        self._own: dict[tuple[str, str], Statement | Unread] = {}
        for each in self.statements:
            if isinstance(each, Unread) and each.keyword == "extend":
                each = read_statement(each.text, 0)[0]
            if isinstance(each, Extension):
                self._extensions.append(each)
            else:
                self._own["op" if isinstance(each, Declaration) else each.keyword, each.name] = each
        self._ops: dict[str, Declaration] = {}
        self._definitions: dict[tuple[str, str], Statement | None] = {}
        self._syntaxes: dict[str, OpSyntax] = {}
        self._formats: dict[str, tuple[Format, ...]] = {}
        self._memos: dict[object, dict[Any, Any]] = {}

    def adding(self, statements: Sequence[Unread]) -> Table:
        """The same statements give the same table, so that what was worked out from it is kept."""
        return _table_of((*self.statements, *statements)) if statements else self

    def has_every_op_of(self, dialect: str, *, trusts_upstream: bool) -> bool:
        return ("dialect", dialect) in self._own or (
            trusts_upstream and f"\ndialect {dialect}\n" in upstream_text(dialect)
        )

    def is_own(self, name: str) -> bool:
        """Whether the user declared this op."""
        return ("op", name) in self._own

    def own_ops(self) -> list[str]:
        return [name for keyword, name in self._own if keyword == "op"]

    def memo(self, owner: object) -> dict[Any, Any]:
        """Where `owner` keeps what it has worked out from these declarations."""
        return self._memos.setdefault(owner, {})

    def _find(self, keyword: str, name: str) -> Statement | None:
        own = self._own.get((keyword, name))
        if isinstance(own, Unread):
            return read_statement(own.text, 0)[0]
        return own or (_upstream(keyword, name) if self._has_upstream else None)

    def declaration(self, name: str) -> Declaration:
        """`name` is as written, so `return` gives the declaration of `func.return`."""
        if name not in self._ops:
            if len(self._ops) >= _MOST_NAMES:
                self._ops.clear()
            self._ops[name] = self._declared(name, may_be_short=True)
        return self._ops[name]

    def _declared(self, name: str, *, may_be_short: bool) -> Declaration:
        found = (
            self._find("op", name) or self._find("extend op", name) or self._find("extend op", f"{dialect_of(name)}.*")
        )
        op = found if isinstance(found, Declaration) else Declaration(name, is_declared=False)
        if op.short_for and may_be_short:
            return self._declared(op.short_for, may_be_short=False)
        for extension in [found, *self._extensions]:
            if isinstance(extension, Extension) and is_named(name, extension.patterns):
                op = extended(op, extension.fields)
        return op

    def syntax_of(self, name: str) -> OpSyntax:
        if name not in self._syntaxes:
            from .for_parser import syntax_from

            if len(self._syntaxes) >= _MOST_NAMES:
                self._syntaxes.clear()
            self._syntaxes[name] = syntax_from(self.declaration(name), lambda: self.formats(name))
        return self._syntaxes[name]

    def definition(self, keyword: str, name: str) -> Definition | None:
        if (keyword, name) not in self._definitions:
            self._definitions[keyword, name] = self._find(keyword, name)
        found = self._definitions[keyword, name]
        return found if isinstance(found, Definition) else None

    def formats(self, name: str) -> tuple[Format, ...]:
        """The op's `syntax` clauses, parsed, with the bodies of the directives that are declared."""
        op = self.declaration(name)
        if op.syntax and op.name not in self._formats:
            self._formats[op.name] = tuple(self.parsed(text, dialect_of(op.name)) for text in op.syntax)
        return self._formats.get(op.name, ())

    def parsed(self, syntax: str, dialect: str) -> Format:
        from .formats import parse_format

        def directive(name: str) -> tuple[list[str], tuple[str, ...]] | None:
            found = self.definition("directive", f"{dialect}.{name}") or self.definition("directive", name)
            return found and ([part.name for part in found.parameters], found.syntax)

        return parse_format(syntax, directive)


UPSTREAM = Table()
_table_of: Callable[[tuple[Statement | Unread, ...]], Table] = lru_cache(maxsize=16)(Table)

# One table is in force in a process at a time, since the engine remembers what it works out from it.
_active = UPSTREAM
read_with(UPSTREAM)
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
    """Puts `table` in force until the enclosing `using` ends."""
    global _active
    if table is not _active:
        _active = table
        read_with(table)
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
