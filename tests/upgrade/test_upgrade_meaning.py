"""An upgraded program is the same program: by the ops that it denotes, or by what it prints when run."""

import re
from math import prod
from pathlib import Path

import pytest
from references import ROOT, read, run, tool, verify
from upgrading import GENERIC, TOOLS, complaints, corpus_as_printed, function, loop_nests, printed, rules, upgraded

import mlirtext


def assert_generic_form_agrees(old, source, target):
    """Where the generic form did not change, the old release's print of it says what the custom form meant."""
    direct = printed(target, printed(source, old, GENERIC), GENERIC)
    pairs = [(text, wanted) for text, wanted in zip(old, direct, strict=True) if wanted.count("\n") > 2]
    new = printed(target, [upgraded(text, target) for text, _ in pairs], GENERIC)
    assert new == [wanted for _, wanted in pairs]
    return len(pairs)


def test_properties_keep_their_values():
    moved = re.compile(r"alignment|nontemporal|_strided_slice|vector\.scan|memory_space|leadDimension|fastmath =")
    old = [text for text in corpus_as_printed(22) if moved.search(text)]
    assert assert_generic_form_agrees(old, 22, 24) > 100


@pytest.mark.parametrize(
    ("case", "name", "source", "target"),
    [("from-16", "spirv", 16, 22), ("from-19", "spirv", 19, 22), ("to-24", "memory", 22, 24)],
)
def test_respelled_ops_keep_their_operands_and_types(case, name, source, target):
    text = read(ROOT / "golden" / "upgrade" / f"{case}.mlir")
    aliases = "".join(re.findall(r"(?m)^!(?:record|image) = .*\n", text))
    body = re.search(rf"(?ms)^func.func @{name}\(.*?^}}\n", text)[0]
    assert assert_generic_form_agrees([aliases + body], source, target) == 1


def test_matrix_ops_become_what_they_were_lowered_to():
    old = function(
        "%v: vector<6xf32>",
        """%t = vector.flat_transpose %v {rows = 2 : i32, columns = 3 : i32} : vector<6xf32> -> vector<6xf32>
        %p = vector.matrix_multiply %v, %t {lhs_rows = 2 : i32, lhs_columns = 3 : i32, rhs_columns = 2 : i32}
          : (vector<6xf32>, vector<6xf32>) -> vector<4xf32>
        "test.use"(%p) : (vector<4xf32>) -> ()""",
    )
    assert verify(upgraded(old, 22)) == verify(printed(19, [old], "--convert-vector-to-llvm")[0])


def structured(name, inputs, output):
    arguments = ", ".join(f"%{index}: {type}" for index, type in enumerate([*inputs, output]))
    values = ", ".join(f"%{index}" for index in range(len(inputs)))
    op = f"linalg.{name} ins({values} : {', '.join(inputs)}) outs(%{len(inputs)} : {output})"
    return function(arguments.replace("%", "%v"), op.replace("%", "%v"))


F32, I8 = "memref<2x3xf32>", "memref<2x3xi8>"
UNARY = ["abs", "ceil", "erf", "exp", "floor", "log", "negf", "reciprocal", "round", "rsqrt", "sqrt", "square", "tanh"]
SIGNED = ["add", "sub", "mul", "div", "max_signed", "min_signed"]
UNSIGNED = "{cast = #linalg.type_fn<cast_unsigned>}"


@pytest.mark.parametrize(
    ("llvm", "programs"),
    [
        (16, [structured("matmul_unsigned", [I8, "memref<3x4xi8>"], "memref<2x4xi32>")]),
        (
            19,
            [
                structured("matmul_transpose_a", [F32, "memref<2x4xf32>"], "memref<3x4xf32>"),
                structured(f"matmul_transpose_b {UNSIGNED}", [I8, "memref<4x3xi8>"], "memref<2x4xi32>"),
                structured("batch_matmul_transpose_a", ["memref<5x2x3xi8>", "memref<5x2x4xi8>"], "memref<5x3x4xi32>"),
                structured("batch_matmul_transpose_b", ["memref<5x2x3xi8>", "memref<5x4x3xi8>"], "memref<5x2x4xi32>"),
                *(
                    structured(f"pooling_{layout}_{kind}_unsigned", [input, window], output)
                    for kind in ("max", "min")
                    for layout, input, window, output in (
                        ("nwc", "memref<1x4x1xf16>", "memref<3xf32>", "memref<1x2x1xf32>"),
                        ("nhwc", "memref<1x4x4x1xf32>", F32, "memref<1x3x2x1xf32>"),
                    )
                ),
                structured("elemwise_unary", [F32], F32),
                structured("elemwise_binary", [F32, "f32"], F32),
                structured("elemwise_binary", ["memref<f32>", F32], F32),
                *(structured(f"elemwise_unary {{fun = #linalg.unary_fn<{fun}>}}", [F32], F32) for fun in UNARY),
                *(
                    structured(f"elemwise_binary {{fun = #linalg.binary_fn<{fun}>}}", [type, type], type)
                    for type, funs in ((F32, [*SIGNED, "powf"]), (I8, [*SIGNED, "div_unsigned", "max_unsigned"]))
                    for fun in funs
                ),
            ],
        ),
    ],
    ids=["16", "19"],
)
def test_named_linalg_ops_denote_the_same_loops(llvm, programs):
    before = loop_nests(llvm, programs)
    assert all("linalg.generic" in text for text in before)
    assert loop_nests(22, [upgraded(text, 22) for text in programs]) == before


def test_elementwise_kinds_have_the_bodies_of_the_named_ops():
    programs = [structured(name, [F32], F32) for name in UNARY]
    programs += [structured(name, [t, t], t) for name in ("add", "sub", "mul", "div", "max", "min") for t in (F32, I8)]
    programs += [structured("powf", [F32, F32], F32), structured("div_unsigned", [I8, I8], I8)]
    programs += [structured("select", ["memref<2x3xi1>", F32, F32], F32)]

    def bodies(llvm, texts):
        return [re.search(r"(?s)linalg.*?(\^bb0.*linalg.yield)", text)[1] for text in printed(llvm, texts, GENERIC)]

    assert bodies(24, [upgraded(text, 24) for text in programs]) == bodies(22, programs)


PROGRAMS = {
    "dynamic-output-shape": """
        %n = arith.constant 24 : index
        %c1 = arith.constant 1 : index
        %c2 = arith.constant 2 : index
        %c3 = arith.constant 3 : index
        %flat = memref.alloca(%c3, %n) : memref<?x?xindex>
        scf.for %i = %c1 to %n step %c1 {
          memref.store %i, %flat[%c2, %i] : memref<?x?xindex>
        }
        %wide = memref.expand_shape %flat [[0], [1, 2, 3]] : memref<?x?xindex> into memref<?x2x?x3xindex>
        %extent = memref.dim %wide, %c2 : memref<?x2x?x3xindex>
        %element = memref.load %wide[%c2, %c1, %c2, %c1] : memref<?x2x?x3xindex>
        vector.print %extent : index
        vector.print %element : index
    """,
    "reductions": """
        %c1 = arith.constant 1 : index
        %c5 = arith.constant 5 : index
        %r:2 = scf.parallel (%i) = (%c1) to (%c5) step (%c1) init (%c5, %c1) -> (index, index) {
          scf.reduce(%i) : index {
          ^bb0(%a: index, %b: index):
            %sum = arith.addi %a, %b : index
            scf.reduce.return %sum : index
          }
          %next = arith.addi %i, %c1 : index
          scf.reduce(%next) : index {
          ^bb0(%a: index, %b: index):
            %product = arith.muli %a, %b : index
            scf.reduce.return %product : index
          }
          vector.print %next : index
          scf.yield
        }
        vector.print %r#0 : index
        vector.print %r#1 : index
    """,
    "unsigned-position": """
        %at = arith.constant 200 : i8
        %seven = arith.constant 7 : i32
        %nine = arith.constant 9 : i32
        %v = vector.splat %seven : vector<256xi32>
        %w = vector.insertelement %nine, %v[%at : i8] : vector<256xi32>
        %a = vector.extract %w[200] : i32 from vector<256xi32>
        %b = vector.extractelement %w[%at : i8] : vector<256xi32>
        vector.print %a : i32
        vector.print %b : i32
    """,
    "nans": """
        %v = arith.constant dense<[1.0, 0x7FC00000, 3.0, 2.0]> : vector<4xf32>
        %nan = vector.extract %v[1] : vector<4xf32>
        %one = vector.extract %v[0] : vector<4xf32>
        %skipping = vector.reduction <maxf>, %v : vector<4xf32> into f32
        %propagating = arith.minf %one, %nan : f32
        %is_nan = arith.cmpf uno, %propagating, %one : f32
        vector.print %skipping : f32
        vector.print %is_nan : i1
    """,
}
LOWERING = {
    16: ["--arith-expand", "--convert-vector-to-llvm", "--convert-memref-to-llvm"],
    19: ["--convert-vector-to-llvm", "--finalize-memref-to-llvm"],
    22: ["--convert-vector-to-llvm", "--finalize-memref-to-llvm", "--convert-ub-to-llvm"],
}
RUNNERS = {16: "mlir-cpu-runner-16", 19: "mlir-cpu-runner-19", 22: "mlir-runner-22"}


def output_of(llvm, program):
    library = Path(tool("mlir-runner-22")).resolve().parent.parent / "lib" / "libmlir_c_runner_utils.so"
    if not library.exists():
        pytest.skip("needs the runner's libraries, from libmlir-22-dev")
    passes = ["--expand-strided-metadata", "--lower-affine", "--convert-scf-to-cf", *LOWERING[llvm]]
    passes += [f"--convert-{dialect}-to-llvm" for dialect in ("arith", "func", "cf")]
    status, lowered, errors = run(TOOLS[llvm], *passes, "--reconcile-unrealized-casts", text=program)
    assert status == 0, errors
    flags = ["-e", "f", "--entry-point-result=void", f"--shared-libs={library}"]
    status, output, errors = run(RUNNERS[llvm], *flags, text=lowered)
    assert status == 0, errors
    return output.split()


@pytest.mark.parametrize("name", PROGRAMS)
def test_llvm_22_prints_what_an_old_release_printed(name):
    old = function("", PROGRAMS[name])
    new = upgraded(old, 22)
    verify(new)
    # LLVM 16's code generator sign-extends a narrow position, against the definition of LLVM IR.
    before = output_of(19 if name == "unsigned-position" else 16, old)
    assert len(before) >= 2
    assert output_of(22, new) == before


def test_opaque_pointers_reach_what_typed_ones_did():
    old = function(
        "",
        """%n = llvm.mlir.constant(4 : i64) : i64
        %x = llvm.mlir.constant(258 : i32) : i32
        %rows = llvm.alloca %n x !llvm.struct<(i8, array<3 x i32>)> : (i64) -> !llvm.ptr<struct<(i8, array<3 x i32>)>>
        %p = llvm.getelementptr %rows[2, 1, 1] : (!llvm.ptr<struct<(i8, array<3 x i32>)>>) -> !llvm.ptr<i32>
        llvm.store %x, %p : !llvm.ptr<i32>
        %halves = llvm.bitcast %rows : !llvm.ptr<struct<(i8, array<3 x i32>)>> to !llvm.ptr<i16>
        %q = llvm.getelementptr %halves[20] : (!llvm.ptr<i16>) -> !llvm.ptr<i16>
        %half = llvm.load %q : !llvm.ptr<i16>
        vector.print %half : i16""",
    )
    assert output_of(22, upgraded(old, 22)) == output_of(16, old) == ["258"]


def tosa(ops, result):
    """A program that prints each element of `%r`."""
    count = prod(map(int, result.split("x")[:-1]))
    flat = f"tensor<{count}x{result.split('x')[-1]}>"
    lines = [
        '%x = "tosa.const"() <{value = dense<[[[[-90], [7], [31]], [[120], [-4], [55]]]]> : tensor<1x2x3x1xi8>}>',
        "  : () -> tensor<1x2x3x1xi8>",
        ops,
        f"%flat = tosa.reshape %r {{new_shape = array<i64: {count}>}} : (tensor<{result}>) -> {flat}",
    ]
    for index in range(count):
        lines += [
            f"%i{index} = arith.constant {index} : index",
            f"%e{index} = tensor.extract %flat[%i{index}] : {flat}",
        ]
        lines.append(f"vector.print %e{index} : {result.split('x')[-1]}")
    return function("", "\n".join(lines))


X = "tensor<1x2x3x1xi8>"
TOSA = {
    "rescale": tosa(
        f"""%s = tosa.rescale %x {{double_round = true, input_zp = -3 : i32, multiplier = array<i32: 1500000000>,
          output_zp = 5 : i32, per_channel = false, scale32 = true, shift = array<i8: 32>}} : ({X}) -> {X}
        %r = tosa.clamp %s {{max_fp = 0.0 : f32, max_int = 1000 : i64, min_fp = 0.0 : f32, min_int = -9 : i64}}
          : ({X}) -> {X}""",
        "1x2x3x1xi8",
    ),
    "convolution": tosa(
        f"""%w = "tosa.const"() <{{value = dense<[[[[2], [-5]]]]> : tensor<1x1x2x1xi8>}}> : () -> tensor<1x1x2x1xi8>
        %b = "tosa.const"() <{{value = dense<9> : tensor<1xi32>}}> : () -> tensor<1xi32>
        %c = tosa.conv2d %x, %w, %b {{dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>,
          stride = array<i64: 1, 1>, quantization_info = #tosa.conv_quant<input_zp = -3, weight_zp = 1>}}
          : ({X}, tensor<1x1x2x1xi8>, tensor<1xi32>) -> tensor<1x2x2x1xi32>
        %r = tosa.mul %c, %c {{shift = 3 : i8}} : (tensor<1x2x2x1xi32>, tensor<1x2x2x1xi32>) -> tensor<1x2x2x1xi32>""",
        "1x2x2x1xi32",
    ),
    "fully-connected": tosa(
        f"""%rows = tosa.reshape %x {{new_shape = array<i64: 2, 3>}} : ({X}) -> tensor<2x3xi8>
        %w = "tosa.const"() <{{value = dense<[[2, -5, 1], [0, 3, 7]]> : tensor<2x3xi8>}}> : () -> tensor<2x3xi8>
        %b = "tosa.const"() <{{value = dense<[9, -2]> : tensor<2xi32>}}> : () -> tensor<2xi32>
        %r = tosa.fully_connected %rows, %w, %b {{quantization_info = #tosa.conv_quant<input_zp = -3, weight_zp = 1>}}
          : (tensor<2x3xi8>, tensor<2x3xi8>, tensor<2xi32>) -> tensor<2x2xi32>""",
        "2x2xi32",
    ),
    "strides-that-leave-padding": tosa(
        f"""%r = tosa.max_pool2d %x {{kernel = array<i64: 2, 2>, pad = array<i64: 1, 0, 1, 1>,
          stride = array<i64: 1, 2>}} : ({X}) -> tensor<1x2x2x1xi8>""",
        "1x2x2x1xi8",
    ),
    "strides-that-leave-input": tosa(
        f"""%w = "tosa.const"() <{{value = dense<[[[[2, 3]], [[-5, 1]]]]> : tensor<1x2x1x2xi8>}}>
          : () -> tensor<1x2x1x2xi8>
        %b = "tosa.const"() <{{value = dense<[9, 1]> : tensor<2xi32>}}> : () -> tensor<2xi32>
        %r = tosa.depthwise_conv2d %x, %w, %b {{dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 1>,
          stride = array<i64: 1, 3>, quantization_info = #tosa.conv_quant<input_zp = -3, weight_zp = 1>}}
          : ({X}, tensor<1x2x1x2xi8>, tensor<2xi32>) -> tensor<1x2x1x2xi32>""",
        "1x2x1x2xi32",
    ),
    "ranks": tosa(
        f"""%row = "tosa.const"() <{{value = dense<[[-50], [9], [40]]> : tensor<3x1xi8>}}> : () -> tensor<3x1xi8>
        %r = tosa.maximum %row, %x : (tensor<3x1xi8>, {X}) -> {X}""",
        "1x2x3x1xi8",
    ),
    "movement": tosa(
        f"""%sides = "tosa.const"() <{{value = dense<[[0, 0], [1, 0], [0, 2], [0, 0]]> : tensor<4x2xi32>}}>
          : () -> tensor<4x2xi32>
        %p = tosa.pad %x, %sides {{quantization_info = #tosa.pad_quant<input_zp = 11>}}
          : ({X}, tensor<4x2xi32>) -> tensor<1x3x5x1xi8>
        %order = "tosa.const"() <{{value = dense<[0, 2, 1, 3]> : tensor<4xi32>}}> : () -> tensor<4xi32>
        %t = tosa.transpose %p, %order : (tensor<1x3x5x1xi8>, tensor<4xi32>) -> tensor<1x5x3x1xi8>
        %r = tosa.slice %t {{size = array<i64: 1, 3, 2, 1>, start = array<i64: 0, 1, 0, 0>}}
          : (tensor<1x5x3x1xi8>) -> tensor<1x3x2x1xi8>""",
        "1x3x2x1xi8",
    ),
}


def tosa_output(llvm, program):
    passes = "tosa-make-broadcastable,tosa-to-linalg-named,tosa-to-linalg,tosa-to-tensor"
    passes += ",tosa-to-arith{include-apply-rescale},canonicalize"
    pipeline = f"builtin.module(func.func({passes}),one-shot-bufferize,func.func(convert-linalg-to-loops))"
    status, lowered, errors = run(TOOLS[llvm], f"--pass-pipeline={pipeline}", text=program)
    assert status == 0, errors
    return output_of(llvm, lowered)


@pytest.mark.parametrize("name", TOSA)
def test_upgraded_tosa_computes_the_same(name):
    before = tosa_output(19, TOSA[name])
    assert len(set(before)) > 2
    assert tosa_output(22, upgraded(TOSA[name], 22)) == before


def test_a_call_through_a_pointer_stays_variadic():
    old = """llvm.func @f(%print: !llvm.ptr<func<i32 (i32, ...)>>, %n: i32, %x: f64) -> i32 {
      %r = "llvm.call"(%print, %n, %x) : (!llvm.ptr<func<i32 (i32, ...)>>, i32, f64) -> i32
      llvm.return %r : i32
    }"""
    for llvm, text in ((16, old), (22, upgraded(old, 22))):
        assert "call i32 (i32, ...) %0(" in run(f"mlir-translate-{llvm}", "--mlir-to-llvmir", text=text)[1]


@pytest.mark.parametrize(("data", "shape"), [("01", "4"), ("05", "4"), ("0301", "3x3"), ("FF", "20"), ("a5c3", "16")])
def test_booleans_in_hex_keep_their_values(data, shape):
    old = f'"my.op"() {{bits = dense<"0x{data}"> : tensor<{shape}xi1>}} : () -> ()'
    assert printed(24, [upgraded(old, 24, 22)]) == printed(22, [old]) != [""]


def test_a_generic_global_stays_thread_local():
    (old,) = printed(22, ["llvm.mlir.global thread_local @g(1 : i32) : i32"], GENERIC)
    assert "thread_local @g" in printed(24, [upgraded(old, 24)])[0]


def test_a_sparse_encoding_stores_the_same():
    encoding = '{dimLevelType = ["dense", "compressed-nu", "singleton"], indexBitWidth = 8, pointerBitWidth = 16, '
    encoding += "dimOrdering = affine_map<(i, j, k) -> (k, i, j)>}"
    old = function(f"%t: tensor<2x3x4xf32, #sparse_tensor.encoding<{encoding}>>", "")
    verify(old, TOOLS[16])
    levels = "(d2 : dense, d0 : compressed(nonunique), d1 : singleton), posWidth = 16, crdWidth = 8"
    assert levels in verify(upgraded(old, 22))


def test_a_mask_among_a_models_weights_gets_its_bytes_too():
    constant = '%{0} = arith.constant dense<"0x{1}"> : tensor<600000x{0}>\n'.format
    weights = constant("i8", "7F" * 600_000)
    new = upgraded(weights + constant("i1", "05" * 75_000), 24)
    # Comparing first spares pytest a diff of megabytes.
    is_right = new == weights + constant("i1", "0100010000000000" * 75_000)
    assert is_right


@pytest.mark.parametrize(
    "old",
    [
        'memref.global constant @mask : memref<4xi1> = dense<"0x05">',
        'memref.global constant @mask : memref<3x3xi1, 1> = dense<"0x0501">',
        '"my.op"() {bits = dense<"0x05"> : tensor<4xi1, "encoding">} : () -> ()',
        '"my.op"() {bits = dense<"0x05"> : tensor<4xui1>} : () -> ()',
        '"my.op"() {bits = dense<"0x05"> : vector<[4]xsi1>} : () -> ()',
        '"my.op"() {bits = dense<"0x05"> : memref<2x2xui1>} : () -> ()',
        '!box = i1\n"my.op"() {bits = dense<"0x05"> : tensor<4x!box>} : () -> ()',
        '"my.op"() {bits = sparse<[[0], [1], [7]], "0x05"> : vector<20xui1>} : () -> ()',
        '"my.op"() {bits = sparse<[[0], [1], [7]], "0x05"> : tensor<20xi1>} : () -> ()',
    ],
)
def test_booleans_in_hex_are_found_wherever_their_type_is(old):
    assert printed(24, [upgraded(old, 24)]) == printed(22, [old]) != [""]


def translated(llvm, text):
    status, output, errors = run(f"mlir-translate-{llvm}", "--mlir-to-llvmir", text=text)
    assert status == 0, errors
    return output


@pytest.mark.parametrize("source", [19, 22])
@pytest.mark.parametrize(
    "value",
    [
        *("255 : i8", "127 : i8", "4294967295 : i32", "true", "false", "1 : i1", "-3 : index"),
        *("200 : ui8", "3 : ui8", "-3 : si8"),
    ],
)
def test_a_constant_is_extended_as_it_was(value, source):
    old = f"llvm.func @f() -> i64 {{\n%0 = llvm.mlir.constant({value}) : i64\nllvm.return %0 : i64\n}}"
    wanted = re.search("ret .*", translated(source, old))[0]
    assert printed(24, [upgraded(old, 24, source)]) != [""]
    assert all(wanted in translated(22, upgraded(old, target, source)) for target in (22, 24))


@pytest.mark.parametrize("source", [16, 19])
def test_nested_loops_stay_collapsed(source):
    bounds = "(%i, %j) : i64 = (%n, %n) to (%n, %n) step (%n, %n) {\nomp.yield\n}"
    loops = f"for {bounds}" if source == 16 else f"{{\nomp.loop_nest {bounds}\nomp.terminator\n}}"
    old = f"llvm.func @f(%n: i64) {{\nomp.wsloop {loops}\nllvm.return\n}}"
    assert "omp_collapsed" in translated(source, old)
    assert "omp_collapsed" in translated(22, upgraded(old, 22, source))


def test_a_generic_element_pointer_stays_in_bounds():
    step = "%q = llvm.getelementptr inbounds %p[1] : (!llvm.ptr<i32>) -> !llvm.ptr<i32>"
    (old,) = printed(16, [function("%p: !llvm.ptr<i32>", step)], GENERIC)
    assert "getelementptr inbounds" in verify(upgraded(old, 22))


@pytest.mark.parametrize(
    "entries",
    ["quantization_info = {a_zp = 1 : i32, b_zp = -2 : i32}", "a_zp = 1 : i32, b_zp = -2 : i32"],
)
def test_zero_points_are_read_in_each_of_their_spellings(entries):
    old = '%r = "tosa.matmul"(%a, %a) {{{}}} : (tensor<1x2x2xi8>, tensor<1x2x2xi8>) -> tensor<1x2x2xi32>'.format
    assert upgraded(old(entries), 22) == upgraded(
        old("quantization_info = #tosa.matmul_quant<a_zp = 1, b_zp = -2>"), 22
    )


def test_a_sparse_encoding_may_mix_old_and_new_keys():
    old = '#e = #sparse_tensor.encoding<{dimLevelType = ["compressed_nu", "singleton"], posWidth = 32, '
    new = upgraded(old + "dimOrdering = affine_map<(i, j) -> (j, i)>}>", 22)
    assert new.endswith("{map = (d0, d1) -> (d1 : compressed(nonunique), d0 : singleton), posWidth = 32}>")


def test_a_generic_update_stays_asynchronous():
    ops = "%d = acc.update_device varPtr(%m : memref<f32>) -> memref<f32>\n"
    old = function("%m: memref<f32>", ops + "acc.update async dataOperands(%d : memref<f32>)")
    assert "acc.update async" in verify(upgraded(printed(19, [old], GENERIC)[0], 22, 19))


def test_an_op_that_changed_before_it_was_renamed():
    old = function("%x: tensor<3xf32>", '%r = "tosa.reduce_prod"(%x) {axis = 0} : (tensor<3xf32>) -> tensor<1xf32>')
    assert printed(19, [upgraded(old, 19)]) != [""]


@pytest.mark.parametrize(
    ("value", "type"),
    [("7", "i32"), ("1000 : i32", "i16"), ("1 : i32", "i1"), ("dense<[1, -2]> : vector<2xi8>", "vector<2xi32>")],
)
def test_a_constant_takes_the_type_of_its_result(value, type):
    old = f"llvm.func @f() -> {type} {{\n%0 = llvm.mlir.constant({value}) : {type}\nllvm.return %0 : {type}\n}}"
    new = upgraded(old, 24)
    assert printed(24, [new]) != [""]
    assert re.search("ret .*", translated(19, old))[0] in translated(22, new)


@pytest.mark.parametrize("flags", [(), (GENERIC,)])
@pytest.mark.parametrize("types", ["i32 f32", "f64 f32", "f16 f32", "f32 i32", "index i32", "i1 i32", "i64 i8"])
def test_a_fill_casts_as_it_did(types, flags):
    value, element = types.split()
    output = f"memref<4x{element}>"
    old = function(f"%x: {value}, %m: {output}", f"linalg.fill ins(%x : {value}) outs(%m : {output})")
    cast = re.search(r"(arith\.\w+) %\w+( : .*)", printed(19, [old], "--linalg-generalize-named-ops")[0])
    assert f"{cast[1]} %arg0{cast[2]}" in printed(22, [upgraded(printed(19, [old], *flags)[0], 22)])[0]


@pytest.mark.parametrize("flags", [(), (GENERIC,)])
def test_a_kernel_keeps_its_launch_bounds(flags):
    sizes = "gpu.known_block_size = array<i32: 512, 1, 1>, gpu.known_grid_size = array<i32: 2, 1, 1>"
    old = f"gpu.module @m {{\ngpu.func @k() kernel attributes {{{sizes}}} {{\ngpu.return\n}}\n}}"
    new = upgraded(printed(16, [old], *flags)[0], 22, 16)
    for llvm, text in ((16, old), (22, new)):
        assert "reqd_work_group_size = array<i32: 512, 1, 1>" in printed(llvm, [text], "--convert-gpu-to-rocdl")[0]
    assert upgraded(old, 22, 19) == old


def test_a_copy_of_variable_arguments_keeps_its_direction():
    old = "llvm.func @f(%a: !llvm.ptr<i8>, %b: !llvm.ptr<i8>) {\nllvm.intr.vacopy %a to %b\nllvm.return\n}"
    assert "(ptr %1, ptr %0)" in translated(16, old)
    assert "(ptr %1, ptr %0)" in translated(22, upgraded(old, 22))


NARROW = [
    ("true", "i8"),
    ("1:i1", "i32"),
    ("#yes", "i32"),
    ("200 : ui8", "i32"),
    ("0xC8 : ui8", "i64"),
    ("dense<[true, false]> : vector<2xi1>", "vector<2xi32>"),
    ("dense<[200, 1]> : vector<2xui8>", "vector<2xi16>"),
    ("dense<200> : tensor<2xui8>", "!llvm.array<2 x i32>"),
]


@pytest.mark.parametrize("flags", [None, (GENERIC,)], ids=["custom", "generic"])
@pytest.mark.parametrize(("value", "type"), NARROW)
@pytest.mark.parametrize(
    "holder",
    [
        "llvm.mlir.global internal constant @g({0}) {{addr_space = 0 : i32}} : {1}",
        "llvm.func @f() -> {1} {{\n%0 = llvm.mlir.constant({0}) : {1}\nllvm.return %0 : {1}\n}}",
    ],
    ids=["global", "constant"],
)
def test_a_narrow_value_is_extended_as_it_was(holder, value, type, flags):
    def number(llvm, text):
        return re.search("(?:@g =|ret) .*", translated(llvm, text))[0]

    old = "#yes = true\n" + holder.format(value, type)
    old = printed(19, [old], *flags)[0] if flags else old
    assert number(22, old) != number(19, old) == number(22, upgraded(old, 22, 19))
    assert number(22, upgraded(old, 24, 22)) == number(22, old)
    assert ["from=" in each for each in complaints(mlirtext.rewrite(old, rules(22)))] == [True]


def test_an_insertion_between_equal_types_keeps_its_direction():
    type = "vector<4xf32>"
    insertion = f"%r = llvm.intr.vector.insert %a, %b[0] : {type} into {type}"
    custom = f"llvm.func @f(%a: {type}, %b: {type}) -> {type} {{\n{insertion}\nllvm.return %r : {type}\n}}"
    for source in (16, 19):
        (old,) = printed(source, [custom], GENERIC)
        assert "insert %arg0, %arg1[0]" in verify(upgraded(old, 22, source))
        assert ["from=" in each for each in complaints(mlirtext.rewrite(old, rules(22)))] == [True]


@pytest.mark.parametrize(
    "old",
    [
        '!mask = memref<4xi1>\nmemref.global constant @g : !mask = dense<"0x01">',
        '#bits = dense<"0x0503"> : tensor<16xi1>\nmemref.global constant @g : memref<16xi1> = #bits',
    ],
)
def test_the_bits_of_a_global_are_found_through_aliases(old):
    elements = re.compile(r"dense<\[.*\]>")
    assert elements.search(printed(24, [upgraded(old, 24, 22)])[0])[0] == elements.search(verify(old))[0]


@pytest.mark.parametrize("name", ["max", "min"])
def test_an_unsigned_extreme_of_floats_is_the_plain_one(name):
    op = f"linalg.elemwise_binary {{fun = #linalg.binary_fn<{name}_unsigned>}}"
    old = function("%m: memref<4xf32>", f"{op} ins(%m, %m : memref<4xf32>, memref<4xf32>) outs(%m : memref<4xf32>)")
    assert loop_nests(22, [upgraded(old, 22)]) == loop_nests(19, [old]) != [""]


def test_a_pad_value_that_is_no_constant_is_still_used():
    old = function(
        "%x: tensor<2xf32>",
        """%padding = "tosa.const"() {value = dense<1> : tensor<1x2xi32>} : () -> tensor<1x2xi32>
        %value = "my.parameter"() {value = dense<7.0> : tensor<f32>} : () -> tensor<f32>
        %r = tosa.pad %x, %padding, %value : (tensor<2xf32>, tensor<1x2xi32>, tensor<f32>) -> tensor<4xf32>""",
    )
    new = upgraded(old, 22)
    assert '%reshaped = "tosa.reshape"(%value, ' in new
    assert "tosa.pad %x, %shape, %reshaped " in new
    verify(new)


def test_a_complex_op_keeps_its_flags():
    old = function("%c: complex<f32>", "%r = complex.add %c, %c {fastmath = #arith.fastmath<nnan>} : complex<f32>")
    assert printed(24, [upgraded(old, 24)]) == printed(22, [old])


def test_the_handle_of_a_peel_is_still_the_remainder():
    bounds = "".join(f"%c{each} = arith.constant {each} : index\n" for each in (0, 4, 10))
    payload = function("", bounds + 'scf.for %i = %c0 to %c10 step %c4 {\n"my.use"(%i) : (index) -> ()\n}')
    steps = """%all = transform.cast %root : !transform.any_op to !pdl.operation
        %found = transform.structured.match ops{["scf.for"]} in %all
        %loop = transform.cast %found : !pdl.operation to !transform.op<"scf.for">
        %peeled = transform.loop.peel %loop : (!transform.op<"scf.for">) -> !pdl.operation
        transform.print %peeled : !pdl.operation
        transform.yield"""
    old = "transform.sequence failures(propagate) {{\n^bb0(%root: !transform.any_op):\n{}\n}}\n".format
    new = upgraded(old(steps), 22, 16).split("\n", 2)[2]
    header = "transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {"
    new = f"module attributes {{transform.with_named_sequence}} {{\n{header}\n{new}}}\n"
    for llvm, script, flag in (
        (16, old(steps), "--test-transform-dialect-interpreter"),
        (22, new, "--transform-interpreter"),
    ):
        _, output, errors = run(TOOLS[llvm], flag, "--allow-unregistered-dialect", text=payload + script)
        assert re.search(r"IR printer:.*?scf.for %\w+ = %(\w+)", output + errors, re.S)[1] == "c8"


def test_an_empty_pass_option_stays_empty():
    old = '%r = transform.apply_registered_pass "p" to %x {options = "exclude= strict"} : (!t) -> !t'
    assert '{"exclude" = "", "strict" = "true"}' in upgraded(old, 22)


@pytest.mark.parametrize(("word", "number"), [("true", "1 : i1"), ("false", "0 : i1")])
@pytest.mark.parametrize(
    "op",
    [
        '%r = "llvm.intr.vector.reduce.fadd"(%a, %v) {reassoc = FLAG} : (f32, vector<4xf32>) -> f32',
        "%r = transform.loop.get_parent_for %x {affine = FLAG} : (!pdl.operation) -> !pdl.operation",
        "%r = tosa.apply_scale %a, %b, %c {double_round = FLAG} : (i32, i32, i8) -> i32",
    ],
)
def test_a_boolean_may_be_spelt_as_a_number(op, word, number):
    assert upgraded(op.replace("FLAG", number), 22) == upgraded(op.replace("FLAG", word), 22)


@pytest.mark.parametrize(("bound", "rounded"), [("65519.0", "6.550400e+04"), ("65520.0", "0x7C00")])
def test_a_bound_of_a_clamp_is_rounded_as_mlir_rounds_it(bound, rounded):
    entries = f"min_fp = 0.0 : f32, max_fp = {bound} : f32, min_int = 0, max_int = 0"
    old = function("%x: tensor<2xf16>", f"%r = tosa.clamp %x {{{entries}}} : (tensor<2xf16>) -> tensor<2xf16>")
    assert rounded in verify(f"%c = arith.constant {bound} : f16")
    assert f"max_val = {rounded} : f16" in verify(upgraded(old, 22))
