// RUN: mlirtext rewrite %s -r collapse --explain

!t = tensor<2x3x4xf32>

func.func @elementwise(%a: !t, %bias: tensor<4xf32>, %one: f32) -> !t {
  %empty = tensor.empty() : !t
  %ones = linalg.fill ins(%one : f32) outs(%empty : !t) -> !t
  %sum = linalg.add ins(%a, %ones : !t, !t) outs(%empty : !t) -> !t
  %product = linalg.map { arith.mulf } ins(%sum, %a : !t, !t) outs(%empty : !t)
  %r = linalg.elementwise kind=#linalg.elementwise_kind<sub>
    indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (k)>, affine_map<(i, j, k) -> (i, j, k)>]
    ins(%product, %bias : !t, tensor<4xf32>) outs(%empty : !t) -> !t
  return %r : !t
}

func.func @reduce(%a: !t, %out: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.reduce { arith.addf } ins(%a : !t) outs(%out : tensor<4xf32>) dimensions = [0, 1]
  return %r : tensor<4xf32>
}

func.func @transpose(%a: !t, %out: tensor<4x2x3xf32>) -> tensor<4x2x3xf32> {
  %r = linalg.transpose ins(%a : !t) outs(%out : tensor<4x2x3xf32>) permutation = [2, 0, 1]
  return %r : tensor<4x2x3xf32>
}

func.func @broadcast(%a: memref<2xf32>, %out: memref<2x3x4xf32>) {
  linalg.broadcast ins(%a : memref<2xf32>) outs(%out : memref<2x3x4xf32>) dimensions = [1, 2]
  return
}

func.func @matmul(%a: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %r = linalg.matmul ins(%a, %a : tensor<2x2xf32>, tensor<2x2xf32>) outs(%a : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}
