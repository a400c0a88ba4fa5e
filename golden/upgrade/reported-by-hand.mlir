// RUN: mlirtext rewrite %s -r upgrade --set llvm=22 --set from=17

#coo = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique), j : singleton)}>

func.func @f(%m: memref<4xf32>, %t: tensor<4xf32>, %s: tensor<4x4xf32, #coo>, %i: index, %n: i32) {
  %half = llvm.mlir.constant(0.5) : f32
  %square = vector.load %m[%i] : memref<4xf32>, vector<2x2xf32>
  linalg.copy ins(%t : tensor<4xf32>) outs(%m : memref<4xf32>)
  %columns = sparse_tensor.coordinates %s {level = 1 : index} : tensor<4x4xf32, #coo> to memref<?xindex>
  %local = "emitc.variable"() {value = 1 : i32} : () -> i32
  %twice = emitc.expression : i32 {
    %sum = emitc.add %n, %n : (i32, i32) -> i32
    emitc.yield %sum : i32
  }
  scf.forall (%x, %y) in (4, 4) {
  } {thread_dim_mapping = [1, 0]}
  return
}
