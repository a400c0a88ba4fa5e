"""One spelling for an attribute's value, whichever form its op is in.

The generic form has `array<i64: 1, 0>`, `3 : i32`, `#vector.kind<add>` and `2 : i64` where a custom form has `[1, 0]`,
`3`, `<add>` and `slt`. The plain values are `[1, 0]`, `3`, `add` and `slt`.
"""

from ..syntax.attributes import is_integer, parse_integer
from ..syntax.regex import regex
from .declarations import Definition, Part
from .table import Table

_is_number = regex(r"index|[su]?i[0-9]++|b?f[0-9]++").fullmatch
_array = regex(r"(?s)array\s*+<\s*+\w++\s*+:?+\s*+(.*)>").fullmatch
_in_brackets = regex(r"(?s)(?:#[\w.]++)?+\s*+<\s*+(.*?)\s*+>").fullmatch


def _wrapped_enum(part: Part, table: Table) -> Definition | None:
    """The dialect's attribute that `part` is, if that only wraps an enum."""
    wrapper = table.definition("attribute", part.kind) if part.kind.startswith("#") else None
    is_enum = wrapper and len(wrapper.parameters) == 1 and table.definition("enum", wrapper.parameters[0].kind)
    return wrapper if is_enum else None


def _numbered_enum(part: Part, table: Table) -> Definition | None:
    return table.definition("enum", part.kind) if "." in part.kind and part.kind[0] != "#" else None


def plain_value(text: str, part: Part, table: Table) -> str:
    """`text` is as an op has it, in a dictionary or in its own syntax."""
    if part.kind == "unit" or not text:
        return "true"
    if _is_number(part.kind):
        return text.partition(":")[0].rstrip()
    if part.kind.startswith("array<") and (array := _array(text)):
        return f"[{array[1]}]"
    if wrapper := _wrapped_enum(part, table):
        inner = found[1] if (found := _in_brackets(text)) else text
        mnemonic, _, case = inner.partition(" ")
        return case.strip() if mnemonic == wrapper.name.partition(".")[2] and case else inner
    if enum := _numbered_enum(part, table):
        number = text.partition(":")[0].strip()
        cases = (case for case, each in enum.cases if is_integer(number) and each == parse_integer(number))
        return next(cases, text.strip('"'))
    return part.kind + text if part.kind.startswith("#") and text.startswith("<") else text


def dictionary_entry(plain: str, part: Part, table: Table) -> str:
    value = plain
    if part.kind == "unit":
        return part.name
    if _is_number(part.kind) and ":" not in plain and plain not in ("true", "false"):
        value = f"{plain} : {part.kind}"
    elif part.kind.startswith("array<") and plain.startswith("["):
        value = f"{part.kind[:-1]}: {plain[1:-1]}>" if plain[1:-1].strip() else part.kind
    elif (wrapper := _wrapped_enum(part, table)) and not plain.startswith("#"):
        dialect, _, mnemonic = wrapper.name.partition(".")
        has_brackets = any(syntax.startswith("`<`") for syntax in wrapper.syntax)
        value = f"{wrapper.name}<{plain}>" if has_brackets else f"{dialect}<{mnemonic} {plain}>"
    elif (enum := _numbered_enum(part, table)) and plain in (numbers := dict(enum.cases)):
        value = f"{numbers[plain]} : {enum.storage}"
    return f"{part.name} = {value}"


def in_place_of(old: str, plain: str, part: Part, table: Table) -> str:
    """`plain`, spelt as an op's own syntax had `old`."""
    before, found, after = old.rpartition(plain_value(old, part, table))
    if found:
        return before + plain + after
    return (
        plain.removeprefix(part.kind)
        if old.startswith("<")
        else dictionary_entry(plain, part, table).split(" = ", 1)[-1]
    )
