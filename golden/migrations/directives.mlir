// RUN: mlirtext rewrite %s -r ../../docs/cookbook/init-tensor.rules -r ../../docs/cookbook/fill-ins-outs.rules

// CHECK-LABEL: func.func @zeros(
//  CHECK-SAME:     %[[N:[a-z0-9]+]]: index
//       CHECK:   %[[EMPTY:.+]] = linalg.init_tensor [%[[N]], 4]
//  CHECK-SAME:       : tensor<?x4xf32>
//  CHECK-NEXT:   linalg.fill(%{{.+}}, %[[EMPTY]])
//   CHECK-NOT:   linalg.init_tensor
func.func @zeros(%n: index, %zero: f32) -> tensor<?x4xf32> {
  // %empty = linalg.init_tensor [8, 4] : tensor<8x4xf32>
  %empty = linalg.init_tensor [%n, 4] : tensor<?x4xf32>
  %full = linalg.fill(%zero, %empty) : f32, tensor<?x4xf32> -> tensor<?x4xf32>
  return %full : tensor<?x4xf32>
}
