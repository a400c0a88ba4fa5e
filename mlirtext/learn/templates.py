"""Finds the template that turns the holes of many examples into their texts after.

The first example is cut into pieces, the others are cut alike, and each piece is explained by itself: as a hole, a
computation, a list made member by member, a table or a constant. The reading that fits most examples wins.
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations
from typing import NamedTuple

from ..syntax.aliases import canonical
from ..syntax.lexicon import OPAQUE
from .conditions import separating
from .cutting import Cut, cut_alike, cut_seed
from .expressions import Expression, Guard, candidates, of_hole, quoted
from .patterns import Bindings, Hole
from .terms import Term, Terms, dictionary_indexes, key_of, members, tokens

_LARGEST_TABLE = 6
_CASE_SEEDS = 4
# If a keyword was the same for more kinds of type than this, it does not depend on them.
_MANY_TYPES = 3
# Data that is not the same in this share of the examples is no constant, but something that was not understood.
_LEAST_SHARE_OF_A_CONSTANT = 0.8
# A number is more often a constant that happens to equal some rank or length. A type more often follows from another.
_CONSTANT_COSTS = {"sign": 0.0, "word": 0.1, "attribute": 0.5, "number": 1.5}
_spare_comma = re.compile(r",\s*+(?=[,)\]}>])|(?<=[(\[{<])\s*+,")

Template = tuple[str | Expression, ...]


class Row(NamedTuple):
    """What one example has in the place that is being explained."""

    number: int
    bindings: Bindings
    terms: Terms


class Fit(NamedTuple):
    """`rows` are the numbers of the examples that the template gets right. `data` are the constants that it writes."""

    template: Template
    rows: frozenset[int]
    cost: float
    data: tuple[Term, ...] = ()


def written(template: Template, bindings: Bindings) -> str | None:
    """None if the rule would decline."""
    texts = [piece if isinstance(piece, str) else piece.text(bindings) for piece in template]
    return None if None in texts else _spare_comma.sub("", "".join(filter(None, texts)))


def fit_template(holes: Sequence[Hole], rows: list[Row], *, is_op: bool = False) -> Fit | None:
    """The best template that is right for the first row."""
    return _Fitter(holes, rows[0].bindings).fit(rows, "", has_dictionaries=is_op or any(map(_is_rest, holes)))


def _is_rest(hole: Hole) -> bool:
    return hole.role == "attrs"


def _joined(fits: Sequence[Fit | str], rows: Sequence[Row]) -> Fit:
    parts = [each for each in fits if isinstance(each, Fit)]
    # A hole that is written twice is more often a list whose members happen to be equal.
    copies = [each.template for each in parts if len(each.template) == 1 and each.cost == 1]
    return Fit(
        tuple(piece for each in fits for piece in ((each,) if isinstance(each, str) else each.template)),
        frozenset(row.number for row in rows).intersection(*[each.rows for each in parts]),
        sum(each.cost for each in parts) + len(copies) - len(set(copies)),
        tuple(term for each in parts for term in each.data),
    )


class _Fitter:
    def __init__(self, holes: Sequence[Hole], seed: Bindings) -> None:
        self.holes = holes
        self.lists = [hole for hole in holes if hole.is_list and not _is_rest(hole)]
        found = candidates([hole for hole in holes if not _is_rest(hole)], seed)
        self.expressions = sorted(found, key=lambda each: each.is_list)
        self.words = set(re.findall(r"(?<![%@\w])\w+", " ".join(map(str, seed.values()))))
        self.by_key: dict[str, list[Expression]] = {}
        for each in self.expressions:
            if (text := each.text(seed)) is not None:
                self.by_key.setdefault(canonical(text), []).append(each)

    def fit(self, rows: list[Row], context: str, *, has_dictionaries: bool = False) -> Fit | None:
        """`context` is the keyword or sign before the place. Of equal holes, the one that followed it wins."""
        best = None
        for fit in self._fits(rows, context, has_dictionaries):
            if fit and rows[0].number in fit.rows:
                if best is None or (len(fit.rows), -fit.cost) > (len(best.rows), -best.cost):
                    best = fit
                if len(best.rows) == len(rows) and best.cost <= 1:
                    break
        return best

    def _fits(self, rows: list[Row], context: str, has_dictionaries: bool) -> Iterator[Fit | None]:
        terms, keys = rows[0].terms, [key_of(row.terms) for row in rows]
        for each in sorted(
            self.by_key.get(keys[0], ()), key=lambda each: (each.cost, not each.hole or each.hole.context != context)
        ):
            texts = (each.text(row.bindings) for row in rows)
            right = [
                row.number
                for row, text, key in zip(rows, texts, keys, strict=True)
                if text is not None and canonical(text) == key
            ]
            yield Fit((each,), frozenset(right), each.cost)
        if len(terms) > 1 or (has_dictionaries and dictionary_indexes(terms)):
            yield self._in_pieces(rows, context, has_dictionaries)
        elif terms and terms[0].group:
            yield self._in_brackets(rows, context)
        else:
            # A word that the op's holes have is more likely taken from there than a keyword.
            is_made = bool(terms) and terms[0].kind == "word" and terms[0].head in self.words
            yield (constant := _constant(rows, keys)) and constant._replace(cost=constant.cost + 5 * is_made)
        if len(terms) == 1:
            yield from (_table(hole, rows) for hole in self.holes)
            yield from (_affixed(each, rows) for each in self.expressions)
        yield from self._member_by_member(rows)

    def _in_brackets(self, rows: list[Row], context: str) -> Fit | None:
        seed = rows[0].terms[0]
        if seed.kind == "region" or OPAQUE in seed.head:
            return None
        alike = [row for row in rows if [(each.head, each.opener) for each in row.terms] == [(seed.head, seed.opener)]]
        inner = self.fit([row._replace(terms=row.terms[0].children) for row in alike], seed.head or context)
        return inner and _joined([seed.head + seed.opener, inner, seed.group[-1]], alike)

    def _in_pieces(self, rows: list[Row], context: str, has_dictionaries: bool) -> Fit | None:
        seed = rows[0]
        lists = [of_hole(hole).value(seed.bindings) or () for hole in self.lists]
        cuts = cut_seed(seed.terms, self.by_key, lists, has_dictionaries)
        pieces = {row.number: cut_alike(cuts, row.terms, row.bindings) for row in rows[1:]}
        pieces[seed.number] = [cut.terms for cut in cuts]
        rows = [row for row in rows if pieces[row.number] is not None]
        fits: list[Fit | str] = []
        for index, cut in enumerate(cuts):
            fits += [cut.terms[0].space] * bool(index)
            if cut.kind == "literal":
                fits.append(cut.terms[0].text)
                context = context if cut.terms[0].head == "=" else cut.terms[0].head
                continue
            column = [row._replace(terms=(pieces[row.number] or [])[index]) for row in rows]
            fit = self._dictionary(column, cut) if cut.kind == "dictionary" else self.fit(column, context)
            if fit is None:
                return None
            is_made_up = cut.kind == "label" and not has_dictionaries and isinstance(fit.template[0], str)
            fits.append(fit._replace(data=cut.terms) if is_made_up else fit)
        return _joined(fits, rows)

    def _dictionary(self, rows: list[Row], cut: Cut) -> Fit | None:
        *word, braces = cut.terms
        rests = [hole for hole in self.holes if _is_rest(hole)]
        rest = next((hole for hole in rests if hole.context[0] == braces.opener), rests[0] if len(rests) == 1 else None)
        changed = {}
        for row in rows:
            entries = (row.terms[-1].entries or {}) if row.terms else {}
            kept = {canonical(entry) for entry in row.bindings[rest.name]} if rest else set()
            if kept <= set(map(key_of, entries.values())):
                changed[row.number] = {key: entry for key, entry in entries.items() if key_of(entry) not in kept}
        if rows[0].number not in changed:
            return None
        keys = changed[rows[0].number]
        rows = [row for row in rows if row.number in changed and changed[row.number].keys() == keys.keys()]
        fits: list[Fit | str] = []
        for key, entry in keys.items():
            fits += [", " * bool(fits), key]
            if len(entry) > 2:
                if not (fit := self.fit([row._replace(terms=changed[row.number][key][2:]) for row in rows], key)):
                    return None
                fits += [" = ", fit]
        if rest:
            fits += [", " * bool(fits), Fit((of_hole(rest),), frozenset(changed), 0)]
        opener, closer = ("<{", "}>") if braces.opener == "<" else ("attributes " * bool(word) + "{", "}")
        return _joined([opener, *fits, closer], rows)

    def _member_by_member(self, rows: list[Row]) -> Iterator[Fit | None]:
        """A list with a member for each member of one list hole, or of two, one after the other."""
        seed = rows[0]
        count = len(members(seed.terms))
        filled = [hole for hole in self.lists if seed.bindings[hole.name]]
        for sources in (*permutations(filled, 1), *permutations(filled, 2)):
            if sum(len(seed.bindings[hole.name]) for hole in sources) != count:
                continue
            alike = [
                row for row in rows if sum(len(row.bindings[each.name]) for each in sources) == len(members(row.terms))
            ]
            fits = [self._mapped(sources, index, alike) for index in range(len(sources))]
            if all(fits):
                yield _joined([piece for fit in fits if fit for piece in (", ", fit)][1:], alike)

    def _mapped(self, sources: Sequence[Hole], index: int, rows: list[Row]) -> Fit | None:
        source = sources[index]
        if all(len(row.bindings[source.name]) < 2 for row in rows) and len(sources) == 1:
            return None
        lengths = [len(row.bindings[source.name]) for row in rows]
        zipped = [source] + [
            hole
            for hole in self.lists
            if hole not in sources
            and sum(len(row.bindings[hole.name]) == n for row, n in zip(rows, lengths, strict=True)) > len(rows) * 0.9
        ]
        variables = [Hole(hole.name + "_each", "$", False, hole.role) for hole in zipped]
        owners, column = [], []
        for row in rows:
            first = sum(len(row.bindings[hole.name]) for hole in sources[:index])
            for bindings, terms in zip(_each(zipped, row.bindings), members(row.terms)[first:], strict=False):
                column.append(Row(len(column), bindings, terms))
                owners.append(row.number)
        if not column or owners[0] != rows[0].number:
            return None
        own = set(tokens(str(column[0].bindings[variables[0].name]).strip('"')))
        member = _by_cases(variables, column) if own & set(tokens(key_of(column[0].terms))) - {":", ","} else None
        if member is None:
            return None
        each, right = member
        used = [hole for hole in zipped if hole.name + "_each" in each.code]
        if not used:
            return None
        names, lists = ", ".join(hole.name + "_each" for hole in used), ", ".join(hole.name for hole in used)

        def compute(bindings: Bindings) -> list[str]:
            if len({len(bindings[hole.name]) for hole in used}) > 1:
                raise ValueError
            return [each.compute(member) for member in _each(used, bindings)]

        loop = f"for {names} in {f'zip({lists})' if len(used) > 1 else lists}"
        code = f"[{each.code} {loop}]"
        mapped = Expression(code, compute, each.cost, "pairs" if len(used) > 1 else "new_" + source.role, True)
        wrong = {owner for number, owner in enumerate(owners) if number not in right}
        rows = [row for row in rows if row.number not in wrong]
        doubts = [
            Guard(f"all([{doubt.code} {loop}])", partial(_holds_for_each, doubt, used), doubt.reason)
            for doubt in each.doubts
        ]
        if len(used) > 1:
            lengths = " and ".join(f"len({used[0].name}) == len({hole.name})" for hole in used[1:])
            doubts.append(Guard(lengths, lambda each: len({len(each[hole.name]) for hole in used}) == 1))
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


def _as_text(fit: Fit) -> Expression:
    """A template as one string of the rule language."""
    template = fit.template

    def compute(bindings: Bindings) -> str:
        if (text := written(template, bindings)) is None:
            raise ValueError
        return text

    if len(template) == 1 and isinstance(template[0], Expression):
        return template[0]
    doubts = tuple(doubt for piece in template if isinstance(piece, Expression) for doubt in piece.doubts)
    pieces = [quoted(piece)[1:-1] if isinstance(piece, str) else "${" + piece.code + "}" for piece in template]
    return Expression('"' + "".join(pieces) + '"', compute, fit.cost, "", doubts=doubts)


def _by_cases(variables: list[Hole], rows: list[Row]) -> tuple[Expression, frozenset[int]] | None:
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
            then, otherwise, guard = _as_text(special), _as_text(usual), guards[0]
            choice = Expression(
                f"{then.code} if {guard.code} else {otherwise.code}",
                lambda each: (then if guard.holds(each) else otherwise).compute(each),  # noqa: B023
                first.cost + 2,
                "",
                doubts=tuple(_only_where(guard, doubt) for doubt in then.doubts),
            )
            return choice, special.rows | usual.rows
    return _as_text(first), first.rows


def _only_where(condition: Guard, doubt: Guard) -> Guard:
    code = f"not {condition.code} or {doubt.code}"
    return Guard(code, lambda each: not condition.holds(each) or doubt.holds(each), doubt.reason)


def _constant(rows: list[Row], keys: list[str]) -> Fit | None:
    terms = rows[0].terms
    same = frozenset(row.number for row, key in zip(rows, keys, strict=True) if key == keys[0])
    if not terms:
        return Fit((), same, 0)
    term = terms[0]
    if term.kind in ("value", "gap", "block") or OPAQUE in term.text:
        return None
    if term.kind in ("sign", "word") or term.kind == "attribute" or "." in term.head.lstrip("-0123456789.e"):
        return Fit((term.text,), same, _CONSTANT_COSTS.get(term.kind, 0.5))
    is_constant = len(same) >= _LEAST_SHARE_OF_A_CONSTANT * len(rows)
    return Fit((term.text,), same, _CONSTANT_COSTS.get(term.kind, 5), (term,)) if is_constant else None


def _table(hole: Hole, rows: list[Row]) -> Fit | None:
    """A few words, each of which always gives the same other one."""
    table: dict[str, str] = {}
    for row in rows:
        key = row.bindings[hole.name]
        if not isinstance(key, str) or not re.fullmatch(r'[\w.]+|"[^"]*"', key) or len(row.terms) != 1:
            return None
        text = row.terms[0].text
        if "%" in text or OPAQUE in key + text or table.setdefault(key, text) != text:
            return None
    # Any few numbers make a table. Only one that comes up again shows that it decides.
    is_shown = len(rows) > len(table) or not any(key[0].isdigit() for key in table)
    if not (is_shown and len(set(table.values())) > 1 and len(table) <= _LARGEST_TABLE):
        return None
    *others, last = table
    code = "".join(f"{quoted(table[key])} if {{}} == {quoted(key)} else " for key in others) + quoted(table[last])
    listed = ", ".join(map(quoted, table))
    is_known = of_hole(hole).guard(f"{{}} in [{listed}]", table.__contains__)
    is_known = is_known._replace(reason=f"no example has `${{{hole.name}}}`")
    chosen = of_hole(hole).then(code, table.__getitem__, "new_" + hole.role)._replace(doubts=(is_known,))
    return Fit((chosen,), frozenset(row.number for row in rows), 6)


def _affixed(inner: Expression, rows: list[Row]) -> Fit | None:
    """A word or a string that has a hole's text inside it, as `"kind LT"` has `LT`."""
    seed, text = rows[0].terms[0], inner.text(rows[0].bindings)
    if inner.is_list or inner.cost > 2 or not text or not text.isidentifier() or seed.group or seed.kind == "value":
        return None
    found = re.search(rf"(?<![^\W_]){text}(?![^\W_])", seed.text)
    if not found or len(text) < 2 or seed.kind == "shape" or found[0] == seed.text.strip('"'):
        return None
    start, end = seed.text[: found.start()], seed.text[found.end() :]
    whole = _as_text(Fit((start, inner, end), frozenset(), 4))._replace(role="new_" + inner.role)
    return Fit((whole,), frozenset(row.number for row in rows if whole.text(row.bindings) == key_of(row.terms)), 4)
