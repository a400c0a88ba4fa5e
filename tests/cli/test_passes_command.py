"""`passes`, and `find` in a log. The logs come from real compilers."""

import json
import re
import resource
from functools import cache

import pytest
from command_line import mlirtext, put, run
from references import tool, verify

from mlirtext.find.files import find_in_file
from mlirtext.passes.changes import steps_in
from mlirtext.passes.log import dumps_in
from mlirtext.rules.loading import load_rules
from mlirtext.rules.one_line import match_rule

INPUT = """\
func.func @f(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = arith.addf %a, %a : tensor<4xf32>
  %1 = arith.addf %a, %a : tensor<4xf32>
  %2 = arith.mulf %0, %1 : tensor<4xf32>
  return %2 : tensor<4xf32>
}
func.func private @unused(%a: i32) -> i32 {
  %c = arith.constant 0 : i32
  %0 = arith.addi %a, %c : i32
  return %0 : i32
}
"""
ON_FUNCTIONS = "func.func(sccp,cse,canonicalize,convert-elementwise-to-linalg)"
PIPELINE = f"--pass-pipeline=builtin.module({ON_FUNCTIONS},symbol-dce,cse,symbol-dce)"
AFTER, BEFORE = "--mlir-print-ir-after-all", "--mlir-print-ir-before-all"
CHANGES = [
    ("cse", "@f", {"arith.addf": -1}),
    ("convert-elementwise-to-linalg", "@f", {"linalg.generic": 2, "linalg.yield": 2}),
    ("canonicalize", "@unused", {"arith.addi": -1, "arith.constant": -1}),
    ("symbol-dce", "module", {"func.func": -1, "return": -1}),
]


@cache
def log(*flags, text=INPUT):
    """Standard output and standard error together, as `2>&1` gives them."""
    command = [tool("mlir-opt-22"), "--mlir-disable-threading", "--allow-unregistered-dialect", *flags]
    no_core = lambda: resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # noqa: E731
    return run(*command, text=text, stderr=-2, preexec_fn=no_core, env={"LLVM_DISABLE_SYMBOLIZATION": "1"}).output


def changes(text, **options):
    steps = sorted(steps_in(text, dumps_in(text), **options), key=lambda step: step.dump.number)
    return [(step.dump.pass_name, step.target, step.growth) for step in steps if step.outcome == "changed"]


@pytest.mark.parametrize(
    "flags",
    [
        [AFTER],
        [BEFORE],
        [BEFORE, AFTER],
        [BEFORE, AFTER, "--mlir-print-ir-after-change"],
        [BEFORE, "--mlir-print-ir-after-failure"],
        [AFTER, "--mlir-print-ir-module-scope"],
        [BEFORE, "--mlir-print-ir-module-scope"],
        [AFTER, "--mlir-print-debuginfo", "--mlir-timing", "--mlir-pass-statistics"],
    ],
    ids=" ".join,
)
def test_each_kind_of_log_tells_the_same_story(flags):
    text = log(PIPELINE, *flags)
    assert changes(text, ignore_locations=True) == CHANGES
    assert changes("\ufeff" + text.replace("\n", "\r\n").rstrip(), ignore_locations=True) == CHANGES


@pytest.mark.parametrize(
    "header",
    [
        "// *** IR Dump After cse ***",
        "*** IR Dump After cse *** ('func' operation: @f)",
        "// -----// IR Dump After cse //----- //",
        "// -----// IR Dump After (anonymous namespace)::CSE Failed (cse) //----- //",
        "// -----// IR Dump After CSEPass Failed: cse{a=1 b={2,3}} ('func.func' operation: @f) //----- //",
    ],
)
def test_the_headers_of_each_release(header):
    [dump] = dumps_in(f"{header}\n{INPUT}")
    assert (dump.pass_name, dump.has_failed, dump.target) == ("cse", "Failed" in header, "@f" * ("@f" in header))
    assert not dumps_in(f"// CHECK: {header}\n{INPUT}")


def test_the_list():
    done = mlirtext("passes", "-", text=log(PIPELINE, BEFORE, AFTER))
    assert done.output == (
        " 4 cse on @f\n     - 1 arith.addf\n"
        " 8 convert-elementwise-to-linalg on @f\n     + 2 linalg.generic, 2 linalg.yield\n"
        "14 canonicalize on @unused\n     - 1 arith.addi, 1 arith.constant\n"
        "18 symbol-dce on module\n     - 1 func.func, 1 return\n"
    )
    assert (done.status, done.errors) == (0, "11 passes; 7 changed nothing, and --all lists them\n")
    records = json.loads(mlirtext("passes", "-", "--all", "--format=json", text=log(PIPELINE, AFTER)).output)
    assert [each["outcome"] for each in records[:3]] == ["first", "changed", "unchanged"]
    assert (len(records), records[1]["removed"], records[1]["added"]) == (11, {"arith.addf": 1}, {})


def test_a_diff_passes_over_what_is_only_renumbered():
    lines = mlirtext("passes", "-", "--diff", "cse", text=log(PIPELINE, AFTER)).output.splitlines()
    assert [line for line in lines if line.startswith(("- ", "+ "))] == [
        "-  %1 = arith.addf %arg0, %arg0 : tensor<4xf32>",
        "-  %2 = arith.mulf %0, %1 : tensor<4xf32>",
        "+  %1 = arith.mulf %0, %0 : tensor<4xf32>",
    ]
    assert "   return %1 : tensor<4xf32>" in lines


def test_a_dump_is_written_without_what_follows_it():
    put({"log": log(PIPELINE, AFTER, "--mlir-print-debuginfo")})
    assert mlirtext("passes", "log", "--dump", "last", "-o", "out.mlir").status == 0
    with open("out.mlir") as written:
        assert verify(written.read()).strip() == log(PIPELINE).strip()
    assert "choose one by its number: 2, 6, 10" in mlirtext("passes", "log", "--dump", "cse").errors
    assert "did you mean `canonicalize`" in mlirtext("passes", "log", "--diff", "canonicalise").errors
    assert mlirtext("passes", "out.mlir").status == 2


def test_a_failure_and_its_diagnostic():
    text = log("--pass-pipeline=builtin.module(func.func(cse,test-pass-create-invalid-ir))", AFTER)
    lines = mlirtext("passes", "-", text=text).output.splitlines()
    assert "error: 'test.any_attr_of_i32_str' op requires attribute" in lines[1]
    assert lines[2].startswith("2 test-pass-create-invalid-ir on @f failed: not compared")


def test_a_crash():
    text = log("-cse", "-test-pass-crash", BEFORE, AFTER)
    lines = mlirtext("passes", "-", text=text).output.splitlines()
    assert lines[-2:] == [
        "3 test-pass-crash on module: no later dump shows what this did",
        "the compiler crashed: Stack dump:",
    ]
    done = mlirtext("find", "arith.addf", "--format=json", text=text)
    found = [(each["pass"], each["after"], each["dump"]) for each in json.loads(done.output)]
    assert found == [("cse", False, 1)] * 2 + [("cse", True, 2), ("test-pass-crash", False, 3)]
    assert done.status == 0


def test_find_names_the_pass_and_takes_no_diagnostic_for_ir():
    text = log("-cse", "-one-shot-bufferize", AFTER)
    assert "see current operation" in text
    done = mlirtext("find", "arith.addf", text=text)
    assert [line.split("]")[0].split("[")[1] for line in done.output.splitlines()] == [
        "after cse, dump 1",
        "after one-shot-bufferize, dump 2",
    ]
    assert (done.status, done.errors) == (0, "")


@pytest.mark.parametrize("form", [[], ["--mlir-print-op-generic"]])
@pytest.mark.parametrize("ending", ["", "PLEASE submit a bug report\nStack dump:\n0.\tProgram arguments: x\n"])
def test_a_log_may_be_cut_off_anywhere(form, ending):
    text = log("-cse", "-convert-elementwise-to-linalg", AFTER, *form, "-o", "/dev/null")
    rules = load_rules([match_rule(each, (), 'warning ""', "rule") for each in ("$_ $( $_... )?",)])
    whole = find_in_file(text, rules, has_conditions=False)[0]
    for end in range(dumps_in(text)[1].start, len(text), 23):
        cut = text[:end] + ending
        hits, remarks = find_in_file(cut, rules, has_conditions=False)
        assert all(each.severity == "note" for each in remarks), cut
        on_whole_lines = {hit.start for hit in whole if 0 <= text.find("\n", hit.start) < end}
        assert on_whole_lines <= {hit.start for hit in hits}, cut
        if end < text.rindex("\n}"):
            assert changes(cut) == [], cut


def test_a_file_that_kept_its_header_is_searched_whole():
    text = "a.b\n\n// -----// IR Dump After CSE (cse) //----- //\n#map = 1\n\nc.d {\na.b #map\n}\n\na.b\n"
    assert mlirtext("find", "a.b", "-c", text=text).output == "3\n"


def test_iree_nests_modules_that_have_no_name():
    """With the whole module in each dump, no op has to be recognised. So that log says what is right."""
    command = [tool("iree-compile"), "-", "-o", "/dev/null", "--compile-to=executable-targets", AFTER]
    command += ["--iree-hal-target-device=local", "--iree-hal-local-target-device-backends=vmvx"]
    second = INPUT.replace("@f", "@g").replace("@unused", "@other").replace("mulf", "subf")
    local, whole = (
        [(name, growth) for name, _, growth in changes(text) if growth]
        for scope in ([], ["--mlir-print-ir-module-scope"])
        for text in [run(*command, "--mlir-disable-threading", *scope, text=INPUT + second).errors]
    )
    # The inliner runs other passes in the middle of its own work.
    start = [[name for name, _ in each].index("inline") + 1 for each in (local, whole)]
    assert local[start[0] :] == whole[start[1] :] and len(local) > 40


def test_locations_can_be_ignored():
    text = log("-cse", "-strip-debuginfo", AFTER, "--mlir-print-debuginfo")
    assert changes(text) == [("strip-debuginfo", "module", {})]
    assert changes(text, ignore_locations=True) == []
    put({"a.mlir": log("--mlir-print-debuginfo"), "b.mlir": log()})
    assert mlirtext("diff", "a.mlir", "b.mlir").status == 1
    assert mlirtext("diff", "a.mlir", "b.mlir", "--ignore-locations") == (0, "", "")
    put({"a.mlir": 'a.b {at = loc("x")} loc("y")', "b.mlir": 'a.b {at = loc("z")}'})
    assert mlirtext("diff", "a.mlir", "b.mlir", "--ignore-locations").status == 1


def test_a_dump_does_not_overwrite_its_log():
    log = "// -----// IR Dump After CSE (cse) //----- //\nmodule {\n}\n"
    put({"own.log": log})
    assert mlirtext("passes", "own.log", "--dump", "1", "-o", "own.log").status == 2
    assert mlirtext("passes", "own.log", "--dump", "1").output == "module {\n}\n"


@pytest.mark.parametrize("command", [["passes"], ["passes", "--dump", "2"], ["find", "arith.addf"]])
def test_a_log_in_colour_gives_what_the_plain_one_does(command):
    def outcome(text):
        put({"a.log": text})
        return mlirtext(*command, "a.log")

    plain = log(PIPELINE, AFTER)
    coloured = re.sub(r"// -----// IR Dump.*|arith\.\w+", "\x1b[1;32m\\g<0>\x1b[0m\x1b[K", plain)
    assert outcome(coloured) == outcome(plain) and outcome(plain).status == 0
    assert "CR alone" in outcome(plain.replace("\n", "\r")).errors
