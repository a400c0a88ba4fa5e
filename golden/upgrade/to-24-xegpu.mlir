// RUN: mlirtext rewrite %s -r upgrade --set llvm=24
// Written for LLVM 22.

#lanes = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>

func.func @multiply(%a: vector<8x16xf16>, %b: vector<16x16xf16>) {
  %0 = xegpu.dpas %a, %b {layout_a = #lanes, tag} : vector<8x16xf16>, vector<16x16xf16> -> vector<8x16xf32>
  %1 = xegpu.dpas %a, %b {tag} : vector<8x16xf16>, vector<16x16xf16> -> vector<8x16xf32>
  return
}
