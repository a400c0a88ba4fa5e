// RUN: mlirtext rewrite %s -r fuse-forall -r shuffle
!all = tensor<4x4xf32>
!line = tensor<4xf32>
func.func @transpose(%input: !all, %line: !line) {
  %empty = tensor.empty() : !all
  %rows = scf.forall (%i) in (4) shared_outs(%out = %empty) -> (!all) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %line into %out[%i, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  %columns = scf.forall (%j) in (4) shared_outs(%out = %input) -> (!all) {
    %column = tensor.extract_slice %rows[0, %j] [4, 1] [1, 1] : !all to !line
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %column into %out[%j, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  return
}
