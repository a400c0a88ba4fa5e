"""Whatever happens to a run, each file is either as it was or wholly rewritten."""

import os
import resource
import signal
import stat
import subprocess
import sys
import time
from pathlib import Path

import pytest
from command_line import COMMAND, GENERIC, NEW, OLD, SWAP, contents, mlirtext, put, run
from references import read

REWRITE = ["rewrite", "-r", "swap.rules"]
PADDING = "// padding\n" * 500

# `act` runs a statement in the middle of a rewrite, on the op whose type is `marked`.
PLUGIN = """\
import os, pathlib, time
import mlirtext

@mlirtext.function
def act(type: str) -> bool:
    if type == "marked":
        {}
    return True
"""


@pytest.fixture(autouse=True)
def rules(scratch_folder):
    put({"swap.rules": SWAP})


def acting(statement):
    put({"act.py": PLUGIN.format(statement), "act.rules": SWAP.replace("  rewrite", "  where act(type)\n  rewrite")})
    return ["rewrite", "-r", "act.rules", "--plugin", "act.py", "src", "-i"]


def many_files():
    """Enough to be shared among workers. One in the middle is marked."""
    files = {
        f"{index:03}.mlir": PADDING + OLD.replace("i32", "marked" if index == 50 else "i32") for index in range(100)
    }
    put({f"src/{name}": text for name, text in files.items()})
    return files


def rewritten(text):
    return text.replace("my.old %a, %b", "my.new %b, %a")


def assert_whole(before):
    after = contents("src")
    assert after.keys() == before.keys()
    assert all(after[name] in (text, rewritten(text)) for name, text in before.items())


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_files_as_people_save_them_keep_their_style():
    styles = {
        "crlf": lambda text: text.replace("\n", "\r\n"),
        "mixed": lambda text: text.replace("\n", "\r\n", 1),
        "bom": lambda text: "\ufeff" + text,
        "latin-1": lambda text: "// caf\udce9\n" + text,
        "tabs": lambda text: text.replace("  ", "\t"),
        "no last newline": lambda text: text.rstrip(),
        "name-\udce9": lambda text: text,
    }
    put({f"src/{name}.mlir": style(OLD) for name, style in styles.items()})
    assert mlirtext(*REWRITE, "src", "-i", env={**os.environ, "LC_ALL": "C"}).status == 0
    assert contents("src") == {f"{name}.mlir": style(NEW) for name, style in styles.items()}
    for style in styles.values():
        assert mlirtext(*REWRITE, text=style(OLD)).output == style(NEW)


def test_new_lines_follow_the_file():
    clean = mlirtext("rewrite", "-r", "collapse", text=GENERIC).output
    assert clean.count("\n") > GENERIC.count("\n")
    assert mlirtext("rewrite", "-r", "collapse", text=GENERIC.replace("\n", "\r\n")).output == clean.replace(
        "\n", "\r\n"
    )


def test_mode_and_links_are_kept_and_unchanged_files_are_not_touched():
    put({"src/mode.mlir": OLD, "src/same.mlir": NEW, "elsewhere/target.mlir": OLD})
    os.chmod("src/mode.mlir", 0o751)
    os.utime("src/same.mlir", (1, 1))
    os.symlink("../elsewhere/target.mlir", "src/link.mlir")
    os.symlink("loop.mlir", "src/loop.mlir")
    with open("src/mode.mlir") as reader:
        done = mlirtext(*REWRITE, "src", "elsewhere", "src/mode.mlir", "-i")
        # The file was replaced and not written over, so that a reader never sees a part.
        assert reader.read() == OLD
    assert done.status == 0 and "2 of 3 files changed" in done.errors
    assert stat.S_IMODE(os.stat("src/mode.mlir").st_mode) == 0o751
    assert os.stat("src/same.mlir").st_mtime == 1
    assert os.readlink("src/link.mlir") == "../elsewhere/target.mlir"
    assert read("elsewhere/target.mlir") == read("src/mode.mlir") == NEW


def test_a_read_only_file_is_left():
    put({"src/a.mlir": OLD, "src/b.mlir": OLD})
    os.chmod("src/a.mlir", 0o444)
    done = mlirtext(*REWRITE, "src", "-i")
    assert (done.status, contents("src")) == (2, {"a.mlir": OLD, "b.mlir": NEW})
    assert "src/a.mlir: error: cannot write it: it is read-only" in done.errors


def no_room():
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))


def test_a_write_that_runs_out_of_room_leaves_the_file():
    put({"src/a.mlir": PADDING + OLD, "src/b.mlir": OLD})
    # Python would keep bytecode that was cut short.
    done = mlirtext(*REWRITE, "src", "-i", preexec_fn=no_room, env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"})
    assert (done.status, contents("src")) == (2, {"a.mlir": PADDING + OLD, "b.mlir": NEW})
    assert "src/a.mlir: error: cannot write it" in done.errors


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_output_that_runs_out_of_room_is_an_error(unbuffered):
    environment = {**os.environ, "PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"}
    with open("out", "wb") as file:
        done = mlirtext(*REWRITE, text=PADDING + OLD, stdout=file, preexec_fn=no_room, env=environment)
    assert (done.status, done.errors) == (2, "mlirtext: error: File too large\n")


@pytest.mark.parametrize("arguments", [[*REWRITE, "src", "--diff"], ["find", "my.old", "src"], ["rules"]])
def test_a_closed_pipe_is_quiet(arguments):
    many_files()
    reader, writer = os.pipe()
    os.close(reader)
    done = mlirtext(*arguments, stdout=writer)
    os.close(writer)
    assert (done.status, done.errors) == (141, "")


@pytest.mark.parametrize("jobs", ["-j1", "-j2"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_in_the_middle_of_a_run(number, jobs):
    before = many_files()
    arguments = acting('pathlib.Path("waiting").touch(); time.sleep(60)')
    with subprocess.Popen(
        [*COMMAND, *arguments, jobs],
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        wait_for(lambda: Path("waiting").exists() and "my.new" in read("src/049.mlir"))
        # A terminal signals the workers too. The pipe closes only when all have gone.
        (os.kill if number == signal.SIGTERM else os.killpg)(process.pid, number)
        errors = process.communicate(timeout=30)[1]
    assert process.returncode == (-number if number == signal.SIGKILL else 128 + number)
    assert b"Traceback" not in errors
    assert_whole(before)
    assert read("src/050.mlir") == before["050.mlir"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_just_before_a_file_is_replaced(number):
    put({"src/a.mlir": OLD.replace("i32", "marked")})
    before = contents("src")
    arguments = acting(f"os.replace = lambda *_: os.kill(os.getpid(), {int(number)})")
    done = mlirtext(*arguments, preexec_fn=lambda: number == signal.SIGKILL or signal.signal(number, signal.SIG_DFL))
    assert abs(done.status) % 128 == number
    assert read("src/a.mlir") == before["a.mlir"]
    assert number == signal.SIGKILL or contents("src") == before


def test_a_dead_worker_is_reported():
    before = many_files()
    done = mlirtext(*acting("os.kill(os.getpid(), 9)"), "-j2")
    assert done.status == 2 and "a worker process died" in done.errors
    assert_whole(before)


def test_a_file_that_is_edited_during_the_run_keeps_that_edit():
    put({"src/a.mlir": OLD.replace("i32", "marked"), "src/b.mlir": OLD})
    done = mlirtext(*acting('pathlib.Path("src/a.mlir").write_text("// edited")'))
    assert (done.status, contents("src")) == (2, {"a.mlir": "// edited", "b.mlir": NEW})
    assert "something else changed it during the run" in done.errors


def test_two_runs_at_once_lose_no_rewrite_that_they_report(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    put({f"src/{index}.mlir": "a.old\nb.old\n" for index in range(300)})
    processes = {
        name: subprocess.Popen(
            [*COMMAND, "rewrite", "src", "-i", "--rename", f"{name}.old", f"{name}.new"],
            stderr=subprocess.PIPE,
            text=True,
        )
        for name in "ab"
    }
    reports = {name: process.communicate()[1] for name, process in processes.items()}
    files = contents("src")
    assert len(files) == 300
    for path, text in files.items():
        done = {name: f"rewrote src/{path}\n" in report for name, report in reports.items()}
        assert any(done.values())
        assert text == "".join(f"{name}.{'new' if done[name] else 'old'}\n" for name in "ab")


def test_the_cache_changes_nothing_but_speed(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    assert mlirtext(*REWRITE, text=OLD) == (0, NEW, "")
    for spoil in (lambda data: data[: len(data) // 2], lambda data: data.replace(b"my.new", b"my.bad"), lambda _: b""):
        entries = list(Path("cache/mlirtext").iterdir())
        assert any(b"my.new" in entry.read_bytes() for entry in entries)
        for entry in entries:
            entry.chmod(0o600)
            entry.write_bytes(spoil(entry.read_bytes()))
            entry.chmod(0o400)
        assert mlirtext(*REWRITE, text=OLD) == (0, NEW, "")

    status = os.stat("swap.rules")
    put({"swap.rules": SWAP.replace("my.new", "my.two")})
    os.utime("swap.rules", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert mlirtext(*REWRITE, text=OLD).output == NEW.replace("my.new", "my.two")


@pytest.mark.parametrize("home", ["{}/swap.rules/cache", "relative"], ids=["unwritable", "in the project"])
def test_a_cache_folder_that_cannot_be_used(home, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", home.format(tmp_path))
    assert mlirtext(*REWRITE, text=OLD) == (0, NEW, "")
    assert list(contents()) == ["swap.rules"]


def test_a_usual_run_imports_neither_pyparsing_nor_rich(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    cold, warm = (run(sys.executable, "-X", "importtime", *COMMAND[1:], *REWRITE, text=OLD).errors for _ in range(2))
    assert " pyparsing" in cold
    assert " pyparsing" not in warm and " rich" not in warm


@pytest.mark.parametrize(
    ("words", "status", "after"),
    [("a.mlir >&-", 2, OLD), ("<&-", 2, OLD), ("a.mlir -i >&- <&-", 0, NEW), ("a.mlir -i 2>&-", 0, NEW)],
)
def test_closed_streams(words, status, after):
    put({"a.mlir": OLD, "swap.rules": SWAP})
    done = run("sh", "-c", f'"$@" {words}', "sh", *COMMAND, "rewrite", "-r", "swap.rules")
    assert (done.status, "Traceback" in done.errors, read("a.mlir")) == (status, False, after)


def test_a_control_character_in_a_message_is_not_passed_on():
    put({"say.rules": 'rule say { match { a.b $text }\n warning "${text}" }'})
    done = mlirtext("rewrite", "-r", "say.rules", "--check", text='a.b "\x1b[2J"\n')
    assert ('warning: "?[2J"' in done.errors, "\x1b" in done.errors) == (True, False)
