"""Random ops compute the same numbers before and after they are collapsed."""

import os
import random
import re
from functools import cache, partial
from pathlib import Path

import pytest
from collapse_programs import chain, main, single
from references import run, tool, verify

import mlirtext
from mlirtext.rules.loading import load_rules

SEED = os.environ.get("COLLAPSE_SEED", "0")
LOWERING = [
    "--one-shot-bufferize=bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map",
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]

# For each family: what makes a function, how many, and what some collapsed function must have.
FAMILIES = {
    "static": (single, 60, {"broadcast", "scalar", "reduction", "index", "unit", "alias", "no inputs"}),
    "squares": (
        partial(single, sizes=(2,), reductions=0.1),
        50,
        {"same value twice", "packed results", "listed results"},
    ),
    "reductions": (partial(single, reductions=0.7), 40, {"reduction"}),
    "dynamic": (partial(single, dynamic=0.5), 50, {"mixed", "dynamic index", "reduction"}),
    "zeros": (partial(single, zeros=True, dynamic=0.3), 30, {"zero"}),
    "windows": (partial(single, windows=True, dynamic=0.15), 60, {"window", "index"}),
    "memrefs": (partial(single, kind="memref", dynamic=0.15), 60, {"identity", "contiguous", "padded", "index"}),
    "chains": (chain, 25, {"packed results"}),
    "dynamic_chains": (partial(chain, dynamic=0.5), 20, {"alias"}),
}


@cache
def functions_of(family):
    make, count, _ = FAMILIES[family]
    rng = random.Random(f"{family} {SEED}")
    return [make(rng, f"{family}{number}") for number in range(count)]


def execute(text):
    """The text of each buffer that the program prints."""
    verify(text)
    folder = Path(tool("mlir-runner-22")).resolve().parent.parent / "lib"
    libraries = [folder / f"libmlir_{name}_utils.so" for name in ("runner", "c_runner")]
    if not all(library.exists() for library in libraries):
        pytest.skip("needs the runner's libraries, from libmlir-22-dev")
    status, lowered, errors = run("mlir-opt-22", *LOWERING, text=text)
    assert status == 0, errors[:3000]
    arguments = ["-e", "main", "--entry-point-result=void", f"--shared-libs={','.join(map(str, libraries))}"]
    status, printed, errors = run("mlir-runner-22", *arguments, text=lowered)
    assert status == 0, errors[:3000]
    buffers = re.split(r"Unranked Memref base@ = \S+", re.sub(r"strides = \[.*?\]", "", printed))[1:]
    # Of a buffer without elements, the printer shows whatever is in memory.
    return [each.partition("data")[0] if re.search(r"sizes = \[(\d+, )*0\b", each) else each for each in buffers]


@cache
def expected(family):
    functions = functions_of(family)
    return execute("".join(map(str, functions)) + main(functions))


def assert_same_numbers(family, collapsed):
    functions = functions_of(family)
    owners = [function for function in functions for _ in function.printed]
    before, after = expected(family), execute(collapsed + main(functions))
    assert len(before) == len(after) == len(owners) > 0
    for function, old, new in zip(owners, before, after, strict=True):
        assert new == old, f"{function}\n{mlirtext.rewrite(str(function), 'collapse').text}"


def collapse(text, policy="full"):
    result = mlirtext.rewrite(text, "collapse", {"policy": policy})
    assert not result.failed, result.diagnostics
    assert mlirtext.rewrite(result.text, "collapse", {"policy": policy}).text == result.text
    return result


@pytest.mark.parametrize("family", FAMILIES)
def test_the_numbers_stay(family):
    assert_same_numbers(family, collapse("".join(map(str, functions_of(family)))).text)


@pytest.mark.parametrize("family", ["static", "chains"])
def test_the_numbers_stay_under_the_parallel_policy(family):
    result = collapse("".join(map(str, functions_of(family))), "parallel")
    assert result.applied["collapse-generic"] >= 3
    assert_same_numbers(family, result.text)


@pytest.mark.parametrize("family", ["dynamic", "memrefs", "dynamic_chains"])
def test_the_numbers_stay_in_the_generic_form(family):
    custom = "".join(map(str, functions_of(family)))
    status, generic, errors = run("mlir-opt-22", "--mlir-print-op-generic", text=custom)
    assert status == 0, errors
    result = collapse(generic)
    assert result.applied["collapse-generic"] == collapse(custom).applied["collapse-generic"]
    # The printer's module would hide the functions from `main`.
    assert_same_numbers(family, re.sub(r'(?m)^("builtin.module".*|\}\) : \(\) -> \(\))$', "", result.text))


def test_iree_accepts_the_output():
    text = "".join(str(function) for family in FAMILIES for function in functions_of(family))
    assert "collapse_shape" in verify(collapse(text).text, "iree-opt")


@pytest.mark.parametrize("family", FAMILIES)
def test_a_healthy_share_is_collapsed(family):
    rules = load_rules("collapse")
    functions = functions_of(family)
    collapsed = [function for function in functions if mlirtext.rewrite(str(function), rules).applied]
    assert len(collapsed) >= len(functions) / 4
    assert set().union(*(function.features for function in collapsed)) >= FAMILIES[family][2]


def test_the_comparison_sees_a_wrong_index():
    collapsed = collapse("".join(map(str, functions_of("squares")))).text
    with pytest.raises(AssertionError, match="func @squares"):
        assert_same_numbers("squares", collapsed.replace("arith.remsi", "arith.divsi"))
