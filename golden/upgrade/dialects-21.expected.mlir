// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// Written for LLVM 21.

func.func @gpu() {
  nvvm.griddepcontrol wait
  nvvm.griddepcontrol launch_dependents
  rocdl.s.barrier.signal id = -1
  return
}
