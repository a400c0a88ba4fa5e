"""A linked fact: a list on which the definition of a value and all its uses must agree.

An `infer` rule gives a list for each value of its op. A member is text, or an integer that stands for an unknown of
that op. `%r = my.transpose %a` may give `%a` the list `[0, 1]` and `%r` the list `[1, 0]`. If a user of `%r` gives it
`["rows", 0]`, the second member for `%a` is "rows" as well.

When an op first asks, all the ops that it is linked to are solved together, by union and find.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from ...tuples import NamedTuple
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
_NO_LINK = (None,)


class Given(NamedTuple):
    """A list, taken apart: the index of each unknown with its number, and of each text with that text.

    `rest` is the text that it ends in, if any.
    """

    members: tuple[Any, ...]
    unknowns: tuple[tuple[int, int], ...]
    texts: tuple[tuple[int, Any], ...]
    rest: str | None


@lru_cache(maxsize=4096)
def _given(members: tuple[Any, ...]) -> Given:
    stated = [(index, member) for index, member in enumerate(members) if member is not None]
    unknowns = tuple([pair for pair in stated if pair[1].__class__ is int])
    rest = members[-1] if isinstance(members[-1], str) else None
    return Given(members, unknowns, tuple([pair for pair in stated if pair not in unknowns]), rest)


# Ops and values; the lists that an op gives to those at some places among them; and whether its form alone decides.
Statement = tuple[Known, Sequence[tuple[int, Given]], bool]


class Links(Solution):
    """`infer` tries the rules on an op."""

    infer: Callable[[Op], Statement]

    def __init__(self, fact: Fact, module: Module) -> None:
        super().__init__(fact)
        self._skips = module.skips or None
        self._statements: dict[Op, Statement] = {}
        # For each op that is solved, or about to be, the cell of each unknown.
        self._unknowns: dict[Op, dict[int, Cell]] = {}
        # The forms whose one value is known to link nothing, as an empty tensor may.
        self._unlinking: set[Form] = set()

    def clear(self) -> None:
        self._statements.clear()
        self._unknowns.clear()

    def prepared(self, facts: list[tuple[int, Any]]) -> list[tuple[int, Given]]:
        return [(place, _given(fact if fact.__class__ is tuple else (fact,))) for place, fact in facts if fact != ()]

    def unknowns(self, op: Op) -> Any:
        """Each unknown of an op that is linked to a text, with that text. For an op that is exempt, just a text."""
        if op not in self._unknowns:
            self._solve(op)
        if self._skips and self._skips.cover_any(int(op.order)):
            return _EXEMPT
        found: tuple[Any, ...] = ()
        for number, cell in self._unknowns[op].items():
            held = cell[0]
            while held.__class__ is list:
                # Nothing joins these cells any more, so this one need not lead to its root.
                held = cell[0] = held[0]
            if held:
                found += ((number, held),)
        return found

    def stated(self, value: Value) -> Any:
        """The list that a value's definition gives it. The arguments of a function have none."""
        given = self._given_by(_definer(value), value)
        return given and given.members

    def _given_by(self, op: Op | None, value: Value) -> Given | None:
        if op is not None:
            known, lists, _ = self._statements.get(op) or self._statement(op)
            for place, given in lists:
                if known[place] is value:
                    return given
        return None

    def _statement(self, op: Op) -> Statement:
        if self._skips and self._skips.cover_any(int(op.order)):
            return list(op.values), [(place, _given((_EXEMPT,))) for place in range(len(op.values))], False
        _, lists, is_by_form = statement = self._statements[op] = self.infer(op)
        if is_by_form and not self._skips and len(op.values) == len(lists) == 1 and lists[0][1].members == _NO_LINK:
            self._unlinking.add(op.form)
        return statement

    def _solve(self, start: Op) -> None:
        """This loop is run for most ops of a model, and so makes few calls."""
        unknowns_of, statements, unlinking = self._unknowns, self._statements, self._unlinking
        unknowns_of[start] = {}
        # The cell of each member of a value, or None for one that links nothing.
        cells_of: dict[Value, list[Any]] = {}
        # `ops` grows while it is read. `endings` are the lists that end in text, which stands for all further members.
        ops, endings = [start], []
        for op in ops:
            own = unknowns_of[op]
            known, lists, _ = statements.get(op) or self._statement(op)
            last_given = last_cells = None
            for place, given in lists:
                value = known[place]
                cells = cells_of.get(value)
                if cells is None:
                    definer = value.op
                    if definer is op:
                        defined: Given | None = given
                    elif definer and definer.form in unlinking:
                        continue
                    else:
                        definer = _definer(value)
                        defined = self._given_by(definer, value)
                    members = defined[0] if defined else (0,)
                    if members == _NO_LINK:
                        continue
                    # An elementwise op gives all its values one list, so they can have the same cells.
                    if given is last_given and defined is given and last_cells:
                        cells = last_cells
                    elif defined is given:
                        cells = [None if each is None else own.get(each) or [None] for each in members]
                    else:
                        cells = [None if each is None else [None] for each in members]
                    cells_of[value] = cells
                    users = users_of(value) if UNREAD in value.users else value.users
                    for other in (definer, *users) if defined and definer is not op else users:
                        if other not in unknowns_of:
                            unknowns_of[other] = {}
                            ops.append(other)
                if cells is last_cells and given is last_given:
                    continue
                members, unknowns, texts, rest = given
                while len(cells) < len(members):
                    cells = cells_of[value] = [*cells, cells[-1] and [None]]
                last_given, last_cells = (None, None) if len(unknowns) < len(cells) or None in cells else (given, cells)
                for index, number in unknowns:
                    if (cell := cells[index]) and own.setdefault(number, cell) is not cell:
                        _join(own[number], cell)
                for index, text in texts:
                    if (cell := cells[index]) and cell[0].__class__ is not str:
                        _join([text], cell)
                if rest:
                    endings.append((value, len(members), rest))
        for value, length, text in endings:
            for cell in cells_of[value][length:]:
                if cell:
                    _join([text], cell)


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
