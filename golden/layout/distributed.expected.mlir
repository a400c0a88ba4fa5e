// RUN: mlirtext rewrite %s -r layout

// Each lane loads 8 of the tile's 128 elements, so the whole function stays, its prefetch included.
// Unlike upstream: which is never run on such code.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @share(%in: !xegpu.tensor_desc<8x16xf32>) {
    %v = xegpu.load_nd %in[0, 0] : !xegpu.tensor_desc<8x16xf32> -> vector<8xf32>
    xegpu.prefetch_nd %in[8, 0] : !xegpu.tensor_desc<8x16xf32>
    gpu.return
  }
}

// -----

// Near miss for `already-distributed`: a vector of one dim with an element for each lane.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @whole(%out: memref<16xf32>) {
    %v = arith.constant {layout_result_0 = #xegpu.layout<lane_layout = [16], lane_data = [1]>} dense<1.0> : vector<16xf32>
    %offsets = vector.step {layout_result_0 = #xegpu.layout<lane_layout = [16], lane_data = [1]>} : vector<16xindex>
    %mask = arith.constant {layout_result_0 = #xegpu.layout<lane_layout = [16], lane_data = [1]>} dense<true> : vector<16xi1>
    xegpu.store %v, %out[%offsets], %mask <{layout = #xegpu.layout<lane_layout = [16], lane_data = [1]>}> : vector<16xf32>, memref<16xf32>, vector<16xindex>, vector<16xi1>
    gpu.return
  }
}
