"""A region that has the same text as an earlier one. A model has thousands of region bodies, and a few dozen texts."""

from functools import cached_property

from .tree import Op, Region, Span

# Of the text between the braces. Longer ones seldom come twice.
LONGEST_REPEAT = 1 << 10


class RepeatedRegion(Region):
    """Its ops and labels are copied from `model` when they are first asked for. None of those ops has a region."""

    def __init__(self, op: Op, model: Region) -> None:
        self.chunk, self.op, self.model, self.start = model.chunk, op, model, op.end
        self._arguments = self._definitions = None

    @cached_property
    def ops(self) -> list[Op]:  # type: ignore[override]
        ops, shift = [], self.start - self.model.start
        for first in self.model.ops:
            op = Op()
            op.name, op.start, op.end = first.name, first.start + shift, first.end + shift
            op.region, op.regions, op._results = self, (), None
            ops.append(op)
        return ops

    @cached_property
    def labels(self) -> list[Span]:  # type: ignore[override]
        shift = self.start - self.model.start
        return [Span(start + shift, end + shift) for start, end in self.model.labels]
