// RUN: mlirtext rewrite %s -r collapse --explain

// No generic is collapsed here, so nothing is folded.
func.func @cancelling(%a: tensor<6xf32>) -> tensor<6xf32> {
  %wide = tensor.expand_shape %a [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
  %narrow = tensor.collapse_shape %wide [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  return %narrow : tensor<6xf32>
}

func.func @empty(%n: index) -> (tensor<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %empty = tensor.empty(%n) : tensor<?x3xf32>
  %narrow = tensor.collapse_shape %empty [[0, 1]] : tensor<?x3xf32> into tensor<?xf32>
  %rows = tensor.dim %empty, %c0 : tensor<?x3xf32>
  return %narrow, %rows : tensor<?xf32>, index
}
