// RUN: mlirtext rewrite %s -r ../../docs/cookbook/init-tensor.rules -r ../../docs/cookbook/fill-ins-outs.rules

// CHECK-LABEL: func.func @zeros(
//  CHECK-SAME:     %[[N:[a-z0-9]+]]: index
//       CHECK:   %[[EMPTY:.+]] = tensor.empty(%[[N]])
//  CHECK-SAME:       : tensor<?x4xf32>
//  CHECK-NEXT:   linalg.fill {{.*}}ins(%{{.+}} : {{.*}}) outs(%[[EMPTY]]
//   CHECK-NOT:   tensor.empty
func.func @zeros(%n: index, %zero: f32) -> tensor<?x4xf32> {
  // %empty = tensor.empty() : tensor<8x4xf32>
  %empty = tensor.empty(%n) : tensor<?x4xf32>
  %full = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x4xf32>) -> tensor<?x4xf32>
  return %full : tensor<?x4xf32>
}
