"""An op's values and their types, in the custom and the generic form alike."""

from typing import Any

from ....syntax.attributes import parse_entry
from ....syntax.tokens import end_of, inside, is_group, items, split_items
from ....syntax.tree import Value
from ....syntax.values import key, rename_values
from ...errors import Decline
from ...ir.control_flow import is_for_loop, targets, terminators
from ...ir.edits import apply_edits
from ...ir.types import stated_type as _stated_type
from ...ir.types import written_types
from ...rewrite.site import Site
from ...rewrite.spelling import Ops, newline_at, reindented, spell
from ..functions import query


def _names(values: list[Value | None] | list[Value] | tuple[Value, ...]) -> tuple[str, ...]:
    if None in values:
        raise Decline("it uses a value that is not defined")
    return tuple([value.name for value in values])  # type: ignore[union-attr]


@query
def operands(site: Site, value: str | None = None) -> tuple[str, ...]:
    """The operands of the matched op, or of the op that defines `value`."""
    op = site.op if value is None else site.value(value).op
    return _names(site.around.scopes.operands(op)) if op else ()


@query
def arguments(site: Site) -> tuple[str, ...]:
    """The arguments of the matched op's first region."""
    return _names(site.op.regions[0].arguments) if site.op.regions else ()


@query
def becomes(site: Site) -> tuple[str | None, ...]:
    """For each operand of an `scf` loop, the region argument that it starts, or none."""
    count = len(site.around.scopes.operands(site.op))
    return tuple([target.argument.name if target.argument else None for target in targets(site.op, count)])


@query
def invariant(site: Site, value: str) -> str:
    """The value outside the loops that pass `value` on unchanged; `value` itself if there is none."""
    scopes, found = site.around.scopes, site.value(value)
    while is_for_loop(loop := found.op or found.region.op):
        position = found.index - (found.op is None) - len(loop.results)
        argument, yields = loop.regions[0].arguments[position], terminators(loop)
        init = scopes.operands(loop)[position] if -len(loop.results) <= position < 0 else None
        if init is None or not yields or scopes.operands(yields[0])[position:][:1] not in ([argument], [init]):
            break
        found = init
    return found.name


@query
def stated_type(site: Site, value: Any) -> Any:
    """The type of a value, or of each in a list, by convention: after `->`, `to` or `into`, before `from`, or last.

    Upstream's comparisons, shuffles and the like are known to state only their operands'. None if there is no type.
    """
    if isinstance(value, tuple):
        return tuple([stated_type(site, each) for each in value])
    return _stated_type(site.value(value), site.around.scopes)


@query
def copy_of(site: Site, value: str, name: str, entries: tuple[str, ...] = (), type: str | None = None) -> Ops:
    """A copy of the op that defines `value`, whose result is `name`.

    Each of `entries` replaces the entry with its key, and `type` the last type.
    """
    op = site.value(value).op
    if op is None or op.regions or len(op.results) != 1:
        raise Decline(f"`{value}` is not the one result of an op without regions")
    text, wanted = op.text, {parse_entry(entry)[0]: entry for entry in entries}
    edits = []
    for item in items(text):
        for run in split_items(inside(item)) if is_group(item[0], "{") else ():
            if run and run[0][0] in wanted:
                edits.append((run[0][1], end_of(run[-1]), wanted.pop(run[0][0])))
    if wanted:
        raise Decline(f"`{op.name}` has no `{next(iter(wanted))}` to replace")
    if type is not None:
        old, start = written_types(op, site.around.scopes)[-1]
        edits.append((start - op.start, start - op.start + len(old), spell(type)))
    copy = rename_values(apply_edits(text, sorted(edits)), {key(op.results[0].name): name}).replace(
        f"{name}:1", name, 1
    )
    return Ops([reindented(copy, newline_at(op.region.chunk.text, op.start), site.newline)])
