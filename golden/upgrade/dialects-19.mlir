// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// Written for LLVM 19.

#file = #llvm.di_file<"a.c" in "">
#variable = #llvm.di_global_variable<file = #file, line = 1, type = #llvm.di_null_type>
llvm.mlir.global external @counter() {dbg_expr = #llvm.di_global_variable_expression<var = #variable>} : i32

func.func @floats(%x: tensor<1x2x2x1xf16>, %a: tensor<1x2x2xf32>, %i: i32, %s: i8) -> tensor<1x4x4x1xf16> {
  %relu = tosa.clamp %x {max_fp = 3.40282347E+38 : f32, max_int = 2147483647 : i64, min_fp = 0.0 : f32, min_int = 0 : i64} : (tensor<1x2x2x1xf16>) -> tensor<1x2x2x1xf16>
  %large = tosa.resize %relu {border = array<i64: 1, 1>, mode = "BILINEAR", offset = array<i64: 0, 0>, scale = array<i64: 2, 1, 2, 1>} : (tensor<1x2x2x1xf16>) -> tensor<1x4x4x1xf16>
  %product = tosa.matmul %a, %a : (tensor<1x2x2xf32>, tensor<1x2x2xf32>) -> tensor<1x2x2xf32>
  %negated = "tosa.negate"(%product) {note} : (tensor<1x2x2xf32>) -> tensor<1x2x2xf32>
  %flat = "tosa.reshape"(%negated) <{new_shape = array<i64: 4>}> {note} : (tensor<1x2x2xf32>) -> tensor<4xf32>
  %padding = "tosa.const"() <{value = dense<1> : tensor<1x2xi64>}> : () -> tensor<1x2xi64>
  %one = "tosa.const"() <{value = dense<1.0> : tensor<f32>}> : () -> tensor<f32>
  %padded = tosa.pad %flat, %padding, %one : (tensor<4xf32>, tensor<1x2xi64>, tensor<f32>) -> tensor<6xf32>
  %scaled = tosa.apply_scale %i, %i, %s {double_round = false} : (i32, i32, i8) -> i32
  return %large : tensor<1x4x4x1xf16>
}

func.func @gpu(%p: !llvm.ptr<3>, %map: !llvm.ptr, %n: i32, %a: vector<16xf16>, %c: vector<8xf32>) {
  nvvm.mbarrier.init.shared %p, %n : !llvm.ptr<3>, i32
  nvvm.prefetch.tensormap %map : !llvm.ptr
  rocdl.waitcnt 0
  %d = amdgpu.wmma %a * %a + %c : vector<16xf16>, vector<16xf16>, vector<8xf32>
  return
}

"omp.declare_reduction"() <{sym_name = "sum", type = f32}> ({
^bb0(%x: f32):
  omp.yield(%x : f32)
}, {
^bb0(%x: f32, %y: f32):
  omp.yield(%x : f32)
}, {
}, {
}) : () -> ()

func.func @directives(%n: index, %m: memref<4xf32>) {
  omp.wsloop {
    omp.loop_nest (%i) : index = (%n) to (%n) step (%n) {
      omp.yield
    }
    omp.terminator
  }
  %copy = "acc.copyin"(%m) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>}> : (memref<4xf32>) -> memref<4xf32>
  return
}

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  %sorted = transform.apply_registered_pass "canonicalize" to %root {options = "top-down=false max-iterations=2"} : (!transform.any_op) -> !transform.any_op
  %parts:4 = transform.structured.tile_reduction_using_forall %sorted by num_threads = [0, 4], tile_sizes = [] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
  %fused, %loops:2 = transform.structured.fuse %parts#1 [8, 8] interchange [1, 0] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
  transform.apply_patterns to %fused {
    transform.apply_patterns.vector.lower_contraction lowering_strategy = "matmulintrinsics"
  } : !transform.any_op
}

func.func @named(%a: memref<2x2xf32>) {
  "linalg.matmul_transpose_b"(%a, %a, %a) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %y: f32, %sum: f32):
    %product = arith.mulf %x, %y : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  }) : (memref<2x2xf32>, memref<2x2xf32>, memref<2x2xf32>) -> ()
  "linalg.matmul"(%a, %a, %a) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %y: f32, %sum: f32):
    %product = arith.mulf %x, %y : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  }) : (memref<2x2xf32>, memref<2x2xf32>, memref<2x2xf32>) -> ()
  return
}

llvm.func @intrinsic(%x: f32) {
  %0 = llvm.call_intrinsic "llvm.round"(%x) : (f32) -> f32 {fastmathFlags = #llvm.fastmath<reassoc>}
  %1 = llvm.call_intrinsic "llvm.round"(%x) : (f32) -> f32
  llvm.return
}

func.func @quantized_pad(%x: tensor<2x!quant.uniform<i8:f32, 0.5:-3>>) {
  %sides = "tosa.const"() <{value = dense<1> : tensor<1x2xi32>}> : () -> tensor<1x2xi32>
  %0 = tosa.pad %x, %sides {quantization_info = #tosa.pad_quant<input_zp = -3>}
    : (tensor<2x!quant.uniform<i8:f32, 0.5:-3>>, tensor<1x2xi32>) -> tensor<4x!quant.uniform<i8:f32, 0.5:-3>>
  return
}

func.func @beside_an_unranked_operand(%p: tensor<*xi1>, %one: tensor<f32>, %row: tensor<3xf32>) {
  %0 = tosa.select %p, %one, %row : (tensor<*xi1>, tensor<f32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  %0 = apply_registered_pass "cse" to %root : (!transform.any_op) -> !transform.any_op
  %1 = apply_registered_pass "canonicalize" to %0 {options = "top-down=false"} : (!transform.any_op) -> !transform.any_op
}

func.func @strides(%x: tensor<?x5x6x2xf32>, %w: tensor<3x2x3x2xf32>, %b: tensor<3xf32>) {
  %0 = tosa.conv2d %x, %w, %b {dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 1, 1>, stride = array<i64: 2, 2>}
    : (tensor<?x5x6x2xf32>, tensor<3x2x3x2xf32>, tensor<3xf32>) -> tensor<?x2x3x3xf32>
  %1 = tosa.max_pool2d %x {kernel = array<i64: 3, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}
    : (tensor<?x5x6x2xf32>) -> tensor<?x2x3x2xf32>
  return
}

func.func @branches(%p: tensor<i1>, %x: tensor<f32>) {
  %0 = tosa.cond_if %p -> (tensor<f32>) {
    tosa.yield %x : tensor<f32>
  } else {
    tosa.yield %x : tensor<f32>
  }
  return
}
