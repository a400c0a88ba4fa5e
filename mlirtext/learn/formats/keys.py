"""Rules for an op's attributes that have a new name or kind, or are gone, or have lost a case."""

from collections.abc import Iterator

from ...dialects.declarations import Declaration, Part
from ...dialects.table import Table
from ..expressions import quoted
from ..writing import RuleText, slug
from .attributes import converted, spelling
from .pieces import Version, names_in
from .reports import report
from .writing import hole_name


def for_attributes(old: Version, new: Version) -> Iterator[RuleText]:
    """These are parts, and so serve for the generic form too."""
    if not isinstance(old.declared, Declaration):
        return
    name = old.declared.name
    in_op = f"only if op_name() == {quoted(name)}"
    for part in old.declared.attributes:
        key = part.name
        if key not in new.parts:
            entry = key + " = $_" * (part.kind != "unit")
            gone = report(name, key, f"there is no `{key}` any more", guards=[in_op])
            yield gone._replace(matches=(f"match part {{ {{{entry}, $_...}} }}",))
            continue
        if entries := _entries(part, new.part(key), old.table, new.table):
            match, rewrite = (f"{{ {{{entry}, $attrs...}} }}" for entry in entries)
            yield RuleText(slug([name, key]), (), (f"match part {match}",), (in_op, f"rewrite {rewrite}"))
        lost = [case for case in _cases(part, old.table) if case not in (_cases(new.part(key), new.table) or [case])]
        is_written = old.pieces is None or key in names_in(old.pieces) or part.kind.startswith("#")
        if lost and is_written:
            cases = " or ".join(f"`{case}`" for case in lost)
            gone = report(name, key, f"`{key}` can no longer be {cases}", guards=[in_op])
            yield gone._replace(matches=tuple(f"match part {{ {case} }}" for case in lost))


def _entries(old: Part, new: Part, old_table: Table, new_table: Table) -> tuple[str, str] | None:
    """An entry as a pattern and as a template, if they differ."""
    hole = hole_name(old.name)
    ours, theirs = spelling(old, old_table, is_in_full=True), spelling(new, new_table, is_in_full=True)
    values = ("", "") if old.kind == "unit" else (f" = ${hole}", f" = ${hole}")
    if converted(hole, ours, theirs) == hole and not ours.is_like(theirs):
        values = f" = {ours.with_hole(hole, is_pattern=True)}", f" = {theirs.with_hole(hole, is_pattern=False)}"
    entries = old.name + values[0], new.name + values[1]
    return entries if entries[0] != entries[1] else None


def _cases(part: Part, table: Table) -> list[str]:
    wrapper = table.definition("attribute", part.kind)
    enum = table.definition(
        "enum", wrapper.parameters[0].kind if wrapper and len(wrapper.parameters) == 1 else part.kind
    )
    return [case for case, _ in enum.cases if case.isidentifier()] if enum else []
