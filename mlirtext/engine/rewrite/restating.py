"""`retype by FACT`: in one op, writes for each value the type that the fact gives it."""

from collections.abc import Iterator

from ...syntax.symbols import function_type
from ...syntax.tokens import Item, end_of
from ...syntax.tree import Op, Value, declared_type
from ...syntax.values import defines_symbol
from ..errors import Decline
from ..ir.control_flow import is_for_loop
from ..ir.edits import Edit
from ..ir.scope import Scopes
from ..ir.types import stated_type, written_types


def restated(op: Op, types: dict[Value, str], scopes: Scopes) -> Iterator[Edit]:
    if op.regions:
        yield from _in_regions(op, types, scopes)
        if defines_symbol(op):
            return
    values = [*op.results] if is_for_loop(op) and not op.is_generic else [*scopes.operands(op), *op.results]
    new_types = [types[value] for value in values if value in types]
    if not new_types:
        return
    # The types of one kind stand in the order of the values that have that kind.
    kind, resolve = new_types[0].partition("<")[0], scopes.aliases.resolve
    written = [
        item for item in written_types(op, scopes) if item[0].startswith(kind) or resolve(item[0]).startswith(kind)
    ]
    holders: list[str | None] = list(new_types)
    if len(written) != len(new_types):
        others = [
            value
            for value in values
            if value and (value in types or resolve(stated_type(value, scopes) or "").startswith(kind))
        ]
        holders = [types.get(value) for value in others]
        if len(set(holders)) == 1:
            holders = holders[:1] * len(written)
        if len(written) != len(holders):
            raise Decline(f"it is unclear which types of `{op.name}` belong to which values")
    for item, new in zip(written, holders, strict=True):
        yield from _changed(item, new, scopes)


def _in_regions(op: Op, types: dict[Value, str], scopes: Scopes) -> Iterator[Edit]:
    is_function = defines_symbol(op)
    for region in op.regions:
        for argument in region.arguments:
            is_declared = is_function or argument.offset > region.start
            if argument in types and is_declared and (item := declared_type(argument)):
                yield from _changed(item, types[argument], scopes)
    body = op.regions[0]
    if not is_function or not body.ops:
        return
    returned = scopes.operands(body.ops[-1]) if body.ops[-1].name.lower().endswith("return") else []
    if any(value in types for value in (returned + body.arguments if op.is_generic else returned)):
        inputs, results = function_type(op)
        for item, value in (*zip(inputs, body.arguments, strict=False), *zip(results, returned, strict=False)):
            yield from _changed(item, types.get(value) if value else None, scopes)


def _changed(item: Item, new: str | None, scopes: Scopes) -> Iterator[Edit]:
    if new is not None and item[0] != new:
        old = scopes.aliases.resolve(item[0])
        if "".join(old.split()) != "".join(new.split()):
            yield item[1], end_of(item), new
