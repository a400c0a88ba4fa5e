import json
import os
import shutil
import time
from pathlib import Path

import pytest
from command_line import contents, mlirtext, put, run
from references import read, tool

RUN = "// RUN: opt %s | FileCheck %s\n"
STALE, TRUE = "// CHECK: my.op 1\nmy.op 2\n", "// CHECK: my.op 2\nmy.op 2\n"
# Prints its input without comments. Like a real tool, it writes where `-o` says.
OPT = r"""#!/bin/sh
echo started >> "$STARTS"
case $2 in -o) exec > "$3" ;; --fail) echo 'error: bad input' >&2; exit 1 ;; --crash) kill -SEGV $$ ;;
  --loop) sleep 60 & echo $! > "$STARTS"; wait ;; --count) echo "my.op $(grep -c 2 "$1")"; exit ;; esac
grep -v '^//' "$1"
"""


@pytest.fixture(autouse=True)
def programs(scratch_folder, tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("programs")
    for name in ("opt", "other"):
        (folder / name).write_text(OPT)
        (folder / name).chmod(0o755)
    tool("FileCheck-22")
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("STARTS", str(folder / "starts"))
    (folder / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder / "temporary"))
    yield folder
    assert not list((folder / "temporary").iterdir())


def update(*arguments, **options):
    return mlirtext("update-checks", "--allow", "opt", *arguments, **options)


def test_the_ways_to_get_the_result():
    put({"t/é a.mlir": RUN + STALE, "t/true.mlir": RUN + TRUE, "t/plain.mlir": "my.op\n"})
    before = contents()
    assert update("t/é a.mlir") == (0, RUN + TRUE, "")
    assert "\n-// CHECK: my.op 1\n+// CHECK: my.op 2\n" in update("t", "--diff").output
    assert update("t", "--check") == (1, "", "would update t/é a.mlir: mended 1 directive\n1 of 2 tests would change\n")
    assert [each["path"] for each in json.loads(update("t", "--check", "--format", "json").output)] == ["t/é a.mlir"]
    assert (update("t").status, update().status, contents()) == (2, 2, before)
    assert update("t", "-i", "-j2").status == 0
    assert contents() == before | {"t/é a.mlir": RUN + TRUE}
    assert update("t", "--check").status == 0


@pytest.mark.parametrize(
    "lines",
    [
        "// RUN: opt \\\n// RUN: %s -o %t\n// RUN: FileCheck %s < %t\n",
        "// RUN: opt %s > %t.a && FileCheck --input-file=%t.a %s\n",
        "// DEFINE: %{run} = opt %S/../t/in*.txt\n// RUN: %{run} 2>&1 | FileCheck %s\n",
        "// RUN: (not opt %s --fail 2>/dev/null && opt %s) | FileCheck %s\n",
        "// RUN: not --crash opt %s --crash\n// RUN: opt %s --fail || opt %s | FileCheck %s -DX=%%\n",
        "// RUN: opt %s -o %S/input.txt; opt %s -o %s.new\n" + RUN,
    ],
)
def test_run_lines_are_run_as_by_lit_and_write_no_file_of_the_user(lines):
    put({"t/a.mlir": lines + STALE, "t/input.txt": "my.op 2\n"})
    assert update("t", "-i").status == 0
    assert contents() == {"t/a.mlir": lines + TRUE, "t/input.txt": "my.op 2\n"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("opt %s | other - | FileCheck %s", "`other` is not allowed"),
        ("./opt %s | FileCheck %s", "`./opt` is not allowed"),
        ("env A=1 opt %s | FileCheck %s", "environment"),
        ("opt %s -o HERE/kept | FileCheck %s", "outside"),
        ("opt %s -o=../kept | FileCheck %s", "outside"),
        ("opt %s > %t/../../kept; FileCheck %s", "outside"),
        ("opt %s --load-pass-plugin=%S/p.so | FileCheck %s", "load code"),
        ("opt %s %extra_flags | FileCheck %s", "`%extra_flags`"),
        ("opt %s %if gpu %{ -x %} | FileCheck %s", "`%if`"),
        ("opt %s 'open | FileCheck %s", "quote"),
    ],
)
def test_a_line_that_may_not_run_starts_nothing(line, message, programs):
    put({"a.mlir": f"// RUN: {line}\n{STALE}".replace("HERE", os.getcwd()), "kept": "kept"})
    before = contents()
    done = update("a.mlir", "-i")
    assert (done.status, contents(), (programs / "starts").exists()) == (2, before, False)
    assert done.errors.startswith("a.mlir:1:4: error: this line is not run") and message in done.errors


def test_nothing_is_allowed_by_default_or_by_configuration(programs):
    put({"a.mlir": RUN + STALE})
    assert "pass `--allow opt`" in mlirtext("update-checks", "a.mlir", "-i").errors
    put({"mlirtext.toml": 'allow = ["opt"]\n'})
    assert mlirtext("update-checks", "a.mlir", "-i").status == 2
    assert not (programs / "starts").exists()
    assert "no program `absent`" in update("a.mlir", "--allow", "x=absent", "--no-config").errors


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("opt %s --fail", 2, "help: error: bad input"),
        ("opt %s --fail; opt %s", 2, "help: error: bad input"),
        ("opt %s --fail | FileCheck %s || opt %s", 2, "`opt` failed with status 1, so a FileCheck of this line is not"),
        ("(opt %s --fail > %t && FileCheck %s < %t) || opt %s", 2, "help: error: bad input"),
        ("not opt %s --crash", 2, "`opt` crashed"),
        ("not opt %s", 2, "though `not`"),
        ("other %s | FileCheck %s", 2, "a RUN line that uses it was not run"),
        ("opt %s --count | FileCheck %s --check-prefix=N\n// N: my.op 7", 1, "the updated test would fail"),
    ],
)
def test_a_test_that_would_not_pass_as_a_whole_stays(line, status, message):
    put({"a.mlir": f"{RUN}// RUN: {line}\n{STALE}"})
    before = contents()
    done = update("a.mlir", "-i")
    assert (done.status, contents()) == (status, before)
    assert message in done.errors


def test_a_line_that_is_not_run_holds_back_only_its_own_prefix():
    lines = RUN + "// RUN: other %s | FileCheck %s --check-prefix=OTHER\n// OTHER: x\n"
    put({"a.mlir": lines + STALE})
    assert (update("a.mlir", "-i").status, read("a.mlir")) == (2, lines + TRUE)


def test_the_time_limit_ends_the_tool_and_what_it_started(programs):
    put({"a.mlir": RUN.replace("%s |", "%s --loop |") + STALE, "b.mlir": RUN + STALE})
    done = update("a.mlir", "-i", "--timeout", "2")
    assert done.status == 2 and "took more than 2 seconds" in done.errors
    state = Path(f"/proc/{read(programs / 'starts').strip()}/stat")
    for _ in range(100):
        if not state.exists() or ") Z " in state.read_text():
            return
        time.sleep(0.1)
    pytest.fail("the tool's child still runs")


def test_filecheck_has_the_last_word_and_is_not_needed(programs, monkeypatch):
    put({"a.mlir": RUN + STALE})
    done = update("a.mlir", "-i", "--allow", "FileCheck=false")
    assert (done.status, read("a.mlir")) == (1, RUN + STALE) and "FileCheck says" in done.errors
    (programs / "grep").symlink_to(shutil.which("grep"))
    monkeypatch.setenv("PATH", str(programs))
    done = update("a.mlir", "-i")
    assert (done.status, read("a.mlir")) == (0, RUN + TRUE) and "FileCheck is not on the path" in done.errors


def test_tests_that_are_left_alone():
    heads = {"x": "// XFAIL: *\n", "s": "// mlirtext: skip-file\n", "r": "// REQUIRES: gpu\n", "excluded": ""}
    put({f"{name}.mlir": RUN + head + STALE for name, head in heads.items()})
    put({"mlirtext.toml": 'exclude = ["excluded.mlir"]\n'})
    before = contents()
    done = update(".", "-i")
    assert (done.status, contents()) == (1, before) and "r.mlir:2:" in done.errors
    assert update("r.mlir", "-i").status == 0 and read("r.mlir").endswith(TRUE)


def test_lit_passes_a_suite_that_was_written_and_then_mended():
    config = f"""\
import lit.formats
config.name, config.suffixes, config.test_format = "suite", [".mlir"], lit.formats.ShTest()
config.test_exec_root = {str(Path("ran").absolute())!r}
config.environment["FILECHECK_OPTS"] = "-enable-var-scope"
config.substitutions += [("FileCheck", {tool("FileCheck-22")!r}), ("mlir-opt", {tool("mlir-opt-22")!r})]
"""
    function = "func.func @f(%a: i32) -> i32 {\n  %z = arith.constant 0 : i32\n"
    function += "  %r = arith.addi %a, %z : i32\n  return %r : i32\n}\n"
    put({"s/lit.cfg.py": config, "s/a.mlir": "// RUN: mlir-opt %s | FileCheck %s\n" + function})
    for flag in ("", " --canonicalize"):
        put({"s/a.mlir": read("s/a.mlir").replace("%s |", f"%s{flag} |")})
        assert run(tool("lit"), "s").status == 1
        assert update("s", "-i", "--allow", f"mlir-opt={tool('mlir-opt-22')}").status == 0
        assert run(tool("lit"), "s").status == 0
    assert "return %[[A]] : i32" in read("s/a.mlir") and read("s/a.mlir").endswith(function)


def test_check_reports_a_dead_directive_with_its_mend():
    put({"a.mlir": RUN + "// expected-error @+2 {{x}}\n// CHECK-LABLE: my.op\nmy.op\n"})
    done = mlirtext("check", "a.mlir")
    assert done.status == 1 and done.errors.startswith("a.mlir:3:4: warning:")
    assert "did you mean `CHECK-LABEL:`?" in done.errors
    assert update("a.mlir", "-i").status == 0 and mlirtext("check", "a.mlir").status == 0
