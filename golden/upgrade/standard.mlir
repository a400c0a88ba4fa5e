// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// From before LLVM 15.

module {
  func private @sink(f32)

  func @sum(%m: memref<?xf32>, %t: tensor<?xf32>, %flag: i1) -> f32 {
    %c0 = constant 0 : index
    %c1 = std.constant 1 : index
    %zero = constant 0.0 : f32
    %f = constant @sink : (f32) -> ()
    %n = dim %m, %c0 : memref<?xf32>
    %k = memref.dim %t, %c0 : tensor<?xf32>
    %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %zero) -> (f32) {
      %x = load %m[%i] : memref<?xf32>
      %y = "std.mulf"(%x, %x) : (f32, f32) -> f32
      %is_less = cmpf olt, %y, %sum : f32
      %z = select %is_less, %y, %sum : f32
      call @sink(%z) : (f32) -> ()
      %next = maxf %z, %sum : f32
      scf.yield %next : f32
    }
    %v = splat %total : vector<4xf32>
    cond_br %flag, ^done(%total : f32), ^again
  ^again:
    %root = sqrt %total : f32
    br ^done(%root : f32)
  ^done(%result: f32):
    return %result : f32
  }

  builtin.func @buffers(%a: memref<4xf32>, %t: tensor<4xf32>, %x: f32) -> tensor<6xf32> {
    %b = alloc() : memref<4xf32>
    linalg.fill(%b, %x) : memref<4xf32>, f32
    linalg.copy(%a, %b) : memref<4xf32>, memref<4xf32>
    %loaded = memref.tensor_load %b : memref<4xf32>
    %filled = linalg.fill(%x, %t) {tag} : f32, tensor<4xf32> -> tensor<4xf32>
    %padded = linalg.pad_tensor %filled low[1] high[1] {
    ^bb0(%i: index):
      linalg.yield %x : f32
    } : tensor<4xf32> to tensor<6xf32>
    return %padded : tensor<6xf32>
  }
}

llvm.func @positions(%s: !llvm.struct<(i32, array<2 x f32>)>, %v: vector<2xf32>) {
  %x = llvm.extractvalue %s[1 : i32, 0 : i32] : !llvm.struct<(i32, array<2 x f32>)>
  %t = llvm.insertvalue %x, %s[1 : index, 1 : index] : !llvm.struct<(i32, array<2 x f32>)>
  %w = llvm.shufflevector %v, %v [1 : i32, 0 : i32] : vector<2xf32>, vector<2xf32>
  llvm.return
}

// -----

#same = affine_map<(i) -> (i)>
func @swap(%t: tensor<4xf32>) {
  %r:2 = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
      outs(%t, %t : tensor<4xf32>, tensor<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    linalg.yield %b, %a : f32, f32
  } -> tensor<4xf32>, tensor<4xf32>
  return
}
