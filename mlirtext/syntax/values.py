"""SSA values: who defines them and who uses them.

A name means its definition in the innermost enclosing region that has one, wherever in that region it
stands. That is exact for valid text: MLIR lets a region reuse an outer name only where the outer value
cannot be seen.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from . import fields
from .diagnostics import PastLimit
from .lexicon import COMMENT, NAME, STRING, VALUE
from .regex import regex
from .tokens import Item, inside, is_group, split_items

if TYPE_CHECKING:
    from .tree import Op, Region

MAX_RESULTS = 100_000

# Each branch starts with a literal, and not with a group, so that a search skips ahead fast.
_mention = regex(rf"{VALUE}()|{STRING}|{COMMENT}")
# Each name without its `%`, and an empty one for each string and comment.
bare_names = regex(rf"%({VALUE[1:]})|{STRING}|{COMMENT}").findall
_result = regex(rf"({NAME})(?:[ \t]*+:[ \t]*+([0-9]++))?|{COMMENT}")
_few_results = regex(r"(%[\w$.\-]++)(?: =|, (%[\w$.\-]++) =)").match
# Headers that differ only in their numbers declare alike.
_blurred = regex(r"[0-9]++").sub
_defines_symbol = regex(r'[\w$.]++(?:[ \t]++\w++)*+\s*+@|"[^\n]*\bsym_name = ').match
_declares_function = regex(
    r'(?:(?:\w++\.)?+func|[\w.]++ (?:private|public|nested))(?: \w++)*+ @(?:[\w$.\-]++|"[^"\n]*+")\s*+\('
).match
_declares_ports = regex(r"[\w.]++(?: \w++)*+ @[^(\n]*+\(\s*+(?:out [^%]*?)?(?:in|out|inout) %").match
# The `%a` of `-> %a as T` only says in which operand a result is stored.
_tied_result = regex(rf"(?:(?<=-> )|(?<= in )){VALUE} as [^%]").match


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
        """The type, where the text states it beyond doubt: on a block argument or in the generic form."""
        found = fields.declared_type(self)
        return self.region.chunk.aliases.resolve(found[0]) if found else None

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


def key(name: str) -> str:
    """`%r` and `%r#0` are one value."""
    return name.removesuffix("#0")


def mentions(code: str, start: int = 0, end: int | None = None) -> list[Item]:
    """Each value name outside strings and comments."""
    everything = _mention.finditer(code, start, len(code) if end is None else end)
    return [(found[0], found.start()) for found in everything if found.lastindex]


def offsets_by_key(code: str, start: int, end: int) -> dict[str, list[int]]:
    """Where each value is mentioned, outside strings and comments."""
    offsets = defaultdict(list)
    for found in _mention.finditer(code, start, end):
        if found.lastindex:
            offsets[found[0].removesuffix("#0")].append(found.start())
    return offsets


def name_at(code: str, offset: int) -> str:
    found = _mention.match(code, offset)
    return found[0] if found else ""


def rename_values(code: str, names: dict[str, str]) -> str:
    """`code` with each value whose key is in `names` renamed."""
    return _mention.sub(lambda found: names.get(key(found[0]), found[0]) if found.lastindex else found[0], code)


def lookup(region: Region, name: str) -> Value | None:
    """The value that `name` means in `region`."""
    if "#" in name:
        name = key(name)
    while (value := region.definitions.get(name)) is None and region.op is not None:
        if region is region.chunk.body:
            return None
        region = region.op.region
    return value


def defines_symbol(op: Op) -> bool:
    """Whether `op` is like a function or a module: it has regions, and a symbol follows its name."""
    # In the generic form, the name of a `gpu.func` may follow its region.
    return bool(op.regions) and (
        op.name == "gpu.func" or bool(_defines_symbol(op.region.chunk.text, op.start, op.regions[0].start))
    )


def is_function_or_module(op: Op) -> bool:
    """A module need not have a name."""
    return defines_symbol(op) or op.name.endswith("module")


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
    if not arguments and owner and region is not region.chunk.body:
        # `while(%i = %x) cond {...} do {...}` names the arguments of both regions once.
        first = owner.regions[0]
        arguments = [argument for argument in first.arguments if argument.offset < first.start]
    definitions = {argument.name: argument for argument in arguments}
    for op in region.ops:
        for result in op.results:
            definitions[result.name.removesuffix("#0")] = result
    return definitions


def operands_of(op: Op) -> list[Use]:
    code = op.region.chunk.code
    spans = op.own_spans()
    spans[0] = (op.name_start, spans[0][1])
    declared = _declared_offsets(op)
    return [
        Use(name, offset, op, lookup(op.region, name))
        for start, end in spans
        for name, offset in mentions(code, start, end)
        if offset not in declared and not _tied_result(code, offset)
    ]


def operand_values(op: Op) -> list[Value | None]:
    """The values of `operands_of`. In most ops each name after the op's own is an operand, which is quicker."""
    region = op.region
    own = "" if op.regions else region.chunk.code[op.name_start : op.end]
    if not own or "@" in own or " as " in own:
        return [use.value for use in operands_of(op)]
    return [lookup(region, "%" + name) for name in bare_names(own) if name]


def use_at(region: Region, offset: int) -> Use | None:
    """The use that the mention at `offset` is, or None if it is a definition.

    Unlike `operands_of`, this counts the `%a` of `-> %a as T`, which must follow when `%a` is replaced.
    """
    op = region.chunk.op_at(offset)
    if op is None or offset < op.name_start:
        return None
    is_inside = op.regions and any(inner.start < offset < inner.end for inner in op.regions)
    if is_inside or offset in _declared_offsets(op):
        return None
    name = name_at(region.chunk.code, offset)
    return Use(name, offset, op, lookup(op.region, name))


def _declared_offsets(op: Op) -> set[int]:
    code = op.region.chunk.code
    if not op.regions and code.find("@", op.start, op.end) < 0:
        return set()
    # A function may name its arguments without having a body, and again among its results.
    if _declares_function(code, op.start, op.end) or (not op.regions and _declares_ports(code, op.start, op.end)):
        return {offset for _, offset in mentions(code, *op.own_spans()[0])}
    if not op.regions:
        return set()
    unlabelled = [region for region in op.regions if not _has_labelled_arguments(region)]
    return {argument.offset for region in unlabelled for argument in region.arguments}


def _has_labelled_arguments(region: Region) -> bool:
    return region.has_entry_label and region.chunk.code.find("(", *region.labels[0]) >= 0


def arguments_of(region: Region) -> list[Value]:
    code = region.chunk.code
    names = [] if region is region.chunk.body else _header_arguments(region)
    for start, end in region.labels:
        names += mentions(code, start, end)
    return [Value(name, offset, region, None, index) for index, (name, offset) in enumerate(names)]


def _header_arguments(region: Region) -> list[Item]:
    """The arguments that the text before a region names: `%i = %lb`, `(%i, %j) in`, `@f(%a: T)`..."""
    op = region.op
    if op is None or _has_labelled_arguments(region) or op.is_generic:
        return []
    code = region.chunk.code
    index = op.regions.index(region)
    start = op.regions[index - 1].end if index else op.name_start
    named = mentions(code, start, region.start)
    if not named:
        return []
    if index == 0 and _declares_function(code, op.start, op.end):
        return _first_mentions(named)
    declared = {named[place][1] for place in _declared_places(_blurred("0", code[start : region.start]))}
    # Whatever the syntax, a name that nothing outside defines is defined here, if the region uses it
    # or it stands in a list of parameters.
    for name, offset in named:
        if offset not in declared and not _visible(op, name) and _is_introduced(region, name, offset):
            declared.add(offset)
    return _first_mentions([item for item in named if item[1] in declared])


@lru_cache(maxsize=256)
def _declared_places(header: str) -> list[int]:
    """Which of a header's mentions, by number, its syntax shows to be definitions."""
    declared = {
        offset for _, offset in _declarations(fields.items_beside_regions(header, 0, len(header)), nested=False)
    }
    return [place for place, (_, offset) in enumerate(mentions(header)) if offset in declared]


def _first_mentions(named: list[Item]) -> list[Item]:
    first: dict[str, int] = {}
    for name, offset in named:
        first.setdefault(name, offset)
    return list(first.items())


def _visible(op: Op, name: str) -> bool:
    value = lookup(op.region, name)
    if value is None or value.op is op:
        return False
    # A later definition counts only across blocks, where text order says nothing.
    return value.offset < op.start or value.region.has_label_between(op.start, value.offset)


def _is_introduced(region: Region, name: str, offset: int) -> bool:
    code = region.chunk.code
    if code[offset + len(name) : offset + len(name) + 8].lstrip().startswith((":", ",", "loc(")):
        return True
    if code[max(0, offset - 64) : offset].rstrip().endswith(("(", ",")):
        return True
    return code.find(name, region.start, region.end) >= 0


def _declarations(sequence: list[Item], *, nested: bool) -> Iterator[Item]:
    """The names in a header that its syntax shows to be definitions."""
    words = ["", *(spelling for spelling, _ in sequence), "", "", ""]
    for index, item in enumerate(sequence):
        before, spelling, after = words[index : index + 3]
        if spelling[0] == "%":
            if after == "=" or before == "as" or (before == "->" and nested):
                yield item
        elif is_group(spelling, "(") or is_group(spelling, "["):
            content = inside(item)
            entries = split_items(content)
            if index and spelling[0] == "(" and _is_parameter_list(entries, before, after, words[index + 3]):
                yield from (entry[0] for entry in entries)
            else:
                yield from _declarations(content, nested=True)


def _is_parameter_list(entries: list[list[Item]], before: str, after: str, second_after: str) -> bool:
    if not all(entry and entry[0][0][0] == "%" for entry in entries):
        return False
    if all(len(entry) == 1 for entry in entries):
        return after == "in" or (after == "=" and second_after.startswith("("))
    # `ins(%a : T)` and `(%a: T)` look alike; only the second kind stands without a keyword.
    is_typed = all(len(entry) > 2 and entry[1][0] == ":" for entry in entries)
    return is_typed and after in ("", "attributes", "->") and before[0] in "=("
