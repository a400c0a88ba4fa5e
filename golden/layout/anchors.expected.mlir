// RUN: mlirtext rewrite %s -r layout

// A load takes what the store asks for. Names and comments stay.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @copy(%in: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>, %out: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>) {
    xegpu.prefetch_nd %in[16, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>  // the next tile
    %v = xegpu.load_nd %in[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>> -> vector<16x16xf32>
    xegpu.store_nd %v, %out[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    gpu.return
  }
}

// -----

// Near miss for `store-nd`, `prefetch-nd`, `annotate-access`: an anchor that has lanes keeps them, as spelt.
#columns = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @preset(%in: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>>, %out: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>>) {
    xegpu.prefetch_nd %in[0, 0] <{layout = #columns}> : !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>>
    %v = xegpu.load_nd %in[0, 0] <{layout = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>}> : !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>> -> vector<16x16xf32>
    xegpu.store_nd %v, %out[0, 0] <{layout = #columns}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>>
    gpu.return
  }
}

// -----

// Near miss for `load-nd`, `load`: nothing asks a layout of these.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @unused(%memory: memref<64x64xf32>, %shared: !xegpu.mem_desc<16x16xf32>) {
    %in = xegpu.create_nd_tdesc %memory : memref<64x64xf32> -> !xegpu.tensor_desc<16x16xf32>
    %v = xegpu.load_nd %in[0, 0] : !xegpu.tensor_desc<16x16xf32> -> vector<16x16xf32>
    %w = xegpu.load_matrix %shared[0, 0] : !xegpu.mem_desc<16x16xf32> -> vector<16x16xf32>
    gpu.return
  }
}

// -----

// Offsets and masks have the value's lanes.
// Near miss for `scalar-access`.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @scattered(%flat: memref<64xf32>) {
    %offsets = vector.step {layout_result_0 = #xegpu.layout<lane_layout = [16], lane_data = [1]>} : vector<16xindex>
    %mask = arith.constant {layout_result_0 = #xegpu.layout<lane_layout = [16], lane_data = [1]>} dense<true> : vector<16xi1>
    %v = xegpu.load %flat[%offsets], %mask <{layout = #xegpu.layout<lane_layout = [16], lane_data = [1]>}> : memref<64xf32>, vector<16xindex>, vector<16xi1> -> vector<16xf32>
    xegpu.store %v, %flat[%offsets], %mask <{layout = #xegpu.layout<lane_layout = [16], lane_data = [1]>}> : vector<16xf32>, memref<64xf32>, vector<16xindex>, vector<16xi1>
    gpu.return
  }
}

// -----

// A lane loads one element at a time, so a consumer that wants pairs gets a conversion.
// Unlike upstream: whose reference build is older than this limit.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @pairs(%shared: !xegpu.mem_desc<8x32xf16>) {
    %v = xegpu.load_matrix %shared[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : !xegpu.mem_desc<8x32xf16> -> vector<8x32xf16>
    %converted = xegpu.convert_layout %v <{input_layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>, target_layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 2]>}> : vector<8x32xf16>
    xegpu.store_matrix %converted, %shared[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 2]>}>
      : vector<8x32xf16>, !xegpu.mem_desc<8x32xf16>
    gpu.return
  }
}

// -----

// Shared memory has its lanes on the last dim.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @matrix(%shared: !xegpu.mem_desc<16x16xf32>) {
    %v = xegpu.load_matrix %shared[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : !xegpu.mem_desc<16x16xf32> -> vector<16x16xf32>
    xegpu.store_matrix %v, %shared[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>, !xegpu.mem_desc<16x16xf32>
    gpu.return
  }
}

// -----

// Near miss for `store`: one element has no layout.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @scalar(%flat: memref<64xf32>, %x: f32, %at: index, %p: i1) {
    xegpu.store %x, %flat[%at], %p : f32, memref<64xf32>, index, i1
    gpu.return
  }
}

// -----

// A scattered prefetch spreads the layout that it is given.
// Near miss for `prefetch`: the second has none.
// Unlike upstream: which has no rule for it.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @prefetches(%flat: memref<64xf32>) {
    %near = vector.step {layout_result_0 = #xegpu.layout<lane_layout = [16], lane_data = [1]>} : vector<16xindex>
    xegpu.prefetch %flat[%near] <{layout = #xegpu.layout<lane_layout = [16], lane_data = [1]>}> : memref<64xf32>, vector<16xindex>
    %far = vector.step : vector<16xindex>
    xegpu.prefetch %flat[%far] : memref<64xf32>, vector<16xindex>
    gpu.return
  }
}

// -----

// B is packed down its columns.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @product(%a: !xegpu.tensor_desc<8x16xf16, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>, %b: !xegpu.tensor_desc<16x16xf16, #xegpu.layout<lane_layout = [1, 16], lane_data = [2, 1]>>, %c: !xegpu.tensor_desc<8x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>) {
    %left = xegpu.load_nd %a[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : !xegpu.tensor_desc<8x16xf16, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>> -> vector<8x16xf16>
    %right = xegpu.load_nd %b[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [2, 1]>}> : !xegpu.tensor_desc<16x16xf16, #xegpu.layout<lane_layout = [1, 16], lane_data = [2, 1]>> -> vector<16x16xf16>
    %product = xegpu.dpas %left, %right {layout_a = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>, layout_b = #xegpu.layout<lane_layout = [1, 16], lane_data = [2, 1]>, layout_cd = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : vector<8x16xf16>, vector<16x16xf16> -> vector<8x16xf32>
    xegpu.store_nd %product, %c[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<8x16xf32>, !xegpu.tensor_desc<8x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    gpu.return
  }
}

// -----

// Bytes are packed in A too.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @bytes(%a: !xegpu.tensor_desc<8x32xi8, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 2]>>, %b: !xegpu.tensor_desc<32x16xi8, #xegpu.layout<lane_layout = [1, 16], lane_data = [4, 1]>>, %c: !xegpu.tensor_desc<8x16xi32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>) {
    %left = xegpu.load_nd %a[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 2]>}> : !xegpu.tensor_desc<8x32xi8, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 2]>> -> vector<8x32xi8>
    %right = xegpu.load_nd %b[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [4, 1]>}> : !xegpu.tensor_desc<32x16xi8, #xegpu.layout<lane_layout = [1, 16], lane_data = [4, 1]>> -> vector<32x16xi8>
    %product = xegpu.dpas %left, %right {layout_a = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 2]>, layout_b = #xegpu.layout<lane_layout = [1, 16], lane_data = [4, 1]>, layout_cd = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : vector<8x32xi8>, vector<32x16xi8> -> vector<8x16xi32>
    xegpu.store_nd %product, %c[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<8x16xi32>, !xegpu.tensor_desc<8x16xi32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    gpu.return
  }
}

// -----

// Near miss for `dpas`, `annotate-product`: nothing asks a layout of the result.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @unused_product() {
    %a = "my.make"() : () -> vector<8x16xf16>
    %b = "my.make"() : () -> vector<16x16xf16>
    %product = xegpu.dpas %a, %b : vector<8x16xf16>, vector<16x16xf16> -> vector<8x16xf32>
    gpu.return
  }
}

// -----

// The layout of a load of several blocks has the rank of its descriptor.
// Unlike upstream: which gives the extract's source a layout of the wrong rank.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @blocks(%in: !xegpu.tensor_desc<16x16xf32, #xegpu.block_tdesc_attr<array_length = 2>, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>, %out: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>) {
    %both = xegpu.load_nd %in[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}>
      : !xegpu.tensor_desc<16x16xf32, #xegpu.block_tdesc_attr<array_length = 2>, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>> -> vector<2x16x16xf32>
    %v = vector.extract %both[1] {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : vector<16x16xf32> from vector<2x16x16xf32>
    xegpu.store_nd %v, %out[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    gpu.return
  }
}

// -----

// Near miss for `written-on-block-load`: the layout of a load that transposes does not describe its result.
// Unlike upstream: which converts from it.
#columns = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @transposing(%in: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>>, %out: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>) {
    %v = xegpu.load_nd %in[0, 0] <{layout = #columns, transpose = array<i64: 1, 0>}> : !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>> -> vector<16x16xf32>
    xegpu.store_nd %v, %out[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    gpu.return
  }
}

// -----

// Unlike upstream: 16 lanes cannot share 24 columns, so this is an error.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @uneven(%out: !xegpu.tensor_desc<8x24xf32>) {
    %v = arith.constant dense<1.0> : vector<8x24xf32>
    xegpu.store_nd %v, %out[0, 0] : vector<8x24xf32>, !xegpu.tensor_desc<8x24xf32>
    gpu.return
  }
}
