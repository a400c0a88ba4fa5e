"""A function that is already distributed to lanes takes no layouts."""

import pytest
from references import run, verify
from test_layout_references import GEMM

import mlirtext

TILE, SCATTERED = (
    "!xegpu.tensor_desc<8x16xf16>",
    "!xegpu.tensor_desc<16x8xf16, #xegpu.scatter_tdesc_attr<chunk_size = 8>>",
)
SHARE, SHARED = "vector<8xf16>", "!xegpu.mem_desc<32x32xf16, #xegpu.mem_layout<block = [16, 16]>>"
ARGUMENTS = f"""%t: {TILE}, %row: !xegpu.tensor_desc<16xf16>, %s: {SCATTERED}, %m: memref<256xf16>, %slm: {SHARED},
  %v: {SHARE}, %b: vector<16xf16>, %i: index, %p: i1, %is: vector<1xindex>, %ps: vector<1xi1>, %all: vector<16xi1>"""
OPS = [
    f"%r = xegpu.load_nd %t[0, 0] : {TILE} -> {SHARE}",
    "%r = xegpu.load_nd %row[0] : !xegpu.tensor_desc<16xf16> -> vector<1xf16>",
    f"xegpu.store_nd %v, %t[0, 0] : {SHARE}, {TILE}",
    f"%r = xegpu.dpas %v, %b : {SHARE}, vector<16xf16> -> vector<8xf32>",
    f"%r = xegpu.load %s, %all : {SCATTERED}, vector<16xi1> -> {SHARE}",
    f"xegpu.store %v, %s, %all : {SHARE}, {SCATTERED}, vector<16xi1>",
    f"%r = xegpu.load %m[%i], %p <{{chunk_size = 8}}> : memref<256xf16>, index, i1 -> {SHARE}",
    f"xegpu.store %v, %m[%is], %ps <{{chunk_size = 8}}> : {SHARE}, memref<256xf16>, vector<1xindex>, vector<1xi1>",
    f"%r = xegpu.load_matrix %slm[0, 0] {{subgroup_block_io}} : {SHARED} -> {SHARE}",
    f"xegpu.store_matrix %v, %slm[0, 0] {{subgroup_block_io}} : {SHARE}, {SHARED}",
]


def assert_left(text, **options):
    result = mlirtext.rewrite(text, "layout", {"chip": "pvc", **options})
    assert result.text == text
    assert ["already distributed" in each.message for each in result.diagnostics] == [True]


@pytest.mark.parametrize("op", OPS)
def test_one_op_on_a_lanes_share_keeps_layouts_out_of_its_function(op):
    prefetch = f"xegpu.prefetch_nd %t[0, 0] : {TILE}"
    text = f"func.func @k({ARGUMENTS}) {{\n{prefetch}\n{op}\n{prefetch}\nreturn\n}}\n"
    for llvm in (22, 24):
        assert_left(text, llvm=llvm)
    status, generic, errors = run("mlir-opt-22", "--mlir-print-op-generic", text=text)
    assert status == 0, errors
    assert_left(generic)


def distributed_gemm():
    passes = ["-xegpu-propagate-layout=layout-kind=inst", "-xegpu-blocking", "-canonicalize", "-cse"]
    passes += ["-xegpu-propagate-layout=layout-kind=lane", "-xegpu-subgroup-distribute"]
    status, output, errors = run("mlir-opt-22", *passes, text=GEMM)
    assert status == 0, errors
    return output


@pytest.mark.parametrize("kind", ["lane", "inst", "subgroup"])
def test_what_the_compiler_has_distributed_stays(kind):
    assert_left(distributed_gemm(), kind=kind)


def test_the_other_functions_are_laid_out():
    done = distributed_gemm()
    result = mlirtext.rewrite(done + GEMM, "layout")
    assert result.text == done + mlirtext.rewrite(GEMM, "layout").text
    assert "layout_cd" in verify(result.text)


def test_a_whole_tile_of_one_dim_is_no_share():
    lines = ["%r = xegpu.load_nd %row[0] : !xegpu.tensor_desc<16xf16> -> vector<16xf16>"]
    lines += [f"xegpu.store_matrix %r, %slm[0, 0] : vector<16xf16>, {SHARED}", "return", "}"]
    result = mlirtext.rewrite("\n".join([f"func.func @k({ARGUMENTS}) {{", *lines]), "layout", {"chip": "pvc"})
    assert not result.diagnostics
    assert "lane_layout = [16]" in verify(result.text)
