"""Files that are not MLIR, as the commands take them in."""

import json
from pathlib import Path

import pytest
from command_line import NEW, OLD, contents, git, mlirtext, put

RENAME = ["--rename", "my.old", "my.new"]
SWAP = ["--match", "my.old %a, %b : $t", "--to", "my.new %b, %a : $t"]
FILES = {
    "a.mlir": OLD,
    "docs/a.md": f"```mlir\n{OLD}```\n",
    "test/a.py": f"parse({OLD!r})\n",
    "test/a.ttir": OLD,
    "test/b.py": "x = 1\n",
    "picture.png": "\0my.old",
}


def changed(*arguments):
    put(FILES)
    done = mlirtext("rewrite", "-i", *SWAP, *arguments)
    assert done.status == 0, done.errors
    return {name for name, text in contents().items() if name in FILES and text != FILES[name]}


def test_include_adds_to_the_mlir_files():
    assert changed(".") == {"a.mlir"}
    assert changed(".", "--include", "*.md", "--include", "test/*.ttir") == {"a.mlir", "docs/a.md", "test/a.ttir"}
    assert contents()["docs/a.md"] == f"```mlir\n{NEW}```\n"
    assert changed(".", "--include", "*") == {"a.mlir", "docs/a.md", "test/a.py"}
    assert changed("test", "--include", "*", "--include", "*.ttir") == {"test/a.py", "test/a.ttir"}
    assert (
        changed("test/", "--include", "/a.py")
        == changed("./test", "--include", "test/a.py")
        == {
            "test/a.py",
        }
    )
    assert changed("test/a.py") == {"test/a.py"}


def test_the_configuration_adds_and_excludes():
    put({"mlirtext.toml": 'include = ["*.md", "*.py", "!test/"]\nexclude = ["*.ttir"]'})
    assert changed(".") == changed(".", "--include", "*.ttir") == {"a.mlir", "docs/a.md"}


def test_one_note_counts_the_other_files_and_its_advice_works():
    git("init")
    put({**FILES, ".gitignore": "ignored.md", "ignored.md": "`my.old`", "my.rules": "rename my.old -> my.new"})
    for rules in (RENAME, SWAP):
        note, help, _ = mlirtext("rewrite", ".", "--diff", *rules).errors.splitlines()
        assert note == "mlirtext: note: 3 other files mention the old form: docs/a.md, test/a.py, test/a.ttir"
    done = mlirtext("rewrite", ".", "-i", *SWAP, *help.split("`")[1].replace("'", "").split())
    assert (done.status, "other file" in done.errors, "4 of 5 files changed" in done.errors) == (0, False, True)


def test_a_file_in_the_new_form_is_not_counted():
    put({"a.mlir": "my.op(%a)\n", "old.md": "`my.op(%a)`\n", "new.md": "`my.op`\n```mlir\nmy.op[%a]\n```\n"})
    done = mlirtext("rewrite", ".", "-i", "--match", "my.op(%a)", "--to", "my.op[%a]")
    assert "1 other file mentions the old form: old.md\n" in done.errors


def test_a_folder_with_nothing_to_read_says_so():
    put({"ir/a.ttir": OLD, "ir/b.ttir": OLD})
    for command in (["check"], ["find", "my.old"], ["rewrite", "-i", *RENAME]):
        errors = mlirtext(*command, "ir").errors
        assert "ir: note: this folder has no file to read, but 2 others" in errors and "--include '*.ttir'" in errors


def test_find_shows_the_hosts_own_text():
    put({**FILES, "test/c.py": 'parse(f"""\n  ...\n  {r} = my.old %a, %b : {ty}\n""")\n'})
    found = json.loads(mlirtext("find", "my.old %x, %y : $t", ".", "--include", "*", "--format", "json").output)
    assert [(each["path"], each["line"], each["message"], each["captures"]["t"]) for each in found] == [
        ("a.mlir", 2, "%r = my.old %a, %b : i32", "i32"),
        ("docs/a.md", 3, "%r = my.old %a, %b : i32", "i32"),
        ("test/a.py", 1, "%r = my.old %a, %b : i32", "i32"),
        ("test/c.py", 3, "{r} = my.old %a, %b : {ty}", "{ty}"),
    ]


def test_check_passes_over_what_is_not_mlir():
    put(FILES)
    assert mlirtext("check", ".", "--include", "*").status == 0
    assert "not MLIR" in mlirtext("check", "docs/a.md").errors


@pytest.mark.parametrize("name", ["a.py", "a.md"])
@pytest.mark.parametrize("command", [["find", "my.old"], ["rewrite", *RENAME]])
@pytest.mark.parametrize(("newline", "encoding", "cause"), [("\r", "utf-8", "CR alone"), ("\n", "utf-16", "UTF-16")])
def test_a_file_that_is_saved_in_a_way_that_cannot_be_read_says_so(name, command, newline, encoding, cause):
    text = f'# A test.\nparse("""\n{OLD}""")\n' if name == "a.py" else FILES["docs/a.md"]
    Path(name).write_bytes(text.replace("\n", newline).encode(encoding))
    done = mlirtext(*command, name)
    assert done.status == 2 and cause in done.errors
