"""A file is split where its RUN lines would split it."""

import pytest
from references import run
from rewriting import rewritten, simple

from mlirtext import parse
from mlirtext.syntax.stripping import strip_comments

BODY = "a.one\n// -----\na.two\n// =====\na.three\n"
USUAL, CUSTOM, WHOLE = ["a.one", "a.two a.three"], ["a.one a.two", "a.three"], ["a.one a.two a.three"]


def chunks(text):
    document = parse(text)
    assert document.diagnostics == []
    assert "".join(text[chunk.start : chunk.end] for chunk in document.chunks) == text
    return [" ".join(op.name for op in chunk.ops) for chunk in document.chunks if chunk.ops]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("my-opt %s -split-input-file", USUAL),
        ("my-opt --split-input-file %s | FileCheck %s", USUAL),
        ("my-opt %s \\\n// RUN: --split-input-file", USUAL),
        ("my-opt %s\n// RUN: my-opt %s --split-input-file", USUAL),
        ("sed s/a/b/ %s | my-opt --split-input-file", USUAL),
        ("(my-opt --split-input-file=true %s)", USUAL),
        ("%{run}\n// DEFINE: %{x} = 1", USUAL),
        ("MY_ROUNDTRIP", USUAL),
        ("%S/run.sh %s", USUAL),
        ("mlirtext -r collapse", USUAL),
        ('my-opt %s --split-input-file="// ====="', CUSTOM),
        ("my-opt %s '-split-input-file=// ====='", CUSTOM),
        ("my-opt %s | FileCheck %s", WHOLE),
        ("my-opt %s\n// Not with -split-input-file here.", WHOLE),
        ("my-opt %s --split-input-file=false", WHOLE),
        ("my-opt %s | my-opt --split-input-file", WHOLE),
    ],
)
def test_run_lines_decide(command, expected, newline):
    assert chunks(f"// RUN: {command}\n{BODY}".replace("\n", newline)) == expected


@pytest.mark.parametrize(
    ("line", "splits"),
    [
        ("// -----", True),
        ("  // -----  ", True),
        ("// -----// A heading //----- //", True),
        ("// // -----", True),
        ('"a.c"() : () -> () // -----', True),
        ("// ----", False),
        ("//-----", False),
    ],
)
def test_markers_are_those_of_mlir_opt(line, splits):
    text = f'// RUN: mlir-opt %s --split-input-file\n"a.a"() : () -> ()\n{line}\n"a.b"() : () -> ()\n'
    printed = run("mlir-opt-22", "--allow-unregistered-dialect", "--split-input-file", text=text)[1]
    assert len(chunks(text)) == printed.count("module") == 1 + splits


@pytest.mark.parametrize("banner", ["// ----- Helpers -----", "// -----------", "// ----- two"])
@pytest.mark.parametrize("head", ["", "// RUN: my-opt --split-input-file %s\n"])
def test_a_banner_is_a_comment(head, banner):
    assert chunks(f"{head}a.one\n{banner}\na.two\n") == ["a.one a.two"]


def test_a_marker_need_not_be_a_comment():
    assert chunks("// RUN: my-opt --split-input-file=@@@ %s\na.one\n@@@\na.two\n") == ["a.one", "a.two"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("a.one\n// -----\na.two\n", 2),
        ("module {\n// -----\na.two\n}\n", 1),
        ("%x = a.one\n// -----\na.two %x\n", 1),
        ("%x = a.one\n// -----\na.f {\n  %x = a.two\n  a.use %x\n}\n", 2),
        ("#k = 1\na.one\n// -----\na.two {k = #k}\n", 1),
        ("#k = 1\na.one\n// -----\n#k = 2\na.two {k = #k}\n", 2),
    ],
)
def test_without_run_lines_markers_split_unless_only_the_whole_is_valid(text, count):
    assert len(chunks(text)) == count


PARTS = """// RUN: split-file %s %t
// RUN: my-opt %t/a.mlir
// RUN: my-opt %t/b.mlir --split-input-file
// RUN: my-opt %t/odd.txt
//--- a.mlir
!t = i1
a.old : !t
// -----
a.one
//--- lib.c
int f(int *p) { return a.old; } // why
#--- b.mlir
!t = i2
a.old : !t
// -----
a.two
;--- run.py
a.old()
//--- odd.txt
a.three
//--- plain
a.four
"""


def test_parts():
    assert chunks(PARTS) == ["a.old a.one", "a.old", "a.two", "a.three", "a.four"]
    assert [op.types for op in parse(PARTS).walk() if op.name == "a.old"] == [["i1"], ["i2"]]


def test_other_languages_stay_as_they_are():
    assert rewritten(simple("a.old : $t", "a.new : $t"), PARTS) == PARTS.replace("a.old :", "a.new :")
    assert "return a.old; } // why\n#--- b.mlir" in strip_comments(PARTS, spare_unreadable=False)


def test_part_markers_are_comments_without_split_file():
    assert chunks("// RUN: my-opt %s\n//--- a.mlir\na.one\n//--- b.mlir\na.two\n") == ["a.one a.two"]
