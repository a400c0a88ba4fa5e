// RUN: mlirtext rewrite %s -r shuffle
!shared = memref<8x8xf32, #gpu.address_space<workgroup>>
func.func @static(%buffer: !shared, %tile: tensor<2x4xf32>) -> tensor<4x2xf32> {
  // Exchange.
  %r = iree_gpu.shuffle_tensor %tile[2, 4] [2, 4] [1, 1] to %buffer [1, 0] [4, 2] [2, 7] {note}
      : tensor<2x4xf32> -> !shared -> tensor<4x2xf32> loc("kernel.py":3:1)
  return %r : tensor<4x2xf32>
}
func.func @dynamic(%buffer: memref<?x?xi8, strided<[?, 2], offset: 3>, 3>, %row: tensor<?xi8>, %n: index) {
  %r = iree_gpu.shuffle_tensor %row[0, 1] [1, %n] [1, 1] to %buffer[%n, 0] [%n, 1] [%n, 1]
      : tensor<?xi8> -> memref<?x?xi8, strided<[?, 2], offset: 3>, 3> -> tensor<?x1xi8>
  return
}
func.func @generic(%buffer: memref<4x4xf32>, %row: tensor<4xf32>, %i: index, %j: index) -> tensor<f32> {
  %r = "iree_gpu.shuffle_tensor"(%row, %i, %buffer, %j) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 1, 1, 0, 0>,
      static_source_offsets = array<i64: -9223372036854775808, 0>, static_source_sizes = array<i64: 1, 4>,
      static_source_strides = array<i64: 1, 1>, static_result_offsets = array<i64: 2, -9223372036854775808>,
      static_result_sizes = array<i64: 1, 1>, static_result_strides = array<i64: 1, 1>}>
      : (tensor<4xf32>, index, memref<4x4xf32>, index) -> tensor<f32>
  return %r : tensor<f32>
}
