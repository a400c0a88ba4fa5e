"""What inference has found, beyond the fact of one value."""

from typing import Any

from ....dialects.declarations import dialect_of
from ....dialects.lookup import upstream_text
from ....dialects.table import declaration
from ...facts.dataflow import Solution
from ...facts.inference import Inference
from ...facts.storing import as_read
from ...facts.ties import Tie, Ties
from ...ir.control_flow import is_for_loop, is_loop_or_branch, yields_of
from ...ir.forms import Form
from ...ir.nodes import Op, Value, defining_op, index_of
from ...ir.reader import arguments_of, users_of
from ...rewrite.context import Context
from ...rewrite.site import Site
from ..functions import query


def _inference(context: Context) -> Inference:
    facts = context.facts
    assert isinstance(facts, Inference)
    return facts


def _solution(context: Context, op: Op, fact: str) -> Solution:
    inference = _inference(context)
    if fact not in inference.solutions:
        raise NameError(f"there is no forward or backward fact `{fact}`")
    return inference.usable(fact, op)


@query()
def is_taught(context: Context, form: Form, fact: str) -> bool:
    """Whether the matched op is undeclared, in a dialect that is not built in but has a rule that infers `fact`."""
    dialect = dialect_of(form.name)
    if not dialect or upstream_text(dialect) or declaration(form.name).syntax:
        return False
    names = [name for index in _inference(context).rules.get(fact, ()) for name in index.op_names()]
    return dialect in map(dialect_of, names)


@query()
def unknowns(site: Site, fact: str) -> Any:
    """For a linked fact: `[number, text]` for each unknown of the matched op that is linked to a text.

    If a `skip` comment exempts the op, just a text that says so.
    """
    return as_read(site.view.ask(_inference(site.context).links(fact).unknowns, site.op), site.view)


@query(gives_facts=True)
def stated(context: Context, fact: str, value: Value) -> Any:
    """For a linked fact: the list that the definition of a value gives it, or none."""
    return _inference(context).links(fact).stated(value)


@query(gives_facts=True)
def yielded(context: Context, op: Op, result: Value, fact: str) -> Any:
    """The fact of what a result of an `scf` branch comes from: the first value given for it that has one."""
    facts = _solution(context, op, fact).values
    pending, seen = [result], set()
    # In a chain of branches, each leads through all before it. Facts that are still being inferred may change.
    known: dict[Value, Any] = {} if _inference(context).is_running else context.memo.setdefault((yielded, fact), {})
    while pending and result not in known:
        value = pending.pop()
        if value in seen or known.get(value, True) is None:
            continue
        seen.add(value)
        definer = defining_op(value)
        branch = definer if is_loop_or_branch(definer) and not arguments_of(definer.regions[0]) else None
        if value in known or (branch is None and value in facts):
            known[result] = known[value] if value in known else facts[value]
        given = [end.operands[index_of(value) :][:1] for end in yields_of(branch)] if branch else []
        pending += [each[0] for each in reversed(given) if each]
    return known.setdefault(result, None)


@query(gives_facts=True)
def untraced(context: Context, op: Op, value: Value, fact: str) -> Any:
    """The fact of a value, for a rule that decides for itself: `--explain` traces nothing back through it."""
    return _solution(context, op, fact).values.get(value)


@query(gives_facts=True)
def carried(context: Context, op: Op, result: Value, fact: str) -> Any:
    """The fact of the region argument that a result of a loop is the last value of, or none."""
    facts, loop = _solution(context, op, fact).values, defining_op(result)
    if not is_loop_or_branch(loop) or loop.form.info.flow == "branch":
        return None
    ends = yields_of(loop)[:1]
    passed = arguments_of(loop.regions[0]) if is_for_loop(loop) or not ends else ends[0].operands
    return next((facts.get(each) for each in passed[1 + index_of(result) :][:1]), None)


@query()
def tied(site: Site, value: str, fact: str, plain: tuple[str, ...], movers: tuple[str, ...]) -> Tie:
    """Of the values that must have one type with `value`: the first `.fact`, and any `.obstacle` to a new type.

    Loops, branches and the ops `movers` tie types. The ops `plain` are known to tie none.
    """
    tie = site.view.ask(_tie, site.context, site.op, site.value(value), (fact, plain, movers))
    return tie._replace(fact=as_read(tie.fact, site.view))


def _tie(context: Context, op: Op, value: Value, wanted: tuple[str, tuple[str, ...], tuple[str, ...]]) -> Tie:
    fact, plain, movers = wanted
    facts = _solution(context, op, fact).values
    ties = context.remembered(Ties, context, plain, movers)
    return Tie(next((facts[each] for each in ties.group(value) if each in facts), None), ties.obstacle(value))


@query(gives_facts=True)
def demands(context: Context, op: Op, fact: str) -> tuple[Any, ...]:
    """For each operand of the matched op, what the op asks of it, or none."""
    asked = list(_solution(context, op, fact).demands.get(op, ()))
    found = []
    for operand in op.operands:
        index = next((index for index, (value, _) in enumerate(asked) if value is operand), None)
        found.append(None if index is None else asked.pop(index)[1])
    return tuple(found)


@query(gives_facts=True)
def demands_on(context: Context, op: Op, fact: str, value: Value) -> tuple[Any, ...]:
    """What the uses of a value ask of it, in order and without repeats. None stands for nothing."""
    # Each of a value's many users may ask.
    return context.remembered(_demands_on, _solution(context, op, fact), value)


def _demands_on(solution: Solution, value: Value) -> tuple[Any, ...]:
    users = sorted(users_of(value), key=lambda user: user.order)
    asked = ([wanted for each, wanted in solution.demands.get(user, ()) if each is value] or [None] for user in users)
    return tuple(dict.fromkeys([wanted for each in asked for wanted in each]))
