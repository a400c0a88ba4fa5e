import os
from concurrent.futures import ThreadPoolExecutor

import pytest

import mlirtext
from mlirtext import cache


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    cache.store("key", "value")
    assert cache.load("key") == "value"
    return tmp_path / "mlirtext"


@pytest.mark.parametrize("mode", [0o644, 0o755, 0o600, 0o700])
def test_an_entry_with_a_mode_that_a_checkout_gives_is_ignored(mode, folder):
    (entry,) = folder.iterdir()
    entry.chmod(mode)
    assert cache.load("key") is None


def test_a_link_is_neither_read_nor_written_through(folder, tmp_path):
    (entry,) = folder.iterdir()
    target = entry.rename(tmp_path / "target")
    before = target.read_bytes()
    entry.symlink_to(target)
    assert cache.load("key") is None
    cache.store("key", "other")
    assert (cache.load("key"), target.read_bytes()) == ("other", before)


def test_another_users_entry_is_ignored(folder, monkeypatch):
    other = os.getuid() + 1
    monkeypatch.setattr(os, "getuid", lambda: other)
    assert cache.load("key") is None


def test_pruning_takes_only_entries(folder):
    (folder / "notes.txt").touch()
    os.utime(folder / "notes.txt", (0, 0))
    for number in range(210):
        cache.store(str(number), number)
    assert (len(list(folder.iterdir())), (folder / "notes.txt").exists()) == (201, True)


def test_writers_at_once_leave_a_whole_entry(folder):
    values = [letter * size for letter, size in zip("abcd", (10, 1000, 100_000, 1_000_000), strict=True)]

    def store_and_load(value):
        cache.store("key", value)
        return cache.load("key")

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(store_and_load, values * 20)) <= set(values)
    assert len(list(folder.iterdir())) == 1


RULES = """\
// Splits an op.
rule split {
  match { %r = a.old %x }
  let n = 1 + 1 // two
  rewrite {
    %t = a.first %x {n = ${n + 1}}
    %r = a.second %t
  }
}
"""


@pytest.mark.parametrize(
    "data",
    [
        RULES.replace("\n", "\r\n").encode(),
        RULES.encode("utf-8-sig"),
        RULES.replace("  ", "\t").encode(),
        RULES.rstrip().encode(),
        RULES.replace("two", "caf\xe9").encode("latin-1"),
    ],
    ids=["crlf", "bom", "tabs", "no last newline", "latin-1"],
)
def test_rule_files_as_people_save_them(data, tmp_path):
    (tmp_path / "my.rules").write_bytes(data)
    for _ in ("compiled", "cached"):
        result = mlirtext.rewrite("%0 = a.old %a\n", tmp_path / "my.rules")
        assert result.text == "%t = a.first %a {n = 3}\n%0 = a.second %t\n"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_a_rule_file_in_utf_16(encoding, tmp_path):
    (tmp_path / "my.rules").write_text(RULES, encoding)
    with pytest.raises(mlirtext.RuleError, match="UTF-16"):
        mlirtext.load_rules(tmp_path / "my.rules")


def test_a_path_that_no_file_can_have(tmp_path):
    (tmp_path / "my.rules").write_text('use "a\\00.rules"')
    with pytest.raises(mlirtext.RuleError, match=r"my.rules:1:5: error: .* cannot be the name of a file"):
        mlirtext.load_rules(tmp_path / "my.rules")
