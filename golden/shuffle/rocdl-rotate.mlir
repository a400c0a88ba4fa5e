// RUN: mlirtext rewrite %s -r shuffle --set target=rocdl
func.func @rotate(%v: i32) -> (i32, i1) {
  %a, %a_ok = gpu.rotate %v, 3, 8 {note} : i32 loc("kernel.py":3:1)
  %0:2 = "gpu.rotate"(%a) <{offset = 0 : i32, width = 32 : i32}> : (i32) -> (i32, i1)
  return %0#0, %a_ok : i32, i1
}
