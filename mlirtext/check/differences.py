"""Whether two types surely differ. A type has many spellings, and C++ may read a dialect's in any way."""

from itertools import zip_longest

from ..dialects.spellings import is_scalar
from ..dialects.table import active_table
from ..engine.ir.types import without_defaults
from ..syntax.attributes import Parametric
from ..syntax.regex import regex
from ..syntax.types import FunctionType, ShapedType, Type, parse_type

_tokens = regex(r'"(?:[^"\\]++|\\.)*+"|(?<=[0-9?])x|[A-Za-z_][\w$.]*+|[0-9]++(?:\.[\w+-]*+)?+|\S').findall
_without_zeros = regex(r"i0++(?=[0-9])").sub
_is_extent = regex(r"\?|0|[1-9][0-9]*+").fullmatch


def surely_differ(left: str, right: str) -> bool:
    """Their aliases are resolved."""
    left, right = _without_zeros("i", left), _without_zeros("i", right)
    if left == right:
        return False
    first, second = parse_type(_plain(left)), parse_type(_plain(right))
    if isinstance(first, ShapedType) and isinstance(second, ShapedType):
        return _shaped_types_differ(first, second)
    if isinstance(first, FunctionType) and isinstance(second, FunctionType):
        return any(map(_lists_differ, first, second))
    if isinstance(first, Parametric) and isinstance(second, Parametric) and first.name == second.name:
        if first.name in ("complex", "tuple"):
            return _lists_differ(first.parameters, second.parameters)
        return _differ_in_plain_words(left, right)
    return _is_what_it_says(first) and _is_what_it_says(second)


def _plain(text: str) -> str:
    return without_defaults(text) if text.startswith("memref") else text


def _lists_differ(left: tuple[str, ...], right: tuple[str, ...]) -> bool:
    return len(left) != len(right) or any(map(surely_differ, left, right))


def _shaped_types_differ(left: ShapedType, right: ShapedType) -> bool:
    if (left.kind, left.shape, left.scalable) != (right.kind, right.shape, right.scalable):
        return True
    if surely_differ(left.element, right.element):
        return True
    # A map may be the identity in other words, and a number may be the default memory space.
    listed = [each.replace(", offset: 0>", ">") for each in (*left.attributes, *right.attributes)]
    if any(each.startswith(("affine_map", "0")) for each in listed):
        return False
    count = len(left.attributes)
    return count != len(right.attributes) or any(map(_differ_in_plain_words, listed[:count], listed[count:]))


def _differ_in_plain_words(left: str, right: str) -> bool:
    """Whether they are alike but for some extents, or some builtin types."""
    unlike = [pair for pair in zip_longest(_tokens(left), _tokens(right), fillvalue="") if pair[0] != pair[1]]
    return bool(unlike) and all(all(map(_is_extent, pair)) or all(map(is_scalar, pair)) for pair in unlike)


def _is_what_it_says(parsed: Type) -> bool:
    """CIRCT's `!hw.int<4>`, for one, is `i4`."""
    if not isinstance(parsed, Parametric) or is_scalar(parsed.name) or parsed.name in ("complex", "tuple"):
        return True
    declared = active_table().definition("type", parsed.name)
    return declared is not None and (bool(declared.syntax) or not declared.parameters)
