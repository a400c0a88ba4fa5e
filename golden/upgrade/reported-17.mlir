// RUN: mlirtext rewrite %s -r upgrade --set llvm=22 --set from=17
// Only `from` makes these matter. All of it stays.

// Newer releases accept this, with the loop as the last result.
func.func @order(%h: !transform.any_op) {
  %r:4 = transform.structured.tile_reduction_using_forall %h by num_threads = [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
  return
}

func.func @bounds(%t: tensor<5xf32>, %m: memref<5x?xf32>, %i: index) {
  %over = tensor.extract_slice %t[1] [3] [2] : tensor<5xf32> to tensor<3xf32>
  %within = tensor.extract_slice %t[0] [3] [2] : tensor<5xf32> to tensor<3xf32>
  %unknown = memref.subview %m[%i, 9] [2, 2] [1, 1] : memref<5x?xf32> to memref<2x2xf32, strided<[?, 1], offset: ?>>
  %generic = "tensor.extract_slice"(%t) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, static_offsets = array<i64: 5>, static_sizes = array<i64: 1>, static_strides = array<i64: 1>}> : (tensor<5xf32>) -> tensor<1xf32>
  return
}

func.func @containers(%n: index) {
  acc.loop {
    acc.yield
  }
  acc.loop {
    cf.br ^next(%n : index)
  ^next(%i: index):
    acc.yield
  }
  acc.loop {
    scf.for %i = %n to %n step %n {
    }
    acc.yield
  }
  return
}
