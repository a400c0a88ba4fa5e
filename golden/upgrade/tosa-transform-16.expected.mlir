// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// Written for LLVM 16.

func.func @shapes(%x: tensor<2x3xf32>) -> tensor<3x2xf32> {
  %shape = tosa.const_shape {values = dense<[-1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %flat = "tosa.reshape"(%x, %shape) : (tensor<2x3xf32>, !tosa.shape<1>) -> tensor<6xf32>
  %shape_1 = tosa.const_shape {values = dense<[1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %shape_2 = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %part = "tosa.slice"(%flat, %shape_1, %shape_2) : (tensor<6xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<2xf32>
  %shape_3 = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %twice = "tosa.tile"(%part, %shape_3) : (tensor<2xf32>, !tosa.shape<1>) -> tensor<4xf32>
  %padding = "tosa.const"() {values = dense<[[0, 1], [2, 0]]> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  %shape_4 = tosa.const_shape {values = dense<[0, 1, 2, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %const = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %padded = "tosa.pad"(%x, %shape_4, %const) : (tensor<2x3xf32>, !tosa.shape<4>, tensor<1xf32>) -> tensor<3x5xf32>
  %sum = "tosa.reduce_product"(%padded) {axis = 0 : i32} : (tensor<3x5xf32>) -> tensor<1x5xf32>
  %order = "tosa.const"() {values = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %turned = "tosa.transpose"(%x) <{perms = array<i32: 1, 0>}> : (tensor<2x3xf32>) -> tensor<3x2xf32>
  return %turned : tensor<3x2xf32>
}

func.func @quantized(%x: tensor<1x4x4x2xi8>, %w: tensor<3x1x1x2xi8>, %b: tensor<3xi32>) -> tensor<1x2x2x3xi8> {
  %const_5 = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %const_6 = "tosa.const"() <{values = dense<1> : tensor<1xi8>}> : () -> tensor<1xi8>
  %conv = "tosa.conv2d"(%x, %w, %b, %const_5, %const_6) {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x4x4x2xi8>, tensor<3x1x1x2xi8>, tensor<3xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x4x4x3xi32>
  %const = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %squared = "tosa.mul"(%conv, %conv, %const) : (tensor<1x4x4x3xi32>, tensor<1x4x4x3xi32>, tensor<1xi8>) -> tensor<1x4x4x3xi32>
  %one = "tosa.intdiv"(%squared, %conv) : (tensor<1x4x4x3xi32>, tensor<1x4x4x3xi32>) -> tensor<1x4x4x3xi32>
  %const_1 = "tosa.const"() <{values = dense<[1073741824]> : tensor<1xi32>}> : () -> tensor<1xi32>
  %const_2 = "tosa.const"() <{values = dense<[35]> : tensor<1xi8>}> : () -> tensor<1xi8>
  %const_3 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %const_4 = "tosa.const"() <{values = dense<5> : tensor<1xi8>}> : () -> tensor<1xi8>
  %small = "tosa.rescale"(%one, %const_1, %const_2, %const_3, %const_4) {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = #tosa.rounding_mode<DOUBLE_ROUND>, scale32 = true} : (tensor<1x4x4x3xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x4x4x3xi8>
  %relu = "tosa.clamp"(%small) {max_val = 127 : i8, min_val = 5 : i8} : (tensor<1x4x4x3xi8>) -> tensor<1x4x4x3xi8>
  %const_7 = "tosa.const"() <{values = dense<5> : tensor<1xi8>}> : () -> tensor<1xi8>
  %mean = "tosa.avg_pool2d"(%relu, %const_7, %const_7) {acc_type = i32, kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>} : (tensor<1x4x4x3xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x2x3xi8>
  return %mean : tensor<1x2x2x3xi8>
}

transform.sequence failures(propagate) {
^bb0(%root: !pdl.operation):
  %matmuls = transform.structured.match ops{["linalg.matmul"]} in %root : (!pdl.operation) -> !pdl.operation
  %pair:2 = transform.split_handle %matmuls : (!pdl.operation) -> (!pdl.operation, !pdl.operation)
  %tiled, %forall = transform.structured.tile_using_forall %pair#0 num_threads [2, 2] : (!pdl.operation) -> (!pdl.operation, !pdl.operation)
  %inner, %loops:2 = transform.structured.tile_using_for %tiled tile_sizes [4, 4] interchange = [1, 0]
    : (!pdl.operation) -> (!pdl.operation, !pdl.operation, !pdl.operation)
  %padded, %unused_1, %unused_2 = transform.structured.pad %inner {padding_dimensions = [0], nofold_flags = [1]} : (!pdl.operation) -> (!pdl.operation, !transform.any_op, !transform.any_op)
  %loop = transform.get_parent_op %padded {deduplicate, nth_parent = 2, op_name = "scf.for"} : (!pdl.operation) -> !transform.op<"scf.for">
  %unused, %peeled = transform.loop.peel %loop : (!transform.op<"scf.for">) -> (!transform.any_op, !pdl.operation)
  %parts_1, %parts_2, %parts_3, %parts_4 = transform.structured.tile_reduction_using_for %pair#1 by tile_sizes = [0, 4] : (!pdl.operation) -> (!pdl.operation, !pdl.operation, !pdl.operation, !pdl.operation)
  %fused, %outer = transform.structured.fuse %parts_2 tile_sizes [8] interchange [0] : (!pdl.operation) -> (!pdl.operation, !pdl.operation)
  %function = transform.get_parent_op %fused {deduplicate, isolated_from_above} : (!pdl.operation) -> !pdl.operation
  %vectorized = transform.structured.vectorize_children_and_apply_patterns %function {vectorize_padding} : (!pdl.operation) -> !pdl.operation
}
