"""Each reason to decline, as one edit to an op that does collapse."""

import pytest

import mlirtext

COPY = """\
func.func @f(%a: tensor<2x3xf32>, %o: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(m, n) -> (m, n)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%a : tensor<2x3xf32>) outs(%o : tensor<2x3xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}
"""
INDEX = {"linalg.yield": "%j = linalg.index 1 : index\n    linalg.yield"}
REDUCE = {
    '"parallel"': '"reduction"',
    "-> (m, n)": "-> ()",
    "%o : tensor<2x3x": "%o : tensor<",
    "%o: tensor<2x3x": "%o: tensor<",
    "%r : tensor<2x3x": "%r : tensor<",
    "> tensor<2x3x": "> tensor<",
}


def memrefs(rest=""):
    return {"%r = ": "", "} -> tensor<2x3xf32>": "}", "tensor<2x3xf32>": f"memref<2x3xf32{rest}>"}


def attribute(entry):
    return {"    iterator_types": f"    {entry}, iterator_types"}


def rewrite(edits, policy="full"):
    text = COPY
    for old, new in edits.items():
        assert old in text
        text = text.replace(old, new)
    return text, mlirtext.rewrite(text, "collapse", {"policy": policy}, explain=True)


def assert_declines(edits, reason, policy="full"):
    text, result = rewrite(edits, policy)
    assert (result.text, result.failed) == (text, False)
    (note,) = [each for each in result.diagnostics if "collapse-generic" in each.message]
    assert note.message.startswith("`collapse-generic` declined: ")
    assert reason in note.message


DECLINES = {
    "encoding": ({"xf32>": "xf32, #my.encoding>"}, "has an encoding"),
    "quantized per axis": ({"xf32>": "x!quant.uniform<i8:f32:1, {1.0, 2.0, 3.0}>>"}, "quantized along a dimension"),
    "overflow": ({"2x3x": f"{2**32}x{2**31}x"}, "more than 2^63 - 1"),
    "overflow of the static part": (
        {"%a : tensor<2x3x": f"%a : tensor<?x{2**32}x", "2x3x": f"{2**32}x?x"},
        "more than 2^63 - 1",
    ),
    "padded": (memrefs(", strided<[4, 1]>"), "not provably contiguous"),
    "dynamic stride": (memrefs(", strided<[?, 1]>"), "not provably contiguous"),
    "affine layout": (memrefs(", affine_map<(i, j) -> (j, i)>"), "no strides to compare"),
    "layout of a dialect": (memrefs(", #my.tiled<8>"), "may be a layout"),
    "layout before a memory space": (memrefs(", #my.tiled<8>, 1"), "no strides to compare"),
    "undefined alias": (memrefs(", #space"), "may be a layout"),
    "lowering_config": (attribute("lowering_config = #my.config<[2, 3]>"), "`lowering_config` may describe"),
    "library_call": (attribute('library_call = "copy2d"'), "`library_call` may describe"),
    "unit attribute": (attribute("unrolled"), "`unrolled` may describe"),
    "attrs clause": ({") {\n  ^": ") attrs = {my.tile = 2} {\n  ^"}, "`my.tile` may describe"),
    "reduction order": ({**REDUCE, "-> (i, j)": "-> (j, i)"}, "order of a reduction"),
    "iterator types": ({'"parallel"]': '"reduction"]'}, "different iterator types"),
    "transpose": ({"-> (i, j)": "-> (j, i)"}, "no two of its loops are adjacent"),
    "compound result": ({"-> (i, j)": "-> (i, j + i)"}, "no two of its loops are adjacent"),
    "zero beside dynamic": ({"2x3x": "0x?x"}, "would merge with a dynamic one"),
    "division by zero": ({**INDEX, "2x3x": "2x0x"}, "divided by an extent of 0"),
    "unnamed results": ({"%r = ": "", "return %r": "return %o"}, "results have no names"),
    "unnamed index": ({"linalg.yield": "linalg.index 1 : index\n    linalg.yield"}, "form that the rule does not know"),
    "exempt index": ({**INDEX, "%j =": "// mlirtext: skip\n    %j ="}, "exempts"),
    "affine operand": (
        {"linalg.yield": "affine.store %x, %m[%j] : memref<9xf32>\n    linalg.yield", "2x3x": "2x?x"}
        | {"affine.store": "%j = linalg.index 1 : index\n    affine.store"},
        "an affine op in its body",
    ),
    "pattern": (
        {"  %r =": "  transform.iree.match.cast_compatible_dag_from_root %h {\n  %r =", "  return": "  }\n  return"},
        "a transform script",
    ),
    "transform script": ({"func.func": "transform.named_sequence @main() {}\nfunc.func"}, "a transform script"),
    "old release": ({"  return": "  %e = tensor.expand_shape %a [[0], [1, 2]] : !a into !b\n  return"}, "upgrade it"),
    "old release, generic": (
        {"  return": '  %e = "tensor.expand_shape"(%a) {reassociation = [[0], [1, 2]]} : (!a) -> !b\n  return'},
        "upgrade it",
    ),
    "workgroups": ({"  %r =": "  flow.dispatch.workgroups() = () {\n  %r =", "  return": "  }\n  return"}, "are fixed"),
    "an unknown user": ({"  return": "  my.use %r\n  return"}, "`my.use` keeps these dimensions apart"),
}

MALFORMED = {
    "symbols": ({"(i, j) ->": "(i, j)[s] ->"}, "no symbols"),
    "too few iterators": ({'"parallel", ': ""}, "one dimension for each loop"),
    "no maps": ({"affine_map<(i, j) -> (i, j)>, affine_map<(m, n) -> (m, n)>": ""}, "one dimension for each loop"),
    "not a map": ({"affine_map<(i, j) -> (i, j)>": "#undefined"}, "is not an affine map"),
    "too few maps": ({"affine_map<(i, j) -> (i, j)>, ": ""}, "one map for each operand"),
    "too few values": ({"ins(%a :": "ins(%a, %a :"}, "do not pair up"),
    "rank": ({"%a : tensor<2x3x": "%a : tensor<2x3x4x"}, "is not that of its map"),
    "unranked": ({"%a : tensor<2x3x": "%a : tensor<*x"}, "is not that of its map"),
    "vector": ({"%a : tensor": "%a : vector"}, "not a tensor or a memref"),
    "undefined type": ({"%a : tensor<2x3xf32>": "%a : !undefined"}, "not a tensor or a memref"),
    "extents": ({"%a : tensor<2x3x": "%a : tensor<3x2x"}, "disagree on the extent"),
    "result type": ({"} -> tensor<2x3x": "} -> tensor<?x3x"}, "do not have the types of its outputs"),
    "memref result": ({"tensor<": "memref<"}, "output is not a tensor"),
    "index of no loop": ({**INDEX, "index 1": "index 2"}, "no loop 2"),
}

ONLY_IN_FULL = {
    "dynamic": ({"2x3x": "?x3x"}, "memrefs or dynamic shapes"),
    "memref": (memrefs(), "memrefs or dynamic shapes"),
    "index": (INDEX, "ops with linalg.index"),
    "reduction": ({'"parallel"': '"reduction"'}, "merges no reduction loops"),
    "scalar": (
        {"-> (i, j)": "-> ()", "%a : tensor<2x3xf32>": "%a : f32", "%a: tensor<2x3xf32>": "%a: f32"},
        "no two of its loops are adjacent",
    ),
    "constant": (
        {"-> (i, j)": "-> (0, i, j)", "%a : tensor<": "%a : tensor<1x", "%a: tensor<": "%a: tensor<1x"},
        "not projected permutations",
    ),
}

NEAR_MISSES = {
    "unedited": {},
    "a comment on transform scripts": {"func.func": "// transform.named_sequence\nfunc.func"},
    "doc": attribute('doc = "copy"'),
    "largest extent": {"2x3x": f"7x{(2**63 - 1) // 7}x"},
    "contiguous": memrefs(", strided<[3, 1], offset: ?>"),
    "memory space": memrefs(", #gpu.address_space<workgroup>"),
    "reduction in order": REDUCE,
    "zero": {"2x3x": "0x3x", **INDEX},
    "spaces in the result type": {"} -> tensor<2x3xf32>": "} -> ( tensor<2 x 3 x f32> )"},
    "static affine operand": {**INDEX, "linalg.yield %x": "affine.store %x, %m[%j] : memref<9xf32>\n linalg.yield %x"},
}


@pytest.mark.parametrize("name", [*DECLINES, *MALFORMED])
def test_declines(name):
    assert_declines(*(DECLINES | MALFORMED)[name])


@pytest.mark.parametrize("name", ONLY_IN_FULL)
def test_only_the_parallel_policy_declines(name):
    assert_declines(*ONLY_IN_FULL[name], policy="parallel")
    assert rewrite(ONLY_IN_FULL[name][0])[1].applied["collapse-generic"] == 1


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_collapses(name):
    assert rewrite(NEAR_MISSES[name])[1].applied["collapse-generic"] == 1
