// RUN: mlirtext rewrite %s -r collapse

#same = affine_map<(row, column) -> (row, column)>
#trait = {indexing_maps = [#same, #same, #same], iterator_types = ["parallel", "parallel"]}
!matrix = tensor<?x3xf32>

// The aliases stay as they are. One value is passed under two spellings of its type.
func.func @aliases(%a: !matrix, %out: !matrix) -> !matrix {
  // Above the op.
  %r = linalg.generic #trait  // After the trait.
      ins(%a, %a : !matrix, tensor<?x3xf32>)
      outs(%out : !matrix) {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %square = arith.mulf %x, %y : f32  // In the body.
    linalg.yield %square : f32
  } -> !matrix loc("square")  // After the op.
  return %r : !matrix
}

// The names that the rules like are taken.
func.func @names(%collapsed: tensor<2x3xindex>, %c3: index) -> tensor<2x3xindex> {
  %flat = linalg.generic {iterator_types = ["parallel", "parallel"], indexing_maps = [#same]}
      outs(%collapsed : tensor<2x3xindex>) {
  ^bb0(%index: index):
    %0 = linalg.index 1 : index
    %1 = arith.addi %0, %c3 : index
    linalg.yield %1 : index
  } -> tensor<2x3xindex>
  return %flat : tensor<2x3xindex>
}

func.func @generic_form(%a: tensor<2x3xf32>) -> tensor<2x3xindex> {
  %0 = "tensor.empty"() : () -> tensor<2x3xindex>
  %1 = "linalg.generic"(%a, %0) <{
    indexing_maps = [#same, #same],
    iterator_types = [#linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>],
    operandSegmentSizes = array<i32: 1, 1>
  }> ({
  ^bb0(%x: f32, %old: index):
    %2 = "linalg.index"() <{dim = 1 : i64}> : () -> index
    "linalg.yield"(%2) : (index) -> ()
  }) : (tensor<2x3xf32>, tensor<2x3xindex>) -> tensor<2x3xindex>
  return %1 : tensor<2x3xindex>
}

func.func @generic_form_without_properties(%out: memref<2x3xindex>) {
  "linalg.generic"(%out) ({
  ^bb0(%old: index):
    %0 = "linalg.index"() {dim = 0 : i64} : () -> index
    "linalg.yield"(%0) : (index) -> ()
  }) {
    indexing_maps = [#same],
    iterator_types = [#linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>],
    operandSegmentSizes = array<i32: 0, 1>
  } : (memref<2x3xindex>) -> ()
  return
}
