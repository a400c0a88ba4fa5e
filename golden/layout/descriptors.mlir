// RUN: mlirtext rewrite %s -r layout

// An alias is written out where the type changes, and stays where it does not.
// Near miss for `descriptor-argument`, `descriptor-created`: nothing asks a layout of the spare ones.
// Unlike upstream: which fails on an argument that nothing uses.
!tile = !xegpu.tensor_desc<16x16xf32>
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  func.func @aliased(%memory: memref<64x64xf32>, %given: !tile, %spare: !tile) -> !tile {
    %made = xegpu.create_nd_tdesc %memory : memref<64x64xf32> -> !tile
    %unused = xegpu.create_nd_tdesc %memory : memref<64x64xf32> -> !tile
    %v = xegpu.load_nd %given[0, 0] : !tile -> vector<16x16xf32>
    xegpu.store_nd %v, %made[0, 0] : vector<16x16xf32>, !tile
    return %made : !tile
  }
}

// -----

// Descriptors that a branch joins have one type, though only one of them is used.
// Unlike upstream: which leaves the types mismatched.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @joined(%memory: memref<64x64xf32>, %p: i1) {
    %a = xegpu.create_nd_tdesc %memory : memref<64x64xf32> -> !xegpu.tensor_desc<16x16xf32>
    %b = xegpu.create_nd_tdesc %memory : memref<64x64xf32> -> !xegpu.tensor_desc<16x16xf32>
    xegpu.prefetch_nd %a[0, 0] : !xegpu.tensor_desc<16x16xf32>
    %either = scf.if %p -> (!xegpu.tensor_desc<16x16xf32>) {
      scf.yield %a : !xegpu.tensor_desc<16x16xf32>
    } else {
      scf.yield %b : !xegpu.tensor_desc<16x16xf32>
    }
    gpu.return
  }
}

// -----

// Unlike upstream: one of them comes from an unknown op, so all keep their type.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @foreign(%memory: memref<64x64xf32>, %p: i1) {
    %a = xegpu.create_nd_tdesc %memory : memref<64x64xf32> -> !xegpu.tensor_desc<16x16xf32>
    %b = "my.make"() : () -> !xegpu.tensor_desc<16x16xf32>
    %either = scf.if %p -> (!xegpu.tensor_desc<16x16xf32>) {
      scf.yield %a : !xegpu.tensor_desc<16x16xf32>
    } else {
      scf.yield %b : !xegpu.tensor_desc<16x16xf32>
    }
    xegpu.prefetch_nd %either[0, 0] : !xegpu.tensor_desc<16x16xf32>
    gpu.return
  }
}

// -----

// Near miss for `annotate-types`: a caller relies on this signature.
// Unlike upstream: which leaves the call mismatched.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  func.func @callee(%in: !xegpu.tensor_desc<16x16xf32>) {
    xegpu.prefetch_nd %in[0, 0] : !xegpu.tensor_desc<16x16xf32>
    return
  }
  func.func @caller(%memory: memref<64x64xf32>) {
    %d = xegpu.create_nd_tdesc %memory : memref<64x64xf32> -> !xegpu.tensor_desc<16x16xf32>
    xegpu.prefetch_nd %d[0, 0] : !xegpu.tensor_desc<16x16xf32>
    call @callee(%d) : (!xegpu.tensor_desc<16x16xf32>) -> ()
    return
  }
}

// -----

// Unlike upstream: one mention is exempt, so none changes.
gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @skipped(%memory: memref<64x64xf32>) {
    %d = xegpu.create_nd_tdesc %memory : memref<64x64xf32> -> !xegpu.tensor_desc<16x16xf32>
    xegpu.prefetch_nd %d[0, 0] : !xegpu.tensor_desc<16x16xf32>
    // mlirtext: skip
    xegpu.prefetch_nd %d[16, 0] : !xegpu.tensor_desc<16x16xf32>
    gpu.return
  }
}
