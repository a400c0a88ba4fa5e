// RUN: mlirtext rewrite %s -r shuffle --set target=spirv
!scalar = i32
#here = loc("kernel.py":3:1)
func.func @custom(%v: i32, %offset: i32) -> (i32, i1) {
  %lane = arith.constant 32 : i32
  // The partner's value.
  %x_1 = spirv.GroupNonUniformShuffleDown <Subgroup> %v, %offset {note = "hot"} : !scalar, i32 loc(#here)  // a pack
  %lane_id = gpu.lane_id
  %lane_1 = arith.index_cast %lane_id : index to i32
  %source = arith.addi %lane_1, %offset : i32
  %x_2 = arith.cmpi ult, %source, %lane : i32
  %result = spirv.GroupNonUniformShuffle <Subgroup> %x_1, %offset : i32, i32
  return %result, %x_2 : i32, i1
}
func.func @generic(%v: i32, %offset: i32) -> (i32, i1) {
  %width = "arith.constant"() <{value = 32 : i32}> : () -> i32
  %result = spirv.GroupNonUniformShuffleXor <Subgroup> %v, %offset {note} : i32, i32
  %result_1 = spirv.GroupNonUniformShuffleUp <Subgroup> %result, %offset : i32, i32 loc(#here)
  %lane_id = gpu.lane_id
  %lane = arith.index_cast %lane_id : index to i32
  %takes_part = arith.cmpi ult, %lane, %width : i32
  %source = arith.subi %lane, %offset : i32
  %has_source = arith.cmpi ult, %source, %width : i32
  %result_2 = arith.andi %takes_part, %has_source : i1
  %a = spirv.GroupNonUniformShuffle <Subgroup> %result_1, %offset {note} : i32, i32
  return %a, %result_2 : i32, i1
}
