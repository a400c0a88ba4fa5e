// RUN: mlirtext rewrite %s -r upgrade --set llvm=23
// Written for LLVM 22.

func.func @f(%m: memref<?x?xbf16>, %i: index, %v: vector<8xf32>) {
  %a = amx.tile_load %m[%i, %i] : memref<?x?xbf16> into !amx.tile<16x32xbf16>
  %z = amx.tile_zero : !amx.tile<16x16xf32>
  %r = amx.tile_mulf %a, %a, %z : !amx.tile<16x32xbf16>, !amx.tile<16x32xbf16>, !amx.tile<16x16xf32>
  amx.tile_store %m[%i, %i], %a : memref<?x?xbf16>, !amx.tile<16x32xbf16>
  %root = x86vector.avx.rsqrt %v : vector<8xf32>
  %dot = x86vector.avx.intr.dot %v, %v : vector<8xf32>
  return
}

transform.sequence failures(propagate) {
^bb0(%op: !transform.any_op):
  transform.apply_patterns to %op {
    transform.apply_patterns.x86vector.vector_contract_to_fma
  } : !transform.any_op
}
