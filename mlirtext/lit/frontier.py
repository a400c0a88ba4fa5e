"""The states of the search for a mend, and the order in which they are taken up."""

from collections import Counter
from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from itertools import count, islice
from math import inf

from ..syntax.patterns import Found, Variables
from ..tuples import NamedTuple
from .candidates import Mended
from .matching import Cursor, Directive
from .passage import Passage

# The credit for each passage that a state has behind it. So old doubts are taken up again only as costs mount.
PROGRESS = 0.12
# How many states that are no better than an earlier one may go on from the same passage.
_WIDTH, _WIDTH_OF_TIES = 2, 8


class Placement(NamedTuple):
    """`directives` are what the `passage` has become: None for each that is dropped.

    `variables` are those that are known before it.
    """

    passage: Passage
    directives: tuple[Directive | None, ...]
    found: Found
    variables: Variables
    is_moved: bool = False


class State(NamedTuple):
    """`is_loose` is set if the op to which a `-NEXT` would be next has gone. `moved` has the places of what has moved.

    `credit` is the part of the cost that is no reason to doubt the way here.
    """

    cost: float
    done: int
    cursor: Cursor
    is_loose: bool = True
    moved: tuple[Found, ...] = ()
    placement: Placement | None = None
    previous: "State | None" = None
    credit: float = 0
    mended: Mended | None = None

    def placements(self) -> Iterator[Placement]:
        """The latest first."""
        state: State | None = self
        while state:
            if state.placement:
                yield state.placement
            state = state.previous


class Frontier:
    def __init__(self) -> None:
        # Each entry has a priority, its order, the passage that it is about, and a state or work that may add some.
        self._queue: list[tuple[float, int, int, State | Callable[[], None]]] = []
        self._order = count(0, -1)
        # The least cost at which each passage has been reached, and how many more states have gone on from it.
        self._least: dict[int, float] = {}
        self._tries: Counter[int] = Counter()

    @property
    def furthest(self) -> int:
        return max(self._least)

    def add(self, state: State) -> None:
        heappush(self._queue, (state.cost - state.credit, next(self._order), state.done - 1, state))

    def put_off(self, state: State, least_cost: float, work: Callable[[], None]) -> None:
        """Do the work only if the search comes to states that cost as much."""

        def unless_hopeless() -> None:
            if not self._is_hopeless(state.done + 1, state.cost + least_cost):
                work()

        priority = state.cost + least_cost - state.credit - PROGRESS
        heappush(self._queue, (priority, next(self._order), state.done, unless_hopeless))

    def keep_only(self, passages: range) -> None:
        self._queue = sorted(entry for entry in self._queue if entry[2] in passages)

    def states(self) -> Iterator[tuple[State, bool]]:
        """Each state that is worth going on from, and whether it is the first to come so far."""
        seen = set()
        while self._queue:
            state = heappop(self._queue)[3]
            if not isinstance(state, State):
                state()
                continue
            least = self._least.get(state.done, inf)
            if least < inf:
                recent = (each.found.start for each in islice(state.placements(), 30) if each.found.captured)
                key = (state.done, state.cursor.position, len(state.moved), *recent)
                if self._is_hopeless(state.done, state.cost) or (state.cost >= least and key in seen):
                    continue
                seen.add(key)
                self._tries[state.done] += 1
            self._least[state.done] = min(state.cost, least)
            yield state, least == inf

    def _is_hopeless(self, done: int, cost: float) -> bool:
        excess = cost - self._least.get(done, inf)
        return excess >= 0 and self._tries[done] >= (_WIDTH if excess > 0.03 else _WIDTH_OF_TIES)
