// RUN: mlirtext rewrite %s -r layout

// Near miss for `no-chip`, `unknown-chip`, `no-chip-outside-functions`: a known chip, in any letter case.
gpu.module @kernels [#xevm.target<O = 3, chip = "BMG">] {
  gpu.func @known(%in: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>) {
    xegpu.prefetch_nd %in[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    gpu.return
  }
}

// -----

// Unlike upstream: no chip is an error.
gpu.module @kernels {
  gpu.func @absent(%in: !xegpu.tensor_desc<16x16xf32>) {
    xegpu.prefetch_nd %in[0, 0] : !xegpu.tensor_desc<16x16xf32>
    gpu.return
  }
}

// -----

// Unlike upstream: so is an unknown one.
gpu.module @kernels [#xevm.target<chip = "dg2">] {
  gpu.func @unknown(%in: !xegpu.tensor_desc<16x16xf32>) {
    xegpu.prefetch_nd %in[0, 0] : !xegpu.tensor_desc<16x16xf32>
    gpu.return
  }
}

// -----

// So is an op outside any function.
%in = "my.make"() : () -> !xegpu.tensor_desc<16x16xf32>
xegpu.prefetch_nd %in[0, 0] : !xegpu.tensor_desc<16x16xf32>

// -----

// Host code beside the xegpu.* kernels needs no chip, and gets no layouts.
// Unlike upstream: which fails on a vector argument that nothing asks a layout of.
func.func @host(%v: vector<32xf32>) -> f32 {
  %e = math.exp %v : vector<32xf32>
  %r = vector.reduction <add>, %e : vector<32xf32> into f32
  return %r : f32
}
