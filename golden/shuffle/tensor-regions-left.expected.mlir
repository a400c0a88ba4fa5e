// RUN: mlirtext rewrite %s -r shuffle
func.func @no_barrier_for_these(%t: tensor<2xf32>, %v: vector<2xf32>, %i: index) {
  %0 = iree_gpu.barrier_region ins(%t, %v : tensor<2xf32>, vector<2xf32>) {
  ^bb0(%x: tensor<2xf32>, %y: vector<2xf32>):
    iree_gpu.yield %x : tensor<2xf32>
  } : tensor<2xf32>
  %1 = iree_gpu.barrier_region ins(%t : tensor<2xf32>) {
  ^bb0(%x: tensor<2xf32>):
    iree_gpu.yield %i : index
  } : index
  return
}
