"""Faults of declarations that can be read, but name what is not there."""

from collections import Counter
from collections.abc import Iterator

from ..syntax.diagnostics import Unreadable
from .declarations import Declaration, Definition, dialect_of
from .formats import names_in
from .table import Table


def faults_of(statement: Declaration | Definition, table: Table) -> Iterator[str]:
    """`table` has the directives that its syntax may use."""
    if isinstance(statement, Definition):
        names = [part.name for part in statement.parameters]
    else:
        names = list(statement.parts())
        listed = (*statement.operands, *statement.attributes, *statement.results, *statement.successors)
        regions = [part for region in statement.regions for part in (region, *region.arguments)]
        for name, count in Counter(part.name for part in (*listed, *regions)).items():
            if count > 1:
                yield f"`{statement.name}` has two parts called `{name}`"
        for name in (name for rule in statement.types for name in rule.names + rule.arguments if name not in names):
            yield f"a `type` clause of `{statement.name}` names `{name}`, which is not one of its parts"
        if statement.short_for and not table.declaration(statement.short_for).is_declared:
            yield f"`{statement.name}` is short for `{statement.short_for}`, which is not declared"
    for syntax in statement.syntax:
        try:
            elements = table.parsed(syntax, dialect_of(statement.name))
        except Unreadable as error:
            yield f"in the syntax of `{statement.name}`: {error.message}"
            continue
        for name in (name for name in names_in(elements) if name[0] != "*" and name not in names):
            yield f"the syntax of `{statement.name}` has `${name}`, which is not one of its parts"
