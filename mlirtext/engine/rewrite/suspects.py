"""Checks, once the rules have settled, that each value whose type a rule changed has one type again.

If one rule makes `%r` an `i64`, others may still rewrite its users to take that. Until then `%r` is a *suspect*.
"""

from collections.abc import Callable, Iterator

from ...tuples import NamedTuple
from ..ir.forms import Form
from ..ir.module import Module
from ..ir.names import Scope
from ..ir.nodes import Op, Value
from ..ir.reader import users_of, walk
from ..ir.types import known_type, operand_types, same_type, types_written_in


class Suspect(NamedTuple):
    """A value whose type was changed from `old`, by its definition or by a user.

    `users` has each user's form at that time, to tell later which of them no rule has rewritten.
    """

    value: Value
    old: str
    users: dict[Op, Form]
    is_by_user: bool


# A suspect while its chunk is read again: a key for its function, its name, its old type, and `is_by_user`.
NamedSuspect = tuple[int, str, str, bool]


def disagreeing(module: Module, suspects: list[Suspect], renamed: Callable[[str], str]) -> list[Suspect]:
    """`renamed` gives a type as the renames will leave it."""

    def same(left: str, right: str) -> bool:
        left, right = (renamed(module.aliases.resolve(each)) for each in (left, right))
        return same_type(module, left, right)

    return [each for each in suspects if _disagrees(module, each, same)]


def _disagrees(module: Module, suspect: Suspect, same: Callable[[str, str], bool]) -> bool:
    value, old, earlier, is_by_user = suspect

    def writes(form: Form, type: str) -> bool:
        return any(same(type, each) for each in form.remembered(types_written_in))

    def is_left_behind(user: Op) -> bool:
        form, before = user.form, earlier.get(user)
        if writes(form, old):
            return form is before or not writes(form, actual)
        if before is None or not (form.info.is_declared and before.info.is_declared):
            return False
        # The op's syntax implies the type, as it does `index` for a subscript.
        has_same_types = form.remembered(types_written_in) == before.remembered(types_written_in)
        return has_same_types and not (user.place and writes(form, actual))

    def takes_a_wrong_type(user: Op) -> bool:
        """All its operands count, since the value may have been replaced in its turn."""
        pairs = zip(operand_types(module, user.form), [known_type(module, each) for each in user.operands], strict=True)
        return any(taken and given and same(taken, old) != same(given, old) for taken, given in pairs)

    if any(takes_a_wrong_type(user) for user in earlier if not user.is_erased):
        return True
    # Where no declaration gives an operand's type, the types that the op writes must do.
    known = known_type(module, value)
    actual = known or old
    if same(actual, old):
        unchanged = [user for user, form in earlier.items() if user.form is form and user in users_of(value)]
        return is_by_user and known is not None and any(not writes(user.form, old) for user in unchanged)
    return not is_by_user and any(map(is_left_behind, users_of(value)))


def by_name(module: Module, suspects: list[Suspect], key: Callable[[Scope], int]) -> set[NamedSuspect]:
    resolve = module.aliases.resolve
    return {
        (key(value.op.scope), value.name, resolve(old), is_by_user)
        for value, old, _, is_by_user in suspects
        if value.op and not value.op.is_erased
    }


def found_again(module: Module, named: set[NamedSuspect], key: Callable[[Scope], int]) -> Iterator[Suspect]:
    """Which users were rewritten is no longer known, so those that do not write the value's type count as not."""
    wanted: dict[tuple[int, str], list[NamedSuspect]] = {}
    for each in named:
        wanted.setdefault(each[:2], []).append(each)
    for op in walk([module.body]):
        for value in (op.values[index] for index in op.form.definitions):
            for _, _, old, is_by_user in wanted.get((key(op.scope), value.name), ()):
                actual = known_type(module, value) or old
                users = {
                    user: user.form
                    for user in users_of(value)
                    if not any(same_type(module, actual, type) for type in user.form.remembered(types_written_in))
                }
                yield Suspect(value, old, users, is_by_user)
