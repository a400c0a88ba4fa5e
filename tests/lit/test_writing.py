import re

import pytest
from lit_revising import RUN, passes, revised
from references import run

SCOPED = RUN.replace("\n", " --enable-var-scope\n")
FIRST = """\
#id = affine_map<(d0) -> (d0 + 1)>
// Adds.
func.func @first(%lhs: index, %rhs: index) -> index {
  %0 = arith.addi %lhs,
      %rhs : index
  %1 = affine.apply #id(%0)
  return %1 : index
}
"""
SECOND = """\
func.func @second(%m: memref<4xi1>, %c: i1) -> i1 {
  %d = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %p:2 = "my.pair"(%d) {note = "%d {{ RUN\\3A // ----- x",
      nested = {inner = {}}} : (tensor<2x2xi32>) -> (i1, i1)
  affine.for %i = 0 to 4 { affine.store %p#0, %m[%i] : memref<4xi1> }
  affine.for %i = 0 to 4 { affine.store %p#1, %m[%i] : memref<4xi1> }
  cf.cond_br %c, ^a(%p#0 : i1), ^b
^a(%x: i1):
  return %x : i1
^b:
  cf.br ^a(%c : i1)
}
""".replace("// ----- x", "// \\2D---- x")
INPUT = FIRST + "\n// -----\n\n" + SECOND


def printed(text, *flags):
    status, output, errors = run("mlir-opt-22", "--allow-unregistered-dialect", "--split-input-file", *flags, text=text)
    assert status == 0, errors
    return output


def without_checks(text):
    return re.sub(r"(?m)^ *// (?:CHECK|[AB]\b).*\n", "", text)


def test_directives_stand_beside_their_function():
    text = revised(SCOPED + INPUT, printed(INPUT)).text
    assert without_checks(text) == SCOPED + INPUT
    assert printed(text) == printed(INPUT)
    assert text.count("RUN:") == 1
    assert (
        """\
// Adds.
// CHECK-DAG:   #[[$MAP:.+]] = affine_map<(d0) -> (d0 + 1)>
// CHECK-LABEL: func.func @first(
// CHECK-SAME:      %[[LHS:[^ ,:)]+]]: index, %[[RHS:[^ ,:)]+]]: index) -> index {
// CHECK-NEXT:    %[[ADDI:.+]] = arith.addi %[[LHS]], %[[RHS]] : index
// CHECK-NEXT:    %[[APPLY:.+]] = affine.apply #[[$MAP]](%[[ADDI]])
// CHECK-NEXT:    return %[[APPLY]] : index
// CHECK-NEXT:  }
func.func @first("""
        in text
    )
    assert "// -----\n\n// CHECK-LABEL: func.func @second(" in text


@pytest.mark.parametrize("flags", [(), ("--mlir-print-op-generic",), ("--mlir-print-debuginfo",)], ids=str)
def test_they_allow_other_names_and_no_other_change(flags):
    output = printed(INPUT, *flags)
    text = revised(SCOPED + INPUT, output).text
    assert passes(text, re.sub(r"%(arg)?(\d+)", lambda found: f"%v{found[1] or ''}{9 - int(found[2])}", output))
    changes = [
        ("#0", "#1"),
        ("i1", "i16"),
        ("addi", "addi2"),
        ("[3, 4]", "[3, 5]"),
        ("%arg1", "%arg0"),
        ("^bb2", "^bb1"),
    ]
    for old, new in changes:
        sites = [found.start() for found in re.finditer(re.escape(old), output)]
        sites = [at for at in sites if "//" not in output[output.rfind("\n", 0, at) : at]]
        assert sites
        for at in sites[1:] or sites:
            assert not passes(text, output[:at] + new + output[at + len(old) :]), output[at - 40 : at + 20]


def test_only_a_function_without_directives_gets_them():
    called = "func.func @helper() {\n  return\n}\n// CHECK-LABEL: @user\n"
    called += "func.func @user() {\n  call @helper() : () -> ()\n  return\n}\n"
    text = SCOPED + called + FIRST + "// CHECK-LABEL: @second\n// CHECK: my.pair\n" + SECOND
    output = printed(text)
    written = revised(text, output).text
    added = [line for line in written.splitlines() if line not in text.splitlines()]
    assert len(added) == 7
    assert (
        written.index("#[[$MAP:")
        < written.index("@user")
        < written.index("LABEL: func.func @first")
        < written.index("@second")
    )
    assert revised(text, output, only_mends=True).text == text


def test_anew_on_request():
    text = (
        RUN
        + "// CHECK-LABEL: @first\n// CHECK: arith\n"
        + FIRST
        + "// CHECK-LABEL: @second\n// CHECK: my.pair\n"
        + SECOND
    )
    output = printed(text)
    one = revised(text, output, functions=("second",)).text
    assert "// CHECK: arith\n" in one and "// CHECK: my.pair\n" not in one and "cf.cond_br %[[C]]" in one
    assert revised(text, output, anew=True).text == revised(without_checks(text), output).text


def test_runs_share_what_they_have_in_common():
    runs = "".join(RUN.replace("\n", f" --check-prefixes=CHECK,{each}\n") for each in "AB")
    output = printed(FIRST)
    other = output.replace("return %1", "return %0")
    text = revised(runs + FIRST, output, other).text
    assert len(re.findall(r"// [AB]-NEXT: +return", text)) == 2 and text.count("arith.addi %[[") == 1
    assert not passes(text, other, other) and not passes(text, output, output)


def test_runs_that_differ_under_one_prefix_are_warned_of():
    output = printed(FIRST)
    (warning,) = revised(RUN * 2 + FIRST, output, output.replace("addi", "muli")).diagnostics
    assert "cannot be checked" in warning.message


def test_no_variable_reads_as_a_directive_or_a_run_line():
    runs = "".join(RUN.replace("\n", f" --check-prefix={each}\n") for each in "AB")
    output = "%0 = my.a\n%1 = my.b\n%2 = my.run\n"
    assert revised(runs + "my.op\n", output, output).text.count("RUN:") == 2


def test_output_that_is_not_ir():
    text = revised(RUN + "// expected-error @+1 {{x}}\nmy.op\n", "/suite/test.mlir:3:1: error: bad [[x]]\n").text
    assert text.endswith("// expected-error @+1 {{x}}\nmy.op\n")
    assert passes(text, "/elsewhere/test.mlir:9:1: error: bad [[x]]\n")
    assert not passes(text, "/suite/test.mlir:3:1: error: worse [[x]]\n")
