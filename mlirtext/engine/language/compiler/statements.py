"""What rule files declare about dialects: it is checked here, and kept as text until it is needed."""

from ....dialects.declarations import Declaration, Extension, Statement, dialect_of
from ....dialects.lookup import is_named, upstream_ops
from ....dialects.table import Table
from ....dialects.unread import Unread
from ....dialects.validation import faults_of
from .source import Node, Source


class Statements:
    def __init__(self) -> None:
        self.unread: list[Unread] = []
        self._to_check: list[tuple[Statement, Source, Node]] = []

    def add(self, node: Node, source: Source) -> None:
        if node.kind == "pure":
            # Some of the names that the grammar takes, such as that of a type, are no op's.
            names = [each.text for each in node.parts if each.text[0] not in "#!" and ".." not in each.text + "."]
            self.unread += [Unread("extend", "", f"extend op {name} {{ pure }}") for name in names]
            return
        statement, end = node.parts
        text = source.text[node.at : end]
        self.unread.append(Unread(text.split()[0], getattr(statement, "name", ""), text))
        self._to_check.append((statement, source, node))

    def checked(self, base: Table) -> Table:
        """`base` with these statements. Raises `RuleError` for the first that is faulty."""
        table = base.adding(self.unread)
        # The fault of an `extend op` is not to be laid on the op's own declaration.
        for statement, source, node in self._to_check + self._as_extended(table):
            for fault in () if isinstance(statement, Extension) else faults_of(statement, table):
                found = source.text.find(fault.word, node.at, node.parts[1]) if fault.word else -1
                raise source.error(fault.message, *((found, len(fault.word)) if found >= 0 else (node.at, 1)))
        return table

    def _as_extended(self, table: Table) -> list[tuple[Statement, Source, Node]]:
        found: list[tuple[Statement, Source, Node]] = []
        for statement, source, node in reversed(self._to_check):
            if isinstance(statement, Extension):
                known = [name for each in statement.patterns for name in upstream_ops(dialect_of(each))]
                names = [name for name in table.names.own_ops() + known if is_named(name, statement.patterns)]
                found += [
                    (table.declaration(name), source, node)
                    for name in (*names, *statement.patterns)
                    if "*" not in name or not names
                ]
            elif isinstance(statement, Declaration) and table.declaration(statement.name) != statement:
                found.append((table.declaration(statement.name), source, node))
        return found
