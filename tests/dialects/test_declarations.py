"""Declarations read back as they were written, faulty ones are refused, and text is fitted to them."""

import pytest
from references import ROOT
from rewriting import load

import mlirtext
from mlirtext.dialects.fitting import fit
from mlirtext.dialects.reading import read_statements
from mlirtext.dialects.writing import written_file


def test_upstreams_files_are_written_back_as_they_are():
    for path in (ROOT / "mlirtext/dialects/upstream").iterdir():
        text = path.read_text().partition("\n\n")[2]
        if "extend op" not in text and " { }" not in text:
            assert written_file(each for each, _ in read_statements(text)) == text


def test_upstreams_files_are_rule_files():
    text = (ROOT / "mlirtext/dialects/upstream/gpu.rules").read_text()
    assert load(text).table.declaration("gpu.shuffle").results[1].kind == "i1"


@pytest.mark.parametrize(
    ("text", "place", "message"),
    [
        ("op my.a { operand x }", (1, 11), "expected one of `operands`"),
        ("op my.a { operands x", (1, 21), "found the end"),
        ("op my.a { operands x, }", (1, 23), "expected a name"),
        ("op my.a { effects much }", (1, 19), "expected one of `none`"),
        ("op my.a { flow for flow for }", (1, 20), "a second `flow`"),
        ("op my.a { results r: vector<4 }", (1, 28), "`<`"),
        ("op my.a { operands x; results x }", (1, 1), "two parts called `x`"),
        ('op my.a {\n operands x\n syntax "$y" }', (3, 10), "`$y`, which is not one of its parts"),
        ('op my.a { operands x; syntax "($x" }', (1, 23), "expected ')'"),
        ('op my.a { operands x; syntax "$x : type($x)" }', (1, 23), "a literal in backquotes"),
        ('op my.a { syntax "attr-dict\n" }', (1, 18), "a string that ends on its line"),
        ('op my.a { syntax "' + "(" * 5000 + '" }', (1, 11), "nested more than 32 deep"),
        ('directive my.D { syntax "custom<D>()" }', (1, 18), "nested more than 32 deep"),
        ("op my.a { results r; type r = i1 }", (1, 22), "`results result: i1`"),
        ("op my.a { results r; type r = twice(r) }", (1, 31), "`element(a)`"),
        ("extend op memref.load { operands buffer }", (1, 1), "`memref`, which is not one of its parts"),
        ('extend op memref.* { syntax "$memref" }', (1, 30), "`$memref`, which is not one of its parts"),
        ('op my.a { operands x }\nextend op my.a { syntax "$y" }', (2, 26), "`$y`, which is not one of its parts"),
        ('op my.a { operands n, xs...; syntax "$xs `for` $n"; flow for }', (1, 53), "their first values last"),
        ('op my.a { regions r(xs...); syntax "$xs $r"; flow for }', (1, 46), "must have a counter"),
        ("type my.t { }", (1, 6), "starts with `!`"),
        ("enum my.E { cases a = b }", (1, 23), "a number"),
    ],
    ids=lambda each: str(each)[:40],
)
def test_a_faulty_declaration_is_refused(text, place, message):
    with pytest.raises(mlirtext.RuleError) as error:
        load(text)
    found = error.value.diagnostic
    assert message in found.message
    assert (found.line, found.column) == place


def pieces(text):
    found = fit(text)
    return {name: [each for each, _ in items] for name, items in found.pieces.items() if name[0] != "*"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "tensor.extract_slice %t[%i, 0] [4, %n] [1, 1] : tensor<?x?xf32> to tensor<4x?xf32> loc(unknown)",
            {
                "source": ["%t"], "offsets": ["%i"], "sizes": ["%n"], "static_offsets": ["[%i, 0]"],
                "static_sizes": ["[4, %n]"], "static_strides": ["[1, 1]"],
            },
        ),
        (
            "arith.addf %a, // %c\n %b fastmath<nnan, ninf> : f32",
            {"lhs": ["%a"], "rhs": ["%b"], "fastmath": ["<nnan, ninf>"]},
        ),
        ("llvm.add %a, %b overflow<nsw> : i8", {"lhs": ["%a"], "rhs": ["%b"], "overflowFlags": ["overflow<nsw>"]}),
        ("cf.br ^next(%a, %b#1 : i1, i8)", {"dest": ["^next"], "destOperands": ["%a", "%b#1"]}),
        (
            "scf.for %i = %a to %b step %c iter_args(%x = %p, %y = %q) -> (i1, i8) {\x01}",
            {
                "iv": ["%i"], "lowerBound": ["%a"], "upperBound": ["%b"], "step": ["%c"], "carried": ["%x", "%y"],
                "initArgs": ["%p", "%q"], "region": ["{\x01}"],
            },
        ),
        (
            '"memref.alloc"(%a, %b, %c) <{operandSegmentSizes = array<i32: 2, 1>}> : (index, index, index) -> !m',
            {"dynamicSizes": ["%a", "%b"], "symbolOperands": ["%c"]},
        ),
    ],
)  # fmt: skip
def test_each_part_is_found(text, expected):
    assert pieces(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "vector.extract %v[0] : vector<4xf32>",
        "arith.cmpi equal, %a, %b : i32",
        "arith.addf %a, %b fastmath<quick> : f32",
        "arith.addi %a : i32",
        "arith.addi %a, %b : i32 extra",
        "return %a, %b : i32",
        '"arith.addi"(%a) : (i32) -> i32',
        '"memref.alloc"(%a) <{operandSegmentSizes = array<i32: 2, 1>}> : (index) -> !m',
    ],
)
def test_what_does_not_fit(text):
    assert fit(text) is None


def test_what_only_cpp_reads_is_not_known():
    found = fit("affine.load %m[%i + 1] : memref<4xf32>")
    assert (found.unknown, list(found.pieces)) == ({"map", "indices"}, ["memref"])


def test_a_syntax_with_endless_readings_gives_up():
    table = load('op my.a { attributes a, b; results r; syntax "' + "custom<X>($a, $b) " * 30 + '`:` type($r)" }').table
    assert "r" in fit("my.a " + "word " * 300 + ": i1", table=table).unknown_types


def test_pure_takes_names_that_are_no_ops():
    assert load("pure my., !my.type, my.op").table.declaration("my.op").is_pure
