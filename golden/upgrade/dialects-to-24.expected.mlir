// RUN: mlirtext rewrite %s -r upgrade --set llvm=24
// Written for LLVM 22.

llvm.func @constants() {
  %size = llvm.mlir.constant(4 : i64) : i64
  %small = "llvm.mlir.constant"() <{value = -1 : i32}> : () -> i32
  nvvm.barrier
  llvm.return
}

// CHECK: llvm.load %{{.*}} <alignment = 4> : !llvm.ptr -> f32
func.func @llvm(%p: !llvm.ptr, %mask: vector<4xi1>, %v: vector<4xf32>) {
  %x = llvm.load %p <alignment = 4> {tag} : !llvm.ptr -> f32
  llvm.store %x, %p <nontemporal> : f32, !llvm.ptr
  %sum = llvm.fadd %x, %x fastmath<nnan, ninf> : f32
  %some = llvm.intr.masked.load(%p, %mask, %v), alignment(4) : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  "llvm.intr.masked.store"(%some, %p, %mask) <{alignment = 4 : i64}> : (vector<4xf32>, !llvm.ptr, vector<4xi1>) -> ()
  %turned = llvm.intr.matrix.transpose %v, rows = 2, columns = 2 : vector<4xf32> into vector<4xf32>
  return
}

func.func @tosa(%x: tensor<1x2x4x1xf32>) {
  %relu = tosa.clamp %x min_val(0.0 : f32) max_val(1.0 : f32) nan_mode<IGNORE> : (tensor<1x2x4x1xf32>) -> tensor<1x2x4x1xf32>
  %pooled = tosa.max_pool2d %x kernel([2, 2]) stride([1, 1]) pad([0, 0, 0, 0]) : (tensor<1x2x4x1xf32>) -> tensor<1x1x3x1xf32>
  return
}

func.func @gpus(%m: memref<4xf32>, %i: i32, %a: vector<4xf16>, %c: vector<4xf32>) attributes {
    permutation = #rocdl.mfma_perm_b<none>, shuffle = #nvvm.shfl_kind<bfly>, swizzle = #nvgpu.swizzle<none>} {
  %x = amdgpu.raw_buffer_load boundsCheck(false) %m[%i] indexOffset(1) sgprOffset(%i) : memref<4xf32>, i32 -> f32
  amdgpu.raw_buffer_store boundsCheck(true) %x -> %m[%i] : f32 -> memref<4xf32>, i32
  %d = amdgpu.mfma 16x16x16 %a * %a + %c cbsz(1) abid(1) blgp(rotate_16_right) : vector<4xf16>, vector<4xf16>, vector<4xf32>
  return
}

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  %loop = transform.get_parent_op %root <op_name = "scf.for", nth_parent = 2> : (!transform.any_op) -> !transform.any_op
  transform.loop.unroll %loop factor = 3 : !transform.any_op
  %tiled:2 = "transform.structured.tile_using_for"(%root) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>, scalable_sizes = array<i1: false>, static_interchange = array<i64: 0>, static_sizes = array<i64: 4>}> : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
  transform.apply_patterns to %tiled#0 {
    transform.apply_patterns.vector.split_transfer_full_partial split_transfer_strategy = "memref-copy"
  } apply_cse : !transform.any_op
}
