// RUN: mlirtext rewrite %s -r shuffle
#relative = #spirv.target_env<#spirv.vce<v1.4, [Shader, GroupNonUniformShuffleRelative], []>, #spirv.resource_limits<>>
#old = #spirv.target_env<#spirv.vce<v1.0, [Shader, GroupNonUniformShuffle], []>, #spirv.resource_limits<>>
#small = #spirv.target_env<#spirv.vce<v1.4, [GroupNonUniformRotateKHR], []>, #spirv.resource_limits<subgroup_size = 8>>
module attributes {spirv.target_env = #relative} {
  func.func @outer_target(%v: f32, %offset: i32) {
    %wide = arith.constant 64 : i32
    %0:2 = gpu.shuffle xor %v, %offset, %offset : f32
    %1:2 = gpu.shuffle up %v, %offset, %wide : f32
    %2:2 = "gpu.shuffle"(%v, %offset, %wide) <{mode = #gpu<shuffle_mode down>}> {note} : (f32, i32, i32) -> (f32, i1)
    %3:2 = gpu.rotate %v, 1, 8 {note} : f32
    return
  }
  module attributes {spirv.target_env = #old} {
    func.func @nearest_target(%v: f32, %offset: i32) {
      %0:2 = gpu.shuffle xor %v, %offset, %offset : f32
      return
    }
  }
  gpu.module @listed_target [#small] {
    gpu.func @kernel(%v: f32) -> i1 {
      %0:2 = "gpu.rotate"(%v) <{offset = 1 : i32, width = 16 : i32}> : (f32) -> (f32, i1)
      %fits, %ok = gpu.rotate %v, 1, 8 : f32
      gpu.return %ok : i1
    }
  }
}
