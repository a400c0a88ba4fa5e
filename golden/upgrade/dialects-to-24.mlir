// RUN: mlirtext rewrite %s -r upgrade --set llvm=24
// Written for LLVM 22.

llvm.func @constants() {
  %size = llvm.mlir.constant(4 : index) : i64
  %small = "llvm.mlir.constant"() <{value = -1 : i64}> : () -> i32
  nvvm.barrier0
  llvm.return
}
