"""The reference tools agree with what the golden cases of both sets expect."""

import re

import pytest
from references import ROOT, print_each, read, verify

import mlirtext

# These keep ops that are faulty on purpose, or that no release can parse.
UNREADABLE = ("old-forms-left", "verify-rotate", "verify-tensor")
CASES = [
    path
    for folder in ("shuffle", "fuse-forall")
    for path in sorted((ROOT / "golden" / folder).glob("*.expected.mlir"))
    if not path.name.startswith(UNREADABLE)
]


@pytest.mark.parametrize("path", CASES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_expected_file_verifies(path):
    text = read(path)
    if "iree_gpu.shuffle_tensor" in text:
        text = mlirtext.rewrite(text, "shuffle").text
    verify(text, "iree-opt" if "iree_gpu." in text else "mlir-opt-22")


def test_mlir_rejects_just_the_rotations_that_the_verifiers_report():
    text = read(ROOT / "golden/shuffle/verify-rotate.mlir")
    constants = "".join(re.findall(r".*[Cc]onstant .*\n", text))
    ops = re.findall(r".*(?:gpu\.rotate|RotateKHR).*\n", text)
    functions = [f"func.func @f(%v: f32, %d: i32, %signed: si32) {{\n{constants}{op}return\n}}\n" for op in ops]
    reported = [bool(mlirtext.rewrite(function, "shuffle").diagnostics) for function in functions]
    current = [function.replace(">, %v", "> %v") for function in functions]
    assert reported == [not printed.strip() for _, printed in print_each("mlir-opt-22", current)]
    assert set(reported) == {True, False}
