// RUN: mlirtext rewrite %s -r shuffle --set target=rocdl
!scalar = i32
#here = loc("kernel.py":3:1)
func.func @custom(%v: i32, %offset: i32) -> (i32, i1) {
  %lane = arith.constant 32 : i32
  // The partner's value.
  %c-1_i32 = arith.constant -1 : i32
  %c0_i32 = arith.constant 0 : i32
  %lane_low = rocdl.mbcnt.lo %c-1_i32, %c0_i32 : (i32, i32) -> i32
  %lane_1 = rocdl.mbcnt.hi %c-1_i32, %lane_low : (i32, i32) -> i32
  %source = arith.addi %lane_1, %offset : i32
  %c2_i32 = arith.constant 2 : i32
  %address = arith.shli %source, %c2_i32 : i32
  %x_1 = rocdl.ds_bpermute %address, %v {note = "hot"} : (i32, i32) -> i32 loc(#here)  // a pack
  %c31_i32 = arith.constant 31 : i32
  %position = arith.andi %lane_1, %c31_i32 : i32
  %source_position = arith.addi %position, %offset : i32
  %x_2 = arith.cmpi ult, %source_position, %lane : i32
  %c-1_i32_1 = arith.constant -1 : i32
  %c0_i32_1 = arith.constant 0 : i32
  %lane_low_1 = rocdl.mbcnt.lo %c-1_i32_1, %c0_i32_1 : (i32, i32) -> i32
  %lane_2 = rocdl.mbcnt.hi %c-1_i32_1, %lane_low_1 : (i32, i32) -> i32
  %c31_i32_1 = arith.constant 31 : i32
  %position_1 = arith.andi %lane_2, %c31_i32_1 : i32
  %start = arith.subi %lane_2, %position_1 : i32
  %source_1 = arith.addi %start, %offset : i32
  %c2_i32_1 = arith.constant 2 : i32
  %address_1 = arith.shli %source_1, %c2_i32_1 : i32
  %result = rocdl.ds_bpermute %address_1, %x_1 : (i32, i32) -> i32
  return %result, %x_2 : i32, i1
}
func.func @generic(%v: i32, %offset: i32) -> (i32, i1) {
  %width = "arith.constant"() <{value = 32 : i32}> : () -> i32
  %c-1_i32 = arith.constant -1 : i32
  %c0_i32 = arith.constant 0 : i32
  %lane_low = rocdl.mbcnt.lo %c-1_i32, %c0_i32 : (i32, i32) -> i32
  %lane = rocdl.mbcnt.hi %c-1_i32, %lane_low : (i32, i32) -> i32
  %source = arith.xori %lane, %offset : i32
  %c2_i32 = arith.constant 2 : i32
  %address = arith.shli %source, %c2_i32 : i32
  %result = rocdl.ds_bpermute %address, %v {note} : (i32, i32) -> i32
  %c-1_i32_1 = arith.constant -1 : i32
  %c0_i32_1 = arith.constant 0 : i32
  %lane_low_1 = rocdl.mbcnt.lo %c-1_i32_1, %c0_i32_1 : (i32, i32) -> i32
  %lane_1 = rocdl.mbcnt.hi %c-1_i32_1, %lane_low_1 : (i32, i32) -> i32
  %source_1 = arith.subi %lane_1, %offset : i32
  %c2_i32_1 = arith.constant 2 : i32
  %address_1 = arith.shli %source_1, %c2_i32_1 : i32
  %result_1 = rocdl.ds_bpermute %address_1, %result : (i32, i32) -> i32 loc(#here)
  %c31_i32 = arith.constant 31 : i32
  %position = arith.andi %lane_1, %c31_i32 : i32
  %source_position = arith.subi %position, %offset : i32
  %result_2 = arith.cmpi sge, %source_position, %c0_i32_1 : i32
  %c-1_i32_2 = arith.constant -1 : i32
  %c0_i32_2 = arith.constant 0 : i32
  %lane_low_2 = rocdl.mbcnt.lo %c-1_i32_2, %c0_i32_2 : (i32, i32) -> i32
  %lane_2 = rocdl.mbcnt.hi %c-1_i32_2, %lane_low_2 : (i32, i32) -> i32
  %c31_i32_1 = arith.constant 31 : i32
  %position_1 = arith.andi %lane_2, %c31_i32_1 : i32
  %start = arith.subi %lane_2, %position_1 : i32
  %source_2 = arith.addi %start, %offset : i32
  %c2_i32_2 = arith.constant 2 : i32
  %address_2 = arith.shli %source_2, %c2_i32_2 : i32
  %a = rocdl.ds_bpermute %address_2, %result_1 {note} : (i32, i32) -> i32
  return %a, %result_2 : i32, i1
}
