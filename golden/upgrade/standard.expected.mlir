// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// From before LLVM 15.

module {
  func.func private @sink(f32)

  func.func @sum(%m: memref<?xf32>, %t: tensor<?xf32>, %flag: i1) -> f32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0.0 : f32
    %f = constant @sink : (f32) -> ()
    %n = memref.dim %m, %c0 : memref<?xf32>
    %k = tensor.dim %t, %c0 : tensor<?xf32>
    %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %zero) -> (f32) {
      %x = memref.load %m[%i] : memref<?xf32>
      %y = "arith.mulf"(%x, %x) : (f32, f32) -> f32
      %is_less = arith.cmpf olt, %y, %sum : f32
      %z = arith.select %is_less, %y, %sum : f32
      func.call @sink(%z) : (f32) -> ()
      %next = arith.maximumf %z, %sum : f32
      scf.yield %next : f32
    }
    %v = vector.broadcast %total : f32 to vector<4xf32>
    cf.cond_br %flag, ^done(%total : f32), ^again
  ^again:
    %root = math.sqrt %total : f32
    cf.br ^done(%root : f32)
  ^done(%result: f32):
    return %result : f32
  }

  func.func @buffers(%a: memref<4xf32>, %t: tensor<4xf32>, %x: f32) -> tensor<6xf32> {
    %b = memref.alloc() : memref<4xf32>
    linalg.fill ins(%x : f32) outs(%b : memref<4xf32>)
    linalg.copy ins(%a : memref<4xf32>) outs(%b : memref<4xf32>)
    %loaded = bufferization.to_tensor %b : memref<4xf32> to tensor<4xf32>
    %filled = linalg.fill {tag} ins(%x : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
    %padded = tensor.pad %filled low[1] high[1] {
    ^bb0(%i: index):
      tensor.yield %x : f32
    } : tensor<4xf32> to tensor<6xf32>
    return %padded : tensor<6xf32>
  }
}

llvm.func @positions(%s: !llvm.struct<(i32, array<2 x f32>)>, %v: vector<2xf32>) {
  %x = llvm.extractvalue %s[1, 0] : !llvm.struct<(i32, array<2 x f32>)>
  %t = llvm.insertvalue %x, %s[1, 1] : !llvm.struct<(i32, array<2 x f32>)>
  %w = llvm.shufflevector %v, %v [1, 0] : vector<2xf32>
  llvm.return
}

// -----

#same = affine_map<(i) -> (i)>
func.func @swap(%t: tensor<4xf32>) {
  %r:2 = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
      outs(%t, %t : tensor<4xf32>, tensor<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    linalg.yield %b, %a : f32, f32
  } -> (tensor<4xf32>, tensor<4xf32>)
  return
}
