"""Help, completion, the list of rules, and what a terminal shows."""

import os
import pty
import re
import subprocess
from contextlib import suppress

import pytest
from command_line import COMMAND, OLD, SWAP, UNDEFINED, VERIFIER, mlirtext, put, run
from references import tool

from mlirtext import __version__

MARKUP = " // [bold]x[/bold] [/] :smile: \x1b]0;title\x07"
RED, GREEN = "31m", "32m"


def on_terminal(*arguments, **variables):
    ours, theirs = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if "COLOR" not in name}
    environment |= {"TERM": "xterm", **variables}
    with subprocess.Popen([*COMMAND, *arguments], stdin=theirs, stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        shown = b""
        # Linux reports the end of a terminal's output as an error.
        with suppress(OSError):
            while data := os.read(ours, 65536):
                shown += data
    os.close(ours)
    return shown.decode().replace("\r\n", "\n")


def plain(shown):
    return re.sub(r"\x1b\[[0-9;]*m", "", shown)


@pytest.mark.parametrize(
    "arguments",
    [
        ["check", "a.mlir"],
        ["find", "my.old", "a.mlir"],
        ["rewrite", "a.mlir", "-r", "swap.rules", "--diff"],
        ["golden", "case.mlir"],
    ],
)
def test_a_terminal_shows_the_same_text_in_colour(arguments):
    text = "%r = my.old %a, %b : i32" + MARKUP + "x" * 90 + "\n"
    put({"a.mlir": text, "swap.rules": SWAP, "case.expected.mlir": text})
    put({"case.mlir": "// RUN: mlirtext rewrite %s -r swap.rules\n" + text})
    shown, piped = on_terminal(*arguments), mlirtext(*arguments)
    assert RED in shown and "[bold]x[/bold] [/] :smile: ?]0;title?" in shown
    assert "\x1b[" not in piped.output + piped.errors
    assert plain(shown) == re.sub("[\x1b\x07]", "?", piped.output + piped.errors)


def test_colour_can_be_turned_off():
    put({"a.mlir": UNDEFINED})
    assert GREEN in on_terminal("check", "a.mlir")
    assert GREEN not in on_terminal("check", "a.mlir", NO_COLOR="1")
    assert "\x1b" not in on_terminal("check", "a.mlir", TERM="dumb")


def test_a_long_run_has_a_progress_bar_that_makes_way_for_messages():
    plugin = "import time, mlirtext\n@mlirtext.function\ndef slow() -> bool:\n    return not time.sleep(0.06)\n"
    put({"slow.py": plugin, "slow.rules": SWAP.replace("  rewrite", "  where slow()\n  rewrite")})
    put({f"{index}.mlir": OLD for index in range(8)})
    arguments = ["rewrite", ".", "--check", "-r", "slow.rules", "--plugin", "slow.py"]
    shown, piped = on_terminal(*arguments), mlirtext(*arguments)
    assert "Rewriting" in shown and "Rewriting" not in piped.errors
    assert not re.search("Rewriting[^\r\n]*would", shown)
    assert shown.rindex("\x1b[?25h") > shown.rindex("\x1b[?25l")
    assert shown.endswith("8 of 8 files would change, with 8 rewrites\n")


def test_it_does_not_wait_for_a_terminal_to_type_mlir():
    assert "name a file or a folder" in on_terminal("check")


def test_version_and_help():
    assert mlirtext("--version") == (0, f"mlirtext, version {__version__}\n", "")
    listing = mlirtext("-h").output.partition("Commands:")[2]
    assert {"rewrite", "check", "find", "diff", "golden", "rules"} <= set(listing.split())
    done = mlirtext("rewite")
    assert done.status == 2 and "did you mean `rewrite`?" in done.errors


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("rew", "rewrite"),
        ("rewrite --strip", "--strip-comments"),
        ("rewrite -r col", "collapse"),
        ("rewrite -r collapse --set pol", "policy=full policy=parallel"),
        ("check --format j", "json"),
        ("rules col", "collapse"),
    ],
)
def test_completion_in_bash(words, offered):
    script = f"""
        eval "$(_MLIRTEXT_COMPLETE=bash_source mlirtext)"
        COMP_WORDS=(mlirtext {words}) COMP_CWORD={len(words.split())}
        _mlirtext_completion mlirtext
        echo "${{COMPREPLY[*]}}"
    """
    assert run(tool("bash"), "-c", script) == (0, offered + "\n", "")


def test_rules_are_listed_from_their_own_docs():
    overview = mlirtext("rules").output
    assert overview.startswith("Sets\n") and "  collapse [policy=full|parallel]\n" in overview
    assert "  use_count(value)\n      How many times" in overview
    assert "  rule collapse-generic\n" in mlirtext("rules", "collapse").output
    plugin = 'import mlirtext\n@mlirtext.function\ndef twice(n: int) -> int:\n    "Doubles [n]."\n    return 2 * n\n'
    put({"mine.rules": SWAP + VERIFIER + "rename a.b -> a.c\n", "mine.py": plugin})
    assert mlirtext("rules", "mine.rules").output == (
        "mine.rules\n\nRules\n  rule swap\n      The new op takes its operands the other way round.\n"
        "  verifier no-old\n  rename a.b -> a.c\n"
    )
    assert "  twice(n)\n      Doubles [n].\n" in mlirtext("rules", "--plugin", "mine.py").output
