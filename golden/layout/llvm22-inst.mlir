// RUN: mlirtext rewrite %s -r layout --set llvm=22 --set kind=inst

// Tiles come without lanes.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @product(%a: !xegpu.tensor_desc<16x32xf16>, %b: !xegpu.tensor_desc<32x32xf16>, %c: !xegpu.tensor_desc<16x32xf32>) {
    %left = xegpu.load_nd %a[0, 0] : !xegpu.tensor_desc<16x32xf16> -> vector<16x32xf16>
    %right = xegpu.load_nd %b[0, 0] : !xegpu.tensor_desc<32x32xf16> -> vector<32x32xf16>
    %product = xegpu.dpas %left, %right : vector<16x32xf16>, vector<32x32xf16> -> vector<16x32xf32>
    xegpu.store_nd %product, %c[0, 0] : vector<16x32xf32>, !xegpu.tensor_desc<16x32xf32>
    gpu.return
  }
}

// -----

// Offsets and masks have lanes in every kind.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @scattered(%flat: memref<64xf32>) {
    %offsets = vector.step : vector<16xindex>
    %mask = arith.constant dense<true> : vector<16xi1>
    %v = xegpu.load %flat[%offsets], %mask : memref<64xf32>, vector<16xindex>, vector<16xi1> -> vector<16xf32>
    xegpu.store %v, %flat[%offsets], %mask : vector<16xf32>, memref<64xf32>, vector<16xindex>, vector<16xi1>
    gpu.return
  }
}
