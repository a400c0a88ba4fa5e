// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// Written for LLVM 19.

!buffer = memref<?x4xf32, strided<[8, 1]>, 1>

func.func @buffers(%m: !buffer, %u: tensor<*xf32>) {
  %a = bufferization.to_tensor %m restrict writable : !buffer
  %b = bufferization.to_memref %u read_only : memref<*xf32>
  return
}

func.func @vectors(%x: f32, %v: vector<4xf32>, %z: vector<f32>, %i: index, %j: i8) {
  %a = vector.splat %x : vector<2x[4]xf32>
  %b = vector.extractelement %v[%i : index] : vector<4xf32>
  %c = vector.extractelement %z[] : vector<f32>
  %d = vector.insertelement %x, %v[%j : i8] : vector<4xf32>
  %e = vector.flat_transpose %v {rows = 2 : i32, columns = 2 : i32} : vector<4xf32> -> vector<4xf32>
  %f = vector.matrix_multiply %v, %v {lhs_rows = 2 : i32, lhs_columns = 2 : i32, rhs_columns = 2 : i32}
    : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  %g = vector.warp_execute_on_lane_0(%i)[4] -> (vector<1xf32>) {
    vector.yield %v : vector<4xf32>
  }
  return
}

func.func @linalg(%a: tensor<4x4xf32>, %b: memref<2x4x4xf32>, %x: f32, %tiled: tensor<2x2x2x2xf32>) {
  %0 = linalg.matmul_transpose_a ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>)
                                 outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  linalg.batch_matmul_transpose_b {tag} ins(%b, %b : memref<2x4x4xf32>, memref<2x4x4xf32>) outs(%b : memref<2x4x4xf32>)
  %1 = linalg.elemwise_unary ins(%a : tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  %2 = linalg.elemwise_binary {fun = #linalg.binary_fn<max_signed>}
    ins(%a, %x : tensor<4x4xf32>, f32) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  %3 = linalg.map ins(%a : tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) (%in: f32) {
    linalg.yield %in : f32
  }
  %4 = tensor.pack %a inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %tiled : tensor<4x4xf32> -> tensor<2x2x2x2xf32>
  %5 = tensor.unpack %4 inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %a : tensor<2x2x2x2xf32> -> tensor<4x4xf32>
  return
}

func.func @winograd(%f: tensor<1x3x3x1xf32>, %o: tensor<6x6x1x1xf32>) {
  %0 = linalg.winograd_filter_transform m(4) r(3) ins(%f : tensor<1x3x3x1xf32>)
    outs(%o : tensor<6x6x1x1xf32>) -> tensor<6x6x1x1xf32>
  return
}

!record = !spirv.ptr<!spirv.struct<(i32 [0], !spirv.rtarray<vector<4xf32>, stride=16> [16])>, StorageBuffer>
!image = !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Unknown>>

func.func @spirv(%r: !record, %p: !spirv.ptr<i32, CrossWorkgroup>, %s: !spirv.ptr<i8, UniformConstant>, %n: i32,
                 %image: !image, %v: vector<4xf32>, %x: f32) {
  %one = spirv.Constant 1 : i32
  %0 = spirv.AccessChain %r[%one, %n, %n] : !record, i32, i32, i32
  %1 = spirv.InBoundsPtrAccessChain %p[%n] : !spirv.ptr<i32, CrossWorkgroup>, i32
  %2 = spirv.GroupNonUniformFAdd "Subgroup" "Reduce" %x : f32
  %3 = spirv.GroupNonUniformSMax "Subgroup" "ClusteredReduce" %n cluster_size(%one) : i32
  %4 = spirv.CL.printf %s, %n, %x : (!spirv.ptr<i8, UniformConstant>, (i32, f32)) -> i32
  %5 = spirv.INTEL.SubgroupBlockRead "CrossWorkgroup" %p : vector<2xi32>
  %6 = spirv.ImageDrefGather %image : !image, %v : vector<4xf32>, %x : f32 -> vector<4xf32>
  gpu.printf "%d %f\n" %n, %x : i32, f32
  gpu.printf "%d\n" %n : i32
  return
}

!tile = !xegpu.tensor_desc<16x16xf16, #xegpu.tdesc_attr<memory_scope = global, boundary_check = false>>

func.func @xegpu(%p: ui64, %n: index) {
  %0 = xegpu.create_nd_tdesc %p[%n, 0], [%n, %n], [%n, 1] : ui64 -> !tile
  %1 = xegpu.load_nd %0 <{vnni_axis = 0 : i64}> : !tile -> vector<8x16x2xf16>
  return
}
