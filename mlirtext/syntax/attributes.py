"""Builtin attributes, read from text in which aliases are already resolved."""

from __future__ import annotations

from functools import lru_cache

from ..tuples import NamedTuple
from .affine import parse_affine_map
from .diagnostics import PastLimit, Unreadable
from .lexicon import STRING, TRIVIA, WORD
from .regex import regex
from .tokens import is_group, items, spelled, split_list, unwrap

MAX_ATTRIBUTE_DEPTH = 200

_dictionary = regex(rf"\{{{TRIVIA}(?:\}}|(?:{WORD}|{STRING}){TRIVIA}[=,}}])").match
_integer = regex(r"\s*+(-?+)\s*+(0x[0-9A-Fa-f]++|[0-9]++)\s*+(?::\s*+(?:[su]?i[0-9]++|index)\s*+)?+").fullmatch
_float = regex(r"\s*+(-?+[0-9]++\.[0-9]*+(?:[eE][-+]?+[0-9]++)?+)\s*+(?::\s*+\w++\s*+)?+").fullmatch
_escape = regex(r"\\([0-9A-Fa-f]{2}|.)")
_ESCAPED = {"n": "\n", "t": "\t"}


class Parametric(NamedTuple):
    """A dialect's attribute or type, such as `#gpu.thread<x>`, or a builtin one such as `dense<0>`."""

    name: str
    parameters: tuple[str, ...]

    def get(self, key: str) -> str | None:
        """The value of the parameter written `key = value`."""
        for parameter in self.parameters:
            name, equals, value = parameter.partition("=")
            if equals and name.strip() == key:
                return value.strip()
        return None

    def __str__(self) -> str:
        return f"{self.name}<{', '.join(self.parameters)}>" if self.parameters else self.name


def is_dictionary(spelling: str) -> bool:
    return spelling[:1] == "{" and _dictionary(spelling) is not None


def parse_integer(text: str) -> int:
    """The value of `7`, `-0x10` or `7 : i32`."""
    found = _integer(text)
    if found is None or len(found[2]) > 1000:
        raise Unreadable(f"`{text}` is not an integer")
    return int(found[1] + found[2], 16 if "x" in found[2] else 10)


def is_integer(text: str) -> bool:
    return _integer(text) is not None


def parse_float(text: str) -> float | None:
    """The value of `2.5` or `1.0e-05 : f32`, or None for any other text."""
    found = _float(text)
    return float(found[1]) if found else None


def parse_string(text: str) -> str:
    """The value of a string literal. Its escapes are bytes of UTF-8."""
    as_bytes = text[1:-1].encode("utf-8", "surrogateescape").decode("latin-1")
    unescaped = _escape.sub(
        lambda found: chr(int(found[1], 16)) if len(found[1]) == 2 else _ESCAPED.get(found[1], found[1]),
        as_bytes,
    )
    return unescaped.encode("latin-1").decode("utf-8", "surrogateescape")


@lru_cache(maxsize=4096)
def parse_entry(text: str) -> tuple[str, str]:
    """The key and value of `key = value`. A key alone has the value `unit`."""
    found = items(text)
    if not found or (len(found) > 1 and found[1][0] != "="):
        raise Unreadable(f"`{text}` is not a dictionary entry")
    return found[0][0].strip('"'), spelled(text, found[2:]) or "unit"


def parse_dictionary(text: str) -> dict[str, str]:
    return dict(parse_entry(entry) for entry in split_list(unwrap(text, "{")))


def parse_parametric(text: str) -> Parametric:
    """The name and parameters of `name<...>`; a type after it, as in `dense<0> : tensor<i8>`, is ignored."""
    found = items(text)
    if not found:
        raise Unreadable("expected a type or an attribute")
    if len(found) > 1 and is_group(found[1][0], "<"):
        return Parametric(found[0][0], tuple(split_list(found[1][0][1:-1])))
    return Parametric(text.strip(), ())


def parse_attribute(text: str) -> object:
    """A bool, int, float, str, list, dict or `AffineMap`; None for `unit`; otherwise a `Parametric`."""
    return _attribute(text.strip(), 0)


def _attribute(text: str, depth: int) -> object:
    if depth > MAX_ATTRIBUTE_DEPTH:
        raise PastLimit(f"attributes are nested more than {MAX_ATTRIBUTE_DEPTH} deep")
    if text in ("true", "false", "unit"):
        return None if text == "unit" else text == "true"
    if is_integer(text):
        return parse_integer(text)
    if (number := parse_float(text)) is not None:
        return number
    if text.startswith('"'):
        return parse_string(items(text)[0][0])
    if text.startswith("["):
        return [_attribute(element, depth + 1) for element in split_list(unwrap(text, "["))]
    if text.startswith("{"):
        return {key: _attribute(value, depth + 1) for key, value in parse_dictionary(text).items()}
    if text.startswith("affine_map"):
        return parse_affine_map(text)
    parametric = parse_parametric(text)
    if parametric.name == "array":
        elements = ", ".join(parametric.parameters).partition(":")[2]
        return [_attribute(element, depth + 1) for element in split_list(elements)]
    return parametric
