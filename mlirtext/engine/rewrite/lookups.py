"""`symbol` and `collect`: match the op that defines a symbol, and the ops in a region."""

from collections.abc import Iterator
from typing import Any

from ...dialects.table import declaration
from ...syntax.symbols import symbol_name
from ..errors import Decline
from ..ir.nodes import Op, Region
from ..ir.view import View
from ..match.search import Searcher, first_match
from .context import Context
from .enclosing import Holes

_MODULES = ("module", "builtin.module")


def symbol_holes(
    context: Context, view: View, root: Op, reference: str, searchers: tuple[Searcher, ...]
) -> Holes | None:
    """The holes of the op that defines a symbol. Its values are given as plain text."""
    op = definition_of(context, view, root, reference, {searcher.name for searcher in searchers})
    if op is None:
        return None
    own = context.view(op)
    match = first_match(searchers, op, own)
    return _as_text(match.holes, own) if match else None


def definition_of(context: Context, view: View, root: Op, reference: str, names: set[str | None]) -> Op | None:
    """The op that `@name` or `@outer::@name` means at `root`. It has one of `names`, among which None is any."""
    *outer, name = [symbol_name(each) if each.lstrip().startswith("@") else None for each in reference.split("::")]
    if name is None or None in outer:
        raise Decline(f"`{reference}` is not a symbol")
    for region in _tables_around(root):
        regions = [region]
        for each in outer:
            regions = [inner for table in regions for op in _named(context, view, table, each) for inner in op.regions]
        found = [
            op
            for table in regions
            for op in _named(context, view, table, name)
            # `call @f` looks like a definition of `@f`, so the patterns say which ops are.
            if op.name in names or (None in names and _may_define(op, table))
        ]
        if len(found) > 1:
            raise Decline(f"`{reference}` is defined twice")
        if found:
            return found[0]
    return None


def _may_define(op: Op, region: Region) -> bool:
    declared = declaration(op.name)
    if declared.is_declared:
        return declared.is_function or "sym_name" in declared.parts()
    return op.form.is_function or _is_table(region)


def _is_table(region: Region) -> bool:
    return region.op is None or region.op.name in _MODULES


def _tables_around(op: Op) -> Iterator[Region]:
    """An op of any dialect may hold symbols, but no reference leads out of a `module`."""
    for each in (op, *op.ancestors()):
        yield each.block.region
        if _is_table(each.block.region):
            return


def _named(context: Context, view: View, region: Region, name: str | None) -> list[Op]:
    """The ops directly in a region whose first symbol is `name`."""
    view.is_repeatable = False
    index: dict[str | None, list[Op]] = context.lasting.get((_named, region), {})
    # A change that adds or takes away a definition makes the index stale, and one that is stale is built again.
    is_fresh = (_named, region) in context.memo
    if not (is_fresh or (index.get(name) and all(_has_symbol(op, name) for op in index[name]))):
        index = context.lasting[_named, region] = context.memo[_named, region] = {}
        for op in view.contents(region):
            index.setdefault(symbol_name(op.form.template), []).append(op)
    return index.get(name, [])


def _has_symbol(op: Op, name: str | None) -> bool:
    return not op.is_erased and symbol_name(op.form.template) == name


def _as_text(value: Any, view: View) -> Any:
    if isinstance(value, tuple):
        return type(value)([_as_text(member, view) for member in value])
    return value and view.with_real_names(value)


def matches_in(view: View, region: Region, searchers: tuple[Searcher, ...]) -> Iterator[Holes]:
    """The holes of each op directly in a region that matches. One that only has a pattern's name declines the rule."""
    names = {searcher.name for searcher in searchers}
    for op in view.contents(region):
        if match := first_match(searchers, op, view):
            yield match.holes
        elif op.name in names:
            raise Decline(f"its region has a `{op.name}` in a form that the rule does not know")
