// RUN: mlirtext rewrite %s -r upgrade --set llvm=24
// Written for LLVM 22.

memref.global "private" constant @table : memref<2xf32> = dense<1.0> {alignment = 64 : i64}
memref.global @counter : memref<i32> {alignment = 4}

func.func @memory(%n: index, %v: vector<4xf32>, %k: vector<4xi1>, %at: vector<4xi32>) {
  %m = memref.alloc(%n) {alignment = 64 : i64, tag} : memref<?xf32>
  %a = memref.alloca() {alignment = 8} : memref<2xf32>
  %b = memref.realloc %m(%n) {alignment = 8} : memref<?xf32> to memref<?xf32>
  %x = memref.load %m[%n] {nontemporal = true} : memref<?xf32>
  memref.store %x, %m[%n] {nontemporal = true, alignment = 4 : i64} : memref<?xf32>
  %c = vector.load %m[%n] {alignment = 16, nontemporal = true} : memref<?xf32>, vector<4xf32>
  vector.maskedstore %m[%n], %k, %v {alignment = 16} : memref<?xf32>, vector<4xi1>, vector<4xf32>
  %d = vector.gather %m[%n] [%at], %k, %v {alignment = 4}
    : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %e = bufferization.alloc_tensor(%n) size_hint = %n {memory_space = 1 : i64, tag} : tensor<?xf32>
  return
}

func.func @values(%x: f32, %n: i32, %v: vector<4xf32>, %w: vector<4x4xf32>, %t: tensor<4xf32>) -> f32 {
  %a = vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  %b = vector.insert_strided_slice %a, %v {offsets = [2], strides = [1], tag} : vector<2xf32> into vector<4xf32>
  %c:2 = vector.scan <add>, %w, %v {inclusive = true, reduction_dim = 1 : i64} : vector<4x4xf32>, vector<4xf32>
  %d = math.isnan %x {fastmath = #arith.fastmath<nsz, ninf>} : f32
  %e = arith.addi %n, %n {overflowFlags = #arith.overflow<nsw>, tag} : i32
  %f = linalg.max ins(%t, %t : tensor<4xf32>, tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  %g = linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  %h = call @callee(%x) {no_inline, tag} : (f32) -> f32
  return %h : f32
}
func.func private @callee(f32) -> f32

!a = !gpu.mma_matrix<16x16xf16, "AOp">
!b = !gpu.mma_matrix<16x16xf16, "BOp">
!c = !gpu.mma_matrix<16x16xf16, "COp">

func.func @gpu(%m: memref<16x16xf16>, %n: index, %b: !b, %c: !c) {
  %a = gpu.subgroup_mma_load_matrix %m[%n, %n] {leadDimension = 16 : index, transpose} : memref<16x16xf16> -> !a
  %d = gpu.subgroup_mma_compute %a, %b, %c {a_transpose} : !a, !b -> !c
  gpu.subgroup_mma_store_matrix %d, %m[%n, %n] {leadDimension = 16 : index} : !c, memref<16x16xf16>
  "gpu.launch"(%n, %n, %n, %n, %n, %n) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
  ^bb0(%0: index, %1: index, %2: index, %3: index, %4: index, %5: index,
       %6: index, %7: index, %8: index, %9: index, %10: index, %11: index):
    %id = "gpu.thread_id"() <{dimension = #gpu<dim x>}> : () -> index
    gpu.terminator
  }) : (index, index, index, index, index, index) -> ()
  return
}

func.func @keywords(%t: tensor<4xf32>, %x: f32) {
  %a = tensor.pad %t low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } {nofold} : tensor<4xf32> to tensor<6xf32>
  %b = gpu.thread_id x {upper_bound = 4 : index}
  %c = gpu.subgroup_id {tag, upper_bound = 4 : index} : index
  return
}

func.func @call_attributes(%x: f32, %f: (f32) -> f32) {
  %a = func.call @callee(%x) {arg_attrs = [{my.a}], no_inline, res_attrs = [{my.r}], tag} : (f32) -> f32
  %b = call_indirect %f(%x) {res_attrs = [{my.r}]} : (f32) -> f32
  %c = func.call_indirect %f(%x) {arg_attrs = [{my.a}], res_attrs = [{my.r}], tag} : (f32) -> f32
  return
}
