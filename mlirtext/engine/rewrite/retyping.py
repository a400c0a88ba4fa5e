"""Changes a value's type wherever the text states it.

A custom op does not say which of its types belongs to which value. The edit is made only where counting
leaves no doubt.
"""

from collections.abc import Iterator

from ...syntax.aliases import Aliases
from ...syntax.fields import own_items, signature_of, types_in
from ...syntax.symbols import function_type, has_callers
from ...syntax.tokens import Item, end_of
from ...syntax.tree import Op, Value, declared_type
from ...syntax.values import defines_symbol
from ..errors import Decline
from ..ir.control_flow import hands_on, names_a_target
from ..ir.edits import Edit
from .change import Retype
from .site import Surroundings


def retype_edits(retypes: tuple[Retype, ...], around: Surroundings) -> Iterator[tuple[Op, Edit]]:
    """Each edit, with the op in whose text it lies."""
    aliases = around.scopes.aliases
    changes = {retype.value: retype for retype in retypes}
    ops: dict[Op, None] = {}
    for value, old, new in changes.values():
        ops.update(dict.fromkeys(use.op for use in around.scopes.uses(value)))
        owner = value.op or value.region.op
        assert owner is not None
        if value.op:
            ops[owner] = None
            continue
        declared = declared_type(value)
        if declared is None or not defines_symbol(owner) or not value.is_entry_argument:
            raise Decline(f"`{value}` gets its type from other values")
        for item in (declared, *_function_type(owner, around)[0][value.index : value.index + 1]):
            yield owner, _edit(item, old, new, aliases)
    for op in ops:
        yield from _in_op(op, changes, around)


def _in_op(op: Op, changes: dict[Value, Retype], around: Surroundings) -> Iterator[tuple[Op, Edit]]:
    aliases = around.scopes.aliases
    operands = [use.value for use in op.operands]
    own = own_items(op)
    if names_a_target(op):
        raise Decline(f"`{op.name}` ties the type to a function or a block")
    parent = op.parent
    if parent and not op.results and op is op.region.ops[-1] and hands_on(op):
        if not defines_symbol(parent):
            raise Decline(f"`{op.name}` ties the type to `{parent.name}`")
        for value, item in zip(operands, _function_type(parent, around)[1], strict=False):
            if value in changes:
                yield parent, _edit(item, changes[value].old, changes[value].new, aliases)
    values = [*operands, *op.results]
    if op.regions and any(region.arguments for region in op.regions):
        raise Decline(f"`{op.name}` may pass the value to its region")
    if op.is_generic:
        inputs, results = signature_of(op)
        for value, item in zip(values, inputs + results, strict=False):
            if value in changes:
                yield op, _edit(item, changes[value].old, changes[value].new, aliases)
        return
    for old in {changes[value].old: None for value in values if value in changes}:
        written = [item for item in types_in(op.region.chunk.code, own) if aliases.same(item[0], old)]
        holders = [
            value
            for value in values
            if (value in changes and aliases.same(changes[value].old, old))
            or (value not in changes and _may_have(value, old, aliases))
        ]
        news = [changes[value].new if value in changes else None for value in holders]
        if len(set(news)) == 1:
            news = news[:1] * len(written)
        if written and len(news) != len(written):
            raise Decline(f"it is unclear which types of `{op.name}` belong to which values")
        yield from ((op, _edit(item, old, new, aliases)) for item, new in zip(written, news, strict=False) if new)


def _may_have(value: Value | None, wanted: str, aliases: Aliases) -> bool:
    if value is None:
        return True
    if stated := value.type:
        return aliases.same(stated, wanted)
    owner = value.op or value.region.op
    assert owner is not None
    written = (signature_of(owner)[1] if value.op else []) or list(types_in(owner.region.chunk.code, own_items(owner)))
    # An op that writes no type for it, such as a loop for its index, has a type of its own in mind.
    return any(aliases.same(spelling, wanted) for spelling, _ in written) or wanted in ("index", "i1")


def _function_type(function: Op, around: Surroundings) -> tuple[list[Item], list[Item]]:
    if has_callers(function, around.whole_text):
        raise Decline("the function has callers, which would have to change too")
    return function_type(function)


def _edit(item: Item, old: str, new: str, aliases: Aliases) -> Edit:
    if not aliases.same(item[0], old):
        raise Decline(f"expected the type `{old}`, found `{item[0]}`")
    return item[1], end_of(item), new
