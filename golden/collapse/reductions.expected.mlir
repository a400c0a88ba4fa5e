// RUN: mlirtext rewrite %s -r collapse --explain

// The output keeps its shape, so nothing is expanded.
func.func @inner(%a: tensor<2x3x4xf32>, %out: tensor<2xf32>) -> tensor<2xf32> {
  %collapsed = tensor.collapse_shape %a [[0], [1, 2]] : tensor<2x3x4xf32> into tensor<2x12xf32>
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
    iterator_types = ["parallel", "reduction"]
  } ins(%collapsed : tensor<2x12xf32>) outs(%out : tensor<2xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// Merging these would add the elements in another order.
func.func @reordered(%a: tensor<3x2xf32>, %out: tensor<f32>) -> tensor<f32> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> ()>],
    iterator_types = ["reduction", "reduction"]
  } ins(%a : tensor<3x2xf32>) outs(%out : tensor<f32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<f32>
  return %r : tensor<f32>
}

// The parallel loops merge, though the reduction loops must not.
func.func @only_parallel(%a: tensor<2x3x5x4xf32>, %out: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %collapsed = tensor.collapse_shape %a [[0, 1], [2], [3]] : tensor<2x3x5x4xf32> into tensor<6x5x4xf32>
  %collapsed_1 = tensor.collapse_shape %out [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  %flat = linalg.generic {
    indexing_maps = [affine_map<(i, k, l) -> (i, l, k)>, affine_map<(i, k, l) -> (i)>],
    iterator_types = ["parallel", "reduction", "reduction"]
  } ins(%collapsed : tensor<6x5x4xf32>) outs(%collapsed_1 : tensor<6xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<6xf32>
  %r = tensor.expand_shape %flat [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

func.func @mixed_iterators(%a: tensor<2x3xf32>, %out: tensor<f32>) -> tensor<f32> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ()>],
    iterator_types = ["parallel", "reduction"]
  } ins(%a : tensor<2x3xf32>) outs(%out : tensor<f32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<f32>
  return %r : tensor<f32>
}
