"""Runs a program on the CPU."""

import re
from pathlib import Path

import pytest
from references import run, tool

PASSES = [
    "--one-shot-bufferize=bufferize-function-boundaries",
    "--convert-linalg-to-loops",
    "--scf-forall-to-for",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]


def compiled(text):
    status, output, errors = run("mlir-opt-22", *PASSES, text=text)
    assert status == 0, f"{errors}\n{text}"
    return output


def numbers_printed(program):
    """The elements of each memref that the compiled program's `@main` prints, as flat lists."""
    folder = Path(tool("mlir-runner-22")).resolve().parent.parent / "lib"
    libraries = [next(folder.glob(f"libmlir_{name}_utils.so*"), None) for name in ("runner", "c_runner")]
    if None in libraries:
        pytest.skip("needs libmlir_runner_utils")
    flags = ["-e", "main", "--entry-point-result=void", f"--shared-libs={','.join(map(str, libraries))}"]
    status, output, errors = run("mlir-runner-22", *flags, text=program)
    assert status == 0, errors
    return [list(map(int, re.findall(r"-?\d+", data))) for data in re.split(r"Unranked.*data =", output)[1:]]
