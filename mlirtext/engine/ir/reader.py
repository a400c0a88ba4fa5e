"""Makes ops, values and uses from the syntax tree, one region at a time and only when a region is asked for."""

from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import Any

from ...syntax import tree
from ...syntax.fields import REGION
from ...syntax.tokens import joined
from ...syntax.values import bare_names, key
from .forms import (
    ALIAS,
    LABEL,
    NO_REGION,
    NOTE,
    Form,
    form_of_op,
    form_of_text,
    has_labelled_arguments,
    own_text,
    plain_forms,
    split_names,
)
from .names import Scope
from .nodes import UNCHANGED, UNREAD, Block, Op, Region, Value, new_value

_HEAD = Form(NOTE, ("",))
# Of a text that is split at names. A slice that is written out is made anew each time.
_PIECES, _NAMES = slice(0, None, 2), slice(1, None, 2)
_start_of = attrgetter("start")
# Gives the value for a name that no region defines.
Undefined = Callable[[str], Value]


def nodes_in(region: Region) -> list[Op]:
    """The ops directly in a region, with the labels, alias definitions and comments between them."""
    head = region.head or read(region)
    found, node = [], head.next
    while node is not head:
        found.append(node)
        node = node.next
    return found


def ops_in(region: Region) -> list[Op]:
    return [node for node in nodes_in(region) if node.form.is_op]


def last_op(region: Region) -> Op | None:
    head = region.head or read(region)
    node = head.previous
    while node is not head and not node.form.is_op:
        node = node.previous
    return None if node is head else node


def walk(regions: Sequence[Region]) -> Iterator[Op]:
    """All that is in the regions at any depth, in source order, parents first."""
    pending = [node for region in regions for node in nodes_in(region)][::-1]
    while pending:
        node = pending.pop()
        yield node
        for region in reversed(node.regions):
            pending += reversed(nodes_in(region))


def arguments_of(region: Region, *, of_all_blocks: bool = True) -> list[Value]:
    """Those that the op's header names, and then those of the labels."""
    op = region.op
    number = op.regions.index(region) if op else NO_REGION
    found = [op.values[index] for index, each in op.form.arguments if each == number] if op else []
    if region.source.labels:
        head = region.head or read(region)
        is_one_block = len(region.source.labels) == 1 and region.source.has_entry_label
        nodes = nodes_in(region) if of_all_blocks and not is_one_block else [head.next]
        found += [value for node in nodes if node.form.name == LABEL for value in node.values]
    return found


def users_of(value: Value) -> dict[Op, None]:
    """The ops that use `value`, in no particular order."""
    users = value.users
    while UNREAD in users:
        for regions in users.pop(UNREAD):
            for region in regions:
                if region.head is None:
                    read(region)
    return users


def lookup(region: Region | None, name: str) -> Value | None:
    """The value that `name` meant in a region when that was read."""
    other = name[:-2] if name.endswith("#0") else name + "#0"
    while region is not None:
        if value := region.definitions.get(name) or region.definitions.get(other):
            return value
        region = region.outer
    return None


def read(
    region: Region,
    sources: Sequence[tree.Op] | None = None,
    is_defined: Callable[[str, tree.Op], bool] | None = None,
    undefined: Undefined | None = None,
) -> Op:
    """Read a region, or only `sources` among its ops, and return its head.

    Text that a rule wrote is read with `is_defined` and `undefined`, which know the values outside it.
    """
    pending = [region]
    while pending:
        inner = pending.pop()
        with_regions = _read_ops(inner, sources if inner is region else None, is_defined, undefined)
        if with_regions:
            pending += _add_regions(inner, with_regions, reads_all=undefined is not None)
    assert region.head is not None
    return region.head


def _read_ops(
    region: Region,
    sources: Sequence[tree.Op] | None,
    is_defined: Callable[[str, tree.Op], bool] | None,
    undefined: Undefined | None,
) -> list[Op]:
    """Returns the ops that have regions. This loop is most of the time that reading takes."""
    source, definitions, is_new = region.source, region.definitions, undefined is not None
    code = source.chunk.code
    homes: Sequence[Any] = source.ops if sources is None else sources
    if sources is None and (others := source.chunk.alias_definitions if source is source.chunk.body else source.labels):
        homes = sorted([*others, *homes], key=_start_of)
    head = previous = region.head = Op()
    block = head.block = Block(region, None)
    head.form, head.order = _HEAD, -1

    def is_known(name: str) -> bool:
        value = lookup(region, name)
        if value is None or value.op is None:
            return is_defined is not None and is_defined(name, home)
        return name in definitions or value.op.order < home.start

    with_regions, unresolved, in_headers = [], [], []
    values: list[Any]
    form: Any
    for home in homes:
        op = Op()
        if home.__class__ is not tree.Op:
            form, values = form_of_text(ALIAS if source is source.chunk.body else LABEL, code[home.start : home.end])
            if form.name == LABEL:
                block = block if previous is head else Block(region, op)
                block.label = op
        else:
            if regions := home.regions:
                with_regions.append(op)
                if len(regions) == 1:
                    own = f"{code[home.start : regions[0].start]}{REGION}{code[regions[0].end : home.end]}"
                else:
                    own = own_text(home, code)
            else:
                own = code[home.start : home.end]
            parts = split_names(own)
            form = plain_forms.get(tuple(parts[_PIECES]))
            if form is None or (regions and not all(map(has_labelled_arguments, regions))):
                form, values = form_of_op(home, own, parts, is_known)
            else:
                values = parts[_NAMES]
        op.may_repeat_a_value = False
        for index in form.uses:
            if (value := definitions.get(values[index])) is None:
                unresolved.append((op, index))
                continue
            if op in value.users:
                op.may_repeat_a_value = True
            values[index] = value
            value.users[op] = None
        for index in form.definitions:
            value = Value()
            value.name = name = values[index]
            value.op = op
            value.users = {}
            values[index] = value
            # The arguments in an op's header belong to its regions.
            if not form.arguments or index < len(form.results) or form.name == LABEL:
                definitions[name] = value
            else:
                in_headers.append(value)
        op.form, op.values, op.regions = form, values, ()
        op.block, op.home, op.order = block, home, home.start
        op.place, op.is_new = UNCHANGED, is_new
        op.previous = previous
        previous.next = previous = op
    previous.next, head.previous = head, previous
    if unresolved:
        _resolve(region, unresolved, undefined)
    for argument in in_headers:
        if namesake := lookup(region, argument.name):
            _note_hidden_user(namesake, argument)
    return with_regions


def _note_hidden_user(outer: Value, argument: Value) -> None:
    """An undeclared op may be using `outer` where it was read as naming an argument."""
    definer, user = outer.op, argument.op
    if definer and user and isinstance(user.home, tree.Op) and tree.outer_namesake(user.home, argument.name):
        definer.form = definer.form.with_hidden_user(definer.values.index(outer), user.name)


def _resolve(region: Region, unresolved: list[tuple[Op, int]], undefined: Undefined | None) -> None:
    """Find the values that are defined further down, further out, or nowhere."""
    found: dict[str, Value] = {}
    for op, index in unresolved:
        values: Any = op.values
        name = joined(values[index])
        value = found.get(name) or lookup(region, name) or found.get(key(name)) or (undefined or new_value)(name)
        found[name] = values[index] = value
        op.may_repeat_a_value |= op in value.users
        value.users[op] = None
        if value.name != name:
            op.form = op.form.respelled(index, name)
        if value.op is op or (value.op is None and undefined is None):
            # What rules decide for an op that uses its own result, or an undefined one, says nothing of others.
            op.form = op.form.with_pieces(op.form.pieces)


def _add_regions(outer: Region, ops: list[Op], *, reads_all: bool) -> list[Region]:
    """Give the ops their regions. Returns those that must be read now, to know which values they use.

    A region without further regions can stay unread. The values that it mentions remember it instead.
    """
    code, scope = outer.source.chunk.code, outer.scope
    sees_values = outer.outer is not None or bool(outer.definitions)
    eager: list[Region] = []
    by_text: dict[str, list[Region]] = {}
    for op in ops:
        home: Any = op.home
        form = op.form
        if form.is_function and not sees_values and not reads_all:
            own = Scope(code, home.start, home.end)
            op.regions = tuple([Region(source, op, None, own) for source in home.regions])
        elif len(home.regions) == 1:
            op.regions = (Region(home.regions[0], op, outer, scope),)
        else:
            op.regions = tuple([Region(source, op, outer, scope) for source in home.regions])
        if form.arguments:
            _add_arguments(op, home)
        if reads_all:
            eager += op.regions
        elif sees_values and not form.info.is_isolated:
            for region in op.regions:
                text = code[region.source.start : region.source.end]
                if text in by_text and not region.definitions:
                    by_text[text].append(region)
                elif region.definitions or any(inner.regions for inner in region.source.model.ops):
                    eager.append(region)
                else:
                    by_text[text] = [region]
    for text, regions in by_text.items():
        for name in set(bare_names(text)):
            if name and (value := lookup(outer, joined("%" + name))):
                value.users.setdefault(UNREAD, []).append(regions)
    return eager


def _add_arguments(op: Op, home: tree.Op) -> None:
    regions = op.regions
    for index, number in op.form.arguments:
        if number != NO_REGION:
            value = op.values[index]
            regions[number].definitions[value.name] = value
            value.users[UNREAD] = [regions]
    for region in regions[1:]:
        # `while(%i = %x) cond {...} do {...}` names the arguments of both regions once.
        if not region.definitions and not has_labelled_arguments(region.source) and home.syntax.shares_arguments:
            region.definitions.update(regions[0].definitions)
