// RUN: mlirtext rewrite %s -r layout --set llvm=22 --set kind=inst

// Tiles come without lanes.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @product(%a: !xegpu.tensor_desc<16x32xf16, #xegpu.layout<inst_data = [8, 16]>>, %b: !xegpu.tensor_desc<32x32xf16, #xegpu.layout<inst_data = [16, 16]>>, %c: !xegpu.tensor_desc<16x32xf32, #xegpu.layout<inst_data = [8, 16]>>) {
    %left = xegpu.load_nd %a[0, 0] <{layout = #xegpu.layout<inst_data = [8, 16]>}> : !xegpu.tensor_desc<16x32xf16, #xegpu.layout<inst_data = [8, 16]>> -> vector<16x32xf16>
    %right = xegpu.load_nd %b[0, 0] <{layout = #xegpu.layout<inst_data = [16, 16]>}> : !xegpu.tensor_desc<32x32xf16, #xegpu.layout<inst_data = [16, 16]>> -> vector<32x32xf16>
    %product = xegpu.dpas %left, %right {layout_a = #xegpu.layout<inst_data = [8, 16]>, layout_b = #xegpu.layout<inst_data = [16, 16]>, layout_cd = #xegpu.layout<inst_data = [8, 16]>} : vector<16x32xf16>, vector<32x32xf16> -> vector<16x32xf32>
    xegpu.store_nd %product, %c[0, 0] <{layout = #xegpu.layout<inst_data = [8, 16]>}> : vector<16x32xf32>, !xegpu.tensor_desc<16x32xf32, #xegpu.layout<inst_data = [8, 16]>>
    gpu.return
  }
}

// -----

// Offsets and masks have lanes in every kind.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @scattered(%flat: memref<64xf32>) {
    %offsets = vector.step {layout_result_0 = #xegpu.layout<lane_layout = [16], lane_data = [1]>} : vector<16xindex>
    %mask = arith.constant {layout_result_0 = #xegpu.layout<lane_layout = [16], lane_data = [1]>} dense<true> : vector<16xi1>
    %v = xegpu.load %flat[%offsets], %mask <{layout = #xegpu.layout<inst_data = [16]>}> : memref<64xf32>, vector<16xindex>, vector<16xi1> -> vector<16xf32>
    xegpu.store %v, %flat[%offsets], %mask <{layout = #xegpu.layout<inst_data = [16]>}> : vector<16xf32>, memref<64xf32>, vector<16xindex>, vector<16xi1>
    gpu.return
  }
}
