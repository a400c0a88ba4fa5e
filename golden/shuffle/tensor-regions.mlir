// RUN: mlirtext rewrite %s -r shuffle
func.func @shuffle_with_region(%shared: tensor<4x4xf32>, %row: tensor<4xf32>, %i: index) -> tensor<4xf32> {
  %0 = iree_gpu.shuffle_tensor %row[%i, 0] [1, 4] [1, 1] to %shared {
  ^bb0(%all: tensor<4x4xf32>):
    // This worker's column.
    %0 = tensor.extract_slice %all[0, %i] [4, 1] [1, 1] : tensor<4x4xf32> to tensor<4xf32>
    iree_gpu.yield %0 : tensor<4xf32>
  } {note} : tensor<4xf32> -> tensor<4x4xf32> -> tensor<4xf32> loc("kernel.py":3:1)
  %1 = "iree_gpu.shuffle_tensor"(%0, %i, %shared) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 1>,
      static_offsets = array<i64: -9223372036854775808, 0>, static_sizes = array<i64: 1, 4>,
      static_strides = array<i64: 1, 1>}> ({
  ^bb0(%all: tensor<4x4xf32>):
    "iree_gpu.yield"(%row) : (tensor<4xf32>) -> ()
  }) : (tensor<4xf32>, index, tensor<4x4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
func.func @barrier_regions(%a: tensor<2xf32>, %b: tensor<3xf32>) -> (tensor<3xf32>, vector<2xf32>) {
  %one = iree_gpu.barrier_region %a {
  ^bb0(%x: tensor<2xf32>):
    %twice = arith.addf %x, %x : tensor<2xf32>
    iree_gpu.yield %twice : tensor<2xf32>
  } : tensor<2xf32> -> tensor<2xf32>
  %two:2 = iree_gpu.barrier_region ins(%one, %b : tensor<2xf32>, tensor<3xf32>) {
  ^bb0(%x: tensor<2xf32>, %y: tensor<3xf32>):
    %twice = arith.addf %x, %x : tensor<2xf32>
    iree_gpu.yield %y, %twice : tensor<3xf32>, tensor<2xf32>
  } {note} : tensor<3xf32>, tensor<2xf32>
  %p, %q = "iree_gpu.barrier_region"(%two#0) ({
  ^bb0(%x: tensor<3xf32>):
    %nested = "iree_gpu.barrier_region"(%x) ({
    ^bb0(%y: tensor<3xf32>):
      "iree_gpu.yield"(%y) : (tensor<3xf32>) -> ()
    }) : (tensor<3xf32>) -> tensor<3xf32>
    "iree_gpu.yield"(%nested, %x) : (tensor<3xf32>, tensor<3xf32>) -> ()
  }) : (tensor<3xf32>) -> (tensor<3xf32>, tensor<3xf32>)
  %no_inputs = iree_gpu.barrier_region {
    %ones = arith.constant dense<1.0> : vector<2xf32>
    iree_gpu.yield %ones : vector<2xf32>
  } : vector<2xf32>
  return %p, %no_inputs : tensor<3xf32>, vector<2xf32>
}
