// RUN: mlirtext rewrite %s -r upgrade --set llvm=22
// Near misses: what the rules look for, in forms that LLVM 22 accepts. All of it stays, without a word.

func.func @names(%math.abs: f32, %v: vector<4xf32>, %m: memref<f32>, %n: i32) attributes {my.spv.note, escape = [true]} {
  %a = math.absf %math.abs : f32
  %b = memref.atomic_rmw maxnumf %a, %m[] : (f32, memref<f32>) -> f32
  %c = vector.reduction <maxnumf>, %v, %a : vector<4xf32> into f32
  %d = gpu.subgroup_reduce maxsi %n : (i32) -> i32
  %e = affine.parallel (%i) = (0) to (4) reduce ("maximumf") -> f32 {
    affine.yield %a : f32
  }
  %f = memref.reinterpret_cast %m to offset: [0], sizes: [1], strides: [1] : memref<f32> to memref<1xf32>
  %g, %valid = gpu.rotate %a, 1, 4 : f32
  gpu.printf "plain\n"
  gpu.printf "%d\n", %n : i32
  return
}

// CHECK: vector.extract %{{.*}}[1] : f32 from vector<4xf32>
// CHECK: tensor.expand_shape %{{.*}} {{\[}}[0, 1]] output_shape [2, 4]
func.func @types(%v: vector<4xf32>, %t: tensor<8xf32>, %m: memref<8xf32>, %k: vector<4xi1>, %x: f32) {
  %a = vector.extract %v[1] : f32 from vector<4xf32>
  %b = tensor.expand_shape %t [[0, 1]] output_shape [2, 4] : tensor<8xf32> into tensor<2x4xf32>
  %c = bufferization.to_tensor %m restrict : memref<8xf32> to tensor<8xf32>
  %d = vector.mask %k { vector.yield %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  %e = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
    iterator_types = ["reduction"]} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  %f = linalg.map { math.absf } ins(%t : tensor<8xf32>) outs(%t : tensor<8xf32>)
  %g = linalg.map ins(%t : tensor<8xf32>) outs(%t : tensor<8xf32>) (%in: f32, %out: f32) {
    linalg.yield %in : f32
  }
  %h = bufferization.to_buffer %t : tensor<8xf32> to memref<8xf32>
  %i = bufferization.alloc_tensor() {my.bufferization.escape = [true]} : tensor<8xf32>
  return
}

func.func @loops(%n: index) {
  scf.forall (%i) in (%n) {
  }
  %r:2 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%n, %n) -> (index, index) {
    scf.reduce(%i, %i : index, index) {
    ^bb0(%a: index, %b: index):
      scf.reduce.return %a : index
    }, {
    ^bb0(%a: index, %b: index):
      scf.reduce.return %b : index
    }
  }
  return
}

!pointer = !spirv.ptr<i32, CrossWorkgroup>
!image = !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Unknown>>

func.func @spirv(%p: !pointer, %q: !spirv.ptr<vector<2xi32>, CrossWorkgroup>, %s: !spirv.ptr<i8, UniformConstant>,
                 %n: i32, %v: vector<4xf32>, %x: f32, %image: !image, %b: vector<4xi8>,
                 %m: !spirv.matrix<2 x vector<2xf32>>)
    attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>} {
  spirv.ControlBarrier <Workgroup>, <Device>, <None>
  spirv.MemoryBarrier <Device>, <None>
  %elected = spirv.GroupNonUniformElect <Subgroup> : i1
  %pair = spirv.CompositeConstruct %n, %n : (i32, i32) -> vector<2xi32>
  %scaled = spirv.MatrixTimesScalar %m, %x : !spirv.matrix<2 x vector<2xf32>>, f32
  %0 = spirv.AtomicIAdd <Device> <None> %p, %n : !pointer
  %1 = spirv.SDot %b, %b : vector<4xi8> -> i32
  %2 = spirv.VectorShuffle [0 : i32, 1 : i32] %v, %v : vector<4xf32>, vector<4xf32> -> vector<2xf32>
  %3 = spirv.AccessChain %q[%n] : !spirv.ptr<vector<2xi32>, CrossWorkgroup>, i32 -> !pointer
  %4 = spirv.PtrAccessChain %p[%n] : !pointer, i32 -> !pointer
  %5 = spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %n : i32 -> i32
  %6 = spirv.CL.printf %s : !spirv.ptr<i8, UniformConstant> -> i32
  %7 = spirv.INTEL.SubgroupBlockRead %p : !pointer -> i32
  %8 = spirv.GroupNonUniformRotateKHR <Subgroup> %x, %n : f32, i32 -> f32
  %9 = spirv.ImageDrefGather %image, %v, %x : !image, vector<4xf32>, f32 -> vector<4xf32>
  return
}

func.func @xegpu(%p: ui64, %n: index) {
  %0 = xegpu.create_nd_tdesc %p, shape : [%n, %n], strides : [%n, 1] : ui64 -> !xegpu.tensor_desc<16x16xf16>
  %1 = xegpu.load_nd %0[0, 0] <{packed}> : !xegpu.tensor_desc<16x16xf16> -> vector<8x16x2xf16>
  return
}

func.func @generic(%v: vector<4xf32>, %x: f32, %m: memref<8xf32>, %n: index, %t: tensor<8xf32>) {
  %a = "vector.extract"(%v) <{static_position = array<i64: 1>}> : (vector<4xf32>) -> f32
  %b = "vector.insert"(%x, %v) <{static_position = array<i64: 1>}> : (f32, vector<4xf32>) -> vector<4xf32>
  %c = "vector.transpose"(%v) <{permutation = array<i64: 0>}> : (vector<4xf32>) -> vector<4xf32>
  %d = "vector.shuffle"(%v, %v) <{mask = array<i64: 0>}> : (vector<4xf32>, vector<4xf32>) -> vector<1xf32>
  %e = "vector.transfer_read"(%m, %n, %x) <{in_bounds = [true], operandSegmentSizes = array<i32: 1, 1, 1, 0>,
    permutation_map = affine_map<(i) -> (i)>}> : (memref<8xf32>, index, f32) -> vector<4xf32>
  %f:2 = "affine.delinearize_index"(%n) <{static_basis = array<i64: 2, 4>}> : (index) -> (index, index)
  %g = "memref.atomic_rmw"(%x, %m, %n) {kind = 0 : i64} : (f32, memref<8xf32>, index) -> f32
  "affine.for"() <{lowerBoundMap = affine_map<() -> (0)>, operandSegmentSizes = array<i32: 0, 0, 0>, step = 1 : index,
    upperBoundMap = affine_map<() -> (4)>}> ({
  ^bb0(%i: index):
    "affine.yield"() : () -> ()
  }) : () -> ()
  "gpu.launch"(%n, %n, %n, %n, %n, %n) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
  ^bb0(%0: index, %1: index, %2: index, %3: index, %4: index, %5: index,
       %6: index, %7: index, %8: index, %9: index, %10: index, %11: index):
    gpu.terminator
  }) : (index, index, index, index, index, index) -> ()
  return
}

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @kernel() kernel {
      gpu.return
    }
  }
  func.func @launch(%n: index) {
    "gpu.launch_func"(%n, %n, %n, %n, %n, %n)
      <{kernel = @kernels::@kernel, operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0>}>
      : (index, index, index, index, index, index) -> ()
    return
  }
}

// Only a memref's offset and strides became an attribute.
func.func private @views(!my.buffer<4xf32, offset: 4, strides: [1]>, tensor<4xf32, #my.tile<offset: 4, strides: [1]>>)
  attributes {my.view = #my.view<offset: 4, strides: [2, 1]>}

!chunks = !xegpu.tensor_desc<8x8xf32, #xegpu.scatter_tdesc_attr<chunk_size = 8>>

func.func @later(%t: !chunks, %k: vector<8xi1>, %m: memref<f32>, %c: !spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>) {
  %a = xegpu.load %t, %k : !chunks, vector<8xi1> -> vector<8x8xf32>
  %b = vector.transpose %a, [1, 0] : vector<8x8xf32> to vector<8x8xf32>
  xegpu.store %b, %t, %k {my.transpose} : vector<8x8xf32>, !chunks, vector<8xi1>
  %d = "memref.assume_alignment"(%m) <{alignment = 16 : i32}> : (memref<f32>) -> memref<f32>
  return
}

// Only on a gpu.func did this key lose its prefix.
llvm.func @lowered() attributes {gpu.kernel, gpu.known_block_size = array<i32: 4, 1, 1>}
