"""Explains a list that has one member for each member of the old lists, such as `%a: i1` for `%a` and `i1`."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import permutations

from .conditions import separating
from .expressions import Expression, Guard, candidates, of_hole, quoted
from .fits import Fit, Row, as_text, joined
from .patterns import Bindings, Hole
from .terms import key_of, members, tokens

_CASE_SEEDS = 4
# If a keyword was the same for more kinds of type than this, it does not depend on them.
_MANY_TYPES = 3

# Finds the template for one member.
Fitter = Callable[[Sequence[Hole], list[Row]], Fit | None]


def member_by_member(lists: Sequence[Hole], rows: list[Row], fit_template: Fitter) -> Iterator[Fit | None]:
    """A list with a member for each member of one list hole, or of two, one after the other."""
    seed = rows[0]
    count = len(members(seed.terms))
    filled = [hole for hole in lists if seed.bindings[hole.name]]
    for sources in (*permutations(filled, 1), *permutations(filled, 2)):
        if sum(len(seed.bindings[hole.name]) for hole in sources) != count:
            continue
        alike = [
            row for row in rows if sum(len(row.bindings[each.name]) for each in sources) == len(members(row.terms))
        ]
        fits = [_mapped(lists, sources, index, alike, fit_template) for index in range(len(sources))]
        if all(fits):
            yield joined([piece for fit in fits if fit for piece in (", ", fit)][1:], alike)


def _mapped(
    lists: Sequence[Hole], sources: Sequence[Hole], index: int, rows: list[Row], fit_template: Fitter
) -> Fit | None:
    source = sources[index]
    if all(len(row.bindings[source.name]) < 2 for row in rows) and len(sources) == 1:
        return None
    lengths = [len(row.bindings[source.name]) for row in rows]
    zipped = [source] + [
        hole
        for hole in lists
        if hole not in sources
        and sum(len(row.bindings[hole.name]) == n for row, n in zip(rows, lengths, strict=True)) > len(rows) * 0.9
    ]
    variables = [Hole(hole.name + "_each", "$", False, hole.role) for hole in zipped]
    owners: list[int] = []
    column: list[Row] = []
    for row in rows:
        first = sum(len(row.bindings[hole.name]) for hole in sources[:index])
        for bindings, terms in zip(_each(zipped, row.bindings), members(row.terms)[first:], strict=False):
            column.append(Row(len(column), bindings, terms))
            owners.append(row.number)
    if not column or owners[0] != rows[0].number:
        return None
    own = set(tokens(str(column[0].bindings[variables[0].name]).strip('"')))
    member = (
        _by_cases(variables, column, fit_template) if own & set(tokens(key_of(column[0].terms))) - {":", ","} else None
    )
    if member is None:
        return None
    each, right = member
    used = [hole for hole in zipped if hole.name + "_each" in each.code]
    if not used:
        return None
    names, listed = ", ".join(hole.name + "_each" for hole in used), ", ".join(hole.name for hole in used)

    def compute(bindings: Bindings) -> list[str]:
        if len({len(bindings[hole.name]) for hole in used}) > 1:
            raise ValueError
        return [each.compute(member) for member in _each(used, bindings)]

    loop = f"for {names} in {f'zip({listed})' if len(used) > 1 else listed}"
    code = f"[{each.code} {loop}]"
    mapped = Expression(code, compute, each.cost, "pairs" if len(used) > 1 else "new_" + source.role, True)
    wrong = {owner for number, owner in enumerate(owners) if number not in right}
    rows = [row for row in rows if row.number not in wrong]
    doubts = [
        Guard(f"all([{doubt.code} {loop}])", partial(_holds_for_each, doubt, used), doubt.reason)
        for doubt in each.doubts
    ]
    if len(used) > 1:
        are_even = " and ".join(f"len({used[0].name}) == len({hole.name})" for hole in used[1:])
        doubts.append(Guard(are_even, lambda each: len({len(each[hole.name]) for hole in used}) == 1))
    if rows and len(used) == 1 and re.match(r'"\w+ ', each.code):
        doubts += _known_types(used[0], rows)
    return Fit((mapped._replace(doubts=tuple(doubts)),), frozenset(row.number for row in rows), each.cost)


def _holds_for_each(guard: Guard, lists: Sequence[Hole], bindings: Bindings) -> bool:
    return all(map(guard.holds, _each(lists, bindings)))


def _known_types(hole: Hole, rows: list[Row]) -> tuple[Guard, ...]:
    """A keyword before each `name: type` may depend on the type, above all on one of the op's own dialect."""
    prefix = "!" + rows[0].bindings.statement.name.partition(".")[0] + "."

    def own_types(listed: Sequence[str]) -> set[str]:
        types = (member.partition(":")[2].strip() for member in listed)
        return {re.split(r"[<\s]", each)[0] for each in types if each.startswith(prefix)}

    seen = sorted(own_types([member for row in rows for member in row.bindings[hole.name]]))
    if prefix == "!." or len(seen) > _MANY_TYPES or not all(":" in member for member in rows[0].bindings[hole.name]):
        return ()
    test = f"not starts_with(type_in(each), {quoted(prefix)})"
    if seen:
        test += f" or name_of(type_in(each)) in [{', '.join(map(quoted, seen))}]"
    reason = f"no example shows what becomes of this `{prefix[:-1]}` type"
    return (of_hole(hole).guard(f"all([{test} for each in {{}}])", lambda each: own_types(each) <= set(seen), reason),)


def _each(lists: Sequence[Hole], bindings: Bindings) -> Iterator[Bindings]:
    for values in zip(*[bindings[hole.name] for hole in lists], strict=False):
        member = Bindings(bindings.statement)
        member.update({hole.name + "_each": value for hole, value in zip(lists, values, strict=True)})
        yield member


def _by_cases(variables: list[Hole], rows: list[Row], fit_template: Fitter) -> tuple[Expression, frozenset[int]] | None:
    """One expression for a list's members, or two with a condition that chooses between them."""

    def fitted(some: list[Row]) -> Fit | None:
        fit = fit_template(variables, some) if some else None
        is_plain = (
            fit and not fit.data and not any(isinstance(each, Expression) and each.is_list for each in fit.template)
        )
        return fit if is_plain else None

    first = fitted(rows)
    if first is None:
        return None
    rest = [row for row in rows if row.number not in first.rows]
    seconds = (fitted(rest[start:] + rest[:start]) for start in range(0, len(rest), max(1, len(rest) // _CASE_SEEDS)))
    second = max(filter(None, seconds), key=lambda fit: len(fit.rows), default=None)
    for special, usual in sorted(permutations((first, second)), key=lambda each: len(each[0].rows)) if second else ():
        wanted, others = ([row.bindings for row in rows if row.number in fit.rows] for fit in (special, usual))
        subjects = [each for each in candidates(variables, wanted[0]) if each.cost <= 2 and not each.is_list]
        guards = separating(subjects, wanted, others, only_positive=True)
        if guards and len(guards) == 1 and "starts_with" in guards[0].code:
            then, otherwise, guard = as_text(special), as_text(usual), guards[0]
            choice = Expression(
                f"{then.code} if {guard.code} else {otherwise.code}",
                lambda each: (then if guard.holds(each) else otherwise).compute(each),  # noqa: B023
                first.cost + 2,
                "",
                doubts=tuple(_only_where(guard, doubt) for doubt in then.doubts),
            )
            return choice, special.rows | usual.rows
    return as_text(first), first.rows


def _only_where(condition: Guard, doubt: Guard) -> Guard:
    code = f"not {condition.code} or {doubt.code}"
    return Guard(code, lambda each: not condition.holds(each) or doubt.holds(each), doubt.reason)
