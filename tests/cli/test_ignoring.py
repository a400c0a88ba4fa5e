"""Which files of a folder are ignored. git itself is the judge."""

import os
import random

import pytest
from command_line import git, put

from mlirtext.project.walking import walk

PIECES = ["a", "b", "A", ".m", "*", "*", "**", "?", "/", "/", "[ab]", "[!a]", "[a-", "]", "\\", "!", " ", "-"]
PIECES += ["[[:punct:]]", "[[:upper:]]", "[[:no:]]", "[b-a]", "[]-a]", "\r", "#"]
NAMES = ["a", "b", "ab", "A", "a.m", "b.m", "-", "]", "a ", "!a", "*"]


def assert_same(context=""):
    """Tracked files are listed whatever the patterns say."""
    by_git = git("ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")[:-1]
    assert sorted(walk(".", lambda _, error: pytest.fail(str(error)))) == sorted(by_git), context
    return by_git


def test_random_patterns():
    git("init")
    folders = ["", "ba/", "ba/aa/", "aa/", "aa/bb/ba/"]
    put({folder + name: "" for folder in folders for name in NAMES})
    for seed in range(int(os.environ.get("MLIRTEXT_PATTERNS", 200))):
        rng = random.Random(seed)
        lines = ["!" * (rng.random() < 0.3) + "".join(rng.choices(PIECES, k=rng.randint(1, 4))) for _ in range(9)]
        files = {
            name: "\n".join(lines[at::3])
            for at, name in enumerate([".gitignore", "ba/.gitignore", ".git/info/exclude"])
        }
        put(files)
        assert_same(files)


@pytest.mark.parametrize(
    ("start", "change"),
    [
        ([], ["--index-version", "2"]),
        ([], ["--skip-worktree", "a.log"]),
        ([], ["--index-version", "4"]),
        ([], ["--split-index"]),
        (["--object-format=sha256"], ["--index-version", "2"]),
    ],
)
def test_a_tracked_file_is_never_ignored(start, change):
    git("init", *start)
    tracked = ["a.log", "build/deep/kept.mlir", "build/" + "long" * 50, "src/b.log", "z"]
    put(dict.fromkeys([*tracked, "b.log", "build/kept.mlir", "build/deep/other", "src/build/a"], ""))
    put({".gitignore": "*.log\nbuild/\n", "build/.gitignore": "!*"})
    git("add", "--force", *tracked)
    git("update-index", *change)
    assert sorted(assert_same()) == [".gitignore", *tracked]


def test_the_users_own_ignores(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.delenv("XDG_CONFIG_HOME")
    monkeypatch.delenv("GIT_CONFIG_GLOBAL")
    git("init")
    put(
        {"a": "", "b": "", "c": "", home / ".config/git/ignore": "a\nc", home / "other": "b", ".git/info/exclude": "!c"}
    )
    assert assert_same() == ["b", "c"]
    put({home / ".gitconfig": "[include]\npath = more", home / "more": "[core]\nexcludesFile = ~/other"})
    assert assert_same() == ["a", "c"]


def test_case_and_links():
    git("init")
    put({".gitignore": "BUILD", "build/a": "", "src/a": "", "patterns": "a"})
    os.symlink("../patterns", "src/.gitignore")
    assert {"build/a", "src/a"} <= set(assert_same())
    git("config", "core.ignoreCase", "true")
    assert "build/a" not in assert_same()
