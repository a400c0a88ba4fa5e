// RUN: mlirtext rewrite %s -r collapse --explain

// The loops inside `k * 2 + l` stay apart, and the others merge.
func.func @strided_window(%a: tensor<2x3x9xf32>, %b: tensor<3xf32>, %out: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %collapsed = tensor.collapse_shape %a [[0, 1], [2]] : tensor<2x3x9xf32> into tensor<6x9xf32>
  %collapsed_1 = tensor.collapse_shape %out [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  %flat = linalg.generic {
    indexing_maps = [affine_map<(i, k, l) -> (i, k * 2 + l)>, affine_map<(i, k, l) -> (l)>, affine_map<(i, k, l) -> (i, k)>],
    iterator_types = ["parallel", "parallel", "reduction"]
  } ins(%collapsed, %b : tensor<6x9xf32>, tensor<3xf32>) outs(%collapsed_1 : tensor<6x4xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %product = arith.mulf %x, %y : f32
    %sum = arith.addf %product, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<6x4xf32>
  %r = tensor.expand_shape %flat [[0, 1], [2]] output_shape [2, 3, 4] : tensor<6x4xf32> into tensor<2x3x4xf32>
  return %r : tensor<2x3x4xf32>
}

func.func @diagonal(%a: tensor<2x3x2xf32>, %out: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (i, j, i)>, affine_map<(i, j) -> (i, j)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%a : tensor<2x3x2xf32>) outs(%out : tensor<2x3xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}
