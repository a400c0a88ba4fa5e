"""`Value.type` and `stated_type` are never wrong, and seldom ignorant."""

import random
import re
from collections import Counter
from functools import lru_cache

import pytest
from references import print_each, texts_in

from mlirtext.check.declared import unknown_ops
from mlirtext.dialects.results import known_result_types
from mlirtext.engine.ir.module import Module
from mlirtext.engine.ir.reader import walk
from mlirtext.engine.ir.types import stated_type
from mlirtext.syntax.document import chunk_spans, parse
from mlirtext.syntax.fields import signature_of

POSITION = re.compile(r'loc\("<stdin>":(\d+):(\d+)\)')
PRINT = ("--mlir-print-op-generic", "--mlir-print-local-scope", "--mlir-disable-threading")


def tree_types(op):
    return [each.type for each in op.results]


@lru_cache(maxsize=1)
def stated_in(chunk):
    module = Module(chunk)
    ops = [op for op in walk([module.body]) if op.form.is_op]
    return {op.home.start: [stated_type(module, each) for each in op.results] for op in ops}


def stated_types(op):
    return stated_in(op.region.chunk)[op.start]


def results_beside_the_compilers(compiler, chunks):
    """For each op in the chunks that it accepts, the compiler's types."""
    printed = print_each(compiler, chunks, *PRINT, "--mlir-print-debuginfo")
    for text, (first_line, output) in zip(chunks, printed, strict=True):
        theirs = {}
        for op in parse(output).walk():
            if op.results and (place := POSITION.fullmatch(op.location or "")):
                theirs.setdefault((int(place[1]) - first_line, int(place[2]), len(op.results)), op)
        for op in parse(text).walk() if theirs else ():
            reference = theirs.get((op.line, op.column, len(op.results)))
            if reference and reference.name.endswith(op.name):
                yield op, [expected for expected, _ in signature_of(reference)[1]]


def compare(compiler, ops, types_of=tree_types):
    """The wrong types, the ops with a type that is not known, and the number of results."""
    # The compiler leaves the aliases inside an unregistered dialect's attribute.
    results = [
        (op, ours and op.region.chunk.aliases.resolve(ours), op.region.chunk.aliases.resolve(expected))
        for op, theirs in ops
        for ours, expected in zip(types_of(op), theirs, strict=True)
    ]
    unlike = {(ours, expected): op for op, ours, expected in results if ours not in (None, expected)}
    # A type has many spellings, so the compiler prints ours too.
    respelled = print_each(compiler, [f'"a.b"() : () -> ({ours})' for ours, _ in unlike], *PRINT)
    wrong = [
        f"{ours} is not {expected}: {op.text[:200]}"
        for ((ours, expected), op), (_, output) in zip(unlike.items(), respelled, strict=True)
        if f"() -> {expected}\n" not in output and f"() -> ({expected})\n" not in output
    ]
    return wrong, Counter(op.name for op, ours, _ in results if ours is None), len(results)


def chunks_in(folder):
    return [text[start:end] for text in texts_in(folder).values() for start, end in chunk_spans(text)]


def test_the_corpus_agrees_with_the_generic_print():
    ops = list(results_beside_the_compilers("mlir-opt-22", chunks_in("corpus")))
    for types_of in (tree_types, stated_types):
        wrong, unknown, total = compare("mlir-opt-22", ops, types_of)
        print(f"{types_of.__name__}: {total - unknown.total()} of {total}. Not known: {unknown.most_common()}")
        assert not wrong, "\n".join(wrong)
        assert total > 30_000
        assert unknown.total() < 0.015 * total
    chunks = {op.region.chunk for op, _ in ops}
    assert [each.message for chunk in chunks for each in unknown_ops(chunk, 22)] == []


def test_what_is_stated_of_undeclared_ops_agrees_with_iree():
    chunks = random.Random(2).sample(chunks_in("corpus/iree"), 1000)
    wrong, unknown, total = compare("iree-opt", results_beside_the_compilers("iree-opt", chunks), stated_types)
    print(f"{total - unknown.total()} of {total}")
    assert not wrong, "\n".join(wrong)
    assert unknown.total() < 0.25 * total


ARGUMENTS = """
!row = vector<4xf32>
func.func @f(%f: f32, %i: index, %c: i1, %v: !row, %w: vector<[2]xf32>, %m: memref<?xcomplex<f32>, 3>,
    %t: tensor<?x2xf32, "code">, %u: tensor<*xi8>, %z: vector<f32>, %p: vector<2x!llvm.ptr>, %x: vector<2x3xf32>,
    %s: !llvm.struct<(i32, array<2 x struct<(ptr<1>, f32)>>)>, %g: (i1) -> ((i1) -> f32)) {
"""
UNUSUAL = [
    "%r = arith.cmpf olt, %t, %t : tensor<?x2xf32, \"code\">",
    "%r = arith.cmpi eq, %u, %u : tensor<*xi8>",
    "%r = arith.cmpf olt, %w, %w : vector<[2]xf32>",
    "%r = arith.cmpf olt, %z, %z : vector<f32>",
    "%r = arith.select %c, %v, %v : i1, !row",
    "%r = arith.constant {a = 1 : i8} true",
    "%r = arith.addf %f, // : i1\n %f {note = \"-> i8\"} : // to i16\n f32",
    "%r = math.isnan %v : !row",
    "%r = math.fpowi %f, %c : f32, i1",
    "%r = memref.load %m[%i] : memref<?xcomplex<f32>, 3>",
    "%r = llvm.icmp \"eq\" %p, %p : vector<2x!llvm.ptr>",
    "%r = llvm.fcmp \"olt\" %f, %f : f32",
    "%r = llvm.extractelement %v[%c : i1] : !row",
    "%r = llvm.shufflevector %v, %v [0, 1, 7] : !row",
    "%r = llvm.extractvalue %s[1, 0, 0] : !llvm.struct<(i32, array<2 x struct<(ptr<1>, f32)>>)>",
    "%r = llvm.extractvalue %s[1] : !llvm.struct<(i32, array<2 x struct<(ptr<1>, f32)>>)>",
    "%r = vector.shuffle %x, %x [0, 3, 1] : vector<2x3xf32>, vector<2x3xf32>",
    "%r = vector.shuffle %z, %z [0, 1] : vector<f32>, vector<f32>",
    "%r = vector.outerproduct %v, %w : !row, vector<[2]xf32>",
    "%r = vector.outerproduct %v, %f : !row, f32",
    "%r:4 = vector.to_elements %v : !row",
    "%r = func.call_indirect %g(%c) : (i1) -> ((i1) -> f32)",
    "%r, %q = scf.if %c -> (f32, !row) { scf.yield %f, %v : f32, !row } else { scf.yield %f, %v : f32, !row }",
    "%r = scf.for %k = %c to %c step %c iter_args(%a = %f) -> f32 : i1 { scf.yield %a : f32 }",
    '%r:2 = "my.op"(%f) ({ "my.end"() : () -> () }) {a = 1 : i8} : (f32) -> ((i1) -> i8, !row)',
]  # fmt: skip


def test_unusual_spellings_agree_with_the_generic_print():
    chunks = [f"{ARGUMENTS}{op}\nreturn\n}}" for op in UNUSUAL]
    wrong, unknown, total = compare("mlir-opt-22", results_beside_the_compilers("mlir-opt-22", chunks))
    assert (wrong, unknown) == ([], Counter())
    assert total == sum(len(parse(op).ops[0].results) for op in UNUSUAL)


def types_of(text):
    return known_result_types(parse(text).ops[0])


@pytest.mark.parametrize(
    "text",
    [
        "%r = vector.extract %v[0] : vector<4xf32>",
        "%r = llvm.load %p : !llvm.ptr<f32>",
        "%r = bufferization.to_tensor %m : memref<4xf32>",
        "%r = tensor.expand_shape %t [[0, 1]] : tensor<4xf32> into tensor<2x2xf32>",
        "%r = linalg.fill(%f, %t) : f32, tensor<4xf32> -> tensor<4xf32>",
        "%r = llvm.icmp \"eq\" %p, %p : !llvm.vec<4 x ptr>",
        "%r = my.op %a : f32",
        "%r = arith.cmpi eq, %a, %a : !not_defined",
        "%r = memref.load %m[] : !not_defined",
        "%r = llvm.extractvalue %s[2] : !llvm.struct<(i32, f32)>",
        "%r = ub.poison : <f32>",
        "%r = arith.addi %a, %b :",
        "%r:2 = arith.addi %a, %b : i32",
        '%r:2 = "my.op"() : () -> i32',
    ],
)  # fmt: skip
def test_text_that_does_not_fit_gives_none(text):
    assert set(types_of(text)) == {None}


def test_what_is_remembered_is_only_what_the_text_decides():
    for element in ("f32", "i8"):
        assert types_of(f"!m = memref<{element}>\n%r = memref.load %m[] : !m") == [element]
        assert types_of(f'%r = ub.poison : !my.text<"%{element}">') == [f'!my.text<"%{element}">']


def test_a_type_is_given_as_written_whatever_is_in_the_regions():
    assert types_of("%r = scf.execute_region -> !t {\n my.dummy\n} loc(unknown)") == ["!t"]
    assert types_of("memref.store %v, %m[] : memref<f32>") == []
