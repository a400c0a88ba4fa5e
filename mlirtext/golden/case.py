"""A golden case: what it produces, and how that differs from what was recorded."""

import os
import shlex
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..check.tools import run_tool
from ..diff.lines import unified_diff
from ..diff.structure import structural_diff
from ..engine.driver.files import Result
from ..syntax.diagnostics import Diagnostic, Unreadable
from ..syntax.document import Document
from .names import EXPECTED_DIAGNOSTICS, EXPECTED_TEXT, run_line


class CaseError(Exception):
    """A case that cannot be run, or whose output cannot be right."""


class Produced(NamedTuple):
    text: str
    diagnostics: str


class Verdict(NamedTuple):
    """`problem` is empty if the case passed. `produced` is set if recording it would fix that."""

    problem: str
    detail: str = ""
    produced: Produced | None = None
    seconds: float = 0


class Case(NamedTuple):
    """With a `tool`, that is run instead of the case's RUN line. `plugins` are those that the user has allowed."""

    stem: str
    tool: str | None = None
    plugins: tuple[str, ...] = ()

    @property
    def input(self) -> str:
        return self.stem + ".mlir"

    @property
    def expected_text(self) -> str:
        return self.stem + EXPECTED_TEXT

    @property
    def expected_diagnostics(self) -> str:
        return self.stem + EXPECTED_DIAGNOSTICS

    def verdict(self, produced: Produced, text: str | None, diagnostics: str | None) -> Verdict:
        """`text` and `diagnostics` are what the expected files hold, if they exist."""
        if text is None:
            return Verdict(f"{self.expected_text} does not exist; record it with `--update`", "", produced)
        text_diff = self.text_diff(text, produced.text)
        diff = text_diff + self.diagnostics_diff(diagnostics or "", produced.diagnostics)
        if not diff:
            return Verdict("")
        return Verdict("the output differs" if text_diff else "the diagnostics differ", diff, produced)

    def text_diff(self, expected: str, actual: str) -> str:
        """How the output differs from the expected text; empty if it does not."""
        names = (self.expected_text, "output")
        if self.tool and expected != actual:
            documents = Document(expected), Document(actual)
            try:
                if not any(document.diagnostics for document in documents):
                    return structural_diff(*documents, names)
            except (Unreadable, RecursionError):
                pass
        return unified_diff(expected, actual, *names) if expected != actual else ""

    def diagnostics_diff(self, expected: str, actual: str) -> str:
        return unified_diff(expected.replace("\r\n", "\n"), actual, self.expected_diagnostics, "diagnostics")

    def run_tool(self, tool: str, text: str) -> Produced:
        run = run_tool(tool, text, self.input)
        output, errors = (each.replace(self.input, os.path.basename(self.input)) for each in (run.output, run.errors))
        if run.status and not (run.status == 1 and errors and "expected-error" in text):
            raise CaseError(f"`{tool}` failed with status {run.status}:\n{errors.rstrip()}")
        return Produced(output, errors)

    def produced(self, text: str, found: Sequence[Diagnostic], files: Sequence[str], *, is_verified: bool) -> Produced:
        """Paths in diagnostics are made relative to the case, so that they are the same from any folder."""
        listed = "".join(f"{each._replace(path=os.path.basename(self.input))}\n" for each in found)
        for folder in sorted({os.path.dirname(each) for each in files if listed and os.sep in each}, reverse=True):
            relative = os.path.relpath(folder, os.path.dirname(self.input) or ".")
            listed = listed.replace(folder + os.sep, "" if relative == "." else relative + "/")
        if is_verified and any(each.severity == "error" for each in found):
            raise CaseError("its diagnostics are not those that it expects:\n" + listed)
        return Produced(text, listed)


def command_words(text: str) -> tuple[str, ...]:
    """What follows `mlirtext` in a case's RUN line, up to a pipe into FileCheck."""
    line = run_line(text)
    if line is None:
        raise CaseError(
            "its first line is not like `// RUN: mlirtext rewrite %s -r SET_OR_FILE`, and there is no `--tool`"
        )
    lexer = shlex.shlex(line, posix=True, punctuation_chars="|&;<>")
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        words = list(lexer)[1:]
    except ValueError as error:
        raise CaseError(f"the RUN line is wrong: {error}") from None
    if "|" in words and words[words.index("|") + 1 :][:1] and "FileCheck" in words[words.index("|") + 1]:
        words = words[: words.index("|")]
    if operator := next((word for word in words if word and not word.strip("|&;<>")), None):
        raise CaseError(f"the RUN line has `{operator}`, but no shell runs it")
    return tuple(words)


def settled(rewrite: Callable[[str], Result], text: str) -> Result:
    """The result for `text`, which a second run must leave as it is."""
    result = rewrite(text)
    again = rewrite(result.text).text if result.text != text else text
    if again != result.text:
        raise CaseError(
            "a second run changes the output again:\n" + unified_diff(result.text, again, "first", "second")
        )
    return result
