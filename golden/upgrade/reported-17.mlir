// RUN: mlirtext rewrite %s -r upgrade --set llvm=22 --set from=17
// Newer releases accept this, with the loop as the last result. It stays.

func.func @order(%h: !transform.any_op) {
  %r:4 = transform.structured.tile_reduction_using_forall %h by num_threads = [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
  return
}
