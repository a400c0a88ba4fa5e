// RUN: mlirtext rewrite %s -r collapse --explain

// `output_shape` follows the output, whatever the input knows.
func.func @mixed(%a: tensor<?x3xf32>, %out: tensor<2x?xf32>) -> tensor<2x?xf32> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%a : tensor<?x3xf32>) outs(%out : tensor<2x?xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<2x?xf32>
  return %r : tensor<2x?xf32>
}

func.func @all_dynamic(%a: tensor<?x?xf32>, %out: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%a : tensor<?x?xf32>) outs(%out : tensor<?x?xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

func.func @zero_beside_dynamic(%a: tensor<0x?xf32>, %out: tensor<0x?xf32>) -> tensor<0x?xf32> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%a : tensor<0x?xf32>) outs(%out : tensor<0x?xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<0x?xf32>
  return %r : tensor<0x?xf32>
}

// Of the new expansions only the last survives the folds, and becomes a reshape. `%old` and its extent stay.
func.func @neighbours(%a: tensor<?xf32>, %n: index, %out: tensor<?x?x4xf32>) -> (tensor<?x?xf32>, tensor<?x?x4xf32>) {
  %old = tensor.expand_shape %a [[0, 1]] output_shape [%n, %n] : tensor<?xf32> into tensor<?x?xf32>
  %zero = arith.constant 0 : index
  %rows = tensor.dim %old, %zero : tensor<?x?xf32>
  %q = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>], iterator_types = ["parallel", "parallel", "parallel"]
  } outs(%out : tensor<?x?x4xf32>) {
  ^bb0(%x: f32):
    %negated = arith.negf %x : f32
    linalg.yield %negated : f32
  } -> tensor<?x?x4xf32>
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>], iterator_types = ["parallel", "parallel", "parallel"]
  } outs(%q : tensor<?x?x4xf32>) {
  ^bb0(%x: f32):
    %twice = arith.addf %x, %x : f32
    linalg.yield %twice : f32
  } -> tensor<?x?x4xf32>
  return %old, %r : tensor<?x?xf32>, tensor<?x?x4xf32>
}
