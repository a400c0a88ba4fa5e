// RUN: mlirtext rewrite %s -r shuffle --set target=nvvm
func.func @narrow_up(%v: f32, %offset: i32) -> (f32, i1) {
  %width = arith.constant 8 : i32
  %c255_i32 = arith.constant 255 : i32
  %c0_i32 = arith.constant 0 : i32
  %r = nvvm.shfl.sync up %c255_i32, %v, %offset, %c0_i32 : f32 -> f32
  %lane = nvvm.read.ptx.sreg.laneid : i32
  %takes_part = arith.cmpi ult, %lane, %width : i32
  %source = arith.subi %lane, %offset : i32
  %has_source = arith.cmpi ult, %source, %width : i32
  %ok = arith.andi %takes_part, %has_source : i1
  return %r, %ok : f32, i1
}
func.func @split(%v: f64, %offset: i32, %width: i32) -> (f64, i1) {
  %piece = arith.bitcast %v : f64 to i64
  %piece_1 = arith.trunci %piece : i64 to i32
  %c32_i64 = arith.constant 32 : i64
  %high = arith.shrui %piece, %c32_i64 : i64
  %piece_2 = arith.trunci %high : i64 to i32
  %c-1_i32 = arith.constant -1 : i32
  %c32_i32 = arith.constant 32 : i32
  %idle = arith.subi %c32_i32, %width : i32
  %mask = arith.shrui %c-1_i32, %idle : i32
  %clamp = arith.addi %width, %c-1_i32 : i32
  %moved = nvvm.shfl.sync down %mask, %piece_1, %offset, %clamp : i32 -> i32
  %moved_1 = nvvm.shfl.sync down %mask, %piece_2, %offset, %clamp : i32 -> i32
  %low = arith.extui %moved : i32 to i64
  %word = arith.extui %moved_1 : i32 to i64
  %placed = arith.shli %word, %c32_i64 : i64
  %moved_2 = arith.ori %low, %placed : i64
  %r = arith.bitcast %moved_2 : i64 to f64
  %lane = nvvm.read.ptx.sreg.laneid : i32
  %source = arith.addi %lane, %offset : i32
  %ok = arith.cmpi ult, %source, %width : i32
  return %r, %ok : f64, i1
}
func.func @packed(%v: vector<4xf16>, %offset: i32, %width: i32) -> vector<4xf16> {
  %piece = vector.bitcast %v : vector<4xf16> to vector<2xi32>
  %piece_1 = vector.extract %piece[0] : i32 from vector<2xi32>
  %piece_2 = vector.extract %piece[1] : i32 from vector<2xi32>
  %c-1_i32 = arith.constant -1 : i32
  %c32_i32 = arith.constant 32 : i32
  %idle = arith.subi %c32_i32, %width : i32
  %mask = arith.shrui %c-1_i32, %idle : i32
  %clamp = arith.addi %width, %c-1_i32 : i32
  %moved = nvvm.shfl.sync bfly %mask, %piece_1, %offset, %clamp : i32 -> i32
  %moved_1 = nvvm.shfl.sync bfly %mask, %piece_2, %offset, %clamp : i32 -> i32
  %moved_2 = vector.from_elements %moved, %moved_1 : vector<2xi32>
  %r = vector.bitcast %moved_2 : vector<2xi32> to vector<4xf16>
  return %r : vector<4xf16>
}
