import os
import re
import sys
from pathlib import Path

import pytest
from command_line import COMMAND, NEW, OLD, SWAP, contents, git, mlirtext, put, run
from references import read

from mlirtext.project.config import Config
from mlirtext.project.walking import walk

NAMED = """\
option name { values first, second
  default first }
rule named {
  match { %r = my.old %a, %b : $type }
  rewrite { %r = my.old_as "x" $name %a, %b : $type }
}
"""


def rewritten(*arguments, **options):
    done = mlirtext("rewrite", "--check", *arguments, **options)
    assert done.status < 2, done.errors
    return {line.removeprefix("would rewrite ") for line in done.errors.splitlines() if line.startswith("would ")}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("mlirtext.toml", 'rules = ["rules/swap.rules"]\n'),
        ("mlirtext.toml", '\ufeff# caf\udce9\r\nrules = [\r\n\t"rules/swap.rules"]'),
        ("pyproject.toml", '[project]\nname = "x"\n[tool.mlirtext]\nrules = ["rules/swap.rules"]\n'),
    ],
)
def test_it_is_found_above_the_file_and_its_paths_start_from_its_folder(name, text):
    put({f"top/{name}": text, "top/rules/swap.rules": SWAP, "top/sub/a.mlir": OLD, "top/sub/pyproject.toml": "[x]"})
    assert mlirtext("rewrite", "top/sub/a.mlir") == (0, NEW, "")
    assert mlirtext("rewrite", "a.mlir", cwd="top/sub").output == NEW
    assert mlirtext("rewrite", text=OLD, cwd="top/sub").output == NEW
    assert mlirtext("rewrite", "--config", f"top/{name}", text=OLD).output == NEW
    assert "no rules are configured" in mlirtext("rewrite", "top/sub/a.mlir", "--no-config").errors


def test_the_nearest_one_holds_and_the_search_stops_at_the_repository():
    put({"mlirtext.toml": 'rules = ["swap.rules"]', "swap.rules": SWAP, "inner/mlirtext.toml": "rules = []"})
    put({"a.mlir": OLD, "inner/a.mlir": OLD, "clone/a.mlir": OLD})
    git("init", "clone")
    assert rewritten(".") == {"a.mlir"}


def test_rules_on_the_command_line_replace_the_configured():
    put({"mlirtext.toml": 'rules = ["swap.rules"]', "swap.rules": SWAP})
    assert mlirtext("rewrite", "-r", "collapse", text=OLD) == (0, OLD, "")


def test_rules_and_options_per_path():
    config = """\
rules = ["swap.rules"]
options = { name = "second" }
[[per-path]]
paths = ["named"]
rules = ["named.rules"]
[[per-path]]
paths = ["named/first-*.mlir"]
options = { name = "first" }
"""
    files = dict.fromkeys(["a.mlir", "named/a.mlir", "named/first-a.mlir"], OLD)
    put({"mlirtext.toml": config, "swap.rules": SWAP, "named.rules": NAMED, **files})
    assert mlirtext("rewrite", ".", "-i").status == 0
    assert (read("a.mlir"), "second" in read("named/a.mlir"), "first" in read("named/first-a.mlir")) == (
        NEW,
        True,
        True,
    )
    put(files)
    assert mlirtext("rewrite", ".", "-i", "--set", "name=first").status == 0
    assert (read("a.mlir"), "first" in read("named/a.mlir")) == (NEW, True)


def test_include_and_exclude():
    config = 'rules = ["swap.rules"]\ninclude = ["test", "*.ir"]\nexclude = ["old/", "*.gen.mlir", "!keep.gen.mlir"]'
    wanted = {"test/a.mlir", "test/keep.gen.mlir", "other/a.ir"}
    others = ["a.mlir", "test/old/a.mlir", "test/a.gen.mlir"]
    put({"mlirtext.toml": config, "swap.rules": SWAP, "test/a.txt": OLD, **dict.fromkeys([*wanted, *others], OLD)})
    assert rewritten(".") == rewritten(*wanted, *others) == wanted
    assert mlirtext("rewrite", "-i", *others).status == mlirtext("check", *others).status == 0
    assert mlirtext("rewrite", "a.mlir") == (0, OLD, "a.mlir: note: mlirtext.toml excludes this file\n")


def test_an_excluded_folder_may_hold_other_projects():
    put({"mlirtext.toml": 'rules = ["swap.rules"]\nexclude = ["third_party"]', "swap.rules": SWAP, "a.mlir": OLD})
    put({"third_party/module/.git": "gitdir: elsewhere", "third_party/module/a.mlir": OLD})
    put({"third_party/clone/a.mlir": OLD, "third_party/clone/mlirtext.toml": "not TOML"})
    assert rewritten(".", "-r", "swap.rules") == {"a.mlir"}
    assert rewritten("third_party/module/a.mlir", "-r", "swap.rules") == set()


@pytest.mark.parametrize(
    ("text", "place", "message"),
    [
        ('# exlude\nexlude = ["x"]', ":2:1", "did you mean `exclude`?"),
        ('rules = "collapse"', ":1:1", "must be a list of strings"),
        ('[[per-path]]\npath = ["x"]', ":2:1", "did you mean `paths`?"),
        ("[[per-path]]\nrules = []", ":1:3", "needs `paths`"),
        ('rules = ["collapse"]\n[options]\npolcy = "full"', ":3:1", "did you mean `policy`?"),
        ('[[per-path]]\npaths = ["*"]\nrules = ["collapse"]\noptions.polcy = "x"', ":4:9", "did you mean `policy`?"),
        ('rules = ["collapse"]\n[options]\npolicy = "Full"', ":3:1", "it can be `full`, `parallel`"),
        ('plugins = ["code.py"]', ":1:1", "never loads Python code"),
        ("rules = [", "", "not valid TOML"),
        ("\udcff\udcfer\0u\0", "", "UTF-16"),
    ],
)
def test_mistakes_are_errors_with_a_place(text, place, message):
    put({"mlirtext.toml": text, "a.mlir": OLD})
    done = mlirtext("rewrite", "a.mlir")
    assert done[:2] == (2, "") and done.errors.startswith(f"mlirtext.toml{place}: error: ") and message in done.errors


def test_it_never_runs_python():
    put({"mlirtext.toml": 'rules = ["code.py"]', "code.py": 'open("ran", "w")', "a.mlir": OLD})
    before = contents()
    assert (mlirtext("rewrite", "a.mlir", "-i").status, contents()) == (2, before)


NAMES = [
    "a.mlir",
    "b.mlir",
    "ab.txt",
    "1.mlir",
    "#x",
    "!x",
    "x ",
    "x",
    "[x]",
    "é.mlir",
    "build",
    "-",
    "abab",
    ".hidden",
]
FOLDERS = ["", "out/", "out/deep/", "src/", "src/out/", "src/build/", "src/a/b/"]
IGNORES = [
    "*.mlir\n!a.mlir", "/a.mlir", "out", "out/", "/out/", "build/", "src/out", "src/*", "src/**", "src/**/", "**/out",
    "**/deep/*.mlir", "src/**/a.mlir", "src/***/a.mlir", "src**", "**", "*/", "*\n!*/\n!*.mlir",
    "out/\n!out/a.mlir", "out/*\n!out/deep", "?.mlir",
    "src?a.mlir", "[ab].mlir", "[!a].mlir", "[^a-b].*", "[[:digit:]].mlir",
    "[a-]", "[]x]", "[x", "\\[x\\]", "[\\#]x", "src[/]a.mlir", "#x", "\\#x", "\\!x", "x  ", "x\\ ", " x", "x\\",
    "./a.mlir", "/", "!", "é*", "*a*b", "*a*b*a*", "*a" * 30 + "c", "\ufeffa.mlir\r\nb.mlir\r\n", ".*",
    "src/a[!x]b", "src/**/**", "**/", "src//a.mlir", "x\t", "*\n!src\n!src/**/", "out\n!out\n*.txt", "\\**", "a**r",
]  # fmt: skip


def listed(folder="."):
    return sorted(walk(folder, lambda _, error: pytest.fail(str(error))))


def listed_by_git(folder="."):
    return sorted(git("ls-files", "-z", "--others", "--exclude-standard", folder).split("\0")[:-1])


@pytest.mark.parametrize("place", [".gitignore", "src/.gitignore", ".git/info/exclude"])
def test_walking_agrees_with_git(place):
    git("init")
    put({folder + name: "" for folder in FOLDERS for name in [*NAMES, "a" * 60] if folder + name != "src/build"})
    for patterns in IGNORES:
        put({place: patterns})
        assert listed() == listed_by_git(), patterns


def test_exclude_agrees_with_git():
    git("init")
    paths = [folder + name for folder in FOLDERS for name in NAMES if folder + name != "src/build" and name.isascii()]
    put(dict.fromkeys(paths, ""))
    # Comments, spaces at the end and `./` are a matter of git's files, and not of the patterns.
    for patterns in [*(each for each in IGNORES if not re.search("^#|  $|^[.]/|\r", each)), "src/\n!out/"]:
        put({".git/info/exclude": patterns})
        config = Config("mlirtext.toml", "", {"exclude": patterns.split("\n")})
        assert sorted(path for path in paths if not config.excludes(path)) == listed_by_git(), patterns


def test_include_can_leave_out_a_folder_inside_another():
    put({"mlirtext.toml": 'include = ["test", "!test/old"]', "test/a.mlir": OLD, "test/old/a.mlir": OLD})
    assert rewritten(".", "--rename", "my.old", "my.new") == {"test/a.mlir"}


@pytest.mark.parametrize("kind", ["worktree", "separate"])
def test_the_excludes_of_a_git_folder_that_is_elsewhere(kind):
    if kind == "worktree":
        git("init", "main")
        git("commit", "--allow-empty", "-m", "Start", cwd="main")
        git("worktree", "add", "../work", cwd="main")
    else:
        os.mkdir("main")
        git("init", "--separate-git-dir", "main/.git", "work")
    put({"main/.git/info/exclude": "scratch/\n", "work/src/a.mlir": "", "work/src/scratch/a.mlir": ""})
    os.chdir("work")
    assert listed() == listed("src") == listed_by_git() == ["src/a.mlir"]


def test_pathspec_is_imported_only_for_a_new_pattern(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    put({"src/.gitignore": "b.*", "src/a.mlir": OLD, "src/b.mlir": OLD})
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "find", "-l", "my.old", "src"]
    cold, warm = run(*command), run(*command)
    assert cold.output == warm.output == "src/a.mlir\n"
    assert " pathspec" in cold.errors and " pathspec" not in warm.errors


def test_an_inner_gitignore_wins_and_outer_ones_hold_in_a_named_folder():
    git("init")
    put({".gitignore": "*.gen.mlir\n/src/b.mlir", "src/.gitignore": "!keep.gen.mlir"})
    put({f"src/{name}.mlir": OLD for name in ("a", "b", "a.gen", "keep.gen")})
    assert listed("src") == listed_by_git("src") == ["src/.gitignore", "src/a.mlir", "src/keep.gen.mlir"]
    assert rewritten("src", "src/b.mlir", "--rename", "my.old", "my.new") == {
        "src/a.mlir",
        "src/b.mlir",
        "src/keep.gen.mlir",
    }


def test_links_to_folders_are_not_followed():
    put({"src/a.mlir": OLD})
    os.symlink(Path.cwd(), "src/up")
    assert listed() == ["src/a.mlir"]
