// RUN: mlirtext rewrite %s -r upgrade --set llvm=24 --set from=22
// Written for LLVM 22.

llvm.func @f(%1: vector<4xf32>, %p: !llvm.ptr, %s: i64) {
  %res = llvm.call_intrinsic "llvm.x86.sse41.round.ss"(%1) {fastmathFlags = #llvm.fastmath<reassoc>} : (vector<4xf32>) -> vector<4xf32>
  %0 = llvm.intr.matrix.column.major.load %p, <stride=%s> { isVolatile = 0: i1, rows = 3: i32, columns = 16: i32} : vector<48 x f32> from !llvm.ptr stride i64
  llvm.intr.matrix.column.major.store %0, %p, <stride=%s> { isVolatile = 1: i1, rows = 3: i32, columns = 16: i32} : vector<48 x f32> to !llvm.ptr stride i64
  llvm.return
}
llvm.mlir.ifunc private @ifunc : !llvm.func<f32 (i64)>, !llvm.ptr @resolver {dso_local}
llvm.func @resolver() -> !llvm.ptr {
%0 = llvm.mlir.zero : !llvm.ptr
llvm.return %0 : !llvm.ptr
}
#la = #llvm.loop_annotation<mustProgress = true>
llvm.func @g(%c: i1) {
 llvm.br ^a {loop_annotation = #la}
^a: llvm.cond_br %c, ^a, ^b {loop_annotation = #la}
^b: llvm.return
}
pdl_interp.func @matcher(%root : !pdl.operation) {
pdl_interp.apply_constraint "c"(%root : !pdl.operation) {isNegated = true} -> ^end, ^end
^end:
pdl_interp.finalize
}
// -----
llvm.func @f() attributes {function_entry_count = 42 : i64} {
 %0 = llvm.mlir.constant(true) : i8
 llvm.return
}
// -----
func.func @f() { 
%1 = arith.constant dense<"0xFF"> : tensor<20xi1>
%2 = arith.constant dense<"0x0301"> : vector<3x3xi1>
%3 = arith.constant dense<"0x05"> : tensor<4xi1>
return }

// -----

func.func @halves(%t: tensor<?xf32>, %n: i64) -> (index {my.size}, i64) {
  %0 = llvm.mlir.poison : !llvm.struct<(i64, i64)>
  %1 = llvm.insertvalue %n, %0[0] : !llvm.struct<(i64, i64)>
  %2 = llvm.insertvalue %n, %1[1] : !llvm.struct<(i64, i64)>
  llvm.return %2 : !llvm.struct<(i64, i64)>
}

func.func @agrees(%n: i64) -> i64 {
  llvm.return %n : i64
}

func.func @views(%m: memref<f32>, %n: index) {
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [%n, 2], strides: [2, 1]
    : memref<f32> to memref<?x?xf32, strided<[?, 1]>>
  %1 = "memref.reinterpret_cast"(%m) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, static_offsets = array<i64: 3>,
    static_sizes = array<i64: 2>, static_strides = array<i64: 1>}> : (memref<f32>) -> memref<2xf32, strided<[1], offset: ?>>
  return
}

"llvm.mlir.global"() <{global_type = i32, linkage = #llvm.linkage<external>, sym_name = "g", thread_local_}> ({
}) : () -> ()

llvm.func @scaled(%d: !llvm.ptr<6>, %a: i64, %i: i32, %on: i1) {
  "nvvm.tcgen05.mma.block_scale"(%d, %a, %a, %i, %on, %d, %d) <{ctaGroup = #nvvm.cta_group<cta_1>,
    kind = #nvvm.block_scale_kind<mxf8f6f4>}> : (!llvm.ptr<6>, i64, i64, i32, i1, !llvm.ptr<6>, !llvm.ptr<6>) -> ()
  "my.op"() {kind = #nvvm.block_scale_kind<mxf4>} : () -> ()
  llvm.return
}

transform.sequence failures(propagate) {
^bb0(%op: !transform.any_op):
  %0 = transform.structured.specialize %op {emit_category = true} : (!transform.any_op) -> !transform.any_op
}

"my.op"() {kind = #amdgpu<dpp_perm row_shl>} : () -> ()

emitc.func @short_names(%x: f32) {
  call_opaque "f"(%x) {args = [0 : index]} : (f32) -> ()
  call_opaque "g"(%x) : (f32) -> ()
  return
}

func.func @tagged(%m: memref<?xf32>, %i: i32) {
  %0 = amdgpu.raw_buffer_load {tag} %m[%i] : memref<?xf32>, i32 -> f32
  %1 = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [1] : memref<?xf32> to memref<?xf32> loc("a")
  return
}

func.func @one_element(%row: vector<4xf32>, %column: vector<4x1xf32>, %i: index) {
  %0 = vector.extract %row[%i] : vector<1xf32> from vector<4xf32>
  %1 = vector.extract %column[2] : f32 from vector<4x1xf32>
  %2 = vector.extract %column[2] : vector<1xf32> from vector<4x1xf32>
  return
}
