"""Old forms that are easy to miss, and text of other dialects that only looks old."""

import re

import pytest
from references import verify
from upgrading import GENERIC, complaints, function, printed, rules, upgraded

import mlirtext


@pytest.mark.parametrize(
    ("old", "map"),
    [
        ("memref<4x2xf32, offset: 4, strides: [2, 1]>", "(i, j) -> (i * 2 + j + 4)"),
        ("memref<4x2xvector<2xf32>,offset :0,strides :[8,2], 3>", "(i, j) -> (i * 8 + j * 2)"),
        ("memref<4x2xmemref<2xf32, offset: 1, strides: [3]>, offset: 7, strides: [1, 4]>", "(i, j) -> (i + j * 4 + 7)"),
    ],
)
def test_a_strided_memref_has_the_same_layout(old, map):
    """A cast verifies only between memrefs with the same offset and strides."""
    new = upgraded(f"!old = {old}\n", 22)
    shaped, _, layout = new.partition(" = ")[2].rpartition("strided")
    mapped = f"{shaped}affine_map<{map}>{layout.partition('>')[2]}"
    verify(new + function("%m: !old", f"%c = memref.cast %m : !old to {mapped}"))


@pytest.mark.parametrize(
    "foreign",
    [
        '"my.op"() {v = #my.view<offset: 4, strides: [2, 1]>} : () -> ()',
        "%0 = my.view @p offset: 4, strides: [2, 1] : memref<4xi32>",
        "my.use %0 : !my.memref<4xf32, offset: 4, strides: [1]>",
        "my.use %0 : memref<4x!my.view<f32, offset: 4, strides: [1]>>",
        "my.use %0 : memref<4xf32, #my.layout<offset: 4, strides: [1]>>",
    ],
)
def test_the_offsets_and_strides_of_other_dialects_stay(foreign):
    old, new = "memref<4xf32, offset: 4, strides: [1]>", "memref<4xf32, strided<[1], offset: 4>>"
    assert upgraded(f"{foreign}\nmy.use %0 : {old}\n", 22) == f"{foreign}\nmy.use %0 : {new}\n"


TRANSFERS = function(
    "%m: memref<?x?xf32>, %i: index, %x: f32",
    """%v = vector.transfer_read %m[%i, %i], %x : memref<?x?xf32>, vector<4x2xf32>
    vector.transfer_write %v, %m[%i, %i] {my.tag} : vector<4x2xf32>, memref<?x?xf32>""",
)


@pytest.mark.parametrize("llvm", [16, 19])
def test_a_generic_transfer_without_in_bounds_is_masked(llvm):
    """LLVM 17 printed what 19 does, less that property."""
    old = printed(llvm, [TRANSFERS], GENERIC)[0].replace("in_bounds = [false, false], ", "")
    assert "in_bounds" not in old
    assert verify(upgraded(old, 22)) == verify(TRANSFERS)


@pytest.mark.parametrize("llvm", [16, 19])
def test_a_generic_assumption_is_the_custom_one(llvm):
    custom = function("%m: memref<4xf32>", "memref.assume_alignment %m, 16 {my.tag} : memref<4xf32>")
    assert verify(upgraded(printed(llvm, [custom], GENERIC)[0], 22)) == verify(custom)


def test_a_copy_of_a_tensor_goes_from_its_first_operand_to_its_second():
    old = """func.func @f(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
      %r = bufferization.copy_tensor %a, %b : tensor<4xf32>
      return %r : tensor<4xf32>
    }"""
    (buffers,) = printed(22, [upgraded(old, 22)], "--one-shot-bufferize=bufferize-function-boundaries")
    assert "memref.copy %arg0, %arg1" in buffers


@pytest.mark.parametrize("type", ["coopmatrix<8x16xi32, Subgroup>", "jointmatrix<8x16xi32, RowMajor, Subgroup>"])
def test_a_removed_matrix_type_is_reported(type):
    old = f"func.func private @f(!spirv.ptr<!spirv.{type}, Function>)\n"
    assert [bool(printed(llvm, [old])[0]) for llvm in (16, 22)] == [True, False]
    result = mlirtext.rewrite(old, rules(22))
    assert (result.text, len(complaints(result))) == (old, 1)


SCATTERED = [
    """%v = xegpu.load %t, %k ENTRY : !t, !k -> !v
    xegpu.store %v, %t, %k ENTRY : !v, !t, !k""",
    """%v = "xegpu.load"(%t, %k) ENTRY : (!t, !k) -> !v
    "xegpu.store"(%v, %t, %k) ENTRY : (!v, !t, !k) -> ()""",
]


@pytest.mark.parametrize("lanes", [8, 16])
@pytest.mark.parametrize("entry", ["<{transpose}>", "{transpose}"])
@pytest.mark.parametrize("ops", SCATTERED, ids=["custom", "generic"])
def test_a_transposed_access_keeps_its_lanes_last(ops, entry, lanes):
    """LLVM 22 verifies that the lanes are first in what is loaded and stored, unless the vector is square."""
    aliases = f"""!t = !xegpu.tensor_desc<{lanes}x8xf32, #xegpu.scatter_tdesc_attr<chunk_size = 8>>
    !k = vector<{lanes}xi1>
    !v = vector<8x{lanes}xf32>
    """
    new = upgraded(
        aliases + function("%t: !t, %k: !k", ops.replace("ENTRY", entry) + '\n"my.use"(%v) : (!v) -> ()'), 22
    )
    steps = re.findall(r'(?:(%\d) = )?"?(xegpu.load|xegpu.store|vector.transpose|my.use)\W+(\w+)', verify(new))
    assert steps == [
        ("%0", "xegpu.load", "arg0"),
        ("%1", "vector.transpose", "0"),
        ("%2", "vector.transpose", "1"),
        ("", "xegpu.store", "2"),
        ("", "my.use", "1"),
    ]


def test_another_dialects_pointer_stays_inside_an_llvm_type():
    old = "!t = !llvm.struct<(!my.box<ptr<f32>, vec<4 x i8>, !llvm.ptr<f32>>, ptr<i8>)>"
    assert upgraded(old, 22) == "!t = !llvm.struct<(!my.box<ptr<f32>, vec<4 x i8>, !llvm.ptr>, ptr)>"


@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        (16, "vector.print %v {a} : vector<16xf32>", "vector.print %v : vector<16xf32> {a}"),
        (16, "llvm.func @k() attributes {nvvm.maxntid = [128 : i32]}", "nvvm.maxntid = array<i32: 128>"),
        (16, "llvm.func @k() attributes {nvvm.reqntid = [8, 4, 1]}", "nvvm.reqntid = array<i32: 8, 4, 1>"),
        (19, "%r = vector.insert %s, %v[3] : vector<f32> into vector<16xf32>", "%r = vector.insert %scalar, %v[3]"),
        (
            19,
            '%t = "a.b"() : () -> !xegpu.tensor_desc<16xf32>\n'
            "xegpu.atomic_rmw addf %t, %m, %v : <16xf32>, vector<16xi1>, vector<16xf32> -> vector<16xf32>",
            "%v : !xegpu.tensor_desc<16xf32>,",
        ),
    ],
)
def test_a_rare_spelling_is_upgraded(source, old, new):
    text = old if "@" in old else function("%v: vector<16xf32>, %m: vector<16xi1>, %s: vector<f32>", old)
    assert printed(source, [text]) != [""]
    assert new in upgraded(text, 22)
    assert printed(22, [upgraded(text, 22)]) != [""]


def test_only_the_index_of_a_member_becomes_a_literal():
    pointer = '!llvm.ptr<struct<"s", packed (i8, array<4 x f32>)>>'
    body = f"""%one = llvm.mlir.constant(1 : i32) : i32
    %q = llvm.getelementptr %p[%i, %one, %one] : ({pointer}, i64, i32, i32) -> !llvm.ptr<f32>"""
    new = upgraded(function(f"%p: {pointer}, %i: i64", body), 22)
    assert "%p[%i, 1, %one] : (!llvm.ptr, i64, i32)" in new
    verify(new)


@pytest.mark.parametrize(
    ("places", "wanted"), [(['"a"'], '"a"'), (['"a"', '"b"'], 'fused["a", "b"]'), (["#a", "#b"], "#a")]
)
def test_a_reduction_keeps_its_location(places, wanted):
    reduction = "scf.reduce(%x) : f32 {\n^bb0(%l: f32, %r: f32):\nscf.reduce.return %l : f32\n}"
    body = "".join(f"{reduction} loc({place})\n" for place in places) + '"a.b"() : () -> ()'
    values, types = (", ".join([word] * len(places)) for word in ("%x", "f32"))
    loop = f"scf.parallel (%j) = (%i) to (%i) step (%i) init ({values}) -> ({types}) {{\n{body}\n}}"
    new = upgraded(function("%i: index, %x: f32", loop) + '#a = loc("a")\n#b = loc("b")\n', 22)
    assert f"}} loc({wanted})" in new
    assert printed(22, [new]) != [""]
