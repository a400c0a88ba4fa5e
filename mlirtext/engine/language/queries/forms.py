"""An op's values and their types, in the custom and the generic form alike."""

from typing import Any

from ....syntax.attributes import parse_entry
from ....syntax.fields import REGION
from ....syntax.tokens import end_of, inside, is_group, items, split_items
from ....syntax.values import key, rename_values
from ...errors import Decline
from ...ir import types
from ...ir.control_flow import is_for_loop, is_loop_or_branch, is_yield, targets, yields_of
from ...ir.edits import apply_edits
from ...ir.forms import sample
from ...ir.lines import reindented
from ...ir.module import newline_of
from ...ir.nodes import Op, Value, defining_op, region_of
from ...ir.payloads import may_overlap_a_payload
from ...ir.reader import arguments_of
from ...match.sequences import Ops
from ...rewrite.site import Site
from ...rewrite.spelling import spell
from ..functions import query


def _defined(values: list[Value]) -> list[Value]:
    for value in values:
        if value.op is None:
            raise Decline("it uses a value that is not defined")
    return values


def _operands_of(value: Value) -> list[Value]:
    op = defining_op(value)
    return _defined(op.operands) if op else []


@query()
def operands(site: Site, value: str | None = None) -> Any:
    """The operands of the matched op, or of the op that defines `value`."""
    if value is None:
        return tuple(map(site.view.name_of, _defined(site.op.operands)))
    return site.view.ask_for_values(_operands_of, site.value(value))


@query(gives_values=True)
def arguments(op: Op) -> list[Value]:
    """The arguments of the matched op's first region."""
    return arguments_of(op.regions[0]) if op.regions else []


def _arguments_started(op: Op) -> list[Value | None]:
    return [target.argument for target in targets(op)]


@query()
def becomes(site: Site) -> Any:
    """For each operand of an `scf` loop, the region argument that it starts, or none."""
    op = site.op
    if not (is_loop_or_branch(op) or is_yield(op)):
        return (None,) * len(op.form.operands)
    return site.view.ask_for_values(_arguments_started, op)


@query(gives_values=True)
def invariant(value: Value) -> Value:
    """The value outside the loops that pass `value` on unchanged; `value` itself if there is none."""
    while (region := region_of(value)) and is_for_loop(loop := defining_op(value) or region.op):
        results, carried = list(loop.results), arguments_of(loop.regions[0])
        # What a loop carries comes last among its operands, its arguments and what it yields.
        among = results if value in results else carried
        position = among.index(value) - len(among)
        ends = yields_of(loop)
        if -position > len(results) or not ends:
            break
        init = loop.operands[position]
        if ends[0].operands[position:][:1] not in ([carried[position]], [init]):
            break
        value = init
    return value


@query()
def stated_type(site: Site, value: Any) -> Any:
    """The type of a value, or of each in a list, or none.

    Beyond what the text or a declaration proves, it takes the types after an op's last `->`, those that end an op
    without operands, and an op's last type if a use of the value confirms it.
    """
    if isinstance(value, tuple):
        return tuple([stated_type(site, each) for each in value])
    found, view = site.value(value), site.view
    if found.op is site.node and not site.op.form.arguments and (known := types.known_type(view.module, found)):
        return known
    return view.ask(types.stated_type, view.module, found)


@query()
def copy_of(site: Site, value: str, name: str, entries: tuple[str, ...] = (), type: str | None = None) -> Ops:
    """A copy of the op that defines `value`, whose result is `name`.

    Each of `entries` replaces the entry with its key, and `type` the last type.
    """
    view = site.view
    op = view.producer(site.value(value), None)
    if op is None or op.regions or len(op.form.results) != 1:
        raise Decline(f"`{value}` is not the one result of an op without regions")
    site.change.copied += (op,)
    subject, wanted = view.subject(op), {parse_entry(entry)[0]: entry for entry in entries}
    edits = []
    for item in items(subject.text):
        for run in split_items(inside(item)) if is_group(item[0], "{") else ():
            if run and run[0][0] in wanted:
                edits.append((run[0][1], end_of(run[-1]), wanted.pop(run[0][0])))
    if wanted:
        raise Decline(f"`{op.name}` has no `{next(iter(wanted))}` to replace")
    if type is not None:
        old, start = types.written_types(subject)[-1]
        edits.append((start, start + len(old), spell(type)))
    copy = rename_values(apply_edits(subject.text, sorted(edits)), {key(value): name}).replace(f"{name}:1", name, 1)
    return Ops([reindented(copy, view.ask(newline_of, op), site.newline) if "\n" in copy else copy])


@query()
def chunk_has(site: Site, *texts: str) -> bool:
    """Whether any of these texts is in the chunk. As a first `only if`, it spares reading chunks without them."""
    searches = site.context.searches
    if (key := (chunk_has, texts)) not in searches:
        text = site.view.module.chunk.text
        text = site.view.payloads.restored(text) if any(map(may_overlap_a_payload, texts)) else text
        searches[key] = any(map(text.__contains__, texts))
    return searches[key]


@query()
def symbol(site: Site, name: str) -> str | None:
    """The text, without results or regions, of the op that the clause `symbol` would find for `@f`; or none."""
    from ....dialects.fitting import outline_of
    from ...rewrite.lookups import definition_of

    op = definition_of(site.context, site.view, site.op, name, {None})
    return site.view.aliases.resolve(outline_of(sample(op.form))).replace(REGION, "").strip() if op else None
