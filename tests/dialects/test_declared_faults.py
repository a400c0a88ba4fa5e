"""What `check` reports from declarations, the compiler rejects too."""

import random
import re

import pytest
from references import print_each, texts_in, verify
from rewriting import load

from mlirtext.check.checking import check_text
from mlirtext.syntax.document import chunk_spans


def messages(text, declared="", **options):
    return [each.message for each in check_text(text, load(declared), **options).faults]


def passed_as(defined, used):
    return f'!alias = {defined}\nfunc.func @f(%a: !alias) {{\n"a.b"(%a) : ({used}) -> ()\nreturn\n}}'


SAME = [
    ("memref<4xf32>", "memref<4 x f32, affine_map<(i) -> (i)>, 0>"),
    ("memref<4xf32>", "memref<4xf32, affine_map<(i) -> (i + 0)>>"),
    ("memref<4xf32, 1>", "memref<4xf32, 1 : i64>"),
    ("memref<4xf32, 0 : i8>", "memref<4xf32, 0x0 : index>"),
    ("memref<4xf32, strided<[1]>>", "memref<4xf32, strided<[1], offset:0>>"),
    ("memref<4xf32, strided<[16]>>", "memref<4xf32, strided<[0x10]>>"),
    ("tensor<4xf32, {a = 1, b = 2}>", "tensor<4xf32, {b = 2, a = 1}>"),
    ("tensor<04xi8>", "tensor<4xi08>"),
    ("!llvm.ptr", "!llvm.ptr<0>"),
    ("!llvm.ptr", "!llvm<ptr>"),
    ("!llvm.struct<(ptr)>", "!llvm.struct<(!llvm.ptr)>"),
    ("(i1) -> i8", "(i1) -> (i8)"),
]
DIFFERENT = [
    ("i32", "index"),
    ("f32", "tensor<f32>"),
    ("tensor<4xf32>", "tensor<?xf32>"),
    ("vector<4xf32>", "vector<[4]xf32>"),
    ("tensor<4xcomplex<f32>>", "tensor<4xcomplex<f64>>"),
    ("memref<4xf32>", "memref<4xf32, 3>"),
    ("memref<4xf32>", "memref<4xf32, strided<[1]>>"),
    ("memref<4xf32, strided<[2]>>", "memref<4xf32, strided<[?]>>"),
    ("!llvm.ptr", "i64"),
    ("!llvm.ptr<1>", "!llvm.ptr<3>"),
    ("!my.box<4xf32>", "!my.box<4xf16>"),
    ("(i1) -> i8", "(i1, i1) -> i8"),
]


def test_only_types_that_differ_for_the_compiler_are_reported():
    texts = [passed_as(*pair) for pair in SAME + DIFFERENT]
    rejected = [not output.strip() for _, output in print_each("mlir-opt-22", texts)]
    assert rejected == [False] * len(SAME) + [True] * len(DIFFERENT)
    assert [bool(messages(text)) for text in texts] == rejected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "%c = arith.cmpi eq, %a, %a : i32\n%d = arith.addi %c, %a : i32",
            "`%c` is used as `i32`, but its type is `i1`",
        ),
        ("memref.store %a, %m[] : memref<f32>", "`%a` is used as `f32`, but its type is `i32`"),
        (
            "%r:2 = arith.mulsi_extended %a, %a : i32\nvector.print %r#1 : i8",
            "`%r#1` is used as `i8`, but its type is `i32`",
        ),
        (
            "scf.for %i = %a to %a step %a : i32 {\nvector.print %i : index\n}",
            "`%i` is used as `index`, but its type is `i32`",
        ),
        (
            "cf.br ^b\n^a:\nvector.print %late : i8\nreturn\n^b:\n%late = arith.constant true\ncf.br ^a\n^c:",
            "`%late` is used as `i8`, but its type is `i1`",
        ),
    ],
)
def test_a_use_with_another_type(body, expected):
    text = f"func.func @f(%a: i32, %m: memref<f32>) {{\n{body}\nreturn\n}}"
    assert messages(text) == [expected]
    assert not print_each("mlir-opt-22", [text])[0][1].strip()


def test_a_name_has_the_type_of_its_own_definition():
    function = "func.func @{0}(%a: {0}) {{\n%b = arith.addi %a, %a : {0}\nvector.print %b : {1}\nreturn\n}}\n"
    assert messages(verify(function.format("i8", "i8") + function.format("i16", "i16"))) == []
    assert len(messages(function.format("i8", "i8") + function.format("i16", "i8"))) == 1


def test_what_changes_between_releases_is_checked_only_for_a_named_one():
    text = "func.func @f(%i: i32, %m: memref<4xi8>) {\n%a = memref.load %m[%i] : memref<4xi8>\n%b = arith.maxf %i\n}"
    assert messages(text) == []
    assert messages(text, release=22) == [
        "`%i` is used as `index`, but its type is `i32`",
        "LLVM 22 has no `arith.maxf`; the last release with it was LLVM 17 or 18",
    ]
    assert messages(text, release=16) == []
    (fault,) = check_text('"arith.adddi"() : () -> ()', load(""), release=19).faults
    assert fault.help == "did you mean `arith.addi`?"


def test_a_dialect_is_checked_only_if_it_is_said_to_be_whole():
    assert messages('"my.b"() : () -> ()', "op my.a { }") == []
    assert messages('"my.b"() : () -> ()\nmy.a', "dialect my op my.a { }") == ["the dialect `my` has no op `my.b`"]


def test_changed_types_in_the_corpus_are_reported_as_the_compiler_does():
    """Each chunk is valid, and then one argument gets another element type."""
    argument = re.compile(r"(?m)^ *func.func .*?%\w+ *: [\w<?]*?(f32|i32)\b")
    chunks = [text[start:end] for text in texts_in("corpus").values() for start, end in chunk_spans(text)]
    chunks = [each for each in chunks if argument.search(each) and len(each) < 4000 and "expected-" not in each]
    chunks = random.Random(1).sample(chunks, 600)
    valid = [
        text for text, (_, output) in zip(chunks, print_each("mlir-opt-22", chunks), strict=True) if output.strip()
    ]
    assert [found for text in valid for found in messages(text, release=22)] == []
    spans = [argument.search(text).span(1) for text in valid]
    changed = [text[:start] + "bf16" + text[end:] for text, (start, end) in zip(valid, spans, strict=True)]
    rejected = [not output.strip() for _, output in print_each("mlir-opt-22", changed)]
    reported = [bool(messages(text)) for text in changed]
    print(f"{sum(reported)} of {sum(rejected)} rejected chunks are reported")
    assert not [text for text, theirs, ours in zip(changed, rejected, reported, strict=True) if ours and not theirs]
    assert sum(reported) > 0.9 * sum(rejected) > 200
