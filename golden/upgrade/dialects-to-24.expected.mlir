// RUN: mlirtext rewrite %s -r upgrade --set llvm=24
// Written for LLVM 22.

llvm.func @constants() {
  %size = llvm.mlir.constant(4 : i64) : i64
  %small = "llvm.mlir.constant"() <{value = -1 : i32}> : () -> i32
  nvvm.barrier
  llvm.return
}
