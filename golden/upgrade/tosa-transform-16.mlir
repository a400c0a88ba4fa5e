// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// Written for LLVM 16.

func.func @shapes(%x: tensor<2x3xf32>) -> tensor<3x2xf32> {
  %flat = "tosa.reshape"(%x) {new_shape = array<i64: -1>} : (tensor<2x3xf32>) -> tensor<6xf32>
  %part = "tosa.slice"(%flat) {size = array<i64: 2>, start = array<i64: 1>} : (tensor<6xf32>) -> tensor<2xf32>
  %twice = "tosa.tile"(%part) {multiples = array<i64: 2>} : (tensor<2xf32>) -> tensor<4xf32>
  %padding = "tosa.const"() {value = dense<[[0, 1], [2, 0]]> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  %padded = "tosa.pad"(%x, %padding) : (tensor<2x3xf32>, tensor<2x2xi32>) -> tensor<3x5xf32>
  %sum = "tosa.reduce_prod"(%padded) {axis = 0 : i64} : (tensor<3x5xf32>) -> tensor<1x5xf32>
  %order = "tosa.const"() {value = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %turned = "tosa.transpose"(%x, %order) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
  return %turned : tensor<3x2xf32>
}

func.func @quantized(%x: tensor<1x4x4x2xi8>, %w: tensor<3x1x1x2xi8>, %b: tensor<3xi32>) -> tensor<1x2x2x3xi8> {
  %conv = "tosa.conv2d"(%x, %w, %b) {dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, quantization_info = #tosa.conv_quant<input_zp = -3, weight_zp = 1>, stride = array<i64: 1, 1>} : (tensor<1x4x4x2xi8>, tensor<3x1x1x2xi8>, tensor<3xi32>) -> tensor<1x4x4x3xi32>
  %squared = "tosa.mul"(%conv, %conv) {shift = 2 : i32} : (tensor<1x4x4x3xi32>, tensor<1x4x4x3xi32>) -> tensor<1x4x4x3xi32>
  %one = "tosa.div"(%squared, %conv) : (tensor<1x4x4x3xi32>, tensor<1x4x4x3xi32>) -> tensor<1x4x4x3xi32>
  %small = "tosa.rescale"(%one) {double_round = true, input_zp = 0 : i32, multiplier = array<i32: 1073741824>, output_zp = 5 : i32, per_channel = false, scale32 = true, shift = array<i32: 35>} : (tensor<1x4x4x3xi32>) -> tensor<1x4x4x3xi8>
  %relu = "tosa.clamp"(%small) {max_fp = 0.0 : f32, max_int = 2147483647 : i64, min_fp = 0.0 : f32, min_int = 5 : i64} : (tensor<1x4x4x3xi8>) -> tensor<1x4x4x3xi8>
  %mean = "tosa.avg_pool2d"(%relu) {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, quantization_info = #tosa.unary_quant<input_zp = 5, output_zp = 5>, stride = array<i64: 2, 2>} : (tensor<1x4x4x3xi8>) -> tensor<1x2x2x3xi8>
  return %mean : tensor<1x2x2x3xi8>
}

transform.sequence failures(propagate) {
^bb0(%root: !pdl.operation):
  %matmuls = transform.structured.match ops{["linalg.matmul"]} in %root
  %pair:2 = transform.split_handles %matmuls in [2] : (!pdl.operation) -> (!pdl.operation, !pdl.operation)
  %forall, %tiled = transform.structured.tile_to_foreach_thread_op %pair#0 num_threads [2, 2]
  %inner, %loops:2 = transform.structured.tile %tiled [4, 4] {interchange = [1, 0]} : (!pdl.operation) -> (!pdl.operation, !pdl.operation, !pdl.operation)
  %padded = transform.structured.pad %inner {padding_dimensions = [0], pack_paddings = [1]}
  %loop = transform.loop.get_parent_for %padded {num_loops = 2} : (!pdl.operation) -> !transform.op<"scf.for">
  %peeled = transform.loop.peel %loop : (!transform.op<"scf.for">) -> !pdl.operation
  %parts:4 = transform.structured.tile_reduction_using_scf %pair#1 by tile_sizes = [0, 4]
  %fused, %outer = transform.structured.fuse %parts#2 {tile_sizes = [8], tile_interchange = [0]}
  %function = transform.get_closest_isolated_parent %fused : (!pdl.operation) -> !pdl.operation
  %vectorized = transform.structured.vectorize %function {vectorize_padding}
}
