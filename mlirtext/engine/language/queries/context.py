"""The matched op itself, and what is around it."""

from collections.abc import Iterator
from itertools import pairwise

from ....syntax.tokens import Item, end_of, inside, is_group, items, split_items
from ...ir.dominance import op_dominates
from ...ir.effects import may_touch_memory, ops_between
from ...ir.forms import Form, sample_text
from ...ir.module import Module
from ...ir.nodes import Op, names_around
from ...ir.searching import has_op_in
from ...ir.types import attributes_in
from ...rewrite.site import Site
from ..functions import query


@query(gives_op_name=True)
def op_name(form: Form) -> str:
    """The name of the matched op, without quotes."""
    return form.name


@query(reads_reasons=True)
def declined(site: Site) -> tuple[str, ...]:
    """The reasons of the earlier rules that matched this op and declined, but for empty ones."""
    return tuple(dict.fromkeys(filter(None, site.reasons)))


@query()
def enclosing_key(site: Site) -> str | None:
    """The key of the outermost dictionary entry in whose value the matched part is, or none."""
    subject = site.match.subject
    start = subject.offset(site.match.layout.extent[0])
    around = items(subject.text, unclosed=True)
    while group := next((each for each in around if each[1] < start < end_of(each) and each[0][0] in "([{<"), None):
        around = inside(group)
        for entry in split_items(around) if is_group(group[0], "{") else ():
            if len(entry) > 2 and entry[1][0] == "=" and entry[2][1] <= start < end_of(entry[-1]):
                return entry[0][0].strip('"')
    return None


@query()
def ancestors(op: Op) -> tuple[str, ...]:
    """The names of the enclosing ops, innermost first."""
    region = op.block.region
    return region.around or names_around(region)


@query()
def inherited(module: Module, op: Op, name: str) -> str | None:
    """The attribute `name` of the nearest enclosing op that has it, or none."""
    return next(_inherited(module, op, name), None)


@query()
def all_inherited(module: Module, op: Op, name: str) -> tuple[str, ...]:
    """The attribute `name` of each enclosing op that has it, innermost first."""
    return tuple(_inherited(module, op, name))


def _inherited(module: Module, op: Op, name: str) -> Iterator[str]:
    for ancestor in op.ancestors():
        if name in (entries := attributes_in(module, ancestor.form)):
            yield entries[name]


@query()
def nearest(module: Module, op: Op, name: str) -> tuple[str, ...]:
    """Each `name<...>` in the nearest enclosing op that has one, at any depth and through aliases."""
    for ancestor in op.ancestors():
        if found := module.remembered(_named_in, ancestor.form, name):
            return found
    return ()


def _named_in(module: Module, form: Form, name: str) -> tuple[str, ...]:
    if name not in module.aliases.resolve(form.template):
        return ()
    return tuple(_named(name, items(module.aliases.resolve(sample_text(form)))))


def _named(name: str, sequence: list[Item]) -> Iterator[str]:
    previous = ""
    for item in sequence:
        if previous == name and is_group(item[0], "<"):
            yield name + item[0]
        elif item[0][0] in "([{<" and name in item[0]:
            yield from _named(name, inside(item))
        previous = item[0]


@query()
def stage(site: Site) -> str:
    """The name of the stage that is running."""
    return site.context.stage


@query()
def attributes(module: Module, form: Form) -> tuple[str, ...]:
    """The entries of all the matched op's dictionaries, wherever they stand."""
    return tuple([f"{name} = {value}" for name, value in attributes_in(module, form).items()])


@query()
def has_regions(site: Site) -> bool:
    """Whether the matched op has a region."""
    return bool(site.op.regions)


@query()
def is_generic(form: Form) -> bool:
    """Whether the matched op is in the generic form."""
    return form.is_generic


def _function_around(ops: Iterator[Op]) -> Op | None:
    return next((op for op in ops if op.form.is_function and (op.name != "module" or "@" in op.form.template)), None)


@query()
def has_callers(module: Module, op: Op) -> bool:
    """Whether the chunk refers to the function that the matched op is, or is in."""
    function = _function_around(iter([op, *op.ancestors()]))
    return function is not None and module.has_callers(function)


@query()
def has_op(module: Module, op: Op, name: str) -> bool:
    """Whether an op of this name is anywhere inside the matched one. A final `*` stands for any ending."""
    return bool(op.regions) and has_op_in(module, op.regions, name)


@query()
def function_has_op(module: Module, op: Op, name: str) -> bool:
    """As `has_op`, for the function around the matched op, or else for the chunk."""
    function = _function_around(op.ancestors())
    return has_op_in(module, function.regions if function else (module.body,), name)


@query()
def chunk_matches(site: Site, patterns: tuple[str, ...]) -> bool:
    """Whether any of these regular expressions is found in the chunk as it was, comments included."""
    context = site.context
    if patterns not in context.searches:
        from ...user_regex import is_found

        text = context.payloads.restored(context.text)
        context.searches[patterns] = any(is_found(pattern, text) for pattern in patterns)
    return context.searches[patterns]


def _pairs(site: Site) -> list[tuple[Op, Op]]:
    site.view.is_repeatable = False
    return list(pairwise([*site.match.linked, site.op]))


@query()
def in_order(site: Site) -> bool:
    """Whether each op of the pattern has always run when the next one, as the pattern lists them, starts."""
    site.has_asked_of_order = True
    return all(op_dominates(*pair) for pair in _pairs(site))


def _touches_between(site: Site, *, counts_reads: bool) -> bool:
    between = (op for pair in _pairs(site) for op in ops_between(*pair))
    return not in_order(site) or any(
        may_touch_memory(site.view.module, op, counts_reads=counts_reads) for op in between
    )


@query()
def may_write_between(site: Site) -> bool:
    """Whether the pattern's ops are out of order, or memory may be written between them. An unknown op may write."""
    return _touches_between(site, counts_reads=False)


@query()
def may_access_between(site: Site) -> bool:
    """As `may_write_between`, and reading counts too."""
    return _touches_between(site, counts_reads=True)
