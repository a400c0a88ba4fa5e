"""The functions through which rules ask about the IR around a match."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..syntax.attributes import is_integer, parse_attribute
from ..syntax.fields import own_items
from ..syntax.regex import regex
from ..syntax.skeleton import read_chunk
from ..syntax.tokens import Item, inside, is_group, items, spelled
from ..syntax.tree import Op, Region
from ..syntax.values import key, rename_values
from .errors import Decline
from .functions import function, plain, query
from .scope import Scopes
from .site import Site
from .writing import Ops, lifted, spell

# How nearly every integer constant is written, which spares reading its op.
_integer_constant = regex(r"%[\w$.\-]++ = [\w.]+[Cc]onstant (-?+[0-9]{1,20}+) : (?:i[0-9]++|index)").fullmatch


@query
def fresh(site: Site, stem: str, *identity: Any) -> str:
    """A new value name. Within one rewrite, equal further arguments give the same name again."""
    return site.fresh(stem, identity)


@query
def op_name(site: Site) -> str:
    """The name of the matched op, without quotes."""
    return site.op.name


@query
def declined(site: Site) -> tuple[str, ...]:
    """The reasons of the earlier rules that matched this op and declined, but for empty ones."""
    return tuple(dict.fromkeys(filter(None, site.around.reasons)))


@query
def ancestors(site: Site) -> tuple[str, ...]:
    """The names of the enclosing ops, innermost first."""
    return tuple([op.name for op in site.op.ancestors()])


@query
def inherited(site: Site, name: str) -> str | None:
    """The attribute `name` of the nearest enclosing op that has it, or none."""
    return next(_inherited(site, name), None)


@query
def all_inherited(site: Site, name: str) -> tuple[str, ...]:
    """The attribute `name` of each enclosing op that has it, innermost first."""
    return tuple(_inherited(site, name))


def _inherited(site: Site, name: str) -> Iterator[str]:
    for op in site.op.ancestors():
        attributes = site.around.scopes.remembered("attributes", op, lambda _, each: each.attributes)
        if name in attributes:
            yield attributes[name]


@query
def nearest(site: Site, name: str) -> tuple[str, ...]:
    """Each `name<...>` in the nearest enclosing op that has one, at any depth and through aliases."""
    return _nearest_around(name, site.op, site.around.scopes)


def _nearest_around(name: str, op: Op, scopes: Scopes) -> tuple[str, ...]:
    parent = op.region.op
    return scopes.remembered((_nearest, name), parent, lambda _, each: _nearest(name, each, scopes)) if parent else ()


def _nearest(name: str, op: Op, scopes: Scopes) -> tuple[str, ...]:
    own = [scopes.aliases.resolve(op.region.chunk.code[start:end]) for start, end in op.own_spans()]
    found = [each for text in own if name in text for each in _named(name, items(text, unclosed=True))]
    return tuple(found) or _nearest_around(name, op, scopes)


def _named(name: str, sequence: list[Item]) -> Iterator[str]:
    previous = ""
    for item in sequence:
        if previous == name and is_group(item[0], "<"):
            yield name + item[0]
        elif item[0][0] in "([{<" and name in item[0]:
            yield from _named(name, inside(item))
        previous = item[0]


@query
def use_count(site: Site, value: str) -> int:
    """How many times a value is used."""
    return len(site.around.scopes.uses(site.value(value)))


@query
def is_used(site: Site, value: str) -> bool:
    """Whether anything uses a value."""
    return any(site.around.scopes.each_use(site.value(value)))


@query
def defined_by(site: Site, value: str) -> str | None:
    """The name of the op that defines a value, or none for a block argument."""
    op = site.value(value).op
    return op.name if op else None


@query
def is_new(site: Site, value: str) -> bool:
    """Whether a rule wrote the op that defines a value, earlier in this run."""
    op = site.value(value).op
    return op is not None and site.around.history.origin(op.name_start)[1]


@query
def type_of(site: Site, value: str) -> str:
    """The type of a block argument, or of a result in the generic form. Declines for any other value."""
    found = site.value(value).type
    if found is None:
        raise Decline(f"the text does not state the type of `{value}`")
    return found


@query
def constant(site: Site, value: Any) -> Any:
    """The number that a literal spells, or that a constant op gives a value. Declines if there is none."""
    text = site.aliases.resolve(spell(value))
    if text.startswith("%"):
        op = site.value(value).op
        if op and (simple := _integer_constant(op.region.chunk.text, op.start, op.end)):
            return int(simple[1])
        if op is None or not op.name.lower().endswith("constant") or op.operands:
            raise Decline(f"`{value}` is not a constant")
        written = [item for item in own_items(op)[1:] if item[0][0] != "{"]
        colon = next((index for index, item in enumerate(written) if item[0] in (":", "loc")), len(written))
        text = op.attributes.get("value") or site.aliases.resolve(spelled(op.region.chunk.text, written[:colon]))
        text = text[1:-1] if text.startswith("(") else text
    number = parse_attribute(text) if text else None
    if not isinstance(number, int | float) or (is_integer(text) and "0x" in text and _is_float_op(site, value)):
        raise Decline(f"`{spell(value)}` is not a constant number")
    return number


def _is_float_op(site: Site, value: Any) -> bool:
    """A float may be written as its bits, which are not its value."""
    op = site.value(value).op if spell(value).startswith("%") else None
    return op is not None and any(spelling.startswith(("f", "bf", "tf")) for spelling in op.types)


@query
def is_constant(site: Site, value: Any) -> bool:
    """Whether `constant` would give a number."""
    return constant_or_none(site, value) is not None


@query
def constant_or_none(site: Site, value: Any) -> Any:
    """What `constant` gives, or none where it would decline."""
    try:
        return constant(site, value)
    except Decline:
        return None


def _read_region(text: str) -> Region:
    wrapped = f'"a.b"() ({text if text.startswith("{") else "{" + text + chr(10) + "}"})'
    chunk = read_chunk(wrapped, 0, len(wrapped))
    if chunk.error or len(chunk.body.ops) != 1 or len(chunk.ops[0].regions) != 1:
        raise Decline(f"`{text[:40]}` is not a region or a sequence of ops")
    return chunk.ops[0].regions[0]


@function
def op_names(region: str) -> list[str]:
    """The names of the ops directly in a region, or in a sequence of ops."""
    return [op.name for op in _read_region(region).ops]


@function
def all_op_names(region: str) -> list[str]:
    """The names of the ops at any depth in a region, or in a sequence of ops."""
    return [op.name for op in _read_region(region).chunk.ops[1:]]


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
    region = _read_region(site.newline.join(["{", *code, "}"]) if is_sequence else code)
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
