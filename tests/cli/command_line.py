"""Runs the command in a process of its own, as a user does, and has the inputs that its tests share."""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from references import read, tool

COMMAND = [sys.executable, "-m", "mlirtext"]

OLD = "func.func @f(%a: i32, %b: i32) {\n  %r = my.old %a, %b : i32\n  return\n}\n"
NEW = "func.func @f(%a: i32, %b: i32) {\n  %r = my.new %b, %a : i32\n  return\n}\n"
UNDEFINED = "func.func @f() {\n  my.use %gone\n  return\n}\n"
UNREADABLE = "func.func @f() {\n  %r = my.old %a, %b : tensor<4\n}\n"
GENERIC = """\
#map = affine_map<(d0, d1) -> (d0, d1)>
func.func @f(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %r = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]}
      ins(%a : tensor<2x3xf32>) outs(%b : tensor<2x3xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}
"""

SWAP = """\
rule swap {
  doc "The new op takes its operands the other way round."
  match { %r = my.old %a, %b : $type }
  rewrite { %r = my.new %b, %a : $type }
}
"""
VERIFIER = 'rule no-old {\n  match { %r = my.old $_... }\n  warning "my.old is deprecated"\n}\n'


class Run(NamedTuple):
    status: int
    output: str
    errors: str


def run(*words, text="", **options):
    data = text.encode("utf-8", "surrogateescape")
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 300, **options}
    done = subprocess.run([*map(str, words)], input=data, check=False, **options)
    return Run(
        done.returncode, *((each or b"").decode("utf-8", "surrogateescape") for each in (done.stdout, done.stderr))
    )


def mlirtext(*arguments, **options):
    done = run(*COMMAND, *arguments, **options)
    assert "Traceback" not in done.errors, done.errors
    return done


def git(*arguments, **options):
    done = run(tool("git"), "-c", "user.name=test", "-c", "user.email=test@example.invalid", *arguments, **options)
    assert done.status == 0, done.errors
    return done.output


def put(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode("utf-8", "surrogateescape"))


def contents(folder="."):
    """The text of every file in a folder, so that a stray or a changed one shows."""
    return {str(path.relative_to(folder)): read(path) for path in sorted(Path(folder).rglob("*")) if path.is_file()}
