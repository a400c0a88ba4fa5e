// RUN: mlirtext rewrite %s -r ../../docs/cookbook/erase-op.rules -r ../../docs/cookbook/output-shape.rules

// CHECK: memref.assume_alignment %[[BUFFER:.+]], 16
// CHECK: memref.expand_shape %[[BUFFER]] {{\[}}[0, 1]] : memref<?xi8> into memref<?x2xi8>
func.func @views(%buffer: memref<?xi8>) {
  memref.assume_alignment %buffer, 16 : memref<?xi8>
  %pairs = memref.expand_shape %buffer [[0, 1]] : memref<?xi8> into memref<?x2xi8>
  %unknown = memref.expand_shape %buffer [[0, 1]] : memref<?xi8> into memref<?x?xi8>
  return
}
