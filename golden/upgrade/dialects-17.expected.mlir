// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// Written for LLVM 17.

!barrier = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>>
!descriptor = !nvgpu.tensormap.descriptor<tensor = memref<128xf32, 3>, swizzle = none, l2promo = none, oob = nan, interleave = none>

func.func @barriers(%n: index, %map: !descriptor, %buffer: memref<128xf32, 3>) {
  %barrier = nvgpu.mbarrier.create -> !barrier
  %c0 = arith.constant 0 : index
  nvgpu.mbarrier.init %barrier[%c0], %n : !barrier
  %c0_1 = arith.constant 0 : index
  %token = nvgpu.mbarrier.arrive %barrier[%c0_1] : !barrier -> !nvgpu.mbarrier.token
  %parity_bit = arith.index_cast %n : index to i1
  %c0_2 = arith.constant 0 : index
  nvgpu.mbarrier.try_wait.parity %barrier[%c0_2], %parity_bit, %n : !barrier
  %c0_3 = arith.constant 0 : index
  nvgpu.tma.async.load %map[%n], %barrier[%c0_3] to %buffer : !descriptor, !barrier -> memref<128xf32, 3>
  return
}
