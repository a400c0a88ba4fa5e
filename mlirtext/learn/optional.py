"""Makes a clause of a rule optional, so that it serves the ops that lack it too."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from .drafts import Draft, Site
from .expressions import Expression
from .fits import Template, written
from .patterns import Bindings, Hole

_MOST_CLAUSES = 3
# How many literal pieces of a template may go with a hole, before and after it.
_LITERALS_BEFORE, _LITERALS_AFTER = 6, 2


def with_optional_clauses(draft: Draft, sites: Sequence[Site]) -> Draft:
    """`sites` are some that the rule does not explain yet."""
    for _ in range(_MOST_CLAUSES):
        sites = [site for site in sites if draft.pattern.match(site.before, site.statement) is None]
        best: tuple[Draft, list[Site]] = (draft, [])
        for variant in _variants(draft, sites) if sites and draft.template else ():
            gained = [site for site in sites if variant.explains(site)]
            if len(gained) > len(best[1]) and all(map(variant.explains, draft.sites)):
                best = (variant, gained)
        if not best[1]:
            break
        draft = replace(best[0], sites=draft.sites + best[1])
    return draft


def _variants(draft: Draft, sites: Sequence[Site]) -> Iterator[Draft]:
    text = draft.pattern.text
    for hole in draft.pattern.holes:
        spelling = re.escape(hole.spelling) + r"(?!\w)"
        bracketed = rf"(?:\({spelling}\)|\[{spelling}\]|<{spelling}>)"
        keyword = r"(?<![\w.$%])[A-Za-z_]\w*"
        clauses = (rf"{keyword}{bracketed}", rf"(?:, )?(?:->|:|{keyword}(?: =)?|,) (?:{bracketed}|{spelling})")
        for found in filter(None, (re.search(clause, text) for clause in clauses)):
            before, clause = text[: found.start()], found[0]
            if not before or before.count("$(") > before.count(")?"):
                continue
            is_entry = before.count("{") > before.count("}")
            if is_entry and clause.startswith(", "):
                before, clause = before + ", ", clause[2:]
            pattern = draft.pattern._replace(
                text=f"{before.rstrip()}{' ' * (before[-1] != '{')}$( {clause} )?{text[found.end() :]}"
            )
            if any(pattern.match(site.before, site.statement) is not None for site in sites):
                guards = [guard for guard in draft.guards if not re.search(rf"{hole.name}\b", guard.code)]
                for template in _templates(draft.template, hole):
                    yield replace(draft, pattern=pattern, template=template, guards=guards)


def _templates(template: Template, hole: Hole) -> Iterator[Template]:
    """The template with each stretch around the hole made optional. A list may need none, since it can be empty."""
    uses = [
        i
        for i, piece in enumerate(template)
        if isinstance(piece, Expression) and re.search(rf"{hole.name}\b", piece.code)
    ]
    if hole.is_list or not uses:
        yield template
    piece = template[uses[0]] if len(uses) == 1 else None
    if not isinstance(piece, Expression) or not piece.hole:
        return
    for left, right in product(range(1, _LITERALS_BEFORE), range(_LITERALS_AFTER)):
        start, end = uses[0] - left, uses[0] + 1 + right
        stretch = template[start:end]
        literals = "".join([each for each in stretch if isinstance(each, str)])
        is_balanced = all(
            literals.count(one) == literals.replace("->", "").count(other) for one, other in ("()", "[]", "<>", "{}")
        )
        if (
            start > 0
            and sum(isinstance(each, Expression) for each in stretch) == 1
            and is_balanced
            and literals.strip()
        ):
            yield (*template[:start], _optional(stretch, hole), *template[end:])


def _optional(stretch: Template, hole: Hole) -> Expression:
    def compute(bindings: Bindings) -> str | None:
        return written(stretch, bindings) if bindings[hole.name] else ""

    return Expression(hole.name, compute, 1, hole.role, pieces=stretch)
