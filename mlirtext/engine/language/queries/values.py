"""Where values come from, what uses them, and what they are."""

from typing import Any

from ....syntax.attributes import is_integer, parse_attribute
from ....syntax.fields import own_items
from ....syntax.regex import regex
from ....syntax.tokens import spelled
from ....syntax.tree import Value
from ...errors import Decline
from ...rewrite.site import Site
from ...rewrite.spelling import spell
from ..functions import query

# How nearly every integer constant is written, which spares reading its op.
_integer_constant = regex(r"%[\w$.\-]++ = [\w.]+[Cc]onstant (-?+[0-9]{1,20}+) : (?:i[0-9]++|index)").fullmatch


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


@query
def used_by(site: Site, value: str) -> tuple[str, ...]:
    """The name of the op of each use of a value."""
    scopes = site.around.scopes
    return scopes.remembered(
        used_by, site.value(value), lambda _, each: tuple([use.op.name for use in scopes.uses(each)])
    )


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
