"""The lowered text moves what `gpu.shuffle` and `gpu.rotate` are defined to move."""

import random

import pytest
from lane_simulator import bits, simulate, vector
from references import run, verify

import mlirtext

MODES = ["xor", "idx", "up", "down"]
# The target, its number of lanes, and whether the text states that number.
MACHINES = [
    ("spirv", 16, True),
    ("spirv", 64, True),
    ("spirv", 64, False),
    ("nvvm", 32, False),
    ("rocdl", 32, False),
    ("rocdl", 64, False),
]
SCALARS = "i1 i7 i8 i16 i32 i33 i64 i128 f8E4M3FN f4E2M1FN f16 bf16 f32 f64 f80".split()  # noqa: SIM905
VECTORS = "1xf32 4xf32 5xf32 2xf16 3xf16 4xbf16 3xbf16 8xi8 3xi1 2xi7 2xf64 5xi64 2xi128 32xi8".split()  # noqa: SIM905
TYPES = SCALARS + [f"vector<{each}>" for each in VECTORS]
TYPE_CAPABILITIES = "Int8, Int16, Int64, Float16, Float64"


def environment(lanes):
    capabilities = "Shader, GroupNonUniformShuffle, GroupNonUniformShuffleRelative, GroupNonUniformRotateKHR"
    triple = f"#spirv.vce<v1.4, [{capabilities}, {TYPE_CAPABILITIES}], [SPV_KHR_subgroup_rotate]>"
    return f"spirv.target_env = #spirv.target_env<{triple}, #spirv.resource_limits<subgroup_size = {lanes}>>"


def body(mode, offset, width, type):
    """An offset or a width of None is the argument of that name."""
    if mode == "rotate":
        return f"%r, %ok = gpu.rotate %v, {offset}, {width} : {type}\n"
    known = {name: number for name, number in (("o", offset), ("w", width)) if number is not None}
    constants = "".join(f"%{name} = arith.constant {number} : i32\n" for name, number in known.items())
    operands = f"{'%offset' if offset is None else '%o'}, {'%width' if width is None else '%w'}"
    return f"{constants}%r, %ok = gpu.shuffle {mode} %v, {operands} : {type}\n"


def lowered(cases, target, lanes, is_stated):
    """The whole text, and the function for each case."""
    functions = "".join(
        f"func.func @f{number}(%v: {case[3]}, %offset: i32, %width: i32) -> ({case[3]}, i1) {{\n"
        f"{body(*case)}return %r, %ok : {case[3]}, i1\n}}\n"
        for number, case in enumerate(cases)
    )
    stated = environment(lanes).replace("Shader", "Vector16") if is_stated else ""
    text = f"module attributes {{{stated}}} {{\n{functions}}}\n"
    result = mlirtext.rewrite(text, "shuffle", {"target": target})
    assert result.diagnostics == []
    return result.text, result.text.split("func.func")[1:]


def faults(function, lanes, mode, offset, width, values=None, *, may_be_true=False):
    """The lanes that get another value, or another `valid`, than the op's definition gives them.

    On ROCDL the definition holds for each group of lanes, whose size is the width rounded up to a power of two.
    """
    has_groups = "rocdl." in function and mode != "rotate"
    group = next(size for size in (1, 2, 4, 8, 16, 32, 64) if size >= width) if has_groups else lanes
    values = values or list(range(100, 100 + lanes))
    results, flags = simulate(function, lanes, v=values, offset=offset, width=width)
    wrong = []
    for lane in range(lanes):
        rotated = lane // width * width + (lane + offset) % width
        own = lane % group
        other = {"xor": own ^ offset, "idx": offset, "up": own - offset, "down": own + offset}.get(mode, rotated)
        is_valid, source = own < width and 0 <= other < width, lane - own + other
        is_flag_right = flags[lane] == is_valid or (may_be_true and flags[lane] == 1)
        if not is_flag_right or ((is_valid or mode == "rotate") and results[lane] != values[source]):
            wrong.append(lane)
    return wrong


def offsets(lanes):
    return [*range(lanes + 2), 2 * lanes + 1, 2**31 - 1]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(("target", "lanes", "is_stated"), MACHINES)
def test_every_width_and_offset(target, lanes, is_stated, mode):
    """With the width as a constant and as a value. The offset is a value."""
    widths = range(1, lanes + 1)
    _, (dynamic, *static) = lowered([(mode, None, each, "i32") for each in (None, *widths)], target, lanes, is_stated)
    for width, function in zip(widths, static, strict=True):
        # The definition lets `xor` and `idx` call a source outside the subgroup valid, and upstream does.
        is_open = is_stated and width == lanes and mode in ("xor", "idx")
        for offset in offsets(lanes):
            assert not faults(function, lanes, mode, offset, width, may_be_true=is_open and offset >= lanes)
        for offset in {0, 1, width // 2, width - 1, width, lanes + 1}:
            assert not faults(dynamic, lanes, mode, offset, width), (width, offset)


@pytest.mark.parametrize(("target", "lanes", "is_stated"), MACHINES)
def test_constant_offsets_and_every_rotation(target, lanes, is_stated):
    cases = [(mode, offset, width, "f32") for mode in MODES for width in (6, 8, lanes) for offset in offsets(lanes)]
    cases += [(mode, -1, lanes, "f32") for mode in ("xor", "idx")]
    cases += [("rotate", offset, 2**n, "f32") for n in range(lanes.bit_length()) for offset in range(2**n)]
    _, functions = lowered(cases, target, lanes, is_stated)
    for (mode, offset, width, _), function in zip(cases, functions, strict=True):
        assert not faults(function, lanes, mode, offset, width), function


def typed_cases():
    cases = [(mode, 3, 8, type) for type in TYPES for mode in ("down", "rotate")]
    return cases + [(mode, None, None, "f64") for mode in MODES]


@pytest.mark.parametrize("target", ["spirv", "nvvm", "rocdl"])
def test_every_bit_of_every_type_arrives(target):
    chance = random.Random(1)

    def sample(type):
        if shape := vector(type):
            return tuple(sample(shape[1]) for _ in range(shape[0]))
        return chance.getrandbits(bits(type))

    cases = typed_cases()
    for (mode, _, _, type), function in zip(cases, lowered(cases, target, 32, True)[1], strict=True):
        assert not faults(function, 32, mode, 3, 8, [sample(type) for _ in range(32)]), function


@pytest.mark.parametrize("tool", ["mlir-opt-22", "iree-opt"])
@pytest.mark.parametrize("target", ["spirv", "nvvm", "rocdl"])
def test_every_type_verifies(target, tool):
    assert "gpu.shuffle" not in verify(lowered(typed_cases(), target, 32, True)[0], tool)


# With half the address, only the lane that reads lane 0 is right.
HALVED = [lane for lane in range(3, 32) if lane % 8 >= 2]


@pytest.mark.parametrize(
    ("target", "right", "wrong", "lanes"),
    [
        # Upstream's clamp for `up`, 32 - width.
        ("nvvm", "arith.constant 0 :", "arith.constant 24 :", [2, 3, 4, 5, 6, 7]),
        ("rocdl", "arith.constant 2 : i32\n%address", "arith.constant 1 : i32\n%address", HALVED),
        ("spirv", "ShuffleUp", "RotateKHR", [2, 3, 4, 5, 6, 7]),
        ("spirv", "arith.andi %takes_part", "arith.andi %has_source", [8, 9]),
    ],
)
def test_the_simulator_notices_a_fault(target, right, wrong, lanes):
    _, [function] = lowered([("up", 2, 8, "i32")], target, 32, True)
    assert faults(function.replace(right, wrong), 32, "up", 2, 8) == lanes


def test_upstream_converts_our_output_as_it_converts_the_input():
    cases = [(mode, offset, 16, type) for mode in MODES for offset in (None, 3) for type in ("f32", "vector<4xi32>")]
    cases += [("rotate", 3, width, "f32") for width in (4, 16)]
    # The conversion would fold an `arith.select` whose condition is already a constant.
    abi = "spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [16, 1, 1]>"
    kernels = "".join(
        f"gpu.func @k{number}(%v: {case[3]}, %offset: i32) kernel attributes {{{abi}}} {{\n"
        f"{body(*case)}%kept = spirv.Select %ok, %r, %v : i1, {case[3]}\ngpu.return\n}}\n"
        for number, case in enumerate(cases)
    )
    text = f"module attributes {{gpu.container_module, {environment(16)}}} {{\ngpu.module @m {{\n{kernels}}}\n}}\n"

    def converted(text):
        status, output, errors = run("mlir-opt-22", "-convert-gpu-to-spirv", text=text)
        assert status == 0, errors
        return output.partition("gpu.module")[0]

    ours, upstreams = mlirtext.rewrite(text, "shuffle").text, converted(text)
    assert "gpu.shuffle" not in ours and "gpu.rotate" not in ours
    assert upstreams.count("= spirv.GroupNonUniform") == len(cases)
    assert converted(ours) == upstreams


@pytest.mark.parametrize("is_capable", [True, False])
@pytest.mark.parametrize("type", ["i8", "i16", "f16", "vector<2xf16>"])
def test_a_type_that_the_target_lacks_is_left_for_upstream_to_emulate(type, is_capable):
    abi = "spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [16, 1, 1]>"
    target = environment(16).replace(TYPE_CAPABILITIES, TYPE_CAPABILITIES if is_capable else "Int64")
    one = {"f16": "1.0", "vector<2xf16>": "dense<1.0>"}.get(type, "1")
    ops = f"%v = arith.constant {one} : {type}\n{body('xor', 1, 16, type)}"
    kernel = f"gpu.func @k() kernel attributes {{{abi}}} {{\n{ops}gpu.return\n}}\n"
    text = f"module attributes {{gpu.container_module, {target}}} {{\ngpu.module @m {{\n{kernel}}}\n}}\n"
    result = mlirtext.rewrite(text, "shuffle")
    assert ("gpu.shuffle" not in result.text) == is_capable
    assert any("lacks the capability" in each.message for each in result.diagnostics) != is_capable
    status, _, errors = run("mlir-opt-22", "-convert-gpu-to-spirv", text=result.text)
    assert status == 0, errors


@pytest.mark.parametrize(("target", "conversion"), [("nvvm", "nvvm"), ("rocdl", "rocdl=chipset=gfx942")])
def test_upstream_finishes_the_lowering(target, conversion):
    cases = [case for case in typed_cases() if "E" not in case[3]]
    text = lowered(cases, target, 32, False)[0].replace("module attributes {}", "gpu.module @m")
    status, output, errors = run("mlir-opt-22", f"-convert-gpu-to-{conversion}", "-convert-to-llvm", text=text)
    assert status == 0, errors
    assert output.count("llvm.func @f") == len(cases) and "arith." not in output and "vector." not in output
