"""An `op` pattern reads an attribute alike in both forms, and `set` writes what mlir-opt reads as meant."""

from functools import cache

import pytest
from references import run as run_tool
from references import verify
from rewriting import reasons, rewritten, rule, run
from setting_attributes import faults, hosts

from mlirtext.dialects.table import UPSTREAM

PROGRAM = """\
#id = affine_map<(d0) -> (d0)>
func.func private @callee(i32) -> i32
func.func @f(%a: f32, %n: i32, %i: index, %m: memref<2x2xf32>, %t: tensor<8xf32>) {
  %called = call @callee(%n) : (i32) -> i32
  %sum = arith.addf %a, %a fastmath<ninf, nnan> : f32
  %wrapped = llvm.add %n, %n overflow<nsw, nuw> : i32
  %plain = llvm.fadd %a, %a : f32
  %slice = tensor.extract_slice %t[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
  %turned = memref.transpose %m (d0, d1) -> (d1, d0) : memref<2x2xf32> to memref<2x2xf32, strided<[1, 2]>>
  %each = linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]} outs(%t : tensor<8xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  } -> tensor<8xf32>
  scf.forall (%j) = (0) to (8) step (2) {
  }
  affine.for %k = 1 to 4 {
  }
  acc.set attributes {device_type = #acc.device_type<nvidia>}
  return
}
"""


@cache
def forms():
    return PROGRAM, run_tool("mlir-opt-22", "--mlir-print-op-generic", "--mlir-print-local-scope", text=PROGRAM)[1]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("op func.call(callee = $x)", ["@callee"]),
        ("op func.func(sym_name = $x)", ["@callee", "@f"]),
        ("op func.func(sym_visibility = $x)", ['"private"', ""]),
        ("op arith.addf(fastmath = $x)", ["nnan, ninf"]),
        ("op llvm.add(overflowFlags = $x)", ["nsw, nuw"]),
        ("op llvm.fadd(fastmathFlags = $x)", ["none"]),
        ("op tensor.extract_slice(static_offsets = [%o], static_sizes = $x)", ["[2]"]),
        ("op memref.transpose(permutation = $x)", ["affine_map<(d0, d1) -> (d1, d0)>"]),
        ("op linalg.generic(iterator_types = $x)", ['["parallel"]']),
        ("op scf.forall(staticStep = $x)", ["[2]"]),
        ("op affine.for(lowerBoundMap = $x)", ["affine_map<() -> (1)>"]),
        ("op acc.set(device_type = $x)", ["nvidia"]),
    ],
)
def test_both_forms_read_alike(pattern, expected):
    for text in forms():
        assert [
            each.message[3:] for each in run(rule('warning "is ${x}"', match=pattern), text).diagnostics
        ] == expected


@pytest.mark.parametrize(
    ("pattern", "clauses", "old", "new"),
    [
        ("op func.func(sym_name = $x)", 'only if x == "@f"  set x = "@g"', "@f(", "@g("),
        ("op func.func(sym_visibility = $x)", 'only if x != none  set x = "\\"nested\\""', "private", "nested"),
        ("op arith.addf(fastmath = $x)", 'set x = "nsz, arcp"', "ninf, nnan", "nsz, arcp"),
        ("op llvm.add(overflowFlags = $x)", 'set x = "nuw"', "nsw, nuw", "nuw"),
        ("op linalg.generic(iterator_types = [$x])", 'set x = "\\"reduction\\""', "parallel", "reduction"),
        ("op scf.forall(staticStep = $x)", "set x = [4]", "step (2)", "step (4)"),
        ("op affine.for(lowerBoundMap = $x)", 'set x = "affine_map<() -> (2)>"', "1 to 4", "2 to 4"),
        ("op acc.set(device_type = $x)", 'set x = "radeon"', "nvidia", "radeon"),
        ("op tensor.extract_slice(static_strides = [$x])", "set x = 2", "[2] [1]", "[2] [2]"),
        (
            "%r = op func.call(%operands...)",
            "replace %r with operands[0]",
            "%called = call @callee(%n) : (i32) -> i32",
            "",
        ),
    ],
)
def test_both_forms_are_set_alike(pattern, clauses, old, new):
    assert PROGRAM.count(old) == 1
    expected = verify(PROGRAM.replace(old, new))
    for text in forms():
        assert verify(rewritten(rule(clauses, match=pattern), text)) == expected


@pytest.mark.parametrize(
    ("pattern", "clauses", "reason"),
    [
        ("op llvm.add(overflowFlags = $x)", 'set x = "wraps"', "`wraps` cannot be written as its `overflowFlags`"),
        ("op scf.forall(staticStep = $x)", "set x = 4", "`4` cannot be written"),
        ("op linalg.generic(iterator_types = $x)", "set x = none", "must have its `iterator_types`"),
        ("op arith.addf() {$x...}", 'set x = ["fastmath = #arith.fastmath<fast>"]', "name it in the pattern"),
    ],
)
def test_what_would_be_invalid_is_declined(pattern, clauses, reason):
    for text in forms():
        assert reason in reasons(rule(clauses, match=pattern), text)


def test_the_generic_form_keeps_the_values_in_a_list():
    rules = rule("set x = [0]", match="op tensor.extract_slice(static_offsets = $x)")
    assert "must stay as they are" in reasons(rules, forms()[1])
    assert verify(rewritten(rules, PROGRAM)) == verify(PROGRAM.replace("%t[%i]", "%t[0]"))


def test_a_short_name_counts_only_in_its_dialects_function():
    text = "func.func @f() {\n  return\n}\nmy.kernel @k() {\n  return\n}\n"
    assert [each.line for each in run(rule('warning "here"', match="op func.return()"), text).diagnostics] == [2]


def test_a_pattern_without_parts_adds_the_first_entry():
    expected = verify(PROGRAM.replace("nnan> :", "nnan> {mark} :"))
    for text in forms():
        assert verify(rewritten(rule('set x = ["mark"]', match="op arith.addf() {$x...}"), text)) == expected


@pytest.mark.parametrize(
    ("name", "text", "help"), [("my.a", "my.a %x", "--dialect"), ("llvm.func", "llvm.func @f()", "extend op")]
)
def test_an_op_without_syntax_is_not_passed_over_in_silence(name, text, help):
    [found] = run(rule("erase", match=f"op {name}()"), text).diagnostics
    assert (found.severity, help in found.help) == ("error", True)


def test_a_region_may_hold_other_ops_than_the_pattern_names():
    pattern = "op scf.execute_region(region = {\n %r = op arith.negf(%operand)\n $_... })"
    text = "scf.execute_region {\n  %c = arith.constant 1 : i8\n  scf.yield\n}\n"
    assert run(rule('warning "found"', match=pattern), text).diagnostics == []


OWN_SPELLINGS = """\
func.func @f(%i: index {my.mark}, %n: i32, %p: !llvm.ptr, %x: f32) {
  affine.parallel (%j) = (0) to (8) step (2) {
  }
  %sum = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%i)[%i]
  affine.for %k = affine_map<(d0) -> (d0)>(%i) to 4 {
  }
  %flat = affine.linearize_index [%i, %i] by (2, 4) : index
  %field = llvm.getelementptr %p[%n] : (!llvm.ptr, i32) -> !llvm.ptr, i8
  llvm.call_intrinsic "llvm.donothing"() : () -> ()
  %fast = llvm.call %p(%x) {fastmathFlags = #llvm.fastmath<nnan>} : !llvm.ptr, (f32) -> f32
  return
}
"""


@pytest.mark.parametrize(
    ("pattern", "value", "reason"),
    [
        ("op func.func(arg_attrs = $x)", '"[{}, {}, {}, {}]"', "only C++ can tell which text is its `arg_attrs`"),
        ("op func.func(function_type = $x)", '"() -> ()"', "only C++ can tell"),
        ("op affine.parallel(upperBoundsGroups = $x)", '"dense<1> : tensor<1xi32>"', "only C++ can tell"),
        ("op llvm.call_intrinsic(op_bundle_sizes = $x)", "[0]", "only C++ can tell"),
        ("op llvm.call_intrinsic(arg_attrs = $x)", '"[{}]"', "cannot be added or removed"),
        ("op llvm.call(fastmathFlags = $x)", '"fast"', "only C++ can tell"),
        ("op llvm.getelementptr(rawConstantIndices = $x)", "[2]", "since the op writes their types"),
        ("op affine.apply(map = $x)", '"affine_map<(d0, d1) -> (d0 + d1)>"', "must keep its numbers"),
        ("op affine.for(lowerBoundMap = $x)", '"affine_map<(d0) -> (d0, 1)>"', "must keep its numbers"),
    ],
)
def test_what_the_custom_form_spells_in_its_own_way_is_left(pattern, value, reason):
    assert reason in reasons(rule(f"set x = {value}", match=pattern), OWN_SPELLINGS)


@pytest.mark.parametrize(
    ("pattern", "value", "old", "new"),
    [
        ("op affine.parallel(steps = $x)", "[4]", "step (2)", "step (4)"),
        ("op affine.apply(map = $x)", '"affine_map<(d0)[s0] -> (d0 - s0)>"', "d0 + s0", "d0 - s0"),
    ],
)
def test_what_can_be_spelt_in_that_way_is_set(pattern, value, old, new):
    text = rewritten(rule(f"set x = {value}", match=pattern), OWN_SPELLINGS)
    assert text == OWN_SPELLINGS.replace(old, new)
    verify(text)


def test_a_unit_property_that_is_printed_as_false_is_absent():
    generic = run_tool("mlir-opt-22", "--mlir-print-op-generic", text=OWN_SPELLINGS)[1]
    assert "disjoint = false" in generic
    rules = rule('warning "is ${x}"', match="op affine.linearize_index(disjoint = $x)")
    assert [each.message for each in run(rules, generic).diagnostics] == ["is "]


NAMED_OPS = """\
func.func @f(%a: memref<4xf32>, %image: memref<1x9x1xf32>, %window: memref<3xf32>, %out: memref<1x2x1xf32>) {
  linalg.elementwise kind=#linalg.elementwise_kind<add> ins(%a, %a : memref<4xf32>, memref<4xf32>)
    outs(%a : memref<4xf32>)
  linalg.pooling_nwc_sum {strides = dense<1> : tensor<1xi64>} ins(%image, %window : memref<1x9x1xf32>, memref<3xf32>)
    outs(%out : memref<1x2x1xf32>)
  return
}
"""


@pytest.mark.parametrize(
    ("pattern", "value", "reason"),
    [
        ("op linalg.elementwise(kind = $x)", '"sub"', "its region follows from its `kind`"),
        ("op linalg.pooling_nwc_sum(strides = $x)", '"dense<2> : tensor<1xi64>"', "still describe the old `strides`"),
    ],
)
def test_an_attribute_is_not_set_where_its_consequences_are_spelt_out(pattern, value, reason):
    rules = rule(f"set x = {value}", match=pattern)
    before, after = (
        run_tool("mlir-opt-22", "--linalg-generalize-named-ops", text=text)[1]
        for text in (NAMED_OPS, rewritten(rules, NAMED_OPS))
    )
    assert after and after != before
    assert reason in reasons(rules, run_tool("mlir-opt-22", "--mlir-print-op-generic", text=NAMED_OPS)[1])


def test_set_gives_one_op_in_both_forms_throughout_the_corpus():
    wrong, tried = faults(hosts(lambda name: "custom<" in "".join(UPSTREAM.declaration(name).syntax)))
    assert tried > 300
    assert [case[0] for case in wrong] == []
