// RUN: mlirtext rewrite %s -r upgrade --set llvm=24

llvm.func @flushing() attributes {denormal_fp_math = "preserve-sign"}

func.func @f(%t: tensor<64xf32>, %i: index, %at: vector<4xindex>, %mask: vector<4xi1>, %v: vector<4xf32>, %x: f32) {
  %bits = arith.constant dense<"0x01"> : tensor<4xi1>
  %0 = vector.mask %mask {
    vector.gather %t[%i] [%at], %mask, %v : tensor<64xf32>, vector<4xindex>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  } : vector<4xi1> -> vector<4xf32>
  %1 = vector.contract {indexing_maps = [affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> ()>],
    iterator_types = ["reduction", "reduction"]} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  "rocdl.sched.barrier"() <{mask = 1 : i32}> : () -> ()
  return
}

// -----

func.func @f(%p: !llvm.ptr) -> vector<16x16xf32> {
  %data = arith.constant opaque<"my", "0x01020304"> : tensor<4xi8>
  omp.teams reduction(@add -> %p : !llvm.ptr) {
    omp.terminator
  }
  %z = "my.zero"() : () -> vector<16x16xf32>
  return %z : vector<16x16xf32>
}

// -----

func.func @f(%p: !llvm.ptr, %x: f32, %t: tensor<4xf32>) {
  omp.reduction %x, %p : f32, !llvm.ptr
  %0 = sparse_tensor.pointers %t : tensor<4xf32> to memref<?xindex>
  %1 = "std.constant"() : () -> i32
  "my.op"() {kind = #mesh<faces 3>, mesh_axes = [0], thread_local_} : () -> ()
  return
}
