"""The root's location is kept, whichever way a template writes the op that takes its place."""

import pytest
from rewriting import rewritten

LOCATION = ' loc("a.py":1:2)'
CASES = {
    "one op": ("$r = a.new $x", "%1 = a.new %xLOC"),
    "the op with the result": ("$r = a.new $x\n  a.note $r", "%1 = a.new %xLOC\na.note %1"),
    "an op with a location": ("$r = a.new $x loc(unknown)", "%1 = a.new %x loc(unknown)"),
}


@pytest.mark.parametrize(("body", "expected"), CASES.values(), ids=CASES)
def test_a_template_that_only_calls_a_define(body, expected):
    rules = f"define new(r, x) {{\n  {body}\n}}\n"
    rules += "rule a { match { %r = a.old %x } rewrite { ${new(r, x)} } }"
    assert rewritten(rules, "%1 = a.old %x" + LOCATION) == expected.replace("LOC", LOCATION)


def test_the_op_with_the_result_gets_it_though_another_is_the_main_op():
    rules = """define new(r, x) { $r = a.new $x }
        rule a {
          match { %r = a.old %x }
          rewrite {
            %copy = a.copy %x
            ${new(r, copy)}
          }
        }"""
    assert rewritten(rules, "%1 = a.old %x" + LOCATION) == "%copy = a.copy %x\n%1 = a.new %copy" + LOCATION


def test_a_main_op_with_a_location_gets_no_second():
    rules = "rule a { match { %r = a.old %x } rewrite { %r = a.new %x loc(unknown) } }"
    assert rewritten(rules, "%1 = a.old %x" + LOCATION) == "%1 = a.new %x loc(unknown)"


def test_an_op_without_results_keeps_its_location_and_comment():
    rules = "define new(x) { a.new $x }\nrule a { match { a.old %x } rewrite { ${new(x)} } }"
    assert rewritten(rules, f"a.old %x{LOCATION}  // Why.") == f"a.new %x{LOCATION}  // Why."


def test_ops_that_leave_the_root_stay_as_they_are():
    rules = "rule a { match { a.scope { $ops... } } rewrite { $ops... } }"
    assert rewritten(rules, "a.scope {\n  a.first\n  a.last\n}" + LOCATION) == "a.first\na.last"
