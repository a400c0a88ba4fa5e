"""What the records of `llvm-tblgen --dump-json` say about each op, as the clauses of its declaration."""

import re
from collections.abc import Iterator
from typing import Any

from assembly_format import ALL_RESULTS, ANYTHING, Unbalanced, Variable, read_format, spell, written_types

Record = dict[str, Any]

_FLAGS = {
    "isolated": ["IsIsolatedFromAbove"],
    "graph": ["HasOnlyGraphRegion", "RegionKindInterface::Trait"],
    "terminator": ["IsTerminator"],
}
# The C++ that derives one type from another, and the function of `mlirtext/dialects/results.py` that does the same.
_TRANSFORMERS = {
    r"\$_self": "{}",
    r"::getI1SameShape\(\$_self\)|getUnaryOpResultType\(\$_self\)": "i1_like({})",
    r"::llvm::cast<[:a-z]*(MemRef|Tensor|Vector|Complex)Type>\(\$_self\)\.getElementType\(\)": "element({})",
}


class Definition:
    """The record of one op."""

    def __init__(self, record: Record, records: dict[str, Record]) -> None:
        self._record, self._records = record, records
        self.name = f"{self._get(record['opDialect'])['name']}.{record['opName']}"
        self._traits = list(self._flattened(record["traits"]))
        self._decorators: list[Record] = []
        self._constraints: dict[str, Record] = {}
        self._variables: dict[str, Variable] = {}
        for field, kind in (("arguments", "operand"), ("results", "result"), ("regions", "region")):
            for index, (reference, name) in enumerate(record[field]["args"]):
                self._add_variable(name or f"{kind}{index}", kind, self._get(reference))

    def _get(self, reference: Record) -> Record:
        return self._records[reference["def"]]

    def _flattened(self, references: list[Record]) -> Iterator[Record]:
        for trait in map(self._get, references):
            yield from self._flattened(trait["traits"]) if _is(trait, "TraitList") else [trait]

    def _add_variable(self, name: str, kind: str, constraint: Record) -> None:
        if _is(constraint, "OpVariable"):
            self._decorators += map(self._get, constraint["decorators"])
            constraint = self._get(constraint["constraint"])
        if kind == "region" or _is(constraint, "TypeConstraint"):
            is_list = any(_is(constraint, each) for each in ("Variadic", "Optional", "VariadicRegion"))
            self._variables[name] = Variable(kind, is_list)
            self._constraints[name] = self._get(constraint["baseType"]) if is_list and kind != "region" else constraint

    def _named(self, *kinds: str) -> list[str]:
        return [name for name, variable in self._variables.items() if variable.kind in kinds]

    def _has(self, trait: str) -> bool:
        return any(each.get("trait") == trait for each in self._traits)

    def clauses(self) -> dict[str, list[str]]:
        found = {"effects": [self._effects()], "form": self._forms()}
        return found | {flag: [""] for flag, traits in _FLAGS.items() if all(map(self._has, traits))}

    def _effects(self) -> str:
        stating = [each for each in self._traits if each.get("trait") == "MemoryEffectOpInterface::Trait"]
        effects = self._decorators + [self._get(effect) for each in stating for effect in each.get("effects", [])]
        kinds = {each["effect"].rpartition("::")[2] for each in effects if _is(each, "MemoryEffect")}
        is_in_cpp = any("effects" not in each for each in stating)
        if is_in_cpp or not (stating or kinds or self._has("HasRecursiveMemoryEffects")):
            return "unknown"
        own = "write" if kinds & {"Write", "Free"} else "read" if "Read" in kinds else "none"
        if self._named("region"):
            return "regions" if own == "none" else "unknown"
        return own

    def _forms(self) -> list[str]:
        """The op's syntax and how its result types follow, unless none of them does."""
        text = self._record["assemblyFormat"]
        try:
            elements = read_format(text, self._variables) if text else [ANYTHING]
        except Unbalanced:
            elements = [ANYTHING]
        written = set(written_types(elements))
        if ALL_RESULTS in written:
            results = [f"${ALL_RESULTS}"]
        else:
            results = [self._result(name, written) for name in self._named("result")]
        # With two runs of unknown length, nothing between them has a known place.
        runs = [index for index, result in enumerate(results) if result.endswith("*")]
        if len(runs) > 1:
            results[runs[0] : runs[-1] + 1] = ["?*"]
        if all(result[0] == "?" for result in results):
            return []
        listed = ", ".join(results)
        captured = set(re.findall(r"\$(\w+)", listed))
        return [f"{spell(elements, captured)} => {listed}".lstrip()]

    def _result(self, name: str, written: set[str]) -> str:
        if name in written:
            return f"${name}"
        found = self._fixed_type(name) or self._derived(name, written, {name}) or "?"
        return found + "*" * self._variables[name].is_list

    def _fixed_type(self, name: str) -> str | None:
        constraint = self._constraints[name]
        if constraint["!name"] == "Index":
            return "index"
        if _is(constraint, "I") or _is(constraint, "F"):
            return f"{'i' if _is(constraint, 'I') else 'f'}{constraint['bitwidth']}"
        if _is(constraint, "TypeDef") and constraint["mnemonic"] and not constraint["parameters"]["args"]:
            return f"!{self._get(constraint['dialect'])['name']}.{constraint['mnemonic']}"
        return None

    def _derived(self, name: str, written: set[str], seen: set[str]) -> str | None:
        """The type of `name` in terms of one that is written."""
        for source, template in self._sources(name):
            if source in self._variables and source not in seen and not self._variables[source].is_list:
                found = f"${source}" if source in written else self._derived(source, written, seen | {source})
                if found:
                    return template.format(found)
        return None

    def _sources(self, name: str) -> Iterator[tuple[str, str]]:
        """Each variable whose type decides that of `name`, and how."""
        for trait in self._traits:
            same: list[str] = []
            if _is(trait, "AllTypesMatch"):
                same = trait["values"]
            elif trait.get("trait") == "SameOperandsAndResultType":
                same = self._named("operand", "result")
            elif trait.get("trait") == "SameTypeOperands":
                same = self._named("operand")
            elif _is(trait, "TypesMatchWith") and trait["rhs"] == name:
                for pattern, template in _TRANSFORMERS.items():
                    if re.fullmatch(pattern, trait["transformer"]):
                        yield trait["lhs"], template
            if name in same:
                yield from ((other, "{}") for other in same)


def _is(record: Record, superclass: str) -> bool:
    return superclass in record["!superclasses"]


def definitions(records: Record) -> list[Definition]:
    return [Definition(records[name], records) for name in records["!instanceof"].get("Op", [])]
