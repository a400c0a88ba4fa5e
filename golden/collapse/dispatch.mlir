// RUN: mlirtext rewrite %s -r collapse --explain

#all = affine_map<(i, j, k) -> (i, j, k)>
#rows = affine_map<(i, j, k) -> (i, j)>

func.func @two_regions(%a: tensor<?x3x4xf32>, %n: index) -> tensor<?x3xf32> {
  %negated = flow.dispatch.region -> (tensor<?x3x4xf32>{%n}) {
    %empty = tensor.empty(%n) : tensor<?x3x4xf32>
    %0 = linalg.map { arith.negf } ins(%a : tensor<?x3x4xf32>) outs(%empty : tensor<?x3x4xf32>)
    flow.return %0 : tensor<?x3x4xf32>
  }
  %sums = flow.dispatch.region[%n] -> (tensor<?x3xf32>{%n}) {
    %zero = arith.constant 0.0 : f32
    %empty = tensor.empty(%n) : tensor<?x3xf32>
    %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x3xf32>) -> tensor<?x3xf32>
    %0 = linalg.generic {indexing_maps = [#all, #rows], iterator_types = ["parallel", "parallel", "reduction"]}
        ins(%negated : tensor<?x3x4xf32>) outs(%zeros : tensor<?x3xf32>) {
    ^bb0(%x: f32, %sum: f32):
      %1 = arith.addf %x, %sum : f32
      linalg.yield %1 : f32
    } -> tensor<?x3xf32>
    flow.return %0 : tensor<?x3xf32>
  } count(%size: index) -> (index, index, index) {
    flow.return %size, %size, %size : index, index, index
  }
  return %sums : tensor<?x3xf32>
}

func.func @slices(%a: tensor<2x3x8xf32>) -> (tensor<2x3x4xf32>, tensor<2x2x4xf32>) {
  %whole_rows = flow.dispatch.region -> (tensor<2x3x4xf32>) {
    %half = tensor.extract_slice %a[0, 0, 4] [2, 3, 4] [1, 1, 1] : tensor<2x3x8xf32> to tensor<2x3x4xf32>
    %empty = tensor.empty() : tensor<2x3x4xf32>
    %0 = linalg.map { arith.negf } ins(%half : tensor<2x3x4xf32>) outs(%empty : tensor<2x3x4xf32>)
    flow.return %0 : tensor<2x3x4xf32>
  }
  %strided = flow.dispatch.region -> (tensor<2x2x4xf32>) {
    %some = tensor.extract_slice %a[0, 0, 0] [2, 2, 4] [1, 2, 2] : tensor<2x3x8xf32> to tensor<2x2x4xf32>
    %empty = tensor.empty() : tensor<2x2x4xf32>
    %0 = linalg.map { arith.negf } ins(%some : tensor<2x2x4xf32>) outs(%empty : tensor<2x2x4xf32>)
    flow.return %0 : tensor<2x2x4xf32>
  }
  return %whole_rows, %strided : tensor<2x3x4xf32>, tensor<2x2x4xf32>
}
