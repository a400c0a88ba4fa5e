"""Line breaks, spaces and comments between tokens decide nothing in text that mlir-opt accepts."""

import re
from functools import cache
from random import Random

import pytest
from references import print_each, texts_in, verify
from respacing import GAPS, reading, respaced
from rewriting import load, rewritten, rule

import mlirtext
from mlirtext.check.faults import faults_in
from mlirtext.diff.structure import differences
from mlirtext.syntax.splitting import chunk_spans

LAYOUTS = {"a few changes": (0.05, GAPS), "any gap": (1, GAPS), "a token a line": (1, ["\n"]), "one line": (1, [""])}
# It gives each constant another name, so every use must be found.
RENAME = """
stage renaming { once }
rule rename {
  match { %old = arith.constant $rest... }
  rewrite { %renamed = arith.constant $rest... }
  replace %old with %renamed
}
"""


@cache
def valid_chunks():
    """A sample of LLVM's tests, each with what mlir-opt prints for it."""
    texts = [*texts_in("corpus/llvm").values(), *texts_in("syntax").values()]
    chunks = [re.sub(r"(?m)^\s*//.*\n", "", text[start:end]) for text in texts for start, end in chunk_spans(text)]
    chunks = Random(0).sample([chunk for chunk in chunks if 0 < len(chunk.strip()) < 4000], 800)
    printed = print_each("mlir-opt-22", chunks, batch=400)
    return [(chunk, output) for chunk, (_, output) in zip(chunks, printed, strict=True) if output.strip()]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_reads_alike(layout):
    random = Random(layout)
    chunks, printed = zip(*valid_chunks(), strict=True)
    changed = [respaced(chunk, random, *LAYOUTS[layout]) for chunk in chunks]
    assert len(chunks) > 600
    assert [output.strip() for _, output in print_each("mlir-opt-22", changed, batch=400)] == [
        output.strip() for output in printed
    ]
    for chunk, text in zip(chunks, changed, strict=True):
        document = mlirtext.parse(text)
        # Where an undeclared op ends on a shared line, the text may not show.
        if document.chunks[0].doubts and "test." in text:
            continue
        assert reading(text) == reading(chunk), text
        assert list(faults_in(document.chunks[0])) == [], text
        assert list(differences(mlirtext.parse(chunk), document)) == [], text


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_is_rewritten_alike(layout):
    random, rules = Random(layout), load(RENAME)
    cases = [(chunk, output) for chunk, output in valid_chunks() if "= arith.constant" in chunk]
    results = [mlirtext.rewrite(respaced(chunk, random, *LAYOUTS[layout]), rules) for chunk, _ in cases]
    assert sum("%renamed" in result.text for result in results) > 0.9 * len(cases) > 80
    printed = print_each("mlir-opt-22", [result.text for result in results])
    for result, (_, output), (_, expected) in zip(results, printed, cases, strict=True):
        assert (output.strip(), result.failed) == (expected.strip(), False), result.text


@pytest.mark.parametrize(
    ("text", "aliases", "ops"),
    [
        ('#a\n = 1 : i32\n"a.b"() {x = #a} : () -> ()', {"#a": "1 : i32"}, 1),
        ('#a = 1 : i32 #b = [#a] !c = i1 "a.b"() {x = #b} : () -> !c', {"#a": "1 : i32", "#b": "[#a]", "!c": "i1"}, 1),
        ('#a // x = y\n= "s" #0 = 2 #-x = #0', {"#a": '"s"', "#0": "2", "#-x": "#0"}, 0),
        ("!t = memref<1xi8> memref.global @g : !t = dense<0>", {"!t": "memref<1xi8>"}, 1),
        ("!t = memref<1xi8>\nmemref.global @g :\n!t = dense<0>", {"!t": "memref<1xi8>"}, 1),
        ('"a.b"() {x = #a.b<YQ==>} : () -> ()\n"a.c"() : () -> !a.t<<=>>', {}, 2),
        ("#s = affine_set<(i):(i>=0,i< =4,i > = 1)>", {"#s": "affine_set<(i):(i>=0,i< =4,i > = 1)>"}, 0),
        ('%a // c\n : 2 = "a.b"() : () -> (i1, i1)\n"a.c"(%a #1) : (i1) -> ()', {}, 2),
        ('// note\r"a.b"() : () -> ()\n', {}, 1),
        ("module {} module {} func.func private @f() module {}", {}, 4),
        ('func.func @f() {\n  emitc.call_opaque\n  "g"() : () -> ()\n  return\n}', {}, 3),
        ('"a.b"() : () -> () {-# external_resources: {} #-}', {}, 1),
    ],
)
def test_unusual_text(text, aliases, ops):
    verify(text)
    (chunk,) = mlirtext.parse(text).chunks
    assert (chunk.error, chunk.aliases.definitions, len(chunk.ops)) == (None, aliases, ops)
    assert list(faults_in(chunk)) == []


@pytest.mark.parametrize(("name", "index"), [("%i", "%i -1"), ("%7", "%7-1")])
def test_a_name_does_not_run_into_what_touched_a_number(name, index):
    text = (
        f"func.func @f(%m: memref<9xf32>, {name}: index) {{\n  %0 = my.id {name}\n"
        "  %1 = affine.load %m[%0-1] : memref<9xf32>\n  return\n}\n"
    )
    result = rewritten(rule("replace %r with %x", match="%r = my.id %x"), text)
    assert f"%m[{index}]" in result
    verify(result)
