"""The parts of an op that need no knowledge of its dialect: dictionaries, the signature and the location."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Sized
from typing import Protocol

from .aliases import Aliases
from .attributes import is_dictionary, parse_dictionary
from .regex import regex
from .tokens import Item, end_of, inside, is_group, items, split_items

# Stands for all that is in a region, when only an op's own text is read.
REGION_CONTENT = "\x01"
REGION = "{" + REGION_CONTENT + "}"
_plainly_typed = regex(r"%[\w.]++ ?+: ([\w!.]++(?:<[^<>/]*+>)?+)(?=[,)])").match
_RESULT_SEPARATORS = ("->", "to", "into")


class RegionText(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class OpText(Protocol):
    """Where an op and its regions lie in the code. That is all that reading its text takes."""

    name: str
    start: int
    end: int

    @property
    def code(self) -> str: ...
    @property
    def name_start(self) -> int: ...
    @property
    def is_generic(self) -> bool: ...
    @property
    def results(self) -> Sized: ...
    @property
    def regions(self) -> Sequence[RegionText]: ...


def own_items(op: OpText) -> list[Item]:
    """The items of `op` from its name on. A region is the item `REGION`, and brackets around it are dropped."""
    code = op.code
    starts = [op.name_start] + [region.end for region in op.regions]
    ends = [region.start for region in op.regions] + [op.end]
    found: list[Item] = []
    for start, end in zip(starts, ends, strict=True):
        found += items_beside_regions(code, start, end)
        if end != op.end:
            found.append((REGION, end))
    return found


def items_beside_regions(code: str, start: int, end: int) -> list[Item]:
    return [item for item in items(code, start, end, unclosed=True) if item[0] not in ("(", ")", "[", "]")]


def attributes_of(op: OpText, aliases: Aliases) -> dict[str, str]:
    entries: dict[str, str] = {}
    earlier = previous = ""
    for spelling, _ in own_items(op)[1:]:
        if spelling.startswith("<{"):
            spelling = spelling[1:-1]
        elif spelling[0] == "#" and previous in (op.name, "", "attributes"):
            spelling = aliases.resolve(spelling)
        # `window = {...}` is a clause of the op, but `attrs = {...}` is its dictionary.
        if is_dictionary(spelling) and (previous != "=" or earlier in ("attrs", "attributes")):
            entries.update(parse_dictionary(aliases.resolve(spelling)))
        earlier, previous = previous, spelling
    return entries


def has_location(sequence: list[Item]) -> bool:
    return len(sequence) > 1 and sequence[-2][0] == "loc" and is_group(sequence[-1][0], "(")


def signature_of(op: OpText) -> tuple[list[Item], list[Item]]:
    """The types after the last colon: those before `->`, `to` or `into`, and those after."""
    code = op.code
    found = own_items(op)
    if has_location(found):
        del found[-2:]
    words = [spelling for spelling, _ in found]
    colon = max((index for index, word in enumerate(words) if word == ":"), default=-1)
    arrow = max((index for index, word in enumerate(words) if word in _RESULT_SEPARATORS), default=-1)
    if colon < 0 and "->" not in words:
        return [], []
    if colon < 0:
        return [], _types(code, found[words.index("->") + 1 :])
    if arrow < colon:
        return _types(code, found[colon + 1 :]), []
    return _types(code, found[colon + 1 : arrow]), _types(code, found[arrow + 1 :])


def result_types(op: OpText) -> list[Item]:
    """By convention, a type for each result: after an arrow, `to` or `into`; before `from`; or else last."""
    code, found, count = op.code, own_items(op), len(op.results)
    words = [spelling for spelling, _ in found]
    if op.regions and "->" in words and not op.is_generic:
        types = _types(code, found[words.index("->") + 1 :])
    else:
        before, after = signature_of(op)
        types = after or (before if len(before) == count or "from" in words else before[-1:])
    return types * count if len(types) == 1 else types


def types_in(code: str, sequence: list[Item]) -> Iterator[Item]:
    """Each word that may be a type, with its `<...>`, at the top or in parentheses. A location has none."""
    for index, item in enumerate(sequence):
        if "loc" in (item[0], index and sequence[index - 1][0]):
            continue
        if is_group(item[0], "("):
            yield from types_in(code, inside(item))
        elif item[0][0].isalpha() or item[0][0] == "!":
            yield leading_type(code, sequence[index : index + 2])


def _types(code: str, sequence: list[Item]) -> list[Item]:
    if sequence and is_group(sequence[0][0], "(") and [spelling for spelling, _ in sequence[1:2]] != ["->"]:
        sequence = inside(sequence[0])
    return [leading_type(code, run) for run in split_items(sequence) if run and run[0][0] != REGION]


def leading_type(code: str, run: list[Item]) -> Item:
    """The type with which `run` starts, without the attributes or location that may follow it."""
    last = 0
    while is_group(run[last][0], "(") and len(run) > last + 2 and run[last + 1][0] == "->":
        last += 2
    if len(run) > last + 1 and is_group(run[last + 1][0], "<"):
        last += 1
    return code[run[0][1] : end_of(run[last])], run[0][1]


def argument_type(code: str, offset: int, end: int) -> Item | None:
    """The `T` of the `%a: T` at `offset`."""
    if found := _plainly_typed(code, offset, end):
        return found[1], found.start(1)
    following = items(code, offset, end, unclosed=True)
    return leading_type(code, following[2:]) if len(following) > 2 and following[1][0] == ":" else None
