// RUN: mlirtext rewrite %s -r collapse --explain

#all = affine_map<(i, j, k) -> (i, j, k)>
#rows = affine_map<(i, j, k) -> (i, j)>

func.func @two_regions(%a: tensor<?x3x4xf32>, %n: index) -> tensor<?x3xf32> {
  %collapsed = tensor.collapse_shape %a [[0, 1, 2]] : tensor<?x3x4xf32> into tensor<?xf32>
  %c12 = arith.constant 12 : index
  %size_1 = arith.muli %n, %c12 : index
  %flat_3 = flow.dispatch.region -> (tensor<?xf32>{%size_1}) {
    %collapsed_1 = tensor.empty(%size_1) : tensor<?xf32>
    %flat = linalg.map { arith.negf } ins(%collapsed : tensor<?xf32>) outs(%collapsed_1 : tensor<?xf32>)
    flow.return %flat : tensor<?xf32>
  }
  %c3 = arith.constant 3 : index
  %size_3 = arith.muli %n, %c3 : index
  %collapsed_3 = tensor.expand_shape %flat_3 [[0, 1]] output_shape [%size_3, 4] : tensor<?xf32> into tensor<?x4xf32>
  %flat_4 = flow.dispatch.region[%n] -> (tensor<?xf32>{%size_3}) {
    %zero = arith.constant 0.0 : f32
    %collapsed_2 = tensor.empty(%size_3) : tensor<?xf32>
    %flat_1 = linalg.fill ins(%zero : f32) outs(%collapsed_2 : tensor<?xf32>) -> tensor<?xf32>
    %flat_2 = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]}
        ins(%collapsed_3 : tensor<?x4xf32>) outs(%flat_1 : tensor<?xf32>) {
    ^bb0(%x: f32, %sum: f32):
      %1 = arith.addf %x, %sum : f32
      linalg.yield %1 : f32
    } -> tensor<?xf32>
    flow.return %flat_2 : tensor<?xf32>
  } count(%size: index) -> (index, index, index) {
    flow.return %size, %size, %size : index, index, index
  }
  %sums = tensor.expand_shape %flat_4 [[0, 1]] output_shape [%n, 3] : tensor<?xf32> into tensor<?x3xf32>
  return %sums : tensor<?x3xf32>
}

func.func @slices(%a: tensor<2x3x8xf32>) -> (tensor<2x3x4xf32>, tensor<2x2x4xf32>) {
  %collapsed = tensor.collapse_shape %a [[0, 1], [2]] : tensor<2x3x8xf32> into tensor<6x8xf32>
  %flat_2 = flow.dispatch.region -> (tensor<6x4xf32>) {
    %flat = tensor.extract_slice %collapsed[0, 4] [6, 4] [1, 1] : tensor<6x8xf32> to tensor<6x4xf32>
    %empty = tensor.empty() : tensor<6x4xf32>
    %flat_1 = linalg.map { arith.negf } ins(%flat : tensor<6x4xf32>) outs(%empty : tensor<6x4xf32>)
    flow.return %flat_1 : tensor<6x4xf32>
  }
  %whole_rows = tensor.expand_shape %flat_2 [[0, 1], [2]] output_shape [2, 3, 4] : tensor<6x4xf32> into tensor<2x3x4xf32>
  %strided = flow.dispatch.region -> (tensor<2x2x4xf32>) {
    %some = tensor.extract_slice %a[0, 0, 0] [2, 2, 4] [1, 2, 2] : tensor<2x3x8xf32> to tensor<2x2x4xf32>
    %empty = tensor.empty() : tensor<2x2x4xf32>
    %0 = linalg.map { arith.negf } ins(%some : tensor<2x2x4xf32>) outs(%empty : tensor<2x2x4xf32>)
    flow.return %0 : tensor<2x2x4xf32>
  }
  return %whole_rows, %strided : tensor<2x3x4xf32>, tensor<2x2x4xf32>
}
