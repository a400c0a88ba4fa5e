"""New names, and copies of regions."""

from typing import Any, NamedTuple

from ....syntax.skeleton import read_region
from ....syntax.values import key, rename_values
from ...errors import Decline
from ...rewrite.site import Site
from ...rewrite.spelling import Ops, lifted
from ..functions import function, plain, query


@query
def fresh(site: Site, stem: str, *identity: Any) -> str:
    """A new value name. Within one rewrite, equal further arguments give the same name again."""
    return site.fresh(stem, identity)


@function
def op_names(region: str) -> list[str]:
    """The names of the ops directly in a region, or in a sequence of ops."""
    return [op.name for op in read_region(region).ops]


@function
def all_op_names(region: str) -> list[str]:
    """The names of the ops at any depth in a region, or in a sequence of ops."""
    return [op.name for op in read_region(region).chunk.ops[1:]]


class Inlined(NamedTuple):
    ops: Ops
    yielded: tuple[str, ...]
    names: tuple[tuple[str, str], ...]


@query
def inline(site: Site, code: Any, values: tuple[str, ...] = (), arguments: tuple[str, ...] | None = None) -> Inlined:
    """A copy of a region, or of a sequence of ops, in which `values` stand for the `arguments`.

    Those are the block's own unless given. The result has `.ops`, without a region's terminator; `.yielded`,
    that terminator's operands; and `.names` for `renamed`. A name changes only if it would clash.
    """
    is_sequence = isinstance(code, tuple)
    region = read_region(site.newline.join(["{", *code, "}"]) if is_sequence else code)
    if len(region.labels) > region.has_entry_label or not (is_sequence or region.ops):
        raise Decline("only a region of one block can be inlined")
    parameters = [argument.name for argument in region.arguments] if arguments is None else arguments
    if len(parameters) != len(values):
        raise Decline(f"the region takes {len(parameters)} values, not {len(values)}")
    names = {key(parameter): value for parameter, value in zip(parameters, values, strict=True)}
    inner = region.chunk.ops[1:]
    defined = [value for op in inner for value in op.results]
    defined += [argument for op in inner for each in op.regions for argument in each.arguments]
    stems: dict[str, str] = {}
    for value in defined:
        stem, _, number = value.name.partition("#")
        if stem not in stems:
            stems[stem] = site.fresh(stem[1:]) if _clashes(site, stem) else stem
            site.change.names.add(stems[stem])
        names[key(value.name)] = key(stems[stem] + (number and "#" + number))
    body = region.ops if is_sequence else region.ops[:-1]
    copied = [rename_values(line, names) for line in lifted(region, 0, len(body), site.op)]
    yielded = [] if is_sequence else [names.get(key(use.name), use.name) for use in region.ops[-1].operands]
    return Inlined(Ops(copied), tuple(yielded), tuple(names.items()))


def _clashes(site: Site, name: str) -> bool:
    """Whether `name` occurs outside the regions of the matched ops, or has been inlined already."""
    scope = site.around.scopes.of(site.op.region)
    if name in site.change.names or scope.is_written(name):
        return True
    subjects = (site.match.subject, *(subject for subject, _ in site.match.others))
    regions = [region for subject in subjects if subject.op for region in subject.op.regions]
    found = scope.mentions(name)
    offsets = found[:1] + found[-1:]
    return not any(all(region.start < offset < region.end for offset in offsets) for region in regions)


@plain
def renamed(text: Any, names: tuple[tuple[str, str], ...]) -> Any:
    """Text, or a list of texts, with the names that `inline` gave."""
    if isinstance(text, tuple):
        return type(text)(renamed(member, names) for member in text)
    return rename_values(text, dict(names)) if isinstance(text, str) else text
