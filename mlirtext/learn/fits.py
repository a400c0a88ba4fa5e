"""A piece of a template with the examples that it is right for, and the pieces that are one word."""

import re
from collections.abc import Sequence

from ..syntax.lexicon import OPAQUE
from ..tuples import NamedTuple
from .expressions import Expression, of_hole, quoted
from .patterns import Bindings, Hole
from .terms import Term, Terms, key_of

_LARGEST_TABLE = 6
_LONGEST_ROW = 80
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


def joined(fits: Sequence[Fit | str], rows: Sequence[Row]) -> Fit:
    parts = [each for each in fits if isinstance(each, Fit)]
    # A hole that is written twice is more often a list whose members happen to be equal.
    copies = [each.template for each in parts if len(each.template) == 1 and each.cost == 1]
    return Fit(
        tuple(piece for each in fits for piece in ((each,) if isinstance(each, str) else each.template)),
        frozenset(row.number for row in rows).intersection(*[each.rows for each in parts]),
        sum(each.cost for each in parts) + len(copies) - len(set(copies)),
        tuple(term for each in parts for term in each.data),
    )


def as_text(fit: Fit) -> Expression:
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


def as_constant(rows: list[Row], keys: list[str]) -> Fit | None:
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


def as_table(hole: Hole, rows: list[Row]) -> Fit | None:
    """A few words, each of which always gives the same other one."""
    table: dict[str, str] = {}
    for row in rows:
        key = row.bindings[hole.name]
        if not isinstance(key, str) or not re.fullmatch(r'[\w.]+|"[^"]*"', key) or len(row.terms) != 1:
            return None
        text = row.terms[0].text
        if len(key + text) > _LONGEST_ROW:
            return None
        if "%" in text or re.match(r"[0-9]+x", key) or OPAQUE in key + text or table.setdefault(key, text) != text:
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


def as_affixed(inner: Expression, rows: list[Row]) -> Fit | None:
    """A word or a string that has a hole's text inside it, as `"kind LT"` has `LT`."""
    seed, text = rows[0].terms[0], inner.text(rows[0].bindings)
    if inner.is_list or inner.cost > 2 or not text or not text.isidentifier() or seed.group or seed.kind == "value":
        return None
    found = re.search(rf"(?<![^\W_]){text}(?![^\W_])", seed.text)
    if not found or len(text) < 2 or seed.kind == "shape" or found[0] == seed.text.strip('"'):
        return None
    start, end = seed.text[: found.start()], seed.text[found.end() :]
    whole = as_text(Fit((start, inner, end), frozenset(), 4))._replace(role="new_" + inner.role)
    return Fit((whole,), frozenset(row.number for row in rows if whole.text(row.bindings) == key_of(row.terms)), 4)
