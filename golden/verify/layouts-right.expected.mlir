// RUN: mlirtext check %s

// Near miss for `malformed-layout`, `malformed-slice`.
// Nor is #xegpu.layout<in a comment> reported.
#all = #xegpu.layout<sg_layout = [2, 4], sg_data = [16, 32], inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1], order = [0, 1]>
#shuffled = #xegpu.layout<lane_data = [1, 1], lane_layout = [1, 16]>
#empty = #xegpu.layout<>
#broadcast = #xegpu.layout<inst_data = [8, 1], lane_layout = [1, 16], lane_data = [1, 1]>
#nested = #xegpu.slice<#xegpu.slice<#xegpu.layout<lane_layout = [1, 1, 16], lane_data = [1, 1, 1]>, dims = [0]>, dims = [1]>
#text = "#xegpu.layout<in a string>"
