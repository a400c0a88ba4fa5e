"""The values that must keep one type between them, and whether the text lets that type change."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ...syntax.symbols import has_callers
from ...syntax.tree import Op, Value
from ...syntax.values import defines_symbol
from ..ir.control_flow import TERMINATORS, hands_on, is_carrier, names_a_target, targets
from ..ir.scope import Scopes
from ..ir.types import stated_type, written_types


class Tie(NamedTuple):
    """The `fact` of the first tied value that has one, and the `obstacle` to changing their type, if any."""

    fact: Any
    obstacle: str | None


class Ties:
    """`plain` ops write each value's type and tie it to nothing. `movers` give a result its operand's type."""

    def __init__(self, scopes: Scopes, plain: tuple[str, ...], movers: tuple[str, ...]) -> None:
        self._scopes = scopes
        self._known = {*plain, *movers}
        self._links: dict[Value, list[Value]] = {}
        self._groups: dict[Value, list[Value]] = {}
        self._other_users: dict[Value, list[Op]] = {}
        self._obstacles: dict[Value, str | None] = {}
        for op in scopes.chunk.ops:
            if op.name in plain:
                continue
            operands = scopes.operands(op)
            if is_carrier(op) or (op.name in TERMINATORS and is_carrier(op.parent)):
                for value, target in zip(operands, targets(op, len(operands)), strict=True):
                    self._link(value, *target)
            elif op.name in movers:
                self._link(*operands[:1], *op.results[:1])
            else:
                for value in filter(None, operands):
                    self._other_users.setdefault(value, []).append(op)

    def _link(self, *values: Value | None) -> None:
        present = [value for value in values if value]
        for value in present:
            self._links.setdefault(value, []).extend(present)

    def group(self, value: Value) -> list[Value]:
        """`value` and all that are tied to it, in the order of the text."""
        if value not in self._links:
            return [value]
        if value not in self._groups:
            found, pending = {value}, [value]
            while pending:
                fresh = set(self._links[pending.pop()]) - found
                found |= fresh
                pending += fresh
            self._groups.update(dict.fromkeys(found, sorted(found, key=lambda each: (each.offset, each.index))))
        return self._groups[value]

    def obstacle(self, value: Value, whole_text: str, is_skipped: Callable[[int], bool] | None) -> str | None:
        group = self.group(value)
        if group[0] not in self._obstacles:
            reasons = (self._obstacle_at(each, whole_text, is_skipped) for each in group)
            self._obstacles[group[0]] = next(filter(None, reasons), None)
        return self._obstacles[group[0]]

    def _obstacle_at(self, value: Value, whole_text: str, is_skipped: Callable[[int], bool] | None) -> str | None:
        owner = value.op or value.region.op
        if is_skipped and any(map(is_skipped, [value.offset, *(use.offset for use in self._scopes.uses(value))])):
            return f"a `mlirtext: skip` comment exempts a mention of `{value}`"
        if value.op is None and not value.is_entry_argument:
            return f"`{value}` comes from a branch"
        if owner and value.op is None and defines_symbol(owner):
            if has_callers(owner, whole_text):
                return f"`{value}` comes from the function's callers"
        elif owner and owner.name not in self._known and not is_carrier(owner):
            return f"`{value}` comes from `{owner.name}`"
        for user in self._other_users.get(value, ()):
            if not self._can_follow(user, value, whole_text):
                return f"`{user.name}` ties the type of `{value}` to other text"
        return None

    def _can_follow(self, user: Op, value: Value, whole_text: str) -> bool:
        """Whether restating the type in `user`, and in a function that it returns from, is all that it takes."""
        scopes, parent = self._scopes, user.parent
        if parent and hands_on(user):
            return (
                defines_symbol(parent)
                and len(user.region.labels) <= user.region.has_entry_label
                and not has_callers(parent, whole_text)
            )
        if user.regions or names_a_target(user):
            return False
        kind = self._kind(stated_type(value, scopes))
        if any(self._kind(stated_type(result, scopes)) == kind for result in user.results):
            return False
        alike = [each for each in scopes.operands(user) if each and self._kind(stated_type(each, scopes)) == kind]
        return len(alike) == sum(self._kind(word) == kind for word, _ in written_types(user, scopes))

    def _kind(self, type: str | None) -> str:
        return self._scopes.aliases.resolve(type or "").partition("<")[0]
