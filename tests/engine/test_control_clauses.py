"""`else`, `only if`, and defines that give a value."""

from textwrap import dedent

import pytest
from rewriting import load, reasons, rewritten, rule, run

from mlirtext import RuleError

VALUES = """
define int(number) -> %c named "c${number}" { %c = arith.constant $number : i32 }
define twice(x) -> %twice { %twice = arith.muli $x, ${int(2)} : i32 }
"""


def function(*lines):
    return "func.func @f(%a: i32) {\n" + "".join(f"  {line}\n" for line in (*lines, "return")) + "}\n"


@pytest.mark.parametrize(("number", "name"), [(1, "one"), (2, "two"), (3, "many")])
def test_one_branch_runs(number, name):
    branches = "if n == 1 { rewrite { my.one } } else if n == 2 { rewrite { my.two } } else { rewrite { my.many } }"
    assert rewritten(rule(branches, match="my.count $n"), f"my.count {number}\n") == f"my.{name}\n"


def test_a_branch_does_not_see_the_names_of_another():
    with pytest.raises(RuleError, match="`k` is not bound"):
        load(rule("if n == 1 { let k = 1 erase } else { set n = k }", match="my.count $n"))


def test_only_if_gives_no_reason():
    last = 'rule last { match { my.count $_ } warning "left: ${declined()}" }'
    found = run(rule("only if n == 1", "erase", match="my.count $n") + last, "my.count 1\nmy.count 2\n")
    assert (found.text, [each.message for each in found.diagnostics]) == ("my.count 2\n", ["left: []"])


def test_a_value_is_written_once_before_its_first_use():
    rules = VALUES + rule(
        "insert after { my.log ${int(2)}, ${int(3)} }",
        "let unused = int(9)",
        "rewrite { my.new ${twice(x)}, ${twice(twice(x))} }",
        match="my.old %x",
    )
    assert rewritten(rules, function("my.old %a")) == function(
        "%c2 = arith.constant 2 : i32",
        "%twice = arith.muli %a, %c2 : i32",
        "%twice_1 = arith.muli %twice, %c2 : i32",
        "my.new %twice, %twice_1",
        "%c3 = arith.constant 3 : i32",
        "my.log %c2, %c3",
    )


@pytest.mark.parametrize("clause", ["set x = int(7)", "redirect 0 to int(7)"])
def test_a_value_as_an_operand_of_the_root(clause):
    rules = VALUES + rule("only if not is_constant(x)", clause, match="my.op %x")
    assert rewritten(rules, function("my.op %a")) == function("%c7 = arith.constant 7 : i32", "my.op %c7")


def test_a_value_as_a_replacement():
    rules = VALUES + rule("replace %r with twice(x)", match="%r = my.double %x")
    assert rewritten(rules, function("%0 = my.double %a", "my.use %0")) == function(
        "%c2 = arith.constant 2 : i32", "%twice = arith.muli %a, %c2 : i32", "my.use %twice"
    )


def test_a_nested_rule_has_its_own_values_and_the_outer_ones():
    rules = VALUES + rule(
        "let outer = int(1)",
        "each in body { match { my.old } rewrite { my.new $outer, ${int(5)} } }",
        match="my.scope $body",
    )
    assert rewritten(rules, function("my.scope {", "  my.old", "}")) == function(
        "%c1 = arith.constant 1 : i32", "my.scope {", "  %c5 = arith.constant 5 : i32", "  my.new %c1, %c5", "}"
    )


def test_a_part_cannot_add_ops():
    rules = VALUES + "rule part { match part { size($n) } rewrite { extent(${int(n)}) } }"
    assert "cannot add ops" in reasons(rules, function("my.op size(4)"))


def test_a_define_must_define_its_value():
    with pytest.raises(RuleError, match="no op here defines `%c`"):
        load(dedent("define one() -> %c { %d = arith.constant 1 : i32 }"))


def test_a_name_that_every_branch_binds_is_known_afterwards():
    branches = "if n == 1 { let k = 10 } else if n == 2 { let k = 20 } else { let k = 30 }"
    rules = rule(branches, "rewrite { my.done $k }", match="my.count $n")
    assert rewritten(rules, "my.count 1\nmy.count 2\nmy.count 3\n") == "my.done 10\nmy.done 20\nmy.done 30\n"
    with pytest.raises(RuleError, match="`\\$k` is not bound"):
        load(rule("if n == 1 { let k = 10 }", "rewrite { my.done $k }", match="my.count $n"))


def test_a_producer_counts_as_an_op_of_the_pattern():
    producer = 'producer x { %_ = arith.addi %y, %y : $_ } or { %_ = arith.muli %y, %y : $_ } else "no such source"'
    rules = rule(producer, "rewrite { my.new %y }", match="my.old %x")
    assert rewritten(rules, function("%0 = arith.muli %a, %a : i32", "my.old %0")) == function("my.new %a")
    assert "no such source" in reasons(rules, function("%0 = arith.subi %a, %a : i32", "my.old %0"))
    assert "no such source" in reasons(rules, function("my.old %a"))


def test_a_producer_that_loads_is_not_moved_across_a_write():
    rules = rule(
        "producer x { %_ = memref.load %m[] : $type }",
        "rewrite { %r = memref.load %m[] : $type }",
        match="%r = my.id %x",
    )
    before = ["%m = memref.alloc() : memref<i32>", "%0 = memref.load %m[] : memref<i32>"]
    assert "my.id" not in rewritten(rules, function(*before, "%1 = my.id %0"))
    assert "write" in reasons(rules, function(*before, "memref.store %a, %m[] : memref<i32>", "%1 = my.id %0"))


def test_a_users_define_leaves_that_of_a_built_in_set_alone():
    text = function("%w = arith.constant 8 : i32", "%r, %ok = gpu.shuffle up %a, %a, %w : i32", "my.old %ok")
    own = "define i32(n) = n + 1\n" + rule("rewrite { my.new %x, ${i32(1)} }", match="my.old %x")
    assert rewritten("use shuffle\n" + own, text) == rewritten("use shuffle", text).replace("old %ok", "new %ok, 2")


@pytest.mark.parametrize("kind", ["rule", "migration"])
def test_only_limits_a_part_to_some_ops(kind):
    rules = kind + " part { only my.a, your.* match part { size($n) } rewrite { extent($n) } }"
    text = "my.a size(1)\nmy.b size(2)\nyour.c size(3)\n"
    assert rewritten(rules, text) == "my.a extent(1)\nmy.b size(2)\nyour.c extent(3)\n"
