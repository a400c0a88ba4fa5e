// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// What does not fit LLVM 22, and no rule can rewrite. All of it stays.

#ring = #polynomial.ring<coefficientType = i32>
!row = type tensor<4xf32>
#sparse = #sparse_tensor.encoding<{lvlTypes = ["compressed"], dimSlices = [(0, 2, 1)]}>

// CHECK: tosa.fully_connected
func.func @removed(%p: !polynomial.polynomial<ring = #ring>, %x: tensor<?x?xf32>, %f: !llvm.float) {
  %sum = polynomial.add %p, %p : !polynomial.polynomial<ring = #ring>
  %y = tosa.fully_connected %x, %x, %x : (tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<1x1xf32>
  linalg.indexed_generic
  tensor.from_nowhere %x
  return
}

func.func @changed(%v: vector<4xf32>, %x: tensor<2x3xf32>, %order: tensor<2xi32>, %h: !transform.any_op, %n: i32) {
  %sum = vector.reduction "add", %v : vector<4xf32> into f32
  %turned = tosa.transpose %x, %order : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
  %first, %second = transform.structured.split %h after 4 {dimension = 0} : !transform.any_op
  %a, %b, %c = transform.structured.pack_transpose %h with_compute_op(%h) outer_perm = [1] : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
  "omp.parallel"(%n) <{operandSegmentSizes = array<i32: 0, 1, 0, 0, 0, 0>}> ({
    omp.terminator
  }) : (i32) -> ()
  return
}

spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [MeshShadingNV], []> {
}

gpu.module @old [#nvvm.target<chip = "sm_90">] {
  llvm.func @kernel(%p: !llvm.ptr {nvvm.grid_constant}) {
    nvvm.tcgen05.fence <before>
    llvm.return
  }
}

// Retired ops and types, in forms that they never had.
func.func @malformed(%x: i32, %v: !llvm.vec<i32>) {
  linalg.batch_matmul_transpose_a %x
  linalg.matmul_transpose_a %x
  linalg.matmul_unsigned %x
  nvvm.griddepcontrol.wait %x
  nvvm.prefetch.tensormap %x
  nvvm.vote.ballot.sync %x
  transform.get_closest_isolated_parent %x
  transform.loop.get_parent_for %x
  transform.split_handles %x
  transform.structured.tile_to_forall_op %x
  return
}

llvm.mlir.global external @event(0 : i64) : !llvm.target<"spirv.Event">
llvm.mlir.global external @image() : !llvm.target<"spirv.Image">

// What is left of the mesh dialect once it is renamed.
!sharded = tensor<4xf32, #shard.shard<@grid, [[0]]>>
%partial = shard.sharding @grid split_axes = [[0]] partial = sum[1] : !shard.sharding
