"""Runs a tool that the user named on the command line. No shell is involved."""

import os
import shlex
import shutil
import subprocess
import tempfile

from ..engine.errors import RuleError
from ..syntax.diagnostics import Diagnostic
from ..syntax.encoding import decode, encode
from ..tuples import NamedTuple

TIME_LIMIT = 600


class ToolRun(NamedTuple):
    status: int
    output: str
    errors: str


def require_tool(command: str) -> None:
    """Raise before any work is done, if `command` names no program."""
    try:
        name = next(iter(shlex.split(command)), "")
    except ValueError as error:
        raise RuleError.unplaced(f"cannot run `{command}`: {error}") from None
    if shutil.which(name) is None:
        raise RuleError.unplaced(f"cannot run `{command}`: there is no program `{name}`")


def run_tool(command: str, text: str, path: str | None = None) -> ToolRun:
    """`{}` in `command` stands for `path`, or for a temporary file with `text`. Without `{}`, `text` is piped in."""
    if "{}" in command and path is None:
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "input.mlir")
            with open(path, "wb") as file:
                file.write(encode(text))
            run = run_tool(command, text, path)
            return run._replace(errors=run.errors.replace(folder + os.sep, ""))
    try:
        safe_path = os.path.join(".", path) if path and path.startswith("-") else path or ""
        words = [word.replace("{}", safe_path) for word in shlex.split(command)] or [""]
        piped = b"" if "{}" in command else encode(text)
        done = subprocess.run(words, input=piped, capture_output=True, timeout=TIME_LIMIT, check=False)
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        raise RuleError.unplaced(f"cannot run `{command}`: {error}") from None
    return ToolRun(done.returncode, decode(done.stdout), decode(done.stderr))


def verdict_on_rewrite(command: str, before: str, after: str) -> Diagnostic | None:
    """An error if the tool accepts the text, or one of its chunks, before the rewrite and not after.

    A note if it accepts some changed text neither before nor after, since that rewrite is then unchecked.
    """
    from ..syntax.document import chunk_spans

    pairs = [(before, after)]
    old_chunks, new_chunks = ([text[start:end] for start, end in chunk_spans(text)] for text in (before, after))
    if len(old_chunks) == len(new_chunks) > 1:
        pairs += [pair for pair in zip(old_chunks, new_chunks, strict=True) if pair[0] != pair[1]]
    note = None
    for index, (old, new) in enumerate(pairs):
        run = run_tool(command, new)
        if run.status == 0 and index == 0:
            return None
        if run.status != 0 and run_tool(command, old).status == 0:
            message = f"`{command}` rejects the rewritten text, so the file is unchanged"
            return Diagnostic("error", message, help=_first_error(run))
        if run.status != 0 and (index or len(pairs) == 1) and not note:
            message = f"a rewrite is unchecked, since `{command}` rejects the text before it too"
            note = Diagnostic("note", message, help=_first_error(run))
    return note


def _first_error(run: ToolRun) -> str:
    lines = [line.rstrip() for line in run.errors.splitlines() if line.strip()] or [f"exit status {run.status}"]
    return next((line for line in lines if "error" in line), lines[0])
