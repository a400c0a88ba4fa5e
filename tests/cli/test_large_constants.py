"""A model's weights come out of every mode of `rewrite` as they went in."""

from pathlib import Path

import pytest
from command_line import COMMAND, NEW, OLD, SWAP, run

WEIGHTS = f'my.global dense<"0x{"0123456789ABCDEF" * 100_000}"> : i8\n'


def rewrite(*arguments):
    Path("swap.rules").write_text(SWAP)
    Path("model.mlir").write_text(WEIGHTS + OLD + WEIGHTS)
    return run(*COMMAND, "rewrite", "-r", "swap.rules", "model.mlir", *arguments)


@pytest.mark.parametrize("more", [[], ["--strip-comments"], ["--verify-diagnostics"], ["--verify-with", "cat"]])
@pytest.mark.parametrize(("mode", "target"), [([], None), (["-i"], "model.mlir"), (["-o", "out.mlir"], "out.mlir")])
def test_the_weights_are_written(mode, target, more):
    done = rewrite(*mode, *more)
    written = Path(target).read_text() if target else done.output
    assert (done.status, written.split(WEIGHTS)) == (0, ["", NEW, ""])


def test_a_diff_has_only_the_changed_line():
    lines = rewrite("--diff").output.splitlines()[2:]
    assert [line[:16] for line in lines if line[0] in "+-"] == ["-  %r = my.old %", "+  %r = my.new %"]
