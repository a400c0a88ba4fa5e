"""New names, and copies of regions."""

from typing import Any

from ....syntax.skeleton import read_region
from ....syntax.values import key, rename_values
from ....tuples import NamedTuple
from ...errors import Decline
from ...ir.dominance import obstacle_to_use
from ...ir.nodes import Value
from ...ir.types import written_types
from ...match.sequences import Ops, lifted
from ...rewrite.site import Site
from ...rewrite.type_changes import is_only_user
from ..functions import ignoring_names, query


@query()
def fresh(site: Site, stem: str, *identity: Any) -> str:
    """A new value name. Within one rewrite, equal further arguments give the same name again."""
    return site.fresh(stem, identity)


@query()
def shared(site: Site, value: Any) -> Any:
    """`value`, whose op the rule writes. That op is then written once for all rewrites, unless it is there already."""
    site.change.shared += (_defined(site, value),)
    return value


@query()
def converted(site: Site, value: Any, before: str, after: str) -> Any:
    """`value`, whose op the rule writes, and which only converts its operand from the type `before` to `after`.

    Such an op is not inserted before the root if it would undo another: that one's operand is used.
    """
    site.change.converted += ((_defined(site, value), site.view.resolve(before), site.view.resolve(after)),)
    return value


def _defined(site: Site, name: Any) -> Value:
    if (value := site.view.find_value(name, None)) is None:
        raise Decline(f"`{name}` is not a value that the rule defines")
    return value


@query()
def retyped(site: Site, value: str, op_name: str, type: str) -> str | None:
    """`value`, whose definition gets `type` for its last type. None unless that is an `op_name` without operands.

    Also none if the value has any other use than one in the matched op.
    """
    view, found = site.view, site.view.find_value(value, site.op)
    op = view.producer(found, op_name) if found else None
    if found is None or op is None or len(op.values) > 1 or op.regions or site.op.operands.count(found) != 1:
        return None
    if view.module.skips or not view.ask(is_only_user, found, site.op):
        return None
    old, start = written_types(view.subject(op))[-1]
    site.change_of(op).edits.append((start, start + len(old), type))
    return value


@ignoring_names
def op_names(region: str) -> list[str]:
    """The names of the ops directly in a region, or in a sequence of ops."""
    return [op.name for op in read_region(region).ops]


@ignoring_names
def all_op_names(region: str) -> list[str]:
    """The names of the ops at any depth in a region, or in a sequence of ops."""
    return [op.name for op in read_region(region).chunk.ops[1:]]


class Inlined(NamedTuple):
    ops: Ops
    yielded: tuple[str, ...]
    names: tuple[tuple[str, str], ...]


@query()
def inline(site: Site, code: Any, values: tuple[str, ...] = (), arguments: tuple[str, ...] | None = None) -> Inlined:
    """A copy of a region, or of a sequence of ops, in which `values` stand for the `arguments`.

    Those are the block's own unless given. The result has `.ops`, without a region's terminator; `.yielded`,
    that terminator's operands; and `.names` for `renamed`. A name changes only if it would clash.
    """
    is_sequence = isinstance(code, tuple)
    site.view.is_repeatable = False
    region = read_region(site.view.with_regions(site.newline.join(["{", *code, "}"]) if is_sequence else code))
    if len(region.labels) > region.has_entry_label or not (is_sequence or region.ops):
        raise Decline("only a region of one block can be inlined")
    parameters = [argument.name for argument in region.arguments] if arguments is None else arguments
    if len(parameters) != len(values):
        raise Decline(f"the region takes {len(parameters)} values, not {len(values)}")
    names = {key(parameter): value for parameter, value in zip(parameters, values, strict=True)}
    inner = region.chunk.ops[1:]
    defined = [value for op in inner for value in op.results]
    declared = [argument for op in inner for each in op.regions for argument in each.arguments]
    # Read by itself, `scf.for %i = %a to %b` may seem to declare `%a` as well.
    defined += [each for each in declared if key(each.name) not in names and not _is_from_outside(site, each.name)]
    stems: dict[str, str] = {}
    for value in defined:
        stem, _, number = value.name.partition("#")
        if stem not in stems:
            real = site.view.real_name(stem).partition("#")[0]
            stems[stem] = site.fresh(real[1:]) if _clashes(site, real) else stem
            site.change.inlined.add(real)
        names[key(value.name)] = key(stems[stem] + (number and "#" + number))
    body = region.ops if is_sequence else region.ops[:-1]
    copied = [rename_values(line, names) for line in lifted(region, 0, len(body), site.newline)]
    yielded = [] if is_sequence else [names.get(key(use.name), use.name) for use in region.ops[-1].operands]
    return Inlined(Ops(copied), tuple(yielded), tuple(names.items()))


def _is_from_outside(site: Site, name: str) -> bool:
    value = site.view.values.get(key(name))
    if value is None:
        return False
    return value.op in (None, site.op, *site.match.linked) or obstacle_to_use(value, site.op) is None


def _clashes(site: Site, name: str) -> bool:
    """Whether `name` occurs outside the regions of the matched ops, or has been inlined already."""
    ops = (site.op, *(op for op, _, _ in site.match.others))
    sources = [region.source for op in ops for region in op.regions]
    spans = [(source.start, source.end) for source in sources if source.chunk is site.view.module.chunk]
    return name in site.change.inlined or site.op.block.region.scope.is_named_outside(name, spans)


@query()
def renamed(site: Site, text: Any, names: tuple[tuple[str, str], ...]) -> Any:
    """Text, or a list of texts, with the names that `inline` gave."""
    if isinstance(text, tuple):
        return type(text)(renamed(site, member, names) for member in text)
    return rename_values(site.view.with_regions(text), dict(names)) if isinstance(text, str) else text
