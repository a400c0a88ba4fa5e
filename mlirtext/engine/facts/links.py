"""A linked fact: a list on which the definition of a value and all its uses must agree.

An `infer` rule gives a list for each value of its op. A member is text, or an integer that stands for an unknown of
that op. `%r = my.transpose %a` may give `%a` the list `[0, 1]` and `%r` the list `[1, 0]`. If a user of `%r` gives it
`["rows", 0]`, the second member for `%a` is "rows" as well.

Nothing is worked out in advance. A search starts from the op that asks, and ends at the first text.
"""

from collections.abc import Callable, Iterator
from typing import Any

from ..ir.module import Module
from ..ir.nodes import Op, Value, defining_op, region_of
from ..ir.reader import users_of
from ..rewrite.rule import Fact
from .dataflow import Solution

_EXEMPT = "a `mlirtext: skip` comment exempts an op that it is linked to"
# An op, and the number of one of its unknowns.
Unknown = tuple[Op, int]
# A value, and an index of its list.
Member = tuple[Value, int]


class Links(Solution):
    """`visit` tries the `infer` rules on an op, which then call `state`."""

    visit: Callable[[Op], None]

    def __init__(self, fact: Fact, module: Module) -> None:
        super().__init__(fact)
        self._skips = module.skips or None
        # An op that has a value twice gives it two lists.
        self._stated: dict[Op, list[tuple[Value, Any]]] = {}
        self._texts: dict[Unknown, Any] = {}
        self._members: dict[Member, Any] = {}
        self._answers: dict[Op, Any] = {}

    def clear(self) -> None:
        for table in (self._stated, self._texts, self._members, self._answers):
            table.clear()

    def state(self, op: Op, value: Value, fact: Any) -> None:
        self._stated[op].append((value, fact))

    def _statement(self, op: Op) -> list[tuple[Value, Any]]:
        stated = self._stated.get(op)
        if stated is None:
            stated = self._stated[op] = []
            if self._skips and self._skips.cover_any(int(op.order)):
                stated += [(value, _EXEMPT) for value in op.values]
            else:
                self.visit(op)
        return stated

    def unknowns(self, op: Op) -> Any:
        """Each unknown of an op that is linked to a text, with that text. If it has no list at all, its first text."""
        if op not in self._answers:
            stated = self._statement(op)
            lists = [fact for _, fact in stated if fact.__class__ is tuple]
            numbers = sorted({member for fact in lists for member in fact if member.__class__ is int})
            solved = tuple([(number, text) for number in numbers if (text := self._search((op, number))) is not None])
            self._answers[op] = solved if lists or not stated else stated[0][1]
        return self._answers[op]

    def _search(self, start: Unknown) -> Any:
        if start not in self._texts:
            reached, passed = {start: None}, dict[Member, None]()
            found = self._first_text(start, reached, passed)
            self._texts.update(dict.fromkeys(reached, found))
            self._members.update(dict.fromkeys(passed, found))
        return self._texts[start]

    def _first_text(self, start: Unknown, reached: dict[Unknown, None], passed: dict[Member, None]) -> Any:
        """Breadth first, so that the text is a near one. All that is `reached` and `passed` has the same."""
        statement, pending = self._statement, [start]
        for op, number in pending:
            for value, fact in statement(op):
                if fact.__class__ is not tuple or number not in fact:
                    continue
                for index in [index for index, member in enumerate(fact) if member == number]:
                    if (value, index) in self._members:
                        return self._members[value, index]
                    if (value, index) in passed or not (definer := self._definer(value)):
                        continue
                    passed[value, index] = None
                    for other in (definer, *users_of(value)):
                        for member in _members(statement(other), value, index):
                            if member.__class__ is not int:
                                return member
                            if (other, member) not in reached:
                                reached[other, member] = None
                                pending.append((other, member))
        return None

    def _definer(self, value: Value) -> Op | None:
        """The op that has the value as a result or an argument, if it says anything of it."""
        op = defining_op(value) or ((region := region_of(value)) and region.op)
        if op is None or op.form.is_function:
            return None
        for each, _ in self._statement(op):
            if each is value:
                return op
        return None


def _members(stated: list[tuple[Value, Any]], value: Value, index: int) -> Iterator[Any]:
    for each, fact in stated:
        if each is value and fact.__class__ is not tuple:
            yield fact
        elif each is value and index < len(fact) and fact[index] is not None:
            yield fact[index]
