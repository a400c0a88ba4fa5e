// RUN: mlirtext rewrite %s -r fuse-forall
!all = tensor<4x4xf32>
!line = tensor<4xf32>
#grid = [#gpu.thread<y>, #gpu.thread<x>]
func.func @two_producers(%input: !all, %n: index, %x: f32) -> !all {
  %empty = tensor.empty() : !all
  %filled = tensor.splat %x[%n] : tensor<?x4xf32>
  %buffer = memref.alloc() : memref<4x4xf32, #gpu.address_space<workgroup>>
  %c0 = arith.constant 0 : index
  %dim = tensor.dim %filled, %c0 : tensor<?x4xf32>
  %buffer_1 = memref.alloc(%dim) : memref<?x4xf32, #gpu.address_space<workgroup>>
  bufferization.materialize_in_destination %filled in writable %buffer_1 : (tensor<?x4xf32>, memref<?x4xf32, #gpu.address_space<workgroup>>) -> ()
  %1 = scf.forall (%i, %j) in (2, 2) shared_outs(%out = %empty) -> (!all) {
    %worker = affine.apply affine_map<(d0, d1) -> (d0 * 2 + d1)>(%i, %j)
    %id, %id_1 = affine.delinearize_index %worker into (4, 1) : index, index
    // One row each.
    %v = tensor.extract_slice %input[%id, %id_1] [1, 4] [1, 1] : !all to !line
    %v_1 = math.exp %v : !line loc("kernel.py":3:1)
    %2 = iree_gpu.shuffle_tensor %v_1[%id, 0] [1, 4] [1, 1] to %buffer [%i, %j] [2, 2] [2, 2] {note} : !line -> memref<4x4xf32, #gpu.address_space<workgroup>> -> tensor<2x2xf32> loc("kernel.py":7:1)
    %worker_1 = affine.apply affine_map<(d0, d1) -> (d0 * 2 + d1)>(%i, %j)
    %id_2, %id_3 = affine.delinearize_index %worker_1 into (1, 4) : index, index
    %v_2 = tensor.extract_slice %input[%id_3, 0] [1, 2] [1, 1] : !all to tensor<2xf32>
    %3 = iree_gpu.shuffle_tensor %v_2[%id_3, 0] [1, 2] [1, 2] to %buffer_1 [%j, %i] [2, 2] [2, 2] : tensor<2xf32> -> memref<?x4xf32, #gpu.address_space<workgroup>> -> tensor<2x2xf32>
    %4 = arith.addf %2, %3 : tensor<2x2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %4 into %out[%i, %j] [2, 2] [2, 2] : tensor<2x2xf32> into !all
    }
  } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
  return %1 : !all
}
