"""The cache of compiled rules sees each change, and takes nothing out of a pipe."""

import os
import shutil
import sys
from pathlib import Path
from threading import Thread

import pytest
from command_line import COMMAND, contents, mlirtext, put, run
from references import ROOT


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


PER_PATH = 'rules = ["{}"]\n[[per-path]]\npaths = ["b.mlir"]\nrules = ["{}", "collapse"]\noptions.policy = "full"'
WAYS = {
    "named": ({}, ["-r", "{}"]),
    "used": ({"one.rules": 'use "{}"'}, ["-r", "one.rules"]),
    "used twice": ({"one.rules": 'use "{}"', "two.rules": 'use "{}"'}, ["-r", "one.rules", "-r", "two.rules"]),
    "configured": ({"mlirtext.toml": 'rules = ["{}"]'}, []),
    "configured twice": ({"mlirtext.toml": PER_PATH}, []),
    "under two options": ({"mlirtext.toml": PER_PATH}, ["-r", "{}"]),
}


@pytest.mark.parametrize("pipe", ["/dev/stdin", "./fifo"])
@pytest.mark.parametrize(("files", "arguments"), WAYS.values(), ids=WAYS)
def test_rules_that_can_be_read_only_once(files, arguments, pipe):
    put({name: text.replace("{}", pipe) for name, text in files.items()})
    os.mkfifo("fifo")
    for new in ("my.b", "my.c", "my.c"):
        put({"src/a.mlir": "my.a\n", "src/b.mlir": "my.a\n"})
        rules = f"rename my.a -> {new}\n"
        if pipe == "./fifo":
            Thread(target=Path(pipe).write_text, args=[rules], daemon=True).start()
        done = mlirtext("rewrite", "src", "-i", *(each.format(pipe) for each in arguments), text=rules, timeout=60)
        assert (done.status, contents("src")) == (0, {"a.mlir": new + "\n", "b.mlir": new + "\n"})


def test_a_pipe_that_is_no_longer_used_is_not_read():
    put({"my.rules": 'use "/dev/stdin"', "a.mlir": "my.a\n"})
    assert mlirtext("rewrite", "-r", "my.rules", "a.mlir", text="rename my.a -> my.b").output == "my.b\n"
    put({"my.rules": "rename my.a -> my.c"})
    assert mlirtext("rewrite", "-r", "my.rules", text="my.a\n").output == "my.c\n"


def test_a_piped_configuration():
    put({"a.mlir": "my.a\n"})
    for new in ("my.b", "my.c"):
        put({"my.rules": f"rename my.a -> {new}"})
        config = f'rules = ["{os.path.abspath("my.rules")}"]'
        assert mlirtext("rewrite", "a.mlir", "--config", "/dev/stdin", text=config).output == new + "\n"


def test_a_change_in_any_folder_of_the_engine_compiles_rules_anew(monkeypatch):
    shutil.copytree(ROOT / "mlirtext", "copy/mlirtext", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setenv("PYTHONPATH", "copy")

    def compiles():
        return (
            " pyparsing"
            in run(sys.executable, "-X", "importtime", *COMMAND[1:], "rewrite", "--rename", "a", "b").errors
        )

    assert compiles() and not compiles()
    deepest = max(Path("copy/mlirtext/engine").rglob("*.py"), key=lambda path: len(path.parts))
    for path in (deepest, "copy/mlirtext/syntax/tokens.py", "copy/mlirtext/dialects/__init__.py"):
        os.utime(path, (1, 1))
        assert compiles() and not compiles()
