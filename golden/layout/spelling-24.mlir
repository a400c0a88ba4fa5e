// RUN: mlirtext rewrite %s -r layout --set spelling=24

// A scalar's layout is kept by a conversion that changes nothing.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @sum() {
    %v = "my.make"() : () -> vector<32xf32>
    %r = vector.reduction <add>, %v : vector<32xf32> into f32
    xegpu.alloc_nbarrier 1
    gpu.return
  }
}
