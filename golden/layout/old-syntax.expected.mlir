// RUN: mlirtext rewrite %s -r layout

// Only LLVM 22 reads offsets on the descriptor, and it reads the output too.
// Unlike upstream: whose reference build no longer reads this.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @product(%memory: memref<64x64xf32>, %a: vector<16x16xf16>, %b: vector<16x16xf16>) {
    %out = xegpu.create_nd_tdesc %memory[0, 0] : memref<64x64xf32> -> !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    %product = xegpu.dpas %a, %b {layout_a = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>, layout_b = #xegpu.layout<lane_layout = [1, 16], lane_data = [2, 1]>, layout_cd = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : vector<16x16xf16>, vector<16x16xf16> -> vector<16x16xf32>
    xegpu.store_nd %product, %out <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    gpu.return
  }
}
