"""Turns what a rule states into a fact that holds outside its view, and back."""

from enum import Enum
from typing import Any

from ..ir.nodes import Value
from ..ir.view import View


class _Truth(Enum):
    """Stands for `true` or `false`, which Python takes for 1 and 0 when it compares facts or the answers to guards."""

    FALSE, TRUE = False, True


def stored(fact: Any, view: View) -> Any:
    """A value's name holds in one view only, so the value itself is kept."""
    if fact.__class__ is tuple:
        return tuple([stored(member, view) for member in fact])
    if fact.__class__ is str and "%" in fact:
        view.is_repeatable = False
        return view.find_value(fact, None) or view.with_real_names(fact)
    return _Truth(fact) if fact.__class__ is bool else fact


def as_read(fact: Any, view: View) -> Any:
    """A stored fact, or a list of them, as a rule sees it."""
    if fact.__class__ is tuple:
        return tuple([as_read(member, view) for member in fact])
    if fact.__class__ is Value or (fact.__class__ is str and "%" in fact):
        view.is_repeatable = False
        return view.name_of(fact) if fact.__class__ is Value else fact
    return fact.value if fact.__class__ is _Truth else fact
