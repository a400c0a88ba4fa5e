// RUN: mlirtext rewrite %s -r collapse

#same = affine_map<(row, column) -> (row, column)>
#trait = {indexing_maps = [#same, #same, #same], iterator_types = ["parallel", "parallel"]}
!matrix = tensor<?x3xf32>

// The aliases stay as they are. One value is passed under two spellings of its type.
func.func @aliases(%a: !matrix, %out: !matrix) -> !matrix {
  // Above the op.
  %collapsed = tensor.collapse_shape %a [[0, 1]] : !matrix into tensor<?xf32>
  %collapsed_1 = tensor.collapse_shape %a [[0, 1]] : tensor<?x3xf32> into tensor<?xf32>
  %collapsed_2 = tensor.collapse_shape %out [[0, 1]] : !matrix into tensor<?xf32>
  %flat = linalg.generic {indexing_maps = [affine_map<(row) -> (row)>, affine_map<(row) -> (row)>, affine_map<(row) -> (row)>], iterator_types = ["parallel"]}  // After the trait.
      ins(%collapsed, %collapsed_1 : tensor<?xf32>, tensor<?xf32>)
      outs(%collapsed_2 : tensor<?xf32>) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %square = arith.mulf %x, %y : f32  // In the body.
    linalg.yield %square : f32
  } -> tensor<?xf32> loc("square")  // After the op.
  %c0 = arith.constant 0 : index
  %dim = tensor.dim %out, %c0 : !matrix
  %r = tensor.expand_shape %flat [[0, 1]] output_shape [%dim, 3] : tensor<?xf32> into !matrix
  return %r : !matrix
}

// The names that the rules like are taken.
func.func @names(%collapsed: tensor<2x3xindex>, %c3: index) -> tensor<2x3xindex> {
  %c3_1 = arith.constant 3 : index
  %collapsed_1 = tensor.collapse_shape %collapsed [[0, 1]] : tensor<2x3xindex> into tensor<6xindex>
  %flat_1 = linalg.generic {iterator_types = ["parallel"], indexing_maps = [affine_map<(row) -> (row)>]}
      outs(%collapsed_1 : tensor<6xindex>) {
  ^bb0(%index: index):
    %index_1 = linalg.index 0 : index
    %0 = arith.remsi %index_1, %c3_1 : index
    %1 = arith.addi %0, %c3 : index
    linalg.yield %1 : index
  } -> tensor<6xindex>
  %flat = tensor.expand_shape %flat_1 [[0, 1]] output_shape [2, 3] : tensor<6xindex> into tensor<2x3xindex>
  return %flat : tensor<2x3xindex>
}

func.func @generic_form(%a: tensor<2x3xf32>) -> tensor<2x3xindex> {
  %0 = "tensor.empty"() : () -> tensor<6xindex>
  %c3 = arith.constant 3 : index
  %collapsed = tensor.collapse_shape %a [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  %flat = "linalg.generic"(%collapsed, %0) <{
    indexing_maps = [affine_map<(row) -> (row)>, affine_map<(row) -> (row)>],
    iterator_types = [#linalg.iterator_type<parallel>],
    operandSegmentSizes = array<i32: 1, 1>
  }> ({
  ^bb0(%x: f32, %old: index):
    %index = "linalg.index"() <{dim = 0}> : () -> index
    %2 = arith.remsi %index, %c3 : index
    "linalg.yield"(%2) : (index) -> ()
  }) : (tensor<6xf32>, tensor<6xindex>) -> tensor<6xindex>
  %1 = tensor.expand_shape %flat [[0, 1]] output_shape [2, 3] : tensor<6xindex> into tensor<2x3xindex>
  return %1 : tensor<2x3xindex>
}

func.func @generic_form_without_properties(%out: memref<2x3xindex>) {
  %c3 = arith.constant 3 : index
  %collapsed = memref.collapse_shape %out [[0, 1]] : memref<2x3xindex> into memref<6xindex>
  "linalg.generic"(%collapsed) ({
  ^bb0(%old: index):
    %index = "linalg.index"() {dim = 0} : () -> index
    %0 = arith.divsi %index, %c3 : index
    "linalg.yield"(%0) : (index) -> ()
  }) {
    indexing_maps = [affine_map<(row) -> (row)>],
    iterator_types = [#linalg.iterator_type<parallel>],
    operandSegmentSizes = array<i32: 0, 1>
  } : (memref<6xindex>) -> ()
  return
}
