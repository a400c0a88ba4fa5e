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
  %x_2 = arith.cmpi ult, %source, %lane : i32
  %c2_i32_1 = arith.constant 2 : i32
  %address_1 = arith.shli %offset, %c2_i32_1 : i32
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
  %c2_i32_2 = arith.constant 2 : i32
  %address_2 = arith.shli %source_1, %c2_i32_2 : i32
  %result_1 = rocdl.ds_bpermute %address_2, %result : (i32, i32) -> i32 loc(#here)
  %takes_part = arith.cmpi ult, %lane_1, %width : i32
  %has_source = arith.cmpi ult, %source_1, %width : i32
  %result_2 = arith.andi %takes_part, %has_source : i1
  %c2_i32_1 = arith.constant 2 : i32
  %address_1 = arith.shli %offset, %c2_i32_1 : i32
  %a = rocdl.ds_bpermute %address_1, %result_1 {note} : (i32, i32) -> i32
  return %a, %result_2 : i32, i1
}
