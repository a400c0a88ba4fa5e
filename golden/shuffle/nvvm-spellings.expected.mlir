// RUN: mlirtext rewrite %s -r shuffle --set target=nvvm
!scalar = i32
#here = loc("kernel.py":3:1)
func.func @custom(%v: i32, %offset: i32) -> (i32, i1) {
  %lane = arith.constant 32 : i32
  // The partner's value.
  %c-1_i32 = arith.constant -1 : i32
  %c31_i32 = arith.constant 31 : i32
  %x_1 = nvvm.shfl.sync down %c-1_i32, %v, %offset, %c31_i32 {note = "hot"} : i32 -> i32 loc(#here)  // a pack
  %lane_1 = nvvm.read.ptx.sreg.laneid : i32
  %source = arith.addi %lane_1, %offset : i32
  %x_2 = arith.cmpi ult, %source, %lane : i32
  %c-1_i32_1 = arith.constant -1 : i32
  %c31_i32_1 = arith.constant 31 : i32
  %result = nvvm.shfl.sync idx %c-1_i32_1, %x_1, %offset, %c31_i32_1 : i32 -> i32
  return %result, %x_2 : i32, i1
}
func.func @generic(%v: i32, %offset: i32) -> (i32, i1) {
  %width = "arith.constant"() <{value = 32 : i32}> : () -> i32
  %c-1_i32 = arith.constant -1 : i32
  %c31_i32 = arith.constant 31 : i32
  %result = nvvm.shfl.sync bfly %c-1_i32, %v, %offset, %c31_i32 {note} : i32 -> i32
  %c-1_i32_1 = arith.constant -1 : i32
  %c0_i32 = arith.constant 0 : i32
  %result_1 = nvvm.shfl.sync up %c-1_i32_1, %result, %offset, %c0_i32 : i32 -> i32 loc(#here)
  %lane = nvvm.read.ptx.sreg.laneid : i32
  %source = arith.subi %lane, %offset : i32
  %result_2 = arith.cmpi sge, %source, %c0_i32 : i32
  %c-1_i32_2 = arith.constant -1 : i32
  %c31_i32_1 = arith.constant 31 : i32
  %a = nvvm.shfl.sync idx %c-1_i32_2, %result_1, %offset, %c31_i32_1 {note} : i32 -> i32
  return %a, %result_2 : i32, i1
}
