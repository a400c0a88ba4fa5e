// RUN: mlirtext check %s

// Near miss for `verify-shuffle-tensor`, `verify-shuffle-region`: the first of each pair is right, and the second
// writes past the end.
func.func @shuffle(%tile: tensor<4xf32>, %buffer: memref<8xf32>, %shared: tensor<8xf32>) {
  %slice4 = iree_gpu.shuffle_tensor %tile[4] [4] [1] to %buffer[0] [4] [1]
    : tensor<4xf32> -> memref<8xf32> -> tensor<4xf32>
  %slice5 = iree_gpu.shuffle_tensor %tile[5] [4] [1] to %buffer[0] [4] [1]
    : tensor<4xf32> -> memref<8xf32> -> tensor<4xf32>
  %region4 = iree_gpu.shuffle_tensor %tile[4] [4] [1] to %shared {
  ^bb0(%all: tensor<8xf32>):
    iree_gpu.yield %all : tensor<8xf32>
  } : tensor<4xf32> -> tensor<8xf32> -> tensor<8xf32>
  %region5 = iree_gpu.shuffle_tensor %tile[5] [4] [1] to %shared {
  ^bb0(%all: tensor<8xf32>):
    iree_gpu.yield %all : tensor<8xf32>
  } : tensor<4xf32> -> tensor<8xf32> -> tensor<8xf32>
  return
}
