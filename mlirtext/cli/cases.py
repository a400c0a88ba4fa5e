"""Runs one golden case. The `golden` command and the pytest plugin both call this."""

import os
import shlex
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import click

from ..engine.errors import RuleError
from ..engine.language.rule_set import RuleSet
from ..project.cases import EXPECTED_DIAGNOSTICS, EXPECTED_TEXT, run_line, stem_of
from ..project.files import read_text, replace_text
from ..rules.loading import Reference, built_in_sets, load_rules
from ..syntax.diagnostics import Diagnostic, Unreadable
from ..syntax.document import Document
from . import check, rewrite
from .diff import structural_diff
from .output import unified_diff
from .tools import run_tool

# A case's text must not write files or run programs.
_REFUSED = {
    "in_place": "-i",
    "output": "-o",
    "diff": "--diff",
    "check": "--check",
    "verify_with": "--verify-with",
}


class CaseError(Exception):
    """A case that cannot be run, or whose output cannot be right."""


class Produced(NamedTuple):
    text: str
    diagnostics: str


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

    def produce(self) -> Produced:
        if not os.path.exists(self.input):
            raise CaseError(
                f"an expected file has no case: {self.input} does not exist; restore it, or delete the expected file"
            )
        try:
            text = read_text(self.input)
            return self._run_tool(self.tool, text) if self.tool else self._run_line(text)
        except OSError as error:
            raise CaseError(f"cannot read {self.input}: {error.strerror}") from None
        except click.ClickException as error:
            raise CaseError(f"the RUN line is wrong: {error.format_message()}") from None
        except RuleError as error:
            raise CaseError(str(error.diagnostic)) from None

    def record(self, produced: Produced) -> None:
        """Write only what differs, so that a tool's renumbering makes no noise in a commit."""
        if not os.path.exists(self.expected_text) or self.text_diff(read_text(self.expected_text), produced.text):
            replace_text(self.expected_text, produced.text)
        if produced.diagnostics:
            replace_text(self.expected_diagnostics, produced.diagnostics)
        elif os.path.exists(self.expected_diagnostics):
            os.unlink(self.expected_diagnostics)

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

    def _run_tool(self, tool: str, text: str) -> Produced:
        run = run_tool(tool, text, self.input)
        output, errors = (each.replace(self.input, os.path.basename(self.input)) for each in (run.output, run.errors))
        if run.status and not (run.status == 1 and errors and "expected-error" in text):
            raise CaseError(f"`{tool}` failed with status {run.status}:\n{errors.rstrip()}")
        return Produced(output, errors)

    def _run_line(self, text: str) -> Produced:
        line = run_line(text)
        if line is None:
            raise CaseError(
                "its first line is not like `// RUN: mlirtext rewrite %s -r SET_OR_FILE`, and there is no `--tool`"
            )
        name, arguments = _parse(line, os.path.dirname(os.path.abspath(self.input)))
        files = arguments["rules"]
        for plugin in arguments["plugins"]:
            if os.path.basename(plugin) not in map(os.path.basename, self.plugins):
                raise CaseError(f"a case cannot load Python code by itself; allow it with `--plugin {plugin}`")
        settings = tuple(arguments["settings"].items())
        if name == "check":
            rules = _rules((*check.BUILT_IN_VERIFIERS, *arguments["rules"]), settings).verifiers()
            faults, refusals = check.diagnose(text, rules, verify_diagnostics=arguments["verify_diagnostics"])
            return self._produced(text, refusals + faults, files, is_verified=arguments["verify_diagnostics"])
        request = rewrite.Request(**arguments)
        if not request.references() and not request.strip_comments:
            raise CaseError("its RUN line names no rules")
        rules = _rules(tuple(request.references()), settings)
        result = request.apply(text, rules)
        again = request.apply(result.text, rules).text if result.text != text else text
        if again != result.text:
            raise CaseError(
                "a second run changes the output again:\n" + unified_diff(result.text, again, "first", "second")
            )
        return self._produced(result.text, result.diagnostics, files, is_verified=request.verify_diagnostics)

    def _produced(self, text: str, found: Sequence[Diagnostic], files: Sequence[str], *, is_verified: bool) -> Produced:
        """Paths in diagnostics are made relative to the case, so that they are the same from any folder."""
        listed = "".join(f"{each._replace(path=os.path.basename(self.input))}\n" for each in found)
        for folder in sorted({os.path.dirname(each) for each in files if listed and os.sep in each}, reverse=True):
            relative = os.path.relpath(folder, os.path.dirname(self.input) or ".")
            listed = listed.replace(folder + os.sep, "" if relative == "." else relative + "/")
        if is_verified and any(each.severity == "error" for each in found):
            raise CaseError("its diagnostics are not those that it expects:\n" + listed)
        return Produced(text, listed)


def _words(line: str) -> list[str]:
    """The words of the first command of a line."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars="|&;<>")
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        return list(lexer)
    except ValueError as error:
        raise CaseError(f"the RUN line is wrong: {error}") from None


@lru_cache(maxsize=256)
def _parse(line: str, folder: str) -> tuple[str, dict[str, Any]]:
    """The subcommand and its arguments. Rule files are found from the case's folder, which `%S` also names."""
    words = _words(line)[1:]
    if "|" in words and words[words.index("|") + 1 :][:1] and "FileCheck" in words[words.index("|") + 1]:
        words = words[: words.index("|")]
    if operator := next((word for word in words if word and not word.strip("|&;<>")), None):
        raise CaseError(f"the RUN line has `{operator}`, but no shell runs it")
    commands = {"rewrite": rewrite.command, "check": check.command}
    if not words or words[0] not in commands:
        raise CaseError("a RUN line runs `mlirtext rewrite` or `mlirtext check`")
    arguments = commands[words[0]].make_context(words[0], words[1:], help_option_names=[]).params
    if arguments["paths"] != ("%s",):
        raise CaseError("the RUN line must name `%s`, and no other input")
    for name, flag in _REFUSED.items():
        if arguments.get(name):
            raise CaseError(f"a RUN line cannot use `{flag}`")
    sets = built_in_sets()
    arguments["rules"] = tuple(
        each if each in sets else os.path.normpath(os.path.join(folder, each.removeprefix("%S/").removeprefix("%p/")))
        for each in arguments["rules"]
    )
    return words[0], arguments


@lru_cache(maxsize=256)
def _rules(references: tuple[Reference, ...], settings: tuple[tuple[str, str], ...]) -> RuleSet:
    return load_rules(list(references), dict(settings))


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
    return read_text(path).startswith(os.path.basename(stem_of(path)) + ".mlir:")
