import json
import random
from pathlib import Path

import pytest
from command_line import GENERIC, NEW, OLD, SWAP, UNREADABLE, VERIFIER, contents, mlirtext, put, run
from references import read, shared, tool

from mlirtext.diff.lines import unified_diff


@pytest.fixture(autouse=True)
def inputs(scratch_folder):
    put({"swap.rules": SWAP, "src/a.mlir": OLD, "src/b.mlir": NEW})


def rewrite(*arguments, **options):
    return mlirtext("rewrite", "-r", "swap.rules", *arguments, **options)


def test_one_input_is_printed_or_written_to_another_file():
    assert rewrite("src/a.mlir") == rewrite(text=OLD) == rewrite("-", "-o", "-", text=OLD) == (0, NEW, "")
    assert rewrite("src/b.mlir") == (0, NEW, "")
    assert rewrite("src/a.mlir", "-o", "out.mlir") == rewrite("src/b.mlir", "-o", "same.mlir") == (0, "", "")
    assert (read("out.mlir"), read("same.mlir"), read("src/a.mlir")) == (NEW, NEW, OLD)


def test_check_changes_nothing_and_in_place_settles_it():
    summary = "1 of 2 files would change, with 1 rewrite\n"
    assert rewrite("src", "--check") == (1, "", "would rewrite src/a.mlir\n" + summary)
    assert read("src/a.mlir") == OLD
    assert rewrite("src", "-i") == (0, "", "rewrote src/a.mlir\n1 of 2 files changed, with 1 rewrite\n")
    assert read("src/a.mlir") == NEW
    assert rewrite("src", "--check").status == 0


def test_git_applies_the_diff():
    put({"src/é f.mlir": OLD.replace("\n", "\r\n"), "src/short.mlir": "%r = my.old %a, %b : i32"})
    done = rewrite("src", "--diff")
    assert (done.status, rewrite("src", "--diff", "--check").status) == (0, 1)
    assert run(tool("git"), "apply", "-p0", text=done.output).status == 0
    assert contents("src") == {
        "a.mlir": NEW,
        "b.mlir": NEW,
        "short.mlir": "%r = my.new %b, %a : i32",
        "é f.mlir": NEW.replace("\n", "\r\n"),
    }


@pytest.mark.parametrize("variety", [3, 30, 3000])
def test_git_applies_diffs_of_random_edits(variety):
    choose = random.Random(variety)
    before, after = {}, {}
    for index in range(40):
        lines = [f"line {choose.randrange(variety)}\n" for _ in range(choose.choice([1, 5, 60, 700]))]
        before[f"edits/{index}"] = "".join(lines)
        for _ in range(choose.randint(1, 12)):
            start, (removed, added) = choose.randint(0, len(lines)), choose.choices([0, 1, 3, 200], k=2)
            lines[start : start + removed] = [f"line {choose.randrange(2 * variety)}\n" for _ in range(added)]
        after[f"edits/{index}"] = "".join(lines) or "last\n"
    put(before)
    diff = "".join(unified_diff(before[name], after[name], name, name) for name in before)
    assert run(tool("git"), "apply", "-p0", text=diff) == (0, "", "")
    assert {name: read(name) for name in after} == after


def test_the_diff_of_a_large_repetitive_file_has_only_the_changed_lines():
    before = "".join(OLD.replace("@f", f"@f{index}") for index in range(10_000))
    diff = unified_diff(before, before.replace("my.old", "my.new"), "a", "b")
    assert (diff.count("\n-"), diff.count("\n+ ")) == (10_000, 10_000)


def test_one_line_forms():
    assert mlirtext("rewrite", "--rename", "my.old", "my.new", text=OLD).output == OLD.replace("old", "new")
    swap = ["rewrite", "--match", "%r = my.old %a, %b : $t", "--to", "%r = my.new %b, %a : $t"]
    assert mlirtext(*swap, "--where", 't == "i32"', text=OLD).output == NEW
    assert mlirtext(*swap, "--where", 't == "i64"', text=OLD).output == OLD


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["src"], "add -i, --diff or --check"),
        (["src", "-i", "--diff"], "choose one of"),
        (["-i"], "not standard input"),
        (["src", "-i", "--match", "a.b"], "go together"),
        (["src", "-i", "--set", "policy"], "NAME=VALUE"),
        (["src", "-i", "-r", "colapse"], "did you mean `collapse`?"),
        (["src", "-i", "-r", "collapse", "--set", "polcy=full"], "did you mean `policy`?"),
        (["src", "-i", "--verify-with", "absent-opt"], "there is no program `absent-opt`"),
        (["absent.mlir"], "absent.mlir: error: cannot read it: No such file"),
        (["src/a.mlir", "-o", "absent/out.mlir"], "absent/out.mlir: error: cannot write it"),
    ],
)
def test_wrong_usage_changes_nothing(arguments, message):
    before = contents()
    done = rewrite(*arguments)
    assert (done.status, done.output, contents()) == (2, "", before)
    assert message in done.errors


def test_a_failed_file_or_chunk_is_left_and_the_rest_is_done():
    put({"src/0.mlir": UNREADABLE, "src/chunks.mlir": f"{UNREADABLE}// -----\n{OLD}"})
    done = rewrite("absent.mlir", "src", "-i")
    assert done.status == 2
    assert "src/0.mlir:2:" in done.errors and "src/chunks.mlir:2:" in done.errors
    assert contents("src") == {
        "0.mlir": UNREADABLE,
        "a.mlir": NEW,
        "b.mlir": NEW,
        "chunks.mlir": f"{UNREADABLE}// -----\n{NEW}",
    }


def test_bytecode_and_utf16_are_refused_by_name():
    assert run(tool("mlir-opt-22"), "--emit-bytecode", "-o", "src/code.mlir", text=GENERIC).status == 0
    Path("src/wide.mlir").write_text(OLD, "utf-16")
    before = contents("src")
    done = rewrite("src", "-i")
    assert (done.status, contents("src")) == (2, {**before, "a.mlir": NEW})
    assert "code.mlir: error: this is MLIR bytecode" in done.errors
    assert "wide.mlir: error: this is UTF-16" in done.errors
    assert rewrite("src/code.mlir")[:2] == (2, "")


def test_explain_and_the_note_on_check_lines():
    assert "swap" in rewrite("--explain", text=OLD.replace("%a, %b :", "%a :")).errors
    done = rewrite(text=f"// CHECK: my.old\n// CHECK: return\n{OLD}")
    assert (done.status, done.errors.count("may need updating")) == (0, 1)


def test_strip_comments_keeps_strings_and_chunk_markers():
    text = '// one\na.b {url = "x//y"} // two\n// -----\n  // three\na.c : !d.path<up // down>\n'
    expected = 'a.b {url = "x//y"}\n// -----\na.c : !d.path<up // down>\n'
    assert mlirtext("rewrite", "--strip-comments", text=text) == (0, expected, "")


def test_verify_diagnostics():
    put({"verifier.rules": VERIFIER})
    expecting = OLD.replace("  %r", "  // expected-warning @+1 {{deprecated}}\n  %r")
    arguments = ["rewrite", "-r", "verifier.rules", "--verify-diagnostics"]
    assert mlirtext(*arguments, text=expecting) == (0, expecting, "")
    assert "unexpected warning: my.old is deprecated" in mlirtext(*arguments, text=OLD).errors
    done = mlirtext(*arguments, text=expecting.replace("my.old", "my.new"))
    assert done.status == 1 and 'expected warning "deprecated" was not produced' in done.errors


@pytest.mark.parametrize("file", ["", " {}"], ids=["piped", "named"])
def test_verify_with_keeps_only_a_file_that_the_rewrite_broke(file):
    adds = "func.func @f(%a: i32) {\n  %r = arith.addi %a, %a : i32\n  return\n}\n"
    files = {"good": adds.replace("addi", "subi"), "broken": adds, "invalid": adds + "bad.op\n"}
    files["chunks"] = f"{adds}// -----\nbad.op\n"
    put({f"v/{name}.mlir": text for name, text in files.items()})
    renames = ["--rename", "arith.addi", "arith.addf", "--rename", "arith.subi", "arith.muli"]
    done = mlirtext("rewrite", "v", "-i", *renames, "--verify-with", tool("mlir-opt-22") + file)
    assert done.status == 2 and done.errors.count("rejects the rewritten text") == 2
    assert "must be floating-point" in done.errors
    assert done.errors.count("unchecked") == 1 and "invalid.mlir: note: a rewrite is unchecked" in done.errors
    assert contents("v") == {
        "good.mlir": adds.replace("addi", "muli"),
        "broken.mlir": adds,
        "invalid.mlir": files["invalid"].replace("addi", "addf"),
        "chunks.mlir": files["chunks"],
    }


def test_reports_stay_out_of_printed_mlir():
    put({"verifier.rules": VERIFIER})
    done = mlirtext("rewrite", "src/a.mlir", "-r", "verifier.rules", "--format", "json")
    assert (done.status, done.output) == (1, OLD)
    assert [each["rule"] for each in json.loads(done.errors)] == ["no-old"]
    assert [each["path"] for each in json.loads(rewrite("src", "--check", "--format", "json").output)] == ["src/a.mlir"]
    assert (
        rewrite("src", "--check", "--format", "github").output == "::warning file=src/a.mlir::would rewrite this file\n"
    )


def test_golden_files_are_rewritten_only_if_named_outside_a_hook():
    put({"src/case.mlir": OLD, "src/case.expected.mlir": OLD, "src/new.mlir": f"// RUN: mlirtext rewrite %s\n{OLD}"})
    before = contents("src")
    assert rewrite("src", "-i").status == 0
    assert rewrite(*(f"src/{name}" for name in before), "-i", "--hook").status == 0
    assert contents("src") == {**before, "a.mlir": NEW}
    assert rewrite("src/case.mlir").output == NEW


def test_any_number_of_jobs_gives_the_same_output_on_the_corpus():
    arguments = ["rewrite", shared("corpus/iree"), "-r", "collapse", "--diff", "--no-config"]
    alone = mlirtext(*arguments, "-j1")
    assert alone.output.count("\n+++ ") > 10
    assert mlirtext(*arguments, "-j3") == alone


def test_any_number_of_jobs_gives_the_same_output_on_a_large_file():
    alias, function = GENERIC.split("\n", 1)
    put({"src/large.mlir": alias + "\n" + "".join(function.replace("@f", f"@f{index}") for index in range(3500))})
    alone = mlirtext("rewrite", "src/large.mlir", "-r", "collapse", "-j1")
    assert alone.output.count("tensor.expand_shape") == 3500
    assert mlirtext("rewrite", "src", "-r", "collapse", "-i", "-j3").status == 0
    assert read("src/large.mlir") == alone.output


def test_other_forms_of_a_builtin_type_are_no_mentions():
    text = "my.op : vector<2x4xf16>, vector<4xi1>\n"
    done = mlirtext("rewrite", "--match", "vector<${n}xf16>", "--to", "vector<${n}xbf16>", text=text)
    assert done == (0, text.replace("f16", "bf16"), "")


def test_a_fault_in_a_one_line_rule_has_a_caret_and_no_line_number():
    done = mlirtext("rewrite", "--match", "a.b %x", "--to", "a.c %y", text=OLD)
    assert done.status == 2
    assert done.errors.startswith("<command line>: error: `%y` is not bound")
    assert "\na.c %y\n    ^^\n" in done.errors
