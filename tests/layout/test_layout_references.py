"""Random kernels get the layouts that LLVM's own passes give them."""

import llvm24
import pytest
from layout_reading import by_op
from random_kernels import Kernel
from references import print_each, run, verify

import mlirtext

SEEDS = range(40)
CHAINS = ["elementwise", "extend", "broadcast", "unit_cast", "gather", "dpas", "loop", "branch"]
STRAIGHT = ["elementwise", "extend", "transpose", "dpas"]


def llvm22(kernels, kind):
    flags = ["-xevm-attach-target=chip=pvc", f"-xegpu-propagate-layout=layout-kind={kind}"]
    return [printed for _, printed in print_each("mlir-opt-22", kernels, *flags)]


def compare(kernels, expected, at_least, **options):
    rules = mlirtext.load_rules("layout", {"chip": "pvc", **options})
    compared = 0
    for kernel, reference in zip(kernels, expected, strict=True):
        result = mlirtext.rewrite(kernel, rules)
        assert mlirtext.rewrite(result.text, rules).text == result.text
        if reference.strip():
            assert by_op(result.text) == by_op(reference), result.text
            compared += 1
    assert compared >= at_least


# What is left out here is what docs/layout.md lists as newer than the reference, or as its faults.
@pytest.mark.parametrize(
    ("kind", "features", "shares"),
    [
        ("lane", [*CHAINS, "transpose", "merge"], 0),
        ("lane", ["bitcast", "interleave", "elementwise"], 0),
        ("lane", ["elementwise", "extend", "transpose"], 0.5),
        ("inst", [*CHAINS, "merge"], 0),
        ("subgroup", [*CHAINS, "transpose", "merge", "bitcast", "interleave"], 0),
    ],
)
def test_llvm_24(kind, features, shares):
    scale = 4 if kind == "subgroup" else 1
    kernels = [Kernel(seed, features, scale=scale, shares=shares, constants=False).text() for seed in SEEDS]
    compare(kernels, [text for _, text in llvm24.propagate(kernels, kind)], 30, kind=kind)


@pytest.mark.parametrize(
    ("kind", "features", "shares"),
    [
        ("lane", [*CHAINS, "transpose", "reduce", "interleave"], 0),
        ("lane", ["bitcast", "merge", "broadcast", "elementwise"], 0),
        ("lane", STRAIGHT, 0.5),
        ("inst", [*CHAINS, "transpose", "reduce", "interleave"], 0),
        ("inst", STRAIGHT, 0.5),
    ],
)
def test_llvm_22(kind, features, shares):
    kernels = [Kernel(seed, features, shares=shares).text() for seed in SEEDS]
    compare(kernels, llvm22(kernels, kind), 30, kind=kind, llvm=22)


EVERYTHING = [*CHAINS, "transpose", "merge", "bitcast", "interleave", "reduce"]


@pytest.mark.parametrize("kind", ["lane", "inst", "subgroup"])
@pytest.mark.parametrize("options", [{}, {"conflicts": "keep"}, {"llvm": 22}], ids=str)
def test_a_second_run_changes_nothing(kind, options):
    rules = mlirtext.load_rules("layout", {"chip": "pvc", "kind": kind, **options})
    for seed in range(60):
        kernel = Kernel(seed, EVERYTHING, scale=4 if kind == "subgroup" else 1, shares=0.3).text()
        result = mlirtext.rewrite(kernel, rules)
        assert not result.failed, result.diagnostics
        assert mlirtext.rewrite(result.text, rules).text == result.text, seed


@pytest.mark.parametrize("options", [{"llvm": 22}, {}], ids=str)
def test_the_generic_form_gets_the_same_layouts(options):
    kernels = [Kernel(seed, EVERYTHING, shares=0.2).text() for seed in range(30)]
    rules = mlirtext.load_rules("layout", {"chip": "pvc", **options})
    for kernel, (_, generic) in zip(
        kernels, print_each("mlir-opt-22", kernels, "--mlir-print-op-generic"), strict=True
    ):
        custom, annotated = (mlirtext.rewrite(text, rules).text for text in (kernel, generic))
        keyed = [
            [(name, [each for each in layouts if each[0][0].isalpha()]) for name, layouts in by_op(text)]
            for text in (custom, annotated)
        ]
        assert keyed[0] == keyed[1]
        if options:
            assert by_op(verify(annotated)) == by_op(verify(custom))


GEMM = """gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @gemm(%a: memref<64x64xf16>, %b: memref<64x64xf16>, %c: memref<64x64xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c32 = arith.constant 32 : index
    %c64 = arith.constant 64 : index
    %ta = xegpu.create_nd_tdesc %a : memref<64x64xf16> -> !xegpu.tensor_desc<16x32xf16>
    %tb = xegpu.create_nd_tdesc %b : memref<64x64xf16> -> !xegpu.tensor_desc<32x32xf16>
    %tc = xegpu.create_nd_tdesc %c : memref<64x64xf32> -> !xegpu.tensor_desc<16x32xf32>
    %zero = arith.constant dense<0.0> : vector<16x32xf32>
    %sum = scf.for %k = %c0 to %c64 step %c32 iter_args(%acc = %zero) -> (vector<16x32xf32>) {
      %va = xegpu.load_nd %ta[%c0, %k] : !xegpu.tensor_desc<16x32xf16> -> vector<16x32xf16>
      %vb = xegpu.load_nd %tb[%k, %c0] : !xegpu.tensor_desc<32x32xf16> -> vector<32x32xf16>
      %next = xegpu.dpas %va, %vb, %acc : vector<16x32xf16>, vector<32x32xf16>, vector<16x32xf32> -> vector<16x32xf32>
      scf.yield %next : vector<16x32xf32>
    }
    xegpu.store_nd %sum, %tc[%c0, %c0] : vector<16x32xf32>, !xegpu.tensor_desc<16x32xf32>
    gpu.return
  }
}
"""


def test_the_pipeline_with_the_released_compiler():
    def opt(text, *flags):
        status, output, errors = run("mlir-opt-22", *flags, text=text)
        assert status == 0, errors
        return output

    def ours(text, kind):
        result = mlirtext.rewrite(text, "layout", {"llvm": 22, "kind": kind})
        assert not result.diagnostics
        return result.text

    blocked = opt(ours(GEMM, "inst"), "-xegpu-blocking", "-canonicalize", "-cse")
    distributed = opt(ours(blocked, "lane"), "-xegpu-subgroup-distribute")
    passes = ["-xegpu-propagate-layout=layout-kind=inst", "-xegpu-blocking", "-canonicalize", "-cse"]
    assert distributed == opt(GEMM, *passes, "-xegpu-propagate-layout=layout-kind=lane", "-xegpu-subgroup-distribute")
    assert "vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>" in distributed
