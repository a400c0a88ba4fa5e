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

func.func @g(%bytes: memref<1x4x1xi8>, %window: memref<3xf32>, %floats: memref<1x2x1xf32>, %t: tensor<9x3xf32>,
    %out: tensor<3x3x8xf32>, %zero: f32) {
  linalg.pooling_nwc_max_unsigned ins(%bytes, %window : memref<1x4x1xi8>, memref<3xf32>) outs(%floats : memref<1x2x1xf32>)
  %0 = linalg.pack %t padding_value(%zero : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [8]
    into %out : tensor<9x3xf32> -> tensor<3x3x8xf32>
  return
}

func.func @h(%i: index, %n: i32, %map: !llvm.ptr) {
  scf.parallel (%j) = (%i) to (%i) step (%i) {
    scf.yield {my.tag = 1}
  }
  omp.taskloop for (%k) : i32 = (%n) to (%n) step (%n) {
    omp.terminator
  }
  omp.target map_entries(%map -> %mapped : !llvm.ptr) {
  ^bb0(%mapped: !llvm.ptr):
    llvm.br ^bb1
  ^bb1:
    omp.terminator
  }
  return
}
