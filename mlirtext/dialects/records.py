"""The records of `llvm-tblgen --dump-json`, and what their constraints say about a value or an attribute.

Classes and fields were renamed between LLVM 16 and 22, so each is asked for under all of its names.
"""

import re
from collections.abc import Iterator
from typing import Any

from .declarations import Definition, Part

Record = dict[str, Any]

# By the C++ class of an attribute or a parameter.
_KINDS = {
    "UnitAttr": "unit",
    "BoolAttr": "bool",
    "bool": "bool",
    "StringAttr": "string",
    "StringRef": "string",
    "FlatSymbolRefAttr": "symbol",
    "SymbolRefAttr": "symbol",
    "TypeAttr": "type",
    "Type": "type",
    "ArrayAttr": "list",
    "DictionaryAttr": "dictionary",
    "AffineMapAttr": "affine_map",
    "DenseBoolArrayAttr": "array<i1>",
    **{f"Dense{each.upper()}ArrayAttr": f"array<{each}>" for each in ("i8", "i16", "i32", "i64", "f32", "f64")},
    **{f"{sign}int{width}_t": f"i{width}" for sign in ("", "u") for width in (8, 16, 32, 64)},
    **dict.fromkeys(("DenseIntElementsAttr", "DenseElementsAttr", "ElementsAttr"), "elements"),
}
_SCALARS = {"Index": "index", "BFloat16": "bf16", "BF16": "bf16", "None": "none"}


def is_a(record: Record, *superclasses: str) -> bool:
    return any(each in record["!superclasses"] for each in superclasses)


def _unqualified(cpp: str) -> str:
    return cpp.strip().removeprefix("::").removeprefix("mlir::")


class Records:
    def __init__(self, dump: Record) -> None:
        self._dump = dump
        self._dialects = {_unqualified(each["cppNamespace"] or ""): each["name"] for each in self.all("Dialect")}
        self._by_class: dict[str, Record] = {}
        for record in self.all("AttrOrTypeDef"):
            namespace = _unqualified(self.get(record["dialect"])["cppNamespace"] or "")
            self._by_class[f"{namespace}::{record['cppClassName']}"] = record
        for record in self.all("EnumInfo", "EnumAttrInfo"):
            self._by_class[f"{_unqualified(record['cppNamespace'] or '')}::{record['className']}"] = record

    def get(self, reference: Record) -> Record:
        record: Record = self._dump[reference["def"]]
        return record

    def all(self, *classes: str) -> list[Record]:
        names = dict.fromkeys(name for each in classes for name in self._dump["!instanceof"].get(each, ()))
        return [self._dump[name] for name in names]

    def _of_class(self, cpp: str) -> Record | None:
        """The type, attribute or enum with this C++ name, which may leave out namespaces if it is the only one."""
        name = _unqualified(cpp)
        if name != cpp.strip():
            return self._by_class.get(name)
        found = [record for each, record in self._by_class.items() if f"::{each}".endswith(f"::{name}")]
        return found[0] if len(found) == 1 else None

    def name_of(self, record: Record) -> str:
        """That of a type, an attribute or an enum; "" if it has no mnemonic."""
        if not is_a(record, "AttrOrTypeDef"):
            names = _unqualified(record["cppNamespace"] or "").split("::")
            around = (self._dialects.get("::".join(names[:count])) for count in range(len(names), 0, -1))
            dialect = next(filter(None, around), names[-1].lower() or "builtin")
            return f"{dialect}.{record['className']}"
        sigil = "!" if is_a(record, "TypeDef") else "#"
        return f"{sigil}{self.get(record['dialect'])['name']}.{record['mnemonic']}" if record["mnemonic"] else ""

    def type_of(self, constraint: Record) -> str:
        """The `kind` of a value."""
        if built := self._built(constraint.get("builderCall") or ""):
            return built
        defined = constraint if is_a(constraint, "TypeDef") else None
        defined = defined or self._of_class(constraint.get("cppType") or constraint.get("cppClassName") or "?")
        if not (defined and is_a(defined, "TypeDef") and (name := self.name_of(defined))):
            return ""
        return name + "<..>" * bool(defined["parameters"]["args"] or defined["hasCustomAssemblyFormat"])

    def _built(self, call: str) -> str:
        """The type that some C++ builds."""
        call = "".join(call.split())
        if found := re.fullmatch(r"\$_builder\.getIntegerType\((\d+)(?:,(?:/\*.*\*/)?(true|false))?\)", call):
            return {None: "i", "true": "si", "false": "ui"}[found[2]] + found[1]
        if found := re.fullmatch(
            r"\$_builder\.get(?:([IF]\d+)|(?:Type<[:a-z]*)?(Index|BFloat16|BF16|None))Type>?\(\)", call
        ):
            return found[1].lower() if found[1] else _SCALARS[found[2]]
        if found := re.fullmatch(r"(?:::)?(?:mlir::)?VectorType::get\(\{([\d,]+)\},(.*)\)", call):
            element = self._built(found[2])
            return element and f"vector<{found[1].replace(',', 'x')}x{element}>"
        if found := re.fullmatch(r"\$_builder\.getType<::mlir::LLVM::LLVMPointerType>\((\d+)\)", call):
            return "!llvm.ptr" + f"<{found[1]}>" * (found[1] != "0")
        found = re.fullmatch(r"\$_builder\.getType<([\w:]+)>\(\)|([\w:]+)::get\(\$_builder\.getContext\(\)\)", call)
        defined = found and self._of_class(found[1] or found[2])
        return self.name_of(defined) if defined and not defined["parameters"]["args"] else ""

    def _layers(self, constraint: Record) -> Iterator[Record]:
        """A constraint, and those that it makes optional or narrower."""
        yield constraint
        if base := constraint.get("baseAttr") or constraint.get("baseProperty"):
            yield from self._layers(self.get(base))

    def attribute(self, name: str, constraint: Record) -> Part:
        layers = list(self._layers(constraint))
        kind = self._kind(layers)
        default = constraint.get("defaultValue") or None
        is_optional = constraint.get("isOptional") or default or is_a(constraint, "OptionalProp", "OptionalProperty")
        if kind == "unit" or default in ("nullptr", "std::nullopt"):
            return Part(name, "?", kind)
        return Part(name, "?" if is_optional else "", kind, default and self._default(default.strip(), layers))

    def _kind(self, layers: list[Record]) -> str:
        for layer in layers:
            if is_a(layer, "AttrDef", "EnumInfo", "EnumAttrInfo") and (name := self.name_of(layer)):
                return name
            if is_a(layer, "EnumProp") and "enum" in layer:
                enum = self.name_of(self.get(layer["enum"]))
                return f"{layer['mnemonic']}<{enum}>" if layer.get("mnemonic") else enum
            if layer["!name"] == "SymbolNameAttr":
                return "name"
        base = layers[-1]
        if is_a(base, "Property"):
            if any("Unit" in each for each in (base["!name"], *base["!superclasses"])):
                return "unit"
            return self._kind_of_class(base["interfaceType"]) or "custom"
        storage = base.get("storageType") or ""
        if _unqualified(storage) in ("IntegerAttr", "FloatAttr") and base["valueType"]:
            return self.type_of(self.get(base["valueType"]))
        return self._kind_of_class(storage)

    def _kind_of_class(self, cpp: str) -> str:
        if defined := self._of_class(cpp):
            return self.name_of(defined) or _KINDS.get(cpp.strip().rpartition("::")[2], "")
        return _KINDS.get(cpp.strip().rpartition("::")[2], "")

    def _default(self, cpp: str, layers: list[Record]) -> str:
        if re.fullmatch(r'true|false|-?\d+|"[^"\\\n]*"', cpp):
            return cpp
        for layer in layers:
            enum = self.get(layer["enum"]) if layer.get("enum") else layer
            for case in map(self.get, enum.get("enumerants", ())):
                if cpp.rpartition("::")[2] == case["symbol"] or (cpp == "{}" and case["value"] == 0):
                    return case["str"] if case["str"].isidentifier() else f'"{case["str"]}"'
        return "?"

    def _parameter(self, name: str, given: Record | str) -> Part:
        record = {"cppType": given} if isinstance(given, str) else self.get(given)
        cpp = record.get("cppType") or ""
        member = re.fullmatch(r".*(?:ArrayRef|SmallVector)<(.*)>\s*", cpp)
        default = record.get("defaultValue")
        arity = "..." if member else "?" if default or record.get("isOptional") else ""
        return Part(name, arity, self._kind_of_class(member[1] if member else cpp))

    def definitions(self) -> Iterator[Definition]:
        """All enums, and the types and attributes that have a mnemonic."""
        for record in self.all("AttrOrTypeDef"):
            if name := self.name_of(record):
                parameters = [self._parameter(each or "_", given) for given, each in record["parameters"]["args"]]
                keyword = "type" if name[0] == "!" else "attribute"
                yield Definition(keyword, name, tuple(parameters), syntax_of(record))
        for record in self.all("EnumInfo", "EnumAttrInfo"):
            cases = tuple((case["str"], case["value"]) for case in map(self.get, record["enumerants"]))
            storage = f"i{re.sub(r'[^0-9]', '', record['underlyingType'] or '') or 32}"
            separator = (record.get("separator") or "").strip()
            yield Definition("enum", self.name_of(record), (), (), cases, storage, separator)


def syntax_of(record: Record) -> tuple[str, ...]:
    """Its format on one line, without comments."""
    text = record.get("assemblyFormat")
    words = re.findall(r'//.*|(?:`[^`]*`|"[^"]*"|\S)+', text or "")
    line = " ".join(word for word in words if not word.startswith("//"))
    return () if text is None else (re.sub(r"(`[^`]*`)|(?<=\() | (?=\))", lambda found: found[1] or "", line),)
