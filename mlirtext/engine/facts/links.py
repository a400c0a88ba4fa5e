"""A linked fact: a list on which the definition of a value and all its uses must agree.

An `infer` rule gives a list for each value of its op. A member is text, or an integer that stands for an unknown of
that op. `%r = my.transpose %a` may give `%a` the list `[0, 1]` and `%r` the list `[1, 0]`. If a user of `%r` gives it
`["rows", 0]`, the second member for `%a` is "rows" as well.

When an op first asks, all the ops that it is linked to are solved together, by union and find.
"""

from collections.abc import Callable, Sequence
from typing import Any

from ...syntax.attributes import is_integer, parse_integer
from ..ir.forms import Form
from ..ir.module import Module
from ..ir.nodes import UNREAD, Op, Value, defining_op, region_of
from ..ir.reader import arguments_of, last_op, users_of
from ..ir.replay import Decisions, Known
from ..rewrite.rule import Fact
from ..rewrite.spelling import spell
from .dataflow import Solution
from .wiring import Cell, Members, Wiring, join, root_of, wiring_for

_EXEMPT = "a `mlirtext: skip` comment exempts an op that it is linked to"
# The list of a value that links nothing at all, and its cells.
_NO_LINK = (None,)
# An op is linked after the definitions of its operands, to this depth. That only saves work.
_DEEPEST = 32


class Links(Solution):
    """`infer` tries the rules on an op, and `decisions` has what they have said. `on_use` is called before that."""

    infer: Callable[[Op], tuple[Wiring, Known]]
    decisions: Decisions[Wiring]
    on_use: Callable[[], None]

    def __init__(self, fact: Fact, module: Module) -> None:
        super().__init__(fact)
        self._skips = module.skips or None
        # For each op that is linked or being linked: its list `known`, its wiring, its pool, and the unknowns in that.
        self._linked: dict[Op, tuple[Known, Wiring, list[Any], Sequence[tuple[int, int]]]] = {}
        # The forms whose one value is known to link nothing, as an empty tensor may.
        self._unlinking: set[Form] = set()
        # While ops are being solved: the cells of each value, with None for a member that links nothing; the ops that
        # are due; and each list that ends in text, by its value, its length and that text.
        self._cells: dict[Value, Sequence[Any]] = {}
        self._due: list[Op] = []
        self._endings: list[tuple[Value, int, Cell]] = []

    def clear(self) -> None:
        self._linked.clear()

    def unknowns(self, op: Op) -> Any:
        """Each unknown of an op that is linked to a text, with that text. For an op that is exempt, just a text."""
        if op not in self._linked:
            self._solve(op)
        if self._skips and self._skips.cover_any(int(op.order)):
            return _EXEMPT
        _, _, pool, unknowns = self._linked[op]
        found: tuple[Any, ...] = ()
        for number, index in unknowns:
            if (held := pool[index][0]) and (held.__class__ is not list or (held := root_of(held)[0])):
                found += ((number, held),)
        return found

    def stated(self, value: Value) -> Members | None:
        """The list that a value's definition gives it. The arguments of a function have none."""
        self.on_use()
        if (op := _definer(value)) is not None:
            known, wiring = self._linked[op][:2] if op in self._linked else self._statement(op)
            for place, members in wiring.lists:
                if known[place] is value:
                    return members
        return None

    def _statement(self, op: Op) -> tuple[Known, Wiring]:
        known = [op, *op.values]
        if self._skips and self._skips.cover_any(int(op.order)):
            return known, Wiring(tuple([(place, (_EXEMPT,)) for place in range(1, len(known))]), len(op.form.results))
        if (wiring := self.decisions.find(op, known)) is None:
            wiring, known = self.infer(op)
        return known, wiring

    def _solve(self, start: Op) -> None:
        self.on_use()
        linked, link, due = self._linked, self._link, self._due
        due.append(start)
        try:
            # It grows while it is read.
            for op in due:
                if op not in linked:
                    link(op, 0)
            for value, length, text in self._endings:
                for cell in self._cells[value][length:]:
                    if cell:
                        join(text, cell)
        finally:
            self._cells, self._due, self._endings = {}, [], []

    def _link(self, op: Op, depth: int) -> None:
        """This is run for most ops of a model, and so makes few calls."""
        known, whole = self._statement(op)
        cells_of, wiring = self._cells, whole
        pool: list[Any] = []
        self._linked[op] = known, whole, pool, ()
        for place, length, ending in wiring.taken:
            value = known[place]
            cells = cells_of.get(value)
            if cells is None:
                cells = _NO_LINK if value.op and value.op.form in self._unlinking else self._meet(value, depth)
            if cells is _NO_LINK:
                wiring = wiring.without(place)
                continue
            pool += cells if len(cells) == length and None not in cells else self._fitted(value, length)
            if ending:
                self._endings.append((value, length, ending))
        pool += wiring.constants
        for _ in wiring.fresh:
            pool.append([None])
        for first, second in wiring.joins:
            if pool[first] is not pool[second]:
                join(pool[first], pool[second])
        for place, pick, ending in wiring.results:
            value, cells = known[place], pick(pool)
            if value in cells_of:
                for own, met in zip(cells, self._fitted(value, len(cells)), strict=True):
                    if own:
                        join(own, met)
            elif cells[0] is not None or len(cells) > 1:
                cells_of[value] = cells
                self._due += users_of(value) if UNREAD in value.users else value.users
            else:
                cells_of[value] = _NO_LINK
                if len(op.values) == 1 and not self._skips and self.decisions.rests_on_form_alone(op.form):
                    self._unlinking.add(op.form)
            if ending:
                self._endings.append((value, len(cells), ending))
        self._linked[op] = known, whole, pool, wiring.unknowns
        # The op around a terminator may state something of the values that it yields.
        if not wiring.results and (parent := op.parent) and last_op(op.block.region) is op:
            self._due += () if parent.form.is_function else (parent,)

    def _meet(self, value: Value, depth: int) -> Sequence[Any]:
        """The cells of a value that has none yet."""
        definer = _definer(value)
        if definer and definer not in self._linked and depth < _DEEPEST:
            self._link(definer, depth + 1)
        if value not in self._cells:
            members = self.stated(value)
            if members == _NO_LINK:
                self._cells[value] = _NO_LINK
            else:
                self._cells[value] = [None if member is None else [None] for member in members or (0,)]
                self._due += (definer, *users_of(value)) if definer and members else users_of(value)
        return self._cells[value]

    def _fitted(self, value: Value, length: int) -> list[Cell]:
        """A cell for each of the first members of a value. For a member that links nothing it is a new one."""
        cells = self._cells[value]
        while len(cells) < length:
            cells = self._cells[value] = (*cells, cells[-1] and [None])
        return [cell or [None] for cell in cells[:length]]


def wiring_of(op: Op, facts: Sequence[tuple[int, Any]]) -> Wiring:
    """`facts` are what the rules say of the values at some places of `known`."""
    lists = [(place, _members(fact)) for place, fact in facts if fact != ()]
    return wiring_for(tuple(lists), len(op.form.results))


def _members(fact: Any) -> Members:
    return tuple(map(_member, fact if fact.__class__ is tuple else (fact,)))


def _member(given: Any) -> Any:
    if given.__class__ is int:
        return given
    if isinstance(given, float):
        return spell(given)
    return parse_integer(given) if given.__class__ is str and is_integer(given) else given or None


def check_own(op: Op, values: list[Value]) -> None:
    """Ops are found by way of their values. What one states of another op's values would count only now and then."""
    if others := set(values).difference(op.values):
        for region in op.regions:
            last = last_op(region)
            others.difference_update(arguments_of(region), last.operands if last else ())
    if others:
        name = min(value.name for value in others)
        raise TypeError(f"`{name}` is no result, operand, region argument or yielded value of `{op.name}`")


def _definer(value: Value) -> Op | None:
    """The op that has the value as a result, or as an argument unless it is a function."""
    op = value.op
    if op is not None and op.form.arguments and not defining_op(value):
        region = region_of(value)
        return region.op if region and region.op and not region.op.form.is_function else None
    return op
