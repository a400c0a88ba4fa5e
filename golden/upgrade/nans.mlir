// RUN: mlirtext rewrite %s -r upgrade --set llvm=22 --set nans=propagate
// Written for LLVM 16.

func.func @extremes(%v: vector<4xf32>, %x: f32) {
  %a = vector.reduction <maxf>, %v : vector<4xf32> into f32
  %b = vector.multi_reduction <minf>, %v, %x [0] : vector<4xf32> to f32
  %c = vector.outerproduct %v, %x, %v {kind = #vector.kind<maxf>} : vector<4xf32>, f32
  return
}
