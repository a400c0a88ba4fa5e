// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// Written for LLVM 19.

!buffer = memref<?x4xf32, strided<[8, 1]>, 1>

func.func @buffers(%m: !buffer, %u: tensor<*xf32>) {
  %a = bufferization.to_tensor %m restrict writable : !buffer to tensor<?x4xf32>
  %b = bufferization.to_buffer %u read_only : tensor<*xf32> to memref<*xf32>
  return
}

func.func @vectors(%x: f32, %v: vector<4xf32>, %z: vector<f32>, %i: index, %j: i8) {
  %a = vector.broadcast %x : f32 to vector<2x[4]xf32>
  %b = vector.extract %v[%i] : f32 from vector<4xf32>
  %c = vector.extract %z[] : f32 from vector<f32>
  %position = arith.index_castui %j : i8 to index
  %d = vector.insert %x, %v[%position] : f32 into vector<4xf32>
  %e = llvm.intr.matrix.transpose %v {rows = 2 : i32, columns = 2 : i32} : vector<4xf32> into vector<4xf32>
  %f = llvm.intr.matrix.multiply %v, %v {lhs_rows = 2 : i32, lhs_columns = 2 : i32, rhs_columns = 2 : i32}
    : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  %g = gpu.warp_execute_on_lane_0(%i)[4] -> (vector<1xf32>) {
    gpu.yield %v : vector<4xf32>
  }
  return
}

func.func @linalg(%a: tensor<4x4xf32>, %b: memref<2x4x4xf32>, %x: f32, %tiled: tensor<2x2x2x2xf32>) {
  %0 = linalg.matmul indexing_maps = [affine_map<(d0, d1, d2) -> (d2, d0)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>] ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>)
                                 outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  linalg.batch_matmul indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>] {tag} ins(%b, %b : memref<2x4x4xf32>, memref<2x4x4xf32>) outs(%b : memref<2x4x4xf32>)
  %1 = linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%a : tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  %2 = linalg.elementwise kind=#linalg.elementwise_kind<max_signed> indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> ()>, affine_map<(d0, d1) -> (d0, d1)>]
    ins(%a, %x : tensor<4x4xf32>, f32) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  %3 = linalg.map ins(%a : tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) (%in: f32, %init: f32) {
    linalg.yield %in : f32
  }
  %4 = linalg.pack %a inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %tiled : tensor<4x4xf32> -> tensor<2x2x2x2xf32>
  %5 = linalg.unpack %4 inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %a : tensor<2x2x2x2xf32> -> tensor<4x4xf32>
  return
}

func.func @winograd(%f: tensor<1x3x3x1xf32>, %o: tensor<6x6x1x1xf32>) {
  %0 = linalg.winograd_filter_transform fmr(F_4_3) ins(%f : tensor<1x3x3x1xf32>)
    outs(%o : tensor<6x6x1x1xf32>) -> tensor<6x6x1x1xf32>
  return
}

!record = !spirv.ptr<!spirv.struct<(i32 [0], !spirv.rtarray<vector<4xf32>, stride=16> [16])>, StorageBuffer>
!image = !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Unknown>>

func.func @spirv(%r: !record, %p: !spirv.ptr<i32, CrossWorkgroup>, %s: !spirv.ptr<i8, UniformConstant>, %n: i32,
                 %image: !image, %v: vector<4xf32>, %x: f32) {
  %one = spirv.Constant 1 : i32
  %0 = spirv.AccessChain %r[%one, %n, %n] : !record, i32, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
  %1 = spirv.InBoundsPtrAccessChain %p[%n] : !spirv.ptr<i32, CrossWorkgroup>, i32 -> !spirv.ptr<i32, CrossWorkgroup>
  %2 = spirv.GroupNonUniformFAdd <Subgroup> <Reduce> %x : f32 -> f32
  %3 = spirv.GroupNonUniformSMax <Subgroup> <ClusteredReduce> %n cluster_size(%one) : i32, i32 -> i32
  %4 = spirv.CL.printf %s %n, %x : !spirv.ptr<i8, UniformConstant>, i32, f32 -> i32
  %5 = spirv.INTEL.SubgroupBlockRead %p : !spirv.ptr<i32, CrossWorkgroup> -> vector<2xi32>
  %6 = spirv.ImageDrefGather %image, %v, %x : !image, vector<4xf32>, f32 -> vector<4xf32>
  gpu.printf "%d %f\n", %n, %x : i32, f32
  gpu.printf "%d\n", %n : i32
  return
}

!tile = !xegpu.tensor_desc<16x16xf16, #xegpu.block_tdesc_attr<memory_space = global, boundary_check = false>>

func.func @xegpu(%p: ui64, %n: index) {
  %0 = xegpu.create_nd_tdesc %p[%n, 0], shape : [%n, %n], strides : [%n, 1] : ui64 -> !tile
  %1 = xegpu.load_nd %0 <{packed}> : !tile -> vector<8x16x2xf16>
  return
}
