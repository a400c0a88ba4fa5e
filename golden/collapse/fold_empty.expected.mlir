// RUN: mlirtext rewrite %s -r collapse --explain

func.func @static(%a: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %empty = tensor.empty() : tensor<24xf32>
  %collapsed = tensor.collapse_shape %a [[0, 1, 2]] : tensor<2x3x4xf32> into tensor<24xf32>
  %flat = linalg.generic {
    indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
    iterator_types = ["parallel"]
  } ins(%collapsed : tensor<24xf32>) outs(%empty : tensor<24xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %negated = arith.negf %x : f32
    linalg.yield %negated : f32
  } -> tensor<24xf32>
  %r = tensor.expand_shape %flat [[0, 1, 2]] output_shape [2, 3, 4] : tensor<24xf32> into tensor<2x3x4xf32>
  return %r : tensor<2x3x4xf32>
}

func.func @dynamic(%a: tensor<?x3x?xf32>, %m: index, %n: index) -> tensor<?x3x?xf32> {
  %collapsed = tensor.collapse_shape %a [[0, 1, 2]] : tensor<?x3x?xf32> into tensor<?xf32>
  %size_1 = arith.muli %m, %n : index
  %c3 = arith.constant 3 : index
  %size = arith.muli %size_1, %c3 : index
  %collapsed_1 = tensor.empty(%size) : tensor<?xf32>
  %flat = linalg.generic {
    indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
    iterator_types = ["parallel"]
  } ins(%collapsed : tensor<?xf32>) outs(%collapsed_1 : tensor<?xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %negated = arith.negf %x : f32
    linalg.yield %negated : f32
  } -> tensor<?xf32>
  %extent = arith.index_cast %m : index to i64
  %c3_i64 = arith.constant 3 : i64
  %extent_1 = arith.index_cast %n : index to i64
  %shape = tensor.from_elements %extent, %c3_i64, %extent_1 : tensor<3xi64>
  %r = tensor.reshape %flat(%shape) : (tensor<?xf32>, tensor<3xi64>) -> tensor<?x3x?xf32>
  return %r : tensor<?x3x?xf32>
}

func.func @still_used(%a: tensor<2x3x4xf32>) -> (tensor<2x3x4xf32>, tensor<2x3x4xf32>) {
  %empty = tensor.empty() : tensor<2x3x4xf32>
  %collapsed = tensor.collapse_shape %a [[0, 1, 2]] : tensor<2x3x4xf32> into tensor<24xf32>
  %collapsed_1 = tensor.empty() : tensor<24xf32>
  %flat = linalg.generic {
    indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
    iterator_types = ["parallel"]
  } ins(%collapsed : tensor<24xf32>) outs(%collapsed_1 : tensor<24xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %negated = arith.negf %x : f32
    linalg.yield %negated : f32
  } -> tensor<24xf32>
  %r = tensor.expand_shape %flat [[0, 1, 2]] output_shape [2, 3, 4] : tensor<24xf32> into tensor<2x3x4xf32>
  return %r, %empty : tensor<2x3x4xf32>, tensor<2x3x4xf32>
}
