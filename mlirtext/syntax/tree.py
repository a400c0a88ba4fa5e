"""The tree. The source text is its only store: a node is a few offsets, and the rest is read on demand."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from . import fields, values
from .aliases import Aliases
from .diagnostics import Locator, Unreadable
from .lexicon import RESULTS
from .regex import regex

_results = regex(RESULTS).match
_start_of = attrgetter("start")

# Stands for the second slash of a `//` that starts no comment, as in `!net.route<north // south>`.
MASKED_SLASH = "\x1f"


def masked(text: str, slashes: list[int]) -> str:
    starts = [0] + [slash + 2 for slash in slashes]
    ends = [slash + 1 for slash in slashes] + [len(text)]
    return MASKED_SLASH.join(text[start:end] for start, end in zip(starts, ends, strict=True))


def unmasked(code: str) -> str:
    return code.replace("/" + MASKED_SLASH, "//")


class Span(NamedTuple):
    start: int
    end: int


class Op:
    """An operation: `text[start:end]`, from its results to its location. `region` is the one it stands in."""

    __slots__ = ("_results", "end", "name", "region", "regions", "start")

    # The skeleton sets these itself, since calling a constructor would add a tenth to its time.
    name: str
    start: int
    end: int
    region: Region
    regions: tuple[Region, ...]
    _results: tuple[values.Value, ...] | None

    def __repr__(self) -> str:
        return f"<Op {self.name} at line {self.line}>"

    @property
    def text(self) -> str:
        return self.region.chunk.text[self.start : self.end]

    @property
    def name_start(self) -> int:
        """The offset of the name or, in the generic form, of its opening quote."""
        results = _results(self.region.chunk.text, self.start)
        return results.end() if results else self.start

    @property
    def is_generic(self) -> bool:
        return self.region.chunk.text[self.name_start] == '"'

    @property
    def line(self) -> int:
        return self.region.chunk.locator.line(self.name_start)

    @property
    def column(self) -> int:
        return self.name_start - self.region.chunk.locator.line_start(self.name_start) + 1

    @property
    def parent(self) -> Op | None:
        return self.region.op

    @property
    def results(self) -> tuple[values.Value, ...]:
        """One value for each result; `%r:2` gives two."""
        if self._results is None:
            self._results = values.results_of(self)
        return self._results

    @property
    def operands(self) -> list[values.Use]:
        """The uses of values in the op's own text, in the order in which they are written."""
        return values.operands_of(self)

    @property
    def attributes(self) -> dict[str, str]:
        """The entries of the op's dictionaries and properties, with aliases resolved."""
        return fields.attributes_of(self)

    @property
    def types(self) -> list[str]:
        """The types after the op's last colon or arrow, with aliases resolved."""
        operand_types, result_types = fields.signature_of(self)
        return [self.region.chunk.aliases.resolve(spelling) for spelling, _ in operand_types + result_types]

    @property
    def location(self) -> str | None:
        """The trailing `loc(...)`, as written."""
        return fields.location_of(self)

    def own_spans(self) -> list[tuple[int, int]]:
        """The parts of the op that are outside its regions. The regions' braces belong to them."""
        spans, start = [], self.start
        for region in self.regions:
            spans.append((start, region.start + 1))
            start = region.end - 1
        spans.append((start, self.end))
        return spans

    def ancestors(self) -> Iterator[Op]:
        """The enclosing ops, innermost first."""
        op = self.region.op
        while op is not None:
            yield op
            op = op.region.op

    def walk(self) -> Iterator[Op]:
        """This op and all inside it, in source order."""
        ops = self.region.chunk.ops
        first = bisect_right(ops, self.start, key=_start_of) - 1
        return iter(ops[first : bisect_right(ops, self.end - 1, first, key=_start_of)])


class Block(NamedTuple):
    """`label` is as written, such as `^bb1`, or None for an entry block without one."""

    label: str | None
    arguments: list[values.Value]
    ops: list[Op]


class Region:
    """`text[start:end]`, braces included, and the ops directly in it. `op` owns it."""

    __slots__ = ("_arguments", "_definitions", "chunk", "end", "labels", "op", "ops", "start")

    def __init__(self, chunk: Chunk, op: Op | None, start: int) -> None:
        self.chunk = chunk
        self.op = op
        self.start = self.end = start
        self.ops: list[Op] = []
        self.labels: Sequence[Span] = ()
        self._arguments: list[values.Value] | None = None
        self._definitions: dict[str, values.Value] | None = None

    def add_label(self, label: Span) -> None:
        # Most regions have no label, and share the empty tuple.
        if isinstance(self.labels, list):
            self.labels.append(label)
        else:
            self.labels = [label]

    @property
    def arguments(self) -> list[values.Value]:
        """The arguments of all blocks, those that the op's header names included."""
        if self._arguments is None:
            self._arguments = values.arguments_of(self)
        return self._arguments

    @property
    def definitions(self) -> dict[str, values.Value]:
        """The values defined directly in the region, by `values.key`."""
        if self._definitions is None:
            self._definitions = values.definitions_in(self)
        return self._definitions

    def discard(self) -> None:
        self.ops.clear()
        self._arguments = self._definitions = None

    def has_label_between(self, start: int, end: int) -> bool:
        index = bisect_right(self.labels, start, key=_start_of)
        return index < len(self.labels) and self.labels[index].start < end

    @property
    def has_entry_label(self) -> bool:
        return bool(self.labels) and (not self.ops or self.labels[0].start < self.ops[0].start)

    @property
    def blocks(self) -> list[Block]:
        starts = [label.start for label in self.labels]
        blocks = [Block(None, [], [])]
        for start, end in self.labels:
            blocks.append(Block(self.chunk.text[start : end - 1].partition("(")[0].split()[0], [], []))
        for argument in self.arguments:
            in_label = self.start < argument.offset < self.end
            blocks[bisect_right(starts, argument.offset) if in_label else 0].arguments.append(argument)
        for op in self.ops:
            blocks[bisect_right(starts, op.start)].ops.append(op)
        return blocks if blocks[0].ops or blocks[0].arguments else blocks[1:]


class Alias:
    """The definition `#name = ...` or `!name = ...`."""

    __slots__ = ("chunk", "end", "name", "start")

    def __init__(self, name: str, start: int, end: int, chunk: Chunk) -> None:
        self.name = name
        self.start = start
        self.end = end
        self.chunk = chunk

    @property
    def value(self) -> str:
        return self.chunk.code[self.start : self.end].partition("=")[2].strip()


class Chunk:
    """What lies between two `// -----` lines. With an `error`, it has no ops.

    `doubts` are the words that were read as part of an op, but may be another op on the same line.
    """

    __slots__ = (
        "_aliases", "_code", "alias_definitions", "body", "doubts", "end", "error", "locator", "ops", "resources",
        "slashes", "start", "text",
    )  # fmt: skip

    def __init__(
        self, text: str, start: int, end: int, parent: Op | None = None, locator: Locator | None = None
    ) -> None:
        self.text = text
        self.start = start
        self.end = end
        self.body = Region(self, parent, start)
        self.body.end = end
        self.ops: list[Op] = []
        self.alias_definitions: list[Alias] = []
        self.resources: list[Span] = []
        self.slashes: list[int] = []
        self.doubts: list[Span] = []
        self.error: Unreadable | None = None
        self._code: str | None = None
        self._aliases: Aliases | None = None
        self.locator = locator or Locator(text)

    @property
    def code(self) -> str:
        """The text, masked so that outside strings every `//` starts a comment."""
        if self._code is None:
            self._code = masked(self.text, self.slashes) if self.slashes else self.text
        return self._code

    @code.setter
    def code(self, code: str) -> None:
        self._code = code

    @property
    def aliases(self) -> Aliases:
        if self._aliases is None:
            self._aliases = Aliases({alias.name: alias.value for alias in self.alias_definitions})
        return self._aliases

    @aliases.setter
    def aliases(self, aliases: Aliases) -> None:
        self._aliases = aliases

    def discard(self) -> None:
        """Take the tree apart, so that it is freed at once and without the cost of a collection."""
        for op in self.ops:
            op._results = None
            for region in op.regions:
                region.discard()
            op.regions = ()
        self.body.discard()
        self.ops, self.alias_definitions = [], []

    def op_at(self, offset: int) -> Op | None:
        """The innermost op whose text holds `offset`."""
        index = bisect_right(self.ops, offset, key=_start_of)
        op = self.ops[index - 1] if index else None
        while op is not None and op.end <= offset:
            op = None if op.region is self.body else op.region.op
        return op

    def op_after(self, offset: int) -> Op | None:
        index = bisect_right(self.ops, offset - 1, key=_start_of)
        return self.ops[index] if index < len(self.ops) else None
