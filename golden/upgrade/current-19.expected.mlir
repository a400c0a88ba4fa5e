// RUN: mlirtext rewrite %s -r upgrade --set llvm=19

mesh.mesh @m(shape = 2x2)
func.func @f(%x: tensor<4xf32>) {
  %largest = "mesh.all_reduce"(%x) <{mesh = @m, reduction = #mesh.partial<max>}> : (tensor<4xf32>) -> tensor<4xf32>
  return
}
