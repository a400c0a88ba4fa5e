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
