"""Writes docs/learn.svg: what a terminal shows when one test is mended and the rest follow.

    python scripts/picture.py

The commands really run, in a new git repository and on a pseudo-terminal.
"""

import os
import pty
import subprocess
import sys
import tempfile
from contextlib import suppress
from io import StringIO
from pathlib import Path

from rich.console import Console
from rich.text import Text

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "learn.svg"
WIDTH = 100

TEST = """\
func.func @fill(%value: {0}, %buffer: {1}) {{
  // CHECK: toy.fill(%[[V]], %[[B]]) : {0}, {1}
  toy.fill(%value, %buffer) : {0}, {1}
  return
}}
"""
TESTS = {"a": ("f32", "memref<4xf32>"), "b": ("i8", "memref<?x8xi8>")}
MENDED = (
    "  toy.fill(%value, %buffer) : f32, memref<4xf32>",
    "  toy.fill ins(%value : f32) outs(%buffer : memref<4xf32>)",
)
COMMANDS = (
    ("git diff -U0 | tail -n 2", "One op was mended by hand."),
    ("mlirtext learn --git > edit.rules", ""),
    ("cat edit.rules", ""),
    ("mlirtext rewrite -r edit.rules -i .", ""),
    ("git diff -U0 test/b.mlir | tail -n 4", "The others follow, with their CHECK lines."),
)
# rich's own frame loads its font from the network.
FRAME = """\
<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg">
<style>
.{unique_id}-matrix {{ font-family: monospace; font-size: {char_height}px; line-height: {line_height}px; }}
{styles}
</style>
<defs>{lines}</defs>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})">{backgrounds}<g class="{unique_id}-matrix">{matrix}</g></g>
</svg>
"""


def on_a_terminal(command: str, folder: str, environment: dict[str, str]) -> str:
    ours, theirs = pty.openpty()
    with subprocess.Popen(command, shell=True, cwd=folder, env=environment, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        # Linux ends a terminal's output with an error.
        with suppress(OSError):
            while block := os.read(ours, 4096):
                shown += block
    os.close(ours)
    if process.returncode:
        sys.exit(f"`{command}` failed:\n{shown.decode()}")
    return shown.decode().replace("\r\n", "\n").removesuffix("\n")


def picture() -> str:
    console = Console(record=True, width=WIDTH, file=StringIO())
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "NO_COLOR"))}
    environment |= {"TERM": "xterm-256color", "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "test").mkdir()
        for name, types in TESTS.items():
            Path(folder, "test", f"{name}.mlir").write_text(TEST.format(*types))
        setup = "git init && git config color.ui always && git add . && git -c user.name=a -c user.email=a commit -m a"
        on_a_terminal(setup, folder, environment)
        Path(folder, "test", "a.mlir").write_text(TEST.format(*TESTS["a"]).replace(*MENDED))
        for command, remark in COMMANDS:
            console.print(Text.assemble(("$ ", "cyan"), (command, "bold"), (f"  # {remark}" * bool(remark), "dim")))
            console.print(Text.from_ansi(on_a_terminal(command, folder, environment)))
    return console.export_svg(title="", code_format=FRAME, unique_id="terminal")


if __name__ == "__main__":
    PICTURE.write_text(picture(), "utf-8", newline="\n")
