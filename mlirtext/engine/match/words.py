"""Tells whether a word without a dot, such as `f16`, is a token of its own where it stands.

A shape is glued to its element type, so the `f16` in `tensor<4xf16>` is one. That in `%c4xf16` or in the number
`0xf16` is not. The text may be a FileCheck directive, with `{{.*}}` or `[[N]]` for any part of the shape.
"""

from collections.abc import Iterator

from ...syntax.lexicon import STAND_IN
from ...syntax.regex import regex

is_builtin_type = regex(
    r"[su]?i[0-9]++|bf16|tf32|f(?:16|32|64|80|128)|f[0-9]E[0-9]M[0-9]\w*+|index|none|tensor|memref|vector|complex|tuple"
).fullmatch

_REACH = 400
_GAP = rf"\{{\{{.*?\}}\}}+|\[\[.*?\]\]+|{STAND_IN}"
# This reads backwards. Spaces count only before the `x` of a shape, as in `4 xf16`.
_glued_before = regex(r"(?:x ++(?=[0-9?*\]}]))?+(?:[\w$.?*+%@^#!\-]|\}\}.*?\{\{|\]\].*?\[\[|\][^\[\]\n]*+\[)*+").match
_EXTENT = rf"(?:[0-9?*]|(?>{_GAP})|\[[^\[\]]*+\][*+]?+|\.[*+])++"
_is_shape = regex(rf"(?:{_EXTENT} *+x)++").fullmatch
_ends_in_hidden_shape = regex(rf"(?:\}}\}}|\]\])x(?:{_EXTENT}x)*+\Z").search
_is_hex = regex(r"[0-9a-fA-F]++").fullmatch
_opens_a_shape = regex(r"(?:tensor|memref|vector|![\w$.]++)\s*+<\s*+(?:\w++:)?+\Z").search
# The quote in a directive's `[^"]` neither opens nor closes a string.
strings_in = regex(r'"(?<!\[\^")(?:[^"\\\n]++|\\.|(?<=\[\^)")*+(")?+').finditer


def whole_words(text: str, found: Iterator[tuple[str, int]]) -> Iterator[tuple[str, int]]:
    """Of some words and their offsets, in order, those that are tokens. In a string, a builtin type is only data."""
    strings = (string.span() for string in strings_in(text) if string[1])
    opened = closed = 0
    for word, start in found:
        if is_builtin_type(word):
            while closed <= start:
                opened, closed = next(strings, (len(text), len(text)))
            # An alias or a flag may be called like a type.
            if opened < start or text.endswith(("!", "#", "-"), 0, start):
                continue
        if not text.endswith(("x", "-", "}", "]"), 0, start) or _is_token(text, word, start):
            yield word, start


def _is_token(text: str, word: str, start: int) -> bool:
    before = text[max(0, start - _REACH) : start]
    glued = _glued_before(before[::-1])
    lead = glued[0][::-1] if glued else ""
    if not lead.endswith("x"):
        # A gap after a value's `%` may reach as far as its type.
        return not lead.startswith(("%", "@", "^") if lead.endswith("-") else "@")
    if lead == "0x" and _is_hex(word):
        return _opens_a_shape(before.removesuffix(lead)) is not None
    # Before a `>` it is an element type, even if a gap or the line before hides where the shape starts.
    is_last = text.startswith(">", start + len(word))
    return bool(_is_shape(lead) or (is_last and (lead == "x" or _ends_in_hidden_shape(lead))))
