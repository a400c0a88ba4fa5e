"""An alias stands for whole tokens, never for a piece of a string or of a name."""

import pytest
from near_misses import both, check, function, lines, normal
from rewriting import rewritten, rule, simple

ALIASES = '!elem = f16; !bit = i1; !size = index; #one = 1; #name = "f16"; '
ARGUMENTS = "%a: !elem, %a_f16: !elem, %f16: !elem, %f16.x: !elem"
SUBTRACT = simple("%r = arith.subf %a, %b {$entries...} : f16", "%r = arith.addf %a, %b {$entries...} : f16")
UNTOUCHED = {
    "a string": '%r = arith.subf %a, %a {kernel = "gemm_f16"} : !elem',
    "a string that is the type": '%r = arith.subf %a, %a {kernel = "f16", words = "of f16 and !elem"} : !elem',
    "operands": "%r = arith.subf %a_f16, %f16 : !elem",
    "an operand with a dot": "%r = arith.subf %f16.x, %a : !elem",
    "the result": "%r_f16 = arith.subf %a, %a : !elem",
    "keys": "%r = arith.subf %a, %a {f16, is_f16 = true, my.f16 = 1} : !elem",
    "symbols": "%r = arith.subf %a, %a {callee = @f16, nested = @m::@add_f16} : !elem",
    "a longer type": "%r = arith.subf %a, %a {as = bf16, to = tensor<4xbf16>} : !elem",
    "a dialect's attribute": "%r = arith.subf %a, %a {mode = #my.f16, kind = #my.kind<f16>} : !elem",
    "the same type spelt out": "%r = arith.subf %a, %a {as = f16, to = tensor<4xf16>} : !elem",
    "another alias": "%r = arith.subf %a, %a {as = #name} : !elem",
    "a location and a comment": '%r = arith.subf %a, %a : !elem loc("f16.py":1:1)  // in f16',
}


@pytest.mark.parametrize("op", UNTOUCHED.values(), ids=UNTOUCHED)
def test_an_alias_that_a_pattern_looked_into_is_not_pasted_elsewhere(op):
    text = lines(ALIASES + function(ARGUMENTS, f"{op}; return"))
    assert check(SUBTRACT, text, applies=True) == text.replace("subf", "addf")


# The pattern, the template, the op, and what it must become, though perhaps with aliases.
WRITTEN = {
    "the name of an op": (
        "%r = index.casts %a : $t to index",
        "%r = arith.index_cast %a : $t to index",
        "%r = index.casts %w : i16 to !size",
        "%r = arith.index_cast %w : i16 to index",
    ),
    "a wider integer": (
        "%r = arith.extui %a : i1 to i8",
        "%t = arith.extui %a : i1 to i16\n%r = arith.trunci %t : i16 to i8",
        "%r = arith.extui %c : !bit to i8",
        "%t = arith.extui %c : i1 to i16; %r = arith.trunci %t : i16 to i8",
    ),
    "a fresh name": (
        "%r = arith.negf %a : f16",
        "%as_f16 = arith.mulf %a, %a : f16\n%r = math.sqrt %as_f16 : f16",
        "%r = arith.negf %a : !elem",
        "%t = arith.mulf %a, %a : f16; %r = math.sqrt %t : f16",
    ),
    "numbers": (
        '"t.old"(%a) {n = 1} : $t',
        '"t.new"(%a) {n = 1, m = 11, f = 1.5, s = "1", t = tensor<1x1xi1>} : $t',
        '"t.old"(%w) {n = #one} : (i16) -> ()',
        '"t.new"(%w) {n = 1, m = 11, f = 1.5, s = "1", t = tensor<1x1xi1>} : (i16) -> ()',
    ),
    "a shape": (
        "%r = arith.negf %a : f16",
        "%v = vector.broadcast %a : f16 to vector<2xf16>\n%r = vector.extract %v[0] : f16 from vector<2xf16>",
        "%r = arith.negf %a : !elem",
        "%v = vector.broadcast %a : f16 to vector<2xf16>; %r = vector.extract %v[0] : f16 from vector<2xf16>",
    ),
}


@pytest.mark.parametrize(("pattern", "template", "before", "after"), WRITTEN.values(), ids=WRITTEN)
def test_a_template_means_what_it_says(pattern, template, before, after):
    before, after = (lines(ALIASES + function("%a: f16, %c: i1, %w: i16", f"{ops}; return")) for ops in (before, after))
    assert normal(rewritten(simple(pattern, template), before)) == normal(after)


SIMILAR = "!t = i32; !t2 = i64; !t_ = i16; !row = tensor<4x!t>; #m = 1; #m1 = 2; "
SAME = simple('"t.old"() {a = $x, b = $x} : $t', '"t.same"() : $t')
EQUAL = rule("where x == y", 'rewrite { "t.same"() : $t }', match='"t.old"() {a = $x, b = $y} : $t')
COMPARED = {
    "a longer alias": ("!t2", "<<i32||i64>>"),
    "an alias that ends in an underscore": ("!t_", "<<!t||i16>>"),
    "an alias and a digit": ("#m1", "<<11||2>>"),
    "an alias in an alias": ("!row", "tensor<4x<<!t2||i32>> >"),
    "an alias in a string": ('"!t"', '<<"i32"||"!t">>'),
    "an attribute alias in a string": ('["#m", #m]', '[<<"1"||"#m">>, 1]'),
    "a dialect with an alias's name": ("!t.x", "<<!t||!t.x>>"),
    "spaces in a string": ('"a b"', '<<"ab"||"a b">>'),
}


@both(
    {
        f"{name}, {how}": (rules, f'{SIMILAR}"t.old"() {{a = {a}, b = {b}}} : () -> ()')
        for name, (a, b) in COMPARED.items()
        for how, rules in [("a repeated hole", SAME), ("==", EQUAL)]
    }
)
def test_equal_text_is_equal_tokens(rules, text, applies):
    check(rules, text, applies)


def test_retype_leaves_strings_and_longer_types():
    rules = rule('retype r from "f16" to "f32"', match='%r = "t.make"() {$_...} : () -> f16')
    text = '!elem = f16; %f16 = "t.make"() {k = "f16"} : () -> TYPE; %b = "t.use"(%f16) {as = !elem} : (TYPE) -> bf16'
    assert rewritten(rules, lines(text.replace("TYPE", "!elem"))) == lines(text.replace("TYPE", "f32"))
