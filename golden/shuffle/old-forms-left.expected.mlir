// RUN: mlirtext rewrite %s -r shuffle
!twisted = memref<4xf32, affine_map<(d0) -> (d0 mod 2)>>
func.func @left(%twisted: !twisted, %plain: memref<4xf32>, %t: tensor<4xf32>, %v: f32, %n: i32) {
  %0 = iree_gpu.shuffle_tensor %t[0] [4] [1] to %twisted[0] [4] [1] : tensor<4xf32> -> !twisted -> tensor<4xf32>
  %1 = iree_gpu.shuffle_tensor %t[0] [4] [1] to %plain[0] [4] [1] : tensor<4xf32> -> memref<4xf32> -> tensor<4xf32, "e">
  %2 = iree_gpu.shuffle_tensor %t[0] [4] [1] to %t {
  ^bb0(%all: tensor<4xf32>):
    iree_gpu.yield %v : f32
  } : tensor<4xf32> -> tensor<4xf32> -> f32
  %3:2 = gpu.shuffle %v, %n, %n xor : f32
  %4:2 = gpu.rotate %v, %n, %n : f32
  %scalable = vector.broadcast %v : f32 to vector<[4]xf32>
  %5:2 = gpu.shuffle xor %scalable, %n, %n : vector<[4]xf32>
  return
}
