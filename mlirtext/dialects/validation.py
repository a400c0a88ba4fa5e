"""Faults of declarations that can be read, but name what is not there."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..syntax.diagnostics import Unreadable
from .declarations import Declaration, Definition, dialect_of
from .formats import PARAMETERS, names_in
from .table import Table


class Fault(NamedTuple):
    """`word` is what to point at."""

    message: str
    word: str = ""


def faults_of(statement: Declaration | Definition, table: Table) -> Iterator[Fault]:
    """`table` has the directives that its syntax may use."""
    title = f"`{statement.name}`"
    if isinstance(statement, Definition):
        names = [part.name for part in statement.parameters]
    else:
        names = list(statement.parts())
        yield from _faults_of_op(statement, table)
    for syntax in statement.syntax:
        try:
            elements = table.parsed(syntax, dialect_of(statement.name))
        except Unreadable as error:
            yield Fault(f"in the syntax of {title}: {error.message}", "syntax")
            continue
        for name in names_in(elements):
            if name == PARAMETERS and not statement.name.startswith(("#", "!")):
                yield Fault(f"{title} is no type or attribute, and has no `params`", "params")
            elif name[0] != "*" and name not in names:
                yield Fault(f"the syntax of {title} has `${name}`, which is not one of its parts", f"${name}")


def _faults_of_op(op: Declaration, table: Table) -> Iterator[Fault]:
    regions = [part for region in op.regions for part in (region, *region.arguments)]
    counts = Counter(part.name for part in (*op.operands, *op.attributes, *op.results, *op.successors, *regions))
    for name in (name for name, count in counts.items() if count > 1):
        yield Fault(f"`{op.name}` has two parts called `{name}`")
    for name in (name for rule in op.types for name in rule.names + rule.arguments if name not in counts):
        advice = "; a fixed type goes after a name, as in `results result: i1`"
        yield Fault(f"a `type` clause of `{op.name}` names `{name}`, which is not one of its parts{advice}", "type ")
    if op.short_for and not table.declaration(op.short_for).is_declared:
        yield Fault(f"`{op.name}` is short for `{op.short_for}`, which is not declared", op.short_for)
