"""The clauses that reach beyond the matched op: `symbol`, `collect`, `insert into` and `erase unused aliases`."""

import pytest
from references import verify
from rewriting import load, reasons, rewritten, rule

import mlirtext

ARITY = rule("symbol callee { a.def @$_($ins...) }", "rewrite { a.done ${len(ins)} }", match="a.call $callee")


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("a.call @f\na.def @f(x, y)\n", 2),
        ("a.def @f(x)\na.table @t {\n  a.def @f(x, y, z)\n  a.call @f\n}\n", 3),
        ("a.def @f(x)\na.table @t {\n  a.call @f\n}\n", 1),
        ("a.def @f(x)\nmodule @m {\n  a.def @f()\n}\na.call @m::@f\n", 0),
        ('a.def @"f"(x)\na.call @f\n', 1),
    ],
    ids=["later", "nearest", "outer", "nested", "quoted"],
)
def test_a_symbol_is_looked_up(text, count):
    assert f"a.done {count}\n" in rewritten(ARITY, text)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("a.call @f\n", "`@f` is not the name of a matching `a.def`"),
        ("a.def @f()\nmodule {\n  a.call @f\n}\n", "is not the name"),
        ("a.def @f()\na.def @f(x)\na.call @f\n", "defined twice"),
        ("a.call 3\n", "not a symbol"),
    ],
)
def test_a_symbol_that_means_no_one_op_declines(text, reason):
    assert reason in reasons(ARITY, text)


def test_each_call_gets_its_own_callee_as_it_is_by_then():
    grow = "rule grow { match { a.def @g() } rewrite { a.def @g(x, y) } }\n"
    text = "a.def @f(x)\na.call @f\na.def @g()\na.call @g\na.call @f\n"
    assert rewritten(grow + ARITY, text) == "a.def @f(x)\na.done 1\na.def @g(x, y)\na.done 2\na.done 1\n"


GATHER = rule(
    'only if not has_op("a.all")',
    "collect in body { a.field %value : $type }",
    "insert into body { a.all $( %value... : $type... )? }",
    match="a.class $body",
)


@pytest.mark.parametrize(
    ("body", "new"),
    [
        ("{\n  %x = a.b\n  a.field %x : i1\n  a.field %x : i8\n}", "a.field %x : i8\n  a.all %x, %x : i1, i8\n}"),
        ("{\n  a.nest {\n    a.field %x : i1\n  }\n}", "  }\n  a.all\n}"),
        ("{\n  scf.yield\n}", "{\n  a.all\n  scf.yield\n}"),
        ("{\n  // Nothing yet.\n}", "{\n  // Nothing yet.\n  a.all\n}"),
    ],
    ids=["in order", "not in nested regions", "before a terminator", "an empty region"],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_values_are_collected_into_a_last_op(body, new, newline):
    result = mlirtext.rewrite(f"a.class {body}\n".replace("\n", newline), load(GATHER))
    assert result.text.endswith((new + "\n").replace("\n", newline))


def test_an_op_that_cannot_be_collected_declines():
    assert "a form that the rule does not know" in reasons(GATHER, "a.class {\n  a.field 3\n}\n")


@pytest.mark.parametrize("clauses", [["insert into { a.c }"], ["insert into body { a.c }", "rewrite { a.d $body }"]])
def test_insert_into_needs_a_region_that_stays(clauses):
    with pytest.raises(mlirtext.RuleError, match="insert into"):
        load(rule(*clauses, match="a.b $body"))


DROP = "migration m { match part { {tile = $_, $rest...} } rewrite { {$rest...} } erase unused aliases }"
ALIASES = """\
#map = affine_map<(d0) -> (d0)>
#shared = 2
#tile = [#map, #shared]
#never = [#shared]
#kept = 1
"""


def test_only_the_aliases_that_lose_their_last_use_go():
    new = rewritten(DROP, ALIASES + '// CHECK: #tile\n"a.b"() {tile = #tile, k = #kept, s = "#map"} : () -> ()\n')
    assert new.startswith("#shared = 2\n#never = [#shared]\n#kept = 1\n// CHECK")
    verify(new)


def test_an_alias_stays_unless_the_rule_asks():
    assert rewritten(DROP.replace("erase unused aliases", ""), ALIASES + "a.b {tile = #tile}\n") == ALIASES + "a.b\n"


def test_an_alias_that_a_later_chunk_may_see_stays():
    first = "#tile = 1\na.b {tile = #tile}\n// -----\n"
    assert rewritten(DROP, first + "a.c {k = #tile}\n").startswith("#tile = 1\n")
    assert rewritten(DROP, first + "#tile = 2\na.c {k = #tile}\n").startswith("a.b\n")


@pytest.mark.parametrize(
    ("inner", "count"), [("a.use %p", 1), ("a.other", 2)], ids=["seen to be open", "may be isolated"]
)
def test_a_shared_op_leaves_an_unknown_op_only_if_one_like_it_uses_a_value_from_outside(inner, count):
    rules = "define fd() -> %fd { %fd = a.stderr }\n" + rule("rewrite { a.write ${shared(fd())} }", match="a.log")
    first, second = (f"  a.when {{\n    {each}\n    a.log\n  }}\n" for each in (inner, "a.other"))
    text = f"func.func @f(%p: i1) {{\n{first}{second}  return\n}}\n"
    assert rewritten(rules, text).count("a.stderr") == count


@pytest.mark.parametrize("module", ["module", "gpu.module"])
def test_the_function_finds_what_the_clause_does(module):
    text = "".join(
        f"{module} @m{number} {{\n  llvm.func @f({types})\n  llvm.call @f() : () -> ()\n}}\n"
        for number, types in enumerate(["", "..."])
    )
    match = "llvm.call $callee() : $_"
    by_function = rule('warning "${symbol(callee)}"', match=match)
    by_clause = rule("symbol callee { $name $rest... }", 'warning "${name} ${rest[0]}"', match=match)
    for rules in (by_function, by_clause):
        said = [each.message for each in mlirtext.rewrite(text, load(rules)).diagnostics]
        assert said == ["llvm.func @f()", "llvm.func @f(...)"]
