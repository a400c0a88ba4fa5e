// RUN: mlirtext rewrite %s -r shuffle --set target=nvvm
func.func @too_wide(%v: f32, %offset: i32) {
  %width = arith.constant 64 : i32
  %0:2 = gpu.shuffle xor %v, %offset, %width : f32
  %1:2 = gpu.rotate %v, 1, 64 : f32
  return
}
