"""The members of SPIR-V's composite types."""

from ...engine.errors import Decline
from ...engine.language.functions import function
from ...syntax.attributes import Parametric, parse_integer, parse_parametric
from ...syntax.regex import regex
from ...syntax.tokens import items, spelled, split_list

_counted = regex(r"(?s)\s*+([0-9]++)\s*+x\s*+(?:[0-9]++\s*+x\s*+)?+(.+)").fullmatch
_refers_to_a_struct = regex(r"\.struct<\s*+[\w.$]++\s*+>").search


def _kind(type: Parametric) -> str:
    return type.name.rpartition(".")[2]


def _fields(struct: Parametric) -> list[str]:
    """The types of a struct's members, without their offsets and decorations."""
    body = next((each for each in struct.parameters if each.startswith("(")), None)
    if body is None:
        raise Decline(f"`{struct}` does not list its members")
    fields = split_list(body[1:-1])
    return [spelled(field, [item for item in items(field) if item[0][0] != "["]) for field in fields]


def _elements(type: Parametric) -> tuple[int, str]:
    """The length and the element type of an array, a vector or a matrix."""
    found = _counted(type.parameters[0]) if type.parameters else None
    if found is None:
        raise Decline(f"`{type}` is not a composite type")
    return parse_integer(found[1]), found[2]


def _member(type: Parametric, index: int | None) -> str:
    if _kind(type) == "rtarray" and type.parameters:
        return type.parameters[0]
    if _kind(type) != "struct":
        return _elements(type)[1]
    fields = _fields(type)
    if index is None or not 0 <= index < len(fields):
        raise Decline("the index into a struct is not a constant that names a member")
    return fields[index]


@function
def pointer_to_member(pointer: Parametric, indices: list[int | None]) -> str:
    """The type that an access chain gives. An index that is not a constant is `none`."""
    if _kind(pointer) != "ptr" or len(pointer.parameters) != 2:
        raise Decline(f"`{pointer}` is not a pointer")
    pointee, storage = pointer.parameters
    for index in indices:
        pointee = _member(parse_parametric(pointee), index)
    if indices and _refers_to_a_struct(pointee):
        raise Decline("the member's type refers to a struct by name")
    return str(pointer._replace(parameters=(pointee, storage)))


@function
def constituent_types(type: Parametric, count: int) -> list[str]:
    """The types of the `count` values from which a composite is constructed."""
    if _kind(type) == "struct":
        members = _fields(type)
    else:
        length, element = _elements(type)
        members = [element] * (count if _kind(type) == "coopmatrix" or length == count else 0)
    if len(members) != count:
        raise Decline(f"`{type}` does not have {count} members")
    return members


@function
def bracketed(words: str) -> str:
    """Enumerators such as `"Device" "None"`, each in angle brackets for its quotes."""
    return " ".join(f"<{item[0].strip(chr(34))}>" for item in items(words))
