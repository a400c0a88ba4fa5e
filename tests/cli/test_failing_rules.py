"""A rule that raises is work that could not be done, whichever command runs it."""

import pytest
from command_line import OLD, mlirtext, put

PLUGIN = "import mlirtext\n\n@mlirtext.function\ndef broken(text: str) -> int:\n    return 1 // 0\n"
RULES = 'rule fails {\n  match { my.old $_... : $type }\n  where broken(type)\n  error "never"\n}\n'
COMMANDS = [("check", "-r", "my.rules"), ("rewrite", "-r", "my.rules", "--check")]


@pytest.fixture(autouse=True)
def inputs(scratch_folder):
    put({"a.mlir": OLD, "plugin.py": PLUGIN, "my.rules": RULES})


@pytest.mark.parametrize(
    "command",
    [
        *COMMANDS,
        *[(*each, "--verify-diagnostics") for each in COMMANDS],
        ("find", "my.old $_... : $type", "--where", "broken(type)"),
    ],
)
def test_it_is_reported_at_its_op_with_status_2(command):
    done = mlirtext(*command, "a.mlir", "--plugin", "plugin.py")
    assert done.status == 2 and done.errors.startswith("a.mlir:2:") and "by zero" in done.errors


@pytest.mark.parametrize("command", COMMANDS)
def test_a_test_may_expect_it(command):
    put({"a.mlir": OLD.replace(": i32\n", ": i32 // expected-error {{by zero}}\n")})
    assert mlirtext(*command, "a.mlir", "--plugin", "plugin.py", "--verify-diagnostics").status == 0
