// RUN: mlirtext rewrite %s -r layout --set chip=pvc

// Unlike upstream: which aborts.
gpu.module @kernels {
  gpu.func @scaled(%out: !xegpu.tensor_desc<8x16xf32>) {
    %a = "my.make"() : () -> vector<8x64xf4E2M1FN>
    %b = "my.make"() : () -> vector<64x16xf4E2M1FN>
    %a_scale = "my.make"() : () -> vector<8x2xf8E8M0FNU>
    %b_scale = "my.make"() : () -> vector<2x16xf8E8M0FNU>
    %product = xegpu.dpas_mx %a, %b scale_a = %a_scale scale_b = %b_scale
      : (vector<8x64xf4E2M1FN>, vector<64x16xf4E2M1FN>, vector<8x2xf8E8M0FNU>, vector<2x16xf8E8M0FNU>) -> vector<8x16xf32>
    xegpu.store_nd %product, %out[0, 0] : vector<8x16xf32>, !xegpu.tensor_desc<8x16xf32>
    gpu.return
  }
}
