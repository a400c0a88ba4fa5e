// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// Written for LLVM 21.

func.func @gpu() {
  nvvm.griddepcontrol.wait
  "nvvm.griddepcontrol.launch.dependents"() : () -> ()
  rocdl.s.barrier.signal -1
  return
}

func.func @generic_sharding() {
  %0 = "mesh.sharding"() <{mesh = @square, operandSegmentSizes = array<i32: 0, 0>, split_axes = #mesh<axisarray[[0]]>,
    static_halo_sizes = array<i64>, static_sharded_dims_offsets = array<i64>}> : () -> !mesh.sharding
  return
}
mesh.mesh @square(shape = 2x2)
