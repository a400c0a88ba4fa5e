// RUN: mlirtext rewrite %s -r upgrade --set llvm=23
// Written for LLVM 22.

!tile = !xegpu.tensor_desc<8x16xf32>

func.func @copy(%m: memref<64x64xf32>, %n: index) {
  %from = xegpu.create_nd_tdesc %m : memref<64x64xf32> -> !tile
  xegpu.prefetch_nd %from[%n, 16] <{l1_hint = #xegpu.cache_hint<cached>}> : !tile
  %v = xegpu.load_nd %from[%n, 16] : !tile -> vector<8x16xf32>
  %c8 = arith.constant 8 : index
  %offset = arith.addi %n, %c8 : index
  xegpu.store_nd %v, %from[%offset, 48] : vector<8x16xf32>, !tile
  %origin = xegpu.create_nd_tdesc %m : memref<64x64xf32> -> !tile
  xegpu.store_nd %v, %origin[0, 0] : vector<8x16xf32>, !tile
  %w = xegpu.load_nd %origin[8, %n] : !tile -> vector<8x16xf32>
  %zero = arith.constant 0 : index
  %corner = xegpu.create_nd_tdesc %m : memref<64x64xf32> -> !tile
  xegpu.prefetch_nd %corner[0, 0] : !tile
  return
}
