// RUN: mlirtext rewrite %s -r collapse --explain

// Only the first result is reshaped, so the pack is taken apart.
func.func @packed(%a: tensor<2x3x4xf32>, %out: tensor<2x3x4xf32>, %sums: tensor<4xf32>) -> (tensor<2x3x4xf32>, tensor<4xf32>) {
  %r:2 = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (k)>],
    iterator_types = ["reduction", "reduction", "parallel"]
  } ins(%a : tensor<2x3x4xf32>) outs(%out, %sums : tensor<2x3x4xf32>, tensor<4xf32>) {
  ^bb0(%x: f32, %acc: f32, %acc2: f32):
    %sum = arith.addf %x, %acc2 : f32
    linalg.yield %x, %sum : f32, f32
  } -> (tensor<2x3x4xf32>, tensor<4xf32>)
  return %r#0, %r#1 : tensor<2x3x4xf32>, tensor<4xf32>
}

func.func @listed(%a: tensor<2x3x4xf32>, %out: tensor<2x3x4xf32>, %sums: tensor<4xf32>) -> (tensor<2x3x4xf32>, tensor<4xf32>) {
  %copy, %total = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (k)>],
    iterator_types = ["reduction", "reduction", "parallel"]
  } ins(%a : tensor<2x3x4xf32>) outs(%out, %sums : tensor<2x3x4xf32>, tensor<4xf32>) {
  ^bb0(%x: f32, %acc: f32, %acc2: f32):
    %sum = arith.addf %x, %acc2 : f32
    linalg.yield %x, %sum : f32, f32
  } -> (tensor<2x3x4xf32>, tensor<4xf32>)
  return %copy, %total : tensor<2x3x4xf32>, tensor<4xf32>
}

// One value under two maps needs two reshapes.
func.func @twice(%a: tensor<2x2x2xf32>, %out: tensor<2x2x2xf32>) -> tensor<2x2x2xf32> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (k, i, j)>, affine_map<(i, j, k) -> (i, j, k)>],
    iterator_types = ["parallel", "parallel", "parallel"]
  } ins(%a, %a : tensor<2x2x2xf32>, tensor<2x2x2xf32>) outs(%out : tensor<2x2x2xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %product = arith.mulf %x, %y : f32
    %sum = arith.addf %product, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<2x2x2xf32>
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
