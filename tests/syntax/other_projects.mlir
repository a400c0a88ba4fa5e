hw.module @Counter(in %clock : !seq.clock, in %reset : i1, out count : i8) {
  %c1_i8 = hw.constant 1 : i8
  %next = comb.add bin %reg, %c1_i8 {sv.namehint = "next"} : i8
  %reg = seq.firreg %next clock %clock reset sync %reset, %c1_i8 : i8
  %u.out, %u.ok = hw.instance "u" sym @u @Child<W: i32 = 8>(a: %reg: i8) -> (out: i8, ok: i1)
  sv.always posedge %reset {
    sv.if %u.ok {
      sv.fwrite %reg, "x // %d {\n"(%next) : i8
    } else {
    }
  }
  sv.case %reg : i8
  case b00000001: {
    sv.finish 1
  }
  default: {
    sv.finish 0
  }
  sv.ifdef @SYNTHESIS {
  } else {
    sv.verbatim "`define X {{0}}"(%reg) : i8
  }
  hw.output %reg : i8
}
hw.module.extern private @Child<W: i32>(in %a : i8, out out : i8, out ok : i1)
// -----
firrtl.circuit "Top" {
  firrtl.module @Top(in %clock: !firrtl.clock, out %io: !firrtl.bundle<a flip: uint<1>, "0": vector<sint<4>, 2>> [{class = "x"}]) attributes {convention = #firrtl<convention scalarized>} {
    %a = firrtl.subfield %io[a] : !firrtl.bundle<a flip: uint<1>>
    %m_r, %m_w = firrtl.mem Undefined {depth = 8 : i64, portNames = ["r", "w"]} : !firrtl.uint<1>, !firrtl.uint<1>
    firrtl.when %a : !firrtl.uint<1> {
      firrtl.connect %m_r, %a : !firrtl.uint<1>, !firrtl.uint<1>
    } else {
      firrtl.skip
    }
    firrtl.match %a : !firrtl.enum<Some: uint<8>, None> {
      case Some(%arg0) {
        firrtl.connect %m_r, %arg0 : !firrtl.uint<8>
      }
      case None(%arg0) {
      }
    }
    firrtl.layerblock @A::@B {
      %n = firrtl.node %a : !firrtl.uint<1>
    }
  }
}
// -----
func.func @forward(%x: !torch.vtensor<[?,3],f32> {torch.type_bound = !torch.vtensor<*,unk>}) -> !torch.vtensor<[?,3],f32> {
  %int-1 = torch.constant.int -1
  %float1.000000e-05 = torch.constant.float 1.000000e-05
  %true = torch.constant.bool true
  %0 = torch.prim.ListConstruct  : () -> !torch.list<int>
  %1 = torch.operator "onnx.Relu"(%x) {torch.onnx.axis = 1 : si64} : (!torch.vtensor<[?,3],f32>) -> !torch.vtensor<[?,3],f32>
  %2 = torch.prim.Loop %int-1, %true, init(%1) {
  ^bb0(%i: !torch.int, %acc: !torch.vtensor<[?,3],f32>):
    %3 = torch.aten.add.Scalar %acc, %float1.000000e-05, %i : !torch.vtensor<[?,3],f32>, !torch.float, !torch.int -> !torch.vtensor<[?,3],f32>
    torch.prim.Loop.condition %true, iter(%3 : !torch.vtensor<[?,3],f32>)
  } : (!torch.int, !torch.bool, !torch.vtensor<[?,3],f32>) -> !torch.vtensor<[?,3],f32>
  %s = torch.symbolic_int "s0" {min_val = 2, max_val = 9} : !torch.int
  torch.bind_symbolic_shape %2, [%s], affine_map<()[s0] -> (s0, 3)> : !torch.vtensor<[?,3],f32>
  return %2 : !torch.vtensor<[?,3],f32>
}
// -----
#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], order = [0]}>
#linear = #ttg.linear<{register = [], lane = [[1], [2]]}>
#loc = loc("k.py":9:0)
module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:90"} {
  tt.func public @kernel(%p: !tt.ptr<f32> {tt.divisibility = 16 : i32} loc("p"(#loc)), %n: i32 loc(#loc)) attributes {noinline = false} {
    %pid = tt.get_program_id x : i32 loc(#loc1)
    %r = tt.make_range {end = 128 : i32, start = 0 : i32} : tensor<128xi32, #blocked> loc(#loc1)
    %sum = "tt.reduce"(%r) <{axis = 0 : i32}> ({
    ^bb0(%a: i32 loc(unknown), %b: i32 loc(unknown)):
      %c = arith.addi %a, %b : i32
      tt.reduce.return %c : i32
    }) : (tensor<128xi32, #blocked>) -> i32 loc(#loc1)
    ttg.warp_specialize(%p, %n)
    default {
      ttg.warp_yield
    }
    partition0(%q: !tt.ptr<f32>, %m: i32) num_warps(4) {
      tt.store %q, %m : !tt.ptr<f32>
      ttg.warp_return
    } : (!tt.ptr<f32>, i32) -> ()
    tt.return loc(#loc1)
  } loc(#loc)
} loc(#loc)
#loc1 = loc(callsite(#loc at fused<"x">[#loc, "k.py":1:2 to :9]))
// -----
sdy.mesh @mesh = <["a"=2, "b"=4]>
func.func @main(%x: tensor<1x8x8x3xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"a", ?}p1, {}]>}, %z: tensor<f32>) -> (tensor<f32> {jax.result_info = "[0]"}) {
  %0 = stablehlo.convolution(%x, %x)
    dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f],
    window = {stride = [1, 1], pad = [[0, 0], [0, 0]]} {batch_group_count = 1 : i64} : (tensor<1x8x8x3xf32>, tensor<1x8x8x3xf32>) -> tensor<4xf32>
  %1 = stablehlo.reduce(%0 init: %z) applies stablehlo.add across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  %2 = stablehlo.reduce(%0 init: %z) across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
   reducer(%a: tensor<f32>, %b: tensor<f32>)  {
    %m = stablehlo.maximum %a, %b : tensor<f32>
    stablehlo.return %m : tensor<f32>
  }
  %3:2 = stablehlo.while(%iterArg = %1, %iterArg_0 = %2) : tensor<f32>, tensor<f32>
  cond {
    %c = stablehlo.compare  LT, %iterArg, %iterArg_0,  FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %c : tensor<i1>
  } do {
    stablehlo.return %iterArg_0, %iterArg : tensor<f32>, tensor<f32>
  }
  %4 = stablehlo.slice %0 [0:2:1] : (tensor<4xf32>) -> tensor<2xf32>
  %5 = stablehlo.custom_call @foo(%4) {backend_config = ""} : (tensor<2xf32>) -> tensor<f32>
  %6 = sdy.manual_computation(%5) in_shardings=[<@mesh, [{"a"}]>] out_shardings=[<@mesh, [{}]>] manual_axes={"a"} (%arg1: tensor<f32>) {
    sdy.return %arg1 : tensor<f32>
  } : (tensor<f32>) -> tensor<f32>
  %7 = stablehlo.dot_general %0, %0, contracting_dims = [0] x [0], precision = [DEFAULT, DEFAULT] : (tensor<4xf32>, tensor<4xf32>) -> tensor<f32>
  %8 = stablehlo.reduce(%0 init: %z)
    applies stablehlo.add across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  return %3#1 : tensor<f32>
}
// -----
fir.global internal @_QFEx constant : !fir.char<1,5> {
  %0 = fir.string_lit "hello"(5) : !fir.char<1,5>
  fir.has_value %0 : !fir.char<1,5>
}
fir.type_info @_QMmTt noinit extends !fir.type<_QMmTb{a:i32}> : !fir.type<_QMmTt{a:i32,b:!fir.box<!fir.heap<!fir.array<?x?xf32>>>}> dispatch_table {
  fir.dt_entry "p", @_QPp
}
func.func @_QPs(%arg0: !fir.ref<!fir.array<10xf32>> {fir.bindc_name = "a"}, %n: index) {
  %0:2 = hlfir.declare %arg0(%n) dummy_scope %n {uniq_name = "_QFsEa"} : (!fir.ref<!fir.array<10xf32>>, !fir.shape<1>) -> (!fir.ref<f32>, !fir.ref<f32>)
  %1 = fir.do_loop %i = %n to %n step %n unordered iter_args(%s = %n) -> (index) {
    %e = hlfir.designate %0#0{"b"} <%n> (%i:%n:%n) shape %n : (!fir.ref<f32>) -> !fir.ref<f32>
    fir.result %s : index
  }
  %2:2 = fir.iterate_while (%j = %n to %n step %n) and (%ok = %n) -> (index, i1) {
    fir.result %j, %ok : index, i1
  }
  %f = fir.field_index a.b, !fir.type<t{a.b:i32}>
  %g = fir.coordinate_of %arg0, base.x : (!fir.ref<f32>) -> !fir.ref<f32>
  hlfir.forall lb {
    hlfir.yield %n : index
  } ub {
    hlfir.yield %n : index
  } (%k: index) {
    hlfir.region_assign {
      hlfir.yield %k : index
    } to {
      hlfir.yield %1 : index
    }
  }
  omp.parallel private(@p %0#0 -> %priv : !fir.ref<f32>) {
    omp.loop_nest (%iv) : i32 = (%n) to (%n) inclusive step (%n) {
      fir.store %iv to %priv : !fir.ref<f32>
      omp.yield
    }
    omp.terminator
  }
  fir.select_case %n : index [#fir.point, %n, ^bb1(%1 : index), unit, ^bb2]
^bb1(%v: index):  // pred: ^bb0
  fir.call @f(%v) fastmath<contract> : (index) -> ()
  fir.unreachable
^bb2:
  return
}
// -----
calyx.component @main(%go: i1 {go}, %clk: i1 {clk}) -> (%done: i1 {done}) {
  %r.in, %r.done = calyx.register @r : i32, i1
  calyx.wires {
    calyx.assign %done = %go ? %r.done : i1
  }
  calyx.control {}
}
handshake.func @h(%a: i32, ...) -> (i32) {
  %0:2 = fork [2] %a : i32
  sink %0#0 : i32
  %1 = buffer [2] seq %0#1 : i32
  return %1 : i32
}
fsm.machine @m(%go: i1) -> (i1) attributes {initialState = "A"} {
  fsm.state @A output {
    fsm.output %go : i1
  } transitions {
    fsm.transition @A guard {
      fsm.return %go
    }
  }
}
om.class @C(%p: i1) -> (f: i1) {
  om.class.fields %p : i1
}
hw.module @P(in %clk : i1, in %d: i1) {
  %o, %done = pipeline.scheduled(%a0 : i1 = %d) clock(%clk) entryEn(%en) -> (out: i1) {
    pipeline.stage ^bb1 regs("a" = %a0 : i1 gated by [%en])
  ^bb1(%s: i1):
    pipeline.return %s : i1
  }
  %t = llhd.constant_time <0ns, 1d, 0e>
  llhd.process {
    llhd.wait delay %t, (%d : i1), ^bb1
  ^bb1:
    llhd.halt
  }
}
// -----
tf_executor.graph {
  %o, %ctl = tf_executor.island wraps "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %ctl2 = tf_executor.island(%ctl) wraps "tf.NoOp"() : () -> ()
  tf_executor.fetch %o : tensor<i32>
}
// -----
cuda_tile.module @tiles {
  global @table alignment = 64 <i32: [3, 4]> : tile<2xi32>
  entry @walk(%lo: tile<i32>, %hi: tile<i32>) optimization_hints=<sm_90 = {occupancy = 2}> {
    %go = constant <i1: false> : tile<i1>
    loop {
      if %go {
        break
      }
      continue
    }
    for unsigned %unused in (%lo to %hi, step %lo) : tile<i32> {
      continue
    }
    %sum = for %i in (%lo to %hi, step %lo) : tile<i32>
    iter_values(%acc = %lo) -> (tile<i32>) {
      %next = addi %acc, %i overflow<none> : tile<i32>
      continue %next : tile<i32>
    }
    for %k in (%lo to %hi, step %lo) : tile<i32> {}
    %k = assume div_by<8>, %sum : tile<i32>
    %top = reduce %k dim=0 identities=[0 : i32] : tile<4xi32> -> tile<i32>
    (%left: tile<i32>, %right: tile<i32>) {
      yield %left : tile<i32>
    }
    print_tko "%i %%", %top : tile<i32> -> token
    return
  }
}
// -----
firrtl.circuit "Domains" {
  firrtl.module @Domains(in %a: !firrtl.uint<1> domains [%D], in %D: !firrtl.domain) {}
  firrtl.formal @bounded, @Domains {} attributes {skip}
}
hw.module.extern @Old<N: i32 = 1>(%a: i1, %b: i2) -> (c: i1)
hw.module @Resets(in %clk: i1, in %0 "odd name": i1) {
  sv.alwaysff(posedge %clk) {
    sv.fwrite %0, "tick"
  }
  (asyncreset : negedge %late) {
    sv.passign %state, %late : i1
  }
  %state = sv.reg : !hw.inout<i1>
  %late = seq.firreg %0
  clock %clk : i1
  sv.assert %late, immediate message "is %d"(%late) : i1
}
ssp.instance "small" of "Problem" {
  library {
    operator_type @add [latency<1>]
  }
  graph {
    %0 = operation<@add> @first() [t<0>]
    operation<@add>(%0, @first [dist<1>])
  }
}
rtg.test @seeded(seed = %seed: i32) {
}
// -----
tfg.func @scale(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
  %Neg, %ctl = Neg(%x) [%x.ctl] name("neg") {T = f32} : (tensor<f32>) -> (tensor<f32>)
  return(%Neg) [%ctl] : tensor<f32>
}
func.func @replicas(%a: tensor<i1>, %b: tensor<i1>) {
  tf_device.replicate([%a, %b] as %each: tensor<i1>, %a as %packed: tensor<i1>) {n = 2 : i32} {
    tf_device.return
  }
  %0 = tfrt_fallback_async.executeop key(0) device("/CPU:0") "tf.Not"(%a) {T = i1} : 1
  return
}
// -----
tt.func @groups(%n: i32) {
  nvws.warp_group
  partition0 num_warps(4) {
    nvws.warp_group.return
  }
  partition1 num_warps(2) {
    %v = amdg.buffer_load %n[%n] cacheModifier = ca : tensor<4xf32>
    nvws.warp_group.return
  }
  tt.print "n" {hex = false} : %n : i32
  tt.return
}
// -----
func.func @kernels(%n: index, %p: !fir.ref<i32>) {
  cuf.kernel<<<*, (%n, %n), stream = %p : !fir.ref<i32>>>> (%i : index) = (%n : index) to (%n : index) step (%n : index) {
    "fir.end"() : () -> ()
  }
  cuf.kernel_launch @k<<<%n, %n>>>(%p) : (!fir.ref<i32>)
  fir.do_concurrent {
    fir.do_concurrent.loop (%j) = (%n) to (%n) step (%n) local(@copy %p -> %q : !fir.ref<i32>) {
      fir.dispatch "run"(%q : !fir.ref<i32>) (%q : !fir.ref<i32>) {pass_arg_pos = 0 : i32}
    }
  }
  %f = fir.coordinate_of %p, step : (!fir.ref<i32>) -> !fir.ref<i32>
  return
}
// -----
torch.class_type @net {
  torch.attr private "training" : !torch.bool
  torch.method "forward", @forward
}
func.func @shapes(%m: !torch.nn.Module<"net">, %t: tensor<4xf32>) {
  %0 = torch.prim.CallMethod %m["forward"] (%t) : !torch.nn.Module<"net">, (tensor<4xf32>) -> !torch.vtensor
  %1 = torch.shape.calculate {
    torch.shape.calculate.yield %0 : !torch.vtensor
  }
  shapes {
    torch.shape.calculate.yield.shapes %0 : !torch.vtensor
  } : !torch.vtensor
  %2 = sdy.all_to_all [{"x":(1)2}: 0->1] %t out_sharding=<@mesh, [{}, {?}]> : tensor<4xf32>
  %3 = sdy.named_computation<"inner">(%2) (%arg: tensor<4xf32>) {
    sdy.return %2 : tensor<4xf32>
  } : (tensor<4xf32>) -> tensor<4xf32>
  %4:2 = stablehlo.reduce(%t init: %t), (%t init: %t) across dimensions = [0] : (tensor<4xf32>) -> (tensor<f32>, tensor<f32>)
  reducer(%a: tensor<f32>, %b: tensor<f32>) (%c: tensor<f32>, %d: tensor<f32>) {
    stablehlo.return %a, %c : tensor<f32>, tensor<f32>
  }
  return
}
