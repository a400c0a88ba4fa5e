"""The values that must keep one type between them, and whether the text lets that type change."""

from collections.abc import Iterator
from typing import Any

from ...tuples import NamedTuple
from ..ir.control_flow import is_loop_or_branch, is_yield, names_a_target, passes_to_parent, targets, yields_of
from ..ir.nodes import Op, Value, defining_op, index_of, region_of
from ..ir.reader import arguments_of, users_of
from ..ir.types import likely_type, types_written_in
from ..rewrite.context import Context


class Tie(NamedTuple):
    """The `fact` of the first tied value that has one, and the `obstacle` to changing their type, if any."""

    fact: Any
    obstacle: str | None


def _passes_values(op: Op) -> bool:
    return is_loop_or_branch(op) or (is_yield(op) and is_loop_or_branch(op.parent))


def _owner(value: Value) -> Op | None:
    """The op that has the value as a result, or as an argument of one of its regions."""
    region = region_of(value)
    return defining_op(value) or (region.op if region else value.op)


class Ties:
    """`plain` ops write each value's type and tie it to nothing. `movers` give a result its operand's type."""

    def __init__(self, context: Context, plain: tuple[str, ...], movers: tuple[str, ...]) -> None:
        self._context = context
        self._plain = plain
        self._movers = movers
        self._links: dict[Op, dict[Value, list[Value]]] = {}
        self._groups: dict[Value, list[Value]] = {}
        self._obstacles: dict[Value, str | None] = {}

    def _tied_by(self, op: Op) -> dict[Value, list[Value]]:
        if op not in self._links:
            tied: list[tuple[Value | None, ...]] = []
            if op.name not in self._plain and _passes_values(op):
                tied = [(value, *target) for value, target in zip(op.operands, targets(op), strict=True)]
            elif op.name not in self._plain and op.name in self._movers:
                tied = [(*op.operands[:1], *op.results[:1])]
            links = self._links[op] = {}
            for values in ([value for value in each if value and value.op] for each in tied):
                for value in values:
                    links.setdefault(value, []).extend(values)
        return self._links[op]

    def _neighbours(self, value: Value) -> Iterator[Value]:
        owner = _owner(value)
        for op in (*users_of(value), *([owner, *yields_of(owner)] if owner and not owner.form.is_function else ())):
            yield from self._tied_by(op).get(value, ())

    def group(self, value: Value) -> list[Value]:
        """`value` and all that are tied to it, in the order of the text."""
        if value not in self._groups:
            found, pending = {value}, [value]
            while pending:
                fresh = set(self._neighbours(pending.pop())) - found
                found |= fresh
                pending += fresh
            ordered = sorted(found, key=lambda each: (each.op.order, index_of(each)) if each.op else (0, 0))
            self._groups.update(dict.fromkeys(found, ordered))
        return self._groups[value]

    def obstacle(self, value: Value) -> str | None:
        group = self.group(value)
        if group[0] not in self._obstacles:
            self._obstacles[group[0]] = next(filter(None, map(self._obstacle_at, group)), None)
        return self._obstacles[group[0]]

    def _obstacle_at(self, value: Value) -> str | None:
        skips, owner = self._context.module.skips, _owner(value)
        users = sorted(users_of(value), key=lambda user: user.order)
        if skips and any(op and skips.cover_any(int(op.order)) for op in (value.op, *users)):
            return f"a `mlirtext: skip` comment exempts a mention of `{value.name}`"
        region = None if defining_op(value) else region_of(value)
        if region and value.op is not owner and value not in arguments_of(region, of_all_blocks=False):
            return f"`{value.name}` comes from a branch"
        if owner and not defining_op(value) and owner.form.is_function:
            if self._context.module.has_callers(owner):
                return f"`{value.name}` comes from the function's callers"
        elif owner and owner.name not in self._plain + self._movers and not is_loop_or_branch(owner):
            return f"`{value.name}` comes from `{owner.name}`"
        for user in users:
            is_known = user.name in self._plain + self._movers or _passes_values(user)
            if not is_known and not self._can_follow(user, value):
                return f"`{user.name}` ties the type of `{value.name}` to other text"
        return None

    def _can_follow(self, user: Op, value: Value) -> bool:
        """Whether changing the type in `user`, and in a function that it returns from, is all that it takes."""
        if len(user.regions) > 0 or user.form.remembered(names_a_target):
            return False
        if (parent := user.parent) and passes_to_parent(user):
            source = user.block.region.source
            return (
                parent.form.is_function
                and len(source.labels) <= source.has_entry_label
                and not self._context.module.has_callers(parent)
            )
        kind = self._kind_of(value)
        if any(self._kind_of(result) == kind for result in user.results):
            return False
        written = [self._kind(each) for each in user.form.remembered(types_written_in)]
        return [self._kind_of(each) for each in user.operands].count(kind) == written.count(kind)

    def _kind_of(self, value: Value) -> str:
        return self._kind(likely_type(self._context.module, value) or "")

    def _kind(self, type: str) -> str:
        return self._context.module.aliases.resolve(type).partition("<")[0]
