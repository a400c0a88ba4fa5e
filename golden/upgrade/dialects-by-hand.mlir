// RUN: mlirtext rewrite %s -r upgrade --set llvm=24 --set from=16
// Forms that people wrote, and that no printer of LLVM 16 shows.

llvm.func @bounded() attributes {nvvm.kernel, nvvm.maxntid = [128 : i32]}
llvm.func @exact() attributes {nvvm.kernel, nvvm.reqntid = [8, 4, 1]}

gpu.module @kernels {
  gpu.func @wide() kernel
      attributes {gpu.known_block_size = array<i32: 512, 1, 1>, gpu.known_grid_size = array<i32: 2, 1, 1>} {
    gpu.return
  }
}

llvm.func @members(%pair: !llvm.ptr<struct<(i32, f32)>>, %list: !llvm.ptr<i8>, %copy: !llvm.ptr<i8>) {
  %one = llvm.mlir.constant(1) : i32
  %negative = llvm.mlir.constant(200 : ui8) : i32
  %second = llvm.getelementptr %pair[0, %one] : (!llvm.ptr<struct<(i32, f32)>>, i32) -> !llvm.ptr<f32>
  llvm.intr.vacopy %list to %copy
  llvm.return
}

func.func @values(%n: i32, %t: tensor<4xf32>, %s: vector<f32>, %v: vector<4xf32>) {
  %filled = linalg.fill ins(%n : i32)  // an integer
    outs(%t : tensor<4xf32>) -> tensor<4xf32>
  %w = vector.insert %s, %v[3] : vector<f32> into vector<4xf32>
  vector.print %w {note} : vector<4xf32>
  return
}
