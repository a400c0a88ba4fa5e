// RUN: mlirtext rewrite %s -r shuffle --set target=spirv
func.func @rotate(%v: i32) -> (i32, i1) {
  %delta = spirv.Constant 3 : i32
  %cluster = spirv.Constant 8 : i32
  %a = spirv.GroupNonUniformRotateKHR <Subgroup> %v, %delta, cluster_size(%cluster) {note} : i32, i32, i32 -> i32 loc("kernel.py":3:1)
  %lane_id = gpu.lane_id
  %lane = arith.index_cast %lane_id : index to i32
  %a_ok = arith.cmpi ult, %lane, %cluster : i32
  %delta_1 = spirv.Constant 0 : i32
  %cluster_1 = spirv.Constant 32 : i32
  %result = spirv.GroupNonUniformRotateKHR <Subgroup> %a, %delta_1, cluster_size(%cluster_1) : i32, i32, i32 -> i32
  return %result, %a_ok : i32, i1
}
