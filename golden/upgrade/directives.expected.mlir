// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// Written for LLVM 16.

// CHECK-LABEL: func.func @f
//  CHECK-SAME:   (%[[M:.+]]: memref<6xf32>, %[[V:.+]]: vector<2x4xf32>)
//       CHECK:   %[[T:.+]] = bufferization.to_tensor %[[M]] : memref<6xf32> to tensor<6xf32>
//       CHECK:   tensor.expand_shape %[[T]] {{\[}}[0, 1]] output_shape [2, 3]
//  CHECK-SAME:     : tensor<6xf32> into tensor<2x3xf32>
//       CHECK:   %[[X:.+]] = vector.extract %[[V]][1, 2] : f32 from vector<2x4xf32>
//  CHECK-NEXT:   %[[Y:.+]] = arith.maximumf %[[X]], %[[X]]
//  CHECK-NEXT:   vector.broadcast %[[Y]] : f32 to vector<4xf32>
func.func @f(%m: memref<6xf32>, %v: vector<2x4xf32>) {
  %t = bufferization.to_tensor %m : memref<6xf32> to tensor<6xf32>
  %e = tensor.expand_shape %t [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
  %x = vector.extract %v[1, 2] : f32 from vector<2x4xf32>
  %y = arith.maximumf %x, %x : f32
  // %y = vector.extract %v[0, 0] : f32 from vector<2x4xf32>
  %s = vector.broadcast %y : f32 to vector<4xf32>
  return
}

// CHECK-LABEL: func.func @chain
//       CHECK:   spirv.AccessChain %{{.+}}[%[[I:.+]]] : !spirv.ptr<!spirv.array<4 x f32>, Function>, i32 -> !spirv.ptr<f32, Function>
//       CHECK:   spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %[[I]] : i32 -> i32
func.func @chain(%p: !spirv.ptr<!spirv.array<4 x f32>, Function>, %i: i32) {
  %0 = spirv.AccessChain %p[%i] : !spirv.ptr<!spirv.array<4 x f32>, Function>, i32 -> !spirv.ptr<f32, Function>
  %1 = spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %i : i32 -> i32
  return
}
