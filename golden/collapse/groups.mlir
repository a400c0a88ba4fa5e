// RUN: mlirtext rewrite %s -r collapse --explain

func.func @elementwise(%a: tensor<2x3x4xf32>, %out: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j, k)>],
    iterator_types = ["parallel", "parallel", "parallel"]
  } ins(%a : tensor<2x3x4xf32>) outs(%out : tensor<2x3x4xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<2x3x4xf32>
  return %r : tensor<2x3x4xf32>
}

// The operand that lacks the merged loops is passed as it was.
func.func @broadcast(%a: tensor<4xf32>, %out: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (k)>, affine_map<(i, j, k) -> (i, j, k)>],
    iterator_types = ["parallel", "parallel", "parallel"]
  } ins(%a : tensor<4xf32>) outs(%out : tensor<2x3x4xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<2x3x4xf32>
  return %r : tensor<2x3x4xf32>
}

func.func @scalar(%a: tensor<2x3xf32>, %b: f32, %out: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ()>, affine_map<(i, j) -> (i, j)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%a, %b : tensor<2x3xf32>, f32) outs(%out : tensor<2x3xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %product = arith.mulf %x, %y : f32
    %sum = arith.addf %product, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

// A group need not be in the order of its loops' numbers.
func.func @rotated(%a: tensor<4x2x3xf32>, %out: tensor<4x2x3xf32>) -> tensor<4x2x3xf32> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (k, i, j)>, affine_map<(i, j, k) -> (k, i, j)>],
    iterator_types = ["parallel", "parallel", "parallel"]
  } ins(%a : tensor<4x2x3xf32>) outs(%out : tensor<4x2x3xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<4x2x3xf32>
  return %r : tensor<4x2x3xf32>
}

func.func @partly_transposed(%a: tensor<4x2x3xf32>, %out: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (k, i, j)>, affine_map<(i, j, k) -> (i, j, k)>],
    iterator_types = ["parallel", "parallel", "parallel"]
  } ins(%a : tensor<4x2x3xf32>) outs(%out : tensor<2x3x4xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<2x3x4xf32>
  return %r : tensor<2x3x4xf32>
}

func.func @unit_and_zero(%a: tensor<1x0x4xf32>, %out: tensor<1x0x4xf32>) -> tensor<1x0x4xf32> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j, k)>],
    iterator_types = ["parallel", "parallel", "parallel"]
  } ins(%a : tensor<1x0x4xf32>) outs(%out : tensor<1x0x4xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<1x0x4xf32>
  return %r : tensor<1x0x4xf32>
}

func.func @transposed(%a: tensor<3x2xf32>, %out: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%a : tensor<3x2xf32>) outs(%out : tensor<2x3xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}
