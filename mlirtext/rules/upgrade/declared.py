"""Dictionary entries as a release declares them, worked out from the op tables of all releases."""

from ...dialects.declarations import Declaration, Part
from ...dialects.releases.history import DECLARED, declared_in, nearest_declared, table_of
from ...dialects.table import declaration
from ...engine.errors import Decline
from ...engine.language.functions import function
from ...syntax.attributes import is_integer, parse_entry, parse_integer, parse_string
from ...syntax.regex import regex
from ...syntax.tokens import split_list, unwrap
from ...tuples import NamedTuple

_array = regex(r"(?s)array\s*+<\s*+\w++\s*+:?+(.*)>").fullmatch
_dense = regex(r"(?s)dense\s*+<(.*)>\s*+:\s*+\w++<([0-9]++)x\w++>").fullmatch
_dialect_attribute = regex(r"(?s)#\w++(?:\.[\w.]++(<.*>)|<\w++\s*+(.*)>)").fullmatch
_is_integer_type = regex(r"[su]?i[0-9]++|index").fullmatch


class Groups(NamedTuple):
    sizes: list[int]
    fault: str = ""


def _op(name: str, release: int) -> Declaration:
    """LLVM 18 has no table, and is taken to be as 19 is."""
    for each in reversed(nearest_declared(release)):
        if isinstance(found := declared_in(each, name), Declaration):
            return found
    raise Decline("")


def _members(value: str) -> list[str] | None:
    """Those of a list, an array or a `dense` of one dimension, without their types."""
    if dense := _dense(value):
        value = dense[1].strip() if dense[1].strip().startswith("[") else f"[{', '.join([dense[1]] * int(dense[2]))}]"
    listed = split_list(array[1]) if (array := _array(value)) else None
    listed = split_list(unwrap(value, "[")) if value.startswith("[") else listed
    if listed is None or not all(is_integer(each) or each in ("true", "false") for each in listed):
        return None
    return [each.partition(":")[0].strip() for each in listed]


def _converted(value: str, kind: str, release: int) -> str:
    if (kind == "list" or kind.startswith("array<")) and (members := _members(value)) is not None:
        listed = ", ".join(members)
        return f"[{listed}]" if kind == "list" else f"{kind[:-1]}{': ' * bool(listed)}{listed}>"
    if _is_integer_type(kind) and is_integer(value):
        return f"{parse_integer(value)} : {kind}"
    if value.startswith('"') and (word := parse_string(value)).isidentifier():
        if kind == "symbol":
            return f"@{word}"
        if attribute := table_of(nearest_declared(release)[-1]).definition("attribute", kind):
            return f"{kind}<{word}>" if "`<`" in "".join(attribute.syntax) else f"#{kind[1:].replace('.', '<')} {word}>"
    return value


@function
def as_declared(name: str, entries: list[str], release: int, renamed: list[str], taken: list[str]) -> list[str]:
    """The entries with the keys and the kinds of value that a release has.

    `renamed` lists `old = new` keys. An old key is the user's own if the op has `taken` the new one, or if its value is
    of no use under that.
    """
    from ...dialects.releases.faults import has_kind

    kinds, found = {part.name: part.kind for part in _op(name, release).attributes}, []
    for entry in entries:
        key, value = parse_entry(entry)
        successors = [new for old, new in map(parse_entry, renamed) if old == key and new in kinds and new not in taken]
        new_key = key if key in kinds or not successors else successors[0]
        fits = new_key not in kinds or has_kind(value, kinds[new_key], release)
        new_value = value if fits else _converted(value, kinds[new_key], release)
        is_same = (new_key, new_value) == (key, value) or (
            new_key != key and not has_kind(new_value, kinds[new_key], release)
        )
        found.append(entry if is_same else new_key + f" = {new_value}" * (new_value != "unit"))
    return found


@function
def own_entries(name: str, entries: list[str], release: int) -> list[str]:
    """Those entries that are the op's own attributes in a release, in the order in which it declares them."""
    by_key = {parse_entry(entry)[0]: entry for entry in entries}
    return [by_key[part.name] for part in _op(name, release).attributes if part.name in by_key]


@function
def as_clauses(name: str, entries: list[str], template: str) -> list[str]:
    """An op's own attributes as its syntax writes values. `template` has `KEY` and `VALUE`; a unit is its key."""
    kinds, clauses = {part.name: part.kind for part in _op(name, DECLARED[-1]).attributes}, []
    for key, value in map(parse_entry, entries):
        kind = kinds[key]
        if kind.startswith("array<"):
            value = f"[{', '.join(_members(value) or ())}]"
        elif kind.startswith("#") and (attribute := _dialect_attribute(value)):
            value = attribute[1] or attribute[2]
        elif is_integer(value) and (enum := table_of(DECLARED[-1]).definition("enum", kind)):
            value = next((case for case, number in enum.cases if number == parse_integer(value)), value)
        elif _is_integer_type(kind) or kind == "bool":
            value = value.partition(":")[0].strip()
        clauses.append(key if kind == "unit" else template.replace("KEY", key).replace("VALUE", value))
    return clauses


def _in_groups(
    old: tuple[Part, ...], new: tuple[Part, ...], sizes: list[int], renamed: dict[str, str]
) -> list[int] | None:
    """None if an operand would have to move, has no group any more, or is needed and absent."""
    places = {part.name: index for index, part in enumerate(new)}
    if len(old) == len(new) and all(places.get(part.name, at) == at for at, part in enumerate(old)):
        return sizes
    given = {renamed.get(part.name, part.name): size for part, size in zip(old, sizes, strict=True) if size}
    names = [renamed.get(part.name, part.name) for part in new]
    has_needed = all(part.arity or name in given for part, name in zip(new, names, strict=True))
    return [given.get(name, 0) for name in names] if has_needed and [*given] == [*filter(given.get, names)] else None


@function
def regrouped(name: str, sizes: list[int], release: int, source: int | None, renamed: list[str]) -> Groups:
    """The `.sizes` of an op's groups of operands in a release, from those in `source` or any other; or a `.fault`."""
    op = _op(name, release)
    earlier = {each: found for each in DECLARED if each <= release and (found := declared_in(each, name))}
    layouts = {
        each: found.operands
        for each, found in earlier.items()
        if isinstance(found, Declaration) and len(found.operands) == len(sizes) and "operands" in found.segments
    }
    if not layouts or "operands" not in op.segments:
        raise Decline("")
    told = [layouts[each] for each in (nearest_declared(max(source, DECLARED[0])) if source else ()) if each in layouts]
    if len(sizes) == len(op.operands) and source and not told:
        return Groups(sizes)
    results = [_in_groups(old, op.operands, sizes, dict(map(parse_entry, renamed))) for old in told or layouts.values()]
    if any(result != results[0] for result in results):
        return Groups(sizes, f"releases order the operands of `{name}` differently; say which, with `--set from=N`")
    # Sizes of the same number could not be told from the old ones by a second run.
    if results[0] is None or (len(results[0]) == len(sizes) and results[0] != sizes):
        return Groups(
            sizes, f"LLVM {release} groups or orders the operands of `{name}` differently; use the custom form"
        )
    return Groups(results[0])


@function
def has_own_ops(name: str) -> bool:
    """Whether the ops in this op's regions may go without a prefix other than `func`'s or `builtin`'s."""
    return declaration(name).default_dialect not in ("", "func", "builtin")
