// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// Written for LLVM 17.

!barrier = !nvgpu.mbarrier.barrier<memorySpace = #gpu.address_space<workgroup>>
!descriptor = !nvgpu.tensormap.descriptor<tensor = memref<128xf32, 3>, swizzle = none, l2promo = none, oob = nan, interleave = none>

func.func @barriers(%n: index, %map: !descriptor, %buffer: memref<128xf32, 3>) {
  %barrier = nvgpu.mbarrier.create -> !barrier
  nvgpu.mbarrier.init %barrier, %n : !barrier
  %token = nvgpu.mbarrier.arrive %barrier : !barrier -> !nvgpu.mbarrier.token
  nvgpu.mbarrier.try_wait.parity %barrier, %n, %n : !barrier
  nvgpu.tma.async.load %map[%n], %barrier to %buffer : !descriptor, !barrier -> memref<128xf32, 3>
  return
}
