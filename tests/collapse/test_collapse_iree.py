"""The loops that are chosen are IREE's: those of its tests of 2022, and those of today's `iree-opt`."""

import random
import re
from itertools import pairwise

import pytest
from collapse_programs import Function, random_generic
from references import ROOT, print_each, read, run, shared, verify

import mlirtext
from mlirtext.syntax.document import chunk_spans

MAP = r"affine_map<\(.*?\) -> \(.*?\)>"
PIPELINE = (
    "--pass-pipeline=builtin.module(func.func("
    "iree-dispatch-creation-form-dispatch-regions,iree-dispatch-creation-collapse-dimensions))"
)


def loops_of(printed):
    """The maps, iterator types and operand types of the one generic that a tool printed without aliases."""
    (line,) = re.findall(r"linalg\.generic .*", printed)
    return re.findall(MAP, line), re.findall(r'"(parallel|reduction)"', line), re.findall(r"tensor<.*?>", line)


@pytest.fixture(scope="module")
def cases_of_2022():
    text = read(shared("collapse/iree-2022-12/collapse_linalg_generic_on_tensors.mlir"))
    before = [text[start:end] for start, end in chunk_spans(text)]
    after = [mlirtext.rewrite(chunk, "collapse", {"policy": "parallel"}).text for chunk in before]
    assert len(before) == 14
    return before, after


@pytest.mark.parametrize("number", range(14))
def test_the_parallel_policy_gives_the_loops_of_2022(cases_of_2022, number):
    before, after = (chunks[number] for chunks in cases_of_2022)
    checks = "\n".join(re.findall(r"CHECK: (.*)", before))
    code = re.sub(r"//.*", "", after)
    (generic,) = re.findall(r"linalg\.generic .*", checks)
    assert re.findall(r'"(parallel|reduction)"', code) == re.findall(r'"(parallel|reduction)"', generic)
    defined = dict(re.findall(rf"#\[\[(\$\w+):\.\+\]\] = +({MAP})", checks))
    if not defined:
        assert after == before
        return
    maps = re.findall(MAP, re.search(r"(?s)indexing_maps *= *\[(.*?)\]", code)[1])
    assert maps == [defined[name] for name in re.findall(r"#\[\[(\$\w+)\]\]", generic)]
    for type in re.findall(r"collapse_shape .* into (tensor<.*>)", checks):
        assert type in code
    for groups in re.findall(r"expand_shape \S+ \{\{\\\[\}\}(.*\]) :", checks):
        assert f"tensor.expand_shape %flat [{groups} output_shape" in code


def test_iree_accepts_the_cases_of_2022(cases_of_2022):
    assert verify("".join(cases_of_2022[1]), "iree-opt").count("tensor.expand_shape") >= 12


def reorders_a_reduction(op):
    """IREE merges such loops, and the rules do not."""
    pairs = [pair for each in op.operands for pair in pairwise(loop for (loop,) in each.results)]
    reduced = [loop for loop, kind in enumerate(op.iterators) if kind == "reduction"]
    return any({*pair} <= {*reduced} and pair not in pairwise(reduced) for pair in pairs)


def test_the_full_policy_gives_the_loops_of_iree_today():
    rng, texts = random.Random(1), []
    while len(texts) < 200:
        op, function = random_generic(rng, sizes=(2, 3, 4, 5), dynamic=0), Function(rng, "f")
        if not reorders_a_reduction(op):
            for operand in op.operands:
                function.parameter(operand)
            function.printed = function.add(op)
            texts.append(str(function))
    ours = [mlirtext.rewrite(text, "collapse").text for text in texts]
    mine = print_each("iree-opt", ours, "--mlir-print-local-scope")
    theirs = print_each("iree-opt", texts, "--mlir-print-local-scope", PIPELINE)
    for text, (_, printed), (_, expected) in zip(texts, mine, theirs, strict=True):
        assert loops_of(printed) == loops_of(expected), text
    assert 100 < sum(new != old for new, old in zip(ours, texts, strict=True)) < 200


def compiled(text, *flags):
    target = ["--iree-hal-target-device=local", "--iree-hal-local-target-device-backends=llvm-cpu"]
    status, output, errors = run("iree-compile", "-", *target, "--iree-llvmcpu-target-cpu=generic", *flags, text=text)
    assert status == 0, errors[:3000]
    return output


def test_iree_compiles_the_reshapes_that_llvm_22_needs():
    text = mlirtext.rewrite(read(ROOT / "golden/collapse/dynamic.mlir"), "collapse").text
    assert "tensor.reshape" in text
    assert compiled(text)


def test_one_op_of_iree_keeps_the_expansions_of_its_function():
    before = read(ROOT / "golden/collapse/dynamic.mlir")
    with_barrier = before.replace("  %zero =", "  %kept = util.optimization_barrier %n : index\n  %zero =")
    counts = [mlirtext.rewrite(text, "collapse").applied["expand-as-reshape"] for text in (before, with_barrier)]
    assert counts == [2, 1]
