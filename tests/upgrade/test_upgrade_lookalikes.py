"""What only looks like an old form stays: a user's attribute, or current syntax."""

import pytest
from upgrading import complaints, function, printed, rules, upgraded

import mlirtext

ARGUMENTS = "%x: f32, %c: i1, %m: memref<4xf32>, %i: index, %p: !llvm.ptr, %empty: memref<4x0xf32>"
SLICE = "{static_offsets = [0], static_sizes = [-1], static_strides = [1]}"
IN_FUNCTIONS = [
    (22, f"%r = memref.alloc() {{my.tile = {SLICE}}} : memref<4xf32>"),
    (22, "%r = memref.alloc() {my.notes = [{bufferization.escape = [true]}]} : memref<4xf32>"),
    (22, "rocdl.barrier {range = array<i32: 0, 64>}"),
    (22, "omp.parallel private(@own %p -> %a : !llvm.ptr) private_barrier {\nomp.terminator\n}"),
    (
        19,
        "%r = memref.subview %empty[1, 0] [1, 0] [1, 1]"
        " : memref<4x0xf32> to memref<1x0xf32, strided<[?, 1], offset: ?>>",
    ),
    (24, '"my.op"() {split_transfer_strategy = "linalg-copy"} : () -> ()'),
    (24, "%r = gpu.thread_id x {my.range = {lower_bound = 0 : index, upper_bound = 4 : index}}"),
    (24, "%r = arith.select %c, %x, %x {fastmath = #arith.fastmath<fast>} : f32"),
    (24, "%r = llvm.bitcast %x {fastmathFlags = #llvm.fastmath<fast>} : f32 to i32"),
    (24, '"my.op"() {a = #gpu<thread <x>>, b = #gpu<address_space<workgroup>>} : () -> ()'),
]
CURRENT = [
    *(
        (llvm, "omp.private {type = private} @own : i32\n" * ("@own" in op) + function(ARGUMENTS, op))
        for llvm, op in IN_FUNCTIONS
    ),
    (22, "llvm.mlir.global @g(1 : i32) {my.info = {dbg_expr = #my.e<1>}} : i32"),
    (22, "module attributes {my.table = #dlti.map<#dlti.dl_entry<f32, dense<[32, 64]> : vector<2xi32>>>} {}"),
    (22, '"llvm.func"() <{function_type = !llvm.func<void ()>, sym_name = "f"}> ({}) {type = "kernel"} : () -> ()'),
    (22, '"llvm.func"() <{function_type = !llvm.func<void ()>, sym_name = "f"}> ({}) {type = i32} : () -> ()'),
    (24, "llvm.func @f() attributes {my.profile = {function_entry_count = 3}}"),
]


@pytest.mark.parametrize(("llvm", "text"), CURRENT)
def test_current_text_stays(llvm, text):
    assert printed(llvm, [text]) != [""]
    assert upgraded(text, llvm) == text


def test_a_string_is_not_taken_for_a_type_that_changed_its_key():
    properties = "callee = @g, op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: 0, 0>"
    text = function("", f'"llvm.call"() <{{{properties}}}> {{callee_type = "helper"}} : () -> ()')
    assert mlirtext.rewrite(text, rules(22)).text == text


@pytest.mark.parametrize(
    "op",
    [
        'linalg.add {kind = "residual"} ins(%m, %m : !cube, !cube) outs(%m : !cube)',
        "linalg.batch_matmul_transpose_b {cast = #linalg.type_fn<cast_unsigned>}"
        " ins(%m, %m : !cube, !cube) outs(%m : !cube)",
        "%r = memref.load %m[%i, %i, %i] {alignment = 16 : i32} : !cube",
    ],
)
def test_an_attribute_that_was_ignored_does_not_take_effect(op):
    text = "!cube = memref<2x2x2xi8>\n" + function("%m: !cube, %i: index", op)
    assert printed(19, [text]) != [""]
    result = mlirtext.rewrite(text, rules(24))
    assert (result.text, len(complaints(result))) == (text, 1)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("linalg.add", "linalg.elementwise <add>"),
        ("memref.load {{.*}} {nontemporal = true}", "memref.load"),
    ],
)
def test_a_directive_that_shows_no_such_attribute_is_migrated(old, new):
    text = f"// CHECK: {old}\n"
    assert text != upgraded(text, 24)
    assert upgraded(text, 24).startswith(f"// CHECK: {new}")
