// RUN: mlirtext rewrite %s -r layout --set kind=subgroup

// Eight subgroups, and A and B keep K whole.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @product(%a: !xegpu.tensor_desc<64x32xf16, #xegpu.layout<sg_layout = [2, 4], sg_data = [32, 32]>>, %b: !xegpu.tensor_desc<32x128xf16, #xegpu.layout<sg_layout = [2, 4], sg_data = [32, 32]>>, %c: !xegpu.tensor_desc<64x128xf32, #xegpu.layout<sg_layout = [2, 4], sg_data = [32, 32]>>) kernel
      attributes {known_block_size = array<i32: 128, 1, 1>} {
    %left = xegpu.load_nd %a[0, 0] <{layout = #xegpu.layout<sg_layout = [2, 4], sg_data = [32, 32]>}> : !xegpu.tensor_desc<64x32xf16, #xegpu.layout<sg_layout = [2, 4], sg_data = [32, 32]>> -> vector<64x32xf16>
    %right = xegpu.load_nd %b[0, 0] <{layout = #xegpu.layout<sg_layout = [2, 4], sg_data = [32, 32]>}> : !xegpu.tensor_desc<32x128xf16, #xegpu.layout<sg_layout = [2, 4], sg_data = [32, 32]>> -> vector<32x128xf16>
    %product = xegpu.dpas %left, %right {layout_a = #xegpu.layout<sg_layout = [2, 4], sg_data = [32, 32]>, layout_b = #xegpu.layout<sg_layout = [2, 4], sg_data = [32, 32]>, layout_cd = #xegpu.layout<sg_layout = [2, 4], sg_data = [32, 32]>} : vector<64x32xf16>, vector<32x128xf16> -> vector<64x128xf32>
    xegpu.store_nd %product, %c[0, 0] <{layout = #xegpu.layout<sg_layout = [2, 4], sg_data = [32, 32]>}> : vector<64x128xf32>, !xegpu.tensor_desc<64x128xf32, #xegpu.layout<sg_layout = [2, 4], sg_data = [32, 32]>>
    gpu.return
  }
}

// -----

// Unlike upstream: whose reference build only warns that the number of subgroups is unknown.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @no_size(%out: !xegpu.tensor_desc<64x64xf32>) {
    %v = arith.constant dense<1.0> : vector<64x64xf32>
    xegpu.store_nd %v, %out[0, 0] : vector<64x64xf32>, !xegpu.tensor_desc<64x64xf32>
    gpu.return
  }
}

// -----

// Each subgroup has one run of the source.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @runs() {
    %v = "my.make"() {layout_result_0 = #xegpu.layout<sg_layout = [8], sg_data = [64]>} : () -> vector<512xf32>
    %r = vector.shape_cast %v {layout_result_0 = #xegpu.layout<sg_layout = [8, 1], sg_data = [2, 32]>} : vector<512xf32> to vector<16x32xf32>
    %sink = xegpu.convert_layout %r <{input_layout = #xegpu.layout<sg_layout = [8, 1], sg_data = [2, 32]>, target_layout = #xegpu.layout<sg_layout = [8, 1], sg_data = [2, 32]>}> : vector<16x32xf32>
    gpu.return
  }
}

// -----

// Unlike upstream: which would give these elements to other subgroups.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @interleaved() {
    %v = "my.make"() : () -> vector<512xf32>
    %r = vector.shape_cast %v {layout_result_0 = #xegpu.layout<sg_layout = [2, 4], sg_data = [8, 8]>} : vector<512xf32> to vector<16x32xf32>
    %sink = xegpu.convert_layout %r <{input_layout = #xegpu.layout<sg_layout = [2, 4], sg_data = [8, 8]>, target_layout = #xegpu.layout<sg_layout = [2, 4], sg_data = [8, 8]>}> : vector<16x32xf32>
    gpu.return
  }
}
