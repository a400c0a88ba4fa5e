"""From the records of `llvm-tblgen --dump-json` to declarations. Only facts are taken, and no prose."""

import re
from collections.abc import Iterable, Iterator

from .declarations import Declaration, Definition, Part, TypeRule, dialect_of
from .formats import IMPLIED
from .records import Record, Records, is_a, syntax_of
from .table import UPSTREAM

# Any project may add ops to these.
_OPEN_DIALECTS = {"transform"}
_TRAITS = {
    "isolated": ["IsIsolatedFromAbove"],
    "terminator": ["IsTerminator"],
    "function": ["FunctionOpInterface"],
}
_SEGMENTS = {
    "operands": "AttrSizedOperandSegments",
    "results": "AttrSizedResultSegments",
    "equal": "SameVariadicOperandSize",
}
# The C++ that derives one type from another, and the function of a `type` clause that does the same.
_TRANSFORMERS = {
    r"\$_self|::llvm::cast<Type>\(\$_self\)": "",
    r"(::)?getI1SameShape\(\$_self\)|getUnaryOpResultType\(\$_self\)": "i1_like",
    r"[:a-z]*getTensorTypeFromMemRefType\(\$_self\)": "tensor_like",
    r"[:a-z]*cast<[:a-z]*(MemRef|Tensor|RankedTensor|Vector|Complex|Shaped)Type>\(\$_self\)\.getElementType\(\)"
    r"|\$_self\.cast<[:a-z]*(MemRef|Tensor|RankedTensor|Vector|Complex|Shaped)Type>\(\)\.getElementType\(\)": "element",
}


class _Op:
    def __init__(self, record: Record, records: Records) -> None:
        self._record, self._records = record, records
        self._traits = list(self._flattened(record["traits"]))
        self._trait_names = {re.sub(r"^.*OpTrait::|::Trait$", "", each.get("trait") or "") for each in self._traits}
        self._cpp = " ".join(record.get(field) or "" for field in ("extraClassDeclaration", "extraClassDefinition"))
        self._decorators: list[Record] = []
        # Each list of lists, and the attribute that has their lengths.
        self._nested: dict[str, str] = {}
        self._parts: dict[str, list[Part]] = {}
        for field in ("arguments", "results", "regions", "successors"):
            for reference, name in record[field]["args"]:
                self._add("operands" if field == "arguments" else field, name or "", records.get(reference))
        self._name_the_unnamed()

    def _flattened(self, references: list[Record]) -> Iterator[Record]:
        for trait in map(self._records.get, references):
            yield from self._flattened(trait["traits"]) if is_a(trait, "TraitList") else [trait]

    def _add(self, field: str, name: str, constraint: Record) -> None:
        get = self._records.get
        if is_a(constraint, "OpVariable"):
            self._decorators += map(get, constraint["decorators"])
            constraint = get(constraint["constraint"])
        if field == "operands" and not is_a(constraint, "TypeConstraint"):
            field = "attributes"
        parts = self._parts.setdefault(field, [])
        if field == "attributes":
            parts.append(self._records.attribute(name, constraint))
            return
        is_list = is_a(constraint, "Variadic", "VariadicRegion", "VariadicSuccessor")
        arity = "..." if is_list else "?" if is_a(constraint, "Optional") else ""
        if is_a(constraint, "VariadicOfVariadic"):
            self._nested[name] = constraint["segmentAttrName"]
        is_value = field in ("operands", "results")
        kind = self._records.type_of(get(constraint["baseType"]) if arity else constraint) if is_value else ""
        parts.append(Part(name, arity, kind))

    def _name_the_unnamed(self) -> None:
        taken = self._names(*self._parts)
        for field, parts in self._parts.items():
            for index, part in enumerate(parts):
                name = field if part.arity == "..." else field[:-1]
                if not part.name:
                    parts[index] = part._replace(
                        name=name if len(parts) == 1 and name not in taken else f"{name}{index}"
                    )

    def declaration(self) -> Declaration:
        dialect = self._records.get(self._record["opDialect"])["name"]
        traits = {trait for trait, needed in _TRAITS.items() if self._trait_names.issuperset(needed)}
        traits.update(self._kind_of_regions())
        kinds = self._kinds_of_effect()
        if kinds == set() and "regions" not in self._parts and "terminator" not in traits:
            traits.add("pure")
        fields: Record = {field: tuple(parts) for field, parts in self._parts.items()}
        fields |= {f"is_{trait}": True for trait in traits}
        return Declaration(
            f"{dialect}.{self._record['opName']}",
            segments=tuple(word for word, trait in _SEGMENTS.items() if trait in self._trait_names),
            syntax=tuple(self._with_groups(text) for text in syntax_of(self._record) if text),
            types=tuple(dict.fromkeys(self._type_rules())),
            effects=self._effects(kinds),
            default_dialect=self._default_dialect(dialect),
        )._replace(**fields)

    def _kind_of_regions(self) -> list[str]:
        if "RegionKindInterface" not in self._trait_names:
            return []
        kinds = set(re.findall(r"RegionKind::(Graph|SSACFG)", self._cpp))
        if "HasOnlyGraphRegion" in self._trait_names or kinds == {"Graph"}:
            return ["graph"]
        return [] if kinds == {"SSACFG"} else ["maybe_graph"]

    def _default_dialect(self, own: str) -> str:
        if found := re.search(
            r'getDefaultDialect\(\)\s*\{\s*return\s+(?:"(\w+)"|[\w:]+getDialectNamespace)', self._cpp
        ):
            return found[1] or own
        return ""

    def _with_groups(self, text: str) -> str:
        """A list of lists is written in a way of its own, unless a directive has it anyway."""
        for name, lengths in self._nested.items():
            listed = rf"(custom<\w+>\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))|(type\(\${name}\)|\${name}\b)"
            text = re.sub(listed, lambda found: found[1] or f"custom<Groups>({found[2]})", text)
            if not re.search(rf"\${lengths}\b", text):
                text += f" custom<{IMPLIED}>(${lengths})"
        return text

    def _kinds_of_effect(self) -> set[str] | None:
        """None if they are not stated, or only in C++."""
        stating = [each for each in self._traits if (each.get("trait") or "").startswith("MemoryEffectOpInterface")]
        listed = [self._records.get(effect) for each in stating for effect in each.get("effects", [])]
        kinds = {each["effect"].rpartition("::")[2] for each in self._decorators + listed if is_a(each, "MemoryEffect")}
        is_stated = stating or kinds or "HasRecursiveMemoryEffects" in self._trait_names
        return kinds if is_stated and all("effects" in each for each in stating) else None

    def _effects(self, kinds: set[str] | None) -> str:
        if kinds is None:
            return "unknown"
        own = "write" if kinds & {"Write", "Free"} else "read" if "Read" in kinds else "none"
        if "regions" in self._parts:
            return "regions" if own == "none" else "unknown"
        return own

    def _names(self, *fields: str) -> list[str]:
        return [part.name for field in fields for part in self._parts.get(field, ())]

    def _asks_for_equality(self, trait: Record) -> bool:
        """A dialect may compare the types in a laxer way of its own."""
        return "equal" in self._records.get(trait["predicate"]).get("predExpr", "equal")

    def _type_rules(self) -> Iterator[TypeRule]:
        known = self._names("operands", "results", "attributes")
        for trait in self._traits:
            same: list[str] = []
            if is_a(trait, "AllTypesMatch"):
                same = trait["values"]
            elif trait.get("trait") == "SameOperandsAndResultType":
                same = self._names("operands", "results")
            elif trait.get("trait") == "SameTypeOperands":
                same = self._names("operands")
            elif (
                is_a(trait, "TypesMatchWith")
                and {trait["lhs"], trait["rhs"]} <= set(known)
                and self._asks_for_equality(trait)
            ):
                for pattern, function in _TRANSFORMERS.items():
                    if re.fullmatch(pattern, "".join(trait["transformer"].split())):
                        yield (
                            TypeRule((trait["rhs"],), function, (trait["lhs"],))
                            if function
                            else TypeRule((trait["rhs"], trait["lhs"]))
                        )
            if len(same := [name for name in same if name in known]) > 1:
                yield TypeRule(tuple(same))


def users_statements(dumps: Iterable[Record]) -> list[Declaration | Definition]:
    """What `mlirtext dialect` prints. The definitions that come from including MLIR's own files are left out."""
    found = statements_of(dumps)
    names = [each.name for each in found if isinstance(each, Declaration)]
    dialects = set(map(dialect_of, names))
    kept = [
        each
        for each in found
        if isinstance(each, Declaration) or dialect_of(each.name) in dialects or UPSTREAM.definition(*each[:2]) is None
    ]
    return [*(Definition("dialect", name) for name in sorted(dialects - _OPEN_DIALECTS)), *kept]


def statements_of(dumps: Iterable[Record]) -> list[Declaration | Definition]:
    """The ops, types, attributes and enums in these outputs of `llvm-tblgen --dump-json`, each once and in order."""
    ops: dict[str, Declaration] = {}
    definitions: dict[tuple[str, str], Definition] = {}
    for records in map(Records, dumps):
        ops |= {op.name: op for op in (_Op(record, records).declaration() for record in records.all("Op"))}
        definitions |= {(each.keyword, each.name): each for each in records.definitions()}
    return [*(ops[name] for name in sorted(ops)), *(definitions[key] for key in sorted(definitions))]
