"""Where upstream aborts or is wrong, and what the set does with the text around the layouts."""

import re

import pytest
from references import verify

import mlirtext

FIELDS = {"g": "sg_layout", "s": "sg_data", "i": "inst_data", "l": "lane_layout", "d": "lane_data", "o": "order"}


def layout(short):
    """`l1,16 d1,1/0` as an attribute."""
    fields, *slices = short.split("/")
    text = f"#xegpu.layout<{', '.join(f'{FIELDS[each[0]]} = [{each[1:]}]' for each in fields.split())}>"
    for dims in slices:
        text = f"#xegpu.slice<{text}, dims = [{dims}]>"
    return re.sub(r",(?=\S)", ", ", text)


def kernel(*lines, arguments=""):
    body = "".join(f"    {line}\n" for line in lines)
    return f"gpu.module @m {{\n  func.func @k({arguments}) {{\n{body}    return\n  }}\n}}\n"


def run(text, explain=False, **options):
    return mlirtext.rewrite(text, "layout", {"chip": "pvc", **options}, explain=explain)


def source_layout(op, source, result, wanted, kind):
    """What a value gets that `op` turns into one of which `wanted` is asked; and the messages."""
    sink = f"%w = xegpu.convert_layout %r <{{target_layout = {layout(wanted)}}}> : {result}"
    done = run(kernel(f'%v = "t.make"() : () -> {source}', f"%r = {op}", sink), kind=kind, conflicts="keep")
    return next(op for op in mlirtext.parse(done.text).walk() if op.name == "t.make").attributes.get(
        "layout_result_0"
    ), done


@pytest.mark.parametrize(
    ("op", "is_annotated"),
    [
        ("ub.poison <#ub.poison>", True),
        ("spirv.GL.Exp %x", True),
        ("llvm.fadd %x, %x", True),
        ("spirv.Constant dense<1.0>", False),
    ],
)
def test_a_layout_goes_only_where_the_op_reads_its_attributes(op, is_annotated):
    lanes = layout("l16 d1")
    sink = f"%w = xegpu.convert_layout %r <{{input_layout = {lanes}, target_layout = {lanes}}}> : vector<16xf32>"
    done = run(kernel(f"%r = {op} : vector<16xf32>", sink, arguments="%x: vector<16xf32>"))
    assert ("layout_result_0" in verify(done.text, "mlir-opt-22")) == is_annotated
    assert bool(done.diagnostics) != is_annotated


def test_no_place_is_guessed_in_an_op_without_a_declaration():
    sink = f"%w = xegpu.convert_layout %r <{{target_layout = {layout('l16 d1')}}}> : vector<16xf32>"
    done = run(kernel("%r = my.make : vector<16xf32>", sink))
    assert "%r = my.make : vector<16xf32>" in done.text
    assert any("declare it" in each.message for each in done.diagnostics)


CASTS = {
    "group before another": ("64x64", "8x8x64", "l1,1,16 d1,1,1", "lane", "l1,16 d1,1"),
    "explicit default order": ("16x64", "16x4x16", "l1,1,16 d1,1,1 o2,1,0", "lane", "l1,16 d1,1 o1,0"),
    "reversed order": ("16", "2x8", "l2,8 d1,1 o0,1", "lane", None),
    "order across groups": ("4x16", "4x2x8", "l2,1,8 d1,1,1 o0,2,1", "lane", "l2,8 d1,1 o0,1"),
    "under a slice": ("32", "2x16", "l2,1,8 d1,1,1/0", "lane", "l2,8 d1,1/0"),
    "subgroups interleaved": ("1024", "32x32", "g4,4 s8,8", "subgroup", None),
    "subgroups in runs": ("1024", "32x32", "g16,1 s2,32", "subgroup", "g16 s64"),
    "merge that does not divide": ("4x24", "96", "l16 d1", "lane", None),
    "no pattern": ("8x32", "16x16", "l1,16 d1,1", "lane", None),
    "fill": ("16x256", "16x2x8x16", "i1,2,8,1 l1,2,8,1 d1,1,1,1", "inst", "i1,256 l1,16 d1,16"),
    "merge": ("8x8x4", "256", "i128 l16 d2", "inst", "i4,8,4 l1,8,2 d1,1,2"),
}


@pytest.mark.parametrize(("source", "result", "wanted", "kind", "expected"), CASTS.values(), ids=CASTS)
def test_shape_cast(source, result, wanted, kind, expected):
    source, result = f"vector<{source}xf32>", f"vector<{result}xf32>"
    found, done = source_layout(f"vector.shape_cast %v : {source} to {result}", source, result, wanted, kind)
    assert found == (expected and layout(expected))
    refusals = [each.line for each in done.diagnostics if each.message.startswith("Failed to infer source layout")]
    assert refusals == ([] if expected else [4])


OTHERS = {
    "transpose of a slice": (
        "vector.transpose %v, [1, 0] : {} to {}", "16x8xf32", "8x16xf32", "l1,1,16 d1,1,1/0", "lane",
        "l1,16,1 d1,1,1 o1,2,0/0",
    ),
    "narrowing bitcast": (
        "vector.bitcast %v : {} to {}", "8x16xi32", "8x32xi16", "i8,16 l1,16 d1,1", "inst", "i8,16 l1,16 d1,1",
    ),
    "extract": (
        "vector.extract %v[0] : {1} from {0}", "2x8x16xf32", "8x16xf32", "l1,16 d1,1", "lane", "l1,1,16 d1,1,1",
    ),
    "insert slice, inst": (
        "vector.insert_strided_slice %v, %v {{offsets = [0, 0], strides = [1, 1]}} : {} into {}",
        "4x16xf32", "4x16xf32", "i4,16 l1,16 d1,1", "inst", "i4,16 l1,16 d1,1",
    ),
    "reduction, not matching": (
        "vector.multi_reduction <add>, %v, %v [1] : {} to {}", "16x16xf32", "16xf32", "l16 d1", "lane", "l16,1 d1,16",
    ),
    "reduction for subgroups": (
        "vector.multi_reduction <add>, %v, %v [1] : {} to {}", "32x128xf32", "32xf32", "g32 s1", "subgroup",
        "g32,1 s1,128",
    ),
}  # fmt: skip


@pytest.mark.parametrize(("op", "source", "result", "wanted", "kind", "expected"), OTHERS.values(), ids=OTHERS)
def test_other_ops(op, source, result, wanted, kind, expected):
    source, result = f"vector<{source}>", f"vector<{result}>"
    assert source_layout(op.format(source, result), source, result, wanted, kind)[0] == layout(expected)


def test_a_reduction_in_the_inst_kind():
    lines = ['%v = "t.make"() : () -> vector<32xf32>', "%r = vector.reduction <add>, %v : vector<32xf32> into f32"]
    done = run(kernel(*lines, "xegpu.alloc_nbarrier 1"), kind="inst", spelling=24)
    assert f"%r = xegpu.convert_layout %reduced <{{input_layout = {layout('i16 l16 d1/0')}" in done.text
    assert run(done.text, kind="inst").text == done.text


def store(type):
    descriptor = f"!xegpu.tensor_desc<{type}>"
    return kernel(
        f"xegpu.store_nd %v, %d[0, 0] : vector<{type}>, {descriptor}", arguments=f"%v: vector<{type}>, %d: {descriptor}"
    )


def product(element):
    a, b, c = f"vector<8x16x{element}>", f"vector<16x16x{element}>", "vector<8x16xf32>"
    sink = f"%w = xegpu.convert_layout %r <{{target_layout = {layout('i8,16 l1,16 d1,1')}}}> : {c}"
    return kernel(f"%r = xegpu.dpas %a, %b : {a}, {b} -> {c}", sink, arguments=f"%a: {a}, %b: {b}")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (store("8x32xi8"), {"kind": "inst"}, "Failed to determine required layout for store_nd."),
        (store("16xf32"), {}, "Failed to determine required layout for store_nd."),
        (product("f32"), {"kind": "inst"}, "Failed to determine required layouts for DPAS operands."),
        (product("tf32"), {"kind": "inst"}, "Failed to determine required layouts for DPAS operands."),
        (store("8x16xf32"), {"chip": None}, "no chip; give one with `--set chip=pvc`"),
        (store("8x16xf32").replace("@m", '@m [#xevm.target<chip = "a1">]'), {"chip": None}, "not a1; give one"),
        (product("f16").replace("dpas %a, %b", "dpas_mx %a, %b"), {}, "dpas_mx needs cri, not pvc"),
    ],
)
def test_an_error_leaves_its_function_and_no_other(text, options, message):
    good = store("8x16xf32").replace("@m", '@n [#xevm.target<chip = "PVC">]')
    done = run(text + good, **options)
    assert [(each.severity, message in each.message) for each in done.diagnostics] == [("error", True)]
    assert done.text.startswith(text)
    assert "lane_layout" in done.text[len(text) :]


@pytest.mark.parametrize(
    ("short", "fault"),
    [
        ("l1,16 d1,1 o0,0", "`order` must list each of its 2 dims once"),
        ("l1,16 d1,1/2", "a slice's `dims` must be distinct, and less than 2"),
        ("i8,8 l1,16 d1,1", "`inst_data` is not a multiple"),
        ("l1,16", "come as a pair"),
        ("l1,16 d1", "differ in rank"),
        ("i8,16 o0,1", "`order` needs"),
        ("l1,16 d1,1 o1,0/0", None),
    ],
)
def test_malformed_layouts(short, fault):
    messages = [each.message for each in mlirtext.rewrite(f"#a = {layout(short)}", "verify").diagnostics]
    assert [fault in message for message in messages] == [True] * bool(fault)


CARRIED = """!tile = !xegpu.tensor_desc<8x16xf32>
gpu.module @m {
  func.func @k(%d: !tile, %n: index, %p: i1) -> !tile {
    // Walks down the matrix.
    %last = scf.for %i = %n to %n step %n iter_args(%at = %d) -> (!tile) {
      xegpu.prefetch_nd %at : !tile  // ahead
      %next = xegpu.update_nd_offset %at, [8, 0] : !tile
      scf.yield %next : !tile
    }
    %w = scf.while (%x = %last) : (!tile) -> !tile {
      scf.condition(%p) %x : !tile
    } do {
    ^bb0(%y: !tile):
      scf.yield %y : !tile
    }
    return %w : !tile
  }
}
"""


@pytest.mark.parametrize("llvm", [22, 24])
def test_a_descriptor_has_one_type_at_every_mention(llvm):
    done = run(CARRIED, llvm=llvm)
    typed = f"!xegpu.tensor_desc<8x16xf32, {layout('l1,16 d1,1')}>"
    first, rest = CARRIED.split("\n", 1)
    assert done.text == f"{first}\n" + rest.replace("!tile", typed).replace(
        "%at :", f"%at <{{layout = {layout('l1,16 d1,1')}}}> :"
    )
    verify(done.text)


def test_a_descriptor_that_a_call_ties_keeps_its_type():
    caller = "  func.func @caller(%d: !tile, %n: index, %p: i1) {\n"
    caller += "    %r = func.call @k(%d, %n, %p) : (!tile, index, i1) -> !tile\n"
    done = run(CARRIED.removesuffix("}\n") + caller + "    xegpu.prefetch_nd %d : !tile\n    return\n  }\n}\n", llvm=22)
    assert "tensor_desc<8x16xf32, " not in done.text
    verify(done.text)


def test_a_descriptor_that_moves_is_not_copied():
    wanted = f"<{{layout = {layout('l16,1 d1,1')}}}>"
    text = CARRIED.replace("    %w =", f"    xegpu.prefetch_nd %last {wanted} : !tile\n    %w =")
    assert [(each.severity, each.line) for each in run(text).diagnostics] == [("error", 10)]


def test_old_layouts_go_and_right_ones_keep_their_spelling():
    lines = [
        "%stale = arith.constant {layout_result_0 = #lanes, keep} dense<0.0> : vector<8x16xf32>",
        "%v = arith.constant {layout_result_0 = #lanes} dense<0.0> : vector<8x16xf32>",
        "xegpu.store_matrix %v, %m[0, 0] {layout = #lanes} : vector<8x16xf32>, !xegpu.mem_desc<8x16xf32>",
    ]
    text = f"#lanes = {layout('l1,16 d1,1')}\n" + kernel(*lines, arguments="%m: !xegpu.mem_desc<8x16xf32>")
    assert run(text).text == text.replace("layout_result_0 = #lanes, keep", "keep")


def test_an_elementwise_op_sinks_below_its_conversion():
    large, small, type = layout("i16,16 l1,16 d1,1"), layout("i8,16 l1,16 d1,1"), "vector<16x16xf32>"
    lines = [
        f'%v = "t.make"() {{layout_result_0 = {large}}} : () -> {type}',
        f"%e = math.exp %v {{layout_result_0 = {small}}} : {type}",
    ]
    assert run("// xegpu.\n" + kernel(*lines), kind="inst", conflicts="only").text.splitlines()[4:6] == [
        f"    %sunk = math.exp %v {{layout_result_0 = {large}}} : {type}",
        f"    %e = xegpu.convert_layout %sunk <{{input_layout = {large}, target_layout = {small}}}> : {type}",
    ]


def test_explain_traces_a_layout_to_its_anchor():
    lines = ['%v = "t.make"() : () -> vector<8x16xf32>', "%e = math.exp %v : vector<8x16xf32>"]
    lines += ["xegpu.store_matrix %e, %m[0, 0] : vector<8x16xf32>, !xegpu.mem_desc<8x16xf32>"]
    notes = [each.message for each in run("// -----\n" + kernel(*lines, arguments="%m: i1"), explain=True).diagnostics]
    path = "`xegpu.store_matrix` on line 6 (`store`), by way of `math.exp` on line 5 (`layout-through-any-op`)"
    assert f"layout of `%v` is {layout('l1,16 d1,1')}, from {path}" in notes


@pytest.mark.parametrize(
    ("op", "type"),
    [
        ("math.isnan %a : vector<16x16xf32>", "16x16xi1"),
        ("arith.cmpf olt, %a, %a : !square", "16x16xi1"),
        ("math.fpowi %a, %powers : vector<16x16xf32>, vector<16x16xi32>", "16x16xf32"),
        ("vector.outerproduct %row, %row : vector<16xf32>, vector<16xf32>", "16x16xf32"),
        (f"vector.shuffle %a, %a {list(range(32))} : vector<16x16xf32>, vector<16x16xf32>", "32x16xf32"),
    ],
)
def test_a_conversion_has_the_type_that_an_op_does_not_state(op, type):
    both = [f"input_layout = {layout(each)}, target_layout = {layout(each)}" for each in ("l1,16 d1,1", "l16,1 d1,1")]
    lines = [f"%r = {op}"]
    for index, layouts in enumerate(both):
        lines += [f'%use{index} = "t.use"(%r) : (vector<{type}>) -> vector<{type}>']
        lines += [f"%sink{index} = xegpu.convert_layout %use{index} <{{{layouts}}}> : vector<{type}>"]
    arguments = "%a: !square, %powers: vector<16x16xi32>, %row: vector<16xf32>"
    done = run("!square = vector<16x16xf32>\n" + kernel(*lines, arguments=arguments))
    assert re.findall(r"%converted = .* : (.*)", done.text) == [f"vector<{type}>"]
    verify(done.text)


TILE = "!xegpu.tensor_desc<8x16xf32>"
FRESH = f"%e = xegpu.create_nd_tdesc %m : memref<8x16xf32> -> {TILE}"
TIES = {
    "a loop that yields another": (
        f"%r = scf.for %i = %n to %n step %n iter_args(%x = %d) -> {TILE} {{\n{FRESH}\nscf.yield %e : {TILE}\n}}",
        None,
    ),
    "affine.for": (f"%r = affine.for %i = 0 to 4 iter_args(%x = %d) -> {TILE} {{\naffine.yield %x : {TILE}\n}}", None),
    "index_switch": (f"%r = scf.index_switch %n -> {TILE} default {{\nscf.yield %d : {TILE}\n}}", None),
    "execute_region": (f"%r = scf.execute_region -> {TILE} {{\nscf.yield %d : {TILE}\n}}", None),
    "a plain use": (f'"t.use"(%d) : ({TILE}) -> ()', None),
    "select": (f"%r = arith.select %p, %d, %d : {TILE}", "arith.select"),
    "an op that gives one": (f'%r = "t.move"(%d) : ({TILE}) -> {TILE}', "t.move"),
    "a branch": (f"cf.br ^next(%d : {TILE})\n^next(%x: {TILE}):", "cf.br"),
    "an unknown region": (
        f"%r = memref.alloca_scope -> {TILE} {{\nmemref.alloca_scope.return %d : {TILE}\n}}",
        "memref.alloca_scope.return",
    ),
}


@pytest.mark.parametrize(("use", "obstacle"), TIES.values(), ids=TIES)
def test_tied_descriptors_change_together_or_stay_with_a_warning(use, obstacle):
    lines = [FRESH.replace("%e", "%d"), f"xegpu.prefetch_nd %d[0, 0] : {TILE}", use]
    text = kernel(*lines, arguments="%m: memref<8x16xf32>, %n: index, %p: i1")
    done = run(text)
    assert done.text.count(TILE) == (text.count(TILE) if obstacle else 0)
    assert re.findall(r"keeps its type, since `(.*?)`", str(done.diagnostics)) == [obstacle] * bool(obstacle)
    verify(done.text)


def test_a_preset_layout_of_another_rank_is_an_error():
    text = store("8x16xf32").replace("[0, 0]", f"[0, 0] <{{layout = {layout('l16 d1')}}}>")
    for llvm in (22, 24):
        done = run(text, llvm=llvm)
        assert done.text == text
        assert [each.message for each in done.diagnostics] == ["the op's layout has rank 1, and its descriptor 2"]


@pytest.mark.parametrize(("depth", "copies", "conversions"), [(3, 15, 0), (30, 0, 1)])
def test_copies_do_not_double_without_end(depth, copies, conversions):
    type = "vector<16x16xf32>"
    lines = [f"%v0 = arith.constant dense<1.0> : {type}"]
    lines += [f"%v{index + 1} = arith.addf %v{index}, %v{index} : {type}" for index in range(depth)]
    for lanes in ("l1,16 d1,1", "l16,1 d1,1"):
        lines += [f"xegpu.store_matrix %v{depth}, %m[0, 0] <{{layout = {layout(lanes)}}}> : {type}, !shared"]
    done = run("!shared = !xegpu.mem_desc<16x16xf32>\n" + kernel(*lines, arguments="%m: !shared"))
    assert not done.diagnostics
    assert (len(re.findall(r"%copy\w* =", done.text)), done.text.count("convert_layout")) == (copies, conversions)


def test_a_cast_that_nothing_asks_a_layout_of_settles_in_one_run():
    lines = ["%v = arith.constant dense<1.0> : vector<16xf32>"]
    lines += ["xegpu.store_matrix %v, %m[0] : vector<16xf32>, !xegpu.mem_desc<16xf32>"]
    lines += ["%row = vector.shape_cast %v : vector<16xf32> to vector<1x16xf32>"]
    once = run(kernel(*lines, arguments="%m: !xegpu.mem_desc<16xf32>")).text
    assert f"{{layout_result_0 = {layout('l1,16 d1,1')}}} : vector<16xf32> to" in once
    assert run(once).text == once


def test_an_empty_layout_is_as_good_as_none():
    text = store("8x16xf32")
    assert run(text.replace("[0, 0]", "[0, 0] <{layout = #xegpu.layout<>}>")).text == run(text).text != text


def test_explain_stops_at_an_anchor_that_decides_for_itself():
    notes = "\n".join(each.message for each in run(product("f16"), explain=True).diagnostics)
    assert f"layout of `%b` is {layout('l1,16 d2,1')}, from `xegpu.dpas` on line 3 (`dpas`)\n" in notes


@pytest.mark.parametrize(
    "op",
    [
        "%r = scf.for %i = %n to %n step %n iter_args(%x = %v) -> (vector<8x16xf32>)",
        "%r = scf.if %n -> vector<8x16xf32>",
        "%r = xegpu.dpas %v : vector<8x16xf32> -> vector<8x16xf32>",
        "%r = arith.negf %v : vector<8x16xf32>\n  %s = a.b : vector<f32>\n"
        '  "xegpu.store"(%s, %n) : (vector<f32>, index) -> ()',
        "%r = xegpu.load_nd %t[0, 0] : !xegpu.tensor_desc<8x16xf32> -> vector<8x16xf32>\n  xegpu.store_nd %r : i1",
    ],
)
def test_an_op_that_lacks_a_region_or_an_operand_breaks_no_rule(op):
    store = "xegpu.store_nd %r, %t[0, 0] : vector<8x16xf32>, !xegpu.tensor_desc<8x16xf32>"
    text = f"gpu.func @f(%t: !xegpu.tensor_desc<8x16xf32>, %v: vector<8x16xf32>, %n: index) {{\n  {op}\n  {store}\n}}\n"
    result = mlirtext.rewrite(text, "layout", {"chip": "pvc"})
    assert not result.breakdowns
    assert "lane_layout" in result.text.splitlines()[-2]


@pytest.mark.parametrize(("operands", "warnings"), [("%v into %t", 1), ("%v, %t", 0)])
def test_an_anchor_in_an_unknown_form_is_reported(operands, warnings):
    store = f"xegpu.store_nd {operands} : vector<8x16xf32>, !xegpu.tensor_desc<8x16xf32>"
    text = f"gpu.func @f(%t: !xegpu.tensor_desc<8x16xf32>, %v: vector<8x16xf32>) {{\n  {store}\n}}\n"
    result = mlirtext.rewrite(text, "layout", {"chip": "pvc"})
    assert sum("does not know" in each.message for each in result.diagnostics) == warnings
    assert (result.text == text) == bool(warnings)
