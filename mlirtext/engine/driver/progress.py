"""Tells rules that are getting somewhere from rules that will never settle, and names the second kind."""

from collections.abc import Iterable

from ..errors import RunFailure
from ..ir.module import Module
from ..ir.nodes import Op, Region
from ..ir.printer import Printer
from ..ir.reader import walk
from .cleanup import Log

MAX_ROUNDS = 256
MAX_GROWTH = 64
# Most rules settle in fewer passes than this, and are not watched at all.
_UNWATCHED = 6


class Rounds:
    """Counts the rounds of rewriting on some text that did not get anywhere, and looks for a state met before."""

    def __init__(self, length: int) -> None:
        self._most_growth = length * (MAX_GROWTH - 1) + (1 << 18)
        self._growth = 0
        self._rules: list[set[str]] = []
        self._seen: dict[int, int] = {}

    def grow(self, growth: int, rules: Iterable[str], offset: int) -> None:
        self._growth += growth
        if self._growth > self._most_growth:
            raise _unsettled(f"rules made the text {MAX_GROWTH} times as long", [set(rules), *self._rules[-4:]], offset)

    def add(self, state: int, rules: Iterable[str], offset: int) -> None:
        """`state` is a hash of the text after the round."""
        self._rules.append(set(rules))
        count = len(self._rules)
        if (first := self._seen.setdefault(state, count)) != count:
            raise _unsettled("rules undo each other", self._rules[first:], offset)
        if count >= MAX_ROUNDS:
            raise _unsettled(f"rules still apply after {MAX_ROUNDS} passes", self._rules[-4:], offset)


def _unsettled(reason: str, rules: list[set[str]], offset: int) -> RunFailure:
    names = ", ".join(f"`{name}`" for name in sorted(set().union(*rules)))
    return RunFailure(f"{reason}: {names}", offset, "add a `where` that the rule's own output fails")


class Progress:
    """A pass gets somewhere if it matches an op for the first time that was there when the watch began.

    That can happen only so often. So a fold may take a pass for each op of a long chain, and still settle.
    """

    def __init__(self, module: Module, region: Region, length: int) -> None:
        self._module = module
        self._region = region
        self._rounds = Rounds(length)
        self._passes = 0
        self._unmatched: set[Op] | None = None

    def check(self, log: Log) -> None:
        self._passes += 1
        offset, rules = int(log[0][1][0].order), (plan.rule.name for plan, _ in log)
        self._rounds.grow(sum([plan.growth for plan, _ in log]), rules, offset)
        if self._passes <= _UNWATCHED:
            return
        if self._unmatched is None:
            self._unmatched = set(walk([self._region]))
        count = len(self._unmatched)
        for plan, known in log:
            self._unmatched.difference_update([known[0], *(known[place] for place in plan.matched)])
        if len(self._unmatched) == count:
            self._rounds.add(hash(tuple(Printer(self._module).edits(self._region))), rules, offset)
