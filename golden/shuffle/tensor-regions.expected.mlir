// RUN: mlirtext rewrite %s -r shuffle
func.func @shuffle_with_region(%shared: tensor<4x4xf32>, %row: tensor<4xf32>, %i: index) -> tensor<4xf32> {
  %all_1 = tensor.insert_slice %row into %shared[%i, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<4x4xf32>
  %synced = iree_gpu.value_barrier %all_1 : tensor<4x4xf32>
  // This worker's column.
  %v = tensor.extract_slice %synced[0, %i] [4, 1] [1, 1] : tensor<4x4xf32> to tensor<4xf32>
  %0 = iree_gpu.value_barrier %v {note} : tensor<4xf32> loc("kernel.py":3:1)
  %all_2 = tensor.insert_slice %0 into %shared[%i, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<4x4xf32>
  %synced_1 = iree_gpu.value_barrier %all_2 : tensor<4x4xf32>
  %1 = iree_gpu.value_barrier %row : tensor<4xf32>
  return %1 : tensor<4xf32>
}
func.func @barrier_regions(%a: tensor<2xf32>, %b: tensor<3xf32>) -> (tensor<3xf32>, vector<2xf32>) {
  %synced = iree_gpu.value_barrier %a : tensor<2xf32>
  %twice_1 = arith.addf %synced, %synced : tensor<2xf32>
  %one = iree_gpu.value_barrier %twice_1 : tensor<2xf32>
  %synced_1, %synced_2 = iree_gpu.value_barrier %one, %b : tensor<2xf32>, tensor<3xf32>
  %twice_2 = arith.addf %synced_1, %synced_1 : tensor<2xf32>
  %two:2 = iree_gpu.value_barrier %synced_2, %twice_2 {note} : tensor<3xf32>, tensor<2xf32>
  %synced_3 = iree_gpu.value_barrier %two#0 : tensor<3xf32>
  %synced_4 = iree_gpu.value_barrier %synced_3 : tensor<3xf32>
  %nested = iree_gpu.value_barrier %synced_4 : tensor<3xf32>
  %p, %q = iree_gpu.value_barrier %nested, %synced_3 : tensor<3xf32>, tensor<3xf32>
  %ones = arith.constant dense<1.0> : vector<2xf32>
  %no_inputs = iree_gpu.value_barrier %ones : vector<2xf32>
  return %p, %no_inputs : tensor<3xf32>, vector<2xf32>
}
