"""Finds the template that turns the holes of many examples into their texts after.

The first example is cut into pieces, the others are cut alike, and each piece is explained by itself: as a hole, a
computation, a list made member by member, a table or a constant. The reading that fits most examples wins.
"""

import re
from collections.abc import Iterator, Sequence

from ..rules.core.functions import with_element_type
from ..syntax.aliases import canonical
from ..syntax.lexicon import OPAQUE
from ..syntax.types import ShapedType, parse_shaped_type
from .cutting import Cut, cut_alike, cut_seed
from .expressions import Expression, candidates, of_hole
from .fits import Fit, Row, as_affixed, as_constant, as_table, as_text, joined
from .lists import member_by_member
from .patterns import Bindings, Hole
from .terms import dictionary_indexes, key_of, terms_of, text_of


def fit_template(holes: Sequence[Hole], rows: list[Row], *, is_op: bool = False) -> Fit | None:
    """The best template that is right for the first row."""
    return _Fitter(holes, rows[0].bindings).fit(rows, "", has_dictionaries=is_op or any(map(_is_rest, holes)))


def _shaped(text: str) -> ShapedType | None:
    try:
        return parse_shaped_type(text) if text.startswith(("tensor", "memref", "vector")) else None
    except ValueError:
        return None


def _is_rest(hole: Hole) -> bool:
    return hole.role == "attrs"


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
            yield from (self._with_other_element(hole, rows) for hole in self.holes if not hole.is_list)
        else:
            # A word that the op's holes have is more likely taken from there than a keyword.
            is_made = bool(terms) and terms[0].kind == "word" and terms[0].head in self.words
            yield (constant := as_constant(rows, keys)) and constant._replace(cost=constant.cost + 5 * is_made)
        if len(terms) == 1:
            yield from (as_table(hole, rows) for hole in self.holes)
            yield from (as_affixed(each, rows) for each in self.expressions)
        yield from member_by_member(self.lists, rows, fit_template)

    def _in_brackets(self, rows: list[Row], context: str) -> Fit | None:
        seed = rows[0].terms[0]
        if seed.kind == "region" or OPAQUE in seed.head:
            return None
        alike = [row for row in rows if [(each.head, each.opener) for each in row.terms] == [(seed.head, seed.opener)]]
        inner = self.fit([row._replace(terms=row.terms[0].children) for row in alike], seed.head or context)
        return inner and joined([seed.head + seed.opener, inner, seed.group[-1]], alike)

    def _with_other_element(self, hole: Hole, rows: list[Row]) -> Fit | None:
        """A hole's shaped type with an element type that is made in some way."""
        column = []
        for row in rows:
            old, new = _shaped(str(row.bindings[hole.name])), _shaped(text_of(row.terms))
            if old and new and old != new and old._replace(element=new.element) == new:
                column.append(row._replace(terms=terms_of(new.element)))
            elif not column:
                return None
        fit = self.fit(column, "")
        if fit is None or any(isinstance(each, Expression) and each.is_list for each in fit.template):
            return None
        element, type_ = as_text(fit), of_hole(hole).then("{}", str, "")
        whole = Expression(
            f"with_element_type({hole.name}, {element.code})",
            lambda each: with_element_type(type_.compute(each), element.compute(each)),
            fit.cost + 2,
            "new_type",
            doubts=element.doubts,
        )
        return fit._replace(template=(whole,), cost=whole.cost)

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
        return joined(fits, rows)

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
        return joined([opener, *fits, closer], rows)
