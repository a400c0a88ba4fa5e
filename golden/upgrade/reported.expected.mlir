// RUN: mlirtext rewrite %s -r upgrade --set llvm=23
// Old syntax whose new meaning the text does not decide, or that has no new spelling. All of it stays.

func.func @ambiguous(%v: vector<4xf32>, %x: f32, %n: i32, %m: memref<f32>) {
  %a = vector.reduction <maxf>, %v, %x : vector<4xf32> into f32
  %b = gpu.subgroup_reduce max %n : (i32) -> i32
  %c = "memref.atomic_rmw"(%x, %m) {kind = 3 : i64} : (f32, memref<f32>) -> f32
  %d, %valid = gpu.rotate %x, %n, %n : f32
  return
}

func.func @underdetermined(%t: tensor<?xf32>, %p: !spirv.ptr<!spirv.struct<(i32, f32)>, Function>, %n: i32) {
  %a = tensor.expand_shape %t [[0, 1]] : tensor<?xf32> into tensor<?x?xf32>
  %b = spirv.AccessChain %p[%n] : !spirv.ptr<!spirv.struct<(i32, f32)>, Function>, i32
  %c = vector.extract %t[0, 0] : vector<4xf32>
  return
}

func.func @inexpressible(%t: tensor<4xi8>, %o: tensor<4xi32>, %v: vector<4xindex>, %k: vector<4xi1>, %n: index) {
  %a = linalg.elemwise_binary ins(%t, %t : tensor<4xi8>, tensor<4xi8>) outs(%o : tensor<4xi32>) -> tensor<4xi32>
  %b = linalg.winograd_filter_transform m(3) r(3) ins(%t : tensor<4xi8>) outs(%o : tensor<4xi32>) -> tensor<4xi32>
  %c = vector.flat_transpose %v {rows = 2 : i32, columns = 2 : i32} : vector<4xindex> -> vector<4xindex>
  %d = vector.matrix_multiply %v, %v : (vector<4xindex>, vector<4xindex>) -> vector<4xindex>
  %e = vector.contract {indexing_maps = [], iterator_types = []} %v, %v, %n, %k, %k
    : vector<4xindex>, vector<4xindex> into index
  %f = vector.extract_map %v[%n] : vector<4xindex> to vector<1xindex>
  %g = vector.reshape %v, [%n], [%n], [4] : vector<4xindex> to vector<4xindex>
  %h = spirv.NV.CooperativeMatrixLength : !spirv.NV.coopmatrix<8x8xf32, Subgroup>
  return
}

!tile = !xegpu.tensor_desc<8x16xf16>
!scattered = !xegpu.tensor_desc<16xf16, #xegpu.tdesc_attr<scattered = true>>

func.func @descriptors(%m: memref<64x64xf16>, %n: index, %given: !tile) -> !tile {
  %escaping = xegpu.create_nd_tdesc %m[%n, 0] : memref<64x64xf16> -> !tile
  %a = xegpu.load_nd %given <{vnni_axis = 1 : i64}> : !tile -> vector<8x8x2xf16>
  %moved = xegpu.update_nd_offset %given, [8, 0] : !tile
  xegpu.prefetch_nd %moved : !tile
  return %escaping : !tile
}

func.func @generic(%n: index, %a: memref<2x2xf32>) {
  %r = "scf.parallel"(%n, %n, %n, %n) ({
  ^bb0(%i: index):
    "scf.reduce"(%i) ({
    ^bb0(%l: index, %k: index):
      "scf.reduce.return"(%l) : (index) -> ()
    }) : (index) -> ()
    vector.print %i : index
  }) {operandSegmentSizes = array<i32: 1, 1, 1, 1>} : (index, index, index, index) -> index
  return
}

// Retired ops, in forms that they never had.
func.func @malformed(%x: f32) {
  %a = linalg.init_tensor : tensor<f32>
  %b = vector.splat %x
  %c = vector.extractelement %x
  %d = vector.insertelement %x
  memref.tensor_store %x
  gpu.module_end %x
  return
}

// CHECK: gpu.rotate %[[X]], %[[OFFSET]], %[[WIDTH]] : f32

// Both the old release and the new accept these, and read them differently.
func.func @undated(%a: memref<?x?x?x?x?xf32>, %t: !xegpu.tensor_desc<8xi32>, %k: vector<8xi1>, %v: vector<8xi32>) {
  linalg.conv_2d_ngchw_fgchw ins(%a, %a : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%a : memref<?x?x?x?x?xf32>)
  %b = "xegpu.atomic_rmw"(%t, %k, %v) <{kind = 2 : i64}>
    : (!xegpu.tensor_desc<8xi32>, vector<8xi1>, vector<8xi32>) -> vector<8xi32>
  return
}

func.func private @matrices(
  !spirv.coopmatrix<8x16xi32, Subgroup>, !spirv.jointmatrix<8x16xi32, RowMajor, Subgroup>
)

func.func @transposed(%t: !xegpu.tensor_desc<8x8xf32>, %k: vector<8xi1>, %v: vector<8xf32>) {
  %a = xegpu.load %t, %k <{transpose = array<i64: 1, 0>}> : !xegpu.tensor_desc<8x8xf32>, vector<8xi1> -> vector<8x8xf32>
  xegpu.store %v, %t, %k <{transpose}> : vector<8xf32>, !xegpu.tensor_desc<8x8xf32>, vector<8xi1>
  %b = bufferization.copy_tensor %v
  return
}
