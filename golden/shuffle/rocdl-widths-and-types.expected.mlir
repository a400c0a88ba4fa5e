// RUN: mlirtext rewrite %s -r shuffle --set target=rocdl
func.func @narrow_up(%v: f32, %offset: i32) -> (f32, i1) {
  %width = arith.constant 8 : i32
  %piece = arith.bitcast %v : f32 to i32
  %c-1_i32 = arith.constant -1 : i32
  %c0_i32 = arith.constant 0 : i32
  %lane_low = rocdl.mbcnt.lo %c-1_i32, %c0_i32 : (i32, i32) -> i32
  %lane = rocdl.mbcnt.hi %c-1_i32, %lane_low : (i32, i32) -> i32
  %source = arith.subi %lane, %offset : i32
  %c2_i32 = arith.constant 2 : i32
  %address = arith.shli %source, %c2_i32 : i32
  %moved = rocdl.ds_bpermute %address, %piece : (i32, i32) -> i32
  %r = arith.bitcast %moved : i32 to f32
  %c7_i32 = arith.constant 7 : i32
  %position = arith.andi %lane, %c7_i32 : i32
  %source_position = arith.subi %position, %offset : i32
  %ok = arith.cmpi sge, %source_position, %c0_i32 : i32
  return %r, %ok : f32, i1
}
func.func @split(%v: f64, %offset: i32, %width: i32) -> (f64, i1) {
  %piece = arith.bitcast %v : f64 to i64
  %piece_1 = arith.trunci %piece : i64 to i32
  %c32_i64 = arith.constant 32 : i64
  %high = arith.shrui %piece, %c32_i64 : i64
  %piece_2 = arith.trunci %high : i64 to i32
  %c-1_i32 = arith.constant -1 : i32
  %c0_i32 = arith.constant 0 : i32
  %lane_low = rocdl.mbcnt.lo %c-1_i32, %c0_i32 : (i32, i32) -> i32
  %lane = rocdl.mbcnt.hi %c-1_i32, %lane_low : (i32, i32) -> i32
  %source = arith.addi %lane, %offset : i32
  %c2_i32 = arith.constant 2 : i32
  %address = arith.shli %source, %c2_i32 : i32
  %moved = rocdl.ds_bpermute %address, %piece_1 : (i32, i32) -> i32
  %moved_1 = rocdl.ds_bpermute %address, %piece_2 : (i32, i32) -> i32
  %low = arith.extui %moved : i32 to i64
  %word = arith.extui %moved_1 : i32 to i64
  %placed = arith.shli %word, %c32_i64 : i64
  %moved_2 = arith.ori %low, %placed : i64
  %r = arith.bitcast %moved_2 : i64 to f64
  %last = arith.addi %width, %c-1_i32 : i32
  %c1_i32 = arith.constant 1 : i32
  %lower = arith.shrui %last, %c1_i32 : i32
  %last_1 = arith.ori %last, %lower : i32
  %lower_1 = arith.shrui %last_1, %c2_i32 : i32
  %last_2 = arith.ori %last_1, %lower_1 : i32
  %c4_i32 = arith.constant 4 : i32
  %lower_2 = arith.shrui %last_2, %c4_i32 : i32
  %last_3 = arith.ori %last_2, %lower_2 : i32
  %position = arith.andi %lane, %last_3 : i32
  %source_position = arith.addi %position, %offset : i32
  %ok = arith.cmpi ult, %source_position, %width : i32
  return %r, %ok : f64, i1
}
func.func @packed(%v: vector<4xf16>, %offset: i32, %width: i32) -> vector<4xf16> {
  %piece = vector.bitcast %v : vector<4xf16> to vector<2xi32>
  %piece_1 = vector.extract %piece[0] : i32 from vector<2xi32>
  %piece_2 = vector.extract %piece[1] : i32 from vector<2xi32>
  %c-1_i32 = arith.constant -1 : i32
  %c0_i32 = arith.constant 0 : i32
  %lane_low = rocdl.mbcnt.lo %c-1_i32, %c0_i32 : (i32, i32) -> i32
  %lane = rocdl.mbcnt.hi %c-1_i32, %lane_low : (i32, i32) -> i32
  %source = arith.xori %lane, %offset : i32
  %c2_i32 = arith.constant 2 : i32
  %address = arith.shli %source, %c2_i32 : i32
  %moved = rocdl.ds_bpermute %address, %piece_1 : (i32, i32) -> i32
  %moved_1 = rocdl.ds_bpermute %address, %piece_2 : (i32, i32) -> i32
  %moved_2 = vector.from_elements %moved, %moved_1 : vector<2xi32>
  %r = vector.bitcast %moved_2 : vector<2xi32> to vector<4xf16>
  return %r : vector<4xf16>
}
