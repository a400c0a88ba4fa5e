"""Where a type, an attribute or any other item ends. Each function takes the offset at which it would start."""

from ..syntax.brackets import end_of_group
from ..syntax.diagnostics import Unreadable
from ..syntax.lexicon import ALIAS, CLOSER_OF, STRING, SUFFIX, TRIVIA, VALUE, WORD
from ..syntax.regex import regex

_SCALAR = r"index|none|[su]?i[0-9]++|(?:b|t)?f[0-9]++(?:E\w++)?"
_NUMBER = rf"(?:-{TRIVIA})?+(?:0x[0-9A-Fa-f]++|[0-9]++(?:\.[0-9]*+(?:[eE][-+]?+[0-9]++)?+)?+)"
_SYMBOL = rf"@(?:{WORD}|{STRING})"

is_scalar = regex(_SCALAR).fullmatch
value_at = regex(VALUE).match
label_at = regex(rf"\^(?:{SUFFIX})").match
word_at = regex(rf"{WORD}|{STRING}").match
_trivia = regex(TRIVIA).match
_token = regex(rf"{VALUE}|{WORD}|{ALIAS}|{STRING}|{_SYMBOL}|[0-9]++|[-=]>|[<>]=|.").match
_type = regex(rf"(?:{_SCALAR})(?![\w$.])|((?:tensor|memref|vector|complex|tuple){TRIVIA})(?=<)|(?=!)({ALIAS})").match
_number = regex(rf"{_NUMBER}|(?:true|false)(?![\w$.])").match
# A symbol's visibility is a string that is written without quotes.
_visibility = regex(r"(?:public|private|nested)(?![\w$.])").match
# The groups are: what may have a type; what has parameters and may have a type; what has only parameters.
_attribute = regex(
    rf"({_NUMBER}|{STRING})|((?:dense|dense_resource|sparse){TRIVIA}(?=<)|(?=#){ALIAS})"
    rf"|((?:affine_map|affine_set|array|strided){TRIVIA}(?=<)|loc{TRIVIA}(?=\()|(?=[\[{{]))"
    rf"|{_SYMBOL}(?:{TRIVIA}::{TRIVIA}{_SYMBOL})*+|(?:true|false|unit)(?![\w$.])"
).match
_STARTS = {
    "string": '"', "name": "@", "symbol": "@", "list": "[", "dictionary": "{", "affine_map": "a", "array": "[a",
}  # fmt: skip


def skip_trivia(text: str, offset: int) -> int:
    found = _trivia(text, offset)
    return found.end() if found else offset


def end_of_brackets(text: str, start: int, openers: str) -> int | None:
    if start >= len(text) or text[start] not in openers:
        return None
    try:
        return end_of_group(text, start, len(text))
    except Unreadable:
        return None


def end_of_item(text: str, start: int) -> int | None:
    """Of a token or a whole group. A closing bracket is no item."""
    token = _token(text, start)
    if token is None or token[0] in CLOSER_OF.values():
        return None
    return (token[0] in CLOSER_OF and end_of_brackets(text, start, token[0])) or token.end()


def end_of_type(text: str, start: int) -> int | None:
    while (end := end_of_brackets(text, start, "(")) and text.startswith("->", arrow := skip_trivia(text, end)):
        start = skip_trivia(text, arrow + 2)
        if end := end_of_brackets(text, start, "("):
            return end
    found = _type(text, start)
    if found is None:
        return None
    return (found.lastindex and end_of_brackets(text, found.end(), "<")) or (None if found[1] else found.end())


def ends_of_attribute(text: str, start: int, kind: str) -> list[int]:
    """There are two if a type follows which may be the attribute's or not. `kind` is that of its declaration."""
    is_alias = text.startswith("#", start)
    if kind == "type" and not is_alias:
        return list(filter(None, [end_of_type(text, start) or end_of_brackets(text, start, "<")]))
    if (kind == "bool" or is_scalar(kind)) and not is_alias:
        number = _number(text, start)
        return [number.end()] if number else []
    if kind == "string" and (visibility := _visibility(text, start)):
        return [visibility.end()]
    found = _attribute(text, start)
    if found is None:
        return list(filter(None, [None if kind else end_of_type(text, start)]))
    if not is_alias and text[start] not in _STARTS.get(kind.partition("<")[0], text[start]):
        return []
    openers = "<" if found.lastindex == 2 else "<[{(" if found.lastindex == 3 else ""
    end = end_of_brackets(text, found.end(), openers) or found.end()
    colon = skip_trivia(text, end)
    may_have_type = found.lastindex in (1, 2) and kind != "string" and text.startswith(":", colon)
    if may_have_type and (typed := end_of_type(text, skip_trivia(text, colon + 1))):
        return [end, typed] if is_alias else [typed]
    return [end] if end > start else []
