// RUN: mlirtext rewrite %s -r collapse --explain

func.func @three_digits(%out: tensor<2x3x4xindex>) -> tensor<2x3x4xindex> {
  %c4 = arith.constant 4 : index
  %c3 = arith.constant 3 : index
  %collapsed = tensor.collapse_shape %out [[0, 1, 2]] : tensor<2x3x4xindex> into tensor<24xindex>
  %flat = linalg.generic {
    indexing_maps = [affine_map<(i) -> (i)>],
    iterator_types = ["parallel"]
  } outs(%collapsed : tensor<24xindex>) {
  ^bb0(%acc: index):
    %index = linalg.index 0 : index
    %index_1 = arith.divsi %index, %c4 : index
    %i = arith.divsi %index_1, %c3 : index
    %index_2 = linalg.index 0 : index
    %index_3 = arith.divsi %index_2, %c4 : index
    %j = arith.remsi %index_3, %c3 : index
    %index_4 = linalg.index 0 : index
    %k = arith.remsi %index_4, %c4 : index
    %ij = arith.muli %i, %j : index
    %ijk = arith.addi %ij, %k : index
    linalg.yield %ijk : index
  } -> tensor<24xindex>
  %r = tensor.expand_shape %flat [[0, 1, 2]] output_shape [2, 3, 4] : tensor<24xindex> into tensor<2x3x4xindex>
  return %r : tensor<2x3x4xindex>
}

// `k` is not merged, but its number changes.
func.func @dynamic_divisor(%a: tensor<4xf32>, %out: tensor<2x?x4xindex>) -> tensor<2x?x4xindex> {
  %c1 = arith.constant 1 : index
  %dim = tensor.dim %out, %c1 : tensor<2x?x4xindex>
  %collapsed = tensor.collapse_shape %out [[0, 1], [2]] : tensor<2x?x4xindex> into tensor<?x4xindex>
  %flat = linalg.generic {
    indexing_maps = [affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i, k)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%a : tensor<4xf32>) outs(%collapsed : tensor<?x4xindex>) {
  ^bb0(%x: f32, %acc: index):
    %index = linalg.index 0 : index
    %i = arith.divsi %index, %dim : index
    %index_1 = linalg.index 0 : index
    %j = arith.remsi %index_1, %dim : index
    %k = linalg.index 1 : index
    %ij = arith.muli %i, %j : index
    %ijk = arith.addi %ij, %k : index
    linalg.yield %ijk : index
  } -> tensor<?x4xindex>
  %r = tensor.expand_shape %flat [[0, 1], [2]] output_shape [2, %dim, 4] : tensor<?x4xindex> into tensor<2x?x4xindex>
  return %r : tensor<2x?x4xindex>
}

func.func @zero_divisor(%out: tensor<2x0x4xindex>) -> tensor<2x0x4xindex> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>],
    iterator_types = ["parallel", "parallel", "parallel"]
  } outs(%out : tensor<2x0x4xindex>) {
  ^bb0(%acc: index):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %k = linalg.index 2 : index
    %ij = arith.muli %i, %j : index
    %ijk = arith.addi %ij, %k : index
    linalg.yield %ijk : index
  } -> tensor<2x0x4xindex>
  return %r : tensor<2x0x4xindex>
}

func.func @affine_static(%out: tensor<2x3xf32>, %table: memref<9xf32>) -> tensor<2x3xf32> {
  %c3 = arith.constant 3 : index
  %collapsed = tensor.collapse_shape %out [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  %flat = linalg.generic {
    indexing_maps = [affine_map<(i) -> (i)>],
    iterator_types = ["parallel"]
  } outs(%collapsed : tensor<6xf32>) {
  ^bb0(%acc: f32):
    %index = linalg.index 0 : index
    %j = arith.remsi %index, %c3 : index
    %entry = affine.load %table[%j] : memref<9xf32>
    linalg.yield %entry : f32
  } -> tensor<6xf32>
  %r = tensor.expand_shape %flat [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

func.func @affine_dynamic(%out: tensor<2x?xf32>, %table: memref<9xf32>) -> tensor<2x?xf32> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (i, j)>],
    iterator_types = ["parallel", "parallel"]
  } outs(%out : tensor<2x?xf32>) {
  ^bb0(%acc: f32):
    %j = linalg.index 1 : index
    %entry = affine.load %table[%j] : memref<9xf32>
    linalg.yield %entry : f32
  } -> tensor<2x?xf32>
  return %r : tensor<2x?xf32>
}

// The inner op's index is its own.
func.func @nested(%out: tensor<2x3xindex>, %row: tensor<5xindex>) -> tensor<2x3xindex> {
  %c3 = arith.constant 3 : index
  %collapsed = tensor.collapse_shape %out [[0, 1]] : tensor<2x3xindex> into tensor<6xindex>
  %flat = linalg.generic {
    indexing_maps = [affine_map<(i) -> (i)>],
    iterator_types = ["parallel"]
  } outs(%collapsed : tensor<6xindex>) {
  ^bb0(%acc: index):
    %index = linalg.index 0 : index
    %j = arith.remsi %index, %c3 : index
    %filled = linalg.generic {indexing_maps = [affine_map<(n) -> (n)>], iterator_types = ["parallel"]}
        outs(%row : tensor<5xindex>) {
    ^bb0(%old: index):
      %n = linalg.index 0 : index
      linalg.yield %n : index
    } -> tensor<5xindex>
    %picked = tensor.extract %filled[%j] : tensor<5xindex>
    linalg.yield %picked : index
  } -> tensor<6xindex>
  %r = tensor.expand_shape %flat [[0, 1]] output_shape [2, 3] : tensor<6xindex> into tensor<2x3xindex>
  return %r : tensor<2x3xindex>
}
