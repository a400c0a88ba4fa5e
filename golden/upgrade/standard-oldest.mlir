// RUN: mlirtext rewrite %s -r upgrade --set llvm=22

func @f(%a: memref<4xf32>, %i: index, %x: f32) {
  assume_alignment %a, 16 : memref<4xf32>
  %0 = log1p %x : f32
  %1 = tensor_from_elements %x : tensor<1xf32>
  return
}

// -----

func @decl(i32)

// -----

func.func @f() -> tensor<4xf32> {
  %0 = arith.constant opaque<"_", "0xDEADBEEF"> : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

func.func @f(%m: memref<?xf32>, %i: index, %p: f32) {
  %0 = vector.transfer_read %m[%i], %p {masked = [false]} : memref<?xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %o: tensor<4xf32>) -> tensor<4xf32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["window"]} ins(%a : tensor<4xf32>) outs(%o : tensor<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

llvm.func @f(%p: !llvm.ptr<i32> {llvm.byval}) attributes {llvm.emit_c_interface} {
  llvm.return
}

// -----

"module"() ({
  "func"() ({
    %seven = "std.constant"() {value = 7 : i32} : () -> i32
    "std.return"(%seven) : (i32) -> ()
  }) {sym_name = "seven", type = () -> i32} : () -> ()
}) : () -> ()

// -----

#same = affine_map<(i) -> (i)>

func.func @f(%x: f32, %n: i32) -> tensor<2xf32> {
  %y, %valid = gpu.shuffle %x, %n, %n xor : f32
  %t = tensor.from_elements %x, %y : f32
  %a, %b = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
      outs(%t, %t : tensor<2xf32>, tensor<2xf32>) {
  ^bb0(%p: f32, %q: f32):
    linalg.yield %q, %p : f32, f32
  } -> tensor<2xf32>, tensor<2xf32>
  return %a : tensor<2xf32>
}
