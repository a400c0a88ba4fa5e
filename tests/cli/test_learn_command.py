"""`mlirtext learn`, as a user runs it."""

import os

import pytest
from command_line import UNREADABLE, contents, git, mlirtext, put

TEST = """\
// CHECK: my.copy %[[A]]{0} %[[B]] : {1}
func.func @f(%a: {1}, %b: {1}) {{
  my.copy %a{0} %b : {1}
  return
}}
"""
RULE = "rewrite { my.copy %operand into %target : $type }"


def old(type):
    return TEST.format(",", type)


def new(type):
    return TEST.format(" into", type)


@pytest.fixture
def checkout():
    put({"test/a.mlir": old("i8"), "test/b.mlir": old("f32"), "notes.txt": "a"})
    git("init")
    git("add", ".")
    git("commit", "-m", "First")


def test_mend_one_test_and_rewrite_the_others(checkout):
    put({"test/a.mlir": new("i8"), "notes.txt": "b"})
    done = mlirtext("learn", "--git")
    assert (done.status, done.errors) == (0, "1 rule explains 2 of 2 edits\n") and RULE in done.output
    put({"edit.rules": done.output})
    assert mlirtext("rewrite", "-r", "edit.rules", "-i", ".").status == 0
    assert contents("test") == {"a.mlir": new("i8"), "b.mlir": new("f32")}


def test_staged_edits_a_commit_a_moved_file_and_paths(checkout):
    git("mv", "test/a.mlir", "test/ä b.mlir")
    put({"test/ä b.mlir": new("i8")})
    git("add", ".")
    assert RULE in mlirtext("learn", "--git", cwd="test").output
    assert RULE in mlirtext("learn", "--git", "ä b.mlir", cwd="test").output
    git("commit", "-m", "Second")
    assert mlirtext("learn", "--git")[:2] == (1, "")
    assert RULE in mlirtext("learn", "--git", "HEAD").output
    assert RULE in mlirtext("learn", "--git", "HEAD", "test").output
    assert mlirtext("learn", "--git", "HEAD", "test/b.mlir").status == 1


@pytest.mark.parametrize(
    ("arguments", "message"), [(["nothing"], "neither a commit nor a path"), (["HEAD"], "no earlier commit")]
)
def test_what_git_cannot_show(checkout, arguments, message):
    done = mlirtext("learn", "--git", *arguments)
    assert (done.status, done.output) == (2, "") and message in done.errors


def test_documents_that_the_configuration_includes_are_passed_over():
    put({"mlirtext.toml": 'include = ["*.mlir", "*.md"]\n', "old/a.md": "One.\n", "new/a.md": "Two.\n"})
    put({"old/a.mlir": old("i8"), "new/a.mlir": new("i8")})
    assert mlirtext("learn", "old", "new").errors == "1 rule explains 2 of 2 edits\n"


def test_outside_a_checkout(tmp_path):
    done = mlirtext("learn", "--git", env=os.environ | {"GIT_CEILING_DIRECTORIES": str(tmp_path.parent)})
    assert done.status == 2 and "not a git repository" in done.errors


def test_folders_and_what_is_not_explained():
    put({"old/a.mlir": old("i8"), "new/a.mlir": new("i8") + "// Mended.\n", "new/added.mlir": old("i1")})
    put({"old/same.mlir": old("i1"), "new/same.mlir": old("i1"), "old/gone.mlir": old("i1")})
    done = mlirtext("learn", "old", "new")
    assert done.status == 0 and RULE in done.output
    assert done.errors.startswith("new/a.mlir:6:4: note: no rule adds this\n")
    assert done.errors.endswith("1 rule explains 2 of 3 edits\n")


@pytest.mark.parametrize(
    "saved", [lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text, lambda text: text.rstrip()]
)
def test_how_a_file_was_saved_is_no_edit(saved):
    put({"a": old("i8"), "b": new("i8"), "c": saved(new("i8")), "d": saved(old("i8"))})
    assert mlirtext("learn", "a", "c") == mlirtext("learn", "d", "c") == mlirtext("learn", "a", "b")


def test_the_output_does_not_depend_on_hashing():
    put({"a": old("i8") + "my.x {p, q} : !my.u\n", "b": new("i8") + "my.y : !my.v\n"})
    runs = {mlirtext("learn", "a", "b", env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "123"}
    assert len(runs) == 1


@pytest.mark.parametrize(
    ("after", "message"), [(old("i8"), "was edited"), (old("i8").replace("%a", "%c"), "any of the 2 edits")]
)
def test_nothing_to_learn(after, message):
    put({"a": old("i8"), "b": after})
    done = mlirtext("learn", "a", "b")
    assert (done.status, done.output) == (1, "") and message in done.errors.splitlines()[-1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a"], "two files or two folders"),
        (["a", "."], "not one of each"),
        (["a", "missing"], "missing: error: No such file"),
        (["a", "broken"], "broken:2:"),
        (["--dialects", "a", "a"], "a:2:1: error"),
        (["--dialects", "empty", "empty"], "declares nothing"),
    ],
)
def test_bad_input(arguments, message):
    put({"a": old("i8"), "broken": UNREADABLE, "empty": ""})
    done = mlirtext("learn", *arguments)
    assert (done.status, done.output) == (2, "") and message in done.errors


def test_two_versions_of_a_td_file():
    from references import tool

    source = """include "mlir/IR/OpBase.td"
    def My : Dialect {{ let name = "my"; }}
    def Copy : Op<My, "copy", [SameTypeOperands]> {{
      let arguments = (ins AnyType:$from, AnyType:$to);
      let assemblyFormat = "$from `{}` $to attr-dict `:` type($from)";
    }}"""
    put({"old.td": source.format(","), "new.td": source.format("into"), "a.mlir": old("i8")})
    tblgen = os.path.realpath(tool("llvm-tblgen-22"))
    for name in ("old", "new"):
        include = os.path.join(os.path.dirname(tblgen), "..", "include")
        assert mlirtext("dialect", f"{name}.td", "-I", include, "--tblgen", tblgen, "-o", f"{name}.rules").status == 0
    done = mlirtext("learn", "--dialects", "old.rules", "new.rules")
    assert (done.status, done.errors) == (0, "1 migration, 0 renames and 0 reports\n")
    put({"edit.rules": done.output})
    assert mlirtext("rewrite", "-r", "edit.rules", "a.mlir")[:2] == (0, new("i8"))
    assert mlirtext("learn", "--dialects", "old.rules", "old.rules")[:2] == (1, "")
