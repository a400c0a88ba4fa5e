"""The functions that rules may call, and how a rule's values become their arguments."""

import operator
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import repeat
from types import NoneType, UnionType
from typing import Any, NamedTuple, NewType, TypeVar, Union, get_args, get_origin, get_type_hints

from ...syntax.affine import AffineMap, parse_affine_map
from ...syntax.aliases import Aliases
from ...syntax.attributes import Parametric, parse_attribute, parse_integer, parse_parametric
from ...syntax.diagnostics import PastLimit, Unreadable
from ...syntax.lexicon import OPAQUE
from ...syntax.tokens import split_list, unwrap
from ...syntax.types import ShapedType, parse_shaped_type
from ..errors import Decline, Undecided
from ..rewrite.spelling import Ops, Partial, spell

F = TypeVar("F", bound=Callable[..., Any])
Converter = Callable[[Aliases, Any], Any]

# Text in which a FileCheck directive may have left gaps, for a function that can tell when they matter.
WithGaps = NewType("WithGaps", str)

_CO_VARARGS = 4
_MOST_REMEMBERED = 8192


class Function(NamedTuple):
    """`kind` is "pure" for what `function` registers, "plain" if arguments pass as they are, or "query"."""

    name: str
    call: Callable[..., Any]
    kind: str

    @property
    def module(self) -> str:
        return self.call.__module__

    @property
    def parameters(self) -> tuple[str, ...]:
        code = self.call.__code__
        return code.co_varnames[self.kind == "query" : code.co_argcount]

    @property
    def arity(self) -> tuple[int, int | None]:
        """The least and the greatest number of arguments."""
        count = len(self.parameters)
        is_variadic = self.call.__code__.co_flags & _CO_VARARGS
        return count - len(self.call.__defaults__ or ()), None if is_variadic else count


# By module, and then by name: a rule file sees only the modules that it has asked for.
registry: dict[str, dict[str, Function]] = {}


def _register(call: F, kind: str) -> F:
    name = call.__name__.rstrip("_")
    registry.setdefault(call.__module__, {})[name] = Function(name, call, kind)
    return call


def function(call: F) -> F:
    """Let rules call a function by its name.

    It must depend on its arguments alone, since results are remembered. Each argument is converted to its
    annotation, and text that does not convert declines the rule, as does raising `Decline`.
    """
    return _register(call, "pure")


def plain(call: F) -> F:
    """Register a function that only rearranges its arguments, and so keeps their aliases."""
    return _register(call, "plain")


def query(call: F) -> F:
    """Register a function whose first parameter is the `Site` at which the rule is tried."""
    return _register(call, "query")


@lru_cache(maxsize=1024)
def linked(declared: Function) -> Callable[..., Any]:
    """What a compiled rule calls. A pure function takes the chunk's aliases before its arguments."""
    if declared.kind != "pure":
        return declared.call
    hints = get_type_hints(declared.call)
    names = declared.call.__code__.co_varnames[: len(declared.parameters) + (declared.arity[1] is None)]
    converters = [_converter(hints.get(name, Any)) for name in names]

    refusals: dict[tuple[Any, ...], str] = {}

    @lru_cache(maxsize=_MOST_REMEMBERED, typed=True)
    def call(*arguments: Any) -> Any:
        if refusals and (reason := refusals.get((*arguments, *map(type, arguments)))) is not None:
            raise Decline(reason)
        try:
            missing = len(arguments) - 1 - len(converters)
            padded = converters + converters[-1:] * missing if missing > 0 else converters
            result = declared.call(*map(operator.call, padded, repeat(arguments[0]), arguments[1:]))
        except (PastLimit, Undecided):
            raise
        except (Decline, Unreadable) as refusal:
            if len(refusals) > _MOST_REMEMBERED:
                refusals.clear()
            refusals[(*arguments, *map(type, arguments))] = reason = str(refusal)
            raise Decline(reason) from None
        return _frozen(result)

    return call


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if type(value) in (list, tuple) else value


def _text(aliases: Aliases, value: Any) -> str:
    if value.__class__ is not str:
        if value is None:
            raise Decline("an optional piece is absent")
        value = "\n".join(value) if isinstance(value, Ops) else spell(value)
    text = aliases.resolve(value)
    if OPAQUE in text:
        raise Undecided
    return text


def _members(aliases: Aliases, value: Any) -> Sequence[Any]:
    return value if isinstance(value, tuple) else split_list(unwrap(_text(aliases, value), "["))


def _anything(aliases: Aliases, value: Any) -> Any:
    if type(value) is tuple:
        return tuple([_anything(aliases, member) for member in value])
    return _text(aliases, value) if isinstance(value, str | Partial) else value


def _number(text: str) -> float:
    value = parse_attribute(text)
    if not isinstance(value, int | float):
        raise Decline(f"`{text}` is not a number")
    return float(value)


def _truth(text: str) -> bool:
    if text not in ("true", "false"):
        raise Decline(f"`{text}` is neither true nor false")
    return text == "true"


_PARSERS: dict[Any, Callable[[str], Any]] = {
    int: parse_integer,
    float: _number,
    bool: _truth,
    ShapedType: parse_shaped_type,
    AffineMap: parse_affine_map,
    Parametric: parse_parametric,
}


def _converter(annotation: Any) -> Converter:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if annotation is str:
        return _text
    if annotation is WithGaps:
        return lambda aliases, value: aliases.resolve(value) if isinstance(value, str) else _text(aliases, value)
    if origin in (Union, UnionType) and NoneType in arguments and len(arguments) == 2:
        present = _converter(next(argument for argument in arguments if argument is not NoneType))
        return lambda aliases, value: None if value is None or value == "?" else present(aliases, value)
    if origin in (list, tuple, Sequence) and arguments:
        member, container = _converter(arguments[0]), list if origin is list else tuple
        return lambda aliases, value: container([member(aliases, each) for each in _members(aliases, value)])
    # A user's own class reads itself from text with a `parse` class method.
    if parser := _PARSERS.get(annotation) or getattr(annotation, "parse", None):
        return lambda aliases, value: value if type(value) is annotation else parser(_text(aliases, value))
    if isinstance(annotation, type) and hasattr(annotation, "_fields"):
        return lambda _, value: value
    return _anything
