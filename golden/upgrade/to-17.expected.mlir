// RUN: mlirtext rewrite %s -r upgrade --set llvm=17
// Written for LLVM 16.

func.func private @f(!spirv.NV.coopmatrix<8x16xi32, Subgroup>)
