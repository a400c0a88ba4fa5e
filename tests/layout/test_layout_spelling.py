"""Whatever compiler read the input reads the output, and no comment has a say in it."""

import llvm24
import pytest
from random_kernels import Kernel
from references import ROOT, read, texts_in
from test_layout_golden import accepted_by_22
from test_layout_references import EVERYTHING, GEMM

import mlirtext

LANES = "#xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>"
SLICE = "#xegpu.slice<#xegpu.layout<lane_layout = [1, 16, 1], lane_data = [1, 1, 1]>, dims = [0]>"
SQUARE = "vector<16x16xf16>"
PRODUCT = f"{SQUARE}, {SQUARE} -> vector<16x16xf32>"
# An op, and the oldest compiler that reads it.
OPS = {
    f"xegpu.dpas %v, %v {{layout_cd = {LANES}}} : {PRODUCT}": "22",
    f'"xegpu.dpas"(%v, %v) <{{layout_cd = {LANES}}}> : ({SQUARE}, {SQUARE}) -> vector<16x16xf32>': "22",
    f"xegpu.convert_layout %v <{{target_layout = {LANES}, input_layout = {LANES}}}> : {SQUARE}": "22",
    f"vector.insert_strided_slice %v, %v {{offsets = [0, 0], strides = [1, 1]}} : {SQUARE} into {SQUARE}": "22",
    '"t.note"() {text = "as in xegpu.dpas %a, %b <{}>"} : () -> i1': "22",
    f"xegpu.convert_layout %v <{{target_layout = {LANES}}}> : {SQUARE}": "24",
    f"xegpu.convert_layout %s <{{input_layout = {LANES}, target_layout = {LANES}}}> : f32": "24",
    f'"t.make"() : () -> !xegpu.tensor_desc<16x16xf32, {SLICE}>': "24",
    f"xegpu.truncf %v : {SQUARE} -> vector<16x16xf8E5M2>": "24",
    f"xegpu.dpas %v, %v <{{layout_cd = {LANES}}}> : {PRODUCT}": "head",
    f"xegpu.dpas %v, %v  // Note: {{\n <{{layout_cd = {LANES}}}> : {PRODUCT}": "head",
    f"vector.insert_strided_slice %v, %v offsets = [0, 0], strides = [1, 1] : {SQUARE} into {SQUARE}": "head",
}


def spelling_beside(line, **options):
    """Which compiler a product and a reduction are written for, in a chunk that also has this line."""
    other = f"gpu.func @other(%v: {SQUARE}, %s: f32, %row: vector<16xf32>) {{\n{line}\n"
    other += "%total = vector.reduction <add>, %row : vector<16xf32> into f32\ngpu.return\n}\n"
    text = mlirtext.rewrite(GEMM.removesuffix("}\n") + other + "}\n", "layout", options).text
    return "head" if "%acc <{layout_a" in text else "24" if "%total = xegpu.convert_layout" in text else "22"


@pytest.mark.parametrize(("op", "oldest"), OPS.items())
def test_the_ops_of_a_chunk_decide_and_its_comments_do_not(op, oldest):
    assert spelling_beside(f"%x = {op}") == oldest
    assert spelling_beside(f"%x = {op}", llvm=22) == ("head" if oldest == "head" else "22")
    assert spelling_beside(f"// %x = {op}".replace("\n", "\n//")) == "22"


def test_a_value_that_is_named_like_an_op_does_not_decide():
    assert spelling_beside(f"%xegpu.truncf = arith.negf %v : {SQUARE}") == "22"


@pytest.mark.parametrize("spelling", ["22", "24", "head"])
def test_the_option_decides_if_it_is_given(spelling):
    assert {spelling_beside(f"%x = {op}", spelling=spelling) for op in OPS} == {spelling}


def test_a_comment_does_not_make_a_kernel_one_for_xegpu():
    text = """// Unlike the xegpu.* version, this is for any GPU.
    gpu.module @m { gpu.func @k(%v: vector<32xf32>) {
      %r = vector.reduction <add>, %v : vector<32xf32> into f32
      gpu.return
    } }"""
    assert mlirtext.rewrite(text, "layout").text == text


def test_llvm_24_reads_the_products():
    texts = [GEMM, read(ROOT / "golden/layout/scaled.mlir").split("// -----")[0]]
    new = [mlirtext.rewrite(text, "layout", {"chip": "cri", "kind": "inst"}).text for text in texts]
    assert all("layout_a" in text for text in new)
    assert "parse" not in [status for status, _ in llvm24.propagate(new, "inst", "cri")]


@pytest.mark.parametrize("kind", ["lane", "inst", "subgroup"])
def test_llvm_22_reads_the_output_if_it_read_the_input(kind):
    files = [read(path) for path in sorted((ROOT / "golden/layout").glob("*.mlir")) if ".expected" not in path.name]
    texts = [chunk for text in (*files, *texts_in("layout").values()) for chunk in text.split("// -----")]
    texts += [Kernel(seed, EVERYTHING, scale=4 if kind == "subgroup" else 1, shares=0.3).text() for seed in range(40)]
    rules = mlirtext.load_rules("layout", {"chip": "cri", "kind": kind})
    changed = [(text, new) for text in texts if (new := mlirtext.rewrite(text, rules).text) != text]
    before, after = map(accepted_by_22, zip(*changed, strict=True))
    assert [new for (_, new), was, now in zip(changed, before, after, strict=True) if was and not now] == []
    assert sum(before) > 40


def test_a_conversion_that_llvm_22_rejects_is_left_with_a_warning():
    stores = [
        f"xegpu.store_matrix %v, %m[0, 0] <{{layout = {lanes}}}> : vector<16x1xf32>, !xegpu.mem_desc<16x16xf32>"
        for lanes in (LANES, LANES.replace("[1, 16]", "[16, 1]"))
    ]
    lines = ["gpu.func @k(%m: !xegpu.mem_desc<16x16xf32>) {", '%v = "t.make"() : () -> vector<16x1xf32>', *stores, "}"]
    left, converted = (
        mlirtext.rewrite("\n".join(lines), "layout", {"chip": "pvc", "spelling": each}) for each in ("auto", "24")
    )
    assert "convert_layout" in converted.text and not converted.diagnostics
    assert "convert_layout" not in left.text
    assert [(each.severity, each.line, "spelling=24" in each.message) for each in left.diagnostics] == [
        ("warning", 4, True)
    ]


@pytest.mark.parametrize("presets", [[SLICE], [LANES, SLICE]], ids=["type", "copy"])
def test_a_slice_stays_out_of_the_types_that_llvm_22_reads(presets):
    tile = "!xegpu.tensor_desc<16x16xf32>"
    lines = ["func.func @k(%m: memref<16x16xf32>) {", f"%t = xegpu.create_nd_tdesc %m : memref<16x16xf32> -> {tile}"]
    lines += [f"xegpu.prefetch_nd %t[0, 0] <{{layout = {each}}}> : {tile}" for each in presets]
    text = "\n".join([*lines, "return", "}"])
    left, typed = (mlirtext.rewrite(text, "layout", {"chip": "pvc", "spelling": each}) for each in ("auto", "24"))
    assert [(each.severity, "no slice in a type" in each.message) for each in left.diagnostics] == [("warning", True)]
    assert accepted_by_22([text, left.text, typed.text]) == [True, True, False]
