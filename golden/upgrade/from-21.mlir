// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// Syntax from between LLVM 19 and 22.

func.func @rotate(%x: f32, %n: i32) {
  %by = arith.constant 3 : i32
  %width = spirv.Constant 16 : i32
  %a, %valid = gpu.rotate %x, %by, %width : f32
  %b = spirv.GroupNonUniformRotateKHR <Subgroup>, %x, %n, cluster_size(%width) : f32, i32, i32 -> f32
  return
}

func.func private @tile(!xegpu.tensor_desc<8x16xf16, #xegpu.sg_map<wi_layout = [1, 16], wi_data = [1, 1]>>)

!chunks = !xegpu.tensor_desc<16x8xf32, #xegpu.scatter_tdesc_attr<chunk_size = 8>>

func.func @scattered(%t: !chunks, %k: vector<16xi1>) {
  %v = xegpu.load %t, %k <{l1_hint = #xegpu.cache_hint<cached>, transpose}> : !chunks, vector<16xi1> -> vector<8x16xf32>
  xegpu.store %v, %t, %k {transpose} : vector<8x16xf32>, !chunks, vector<16xi1>
  return
}
