"""A rename changes tokens, and a shape is glued to its element type."""

import subprocess

import pytest
from references import tool
from rewriting import rewritten

# `T` marks each place that holds the type. Any `f16` that is spelled out must stay.
PLACES = [
    "tensor<4xT>", "tensor<?xT>", "vector<[4]xT>", "vector<2x[4]x8xT>", "tensor<*xT>", "memref<4xvector<2xT>>",
    "tensor<0xT>", "tensor<0x0xT>", "tensor<4x0xT, #enc>", "tensor<4 xT, 1>", "tensor<4 x T>", "tensor<4x 8xT>",
    "complex<T>", "(T)->T", "!my.tile<8x16xT>", "!my.tile<0xT>", "!my.ref<readonly:4xT>", "!my.ref<readonly:0xT>",
    "tensor<4xbf16>", "tensor<4xf160>", "tensor<4x!f16>", "!my.f16", "#f16", "boxf16", "a4xf16", "x4xf16",
    "%xf16", "%f16", "%c4xf16", "%4xf16", "%a-f16", "%a-4xf16", "@max_f16", "@max_4xf16", '@"4xf16"', "^bb4xf16",
    "0xf16 : i32", "-0xf16 : i32", "dense<0xf16> : tensor<4xT>", "dense<[1, 0xf16]>", "array<i32: 0xf16>",
    '{a = "f16", b = T}', '{a = "x \\" tensor<4xf16>", b = T}', '{f16 = 1.0 : T}', ': T loc("f16/4xf16.py":1:2)',
]  # fmt: skip
IN_DIRECTIVES = [
    "tensor<{{.*}}xT>", "tensor<{{.*}}T>", "tensor<[[N]]xT>", "tensor<[[N:[0-9]+]]x4xT>", "tensor<1{{[0-9]{2}}}xT>",
    "memref<{{[0-9]+}}x{{.*}}xT, 3>", "vector<{{\\[}}4]xT>", "{{.*}}xT>", "%{{.*}}xT>", "xT>", "tensor<{{.*xT}}>",
    "tensor<{{[0-9]+xT}}>", "[[A:tensor<4xT>]]", '"{{[^"]*}}" : T, "f16"', 'a 5" T',
    "@max_{{.*}}xf16(", "@max{{.*}}f16(", "%c{{.*}}xf16,", "%[[A_4xf16]]", "--convert-f16",
]  # fmt: skip


@pytest.mark.parametrize(
    "line", [f"my.op {each}" for each in PLACES] + [f"// CHECK: {each}" for each in PLACES + IN_DIRECTIVES]
)
def test_a_builtin_type(line):
    assert rewritten("rename f16 -> f32", line.replace("T", "f16") + "\n") == line.replace("T", "f32") + "\n"


@pytest.mark.parametrize(
    ("rename", "before", "after"),
    [
        ("i1 -> i8", "tensor<4xi1>, i16, 4xi16, ui1, 4xsi1", "tensor<4xi8>, i16, 4xi16, ui1, 4xsi1"),
        ("i8 -> i4", "4xi8, 0xi8", "4xi4, 0xi4"),
        ("!my.t -> !my.u", "tensor<4x!my.t>", "tensor<4x!my.u>"),
        ("my.t -> my.u", "tensor<4x!my.t>", "tensor<4x!my.u>"),
        ("vector -> tensor", "memref<4xvector<2xf16>>", "memref<4xtensor<2xf16>>"),
        ("f8E4* -> f8E5*", 'tensor<4xf8E4M3>, "f8E4M3"', 'tensor<4xf8E5M3>, "f8E4M3"'),
        ("index -> i64", "{index = 0 : index} : memref<?xindex>", "{index = 0 : i64} : memref<?xi64>"),
        ("index -> position", "{index = 0}", "{position = 0}"),
        ("size -> extent", '{size = 1, "size" = 2, maxsize} %a-size', '{extent = 1, "extent" = 2, maxsize} %a-size'),
    ],
)
def test_other_names(rename, before, after):
    assert rewritten(f"rename {rename}", f"my.op {before}\n") == f"my.op {after}\n"


def test_mlir_reads_the_result_as_the_same_program_with_another_type():
    program = """
func.func @max_4xf16(%c4xf16: tensor<0xT>, %xf16: memref<?xvector<[4]xT>>, %a-f16: tensor<*xT>) -> (i32, T) {
  %i = arith.constant 0xf16 : index
  %n = arith.constant {note = "4xf16", f16 = dense<0xf16> : tensor<2xi32>} 0xf16 : i32
  %r = tensor.extract %c4xf16[%i] : tensor<0 xT>
  return %n, %r : i32, T
}
"""

    def printed(text):
        return subprocess.run([tool("mlir-opt-22")], input=text, text=True, capture_output=True, check=True).stdout

    assert printed(rewritten("rename f16 -> bf16", program.replace("T", "f16"))) == printed(
        program.replace("T", "bf16")
    )
