// RUN: mlirtext rewrite %s -r layout --set chip=cri --set kind=inst

// A scale's layout follows from its matrix's.
// Near miss for `dpas-mx-needs-cri`.
gpu.module @kernels {
  gpu.func @scaled(%out: !xegpu.tensor_desc<8x16xf32, #xegpu.layout<inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1]>>) {
    %a = "my.make"() {layout_result_0 = #xegpu.layout<inst_data = [8, 64], lane_layout = [1, 16], lane_data = [1, 4]>} : () -> vector<8x64xf4E2M1FN>
    %b = "my.make"() {layout_result_0 = #xegpu.layout<inst_data = [64, 16], lane_layout = [1, 16], lane_data = [8, 1]>} : () -> vector<64x16xf4E2M1FN>
    %a_scale = "my.make"() {layout_result_0 = #xegpu.layout<inst_data = [8, 2], lane_layout = [8, 1], lane_data = [1, 1]>} : () -> vector<8x2xf8E8M0FNU>
    %b_scale = "my.make"() {layout_result_0 = #xegpu.layout<inst_data = [2, 16], lane_layout = [1, 16], lane_data = [1, 1]>} : () -> vector<2x16xf8E8M0FNU>
    %product = xegpu.dpas_mx %a, %b scale_a = %a_scale scale_b = %b_scale {layout_a = #xegpu.layout<inst_data = [8, 64], lane_layout = [1, 16], lane_data = [1, 4]>, layout_a_scale = #xegpu.layout<inst_data = [8, 2], lane_layout = [8, 1], lane_data = [1, 1]>, layout_b = #xegpu.layout<inst_data = [64, 16], lane_layout = [1, 16], lane_data = [8, 1]>, layout_b_scale = #xegpu.layout<inst_data = [2, 16], lane_layout = [1, 16], lane_data = [1, 1]>, layout_cd = #xegpu.layout<inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1]>}
      : (vector<8x64xf4E2M1FN>, vector<64x16xf4E2M1FN>, vector<8x2xf8E8M0FNU>, vector<2x16xf8E8M0FNU>) -> vector<8x16xf32>
    xegpu.store_nd %product, %out[0, 0] <{layout = #xegpu.layout<inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<8x16xf32>, !xegpu.tensor_desc<8x16xf32, #xegpu.layout<inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1]>>
    gpu.return
  }
}

// -----

// Near miss for `dpas-mx`: nothing asks a layout of the result.
gpu.module @kernels {
  gpu.func @unused() {
    %a = "my.make"() : () -> vector<8x64xf4E2M1FN>
    %b = "my.make"() : () -> vector<64x16xf4E2M1FN>
    %a_scale = "my.make"() : () -> vector<8x2xf8E8M0FNU>
    %b_scale = "my.make"() : () -> vector<2x16xf8E8M0FNU>
    %product = xegpu.dpas_mx %a, %b scale_a = %a_scale scale_b = %b_scale
      : (vector<8x64xf4E2M1FN>, vector<64x16xf4E2M1FN>, vector<8x2xf8E8M0FNU>, vector<2x16xf8E8M0FNU>) -> vector<8x16xf32>
    gpu.return
  }
}
