"""Changes the types that ops write for some values. `retype`, `retype by` and `redirect ... as` all do it here.

A custom op does not say which of its types belongs to which value. An edit is made only where counting leaves no doubt.
"""

from collections.abc import Callable, Iterator

from ...syntax.fields import argument_type, signature_of
from ...syntax.symbols import function_type
from ...syntax.tokens import Item, end_of
from ...syntax.types import ShapedType, parse_type
from ...syntax.values import mentions
from ..errors import Decline
from ..ir.control_flow import is_for_loop, names_a_target, passes_to_parent, returns_of
from ..ir.edits import Edit
from ..ir.forms import LABEL, read_op
from ..ir.module import Module
from ..ir.nodes import Op, Value, defining_op, region_of
from ..ir.reader import arguments_of, nodes_in, users_of
from ..ir.types import attributes_in, known_type, likely_type, types_written_in, written_types
from ..ir.view import View

# For each value, its old type and its new one. Without the old, any type of the new one's kind is taken for it.
Retypes = dict[Value, tuple[str | None, str]]
Edits = list[tuple[Op, Edit]]


def values_typed_in(op: Op, view: View) -> list[Value]:
    """The values whose types the op's text may have, that of its labels included."""
    if not op.regions:
        return list(op.values)
    view.is_repeatable = False
    arguments = [argument for region in op.regions for argument in arguments_of(region)]
    return [*op.values, *arguments, *(value for each in returns_of(op) for value in each.operands)]


def edits_in_op(op: Op, retypes: Retypes, view: View) -> Edits:
    """The edits to one op and its labels."""
    labelled = [region for region in op.regions if region.source.labels]
    labels = [node for region in labelled for node in nodes_in(region) if node.form.name == LABEL]
    return [(node, edit) for node in (op, *labels) for edit in _edits(node, retypes, view, must_write=False)]


def edits_for_operand(op: Op, operand: Value, new: str, view: View) -> Edits:
    """The edits to an op that takes a value of the type `new` in the place of `operand`."""
    view.is_repeatable = False
    old = known_type(view.module, operand)
    if old and view.same(old, new):
        return []
    retypes: Retypes = {operand: (old, new)}
    if old and not op.regions and (function := _check_untied(op, retypes, view)):
        raise Decline(f"`{op.name}` ties the type to `{function.name}`")
    return edits_in_op(op, retypes, view)


def edits_everywhere(retypes: Retypes, view: View) -> Edits:
    """The edits to every op that mentions the values. Declines if anything else would have to change too."""
    view.is_repeatable = False
    ops: dict[Op, None] = {}
    for value in retypes:
        assert value.op is not None
        ops[value.op] = None
        if not defining_op(value):
            region = region_of(value)
            function = region and region.op
            is_entry = (
                function
                and function.form.is_function
                and value in arguments_of(function.regions[0], of_all_blocks=False)
            )
            if not function or not is_entry or not known_type(view.module, value):
                raise Decline(f"`{view.name_of(value)}` gets its type from other values")
            ops[function] = None
        ops.update(dict.fromkeys(sorted(users_of(value), key=lambda user: user.order)))
    for op in list(ops):
        if op.form.is_op and not op.form.is_function and (function := _check_untied(op, retypes, view)):
            ops[function] = None
    for op in ops:
        if op.form.is_function and view.module.has_callers(op):
            raise Decline("the function has callers, which would have to change too")
    return [(op, edit) for op in ops for edit in _edits(op, retypes, view, must_write=True)]


def _check_untied(op: Op, retypes: Retypes, view: View) -> Op | None:
    """Decline if the op ties a changed type to one that stays. Returns the function that it returns from, if any."""
    if op.form.remembered(names_a_target):
        raise Decline(f"`{op.name}` ties the type to a function or a block")
    if op.regions and (op.form.info.is_declared or any(map(arguments_of, op.regions))):
        raise Decline(f"`{op.name}` may pass the value to its region")
    parent = op.parent
    if parent and not op.form.results and passes_to_parent(op):
        if not parent.form.is_function:
            raise Decline(f"`{op.name}` ties the type to `{parent.name}`")
        new_types = {
            tuple([retypes.get(value, (None, None))[1] for value in each.operands]) for each in returns_of(parent)
        }
        if len(new_types) != 1:
            raise Decline("the function also returns a value that keeps the old type")
        return parent
    if op.form.info.is_declared:
        _check_upstream_op(op, retypes, view)
    return None


def _check_upstream_op(op: Op, retypes: Retypes, view: View) -> None:
    """An upstream op constrains its types: a load gives its memref's element, and a view has its memory space."""
    attributes = "".join(attributes_in(view.module, op.form).values())
    for value in filter(retypes.__contains__, op.values):
        old, new = (view.resolve(each or "") for each in retypes[value])
        if op.form.is_generic and f": {old}" in attributes:
            raise Decline(f"an attribute of `{op.name}` has the type too")
        for other in op.values:
            is_across = (other.op is op) != (value.op is op)
            if other not in retypes and _may_be_tied(
                old, new, likely_type(view.module, other), view, is_across=is_across
            ):
                names = view.name_of(value), view.name_of(other)
                raise Decline(f"`{op.name}` may tie the type of `{names[0]}` to that of `{names[1]}`")


def _may_be_tied(old: str, new: str, other: str | None, view: View, *, is_across: bool) -> bool:
    """Whether a value of type `other` may have to change too. `is_across` is set between operands and results."""
    before, after, other = parse_type(old), parse_type(new), view.resolve(other or "")
    if other.startswith("(") and old in other:
        return True
    if old.startswith("!") and _kind(old) == _kind(new):
        return is_across and _kind(other) in ("", _kind(old))
    if not (isinstance(before, ShapedType) and isinstance(after, ShapedType)) or before.element != after.element:
        return other != "index" or old == "index"
    if before.kind != after.kind or len(before.shape or ()) != len(after.shape or ()):
        return True
    if before.shape != after.shape:
        return not other or isinstance(parse_type(other), ShapedType)
    return is_across and _kind(other) in ("", before.kind)


def _edits(node: Op, retypes: Retypes, view: View, *, must_write: bool) -> Iterator[Edit]:
    """With `must_write`, an op that does not write a type is taken to imply it, and declines."""
    text, form = view.subject(node).text, node.form
    pairs: list[tuple[Item, Value]] = []
    if form.name == LABEL or form.is_function:
        offsets = dict(reversed(mentions(text)))
        arguments = [node.values[index] for index, _ in form.arguments if node.values[index] in retypes]
        declared = [(argument_type(text, offsets[view.name_of(value)], len(text)), value) for value in arguments]
        pairs = [(item, value) for item, value in declared if item]
    if form.is_function and node.regions:
        source = read_op(text)
        inputs, results = ([(each, at - source.start) for each, at in side] for side in function_type(source))
        pairs += zip(inputs, arguments_of(node.regions[0], of_all_blocks=False), strict=False)
        returned = zip(*(each.operands for each in returns_of(node)), strict=False)
        pairs += [
            (item, next(filter(retypes.__contains__, each), each[0]))
            for item, each in zip(results, returned, strict=False)
        ]
    elif form.is_generic:
        inputs, results = signature_of(read_op(text))
        pairs = [*zip(inputs, node.operands, strict=False), *zip(results, node.results, strict=False)]
    elif form.is_op:
        pairs = list(_paired(node, retypes, view, must_write=must_write))
    for item, value in pairs:
        if value in retypes:
            old, new = retypes[value]
            if old is not None and not view.same(item[0], old):
                raise Decline(f"expected the type `{old}`, found `{item[0]}`")
            if not view.same(item[0], new):
                yield item[1], end_of(item), new


def _paired(op: Op, retypes: Retypes, view: View, *, must_write: bool) -> Iterator[tuple[Item, Value]]:
    """In a custom op, equal types stand in the order of the values that have them, or once for all."""
    values = list(op.results) if is_for_loop(op) else [*op.operands, *op.results]
    groups = {value: retypes[value][0] or _kind(retypes[value][1]) for value in values if value in retypes}
    for group, first in {group: value for value, group in groups.items()}.items():

        def fits(type: str, group: str = group, is_exact: bool = retypes[first][0] is not None) -> bool:
            return view.same(type, group) if is_exact else _kind(view.resolve(type)) == group

        written = [item for item in written_types(view.subject(op)) if fits(item[0])]
        if must_write and not written:
            raise Decline(f"`{op.name}` does not write the type of `{view.name_of(first)}`, so it cannot take another")
        holders = [each for each in values if (fits(groups[each]) if each in groups else _may_have(each, fits, view))]
        if all(each in groups for each in holders) and len({retypes[each][1] for each in holders}) == 1:
            holders = holders[:1] * len(written)
        if written and len(holders) != len(written):
            raise Decline(f"it is unclear which types of `{op.name}` belong to which values")
        yield from zip(written, holders, strict=False)


def _kind(type: str) -> str:
    return type.partition("<")[0].strip()


def _may_have(value: Value, fits: Callable[[str], bool], view: View) -> bool:
    return any(map(fits, view.ask(_possible_types, view.module, value)))


def _possible_types(module: Module, value: Value) -> tuple[str, ...]:
    if known := known_type(module, value):
        return (known,)
    if value.op is None:
        return ()
    # An op that writes no type for a value, such as a loop for its index, implies one, which cannot change.
    stated = likely_type(module, value)
    is_after_arrow = stated and "->" in value.op.form.template
    return (*([stated] if stated and is_after_arrow else value.op.form.remembered(types_written_in)), "index", "i1")
