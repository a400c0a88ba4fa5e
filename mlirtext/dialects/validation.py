"""Faults of declarations that can be read, but name what is not there."""

from collections import Counter
from collections.abc import Iterator

from ..syntax.diagnostics import Unreadable
from ..tuples import NamedTuple
from .declarations import Declaration, Definition
from .formats import PARAMETERS, Format, Variable, names_in, walk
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
            elements = table.parsed(syntax, statement.name)
        except Unreadable as error:
            yield Fault(f"in the syntax of {title}: {error.message}", "syntax")
            continue
        if isinstance(statement, Declaration) and not _is_in_order_of_flow(statement, elements):
            message = "its syntax must have a counter before the carried arguments, and their first values last"
            yield Fault(f"{title} has a `flow`, so {message}", "flow")
        for name in names_in(elements):
            if name == PARAMETERS and not statement.name.startswith(("#", "!")):
                yield Fault(f"{title} is no type or attribute, and has no `params`", "params")
            elif name[0] != "*" and name not in names:
                yield Fault(f"the syntax of {title} has `${name}`, which is not one of its parts", f"${name}")


def _is_in_order_of_flow(op: Declaration, elements: Format) -> bool:
    """The engine tells a loop's values apart by their places, in the custom and the generic form alike."""
    written = [each.name for each in walk(elements) if isinstance(each, Variable)]
    operands = [name for name in written if name in [part.name for part in op.operands]]
    if op.flow not in ("", "branch") and operands and op.operands[-1].name != operands[-1]:
        return False
    arguments = op.regions[0].arguments if op.flow == "for" and op.regions else ()
    named = [name for name in written if name in [part.name for part in arguments]]
    return not named or (named[0] == arguments[0].name and not arguments[0].arity)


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
