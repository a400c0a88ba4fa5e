"""Gets the records of a .td file from LLVM's own `llvm-tblgen`."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Sequence

from .records import Record

# Distributions install a program for each release.
_PROGRAMS = ("llvm-tblgen", *(f"llvm-tblgen-{release}" for release in range(40, 15, -1)))


class TablegenError(Exception):
    """`output` is what the program printed."""

    def __init__(self, message: str, help: str = "", output: str = "") -> None:
        super().__init__(message)
        self.message, self.help, self.output = message, help, output


def _program(given: str | None) -> str:
    if found := list(filter(None, map(shutil.which, [given] if given else _PROGRAMS))):
        return next(filter(_own_includes, found), found[0])
    raise TablegenError(
        f"there is no program `{given}`" if given else "`llvm-tblgen` is not on the PATH",
        "install LLVM (`apt install llvm`, `brew install llvm`), or pass `--tblgen build/bin/llvm-tblgen`",
    )


def _own_includes(program: str) -> list[str]:
    """The .td files that were installed with the program."""
    folder = os.path.join(os.path.dirname(os.path.dirname(os.path.realpath(program))), "include")
    return [folder] if os.path.isdir(os.path.join(folder, "mlir")) else []


def _help_for(output: str) -> str:
    missing = re.search(r"(?i)could not find include file '([^']*)'", output)
    if "--dump-json" in output:
        return "only `llvm-tblgen` prints the records; it is built beside `mlir-tblgen`"
    if missing is None:
        if re.search("Couldn't find class|not defined", output):
            return "pass the file that your build gives to mlir-tblgen, and the includes of the same release of MLIR"
        return ""
    advice = f"pass `-I DIR`, where DIR is the folder that holds `{missing[1]}`"
    if missing[1].startswith(("mlir/", "llvm/")):
        project = missing[1].partition("/")[0]
        package = "libmlir-22-dev" if project == "mlir" else "llvm-22-dev"
        return f"{advice}: llvm-project/{project}/include, or what a package such as {package} installs"
    return f"{advice}; if your build writes that file, build first"


def parsed_records(text: str | bytes, name: str) -> Record:
    try:
        records = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise TablegenError(f"{name} is not JSON: {error}") from None
    if not (isinstance(records, dict) and isinstance(records.get("!instanceof"), dict)):
        raise TablegenError(f"{name} has no TableGen records", "write them with `llvm-tblgen --dump-json`")
    return records


def records_of(path: str, includes: Sequence[str] = (), program: str | None = None) -> Record:
    """After `includes`, the file's own folder is searched, and then the installation that has the program."""
    program = _program(program)
    folders = [*includes, os.path.dirname(path) or ".", *_own_includes(program)]
    command = [program, "--dump-json", *(word for folder in folders for word in ("-I", folder)), "--", path]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    except OSError as error:
        raise TablegenError(f"cannot run `{program}`: {error.strerror}") from None
    if done.returncode:
        output = done.stderr.decode(errors="replace")
        raise TablegenError(f"`{os.path.basename(program)}` failed on `{path}`", _help_for(output), output)
    return parsed_records(done.stdout, f"the output of `{os.path.basename(program)}`")
