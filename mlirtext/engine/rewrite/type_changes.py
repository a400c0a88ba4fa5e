"""The gate's check of types: a value must have the same type where it is defined and where it is used.

A rule may change the type at one end, since another rule may change it at the other. So such a change is noted, and
judged when no rule applies any more. If the ends then disagree, the rules run again with such changes declined.
"""

from collections.abc import Iterator
from functools import partial

from ...dialects.custom_forms import operands_with_written_type
from ...syntax.fields import signature_of
from ...syntax.regex import regex
from ...tuples import NamedTuple
from ..errors import Decline
from ..ir.forms import Form, sample
from ..ir.module import Module
from ..ir.nodes import Op, Value
from ..ir.reader import users_of
from ..ir.types import known_type, known_type_in, operand_types, same_type, types_written_in
from .draft import OWN_RANK, NewOp
from .gate import Gate

_dialect_types = regex(r"![\w.]++").findall
_type_words = regex(r"[\w!#.?*]++").findall


class TypeChange(NamedTuple):
    """`value` had the type `old`. With a `user`, that op now takes it as one of `new`. Otherwise it now has that."""

    value: Value
    old: str
    new: list[str]
    user: NewOp | None = None


def type_changes(gate: Gate, *, must_keep: bool) -> list[TypeChange]:
    """Declines if an op is given a value of the wrong type, or with `must_keep` if there is any change."""
    if gate.rule.migration and _is_respelling(gate):
        return []
    changes = [*_changed_definitions(gate), *(each for new in gate.draft.new_ops for each in _changed_uses(gate, new))]
    if gate.rule.migration:
        # A migration may give a dialect's type other parameters op by op, and report the ops that it cannot do.
        changes = [each for each in changes if not _keeps_dialect_type(gate.module, each)]
    if changes and must_keep:
        name = gate.view.name_of(changes[0].value)
        raise Decline(f"`{name}` would be `{changes[0].old}` to one op and have another type in another; use `retype`")
    return changes


def _is_respelling(gate: Gate) -> bool:
    """Whether the root keeps its name, operands and types. Its declaration fits only one of its two spellings."""
    root, new_ops = gate.draft.root, gate.draft.new_ops
    if len(new_ops) != 1 or new_ops[0].anchor is not root or gate.replacements:
        return False
    new = new_ops[0].op
    old_types, new_types = (set(_type_words(" ".join(op.form.remembered(types_written_in)))) for op in (root, new))
    has_same_operands = {gate.draft.real.get(each, each) for each in new.operands} == set(root.operands)
    return new.form.name == root.name and has_same_operands and old_types == new_types


def _keeps_dialect_type(module: Module, change: TypeChange) -> bool:
    old, *new = [_dialect_types(module.aliases.resolve(each)) for each in (change.old, *change.new)]
    return bool(old) and any(each[:1] == old[:1] for each in new)


def _type_in_draft(gate: Gate, value: Value) -> str | None:
    """The type that a value has after the change."""
    if (definer := gate.definers.get(value)) is None:
        return _known_type(gate, value)
    return known_type_in(gate.module, definer.op.form, gate.definition_indexes[value])


def _known_type(gate: Gate, value: Value) -> str | None:
    # The form of the op that defines it says the type, and the forms of the matched ops are guarded already.
    is_matched = value.op in gate.view.known
    return known_type(gate.module, value) if is_matched else gate.view.ask(known_type, gate.module, value)


def _changed_definitions(gate: Gate) -> Iterator[TypeChange]:
    kept = {value: value for value in gate.definers if value.op in gate.removed}
    for old, new in (kept | gate.replacements).items():
        was = _known_type(gate, old)
        now = was and _type_in_draft(gate, new)
        if not (was and now) or same_type(gate.module, was, now) or (old is new and _is_followed(gate, old, now)):
            continue
        if gate.view.ask(_is_used, old):
            yield TypeChange(old, was, [now])


def _is_followed(gate: Gate, value: Value, type: str) -> bool:
    """Whether the root is the only user of a value, and the change gives it that type there too."""
    root = gate.draft.root
    forms = [new.op.form for new in gate.draft.new_ops if new.anchor is root and new.rank == OWN_RANK]
    is_written = value in root.operands and any(type in form.remembered(types_written_in) for form in forms)
    return is_written and gate.view.ask(is_only_user, value, root)


def is_only_user(value: Value, op: Op) -> bool:
    users = users_of(value)
    return len(users) == 1 and op in users


def _is_used(value: Value) -> bool:
    return bool(users_of(value))


def _changed_uses(gate: Gate, new: NewOp) -> Iterator[TypeChange]:
    form, old, same = new.op.form, new.anchor, partial(same_type, gate.module)
    is_edited = new.rank == OWN_RANK and form.name == old.name and len(form.operands) == len(old.form.operands)
    # A migration may write the syntax of another release than the declaration's.
    is_declared = form.info.is_declared and not gate.rule.migration
    if not form.operands or not (is_edited or is_declared or form.is_generic or operands_with_written_type(form.name)):
        return
    # Reading the types in a text is slow, and a declaration often makes it needless.
    written, was_written = (partial(each.remembered, types_written_in) for each in (form, old.form))
    old_operands = old.operands
    declared = operand_types(gate.module, form) if is_declared and not form.is_generic else None
    for number, stand_in in enumerate(new.op.operands):
        value = gate.draft.real.get(stand_in, stand_in)
        was = old_operands[number] if is_edited else None
        if (value is was and written() == was_written()) or not (actual := _type_in_draft(gate, value)):
            continue
        may_be_mended = value in old_operands and value not in gate.definers
        if form.is_generic:
            fits = all(same(actual, each) for each in form.remembered(_generic_operand_types)[number : number + 1])
        elif declared and (taken := declared[number]):
            fits = same(actual, taken)
        elif was and form.pieces == old.form.pieces and (before := _known_type(gate, was)):
            # The same text takes the same types, whatever other rules may do.
            fits, may_be_mended = same(actual, before), False
        elif actual in written() or any(same(actual, each) for each in written()):
            fits = True
        elif was is None:
            fits = number not in operands_with_written_type(form.name)
        else:
            before = _known_type(gate, was)
            was_stated = before and any(same(before, each) for each in was_written())
            is_respelled = old.form.is_generic or len(written()) != len(was_written())
            fits = not before or is_respelled or (same(before, actual) and not was_stated)
        if not fits and may_be_mended:
            yield TypeChange(value, actual, written(), new)
        elif not fits:
            raise Decline(f"`{form.name}` would take `{gate.view.name_of(value)}` for another type than `{actual}`")


def _generic_operand_types(form: Form) -> list[str]:
    types = [spelling for spelling, _ in signature_of(sample(form))[0]]
    return types if len(types) == len(form.operands) else []
