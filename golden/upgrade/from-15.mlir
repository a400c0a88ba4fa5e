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
