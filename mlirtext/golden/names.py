"""The names and first lines by which golden files are known."""

import os

from ..syntax.run_lines import RunLine, run_lines
from ..tuples import NamedTuple

EXPECTED_TEXT = ".expected.mlir"
EXPECTED_DIAGNOSTICS = ".expected.txt"


def own_run_line(text: str) -> RunLine | None:
    """The RUN line on the first line, if it runs `mlirtext`."""
    if "RUN:" not in text[:100].partition("\n")[0]:
        return None
    first = next(iter(run_lines(text[:4096])), None)
    return first if first and first.line == 1 and first.text.split()[:1] == ["mlirtext"] else None


def stem_of(path: str) -> str:
    """The path that a case's files have in common."""
    return next(
        (path[: -len(end)] for end in (EXPECTED_TEXT, EXPECTED_DIAGNOSTICS, ".mlir") if path.endswith(end)),
        path,
    )


def is_golden_file(path: str, text: str) -> bool:
    """Whether a file records what rules do, so that rewriting it would spoil it."""
    is_case = "mlirtext" in text[:100] and own_run_line(text) is not None
    return is_case or path.endswith(EXPECTED_TEXT) or os.path.exists(stem_of(path) + EXPECTED_TEXT)


class Suite(NamedTuple):
    """What decides which files are cases. Expected files that are not beside their case are in `expected_folder`."""

    has_tool: bool = False
    allows_programs: bool = False
    expected_folder: str | None = None

    def expected_stem(self, stem: str) -> str:
        """In the folder, a case has the path that leads to it from the nearest folder that holds both."""
        if self.expected_folder is None or os.path.exists(stem + EXPECTED_TEXT):
            return stem
        case, above = os.path.abspath(stem), os.path.dirname(os.path.abspath(self.expected_folder))
        return os.path.join(self.expected_folder, os.path.relpath(case, os.path.commonpath([above, case])))

    def case_of(self, path: str) -> str:
        """The stem of the case that a file belongs to, whether or not the case still exists."""
        stem = stem_of(path)
        if self.expected_folder is None or not path.endswith((EXPECTED_TEXT, EXPECTED_DIAGNOSTICS)):
            return stem
        inner = os.path.relpath(stem, self.expected_folder)
        if inner.startswith(os.pardir + os.sep):
            return stem
        above = os.path.abspath(self.expected_folder).split(os.sep)
        stems = [os.sep.join([*above[:depth], inner]) for depth in range(len(above) - 1, 0, -1)]
        found = next((each for each in stems if os.path.exists(each + ".mlir")), stems[0])
        return found if os.path.isabs(path) else os.path.relpath(found)

    def is_case(self, path: str) -> bool:
        """Whether a file is a case's input, or what is left of a case without one."""
        stem = self.case_of(path)
        if path.endswith((EXPECTED_TEXT, EXPECTED_DIAGNOSTICS)):
            return not os.path.exists(stem + ".mlir") and (path.endswith(EXPECTED_TEXT) or _has_diagnostics(path))
        if not path.endswith(".mlir"):
            return False
        if not self.has_tool and os.path.exists(self.expected_stem(stem) + EXPECTED_TEXT):
            return True
        try:
            with open(path, encoding="utf-8", errors="replace") as file:
                text = file.read(-1 if self.allows_programs else 4096)
        except OSError:
            return True
        if self.allows_programs:
            return self.has_tool or bool(run_lines(text))
        # A tool's output must not be recorded over that of a case with its own RUN line. With no expected file, a case
        # that pipes into FileCheck is lit's.
        line = own_run_line(text)
        return line is None if self.has_tool else line is not None and "FileCheck" not in line.text


def _has_diagnostics(path: str) -> bool:
    """Other tools use `.expected.txt` too."""
    start = os.fsencode(os.path.basename(stem_of(path)) + ".mlir:")
    with open(path, "rb") as file:
        return file.read(len(start)) == start
