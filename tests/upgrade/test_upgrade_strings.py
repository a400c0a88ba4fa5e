"""The set's renames change a string only where it names an op."""

import pytest
from references import run, verify
from upgrading import GENERIC, function, printed, upgraded

import mlirtext

DATA = [
    'llvm.mlir.global constant @path("out/spv.bin")',
    'llvm.mlir.global constant @s("math.abs failed") : !llvm.array<15 x i8>',
    'llvm.mlir.global constant @op("math.abs") : !llvm.array<8 x i8>',
    'llvm.mlir.global constant @quoted("a \\"math.abs\\"(%x) // b")',
    '"llvm.mlir.global"() <{value = "math.abs", sym_name = "s", global_type = i8, linkage = #l}> ({}) : () -> ()',
    'cf.assert %op, "tensor.pack"',
    'gpu.printf "arith.maxf\\n"',
    'my.op "spv.bin" {file = "spv.bin", files = ["a", "spv.bin"], top = "math.abs", s = "operand_segment_sizes"}',
    'my.op {url = "https://a.b/c", file = "spv.bin"}',
    'my.op loc("spv.mlir":1:2)',
    'my.op loc("math.abs"("tests/spv.mlir":1:2))',
    '#a = loc("math.abs"(#b))',
    '#a = loc(fused<"math.abs">["spv.mlir":1:2, "tensor.pack"])',
    'transform.yield loc("math.abs")',
    'transform.yield\n}\nmodule attributes {file = "spv.bin"} {',
    'transform.print {name = "out/spv.bin"}',
    '// CHECK: llvm.mlir.global constant @s("math.abs")',
    '// CHECK: my.op {file = "spv.bin"}',
    '// CHECK-SAME: "spv.bin"',
    '// CHECK: "{{[^"]*}} spv.bin"',
    '// llvm.mlir.global constant @s("math.abs failed")',
    "// RUN: my-opt %s -o %t/spv.bin",
    "my.op {a = #my.file<spv.bin>, b = #my.file<path = out/spv.bin>, c = #my.list<[1, math.abs]>} : !my.t<spv.o>",
    "my.op {a = #my.files<\n  map = affine_map<(i) -> (i)>,\n  {b = 1}, spv.bin\n>}",
    "#a = #my<file spv.bin>",
    "// CHECK: #my.file<{{.*}}, spv.bin>",
    "// CHECK: wrote {{.*}}/spv.bin",
    "// See ../spv.md and docs/math.abs.",
    "// See https://example.com/spv.html, https://spv.example.com/x, build.rel/spv.bin and spv.d/notes.",
    "// CHECK: wrote %t.dir/spv.bin",
    "// RUN: cp spv.bin %t && my-opt %s --out=spv.bin",
    "my.op {a = #my.file<out.d/spv.bin>, b = #my.layout<operand_segment_sizes = 3>}",
    '%c = emitc.call_opaque "math.abs"(%x) : (i32) -> i32',
    '%c = emitc.call_opaque\n  "spv.run"(%x) : (i32) -> i32',
    '%c = my.call %self "math.abs"(%x) : (i32) -> i32',
    '%c = my.call %self, "math.abs"() : () -> i32',
    '// CHECK: emitc.call_opaque "math.abs"(%{{.*}})',
    'pdl.apply_native_constraint "spv.check"(%x : !pdl.value)',
    'my.env "spv.path" = "x"',
    "my.op {a = #my.file<{name = spv.bin}>}",
    '%m = transform.structured.match attributes {origin = "tensor.pack"} in %x : (!t) -> !t',
    '%m = "transform.structured.match"(%x) <{op_attrs = {origin = "tensor.pack"}}> : (!t) -> !t',
    'pdl.rewrite %x with "spv.lower"',
    '%a = pdl.attribute = "math.abs"',
    '"pdl.apply_native_constraint"(%x) <{name = "math.abs"}> : (!pdl.value) -> ()',
    '"my.op"() ({\n"transform.yield"() : () -> ()\n}) {my.source = "math.abs"} : () -> ()',
    'transform.print {name = "spv.bin"}',
    'my.env %x, "spv.path" = "x"',
    'my.env("a" = 1, "spv.path" = 2)',
    '// CHECK: my.env "spv.path" = "x"',
]
NAMES = [
    '%r = "OP"(%x) : (f32) -> f32',
    '"OP" (\n%x) : (f32) -> f32',
    'my.op {a = "b", "OP" = 1}',
    'my.op {a = "b", "OP"}',
    'my.op {a = [1, {b}], c = affine_map<(i) -> (i)>, // 100% (\n  "OP" = 1}',
    'my.op {"a", b, "OP" = 1}',
    '// CHECK: my.op {{.*}} "OP" = 1',
    '// CHECK-SAME: "OP" = 1',
    'my.op {\n^bb0(%x: f32): %a = "OP"(%x) : (f32) -> f32 %b:1 = "OP"(%a) : (f32) -> f32\n}',
    'my.op {a = "b"} // OP',
    '%r = transform.structured.match ops{["a.b", "OP"]} in %x : (!t) -> !t',
    '%r = transform.structured.match\n  ops{["a.b",\n    "OP"]} in %x : (!t) -> !t',
    '%r = "transform.structured.match"(%x) <{ops = ["OP"]}> : (!t) -> !t',
    'transform.match.operation_name %x ["OP"] : !t',
    '%r = transform.select "OP" in %x : (!t) -> !t',
    'transform.match.structured.body %x {\n  contraction = ["a.b", "OP"]\n} : !t',
    'transform.debug.emit_remark_at %x, "found OP" : !t',
    '%r = get_parent_op %x {op_name = "OP"} : (!t) -> !t',
    'func.func private @f(!transform.op<"OP">)',
    'func.func @f(%a: !t loc("a)":1:2), %b: !transform.op<"OP"> loc(#b)) {\n}',
    '%r = pdl.operation "OP"(%x : !pdl.value)',
    '%r = operation "OP" -> (%t : !pdl.type)',
    'pdl_interp.check_operation_name of %x is "OP" -> ^a, ^b',
    '// expected-error @+1 {{expected "OP" or "a OP"}}',
    "// expected-error @+1 {{'OP' op failed}}",
    '// RUN: my-opt %s --pass-pipeline="builtin.module(my-pass{op=OP})"',
    '// CHECK: %[[R:.*]] = "OP"{{.*}} : (f32)',
    '// CHECK: "OP"(',
    '// CHECK-NOT: "OP"',
    '// CHECK: my.op {a = "{{[^"]*}}"} {{.*}} OP',
    '// CHECK: transform.select "OP" in',
    '// This tests "OP" alone.',
    "// This tests OP/OP.",
    "//OP",
    'my.op {target = #my.target<"a", {OP = 1}>, b = #my.b<{OP}>, c = #my.match<op_name = OP>}',
    "my.op {a = #my.a<(i) -> (i)>} : !my.t<a >= 1> {\n  %r = OP %x : vector<4xf32>\n}",
    "// CHECK: !my.t<{{.*}} OP %x : vector<4xf32>",
]


@pytest.mark.parametrize("line", DATA)
def test_data_stays(line):
    text = "module {\n" + line + "\n%r = math.abs %x : f32\n}\n" if line[0] != "#" else line + "\n"
    assert upgraded(text, 22) == text.replace("= math.abs", "= math.absf")


@pytest.mark.parametrize("line", NAMES)
def test_a_name_follows_its_op(line):
    assert upgraded(line.replace("OP", "math.abs") + "\n", 22) == line.replace("OP", "math.absf") + "\n"


def test_globals_and_locations_keep_their_bytes(tmp_path):
    old = """// CHECK: @s("arith.maxf failed")
    llvm.mlir.global constant @s("arith.maxf failed") : !llvm.array<17 x i8> loc("tests/spv.mlir":1:2)
    // CHECK: arith.maxf
    """ + function("%x: f32", '%r = arith.maxf %x, %x : f32 loc("arith.maxf")')
    new = upgraded(old, 22)
    for llvm, text in ((16, old), (22, new)):
        (output,) = printed(llvm, [text], "--mlir-print-debuginfo")
        assert all(each in output for each in ('"arith.maxf failed"', '"tests/spv.mlir"', 'loc("arith.maxf")'))
        (tmp_path / "checks").write_text(text)
        assert run("FileCheck-22", str(tmp_path / "checks"), text=output)[0] == 0


@pytest.mark.parametrize("flags", [(), (GENERIC,)], ids=["custom", "generic"])
def test_a_transform_script_still_finds_its_op(flags):
    script = verify(
        """module attributes {transform.with_named_sequence} {
          transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
            %op = transform.structured.match ops{["arith.maxf"]} in %root
              : (!transform.any_op) -> !transform.op<"arith.maxf">
            transform.annotate %op "my.found" : !transform.op<"arith.maxf">
            transform.yield
          }
        }"""
    )
    old = printed(22, [script], *flags)[0] + "\n" + function("%x: f32", "%r = arith.maxf %x, %x : f32")
    (output,) = printed(22, [upgraded(old, 22)], "--transform-interpreter")
    assert "arith.maximumf %arg0, %arg0 {my.found}" in output


def test_a_rename_of_ones_own_changes_every_string(tmp_path):
    """So it does beside the set, and in a file that is called like it."""
    path = tmp_path / "upgrade.rules"
    path.write_text("use upgrade\nrename my.old -> my.new\n")
    result = mlirtext.rewrite('my.op {a = "my.old failed", b = "math.abs failed"}\n', path, {"llvm": 22})
    assert result.text == 'my.op {a = "my.new failed", b = "math.abs failed"}\n'


def test_a_command_follows_an_op_of_a_renamed_dialect():
    line = "// RUN: my-opt --pass-pipeline='builtin.module({}.module(my-pass))' -o spv.bin\n".format
    assert upgraded(line("spv"), 22) == line("spirv")


@pytest.mark.parametrize("before", ["", "^bb0: ", "my.a : i32 ", "my.a : !my.t ", "// The next operation\n"])
def test_a_generic_op_without_results_is_renamed_wherever_it_starts(before):
    text = ("my.op {{ " + before + '"{}.Return"() : () -> () }}\n').format
    assert upgraded(text("spv"), 22) == text("spirv")


@pytest.mark.parametrize("key", ['"tensor.pack"', "spv.weights"])
def test_a_resource_keeps_its_key(key):
    text = function("", f"%c = arith.constant dense_resource<{key}> : tensor<1xi32>")
    text += f'{{-#\ndialect_resources: {{\nbuiltin: {{\n{key}: "0x0400000001000000"\n}}\n}}\n#-}}\n'
    assert upgraded(text + "%r = math.abs %x : f32\n", 22) == text + "%r = math.absf %x : f32\n"
