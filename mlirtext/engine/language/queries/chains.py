"""The ops at the ends of a chain of views, such as reshapes and casts."""

from functools import lru_cache
from typing import Any

from ...errors import Decline
from ...ir.nodes import UNREAD, Op, Value, defining_op, index_of, names_around, region_of
from ...ir.reader import last_op, users_of
from ...match.names import is_listed
from ...rewrite.context import Context
from ...rewrite.site import Site
from ..functions import function, query

Names = tuple[str, ...]
_IS_EXPECTED, _IS_VIEW, _IS_UPDATE = "expected", "view", "update"


class _Roles(dict[str, str | None]):
    """What an op of each name is to a search. As part of a guard it is compared by identity."""

    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__

    def __init__(self, expected: Names, views: Names, updates: Names) -> None:
        self._lists = ((_IS_VIEW, views), (_IS_UPDATE, updates), (_IS_EXPECTED, expected))

    def __missing__(self, name: str) -> str | None:
        role = self[name] = next((role for role, names in self._lists if is_among(name, names)), None)
        return role


_roles = lru_cache(maxsize=256)(_Roles)


def _places(site: Site, values: Names) -> tuple[int, ...]:
    own, found = site.op.values, [site.view.find_value(name, site.op) for name in values]
    if not all(value in own for value in found):
        raise Decline("the values must be those of the matched op")
    return tuple([place for place, value in enumerate(own) if value in found])


@query()
def unexpected_source(site: Site, values: Names, expected: Names, views: Names = (), updates: Names = ()) -> str | None:
    """The name of an op, not among `expected`, that one of the matched op's `values` comes from; or none.

    A result of one of the `views` comes from its first operand, and the results of `updates` from their last ones.
    An argument comes from the op whose region it enters. A final `*` in a name stands for any ending.
    """
    roles = _roles(expected, views, updates)
    return site.view.ask(_unexpected_source, site.op, (site.context, roles, _places(site, values)))


def _unexpected_source(op: Op, search: tuple[Context, _Roles, tuple[int, ...]]) -> str | None:
    context, roles, places = search
    for place in places:
        found = _step_back(op.values[place], roles)
        if found.__class__ is Value:
            found = _step_back(found, roles)
        if found.__class__ is Value:
            found = _end_of_chain(found, roles, context.memo.setdefault((roles,), {}))
        if found:
            return found  # type: ignore[no-any-return]
    return None


def _step_back(value: Value, roles: _Roles) -> Any:
    """The value that this one comes from; or else the name of its op if that is unexpected, or None."""
    source = value.op
    if source is None:
        return None
    form = source.form
    if form.arguments and not defining_op(value):
        owner = (region := region_of(value)) and region.op
        return owner.name if owner and not owner.form.is_function and roles[owner.name] is not _IS_EXPECTED else None
    role = roles[form.name]
    if role is _IS_EXPECTED:
        return None
    if role is None or len(form.operands) < len(form.results):
        return form.name
    from_end = -1 if len(form.results) == 1 else index_of(value) - len(form.results)
    return source.values[form.operands[0 if role is _IS_VIEW else from_end]]


def _end_of_chain(found: Any, roles: _Roles, ends: dict[Value, str | None]) -> str | None:
    """Each op of a long chain may ask, so `ends` keeps the answers."""
    chain = []
    while found.__class__ is Value and found not in ends:
        # In a graph region, the chain may be a circle.
        ends[found] = None
        chain.append(found)
        found = _step_back(found, roles)
    name: str | None = ends.get(found, found)
    ends.update(dict.fromkeys(chain, name))
    return name


@query()
def unexpected_user(site: Site, values: Names, expected: Names, views: Names = ()) -> str | None:
    """The name of an op, not among `expected`, that uses one of the matched op's `values` or a view of one; or none."""
    return site.view.ask(_unexpected_user, site.op, (_roles(expected, views, ()), _places(site, values)))


def _unexpected_user(op: Op, search: tuple[_Roles, tuple[int, ...]]) -> str | None:
    roles, places = search
    pending: list[Value] = [op.values[place] for place in places]
    for value in pending:
        for user in users_of(value):
            role = roles[user.form.name]
            if role is None:
                return user.form.name
            if role is _IS_VIEW:
                pending += [result for result in user.results if result not in pending]
    return None


@query()
def is_used_by(site: Site, values: Names, names: Names, views: Names = ()) -> bool:
    """Whether an op among `names` uses one of the matched op's `values`, or a view of one."""
    return site.view.ask(_is_used_by, site.op, (_roles(names, views, ()), _places(site, values)))


def _is_used_by(op: Op, search: tuple[_Roles, tuple[int, ...]]) -> bool:
    roles, places = search
    pending: list[Value] = [op.values[place] for place in places]
    for value in pending:
        for user in users_of(value) if UNREAD in value.users else value.users:
            role = roles[user.form.name]
            if role is _IS_EXPECTED:
                return True
            if role is _IS_VIEW:
                pending += [result for result in user.results if result not in pending]
    return False


@function
def is_among(name: str, names: Names) -> bool:
    """Whether an op's name is in a list, in which a final `*` stands for any ending."""
    return is_listed(name, names)


@query()
def ancestors_of(value: Value) -> Names:
    """The names of the ops around the definition of a value, innermost first."""
    region = region_of(value)
    return names_around(region) if region else ()


@query(gives_values=True)
def returned(op: Op) -> list[Value]:
    """The operands of the last op in the matched op's first region."""
    last = last_op(op.regions[0]) if op.regions else None
    return last.operands if last else []
