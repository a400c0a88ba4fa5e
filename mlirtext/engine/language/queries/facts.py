"""What inference has found, beyond the fact of one value."""

from collections.abc import Sequence
from typing import Any

from ....syntax.tree import Value
from ...facts.dataflow import Solution
from ...facts.ties import Tie, Ties
from ...ir.control_flow import WHILE, is_carrier, is_for_loop, terminators
from ...ir.skips import Skips
from ...rewrite.site import Site
from ..functions import query


@query
def yielded(site: Site, result: str, fact: str) -> Any:
    """The fact of what a result of an `scf` branch comes from: the first value given for it that has one."""
    scopes, facts = site.around.scopes, _solution(site, fact).values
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
    return _solution(site, fact).values.get(site.value(value))


@query
def carried(site: Site, result: str, fact: str) -> Any:
    """The fact of the region argument that a result of a loop is the last value of, or none."""
    facts, value = _solution(site, fact).values, site.value(result)
    loop = value.op
    if not is_carrier(loop) or not (is_for_loop(loop) or loop.name == WHILE):
        return None
    ends = terminators(loop)[:1]
    passed = site.around.scopes.operands(ends[0]) if loop.name == WHILE and ends else loop.regions[0].arguments
    return next((facts.get(each) for each in passed[1 + value.index :][:1] if each), None)


@query
def tied(site: Site, value: str, fact: str, plain: tuple[str, ...], movers: tuple[str, ...]) -> Tie:
    """Of the values that must have one type with `value`: the first `.fact`, and any `.obstacle` to a new type.

    Loops, branches and the ops `movers` tie types. The ops `plain` are known to tie none.
    """
    scopes, found = site.around.scopes, site.value(value)
    facts, whole_text = _solution(site, fact).values, site.around.whole_text
    ties, skips = scopes.remembered(
        (Ties, plain, movers), scopes.chunk.ops[0], lambda *_: (Ties(scopes, plain, movers), Skips(scopes.chunk))
    )
    first = next((facts[each] for each in ties.group(found) if each in facts), None)
    return Tie(first, ties.obstacle(found, whole_text, skips.cover_any if skips else None))


@query
def demands(site: Site, fact: str) -> tuple[Any, ...]:
    """For each operand of the matched op, what the op asks of it, or none."""
    asked = list(_solution(site, fact).demands.get(site.op, ()))
    found = []
    for operand in site.around.scopes.operands(site.op):
        index = next((index for index, (value, _) in enumerate(asked) if value is operand), None)
        found.append(None if index is None else asked.pop(index)[1])
    return tuple(found)


@query
def demands_on(site: Site, fact: str, value: str) -> tuple[Any, ...]:
    """What the uses of a value ask of it, in order and without repeats. None stands for nothing."""
    scopes, found = site.around.scopes, site.value(value)
    solution = _solution(site, fact)

    def answer(*_: object) -> tuple[Any, ...]:
        asked = (solution.demands.get(use.op, ()) for use in scopes.uses(found))
        return tuple(dict.fromkeys([wanted for pairs in asked for wanted in _asked_of(found, pairs)]))

    # Each of a value's many users may ask.
    return scopes.remembered((demands_on, fact), found, answer)


def _asked_of(value: Value, pairs: Sequence[tuple[Value, Any]]) -> list[Any]:
    return [wanted for each, wanted in pairs if each is value] or [None]


def _solution(site: Site, fact: str) -> Solution:
    inference = site.around.inference
    if fact not in inference.rules.facts:
        raise NameError(f"there is no fact `{fact}`")
    return inference.usable(fact, site.op)
