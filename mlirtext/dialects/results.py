"""The types of an op's values, where its declaration and its text leave no doubt.

A type is given as written, so it may be an alias, and None means that it is not known.
"""

from collections.abc import Callable

from ..syntax.aliases import Aliases
from ..syntax.diagnostics import Unreadable
from ..syntax.regex import regex
from ..syntax.tokens import items
from ..syntax.tree import Op, Value, default_dialect
from ..syntax.values import mentions
from ..tuples import NamedTuple
from . import derived
from .declarations import Declaration, Part, TypeRule
from .details import with_details, without_details
from .fitting import Fit, fit, names_in, outline_of, shares
from .formats import OPERANDS, RESULTS, parse_format
from .spellings import end_of_type, is_scalar, word_at
from .table import Table, active_table

_literal = regex(r"(true|false)|-?+\s*+(?:(0x[0-9A-Fa-f]++|[0-9]++)|[0-9]++\.[0-9eE+-]*+)").fullmatch
# A real model has few kinds of op, apart from the names of values. Longer text is most likely a constant.
_MOST_OUTLINES = 8192
_LONGEST_OUTLINE = 4096
_NO_OPS = Table(has_upstream=False)
_ANY_OP = Declaration("", operands=(Part(OPERANDS, "..."),), results=(Part(RESULTS, "..."),))


class _Call(NamedTuple):
    """A type that is left to compute, since that depends on the chunk's aliases."""

    function: str
    arguments: tuple["_Type", ...]


_Type = str | _Call | None


class Fixed(str):
    """A type that comes from the declaration alone, and not from the op's text."""

    __slots__ = ()


def computed(found: _Type, aliases: Aliases, details: list[str] | None = None) -> str | None:
    if not isinstance(found, _Call):
        return found and with_details(found, details or [])
    arguments = [computed(each, aliases, details) for each in found.arguments]
    function: Callable[..., str | None] = getattr(derived, found.function)
    try:
        return function(*[aliases.resolve(each) for each in arguments if each]) if all(arguments) else None
    except Unreadable:
        return None


def known_result_types(op: Op, table: Table | None = None) -> list[str | None]:
    count = len(op.results)
    return known_types(outline_of(op), count, op.region.chunk.aliases, table)[:count] if count else []


def known_type_of(value: Value, table: Table) -> str | None:
    """That of a result, or of an argument that an op's own text names."""
    op = value.op or value.region.op
    if op is None:
        return None
    outline, count = outline_of(op), len(op.results)
    if "." not in op.name and op.parent and not op.is_generic:
        dialect = default_dialect(op.parent)
        outline = f"{dialect}.{outline}" if table.declaration(f"{dialect}.{op.name}").is_declared else outline
    types = known_types(outline, count, op.region.chunk.aliases, table)
    if value.op:
        return types[value.index]
    return dict(zip([offset for _, offset in names_in(op)], types[count:], strict=False)).get(value.offset)


def known_types(outline: str, result_count: int, aliases: Aliases, table: Table | None = None) -> list[str | None]:
    """A type for each result, and then for each name of a value in `outline`, which is as `fit` takes it."""
    table = table or active_table()
    name, found = word_at(outline), None
    if name and (outline[0] == '"' or table.declaration(name[0]).is_declared):
        text, details = without_details(outline)
        found = _remembered(text, result_count, table)
        if found is None:
            # The syntax may look into what was left out.
            found, details = _remembered(outline, result_count, table), []
    if found is None:
        return [None] * (result_count + len(mentions(outline, 0, len(outline))))
    return [each and computed(each, aliases, details) for each in found]


def types_by_signature(outline: str, result_count: int, aliases: Aliases) -> list[str | None]:
    """The types of the results if the text fits from its last colon on, as that of another release often does."""
    name = word_at(outline)
    op = active_table().declaration(name[0] if name else "")
    colons = [offset for word, offset in items(outline, unclosed=True) if word == ":"]
    tables: dict[str, Table] = active_table().memo(types_by_signature)
    if op.name not in tables:
        tails = ["".join(each.rpartition("`:`")[1:]) for each in op.syntax if "`:`" in each]
        tables[op.name] = Table([op._replace(syntax=tuple(filter(_is_whole_format, tails)))])
    if not (colons and tables[op.name].formats(op.name)):
        return [None] * result_count
    return known_types(f"{op.name} {outline[colons[-1] :]}", result_count, aliases, tables[op.name])[:result_count]


def _is_whole_format(syntax: str) -> bool:
    try:
        return bool(parse_format(syntax))
    except Unreadable:
        return False


def _remembered(outline: str, count: int, table: Table) -> list[_Type] | None:
    if len(outline) > _LONGEST_OUTLINE:
        return _read(outline, count, table)
    remembered: dict[tuple[int, str], list[_Type] | None] = table.memo(_remembered)
    if (count, outline) not in remembered:
        if len(remembered) >= _MOST_OUTLINES:
            remembered.clear()
        remembered[count, outline] = _read(outline, count, table)
    return remembered[count, outline]


def _read(outline: str, count: int, table: Table) -> list[_Type] | None:
    """None if the op does not fit."""
    offsets = [offset for _, offset in mentions(outline, 0, len(outline))]
    name, is_generic = word_at(outline), outline[:1] == '"'
    # The generic form has its types whatever the declaration says.
    found = name and fit(outline, 0, count, _NO_OPS if is_generic else table)
    if not (name and found):
        return None
    op = _ANY_OP if is_generic else table.declaration(name[0])
    types = part_types(op, found, count)
    results = [each for part in op.results for each in types.get(part.name, ())]
    if RESULTS in found.types and len(results) != count:
        results = [_whole(text, Part("")) for text, _ in found.types[RESULTS]]
    by_offset = {
        offset: each
        for part, members in found.pieces.items()
        for (_, offset), each in zip(members, types.get(part, ()), strict=False)
    }
    return [*(results if len(results) == count else [None] * count), *map(by_offset.get, offsets)]


def _whole(written: str, part: Part) -> str | None:
    """A type whose name the syntax leaves out gets it back."""
    if written[0] != "<":
        return written
    return part.kind.removesuffix("<..>") + written if part.kind.endswith("<..>") else None


def _type_of_attribute(text: str, kind: str) -> str | None:
    if kind == "type":
        return text if end_of_type(text, 0) else None
    if is_scalar(kind):
        return kind
    if literal := _literal(text):
        return "i1" if literal[1] else "i64" if literal[2] else "f64"
    colon = next((offset for word, offset in items(text, unclosed=True) if word == ":"), None)
    return None if colon is None or text[0] == "@" else text[colon + 1 :].strip()


def _counts(op: Declaration, found: Fit, result_count: int) -> dict[str, int]:
    """The number of values of each part, if that is known."""
    counts = {
        name: len(found.pieces.get(name, ())) if name not in found.unknown else 1
        for name, (role, part) in op.parts().items()
        if role in ("operand", "argument") and (name not in found.unknown or not part.arity)
    }
    counts |= {name: len(types) for name, types in found.types.items()}
    unwritten = [part for part in op.results if part.name not in counts]
    left = result_count - sum(counts.get(part.name, 0) for part in op.results)
    return counts | dict(zip([part.name for part in unwritten], shares(unwritten, left) or (), strict=False))


def part_types(op: Declaration, found: Fit, result_count: int) -> dict[str, list[_Type]]:
    """By the name of an operand, result or region argument, a type for each of its values."""
    parts, counts = op.parts(), _counts(op, found, result_count)
    known: dict[str, list[_Type]] = {}
    for name, (role, part) in parts.items():
        if name in found.types:
            known[name] = [_whole(text, part) for text, _ in found.types[name]]
        elif role == "attribute":
            known[name] = [_type_of_attribute(text, part.kind) for text, _ in found.pieces.get(name, ()) if text]
        elif part.kind and not part.kind.endswith("<..>"):
            known[name] = [Fixed(part.kind)] * counts.get(name, 0)
    known = {name: types for name, types in known.items() if types and all(types)}
    _spread(op, found, counts, known)
    for name, (role, part) in parts.items():
        if part.default and role != "attribute" and name not in known and name not in found.unknown_types:
            known[name] = [Fixed(part.default)] * counts.get(name, 0)
            _spread(op, found, counts, known)
    return {name: known.get(name) or [None] * count for name, count in counts.items()}


def _spread(op: Declaration, found: Fit, counts: dict[str, int], known: dict[str, list[_Type]]) -> None:
    """Applies the `type` clauses until nothing more follows."""
    parts, before = op.parts(), -1
    while len(known) > before:
        before = len(known)
        for rule in op.types:
            for types, is_list in _given_by(rule, parts, found, known):
                for name in rule.names:
                    # Lists agree member by member, and one type holds for a whole list.
                    is_open = counts.get(name) and name not in known and name not in found.unknown_types
                    if is_open and (not is_list or len(types) == counts[name]):
                        known[name] = types if is_list else types * counts[name]


def _given_by(
    rule: TypeRule, parts: dict[str, tuple[str, Part]], found: Fit, known: dict[str, list[_Type]]
) -> list[tuple[list[_Type], bool]]:
    given = [(known[name], parts[name][1].arity == "...") for name in rule.names if name in known]
    # A function takes an attribute as it is written, and of a value its type.
    arguments = [
        [text for text, _ in found.pieces.get(name, ())] if parts[name][0] == "attribute" else known.get(name, [])
        for name in rule.arguments
    ]
    if rule.function and all(len(each) == 1 for each in arguments):
        given.append(([_Call(rule.function, tuple(each[0] for each in arguments))], False))
    return given
