"""The functions that rules may call, and how a rule's values become their arguments."""

import operator
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import repeat, takewhile
from types import NoneType, UnionType
from typing import Any, NewType, TypeVar, Union, get_args, get_origin, get_type_hints

from ...syntax.affine import AffineMap, parse_affine_map
from ...syntax.aliases import Aliases
from ...syntax.attributes import Parametric, parse_attribute, parse_integer, parse_parametric
from ...syntax.diagnostics import PastLimit, Unreadable
from ...syntax.lexicon import OPAQUE
from ...syntax.tokens import split_list, unwrap
from ...syntax.types import ShapedType, parse_shaped_type
from ...tuples import NamedTuple
from ..errors import Decline, Undecided
from ..facts.storing import as_read
from ..ir.forms import Form
from ..ir.module import Module
from ..ir.nodes import Op, Value
from ..ir.payloads import MARK
from ..ir.view import View
from ..match.sequences import Ops
from ..rewrite.context import Context
from ..rewrite.site import Site
from ..rewrite.spelling import Float, Partial, spell

F = TypeVar("F", bound=Callable[..., Any])
Converter = Callable[["_Reader", Any], Any]

# Text in which a FileCheck directive may have left gaps, for a function that can tell when they matter.
WithGaps = NewType("WithGaps", str)

_CO_VARARGS = 4
_MOST_REMEMBERED = 8192
_SUPPLIED: dict[Any, Callable[[Site], Any]] = {
    Site: lambda site: site,
    Context: operator.attrgetter("context"),
    Module: operator.attrgetter("view.module"),
    Op: operator.attrgetter("op"),
    Form: operator.attrgetter("op.form"),
}


class Function(NamedTuple):
    """`kind` is "pure" for what `function` registers, "plain" if arguments pass as they are, or "query".

    A pure one `reads_names` unless it only passes the names of values on. A query may give values
    of the IR, or facts as they are stored.
    """

    name: str
    call: Callable[..., Any]
    kind: str
    reads_names: bool = True
    gives_values: bool = False
    gives_facts: bool = False
    # What the compiler needs to know: whether it tells why earlier rules declined, or gives the matched op's name.
    reads_reasons: bool = False
    gives_op_name: bool = False

    @property
    def module(self) -> str:
        return self.call.__module__

    @property
    def supplied(self) -> list[Any]:
        """The types of a query's first parameters, which the engine fills in."""
        annotations = self.call.__annotations__.values() if self.kind == "query" else ()
        return list(takewhile(_SUPPLIED.__contains__, annotations))

    @property
    def parameters(self) -> tuple[str, ...]:
        code = self.call.__code__
        return code.co_varnames[len(self.supplied) : code.co_argcount]

    @property
    def arity(self) -> tuple[int, int | None]:
        """The least and the greatest number of arguments."""
        count = len(self.parameters)
        is_variadic = self.call.__code__.co_flags & _CO_VARARGS
        return count - len(self.call.__defaults__ or ()), None if is_variadic else count

    @property
    def sure_result(self) -> type | None:
        """`int` or `tuple` if a plain function is declared to give one."""
        result = self.call.__annotations__.get("return") if self.kind == "plain" else None
        return int if result is int else tuple if get_origin(result) is tuple else None


# By module, and then by name: a rule file sees only the modules that it has asked for.
registry: dict[str, dict[str, Function]] = {}


def _register(call: F, kind: str, **effects: bool) -> F:
    name = call.__name__.rstrip("_")
    registry.setdefault(call.__module__, {})[name] = Function(name, call, kind, **effects)
    return call


def function(call: F) -> F:
    """Let rules call a function by its name.

    It must depend on its arguments alone, since results are remembered. Each argument is converted to its
    annotation, and text that does not convert declines the rule, as does raising `Decline`.
    """
    return _register(call, "pure")


def ignoring_names(call: F) -> F:
    """As `function`, for one whose result, apart from names that it passes on, is the same for any names of values."""
    return _register(call, "pure", reads_names=False)


def plain(call: F) -> F:
    """Register a function that only rearranges its arguments, and so keeps their aliases."""
    return _register(call, "plain")


def query(**effects: bool) -> Callable[[F], F]:
    """Register a function that asks about the IR. The types of its first parameters say what it reads.

    - The `Form` of the matched op, with the `Module` for its aliases: it gives the same for all ops of that form.
    - The matched `Op`, the `Context`, or a `Value` that the rule names: each call becomes a guard.
    - The `Site`: it asks through the site's view itself.
    """
    return lambda call: _register(call, "query", **effects)


@lru_cache(maxsize=1024)
def linked(declared: Function) -> Callable[..., Any]:
    """What a compiled rule calls. A pure function takes the view before its arguments, and a query the site."""
    if declared.kind == "plain" or Site in declared.supplied:
        return declared.call
    return _linked_pure(declared) if declared.kind == "pure" else _linked_query(declared)


def _linked_query(declared: Function) -> Callable[..., Any]:
    question, supplied = declared.call, declared.supplied
    getters = [_SUPPLIED[each] for each in supplied]
    are_values = [question.__annotations__[name] in (Value, Value | None) for name in declared.parameters]
    if Form in supplied:
        return lambda site, *arguments: question(*[get(site) for get in getters], *arguments)

    def call(site: Site, *arguments: Any) -> Any:
        given = [get(site) for get in getters]
        for is_value, argument in zip(are_values, arguments, strict=False):
            given.append(site.value(argument) if is_value else argument)
        answer = (site.view.ask_for_values if declared.gives_values else site.view.ask)(question, *given)
        return as_read(answer, site.view) if declared.gives_facts else answer

    return call


class _NeedsView(Exception):
    """An argument has a value's name or a token for a region, and so the result cannot be remembered."""


class _Reader:
    """Gives converters the text of arguments. Without a view, it raises `_NeedsView` where it would take one."""

    __slots__ = ("aliases", "reads_names", "view")

    def __init__(self, aliases: Aliases, reads_names: bool, view: View | None = None) -> None:
        self.aliases = aliases
        self.reads_names = reads_names
        self.view = view

    def needs_view(self) -> View:
        if self.view is None:
            raise _NeedsView
        return self.view

    def resolve(self, text: str) -> str:
        if self.reads_names and "%" in text:
            view = self.needs_view()
            view.is_repeatable = False
            return view.resolve(view.with_regions(text))
        resolved = text if MARK in text else self.aliases.resolve(text)
        return self.needs_view().resolve(text) if MARK in resolved else resolved


def _linked_pure(declared: Function) -> Callable[..., Any]:
    converters: list[Converter] = []

    def compute(reader: _Reader, arguments: tuple[Any, ...]) -> Any:
        """The result, or else the reason to decline."""
        if not converters:
            # Most functions of a set are never called in a small run.
            hints = get_type_hints(declared.call)
            names = declared.call.__code__.co_varnames[: len(declared.parameters) + (declared.arity[1] is None)]
            converters[:] = [_converter(hints.get(name, Any)) for name in names]
        missing = len(arguments) - len(converters)
        padded = converters + converters[-1:] * missing if missing > 0 else converters
        try:
            result = _frozen(declared.call(*map(operator.call, padded, repeat(reader), arguments)))
        except (PastLimit, Undecided):
            raise
        except (Decline, Unreadable) as refusal:
            return _Refusal(refusal)
        if declared.reads_names and _has_a_name(result):
            reader.needs_view().is_repeatable = False
        return result

    @lru_cache(maxsize=_MOST_REMEMBERED, typed=True)
    def remembered(aliases: Aliases, *arguments: Any) -> Any:
        try:
            return compute(_Reader(aliases, declared.reads_names), arguments)
        except _NeedsView:
            return _NeedsView

    def call(view: View, *arguments: Any) -> Any:
        result = remembered(view.aliases, *arguments)
        if result is _NeedsView:
            result = compute(_Reader(view.aliases, declared.reads_names, view), arguments)
        if result.__class__ is _Refusal:
            raise Decline(str(result))
        return result

    return call


class _Refusal(str):
    __slots__ = ()


def _has_a_name(value: Any) -> bool:
    if value.__class__ is str:
        return "%" in value
    return value.__class__ is tuple and any(map(_has_a_name, value))


def _frozen(value: Any) -> Any:
    if value.__class__ is float:
        return Float(value)
    return tuple(map(_frozen, value)) if type(value) in (list, tuple) else value


def _text(reader: _Reader, value: Any) -> str:
    if value.__class__ is not str:
        if value is None:
            raise Decline("an optional piece is absent")
        value = "\n".join(value) if isinstance(value, Ops) else spell(value)
    text = reader.resolve(value)
    if OPAQUE in text:
        raise Undecided
    return text


def _members(reader: _Reader, value: Any, *, are_numbers: bool = False) -> Sequence[Any]:
    if not isinstance(value, tuple):
        return split_list(unwrap(_text(reader, value), "["))
    if not are_numbers and (tuple.__contains__(value, 0) or tuple.__contains__(value, 1)):
        # As keys of a table, the lists `[1]` and `[true]` are one.
        reader.needs_view()
    return value


def _anything(reader: _Reader, value: Any) -> Any:
    if type(value) is tuple:
        return tuple([_anything(reader, member) for member in _members(reader, value)])
    if value.__class__ is Float:
        return float(value)
    return _text(reader, value) if isinstance(value, str | Partial) else value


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
        return lambda reader, value: reader.resolve(value) if isinstance(value, str) else _text(reader, value)
    if origin in (Union, UnionType) and NoneType in arguments and len(arguments) == 2:
        present = _converter(next(argument for argument in arguments if argument is not NoneType))
        return lambda reader, value: None if value is None or value == "?" else present(reader, value)
    if origin in (list, tuple, Sequence) and arguments:
        member, container = _converter(arguments[0]), list if origin is list else tuple
        numbers = arguments[0] in (int, int | None) or get_origin(arguments[0]) is list
        return lambda reader, value: container(
            [member(reader, each) for each in _members(reader, value, are_numbers=numbers)]
        )
    if annotation is int:
        return lambda reader, value: int(value) if isinstance(value, int) else parse_integer(_text(reader, value))
    # A user's own class reads itself from text with a `parse` class method.
    if parser := _PARSERS.get(annotation) or getattr(annotation, "parse", None):
        return lambda reader, value: value if type(value) is annotation else parser(_text(reader, value))
    if isinstance(annotation, type) and hasattr(annotation, "_fields"):
        return lambda _, value: value
    return _anything
