// The habits of hardware, kernel and machine-learning dialects.
include "chip/Base.td"
include "mlir/IR/RegionKindInterface.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

foreach name = ["and", "or"] in
def Chip_ # name : Chip_Op<name, [Pure, SameOperandsAndResultType]> {
  let description = [{ Prose that must not be taken. }];
  let arguments = (ins Variadic<AnyInteger>:$inputs, UnitAttr:$exact);
  let results = (outs AnyInteger:$result);
  let assemblyFormat = "(`exact` $exact^)? $inputs attr-dict `:` qualified(type($result))";
}

def Chip_Compare : Chip_Op<"compare", [Pure, SameTypeOperands]> {
  let arguments = (ins Chip_Order:$order, AnyInteger:$left, AnyInteger:$right);
  let results = (outs I1);
  let assemblyFormat = "$order $left `,` $right attr-dict `:` type($left)";
}

def Chip_Fetch : Chip_Op<"fetch", [
    AttrSizedOperandSegments,
    TypesMatchWith<"", "from", "value", "::llvm::cast<::mlir::MemRefType>($_self).getElementType()">]> {
  let arguments = (ins Arg<AnyMemRef, "", [MemRead]>:$from, Optional<I1>:$mask, Optional<Index>:$limit,
                   DefaultValuedAttr<Chip_CacheAttr, "Cache::Cold">:$cache, OptionalAttr<I32Attr>:$lanes);
  let results = (outs AnyType:$value);
  let assemblyFormat = [{
    $from (`,` $mask^)? (`,` $limit^)?
    oilist( `cache` $cache
          | `lanes` `=` $lanes )
    attr-dict `:` type($from)
  }];
}

def Chip_NewWire : Chip_Op<"new_wire", [MemoryEffects<[MemAlloc]>]> {
  let results = (outs Chip_Wire:$wire);
  let assemblyFormat = "attr-dict `:` type($wire)";
}

def Chip_Tick : Chip_Op<"tick"> {
  let results = (outs Chip_Clock:$clock);
  let assemblyFormat = "attr-dict";
}

def Chip_Negate : Chip_Op<"negate", [Pure]> {
  let arguments = (ins AnyFloat:$operand);
  let results = (outs AnyFloat:$result);
  let assemblyFormat = [{ $operand attr-dict `:` custom<OneOrTwo>(type($operand), type($result), "true") }];
}

def Chip_Module : Chip_Op<"module", [IsolatedFromAbove, RegionKindInterface, NoTerminator]> {
  let arguments = (ins SymbolNameAttr:$sym_name);
  let regions = (region SizedRegion<1>:$body);
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = [{
    static ::mlir::RegionKind getRegionKind(unsigned) { return ::mlir::RegionKind::Graph; }
    static ::llvm::StringRef getDefaultDialect() { return "chip"; }
  }];
}

// Only its .cpp file says what kind of region it has.
def Chip_Scope : Chip_Op<"scope", [RegionKindInterface, NoTerminator, RecursiveMemoryEffects]> {
  let regions = (region AnyRegion:$body);
  let assemblyFormat = "$body attr-dict";
}

def Chip_Jump : Chip_Op<"jump", [Terminator]> {
  let arguments = (ins Variadic<AnyType>:$values);
  let successors = (successor AnySuccessor:$target);
  let assemblyFormat = "$target (`(` $values^ `:` type($values) `)`)? attr-dict";
}
