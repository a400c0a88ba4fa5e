// RUN: mlirtext rewrite %s -r layout --explain

// Each layout is traced to the store.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @traced(%in: !xegpu.tensor_desc<16x16xf32>, %out: !xegpu.tensor_desc<16x16xf32>) {
    %v = xegpu.load_nd %in[0, 0] : !xegpu.tensor_desc<16x16xf32> -> vector<16x16xf32>
    %t = vector.transpose %v, [1, 0] : vector<16x16xf32> to vector<16x16xf32>
    xegpu.store_nd %t, %out[0, 0] : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32>
    gpu.return
  }
}
