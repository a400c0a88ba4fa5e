"""Chooses the final names of the values that a change defines, so that none hides or repeats another."""

from collections.abc import Iterator

from ...syntax.values import key
from ..ir.dominance import obstacle_to_use
from ..ir.forms import LABEL
from ..ir.names import Scope
from ..ir.nodes import CHANGED, Op, Region, Value, region_of
from ..ir.reader import lookup, users_of, walk
from .draft import Draft, NewOp
from .gate import Gate


def give_names(gate: Gate) -> None:
    """A fresh value takes the next name with its stem. A copied value keeps its name unless that clashes."""
    draft, view = gate.draft, gate.view
    scope = draft.root.block.region.scope
    inner = _scopes_entered(draft) - {scope} if draft.root.regions else set()

    def take(stem: str) -> str:
        name = scope.take(stem)
        while inner and any(each.has_given(name) or name in each.nested for each in inner):
            name = scope.take(stem)
        for each in inner:
            each.given.add(name)
        return name

    given = {}
    for value, stem in draft.change.fresh.items():
        given[value.name] = value.name = take(stem)
    # A replay takes names in the root's scope alone.
    view.is_repeatable &= not (given and (inner or draft.root.form.is_function))
    nested = [(value, new) for new in draft.new_ops if new.op.regions for value in _defined_in(draft.own_regions(new))]
    if not gate.new_values and not nested:
        return
    view.is_repeatable = False

    def another(name: str) -> str:
        return take("v" if name[1].isdigit() or name[1] == "-" else name[1:])

    gone = [(each.source.start, each.source.end) for each in draft.dropped if each.source.chunk is gate.module.chunk]
    for value in gate.new_values:
        stem = value.name.partition("#")[0]
        if stem not in given:
            real = view.real_name(stem).partition("#")[0]
            is_taken = scope.is_named_outside(real, gone) or any(each.has_given(real) for each in inner)
            given[stem] = another(real) if is_taken else real
            for each in (scope, *inner):
                each.given.add(given[stem])
        _rename(value, given[stem])

    # The regions in which each name is defined. A name outside the new regions counts as defined around them all.
    holders: dict[str, list[Region | None]] = {key(real.name): [None] for real in draft.real.values()}
    stems: dict[tuple[Op | None, str], str] = {}
    for value, new in nested:
        stem, region = value.name.partition("#")[0], region_of(value)
        if (value.op, stem) not in stems:
            name = given.get(stem) if view.values.get(stem) in draft.change.fresh else None
            if name is None:
                name = view.real_name(stem).partition("#")[0]
                is_seen = any(_overlap(region, other) for other in holders.get(name, ()))
                name = another(name) if is_seen or _is_seen_outside(gate, name, new) else name
            stems[value.op, stem] = name
            holders.setdefault(name, []).append(region)
            for each in (scope, *inner):
                each.nested.add(name)
        _rename(value, stems[value.op, stem])


def _scopes_entered(draft: Draft) -> set[Scope]:
    """The scopes that a change may write in. If its root is a function, that has given names of its own."""
    return {scope for op in (draft.root, *draft.change.ops) for scope in (op.scope, op.block.region.scope)}


def _defined_in(regions: list[Region]) -> Iterator[Value]:
    for node in walk(regions):
        yield from node.values if node.form.name == LABEL else [node.values[index] for index in node.form.definitions]


def _overlap(region: Region | None, other: Region | None) -> bool:
    """Whether one is the other or is inside it."""

    def around(inner: Region | None) -> Iterator[Region | None]:
        while inner is not None:
            yield inner
            inner = inner.outer
        yield None

    return region is not None and (other in around(region) or region in around(other))


def _is_seen_outside(gate: Gate, name: str, new: NewOp) -> bool:
    region = new.anchor.block.region
    outer = lookup(region, name)
    is_visible = outer is not None and outer.op not in gate.removed and obstacle_to_use(outer, new.anchor) is None
    return (is_visible or region.scope.has_given(name)) and not new.op.form.info.is_isolated


def _rename(value: Value, stem: str) -> None:
    _, sign, number = value.name.partition("#")
    if value.name != stem + sign + number:
        value.name = stem + sign + number
        for op in (value.op, *users_of(value)):
            if op is not None:
                op.place = CHANGED
