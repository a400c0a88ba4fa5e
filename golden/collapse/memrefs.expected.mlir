// RUN: mlirtext rewrite %s -r collapse --explain

func.func @identity(%a: memref<?x3xf32>, %out: memref<?x3xf32, #gpu.address_space<workgroup>>) {
  %collapsed = memref.collapse_shape %a [[0, 1]] : memref<?x3xf32> into memref<?xf32>
  %collapsed_1 = memref.collapse_shape %out [[0, 1]] : memref<?x3xf32, #gpu.address_space<workgroup>> into memref<?xf32, #gpu.address_space<workgroup>>
  linalg.generic {
    indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
    iterator_types = ["parallel"]
  } ins(%collapsed : memref<?xf32>) outs(%collapsed_1 : memref<?xf32, #gpu.address_space<workgroup>>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  }
  return
}

func.func @contiguous(%a: memref<2x3xf32, strided<[6, 2], offset: ?>>, %out: memref<2x3xf32>) {
  %collapsed = memref.collapse_shape %a [[0, 1]] : memref<2x3xf32, strided<[6, 2], offset: ?>> into memref<6xf32, strided<[2], offset: ?>>
  %collapsed_1 = memref.collapse_shape %out [[0, 1]] : memref<2x3xf32> into memref<6xf32>
  linalg.generic {
    indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
    iterator_types = ["parallel"]
  } ins(%collapsed : memref<6xf32, strided<[2], offset: ?>>) outs(%collapsed_1 : memref<6xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  }
  return
}

func.func @padded(%a: memref<2x3xf32, strided<[4, 1]>>, %out: memref<2x3xf32>) {
  linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%a : memref<2x3xf32, strided<[4, 1]>>) outs(%out : memref<2x3xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  }
  return
}

// The verifier would accept this collapse, though the rows may have gaps.
func.func @dynamic_stride(%a: memref<2x3xf32, strided<[?, 1]>>, %out: memref<2x3xf32>) {
  linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%a : memref<2x3xf32, strided<[?, 1]>>) outs(%out : memref<2x3xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  }
  return
}

func.func @affine_layout(%a: memref<2x3xf32, affine_map<(i, j) -> (j, i)>>, %out: memref<2x3xf32>) {
  linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%a : memref<2x3xf32, affine_map<(i, j) -> (j, i)>>) outs(%out : memref<2x3xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %sum = arith.addf %x, %acc : f32
    linalg.yield %sum : f32
  }
  return
}
