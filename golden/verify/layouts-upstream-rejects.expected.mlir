// RUN: mlirtext check %s

// One alias to a line.
#unpaired = #xegpu.layout<lane_layout = [1, 16]>
#ranks = #xegpu.layout<lane_layout = [1, 16], lane_data = [1]>
#order_alone = #xegpu.layout<inst_data = [8, 16], order = [0, 1]>
#twice = #xegpu.layout<inst_data = [8], inst_data = [4]>
#repeated_dim = #xegpu.slice<#xegpu.layout<lane_layout = [1, 1, 16], lane_data = [1, 1, 1]>, dims = [0, 0]>
