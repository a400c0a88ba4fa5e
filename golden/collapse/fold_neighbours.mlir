// RUN: mlirtext rewrite %s -r collapse --explain

func.func @same_groups(%a: tensor<2x3x4xf32>, %out: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %first = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j, k)>],
    iterator_types = ["parallel", "parallel", "parallel"]
  } ins(%a : tensor<2x3x4xf32>) outs(%out : tensor<2x3x4xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<2x3x4xf32>
  %second = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j, k)>],
    iterator_types = ["parallel", "parallel", "parallel"]
  } ins(%first : tensor<2x3x4xf32>) outs(%out : tensor<2x3x4xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<2x3x4xf32>
  return %second : tensor<2x3x4xf32>
}

func.func @finer_then_coarser(%a: tensor<2x3x4xf32>, %b: tensor<4xf32>, %out: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %first = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (k)>, affine_map<(i, j, k) -> (i, j, k)>],
    iterator_types = ["parallel", "parallel", "parallel"]
  } ins(%a, %b : tensor<2x3x4xf32>, tensor<4xf32>) outs(%out : tensor<2x3x4xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %product = arith.mulf %x, %y : f32
    %sum = arith.addf %product, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<2x3x4xf32>
  %second = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j, k)>],
    iterator_types = ["parallel", "parallel", "parallel"]
  } ins(%first : tensor<2x3x4xf32>) outs(%out : tensor<2x3x4xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<2x3x4xf32>
  %third = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (k)>, affine_map<(i, j, k) -> (i, j, k)>],
    iterator_types = ["parallel", "parallel", "parallel"]
  } ins(%second, %b : tensor<2x3x4xf32>, tensor<4xf32>) outs(%out : tensor<2x3x4xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %product = arith.mulf %x, %y : f32
    %sum = arith.addf %product, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<2x3x4xf32>
  return %third : tensor<2x3x4xf32>
}

func.func @crossing_groups(%a: tensor<2x3x4xf32>, %b: tensor<4xf32>, %c: tensor<2xf32>, %out: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %first = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (k)>, affine_map<(i, j, k) -> (i, j, k)>],
    iterator_types = ["parallel", "parallel", "parallel"]
  } ins(%a, %b : tensor<2x3x4xf32>, tensor<4xf32>) outs(%out : tensor<2x3x4xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %product = arith.mulf %x, %y : f32
    %sum = arith.addf %product, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<2x3x4xf32>
  %second = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i)>, affine_map<(i, j, k) -> (i, j, k)>],
    iterator_types = ["parallel", "parallel", "parallel"]
  } ins(%first, %c : tensor<2x3x4xf32>, tensor<2xf32>) outs(%out : tensor<2x3x4xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %product = arith.mulf %x, %y : f32
    %sum = arith.addf %product, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<2x3x4xf32>
  return %second : tensor<2x3x4xf32>
}

func.func @dynamic(%a: tensor<?x3x4xf32>, %b: tensor<4xf32>, %out: tensor<?x3x4xf32>) -> tensor<?x3x4xf32> {
  %first = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j, k)>],
    iterator_types = ["parallel", "parallel", "parallel"]
  } ins(%a : tensor<?x3x4xf32>) outs(%out : tensor<?x3x4xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<?x3x4xf32>
  %second = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (k)>, affine_map<(i, j, k) -> (i, j, k)>],
    iterator_types = ["parallel", "parallel", "parallel"]
  } ins(%first, %b : tensor<?x3x4xf32>, tensor<4xf32>) outs(%out : tensor<?x3x4xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %product = arith.mulf %x, %y : f32
    %sum = arith.addf %product, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<?x3x4xf32>
  return %second : tensor<?x3x4xf32>
}

// A dynamic collapse needs no extents, unlike the expansion above.
func.func @dynamic_coarser(%a: tensor<?x3x4xf32>, %b: tensor<4xf32>, %out: tensor<?x3x4xf32>) -> tensor<?x3x4xf32> {
  %first = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (k)>, affine_map<(i, j, k) -> (i, j, k)>],
    iterator_types = ["parallel", "parallel", "parallel"]
  } ins(%a, %b : tensor<?x3x4xf32>, tensor<4xf32>) outs(%out : tensor<?x3x4xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %product = arith.mulf %x, %y : f32
    %sum = arith.addf %product, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<?x3x4xf32>
  %second = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j, k)>],
    iterator_types = ["parallel", "parallel", "parallel"]
  } ins(%first : tensor<?x3x4xf32>) outs(%out : tensor<?x3x4xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  } -> tensor<?x3x4xf32>
  return %second : tensor<?x3x4xf32>
}
