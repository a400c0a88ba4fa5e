"""What rules can ask about the IR around a match."""

import pytest
from rewriting import rule, run


def answers(expression, text, match="%r = t.ask %x"):
    result = run(rule(f'warning "${{{expression}}}"', match=match), text)
    return [each.message for each in result.diagnostics]


NESTED = """
    #env = #t.env<outer>
    t.module attributes {a = {b = [#env]}, note = "#t.env<text>", level = 1} {
      t.kernel [#t.env<one>, #t.envy<no>, #t.env<two>] {
        t.loop {
          %a = t.ask %x
        } {level = 2}
      }
      t.kernel {
        %b = t.ask %x {own = #t.env<self>}
      }
    }
    %c = t.ask %x
"""


def test_nearest_looks_through_nesting_and_aliases_but_not_into_strings_or_regions():
    assert answers('nearest("#t.env")', NESTED) == ["[#t.env<one>, #t.env<two>]", "[#t.env<outer>]", "[]"]


def test_all_inherited_lists_the_innermost_first():
    assert answers('all_inherited("level")', NESTED) == ["[2, 1]", "[1]", "[]"]


@pytest.mark.parametrize(
    ("definition", "number"),
    [("arith.constant -7 : i32", -7), ("arith.constant 0x10 : i32", 16), ("t.make 7 : i32", "none")],
)
def test_constant_or_none(definition, number):
    assert answers(f"constant_or_none(x) == {number}", f"%x = {definition}\n%r = t.ask %x") == ["true"]


def test_all_op_names_goes_into_regions():
    text = "t.ask {\n  t.a {\n    t.b\n  }\n  t.c\n}"
    assert answers("all_op_names(body)", text, match="t.ask $body") == ["[t.a, t.b, t.c]"]


@pytest.mark.parametrize(
    ("rest", "answer"), [("", "false"), ("t.use %r", "true"), ("t.use %r#0", "true"), ("t.use %rx // %r", "false")]
)
def test_is_used(rest, answer):
    assert answers("is_used(r)", f"%r = t.ask %x\n{rest}") == [answer]
