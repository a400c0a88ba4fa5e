// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// Written for LLVM 16.

func.func @vectors(%v: vector<2x4xf32>, %x: f32, %m: memref<8xf32>, %n: index, %t: tensor<?xf32>) {
  %a = "vector.extract"(%v) {position = [1]} : (vector<2x4xf32>) -> vector<4xf32>
  %b = "vector.insert"(%x, %v) {position = [1, 2], tag} : (f32, vector<2x4xf32>) -> vector<2x4xf32>
  %c = "vector.transpose"(%v) {transp = [1, 0]} : (vector<2x4xf32>) -> vector<4x2xf32>
  %d = "vector.transfer_read"(%m, %n, %x) {operand_segment_sizes = array<i32: 1, 1, 1, 0>,
    permutation_map = affine_map<(i) -> (0, i)>} : (memref<8xf32>, index, f32) -> vector<2x4xf32>
  %e = "vector.constant_mask"() {mask_dim_sizes = [1, 2]} : () -> vector<2x4xi1>
  %f = "vector.shuffle"(%a, %a) {mask = [0, 7]} : (vector<4xf32>, vector<4xf32>) -> vector<2xf32>
  %g = "vector.splat"(%x) : (f32) -> vector<4xf32>
  %h = "vector.extractelement"(%a, %n) : (vector<4xf32>, index) -> f32
  %i = "tensor.expand_shape"(%t) {reassociation = [[0, 1]]} : (tensor<?xf32>) -> tensor<?x4xf32>
  %j:2 = "affine.delinearize_index"(%n, %n, %n) : (index, index, index) -> (index, index)
  return
}

func.func @regions(%n: index, %x: f32, %t: tensor<8xf32>) {
  %a = "affine.for"(%n, %x) ({
  ^bb0(%i: index, %y: f32):
    "affine.yield"(%y) : (f32) -> ()
  }) {lower_bound = affine_map<() -> (0)>, step = 2 : index, upper_bound = affine_map<()[s] -> (s)>}
    : (index, f32) -> f32
  "scf.foreach_thread"(%n, %n) ({
  ^bb0(%i: index, %j: index):
    "scf.foreach_thread.perform_concurrently"() ({
    ^bb0:
    }) : () -> ()
  }) {operand_segment_sizes = array<i32: 2, 0>} : (index, index) -> ()
  "scf.parallel"(%n, %n, %n) ({
  ^bb0(%i: index):
    "scf.yield"() : () -> ()
  }) {operand_segment_sizes = array<i32: 1, 1, 1, 0>} : (index, index, index) -> ()
  %b = "linalg.map"(%t, %t) ({
  ^bb0(%in: f32):
    "linalg.yield"(%in) : (f32) -> ()
  }) : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
  return
}

module attributes {gpu.container_module} {
  "gpu.module"() ({
    gpu.func @kernel() kernel {
      gpu.return
    }
    "gpu.module_end"() : () -> ()
  }) {sym_name = "kernels"} : () -> ()
  func.func @launch(%n: index, %bytes: i32) {
    "gpu.launch_func"(%n, %n, %n, %n, %n, %n, %bytes)
      {kernel = @kernels::@kernel, operand_segment_sizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 1, 0>}
      : (index, index, index, index, index, index, i32) -> ()
    "gpu.launch"(%n, %n, %n, %n, %n, %n) ({
    ^bb0(%0: index, %1: index, %2: index, %3: index, %4: index, %5: index,
         %6: index, %7: index, %8: index, %9: index, %10: index, %11: index):
      gpu.terminator
    }) {operand_segment_sizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0>} : (index, index, index, index, index, index) -> ()
    return
  }
}
