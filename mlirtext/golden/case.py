"""A golden case: what it produces, and how that differs from what was recorded."""

import os
from collections.abc import Callable, Iterator, Sequence

from ..check.tools import run_tool
from ..diff.lines import unified_diff
from ..diff.structure import structural_diff
from ..engine.driver.files import Result
from ..lit.running import Tools, run_test
from ..syntax.diagnostics import Diagnostic, Unreadable
from ..syntax.document import Document
from ..syntax.run_lines import Command, RunLine
from ..tuples import NamedTuple
from .names import EXPECTED_DIAGNOSTICS, EXPECTED_TEXT


class CaseError(Exception):
    """A case that cannot be run, or whose output cannot be right."""


class Skipped(Exception):
    """A case that is not to be run, and why."""


class Produced(NamedTuple):
    """Text that `is_printed` by another tool is compared by its structure."""

    text: str
    diagnostics: str
    is_printed: bool = False
    has_problems: bool = False


class Verdict(NamedTuple):
    """`problem` is empty if the case passed. `produced` is set if recording it would fix that."""

    problem: str
    detail: str = ""
    produced: Produced | None = None
    seconds: float = 0
    skipped: str = ""


class Case(NamedTuple):
    """`tool` runs on a case that has no RUN line to run. `plugins` and `allowed` are what the user has allowed."""

    stem: str
    expected_stem: str
    tool: str | None = None
    plugins: tuple[str, ...] = ()
    allowed: Tools | None = None
    excluded_by: str = ""

    @property
    def input(self) -> str:
        return self.stem + ".mlir"

    @property
    def expected_text(self) -> str:
        return self.expected_stem + EXPECTED_TEXT

    @property
    def expected_diagnostics(self) -> str:
        return self.expected_stem + EXPECTED_DIAGNOSTICS

    def verdict(self, produced: Produced, text: str | None, diagnostics: str | None) -> Verdict:
        """`text` and `diagnostics` are what the expected files hold, if they exist."""
        if text is None:
            return Verdict(f"{self.expected_text} does not exist; record it with `--update`", "", produced)
        text_diff = self.text_diff(text, produced.text, is_printed=produced.is_printed)
        diff = text_diff + self.diagnostics_diff(diagnostics or "", produced.diagnostics)
        if not diff:
            return Verdict("")
        return Verdict("the output differs" if text_diff else "the diagnostics differ", diff, produced)

    def text_diff(self, expected: str, actual: str, *, is_printed: bool) -> str:
        """How the output differs from the expected text; empty if it does not."""
        names = (self.expected_text, "output")
        if is_printed and expected != actual:
            documents = Document(expected), Document(actual)
            try:
                if not any(document.diagnostics for document in documents):
                    return structural_diff(*documents, names)
            except (Unreadable, RecursionError):
                pass
        if expected != actual and expected.replace("\r\n", "\n") == actual.replace("\r\n", "\n"):
            return f"only line endings differ: {names[0]} has {_endings(expected)}, and the output {_endings(actual)}\n"
        return unified_diff(expected, actual, *names) if expected != actual else ""

    def diagnostics_diff(self, expected: str, actual: str) -> str:
        return unified_diff(expected.replace("\r\n", "\n"), actual, self.expected_diagnostics, "diagnostics")

    def run_tool(self, tool: str, text: str) -> Produced:
        run = run_tool(tool, text, self.input)
        output, errors = (each.replace(self.input, os.path.basename(self.input)) for each in (run.output, run.errors))
        if run.status and not (run.status == 1 and errors and "expected-error" in text):
            raise CaseError(f"`{tool}` failed with status {run.status}:\n{errors.rstrip()}")
        return Produced(output, errors, is_printed=True)

    def run_programs(self, lines: Sequence[RunLine], text: str) -> Iterator[tuple[int, Produced]]:
        """For each line, its number, and what it prints or gives to FileCheck."""
        if self.allowed is None:
            is_own = lines[0].text.startswith("mlirtext ")
            why = (
                "has more than `mlirtext ... | FileCheck`, but no shell runs it" if is_own else "starts another program"
            )
            raise CaseError(f"the RUN line on line {lines[0].line} {why}; name its programs with `--allow`")
        folder = os.path.join(os.path.dirname(os.path.abspath(self.input)), "")
        for ran in run_test(self.input, text, lines, self.allowed):
            if ran.problem:
                raise CaseError(f"line {ran.line.line}: " + "\n".join(ran.problem.args).replace(folder, ""))
            output = "".join([given for _, given in ran.checked]) + ran.output
            yield ran.line.line, Produced(output.replace(folder, ""), ran.errors.replace(folder, ""), is_printed=True)

    def produced(self, text: str, found: Sequence[Diagnostic], files: Sequence[str], *, is_verified: bool) -> Produced:
        """Paths in diagnostics are made relative to the case, so that they are the same from any folder."""
        listed = "".join(f"{each._replace(path=os.path.basename(self.input))}\n" for each in found)
        for folder in sorted({os.path.dirname(each) for each in files if listed and os.sep in each}, reverse=True):
            relative = os.path.relpath(folder, os.path.dirname(self.input) or ".")
            listed = listed.replace(folder + os.sep, "" if relative == "." else relative + "/")
        if is_verified and any(each.severity == "error" for each in found):
            raise CaseError("its diagnostics are not those that it expects:\n" + listed)
        return Produced(text, listed, has_problems=any(each.severity != "note" for each in found))


def _endings(text: str) -> str:
    return "LF" if "\r\n" not in text else "CRLF" if text.count("\r\n") == text.count("\n") else "both CRLF and LF"


def own_arguments(line: RunLine) -> tuple[str, ...] | None:
    """What follows `mlirtext`, if the line runs nothing else but FileCheck on its output."""
    if line.problem:
        raise CaseError(f"the RUN line is wrong: {line.problem}")
    first, *others = line.commands or [Command(())]
    is_plain = len(line.pipelines) == 1 and not (first.redirections or line.is_conditional or "env" in first.words[:2])
    if is_plain and first.invocation[:1] == ("mlirtext",) and all(each.is_filecheck for each in others):
        return tuple(word.replace("%%", "%") for word in first.invocation[1:])
    return None


def together(parts: Sequence[tuple[int, Produced]]) -> Produced:
    """What the RUN lines with these numbers produce. Text that an earlier line has given is not repeated."""
    texts = [parts[0][1].text]
    whole = texts[0]
    for number, (text, *_) in parts[1:]:
        if text and text not in texts:
            texts.append(text)
            whole += "\n" * (whole[-1:] not in ("", "\n")) + f"// ----- from line {number}\n{text}"
    diagnostics = "".join(dict.fromkeys(part.diagnostics for _, part in parts))
    return Produced(whole, diagnostics, any(part.is_printed for _, part in parts))


def settled(rewrite: Callable[[str], Result], text: str) -> Result:
    """The result for `text`, which a second run must leave as it is."""
    result = rewrite(text)
    again = rewrite(result.text).text if result.text != text else text
    if again != result.text:
        raise CaseError(
            "a second run changes the output again:\n" + unified_diff(result.text, again, "first", "second")
        )
    return result
