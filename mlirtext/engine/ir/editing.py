"""The steps that change the IR, and keep its uses up to date. They check nothing: the gate has done that."""

from collections.abc import Sequence

from .forms import NOTE, Form, form_of_text
from .nodes import BEFORE, CHANGED, NOWHERE, Op, Region, Value
from .reader import nodes_in, read, users_of, walk


def insert_op(form: Form, values: Sequence[Value], beside: Op, place: int) -> Op:
    """Put a new op directly `BEFORE` or `AFTER` another."""
    op = Op()
    op.regions, op.is_new = (), True
    op.block, op.home, op.order = beside.block, beside.home, beside.order
    op.place = beside.place if beside.place >= BEFORE else place
    if place == BEFORE:
        op.previous, op.next = beside.previous, beside
    else:
        op.previous, op.next = beside, beside.next
    op.previous.next = op.next.previous = op
    _connect(op, form, values)
    return op


def _connect(op: Op, form: Form, values: Sequence[Value]) -> None:
    op.form, op.values, op.may_repeat_a_value = form, values, False
    for index in form.definitions:
        values[index].op = op
    for index in form.uses:
        if op in (users := values[index].users):
            op.may_repeat_a_value = True
        users[op] = None


def update_op(op: Op, form: Form, values: Sequence[Value]) -> None:
    """Give an op other text and values, in its place."""
    old = op.values
    for index in op.form.uses:
        old[index].users.pop(op, None)
    if hidden_users := op.form.hidden_users:
        for index, user in hidden_users.items():
            form = form.with_hidden_user(values.index(old[index]), user) if old[index] in values else form
    if op.regions and form.name != op.form.name:
        _forget_names_around(op.regions)
    op.place = op.place or CHANGED
    _connect(op, form, values)


def insert_note(comment: str, op: Op) -> None:
    """Put a comment on a line of its own above an op."""
    insert_op(form_of_text(NOTE, comment)[0], (), op, BEFORE)


def erase_op(op: Op, trailing_comments: dict[Op, str]) -> None:
    if trailing_comments and op in trailing_comments:
        insert_note(trailing_comments.pop(op), op)
    if op.regions:
        drop_regions(op.regions)
    values = op.values
    for index in op.form.uses:
        values[index].users.pop(op, None)
    op.previous.next, op.next.previous = op.next, op.previous
    if op.place < BEFORE:
        region = op.block.region
        if region.erased is None:
            region.erased = []
        region.erased.append(op.home)
    op.block = NOWHERE


def drop_regions(regions: Sequence[Region]) -> None:
    for inner in list(walk(regions)):
        for index in inner.form.uses:
            inner.values[index].users.pop(inner, None)
        inner.block = NOWHERE


def give_regions(op: Op, regions: tuple[Region, ...]) -> None:
    op.regions = regions
    for region in regions:
        region.op = op
    _forget_names_around(regions)


def _forget_names_around(regions: Sequence[Region]) -> None:
    for region in regions:
        # An inner region knows the names only if this one does.
        if region.around is not None:
            region.around = None
            for node in nodes_in(region) if region.head else ():
                _forget_names_around(node.regions)


def adopt(region: Region, around: Region, order: float) -> None:
    """Make a region that was read from a rule's text part of the chunk."""
    pending = [region]
    region.outer = around
    while pending:
        inner = pending.pop()
        inner.scope = around.scope
        head = inner.head or read(inner)
        node = head.next
        while node is not head:
            node.order = int(order)
            pending += node.regions
            node = node.next


def replace_uses(replacements: dict[Value, Value], written: list[Op]) -> None:
    """All at once, so that two values can change places. An op that now has a value twice is added to `written`."""
    users: dict[Op, None] = {}
    for old in replacements:
        users |= users_of(old)
        old.users = {}
    for user in users:
        values = user.values = list(user.values)
        for index in user.form.uses:
            if (new := replacements.get(values[index])) is not None:
                if new in values:
                    written.append(user)
                    user.may_repeat_a_value = True
                    user.form = user.form.with_pieces(user.form.pieces) if new.op is user else user.form
                values[index] = new
                # To the end, where `use_count` looks for changes.
                new.users.pop(user, None)
                new.users[user] = None
        user.place = user.place or CHANGED
