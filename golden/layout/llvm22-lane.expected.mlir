// RUN: mlirtext rewrite %s -r layout --set llvm=22

// A product has its layouts in a plain dictionary.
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

// The last use wins, and the conflict stays.
#columns = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @last_use(%in: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>>, %out: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>, %side: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>>) {
    %v = xegpu.load_nd %in[0, 0] <{layout = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>}> : !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>> -> vector<16x16xf32>
    xegpu.store_nd %v, %out[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    xegpu.store_nd %v, %side[0, 0] <{layout = #columns}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>>
    gpu.return
  }
}

// -----

// A moved descriptor keeps its type.
// Near miss for `descriptor-updated`: nothing asks a layout of the second.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @moved(%memory: memref<64x64xf32>) {
    %first = xegpu.create_nd_tdesc %memory[0, 0] : memref<64x64xf32> -> !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    %next = xegpu.update_nd_offset %first, [16, 0] : !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    xegpu.prefetch_nd %next <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    %spare = xegpu.create_nd_tdesc %memory[0, 0] : memref<64x64xf32> -> !xegpu.tensor_desc<16x16xf32>
    %unused = xegpu.update_nd_offset %spare, [16, 0] : !xegpu.tensor_desc<16x16xf32>
    gpu.return
  }
}

// -----

// A scattered descriptor's offsets have a lane each.
// Near miss for `scattered-descriptor`: nothing asks a layout of the spare one.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @scattered(%flat: memref<64xf32>) {
    %offsets = vector.step {layout_result_0 = #xegpu.layout<lane_layout = [16], lane_data = [1]>} : vector<16xindex>
    %mask = arith.constant {layout_result_0 = #xegpu.layout<lane_layout = [16], lane_data = [1]>} dense<true> : vector<16xi1>
    %d = xegpu.create_tdesc %flat, %offsets : memref<64xf32>, vector<16xindex> -> !xegpu.tensor_desc<16xf32, #xegpu.scatter_tdesc_attr<>, #xegpu.layout<lane_layout = [16], lane_data = [1]>>
    %v = xegpu.load %d, %mask <{layout = #xegpu.layout<lane_layout = [16], lane_data = [1]>}> : !xegpu.tensor_desc<16xf32, #xegpu.scatter_tdesc_attr<>, #xegpu.layout<lane_layout = [16], lane_data = [1]>>, vector<16xi1> -> vector<16xf32>
    xegpu.store %v, %d, %mask <{layout = #xegpu.layout<lane_layout = [16], lane_data = [1]>}> : vector<16xf32>, !xegpu.tensor_desc<16xf32, #xegpu.scatter_tdesc_attr<>, #xegpu.layout<lane_layout = [16], lane_data = [1]>>, vector<16xi1>
    %others = vector.step : vector<16xindex>
    %spare = xegpu.create_tdesc %flat, %others : memref<64xf32>, vector<16xindex> -> !xegpu.tensor_desc<16xf32, #xegpu.scatter_tdesc_attr<>>
    gpu.return
  }
}

// -----

// A reduction's result keeps its consumer's layout, and a transpose writes no order.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @reduce(%in: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>>, %out: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>) {
    %v = xegpu.load_nd %in[0, 0] <{layout = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>}> : !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>> -> vector<16x16xf32>
    %t = vector.transpose %v, [1, 0] {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : vector<16x16xf32> to vector<16x16xf32>
    %zero = arith.constant {layout_result_0 = #xegpu.slice<#xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>, dims = [0]>} dense<0.0> : vector<16xf32>
    %sums = vector.multi_reduction <add>, %t, %zero {layout_result_0 = #xegpu.slice<#xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>, dims = [0]>} [0] : vector<16x16xf32> to vector<16xf32>
    %row = vector.shape_cast %sums {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : vector<16xf32> to vector<1x16xf32>
    %all = vector.broadcast %row {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : vector<1x16xf32> to vector<16x16xf32>
    xegpu.store_nd %all, %out[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    gpu.return
  }
}

// -----

// A load's own layout goes to its descriptor, and its consumer's replaces it.
#columns = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @preset_load(%in: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>>, %out: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>) {
    %v = xegpu.load_nd %in[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>> -> vector<16x16xf32>
    xegpu.store_nd %v, %out[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    gpu.return
  }
}

// -----

// A gather of chunks has a lane for each row, even without a consumer.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @chunks(%flat: memref<64xf32>) {
    %offsets = vector.step {layout_result_0 = #xegpu.layout<lane_layout = [16], lane_data = [1]>} : vector<16xindex>
    %mask = arith.constant {layout_result_0 = #xegpu.layout<lane_layout = [16], lane_data = [1]>} dense<true> : vector<16xi1>
    %d = xegpu.create_tdesc %flat, %offsets
      : memref<64xf32>, vector<16xindex> -> !xegpu.tensor_desc<16x2xf32, #xegpu.scatter_tdesc_attr<chunk_size = 2>, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>>
    %v = xegpu.load %d, %mask
      : !xegpu.tensor_desc<16x2xf32, #xegpu.scatter_tdesc_attr<chunk_size = 2>, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>>, vector<16xi1> -> vector<16x2xf32>
    gpu.return
  }
}

// -----

// Offsets move a scattered descriptor.
// Unlike upstream: which gives them the descriptor's layout, of another rank.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @moved_offsets(%flat: memref<64xf32>) {
    %offsets = vector.step {layout_result_0 = #xegpu.layout<lane_layout = [16], lane_data = [1]>} : vector<16xindex>
    %mask = arith.constant {layout_result_0 = #xegpu.layout<lane_layout = [16], lane_data = [1]>} dense<true> : vector<16xi1>
    %d = xegpu.create_tdesc %flat, %offsets
      : memref<64xf32>, vector<16xindex> -> !xegpu.tensor_desc<16x2xf32, #xegpu.scatter_tdesc_attr<chunk_size = 2>, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>>
    %next = xegpu.update_offset %d, %offsets
      : !xegpu.tensor_desc<16x2xf32, #xegpu.scatter_tdesc_attr<chunk_size = 2>, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>>, vector<16xindex>
    %v = xegpu.load %next, %mask
      : !xegpu.tensor_desc<16x2xf32, #xegpu.scatter_tdesc_attr<chunk_size = 2>, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>>, vector<16xi1> -> vector<16x2xf32>
    gpu.return
  }
}

// -----

// A dim that a broadcast adds is sliced off.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @broadcast(%out: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>) {
    %row = arith.constant {layout_result_0 = #xegpu.slice<#xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>, dims = [0]>} dense<1.0> : vector<16xf32>
    %v = vector.broadcast %row {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : vector<16xf32> to vector<16x16xf32>
    xegpu.store_nd %v, %out[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    gpu.return
  }
}

// -----

// A conversion passes its consumer's layout on, whatever it says.
#columns = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>
#quarters = #xegpu.layout<lane_layout = [2, 8], lane_data = [1, 1]>
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @conversion(%in: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>, %out: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>) {
    %v = xegpu.load_nd %in[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>> -> vector<16x16xf32>
    %w = xegpu.convert_layout %v <{input_layout = #columns, target_layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>
    xegpu.store_nd %w, %out[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    gpu.return
  }
}

// -----

// Unlike upstream: which writes a type that it cannot read back.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @narrow(%out: !xegpu.tensor_desc<8x8xf32>) {
    %v = arith.constant {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} dense<1.0> : vector<8x8xf32>
    xegpu.store_nd %v, %out[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<8x8xf32>, !xegpu.tensor_desc<8x8xf32>
    gpu.return
  }
}
