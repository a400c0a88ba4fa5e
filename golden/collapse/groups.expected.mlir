// RUN: mlirtext rewrite %s -r collapse --explain

func.func @elementwise(%a: tensor<2x3x4xf32>, %out: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %collapsed = tensor.collapse_shape %a [[0, 1, 2]] : tensor<2x3x4xf32> into tensor<24xf32>
  %collapsed_1 = tensor.collapse_shape %out [[0, 1, 2]] : tensor<2x3x4xf32> into tensor<24xf32>
  %flat = linalg.generic {
    indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
    iterator_types = ["parallel"]
  } ins(%collapsed : tensor<24xf32>) outs(%collapsed_1 : tensor<24xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<24xf32>
  %r = tensor.expand_shape %flat [[0, 1, 2]] output_shape [2, 3, 4] : tensor<24xf32> into tensor<2x3x4xf32>
  return %r : tensor<2x3x4xf32>
}

// The operand that lacks the merged loops is passed as it was.
func.func @broadcast(%a: tensor<4xf32>, %out: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %collapsed = tensor.collapse_shape %out [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  %flat = linalg.generic {
    indexing_maps = [affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i, k)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%a : tensor<4xf32>) outs(%collapsed : tensor<6x4xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<6x4xf32>
  %r = tensor.expand_shape %flat [[0, 1], [2]] output_shape [2, 3, 4] : tensor<6x4xf32> into tensor<2x3x4xf32>
  return %r : tensor<2x3x4xf32>
}

func.func @scalar(%a: tensor<2x3xf32>, %b: f32, %out: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %collapsed = tensor.collapse_shape %a [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  %collapsed_1 = tensor.collapse_shape %out [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  %flat = linalg.generic {
    indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>, affine_map<(i) -> (i)>],
    iterator_types = ["parallel"]
  } ins(%collapsed, %b : tensor<6xf32>, f32) outs(%collapsed_1 : tensor<6xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %product = arith.mulf %x, %y : f32
    %sum = arith.addf %product, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<6xf32>
  %r = tensor.expand_shape %flat [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

// A group need not be in the order of its loops' numbers.
func.func @rotated(%a: tensor<4x2x3xf32>, %out: tensor<4x2x3xf32>) -> tensor<4x2x3xf32> {
  %collapsed = tensor.collapse_shape %a [[0, 1, 2]] : tensor<4x2x3xf32> into tensor<24xf32>
  %collapsed_1 = tensor.collapse_shape %out [[0, 1, 2]] : tensor<4x2x3xf32> into tensor<24xf32>
  %flat = linalg.generic {
    indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>],
    iterator_types = ["parallel"]
  } ins(%collapsed : tensor<24xf32>) outs(%collapsed_1 : tensor<24xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<24xf32>
  %r = tensor.expand_shape %flat [[0, 1, 2]] output_shape [4, 2, 3] : tensor<24xf32> into tensor<4x2x3xf32>
  return %r : tensor<4x2x3xf32>
}

func.func @partly_transposed(%a: tensor<4x2x3xf32>, %out: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %collapsed = tensor.collapse_shape %a [[0], [1, 2]] : tensor<4x2x3xf32> into tensor<4x6xf32>
  %collapsed_1 = tensor.collapse_shape %out [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  %flat = linalg.generic {
    indexing_maps = [affine_map<(i, k) -> (k, i)>, affine_map<(i, k) -> (i, k)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%collapsed : tensor<4x6xf32>) outs(%collapsed_1 : tensor<6x4xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<6x4xf32>
  %r = tensor.expand_shape %flat [[0, 1], [2]] output_shape [2, 3, 4] : tensor<6x4xf32> into tensor<2x3x4xf32>
  return %r : tensor<2x3x4xf32>
}

func.func @unit_and_zero(%a: tensor<1x0x4xf32>, %out: tensor<1x0x4xf32>) -> tensor<1x0x4xf32> {
  %collapsed = tensor.collapse_shape %a [[0, 1, 2]] : tensor<1x0x4xf32> into tensor<0xf32>
  %collapsed_1 = tensor.collapse_shape %out [[0, 1, 2]] : tensor<1x0x4xf32> into tensor<0xf32>
  %flat = linalg.generic {
    indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
    iterator_types = ["parallel"]
  } ins(%collapsed : tensor<0xf32>) outs(%collapsed_1 : tensor<0xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<0xf32>
  %r = tensor.expand_shape %flat [[0, 1, 2]] output_shape [1, 0, 4] : tensor<0xf32> into tensor<1x0x4xf32>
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
