// RUN: mlirtext rewrite %s -r layout --set conflicts=only --set kind=inst

// The layouts are taken as written, so no chip is needed.
// Near miss for `sink-conversion`: the op already has the larger tiles.
#large = #xegpu.layout<inst_data = [16, 16], lane_layout = [1, 16], lane_data = [1, 1]>
#small = #xegpu.layout<inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1]>
gpu.module @kernels {
  gpu.func @larger(%shared: !xegpu.mem_desc<16x16xf32>) {
    %v = "my.make"() {layout_result_0 = #small} : () -> vector<16x16xf32>
    %e = math.exp %v {layout_result_0 = #large} : vector<16x16xf32>
    xegpu.store_matrix %e, %shared[0, 0] <{layout = #large}> : vector<16x16xf32>, !xegpu.mem_desc<16x16xf32>
    gpu.return
  }
}

// -----

// An op is done in the larger tiles, before the conversion.
#large = #xegpu.layout<inst_data = [16, 16], lane_layout = [1, 16], lane_data = [1, 1]>
#small = #xegpu.layout<inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1]>
gpu.module @kernels {
  gpu.func @sunk(%shared: !xegpu.mem_desc<16x16xf32>) {
    %v = "my.make"() {layout_result_0 = #large} : () -> vector<16x16xf32>
    %e = math.exp %v {layout_result_0 = #small} : vector<16x16xf32>
    xegpu.store_matrix %e, %shared[0, 0] <{layout = #small}> : vector<16x16xf32>, !xegpu.mem_desc<16x16xf32>
    gpu.return
  }
}

// -----

// Near miss for `written-on-any-op`, `written-on-anchor`: what has no layout is in no conflict.
#small = #xegpu.layout<inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1]>
gpu.module @kernels {
  gpu.func @bare(%shared: !xegpu.mem_desc<16x16xf32>) {
    %v = "my.make"() : () -> vector<16x16xf32>
    xegpu.store_matrix %v, %shared[0, 0] <{layout = #small}> : vector<16x16xf32>, !xegpu.mem_desc<16x16xf32>
    %w = xegpu.load_matrix %shared[0, 0] : !xegpu.mem_desc<16x16xf32> -> vector<16x16xf32>
    xegpu.store_matrix %w, %shared[0, 0] <{layout = #small}> : vector<16x16xf32>, !xegpu.mem_desc<16x16xf32>
    gpu.return
  }
}

// -----

// No conversion can start from a layout that does not fit.
#small = #xegpu.layout<inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1]>
gpu.module @kernels {
  gpu.func @uneven(%shared: !xegpu.mem_desc<16x16xf32>) {
    %v = "my.make"() {layout_result_0 = #xegpu.layout<inst_data = [32, 16]>} : () -> vector<16x16xf32>
    xegpu.store_matrix %v, %shared[0, 0] <{layout = #small}> : vector<16x16xf32>, !xegpu.mem_desc<16x16xf32>
    gpu.return
  }
}
