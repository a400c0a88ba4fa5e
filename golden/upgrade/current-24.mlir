// RUN: mlirtext rewrite %s -r upgrade --set llvm=24
// Near misses: what the rules look for, in forms that LLVM 24 accepts. All of it stays, without a word.

memref.global @counter : memref<i32> alignment = 4 {tag}

func.func @memory(%n: index, %v: vector<4xf32>, %w: vector<4x4xf32>, %t: tensor<4xf32>) {
  %m = memref.alloc(%n) alignment = 64 {my.alignment = 8} : memref<?xf32>
  %a = memref.realloc %m(%n) : memref<?xf32> to memref<?xf32>
  %x = memref.load %m[%n] nontemporal(true) : memref<?xf32>
  %b = vector.load %m[%n] {tag} : memref<?xf32>, vector<4xf32>
  %c = bufferization.alloc_tensor() <{memory_space = 1 : i64}> : tensor<4xf32>
  %d = vector.extract_strided_slice %v offsets = [1], sizes = [2], strides = [1] : vector<4xf32> to vector<2xf32>
  %e = vector.insert_strided_slice %d, %v offsets = [2], strides = [1] : vector<2xf32> into vector<4xf32>
  %f:2 = vector.scan <add>, %w, %v reduction_dim = 1, inclusive = true : vector<4x4xf32>, vector<4xf32>
  %g = "arith.negf"(%x) {fastmath = #arith.fastmath<nsz>} : (f32) -> f32
  %h = "arith.addi"(%n, %n) <{overflowFlags = #arith.overflow<nsw>}> : (index, index) -> index
  %i = linalg.elementwise <exp> ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  %j = "gpu.thread_id"() <{dimension = #gpu.dim<x>}> : () -> index
  call @callee() <no_inline> {tag} : () -> ()
  return
}
func.func private @callee()

!a = !gpu.mma_matrix<16x16xf16, "AOp">
!b = !gpu.mma_matrix<16x16xf16, "BOp">
!c = !gpu.mma_matrix<16x16xf16, "COp">

func.func @gpu(%m: memref<16x16xf16>, %n: index, %b: !b, %c: !c) {
  %a = gpu.subgroup_mma_load_matrix %m[%n, %n] leadDimension 16 : memref<16x16xf16> -> !a
  %d = gpu.subgroup_mma_compute %a, %b, %c {tag} : !a, !b -> !c
  return
}

func.func @keywords(%t: tensor<4xf32>, %x: f32, %m: memref<4xf32>) {
  %a = tensor.pad %t nofold low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } {tag} : tensor<4xf32> to tensor<6xf32>
  %b = gpu.thread_id x upper_bound 4
  %c = bufferization.to_tensor %m restrict {tag} : memref<4xf32> to tensor<4xf32>
  %d = arith.negf %x {static_offsets = [0], static_sizes = [-1], static_strides = [1], upper_bound = 4 : index} : f32
  // CHECK: gpu.rotate %{{.*}}, {{.*}}, [[WIDTH]] : f32
  // CHECK: gpu.rotate %[[X]]
  return
}

func.func @indirect(%x: f32, %f: (f32) -> f32) {
  %a = call_indirect %f(%x) res_attrs = [{my.r}] {no_inline} : (f32) -> f32
  return
}
