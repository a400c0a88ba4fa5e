"""The tree. The source text is its only store: a node is a few offsets, and the rest is read on demand.

A value's name means its definition in the innermost enclosing region that has one, wherever in that region it
stands. That is exact for valid text: MLIR lets a region reuse an outer name only where the outer value
cannot be seen.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, takewhile
from operator import attrgetter
from typing import TypeVar

from ..tuples import NamedTuple
from . import op_syntax
from .aliases import Aliases
from .diagnostics import Locator, PastLimit, Unreadable
from .fields import argument_type, attributes_of, has_location, own_items, signature_of
from .lexicon import COMMENT, NAME, RESULTS, SUFFIX, TRIVIA
from .op_syntax import OpSyntax
from .regex import regex
from .tokens import Item, spelled, token_before, without_comments
from .values import (
    MAX_RESULTS,
    declares_function,
    declares_ports,
    given_anew,
    key,
    mentions,
    name_at,
    offsets_by_key,
    roles_in_header,
    tied_result,
)

T = TypeVar("T")

_results = regex(RESULTS).match
_result = regex(rf"({NAME})(?:{TRIVIA}:{TRIVIA}([0-9]++))?|{COMMENT}")
_equals = regex(rf"{TRIVIA}=").match
_after_a_parameter = regex(rf"{TRIVIA}(?:[:,]|loc{TRIVIA}\()").match
_label_name = regex(rf"\^(?:{SUFFIX})").findall
_few_results = regex(r"(%[\w$.\-]++)(?: =|, (%[\w$.\-]++) =)").match
_start_of = attrgetter("start")

# Stands for the second slash of a `//` that starts no comment, as in `!net.route<north // south>`.
MASKED_SLASH = "\x1f"


def masked(text: str, slashes: list[int]) -> str:
    starts = [0] + [slash + 2 for slash in slashes]
    ends = [slash + 1 for slash in slashes] + [len(text)]
    return MASKED_SLASH.join(text[start:end] for start, end in zip(starts, ends, strict=True))


def unmasked(code: str) -> str:
    return code.replace("/" + MASKED_SLASH, "//") if MASKED_SLASH in code else code


def appended(items: Sequence[T], item: T) -> list[T]:
    """For what is mostly empty, and so starts as the shared `()`. Each list would cost the garbage collector time."""
    if not isinstance(items, list):
        return [item]
    items.append(item)
    return items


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
    _results: tuple[Value, ...] | None

    def __repr__(self) -> str:
        return f"<Op {self.name} at line {self.line}>"

    @property
    def text(self) -> str:
        return self.region.chunk.text[self.start : self.end]

    @property
    def code(self) -> str:
        """The code of the whole chunk, which the op's offsets index."""
        return self.region.chunk.code

    @property
    def name_start(self) -> int:
        """The offset of the name or, in the generic form, of its opening quote."""
        results = _results(self.region.chunk.text, self.start)
        return results.end() if results else self.start

    @property
    def name_end(self) -> int:
        start = self.name_start
        return start + len(self.name) + 2 * (self.region.chunk.text[start] == '"')

    @property
    def is_generic(self) -> bool:
        return self.region.chunk.text[self.name_start] == '"'

    @property
    def syntax(self) -> OpSyntax:
        """What the op table says of it."""
        table, owner = self.region.chunk.table, self.region.op
        if "." not in self.name and owner:
            syntax = table.syntax_of(f"{default_dialect(owner)}.{self.name}")
            # Inside an op of which nothing is known, `constant` need not be `func.constant`.
            named = next((op for op in self.ancestors() if "." in op.name and not op.is_generic), None)
            if syntax.is_declared or (named and not table.syntax_of(named.name).is_declared):
                return syntax
        return table.syntax_of(self.name)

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
    def results(self) -> tuple[Value, ...]:
        """One value for each result; `%r:2` gives two."""
        if self._results is None:
            self._results = results_of(self)
        return self._results

    @property
    def operands(self) -> list[Use]:
        """The uses of values in the op's own text, in the order in which they are written."""
        return operands_of(self)

    @property
    def attributes(self) -> dict[str, str]:
        """The entries of the op's dictionaries and properties, with aliases resolved."""
        return attributes_of(self, self.region.chunk.aliases)

    @property
    def types(self) -> list[str]:
        """The types after the op's last colon or arrow, with aliases resolved."""
        operand_types, result_types = signature_of(self)
        return [self.region.chunk.aliases.resolve(spelling) for spelling, _ in operand_types + result_types]

    @property
    def location(self) -> str | None:
        """The trailing `loc(...)`, as written."""
        found = own_items(self)
        return spelled(self.region.chunk.text, found[-2:]) if has_location(found) else None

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


class Value:
    """A result of `op`, or an argument of a block in `region`. `offset` is where its name is defined."""

    __slots__ = ("index", "name", "offset", "op", "region")

    def __init__(self, name: str, offset: int, region: Region, op: Op | None = None, index: int = 0) -> None:
        self.name = name
        self.offset = offset
        self.region = region
        self.op = op
        self.index = index

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<Value {self.name}>"

    @property
    def type(self) -> str | None:
        """None unless the text or the op's declaration leaves no doubt."""
        chunk, written = self.region.chunk, declared_type(self)
        found = written[0] if written else chunk.table.type_of(self)
        return found and chunk.aliases.resolve(found)

    @property
    def extent(self) -> Op | Region:
        """The text outside which nothing can use it."""
        return self.region if self.op or self.region.op is None else self.region.op

    @property
    def is_entry_argument(self) -> bool:
        return self.op is None and bisect_left(self.region.labels, (self.offset,)) <= self.region.has_entry_label

    @property
    def uses(self) -> list[Use]:
        offsets = offsets_by_key(self.region.chunk.code, self.extent.start, self.extent.end).get(key(self.name), [])
        uses = (use_at(self.region, offset) for offset in offsets)
        return [use for use in uses if use and use.value is self]


class Use(NamedTuple):
    """A mention of `value` in the text of `op`. `value` is None if nothing defines the name."""

    name: str
    offset: int
    op: Op
    value: Value | None

    def __str__(self) -> str:
        return self.name


class Block(NamedTuple):
    """`label` is as written, such as `^bb1`, or None for an entry block without one."""

    label: str | None
    arguments: list[Value]
    ops: list[Op]


class Region:
    """`text[start:end]`, braces included, and the ops directly in it. `op` owns it.

    `model` is the region itself, or an earlier one with the same text. What does not depend on offsets is quicker to
    ask of that.
    """

    __slots__ = ("_arguments", "_definitions", "chunk", "end", "labels", "model", "op", "ops", "start")

    def __init__(self, chunk: Chunk, op: Op | None, start: int) -> None:
        self.chunk = chunk
        self.op = op
        self.model = self
        self.start = self.end = start
        self.ops: list[Op] = []
        self.labels: Sequence[Span] = ()
        self._arguments: list[Value] | None = None
        self._definitions: dict[str, Value] | None = None

    @property
    def arguments(self) -> list[Value]:
        """The arguments of all blocks, those that the op's header names included."""
        if self._arguments is None:
            self._arguments = arguments_of(self)
        return self._arguments

    @property
    def definitions(self) -> dict[str, Value]:
        """The values defined directly in the region, by `values.key`."""
        if self._definitions is None:
            self._definitions = definitions_in(self)
        return self._definitions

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
            blocks.append(Block(_label_name(self.chunk.text, start, end)[0], [], []))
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
    def value_start(self) -> int:
        """The offset after the `=`."""
        equals = _equals(self.chunk.text, self.start + len(self.name))
        return equals.end() if equals else self.end

    @property
    def value(self) -> str:
        return self.chunk.code[self.value_start : self.end].strip()


class Chunk:
    """A piece of a file that is read by itself, such as one between two markers. With an `error`, it has no ops.

    `doubts` are the words that were read as part of an op, but may be another op on the same line, and
    `lone_names` those in braces that may be a region. `wrapped` has the offset of each op that follows a `wraps`.
    `repeats` are the regions that have an earlier `model`, and `first_ops` the ops outside those.
    """

    __slots__ = (
        "_aliases", "_code", "_ops", "alias_definitions", "body", "doubts", "end", "error", "first_ops", "locator",
        "lone_names", "repeats", "resources", "slashes", "start", "table", "text", "wrapped",
    )  # fmt: skip

    def __init__(
        self, text: str, start: int, end: int, parent: Op | None = None, locator: Locator | None = None
    ) -> None:
        self.text = text
        self.start = start
        self.end = end
        self.table = op_syntax.in_force
        self.body = Region(self, parent, start)
        self.body.end = end
        self.first_ops: list[Op] = []
        self.repeats: Sequence[Region] = ()
        self._ops: list[Op] | None = None
        self.alias_definitions: Sequence[Alias] = ()
        self.resources: Sequence[Span] = ()
        self.slashes: list[int] = []
        self.doubts: Sequence[Span] = ()
        self.lone_names: Sequence[Span] = ()
        self.wrapped: Sequence[int] = ()
        self.error: Unreadable | None = None
        self._code: str | None = None
        self._aliases: Aliases | None = None
        self.locator = locator or Locator(text)

    @property
    def ops(self) -> list[Op]:
        """All at any depth, in source order, parents first."""
        if not self.repeats:
            return self.first_ops
        if self._ops is None:
            repeated = [op for region in self.repeats for op in region.ops]
            self._ops = sorted(self.first_ops + repeated, key=_start_of)
        return self._ops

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


def default_dialect(owner: Op) -> str:
    """The dialect that a name without one may have in a region of `owner`."""
    table = owner.region.chunk.table
    for op in chain([owner], owner.ancestors()):
        syntax = table.syntax_of(op.name)
        if ("." in op.name or syntax.is_declared) and not op.is_generic:
            return syntax.default_dialect or op.name.partition(".")[0]
    return "builtin"


def lookup(region: Region, name: str) -> Value | None:
    """The value that `name` means in `region`."""
    if "#" in name:
        name = key(name)
    while (value := region.definitions.get(name)) is None and region.op is not None:
        if region is region.chunk.body:
            return None
        region = region.op.region
    return value


def results_of(op: Op) -> tuple[Value, ...]:
    text = op.region.chunk.text
    if text[op.start] != "%":
        return ()
    if few := _few_results(text, op.start):
        first = Value(few[1], op.start, op.region, op)
        return (first, Value(few[2], few.start(2), op.region, op, 1)) if few[2] else (first,)
    results: list[Value] = []
    for found in _result.finditer(op.region.chunk.text, op.start, op.name_start):
        name, count = found.groups()
        if count and (len(count) > 9 or int(count) > MAX_RESULTS):
            raise PastLimit(f"an op may have at most {MAX_RESULTS} results", found.start())
        if name:
            for spelling in [f"{name}#{index}" for index in range(int(count))] if count else [name]:
                results.append(Value(spelling, found.start(), op.region, op, len(results)))
    return tuple(results)


def definitions_in(region: Region) -> dict[str, Value]:
    arguments, owner = region.arguments, region.op
    if not arguments and owner and region is not region.chunk.body and region is not (first := owner.regions[0]):
        # `while(%i = %x) cond {...} do {...}` names the arguments of both regions once.
        arguments = [argument for argument in first.arguments if argument.offset < first.start]
        arguments = arguments if arguments and owner.syntax.shares_arguments else []
    definitions = {argument.name: argument for argument in arguments}
    for op in region.ops:
        for result in op.results:
            definitions[result.name.removesuffix("#0")] = result
    return definitions


def operands_of(op: Op) -> list[Use]:
    code = op.region.chunk.code
    spans = op.own_spans()
    spans[0] = (op.name_start, spans[0][1])
    declared = declared_offsets(op)
    return [
        Use(name, offset, op, lookup(op.region, name))
        for start, end in spans
        for name, offset in mentions(code, start, end)
        if offset not in declared and not tied_result(code, offset)
    ]


def use_at(region: Region, offset: int) -> Use | None:
    """The use that the mention at `offset` is, or None if it is a definition.

    Unlike `operands_of`, this counts the `%a` of `-> %a as T`, which must follow when `%a` is replaced.
    """
    op = region.chunk.op_at(offset)
    if op is None or offset < op.name_start:
        return None
    is_inside = op.regions and any(inner.start < offset < inner.end for inner in op.regions)
    if is_inside or offset in declared_offsets(op):
        return None
    name = name_at(region.chunk.code, offset)
    return Use(name, offset, op, lookup(op.region, name))


def declared_offsets(op: Op, headers: list[list[Item]] | None = None) -> set[int]:
    """The mentions in an op's own text that declare arguments. `headers` has each region's `header_arguments`."""
    code = op.region.chunk.code
    if not op.regions and code.find("@", op.start, op.end) < 0:
        return set()
    # A function may name its arguments without having a body, and again among its results.
    if declares_function(op) or (not op.regions and declares_ports(code, op.start, op.end)):
        return {offset for _, offset in mentions(code, *op.own_spans()[0])}
    if headers is not None:
        return {offset for header in headers for _, offset in header}
    unlabelled = [region for region in op.regions if not has_labelled_arguments(region)]
    return {argument.offset for region in unlabelled for argument in region.arguments}


def has_labelled_arguments(region: Region) -> bool:
    return region.has_entry_label and "(" in without_comments(region.chunk.code[slice(*region.labels[0])])


def arguments_of(region: Region) -> list[Value]:
    code = region.chunk.code
    names = [] if region is region.chunk.body else header_arguments(region)
    for start, end in region.labels:
        names += mentions(code, start, end)
    return [Value(name, offset, region, None, index) for index, (name, offset) in enumerate(names)]


def header_arguments(region: Region, is_defined: Callable[[str], bool] = lambda _: False) -> list[Item]:
    """The arguments that the text before a region names: `%i = %lb`, `(%i, %j) in`, `@f(%a: T)`...

    `is_defined` tells which names the caller knows to be defined before the op.
    """
    op = region.op
    if op is None or has_labelled_arguments(region) or op.is_generic:
        return []
    code = region.chunk.code
    index = op.regions.index(region)
    start = op.regions[index - 1].end if index else op.name_start
    named = mentions(code, start, region.start)
    if not named:
        return []
    if index == 0 and declares_function(op):
        return _first_mentions(named)
    syntax = op.syntax
    if syntax.declares_arguments and (offsets := region.chunk.table.header_arguments(region)) is not None:
        return [item for item in named if item[1] in offsets]
    declared, operands = roles_in_header(code, start, region.start, named, syntax.operand_clauses)
    if not syntax.names_arguments:
        # Text that does not fit the declaration, as old text may not, is read by convention.
        declared = {at for name, at in named if at in declared and not (is_defined(name) or lookup(op.region, name))}
        operands = {offset for _, offset in named}
    # Whatever the syntax, a name that nothing outside defines is defined here, if the region uses it
    # or it stands in a list of parameters.
    for name, offset in named:
        is_settled = offset in declared or offset in operands or is_defined(name) or _visible(op, name)
        if not is_settled and _is_introduced(region, name, offset):
            declared.add(offset)
    return _first_mentions([item for item in named if item[1] in declared])


def outer_namesake(op: Op, name: str) -> Value | None:
    """The outer value that `name`, which was read as an argument that `op` declares, may be a use of instead.

    In `my.task depend(out -> %v) {...}`, with a `%v` around it, only a declaration of `my.task` could tell.
    """
    value = lookup(op.region, name)
    if value is None or value.op is op:
        return None
    syntax, owner = op.syntax, value.region.op
    if syntax.declares_arguments or syntax.is_function or syntax.is_isolated:
        return None
    if owner and owner.syntax.is_ordered and not _visible(op, name):
        return None
    if any(each.syntax.is_isolated for each in takewhile(lambda each: each is not owner, op.ancestors())):
        return None
    return None if name in given_anew(op.code[op.start : op.regions[0].start if op.regions else op.end]) else value


def _visible(op: Op, name: str) -> bool:
    value = lookup(op.region, name)
    if value is None or value.op is op:
        return False
    # A later definition counts only across blocks, where text order says nothing.
    return value.offset < op.start or value.region.has_label_between(op.start, value.offset)


def _is_introduced(region: Region, name: str, offset: int) -> bool:
    code = region.chunk.code
    if _after_a_parameter(code, offset + len(name)):
        return True
    if token_before(code, offset) in ("(", ","):
        return True
    return code.find(name, region.start, region.end) >= 0


def _first_mentions(named: list[Item]) -> list[Item]:
    first: dict[str, int] = {}
    for name, offset in named:
        first.setdefault(name, offset)
    return list(first.items())


def declared_type(value: Value) -> Item | None:
    """Where the type of `value` is written, if that needs no knowledge of the op."""
    if value.op is not None:
        types = signature_of(value.op)[1] if value.op.is_generic else []
        return types[value.index] if value.index < len(types) else None
    region = value.region
    labels_before = bisect_left(region.labels, (value.offset,))
    end = region.labels[labels_before - 1].end if labels_before else region.start
    return argument_type(region.chunk.code, value.offset, end)
