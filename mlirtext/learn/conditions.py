"""Searches for a condition that tells the ops that a rule is for from those that it must leave."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any

from ..rules.core import functions
from ..syntax.aliases import canonical
from ..syntax.attributes import is_integer
from ..syntax.types import parse_shaped_type
from .expressions import Expression, Guard, quoted
from .patterns import Bindings
from .terms import terms_of

_MOST_GUARDS = 2
_MOST_SAMPLES = 8


def separating(
    subjects: Sequence[Expression],
    wanted: Sequence[Bindings],
    unwanted: Sequence[Bindings],
    *,
    only_positive: bool = False,
) -> list[Guard] | None:
    """The fewest guards that every one of `wanted` passes and none of `unwanted`, or None if there are none.

    A positive guard says what the wanted ones have in common, and not just what they lack.
    """
    if not unwanted:
        return []
    guards = list(_positive(subjects, wanted[0]))
    if not only_positive:
        guards += _negative(subjects, unwanted[:_MOST_SAMPLES])
    ranked = {guard.code: guard for _, guard in sorted(guards, key=lambda each: each[0])}
    sound = [each for each in ranked.values() if not all(map(each.holds, unwanted)) and all(map(each.holds, wanted))]
    chosen: list[Guard] = []
    while unwanted and sound and len(chosen) < _MOST_GUARDS:
        chosen.append(min(sound, key=lambda guard: sum(map(guard.holds, unwanted))))
        unwanted = list(filter(chosen[-1].holds, unwanted))
    return None if unwanted else chosen


def _features(text: str) -> Iterator[tuple[int, str, Callable[[str], bool]]]:
    """Tests that `text` passes, with `{}` for it in their code. The lower the rank, the less likely is chance."""
    terms = terms_of(text)
    if not terms:
        return
    first = terms[0]
    if is_integer(text):
        yield 1, "is_int({})", is_integer
    start = first.head + "<" if first.head and first.opener == "<" else first.text[0] * (first.text[0] in '%@"[({#!')
    if first.kind == "word" and len(terms) > 1:
        start = first.head + " " * bool(terms[1].space)
    if start:
        yield 1 + (len(start) > 1), f"starts_with({{}}, {quoted(start)})", lambda each: each.startswith(start)
    if len(terms) == 1 and not first.group and first.kind in ("word", "number", "type", "attribute", "string"):
        yield 5, f"{{}} == {quoted(text)}", lambda each: each == text
    if first.head in ("tensor", "memref", "vector") and len(terms) == 1 and "*" not in text and first.group:
        rank, element = _rank(text), functions.element_type(text)
        yield 6, f"rank({{}}) == {rank}", lambda each: _rank(each) == rank
        yield 6, f"element_type({{}}) == {quoted(element)}", lambda each: functions.element_type(each) == element


def _rank(type_: str) -> int:
    return functions.rank(parse_shaped_type(type_))


def _seen(subject: Expression, bindings: Bindings) -> Any:
    return subject.then("{}", lambda value: value, "", is_list=subject.is_list).value(bindings) or ()


def _positive(subjects: Sequence[Expression], sample: Bindings) -> Iterator[tuple[int, Guard]]:
    for subject in subjects:
        value = _seen(subject, sample)
        if subject.role == "attrs":
            for key in functions.keys(value):
                yield (
                    4,
                    subject.guard(f"{quoted(key)} in keys({{}})", lambda each, key=key: key in functions.keys(each)),
                )  # type: ignore[misc]
        elif subject.is_list:
            yield 5, subject.guard(f"len({{}}) == {len(value)}", lambda each, count=len(value): len(each) == count)  # type: ignore[misc]
            yield 3, subject.guard("len(unique({})) == 1", lambda each: len(set(each)) == 1)
            for rank, code, test in _features(value[0]) if value else ():
                every = f"all([{code.replace('{}', 'each')} for each in {{}}])"
                yield rank, subject.guard(every, lambda each, test=test: all(map(test, each)))  # type: ignore[misc]
        elif value:
            yield from ((rank, subject.guard(code, test)) for rank, code, test in _features(value))
    for one, other in combinations([each for each in subjects if not each.is_list], 2):
        is_same = lambda each, one=one, other=other: canonical(one.compute(each)) == canonical(other.compute(each))  # noqa: E731
        yield 3, Guard(f"{one.code} == {other.code}", is_same)


def _negative(subjects: Sequence[Expression], samples: Sequence[Bindings]) -> Iterator[tuple[int, Guard]]:
    for subject, value in ((subject, _seen(subject, sample)) for sample in samples for subject in subjects):
        if subject.role == "attrs":
            for key in functions.keys(value):
                code = f"{quoted(key)} not in keys({{}})"
                yield 2, subject.guard(code, lambda each, key=key: key not in functions.keys(each))  # type: ignore[misc]
        elif subject.is_list:
            for rank, code, test in (feature for member in value[:_MOST_SAMPLES] for feature in _features(member)):
                none = f"not any([{code.replace('{}', 'each')} for each in {{}}])"
                yield rank + 2, subject.guard(none, lambda each, test=test: not any(map(test, each)))  # type: ignore[misc]
        elif value:
            for rank, code, test in _features(value):
                negated = code.replace(" == ", " != ") if " == " in code else "not " + code
                yield rank + 2, subject.guard(negated, lambda each, test=test: not test(each))  # type: ignore[misc]
