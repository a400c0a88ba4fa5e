// RUN: mlirtext rewrite %s -r shuffle
func.func @rotate(%v: f32) {
  %0:2 = gpu.rotate %v, 1, 6 : f32
  %1:2 = gpu.rotate %v, 8, 8 {note} : f32
  %2:2 = gpu.rotate %v, -1, 8 : f32
  %3:2 = "gpu.rotate"(%v) <{offset = 0 : i32, width = 0 : i32}> : (f32) -> (f32, i1)
  %last:2 = gpu.rotate %v, 7, 8 : f32
  %least:2 = gpu.rotate %v, 0, 1 : f32
  return
}
func.func @spirv(%v: f32, %d: i32, %signed: si32) {
  %four = spirv.Constant 4 : i32
  %five = spirv.Constant 5 : i32
  %signed_four = spirv.Constant 4 : si32
  %arith = arith.constant 4 : i32
  %0 = spirv.GroupNonUniformRotateKHR <Device> %v, %d : f32, i32 -> f32
  %1 = spirv.GroupNonUniformRotateKHR <Subgroup> %v, %signed : f32, si32 -> f32
  %2 = spirv.GroupNonUniformRotateKHR <Subgroup> %v, %d, cluster_size(%five) {note} : f32, i32, i32 -> f32
  %3 = spirv.GroupNonUniformRotateKHR <Subgroup>, %v, %d, cluster_size(%five) : f32, i32, i32 -> f32
  %4 = spirv.GroupNonUniformRotateKHR <Subgroup> %v, %d, cluster_size(%arith) : f32, i32, i32 -> f32
  %5 = spirv.GroupNonUniformRotateKHR <Subgroup> %v, %d, cluster_size(%d) : f32, i32, i32 -> f32
  %6 = spirv.GroupNonUniformRotateKHR <Subgroup> %v, %d, cluster_size(%signed_four) : f32, i32, si32 -> f32
  %7 = "spirv.GroupNonUniformRotateKHR"(%v, %d, %five) <{execution_scope = #spirv.scope<Subgroup>}> : (f32, i32, i32) -> f32
  %8 = "spirv.GroupNonUniformRotateKHR"(%v, %d) {execution_scope = #spirv.scope<Device>} : (f32, i32) -> f32
  %new = spirv.GroupNonUniformRotateKHR <Workgroup> %v, %arith, cluster_size(%four) : f32, i32, i32 -> f32
  %old = spirv.GroupNonUniformRotateKHR <Subgroup>, %v, %d : f32, i32 -> f32
  return
}
