// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// Written for LLVM 16.

func.func @extremes(%x: f32, %v: vector<4xf32>, %m: memref<f32>) {
  %a = arith.maximumf %x, %x : f32
  %b = arith.minimumf %x, %x fastmath<nnan> : f32
  %c = memref.atomic_rmw maximumf %x, %m[] : (f32, memref<f32>) -> f32
  %d = vector.reduction <minnumf>, %v : vector<4xf32> into f32
  %e:2 = affine.parallel (%i) = (0) to (4) step (2) reduce ("addf", "minimumf") -> (f32, f32) {
    affine.yield %x, %x : f32, f32
  }
  return
}

func.func @vectors(%v: vector<2x[4]xf32>, %w: vector<3x4xi8>) {
  %a = vector.extract %v[1] : vector<[4]xf32> from vector<2x[4]xf32>
  %b = vector.extract %w[2, 3] {tag} : i8 from vector<3x4xi8> loc("a.py":1:2)
  return
}

func.func @buffers(%t: tensor<?xf32>, %m: memref<?xf32, 1>) {
  bufferization.materialize_in_destination %t in writable %m : (tensor<?xf32>, memref<?xf32, 1>) -> ()
  %a = bufferization.alloc_tensor() : tensor<2xf32>
  return
}

func.func @loops(%n: index, %t: tensor<8xf32>, %x: f32) {
  %a = scf.forall (%i) in (%n) shared_outs(%o = %t) -> (tensor<8xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[0] [8] [1] : tensor<8xf32> into tensor<8xf32>
    }
  }
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    scf.for %j = %n to %n step %n {
      scf.yield
    }
    scf.reduce
  }
  %b = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%l: f32, %r: f32):
      scf.reduce.return %l : f32
    }
  }
  %c:2 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x, %n) -> (f32, index) {
    %twice = arith.addi %i, %i : index
    vector.print %twice : index
    scf.reduce(%x, %twice : f32, index) {
    ^bb0(%l: f32, %r: f32):
      scf.reduce.return %l : f32
    }, {
    ^bb0(%l: index, %r: index):
      scf.reduce.return %r : index
    }
  }
  %v = vector.broadcast %x : f32 to vector<2xf32>
  %d = scf.parallel (%i) = (%n) to (%n) step (%n) init (%v) -> vector<2xf32> {
    scf.reduce(%v : vector<2xf32>) {
    ^bb0(%l: vector<2xf32>, %r: vector<2xf32>):
      scf.reduce.return %l : vector<2xf32>
    }
  }
  return
}

func.func @shapes(%t: tensor<?x6x?xf32>, %m: memref<12xf32>) {
  %a = memref.expand_shape %m [[0, 1]] output_shape [3, 4] : memref<12xf32> into memref<3x4xf32>
  %c0 = arith.constant 0 : index
  %dim = tensor.dim %t, %c0 : tensor<?x6x?xf32>
  %c6 = arith.constant 6 : index
  %size = arith.divui %dim, %c6 : index
  %c2 = arith.constant 2 : index
  %size_1 = tensor.dim %t, %c2 : tensor<?x6x?xf32>
  %b = tensor.expand_shape %t [[0, 1, 2], [3], [4, 5]] output_shape [2, %size, 3, 6, 1, %size_1] {tag}
    : tensor<?x6x?xf32> into tensor<2x?x3x6x1x?xf32>
  return
}

func.func @unsigned(%a: tensor<2x2xi8>, %c: tensor<2x2xi32>) {
  %r = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %a : tensor<2x2xi8>, tensor<2x2xi8>)
                              outs(%c : tensor<2x2xi32>) -> tensor<2x2xi32>
  return
}

func.func @spirv(%p: !spirv.ptr<i32, Workgroup>, %n: i32, %b: vector<4xi8>, %v: vector<4xf32>) {
  %0 = spirv.AtomicIAdd <Device> <Acquire|UniformMemory> %p, %n : !spirv.ptr<i32, Workgroup>
  %1 = spirv.AtomicCompareExchange <Device> <Release> <None> %p, %n, %n : !spirv.ptr<i32, Workgroup>
  %2 = spirv.SDot %n, %n, <PackedVectorFormat4x8Bit> : i32 -> i32
  %3 = spirv.UDotAccSat %b, %b, %n : vector<4xi8> -> i32
  %4 = spirv.VectorShuffle [0 : i32, 5 : i32] %v, %v : vector<4xf32>, vector<4xf32> -> vector<2xf32>
  return
}

func.func @typed_positions(%v: vector<2x4xf32>) {
  %a = vector.extract %v[0, 1] : f32 from vector<2x4xf32>
  %b = vector.insert %a, %v[1, 3] {tag} : f32 into vector<2x4xf32>
  return
}
