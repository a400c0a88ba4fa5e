"""Numbers that move from one attribute or type to another."""

import math
import re
import struct

from ...engine.errors import Decline
from ...engine.language.functions import function
from ...syntax.attributes import is_integer, parse_float, parse_integer
from ...syntax.regex import regex
from ...syntax.tokens import split_list
from ...syntax.types import ShapedType, bit_width, parse_shaped_type

_dense = regex(r"(?s)dense\s*+<([-\s0-9,\[\]]*+)>\s*+:\s*+(.*)").fullmatch
_integers = regex(r"-?+[0-9]++").findall
_literals = regex(r"true|false|-?+(?:0x[0-9A-Fa-f]++|[0-9]++)")
_storage = regex(r"!quant\.\w++<\s*+([iu])([0-9]++)").match
_fields = regex(r"(?s)[^={]*[<{]([^<>{}]*+)[>}\s]++").fullmatch
_stated_type = regex(r"(?s)[^:]*+:\s*+(.*)").fullmatch
_is_hex = regex(r"[0-9A-Fa-f]*+").fullmatch
# From these on, a number is rounded to an infinity.
_TOO_LARGE = {"f16": 2.0**16 - 2.0**4, "bf16": 2.0**128 - 2.0**119}


@function
def dense_integers(attribute: str | None) -> list[int]:
    """The integers of a `dense<...>`, in order."""
    found = _dense(attribute or "")
    if found is None:
        raise Decline("an operand that has to be a constant is not a known one")
    numbers = list(map(int, _integers(found[1])))
    for extent in () if "[" in found[1] else parse_shaped_type(found[2]).shape or ():
        numbers *= extent or 0
    return numbers


@function
def fields(attribute: str) -> list[str]:
    """The entries of a dictionary, or of an attribute such as `#tosa.pad_quant<input_zp = 1>`."""
    found = _fields(attribute)
    if found is None:
        raise Decline(f"`{attribute}` has no fields")
    return split_list(found[1])


@function
def storage_type(type: str) -> str:
    """The integer type in which a quantized one is stored. Any other type is its own."""
    found = _storage(type)
    return f"{'ui' if found[1] == 'u' else 'i'}{found[2]}" if found else type


@function
def clamped(number: int, type: str) -> int:
    """The nearest number that an integer type can hold."""
    count = 1 << bit_width(type)
    least = 0 if type.startswith("u") else -count // 2
    return max(least, min(number, least + count - 1))


@function
def as_signed(number: int, type: str) -> int:
    """What a literal of a signless integer type is once its sign is extended: `255 : i8` is -1."""
    count = 1 << (64 if type == "index" else bit_width(type))
    return (number + count // 2) % count - count // 2


@function
def as_unsigned(number: int, type: str) -> int:
    """What the bits that an integer type keeps of a number mean without a sign: `-1 : i8` is 255."""
    return number % (1 << bit_width(type))


@function
def literal_type(attribute: str) -> str:
    """The type of a number or of elements. A bare number is an `i64` or an `f64`."""
    if stated := _stated_type(attribute):
        return stated[1]
    return "i1" if attribute in ("true", "false") else "i64" if is_integer(attribute) else "f64"


@function
def extended(attribute: str, element: str, is_signed: bool) -> str | None:
    """An integer, or dense ones, as those of a wider type. None if the text does not have them as numbers."""
    literal, stated = attribute.partition(":")[0].strip(), literal_type(attribute)
    if '"' in literal or not (literal.startswith("dense<") or _literals.fullmatch(literal)):
        return None
    shaped = parse_shaped_type(stated) if literal.startswith("dense<") else None
    extend = as_signed if is_signed else as_unsigned

    def number(found: re.Match[str]) -> str:
        bits = {"true": 1, "false": 0}[found[0]] if found[0].isalpha() else parse_integer(found[0])
        return str(extend(bits, shaped.element if shaped else stated))

    return f"{_literals.sub(number, literal)} : {shaped._replace(element=element) if shaped else element}"


@function
def float_in(attribute: str, type: str) -> str:
    """The literal of a float attribute, for another type. One too large for that type is an infinity."""
    literal, _, stated = (each.strip() for each in attribute.partition(":"))
    if stated == type:
        return literal
    number = parse_float(literal)
    if number is None and stated == "f32" and is_integer(literal):
        number = struct.unpack("f", struct.pack("I", parse_integer(literal)))[0]
    infinities = {"f16": 0x7C00, "bf16": 0x7F80, "f32": 0x7F800000, "f64": 0x7FF << 52}
    if number is None or number != number or type not in infinities:
        raise Decline(f"`{attribute}` cannot be written as `{type}`")
    if abs(number) < _TOO_LARGE.get(type, math.inf):
        return literal if parse_float(literal) is not None else f"{number:.9e}"
    return f"0x{infinities[type] | (number < 0) << bit_width(type) - 1:X}"


@function
def least_element_count(type: ShapedType) -> int:
    """A scalable extent counts as the number that is written, and a dynamic one as 0."""
    return math.prod(extent or 0 for extent in type.shape or ())


@function
def a_byte_for_each_bit(data: str, count: int) -> str | None:
    """The hex string for `count` booleans that `data` has as bits. None if it is a splat, or has another length."""
    digits = data[2:]
    if count < 2 or len(digits) != 2 * -(-count // 8) or digits.upper() in ("00", "FF") or not _is_hex(digits):
        return None
    spread = ["0" + "0".join(f"{byte:08b}"[::-1]) for byte in range(256)]
    return "0x" + "".join([spread[byte] for byte in bytes.fromhex(digits)])[: 2 * count]
