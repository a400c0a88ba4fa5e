// RUN: mlirtext rewrite %s -r upgrade --set llvm=22

mesh.mesh @m(shape = 2x2)
func.func @f(%x: tensor<4x8xf32>) -> tensor<4x8xf32> {
  %0 = mesh.shard %x to <@m, [[0], []]> annotate_for_users : tensor<4x8xf32>
  %1 = mesh.all_reduce %0 on @m mesh_axes = [0] reduction = <max> : tensor<4x8xf32> -> tensor<4x8xf32>
  %2 = "mesh.all_reduce"(%1) <{mesh = @m, mesh_axes = array<i16: 0>, reduction = #mesh<partial sum>}> : (tensor<4x8xf32>) -> tensor<4x8xf32>
  %largest = "mesh.all_reduce"(%1) <{mesh = @m, reduction = #mesh.partial<max>}> : (tensor<4x8xf32>) -> tensor<4x8xf32>
  %3 = mesh.mesh_shape @m axes = [0] : index
  return %2 : tensor<4x8xf32>
}

// -----

func.func @f(%m: memref<?x?xbf16>, %i: index) {
  %a = "amx.tile_load"(%m, %i, %i) : (memref<?x?xbf16>, index, index) -> !amx.tile<16x32xbf16>
  return
}

// -----

llvm.func @v(i32, ...) -> i32
llvm.func @p(...) -> i32
llvm.func @f(%f: !llvm.ptr<func<i32 (ptr<i8>, ...)>>, %p: !llvm.ptr<i8>, %i: i32) -> i32 attributes {personality = @p} {
  %0 = llvm.call %f(%p, %i) : !llvm.ptr<func<i32 (ptr<i8>, ...)>>, (!llvm.ptr<i8>, i32) -> i32
  %1 = "llvm.call"(%f, %p, %i) <{fastmathFlags = #llvm.fastmath<none>}> : (!llvm.ptr<func<i32 (ptr<i8>, ...)>>, !llvm.ptr<i8>, i32) -> i32
  %2 = llvm.invoke @v(%i, %i) to ^a unwind ^b : (i32, i32) -> i32
^a:
  llvm.return %0 : i32
^b:
  %l = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.return %0 : i32
}

// -----

omp.declare_reduction @add : f32 init {
^bb0(%a: f32):
  %0 = llvm.mlir.constant(0.0 : f32) : f32
  omp.yield(%0 : f32)
} combiner {
^bb1(%a: f32, %b: f32):
  %1 = llvm.fadd %a, %b : f32
  omp.yield(%1 : f32)
}
llvm.func @f(%x: !llvm.ptr, %y: !llvm.ptr, %n: i64) {
  omp.parallel reduction(@add %x -> %p : !llvm.ptr, @add %y -> %q : !llvm.ptr) {
    omp.terminator
  }
  omp.wsloop reduction(@add %x -> %p : !llvm.ptr, @add %y -> %q : !llvm.ptr) {
    omp.loop_nest (%i) : i64 = (%n) to (%n) step (%n) {
      omp.yield
    }
    omp.terminator
  }
  llvm.return
}

// -----

llvm.func @f(%x: !llvm.ptr, %y: !llvm.ptr, %n: i64) {
  %m = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%m -> %a : !llvm.ptr) {
  ^bb0(%a: !llvm.ptr):
    omp.terminator
  }
  llvm.return
}

// -----

transform.sequence failures(propagate) {
^bb0(%op: !transform.any_op):
  %buffer, %new = transform.structured.bufferize_to_allocation %op {memcpy_op = "memref.tensor_store"} : !transform.any_op
}

func.func @f(%x: tensor<4xf32>) {
  %rounded = tosa.maximum %x, %x {nan_mode = "IGNORE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}
