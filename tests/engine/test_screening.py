"""A chunk is passed over only if its rules decline each op for the op's own text."""

import pytest
from rewriting import rewritten

from mlirtext.engine.driver.stages import Stages

TEXT = "func.func @f() {\n  %c = arith.constant 2 : i32\n  %0 = a.old %c, 7\n}\n"
MATCH = "match { %r = a.old %x, $n }"
REWRITE = "rewrite { %r = a.new %x, $n }"
CASES = {
    "its text": ("", "where n == 7"),
    "a producer": ("", "where constant(x) == 2"),
    "the op around": ("", "inside { func.func $_... }"),
    "the stage": ("stage late", 'where stage() == "late"'),
    "a fact": (
        "fact size forward\nrule sizes { match { %r = arith.constant $n : $_ } infer size(r) = n }",
        "where size(x) == 2",
    ),
    "a linked fact": (
        'fact kind linked\nrule kinds { match { %r = a.old %x, $_ } infer kind([r, x]) = [[0], ["k"]] }',
        'where unknowns("kind") != none',
    ),
}


@pytest.mark.parametrize(("before", "clause"), CASES.values(), ids=CASES)
def test_a_rule_applies_whatever_its_condition_asks_about(before, clause):
    rules = f"{before}\nrule a {{\n{MATCH}\n{clause}\n{REWRITE}\n}}"
    assert rewritten(rules, TEXT) == TEXT.replace("a.old", "a.new")


def test_no_ir_is_made_for_an_op_that_is_declined_for_its_text(monkeypatch):
    monkeypatch.delattr(Stages, "run")
    assert rewritten(f"rule a {{\n{MATCH}\nwhere n == 8\n{REWRITE}\n}}", TEXT) == TEXT
