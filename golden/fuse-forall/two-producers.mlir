// RUN: mlirtext rewrite %s -r fuse-forall
!all = tensor<4x4xf32>
!line = tensor<4xf32>
#grid = [#gpu.thread<y>, #gpu.thread<x>]
func.func @two_producers(%input: !all, %n: index, %x: f32) -> !all {
  %empty = tensor.empty() : !all
  %0 = scf.forall (%i, %j) in (4, 1) shared_outs(%out = %empty) -> (!all) {
    // One row each.
    %1 = tensor.extract_slice %input[%i, %j] [1, 4] [1, 1] : !all to !line
    %2 = math.exp %1 : !line loc("kernel.py":3:1)
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %2 into %out[%i, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = #grid}
  %filled = tensor.splat %x[%n] : tensor<?x4xf32>
  %padded = scf.forall (%i, %j) in (1, 4) shared_outs(%out = %filled) -> (tensor<?x4xf32>) {
    %1 = tensor.extract_slice %input[%j, 0] [1, 2] [1, 1] : !all to tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %1 into %out[%j, 0] [1, 2] [1, 2] : tensor<2xf32> into tensor<?x4xf32>
    }
  } {mapping = #grid}
  %1 = scf.forall (%i, %j) in (2, 2) shared_outs(%out = %empty) -> (!all) {
    %2 = tensor.extract_slice %0[%i, %j] [2, 2] [2, 2] {note} : !all to tensor<2x2xf32> loc("kernel.py":7:1)
    %3 = tensor.extract_slice %padded[%j, %i] [2, 2] [2, 2] : tensor<?x4xf32> to tensor<2x2xf32>
    %4 = arith.addf %2, %3 : tensor<2x2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %4 into %out[%i, %j] [2, 2] [2, 2] : tensor<2x2xf32> into !all
    }
  } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
  return %1 : !all
}
