// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// Written for LLVM 16.

omp.reduction.declare @add : f32 init {
^bb0(%a: f32):
  %0 = llvm.mlir.constant(0.0 : f32) : f32
  omp.yield(%0 : f32)
} combiner {
^bb1(%a: f32, %b: f32):
  %1 = llvm.fadd %a, %b : f32
  omp.yield(%1 : f32)
} atomic {
^bb2(%a: !llvm.ptr<f32>, %b: !llvm.ptr<f32>):
  %2 = llvm.load %b : !llvm.ptr<f32>
  %3 = llvm.atomicrmw fadd %a, %2 monotonic : f32
  omp.yield
}
llvm.func @f(%x: !llvm.ptr<f32>, %y: !llvm.ptr<f32>, %n: i64) {
  %1 = llvm.mlir.constant(2.0 : f32) : f32
  omp.parallel {
    omp.wsloop reduction(@add -> %x : !llvm.ptr<f32>, @add -> %y : !llvm.ptr<f32>) nowait for (%i) : i64 = (%n) to (%n) step (%n) {
      omp.reduction %1, %x : !llvm.ptr<f32>
      omp.reduction %1, %y : !llvm.ptr<f32>
      omp.yield
    }
    omp.terminator
  }
  llvm.return
}

// -----

func.func @f(%a: tensor<4xf32>, %b: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %0 = "tosa.add"(%a, %b) : (tensor<4xf32>, tensor<2x4xf32>) -> tensor<2x4xf32>
  return %0 : tensor<2x4xf32>
}

// -----

func.func @f(%a: tensor<2x4xf32>, %w: tensor<3x4xf32>, %b: tensor<3xf32>) -> tensor<2x3xf32> {
  %0 = "tosa.fully_connected"(%a, %w, %b) : (tensor<2x4xf32>, tensor<3x4xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// -----

#CSR = #sparse_tensor.encoding<{ dimLevelType = [ "dense", "compressed" ], pointerBitWidth = 32, indexBitWidth = 32, dimOrdering = affine_map<(i,j) -> (j,i)> }>
func.func @f(%a: tensor<?x4xf32, #CSR>) {
  %0 = sparse_tensor.pointers %a {dimension = 1 : index} : tensor<?x4xf32, #CSR> to memref<?xi32>
  return
}

// -----

func.func @f(%m: memref<?x?xbf16>, %o: memref<?x?xf32>, %i: index) {
  %z = amx.tile_zero : vector<16x16xf32>
  %a = amx.tile_load %m[%i, %i] : memref<?x?xbf16> into vector<16x32xbf16>
  %r = amx.tile_mulf %a, %a, %z : vector<16x32xbf16>, vector<16x32xbf16>, vector<16x16xf32>
  amx.tile_store %o[%i, %i], %r : memref<?x?xf32>, vector<16x16xf32>
  return
}

// -----

func.func @f(%rows: memref<8x?xf32>, %n: index) {
  %first = memref.subview %rows[0, 0] [1, %n] [1, 1] : memref<8x?xf32> to memref<1x?xf32, strided<[?, 1], offset: ?>>
  %second = memref.subview %rows[1, 0] [1, %n] [1, 1] : memref<8x?xf32> to memref<1x?xf32, strided<[?, 1], offset: ?>>
  "my.use"(%first) : (memref<1x?xf32, strided<[?, 1], offset: ?>>) -> ()
  return
}
