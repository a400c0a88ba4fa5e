"""Made-up uses of an op as one release declares it. They have the right syntax, and need not verify."""

from collections.abc import Collection, Iterator

from mlirtext.dialects import formats
from mlirtext.dialects.declarations import Declaration, Part
from mlirtext.dialects.table import Table

REGION = "{\n}"
_VALUES = {
    "": "1 : i64", "custom": "1 : i64", "unit": "unit", "bool": "true", "string": '"a"', "name": '"a"', "symbol": "@a",
    "type": "i32", "list": "[1]", "dictionary": "{a}", "affine_map": "affine_map<(d0) -> (d0)>", "i1": "true",
    "elements": "dense<1> : vector<1xi32>", "array<i1>": "array<i1: true>",
}  # fmt: skip


class NeedsCpp(Exception):
    """Only C++ knows how this is written."""


def enum_of(kind: str, table: Table) -> tuple[tuple[str, int], ...]:
    """The cases of an enum, or of an attribute that holds one."""
    attribute = table.definition("attribute", kind)
    if attribute and len(attribute.parameters) == 1:
        kind = attribute.parameters[0].kind
    enum = table.definition("enum", kind.removesuffix(">").rpartition("<")[2])
    return enum.cases if enum else ()


def _quoted(case: str) -> str:
    return case if case.isidentifier() else f'"{case}"'


def attribute_text(name: str, case: str, table: Table, *, is_stripped: bool = False) -> str:
    attribute = table.definition("attribute", name)
    body = "<1>"
    if attribute and attribute.syntax and enum_of(name, table):
        elements = table.parsed(attribute.syntax[0], "")
        body = "".join(
            each.text if isinstance(each, formats.Literal | formats.Space) else _quoted(case) for each in elements
        )
    if is_stripped:
        return body
    return name + body if body[0] == "<" else f"{name.replace('.', '<', 1)} {body}>"


def value_of(part: Part, table: Table, case: int = 0, *, is_stripped: bool = False) -> str:
    """As it is written in a dictionary or, if `is_stripped`, in an op's own syntax."""
    kind = part.kind
    word, number = (enum_of(kind, table) or [("", 0)])[case]
    if kind.startswith("#"):
        return attribute_text(kind, word, table, is_stripped=is_stripped)
    if word:
        enum = table.definition("enum", kind)
        keyword = f"{kind.partition('<')[0]}<{word}>" if "<" in kind else _quoted(word)
        return keyword if is_stripped else f"{number} : {enum.storage if enum else 'i32'}"
    if kind.startswith("array<") and (is_stripped or kind not in _VALUES):
        return ("[true]" if kind == "array<i1>" else "[1]") if is_stripped else kind[:-1] + ": 1>"
    if kind in _VALUES:
        return {"name": "@a", "unit": ""}.get(kind, _VALUES[kind]) if is_stripped else _VALUES[kind]
    return ("1.0" if kind[0] == "f" else "1") + f" : {kind}" * (not is_stripped)


class Sample:
    """An op with its needed parts and those that are `present`, which have the value numbered `case` of an enum."""

    def __init__(self, op: Declaration, table: Table, *present: str, case: int = 0) -> None:
        self._op, self._table, self._cases = op, table, dict.fromkeys(present, case)
        self._parts = {name: each for name, each in op.parts().items() if name in present or not each[1].arity}
        self.result_count = len(self._named(formats.RESULTS))

    def _named(self, name: str) -> list[tuple[str, Part]]:
        return [each for key, each in self._parts.items() if key == name or f"*{each[0]}s" == name]

    def _members(self, name: str, *, is_stripped: bool = True) -> str:
        texts = {"operand": "%v", "region": REGION, "successor": "^bb1"}
        return ", ".join(
            texts.get(role) or value_of(part, self._table, self._cases.get(part.name, 0), is_stripped=is_stripped)
            for role, part in self._named(name)
        )

    def _types(self, name: str) -> str:
        return ", ".join("i32" for _ in self._named(name))

    def _entries(self, written: Collection[str]) -> list[str]:
        attributes = [name for name, (role, _) in self._parts.items() if role == "attribute" and name not in written]
        return [f"{name} = {self._members(name, is_stripped=False)}" for name in attributes]

    def _results(self) -> str:
        return f"%r:{self.result_count} = " if self.result_count > 1 else "%r = " * self.result_count

    def generic(self) -> str:
        entries = self._entries(())
        if "operands" in self._op.segments:
            sizes = ", ".join(str(int(part.name in self._parts)) for part in self._op.operands)
            entries.append(f"operandSegmentSizes = array<i32: {sizes}>")
        successors, regions = self._members(formats.SUCCESSORS), self._members(formats.REGIONS)
        return (
            f'{self._results()}"{self._op.name}"({self._members(formats.OPERANDS)})'
            + f"[{successors}]" * bool(successors)
            + f" <{{{', '.join(entries)}}}>" * bool(entries)
            + f" ({regions})" * bool(regions)
            + f" : ({self._types(formats.OPERANDS)}) -> ({self._types(formats.RESULTS)})"
        )

    def custom(self) -> str:
        if not self._op.syntax:
            raise NeedsCpp
        elements = self._table.formats(self._op.name)[0]
        self._dictionary = ", ".join(self._entries(set(formats.names_in(elements))))
        return " ".join([self._results() + self._op.name, *filter(None, self._words(elements))])

    def _has_any(self, elements: formats.Format) -> bool:
        return any(map(self._named, formats.names_in(elements)))

    def _words(self, elements: formats.Format) -> Iterator[str]:
        for element in elements:
            match element:
                case formats.Literal(text):
                    yield text
                case formats.Variable(name):
                    yield self._members(name)
                case formats.TypeOf(name):
                    yield self._types(name)
                case formats.FunctionalType(inputs, results):
                    yield f"({self._types(inputs)}) -> ({self._types(results)})"
                case formats.Dictionary(directive) if self._dictionary and directive != "prop-dict":
                    yield "attributes " * directive.endswith("keyword") + f"{{{self._dictionary}}}"
                case formats.Group(then, otherwise, anchor):
                    yield from self._words(then if self._has_any((anchor,) if anchor else then) else otherwise)
                case formats.Oilist(clauses):
                    yield from (word for clause in clauses if self._has_any(clause) for word in self._words(clause))
                case formats.Each(inner) if self._has_any(inner):
                    yield from ["1"] if isinstance(inner[0], formats.Custom) else self._words(inner)
                case formats.Custom("LLVMOpAttrs", (formats.Dictionary() as dictionary,)):
                    yield from self._words((dictionary,))
                case formats.Custom(body=body):
                    if body is None:
                        raise NeedsCpp
                    yield from self._words(body)


def samples_of(op: Declaration, table: Table) -> Iterator[Sample]:
    """The op with nothing optional, with each optional part in turn, and with each value of each of its enums."""
    yield Sample(op, table)
    for name, (role, part) in op.parts().items():
        cases = enum_of(part.kind, table) if role == "attribute" else ()
        yield from (Sample(op, table, name, case=case) for case in range(len(cases) or bool(part.arity)))
