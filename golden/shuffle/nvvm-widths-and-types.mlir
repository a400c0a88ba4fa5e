// RUN: mlirtext rewrite %s -r shuffle --set target=nvvm
func.func @narrow_up(%v: f32, %offset: i32) -> (f32, i1) {
  %width = arith.constant 8 : i32
  %r, %ok = gpu.shuffle up %v, %offset, %width : f32
  return %r, %ok : f32, i1
}
func.func @split(%v: f64, %offset: i32, %width: i32) -> (f64, i1) {
  %r, %ok = gpu.shuffle down %v, %offset, %width : f64
  return %r, %ok : f64, i1
}
func.func @packed(%v: vector<4xf16>, %offset: i32, %width: i32) -> vector<4xf16> {
  %r, %ok = gpu.shuffle xor %v, %offset, %width : vector<4xf16>
  return %r : vector<4xf16>
}
