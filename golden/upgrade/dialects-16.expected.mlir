// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// Written for LLVM 16.

!pair = !llvm.struct<(ptr, array<2 x ptr<3>>)>
!floats = !llvm.ptr

llvm.func @free(!llvm.ptr)
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global_ctors ctors = [@start], priorities = [0 : i32], data = [#llvm.zero]
llvm.func @start() attributes {memory_effects = #llvm.memory_effects<other = none, argMem = none, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>} {
  llvm.return
}

// CHECK-LABEL: llvm.func @pointers(%{{.*}}: !llvm.ptr,
// CHECK: llvm.load %{{.*}} : !llvm.ptr -> f32
llvm.func @pointers(%p: !floats, %s: !llvm.ptr<1>, %i: i64, %g: !llvm.ptr) -> f32 {
  %q = llvm.getelementptr inbounds %p[%i] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %v = llvm.load volatile %q {alignment = 4 : i64} : !llvm.ptr -> f32
  llvm.store %v, %p : f32, !llvm.ptr
  %field = llvm.getelementptr %s[0, 0] : (!llvm.ptr<1>) -> !llvm.ptr<1>, !llvm.struct<(ptr, array<2 x ptr<3>>)>
  %inner = llvm.load %field : !llvm.ptr<1> -> !llvm.ptr
  %slot = llvm.alloca %i x !llvm.ptr : (i64) -> !llvm.ptr
  %null = llvm.mlir.zero : !llvm.ptr
  llvm.store %null, %slot : !llvm.ptr, !llvm.ptr
  %bytes = llvm.bitcast %inner : !llvm.ptr to !llvm.ptr
  %written = llvm.call @printf(%bytes, %i) vararg(!llvm.func<i32 (!llvm.ptr, ...)>) : (!llvm.ptr, i64) -> i32
  %w = llvm.call %g(%p) : !llvm.ptr, (!llvm.ptr) -> f32
  %old = llvm.atomicrmw fadd %p, %w monotonic : !llvm.ptr, f32
  llvm.intr.lifetime.start %slot : !llvm.ptr
  llvm.return %old : f32
}

llvm.func @intrinsics(%a: !llvm.ptr, %n: i64, %c: i1, %ps: vector<4x!llvm.ptr>, %v: vector<4xf32>, %x: f32) {
  %false = llvm.mlir.constant(false) : i1
  "llvm.intr.memcpy"(%a, %a, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %zeros = "llvm.intr.ctlz"(%n) <{is_zero_poison = false}> : (i64) -> i64
  %sum = "llvm.intr.vector.reduce.fadd"(%x, %v) <{fastmathFlags = #llvm.fastmath<reassoc>}> : (f32, vector<4xf32>) -> f32
  "llvm.intr.assume"(%c) {op_bundle_sizes = array<i32>} : (i1) -> ()
  llvm.intr.stackrestore %a : !llvm.ptr
  %next = llvm.getelementptr %ps[%n] : (vector<4x!llvm.ptr>, i64) -> vector<4x!llvm.ptr>, i32
  llvm.cond_br %c weights([5, 10]), ^done, ^done
^done:
  llvm.return
}

llvm.func @generic(%p: !llvm.ptr, %n: i64, %part: vector<4xf32>, %whole: vector<8xf32>) {
  %q = "llvm.getelementptr"(%p, %n) <{noWrapFlags = 3 : i32, rawConstantIndices = array<i32: -2147483648>, elem_type = i8}> : (!llvm.ptr, i64) -> !llvm.ptr
  %slot = "llvm.alloca"(%n) {elem_type = i16} : (i64) -> !llvm.ptr
  "llvm.call"(%q) {callee = @free, op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: 1, 0>} : (!llvm.ptr) -> ()
  %both = "llvm.intr.vector.insert"(%whole, %part) {pos = 0 : i64} : (vector<8xf32>, vector<4xf32>) -> vector<8xf32>
  llvm.return
}

llvm.func @gpu(%to: !llvm.ptr<3>, %from: !llvm.ptr<1>, %m: !llvm.ptr<3>, %mask: i32, %c: i1) {
  nvvm.cp.async.shared.global %to, %from, 16, cache = cg : !llvm.ptr<3>, !llvm.ptr<1>
  %votes = nvvm.vote.sync ballot %mask, %c -> i32
  %row = nvvm.ldmatrix %m {num = 1 : i32, layout = #nvvm.mma_layout<row>, eltType = #nvvm.ld_st_matrix_elt_type<b16>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>} : (!llvm.ptr<3>) -> i32
  %id = rocdl.workgroup.id.x {range = #llvm.constant_range<i32, 0, 8>} : i32
  llvm.return
}

func.func @mfma(%a: vector<4xf16>, %c: vector<4xf32>) -> vector<4xf32> {
  %d = amdgpu.mfma 16x16x16 %a * %a + %c {blocks = 1 : i32} blgp = none : vector<4xf16>, vector<4xf16>, vector<4xf32>
  return %d : vector<4xf32>
}

func.func @openmp(%n: index, %c: i1, %x: memref<i32>, %v: memref<i32>) {
  omp.parallel if(%c) {
    omp.wsloop schedule(static) nowait {
      omp.loop_nest (%i) : index = (%n) to (%n) inclusive step (%n) {
        // Each iteration reads.
        omp.atomic.read %v = %x : memref<i32>, memref<i32>, i32
        omp.yield
      }
    }
    omp.simd {
      omp.loop_nest (%i, %j) : index = (%n, %n) to (%n, %n) step (%n, %n) collapse(2) {
        omp.yield
      }
    }
    omp.terminator
  }
  "omp.parallel"() ({
    omp.wsloop {
      omp.loop_nest (%i) : index = (%n) to (%n) step (%n) {
        "omp.yield"() : () -> ()
      }
    }
    "omp.terminator"() : () -> ()
  }) {operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0>, proc_bind_kind = #omp<procbindkind spread>} : () -> ()
  return
}

module attributes {dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<i64, dense<64> : vector<2xi64>>>} {
  llvm.func @log(i32, ...)
  llvm.func @spaces(%p: !llvm.ptr, %n: i32) {
    %global = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<1>
    "llvm.call"(%n, %n) {callee = @log, op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: 2, 0>, var_callee_type = !llvm.func<void (i32, ...)>} : (i32, i32) -> ()
    llvm.return
  }
}

func.func @emit(%n: i32) {
  emitc.call_opaque "puts"(%n) {args = [0 : index]} : (i32) -> ()
  return
}
