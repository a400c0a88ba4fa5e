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
        ("iree-2024-06", ["applied", "is a block argument", "not the result", "mappings differ"]),
        (
            "iree-2026-08",
            ["applied", "applied", "not the result", "mappings differ", "mappings differ", "not static", "not static"],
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
            assert verify(mlirtext.rewrite(result.text, "shuffle").text).count("= scf.forall") == 1
