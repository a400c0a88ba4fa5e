// RUN: mlirtext rewrite %s -r collapse --explain

// `output_shape` follows the output, whatever the input knows.
func.func @mixed(%a: tensor<?x3xf32>, %out: tensor<2x?xf32>) -> tensor<2x?xf32> {
  %collapsed = tensor.collapse_shape %a [[0, 1]] : tensor<?x3xf32> into tensor<?xf32>
  %collapsed_1 = tensor.collapse_shape %out [[0, 1]] : tensor<2x?xf32> into tensor<?xf32>
  %flat = linalg.generic {
    indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
    iterator_types = ["parallel"]
  } ins(%collapsed : tensor<?xf32>) outs(%collapsed_1 : tensor<?xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<?xf32>
  %c1 = arith.constant 1 : index
  %dim = tensor.dim %out, %c1 : tensor<2x?xf32>
  %r = tensor.expand_shape %flat [[0, 1]] output_shape [2, %dim] : tensor<?xf32> into tensor<2x?xf32>
  return %r : tensor<2x?xf32>
}

func.func @all_dynamic(%a: tensor<?x?xf32>, %out: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %collapsed = tensor.collapse_shape %a [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %collapsed_1 = tensor.collapse_shape %out [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %flat = linalg.generic {
    indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
    iterator_types = ["parallel"]
  } ins(%collapsed : tensor<?xf32>) outs(%collapsed_1 : tensor<?xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<?xf32>
  %c0 = arith.constant 0 : index
  %dim = tensor.dim %out, %c0 : tensor<?x?xf32>
  %c1 = arith.constant 1 : index
  %dim_1 = tensor.dim %out, %c1 : tensor<?x?xf32>
  %extent = arith.index_cast %dim : index to i64
  %extent_1 = arith.index_cast %dim_1 : index to i64
  %shape = tensor.from_elements %extent, %extent_1 : tensor<2xi64>
  %r = tensor.reshape %flat(%shape) : (tensor<?xf32>, tensor<2xi64>) -> tensor<?x?xf32>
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
  %collapsed = tensor.collapse_shape %out [[0, 1, 2]] : tensor<?x?x4xf32> into tensor<?xf32>
  %flat = linalg.generic {
    indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]
  } outs(%collapsed : tensor<?xf32>) {
  ^bb0(%x: f32):
    %negated = arith.negf %x : f32
    linalg.yield %negated : f32
  } -> tensor<?xf32>
  %dim = tensor.dim %out, %zero : tensor<?x?x4xf32>
  %c1 = arith.constant 1 : index
  %dim_1 = tensor.dim %out, %c1 : tensor<?x?x4xf32>
  %flat_1 = linalg.generic {
    indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]
  } outs(%flat : tensor<?xf32>) {
  ^bb0(%x: f32):
    %twice = arith.addf %x, %x : f32
    linalg.yield %twice : f32
  } -> tensor<?xf32>
  %extent = arith.index_cast %dim : index to i64
  %extent_1 = arith.index_cast %dim_1 : index to i64
  %c4_i64 = arith.constant 4 : i64
  %shape = tensor.from_elements %extent, %extent_1, %c4_i64 : tensor<3xi64>
  %r = tensor.reshape %flat_1(%shape) : (tensor<?xf32>, tensor<3xi64>) -> tensor<?x?x4xf32>
  return %old, %r : tensor<?x?xf32>, tensor<?x?x4xf32>
}
