// RUN: mlirtext rewrite %s -r shuffle
func.func @direct(%v: vector<4xf16>, %offset: i32, %width: i32) -> vector<4xf16> {
  %r = spirv.GroupNonUniformShuffleXor <Subgroup> %v, %offset : vector<4xf16>, i32
  return %r : vector<4xf16>
}
func.func @widened(%v: bf16, %offset: i32, %width: i32) -> bf16 {
  %piece = arith.bitcast %v : bf16 to i16
  %moved = spirv.GroupNonUniformShuffleXor <Subgroup> %piece, %offset : i16, i32
  %r = arith.bitcast %moved : i16 to bf16
  return %r : bf16
}
func.func @by_element(%v: vector<1xf32>, %offset: i32, %width: i32) -> vector<1xf32> {
  %piece = vector.extract %v[0] : f32 from vector<1xf32>
  %moved = spirv.GroupNonUniformShuffleXor <Subgroup> %piece, %offset : f32, i32
  %r = vector.from_elements %moved : vector<1xf32>
  return %r : vector<1xf32>
}
