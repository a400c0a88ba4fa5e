// RUN: mlirtext rewrite %s -r layout --set conflicts=keep

// The second store disagrees with its value, and is left so.
#columns = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @kept(%in: !xegpu.tensor_desc<16x16xf32>, %out: !xegpu.tensor_desc<16x16xf32>, %side: !xegpu.tensor_desc<16x16xf32>) {
    %v = xegpu.load_nd %in[0, 0] : !xegpu.tensor_desc<16x16xf32> -> vector<16x16xf32>
    xegpu.store_nd %v, %out[0, 0] : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32>
    xegpu.store_nd %v, %side[0, 0] <{layout = #columns}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32>
    gpu.return
  }
}
