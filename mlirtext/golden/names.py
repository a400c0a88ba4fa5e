"""The names and first lines by which golden files are known."""

import os

EXPECTED_TEXT = ".expected.mlir"
EXPECTED_DIAGNOSTICS = ".expected.txt"


def run_line(text: str) -> str | None:
    """The `mlirtext ...` command on the first line, with the lines that a final backslash joins to it."""
    command, position = "", 0
    while True:
        end = text.find("\n", position)
        line = text[position : end if end >= 0 else None].removeprefix("\ufeff").strip()
        marker, _, rest = line.partition("RUN:")
        if marker.rstrip() != "//":
            return command or None
        command += rest.strip()
        if command.split(maxsplit=1)[:1] != ["mlirtext"]:
            return None
        if not command.endswith("\\") or end < 0:
            return command
        command, position = command[:-1] + " ", end + 1


def stem_of(path: str) -> str:
    """The path that a case's files have in common."""
    return next(
        (path[: -len(end)] for end in (EXPECTED_TEXT, EXPECTED_DIAGNOSTICS, ".mlir") if path.endswith(end)),
        path,
    )


def is_golden_file(path: str, text: str) -> bool:
    """Whether a file records what rules do, so that rewriting it would spoil it."""
    is_case = "mlirtext" in text[:100] and run_line(text) is not None
    return is_case or path.endswith(EXPECTED_TEXT) or os.path.exists(stem_of(path) + EXPECTED_TEXT)


def is_case(path: str, *, with_tool: bool) -> bool:
    """Whether a file belongs to a case. One that pipes into FileCheck and has no expected file is lit's."""
    stem = stem_of(path)
    if path.endswith((EXPECTED_TEXT, EXPECTED_DIAGNOSTICS)):
        return not os.path.exists(stem + ".mlir") and (path.endswith(EXPECTED_TEXT) or _has_diagnostics(path))
    if not path.endswith(".mlir"):
        return False
    if not with_tool and os.path.exists(stem + EXPECTED_TEXT):
        return True
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            line = run_line(file.read(4096))
    except OSError:
        return True
    # A tool's output must not be recorded over that of a case with its own RUN line.
    return line is None if with_tool else line is not None and "FileCheck" not in line


def _has_diagnostics(path: str) -> bool:
    """Other tools use `.expected.txt` too."""
    start = os.fsencode(os.path.basename(stem_of(path)) + ".mlir:")
    with open(path, "rb") as file:
        return file.read(len(start)) == start
