// RUN: mlirtext rewrite %s -r shuffle
!buffer = memref<4x4xf32>
!row = tensor<4xf32>
func.func @faults(%b: !buffer, %t: tensor<4x4xf32>, %row: !row, %ints: tensor<4xi32>, %i: index) {
  %0 = iree_gpu.shuffle_tensor %row[0, 0] [2, 2] [1, 1] to %b[0, 0] [4, 1] [1, 1] : !row -> !buffer -> !row
  %1 = iree_gpu.shuffle_tensor %row[0, 0] [1, 4] [1, 1] to %b[0, 0] [%i, 1] [1, 1] : !row -> !buffer -> !row
  %2 = iree_gpu.shuffle_tensor %row[0] [4] [1] to %b[0, 0] [4, 1] [1, 1] : !row -> !buffer -> !row
  %3 = iree_gpu.shuffle_tensor %ints[0, 0] [1, 4] [1, 1] to %b[0, 0] [4, 1] [1, 1] : tensor<4xi32> -> !buffer -> !row
  %4 = iree_gpu.shuffle_tensor %row[0, 0] [1, 4] [1, 1] to %b[0, 0] [4, 1] [1, 1] : !row -> !buffer -> tensor<4xf16>
  %5 = iree_gpu.shuffle_tensor %row[4, 0] [1, 4] [1, 1] to %b[0, 0] [4, 1] [1, 1] : !row -> !buffer -> !row
  %6 = iree_gpu.shuffle_tensor %row[0, 0] [1, 4] [1, 1] to %b[1, 0] [4, 1] [1, 1] : !row -> !buffer -> !row
  %7 = iree_gpu.shuffle_tensor %row[0, %i] [1, 4] [1, 2] to %b[0, 0] [4, 1] [1, 1] : !row -> !buffer -> !row
  %8 = iree_gpu.shuffle_tensor %row[0, 2] [1, 4] [1, -1] to %b[0, 0] [4, 1] [1, 1] : !row -> !buffer -> !row
  %9 = iree_gpu.shuffle_tensor %row[0, 1] [1, 4] [1, 1] to %t {
  ^bb0(%all: tensor<4x4xf32>):
    iree_gpu.yield %row : !row
  } : !row -> tensor<4x4xf32> -> !row
  %fits = iree_gpu.shuffle_tensor %row[3, 3] [1, 4] [1, -1] to %b[0, 3] [4, 1] [1, 1] : !row -> !buffer -> !row
  return
}
