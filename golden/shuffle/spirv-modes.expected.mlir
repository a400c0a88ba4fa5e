// RUN: mlirtext rewrite %s -r shuffle --set target=spirv
#limits = #spirv.resource_limits<subgroup_size = 16>
#vce = #spirv.vce<v1.4, [Shader, GroupNonUniformShuffle, GroupNonUniformShuffleRelative], []>
#target = #spirv.target_env<#vce, #limits>
module attributes {spirv.target_env = #target} {
  func.func @whole_subgroup(%v: f32, %offset: i32) -> (f32, i1, i1, i1, i1) {
    %width = arith.constant 16 : i32
    %a = spirv.GroupNonUniformShuffleXor <Subgroup> %v, %offset : f32, i32
    %a_ok = arith.constant true
    %b = spirv.GroupNonUniformShuffle <Subgroup> %a, %offset : f32, i32
    %b_ok = arith.constant true
    %c = spirv.GroupNonUniformShuffleUp <Subgroup> %b, %offset : f32, i32
    %lane_id = gpu.lane_id
    %lane = arith.index_cast %lane_id : index to i32
    %source = arith.subi %lane, %offset : i32
    %c0_i32 = arith.constant 0 : i32
    %c_ok = arith.cmpi sge, %source, %c0_i32 : i32
    %d = spirv.GroupNonUniformShuffleDown <Subgroup> %c, %offset : f32, i32
    %lane_id_1 = gpu.lane_id
    %lane_1 = arith.index_cast %lane_id_1 : index to i32
    %source_1 = arith.addi %lane_1, %offset : i32
    %d_ok = arith.cmpi ult, %source_1, %width : i32
    return %d, %a_ok, %b_ok, %c_ok, %d_ok : f32, i1, i1, i1, i1
  }
  func.func @narrow_dynamic_and_outside(%v: f32, %offset: i32, %width: i32) -> (f32, i1, i1, i1) {
    %eight = arith.constant 8 : i32
    %sixteen = arith.constant 16 : i32
    %twenty = arith.constant 20 : i32
    %a = spirv.GroupNonUniformShuffleUp <Subgroup> %v, %offset : f32, i32
    %lane_id = gpu.lane_id
    %lane = arith.index_cast %lane_id : index to i32
    %takes_part = arith.cmpi ult, %lane, %eight : i32
    %source = arith.subi %lane, %offset : i32
    %has_source = arith.cmpi ult, %source, %eight : i32
    %a_ok = arith.andi %takes_part, %has_source : i1
    %b = spirv.GroupNonUniformShuffle <Subgroup> %a, %offset : f32, i32
    %lane_id_1 = gpu.lane_id
    %lane_1 = arith.index_cast %lane_id_1 : index to i32
    %takes_part_1 = arith.cmpi ult, %lane_1, %width : i32
    %has_source_1 = arith.cmpi ult, %offset, %width : i32
    %b_ok = arith.andi %takes_part_1, %has_source_1 : i1
    %c = spirv.GroupNonUniformShuffleXor <Subgroup> %b, %twenty : f32, i32
    %lane_id_2 = gpu.lane_id
    %lane_2 = arith.index_cast %lane_id_2 : index to i32
    %source_1 = arith.xori %lane_2, %twenty : i32
    %c_ok = arith.cmpi ult, %source_1, %sixteen : i32
    return %c, %a_ok, %b_ok, %c_ok : f32, i1, i1, i1
  }
}
