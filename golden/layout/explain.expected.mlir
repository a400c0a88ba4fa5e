// RUN: mlirtext rewrite %s -r layout --explain

// Each layout is traced to the store.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @traced(%in: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1], order = [0, 1]>>, %out: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>) {
    %v = xegpu.load_nd %in[0, 0] <{layout = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1], order = [0, 1]>}> : !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1], order = [0, 1]>> -> vector<16x16xf32>
    %t = vector.transpose %v, [1, 0] {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : vector<16x16xf32> to vector<16x16xf32>
    xegpu.store_nd %t, %out[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    gpu.return
  }
}
