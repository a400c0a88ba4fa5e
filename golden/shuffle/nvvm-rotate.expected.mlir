// RUN: mlirtext rewrite %s -r shuffle --set target=nvvm
func.func @rotate(%v: i32) -> (i32, i1) {
  %lane = nvvm.read.ptx.sreg.laneid : i32
  %c-8_i32 = arith.constant -8 : i32
  %block = arith.andi %lane, %c-8_i32 : i32
  %c3_i32 = arith.constant 3 : i32
  %ahead = arith.addi %lane, %c3_i32 : i32
  %c7_i32 = arith.constant 7 : i32
  %wrapped = arith.andi %ahead, %c7_i32 : i32
  %source = arith.ori %block, %wrapped : i32
  %c255_i32 = arith.constant 255 : i32
  %mask = arith.shli %c255_i32, %block : i32
  %c31_i32 = arith.constant 31 : i32
  %a = nvvm.shfl.sync idx %mask, %v, %source, %c31_i32 {note} : i32 -> i32 loc("kernel.py":3:1)
  %c8_i32 = arith.constant 8 : i32
  %a_ok = arith.cmpi ult, %lane, %c8_i32 : i32
  %lane_1 = nvvm.read.ptx.sreg.laneid : i32
  %c-32_i32 = arith.constant -32 : i32
  %block_1 = arith.andi %lane_1, %c-32_i32 : i32
  %c0_i32 = arith.constant 0 : i32
  %ahead_1 = arith.addi %lane_1, %c0_i32 : i32
  %c31_i32_1 = arith.constant 31 : i32
  %wrapped_1 = arith.andi %ahead_1, %c31_i32_1 : i32
  %source_1 = arith.ori %block_1, %wrapped_1 : i32
  %c-1_i32 = arith.constant -1 : i32
  %mask_1 = arith.shli %c-1_i32, %block_1 : i32
  %result = nvvm.shfl.sync idx %mask_1, %a, %source_1, %c31_i32_1 : i32 -> i32
  return %result, %a_ok : i32, i1
}
