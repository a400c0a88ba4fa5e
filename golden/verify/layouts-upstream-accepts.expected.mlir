// RUN: mlirtext check %s

// LLVM 24 reads these, and its passes then abort or misplace data.
#no_permutation = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1], order = [0, 0]>
#lanes_overflow = #xegpu.layout<inst_data = [8, 8], lane_layout = [1, 16], lane_data = [1, 1]>
#no_lanes = #xegpu.layout<lane_layout = [0, 16], lane_data = [1, 1]>
#out_of_range = #xegpu.slice<#xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>, dims = [2]>
#inner_out_of_range = #xegpu.slice<#xegpu.slice<#xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>, dims = [5]>, dims = [0]>
#outer_out_of_range = #xegpu.slice<#xegpu.slice<#xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>, dims = [0]>, dims = [1]>
