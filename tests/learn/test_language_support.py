"""What learnt rules rely on in the engine."""

import pytest

import mlirtext
from mlirtext.rules.loading import RuleText


def rewritten(rules, text):
    result = mlirtext.rewrite(text, RuleText("test.rules", rules))
    return result.text, [each.line for each in result.diagnostics]


def test_a_part_in_a_directive_knows_the_op_that_the_directive_shows():
    rules = 'migration a { match part { out($x...) } where op_name() == "my.a" else "no" rewrite { outs($x...) } }'
    text = """\
// CHECK: %[[R:.*]] = my.a in(%a) out(%b)
// CHECK: my.a
// CHECK-SAME: out(%b)
// CHECK: out(%c)
// CHECK: other.a out(%c)
"""
    assert rewritten(rules, text) == (text.replace("out(%b", "outs(%b"), [4, 5])


def test_a_dictionary_is_not_carried_into_brackets():
    rules = "migration a { match { my.f(%a) : $t } rewrite { my.f outs(%a : $t) } }"
    assert rewritten(rules, "my.f(%a) {x} : f32\n") == ("my.f(%a) {x} : f32\n", [1])


@pytest.mark.parametrize(
    ("text", "is_single"),
    [("f32", True), ("tensor<4xf32>", True), ("!a.b <1>", True), ("f32 to i8", False), ("f32->i8", False)],
)
def test_is_single(text, is_single):
    rules = "migration a { match { my.f : $t } where is_single(t) rewrite { my.g : $t } }"
    assert rewritten(rules, f"my.f : {text}\n")[0].startswith("my.g") == is_single


@pytest.mark.parametrize("template", ["%a {$rest...}, %b", "%a, {$rest...} %b", "%a {$rest...}$(, %b)?"])
def test_an_empty_dictionary_takes_no_comma_with_it(template):
    rules = f"migration a {{ match {{ my.f %a {{$rest...}} to %b }} rewrite {{ my.f {template} }} }}"
    assert rewritten(rules, "my.f %x to %y\n") == ("my.f %x, %y\n", [])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("memref.store %v, %m[%i] : memref<4xf32>", "memref.store %m[%i] = %v : memref<4xf32>"),
        ("%r = arith.addf %v, %v : (f32, f32) -> f32", "%r = arith.addf %v, %v : f32"),
    ],
)
def test_a_declared_op_may_get_another_syntax(old, new):
    text = "func.func @f(%v: f32, %m: memref<4xf32>, %i: index) {{\n  {0}\n  %s = arith.negf {1} : f32\n}}\n"
    used = "%r" if "%r" in old else "%v"
    rules = f"migration a {{ match {{ {old} }} rewrite {{ {new} }} }}"
    assert rewritten(rules, text.format(old, used)) == (text.format(new, used), [])
