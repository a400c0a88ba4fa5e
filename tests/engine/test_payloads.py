"""Setting long hex strings aside changes nothing but speed."""

import pytest
from rewriting import run, simple

from mlirtext.engine.driver import job
from mlirtext.engine.ir.payloads import Payloads

A, B = "AB" * 400_000, "AB" * 200_000 + "CD" + "AB" * 199_999
MODEL = f"""%a = t.const dense<"0x{A}"> : i8  // "0x
%b = t.const dense<"0x{B}"> : i8
t.pair "0x{A}", "0x{A}"
t.pair "0x{A}", "0x{B}"
t.old %a
"""
RULES = {
    "another op": simple("t.old %x", "t.new %x"),
    "moves it": simple("%r = t.const dense<$data> : $t", "%r = t.blob $data, $data : $t"),
    "erases it": "rule r { match { t.pair $_... } erase }",
    "compares two": simple("t.pair $x, $x", "t.same"),
    "compares in a condition": "rule r { match { t.pair $x, $y } where x != y rewrite { t.other } }",
    "looks into it": 'rule r { match { %r = t.const $data : $_ } where "BCDA" in data rewrite { %r = t.found } }',
    "asks first for a word": 'rule r { match { %r = t.const $data : $_ } only if "BCDA" in data erase }',
    "searches the chunk": 'rule r { match { t.old %x } only if chunk_has("0xABAB") erase }',
    "calls a function on it": r"""rule r { match { t.pair $_, $x } where ends_with(x, "AB\"") rewrite { t.found } }""",
    "measures it": simple("t.pair $x, $_", "t.size ${len(x)}"),
    "warns after it": 'rule r { match part { i8 } warning "narrow" }',
    "quotes it": 'rule r { match { t.old %x } match { %x = t.const $data : $_ } warning "of ${x}" }',
}


@pytest.mark.parametrize("rules", RULES.values(), ids=RULES)
def test_the_result_is_that_for_the_whole_text(rules, monkeypatch):
    result = run(rules, MODEL)
    assert result.applied or result.diagnostics
    monkeypatch.setattr(job, "_LARGE", len(MODEL))
    is_same = result == run(rules, MODEL)
    assert is_same


def test_an_abridged_text_is_short_and_comes_back():
    abridged = Payloads(MODEL)
    assert len(abridged.text) < 300
    assert len(abridged.spans) == 2
    is_same = abridged.restored(abridged.text) == MODEL
    assert is_same
