"""Of an op without a declaration, nothing is asserted that its text does not prove."""

import pytest
from references import verify
from rewriting import load, reasons, rewritten, rule, run, simple

from mlirtext import parse
from mlirtext.check.faults import faults_in
from mlirtext.dialects.table import using
from mlirtext.diff.structure import differences
from mlirtext.find.search import find_in

FOLD = rule("replace %r with %x", match="%r = memref.cast %x : $t to $t")
CAST = "%v = memref.cast %m : memref<i32> to memref<i32>\n"
CLAUSES = [
    "omp.task depend(taskdependout -> %v : memref<i32>) {\nomp.terminator\n}",
    "omp.target depend(taskdependin -> %v : memref<i32>) {\nomp.terminator\n}",
    "omp.parallel allocate(%h : i64 -> %v : memref<i32>) {\nomp.terminator\n}",
    "omp.simd linear(%v = %s : memref<i32>) {\nomp.loop_nest (%i) : i32 = (%s) to (%s) step (%s) {\nomp.yield\n}\n}"
    " {linear_var_types = [i32]}",
]
UNDECLARED = [
    "my.task depend(out -> %v : memref<i32>) {\nmy.end\n}",
    "my.simd linear(%v = %s) {\nmy.use %v\n}",
    "my.each (%v) in (%s) {\nmy.use %v\n}",
    "my.task depend(in -> %v, out -> %v) {\nmy.end\n}",
    "my.task if(%v) depend(out -> %v) {\nmy.end\n}",
    "my.instance @child(in %v : memref<i32>)",
    "my.launch @kernel(%v : memref<i32>) {\nmy.end\n}",
]


def function(body):
    return f"func.func @f(%m: memref<i32>, %s: i32, %h: i64) {{\n{body}\nreturn\n}}\n"


def faults(text):
    document = parse(text)
    assert document.diagnostics == []
    return [fault.message for chunk in document.chunks for fault in faults_in(chunk)]


@pytest.mark.parametrize("op", CLAUSES)
def test_a_declaration_shows_the_operands_in_clauses(op):
    result = rewritten(FOLD, function(CAST + op))
    assert result == function(op.replace("%v", "%m"))
    verify(result)
    assert (faults(function(CAST + op)), faults(function(op))) == ([], ["`%v` is not defined"])


def test_a_users_declaration_does_so_too():
    declared = 'op my.task { operands x; regions body; syntax "`depend` `(` `out` `->` $x `:` type($x) `)` $body" }\n'
    assert rewritten(declared + FOLD, function(CAST + UNDECLARED[0])) == function(UNDECLARED[0].replace("%v", "%m"))


@pytest.mark.parametrize("op", UNDECLARED)
def test_a_name_that_may_be_a_use_keeps_its_definition(op):
    text = function(CAST + op)
    assert "`%v` may be used by `my." in reasons(FOLD, text)
    assert "used by `my." in reasons(rule("erase", match="%r = memref.cast $_..."), text)
    assert faults(text) == faults(function(op)) == []


def test_such_a_definition_outlives_its_other_uses_and_its_own_rewrite():
    rules = simple("%c = memref.cast %x : $_ to $_\nmy.old %c", "my.new %x")
    rules += simple("%c = memref.cast %x {old} $rest...", "%c = memref.cast %x $rest...").replace("test", "second")
    text = function(f"{CAST.replace('%m', '%m {old}')}my.old %v\n{UNDECLARED[0]}")
    assert rewritten(rules, text) == function(f"{CAST}my.new %m\n{UNDECLARED[0]}")


def test_no_decision_about_another_value_is_replayed_on_it():
    others = "".join(CAST.replace("%v", f"%w{number}") for number in range(4))
    assert rewritten(FOLD, function(others + CAST + UNDECLARED[0])) == function(CAST + UNDECLARED[0])


def test_it_may_be_defined_further_down_a_graph():
    text = "my.module {\n%m = my.source\nmy.always posedge %v {\nmy.use %v\n}\n" + CAST + "}\n"
    assert "`%v` may be used by `my.always`" in reasons(FOLD, text)


@pytest.mark.parametrize("header", ["with({} as %v: i1)", "(%v = {})"])
def test_a_name_that_is_given_anew_holds_nothing(header):
    old, new = (f"my.isolated {header.format(name)} {{\nmy.use %v\n}}" for name in ("%v", "%m"))
    assert rewritten(FOLD, function(CAST + old)) == function(new)


def test_diff_tells_which_outer_value_may_be_meant():
    left, right = (parse(function(f"my.task depend(out -> {name}) {{\nmy.end\n}}")) for name in ("%s", "%h"))
    assert any(differences(left, right))
    left, right = (parse(function(f"my.task depend(out -> {name}) {{\nmy.end\n}}")) for name in ("%a", "%b"))
    assert not any(differences(left, right))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("my.for %i in 4 {\nmy.end\n}", []),
        ("my.for %i in 4 {}  : i32", []),
        ("my.for %i in 4 {\nmy.end\n}\n%i = my.later", []),
        ("my.extern @g(%a: i1) -> (b: i1)", []),
        ("my.while (%i = %s) {\nmy.end\n} do {\nscf.for %i = %s to %s step %s {\n}\n}", []),
        ("my.use %i", ["`%i` is not defined"]),
        ("my.call @g(%i) : (i1) -> ()", ["`%i` is not defined"]),
        ("my.for {\nmy.end\n} after %i", ["`%i` is not defined"]),
        ("my.for %i {\n^bb0(%j: i1):\nmy.end\n}", ["`%i` is not defined"]),
        ('"my.for"(%i) ({\nmy.end\n}) : (i1) -> ()', ["`%i` is not defined"]),
        ("scf.if %i {\n}", ["`%i` is not defined"]),
        ("scf.for %s = %h to %h step %h {\n}", ["`%s` is defined twice"]),
        ("scf.while (%i = %s) : (i32) -> () {\nmy.end\n} do {\nmy.use %i\n}", ["`%i` is not defined"]),
    ],
)
def test_a_name_is_undefined_only_if_it_cannot_be_a_definition(body, expected):
    assert faults(function(body)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "my.when %s { my.barrier }",
        "my.when %s {my.barrier} : i32",
        "my.sync my.barrier",
        '%r = my.island wraps "my.barrier"() : () -> i1',
        '%r = my.island wraps\n"my.barrier"() : () -> i1',
    ],
)
def test_a_rule_says_that_its_op_may_be_hidden(text):
    rules = rule("erase", match="my.barrier")
    result = run(rules, function(text))
    assert result.text == function(text)
    assert [(each.severity, each.message.split(",")[0]) for each in result.diagnostics] == [
        ("warning", "`test` was not tried on `my.barrier`")
    ]
    assert run(rules.replace("barrier", "other"), function(text + "\nmy.other")).diagnostics == []


@pytest.mark.parametrize(
    ("declaration", "expected"),
    [('regions body; syntax "$c $body"', "my.when %s { }"), ('syntax "$c attr-dict"', "my.when %s { my.barrier }")],
)
def test_a_declaration_settles_ambiguous_braces(declaration, expected):
    rules = f"op my.when {{ operands c; {declaration} }}\n" + rule("erase", match="my.barrier")
    result = run(rules, function("my.when %s { my.barrier }"))
    assert (result.text.split(), result.diagnostics) == (function(expected).split(), [])


def test_find_sees_a_wrapped_op_and_says_what_it_cannot_search():
    text = function('%r = my.island wraps "my.neg"(%s) : (i32) -> i32\nmy.when %s { my.neg }')
    rules = load(rule('warning ""', match='"my.neg"(%x) $_...'))
    with using(rules.table):
        hits, diagnostics = find_in(text, rules, has_conditions=False)
    assert [(text[hit.start : hit.end], hit.captures) for hit in hits] == [('"my.neg"(%s) : (i32) -> i32', {"x": "%s"})]
    assert [(each.severity, each.line) for each in diagnostics] == [("warning", 3)]


@pytest.mark.parametrize("rest", ["to\noffset : [0],\nsizes : [4] : i1", "\nnamed\n: i1", "\nreset(%s)\n-> i1"])
def test_an_unindented_line_carries_on_an_op(rest):
    assert rewritten(rule("erase", match="%r = my.old $_..."), function(f"my.a\n%r = my.old %s {rest}")) == function(
        "my.a"
    )


def test_a_line_that_may_be_an_op_is_neither_erased_nor_left_alone():
    text = function("%r = my.old %s\nclock %h : i1")
    assert "`clock` may be another op" in reasons(rule("erase", match="%r = my.old $_..."), text)


@pytest.mark.parametrize("op", ['emitc.call_opaque "f"', 'torch.operator "a.b"', 'my.island wraps "a.b"'])
def test_a_quoted_name_in_a_rule_is_part_of_its_op(op):
    old, new = '%r = my.old %s : i32 loc("a":1:1)', f'%r = {op}(%s) : (i32) -> i32 loc("a":1:1)'
    there = "%r = my.old %x : $t", f"%r = {op}(%x) : ($t) -> $t"
    assert rewritten(simple(*there), function(old)) == function(new)
    assert rewritten(simple(*reversed(there)), function(new)) == function(old)
