"""Result types that follow from other types. Aliases are resolved, and None means that the answer is not known."""

from ..syntax.attributes import Parametric
from ..syntax.tokens import is_group, items, split_list
from ..syntax.types import ShapedType, parse_type
from .spellings import is_scalar


def _vector(text: str) -> ShapedType | None:
    parsed = parse_type(text)
    return parsed if isinstance(parsed, ShapedType) and parsed.kind == "vector" else None


def element(container: str) -> str | None:
    parsed = parse_type(container)
    if isinstance(parsed, Parametric):
        return parsed.parameters[0] if parsed.name == "complex" and parsed.parameters else None
    return parsed.element.strip() if isinstance(parsed, ShapedType) else None


def i1_like(compared: str) -> str | None:
    parsed = parse_type(compared)
    if isinstance(parsed, ShapedType):
        return str(parsed._replace(element="i1"))
    # A dialect's type, or an alias that is not defined, may have a shape.
    return "i1" if is_scalar(compared) or compared.partition("<")[0] == "!llvm.ptr" else None


def tensor_like(buffer: str) -> str | None:
    parsed = parse_type(buffer)
    if isinstance(parsed, ShapedType) and parsed.kind == "memref":
        return str(ShapedType("tensor", parsed.shape, parsed.element))
    return None


def outer_product(left: str, right: str) -> str | None:
    rows, columns = _vector(left), _vector(right)
    if rows is None or columns is None:
        return left if rows and is_scalar(right) else None
    scalable = rows.scalable + tuple(dimension + 1 for dimension in columns.scalable)
    return str(rows._replace(shape=(*(rows.shape or ()), *(columns.shape or ())), scalable=scalable))


def shuffled(source: str, mask: str) -> str | None:
    """`source`, with a leading dimension as long as the list `mask`."""
    vector = _vector(source)
    return vector and str(vector._replace(shape=(len(split_list(mask[1:-1])), *(vector.shape or ())[1:])))


def member(aggregate: str, position: str) -> str | None:
    """What is at a position such as `[3, 0]` in an `!llvm.struct` or `!llvm.array`."""
    for index in split_list(position[1:-1]):
        kind, _, rest = aggregate.removeprefix("!llvm.").partition("<")
        last, _ = items(rest[:-1])[-1] if rest[:-1].strip() else ("", 0)
        members = split_list(last[1:-1]) if kind == "struct" and is_group(last, "(") else []
        if kind == "array":
            aggregate = rest[:-1].partition("x")[2].strip()
        elif index in map(str, range(len(members))):
            aggregate = members[int(index)]
        else:
            return None
    # Inside another, LLVM's types go without their prefix. A struct that is only named needs what encloses it.
    if 'struct<"' in aggregate or not aggregate:
        return None
    if aggregate.partition("<")[0] in ("ptr", "struct", "array"):
        return f"!llvm.{aggregate}"
    return aggregate if aggregate[0] == "!" or is_scalar(aggregate) or _vector(aggregate) else None
