"""A linked fact: a list on which the definition of a value and all its uses must agree.

An `infer` rule gives a list for each value of its op. A member is text, or an integer that stands for an unknown of
that op. `%r = my.transpose %a` may give `%a` the list `[0, 1]` and `%r` the list `[1, 0]`. If a user of `%r` gives it
`["rows", 0]`, the second member for `%a` is "rows" as well.

When an op first asks, all the ops that it is linked to are solved together, by union and find.
"""

from collections.abc import Callable, Sequence
from typing import Any

from ..ir.forms import Form
from ..ir.module import Module
from ..ir.nodes import UNREAD, Op, Value, defining_op, region_of
from ..ir.reader import users_of
from ..ir.replay import Known
from ..rewrite.rule import Fact
from .dataflow import Solution

_EXEMPT = "a `mlirtext: skip` comment exempts an op that it is linked to"
# Members that are linked share a cell. It holds None while nothing is known, text, or the cell that it was joined to.
Cell = list[Any]
# Ops and values; the lists that an op gives to those at some places among them; and whether its form alone decides.
Statement = tuple[Known, Sequence[tuple[int, tuple[Any, ...]]], bool]
_NO_LINK = (None,)


class Links(Solution):
    """`infer` tries the rules on an op."""

    infer: Callable[[Op], Statement]

    def __init__(self, fact: Fact, module: Module) -> None:
        super().__init__(fact)
        self._skips = module.skips or None
        self._statements: dict[Op, Statement] = {}
        # For each op that is solved, or about to be, the cell of each unknown.
        self._unknowns: dict[Op, dict[int, Cell]] = {}
        # The cell of each member of a value, or None for one that links nothing.
        self._cells: dict[Value, Any] = {}
        # The forms whose one value is known to link nothing, as an empty tensor may.
        self._unlinking: set[Form] = set()

    def clear(self) -> None:
        for table in (self._statements, self._unknowns, self._cells):
            table.clear()

    def prepared(self, facts: list[tuple[int, Any]]) -> list[tuple[int, Any]]:
        """Equal lists become one object, so that `_solve` can tell them at a glance."""
        lists: dict[tuple[Any, ...], tuple[Any, ...]] = {}
        given = [(place, fact if fact.__class__ is tuple else (fact,)) for place, fact in facts]
        return [(place, lists.setdefault(members, members)) for place, members in given if members]

    def unknowns(self, op: Op) -> Any:
        """Each unknown of an op that is linked to a text, with that text. For an op that is exempt, just a text."""
        if op not in self._unknowns:
            self._solve(op)
        if self._skips and self._skips.cover_any(int(op.order)):
            return _EXEMPT
        found: tuple[Any, ...] = ()
        for number, (held,) in self._unknowns[op].items():
            while held.__class__ is list:
                held = held[0]
            if held:
                found += ((number, held),)
        return found

    def stated(self, value: Value) -> Any:
        """The list that a value's definition gives it. The arguments of a function have none."""
        definer = _definer(value)
        if definer is None:
            return None
        known, lists, _ = self._statements.get(definer) or self._statement(definer)
        for place, members in lists:
            if known[place] is value:
                return members
        return None

    def _statement(self, op: Op) -> Statement:
        if self._skips and self._skips.cover_any(int(op.order)):
            return [op, *op.values], [(place, (_EXEMPT,)) for place in range(1, len(op.values) + 1)], False
        _, lists, is_by_form = statement = self._statements[op] = self.infer(op)
        if is_by_form and not self._skips and len(op.values) == 1 and lists == [(1, _NO_LINK)]:
            self._unlinking.add(op.form)
        return statement

    def _solve(self, start: Op) -> None:
        """This loop is run for most ops of a model, and so makes few calls."""
        cells_of, unknowns, statements, unlinking = self._cells, self._unknowns, self._statements, self._unlinking
        unknowns[start] = {}
        # `ops` grows while it is read. `endings` are the lists that end in text, which stands for all further members.
        ops, endings = [start], []
        for op in ops:
            own = unknowns[op]
            known, lists, _ = statements.get(op) or self._statement(op)
            last_members: Any = None
            last_cells: Any = None
            for place, members in lists:
                value = known[place]
                cells: Any = cells_of.get(value)
                if cells is None:
                    definer = value.op
                    if definer is op:
                        defined = members
                    elif definer and definer.form in unlinking:
                        continue
                    else:
                        defined, definer = self.stated(value), _definer(value)
                    if defined == _NO_LINK:
                        continue
                    # An elementwise op gives all its values one list, so they can have the same cells.
                    if members is last_members and defined == members:
                        cells = cells_of[value] = last_cells
                    else:
                        cells = cells_of[value] = [None if each is None else [None] for each in defined or (0,)]
                    users = users_of(value) if UNREAD in value.users else value.users
                    for other in (definer, *users) if defined and definer is not op else users:
                        if other not in unknowns:
                            unknowns[other] = {}
                            ops.append(other)
                if cells is last_cells and members is last_members:
                    continue
                while len(cells) < len(members):
                    cells = cells_of[value] = [*cells, cells[-1] and [None]]
                last_members, last_cells = members, cells
                for cell, member in zip(cells, members, strict=False):
                    if cell is None or member is None:
                        last_members = None
                    elif member.__class__ is int:
                        if own.setdefault(member, cell) is not cell:
                            _join(own[member], cell)
                    elif cell[0].__class__ is list:
                        _join([member], cell)
                    elif cell[0] is None:
                        cell[0] = member
                if members[-1].__class__ is str:
                    endings.append((value, members))
                    last_members = None
        for value, members in endings:
            for cell in filter(None, cells_of[value][len(members) :]):
                _join([members[-1]], cell)


def _definer(value: Value) -> Op | None:
    """The op that has the value as a result, or as an argument unless it is a function."""
    op = value.op
    if op is not None and op.form.arguments and not defining_op(value):
        region = region_of(value)
        return region.op if region and region.op and not region.op.form.is_function else None
    return op


def _join(first: Cell, second: Cell) -> None:
    """Two cells that both have text stay apart, so that each op hears of a text that is near it."""
    root, other = first, second
    while root[0].__class__ is list:
        root = root[0]
    while other[0].__class__ is list:
        other = other[0]
    if root is other or (root[0] and other[0]):
        return
    if other[0]:
        root, other = other, root
    other[0] = root
    # The next search from either is then short.
    if first is not root:
        first[0] = root
    if second is not root:
        second[0] = root
