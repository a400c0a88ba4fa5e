"""The matched op itself, and what is around it."""

from collections.abc import Iterator
from functools import lru_cache

from ....syntax.symbols import has_callers as _has_callers
from ....syntax.tokens import Item, inside, is_group, items
from ....syntax.tree import Op
from ....syntax.values import defines_symbol
from ...ir.scope import Scopes
from ...rewrite.site import Site
from ...user_regex import is_found
from ..functions import query


@query
def op_name(site: Site) -> str:
    """The name of the matched op, without quotes."""
    return site.op.name


@query
def declined(site: Site) -> tuple[str, ...]:
    """The reasons of the earlier rules that matched this op and declined, but for empty ones."""
    return tuple(dict.fromkeys(filter(None, site.around.reasons)))


@query
def ancestors(site: Site) -> tuple[str, ...]:
    """The names of the enclosing ops, innermost first."""
    return tuple([op.name for op in site.op.ancestors()])


@query
def inherited(site: Site, name: str) -> str | None:
    """The attribute `name` of the nearest enclosing op that has it, or none."""
    return next(_inherited(site, name), None)


@query
def all_inherited(site: Site, name: str) -> tuple[str, ...]:
    """The attribute `name` of each enclosing op that has it, innermost first."""
    return tuple(_inherited(site, name))


def _inherited(site: Site, name: str) -> Iterator[str]:
    for op in site.op.ancestors():
        attributes = site.around.scopes.remembered("attributes", op, lambda _, each: each.attributes)
        if name in attributes:
            yield attributes[name]


@query
def nearest(site: Site, name: str) -> tuple[str, ...]:
    """Each `name<...>` in the nearest enclosing op that has one, at any depth and through aliases."""
    return _nearest_around(name, site.op, site.around.scopes)


def _nearest_around(name: str, op: Op, scopes: Scopes) -> tuple[str, ...]:
    parent = op.region.op
    return scopes.remembered((_nearest, name), parent, lambda _, each: _nearest(name, each, scopes)) if parent else ()


def _nearest(name: str, op: Op, scopes: Scopes) -> tuple[str, ...]:
    own = [scopes.aliases.resolve(op.region.chunk.code[start:end]) for start, end in op.own_spans()]
    found = [each for text in own if name in text for each in _named(name, items(text, unclosed=True))]
    return tuple(found) or _nearest_around(name, op, scopes)


def _named(name: str, sequence: list[Item]) -> Iterator[str]:
    previous = ""
    for item in sequence:
        if previous == name and is_group(item[0], "<"):
            yield name + item[0]
        elif item[0][0] in "([{<" and name in item[0]:
            yield from _named(name, inside(item))
        previous = item[0]


@query
def stage(site: Site) -> str:
    """The name of the stage that is running."""
    return site.around.stage


@query
def attributes(site: Site) -> tuple[str, ...]:
    """The entries of all the matched op's dictionaries, wherever they stand."""
    has_any = site.op.regions or "{" in site.match.subject.key or "#" in site.match.subject.key
    return tuple([f"{name} = {value}" for name, value in site.op.attributes.items()]) if has_any else ()


@query
def has_regions(site: Site) -> bool:
    """Whether the matched op has a region."""
    return bool(site.op.regions)


@query
def is_generic(site: Site) -> bool:
    """Whether the matched op is in the generic form."""
    return site.op.is_generic


@query
def has_callers(site: Site) -> bool:
    """Whether the chunk refers to the function that the matched op is, or is in."""
    function = next(filter(defines_symbol, (site.op, *site.op.ancestors())), None)
    return function is not None and _has_callers(function, site.around.whole_text)


@query
def has_op(site: Site, name: str) -> bool:
    """Whether an op of this name is anywhere inside the matched one. A final `*` stands for any ending."""
    return _has_op(name, site.op)


@query
def function_has_op(site: Site, name: str) -> bool:
    """As `has_op`, for the function around the matched op, or else for the chunk."""
    function = next(filter(defines_symbol, site.op.ancestors()), None)
    if function is None:
        return name.removesuffix("*") in site.around.whole_text
    return bool(site.around.scopes.remembered(name, function, _has_op))


def _has_op(name: str, op: Op) -> bool:
    stem = name.removesuffix("*")
    if op.region.chunk.text.find(stem, op.start, op.end) < 0:
        return False
    return any(
        inner is not op and (inner.name == name or (stem != name and inner.name.startswith(stem)))
        for inner in op.walk()
    )


@lru_cache(maxsize=4)
def _matches_any(text: str, patterns: tuple[str, ...]) -> bool:
    return any(is_found(pattern, text) for pattern in patterns)


@query
def chunk_matches(site: Site, patterns: tuple[str, ...]) -> bool:
    """Whether any of these regular expressions is found in the chunk, comments included."""
    return _matches_any(site.around.whole_text, patterns)
