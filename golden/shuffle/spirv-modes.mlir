// RUN: mlirtext rewrite %s -r shuffle --set target=spirv
#limits = #spirv.resource_limits<subgroup_size = 16>
#vce = #spirv.vce<v1.4, [Shader, GroupNonUniformShuffle, GroupNonUniformShuffleRelative], []>
#target = #spirv.target_env<#vce, #limits>
module attributes {spirv.target_env = #target} {
  func.func @whole_subgroup(%v: f32, %offset: i32) -> (f32, i1, i1, i1, i1) {
    %width = arith.constant 16 : i32
    %a, %a_ok = gpu.shuffle xor %v, %offset, %width : f32
    %b, %b_ok = gpu.shuffle idx %a, %offset, %width : f32
    %c, %c_ok = gpu.shuffle up %b, %offset, %width : f32
    %d, %d_ok = gpu.shuffle down %c, %offset, %width : f32
    return %d, %a_ok, %b_ok, %c_ok, %d_ok : f32, i1, i1, i1, i1
  }
  func.func @narrow_dynamic_and_outside(%v: f32, %offset: i32, %width: i32) -> (f32, i1, i1, i1) {
    %eight = arith.constant 8 : i32
    %sixteen = arith.constant 16 : i32
    %twenty = arith.constant 20 : i32
    %a, %a_ok = gpu.shuffle up %v, %offset, %eight : f32
    %b, %b_ok = gpu.shuffle idx %a, %offset, %width : f32
    %c, %c_ok = gpu.shuffle xor %b, %twenty, %sixteen : f32
    return %c, %a_ok, %b_ok, %c_ok : f32, i1, i1, i1
  }
}
