// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// Written for LLVM 19.

#file = #llvm.di_file<"a.c" in "">
#variable = #llvm.di_global_variable<file = #file, line = 1, type = #llvm.di_null_type>
llvm.mlir.global external @counter() {dbg_exprs = [#llvm.di_global_variable_expression<var = #variable>]} : i32

func.func @floats(%x: tensor<1x2x2x1xf16>, %a: tensor<1x2x2xf32>, %i: i32, %s: i8) -> tensor<1x4x4x1xf16> {
  %relu = tosa.clamp %x {max_val = 0x7C00 : f16, min_val = 0.0 : f16} : (tensor<1x2x2x1xf16>) -> tensor<1x2x2x1xf16>
  %shape = tosa.const_shape {values = dense<[2, 1, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %shape_1 = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %shape_2 = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %large = tosa.resize %relu, %shape, %shape_1, %shape_2 {mode = #tosa.resize_mode<BILINEAR>} : (tensor<1x2x2x1xf16>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4x4x1xf16>
  %const = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %product = tosa.matmul %a, %a, %const, %const : (tensor<1x2x2xf32>, tensor<1x2x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2xf32>
  %const_1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %negated = "tosa.negate"(%product, %const_1, %const_1) {note} : (tensor<1x2x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2xf32>
  %shape_3 = tosa.const_shape {values = dense<[4]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %flat = "tosa.reshape"(%negated, %shape_3) {note} : (tensor<1x2x2xf32>, !tosa.shape<1>) -> tensor<4xf32>
  %padding = "tosa.const"() <{values = dense<1> : tensor<1x2xi64>}> : () -> tensor<1x2xi64>
  %one = "tosa.const"() <{values = dense<1.0> : tensor<f32>}> : () -> tensor<f32>
  %shape_4 = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %const_2 = "tosa.const"() <{values = dense<1.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %padded = tosa.pad %flat, %shape_4, %const_2 : (tensor<4xf32>, !tosa.shape<2>, tensor<1xf32>) -> tensor<6xf32>
  %scaled = tosa.apply_scale %i, %i, %s {rounding_mode = #tosa.rounding_mode<SINGLE_ROUND>} : (i32, i32, i8) -> i32
  return %large : tensor<1x4x4x1xf16>
}

func.func @gpu(%p: !llvm.ptr<3>, %map: !llvm.ptr, %n: i32, %a: vector<16xf16>, %c: vector<8xf32>) {
  nvvm.mbarrier.init %p, %n : !llvm.ptr<3>, i32
  nvvm.prefetch tensormap, %map : !llvm.ptr
  rocdl.s.waitcnt 0
  %d = amdgpu.wmma 16x16x16 %a * %a + %c : vector<16xf16>, vector<16xf16>, vector<8xf32>
  return
}

"omp.declare_reduction"() <{sym_name = "sum", type = f32}> ({
}, {
^bb0(%x: f32):
  omp.yield(%x : f32)
}, {
^bb0(%x: f32, %y: f32):
  omp.yield(%x : f32)
}, {
}, {
}, {
}) : () -> ()

func.func @directives(%n: index, %m: memref<4xf32>) {
  omp.wsloop {
    omp.loop_nest (%i) : index = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  %copy = "acc.copyin"(%m) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, varType = f32}> : (memref<4xf32>) -> memref<4xf32>
  return
}

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  %sorted = transform.apply_registered_pass "canonicalize" with options = {"top-down" = "false", "max-iterations" = "2"} to %root : (!transform.any_op) -> !transform.any_op
  %parts:4 = transform.structured.tile_reduction_using_forall %sorted by num_threads = [0, 4] tile_sizes = [] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
  %fused, %loops:2 = transform.structured.fuse %parts#1 tile_sizes [8, 8] interchange [1, 0] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
  transform.apply_patterns to %fused {
    transform.apply_patterns.vector.lower_contraction lowering_strategy = llvmintr
  } : !transform.any_op
}

func.func @named(%a: memref<2x2xf32>) {
  linalg.matmul indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>] ins(%a, %a : memref<2x2xf32>, memref<2x2xf32>) outs(%a : memref<2x2xf32>)
  "linalg.matmul"(%a, %a, %a) <{indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %y: f32, %sum: f32):
    %product = arith.mulf %x, %y : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  }) : (memref<2x2xf32>, memref<2x2xf32>, memref<2x2xf32>) -> ()
  return
}

llvm.func @intrinsic(%x: f32) {
  %0 = llvm.call_intrinsic "llvm.round"(%x) {fastmathFlags = #llvm.fastmath<reassoc>} : (f32) -> f32
  %1 = llvm.call_intrinsic "llvm.round"(%x) : (f32) -> f32
  llvm.return
}

func.func @quantized_pad(%x: tensor<2x!quant.uniform<i8:f32, 0.5:-3>>) {
  %sides = "tosa.const"() <{values = dense<1> : tensor<1x2xi32>}> : () -> tensor<1x2xi32>
  %shape = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %const = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1x!quant.uniform<i8:f32, 0.5:-3>>
  %0 = tosa.pad %x, %shape, %const : (tensor<2x!quant.uniform<i8:f32, 0.5:-3>>, !tosa.shape<2>, tensor<1x!quant.uniform<i8:f32, 0.5:-3>>) -> tensor<4x!quant.uniform<i8:f32, 0.5:-3>>
  return
}

func.func @beside_an_unranked_operand(%p: tensor<*xi1>, %one: tensor<f32>, %row: tensor<3xf32>) {
  %shape = tosa.const_shape {values = dense<[1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %reshaped = "tosa.reshape"(%one, %shape) : (tensor<f32>, !tosa.shape<1>) -> tensor<1xf32>
  %0 = tosa.select %p, %reshaped, %row : (tensor<*xi1>, tensor<1xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  %0 = apply_registered_pass "cse" to %root : (!transform.any_op) -> !transform.any_op
  %1 = transform.apply_registered_pass "canonicalize" with options = {"top-down" = "false"} to %0 : (!transform.any_op) -> !transform.any_op
}

func.func @strides(%x: tensor<?x5x6x2xf32>, %w: tensor<3x2x3x2xf32>, %b: tensor<3xf32>) {
  %shape = tosa.const_shape {values = dense<[0, 0, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %shape_1 = tosa.const_shape {values = dense<[-1, 4, 6, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %sliced = tosa.slice %x, %shape, %shape_1 : (tensor<?x5x6x2xf32>, !tosa.shape<4>, !tosa.shape<4>) -> tensor<?x4x6x2xf32>
  %const = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %0 = tosa.conv2d %sliced, %w, %b, %const, %const {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 1, 0>, stride = array<i64: 2, 2>} : (tensor<?x4x6x2xf32>, tensor<3x2x3x2xf32>, tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<?x2x3x3xf32>
  %1 = tosa.max_pool2d %x {kernel = array<i64: 3, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}
    : (tensor<?x5x6x2xf32>) -> tensor<?x2x3x2xf32>
  return
}

func.func @branches(%p: tensor<i1>, %x: tensor<f32>) {
  %0 = tosa.cond_if %p : tensor<i1> -> (tensor<f32>) {
    tosa.yield %x : tensor<f32>
  } else {
    tosa.yield %x : tensor<f32>
  }
  return
}
