// RUN: mlirtext rewrite %s -r layout --set spelling=24

// A scalar's layout is kept by a conversion that changes nothing.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @sum() {
    %v = "my.make"() {layout_result_0 = #xegpu.layout<lane_layout = [16], lane_data = [1]>} : () -> vector<32xf32>
    %reduced = vector.reduction <add>, %v {layout_result_0 = #xegpu.slice<#xegpu.layout<lane_layout = [16], lane_data = [1]>, dims = [0]>} : vector<32xf32> into f32
    %r = xegpu.convert_layout %reduced <{input_layout = #xegpu.slice<#xegpu.layout<lane_layout = [16], lane_data = [1]>, dims = [0]>, target_layout = #xegpu.slice<#xegpu.layout<lane_layout = [16], lane_data = [1]>, dims = [0]>}> : f32
    xegpu.alloc_nbarrier 1
    gpu.return
  }
}
