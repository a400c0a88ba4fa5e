"""The llvm dialect's types, inside which its other types are written without `!llvm.`."""

from ...engine.errors import Decline
from ...engine.language.functions import function
from ...syntax.attributes import is_integer
from ...syntax.lexicon import CLOSER_OF, STRING
from ...syntax.regex import regex
from ...syntax.tokens import end_of, is_group, items, split_list

_PREFIX = "!llvm."
_is_short = regex(r"(?:ptr|vec|array|struct|func|void|token|label|metadata|ppc_fp128|x86_mmx|target)(?![\w.])").match
_vector = regex(r"(?s)(\?\s*+x\s*+)?+([0-9]++)\s*+x\s*+(.*)").fullmatch
_array = regex(r"(?s)(?:!llvm\.)?+array<\s*+[0-9]++\s*+x\s*+(.*)>").fullmatch
_struct = regex(r"(?s)!llvm\.struct<\s*+\((.*)\)\s*+>").fullmatch
_any_struct = regex(rf"(?s)(?:!llvm\.)?+struct<\s*+(?:{STRING}\s*+,\s*+)?+(?:packed\s*+)?+\((.*)\)\s*+>").fullmatch


@function
def standing_alone(type: str) -> str:
    """A type from inside one of the llvm dialect's, as it is written outside."""
    return _PREFIX * bool(_is_short(type)) + type


@function
def llvm_type(text: str, release: int) -> str:
    """Types as a release writes them: from 18 on pointers are opaque, and from 21 on a `vec` is a vector."""
    return _respelt(text, release, is_foreign=False)


def _respelt(text: str, release: int, *, is_foreign: bool) -> str:
    """Inside another dialect's type, a short name such as `ptr` is that dialect's."""
    pieces, done = [], 0
    found = items(text)
    for previous, item in zip([("", 0), *found], found, strict=False):
        spelling, kind = item[0], previous[0].removeprefix(_PREFIX)
        if len(spelling) < 2 or spelling[-1] != CLOSER_OF.get(spelling[0]):
            continue
        content = spelling[1:-1]
        if (is_foreign and not previous[0].startswith(_PREFIX)) or kind.startswith(("!", "#")):
            new, start = spelling[0] + _respelt(content, release, is_foreign=True) + spelling[-1], item[1]
        elif kind == "ptr" and is_group(spelling, "<") and release >= 18:
            space = split_list(content)[-1]
            new, start = f"<{space}>" * (is_integer(space) and space != "0"), item[1]
        elif kind == "vec" and release >= 21 and (vector := _vector(content.strip())):
            extent = f"[{vector[2]}]" if vector[1] else vector[2]
            new, start = f"vector<{extent}x{standing_alone(llvm_type(vector[3], release))}>", previous[1]
        else:
            new, start = spelling[0] + llvm_type(content, release) + spelling[-1], item[1]
        pieces += [text[done:start], new]
        done = end_of(item)
    return "".join(pieces) + text[done:]


@function
def pointee(type: str) -> str | None:
    """What a typed pointer, or each in a vector of them, points to. For an opaque one it is none."""
    name, _, rest = type.removeprefix(_PREFIX).partition("<")
    if name == "vec" and (vector := _vector(rest[:-1].strip())):
        return pointee(vector[3])
    if name.strip() not in ("ptr", "vector"):
        raise Decline(f"`{type}` is not a pointer")
    first = split_list(rest[:-1])[:1]
    return standing_alone(first[0]) if name == "ptr" and first and not is_integer(first[0]) else None


@function
def fixed_parameters(function: str | None) -> int | None:
    """How many parameters an `llvm.func`, or its type, has before its `...`; none if it has no such thing."""
    text = function or ""
    start = text.find("(", text.find("!llvm.func<") if text.startswith(('"', "!")) else text.find("@"))
    listed = split_list(items(text, start, unclosed=True)[0][0][1:-1]) if "..." in text else []
    return len(listed) - 1 if listed[-1:] == ["..."] else None


@function
def innermost(type: str) -> str:
    """The type of the elements of nested `!llvm.array`s. Any other type is its own."""
    while array := _array(type):
        type = array[1]
    return standing_alone(type)


@function
def struct_members(type: str) -> list[str]:
    """The types of the members of an `!llvm.struct` without a name."""
    if (struct := _struct(type)) is None:
        raise Decline(f"`{type}` does not hold several results")
    return [standing_alone(member) for member in split_list(struct[1])]


@function
def member_literals(type: str, indices: list[int | None]) -> list[int | None]:
    """Of the indices that lead into a type, those that choose a member of a struct. The others are none."""
    literals: list[int | None] = []
    for index in indices:
        if struct := _any_struct(type):
            members = split_list(struct[1])
            if index is None or index not in range(len(members)):
                raise Decline("the index of a struct's member is not a known constant")
            type = members[index]
        elif array := _array(type):
            type = array[1]
        literals.append(index if struct else None)
    return literals
