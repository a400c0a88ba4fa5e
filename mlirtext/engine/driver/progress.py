"""Tells rules that are getting somewhere from rules that will never settle."""

from ..ir.module import Module
from ..ir.nodes import Op, Region
from ..ir.printer import Printer
from ..ir.reader import walk
from .cleanup import Log
from .rounds import Rounds

# Most rules settle in fewer passes than this, and so never pay for listing the ops.
_UNWATCHED = 6


class Progress:
    """Counts only the passes that make no progress against the limit on passes.

    After the first few passes, it lists the ops that are there. A pass makes progress if it matches one of those for
    the first time. So a fold may take a pass for each op of a long chain, and a cycle still meets the limit.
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
