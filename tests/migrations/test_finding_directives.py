"""`Directives` takes for a directive just what FileCheck does."""

import random

import pytest
from references import run

from mlirtext.syntax.filecheck import Directives


def found(text, marker="//"):
    lines = Directives(text, marker).lines(text)
    return [(line.prefix, line.suffix, text[line.content : line.end], line.is_live) for line in lines]


@pytest.mark.parametrize("marker", ["//", "#", ";"])
def test_prefixes_come_from_continued_and_defined_run_lines(marker):
    text = (
        "// DEFINE: %{check} = FileCheck %s --check-prefixes=gpu,X-1\n"
        "// RUN: tool | %{check} --check-prefix \\\n// RUN:   FOO\n"
        "// gpu: a\r\nx // row 0 FOO-NEXT:b \n// X-1-COUNT-2{ LITERAL }: c\n// BAR: d\n// CHECK: e\n// COM: gpu: f"
    )
    assert found(text.replace("//", marker), marker) == [
        ("gpu", "", "a", True),
        ("FOO", "-NEXT", "b", True),
        ("X-1", "-COUNT-2", "c", True),
        ("CHECK", "", "e", False),
        ("gpu", "", "f", False),
    ]


def test_a_directive_needs_no_comment():
    text = '# RUN: FileCheck %s\n"""\n  CHECK: a\n"""\nprint("#")  # CHECK: b\n'
    first, second = Directives(text, "#").lines(text)
    assert (text[first.start : first.end], text[second.start : second.end]) == ("CHECK: a", "# CHECK: b")


def test_full_lines_hold_for_the_prefixes_of_that_run_and_never_for_not():
    text = "// RUN: FileCheck %s -match-full-lines\n// RUN: FileCheck %s --check-prefix=B\n"
    text += "// CHECK: a\n// CHECK-NOT: a\n// B: a\n"
    assert [line.is_full_line for line in Directives(text).lines(text)] == [True, False, False]


@pytest.mark.parametrize("flags", ["--check-prefixes=CHECK,CHECK-N,a_1", "--check-prefix=CHECK --comment-prefixes=a_1"])
def test_filecheck_agrees(flags, tmp_path):
    """With `-vv`, FileCheck speaks of each line that it reads."""
    chance = random.Random(flags)
    words = ["CHECK", "CHECK-N", "a_1", "COM", "XCHECK", "CHECKS", "x-CHECK", "check"]
    heads = [word + ending for word in words for ending in ("", "-NOT", "-DAG", "{LITERAL}", "-NO", "{X}", " ")]
    lines = [
        chance.choice(["", "// ", "# x ", "%", "COM: ", "a_1: "]) + chance.choice(heads) + chance.choice([":", ": "])
        for _ in range(600)
    ]
    head = f"// RUN: FileCheck {flags}\n"
    # Labels keep the lines apart, so that one run judges all.
    checks = "".join(f"CHECK-LABEL: <{n}>\n{line}word\n" for n, line in enumerate(lines))
    (tmp_path / "checks").write_text(checks)
    text = "".join(f"<{n}>\n" for n in range(len(lines)))
    errors = run(
        "FileCheck-22",
        tmp_path / "checks",
        *flags.split(),
        "--allow-unused-prefixes",
        "-vv",
        "--dump-input=never",
        text=text,
    )[2]
    read = [f"checks:{2 * n + 2}:" in errors for n in range(len(lines))]
    directives = Directives(head)
    assert [bool((each := directives.line_at(line + "x", 0)) and each.is_live) for line in lines] == read
    assert 20 < sum(read) < 500
