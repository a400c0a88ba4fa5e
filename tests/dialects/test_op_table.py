"""The op table is what its script writes, and says what the compilers do."""

import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from references import ROOT, print_each, texts_in, tool, verify

from mlirtext.dialects.declarations import TRAITS
from mlirtext.dialects.table import declaration
from mlirtext.syntax.document import chunk_spans, parse

OPS = ROOT / "mlirtext/dialects/upstream"
NAMES = [name for path in sorted(OPS.iterdir()) for name in re.findall(r"(?m)^(?:extend )?op (\S+)", path.read_text())]


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_the_table_is_what_the_script_writes(tmp_path):
    for needed in ("mlir/IR/OpBase.td", "llvm/Frontend/OpenMP/OMP.td"):
        if not Path("/usr/lib/llvm-22/include", needed).exists():
            pytest.skip(f"needs {needed}, from libmlir-22-dev and llvm-22-dev")
    script = ROOT / "scripts/generate_op_table.py"
    subprocess.run([sys.executable, script, "--tblgen", tool("llvm-tblgen-22"), "--output", tmp_path], check=True)
    assert contents(tmp_path) == contents(OPS)


def test_the_table_is_in_the_wheel(tmp_path):
    subprocess.run([tool("pyproject-build"), "--wheel", "--outdir", tmp_path, ROOT], check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        packed = {
            Path(name).name: wheel.read(name).decode() for name in wheel.namelist() if "/dialects/upstream/" in name
        }
    assert packed == contents(OPS)


def test_every_dialect_with_ops_is_there():
    listed = subprocess.run([tool("mlir-opt-22"), "--show-dialects"], capture_output=True, text=True, check=True)
    dialects = {name for name in listed.stdout.split()[-1].split(",") if not name.startswith("test")}
    assert dialects - {name.partition(".")[0] for name in NAMES if declaration(name).is_declared} == {"dlti"}


def test_every_field_has_one_of_its_values():
    infos = [declaration(name) for name in NAMES]
    assert {info.effects for info in infos} == {"none", "read", "write", "buffers", "regions", "unknown"}
    assert {info.flow for info in infos} == {"", "for", "while", "branch", "yield", "condition"}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("arith.addi", "none pure"),
        ("gpu.shuffle", "none"),
        ("memref.alloc", "none"),
        ("memref.load", "read"),
        ("memref.dealloc", "write"),
        ("affine.dma_start", "write"),
        ("gpu.barrier", "write"),
        ("llvm.load", "write"),
        ("linalg.matmul", "buffers"),
        ("linalg.yield", "none terminator"),
        ("tensor.pad", "regions"),
        ("scf.for", "regions for"),
        ("scf.condition", "none terminator condition"),
        ("func.call", "unknown"),
        ("call", "unknown"),
        ("return", "none terminator"),
        ("module", "unknown isolated graph"),
        ("ml_program.func", "unknown isolated function"),
        ("hw.module", "unknown isolated graph undeclared"),
        *((name, "unknown undeclared") for name in ("my.op", "memref.lod", "arith", "", ".", "../upstream/arith.addi")),
        ("a\0.b", "unknown undeclared"),
        ("arith.maxf", "none pure undeclared"),
        pytest.param("x" * 5000 + ".y", "unknown undeclared", id="long"),
    ],
)
def test_what_is_known(name, expected):
    op = declaration(name)
    traits = [trait for trait in TRAITS if getattr(op, f"is_{trait}")]
    assert " ".join([op.effects, *traits, op.flow, "undeclared" * (not op.is_declared)]).split() == expected.split()


@pytest.mark.parametrize(
    "op",
    [
        "%x = arith.addi %v, %v : i32",
        "%x = memref.alloc() : memref<4xi32>",
        "%x = memref.load %n[%i] : memref<4xi32>",
        "%x = vector.transfer_read %n[%i], %v : memref<4xi32>, vector<4xi32>",
        "%x = llvm.load volatile %p : !llvm.ptr -> i32",
        "%x = memref.atomic_rmw addi %v, %n[%i] : (i32, memref<4xi32>) -> i32",
        "memref.store %v, %n[%i] : memref<4xi32>",
        "memref.copy %m, %n : memref<4xi32> to memref<4xi32>",
        "memref.dealloc %n : memref<4xi32>",
        "linalg.fill ins(%v : i32) outs(%n : memref<4xi32>)",
        "llvm.store %v, %p : i32, !llvm.ptr",
        "gpu.barrier",
    ],
)
def test_what_may_write_is_what_keeps_mlir_from_merging_two_loads(op):
    text = f"""
    func.func @f(%m: memref<4xi32>, %n: memref<4xi32>, %i: index, %v: i32, %p: !llvm.ptr) -> (i32, i32) {{
      %a = memref.load %m[%i] : memref<4xi32>
      {op}
      %b = memref.load %m[%i] : memref<4xi32>
      return %a, %b : i32, i32
    }}"""
    ((_, output),) = print_each("mlir-opt-22", [verify(text)], "--cse")
    is_merged = output.count("memref.load %arg0") == 1
    # MLIR knows that freeing changes no value that a valid program reads.
    expected = is_merged and "dealloc" not in op
    assert (declaration(parse(op).ops[0].name).effects in ("none", "read")) == expected


def test_isolation_agrees_with_iree():
    """An op is isolated if a use in its region is valid with the definition inside, and invalid with it outside."""
    definition, use = '%probe = "a.b"() : () -> i32\n', '"a.c"(%probe) : (i32) -> ()\n'
    texts = texts_in("corpus/iree").values()
    chunks = sorted((text[start:end] for text in texts for start, end in chunk_spans(text)), key=len)
    foreign = [name for name in NAMES if name.startswith(("util.", "flow.", "stream.", "hal.", "iree_", "vm."))]
    probes = []
    for name in [*foreign, "flow.dispatch.region", "stream.async.execute", "scf.for", "gpu.func"]:
        holders = (op for text in chunks if name in text for op in parse(text).walk() if op.name == name)
        with_bodies = (op for op in holders if op.regions and op.regions[0].ops)
        for _, op in zip(range(12), with_bodies, strict=False):
            text, first = op.region.chunk.text, op.regions[0].ops[0].start
            inside = text[:first] + definition + use + text[first:]
            outside = text[: op.start] + definition + text[op.start : first] + use + text[first:]
            probes += [(name, inside), (name, outside)]
    outputs = [output.strip() for _, output in print_each("iree-opt", [text for _, text in probes])]
    names = [name for name, _ in probes[::2]]
    pairs = list(zip(names, outputs[::2], outputs[1::2], strict=True))
    assert {name for name, inside, _ in pairs if inside} == set(names) >= set(foreign)
    assert {name for name, _, outside in pairs if outside} == {
        name for name in names if not declaration(name).is_isolated
    }


def test_only_the_dialects_that_are_asked_about_are_opened():
    script = """
import sys, mlirtext
sys.addaudithook(lambda event, words: event == "open" and str(words[0]).endswith(".rules") and print(words[0]))
document = mlirtext.parse("%a = arith.constant 1 : i8\\n%b = math.absi %a : i8\\n%c = index.sizeof\\n")
assert document.ops[1].results[0].type == "i8"
"""
    opened = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert [Path(path).stem for path in opened.split()] == ["math"]
