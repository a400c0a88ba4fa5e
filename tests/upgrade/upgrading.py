"""Runs the upgrade set, and the LLVM releases that judge it."""

import importlib.util
import re
import subprocess
import sys
from functools import cache

import pytest
from references import print_each, run, texts_in

import mlirtext

TOOLS = {llvm: f"mlir-opt-{llvm}" for llvm in (16, 17, 19, 20, 21, 22)} | {24: "iree-opt"}
DIALECTS = {
    *("affine", "arith", "bufferization", "builtin", "cf", "func", "gpu", "linalg"),
    *("math", "memref", "scf", "spirv", "tensor", "vector", "xegpu"),
}
GENERIC = "--mlir-print-op-generic"
INLINE = "--mlir-print-local-scope"
MARKER = "// -----\n"


def function(arguments, body):
    return f"func.func @f({arguments}) {{\n{body}\nreturn\n}}\n"


@cache
def rules(llvm, source=None):
    return mlirtext.load_rules("upgrade", {"llvm": llvm} | ({"from": source} if source else {}))


def complaints(result):
    return [each.message for each in result.diagnostics if each.severity != "note"]


def upgraded(text, llvm, source=None):
    """The new text, which must come without a report and be left alone by a second run."""
    result = mlirtext.rewrite(text, rules(llvm, source))
    assert not complaints(result), text
    if result.text != text:
        assert mlirtext.rewrite(result.text, rules(llvm, source)).text == result.text
    return result.text


def printed(llvm, chunks, *flags):
    """What that release prints for each chunk: "" if it rejects it."""
    if llvm > 17:
        return [text.strip() for _, text in print_each(TOOLS[llvm], chunks, *flags, batch=400)]
    # LLVM 16 and 17 know only their own marker.
    joined = MARKER.join(chunk.rstrip("\n") + "\n" for chunk in chunks)
    status, output, _ = run(TOOLS[llvm], "--allow-unregistered-dialect", "--split-input-file", *flags, text=joined)
    if status in (0, 1) and output.count(MARKER) == len(chunks) - 1:
        return [text.strip() for text in output.split(MARKER)]
    half = len(chunks) // 2
    return printed(llvm, chunks[:half], *flags) + printed(llvm, chunks[half:], *flags) if half else [""]


def loop_nests(llvm, programs):
    """The maps, iterators and bodies of the programs' named ops, as LLVM 22 prints them."""
    return printed(22, printed(llvm, programs, "--linalg-generalize-named-ops"), INLINE)


def needs_llvm23():
    """The flydsl wheel is from just after LLVM 23, and has none of the new syntax of 24."""
    if importlib.util.find_spec("flydsl") is None:
        pytest.skip("needs flydsl 0.5.0")


def assert_llvm23_accepts(text):
    needs_llvm23()
    script = "import sys; from flydsl._mlir import ir; ir.Module.parse(sys.stdin.read(), ir.Context())"
    done = subprocess.run([sys.executable, "-c", script], input=text, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


@cache
def corpus_chunks():
    """The corpus's chunks that name no dialect but the upgraded ones, without their comment lines."""
    chunks = [chunk for text in texts_in("corpus").values() for chunk in re.split(r"(?m)^.*?// -----.*\n", text)]
    chunks = [re.sub(r"(?m)^[ \t]*//.*\n", "", chunk) for chunk in chunks]
    prefixes = re.compile(r'(?m)(?:^[ \t]*|= |[!#])"?([a-z_]\w*)\.[A-Za-z]').findall
    return [chunk for chunk in chunks if chunk.strip() and set(prefixes(chunk)) <= DIALECTS]


@cache
def corpus_as_printed(llvm, *flags):
    return [text for text in printed(llvm, corpus_chunks(), *flags) if text.count("\n") > 2]
