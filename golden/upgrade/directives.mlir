// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// Written for LLVM 16.

// CHECK-LABEL: func.func @f
//  CHECK-SAME:   (%[[M:.+]]: memref<6xf32>, %[[V:.+]]: vector<2x4xf32>)
//       CHECK:   %[[T:.+]] = bufferization.to_tensor %[[M]] : memref<6xf32>
//       CHECK:   tensor.expand_shape %[[T]] {{\[}}[0, 1]]
//  CHECK-SAME:     : tensor<6xf32> into tensor<2x3xf32>
//       CHECK:   %[[X:.+]] = vector.extract %[[V]][1, 2] : vector<2x4xf32>
//  CHECK-NEXT:   %[[Y:.+]] = arith.maxf %[[X]], %[[X]]
//  CHECK-NEXT:   vector.splat %[[Y]] : vector<4xf32>
func.func @f(%m: memref<6xf32>, %v: vector<2x4xf32>) {
  %t = bufferization.to_tensor %m : memref<6xf32>
  %e = tensor.expand_shape %t [[0, 1]] : tensor<6xf32> into tensor<2x3xf32>
  %x = vector.extract %v[1, 2] : vector<2x4xf32>
  %y = arith.maxf %x, %x : f32
  // %y = vector.extract %v[0, 0] : vector<2x4xf32>
  %s = vector.splat %y : vector<4xf32>
  return
}

// CHECK-LABEL: func.func @chain
//       CHECK:   spirv.AccessChain %{{.+}}[%[[I:.+]]] : !spirv.ptr<!spirv.array<4 x f32>, Function>, i32
//       CHECK:   spirv.GroupNonUniformIAdd "Subgroup" "Reduce" %[[I]] : i32
func.func @chain(%p: !spirv.ptr<!spirv.array<4 x f32>, Function>, %i: i32) {
  %0 = spirv.AccessChain %p[%i] : !spirv.ptr<!spirv.array<4 x f32>, Function>, i32
  %1 = spirv.GroupNonUniformIAdd "Subgroup" "Reduce" %i : i32
  return
}
