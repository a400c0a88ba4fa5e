// RUN: mlirtext rewrite %s -r shuffle --set target=spirv
func.func @left(%v: f32, %t: tf32, %huge: vector<300xf32>, %offset: i32, %width: i32) {
  %zero = arith.constant 0 : i32
  %back = arith.constant -1 : i32
  %1:2 = gpu.shuffle xor %t, %offset, %width : tf32
  %2:2 = gpu.shuffle xor %huge, %offset, %width : vector<300xf32>
  %3:2 = gpu.shuffle xor %v, %offset, %zero : f32
  %4:2 = gpu.shuffle down %v, %back, %width : f32
  %5:2 = gpu.rotate %t, 1, 8 : tf32
  // mlirtext: skip
  %6:2 = gpu.shuffle xor %v, %offset, %width : f32
  return
}
