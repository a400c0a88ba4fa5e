// RUN: mlirtext rewrite %s -r layout

// As mlir-opt-22 prints it, with the function's name after its region.
"gpu.module"() <{sym_name = "kernels", targets = [#xevm.target<chip = "pvc">]}> ({
  "gpu.func"() <{function_type = (!xegpu.tensor_desc<16x16xf32>) -> ()}> ({
  ^bb0(%tile: !xegpu.tensor_desc<16x16xf32>):
    %v = "xegpu.load_nd"(%tile) <{const_offsets = array<i64: 0, 0>}> : (!xegpu.tensor_desc<16x16xf32>) -> vector<16x16xf32>
    %e = "math.exp"(%v) <{fastmath = #arith.fastmath<none>}> : (vector<16x16xf32>) -> vector<16x16xf32>
    "xegpu.store_nd"(%e, %tile) <{const_offsets = array<i64: 0, 0>}>
      : (vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32>) -> ()
    "gpu.return"() : () -> ()
  }) {sym_name = "generic"} : () -> ()
}) : () -> ()
