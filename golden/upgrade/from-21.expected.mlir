// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// Syntax from between LLVM 19 and 22.

func.func @rotate(%x: f32, %n: i32) {
  %by = arith.constant 3 : i32
  %width = spirv.Constant 16 : i32
  %a, %valid = gpu.rotate %x, 3, 16 : f32
  %b = spirv.GroupNonUniformRotateKHR <Subgroup> %x, %n, cluster_size(%width) : f32, i32, i32 -> f32
  return
}

func.func private @tile(!xegpu.tensor_desc<8x16xf16, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>)

!chunks = !xegpu.tensor_desc<16x8xf32, #xegpu.scatter_tdesc_attr<chunk_size = 8>>

func.func @scattered(%t: !chunks, %k: vector<16xi1>) {
  %lanes = xegpu.load %t, %k <{l1_hint = #xegpu.cache_hint<cached>}> : !chunks, vector<16xi1> -> vector<16x8xf32>
  %v = vector.transpose %lanes, [1, 0] : vector<16x8xf32> to vector<8x16xf32>
  %lanes_1 = vector.transpose %v, [1, 0] : vector<8x16xf32> to vector<16x8xf32>
  xegpu.store %lanes_1, %t, %k : vector<16x8xf32>, !chunks, vector<16xi1>
  return
}

func.func @pooling(%floats: memref<1x4x1xf32>, %bytes: memref<1x4x1xi8>, %window: memref<3xf32>,
    %a: memref<1x2x1xf32>, %b: memref<1x2x1xi8>) {
  linalg.pooling_nwc_min ins(%floats, %window : memref<1x4x1xf32>, memref<3xf32>) outs(%a : memref<1x2x1xf32>)
  linalg.pooling_nwc_min_unsigned ins(%bytes, %window : memref<1x4x1xi8>, memref<3xf32>) outs(%b : memref<1x2x1xi8>)
  return
}

func.func @padded(%t: tensor<9x3xf32>, %out: tensor<3x2x8xf32>, %zero: f32) {
  %0 = linalg.pack %t padding_value(%zero : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [8]
    into %out : tensor<9x3xf32> -> tensor<3x2x8xf32>
  return
}
