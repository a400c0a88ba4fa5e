"""Faults that any MLIR text can have, whatever its dialects: names without a definition, or with two."""

from collections.abc import Iterator
from typing import NamedTuple

from .brackets import read_brackets
from .diagnostics import Unreadable
from .lexicon import ALIAS, COMMENT, STRING, SUFFIX
from .regex import regex
from .tree import Chunk, Op, Region
from .values import key, lookup

# Ops of these dialects see the values around them, so their regions cannot reuse those names.
_NEVER_ISOLATED = ("scf.", "affine.", "linalg.", "tensor.")

_reference = regex(rf"{STRING}|{COMMENT}|(?<![\w$.])({ALIAS})(<)?+|\^((?:{SUFFIX}))").finditer


class Fault(NamedTuple):
    """`known` has the names that would have been right, for a suggestion."""

    message: str
    offset: int
    length: int = 1
    known: tuple[str, ...] = ()
    word: str = ""


def faults_in(chunk: Chunk) -> Iterator[Fault]:
    yield from _mismatched_brackets(chunk)
    yield from _undefined_aliases_and_blocks(chunk)
    regions = [chunk.body, *(region for op in chunk.ops for region in op.regions)]
    for region in regions:
        yield from _redefinitions(region)
    for op in chunk.ops:
        if chunk.text[op.end - 1] in ":,=" or chunk.text.endswith("->", 0, op.end):
            yield Fault(f"this `{op.name}` stops in the middle", op.end - 1)
        for use in op.operands:
            if use.value is None:
                yield _undefined_value(op, use.name, use.offset)
            elif use.value.op and use.value.offset >= op.start and _runs_in_order(use.value.region, op):
                yield Fault(f"`{use.name}` is used before it is defined", use.offset, len(use.name))
    seen = set()
    for alias in chunk.alias_definitions:
        if alias.name in seen:
            yield Fault(f"alias `{alias.name}` is defined twice", alias.start, len(alias.name))
        seen.add(alias.name)


def _undefined_value(op: Op, name: str, offset: int) -> Fault:
    stem, _, number = name.partition("#")
    if number and lookup(op.region, stem):
        return Fault(f"`{stem}` has no result number {number}", offset, len(name))
    regions = [op.region, *(ancestor.region for ancestor in op.ancestors())]
    visible = [known for region in regions for known, value in region.definitions.items() if value.offset < offset]
    return Fault(f"`{name}` is not defined", offset, len(name), tuple(visible[-500:]), name)


def _runs_in_order(region: Region, user: Op) -> bool:
    """Whether a definition in `region` must come before its uses, as it need not in a graph region."""
    owner = region.op
    if owner is None or len(region.labels) > region.has_entry_label:
        return False
    is_ordered = owner.name == "func.func" or owner.name.startswith(_NEVER_ISOLATED)
    return is_ordered and user.region is region


def _redefinitions(region: Region) -> Iterator[Fault]:
    seen: set[str] = set()
    owner = region.op
    may_see_outside = owner is not None and region is not region.chunk.body and owner.name.startswith(_NEVER_ISOLATED)
    for value in (*region.arguments, *(result for op in region.ops for result in op.results)):
        name = key(value.name)
        if "#" in name:
            continue
        outer = _seen_from(owner, name) if may_see_outside and owner else False
        if name in seen or outer:
            yield Fault(f"`{name}` is defined twice", value.offset, len(name))
        seen.add(name)


def _seen_from(op: Op, name: str) -> bool:
    while True:
        value = op.region.definitions.get(name)
        if value is not None:
            return value.op is not op and value.offset < op.start
        if op.region.op is None or not op.region.op.name.startswith(_NEVER_ISOLATED):
            return False
        op = op.region.op


def _undefined_aliases_and_blocks(chunk: Chunk) -> Iterator[Fault]:
    code, definitions = chunk.code, chunk.aliases.definitions
    end = chunk.resources[0].start if chunk.resources else chunk.end
    opaque_until = 0
    labels: dict[Region, dict[str, None]] = {}
    for found in _reference(code, chunk.start, end):
        name, bracket, block = found.groups()
        if found.start() < opaque_until:
            continue
        if name and bracket:
            # A dialect reads its own bodies, and may give `#name` or `!name` any meaning there.
            opaque_until = read_brackets(code, found.end() - 1, chunk.end, [], regions=False)
        elif name and "." not in name and name not in definitions:
            yield Fault(f"alias `{name}` is not defined", found.start(), len(name), tuple(definitions), name)
        elif block and (op := chunk.op_at(found.start())) and op.region.op:
            if op.region not in labels:
                labels[op.region] = dict.fromkeys(each.label for each in op.region.blocks if each.label)
            is_label = any(region.start < found.start() < region.end for region in op.regions)
            if not is_label and found[0] not in labels[op.region]:
                known = tuple(labels[op.region])
                yield Fault(f"block `{found[0]}` is not defined", found.start(), len(found[0]), known, found[0])


def _mismatched_brackets(chunk: Chunk) -> Iterator[Fault]:
    """The skeleton counts the brackets in the middle of a deep nest without telling their kinds apart."""
    spans = [span for op in chunk.ops for span in op.own_spans()]
    for start, end in spans + [(alias.start, alias.end) for alias in chunk.alias_definitions]:
        if _has_deep_nest(chunk.code, start, end):
            try:
                _read_all(chunk.code, start, end)
            except Unreadable as error:
                if "meets" in error.message:
                    yield Fault(error.message, error.offset)


_has_deep_nest = regex(r"[)\]}>][^(\[{<)\]}>]*+[)\]}>][^(\[{<)\]}>]*+(?:[(\[{<].*)?[)\]}>]").search
_opener = regex(rf"{STRING}|{COMMENT}|([(\[{{<])").search


def _read_all(code: str, position: int, end: int) -> None:
    while found := _opener(code, position, end):
        position = read_brackets(code, found.start(), end, [], regions=False) if found[1] else found.end()
