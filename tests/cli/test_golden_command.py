import os
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from command_line import GENERIC, NEW, OLD, SWAP, UNDEFINED, VERIFIER, contents, mlirtext, put, run
from references import read, tool

RUN = "// RUN: mlirtext rewrite %s -r swap.rules\n"
PLUGIN = "import mlirtext\nopen('ran', 'w')\n@mlirtext.function\ndef agrees(type: str) -> bool:\n    return True\n"


@pytest.fixture(autouse=True)
def case(scratch_folder):
    put({"g/swap.rules": SWAP, "g/verifier.rules": VERIFIER, "g/a.mlir": RUN + OLD, "g/a.expected.mlir": RUN + NEW})


def golden(*arguments, **options):
    return mlirtext("golden", *arguments, **options)


def run_pytest(*arguments):
    return run(
        sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--basetemp", "temporary", "g", *arguments
    )


def test_a_case_passes_from_any_folder_and_by_any_of_its_names():
    put({"g/plain.mlir": OLD, "g/lit.mlir": RUN.replace("\n", " | FileCheck %s\n"), "g/other.expected.txt": "text"})
    passed = (0, "1 passed, 0 failed\n", "")
    assert golden() == golden(cwd="g") == golden("g/a.expected.mlir", "./g/a.mlir", "g/") == passed


def test_a_mismatch_shows_a_diff_until_it_is_recorded():
    put({"g/a.expected.mlir": RUN + OLD})
    done = golden()
    assert done.status == 1 and done.output.startswith("FAILED g/a.mlir: the output differs\n")
    assert "\n-  %r = my.old %a, %b : i32\n+  %r = my.new %b, %a : i32\n" in done.output
    assert golden("--update") == (0, "updated g/a.mlir\n0 passed, 0 failed, 1 updated\n", "")
    assert read("g/a.expected.mlir") == RUN + NEW


def test_a_case_without_an_expected_file_fails():
    os.unlink("g/a.expected.mlir")
    done = golden()
    assert done.status == 1 and "record it with `--update`" in done.output
    assert not Path("g/a.expected.mlir").exists()


def test_an_expected_file_without_a_case_fails_and_stays():
    put({"g/b.expected.mlir": NEW, "g/c.expected.txt": "c.mlir:1:1: error: gone\n"})
    before = contents()
    done = golden("--update")
    assert (done.status, done.output.count("an expected file has no case"), contents()) == (1, 2, before)


def test_diagnostics_are_recorded_compared_and_dropped():
    line = "// RUN: mlirtext check %s -r %S/verifier.rules\n"
    put({"g/a.mlir": line + OLD.replace("i32\n", "i32 // see g/notes\n")})
    assert golden("--update").status == 0
    assert read("g/a.expected.txt").startswith("a.mlir:3:")
    assert "my.old is deprecated" in read("g/a.expected.txt") and "g/notes" in read("g/a.expected.txt")
    assert golden(cwd="g").status == golden(Path.cwd()).status == 0
    put({"g/verifier.rules": ""})
    assert "the diagnostics differ" in golden().output
    assert golden("--update").status == 0 and not Path("g/a.expected.txt").exists()


def test_output_that_a_second_run_changes_is_not_recorded():
    # Stripping takes away the comment that protected the op in the first run.
    put({"g/a.mlir": RUN.replace("\n", " --strip-comments\n// mlirtext: skip\n") + OLD})
    done = golden("--update")
    assert done.status == 1 and "a second run changes the output again" in done.output
    assert read("g/a.expected.mlir") == RUN + NEW


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("rewrite %s -r swap.rules; touch ran", "no shell runs it"),
        ("rewrite %s -r swap.rules > ran", "no shell runs it"),
        ("rewrite %s -r swap.rules | tee ran", "no shell runs it"),
        ("rewrite %s -r '$(touch ran)'", "cannot read the rule file"),
        ("rewrite %s -r swap.rules -o ran", "cannot use `-o`"),
        ("rewrite %s -r swap.rules -i", "cannot use `-i`"),
        ("rewrite %s -r swap.rules --verify-with 'touch ran'", "cannot use `--verify-with`"),
        ("rewrite %s -r swap.rules --plugin code.py", "allow it with `--plugin code.py`"),
        ("rewrite other.mlir -r swap.rules", "must name `%s`"),
        ("rewrite %s", "names no rules"),
        ("rewrite %s --help", "the RUN line is wrong"),
        ("rewrite %s -r 'open", "the RUN line is wrong"),
        ("golden %s", "runs `mlirtext rewrite` or `mlirtext check`"),
        ("check %s -r verifier.rules --verify-diagnostics", "unexpected warning"),
    ],
)
def test_a_run_line_is_interpreted_and_can_do_no_harm(line, message):
    put({"g/a.mlir": f"// RUN: mlirtext {line}\n{OLD}", "code.py": PLUGIN, "g/code.py": PLUGIN})
    before = contents()
    done = golden("--update")
    assert (done.status, contents()) == (1, before)
    assert message in done.output


def test_a_run_line_may_continue_and_use_a_plugin_that_the_user_allows():
    lines = "\ufeff// RUN: mlirtext rewrite %s \\\r\n// RUN:   -r swap.rules --plugin %S/code.py | FileCheck %s\r\n"
    put({"g/a.mlir": lines + OLD, "g/a.expected.mlir": lines + NEW, "g/code.py": PLUGIN})
    put({"g/swap.rules": SWAP.replace("  rewrite", "  where agrees(type)\n  rewrite")})
    assert golden("--plugin", "g/code.py").status == 0
    assert run_pytest().status == 1
    put({"pytest.ini": "[pytest]\nmlirtext_plugins = g/code.py\n"})
    assert run_pytest().status == 0


def test_selection_and_parallel_runs():
    for index in range(60):
        put({f"g/n{index}.mlir": RUN + OLD, f"g/n{index}.expected.mlir": RUN + (NEW if index % 20 else OLD)})
    alone = golden("-j1")
    assert alone.output.endswith("58 passed, 3 failed\n") and golden("-j3") == alone
    assert golden("-k", "n59", "-k", "g/a").output == "2 passed, 0 failed\n"
    assert golden("-k", "absent").status == golden("absent").status == 2
    assert golden("-k", "absent", "--hook").status == 0


def test_junit_keeps_text_as_text():
    put({'g/<é&"b>.mlir': f"{RUN}// ]]> <x> \x1b \udce9\n{OLD}", 'g/<é&"b>.expected.mlir': ""})
    assert golden("--junit-xml", "reports/golden.xml").status == 1
    (suite,) = ElementTree.parse("reports/golden.xml").getroot()
    failed, passed = suite
    assert (suite.get("tests"), suite.get("failures"), passed.get("name"), len(passed)) == ("2", "1", "a.mlir", 0)
    assert failed.get("name") == '<é&"b>.mlir'
    assert "+// ]]> <x> \\x1b \\udce9\n" in failed.find("failure").text


@pytest.mark.parametrize("file", ["", " {}"], ids=["piped", "named"])
def test_a_tool_is_snapshot_and_compared_by_structure(file):
    command = ["--tool", f"{tool('mlir-opt-22')} --canonicalize{file}"]
    put({"g/é $(x).mlir": GENERIC})
    assert golden(*command).status == 1
    assert golden(*command, "--update").output.endswith("0 passed, 0 failed, 1 updated\n")
    assert read("g/a.expected.mlir") == RUN + NEW
    snapshot = read("g/é $(x).expected.mlir")
    put({"g/é $(x).expected.mlir": snapshot.replace("%arg0", "%input")})
    assert golden(*command) == (0, "1 passed, 0 failed\n", "")
    assert run_pytest("--mlirtext-tool", command[1]).status == 0
    put({"g/é $(x).expected.mlir": snapshot.replace("return %arg0", "return %arg1")})
    done = golden(*command)
    assert done.status == 1 and "-    return %arg1" in done.output


def test_a_tool_that_fails_or_is_absent_records_nothing():
    put({"g/b.mlir": UNDEFINED})
    before = contents()
    done = golden("--tool", tool("mlir-opt-22") + " {}", "--update")
    assert done.status == 1 and "failed with status 1" in done.output
    assert (golden("--tool", "absent-opt {}", "--update").status, contents()) == (2, before)


def test_pytest_collects_the_same_cases_and_records_nothing_unasked():
    put({"g/plain.mlir": OLD, "g/new.mlir": RUN + OLD, "g/lone.expected.mlir": NEW})
    put({"g/wrong.mlir": RUN + OLD, "g/wrong.expected.mlir": RUN + OLD})
    before = contents("g")
    done = run_pytest()
    assert (done.status, contents("g")) == (1, before)
    assert "3 failed, 1 passed" in done.output and golden("g").output.endswith("1 passed, 3 failed\n")
    assert "+  %r = my.new %b, %a : i32" in done.output and "an expected file has no case" in done.output


@pytest.mark.parametrize(("flag", "status"), [("--force-regen", 1), ("--regen-all", 0)])
def test_pytest_records_what_the_command_would(flag, status):
    files = {
        "a.mlir": RUN + OLD,
        "a.expected.mlir": "stale",
        "a.expected.txt": "a.mlir:1:1: error: stale\n",
        "crlf.mlir": (RUN + "// caf\udce9\n" + OLD).replace("\n", "\r\n"),
        "warns.mlir": RUN.replace("swap", "verifier") + OLD,
        "swap.rules": SWAP,
        "verifier.rules": VERIFIER,
    }
    put({f"{folder}/{name}": text for folder in "gh" for name, text in files.items()})
    assert run_pytest(flag).status == status
    assert golden("h", "--update").status == 0
    assert contents("g") == contents("h") and "warns.expected.txt" in contents("g")
    assert run_pytest().status == 0


def test_under_lit_a_wrong_check_line_fails():
    config = f"""\
import os, lit.formats
config.name = "cases"
config.suffixes = [".mlir"]
config.test_format = lit.formats.ShTest()
config.environment.update(os.environ)
config.substitutions.append(("FileCheck", {tool("FileCheck-22")!r}))
"""
    line = "// RUN: mlirtext rewrite %s -r %S/swap.rules --strip-comments | FileCheck %s\n"
    put({"lit/lit.cfg.py": config, "lit/swap.rules": SWAP})
    put({"lit/right.mlir": f"{line}// CHECK: my.new %b, %a\n{OLD}", "lit/wrong.mlir": f"{line}// CHECK: my.old\n{OLD}"})
    done = run(tool("lit"), "-a", "lit")
    assert done.status == 1
    assert "PASS: cases :: right.mlir" in done.output and "FAIL: cases :: wrong.mlir" in done.output
    assert "expected string not found" in done.output


def test_every_run_line_is_run_or_refused():
    second = "// RUN: mlirtext check %s\n"
    put({"g/a.mlir": RUN + second + OLD, "g/a.expected.mlir": RUN + second + NEW})
    assert golden().status == 0
    put({"g/a.mlir": RUN + second + UNDEFINED})
    assert "the RUN line on line 2 fails" in golden("--update").output
    put({"g/a.mlir": RUN + "// RUN: not mlirtext rewrite %s -r verifier.rules\n" + OLD})
    assert golden("--update").status == 0 and "deprecated" in read("g/a.expected.txt")
    put({"g/a.mlir": RUN + "// RUN: mlirtext rewrite %s --rename my.old my.other\n" + OLD})
    assert golden("--update").status == 0
    assert [part.count("%r = my.other") for part in read("g/a.expected.mlir").split("// ----- from line 2\n")] == [0, 1]
    put({"g/a.mlir": RUN + "// RUN: touch ran\n" + OLD})
    before = contents()
    done = golden("--update")
    assert (done.status, contents()) == (1, before) and "line 2 starts another program" in done.output


def test_with_allow_each_case_runs_its_own_lines():
    allow = f"mlir-opt={tool('mlir-opt-22')}"
    lines = "// RUN: mlir-opt %s | FileCheck %s\n// RUN: mlir-opt %s --canonicalize\n"
    put({"g/b.mlir": lines + GENERIC, "g/plain.mlir": OLD})
    assert golden().output == "1 passed, 0 failed\n"
    assert golden("--allow", allow, "--update").output.endswith("1 passed, 0 failed, 1 updated\n")
    snapshot = read("g/b.expected.mlir")
    assert [part.count("linalg.generic") for part in snapshot.split("// ----- from line 2\n")] == [1, 0]
    put({"g/b.expected.mlir": snapshot.replace("%arg0", "%input")})
    assert golden("--allow", allow, cwd="g").status == run_pytest("--mlirtext-allow", allow).status == 0
    assert "`mlir-opt` is not allowed" in golden("--allow", "true").output


def test_expected_files_in_another_folder():
    put({"g/deep/b.mlir": RUN.replace("swap", "../verifier") + OLD})
    before = contents()
    assert golden("g", "--expected-dir", "g/Inputs", "--update").output.endswith("1 passed, 0 failed, 1 updated\n")
    assert contents().keys() - before.keys() == {"g/Inputs/deep/b.expected.mlir", "g/Inputs/deep/b.expected.txt"}
    assert golden("--expected-dir", "Inputs", cwd="g").output == "2 passed, 0 failed\n"
    assert golden("--expected-dir", "../Inputs", cwd="g/deep").output == "1 passed, 0 failed\n"
    put({"pytest.ini": "[pytest]\nmlirtext_expected_dir = g/Inputs\n"})
    assert "2 passed" in run_pytest().output
    os.unlink("g/deep/b.mlir")
    done = golden("g/deep", "--expected-dir", "g/Inputs")
    assert done.status == 1 and "g/deep/b.mlir does not exist" in done.output


def test_exclude_and_skip_file_hold():
    put({"g/b.mlir": RUN + "// mlirtext: skip-file\n" + OLD, "g/off/c.mlir": RUN + OLD})
    put({"mlirtext.toml": 'exclude = ["off/"]\n'})
    assert golden("--junit-xml", "report.xml") == (0, "1 passed, 0 failed, 2 skipped\n", "")
    assert len(ElementTree.parse("report.xml").findall(".//skipped")) == 2
    assert "1 passed, 2 skipped" in run_pytest().output
    assert golden("--no-config").output.endswith("1 passed, 1 failed, 1 skipped\n")


def test_a_difference_in_line_endings_alone_is_named():
    put({"g/a.mlir": (RUN + OLD).replace("\n", "\r\n")})
    assert "only line endings differ: g/a.expected.mlir has LF, and the output CRLF" in golden().output
