"""Ops that two releases read differently keep their meaning: by their own text, by `from`, or by a report."""

from itertools import product

import pytest
from upgrading import GENERIC, INLINE, complaints, function, loop_nests, printed, rules, upgraded

import mlirtext

FLOAT_KINDS = ["addf", "assign", "maximumf", "maxnumf", "minimumf", "minnumf", "mulf"]
INTEGER_KINDS = ["addi", "andi", "assign", "maxs", "maxu", "mins", "minu", "muli", "ori", "xori"]
KINDS = [*product(FLOAT_KINDS, ["f32", "bf16"]), *product(INTEGER_KINDS, ["i32"])]
# LLVM 16 has other names for two kinds.
IN_16 = {"maximumf": "maxf", "minimumf": "minf"}


def atomic(kind, type):
    op = f"%r = memref.atomic_rmw {kind} %v, %m[%i, %i] {{my.tag}} : ({type}, memref<4x?x{type}>) -> {type}"
    return function(f"%v: {type}, %m: memref<4x?x{type}>, %i: index", op)


def xegpu_atomic(kind, type):
    descriptor, vector = f"!xegpu.tensor_desc<8x{type}>", f"vector<8x{type}>"
    op = f"%r = xegpu.atomic_rmw {kind} %t, %k, %v : {descriptor}, vector<8xi1>, {vector} -> {vector}"
    return function(f"%t: {descriptor}, %k: vector<8xi1>, %v: {vector}", op)


def parallel(kind, type):
    return function(
        f"%v: {type}, %x: f32, %n: index, %k: index",
        f"""%r:2 = affine.parallel (%i, %j) = (max(%n floordiv 2, 1), %k) to (8, min(symbol(%n), %k + symbol(%k)))
            step (1, 2) reduce ("addf", "{kind}") -> (f32, {type}) {{
          "test.use"(%j, %i) : (index, index) -> ()
          affine.yield %x, %v : f32, {type}
        }} {{my.tag}}""",
    )


def generic_and_meaning(llvm, program, *flags):
    """What a release prints in the generic form for each kind that it has, and what LLVM 22 prints for that kind."""
    spelt = [program(IN_16.get(kind, kind) if llvm == 16 else kind, type) for kind, type in KINDS]
    meanings = printed(22, [program(*each) for each in KINDS], INLINE)
    pairs = [pair for pair in zip(printed(llvm, spelt, GENERIC, *flags), meanings, strict=True) if all(pair)]
    assert len(pairs) >= 12
    return pairs


PRINTERS = [(llvm, each) for llvm in (16, 19, 22) for each in (atomic, parallel, xegpu_atomic)]
PRINTERS.remove((16, xegpu_atomic))


@pytest.mark.parametrize("flags", [(), ("--mlir-print-debuginfo",)], ids=["plain", "locations"])
@pytest.mark.parametrize(("llvm", "program"), PRINTERS)
def test_a_kind_keeps_its_name(llvm, program, flags):
    old, meanings = zip(*generic_and_meaning(llvm, program, *flags), strict=True)
    new = [upgraded(text, 22, llvm) for text in old]
    assert printed(22, new, INLINE) == list(meanings)
    if llvm == 22:
        assert new == list(old)
    else:
        assert [upgraded(text, 22) for text in new] == new


@pytest.mark.parametrize(("llvm", "program"), PRINTERS)
def test_without_from_a_kind_keeps_its_name_or_is_reported(llvm, program):
    old, meanings = zip(*generic_and_meaning(llvm, program), strict=True)
    results = [mlirtext.rewrite(text, rules(22)) for text in old]
    outputs = printed(22, [result.text for result in results], INLINE)
    for result, output, meaning in zip(results, outputs, meanings, strict=True):
        assert ["from=" in each for each in complaints(result)] == [True] or output == meaning
    assert 2 < sum(not complaints(result) for result in results) < len(results)


def test_kinds_keep_their_numbers_before_llvm_22():
    old = printed(19, [atomic("assign", "i32")], GENERIC)[0]
    assert upgraded(old, 21, 19) == upgraded(old, 21) == old


def test_an_old_kind_that_cannot_be_rewritten_is_reported():
    old = printed(19, [parallel("mulf", "f32")], GENERIC)[0].replace("dense<[2, 1]>", 'dense<"0x0200000001000000">')
    assert printed(19, [old]) != [""]
    result = mlirtext.rewrite(old, rules(22, 19))
    assert result.text == old
    assert ["custom form" in each for each in complaints(result)] == [True]


def convolution(groups, first, second, filters):
    types = [f"memref<1x{groups}x4x5x5xf32>", f"memref<{first}x{second}x4x2x2xf32>"]
    output = f"memref<1x{groups}x{filters}x4x4xf32>"
    op = f"linalg.conv_2d_ngchw_fgchw ins(%x, %k : {', '.join(types)}) outs(%y : {output})"
    return function(f"%x: {types[0]}, %k: {types[1]}, %y: {output}", op)


def convolutions(llvm):
    """The static ones that the release accepts, and those with some extents hidden, which its verifier passes over."""
    static = list(product([2, 3], repeat=4))
    outputs = printed(llvm, [convolution(*extents) for extents in static])
    valid = [extents for extents, output in zip(static, outputs, strict=True) if output]
    return sorted({convolution(*hidden) for extents in valid for hidden in product(*([each, "?"] for each in extents))})


@pytest.mark.parametrize("llvm", [16, 19, 22])
def test_a_grouped_convolution_keeps_its_loops(llvm):
    old = convolutions(llvm)
    assert len(old) > 20
    generic = printed(llvm, old, GENERIC)
    assert loop_nests(22, [upgraded(text, 22, llvm) for text in old]) == loop_nests(llvm, old)
    # Printing the custom form drops the indexing maps that the generic form carries.
    assert loop_nests(22, printed(22, [upgraded(text, 22) for text in generic])) == loop_nests(llvm, old)


def test_only_a_convolution_that_both_releases_accept_needs_from():
    before, after = convolutions(16), convolutions(22)
    for text in {*before, *after}:
        if text in before and text in after:
            result = mlirtext.rewrite(text, rules(22))
            assert (result.text, ["from=" in each for each in complaints(result)]) == (text, [True])
        else:
            wanted = text if text in after else text.replace("fgchw", "gfchw")
            assert [upgraded(text, 22, source) for source in (None, 16, 22)] == [wanted] * 3


def test_one_group_of_one_filter_needs_nothing():
    assert upgraded(convolution("?", 1, 1, "?"), 22) == convolution("?", 1, 1, "?")


def test_a_directive_is_reported_where_a_convolution_changes():
    directive = "// CHECK: linalg.conv_2d_ngchw_fgchw\n"
    result = mlirtext.rewrite(directive + convolution(2, 2, 3, 3), rules(22))
    assert [each.line for each in result.diagnostics] == [1]
    assert upgraded(directive + convolution(2, 3, 2, 3), 22).startswith(directive)
