"""No value's name and no comment decides a layout, in a first run or in a second."""

import re

import pytest
from random_kernels import Kernel
from references import ROOT, read
from test_layout_references import EVERYTHING

import mlirtext

LANES = "#xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>"
SINK = f"""func.func @k() {{
  %v = arith.constant dense<1.0> : vector<16x16xf32>
  %w = xegpu.convert_layout %v <{{input_layout = {LANES}, target_layout = {LANES}}}> : vector<16x16xf32>
  return
}}
"""


def renamed(text, stem):
    numbers = {}
    return re.sub(r"%[\w.$-]+", lambda name: f"%{stem}_{numbers.setdefault(name[0], len(numbers))}", text)


def without_stores(seed):
    """With most stores gone, results are unused, and layouts also flow forward."""
    lines = Kernel(seed, EVERYTHING, shares=0.5).text().splitlines()
    stores = [number for number, line in enumerate(lines) if "store_nd" in line]
    return "\n".join(line for number, line in enumerate(lines) if number not in stores[1:])


def texts():
    files = [read(ROOT / f"golden/layout/{name}.mlir") for name in ("vectors", "control-flow", "conflicts")]
    return files + [without_stores(seed) for seed in range(40)]


@pytest.fixture(scope="module")
def rules():
    return mlirtext.load_rules("layout", {"chip": "pvc", "spelling": 24})


def test_a_second_run_changes_nothing_whatever_the_values_are_called(rules):
    outputs = [mlirtext.rewrite(text, rules).text for text in texts()]
    assert all(f"%{stem}" in "".join(outputs) for stem in ("copy", "unused_result", "converted"))
    for output in outputs:
        anonymous = renamed(output, "v")
        assert mlirtext.rewrite(anonymous, rules).text == anonymous


@pytest.mark.parametrize("stem", ["copy", "unused_result"])
def test_the_names_that_the_set_gives_have_no_meaning_in_the_input(rules, stem):
    for text in [*texts()[:3], read(ROOT / "golden/layout/vectors.expected.mlir"), SINK]:
        plain, named = (mlirtext.rewrite(renamed(text, each), rules).text for each in ("v", stem))
        assert renamed(named, "v") == renamed(plain, "v")


def test_comments_decide_nothing():
    rules = mlirtext.load_rules("layout", {"chip": "pvc"})
    comment = "// xegpu.dpas %a, %b <{layout_a = x}> {offsets = [0]} chunk_size xegpu.update_nd_offset func.call @k\n"
    for text in texts()[3:13]:
        plain, commented = (mlirtext.rewrite(head + text, rules).text for head in ("", comment))
        assert commented == comment + plain


def test_a_value_whose_operand_was_converted_keeps_its_layout(rules):
    square, row = "vector<32x32xf16>", "vector<32xf16>"
    lines = ["%zero = arith.constant dense<0.0> : vector<16xf16>"]
    lines += [f"%flat = vector.interleave %zero, %zero : vector<16xf16> -> {row}"]
    lines += [f"%v = vector.broadcast %flat : {row} to {square}"]
    lines += [f"xegpu.store_matrix %v, %m[0, 0] : {square}, !xegpu.mem_desc<32x32xf16>"]
    lines += [f"%turned = vector.transpose %v, [1, 0] : {square} to {square}"]
    lines += [f"%sum = arith.addf %turned, %v : {square}"]
    once = mlirtext.rewrite("\n".join(["func.func @k(%m: !xegpu.mem_desc<32x32xf16>) {", *lines, "}"]), rules).text
    assert re.search(r"%v = vector.broadcast %converted", once), once
    assert mlirtext.rewrite(once, rules).text == once
