// RUN: mlirtext rewrite %s -r collapse --explain

func.func @three_digits(%out: tensor<2x3x4xindex>) -> tensor<2x3x4xindex> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>],
    iterator_types = ["parallel", "parallel", "parallel"]
  } outs(%out : tensor<2x3x4xindex>) {
  ^bb0(%acc: index):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %k = linalg.index 2 : index
    %ij = arith.muli %i, %j : index
    %ijk = arith.addi %ij, %k : index
    linalg.yield %ijk : index
  } -> tensor<2x3x4xindex>
  return %r : tensor<2x3x4xindex>
}

// `k` is not merged, but its number changes.
func.func @dynamic_divisor(%a: tensor<4xf32>, %out: tensor<2x?x4xindex>) -> tensor<2x?x4xindex> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (k)>, affine_map<(i, j, k) -> (i, j, k)>],
    iterator_types = ["parallel", "parallel", "parallel"]
  } ins(%a : tensor<4xf32>) outs(%out : tensor<2x?x4xindex>) {
  ^bb0(%x: f32, %acc: index):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %k = linalg.index 2 : index
    %ij = arith.muli %i, %j : index
    %ijk = arith.addi %ij, %k : index
    linalg.yield %ijk : index
  } -> tensor<2x?x4xindex>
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
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (i, j)>],
    iterator_types = ["parallel", "parallel"]
  } outs(%out : tensor<2x3xf32>) {
  ^bb0(%acc: f32):
    %j = linalg.index 1 : index
    %entry = affine.load %table[%j] : memref<9xf32>
    linalg.yield %entry : f32
  } -> tensor<2x3xf32>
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
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (i, j)>],
    iterator_types = ["parallel", "parallel"]
  } outs(%out : tensor<2x3xindex>) {
  ^bb0(%acc: index):
    %j = linalg.index 1 : index
    %filled = linalg.generic {indexing_maps = [affine_map<(n) -> (n)>], iterator_types = ["parallel"]}
        outs(%row : tensor<5xindex>) {
    ^bb0(%old: index):
      %n = linalg.index 0 : index
      linalg.yield %n : index
    } -> tensor<5xindex>
    %picked = tensor.extract %filled[%j] : tensor<5xindex>
    linalg.yield %picked : index
  } -> tensor<2x3xindex>
  return %r : tensor<2x3xindex>
}
