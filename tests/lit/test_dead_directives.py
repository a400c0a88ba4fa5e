import pytest
from lit_revising import RUN, passes

from mlirtext.check.directives import dead_directives

TWO = RUN.replace("\n", " --check-prefixes=CHECK,GPU\n") + "// GPU: my.a\n// CHECK: %[[RESULT:.*]] = my.b\n"


@pytest.mark.parametrize(
    ("line", "mend", "reason"),
    [
        ("// CHECK my.op", "CHECK:", "no colon"),
        ("} // GPU }", "GPU:", "no colon"),
        ("// CHECK-LABEL name", "CHECK-LABEL:", "no colon"),
        ("// CHECK-NEXT; my.op", "CHECK-NEXT:", "no colon"),
        ("// CHECK : my.op", "CHECK:", "a space before"),
        ("//CHEKC-SAME: x", "CHECK-SAME:", "misspelt"),
        ("// CHECK-LABLE: @f", "CHECK-LABEL:", "misspelt"),
        ("// CHECK-NEX: x", "CHECK-NEXT:", "misspelt"),
        ("// CHECK NEXT: x", "CHECK-NEXT:", "misspelt"),
        ("// check-next: x", "CHECK-NEXT:", "misspelt"),
        ("// CHECK-4: x", "CHECK-COUNT-4:", "misspelt"),
        ("// CHECK-SAME{literal}: x", "CHECK-SAME{LITERAL}:", "misspelt"),
        ("// CHECK-COUNT: x", "", "suffix"),
        ("// CPU-LABEL: @f\n// CPU: x\n// CPU: y", "", "no RUN line uses the prefix `CPU`"),
    ],
)
def test_filecheck_does_ignore_what_is_found(line, mend, reason):
    (finding,) = dead_directives(TWO + line)
    assert (finding.mend, reason in finding.message) == (mend, True)
    assert passes(TWO + line, "my.a\n%0 = my.b\n")
    assert [each.mend for each in dead_directives((TWO + line).replace("\n", "\r\n"))] == [mend]


def test_a_variable_that_is_never_defined():
    text = TWO + "// CHECK: return %[[RESLUT]]\n"
    (finding,) = dead_directives(text)
    assert (text[finding.start : finding.end], finding.mend) == ("RESLUT", "RESULT")
    assert not dead_directives(text.replace("GPU\n", "GPU -DRESLUT=0\n", 1))


@pytest.mark.parametrize(
    "text",
    [
        TWO + "// Check that the op folds.\n// CHECK that it does.\n// check: this too\n// Checks: all\n",
        TWO + "// CHECK-NEXT lines are used here.\n// GPU dialect tests.\n// We CHECK %a below.\n",
        TWO + "// NOTE: %[[RESULT]] is kept.\n// IMPORTANT: do not use %[[RESULT]].\n// XFAIL: target={{x}}\n",
        TWO + "// COM: CHECK-NEXT my.op\n// TODO-CHECK: x\n// DISABLED-NEXT: x\n// C-HECK: x\n",
        TWO + "// mlirtext: skip\n// CHECK my.op\n",
        TWO + '// CHECK{LITERAL}: [[x]]\nmy.op "// CHECK my.op" dense<[[true]]>\n',
        "// CHECK-OTHER-LABEL: a file that another test reads\n",
        "// RUN: ROUNDTRIP\n// RUN: opt %s | FileCheck %s --check-prefix=A\n// A: x\n// CHECK: x\n",
        "// RUN: ./verify.sh %s\n// CHECK: x\n",
    ],
)
def test_no_finding(text):
    assert dead_directives(text) == []


def test_directives_of_a_test_that_never_runs_filecheck():
    (finding,) = dead_directives("// RUN: mlir-opt %s -verify-diagnostics\n// CHECK-LABEL: @f\n// CHECK: x\n")
    assert "its 2 directives" in finding.message
