// RUN: mlirtext rewrite %s -r upgrade --set llvm=24
// Retired names in places where the new text cannot be written. All of it stays.

func.func @named(%m: memref<4xf32>, %root: !transform.any_op) {
  %found = transform.structured.match ops{["linalg.add"]} in %root : (!transform.any_op) -> !transform.any_op
  return
}

func.func private @wrong_keys(!xegpu.tensor_desc<8xf32, #xegpu.sg_map<lanes = [1]>>)

func.func @keywords(%m: memref<4xf32>, %n: i32) {
  %a = bufferization.to_tensor %m {restrict, writable} : memref<4xf32> to tensor<4xf32>
  %b = arith.divsi %n, %n {isExact} : i32
  vector.print %n : i32 {punctuation = #vector.punctuation<comma>}
  return
}

func.func @malformed(%x: i32) {
  nvvm.barrier0 %x
  return
}

func.func private @lost() attributes {mask = #amdgpu<sched_barrier_opt none>}

"acc.kernel_environment"() <{operandSegmentSizes = array<i32: 0, 0, 0>}> ({
^bb0:
}) : () -> ()
