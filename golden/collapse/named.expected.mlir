// RUN: mlirtext rewrite %s -r collapse --explain

!t = tensor<2x3x4xf32>

func.func @elementwise(%a: !t, %bias: tensor<4xf32>, %one: f32) -> !t {
  %collapsed = tensor.empty() : tensor<6x4xf32>
  %collapsed_1 = tensor.collapse_shape %a [[0, 1, 2]] : !t into tensor<24xf32>
  %collapsed_9 = tensor.empty() : tensor<24xf32>
  %collapsed_2 = linalg.fill ins(%one : f32) outs(%collapsed_9 : tensor<24xf32>) -> tensor<24xf32>
  %collapsed_3 = tensor.empty() : tensor<24xf32>
  %flat_1 = linalg.add ins(%collapsed_1, %collapsed_2 : tensor<24xf32>, tensor<24xf32>) outs(%collapsed_3 : tensor<24xf32>) -> tensor<24xf32>
  %flat_2 = linalg.map { arith.mulf } ins(%flat_1, %collapsed_1 : tensor<24xf32>, tensor<24xf32>) outs(%collapsed_3 : tensor<24xf32>)
  %collapsed_7 = tensor.expand_shape %flat_2 [[0, 1]] output_shape [6, 4] : tensor<24xf32> into tensor<6x4xf32>
  %flat_3 = linalg.elementwise kind=#linalg.elementwise_kind<sub>
    indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i, k)>]
    ins(%collapsed_7, %bias : tensor<6x4xf32>, tensor<4xf32>) outs(%collapsed : tensor<6x4xf32>) -> tensor<6x4xf32>
  %r = tensor.expand_shape %flat_3 [[0, 1], [2]] output_shape [2, 3, 4] : tensor<6x4xf32> into !t
  return %r : !t
}

func.func @reduce(%a: !t, %out: tensor<4xf32>) -> tensor<4xf32> {
  %collapsed = tensor.collapse_shape %a [[0, 1], [2]] : !t into tensor<6x4xf32>
  %r = linalg.reduce { arith.addf } ins(%collapsed : tensor<6x4xf32>) outs(%out : tensor<4xf32>) dimensions = [0]
  return %r : tensor<4xf32>
}

func.func @transpose(%a: !t, %out: tensor<4x2x3xf32>) -> tensor<4x2x3xf32> {
  %collapsed = tensor.collapse_shape %a [[0, 1], [2]] : !t into tensor<6x4xf32>
  %collapsed_1 = tensor.collapse_shape %out [[0], [1, 2]] : tensor<4x2x3xf32> into tensor<4x6xf32>
  %flat = linalg.transpose ins(%collapsed : tensor<6x4xf32>) outs(%collapsed_1 : tensor<4x6xf32>) permutation = [1, 0]
  %r = tensor.expand_shape %flat [[0], [1, 2]] output_shape [4, 2, 3] : tensor<4x6xf32> into tensor<4x2x3xf32>
  return %r : tensor<4x2x3xf32>
}

func.func @broadcast(%a: memref<2xf32>, %out: memref<2x3x4xf32>) {
  %collapsed = memref.collapse_shape %out [[0], [1, 2]] : memref<2x3x4xf32> into memref<2x12xf32>
  linalg.broadcast ins(%a : memref<2xf32>) outs(%collapsed : memref<2x12xf32>) dimensions = [1]
  return
}

func.func @matmul(%a: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %r = linalg.matmul ins(%a, %a : tensor<2x2xf32>, tensor<2x2xf32>) outs(%a : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}
