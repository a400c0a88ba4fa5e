"""A fused loop computes what the two loops did, and has the ops that IREE's has."""

import re

import pytest
from executing import compiled, numbers_printed
from references import read, run, shared, verify

import mlirtext

TYPE = "tensor<6x4xi32>"
NEGATIVES = [[-1 - 4 * row - column for column in range(4)] for row in range(6)]
MAIN = f"""
func.func private @printMemrefI32(tensor<*xi32>)
func.func @main() {{
  %input = arith.constant dense<{[[10 * row + column for column in range(4)] for row in range(6)]}> : {TYPE}
  %result = call @f(%input) : ({TYPE}) -> {TYPE}
  %any = tensor.cast %result : {TYPE} to tensor<*xi32>
  call @printMemrefI32(%any) : (tensor<*xi32>) -> ()
  return
}}
"""


def program(producers, consumers, *, height=2, initial=f"tensor.empty() : {TYPE}", row="d0", column="d1"):
    """Each producer squares `height` x 2 elements and adds its row. Each consumer takes another worker's row."""
    tile = f"tensor<{height}x2xi32>"
    mapping = "{mapping = [#gpu.thread<y>, #gpu.thread<x>]}"
    return f"""
func.func @f(%input: {TYPE}) -> {TYPE} {{
  %initial = {initial}
  %made = scf.forall (%i, %j) in {producers} shared_outs(%out = %initial) -> ({TYPE}) {{
    %0 = affine.apply affine_map<(d0, d1) -> ({row} * 2)>(%i, %j)
    %1 = affine.apply affine_map<(d0, d1) -> ({column} * 2)>(%i, %j)
    %2 = tensor.extract_slice %input[%0, %1] [{height}, 2] [1, 1] : {TYPE} to {tile}
    %3 = arith.index_cast %0 : index to i32
    %old = tensor.extract_slice %out[%0, %1] [{height}, 2] [1, 1] : {TYPE} to {tile}
    %4 = linalg.map ins(%2 : {tile}) outs(%old : {tile}) (%x: i32, %unused: i32) {{
      %square = arith.muli %x, %x : i32
      %sum = arith.addi %square, %3 : i32
      linalg.yield %sum : i32
    }}
    scf.forall.in_parallel {{
      tensor.parallel_insert_slice %4 into %out[%0, %1] [{height}, 2] [1, 1] : {tile} into {TYPE}
    }}
  }} {mapping}
  %empty = tensor.empty() : {TYPE}
  %used = scf.forall (%j, %i) in {consumers} shared_outs(%out = %empty) -> ({TYPE}) {{
    %0 = affine.linearize_index [%j, %i] by {consumers} : index
    %1 = affine.apply affine_map<(d0) -> (5 - d0)>(%0)
    %2 = tensor.extract_slice %made[%1, 0] [1, 4] [1, 1] : {TYPE} to tensor<4xi32>
    scf.forall.in_parallel {{
      tensor.parallel_insert_slice %2 into %out[%0, 0] [1, 4] [1, 1] : tensor<4xi32> into {TYPE}
    }}
  }} {mapping}
  return %used : {TYPE}
}}
"""


def on_the_cpu(text):
    return text.replace(", #gpu.address_space<workgroup>", "").replace("gpu.barrier", "")


def split_at_the_barrier(text):
    """A barrier means that all workers do what precedes it before any goes on: so write that as a loop of its own."""
    start = text.index("%used = scf.forall")
    first_half = text[start : text.index("gpu.barrier")]
    second_half = re.sub(r"bufferization\.materialize.*", "", first_half) + text[start + len(first_half) :]
    return text[:start] + first_half.replace("%used", "%unused_result") + "scf.forall.in_parallel {}\n}\n" + second_half


PROGRAMS = {
    "same grid": program("(3, 2)", "(3, 2)"),
    "another grid": program("(3, 2)", "(2, 3)"),
    "transposed ids": program("(2, 3)", "(6, 1)", row="d1", column="d0"),
    "initial value shows": program("(3, 2)", "(1, 6)", height=1, initial=f"arith.constant dense<{NEGATIVES}> : {TYPE}"),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_fused_program_computes_what_the_two_loops_did(name):
    result = mlirtext.rewrite(PROGRAMS[name], ["fuse-forall", "shuffle"])
    assert result.applied == {"fuse-forall": 1, "shuffle-tensor-to-memref": 1}
    [expected] = numbers_printed(compiled(PROGRAMS[name] + MAIN))
    assert len(set(expected)) == 24
    assert numbers_printed(compiled(on_the_cpu(split_at_the_barrier(result.text)) + MAIN)) == [expected]
    # Without the barrier, the first worker reads what the last has yet to write.
    assert numbers_printed(compiled(on_the_cpu(result.text) + MAIN)) != [expected]


@pytest.mark.parametrize("tool", ["mlir-opt-22", "iree-opt"])
@pytest.mark.parametrize("name", PROGRAMS)
def test_generic_form_fuses_as_the_custom_form_does(name, tool):
    _, generic, _ = run(tool, "--mlir-print-op-generic", "--mlir-print-debuginfo", text=PROGRAMS[name])
    custom, generic = (mlirtext.rewrite(text, ["fuse-forall", "shuffle"]).text for text in (PROGRAMS[name], generic))
    assert "gpu.barrier" in generic
    assert verify(generic, tool) == verify(custom, tool)


def with_reshape(text):
    """The consumers read the same rows through another shape."""
    wide = "tensor<6x2x2xi32>"
    reshape = f"%wide = tensor.expand_shape %made [[0], [1, 2]] output_shape [6, 2, 2] : {TYPE} into {wide}\n  "
    row = f"""%square = tensor.extract_slice %wide[%1, 0, 0] [1, 2, 2] [1, 1, 1] : {wide} to tensor<2x2xi32>
    %2 = tensor.collapse_shape %square [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>"""
    return re.sub(r"%2 = tensor.extract_slice %made.*", row, text).replace("%empty =", reshape + "%empty =")


def with_warps(text):
    """Two warps of three lanes each do what six threads did."""
    head, _, consumer = text.partition("%used = ")
    half, read = "tensor<3x4xi32>", consumer[consumer.index("%0 =") : consumer.index("scf.forall.in_parallel")]
    return f"""{head}%used = scf.forall (%j) in (2) shared_outs(%out = %empty) -> ({TYPE}) {{
    %top = affine.apply affine_map<(d0) -> (d0 * 3)>(%j)
    %part = tensor.extract_slice %out[%top, 0] [3, 4] [1, 1] : {TYPE} to {half}
    %lanes = scf.forall (%i) in (3) shared_outs(%rows = %part) -> ({half}) {{
      {read}scf.forall.in_parallel {{
        tensor.parallel_insert_slice %2 into %rows[%i, 0] [1, 4] [1, 1] : tensor<4xi32> into {half}
      }}
    }} {{mapping = [#iree_gpu.lane_id<0>]}}
    scf.forall.in_parallel {{
      tensor.parallel_insert_slice %lanes into %out[%top, 0] [3, 4] [1, 1] : {half} into {TYPE}
    }}
  }} {{mapping = [#gpu.warp<x>]}}
  return %used : {TYPE}
}}
"""


def unmapped(text):
    return re.sub(r"\{mapping = .*\}", "", text)


def with_one_buffer(text, *, waits):
    """Each worker starts from the buffer and writes it back. One that `waits` runs after all have done so."""
    shared = TYPE.replace("tensor", "memref")
    text = re.sub(r'(%buffer) = "bufferization.alloc_tensor".*', rf"\1 = memref.alloc() : {shared}", text)
    text = re.sub(
        r"iree_gpu.value_barrier %buffer .*", f"bufferization.to_tensor %buffer restrict : {shared} to {TYPE}", text
    )
    write = rf"""bufferization.materialize_in_destination \2 in writable %buffer : ({TYPE}, {shared}) -> ()
      \1 = tensor.cast \2 : {TYPE} to {TYPE}"""
    text = re.sub(r"(%\w+) = iree_gpu.value_barrier (%\w+) .*", write, text)
    loop = text[text.index("%used = ") : text.index("return %used")]
    return unmapped(text.replace(loop, loop.replace("%used", "%unused_result") + loop) if waits else text)


TWELVE = program("(6, 2)", "(2, 3)", height=1).replace("(d0 * 2)", "(d0)")
STAGED = {
    "more producers": TWELVE,
    "a remainder": program("(4, 2)", "(2, 3)", row="(d0 mod 3)"),
    "fewer producers": program("(1, 2)", "(6, 1)", height=6),
    "a reshape": with_reshape(program("(3, 2)", "(3, 2)")),
    "lanes in warps": with_warps(TWELVE),
    "all three": with_warps(with_reshape(TWELVE)),
}


@pytest.mark.parametrize("name", STAGED)
def test_loops_of_other_workers_compute_the_same_through_a_barrier_region(name):
    result = mlirtext.rewrite(STAGED[name], ["fuse-forall", "shuffle"])
    assert result.applied == {"fuse-forall": 1, "barrier-region-to-barriers": 1}
    verify(result.text, "iree-opt")
    [expected] = numbers_printed(compiled(unmapped(STAGED[name]) + MAIN))
    assert len(set(expected)) == 24
    assert numbers_printed(compiled(with_one_buffer(result.text, waits=True) + MAIN)) == [expected]
    if name != "fewer producers":
        assert numbers_printed(compiled(with_one_buffer(result.text, waits=False) + MAIN)) != [expected]


def test_generic_form_of_lanes_in_warps_fuses_alike():
    _, generic, _ = run("iree-opt", "--mlir-print-op-generic", text=STAGED["all three"])
    custom, generic = (mlirtext.rewrite(text, "fuse-forall").text for text in (STAGED["all three"], generic))
    assert "barrier_region" in generic
    assert verify(generic, "iree-opt") == verify(custom, "iree-opt")


AFTER_FUSION = [
    "iree-codegen-gpu-fuse-and-hoist-parallel-loops",
    "canonicalize,cse,iree-loop-invariant-code-motion,iree-codegen-gpu-combine-value-semantic-barriers",
    "iree-codegen-generic-vectorization,canonicalize,cse",
    "iree-codegen-optimize-tensor-insert-extract-slices{fold-identity-slices=true},canonicalize,cse",
    "iree-eliminate-empty-tensors,empty-tensor-to-alloc-tensor,iree-codegen-gpu-infer-memory-space",
    "iree-codegen-iree-comprehensive-bufferize",
]


def test_irees_own_passes_take_the_fused_matmul_to_the_same_barriers_and_buffers():
    def bufferized(text):
        pipeline = f"--pass-pipeline=builtin.module(func.func({','.join(AFTER_FUSION)}))"
        status, output, errors = run("iree-opt", "--iree-gpu-test-target=gfx942", pipeline, text=text)
        assert status == 0, errors
        return sorted(
            re.findall(r"gpu\.barrier|barrier_region|memref\.alloc\(\) : \S+ \S+|linalg\.copy|memref\.copy", output)
        )

    text = read(shared("faults/sets/fuse-forall-today/in.mlir"))
    result = mlirtext.rewrite(text, "fuse-forall")
    assert result.applied == {"fuse-forall": 2}
    assert sum("workgroup" in each for each in bufferized(text)) == 2
    assert bufferized(result.text) == bufferized(text)


def test_a_consumer_that_is_not_the_whole_workgroup_is_left():
    text = read(shared("faults/sets/fuse-forall-today/in.mlir")).replace("[256, 1, 1]", "[512, 1, 1]")
    result = mlirtext.rewrite(text, "fuse-forall", explain=True)
    assert result.text == text
    assert any("the workgroup's 512 threads" in each.message for each in result.diagnostics)


@pytest.mark.parametrize(("threads", "is_fused"), [(384, True), (512, False)])
def test_a_consumer_of_warps_must_have_all_the_warps(threads, is_fused):
    sizes = f"workgroup_size = [{threads}, 1, 1] subgroup_size = 64"
    info = f"translation_info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> {sizes}>"
    text = TWELVE.replace("#gpu.thread", "#gpu.warp").replace(" {\n", f" attributes {{{info}}} {{\n", 1)
    result = mlirtext.rewrite(text, "fuse-forall", explain=True)
    assert ("barrier_region" in verify(result.text, "iree-opt")) == is_fused
    assert any("the workgroup's 8 warps" in each.message for each in result.diagnostics) != is_fused


def cases_of_iree(version):
    return read(shared(f"shuffle/{version}/transform_fuse_forall.mlir")).split("// -----")


def test_first_case_of_iree_meets_its_check_lines(tmp_path):
    """But for spelling: we write the map and the basis in place, and name each id."""
    case = cases_of_iree("iree-2024-05")[0]
    checks = case[case.index("// CHECK-LABEL") :]
    for theirs, ours in {
        "#[[$MAP]]": "#map1",
        "#[[$MAP2]]": "#map",
        "#[[$MAP1]]": "affine_map<(d0, d1) -> (d0 * 8 + d1)>",
        "(%c64, %c1)": "(64, 1)",
        "%[[IDS:.+]]:2": "%[[ID0:.+]], %[[ID1:.+]]",
        "%[[IDS]]#0": "%[[ID0]]",
        "%[[IDS]]#1": "%[[ID1]]",
    }.items():
        checks = checks.replace(theirs, ours)
    (tmp_path / "checks").write_text(checks)
    fused = re.sub(r"//.*", "", mlirtext.rewrite(case, "fuse-forall").text)
    status, _, errors = run("FileCheck-22", str(tmp_path / "checks"), text=fused)
    assert status == 0, errors


@pytest.mark.parametrize(
    ("version", "verdicts"),
    [
        ("iree-2024-05", ["applied", "is a block argument"]),
        ("iree-2024-06", ["applied", *["is a block argument"] * 3]),
        (
            "iree-2026-08",
            ["applied", "applied", "applied", "applied", "applied", "not static", "not static"],
        ),
    ],
)
def test_each_case_of_iree_is_fused_or_declined_for_its_reason(version, verdicts):
    for case, verdict in zip(cases_of_iree(version), verdicts, strict=True):
        code = re.sub(r"(?ms)^module attributes \{ transform.*?^\}", "", case)
        result = mlirtext.rewrite(code, "fuse-forall", explain=True)
        assert any(verdict in each.message for each in result.diagnostics)
        assert (result.text != code) == (verdict == "applied")
        if verdict == "applied":
            lowered = verify(mlirtext.rewrite(result.text, "shuffle").text, "iree-opt")
            assert lowered.count("= scf.forall") == code.count("= scf.forall") - 1
