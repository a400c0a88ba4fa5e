// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// Written for LLVM 15.

func.func @tensors(%n: index, %x: f32, %m: memref<4x4xf32, strided<[?, 1], offset: ?>, 3>) {
  %a = tensor.empty(%n) : tensor<?x8xf32>
  %b = tensor.empty(%n) : tensor<2x?xf32>
  %c = math.absf %x : f32
  %d = "memref.alloc"(%n) {operandSegmentSizes = array<i32: 1, 0>} : (index) -> memref<?xf32>
  %e = "memref.alloc"() {operandSegmentSizes = array<i32: 0, 0>} : () -> memref<2xf32>
  return
}

func.func @kernel(%n: i32, %ok: i1, %x: f32, %m: !spirv.matrix<2 x vector<2xf32>>)
    attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 2, 1]>} {
  spirv.ControlBarrier <Workgroup>, <Device>, <Acquire|UniformMemory>
  spirv.MemoryBarrier <Device>, <None>
  %a = spirv.GroupBroadcast <Workgroup> %n, %n : i32, i32
  %b = spirv.GroupNonUniformBallot <Subgroup> %ok : vector<4xi32>
  %c = spirv.GroupNonUniformElect <Subgroup> : i1
  %d = spirv.CompositeConstruct %n, %n : (i32, i32) -> vector<2xi32>
  %e = spirv.CompositeConstruct %n, %x : (i32, f32) -> !spirv.struct<(i32 [0], f32 [4])>
  %f = spirv.MatrixTimesScalar %m, %x : !spirv.matrix<2 x vector<2xf32>>, f32
  %g = spirv.KHR.SubgroupBallot %ok : vector<4xi32>
  spirv.KHR.AssumeTrue %ok
  return
}

func.func @generic(%t: tensor<8x8xf32>, %n: index, %x: f32, %m: memref<4xf32>, %v: vector<4xf32>) {
  %a = "tensor.extract_slice"(%t, %n, %n) {operandSegmentSizes = array<i32: 1, 1, 1, 0>, static_offsets = array<i64: -9223372036854775808, 0>, static_sizes = array<i64: 2, -9223372036854775808>, static_strides = array<i64: 1, 1>} : (tensor<8x8xf32>, index, index) -> tensor<2x?xf32>
  %b = "tensor.pad"(%t, %n) ({
  ^bb0(%i: index, %j: index):
    "tensor.yield"(%x) : (f32) -> ()
  }) {operandSegmentSizes = array<i32: 1, 0, 1>, static_high = array<i64: -9223372036854775808, 0>, static_low = array<i64: 0, 1>} : (tensor<8x8xf32>, index) -> tensor<?x9xf32>
  "linalg.generic"(%m) ({
  ^bb0(%out: f32):
    "linalg.yield"(%x) : (f32) -> ()
  }) {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = [#linalg.iterator_type<parallel>], operandSegmentSizes = array<i32: 0, 1>} : (memref<4xf32>) -> ()
  %c = "vector.contract"(%v, %v, %x) {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = [#vector.iterator_type<reduction>], kind = #vector.kind<add>} : (vector<4xf32>, vector<4xf32>, f32) -> f32
  return
}

transform.with_pdl_patterns {
^bb0(%root: !pdl.operation):
  transform.sequence %root : !pdl.operation failures(propagate) {
  ^bb1(%scope: !pdl.operation):
    sequence %scope : !pdl.operation failures(suppress) {
    ^bb2(%inner: !pdl.operation):
    }
  }
}
