"""The types of an op's results, where its declaration and its text leave no doubt.

A `form` clause is a pattern (see `forms.py`), then `=>` and the result types, with commas:

    $name          the types that the pattern captured
    index          that type
    element($x)    one of `_FUNCTIONS`, of what was captured
    ?              not known

A `*` after one of them repeats it for as many results as the others leave.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from ..syntax.aliases import Aliases
from ..syntax.diagnostics import Unreadable
from ..syntax.fields import REGION, has_location, own_items
from ..syntax.lexicon import VALUE
from ..syntax.regex import regex
from ..syntax.tree import Op
from . import derived
from .forms import Captures, Form, parse_form, readings
from .old_table import clauses_of

_FUNCTIONS: dict[str, Callable[..., str | None]] = {
    "element": derived.element,
    "i1_like": derived.i1_like,
    "member": derived.member,
    "outer_product": derived.outer_product,
    "shuffled": derived.shuffled,
}
_GENERIC = "(..) ... : (..) -> $results() => $results"
_without_names = regex(VALUE).sub


class _Declared(NamedTuple):
    form: Form
    results: list[str]


class _Call(NamedTuple):
    """A type that is left to compute, since that depends on the chunk's aliases."""

    function: str
    arguments: tuple[str, ...]


_Result = str | _Call | None

# A real model has few kinds of op, apart from the names of values. Longer text is most likely a constant.
_by_outline: dict[tuple[int, str], list[_Result]] = {}
_MOST_OUTLINES = 8192
_LONGEST_OUTLINE = 4096


def known_result_types(op: Op) -> list[str | None]:
    """For each result, its type as written, so perhaps an alias, or None if that is not known."""
    count = len(op.results)
    if not count:
        return []
    try:
        return [
            _computed(result, op.region.chunk.aliases) if isinstance(result, _Call) else result
            for result in _remembered(op, count)
        ]
    except Unreadable:
        return [None] * count


def _computed(call: _Call, aliases: Aliases) -> str | None:
    return _FUNCTIONS[call.function](*map(aliases.resolve, call.arguments))


def _remembered(op: Op, count: int) -> list[_Result]:
    code, spans = op.code, op.own_spans()
    spans[0] = (op.name_start, spans[0][1])
    if sum([end - start for start, end in spans]) > _LONGEST_OUTLINE:
        return _read(op, count)
    key = count, _without_names("%_", REGION.join([code[start:end] for start, end in spans]))
    found = _by_outline.get(key)
    if found is None:
        found = _read(op, count)
        if len(_by_outline) >= _MOST_OUTLINES:
            _by_outline.clear()
        # In a type such as `!my.text<"%d">`, what was taken for a name matters.
        if "%" not in repr(found):
            _by_outline[key] = found
    return found


@lru_cache(maxsize=4096)
def _declared(name: str | None) -> list[_Declared]:
    """The forms of an op, or with None the generic form."""
    texts = [_GENERIC] if name is None else [text for keyword, text in clauses_of(name) if keyword == "form"]
    sides = [text.rpartition("=> ") for text in texts]
    return [_Declared(parse_form(form), results.split(", ")) for form, _, results in sides]


def _read(op: Op, count: int) -> list[_Result]:
    declared = _declared(None if op.is_generic else op.name)
    sequence = own_items(op)[1:] if declared else []
    if has_location(sequence):
        del sequence[-2:]
    candidates = [
        types
        for form, results in declared
        for captures in readings(form, op.code, sequence)
        if len(types := _results(results, captures, count)) == count
    ]
    # Whichever reading is MLIR's, it has the types on which they all agree.
    return [each[0] if len(set(each)) == 1 else None for each in zip(*candidates, strict=True)] or [None] * count


def _results(expressions: list[str], captures: Captures, count: int) -> list[_Result]:
    parts = [_evaluate(expression.removesuffix("*"), captures) for expression in expressions]
    for index, expression in enumerate(expressions):
        if expression[-1] == "*":
            parts[index] *= count - sum(map(len, parts)) + len(parts[index])
    return [result for part in parts for result in part]


def _evaluate(expression: str, captures: Captures) -> list[_Result]:
    if expression[0] == "$":
        return [text for word, text in captures if word == expression]
    function, is_call, words = expression.removesuffix(")").partition("(")
    if not is_call:
        return [None if expression == "?" else expression]
    arguments = tuple(text for wanted in words.split() for word, text in captures if word == wanted)
    return [_Call(function, arguments) if len(arguments) == len(words.split()) else None]
