"""Ops, values, blocks and regions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ...syntax import tree
from ...syntax.fields import RegionText
from .forms import LABEL, NO_REGION, Form
from .names import Scope

# Where an op's text is. It is a span of the source, it takes the place of one, or it is added beside one.
UNCHANGED, CHANGED, BEFORE, AFTER = range(4)
# In `Value.users`, the key of the regions that may use the value and have not been read yet.
UNREAD = None


class Value:
    """`op` defines it: as a result, or as an argument if `op` is a label or names it before a region.

    `op` is None if nothing defines the name. Ask `reader.users_of` for the users.
    """

    __slots__ = ("name", "op", "users")

    # Whoever makes one sets these, since a constructor would double the cost.
    name: str
    op: Op | None
    users: dict[Any, Any]


def new_value(name: str) -> Value:
    value = Value()
    value.name, value.op, value.users = name, None, {}
    return value


class Op:
    """An op, or a label, alias definition or comment among ops. An erased one has no `block`.

    `values` are in the order that the form gives. `home` is the span of its region's source that it stands in or
    beside. `order` never falls along a region, and rounds down to the offset in the chunk that messages point to.
    """

    __slots__ = (
        "block", "form", "home", "is_new", "may_repeat_a_value", "next", "order", "place", "previous", "regions",
        "values",
    )  # fmt: skip

    form: Form
    values: Sequence[Value]
    regions: tuple[Region, ...]
    block: Block
    previous: Op
    next: Op
    home: RegionText
    place: int
    order: float
    is_new: bool
    # False only if it uses no value twice.
    may_repeat_a_value: bool

    @property
    def name(self) -> str:
        return self.form.name

    @property
    def is_erased(self) -> bool:
        return self.block is NOWHERE

    @property
    def results(self) -> Sequence[Value]:
        return self.values[: len(self.form.results)]

    @property
    def operands(self) -> list[Value]:
        values = self.values
        return [values[index] for index in self.form.operands]

    @property
    def parent(self) -> Op | None:
        return self.block.region.op

    @property
    def scope(self) -> Scope:
        """The function that it is, or is in."""
        return (self.regions[0] if self.regions else self.block.region).scope

    def ancestors(self) -> Iterator[Op]:
        """The enclosing ops, innermost first."""
        op = self.block.region.op
        while op is not None:
            yield op
            op = op.block.region.op


class Block:
    """`label` is None for an entry block without one."""

    __slots__ = ("label", "region")

    def __init__(self, region: Region, label: Op | None) -> None:
        self.region = region
        self.label = label


class Region:
    """The ops of `source`, which are read when they are first asked for. Until then `head` is None.

    They form a ring through `head`. `definitions` has the values by the names that they were read with, and `outer`
    is the region in which to look for other names; neither follows later changes. `erased` are spans of the source.
    """

    __slots__ = (
        "around",
        "definitions",
        "dominators",
        "erased",
        "head",
        "indexed",
        "is_sealed",
        "op",
        "outer",
        "scope",
        "source",
    )

    def __init__(self, source: tree.Region, op: Op | None, outer: Region | None, scope: Scope) -> None:
        self.source = source
        self.op = op
        self.outer = outer
        self.scope = scope
        self.head: Op | None = None
        # Ask `names_around`.
        self.around: tuple[str, ...] | None = None
        self.definitions: dict[str, Value] = {}
        self.erased: list[RegionText] | None = None
        self.dominators: dict[Block, range] | None = None
        # For `index_of`: the values of one of its ops, and the index of each.
        self.indexed: tuple[Sequence[Value], dict[Value, int]] | None = None
        # Set on a module whose functions are rewritten apart from each other.
        self.is_sealed = False


NOWHERE: Block = Block.__new__(Block)


def names_around(region: Region) -> tuple[str, ...]:
    """The names of the ops that a region is in, innermost first."""
    if region.around is None:
        region.around = (region.op.form.name, *names_around(region.op.block.region)) if region.op else ()
    return region.around


def defining_op(value: Value) -> Op | None:
    """The op that has `value` as a result."""
    op = value.op
    if op is None or (op.form.arguments and value not in op.results):
        return None
    return op


def region_of(value: Value) -> Region | None:
    """The region that `value` is defined in, as a result or as an argument."""
    op = value.op
    if op is None or op.block is NOWHERE:
        return None
    if op.form.name == LABEL or defining_op(value):
        return op.block.region
    number = op.form.remembered(_regions_of_arguments)[index_of(value)]
    return None if number == NO_REGION else op.regions[number]


def _regions_of_arguments(form: Form) -> dict[int, int]:
    return dict(form.arguments)


def index_of(value: Value) -> int:
    """Where `value` is among the values of the op that defines it."""
    assert value.op is not None
    values, block = value.op.values, value.op.block
    if len(values) < 32 or block is NOWHERE:
        return values.index(value)
    # A function may have thousands of arguments, each of which is asked about.
    region = block.region
    if region.indexed is None or region.indexed[0] is not values:
        region.indexed = values, {each: index for index, each in reversed(list(enumerate(values)))}
    return region.indexed[1][value]
