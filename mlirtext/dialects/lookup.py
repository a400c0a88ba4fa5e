"""Finds a name among the user's statements, or else among upstream's.

The folder `upstream` has a rule file for each of LLVM's dialects. One is opened when one of its names is asked about,
and only that name's declaration is read.
"""

import os
from collections.abc import Iterable
from functools import lru_cache

from .declarations import Declaration, Definition, Extension, Statement, dialect_of, extended
from .reading import read_statement
from .unread import Unread

_FOLDER = os.path.join(os.path.dirname(__file__), "upstream")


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


class Lookup:
    """Of two statements that declare one name, the later holds. Every `extend op` is applied after that, in order."""

    def __init__(self, statements: Iterable[Statement | Unread], has_upstream: bool) -> None:
        self._has_upstream = has_upstream
        self._extensions: list[Extension] = []
        self._own: dict[tuple[str, str], Statement | Unread] = {}
        for each in statements:
            if isinstance(each, Unread) and each.keyword == "extend":
                each = read_statement(each.text, 0)[0]
            if isinstance(each, Extension):
                self._extensions.append(each)
            else:
                self._own["op" if isinstance(each, Declaration) else each.keyword, each.name] = each

    def has_every_op_of(self, dialect: str) -> bool:
        return ("dialect", dialect) in self._own

    def is_own(self, name: str) -> bool:
        """Whether the user declared this op."""
        return ("op", name) in self._own

    def own_ops(self) -> list[str]:
        return [name for keyword, name in self._own if keyword == "op"]

    def _find(self, keyword: str, name: str) -> Statement | None:
        own = self._own.get((keyword, name))
        if isinstance(own, Unread):
            return read_statement(own.text, 0)[0]
        return own or (_upstream(keyword, name) if self._has_upstream else None)

    def declaration(self, name: str, *, may_be_short: bool = True) -> Declaration:
        found = (
            self._find("op", name) or self._find("extend op", name) or self._find("extend op", f"{dialect_of(name)}.*")
        )
        op = found if isinstance(found, Declaration) else Declaration(name, is_declared=False)
        if op.short_for and may_be_short:
            return self.declaration(op.short_for, may_be_short=False)
        # What is known of another project's op adds to what its .td file says.
        known = self._find("extend op", name) if self.is_own(name) else found
        for extension in [known, *self._extensions]:
            if isinstance(extension, Extension) and is_named(name, extension.patterns):
                op = extended(op, extension.fields)
        return op

    def definition(self, keyword: str, name: str) -> Definition | None:
        found = self._find(keyword, name)
        return found if isinstance(found, Definition) else None
