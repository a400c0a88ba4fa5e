// RUN: mlirtext rewrite %s -r upgrade --set llvm=22

shard.grid @m(shape = 2x2)
func.func @f(%x: tensor<4x8xf32>) -> tensor<4x8xf32> {
  %sharding = shard.sharding @m split_axes = [[0], []] : !shard.sharding
  %0 = shard.shard %x to %sharding annotate_for_users : tensor<4x8xf32>
  %1 = shard.all_reduce %0 on @m grid_axes = [0] reduction = max : tensor<4x8xf32> -> tensor<4x8xf32>
  %2 = "shard.all_reduce"(%1) <{grid = @m, grid_axes = array<i16: 0>, reduction = #shard<partial sum>}> : (tensor<4x8xf32>) -> tensor<4x8xf32>
  %largest = "shard.all_reduce"(%1) <{grid = @m, reduction = #shard<partial max>}> : (tensor<4x8xf32>) -> tensor<4x8xf32>
  %3 = shard.grid_shape @m axes = [0] : index
  return %2 : tensor<4x8xf32>
}

// -----

func.func @f(%m: memref<?x?xbf16>, %i: index) {
  %a = "amx.tile_load"(%m, %i, %i) <{operandSegmentSizes = array<i32: 1, 2, 0>}> : (memref<?x?xbf16>, index, index) -> !amx.tile<16x32xbf16>
  return
}

// -----

llvm.func @v(i32, ...) -> i32
llvm.func @p(...) -> i32
llvm.func @f(%f: !llvm.ptr, %p: !llvm.ptr, %i: i32) -> i32 attributes {personality = @p} {
  %0 = llvm.call %f(%p, %i) vararg(!llvm.func<i32 (ptr, ...)>) : !llvm.ptr, (!llvm.ptr, i32) -> i32
  %1 = llvm.call %f(%p, %i) vararg(!llvm.func<i32 (ptr, ...)>) {fastmathFlags = #llvm.fastmath<none>} : !llvm.ptr, (!llvm.ptr, i32) -> i32
  %2 = llvm.invoke @v(%i, %i) to ^a unwind ^b vararg(!llvm.func<i32 (i32, ...)>) : (i32, i32) -> i32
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
  omp.parallel reduction(@add %x -> %p, @add %y -> %q : !llvm.ptr, !llvm.ptr) {
    omp.terminator
  }
  omp.wsloop reduction(@add %x -> %p, @add %y -> %q : !llvm.ptr, !llvm.ptr) {
    omp.loop_nest (%i) : i64 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  llvm.return
}

// -----

llvm.func @f(%x: !llvm.ptr, %y: !llvm.ptr, %n: i64) {
  %m = omp.map.info var_ptr(%x : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target map_entries(%m -> %mapped : !llvm.ptr) {
    omp.terminator
  }
  llvm.return
}

// -----

transform.sequence failures(propagate) {
^bb0(%op: !transform.any_op):
  %buffer, %new = transform.structured.bufferize_to_allocation %op {memcpy_op = "bufferization.materialize_in_destination"} : !transform.any_op
}

func.func @f(%x: tensor<4xf32>) {
  %rounded = tosa.maximum %x, %x {nan_mode = #tosa.nan_mode<IGNORE>} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}
