// RUN: mlirtext rewrite %s -r shuffle
!shared = memref<8x8xf32, #gpu.address_space<workgroup>>
func.func @static(%buffer: !shared, %tile: tensor<2x4xf32>) -> tensor<4x2xf32> {
  // Exchange.
  %written = memref.subview %buffer[2, 4] [2, 4] [1, 1] : !shared to memref<2x4xf32, strided<[8, 1], offset: 20>, #gpu.address_space<workgroup>>
  bufferization.materialize_in_destination %tile in writable %written : (tensor<2x4xf32>, memref<2x4xf32, strided<[8, 1], offset: 20>, #gpu.address_space<workgroup>>) -> ()
  gpu.barrier
  %view = memref.subview %buffer[1, 0] [4, 2] [2, 7] : !shared to memref<4x2xf32, strided<[16, 7], offset: 8>, #gpu.address_space<workgroup>>
  %own = memref.alloc() : memref<4x2xf32>
  memref.copy %view, %own : memref<4x2xf32, strided<[16, 7], offset: 8>, #gpu.address_space<workgroup>> to memref<4x2xf32>
  gpu.barrier
  %r = bufferization.to_tensor %own restrict writable {note}
      : memref<4x2xf32> to tensor<4x2xf32> loc("kernel.py":3:1)
  return %r : tensor<4x2xf32>
}
func.func @dynamic(%buffer: memref<?x?xi8, strided<[?, 2], offset: 3>, 3>, %row: tensor<?xi8>, %n: index) {
  %written = memref.subview %buffer[0, 1] [1, %n] [1, 1] : memref<?x?xi8, strided<[?, 2], offset: 3>, 3> to memref<?xi8, strided<[2], offset: 5>, 3>
  bufferization.materialize_in_destination %row in writable %written : (tensor<?xi8>, memref<?xi8, strided<[2], offset: 5>, 3>) -> ()
  gpu.barrier
  %view = memref.subview %buffer[%n, 0] [%n, 1] [%n, 1] : memref<?x?xi8, strided<[?, 2], offset: 3>, 3> to memref<?x1xi8, strided<[?, 2], offset: ?>, 3>
  %own = memref.alloc(%n) : memref<?x1xi8>
  memref.copy %view, %own : memref<?x1xi8, strided<[?, 2], offset: ?>, 3> to memref<?x1xi8>
  gpu.barrier
  %r = bufferization.to_tensor %own restrict writable
      : memref<?x1xi8> to tensor<?x1xi8>
  return
}
func.func @generic(%buffer: memref<4x4xf32>, %row: tensor<4xf32>, %i: index, %j: index) -> tensor<f32> {
  %written = memref.subview %buffer[%i, 0] [1, 4] [1, 1] : memref<4x4xf32> to memref<4xf32, strided<[1], offset: ?>>
  bufferization.materialize_in_destination %row in writable %written : (tensor<4xf32>, memref<4xf32, strided<[1], offset: ?>>) -> ()
  gpu.barrier
  %view = memref.subview %buffer[2, %j] [1, 1] [1, 1] : memref<4x4xf32> to memref<f32, strided<[], offset: ?>>
  %own = memref.alloc() : memref<f32>
  memref.copy %view, %own : memref<f32, strided<[], offset: ?>> to memref<f32>
  gpu.barrier
  %r = bufferization.to_tensor %own restrict writable
      : memref<f32> to tensor<f32>
  return %r : tensor<f32>
}
