// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// Written for LLVM 16.

!pair = !llvm.struct<(ptr<f32>, array<2 x ptr<i8, 3>>)>
!floats = !llvm.ptr<f32>

llvm.func @free(!llvm.ptr<i8>)
llvm.func @printf(!llvm.ptr<i8>, ...) -> i32
llvm.mlir.global_ctors {ctors = [@start], priorities = [0 : i32]}
llvm.func @start() attributes {memory = #llvm.memory_effects<other = none, argMem = none, inaccessibleMem = none>} {
  llvm.return
}

// CHECK-LABEL: llvm.func @pointers(%{{.*}}: !llvm.ptr<f32>,
// CHECK: llvm.load %{{.*}} : !llvm.ptr<f32>
llvm.func @pointers(%p: !floats, %s: !llvm.ptr<!pair, 1>, %i: i64, %g: !llvm.ptr<func<f32 (ptr<f32>)>>) -> f32 {
  %q = llvm.getelementptr inbounds %p[%i] : (!floats, i64) -> !floats
  %v = llvm.load volatile %q {alignment = 4 : i64} : !floats
  llvm.store %v, %p : !llvm.ptr<f32>
  %field = llvm.getelementptr %s[0, 0] : (!llvm.ptr<!pair, 1>) -> !llvm.ptr<ptr<f32>, 1>
  %inner = llvm.load %field : !llvm.ptr<ptr<f32>, 1>
  %slot = llvm.alloca %i x !llvm.ptr<f32> : (i64) -> !llvm.ptr<ptr<f32>>
  %null = llvm.mlir.null : !llvm.ptr<f32>
  llvm.store %null, %slot : !llvm.ptr<ptr<f32>>
  %bytes = llvm.bitcast %inner : !llvm.ptr<f32> to !llvm.ptr<i8>
  %written = llvm.call @printf(%bytes, %i) : (!llvm.ptr<i8>, i64) -> i32
  %w = llvm.call %g(%p) : (!llvm.ptr<f32>) -> f32
  %old = llvm.atomicrmw fadd %p, %w monotonic : f32
  llvm.intr.lifetime.start 8, %slot : !llvm.ptr<ptr<f32>>
  llvm.return %old : f32
}

llvm.func @intrinsics(%a: !llvm.ptr<i8>, %n: i64, %c: i1, %ps: !llvm.vec<4 x ptr<i32>>, %v: vector<4xf32>, %x: f32) {
  %false = llvm.mlir.constant(false) : i1
  "llvm.intr.memcpy"(%a, %a, %n, %false) : (!llvm.ptr<i8>, !llvm.ptr<i8>, i64, i1) -> ()
  %zeros = "llvm.intr.ctlz"(%n, %false) : (i64, i1) -> i64
  %sum = "llvm.intr.vector.reduce.fadd"(%x, %v) {reassoc = true} : (f32, vector<4xf32>) -> f32
  "llvm.intr.assume"(%c) : (i1) -> ()
  llvm.intr.stackrestore %a
  %next = llvm.getelementptr %ps[%n] : (!llvm.vec<4 x ptr<i32>>, i64) -> !llvm.vec<4 x ptr<i32>>
  llvm.cond_br %c weights(dense<[5, 10]> : vector<2xi32>), ^done, ^done
^done:
  llvm.return
}

llvm.func @generic(%p: !llvm.ptr<i8>, %n: i64, %part: vector<4xf32>, %whole: vector<8xf32>) {
  %q = "llvm.getelementptr"(%p, %n) {inbounds, rawConstantIndices = array<i32: -2147483648>} : (!llvm.ptr<i8>, i64) -> !llvm.ptr<i8>
  %slot = "llvm.alloca"(%n) : (i64) -> !llvm.ptr<i16>
  "llvm.call"(%q) {callee = @free} : (!llvm.ptr<i8>) -> ()
  %both = "llvm.intr.vector.insert"(%part, %whole) {pos = 0 : i64} : (vector<4xf32>, vector<8xf32>) -> vector<8xf32>
  llvm.return
}

llvm.func @gpu(%to: !llvm.ptr<i8, 3>, %from: !llvm.ptr<i8, 1>, %m: !llvm.ptr<i32, 3>, %mask: i32, %c: i1) {
  nvvm.cp.async.shared.global %to, %from, 16 {bypass_l1}
  %votes = nvvm.vote.ballot.sync %mask, %c : i32
  %row = nvvm.ldmatrix %m {num = 1 : i32, layout = #nvvm.mma_layout<row>} : (!llvm.ptr<i32, 3>) -> i32
  %id = rocdl.workgroup.id.x {range = array<i32: 0, 8>} : i32
  llvm.return
}

func.func @mfma(%a: vector<4xf16>, %c: vector<4xf32>) -> vector<4xf32> {
  %d = amdgpu.mfma %a * %a + %c {blocks = 1 : i32, k = 16 : i32, m = 16 : i32, n = 16 : i32} blgp = none : vector<4xf16>, vector<4xf32>
  return %d : vector<4xf32>
}

func.func @openmp(%n: index, %c: i1, %x: memref<i32>, %v: memref<i32>) {
  omp.parallel if(%c : i1) {
    omp.wsloop schedule(static) nowait for (%i) : index = (%n) to (%n) inclusive step (%n) {
      // Each iteration reads.
      omp.atomic.read %v = %x : memref<i32>
      omp.yield
    }
    omp.simdloop for (%i, %j) : index = (%n, %n) to (%n, %n) step (%n, %n) {
      omp.yield
    }
    omp.terminator
  }
  "omp.parallel"() ({
    "omp.wsloop"(%n, %n, %n) ({
    ^bb0(%i: index):
      "omp.yield"() : () -> ()
    }) {operand_segment_sizes = array<i32: 1, 1, 1, 0, 0, 0, 0>} : (index, index, index) -> ()
    "omp.terminator"() : () -> ()
  }) {operand_segment_sizes = array<i32: 0, 0, 0, 0, 0>, proc_bind_val = #omp<procbindkind spread>} : () -> ()
  return
}

module attributes {dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<i64, dense<64> : vector<2xi32>>>} {
  llvm.func @log(i32, ...)
  llvm.func @spaces(%p: !llvm.ptr<i8>, %n: i32) {
    %global = llvm.bitcast %p : !llvm.ptr<i8> to !llvm.ptr<i8, 1>
    "llvm.call"(%n, %n) {callee = @log} : (i32, i32) -> ()
    llvm.return
  }
}

func.func @emit(%n: i32) {
  emitc.call "puts"(%n) {args = [0 : index]} : (i32) -> ()
  return
}
