// RUN: mlirtext rewrite %s -r shuffle
func.func @direct(%v: vector<4xf16>, %offset: i32, %width: i32) -> vector<4xf16> {
  %r, %ok = gpu.shuffle xor %v, %offset, %width : vector<4xf16>
  return %r : vector<4xf16>
}
func.func @widened(%v: bf16, %offset: i32, %width: i32) -> bf16 {
  %r, %ok = gpu.shuffle xor %v, %offset, %width : bf16
  return %r : bf16
}
func.func @by_element(%v: vector<1xf32>, %offset: i32, %width: i32) -> vector<1xf32> {
  %r, %ok = gpu.shuffle xor %v, %offset, %width : vector<1xf32>
  return %r : vector<1xf32>
}
