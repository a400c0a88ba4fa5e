"""The golden cases record valid MLIR and cover every rule, and the tools' known faults are not repeated."""

import re

import pytest
from references import ROOT, read, shared, verify

import mlirtext
from mlirtext.rules.loading import load_rules

GOLDEN = ROOT / "golden" / "collapse"


@pytest.mark.parametrize("name", ["mlir-opt-22", "iree-opt"])
def test_the_compilers_accept_every_input_and_expected_file(name):
    texts = [read(path) for path in sorted(GOLDEN.glob("*.mlir"))]
    # Only IREE has dispatch regions, and it no longer has `linalg.add`.
    texts = [text for text in texts if ("linalg.add " if name == "iree-opt" else "flow.") not in text]
    assert verify("// -----\n".join(texts), name).count("func.func") == "".join(texts).count("func.func") > 0


@pytest.mark.parametrize("verdict", ["applied", "declined"])
def test_each_rule_has_a_case_and_a_near_miss(verdict):
    notes = "".join(read(path) for path in GOLDEN.glob("*.expected.txt"))
    changing = {rule.name for rule in load_rules("collapse").rules if not rule.infers}
    assert set(re.findall(rf"`([\w-]+)` {verdict}", notes)) == changing - {"collapse-other" * (verdict == "applied")}


def test_output_shape_has_a_value_exactly_where_the_result_is_dynamic():
    text = mlirtext.rewrite(read(GOLDEN / "dynamic.mlir"), "collapse").text
    expansions = re.findall(r"output_shape \[(.*)\] : .* into tensor<(.*)x\w+>", text)
    assert len(expansions) >= 2
    for sizes, shape in expansions:
        assert re.sub(r"%\w+", "?", sizes).split(", ") == shape.split("x")


def test_each_result_of_a_dispatch_region_keeps_its_own_sizes():
    """IREE's pass gives the second result the size `%n * %p`."""
    text = mlirtext.rewrite(read(shared("collapse/examples/dispatch_two_results.mlir")), "collapse").text
    assert "%size = arith.muli %p, %q" in text and "(tensor<?xf32>{%n}, tensor<?xf32>{%size})" in text
    verify(text, "iree-opt")


def test_the_reduction_that_upstream_reorders_stays():
    before = read(shared("collapse/examples/reduction_order.before.mlir"))
    result = mlirtext.rewrite(before, "collapse", explain=True)
    assert result.text == before
    assert "order of a reduction" in result.diagnostics[0].message


def test_the_manual_shows_what_the_rules_write():
    before, after = re.findall(r"(?s)```mlir\n(.*?)```", read(ROOT / "docs" / "collapse.md"))
    assert mlirtext.rewrite(before, "collapse").text == after != before
