// RUN: mlir-opt %s

#all = affine_map<(n, h, w, c) -> (n, h, w, c)>
#channel = affine_map<(n, h, w, c) -> (c)>

// Adds a bias to each channel.
func.func @add_bias(%image: tensor<2x28x28x16xf32>, %bias: tensor<16xf32>) -> tensor<2x28x28x16xf32> {
  %init = tensor.empty() : tensor<2x28x28x16xf32>
  %biased = linalg.generic
      {indexing_maps = [#all, #channel, #all], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%image, %bias : tensor<2x28x28x16xf32>, tensor<16xf32>) outs(%init : tensor<2x28x28x16xf32>) {
  ^bb0(%pixel: f32, %b: f32, %unused: f32):
    %sum = arith.addf %pixel, %b : f32  // This comment stays, as do the names.
    linalg.yield %sum : f32
  } -> tensor<2x28x28x16xf32>
  return %biased : tensor<2x28x28x16xf32>
}
