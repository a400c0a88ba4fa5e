"""Which names a region defines, and what a name means at a place in the tree.

A value's name means its definition in the innermost enclosing region that has one, wherever in that region it
stands. That is exact for valid text: MLIR lets a region reuse an outer name only where the outer value
cannot be seen.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from itertools import chain, takewhile
from typing import TYPE_CHECKING

from .fields import argument_type, signature_of
from .lexicon import TRIVIA
from .regex import regex
from .tokens import Item, token_before, without_comments
from .values import declares_function, declares_ports, given_anew, key, mentions, roles_in_header

if TYPE_CHECKING:
    from .tree import Op, Region, Value

_after_a_parameter = regex(rf"{TRIVIA}(?:[:,]|loc{TRIVIA}\()").match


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
