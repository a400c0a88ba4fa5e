"""One spelling for an attribute's value, whichever form its op is in.

The generic form has `array<i64: 1, 0>`, `3 : i32`, `#vector.kind<add>`, `2 : i64` and `"f"` where a custom form has
`[1, 0]`, `3`, `<add>`, `slt` and `@f`. The plain values are `[1, 0]`, `3`, `add`, `slt` and `@f`.

The functions that write a value give None if it is not of the attribute's kind, or the text has no way to say it.
"""

from ..syntax.attributes import is_integer, parse_integer
from ..syntax.lexicon import WORD
from ..syntax.regex import regex
from ..syntax.tokens import without_comments
from .declarations import Definition, Part
from .formats import Literal, Variable
from .table import Table

_is_number = regex(r"index|[su]?i[0-9]++|b?f[0-9]++").fullmatch
_is_word = regex(WORD).fullmatch
_array = regex(r"(?s)array\s*+<\s*+\w++\s*+:?+\s*+(.*)>|\((.*)\)").fullmatch
_words = regex(r'[^\s<>()\[\]",|=]++').finditer
# Custom forms write the members of this list as strings, and the generic form as its dialect's enum.
_ITERATORS = "iterator_types"
_iterator = regex(r"(#[\w.]++)\s*+<\s*+(\w++)\s*+>")
_quoted_word = regex(r'"(\w++)"')
_STARTS = {"array": "[", "list": "[", "dictionary": "{", "affine_map": "affine_map", "string": '"', "symbol": "@"}


def _enum_of(part: Part, table: Table) -> Definition | None:
    """The enum that `part` is, as a number, after a word, or as all that a dialect's attribute holds."""
    name = part.kind.removesuffix(">").rpartition("<")[2]
    if wrapper := name.startswith("#") and table.definition("attribute", name):
        name = wrapper.parameters[0].kind if len(wrapper.parameters) == 1 else ""
    return table.definition("enum", name) if "." in name else None


def _span_of_cases(text: str, enum: Definition) -> tuple[int, int] | None:
    """They come last: `#gpu<dim x>`, `overflow<nsw, nuw>`."""
    cases, span = dict(enum.cases), None
    for word in reversed(list(_words(text))):
        if word[0] not in cases or (span and text[word.end() : span[0]].strip() != (enum.separator or None)):
            break
        span = word.start(), span[1] if span else word.end()
    return span


def _cases(text: str, enum: Definition) -> list[str]:
    """In the enum's own order. Empty if `text` is no value of it."""
    if span := _span_of_cases(text, enum):
        written = {word[0] for word in _words(text[slice(*span)])}
        return [case for case, _ in enum.cases if case in written]
    if not is_integer(digits := text.partition(":")[0].strip()):
        return [case for case, _ in enum.cases if case == text.strip('"')]
    number = parse_integer(digits)
    bits = {case: bit for case, bit in enum.cases if enum.separator and bit.bit_count() == 1 and bit & number}
    exact = [case for case, each in enum.cases if each == number]
    return exact[:1] or (list(bits) if sum(bits.values()) == number else [])


def plain_value(text: str, part: Part, table: Table) -> str:
    """`text` is as an op has it, in a dictionary or in its own syntax."""
    kind = part.kind
    if kind == "unit":
        # A property that is not set is printed as `false`.
        return "" if text == "false" else "true"
    if not text:
        return "unit"
    if enum := _enum_of(part, table):
        return enum.separator.replace(",", ", ").join(_cases(without_comments(text).strip(), enum)) or text
    if _is_number(kind):
        number = text.partition(":")[0].rstrip()
        return {"0": "false", "1": "true", "-1": "true"}.get(number, number) if kind == "i1" else number
    if kind.startswith("array<") and (array := _array(text)):
        return f"[{array[1] or array[2] or ''}]"
    if kind == "list" and text[0] == "(":
        return f"[{text[1:-1]}]"
    if kind == "name" and text[0] == '"':
        return "@" + (text[1:-1] if _is_word(text[1:-1]) else text)
    if kind == "string" and _is_word(text):
        return f'"{text}"'
    if kind == "affine_map" and not text.startswith(("affine_map", "#")):
        # A bound of `affine.for` may be a number or a value.
        whole = text if text[0] == "(" else "()[s0] -> (s0)" if text[0] == "%" else f"() -> ({text})"
        return f"affine_map<{whole}>"
    if part.name == _ITERATORS:
        return _iterator.sub(r'"\2"', text)
    return kind + text if kind.startswith("#") and text.startswith("<") else text


def _of_its_kind(value: str, part: Part, table: Table) -> str | None:
    """The plain value of what a rule gives, which may be in any spelling."""
    kind = part.kind.partition("<")[0]
    plain = value if kind == "string" else plain_value(value, part, table)
    if enum := _enum_of(part, table):
        return plain if _cases(plain, enum) else None
    return plain if plain.startswith(("#", "@" if kind == "name" else _STARTS.get(kind, ""))) else None


def _enum_attribute(plain: str, part: Part, enum: Definition, table: Table) -> str:
    wrapper = table.definition("attribute", part.kind)
    if wrapper is None:
        numbers = dict(enum.cases)
        return f"{sum(numbers[case] for case in _cases(plain, enum))} : {enum.storage}"
    case = plain if enum.separator or _is_word(plain) else f'"{plain}"'
    elements = table.parsed(wrapper.syntax[0], wrapper.name) if wrapper.syntax else ()
    written = [each for each in elements if isinstance(each, Literal | Variable)]
    words = [each.text if isinstance(each, Literal) else case for each in written] or [case]
    if words[0] == "<":
        return f"{wrapper.name}<{' '.join(words[1:-1])}>"
    return f"{wrapper.name.replace('.', '<', 1)} {' '.join(words)}>"


def dictionary_entry(value: str, part: Part, table: Table, old: str = "") -> str | None:
    """`old` is the value that the entry had."""
    if part.kind == "unit":
        return part.name
    plain, kind = _of_its_kind(value, part, table), part.kind
    if plain is None:
        return None
    if enum := _enum_of(part, table):
        plain = _enum_attribute(plain, part, enum, table)
    elif _is_number(kind) and plain not in ("true", "false") and plain[0] != "#":
        plain = f"{plain} : {kind}"
    elif kind.startswith("array<") and plain.startswith("["):
        plain = f"{kind[:-1]}: {plain[1:-1]}>" if plain[1:-1].strip() else kind
    elif kind == "name" and plain.startswith("@"):
        plain = plain[1:] if plain.endswith('"') else f'"{plain[1:]}"'
    elif part.name == _ITERATORS and (member := _iterator.search(old)):
        plain = _quoted_word.sub(rf"{member[1]}<\1>", plain)
    return f"{part.name} = {plain}" if plain.startswith("#") or not kind.startswith("#") else None


def in_place_of(old: str, value: str, part: Part, table: Table) -> str | None:
    """`value`, spelt as an op's own syntax had `old`."""
    plain, was = _of_its_kind(value, part, table), plain_value(old, part, table)
    if plain is None:
        return None
    if (enum := _enum_of(part, table)) and (span := _span_of_cases(old, enum)):
        is_quoted = old.startswith('"') or not (enum.separator or _is_word(plain))
        return f'"{plain}"' if is_quoted and old[-1] not in ">)" else old[: span[0]] + plain + old[span[1] :]
    if enum or old.startswith("array"):
        entry = dictionary_entry(plain, part, table)
        return entry and entry.partition(" = ")[2]
    if part.kind.startswith("array<") or (part.kind == "list" and old[0] == "("):
        return {"[": plain, "#": plain, "(": f"({plain[1:-1]})"}.get(old[0])
    if part.kind.startswith("#") and not old.startswith("#"):
        return plain.removeprefix(part.kind) if old.startswith("<") else None
    if was in old or part.kind == "i1":
        return old.replace(was, plain, 1) if was in old else plain
    # The syntax leaves out what stands around the value, as `(d0) -> (d0)` does `affine_map<...>`.
    before, found, after = was.rpartition(old)
    fits = found and plain.startswith(before) and plain.endswith(after)
    return plain[len(before) : len(plain) - len(after)] if fits else None
