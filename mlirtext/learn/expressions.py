"""What a rule may compute from its holes, each as code in the rule language and as a function that does the same."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import permutations
from operator import itemgetter
from typing import Any

from ..engine.errors import Decline
from ..engine.ir.module import Module
from ..engine.ir.types import stated_type
from ..rules.core import functions
from ..syntax.attributes import is_integer, parse_integer, parse_parametric
from ..syntax.types import parse_shaped_type
from ..tuples import NamedTuple
from .patterns import Bindings, Hole, Value
from .terms import terms_of

# What a rule file needs if its code has one of these names.
DEFINES = {
    "name_in": 'define name_in(entry) = split(entry, ":")[0]',
    "type_in": 'define type_in(entry) = join(split(entry, ":")[1:], ":")',
    "elements_of": 'define elements_of(literal, type) =\n  list(literal) if starts_with(literal, "[") else '
    "[literal for each in range(product(shape(type)))]",
    "first_word": 'define first_word(entry) = split(split(entry, ":")[0], " ")[0]',
}

_MOST_ELEMENTS = 1 << 12


class Guard(NamedTuple):
    """A `where`. Its `reason` is reported for each op that it stops; one without a reason stops only new forms."""

    code: str
    test: Callable[[Bindings], object]
    reason: str = ""

    def holds(self, bindings: Bindings) -> bool:
        try:
            return bool(self.test(bindings))
        except _DECLINES:
            return False


class Expression(NamedTuple):
    """`doubts` are guards that the rule keeps if every example passes them. `lets` are the names that `code` needs."""

    code: str
    compute: Callable[[Bindings], Any]
    cost: float
    role: str
    is_list: bool = False
    doubts: tuple[Guard, ...] = ()
    hole: Hole | None = None
    lets: tuple[tuple[str, str], ...] = ()
    # For an optional piece of a template, what it writes if its hole is there.
    pieces: tuple["str | Expression", ...] = ()

    def value(self, bindings: Bindings) -> Value | None:
        """None where the rule would decline."""
        try:
            value = self.compute(bindings)
        except _DECLINES:
            return None
        return tuple(map(str, value)) if self.is_list else None if value is None else str(value)

    def text(self, bindings: Bindings) -> str | None:
        value = self.value(bindings)
        return ", ".join(value) if isinstance(value, tuple) else value

    def then(self, code: str, function: Callable[[Any], Any], role: str, *, is_list: bool = False) -> "Expression":
        """`code` has `{}` where this one goes. Like the language's functions, `function` sees through aliases."""

        def compute(bindings: Bindings) -> Any:
            value = self.compute(bindings)
            return function(bindings.statement.aliases.resolve(value) if isinstance(value, str) else value)

        return Expression(code.replace("{}", self.code), compute, self.cost + 1, role, is_list)

    def guard(self, code: str, test: Callable[[Any], object], reason: str = "") -> Guard:
        tested = self.then(code, test, "")
        return Guard(tested.code, tested.compute, reason)


_DECLINES = (Decline, ValueError, LookupError, TypeError)


def quoted(text: str) -> str:
    """Text as a string of the rule language."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("$", "$$") + '"'


def of_hole(hole: Hole) -> Expression:
    return Expression(hole.name, lambda bindings: bindings[hole.name], 1, hole.role, hole.is_list, hole=hole)


def candidates(holes: Sequence[Hole], seed: Bindings) -> Iterator[Expression]:
    """The holes, and the common computations that suit their text in `seed`."""
    plain = [of_hole(hole) for hole in holes]
    lists = [each for each in plain if each.is_list and each.role != "attrs"]
    texts = [each for each in plain if not each.is_list]
    yield from plain
    for each in lists:
        yield from _of_list(each, seed)
    for each in texts:
        yield from _of_text(each, seed, depth=2)
    for type_, other in permutations(texts + lists, 2):
        if not type_.is_list and "<" in (type_.then("{}", str, "").text(seed) or ""):
            yield from _of_two(type_, other, seed)


def _of_list(listed: Expression, seed: Bindings) -> Iterator[Expression]:
    is_value = functions.is_value
    yield listed.then(
        "[each for each in {} if is_value(each)]", lambda xs: [*filter(is_value, xs)], "dynamic", is_list=True
    )
    yield listed.then(
        "[each for each in {} if not is_value(each)]",
        lambda xs: [x for x in xs if not is_value(x)],
        "static",
        is_list=True,
    )
    yield listed.then("reversed({})", lambda xs: xs[::-1], "reversed_" + listed.role, is_list=True)._replace(cost=3)
    yield listed.then("len({})", len, "count")
    for index, role, code, rest in ((0, "first", "{}[1:]", slice(1, None)), (-1, "last", "{}[:-1]", slice(-1))):
        member = listed.then(f"{{}}[{index}]", itemgetter(index), role)
        others = listed.then(code, itemgetter(rest), "", is_list=True)
        seen = others.value(seed) or ()
        are_seen = others.guard(f"{{}} == [{', '.join(map(quoted, seen))}]", seen.__eq__, "no example drops these")
        is_uniform = listed.guard("len(unique({})) == 1", lambda xs: len(set(xs)) == 1, "no example has a mixed list")
        is_mixed = member.value(seed) not in seen and seen and "%" not in str(seen)
        yield member._replace(cost=3, doubts=(is_uniform, are_seen) if is_mixed else (is_uniform,))


def _of_text(text: Expression, seed: Bindings, depth: int) -> Iterator[Expression]:
    terms = terms_of(text.then("{}", str, "").text(seed) or "")
    if not terms or not depth:
        return
    first, found = terms[0], []
    if len(terms) > 2 and any(term.head == ":" for term in terms):
        found.append(text.then("name_in({})", lambda each: each.partition(":")[0].strip(), "name"))
        found.append(text.then("type_in({})", lambda each: each.partition(":")[2].strip(), "type"))
    elif first.kind == "string":
        word = text.then("unquote({})", functions.unquote, "word")
        is_word = text.guard('" " not in {}', lambda each: " " not in each, "no example has a space there")
        found += [each._replace(doubts=(is_word,)) for each in (word, word.then("lower({})", str.lower, "word"))]
    elif first.kind == "value" and text.hole:
        yield Expression(f"stated_type({text.code})", lambda each: _type_of(text, each), 4.5, text.role + "_type")
    elif first.opener == "<" and first.head and len(terms) == 1:
        found += _of_type(text, first.head, len(parse_parametric(first.text).parameters))
    elif first.kind in ("word", "number", "type"):
        yield text.then('"\\"${{}}\\""', '"{}"'.format, "quoted")
        yield text.then("lower({})", str.lower, "lowered")._replace(cost=3)
    if first.head[:1] in ("!", "#") and "." in first.head and len(terms) == 1:
        # A type inside another is often written without its dialect.
        prefix = first.head.partition(".")[0] + "."
        has_prefix = text.guard(f"starts_with({{}}, {quoted(prefix)})", lambda each: each.startswith(prefix))
        short = text.then('partition({}, ".")[1]', lambda each: each.partition(".")[2], "short_" + text.role)
        yield short._replace(doubts=(has_prefix,))
    for each in found:
        yield each
        if not each.is_list:
            yield from _of_text(each, seed, depth - 1)


def _shape(type_: str) -> tuple[Any, ...]:
    return functions.shape(parse_shaped_type(type_))


def _of_type(type_: Expression, name: str, parameters: int) -> Iterator[Expression]:
    if name not in ("tensor", "memref", "vector"):
        doubts = (type_.guard("is_single({})", functions.is_single, "no example has more after that type"),)
        every = type_.then("parameters({})", lambda each: parse_parametric(each).parameters, "parameters", is_list=True)
        yield every._replace(doubts=doubts)
        for index in range(min(parameters, 4)):
            yield every.then(f"{{}}[{index}]", itemgetter(index), "parameter")._replace(cost=every.cost, doubts=doubts)
        return
    is_static = type_.guard('"?" not in shape({})', lambda each: "?" not in _shape(each), "no example has a `?` there")
    yield type_.then("element_type({})", functions.element_type, "element")
    yield type_.then("shape({})", _shape, "sizes", is_list=True)._replace(doubts=(is_static,))
    yield type_.then("rank({})", lambda each: len(_shape(each)), "dimensions")
    for i in (0, -1):
        size = type_.then(f"shape({{}})[{i}]", lambda each, i=i: _shape(each)[i], "size")  # type: ignore[misc]
        is_flat = type_.guard("rank({}) == 1", lambda each: len(_shape(each)) == 1, "no example has another rank")
        yield size._replace(cost=3, doubts=(is_static, is_flat))
    for element in ("i1", "index"):
        yield type_.then(
            f'with_element_type({{}}, "{element}")',
            lambda each, element=element: functions.with_element_type(each, element),  # type: ignore[misc]
            "result_type",
        )._replace(cost=3)
    for kind in [each for each in ("tensor", "memref", "vector") if each != name]:
        yield type_.then(
            f'with_shape("{kind}<${{element_type({{}})}}>", shape({{}}))',
            lambda each, kind=kind: f"{kind}<{'x'.join(map(str, (*_shape(each), functions.element_type(each))))}>",  # type: ignore[misc]
            kind + "_type",
        )._replace(cost=3, doubts=(is_static,) * (kind == "vector"))


def _of_two(type_: Expression, other: Expression, seed: Bindings) -> Iterator[Expression]:
    """What is computed from a type and one more hole."""
    resolved = type_.then("{}", str, "").compute

    def both(code: str, function: Callable[[str, Any], Any], cost: float, role: str, **fields: Any) -> Expression:
        code = code.replace("TYPE", type_.code).replace("OTHER", other.code)
        return Expression(code, lambda each: function(resolved(each), other.compute(each)), cost, role, **fields)

    if other.is_list and other.role == "indices":
        # It is cheaper than `element_type`, which gives the same while every dimension has an index.
        yield both(
            "with_shape(TYPE, hole__rest) if hole__rest else element_type(TYPE)",
            _indexed,
            1.9,
            "result_type",
            lets=(("hole__rest", f"shape({type_.code})[len({other.code}):]"),),
        )
    elif not other.is_list:
        text = other.text(seed) or ""
        if other.role == "literal":
            is_flat = type_.guard("rank({}) == 1", lambda each: len(_shape(each)) == 1, "no example has another rank")
            is_filled = type_.guard("0 not in shape({})", lambda each: 0 not in _shape(each), "no example is empty")
            yield both(
                "elements_of(OTHER, TYPE)", _elements, 0.9, "elements", is_list=True, doubts=(is_flat, is_filled)
            )
        elif is_integer(text):
            yield both("parameters(TYPE)[OTHER]", _parameter, 2.5, "member")
            yield both(
                "first_word(parameters(TYPE)[OTHER])",
                lambda each, index: re.split("[: ]", _parameter(each, index))[0],
                2.5,
                "field",
            )
        if len(terms_of(text)) == 1 and terms_of(text)[0].kind == "type":
            yield both(
                "with_element_type(TYPE, element_type(OTHER))",
                lambda each, element: functions.with_element_type(each, functions.element_type(element)),
                4,
                "result_type",
            )


def _elements(type_: str, literal: str) -> list[str]:
    if literal.startswith("["):
        return functions.list_(literal)
    return [literal] * min(functions.product(list(_shape(type_))), _MOST_ELEMENTS)


def _parameter(type_: str, index: str) -> str:
    return parse_parametric(type_).parameters[parse_integer(index)]


def _indexed(type_: str, indices: tuple[str, ...]) -> str:
    rest = [None if size == "?" else size for size in _shape(type_)[len(indices) :]]
    return functions.with_shape(parse_shaped_type(type_), rest) if rest else functions.element_type(type_)


def _type_of(value: Expression, bindings: Bindings) -> str | None:
    source = bindings.statement.op
    if source is None:
        return None
    module = _module_of(source.region.chunk)
    op, name = module.op_for(source), value.text(bindings)
    uses = zip(source.operands, op.operands, strict=True)
    return next((stated_type(module, used) for use, used in uses if use.name == name and used), None)


_module_of = lru_cache(maxsize=64)(Module)
