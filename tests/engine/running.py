"""Executes MLIR with mlir-runner-22."""

import subprocess
from pathlib import Path

import pytest
from references import run, tool

LOWERING = [
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]


def printed_by(program):
    """The lines that `@main` prints. The program must be valid, and must come to an end."""
    runner = tool("mlir-runner-22")
    library = Path(runner).resolve().parent.parent / "lib" / "libmlir_c_runner_utils.so"
    if not library.exists():
        pytest.skip("needs the runner's libraries, from libmlir-22-dev")
    status, lowered, errors = run("mlir-opt-22", *LOWERING, text=program)
    assert status == 0, f"mlir-opt-22 rejects the program:\n{errors[:2000]}"
    command = [runner, "-O0", "-e", "main", "--entry-point-result=void", f"--shared-libs={library}"]
    try:
        # A wrong rewrite can make a loop endless.
        done = subprocess.run(command, input=lowered, capture_output=True, text=True, check=False, timeout=60)
    except subprocess.TimeoutExpired:
        raise AssertionError("the program does not end") from None
    assert done.returncode == 0, f"the program ends with status {done.returncode}:\n{done.stderr[:2000]}"
    return done.stdout.splitlines()
