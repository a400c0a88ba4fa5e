// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// Written for LLVM 15.

func.func @tensors(%n: index, %x: f32, %m: memref<4x4xf32, offset: ?, strides: [?, 1], 3>) {
  %a = linalg.init_tensor [%n, 8] : tensor<?x8xf32>
  %b = "linalg.init_tensor"(%n) {static_sizes = [2, -1]} : (index) -> tensor<2x?xf32>
  %c = math.abs %x : f32
  %d = "memref.alloc"(%n) {operand_segment_sizes = dense<[1, 0]> : vector<2xi32>} : (index) -> memref<?xf32>
  %e = "memref.alloc"() {operand_segment_sizes = dense<0> : vector<2xi32>} : () -> memref<2xf32>
  return
}

func.func @kernel(%n: i32, %ok: i1, %x: f32, %m: !spv.matrix<2 x vector<2xf32>>)
    attributes {spv.entry_point_abi = #spv.entry_point_abi<local_size = dense<[32, 2, 1]> : vector<3xi32>>} {
  spv.ControlBarrier Workgroup, Device, "Acquire|UniformMemory"
  spv.MemoryBarrier "Device", None
  %a = spv.GroupBroadcast Workgroup %n, %n : i32, i32
  %b = spv.GroupNonUniformBallot Subgroup %ok : vector<4xi32>
  %c = spv.GroupNonUniformElect Subgroup : i1
  %d = spv.CompositeConstruct %n, %n : vector<2xi32>
  %e = spv.CompositeConstruct %n, %x : !spv.struct<(i32 [0], f32 [4])>
  %f = spv.MatrixTimesScalar %m, %x : !spv.matrix<2 x vector<2xf32>>, f32 -> !spv.matrix<2 x vector<2xf32>>
  %g = spv.SubgroupBallotKHR %ok : vector<4xi32>
  spv.AssumeTrueKHR %ok
  return
}

func.func @generic(%t: tensor<8x8xf32>, %n: index, %x: f32, %m: memref<4xf32>, %v: vector<4xf32>) {
  %a = "tensor.extract_slice"(%t, %n, %n) {operand_segment_sizes = dense<[1, 1, 1, 0]> : vector<4xi32>, static_offsets = [-9223372036854775808, 0], static_sizes = [2, -1], static_strides = [1, 1]} : (tensor<8x8xf32>, index, index) -> tensor<2x?xf32>
  %b = "tensor.pad"(%t, %n) ({
  ^bb0(%i: index, %j: index):
    "tensor.yield"(%x) : (f32) -> ()
  }) {operand_segment_sizes = dense<[1, 0, 1]> : vector<3xi32>, static_high = [-1, 0], static_low = [0, 1]} : (tensor<8x8xf32>, index) -> tensor<?x9xf32>
  "linalg.generic"(%m) ({
  ^bb0(%out: f32):
    "linalg.yield"(%x) : (f32) -> ()
  }) {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"], operand_segment_sizes = dense<[0, 1]> : vector<2xi32>} : (memref<4xf32>) -> ()
  %c = "vector.contract"(%v, %v, %x) {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"], kind = #vector.kind<add>} : (vector<4xf32>, vector<4xf32>, f32) -> f32
  return
}

transform.with_pdl_patterns {
^bb0(%root: !pdl.operation):
  transform.sequence %root {
  ^bb1(%scope: !pdl.operation):
    sequence %scope failures(suppress) {
    ^bb2(%inner: !pdl.operation):
    }
  }
}
