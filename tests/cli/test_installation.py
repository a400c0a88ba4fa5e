"""The package as users get it: from a wheel, from git, and through pre-commit. These need a package index."""

import json
import sys
from pathlib import Path

import pytest
from command_line import GENERIC, NEW, OLD, SWAP, UNDEFINED, UNREADABLE, contents, git, mlirtext, put, run
from references import ROOT, read, tool


@pytest.fixture(autouse=True)
def nothing_from_the_checkout(scratch_folder, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)


def succeed(*words):
    done = run(*words)
    assert done.status == 0, done.output + done.errors


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_installs_with_its_rule_files(source, published):
    requirement = f"git+{published.as_uri()}"
    if source == "wheel":
        succeed(tool("pyproject-build"), "--wheel", "--outdir", "dist", published)
        (requirement,) = Path("dist").glob("*.whl")
    succeed(sys.executable, "-m", "venv", "--without-pip", "env")
    succeed(sys.executable, "-m", "pip", "--python", "env/bin/python", "install", "--no-compile", requirement)
    (package,) = Path("env").glob("lib/*/site-packages/mlirtext")
    installed, own = (
        {path.relative_to(each) for path in each.rglob("*.rules")} for each in (package, ROOT / "mlirtext")
    )
    assert installed == own
    done = run("env/bin/mlirtext", "rewrite", "-r", "collapse", text=GENERIC)
    assert "tensor<6xf32>" in done.output and done == mlirtext("rewrite", "-r", "collapse", text=GENERIC)


@pytest.fixture
def pre_commit(published, tmp_path_factory, monkeypatch):
    """Runs one hook on all files of a new repository. The hooks' environment is built once."""
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path_factory.getbasetemp() / "pre-commit"))
    git("init")

    def run_hook(name, *arguments):
        hook = {"id": name, "args": arguments}
        repository = {"repo": str(published), "rev": git("rev-parse", "HEAD", cwd=published).strip(), "hooks": [hook]}
        put({".pre-commit-config.yaml": json.dumps({"repos": [repository]})})
        git("add", ".")
        return run(tool("pre-commit"), "run", "--all-files")

    return run_hook


RUN = "// RUN: mlirtext rewrite %s -r ../../swap.rules\n"
ON_PURPOSE = {
    "expects.mlir": "// expected-error @+2 {{unbalanced}}\n" + UNREADABLE,
    "not.mlir": "// RUN: not mlir-opt %s\n" + UNREADABLE,
    "golden/case.mlir": RUN + OLD + UNDEFINED,
    "golden/case.expected.mlir": RUN + OLD + UNDEFINED,
}


def put_tests(files):
    put({"swap.rules": SWAP, **{f"test/{name}": text for name, text in files.items()}})


@pytest.mark.parametrize("arguments", [["-r", "swap.rules"], []], ids=["args", "configuration"])
def test_the_rewriting_hook(arguments, pre_commit):
    files = {**ON_PURPOSE, "two words.mlir": OLD, "café/déjà.mlir": OLD, "old/a.mlir": OLD, "notes.txt": OLD}
    put_tests(files)
    put({"mlirtext.toml": 'exclude = ["old"]\n' + ("" if arguments else 'rules = ["swap.rules"]')})
    done = pre_commit("mlirtext", *arguments, "--diff")
    assert (done.status, contents("test")) == (1, files) and "+  %r = my.new" in done.output
    done = pre_commit("mlirtext", *arguments)
    assert done.status == 1 and "rewrote test/café/déjà.mlir" in done.output
    assert contents("test") == {**files, "two words.mlir": NEW, "café/déjà.mlir": NEW}
    done = pre_commit("mlirtext", *arguments)
    assert done.status == 0 and "Passed" in done.output


def test_without_rules_the_hook_says_how_to_configure_them(pre_commit):
    put({"a.mlir": OLD})
    output = pre_commit("mlirtext").output
    assert "no rules are configured" in output and "args: [-r" in output and "mlirtext.toml" in output
    assert read("a.mlir") == OLD


def test_the_checking_hook(pre_commit):
    put_tests(ON_PURPOSE)
    assert "Passed" in pre_commit("mlirtext-check").output
    put({"é b.mlir": UNDEFINED})
    done = pre_commit("mlirtext-check")
    assert done.status == 1 and "é b.mlir:2:10: error" in done.output


def test_the_golden_hook(pre_commit):
    put({"a.mlir": OLD})
    assert "Passed" in pre_commit("mlirtext-golden").output
    put_tests({"golden/é b.mlir": RUN + OLD, "golden/é b.expected.mlir": RUN + OLD})
    done = pre_commit("mlirtext-golden")
    assert done.status == 1 and "FAILED test/golden/é b.mlir" in done.output
    put_tests({"golden/é b.expected.mlir": RUN + NEW})
    assert "Passed" in pre_commit("mlirtext-golden", "test/golden").output
