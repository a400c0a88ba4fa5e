"""Where values come from, what uses them, and what they are."""

from typing import Any

from ....syntax.attributes import is_integer, parse_attribute
from ....syntax.fields import own_items, signature_of
from ....syntax.regex import regex
from ....syntax.tokens import spelled
from ...errors import Decline
from ...ir.forms import Form, sample
from ...ir.module import Module
from ...ir.nodes import Op, Value, defining_op
from ...ir.reader import users_of
from ...ir.types import attributes_in, known_type
from ...rewrite.context import Context
from ...rewrite.site import Site
from ...rewrite.spelling import Float, spell
from ..functions import query

# How nearly every integer constant is written, which spares reading its op.
_integer_constant = regex(r"%s = [\w.]+[Cc]onstant (-?+[0-9]{1,20}+) : (?:i[0-9]++|index)").fullmatch
# Each user of a value may ask about all. With more than this, the answer is kept.
_MANY_USERS = 256


def _uses(value: Value) -> tuple[str, ...]:
    users = sorted(users_of(value), key=lambda user: user.order)
    return tuple([user.form.name for user in users for index in user.form.uses if user.values[index] is value])


def _times_used(user: Op, value: Value) -> int:
    return [user.values[index] for index in user.form.uses].count(value)


@query()
def use_count(context: Context, value: Value) -> int:
    """How many times a value is used."""
    users = users_of(value)
    if len(users) <= _MANY_USERS:
        return sum([_times_used(user, value) for user in users])
    # An op that gains a use goes to the end of the users, so only that end has to be looked at again.
    seen, repeating = context.lasting.setdefault((use_count, value), ({}, set()))
    for user in reversed(users):
        if seen.get(user) is user.values:
            break
        seen[user] = user.values
        if _times_used(user, value) > 1:
            repeating.add(user)
    return len(users) + sum([_times_used(user, value) - 1 for user in repeating if user in users])


@query()
def used_by(context: Context, value: Value) -> tuple[str, ...]:
    """The name of the op of each use of a value."""
    return context.remembered(_uses, value) if len(users_of(value)) > _MANY_USERS else _uses(value)


@query()
def is_used(value: Value) -> bool:
    """Whether anything uses a value."""
    return bool(users_of(value))


@query()
def defined_by(value: Value) -> str | None:
    """The name of the op that defines a value, or none for a block argument."""
    op = defining_op(value)
    return op.form.name if op else None


@query()
def is_new(module: Module, value: Value) -> bool:
    """Whether a rule wrote the op that defines a value, earlier in this run."""
    op = value.op
    return (
        op is not None and (op.is_new or module.is_new(op)) and not (op.form.arguments and defining_op(value) is None)
    )


@query()
def type_of(module: Module, value: Value) -> str:
    """The type of a block argument, or of a result in the generic form. Declines for any other value."""
    op = defining_op(value)
    found = known_type(module, value) if op is None or op.form.is_generic else None
    if found is None:
        raise Decline(f"the text does not state the type of `{value.name}`")
    return module.aliases.resolve(found)


@query()
def constant(site: Site, value: Any) -> Any:
    """The number that a literal spells, or that a constant op gives a value. Declines if there is none."""
    text: str | None = site.view.resolve(spell(value))
    if text and text.startswith("%"):
        text = site.view.ask(_literal_of, site.view.module, site.value(value))
        if text is None:
            raise Decline(f"`{value}` is not a constant")
    number = parse_attribute(text) if text else None
    if not isinstance(number, int | float):
        raise Decline(f"`{spell(value)}` is not a constant number")
    return Float(number, (text or "").partition(":")[0].strip()) if isinstance(number, float) else number


def _literal_of(module: Module, value: Value) -> str | None:
    op = defining_op(value)
    return module.remembered(_literal, op.form) if op else None


def _literal(module: Module, form: Form) -> str | None:
    """The number as a constant op writes it, "" if that is no number, or None for any other op."""
    if not form.name.lower().endswith("constant") or form.operands:
        return None
    if simple := _integer_constant(form.template):
        return simple[1]
    op, resolve = sample(form), module.aliases.resolve
    written = [item for item in own_items(op)[1:] if item[0][0] != "{"]
    colon = next((index for index, item in enumerate(written) if item[0] in (":", "loc")), len(written))
    text = attributes_in(module, form).get("value") or resolve(spelled(op.code, written[:colon]))
    text = text[1:-1] if text.startswith("(") else text
    # A float may be written as its bits, which are not its value.
    is_float = any(resolve(type).startswith(("f", "bf", "tf")) for side in signature_of(op) for type, _ in side)
    return (
        "" if text.startswith("dense") or (is_float and "0x" in text and is_integer(text.partition(":")[0])) else text
    )


@query()
def is_constant(site: Site, value: Any) -> bool:
    """Whether `constant` would give a number."""
    return constant_or_none(site, value) is not None


@query()
def constant_or_none(site: Site, value: Any) -> Any:
    """What `constant` gives, or none where it would decline."""
    try:
        return constant(site, value)
    except Decline:
        return None


@query()
def attribute(module: Module, value: Value, name: str) -> str | None:
    """The entry `name` in the dictionaries or properties of the op that defines a value, or none."""
    op = defining_op(value)
    return attributes_in(module, op.form).get(name) if op else None


@query()
def is_pure(module: Module, value: Value, at_most: int | None = None) -> bool:
    """Whether a value is the one result of a pure op without regions, as are all that it is computed from.

    With `at_most`, writing it out with an op for each use must also take no more ops than that.
    """
    pending = [value]
    seen, count = set(), 0
    while pending:
        op = defining_op(pending.pop())
        count += 1
        if (
            op is None
            or op.regions
            or len(op.form.results) != 1
            or not op.form.info.is_pure
            or count > (at_most or count)
        ):
            return False
        if at_most or op not in seen:
            seen.add(op)
            pending += op.operands
    return True
