"""A region that has the same text as an earlier one. A model has thousands of region bodies, and a few dozen texts."""

from .tree import Op, Region, Span

# Of the text between the braces. Longer ones seldom come twice.
LONGEST_REPEAT = 1 << 10


class RepeatedRegion(Region):
    """Its ops and labels are copied from `model` when they are first asked for. None of those ops has a region."""

    __slots__ = ("_labels", "_ops")

    def __init__(self, op: Op, model: Region) -> None:
        self.chunk, self.op, self.model, self.start = model.chunk, op, model, op.end
        self._arguments = self._definitions = None
        self._ops: list[Op] | None = None
        self._labels: list[Span] | None = None

    @property
    def ops(self) -> list[Op]:  # type: ignore[override]
        if self._ops is None:
            self._ops, shift = [], self.start - self.model.start
            for first in self.model.ops:
                op = Op()
                op.name, op.start, op.end = first.name, first.start + shift, first.end + shift
                op.region, op.regions, op._results = self, (), None
                self._ops.append(op)
        return self._ops

    @property
    def labels(self) -> list[Span]:  # type: ignore[override]
        if self._labels is None:
            shift = self.start - self.model.start
            self._labels = [Span(start + shift, end + shift) for start, end in self.model.labels]
        return self._labels
