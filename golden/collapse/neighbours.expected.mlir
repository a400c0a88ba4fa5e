// RUN: mlirtext rewrite %s -r collapse --explain

!t = tensor<2x3x4xf32>

// The reduction would be fused with the matmul, and IREE cannot expand it again.
func.func @reduction_of_a_matmul(%a: !t, %b: tensor<2x4x4xf32>, %zeros: !t, %out: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %product = linalg.batch_matmul ins(%a, %b : !t, tensor<2x4x4xf32>) outs(%zeros : !t) -> !t
  %r = linalg.reduce { arith.addf } ins(%product : !t) outs(%out : tensor<2x3xf32>) dimensions = [2]
  return %r : tensor<2x3xf32>
}

// The three ops of a normalisation merge the same loops, though the last could merge more.
func.func @normalisation(%a: !t, %zeros: tensor<2x3xf32>, %out: !t) -> !t {
  %collapsed = tensor.collapse_shape %a [[0, 1], [2]] : !t into tensor<6x4xf32>
  %collapsed_1 = tensor.collapse_shape %zeros [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  %flat = linalg.reduce { arith.addf } ins(%collapsed : tensor<6x4xf32>) outs(%collapsed_1 : tensor<6xf32>) dimensions = [1]
  %empty = tensor.empty() : tensor<6x4xf32>
  %flat_1 = linalg.broadcast ins(%flat : tensor<6xf32>) outs(%empty : tensor<6x4xf32>) dimensions = [1]
  %collapsed_5 = tensor.collapse_shape %out [[0, 1], [2]] : !t into tensor<6x4xf32>
  %flat_2 = linalg.div ins(%collapsed, %flat_1 : tensor<6x4xf32>, tensor<6x4xf32>) outs(%collapsed_5 : tensor<6x4xf32>) -> tensor<6x4xf32>
  %r = tensor.expand_shape %flat_2 [[0, 1], [2]] output_shape [2, 3, 4] : tensor<6x4xf32> into !t
  return %r : !t
}

// The rows of the slice have gaps between them, so its last dimension stays apart.
func.func @slice(%a: tensor<2x3x8xf32>, %out: !t) -> !t {
  %half = tensor.extract_slice %a[0, 0, 4] [2, 3, 4] [1, 1, 1] : tensor<2x3x8xf32> to !t
  %collapsed = tensor.collapse_shape %half [[0, 1], [2]] : !t into tensor<6x4xf32>
  %collapsed_1 = tensor.collapse_shape %out [[0, 1], [2]] : !t into tensor<6x4xf32>
  %flat = linalg.exp ins(%collapsed : tensor<6x4xf32>) outs(%collapsed_1 : tensor<6x4xf32>) -> tensor<6x4xf32>
  %r = tensor.expand_shape %flat [[0, 1], [2]] output_shape [2, 3, 4] : tensor<6x4xf32> into !t
  return %r : !t
}

// The reshapes that were there fold with the new ones.
func.func @between_reshapes(%a: tensor<6x4xf32>, %out: !t) -> tensor<24xf32> {
  %collapsed = tensor.collapse_shape %a [[0, 1]] : tensor<6x4xf32> into tensor<24xf32>
  %collapsed_1 = arith.constant dense<1.0> : tensor<24xf32>
  %collapsed_2 = tensor.collapse_shape %out [[0, 1, 2]] : !t into tensor<24xf32>
  %flat = linalg.add ins(%collapsed, %collapsed_1 : tensor<24xf32>, tensor<24xf32>) outs(%collapsed_2 : tensor<24xf32>) -> tensor<24xf32>
  return %flat : tensor<24xf32>
}

// The matmul keeps the fill from merging its loops, until only the collapse uses it.
func.func @fill(%a: !t, %b: tensor<2x4x4xf32>, %zeros: !t, %one: f32, %out: !t) -> !t {
  %product = linalg.batch_matmul ins(%a, %b : !t, tensor<2x4x4xf32>) outs(%zeros : !t) -> !t
  %collapsed = tensor.collapse_shape %product [[0, 1, 2]] : !t into tensor<24xf32>
  %collapsed_3 = tensor.empty() : tensor<24xf32>
  %collapsed_1 = linalg.fill ins(%one : f32) outs(%collapsed_3 : tensor<24xf32>) -> tensor<24xf32>
  %collapsed_2 = tensor.collapse_shape %out [[0, 1, 2]] : !t into tensor<24xf32>
  %flat = linalg.add ins(%collapsed, %collapsed_1 : tensor<24xf32>, tensor<24xf32>) outs(%collapsed_2 : tensor<24xf32>) -> tensor<24xf32>
  %r = tensor.expand_shape %flat [[0, 1, 2]] output_shape [2, 3, 4] : tensor<24xf32> into !t
  return %r : !t
}

func.func @nothing_new(%one: f32, %out: tensor<2x1xf32>, %b: tensor<1x1xf32>) -> (tensor<2xf32>, tensor<2xf32>, tensor<2x1xf32>) {
  %list = arith.constant dense<[[1.0], [2.0]]> : tensor<2x1xf32>
  %narrow = tensor.collapse_shape %list [[0, 1]] : tensor<2x1xf32> into tensor<2xf32>
  %ones = linalg.fill ins(%one : f32) outs(%out : tensor<2x1xf32>) -> tensor<2x1xf32>
  %flat = tensor.collapse_shape %ones [[0, 1]] : tensor<2x1xf32> into tensor<2xf32>
  %r = linalg.matmul ins(%list, %b : tensor<2x1xf32>, tensor<1x1xf32>) outs(%ones : tensor<2x1xf32>) -> tensor<2x1xf32>
  return %narrow, %flat, %r : tensor<2xf32>, tensor<2xf32>, tensor<2x1xf32>
}
