// RUN: mlirtext rewrite %s -r collapse --explain

func.func @same_groups(%a: tensor<2x3x4xf32>, %out: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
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
  %flat_1 = linalg.generic {
    indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
    iterator_types = ["parallel"]
  } ins(%flat : tensor<24xf32>) outs(%collapsed_1 : tensor<24xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<24xf32>
  %second = tensor.expand_shape %flat_1 [[0, 1, 2]] output_shape [2, 3, 4] : tensor<24xf32> into tensor<2x3x4xf32>
  return %second : tensor<2x3x4xf32>
}

func.func @finer_then_coarser(%a: tensor<2x3x4xf32>, %b: tensor<4xf32>, %out: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %collapsed = tensor.collapse_shape %a [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  %collapsed_1 = tensor.collapse_shape %out [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  %flat = linalg.generic {
    indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i, k)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%collapsed, %b : tensor<6x4xf32>, tensor<4xf32>) outs(%collapsed_1 : tensor<6x4xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %product = arith.mulf %x, %y : f32
    %sum = arith.addf %product, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<6x4xf32>
  %collapsed_2 = tensor.collapse_shape %flat [[0, 1]] : tensor<6x4xf32> into tensor<24xf32>
  %collapsed_3 = tensor.collapse_shape %out [[0, 1, 2]] : tensor<2x3x4xf32> into tensor<24xf32>
  %flat_1 = linalg.generic {
    indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
    iterator_types = ["parallel"]
  } ins(%collapsed_2 : tensor<24xf32>) outs(%collapsed_3 : tensor<24xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<24xf32>
  %collapsed_4 = tensor.expand_shape %flat_1 [[0, 1]] output_shape [6, 4] : tensor<24xf32> into tensor<6x4xf32>
  %flat_2 = linalg.generic {
    indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i, k)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%collapsed_4, %b : tensor<6x4xf32>, tensor<4xf32>) outs(%collapsed_1 : tensor<6x4xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %product = arith.mulf %x, %y : f32
    %sum = arith.addf %product, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<6x4xf32>
  %third = tensor.expand_shape %flat_2 [[0, 1], [2]] output_shape [2, 3, 4] : tensor<6x4xf32> into tensor<2x3x4xf32>
  return %third : tensor<2x3x4xf32>
}

func.func @crossing_groups(%a: tensor<2x3x4xf32>, %b: tensor<4xf32>, %c: tensor<2xf32>, %out: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %collapsed = tensor.collapse_shape %a [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  %collapsed_1 = tensor.collapse_shape %out [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  %flat = linalg.generic {
    indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i, k)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%collapsed, %b : tensor<6x4xf32>, tensor<4xf32>) outs(%collapsed_1 : tensor<6x4xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %product = arith.mulf %x, %y : f32
    %sum = arith.addf %product, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<6x4xf32>
  %first = tensor.expand_shape %flat [[0, 1], [2]] output_shape [2, 3, 4] : tensor<6x4xf32> into tensor<2x3x4xf32>
  %collapsed_2 = tensor.collapse_shape %first [[0], [1, 2]] : tensor<2x3x4xf32> into tensor<2x12xf32>
  %collapsed_3 = tensor.collapse_shape %out [[0], [1, 2]] : tensor<2x3x4xf32> into tensor<2x12xf32>
  %flat_1 = linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%collapsed_2, %c : tensor<2x12xf32>, tensor<2xf32>) outs(%collapsed_3 : tensor<2x12xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %product = arith.mulf %x, %y : f32
    %sum = arith.addf %product, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<2x12xf32>
  %second = tensor.expand_shape %flat_1 [[0], [1, 2]] output_shape [2, 3, 4] : tensor<2x12xf32> into tensor<2x3x4xf32>
  return %second : tensor<2x3x4xf32>
}

func.func @dynamic(%a: tensor<?x3x4xf32>, %b: tensor<4xf32>, %out: tensor<?x3x4xf32>) -> tensor<?x3x4xf32> {
  %collapsed = tensor.collapse_shape %a [[0, 1], [2]] : tensor<?x3x4xf32> into tensor<?x4xf32>
  %collapsed_1 = tensor.collapse_shape %out [[0, 1], [2]] : tensor<?x3x4xf32> into tensor<?x4xf32>
  %flat = linalg.generic {
    indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i, k)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%collapsed : tensor<?x4xf32>) outs(%collapsed_1 : tensor<?x4xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<?x4xf32>
  %c0 = arith.constant 0 : index
  %dim = tensor.dim %out, %c0 : tensor<?x3x4xf32>
  %flat_1 = linalg.generic {
    indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i, k)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%flat, %b : tensor<?x4xf32>, tensor<4xf32>) outs(%collapsed_1 : tensor<?x4xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %product = arith.mulf %x, %y : f32
    %sum = arith.addf %product, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<?x4xf32>
  %second = tensor.expand_shape %flat_1 [[0, 1], [2]] output_shape [%dim, 3, 4] : tensor<?x4xf32> into tensor<?x3x4xf32>
  return %second : tensor<?x3x4xf32>
}

// A dynamic collapse needs no extents, unlike the expansion above.
func.func @dynamic_coarser(%a: tensor<?x3x4xf32>, %b: tensor<4xf32>, %out: tensor<?x3x4xf32>) -> tensor<?x3x4xf32> {
  %collapsed = tensor.collapse_shape %a [[0, 1], [2]] : tensor<?x3x4xf32> into tensor<?x4xf32>
  %collapsed_1 = tensor.collapse_shape %out [[0, 1], [2]] : tensor<?x3x4xf32> into tensor<?x4xf32>
  %flat = linalg.generic {
    indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i, k)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%collapsed, %b : tensor<?x4xf32>, tensor<4xf32>) outs(%collapsed_1 : tensor<?x4xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %product = arith.mulf %x, %y : f32
    %sum = arith.addf %product, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<?x4xf32>
  %c0 = arith.constant 0 : index
  %dim = tensor.dim %out, %c0 : tensor<?x3x4xf32>
  %flat_1 = linalg.generic {
    indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i, k)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%flat : tensor<?x4xf32>) outs(%collapsed_1 : tensor<?x4xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<?x4xf32>
  %second = tensor.expand_shape %flat_1 [[0, 1], [2]] output_shape [%dim, 3, 4] : tensor<?x4xf32> into tensor<?x3x4xf32>
  return %second : tensor<?x3x4xf32>
}
