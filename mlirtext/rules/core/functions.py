"""Functions on lists, numbers, text, dictionaries and types."""

from functools import reduce
from itertools import pairwise
from operator import itemgetter
from typing import Any

from ...engine.errors import Decline, Undecided
from ...engine.language.functions import WithGaps, function, plain
from ...engine.rewrite.operators import MAX_LENGTH, members, multiply
from ...engine.rewrite.spelling import spell, spread
from ...syntax import types
from ...syntax.attributes import Parametric, is_integer, parse_entry, parse_string
from ...syntax.lexicon import OPAQUE, WILDCARD
from ...syntax.tokens import end_of, items, split_list
from ...syntax.types import FunctionType, ShapedType, Size, parse_type, spell_size

Values = tuple[Any, ...]
_ARE_LISTS = {tuple}.issuperset


# Lists.


@plain
def len_(values: Values) -> int:
    """The number of members of a list."""
    return len(members(values))


@plain
def zip_(*lists: Values) -> Values:
    """The lists' first members, their second members, and so on. Declines if their lengths differ."""
    try:
        return tuple(zip(*(lists if _ARE_LISTS(map(type, lists)) else map(members, lists)), strict=True))
    except ValueError:
        raise Decline(f"lists of {' and '.join(str(len(each)) for each in lists)} members do not pair up") from None


@plain
def enumerate_(values: Values) -> Values:
    """Each member after its index."""
    return tuple(enumerate(members(values)))


@plain
def reversed_(values: Values) -> Values:
    """The members, last first."""
    return members(values)[::-1]


@plain
def unique(values: Values) -> Values:
    """The members, without repeats."""
    return tuple(dict.fromkeys(members(values)))


@plain
def any_(values: Values) -> bool:
    """Whether some member is true."""
    return any(members(values))


@plain
def all_(values: Values) -> bool:
    """Whether every member is true."""
    return all(members(values))


@function
def range_(first: int, end: int | None = None, step: int = 1) -> Values:
    """The integers from 0 up to `first`, or from `first` up to `end`."""
    numbers = range(first) if end is None else range(first, end, step)
    if len(numbers[: MAX_LENGTH + 1]) > MAX_LENGTH:
        raise OverflowError(f"a list may have at most {MAX_LENGTH} members")
    return tuple(numbers)


@function
def list_(text: str) -> list[str]:
    """The members of `[a, b]`, `(a, b)`, `array<i64: a, b>` or plain `a, b`."""
    found = items(text)
    if len(found) == 2 and found[0][0] == "array":
        return split_list(found[1][0][1:-1].partition(":")[2])
    return split_list(found[0][0][1:-1] if len(found) == 1 and found[0][0][0] in "[(" else text)


# Numbers.


@function
def int_(number: int) -> int:
    """The integer that text such as `7` or `7 : i32` spells."""
    return number


@function
def sum_(numbers: list[int]) -> int:
    """The sum of a list."""
    return sum(numbers)


@function
def product(numbers: list[int]) -> int:
    """The product of a list."""
    return reduce(multiply, numbers, 1)


@function
def min_(*numbers: int) -> int:
    """The least of the arguments."""
    return min(numbers)


@function
def max_(*numbers: int) -> int:
    """The greatest of the arguments."""
    return max(numbers)


@function
def sorted_(numbers: list[int]) -> list[int]:
    """The integers of a list, in rising order."""
    return sorted(numbers)


@function
def is_power_of_two(number: int) -> bool:
    """Whether a number is 1, 2, 4, 8..."""
    return number > 0 and number & (number - 1) == 0


# Text.


@plain
def is_value(text: Any) -> bool:
    """Whether text is the name of an SSA value."""
    if spell(text).startswith(OPAQUE):
        raise Undecided
    return isinstance(text, str) and text[:1] == "%" and len(items(text)) == 1


@function
def is_single(text: WithGaps) -> bool:
    """Whether text is one value, type or attribute, with no keyword or sign after it."""
    found = [item for item in items(text, unclosed=True) if not item[0].startswith(WILDCARD)]
    is_joined = all(end_of(one) == other[1] or other[0][0] == "<" for one, other in pairwise(found))
    return is_joined and not any(spelling in ("->", ":") for spelling, _ in found)


@function
def is_int(text: str) -> bool:
    """Whether text spells an integer."""
    return is_integer(text)


@function
def starts_with(text: WithGaps, prefix: str) -> bool:
    """Whether text starts with `prefix`."""
    known, gap, _ = text.partition(OPAQUE)
    if gap and len(known) < len(prefix) and prefix.startswith(known):
        raise Undecided
    return known.startswith(prefix)


@function
def ends_with(text: str, suffix: str) -> bool:
    """Whether text ends with `suffix`."""
    return text.endswith(suffix)


@function
def lower(text: str) -> str:
    """Text in lower case."""
    return text.lower()


@function
def split(text: str, separator: str) -> list[str]:
    """The pieces of text between separators, without the space around them."""
    return [piece.strip() for piece in text.split(separator)]


@function
def partition(text: WithGaps, separator: str) -> list[str]:
    """What comes before the first separator and what comes after it, without the space around them."""
    before, _, after = text.partition(separator)
    # A gap in a directive may hide a separator, unless it is the name of a value.
    if before.count(OPAQUE) > before.count("%" + OPAQUE):
        raise Undecided
    return [before.strip(), after.strip()]


@function
def join(texts: list[str], separator: str) -> str:
    """The members of a list, with a separator between them."""
    return separator.join(texts)


@function
def unquote(text: str) -> str:
    """The value of a string literal. Other text stays as it is."""
    return parse_string(text) if text.startswith('"') and text.endswith('"') else text


# Dictionaries, as the lists of entries that `{$attrs...}` captures.


@plain
def keys(entries: Values) -> Values:
    """The key of each entry."""
    return tuple([parse_entry(entry)[0] for entry in members(entries)])


@plain
def get(entries: Values, key: str, default: Any = None) -> Any:
    """The value for `key`, or `default`. A key that stands alone has the value `unit`."""
    return dict(map(parse_entry, members(entries))).get(key, default) if entries else default


@plain
def without(entries: Values, *unwanted: str) -> Values:
    """The entries, less those with the given keys."""
    return tuple([entry for entry in members(entries) if parse_entry(entry)[0] not in unwanted])


@plain
def with_entries(entries: Values, added: Values) -> Values:
    """The entries, with each of `added` in the place of the one with its key, or else in order of key.

    A member of `added` is a pair of key and value. If the value is none, the key is deleted.
    """
    if not entries:
        return tuple(
            [f"{key} = {spell(value)}" for key, value in sorted(added, key=itemgetter(0)) if value is not None]
        )
    keyed = [(parse_entry(entry)[0], entry) for entry in members(entries)]
    for key, value in added:
        same = next((index for index, (other, _) in enumerate(keyed) if other == key), None)
        place = (
            next((index for index, (other, _) in enumerate(keyed) if other > key), len(keyed)) if same is None else same
        )
        keyed[place : place + (same is not None)] = [] if value is None else [(key, f"{key} = {spell(value)}")]
    return tuple([entry for _, entry in keyed])


@function
def name_of(text: Parametric) -> str:
    """What comes before the `<` of a type or an attribute: `tensor`, `#gpu.thread`, `f32`."""
    return text.name


@function
def parameters(text: Parametric) -> Values:
    """What is between the `<` and `>` of a type or an attribute, as a list that `get` can search."""
    return text.parameters


# Types.


@function
def is_shaped(type: str) -> bool:
    """Whether a type is a tensor, a memref or a vector."""
    return isinstance(parse_type(type), ShapedType)


@function
def shape(type: ShapedType) -> Values:
    """A type's extents: integers, and "?" for a dynamic one."""
    if type.shape is None or type.scalable:
        raise Decline(f"`{type}` is {'scalable' if type.scalable else 'unranked'}")
    return tuple([spell_size(size) if size is None else size for size in type.shape])


@function
def rank(type: ShapedType) -> int:
    """A type's number of dimensions."""
    if type.shape is None:
        raise Decline(f"`{type}` is unranked")
    return len(type.shape)


@function
def element_type(type: str) -> str:
    """A shaped type's element type. Any other type is its own."""
    parsed = parse_type(type)
    return parsed.element if isinstance(parsed, ShapedType) else type


@function
def with_shape(type: ShapedType, extents: list[Size]) -> str:
    """The type with other extents."""
    if type.layout or type.scalable:
        raise Decline(f"`{type}` cannot simply take another shape")
    return str(type._replace(shape=tuple(extents)))


@function
def with_element_type(type: str, element: str) -> str:
    """The type with another element type. For a scalar type, that element type."""
    parsed = parse_type(type)
    return str(parsed._replace(element=element)) if isinstance(parsed, ShapedType) else element


@function
def bit_width(type: str) -> int:
    """The width of an integer or float type."""
    return types.bit_width(type)


@function
def signature(type: str) -> FunctionType:
    """A function type's `.inputs` and `.results`."""
    parsed = parse_type(type)
    if not isinstance(parsed, FunctionType):
        raise Decline(f"`{type}` is not a function type")
    return parsed


@plain
def type_list(listed: Values) -> str:
    """Types as they follow `->`: one alone, and any other number in parentheses."""
    text = spread(members(listed)) if listed else ""
    return text if len(listed) == 1 and not text.startswith("(") else f"({text})"
