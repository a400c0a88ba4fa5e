// RUN: mlirtext rewrite %s -r layout

// A loop records what it starts with and what it gives.
// Near miss for `pin-unused-result`, `layout-stops-at-branch`.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @loop(%in: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>, %out: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>, %n: index, %end: index) {
    %v = xegpu.load_nd %in[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>> -> vector<16x16xf32>
    %r = scf.for %i = %n to %end step %n iter_args(%x = %v) -> (vector<16x16xf32>) {
      %e = math.exp %x {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : vector<16x16xf32>
      scf.yield %e : vector<16x16xf32>
    } {layout_operand_3 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>, layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}
    xegpu.store_nd %r, %out[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    gpu.return
  }
}

// -----

// Both regions yield what the store asks for.
// Near miss for `annotate-control-flow`: the second branch gives no vector.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @branch(%in: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>, %out: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>, %p: i1) {
    %r = scf.if %p -> (vector<16x16xf32>) {
      %v = xegpu.load_nd %in[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>> -> vector<16x16xf32>
      scf.yield %v : vector<16x16xf32>
    } else {
      %one = arith.constant {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} dense<1.0> : vector<16x16xf32>
      scf.yield %one : vector<16x16xf32>
    } {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}
    scf.if %p {
      xegpu.store_nd %r, %out[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    }
    gpu.return
  }
}

// -----

// Near miss for `while-passes-its-arguments`.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @repeat(%in: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>, %out: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>, %p: i1) {
    %v = xegpu.load_nd %in[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>> -> vector<16x16xf32>
    %r = scf.while (%x = %v) : (vector<16x16xf32>) -> vector<16x16xf32> {
      scf.condition(%p) %x : vector<16x16xf32>
    } do {
  ^bb0(%y: vector<16x16xf32>):
      %e = math.exp %y {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : vector<16x16xf32>
      scf.yield %e : vector<16x16xf32>
    } attributes {layout_operand_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>, layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}
    xegpu.store_nd %r, %out[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    gpu.return
  }
}

// -----

// Unlike upstream: whose reference build is older than this error.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @computed(%in: !xegpu.tensor_desc<16x16xf32>, %out: !xegpu.tensor_desc<16x16xf32>, %p: i1) {
    %v = xegpu.load_nd %in[0, 0] : !xegpu.tensor_desc<16x16xf32> -> vector<16x16xf32>
    %r = scf.while (%x = %v) : (vector<16x16xf32>) -> vector<16x16xf32> {
      %twice = arith.addf %x, %x : vector<16x16xf32>
      scf.condition(%p) %twice : vector<16x16xf32>
    } do {
  ^bb0(%y: vector<16x16xf32>):
      %e = math.exp %y : vector<16x16xf32>
      scf.yield %e : vector<16x16xf32>
    }
    xegpu.store_nd %r, %out[0, 0] : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32>
    gpu.return
  }
}

// -----

// A loop's result has the layout that the loop carries, and is converted for the last store.
// Unlike upstream: whose reference build lets the last use of the argument win.
#columns = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @carried(%in: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>>, %out: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>, %side: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>>, %n: index, %end: index) {
    %v = xegpu.load_nd %in[0, 0] <{layout = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>}> : !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>> -> vector<16x16xf32>
    %r = scf.for %i = %n to %end step %n iter_args(%x = %v) -> (vector<16x16xf32>) {
      %converted = xegpu.convert_layout %x <{input_layout = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>, target_layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>
      xegpu.store_nd %x, %side[0, 0] <{layout = #columns}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>>
      %e = math.exp %converted {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : vector<16x16xf32>
      %converted_1 = xegpu.convert_layout %e <{input_layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>, target_layout = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>}> : vector<16x16xf32>
      scf.yield %converted_1 : vector<16x16xf32>
    } {layout_operand_3 = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>, layout_result_0 = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>}
    %converted_2 = xegpu.convert_layout %r <{input_layout = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>, target_layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>
    xegpu.store_nd %converted_2, %out[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    gpu.return
  }
}

// -----

// A result that nothing uses keeps its layout in a conversion.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @unused(%in: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>, %out: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>, %n: index, %end: index) {
    %v = xegpu.load_nd %in[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>> -> vector<16x16xf32>
    %r = scf.for %i = %n to %end step %n iter_args(%x = %v) -> (vector<16x16xf32>) {
      xegpu.store_nd %x, %out[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
      scf.yield %x : vector<16x16xf32>
    } {layout_operand_3 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>, layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}
    %unused_result = xegpu.convert_layout %r <{input_layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>, target_layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>
    gpu.return
  }
}

// -----

// A switch has its dictionary before its types.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @switch(%in: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>, %out: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>, %n: index) {
    %v = xegpu.load_nd %in[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>> -> vector<16x16xf32>
    %r = scf.index_switch %n {layout_result_0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} -> vector<16x16xf32>
    default {
      scf.yield %v : vector<16x16xf32>
    }
    xegpu.store_nd %r, %out[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    gpu.return
  }
}

// -----

// Unlike upstream: layouts stop at a branch.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @blocks(%out: !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>) {
    %v = arith.constant dense<1.0> : vector<16x16xf32>
    cf.br ^next(%v : vector<16x16xf32>)
  ^next(%x: vector<16x16xf32>):
    xegpu.store_nd %x, %out[0, 0] <{layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
    gpu.return
  }
}
