// RUN: mlirtext rewrite %s -r upgrade --set llvm=24 --set from=16
// Forms that people wrote, and that no printer of LLVM 16 shows.

llvm.func @bounded() attributes {nvvm.kernel, nvvm.maxntid = array<i32: 128>}
llvm.func @exact() attributes {nvvm.kernel, nvvm.reqntid = array<i32: 8, 4, 1>}

gpu.module @kernels {
  gpu.func @wide() kernel
      attributes {known_block_size = array<i32: 512, 1, 1>, known_grid_size = array<i32: 2, 1, 1>} {
    gpu.return
  }
}

llvm.func @members(%pair: !llvm.ptr, %list: !llvm.ptr, %copy: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %negative = llvm.mlir.constant(-56 : i32) : i32
  %second = llvm.getelementptr %pair[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32, f32)>
  llvm.intr.vacopy %list to %copy : !llvm.ptr, !llvm.ptr
  llvm.return
}

func.func @values(%n: i32, %t: tensor<4xf32>, %s: vector<f32>, %v: vector<4xf32>) {
  %cast = arith.sitofp %n : i32 to f32
  %filled = linalg.fill ins(%cast : f32)  // an integer
    outs(%t : tensor<4xf32>) -> tensor<4xf32>
  %scalar = vector.extract %s[] : f32 from vector<f32>
  %w = vector.insert %scalar, %v[3] : f32 into vector<4xf32>
  vector.print %w : vector<4xf32> {note}
  return
}
