// RUN: mlirtext rewrite %s -r fuse-forall -r shuffle
!all = tensor<4x4xf32>
!line = tensor<4xf32>
func.func @transpose(%input: !all, %line: !line) {
  %empty = tensor.empty() : !all
  %buffer = memref.alloc() : memref<4x4xf32, #gpu.address_space<workgroup>>
  %columns = scf.forall (%j) in (4) shared_outs(%out = %input) -> (!all) {
    %worker = affine.apply affine_map<(d0) -> (d0)>(%j)
    %id = affine.delinearize_index %worker into (4) : index
    %written = memref.subview %buffer[%id, 0] [1, 4] [1, 1] : memref<4x4xf32, #gpu.address_space<workgroup>> to memref<4xf32, strided<[1], offset: ?>, #gpu.address_space<workgroup>>
    bufferization.materialize_in_destination %line in writable %written : (!line, memref<4xf32, strided<[1], offset: ?>, #gpu.address_space<workgroup>>) -> ()
    gpu.barrier
    %view = memref.subview %buffer[0, %j] [4, 1] [1, 1] : memref<4x4xf32, #gpu.address_space<workgroup>> to memref<4xf32, strided<[4], offset: ?>, #gpu.address_space<workgroup>>
    %own = memref.alloc() : memref<4xf32>
    memref.copy %view, %own : memref<4xf32, strided<[4], offset: ?>, #gpu.address_space<workgroup>> to memref<4xf32>
    gpu.barrier
    %column = bufferization.to_tensor %own restrict writable : memref<4xf32> to !line
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %column into %out[%j, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  return
}
