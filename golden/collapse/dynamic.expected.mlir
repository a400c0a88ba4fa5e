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
  %r = tensor.expand_shape %flat [[0, 1]] output_shape [%dim, %dim_1] : tensor<?xf32> into tensor<?x?xf32>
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
