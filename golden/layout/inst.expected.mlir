// RUN: mlirtext rewrite %s -r layout --set kind=inst

// Each anchor gets the largest block that its instruction has.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @product(%a: !xegpu.tensor_desc<16x32xf16, #xegpu.layout<inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1]>>, %b: !xegpu.tensor_desc<32x32xf16, #xegpu.layout<inst_data = [16, 16], lane_layout = [1, 16], lane_data = [2, 1]>>, %c: !xegpu.tensor_desc<16x32xf32, #xegpu.layout<inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1]>>) {
    %left = xegpu.load_nd %a[0, 0] <{layout = #xegpu.layout<inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1]>}> : !xegpu.tensor_desc<16x32xf16, #xegpu.layout<inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1]>> -> vector<16x32xf16>
    %right = xegpu.load_nd %b[0, 0] <{layout = #xegpu.layout<inst_data = [16, 16], lane_layout = [1, 16], lane_data = [2, 1]>}> : !xegpu.tensor_desc<32x32xf16, #xegpu.layout<inst_data = [16, 16], lane_layout = [1, 16], lane_data = [2, 1]>> -> vector<32x32xf16>
    %product = xegpu.dpas %left, %right {layout_a = #xegpu.layout<inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1]>, layout_b = #xegpu.layout<inst_data = [16, 16], lane_layout = [1, 16], lane_data = [2, 1]>, layout_cd = #xegpu.layout<inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1]>} : vector<16x32xf16>, vector<32x32xf16> -> vector<16x32xf32>
    xegpu.store_nd %product, %c[0, 0] <{layout = #xegpu.layout<inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x32xf32>, !xegpu.tensor_desc<16x32xf32, #xegpu.layout<inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1]>>
    gpu.return
  }
}

// -----

// An anchor that has tiles alone gains lanes.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @completed(%out: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1]>>) {
    %v = arith.constant {layout_result_0 = #xegpu.layout<inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1]>} dense<1.0> : vector<16x16xf32>
    xegpu.store_nd %v, %out[0, 0] <{layout = #xegpu.layout<inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1]>>
    gpu.return
  }
}

// -----

// So does a conversion.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @conversion(%out: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1]>>) {
    %v = "my.make"() {layout_result_0 = #xegpu.layout<inst_data = [16, 16], lane_layout = [1, 16], lane_data = [1, 1]>} : () -> vector<16x16xf32>
    %w = xegpu.convert_layout %v <{input_layout = #xegpu.layout<inst_data = [16, 16], lane_layout = [1, 16], lane_data = [1, 1]>, target_layout = #xegpu.layout<inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>
    xegpu.store_nd %w, %out[0, 0] <{layout = #xegpu.layout<inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1]>>
    gpu.return
  }
}

// -----

// The split fill: each lane takes a run of 4, and the result is converted for its consumer.
// Unlike upstream: whose reference build is older than the fill.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @fill() {
    %v = "my.make"() {layout_result_0 = #xegpu.layout<inst_data = [1, 64], lane_layout = [1, 16], lane_data = [1, 4]>} : () -> vector<8x512xf32>
    %r = vector.shape_cast %v {layout_result_0 = #xegpu.layout<inst_data = [1, 2, 32], lane_layout = [1, 2, 8], lane_data = [1, 1, 4]>} : vector<8x512xf32> to vector<8x16x32xf32>
    %sink = xegpu.convert_layout %r <{input_layout = #xegpu.layout<inst_data = [1, 2, 32], lane_layout = [1, 2, 8], lane_data = [1, 1, 4]>, target_layout = #xegpu.layout<inst_data = [1, 2, 8], lane_layout = [1, 2, 8], lane_data = [1, 1, 1]>}> : vector<8x16x32xf32>
    gpu.return
  }
}

// -----

// Near miss for `layout-through-shape-cast`: even filled, a lane's piece would be two runs.
// Unlike upstream: whose reference build is older than the fill.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @refused() {
    %v = "my.make"() : () -> vector<8x128xf32>
    %r = vector.shape_cast %v {layout_result_0 = #xegpu.layout<inst_data = [1, 2, 2, 4], lane_layout = [1, 2, 2, 4], lane_data = [1, 1, 1, 1]>} : vector<8x128xf32> to vector<8x2x4x16xf32>
    %sink = xegpu.convert_layout %r <{input_layout = #xegpu.layout<inst_data = [1, 2, 2, 4], lane_layout = [1, 2, 2, 4], lane_data = [1, 1, 1, 1]>, target_layout = #xegpu.layout<inst_data = [1, 2, 2, 4], lane_layout = [1, 2, 2, 4], lane_data = [1, 1, 1, 1]>}> : vector<8x2x4x16xf32>
    gpu.return
  }
}

// -----

// A merge deals the lanes out from the right.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @merge() {
    %v = "my.make"() {layout_result_0 = #xegpu.layout<inst_data = [2, 8, 4], lane_layout = [1, 8, 2], lane_data = [1, 1, 2]>} : () -> vector<4x8x4xf32>
    %r = vector.shape_cast %v {layout_result_0 = #xegpu.layout<inst_data = [64], lane_layout = [16], lane_data = [2]>} : vector<4x8x4xf32> to vector<128xf32>
    %sink = xegpu.convert_layout %r <{input_layout = #xegpu.layout<inst_data = [64], lane_layout = [16], lane_data = [2]>, target_layout = #xegpu.layout<inst_data = [64], lane_layout = [16], lane_data = [2]>}> : vector<128xf32>
    gpu.return
  }
}

// -----

// Unlike upstream: which aborts, since a block of 16 bytes cannot hold 16 lanes of 2.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @bytes(%out: !xegpu.tensor_desc<8x32xi8>) {
    %v = arith.constant dense<1> : vector<8x32xi8>
    xegpu.store_nd %v, %out[0, 0] : vector<8x32xi8>, !xegpu.tensor_desc<8x32xi8>
    gpu.return
  }
}
