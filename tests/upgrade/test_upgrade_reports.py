"""What does not fit the target release is reported, unless it is the project's own."""

import pytest
from references import run
from upgrading import GENERIC, complaints, function, printed, rules, upgraded

import mlirtext

SHARDING = "mesh = @m, operandSegmentSizes = array<i32: 0, 0>, split_axes = #mesh<axisarray[[0]]>"
POLYNOMIAL = function("%p: i32", "%sum = polynomial.add %p, %p : i32")


def reports(text, llvm=22, **options):
    return complaints(mlirtext.rewrite(text, "upgrade", {"llvm": llvm}, **options))


def test_a_dropped_dialect_is_reported_from_the_release_that_dropped_it():
    assert reports(POLYNOMIAL, 20) == []
    assert reports(POLYNOMIAL, 21) == ["LLVM 21 has no `polynomial.add`; the last release with it was LLVM 20"]


def test_an_op_that_is_too_new_is_reported():
    assert reports('"linalg.pack"() : () -> ()', 19) == ["LLVM 19 has no `linalg.pack`; it is newer"]


@pytest.mark.parametrize("op", ["my.op", "transform.my.extension", "iree_linalg_ext.scan", "yield"])
def test_other_projects_ops_are_left(op):
    assert reports(function("", f"{op} {{gpu.unheard_of}} : !my.type<#gpu.alias>")) == []


@pytest.mark.parametrize(
    ("declaration", "text"),
    [
        ("dialect polynomial", POLYNOMIAL),
        ("op polynomial.add { operands a, b; results sum }", POLYNOMIAL),
        ("dialect tosa", function("%x: i32", "%q = tosa.div %x, %x : (i32, i32) -> i32")),
    ],
)
def test_a_declared_dialect_is_left(declaration, text, tmp_path):
    (tmp_path / "own.rules").write_text(declaration)
    result = mlirtext.rewrite(text, "upgrade", {"llvm": 22}, dialects=[tmp_path / "own.rules"])
    assert (result.text, result.diagnostics) == (text, [])
    assert reports(text) or mlirtext.rewrite(text, rules(22)).text != text


@pytest.mark.parametrize("names", ["", "upgrade", "release"])
def test_a_skip_comment_silences_it(names):
    assert reports(POLYNOMIAL.replace("%sum", f"// mlirtext: skip {names}\n%sum")) == []


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n"), str.rstrip])
def test_a_report_is_placed_in_the_text_as_it_was(saved):
    reshape = "%wide = tensor.expand_shape %t [[0, 1]] : tensor<?xf32> into tensor<?x2xf32>"
    text = function("%t: tensor<?xf32>, %p: i32", reshape + "\n\t%sum = polynomial.add %p, %p : i32")
    result = mlirtext.rewrite(saved(text), rules(22))
    assert "output_shape" in result.text
    assert [(each.line, each.column) for each in result.diagnostics] == [(3, 9)]
    assert result.left == 1


@pytest.mark.parametrize("text", ["polynomial.add", "a.b { polynomial.add %x }", "a.b {\n^bb0: polynomial.add\n}"])
def test_an_op_is_found_wherever_it_starts(text):
    assert len(reports(text)) == 1


def test_only_a_directive_that_expects_a_removed_op_is_reported():
    assert len(reports("// CHECK: polynomial.add\n")) == 1
    assert (
        reports('// CHECK-NOT: polynomial.add\n// Once polynomial.add.\n"a.b"() {s = "polynomial.add"} : () -> ()')
        == []
    )


def test_an_attribute_is_not_taken_for_the_removed_op_of_its_name():
    assert reports("// CHECK: #llvm.alias_scope<id = distinct[0]<>>\n") == []


@pytest.mark.parametrize("op", ['"amx.tile_zero"() : () -> vector<16x16xbf16>', "emitc.subscript %a[] : (i32) -> i32"])
def test_a_builtin_type_where_a_dialects_is_needed(op):
    assert "must be of the type `!" in reports(f"%r = {op}")[0]


def test_a_bare_name_in_another_dialects_region_stays():
    text = "emitc.func @f(%a: i32) {\n  %sum = select %a\n  return\n}\nmy.block {\n  %x = load %a\n}\n"
    assert mlirtext.rewrite(text, rules(22)).text == text


def test_a_release_option_needs_releases_for_values(tmp_path):
    (tmp_path / "my.rules").write_text("option llvm { values 9, 22 release }")
    with pytest.raises(mlirtext.RuleError, match="from 16 to 24"):
        mlirtext.load_rules(tmp_path / "my.rules", {"llvm": 22})
    (tmp_path / "my.rules").write_text("option llvm { values 21, 22 default 22 release }")
    assert len(complaints(mlirtext.rewrite(POLYNOMIAL, tmp_path / "my.rules"))) == 1


def test_a_standard_op_without_a_known_successor_is_reported():
    assert reports("func @f(%c: complex<f32>) {\n  %r = re %c : complex<f32>\n  %g = call @g() : () -> i1\n}\n") == [
        "LLVM 22 has no `re` without a dialect; the last release with such ops was LLVM 14"
    ]


def test_a_renamed_op_is_no_stale_piece_of_a_longer_name():
    assert reports("// CHECK: scf.foreach_thread\n// CHECK: scf.foreach_thread.perform_concurrently\n") == []
    assert len(reports("// CHECK: .foreach_thread\n// CHECK: scf.foreach_thread.perform_concurrently\n")) == 1


def test_the_short_body_of_a_linalg_op_keeps_its_dictionary():
    body = "linalg.map { llvm.fneg {fastmathFlags = #llvm.fastmath<nnan>} } "
    body += "ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)"
    text = function("%m: memref<4xf32>", body)
    assert printed(24, [upgraded(text, 24)]) == printed(22, [text]) != [""]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("%s = mesh.sharding @m split_axes = [[0]] partial = sum[1] : !mesh.sharding", "no `partial` sharding"),
        (f'%s = "mesh.sharding"() <{{{SHARDING}, partial_axes = array<i16: 1>}}> : () -> !mesh.sharding', "`partial`"),
        ("!t = tensor<4xf32, #mesh.shard<@m, [[0]]>>", "`#mesh.shard` was LLVM 19"),
        ('#e = #sparse_tensor.encoding<{dimLevelType = ["dense"], slice = [(1, 4, 1)]}>', "has a `map`"),
        (
            '#e = #sparse_tensor.encoding<{lvlTypes = ["dense"], dimToLvl = affine_map<(i) -> (i mod 2)>}>',
            "has a `map`",
        ),
    ],
)
def test_what_is_upgraded_only_in_part_is_reported_by_each_run(text, words):
    for each in (text, mlirtext.rewrite(text, rules(22)).text):
        (report,) = reports(each)
        assert words in report


@pytest.mark.parametrize(
    "op",
    [
        "tosa.negate %x {quantization_info = #tosa.unary_quant<input_zp = 128, output_zp = 0>} : (T) -> T",
        "tosa.rescale %x {double_round = false, input_zp = 128 : i32, multiplier = array<i32: 1>, output_zp = 0 : i32,"
        " per_channel = false, scale32 = true, shift = array<i8: 2>} : (T) -> T",
        "tosa.max_pool2d %x {kernel = array<i64: 1, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 2>}"
        " : (T) -> tensor<1x1x3x1xi8>",
    ],
)
def test_a_tosa_op_that_would_compute_something_else_stays(op):
    old = function("%x: T", f"%r = {op}").replace("T", "tensor<1x1x5x1xi8>")
    result = mlirtext.rewrite(old, rules(22))
    assert printed(19, [old]) != [""]
    assert (result.text, len(complaints(result))) == (old, 1)


COO = 'tensor<4x4x4xf32, #sparse_tensor.encoding<{dimLevelType = ["dense", "compressed-nu", "singleton"]}>>'
VALUES = f"%x: i32, %i: index, %m: memref<4xf32>, %t: tensor<4xf32>, %k: vector<[4]xi1>, %v: vector<[4]xf32>, %s: {COO}"


@pytest.mark.parametrize(
    ("op", "words"),
    [
        ("llvm.mlir.constant(1.0) : f32", "must be of type `f32`"),
        ("%r = vector.load %m[%i] : memref<4xf32>, vector<2x2xf32>", "more dimensions"),
        ("vector.compressstore %m[%i], %k, %v : memref<4xf32>, vector<[4]xi1>, vector<[4]xf32>", "scalable"),
        ("linalg.copy ins(%t : tensor<4xf32>) outs(%m : memref<4xf32>)", "not both"),
        ("linalg.fill ins(%i : index) outs(%m : memref<4xf32>)", "does not cast"),
        (f"%r = sparse_tensor.indices %s {{dimension = 1 : index}} : {COO} to memref<?xindex>", "COO"),
        ('"emitc.variable"() {value = 1 : i32} : () -> i32', "lvalue<i32>"),
        ('emitc.apply "&"(%x) : (i32) -> !emitc.ptr<i32>', "address"),
        ("emitc.expression : i32 {\n%y = emitc.add %x, %x : (i32, i32) -> i32\nemitc.yield %y : i32\n}", "lists"),
    ],
)
def test_what_a_stricter_release_refuses_is_reported(op, words):
    result = mlirtext.rewrite(function(VALUES, op), rules(22, 16))
    (report,) = complaints(result)
    assert words in report
    assert printed(22, [result.text]) == [""]


@pytest.mark.parametrize(
    "op",
    [
        f"%r = sparse_tensor.indices %s {{dimension = 0 : index}} : {COO} to memref<?xindex>",
        "llvm.mlir.constant(1.0) : f64",
        "llvm.mlir.constant(dense<1.0> : tensor<2x2xf32>) : !llvm.array<2 x vector<2xf32>>",
        "linalg.copy ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)",
    ],
)
def test_its_neighbours_are_not(op):
    assert printed(22, [upgraded(function(VALUES, op), 22, 16)]) != [""]


@pytest.mark.parametrize(
    "text",
    [
        "%0 = llvm.mlir.constant(200 : ui8) : i32",
        "gpu.func @k() kernel attributes {gpu.known_block_size = array<i32: 4, 1, 1>} {\ngpu.return\n}",
    ],
)
def test_what_two_releases_read_differently_asks_for_the_release(text):
    (report,) = reports(text)
    assert "--set from=N" in report


def with_script(body, name):
    match = f'%ops = transform.structured.match ops{{["{name}"]}} in %root : (!transform.any_op) -> !transform.any_op'
    return (
        function("%a: memref<4x4xf32>, %i: memref<1x4x4x1xf32>, %o: memref<1x1x1x1xf32>, %x: f32", body)
        + "module attributes {transform.with_named_sequence} {\n"
        + "transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {\n"
        + f'{match}\ntransform.debug.emit_remark_at %ops, "found" : !transform.any_op\ntransform.yield\n}}\n}}\n'
    )


MATMUL = "linalg.matmul{} ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%a : memref<4x4xf32>)".format
POOLING = (
    "linalg.pooling_nhwc_max_unsigned ins(%i, %a : memref<1x4x4x1xf32>, memref<4x4xf32>) outs(%o : memref<1x1x1x1xf32>)"
)


@pytest.mark.parametrize("body", [MATMUL(""), MATMUL("_transpose_b"), POOLING, "%v = vector.splat %x : vector<4xf32>"])
@pytest.mark.parametrize(
    "name",
    ["linalg.matmul", "linalg.pooling_nhwc_max_unsigned", "linalg.pooling_nhwc_max", "vector.broadcast", "func.func"],
)
def test_a_script_is_reported_if_it_comes_to_match_other_ops(body, name):
    old = with_script(body, name)
    result = mlirtext.rewrite(old, rules(22))
    counts = []
    for llvm, text in ((19, old), (22, result.text)):
        status, _, errors = run(f"mlir-opt-{llvm}", "--transform-interpreter", text=text)
        assert status == 0, errors
        counts.append(errors.count("remark: found"))
    assert [each.line for each in result.diagnostics if each.severity != "note"] == [7] * (counts[0] != counts[1])


def test_a_directive_is_reported_where_a_pooling_loses_its_sign():
    old = "// CHECK: linalg.pooling_nhwc_max_unsigned\n" + with_script(POOLING, "func.func")
    assert [each.line for each in mlirtext.rewrite(old, rules(22)).diagnostics] == [1]


TRANSPOSED = """%r = tosa.transpose_conv2d %x, %w, %b {{out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>,
  out_shape = array<i64: 1, {0}, 5, 1>}}
  : (tensor<1x2x2x1xf32>, tensor<1x3x3x1xf32>, tensor<1xf32>) -> tensor<1x{0}x5x1xf32>"""
TILING = "inner_dims_pos = [0] inner_tiles = [8]"


@pytest.mark.parametrize("flags", [(), (GENERIC,)], ids=["custom", "generic"])
@pytest.mark.parametrize(
    ("arguments", "op", "fitting", "misfitting"),
    [
        (
            "%t: tensor<16xf32>, %p: tensor<{0}x8xf32>",
            f"%r = tensor.pack %t {TILING} into %p : tensor<16xf32> -> tensor<{{0}}x8xf32>",
            2,
            3,
        ),
        (
            "%t: tensor<9xf32>, %p: tensor<{0}x8xf32>",
            f"%r = tensor.unpack %p {TILING} into %t : tensor<{{0}}x8xf32> -> tensor<9xf32>",
            2,
            3,
        ),
        ("%x: tensor<1x2x2x1xf32>, %w: tensor<1x3x3x1xf32>, %b: tensor<1xf32>", TRANSPOSED, 5, 4),
        ("%v: vector<4xf32>", "%r = vector.extract %v[1] : {0} from vector<4xf32>", "f32", "vector<[1]xf32>"),
        (
            "%x: tensor<2x2xf32>",
            '%p = "{0}"() {{value = dense<[1, 0]> : tensor<2xi32>}} : () -> tensor<2xi32>\n'
            "%r = tosa.transpose %x, %p : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<2x2xf32>",
            "tosa.const",
            "my.parameter",
        ),
        (
            "%x: tensor<6xi32>",
            "%r = tosa.rescale %x {{input_zp = 0 : i32, output_zp = 0 : i32, multiplier = array<i32: {0}>,"
            " shift = array<i8: 16>, scale32 = false, double_round = false, per_channel = false}}"
            " : (tensor<6xi32>) -> tensor<6xi8>",
            32767,
            40000,
        ),
    ],
    ids=["pack", "unpack", "transpose_conv2d", "extract", "transpose", "rescale"],
)
def test_only_the_sibling_without_a_successor_is_reported(arguments, op, fitting, misfitting, flags):
    good, bad = printed(
        19, [function(arguments.format(each), op.format(each)) for each in (fitting, misfitting)], *flags
    )
    assert printed(24, [upgraded(good, 24, 19)]) != [""]
    assert len(complaints(mlirtext.rewrite(bad, rules(24, 19)))) == 1


def test_a_softmax_may_mix_tensors_and_memrefs():
    softmax = "linalg.softmax dimension(0) ins(%t : tensor<4xf32>) outs(%m : memref<4xf32>)"
    text = function("%t: tensor<4xf32>, %m: memref<4xf32>", softmax)
    assert printed(22, [text]) != [""]
    assert reports(text) == []


@pytest.mark.parametrize(
    "op",
    [
        "tosa.negate %x {quantization_info = #tosa.unary_quant<input_zp = 100, output_zp = -28>}"
        " : (!unsigned) -> !unsigned",
        "tosa.rescale %x {input_zp = -128 : i32, output_zp = 0 : i32, multiplier = array<i32: 1>,"
        " shift = array<i8: 30>, scale32 = true, double_round = false, per_channel = false, input_unsigned = true}"
        " : (tensor<2xi8>) -> tensor<2xi8>",
    ],
)
def test_a_negative_zero_point_of_unsigned_numbers_is_reported(op):
    (report,) = reports(f"!unsigned = tensor<2x!quant.uniform<u8:f32, 0.1:100>>\n%r = {op}\n")
    assert "its zero point" in report
