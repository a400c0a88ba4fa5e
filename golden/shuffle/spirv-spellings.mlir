// RUN: mlirtext rewrite %s -r shuffle --set target=spirv
!scalar = i32
#here = loc("kernel.py":3:1)
func.func @custom(%v: i32, %offset: i32) -> (i32, i1) {
  %lane = arith.constant 32 : i32
  // The partner's value.
  %x:2 = gpu.shuffle  down %v, %offset, %lane {note = "hot"} : !scalar loc(#here)  // a pack
  %0:2 = gpu.shuffle idx %x#0, %offset,
      %lane : i32
  return %0, %x#1 : i32, i1
}
func.func @generic(%v: i32, %offset: i32) -> (i32, i1) {
  %width = "arith.constant"() <{value = 32 : i32}> : () -> i32
  %0:2 = "gpu.shuffle"(%v, %offset, %width) <{mode = #gpu<shuffle_mode xor>}> {note} : (i32, i32, i32) -> (i32, i1)
  %1:2 = "gpu.shuffle"(%0#0, %offset, %width) <{mode = #gpu.shuffle_mode<up>}> : (i32, i32, i32) -> (i32, i1) loc(#here)
  %a, %b = "gpu.shuffle"(%1#0, %offset, %width) {mode = #gpu<shuffle_mode idx>, note} : (i32, i32, i32) -> (i32, i1)
  return %a, %1#1 : i32, i1
}
