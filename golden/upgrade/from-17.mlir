// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// Syntax of LLVM 17.

func.func @f(%t: tensor<4xf32>, %m: memref<?xf32>, %i: index, %x: f32) {
  %a = bufferization.copy_tensor %t, %t : tensor<4xf32>
  %b = "bufferization.copy_tensor"(%a, %t) {my.tag} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  "memref.assume_alignment"(%m) <{alignment = 16 : i32}> : (memref<?xf32>) -> ()
  %c = "vector.transfer_read"(%m, %i, %x) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>,
    permutation_map = affine_map<(i) -> (i)>}> : (memref<?xf32>, index, f32) -> vector<4xf32>
  return
}
