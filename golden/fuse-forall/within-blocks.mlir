// RUN: mlirtext rewrite %s -r fuse-forall
!all = tensor<4x4xf32>
!line = tensor<4xf32>
func.func @within_blocks(%input: !all, %line: !line) {
  scf.forall (%block) in (2) {
    %empty = tensor.empty() : !all
    %rows = scf.forall (%i) = (0) to (4) step (1) shared_outs(%out = %empty) -> (!all) {
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %line into %out[%i, 0] [1, 4] [1, 1] : !line into !all
      }
    } {mapping = [#gpu.warp<x>]}
    %columns = scf.forall (%j) in (4) shared_outs(%out = %input) -> (!all) {
      %column = tensor.extract_slice %rows[0, %j] [4, 1] [1, 1] : !all to !line
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %column into %out[%j, 0] [1, 4] [1, 1] : !line into !all
      }
    } {mapping = [#gpu.warp<x>]}
  } {mapping = [#gpu.block<x>]}
  return
}
