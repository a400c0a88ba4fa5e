"""The functions through which rules ask about an op's values, whatever its form, and about facts."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from ..syntax.attributes import parse_entry
from ..syntax.symbols import has_callers as _has_callers
from ..syntax.tokens import inside, is_group, items, spelled, split_items
from ..syntax.tree import Op
from ..syntax.values import Value, defines_symbol, key, rename_values
from .annotations import Skips
from .errors import Decline
from .flow import is_carrier, targets, terminators
from .functions import query
from .site import Site
from .stated import stated_type as _stated_type
from .stated import written_types
from .ties import Tie, Ties
from .user_regex import is_found
from .writing import Ops, newline_at, reindented, spell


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
def yielded(site: Site, result: str, fact: str) -> Any:
    """The fact of what a result of an `scf` branch comes from: the first value given for it that has one."""
    scopes, facts = site.around.scopes, site.around.inference.usable(_declared(site, fact), site.op).values
    pending, seen = [site.value(result)], set()
    # In a chain of branches, each leads through all before it. Facts that are still being inferred may change.
    known = {} if site.around.inference.is_running else scopes.remembered((yielded, fact), scopes.chunk.ops[0], _table)
    first = pending[0]
    while pending and first not in known:
        value = pending.pop()
        if value in seen or known.get(value, True) is None:
            continue
        seen.add(value)
        branch = value.op if is_carrier(value.op) and not value.op.regions[0].arguments else None
        if value in known or (branch is None and value in facts):
            known[first] = known[value] if value in known else facts[value]
        given = [scopes.operands(end)[value.index :][:1] for end in terminators(branch)] if branch else []
        pending += [each[0] for each in reversed(given) if each and each[0]]
    return known.setdefault(first, None)


def _table(*_: object) -> dict[Value, Any]:
    return {}


@query
def untraced(site: Site, value: str, fact: str) -> Any:
    """The fact of a value, for a rule that decides for itself: `--explain` traces nothing back through it."""
    return site.around.inference.usable(_declared(site, fact), site.op).values.get(site.value(value))


@query
def carried(site: Site, result: str, fact: str) -> Any:
    """The fact of the region argument that a result of a loop is the last value of, or none."""
    facts, value = site.around.inference.usable(_declared(site, fact), site.op).values, site.value(result)
    loop = value.op
    if not is_carrier(loop) or not loop.name.endswith((".for", ".while")):
        return None
    ends = terminators(loop)[:1]
    passed = site.around.scopes.operands(ends[0]) if loop.name == "scf.while" and ends else loop.regions[0].arguments
    return next((facts.get(each) for each in passed[1 + value.index :][:1] if each), None)


@query
def tied(site: Site, value: str, fact: str, plain: tuple[str, ...], movers: tuple[str, ...]) -> Tie:
    """Of the values that must have one type with `value`: the first `.fact`, and any `.obstacle` to a new type.

    Loops, branches and the ops `movers` tie types. The ops `plain` are known to tie none.
    """
    scopes, found = site.around.scopes, site.value(value)
    facts, whole_text = site.around.inference.usable(_declared(site, fact), site.op).values, site.around.whole_text
    ties, skips = scopes.remembered(
        (Ties, plain, movers), scopes.chunk.ops[0], lambda *_: (Ties(scopes, plain, movers), Skips(scopes.chunk))
    )
    first = next((facts[each] for each in ties.group(found) if each in facts), None)
    return Tie(first, ties.obstacle(found, whole_text, skips.cover_any if skips else None))


@lru_cache(maxsize=4)
def _matches_any(text: str, patterns: tuple[str, ...]) -> bool:
    return any(is_found(pattern, text) for pattern in patterns)


@query
def chunk_matches(site: Site, patterns: tuple[str, ...]) -> bool:
    """Whether any of these regular expressions is found in the chunk, comments included."""
    return _matches_any(site.around.whole_text, patterns)


@query
def invariant(site: Site, value: str) -> str:
    """The value outside the loops that pass `value` on unchanged; `value` itself if there is none."""
    scopes, found = site.around.scopes, site.value(value)
    while (loop := found.op or found.region.op) and is_carrier(loop) and loop.name.endswith(".for"):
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
def attribute(site: Site, value: str, name: str) -> str | None:
    """The attribute `name` of the op that defines a value, or none."""
    op = site.value(value).op
    return op.attributes.get(name) if op else None


@query
def is_pure(site: Site, value: str, at_most: int | None = None) -> bool:
    """Whether a value is the one result of a pure op without regions, as are all that it is computed from.

    With `at_most`, writing it out with an op for each use must also take no more ops than that.
    """
    scopes, rules = site.around.scopes, site.around.inference.rules
    pending: list[Value | None] = [site.value(value)]
    seen, count = set(), 0
    while pending:
        op = found.op if (found := pending.pop()) else None
        count += 1
        if op is None or op.regions or len(op.results) != 1 or not rules.is_pure(op.name) or count > (at_most or count):
            return False
        if at_most or op not in seen:
            seen.add(op)
            pending += scopes.operands(op)
    return True


@query
def has_callers(site: Site) -> bool:
    """Whether the chunk refers to the function that the matched op is, or is in."""
    function = next(filter(defines_symbol, (site.op, *site.op.ancestors())), None)
    return function is not None and _has_callers(function, site.around.whole_text)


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
                edits.append((run[0][1], len(spelled(text, run)), wanted.pop(run[0][0])))
    if wanted:
        raise Decline(f"`{op.name}` has no `{next(iter(wanted))}` to replace")
    if type is not None:
        old, start = written_types(op, site.around.scopes)[-1]
        edits.append((start - op.start, len(old), spell(type)))
    for start, length, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[start + length :]
    copy = rename_values(text, {key(op.results[0].name): name}).replace(f"{name}:1", name, 1)
    return Ops([reindented(copy, newline_at(op.region.chunk.text, op.start), site.newline)])


@query
def demands(site: Site, fact: str) -> tuple[Any, ...]:
    """For each operand of the matched op, what the op asks of it, or none."""
    asked = list(site.around.inference.usable(_declared(site, fact), site.op).demands.get(site.op, ()))
    found = []
    for operand in site.around.scopes.operands(site.op):
        index = next((index for index, (value, _) in enumerate(asked) if value is operand), None)
        found.append(None if index is None else asked.pop(index)[1])
    return tuple(found)


@query
def demands_on(site: Site, fact: str, value: str) -> tuple[Any, ...]:
    """What the uses of a value ask of it, in order and without repeats. None stands for nothing."""
    scopes, found = site.around.scopes, site.value(value)
    solution = site.around.inference.usable(_declared(site, fact), site.op)

    def answer(*_: object) -> tuple[Any, ...]:
        asked = (solution.demands.get(use.op, ()) for use in scopes.uses(found))
        return tuple(dict.fromkeys([wanted for pairs in asked for wanted in _asked_of(found, pairs)]))

    # Each of a value's many users may ask.
    remembered: tuple[Any, ...] = scopes.remembered((fact, found), scopes.chunk.ops[0], answer)
    return remembered


def _asked_of(value: Value, pairs: Sequence[tuple[Value, Any]]) -> list[Any]:
    return [wanted for each, wanted in pairs if each is value] or [None]


def _declared(site: Site, fact: str) -> str:
    if fact not in site.around.inference.rules.facts:
        raise NameError(f"there is no fact `{fact}`")
    return fact


@query
def stage(site: Site) -> str:
    """The name of the stage that is running."""
    return site.around.stage


@query
def attributes(site: Site) -> tuple[str, ...]:
    """The entries of all the matched op's dictionaries, wherever they stand."""
    has_any = site.op.regions or "{" in site.match.subject.key or "#" in site.match.subject.key
    return tuple([f"{name} = {value}" for name, value in site.op.attributes.items()]) if has_any else ()


@query
def used_by(site: Site, value: str) -> tuple[str, ...]:
    """The name of the op of each use of a value."""
    return tuple([use.op.name for use in site.around.scopes.uses(site.value(value))])


@query
def has_regions(site: Site) -> bool:
    """Whether the matched op has a region."""
    return bool(site.op.regions)


@query
def is_generic(site: Site) -> bool:
    """Whether the matched op is in the generic form."""
    return site.op.is_generic


@query
def has_op(site: Site, name: str) -> bool:
    """Whether an op of this name is anywhere inside the matched one. A final `*` stands for any ending."""
    return _has_op(name, site.op)


@query
def function_has_op(site: Site, name: str) -> bool:
    """As `has_op`, for the function around the matched op, or else for the chunk."""
    function = next(filter(defines_symbol, site.op.ancestors()), None)
    if function is None:
        return name.removesuffix("*") in site.around.whole_text
    return bool(site.around.scopes.remembered(name, function, _has_op))


def _has_op(name: str, op: Op) -> bool:
    stem = name.removesuffix("*")
    if op.region.chunk.text.find(stem, op.start, op.end) < 0:
        return False
    return any(
        inner is not op and (inner.name == name or (stem != name and inner.name.startswith(stem)))
        for inner in op.walk()
    )
