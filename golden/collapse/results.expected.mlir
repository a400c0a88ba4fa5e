// RUN: mlirtext rewrite %s -r collapse --explain

// Only the first result is reshaped, so the pack is taken apart.
func.func @packed(%a: tensor<2x3x4xf32>, %out: tensor<2x3x4xf32>, %sums: tensor<4xf32>) -> (tensor<2x3x4xf32>, tensor<4xf32>) {
  %collapsed = tensor.collapse_shape %a [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  %collapsed_1 = tensor.collapse_shape %out [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  %flat, %r_1 = linalg.generic {
    indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>],
    iterator_types = ["reduction", "parallel"]
  } ins(%collapsed : tensor<6x4xf32>) outs(%collapsed_1, %sums : tensor<6x4xf32>, tensor<4xf32>) {
  ^bb0(%x: f32, %acc: f32, %acc2: f32):
    %sum = arith.addf %x, %acc2 : f32
    linalg.yield %x, %sum : f32, f32
  } -> (tensor<6x4xf32>, tensor<4xf32>)
  %r_2 = tensor.expand_shape %flat [[0, 1], [2]] output_shape [2, 3, 4] : tensor<6x4xf32> into tensor<2x3x4xf32>
  return %r_2, %r_1 : tensor<2x3x4xf32>, tensor<4xf32>
}

func.func @listed(%a: tensor<2x3x4xf32>, %out: tensor<2x3x4xf32>, %sums: tensor<4xf32>) -> (tensor<2x3x4xf32>, tensor<4xf32>) {
  %collapsed = tensor.collapse_shape %a [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  %collapsed_1 = tensor.collapse_shape %out [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  %flat, %total = linalg.generic {
    indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>],
    iterator_types = ["reduction", "parallel"]
  } ins(%collapsed : tensor<6x4xf32>) outs(%collapsed_1, %sums : tensor<6x4xf32>, tensor<4xf32>) {
  ^bb0(%x: f32, %acc: f32, %acc2: f32):
    %sum = arith.addf %x, %acc2 : f32
    linalg.yield %x, %sum : f32, f32
  } -> (tensor<6x4xf32>, tensor<4xf32>)
  %copy = tensor.expand_shape %flat [[0, 1], [2]] output_shape [2, 3, 4] : tensor<6x4xf32> into tensor<2x3x4xf32>
  return %copy, %total : tensor<2x3x4xf32>, tensor<4xf32>
}

// One value under two maps needs two reshapes.
func.func @twice(%a: tensor<2x2x2xf32>, %out: tensor<2x2x2xf32>) -> tensor<2x2x2xf32> {
  %collapsed = tensor.collapse_shape %a [[0, 1], [2]] : tensor<2x2x2xf32> into tensor<4x2xf32>
  %collapsed_1 = tensor.collapse_shape %a [[0], [1, 2]] : tensor<2x2x2xf32> into tensor<2x4xf32>
  %collapsed_2 = tensor.collapse_shape %out [[0, 1], [2]] : tensor<2x2x2xf32> into tensor<4x2xf32>
  %flat = linalg.generic {
    indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k, i)>, affine_map<(i, k) -> (i, k)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%collapsed, %collapsed_1 : tensor<4x2xf32>, tensor<2x4xf32>) outs(%collapsed_2 : tensor<4x2xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %product = arith.mulf %x, %y : f32
    %sum = arith.addf %product, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<4x2xf32>
  %r = tensor.expand_shape %flat [[0, 1], [2]] output_shape [2, 2, 2] : tensor<4x2xf32> into tensor<2x2x2xf32>
  return %r : tensor<2x2x2xf32>
}

func.func @unnamed(%a: tensor<2x3x4xf32>, %out: tensor<2x3x4xf32>) {
  linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j, k)>],
    iterator_types = ["parallel", "parallel", "parallel"]
  } ins(%a : tensor<2x3x4xf32>) outs(%out : tensor<2x3x4xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<2x3x4xf32>
  return
}
