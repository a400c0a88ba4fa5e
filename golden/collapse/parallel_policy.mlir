// RUN: mlirtext rewrite %s -r collapse --set policy=parallel --explain

func.func @elementwise(%a: tensor<2x3x4xf32>, %out: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j)>],
    iterator_types = ["parallel", "parallel", "reduction"]
  } ins(%a : tensor<2x3x4xf32>) outs(%out : tensor<2x3xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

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

func.func @reduction(%a: tensor<2x3xf32>, %out: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>],
    iterator_types = ["reduction", "reduction"]
  } ins(%a : tensor<2x3xf32>) outs(%out : tensor<2x3xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

func.func @dynamic(%a: tensor<?x3xf32>, %out: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%a : tensor<?x3xf32>) outs(%out : tensor<?x3xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<?x3xf32>
  return %r : tensor<?x3xf32>
}

func.func @index(%out: tensor<2x3x4xindex>) -> tensor<2x3x4xindex> {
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

func.func @window(%a: tensor<2x3x6xf32>, %b: tensor<3xf32>, %out: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j, k, l) -> (i, j, k + l)>, affine_map<(i, j, k, l) -> (l)>, affine_map<(i, j, k, l) -> (i, j, k)>],
    iterator_types = ["parallel", "parallel", "parallel", "reduction"]
  } ins(%a, %b : tensor<2x3x6xf32>, tensor<3xf32>) outs(%out : tensor<2x3x4xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %product = arith.mulf %x, %y : f32
    %sum = arith.addf %product, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<2x3x4xf32>
  return %r : tensor<2x3x4xf32>
}
