"""What one op states of a linked fact, in a form that is quick to carry out for each op of its kind.

Members that are linked share a *cell*. To link an op, the cells of the values that it takes are put in one list, its
*pool*. A wiring says which of those to join, and which of them its results get.
"""

from functools import lru_cache
from typing import Any

from ..ir.replay import picker

# It holds None while nothing is known, text, or the cell that it was joined to.
Cell = list[Any]
Members = tuple[Any, ...]


@lru_cache(maxsize=4096)
def _text_cell(text: Any) -> Cell:
    """A cell with text never changes, so one serves all."""
    return [text]


def _ending(members: Members) -> Cell | None:
    """The cell that stands for all further members, if a list ends in text."""
    return _text_cell(members[-1]) if members[-1] and members[-1].__class__ is not int else None


def root_of(cell: Cell) -> Cell:
    """The cell that all those joined to this one lead to. Each on the way then leads straight to it."""
    root = cell
    while root[0].__class__ is list:
        root = root[0]
    while cell is not root:
        cell[0], cell = root, cell[0]
    return root


def join(first: Cell, second: Cell) -> None:
    """Two cells that both have text stay apart, so that each op hears of a text that is near it."""
    if first[0].__class__ is list:
        first = root_of(first)
    if second[0].__class__ is list:
        second = root_of(second)
    if not second[0]:
        second[0] = first[0] or (None if first is second else first)
    elif not first[0]:
        first[0] = second[0]


class Wiring:
    """`lists` has the place of each value in the op's list `known`, with its members.

    The pool has the cells of `taken`, then `constants`, and then a new one for each of `fresh`. `joins` are pairs of
    indexes of the pool, and `unknowns` pairs each unknown with one.
    """

    __slots__ = ("_result_count", "_without", "constants", "fresh", "joins", "lists", "results", "taken", "unknowns")

    def __init__(self, lists: tuple[tuple[int, Members], ...], result_count: int) -> None:
        self.lists, self._result_count = lists, result_count
        self._without: dict[int, Wiring] = {}
        # `known` starts with the op and its results.
        results = [(place, members) for place, members in lists if place <= result_count]
        taken = [(place, members) for place, members in lists if place > result_count]
        in_pool = [member for _, members in taken for member in members]
        stated = dict.fromkeys([member for _, members in lists for member in members])
        numbers = [member for member in stated if member.__class__ is int]
        others = [member for member in stated if member.__class__ is not int]
        self.constants = [None if each is None else _text_cell(each) for each in others]
        self.fresh = [number for number in numbers if number not in in_pool]
        indexes = {member: index for index, member in enumerate(others + self.fresh, len(in_pool))}
        self.joins = [
            (indexes[member], index)
            for index, member in enumerate(in_pool)
            if indexes.setdefault(member, index) != index and member is not None
        ]
        self.unknowns = [(number, indexes[number]) for number in numbers]
        self.taken = [(place, len(members), _ending(members)) for place, members in taken]
        self.results = [
            (place, picker([indexes[member] for member in members]), _ending(members)) for place, members in results
        ]

    def without(self, unlinked: int) -> "Wiring":
        """The wiring for when the value at a place links nothing."""
        if unlinked not in self._without:
            others = tuple([pair for pair in self.lists if pair[0] != unlinked])
            self._without[unlinked] = wiring_for(others, self._result_count)
        return self._without[unlinked]


wiring_for = lru_cache(maxsize=4096)(Wiring)
