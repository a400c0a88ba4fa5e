// RUN: mlirtext rewrite %s -r collapse --explain

func.func @static(%a: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %empty = tensor.empty() : tensor<2x3x4xf32>
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j, k)>],
    iterator_types = ["parallel", "parallel", "parallel"]
  } ins(%a : tensor<2x3x4xf32>) outs(%empty : tensor<2x3x4xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %negated = arith.negf %x : f32
    linalg.yield %negated : f32
  } -> tensor<2x3x4xf32>
  return %r : tensor<2x3x4xf32>
}

func.func @dynamic(%a: tensor<?x3x?xf32>, %m: index, %n: index) -> tensor<?x3x?xf32> {
  %empty = tensor.empty(%m, %n) : tensor<?x3x?xf32>
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j, k)>],
    iterator_types = ["parallel", "parallel", "parallel"]
  } ins(%a : tensor<?x3x?xf32>) outs(%empty : tensor<?x3x?xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %negated = arith.negf %x : f32
    linalg.yield %negated : f32
  } -> tensor<?x3x?xf32>
  return %r : tensor<?x3x?xf32>
}

func.func @still_used(%a: tensor<2x3x4xf32>) -> (tensor<2x3x4xf32>, tensor<2x3x4xf32>) {
  %empty = tensor.empty() : tensor<2x3x4xf32>
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j, k)>],
    iterator_types = ["parallel", "parallel", "parallel"]
  } ins(%a : tensor<2x3x4xf32>) outs(%empty : tensor<2x3x4xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %negated = arith.negf %x : f32
    linalg.yield %negated : f32
  } -> tensor<2x3x4xf32>
  return %r, %empty : tensor<2x3x4xf32>, tensor<2x3x4xf32>
}
