// RUN: mlirtext rewrite %s -r upgrade --set llvm=22 --set from=17
// Ops that LLVM 22 would accept as they are, with another meaning.

!any = memref<?x?x?x?x?xf32>
!words = !xegpu.tensor_desc<8xi32>

func.func @convolutions(%a: !any) {
  linalg.conv_2d_ngchw_fgchw {strides = dense<2> : tensor<2xi64>}
    ins(%a, %a : !any, !any) outs(%a : !any)
  "linalg.conv_2d_ngchw_fgchw"(%a, %a, %a) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %k: f32, %y: f32):
    %product = arith.mulf %x, %k : f32
    %sum = arith.addf %y, %product : f32
    linalg.yield %sum : f32
  }) : (!any, !any, !any) -> ()
  return
}

func.func @kinds(%x: i32, %m: memref<i32>, %n: index, %t: !words, %k: vector<8xi1>, %v: vector<8xi32>) {
  %a = "memref.atomic_rmw"(%x, %m) <{kind = 2 : i64}> : (i32, memref<i32>) -> i32
  %b = "xegpu.atomic_rmw"(%t, %k, %v) <{kind = 11 : i64}> : (!words, vector<8xi1>, vector<8xi32>) -> vector<8xi32>
  %short = xegpu.atomic_rmw addi %t, %k, %v : <8xi32>, vector<8xi1>, vector<8xi32> -> vector<8xi32>
  %c = "affine.parallel"(%n) <{lowerBoundsGroups = dense<1> : tensor<1xi32>, lowerBoundsMap = affine_map<() -> (0)>,
    reductions = [10], steps = [2], upperBoundsGroups = dense<2> : tensor<1xi32>,
    upperBoundsMap = affine_map<()[s0] -> (s0, 8)>}> ({
  ^bb0(%i: index):
    // The same factor each time.
    "affine.yield"(%x) : (i32) -> ()
  }) : (index) -> i32
  return
}

func.func @collapsed(%n: index) {
  omp.wsloop {
    omp.loop_nest (%i, %j) : index = (%n, %n) to (%n, %n) step (%n, %n) {
      omp.yield
    }
  }
  omp.wsloop {
    "omp.loop_nest"(%n, %n, %n, %n, %n, %n) ({
    ^bb0(%i: index, %j: index):
      omp.yield
    }) : (index, index, index, index, index, index) -> ()
  }
  omp.wsloop {
    "omp.loop_nest"(%n, %n, %n) ({
    ^bb0(%i: index):
      omp.yield
    }) : (index, index, index) -> ()
  }
  %all_ones = llvm.mlir.constant(true) : i32
  return
}
