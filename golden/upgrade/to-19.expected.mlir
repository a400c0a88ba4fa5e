// RUN: mlirtext rewrite %s -r upgrade --set llvm=19
// Written for LLVM 16.

func.func @f(%m: memref<6x4xf32>, %i: index, %x: f32) {
  %rows = vector.transfer_read %m[%i, %i], %x {permutation_map = affine_map<(d0, d1) -> (0, d1)>, in_bounds = [true, false]} : memref<6x4xf32>, vector<6x4xf32>
  %turned = vector.transfer_read %m[%i, %i], %x {permutation_map = affine_map<(d0, d1) -> (d1, d0)>} : memref<6x4xf32>, vector<4x6xf32>
  return
}
