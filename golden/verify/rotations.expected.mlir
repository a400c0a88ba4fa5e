// RUN: mlirtext check %s

// Near miss for `verify-rotate`, `verify-spirv-rotate`: the first of each pair is right.
func.func @rotate(%v: f32, %delta: i32) {
  %0:2 = gpu.rotate %v, 7, 8 : f32
  %1:2 = gpu.rotate %v, 8, 8 : f32
  %2 = spirv.GroupNonUniformRotateKHR <Subgroup> %v, %delta : f32, i32 -> f32
  %3 = spirv.GroupNonUniformRotateKHR <Device> %v, %delta : f32, i32 -> f32
  return
}
