"""Searches for a condition that tells the ops that a rule is for from those that it must leave."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product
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
_LONGEST_EXCEPTION = 150


def separating(
    subjects: Sequence[Expression],
    wanted: Sequence[Bindings],
    unwanted: Sequence[Bindings],
    *,
    only_positive: bool = False,
    worst_rank: int = 10,
) -> list[Guard] | None:
    """The fewest guards that every one of `wanted` passes and none of `unwanted`, or None if there are none.

    A positive guard says what the wanted ones have in common, and not just what they lack.
    """
    if not unwanted:
        return []
    guards = [each for subject in subjects for each in _tests(subject, wanted[0], is_negated=False)]
    guards += [(3, _are_equal(*pair)) for pair in combinations([each for each in subjects if not each.is_list], 2)]
    for subject, sample in () if only_positive else product(subjects, unwanted[:_MOST_SAMPLES]):
        guards += [(rank + 2, guard) for rank, guard in _tests(subject, sample, is_negated=True)]
    ranked = {guard.code: guard for rank, guard in sorted(guards, key=lambda each: each[0]) if rank <= worst_rank}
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
    start = first.head + "<" if first.head and first.opener == "<" else first.text[0] * (first.text[0] in '%@"[({<#!')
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


def _tests(subject: Expression, sample: Bindings, *, is_negated: bool) -> Iterator[tuple[int, Guard]]:
    """Guards that `sample` passes or, if `is_negated`, fails."""
    value: Any = subject.then("{}", lambda each: each, "", is_list=subject.is_list).value(sample) or ()

    def guard(code: str, negated: str, test: Callable[[Any], bool]) -> Guard:
        return subject.guard(negated if is_negated else code, lambda each: test(each) != is_negated)

    def of_members(code: str, test: Callable[[str], bool]) -> Guard:
        tested = f"([{code.replace('{}', 'each')} for each in {{}}])"
        return guard("all" + tested, "not any" + tested, lambda each: (any if is_negated else all)(map(test, each)))

    def of_key(key: str) -> Guard:
        name = quoted(key)
        return guard(f"{name} in keys({{}})", f"{name} not in keys({{}})", lambda each: key in functions.keys(each))

    if subject.role == "attrs":
        yield from ((0 if is_negated else 4, of_key(key)) for key in functions.keys(value))
    elif subject.is_list:
        for member in value[: _MOST_SAMPLES if is_negated else 1]:
            yield from ((rank, of_members(code, test)) for rank, code, test in _features(member))
        if not is_negated:
            yield 5, subject.guard(f"len({{}}) == {len(value)}", lambda each: len(each) == len(value))
            yield 3, subject.guard("len(unique({})) == 1", lambda each: len(set(each)) == 1)
    elif value:
        if not is_negated:
            yield 2, subject.guard("is_single({})", functions.is_single)
        for rank, code, test in _features(value):
            yield rank, guard(code, code.replace(" == ", " != ") if " == " in code else "not " + code, test)


def _are_equal(one: Expression, other: Expression) -> Guard:
    return Guard(
        f"{one.code} == {other.code}", lambda each: canonical(one.compute(each)) == canonical(other.compute(each))
    )


def excluding(
    subjects: Sequence[Expression], wanted: Sequence[Bindings], unwanted: Sequence[Bindings]
) -> list[Guard] | None:
    """A guard that names the text of one hole in each of a few `unwanted`, if that tells them from all `wanted`."""
    for subject in subjects:
        if subject.is_list or (subject.hole and subject.hole.sigil == "%"):
            continue
        texts = list(dict.fromkeys(" ".join((subject.text(each) or "").split()) for each in unwanted))
        keys, listed = set(map(canonical, texts)), ", ".join(map(quoted, texts))
        if len(listed) <= _LONGEST_EXCEPTION and "%" not in listed:
            code = f"{subject.code} " + (f"not in [{listed}]" if len(texts) > 1 else f"!= {listed}")
            guard = Guard(code, lambda each: canonical(subject.compute(each)) not in keys)  # noqa: B023
            if all(map(guard.holds, wanted)):
                return [guard]
    return None
