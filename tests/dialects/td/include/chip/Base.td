#ifndef CHIP_BASE
#define CHIP_BASE

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"

def Chip_Dialect : Dialect {
  let name = "chip";
  let cppNamespace = "::acme::chip";
  let summary = "Prose that must not be taken";
}

class Chip_Op<string mnemonic, list<Trait> traits = []> : Op<Chip_Dialect, mnemonic, traits>;

def Chip_Wire : TypeDef<Chip_Dialect, "Wire"> {
  let mnemonic = "wire";
  let parameters = (ins "::mlir::Type":$element, OptionalParameter<"::mlir::StringAttr">:$domain);
  let assemblyFormat = "`<` $element (`,` $domain^)? `>`";
}
def Chip_Clock : TypeDef<Chip_Dialect, "Clock"> { let mnemonic = "clock"; }
// Its C++ name ends as that of MLIR's own floats does.
def Chip_Float : TypeDef<Chip_Dialect, "Float"> { let mnemonic = "float"; }

def Chip_Order : I64EnumAttr<"Order", "", [I64EnumAttrCase<"below", 0>, I64EnumAttrCase<"above", 1>]> {
  let cppNamespace = "::acme::chip";
}
def Chip_Cache : I32EnumAttr<"Cache", "", [I32EnumAttrCase<"Cold", 1, "cold">, I32EnumAttrCase<"Two", 2, "2nd">]> {
  let cppNamespace = "::acme::chip";
  let genSpecializedAttr = 0;
}
def Chip_CacheAttr : EnumAttr<Chip_Dialect, Chip_Cache, "cache"> { let assemblyFormat = "`<` $value `>`"; }

#endif
