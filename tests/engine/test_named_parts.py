"""Patterns that name an op's parts: the custom and the generic form give the same, as mlir-opt reads them."""

import pytest
from references import run as run_tool
from references import verify
from rewriting import load, reasons, rewritten, rule, run

from mlirtext import RuleError

PROGRAM = """\
#id = affine_map<(d0, d1) -> (d0, d1)>
#trait = {indexing_maps = [#id, #id, #id], iterator_types = ["parallel", "parallel"]}
func.func @f(%a: f32, %b: f32, %n: i32, %i: index, %m: memref<4x4xf32>, %v: vector<2x2xf32>, %t: tensor<2x2xf32>) {
  %sum = arith.addf %a, %b : f32
  %fast = arith.mulf %a, %b fastmath<fast> {note} : f32
  %less = arith.cmpi slt, %n, %n : i32
  %wide = arith.extsi %n : i32 to i64
  %narrow = arith.trunci %wide : i64 to i32
  %moved:2 = gpu.shuffle xor %a, %n, %narrow : f32
  %turned, %ok = gpu.rotate %a, 1, 16 : f32
  %flipped = vector.transpose %v, [1, 0] : vector<2x2xf32> to vector<2x2xf32>
  %reduced = vector.multi_reduction <add>, %v, %a [0, 1] : vector<2x2xf32> to f32
  %loaded = memref.load %m[%i, %i] : memref<4x4xf32>
  memref.store %sum, %m[%i, %i] {nontemporal = true} : memref<4x4xf32>
  %other = tensor.empty() : tensor<2x2xf32>
  %each = linalg.generic #trait ins(%t, %other : tensor<2x2xf32>, tensor<2x2xf32>) outs(%t : tensor<2x2xf32>) {
  ^bb0(%x: f32, %y: f32, %z: f32):
    linalg.yield %x : f32
  } -> tensor<2x2xf32>
  return
}
"""


def forms():
    status, generic, errors = run_tool("mlir-opt-22", "--mlir-print-op-generic", text=PROGRAM)
    assert status == 0, errors
    return PROGRAM, generic


@pytest.mark.parametrize(
    ("pattern", "message", "expected"),
    [
        ("op gpu.shuffle($mode, %value : $type, %offset : $by)", "${mode} ${type} ${by}", "xor f32 i32"),
        ("op gpu.rotate($offset, $width) -> $types...", "${offset + width} ${types}", "17 [f32, i1]"),
        ("op arith.cmpi($predicate, rhs = %_ : $type) -> $result", "${predicate} ${type} ${result}", "slt i32 i1"),
        ("op arith.addf($fastmath)", "${fastmath}", "none"),
        ("op arith.mulf($fastmath) {$others...}", "${fastmath} ${others}", "fast [note]"),
        ("op arith.mulf() {$others...}", "${others}", "[note]"),
        ("op vector.transpose(permutation = [$first, $_...])", "${first}", "1"),
        ("op vector.multi_reduction(kind = add, $reduction_dims)", "${reduction_dims}", "[0, 1]"),
        (
            "op memref.load(%indices... : $types..., $nontemporal) -> $t",
            "${types} ${nontemporal} ${t}",
            "[index, index] false f32",
        ),
        ("op memref.store(%operands...) {$others...}", "${len(operands)} ${others}", "4 [nontemporal = true]"),
        (
            "op linalg.generic(%inputs..., %outputs..., $doc, $region)",
            "${len(inputs)} ${len(outputs)} ${doc == none} ${op_names(region)}",
            "2 1 true [linalg.yield]",
        ),
    ],
)
def test_both_forms_give_the_same_holes(pattern, message, expected):
    for text in forms():
        found = run(rule(f'warning "{message}"', match=pattern), text)
        assert [each.message for each in found.diagnostics] == [expected]


@pytest.mark.parametrize(
    ("pattern", "clauses", "old", "new"),
    [
        ("op gpu.shuffle($mode)", 'set mode = "up"', "shuffle xor", "shuffle up"),
        ("op gpu.rotate($width)", "set width = 32", "1, 16", "1, 32"),
        ("op arith.cmpi($predicate)", 'set predicate = "uge"', "slt", "uge"),
        ("op arith.mulf($fastmath)", 'set fastmath = "nnan"', "<fast>", "<nnan>"),
        ("op vector.multi_reduction($kind)", 'set kind = "mul"', "<add>", "<mul>"),
        ("op vector.transpose(permutation = [$p...])", "set p = [0, 1]", "%v, [1, 0]", "%v, [0, 1]"),
        ("op memref.load($alignment)", "set alignment = 16", "load %m[%i, %i]", "load %m[%i, %i] {alignment = 16}"),
        ("op memref.store(nontemporal = $n)", "only if n == true  set n = none", " {nontemporal = true}", ""),
        ("op arith.mulf() {$others...}", 'set others = ["mark = 1"]', "{note}", "{mark = 1}"),
        ("op arith.addf(%lhs, %rhs)", "set rhs = lhs", "addf %a, %b", "addf %a, %a"),
        ("op linalg.generic(%inputs...)", "set inputs = [inputs[0], inputs[0]]", "ins(%t, %other", "ins(%t, %t"),
        ("op linalg.generic($doc)", 'set doc = "\\"x\\""', "{indexing_maps", '{doc = "x", indexing_maps'),
        (
            "op linalg.generic(indexing_maps = [$first, $_...])",
            'set first = "affine_map<(d0, d1) -> (d1, d0)>"',
            "[#id,",
            "[affine_map<(d0, d1) -> (d1, d0)>,",
        ),
        (
            "%r = op arith.mulf(%lhs : $t, %rhs, fastmath = $_)",
            "rewrite { %r = arith.divf %lhs, %rhs : $t }",
            "mulf %a, %b fastmath<fast>",
            "divf %a, %b",
        ),
        (
            "%long = op arith.extsi(in = %x : $t)\n %r = op arith.trunci(in = %long) -> $t",
            "replace %r with %x",
            "%wide = arith.extsi %n : i32 to i64\n  %narrow = arith.trunci %wide : i64 to i32\n"
            "  %moved:2 = gpu.shuffle xor %a, %n, %narrow",
            "%moved:2 = gpu.shuffle xor %a, %n, %n",
        ),
    ],
)
def test_both_forms_are_changed_alike(pattern, clauses, old, new):
    assert PROGRAM.count(old) == 1
    expected = verify(PROGRAM.replace(old, new))
    for text in forms():
        assert verify(rewritten(rule(clauses, match=f"\n {pattern}"), text)) == expected


def test_types_are_set_where_they_are_written():
    text = "%0 = arith.constant 1 : i32\n%1 = arith.extsi %0 : i32 to i64  // wide\n"
    rules = rule('set type = "i128"', match="op arith.extsi() -> $type")
    assert rewritten(rules, text) == text.replace("i64", "i128")


def test_one_pattern_for_several_ops():
    rules = rule(
        "only arith.addf, arith.cmpi", 'warning "${predicate or fastmath}"', match="op $name($predicate, $fastmath)"
    )
    assert [each.message for each in run(rules, PROGRAM).diagnostics] == ["none", "slt"]


def test_an_optional_part_that_the_pattern_does_not_name_is_not_dropped():
    for name, is_left in (("addf", False), ("mulf", True)):
        rules = rule("rewrite { %r = arith.divf %lhs, %rhs : f32 }", match=f"%r = op arith.{name}(%lhs, %rhs)")
        for text in forms():
            assert (run(rules, text).text == text) == is_left
    assert "what becomes of the `fastmath`" in reasons(rules, PROGRAM)


def test_a_list_keeps_its_length():
    assert "has 2 of `inputs`" in reasons(
        rule("set inputs = inputs[:1]", match="op linalg.generic(%inputs...)"), PROGRAM
    )


def test_old_syntax_does_not_match():
    assert "does not fit" in reasons(
        rule("erase", match="op linalg.fill(%inputs...)"), "linalg.fill(%a, %m) : f32, memref<f32>\n"
    )


def test_a_part_that_the_op_lacks_is_an_error():
    [found] = run(rule("erase", match="op gpu.rotate($ofset)"), PROGRAM).diagnostics
    assert ("has no operand, attribute or region `ofset`" in found.message, found.help) == (
        True,
        "did you mean `offset`?",
    )


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("migration m { match { op arith.addf(%lhs) } erase }", "cannot match with `op`"),
        ("rule r { match { my.a %lhs } rewrite { op arith.negf(%lhs) } }", "only a pattern"),
        ("rule r { match { op arith.addf(1) } erase }", "expected the name of a part"),
        ("rule r { match { op arith.addf(%lhs) : f32 } erase }", "expected the end"),
    ],
)
def test_mistakes(rules, message):
    with pytest.raises(RuleError, match=message):
        load(rules)
