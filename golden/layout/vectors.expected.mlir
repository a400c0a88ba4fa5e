// RUN: mlirtext rewrite %s -r layout

// The lanes turn with the data.
#rows = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @transpose() {
    %v = "my.make"() {layout_result_0 = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1], order = [0, 1]>} : () -> vector<16x8xf32>
    %r = vector.transpose %v, [1, 0] {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : vector<16x8xf32> to vector<8x16xf32>
    %sink = xegpu.convert_layout %r <{input_layout = #rows, target_layout = #rows}> : vector<8x16xf32>
    gpu.return
  }
}

// -----

// The added dim is sliced off.
#rows = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @broadcast() {
    %v = "my.make"() {layout_result_0 = #xegpu.slice<#xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>, dims = [0]>} : () -> vector<16xf32>
    %r = vector.broadcast %v {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : vector<16xf32> to vector<8x16xf32>
    %sink = xegpu.convert_layout %r <{input_layout = #rows, target_layout = #rows}> : vector<8x16xf32>
    gpu.return
  }
}

// -----

// Near miss for `layout-through-broadcast`: a scalar has no layout.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @splat(%out: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>) {
    %x = arith.constant 1.0 : f32
    %v = vector.broadcast %x {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : f32 to vector<16x16xf32>
    xegpu.store_nd %v, %out[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    gpu.return
  }
}

// -----

// A dim of 1 is sliced off too.
#rows = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @unit_dim() {
    %v = "my.make"() {layout_result_0 = #xegpu.slice<#xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>, dims = [0]>} : () -> vector<16xf32>
    %r = vector.shape_cast %v {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : vector<16xf32> to vector<1x16xf32>
    %sink = xegpu.convert_layout %r <{input_layout = #rows, target_layout = #rows}> : vector<1x16xf32>
    gpu.return
  }
}

// -----

// A lane keeps its bits.
#rows = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @widen() {
    %v = "my.make"() {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 2]>} : () -> vector<8x32xi16>
    %r = vector.bitcast %v {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : vector<8x32xi16> to vector<8x16xi32>
    %sink = xegpu.convert_layout %r <{input_layout = #rows, target_layout = #rows}> : vector<8x16xi32>
    gpu.return
  }
}

// -----

// A lane needs a pair of elements from each operand's one.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @interleave() {
    %v = "my.make"() {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : () -> vector<8x16xf16>
    %r = vector.interleave %v, %v {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 2]>} : vector<8x16xf16> -> vector<8x32xf16>
    %sink = xegpu.convert_layout %r <{input_layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 2]>, target_layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 2]>}> : vector<8x32xf16>
    gpu.return
  }
}

// -----

// And the other way round.
// Unlike upstream: which leaves the unused result bare.
#rows = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @deinterleave() {
    %v = "my.make"() {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 2]>} : () -> vector<8x32xf16>
    %even, %odd = vector.deinterleave %v {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>, layout_result_1 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : vector<8x32xf16> -> vector<8x16xf16>
    %sink = xegpu.convert_layout %even <{input_layout = #rows, target_layout = #rows}> : vector<8x16xf16>
    gpu.return
  }
}

// -----

// The inserted part has only one element for each lane.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @insert_slice() {
    %part = "my.make"() {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : () -> vector<8x16xf32>
    %whole = "my.make"() {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : () -> vector<8x32xf32>
    %r = vector.insert_strided_slice %part, %whole {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>, offsets = [0, 16], strides = [1, 1]}
      : vector<8x16xf32> into vector<8x32xf32>
    %sink = xegpu.convert_layout %r <{input_layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>, target_layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 2]>}> : vector<8x32xf32>
    gpu.return
  }
}

// -----

// Unlike upstream: which gives the source a layout of the wrong rank.
#rows = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @extract() {
    %v = "my.make"() {layout_result_0 = #xegpu.layout<lane_layout = [1, 1, 16], lane_data = [1, 1, 1]>} : () -> vector<2x8x16xf32>
    %r = vector.extract %v[1] {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : vector<8x16xf32> from vector<2x8x16xf32>
    %sink = xegpu.convert_layout %r <{input_layout = #rows, target_layout = #rows}> : vector<8x16xf32>
    gpu.return
  }
}

// -----

// The source is what the consumer's layout is a slice of.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @column_sums() {
    %v = "my.make"() {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : () -> vector<16x16xf32>
    %zero = arith.constant {layout_result_0 = #xegpu.slice<#xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>, dims = [0]>} dense<0.0> : vector<16xf32>
    %r = vector.multi_reduction <add>, %v, %zero {layout_result_0 = #xegpu.slice<#xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>, dims = [0]>} [0] : vector<16x16xf32> to vector<16xf32>
    %sink = xegpu.convert_layout %r <{input_layout = #xegpu.slice<#xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>, dims = [0]>, target_layout = #xegpu.slice<#xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>, dims = [0]>}> : vector<16xf32>
    gpu.return
  }
}

// -----

// Near miss for `pin-scalar-reduction`: LLVM 22 reads this text, and could not read a conversion of the scalar.
// Unlike upstream: which converts it.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @sum() {
    %v = "my.make"() {layout_result_0 = #xegpu.layout<lane_layout = [16], lane_data = [1]>} : () -> vector<32xf32>
    %r = vector.reduction <add>, %v {layout_result_0 = #xegpu.slice<#xegpu.layout<lane_layout = [16], lane_data = [1]>, dims = [0]>} : vector<32xf32> into f32
    xegpu.alloc_nbarrier 1
    gpu.return
  }
}

// -----

// Near miss for `layout-through-reduction`, `pin-scalar-reduction`: 16 lanes cannot share 24 elements.
// Unlike upstream: which lays them out all the same.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @uneven_sum() {
    %v = "my.make"() : () -> vector<24xf32>
    %r = vector.reduction <add>, %v : vector<24xf32> into f32
    xegpu.alloc_nbarrier 1
    gpu.return
  }
}

// -----

// What may be a copy keeps its layout, though nothing asks for it.
// Near miss for `copy-forward`: a layout of another kind goes.
// Unlike upstream: whose reference build is older than the forward step.
#rows = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>
#tiles = #xegpu.layout<inst_data = [8, 16]>
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @stale() {
    xegpu.alloc_nbarrier 1
    %ones = arith.constant {layout_result_0 = #rows} dense<1.0> : vector<16x16xf32>
    %old = arith.constant dense<1.0> : vector<16x16xf32>
    %sum = arith.addf %ones, %old {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : vector<16x16xf32>
    gpu.return
  }
}

// -----

// Any other op passes its layout on.
// Near miss for `layout-through-any-op`, `annotate-any-op`, `annotate-nowhere`: but not to a scalar.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @elementwise(%out: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>, %n: index) {
    %v = arith.constant {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} dense<1.0> : vector<16x16xf32>
    %p = arith.cmpi eq, %n, %n : index
    %e = math.exp %v {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : vector<16x16xf32>
    %r = arith.select %p, %v, %e {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : vector<16x16xf32>
    xegpu.store_nd %r, %out[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    gpu.return
  }
}

// -----

// What nothing asks a layout of takes its operand's. The transpose needs its order spelt out, hence the copy.
// Unlike upstream: whose reference build is older than the forward step.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @forward(%out: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>) {
    %v = arith.constant {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} dense<1.0> : vector<16x16xf32>
    %copy = arith.constant {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1], order = [1, 0]>} dense<1.0> : vector<16x16xf32>
    xegpu.store_nd %v, %out[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    %e = math.exp %v {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : vector<16x16xf32>
    %t = vector.transpose %copy, [1, 0] {layout_result_0 = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1], order = [0, 1]>} : vector<16x16xf32> to vector<16x16xf32>
    %c = vector.shape_cast %v {layout_result_0 = #xegpu.layout<lane_layout = [1, 1, 16], lane_data = [1, 1, 1]>} : vector<16x16xf32> to vector<4x4x16xf32>
    gpu.return
  }
}

// -----

// Near miss for `layout-through-transpose`, `layout-through-bitcast`, `layout-through-interleave`,
// `layout-through-deinterleave`, `layout-through-insert-slice`, `layout-through-insert-and-extract`,
// `layout-through-multi-reduction`, `transpose-forward`, `shape-cast-forward`, `elementwise-forward`: no anchor
// reaches these.
// Unlike upstream: which fails on a vector argument that nothing asks a layout of.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @unreached(%v: vector<16x16xf32>, %row: vector<16xf32>) {
    xegpu.alloc_nbarrier 1
    %0 = vector.transpose %v, [1, 0] : vector<16x16xf32> to vector<16x16xf32>
    %1 = vector.bitcast %v : vector<16x16xf32> to vector<16x32xf16>
    %2 = vector.interleave %v, %v : vector<16x16xf32> -> vector<16x32xf32>
    %3, %4 = vector.deinterleave %v : vector<16x16xf32> -> vector<16x8xf32>
    %5 = vector.insert_strided_slice %v, %v {offsets = [0, 0], strides = [1, 1]} : vector<16x16xf32> into vector<16x16xf32>
    %6 = vector.insert %row, %v[0] : vector<16xf32> into vector<16x16xf32>
    %7 = vector.multi_reduction <add>, %v, %row [0] : vector<16x16xf32> to vector<16xf32>
    %8 = vector.shape_cast %v : vector<16x16xf32> to vector<256xf32>
    %9 = math.exp %v : vector<16x16xf32>
    gpu.return
  }
}

// -----

// This op has its dictionary last.
// Near miss for `annotate-cast`: the first gives no vector.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @casts(%out: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>, %x: i32) {
    %n = builtin.unrealized_conversion_cast %x : i32 to index
    %v = builtin.unrealized_conversion_cast %n : index to vector<16x16xf32> {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}
    xegpu.store_nd %v, %out[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    gpu.return
  }
}

// -----

// This op's declaration has its dictionary first.
// Near miss for `annotate-declared-op`: the first gives no vector.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @declared(%out: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>) {
    %n = ub.poison : index
    %v = ub.poison {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} <#ub.poison> : vector<16x16xf32>
    xegpu.store_nd %v, %out[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    gpu.return
  }
}

// -----

// Unlike upstream: where a second dictionary would go in this op cannot be known.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @foreign(%out: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>) {
    %v = my.fill {value = 1.0} with seed : vector<16x16xf32>
    xegpu.store_nd %v, %out[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    gpu.return
  }
}
