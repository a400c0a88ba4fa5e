"""Asks FileCheck itself whether a test passes."""

import os
import shutil
import tempfile

from ..syntax.encoding import decode, encode
from .matching import Check
from .running import Tools, first_error, run_program


def find_filecheck() -> str | None:
    """`FileCheck` on the path or, as Debian names it, the newest `FileCheck-N`."""
    names = ["FileCheck", *(f"FileCheck-{version}" for version in range(40, 12, -1))]
    return next((os.path.abspath(path) for path in map(shutil.which, names) if path), None)


def objection(text: str, check: Check, tools: Tools) -> str:
    """What the program that `tools` has for `FileCheck` says against the test; nothing if it passes."""
    with tempfile.TemporaryDirectory(dir=tools.scratch, prefix="mlirtext-") as folder:
        for name, content in (("test", text), ("output", check.given)):
            with open(os.path.join(folder, name), "wb") as file:
                file.write(encode(content))
        arguments = [tools.programs["FileCheck"], "test", *check.settings.arguments]
        with open(os.path.join(folder, "output"), "rb") as output, open(os.path.join(folder, "said"), "w+b") as said:
            status = run_program(arguments, [output, said, said], folder, tools.time_limit)
            said.seek(0)
            reason = first_error(decode(said.read(1 << 16))).removeprefix("test:")
    return "" if status == 0 else "it takes too long" if status is None else reason or f"exit status {status}"
