"""How an attribute's value is spelt in a dictionary and in an op's own syntax, with a hole for what both have."""

import re
from collections.abc import Iterable

from ...dialects.declarations import Part
from ...dialects.table import Table
from ...tuples import NamedTuple

_is_number = re.compile(r"index|[su]?i[0-9]++|b?f[0-9]++").fullmatch


class Spelling(NamedTuple):
    """`text` has `HOLE`. One can be turned into another of the same `meaning`. `cases` number an enum's words."""

    meaning: str
    text: str = "HOLE"
    cases: tuple[tuple[str, int], ...] = ()

    def is_like(self, other: "Spelling") -> bool:
        return self._replace(text=self.text.replace("...", "")) == other._replace(text=other.text.replace("...", ""))

    def with_hole(self, name: str, *, is_pattern: bool) -> str:
        text = self.text.replace("HOLE", "$" + name)
        # The type of a number may be left out if it is the default one.
        return text.replace(" : i64", " $( : i64 )?").replace(" : f64", " $( : f64 )?") if is_pattern else text


def spelling(part: Part, table: Table, *, is_in_full: bool) -> Spelling:
    """An attribute `is_in_full` in a dictionary, and where a format says `qualified`."""
    kind = part.kind
    if _is_number(kind) and kind != "i1":
        return Spelling("number", f"HOLE : {kind}" if is_in_full else "HOLE")
    if kind.startswith("array<"):
        return Spelling("list", f"{kind[:-1]}$(: HOLE...)?>" if is_in_full else "[HOLE...]")
    if kind == "list":
        return Spelling("list", "[HOLE...]")
    if kind[:1] == "#" and (wrapper := table.definition("attribute", kind)) and len(wrapper.syntax) == 1:
        is_enum = len(wrapper.parameters) == 1 and table.definition("enum", wrapper.parameters[0].kind)
        dialect, _, mnemonic = kind.partition(".")
        if wrapper.syntax[0].startswith("`<`") and wrapper.syntax[0].endswith("`>`"):
            inner = "HOLE" if is_enum and not is_enum.separator else "HOLE..."
            return Spelling("case" if is_enum else kind, f"{kind * is_in_full}<{inner}>")
        if is_enum and re.fullmatch(r"\$\w+", wrapper.syntax[0]):
            return Spelling("case", f"{dialect}<{mnemonic} HOLE>" if is_in_full else "HOLE")
    if (enum := table.definition("enum", kind)) and not enum.separator:
        return Spelling("case", f"HOLE : {enum.storage}", enum.cases) if is_in_full else Spelling("case")
    is_alike_everywhere = kind in ("bool", "i1", "string", "symbol", "type", "elements", "affine_map", "dictionary", "")
    return Spelling({"i1": "bool"}.get(kind, kind) if is_alike_everywhere else f"{kind} {is_in_full}")


def converted(name: str, old: Spelling, new: Spelling) -> str | None:
    """The expression for the hole of `new`, where that of `old` is `name`. None if one cannot be made of the other."""
    if (old.meaning, new.meaning) == ("string", "case") and not new.cases:
        return f"unquote({name})"
    if old.meaning != new.meaning or (old.cases and new.cases) or ("..." in old.text) != ("..." in new.text):
        return name if old.is_like(new) else None
    if old.cases:
        return f'get([{_entries((f"is{number}", case) for case, number in old.cases)}], "is${{int({name})}}")'
    return f"get([{_entries(new.cases)}], {name})" if new.cases else name


def _entries(pairs: Iterable[tuple[str, object]]) -> str:
    return ", ".join(f'"{key} = {value}"' for key, value in pairs)
