// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// Written for LLVM 16.

omp.declare_reduction @add : f32 init {
^bb0(%a: f32):
  %0 = llvm.mlir.constant(0.0 : f32) : f32
  omp.yield(%0 : f32)
} combiner {
^bb1(%a: f32, %b: f32):
  %1 = llvm.fadd %a, %b : f32
  omp.yield(%1 : f32)
} atomic {
^bb2(%a: !llvm.ptr, %b: !llvm.ptr):
  %2 = llvm.load %b : !llvm.ptr -> f32
  %3 = llvm.atomicrmw fadd %a, %2 monotonic : !llvm.ptr, f32
  omp.yield
}
llvm.func @f(%x: !llvm.ptr, %y: !llvm.ptr, %n: i64) {
  %1 = llvm.mlir.constant(2.0 : f32) : f32
  omp.parallel {
    omp.wsloop nowait reduction(@add %x -> %own, @add %y -> %own_1 : !llvm.ptr, !llvm.ptr) {
      omp.loop_nest (%i) : i64 = (%n) to (%n) step (%n) {
        %so_far = llvm.load %own : !llvm.ptr -> f32
        %v = llvm.fadd %so_far, %1 : f32
        llvm.store %v, %own : f32, !llvm.ptr
        %so_far_1 = llvm.load %own_1 : !llvm.ptr -> f32
        %v_1 = llvm.fadd %so_far_1, %1 : f32
        llvm.store %v_1, %own_1 : f32, !llvm.ptr
        omp.yield
      }
    }
    omp.terminator
  }
  llvm.return
}

// -----

func.func @f(%a: tensor<4xf32>, %b: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %shape = tosa.const_shape {values = dense<[1, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %reshaped = "tosa.reshape"(%a, %shape) : (tensor<4xf32>, !tosa.shape<2>) -> tensor<1x4xf32>
  %0 = "tosa.add"(%reshaped, %b) : (tensor<1x4xf32>, tensor<2x4xf32>) -> tensor<2x4xf32>
  return %0 : tensor<2x4xf32>
}

// -----

func.func @f(%a: tensor<2x4xf32>, %w: tensor<3x4xf32>, %b: tensor<3xf32>) -> tensor<2x3xf32> {
  %shape = tosa.const_shape {values = dense<[2, 1, 1, 4]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %reshaped = "tosa.reshape"(%a, %shape) : (tensor<2x4xf32>, !tosa.shape<4>) -> tensor<2x1x1x4xf32>
  %shape_1 = tosa.const_shape {values = dense<[3, 1, 1, 4]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %reshaped_1 = "tosa.reshape"(%w, %shape_1) : (tensor<3x4xf32>, !tosa.shape<4>) -> tensor<3x1x1x4xf32>
  %const = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %pixels = tosa.conv2d %reshaped, %reshaped_1, %b, %const, %const {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<2x1x1x4xf32>, tensor<3x1x1x4xf32>, tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<2x1x1x3xf32>
  %shape_2 = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.reshape %pixels, %shape_2 : (tensor<2x1x1x3xf32>, !tosa.shape<2>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// -----

#CSR = #sparse_tensor.encoding<{ map = (d0, d1) -> (d1 : dense, d0 : compressed), posWidth = 32, crdWidth = 32 }>
func.func @f(%a: tensor<?x4xf32, #CSR>) {
  %0 = sparse_tensor.positions %a {level = 1 : index} : tensor<?x4xf32, #CSR> to memref<?xi32>
  return
}

// -----

func.func @f(%m: memref<?x?xbf16>, %o: memref<?x?xf32>, %i: index) {
  %z = amx.tile_zero : !amx.tile<16x16xf32>
  %a = amx.tile_load %m[%i, %i] : memref<?x?xbf16> into !amx.tile<16x32xbf16>
  %r = amx.tile_mulf %a, %a, %z : !amx.tile<16x32xbf16>, !amx.tile<16x32xbf16>, !amx.tile<16x16xf32>
  amx.tile_store %o[%i, %i], %r : memref<?x?xf32>, !amx.tile<16x16xf32>
  return
}

// -----

func.func @f(%rows: memref<8x?xf32>, %n: index) {
  %view = memref.subview %rows[0, 0] [1, %n] [1, 1] : memref<8x?xf32> to memref<1x?xf32, strided<[?, 1]>>
  %first = memref.cast %view : memref<1x?xf32, strided<[?, 1]>> to memref<1x?xf32, strided<[?, 1], offset: ?>>
  %second = memref.subview %rows[1, 0] [1, %n] [1, 1] : memref<8x?xf32> to memref<1x?xf32, strided<[?, 1], offset: ?>>
  "my.use"(%first) : (memref<1x?xf32, strided<[?, 1], offset: ?>>) -> ()
  return
}
