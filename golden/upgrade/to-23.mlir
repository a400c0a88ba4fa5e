// RUN: mlirtext rewrite %s -r upgrade --set llvm=23
// Written for LLVM 22.

!tile = !xegpu.tensor_desc<8x16xf32>

func.func @copy(%m: memref<64x64xf32>, %n: index) {
  %from = xegpu.create_nd_tdesc %m[%n, 16] : memref<64x64xf32> -> !tile
  xegpu.prefetch_nd %from <{l1_hint = #xegpu.cache_hint<cached>}> : !tile
  %v = xegpu.load_nd %from : !tile -> vector<8x16xf32>
  %to = xegpu.update_nd_offset %from, [8, 32] : !tile
  xegpu.store_nd %v, %to : vector<8x16xf32>, !tile
  %origin = xegpu.create_nd_tdesc %m : memref<64x64xf32> -> !tile
  xegpu.store_nd %v, %origin : vector<8x16xf32>, !tile
  %w = xegpu.load_nd %origin[8, %n] : !tile -> vector<8x16xf32>
  %zero = arith.constant 0 : index
  %corner = xegpu.create_nd_tdesc %m[%zero, 0] : memref<64x64xf32> -> !tile
  xegpu.prefetch_nd %corner : !tile
  return
}
