"""Why one op, type or attribute is not as a release declares it. Each function gives a reason, or None."""

from collections.abc import Iterator
from functools import cache

from ...syntax.attributes import is_dictionary, is_integer, parse_dictionary, parse_parametric
from ...syntax.brackets import end_of_group
from ...syntax.fields import REGION, own_items
from ...syntax.lexicon import VALUE
from ...syntax.regex import regex
from ...syntax.tree import Op
from ...tuples import NamedTuple
from ..declarations import Declaration, Definition, Part
from ..fitting import fit, outline_of
from ..formats import names_in
from ..spellings import is_scalar
from .history import DECLARED, declared_in, table_of

OTHER_SYNTAX = "it has another syntax"
_STARTS: dict[str, str | tuple[str, ...]] = {
    "list": "[", "dictionary": "{", "string": '"', "name": '"', "symbol": "@", "affine_map": "affine_map",
    "elements": ("dense", "sparse", "#"), "unit": ("unit", "true", "false"),
}  # fmt: skip
_words = regex(r"[\w-]++").findall
_value_names = regex(VALUE).sub
_shapes = regex(r"<(?<=tensor<|vector<|memref<)[\w?]++>").sub
_symbols = regex(r"@[\w$.]++").sub
_is_builtin = regex(r"vector|tensor|memref|index|[if][0-9]").match
_is_alias = regex(r"#[\w$-]++").fullmatch
_keyed = regex(r"\s*+(\w++)\s*+=").match


class OpText(NamedTuple):
    """`outline` is the text from the name on, and `entries` are those of all its dictionaries."""

    name: str
    outline: str
    result_count: int
    entries: tuple[tuple[str, str], ...]

    @property
    def is_generic(self) -> bool:
        return self.outline[0] == '"'


def op_text(op: Op) -> OpText:
    """Without the names of its values and symbols, and its plain shapes, so that many ops have the same."""
    outline = outline_of(op)
    entries = tuple(op.attributes.items()) if "{" in outline.replace(REGION, "") or "#" in outline else ()
    outline = _shapes("<f32>", _value_names("%v", _symbols("@s", outline) if "@" in outline else outline))
    # A declared syntax does not show that an argument may have a location.
    while (start := outline.find("%v loc(")) >= 0:
        outline = outline[: start + 2] + outline[end_of_group(outline, start + 6, len(outline)) :]
    return OpText(op.name, outline, len(op.results), entries)


def keys_in_dictionary(op: Op) -> set[str]:
    """Properties do not count."""
    return {key for text, _ in own_items(op) if is_dictionary(text) for key in parse_dictionary(text)}


def has_kind(value: str, kind: str, release: int) -> bool:
    """Whether an attribute in a dictionary may be of the kind that a declaration gives."""
    if kind in _STARTS:
        return value.startswith(_STARTS[kind])
    if kind.startswith("array<"):
        return "".join(value.split()).startswith((kind, kind[:-1] + ":"))
    if kind in ("bool", "i1"):
        return value in ("true", "false") or value.endswith("i1")
    if is_scalar(kind):
        return (value.partition(":")[2].strip() or ("i64" if is_integer(value) else "f64")) == kind
    if kind.startswith("#"):
        # tosa's custom form has the bare value.
        is_of_dialect = value.startswith(kind.partition(".")[0]) or value.isidentifier() or _is_alias(value)
        return bool(is_of_dialect) and set(_words(value)).isdisjoint(_lost_cases(kind, release))
    # A property is an integer or a word, according to the release.
    return "<" in kind or ("." not in kind and kind != "type") or value[0] != '"'


@cache
def _forms(name: str) -> list[Declaration | Definition]:
    return [found for release in DECLARED if (found := declared_in(release, name))]


def _keyed_parts(declared: Declaration | Definition | None) -> tuple[Part, ...]:
    return declared.attributes if isinstance(declared, Declaration) else declared.parameters if declared else ()


@cache
def _lost_keys(name: str, release: int) -> set[str]:
    earlier = [declared_in(each, name) for each in DECLARED if each < release]
    own = {part.name for part in _keyed_parts(declared_in(release, name))}
    return {part.name for each in earlier for part in _keyed_parts(each)} - own


@cache
def _lost_cases(attribute: str, release: int) -> set[str]:
    """The values that an enum attribute had before a release, and has no more."""

    def cases(release: int) -> set[str]:
        parameters = _keyed_parts(declared_in(release, attribute))
        enums = [table_of(release).definition("enum", part.kind) for part in parameters if len(parameters) == 1]
        return {case for enum in enums if enum for case, _ in enum.cases}

    own = cases(release)
    return {case for each in DECLARED if own and each < release for case in cases(each)} - own


def _is_always_needed(name: str, key: str) -> bool:
    return all(any(part.name == key and not part.arity for part in _keyed_parts(each)) for each in _forms(name))


def op_fault(op: OpText, release: int) -> str | None:
    return next(_op_faults(op, release), None)


def _op_faults(op: OpText, release: int) -> Iterator[str]:
    declared, table, entries = declared_in(release, op.name), table_of(release), dict(op.entries)
    if not isinstance(declared, Declaration):
        yield "there is no such op"
        return
    yield from (f"it has no attribute `{key}`" for key in entries if key in _lost_keys(op.name, release))
    for part in declared.attributes:
        if part.name in entries and not has_kind(entries[part.name], part.kind, release):
            yield f"its `{part.name}` is of another kind" + f", `{part.kind}`" * (part.kind[0] != "#")
    if op.is_generic:
        yield from _segment_faults(declared, entries)
        lacks = (op.outline.startswith("()", len(op.name) + 2), op.outline.endswith("-> ()"))
        for is_empty, role in zip(lacks, ("operands", "results"), strict=True):
            if is_empty and not all(part.arity for part in getattr(declared, role)):
                yield f"it has {role}"
    if (found := fit(op.outline, 0, op.result_count, table)) is None:
        yield "it has other operands, results or regions" if op.is_generic else OTHER_SYNTAX
    for part in declared.operands + declared.results:
        if found and part.kind.startswith("!") and any(_is_builtin(text) for text, _ in found.types.get(part.name, ())):
            yield f"its `{part.name}` must be of the type `{part.kind}`"
    if op.result_count > len(declared.results) and not any(part.arity == "..." for part in declared.results):
        yield "it has fewer results"
    formats = [] if op.is_generic else table.formats(op.name)
    written = {name for elements in formats for name in names_in(elements)}
    # A parser in C++ may fill in an attribute.
    for part in declared.attributes if op.is_generic or all(each.syntax for each in _forms(op.name)) else ():
        enum = table.definition("enum", part.kind) if "." in part.kind else None
        # Flags are empty unless they are given.
        is_derived = (enum and enum.separator) or (not op.is_generic and part.name.endswith(("_sizes", "_segments")))
        is_missing = not (part.arity or is_derived or part.name in entries or part.name in written)
        if is_missing and (op.is_generic or not _is_always_needed(op.name, part.name)):
            yield f"it needs the attribute `{part.name}`"


def _segment_faults(declared: Declaration, entries: dict[str, str]) -> Iterator[str]:
    if "operands" in declared.segments:
        sizes = entries.get("operandSegmentSizes") or entries.get("operand_segment_sizes") or ""
        if sizes.count(",") + bool(sizes) != len(declared.operands):
            yield f"it needs the sizes of {len(declared.operands)} groups of operands"
    elif "operandSegmentSizes" in entries and any(getattr(each, "segments", ()) for each in _forms(declared.name)):
        yield "its operands are not in groups"


def parametric_fault(name: str, text: str, release: int) -> str | None:
    """For a type or an attribute. Of its syntax, only keys and the values of an enum are compared."""
    declared = declared_in(release, name)
    if not isinstance(declared, Definition):
        return None
    if lost := _lost_cases(name, release).intersection(_words(text.partition("<")[2])):
        return f"it has no value `{min(lost)}`"
    parameters = parse_parametric(text.replace("<{", "<", 1).removesuffix("}>") + ">" * text.endswith("}>")).parameters
    keys = {found[1] for parameter in parameters if (found := _keyed(parameter))}
    if lost := keys & _lost_keys(name, release):
        return f"it has no parameter `{min(lost)}`"
    if "struct(params)" in "".join(declared.syntax):
        missing = (part.name for part in declared.parameters if not part.arity and part.name not in keys)
        return next((f"it needs the parameter `{key}`" for key in missing), None)
    return None
