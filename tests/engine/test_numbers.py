"""Numbers that Python finds equal may differ in MLIR, and Python's spelling is not always MLIR's."""

import pytest
from near_misses import both, check, function, lines, normal
from rewriting import rewritten, rule, simple

SPLAT = simple("%r = vector.broadcast %x : $_ to $t", "%r = arith.constant dense<${constant(x)}> : $t")
ELEMENTS = '%r = arith.constant dense<[${join([constant(x) for x in xs], ", ")}]> : $t'
LIST = "%r = arith.constant dense<${[constant(x) for x in xs]}> : $t"
WRITERS = {
    "alone": (SPLAT, "vector.broadcast {x} : {type} to vector<2x{type}>"),
    "joined": (
        simple("%r = vector.from_elements %xs... : $t", ELEMENTS),
        "vector.from_elements {x}, {x} : vector<2x{type}>",
    ),
    "in a list": (
        simple("%r = vector.from_elements %xs... : $t", LIST),
        "vector.from_elements {x}, {x} : vector<2x{type}>",
    ),
    "in a string": (
        rule(
            'let text = "dense<${constant(x)}>"',
            "rewrite { %r = arith.constant $text : $t }",
            match="%r = vector.broadcast %x : $_ to $t",
        ),
        "vector.broadcast {x} : {type} to vector<2x{type}>",
    ),
}
LITERALS = {
    "zeros": ["0.0 : f32", "-0.0 : f32", "0 : i32", "false", "-0.000000e+00 : f64", "0 : index"],
    "ones": ["1 : i32", "true", "1.0 : f32", "1. : f16", "1 : index", "-1 : i8", "-1.0 : f32"],
    "small": ["1.0e-05 : f32", "9.99999974E-6 : f32", "-1.0e-7 : f64", "4.9406564584124654E-324 : f64"],
    "large": ["1.0e+30 : f32", "1.0e16 : f64", "-3.40282347E+38 : f32", "1.7976931348623157E+308 : f64"],
    "many digits": ["0.1 : f64", "0.30000000000000004 : f64", "9007199254740993 : i64", "9007199254740992.0 : f64"],
    "hex integers": ["0x10 : i32", "16.0 : f32", "0x7FFFFFFFFFFFFFFF : i64", "0x1e5 : i32"],
}


def splats(literals, op):
    """A constant for each literal, and `op` to make a vector of it."""
    ops = []
    for index, literal in enumerate(literals):
        number, _, type = literal.partition(" : ")
        vector = op.format(x=f"%c{index}", type=type or "i1", number=number)
        ops += [f"%c{index} = arith.constant {literal}", f"%v{index} = {vector}"]
    return lines(function("", "; ".join([*ops, "return"])))


FOLDED = "arith.constant dense<{number}> : vector<2x{type}>"


@pytest.mark.parametrize("step", [1, -1], ids=["forwards", "backwards"])
@pytest.mark.parametrize(("rules", "op"), WRITERS.values(), ids=WRITERS)
@pytest.mark.parametrize("literals", LITERALS.values(), ids=LITERALS)
def test_a_constant_is_written_as_the_same_number(literals, rules, op, step):
    assert normal(rewritten(rules, splats(literals[::step], op))) == normal(splats(literals[::step], FOLDED))


@pytest.mark.parametrize(
    "literal",
    [
        "0x7F800000 : f32",
        "0x3F800000 : f32",
        "0x8000 : f16",
        "0x7FC0 : bf16",
        "0x3C : f8E5M2",
        "0x7FF8000000000000 : f64",
        "1.0e+999 : f64",
        "1.00000000000000000001 : f128",
    ],
)
def test_a_float_that_python_cannot_spell_is_left_or_kept_exact(literal):
    text = splats([literal], WRITERS["alone"][1])
    assert normal(rewritten(SPLAT, text)) in (normal(text), normal(splats([literal], FOLDED)))


def test_a_constant_gets_no_dictionary_after_its_number():
    """`arith.constant` has its dictionary first. The engine may put it there, or decline."""
    rules = simple("%r = arith.addi %x, %y : $t", "%r = arith.constant ${constant(x) + constant(y)} : $t")
    assert "my.note" in normal(
        rewritten(rules, lines("%x = arith.constant 1 : i8; %r = arith.addi %x, %x {my.note} : i8"))
    )


def marking(condition):
    return rule(f"where {condition}", 'rewrite { "t.new"() : () -> () }', match='"t.old"(%x, %y) : $_')


def given(x, y="7.0"):
    return f'%x = arith.constant {x} : f32; %y = arith.constant {y} : f32; "t.old"(%x, %y) : (f32, f32) -> ()'


CONDITIONS = {
    "zero": (marking("constant(x) == 0"), given("<<-0.0||0.0>>")),
    "zero, on the left": (marking("0 == constant(x)"), given("<<-0.000000e+00||0.000000e+00>>")),
    "not zero": (marking("constant(x) != 0"), given("<<0.0||-0.0>>")),
    "zero, in a list": (marking("constant(x) in [0, 2]"), given("<<-0.0||0.0>>")),
    "zero, between lists": (marking("[constant(x)] == [0]"), given("<<-0.0||0.0>>")),
    "nearly zero": (marking("constant(x) == 0"), given("<<1.0e-05||0.0e-05>>")),
    "zero as bits": (marking("constant(x) == 0"), given("<<0x80000000||0.0>>")),
    "one": (marking("constant(x) == 1"), given("<<1.5||1.0>>")),
    "one, with an exponent": (marking("constant(x) == 1"), given("<<1.0e+30||1.000000e+00>>")),
    "one as bits": (marking("constant(x) == 1"), given("<<0x00000001||1.0>>")),
    "two constants": (marking("constant(x) == constant(y)"), given("<<0.0||-0.0>>", "-0.0")),
    "two spellings": (marking("constant(x) == constant(y)"), given("<<1.0e-06||1.0e-05>>", "0.00001")),
    "unique": (marking("len(unique([constant(x), constant(y)])) == 1"), given("<<0.0||-0.0>>", "-0.0")),
    "a repeated hole": (
        simple(
            '%x = arith.constant $v : f32; %y = arith.constant $v : f32; "t.old"(%x, %y) : $_',
            '"t.new"(%x, %y) : (f32, f32) -> ()',
        ),
        given("<<0.0||-0.0>>", "-0.0"),
    ),
    "bits, with an alias for the type": (
        marking("constant(x) == 1"),
        '!t = <<f32||i32>>; %x = arith.constant 0x00000001 : !t; "t.old"(%x, %x) : (!t, !t) -> ()',
    ),
    "bits, in generic form": (
        marking("constant(x) == 1"),
        (
            '%x = "arith.constant"() <{value = 0x00000001 : <<f32||i32>>}> : () -> <<f32||i32>>; '
            '"t.old"(%x, %x) : (<<f32, f32||i32, i32>>) -> ()'
        ),
    ),
}


@both(CONDITIONS)
def test_comparisons(rules, text, applies):
    check(rules, text, applies)


@pytest.mark.parametrize("step", [1, -1], ids=["forwards", "backwards"])
def test_a_decision_is_not_remembered_for_an_equal_number(step):
    rules = rule("where constant(y) == 0", "replace %r with %x", match="%r = arith.subf %x, %y : $_")
    constants = "%plus = arith.constant 0.0 : f32; %minus = arith.constant -0.0 : f32"
    kept = "%kept = arith.subf %a, %minus : f32"
    both_ops = "; ".join(["%gone = arith.subf %a, %plus : f32", kept][::step])
    before = function("%a: f32", f"{constants}; {both_ops}; return %gone, %kept : f32, f32", "(f32, f32)")
    after = function("%a: f32", f"{constants}; {kept}; return %a, %kept : f32, f32", "(f32, f32)")
    assert rewritten(rules, lines(before)) == lines(after)


@pytest.mark.parametrize(("x", "y", "names"), [("0.0", "-0.0", 2), ("1.0", "1.5", 2), ("-0.0", "-0.0", 1)])
def test_fresh_names_differ_for_different_numbers(x, y, names):
    count = 'len(unique([fresh("k", constant(each)) for each in [x, y]]))'
    rules = simple('"t.old"(%x, %y) : $_', f'"t.new"() {{names = ${{{count}}}}} : () -> ()')
    assert f"names = {names}" in rewritten(rules, lines(given(x, y)))


KNOWN = """fact known forward
rule constants { match { %r = arith.constant $_ : $_ } infer known(r) = [constant(r)] }
rule use { match { %r = arith.negf %x : $t } where known(x) rewrite { %r = arith.constant ${known(x)[0]} : $t } }"""
BRANCHES = (
    "%j = scf.if %c -> f32 {; scf.yield %x : f32; } else {; scf.yield %y : f32; }; %r = arith.negf %j : f32; return"
)


@both({"zeros": (KNOWN, function("%c: i1", f"{given('<<0.0||-0.0>>', '-0.0')}; {BRANCHES}"))})
def test_facts_agree_only_on_the_same_number(rules, text, applies):
    check(rules, text, applies)
