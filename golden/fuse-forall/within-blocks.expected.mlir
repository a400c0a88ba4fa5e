// RUN: mlirtext rewrite %s -r fuse-forall
!all = tensor<4x4xf32>
!line = tensor<4xf32>
func.func @within_blocks(%input: !all, %line: !line) {
  scf.forall (%block) in (2) {
    %empty = tensor.empty() : !all
    %buffer = memref.alloc() : memref<4x4xf32, #gpu.address_space<workgroup>>
    %columns = scf.forall (%j) in (4) shared_outs(%out = %input) -> (!all) {
      %worker = affine.apply affine_map<(d0) -> (d0)>(%j)
      %id = affine.delinearize_index %worker into (4) : index
      %column = iree_gpu.shuffle_tensor %line[%id, 0] [1, 4] [1, 1] to %buffer [0, %j] [4, 1] [1, 1] : !line -> memref<4x4xf32, #gpu.address_space<workgroup>> -> !line
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %column into %out[%j, 0] [1, 4] [1, 1] : !line into !all
      }
    } {mapping = [#gpu.warp<x>]}
  } {mapping = [#gpu.block<x>]}
  return
}
