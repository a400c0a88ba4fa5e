"""Runs and records one golden case. The `golden` command and the pytest plugin both call this."""

import os
from functools import lru_cache
from time import monotonic
from typing import Any

import click

from ..check.checking import BUILT_IN_VERIFIERS, diagnose
from ..engine.errors import RuleError
from ..engine.ir.skips import skips_file
from ..engine.language.rule_set import RuleSet
from ..golden.case import Case, CaseError, Produced, Skipped, Verdict, own_arguments, settled, together
from ..golden.names import own_run_line
from ..project.config import Configs
from ..project.files import read_text, replace_text
from ..rules.loading import Reference, built_in_sets, load_rules
from ..syntax.run_lines import RunLine, run_lines
from . import check, rewrite

# A case's text must not write files or run programs.
_REFUSED = {
    "in_place": "-i",
    "output": "-o",
    "diff": "--diff",
    "check": "--check",
    "verify_with": "--verify-with",
}


def excluder(stem: str, configs: Configs) -> str:
    """The path of the configuration that excludes a case, if one does."""
    config = configs.of(stem + ".mlir")
    return config.path if config.excludes(stem + ".mlir") else ""


def judge(case: Case) -> Verdict:
    started = monotonic()
    try:
        verdict = case.verdict(produce(case), _recorded(case.expected_text), _recorded(case.expected_diagnostics))
    except Skipped as reason:
        verdict = Verdict("", skipped=str(reason))
    except (CaseError, OSError) as error:
        problem, _, detail = str(error).partition("\n")
        verdict = Verdict(problem, detail and detail.rstrip("\n") + "\n")
    return verdict._replace(seconds=monotonic() - started)


def _recorded(path: str) -> str | None:
    return read_text(path) if os.path.exists(path) else None


def produce(case: Case) -> Produced:
    if case.excluded_by:
        raise Skipped(f"{case.excluded_by} excludes it")
    if not os.path.exists(case.input):
        raise CaseError(
            f"an expected file has no case: {case.input} does not exist; restore it, or delete {case.expected_text}"
        )
    try:
        text = read_text(case.input)
        if skips_file(text):
            raise Skipped("it says `skip-file`")
        lines = run_lines(text)
        if case.tool and not (lines and case.allowed):
            return case.run_tool(case.tool, text)
        if not (own_run_line(text) or (lines and case.allowed)):
            raise CaseError(
                "its first line is not like `// RUN: mlirtext rewrite %s -r SET_OR_FILE`, "
                "and there is no `--allow` or `--tool` for it"
            )
        return _run_lines(case, text, lines)
    except OSError as error:
        raise CaseError(f"cannot read {case.input}: {error.strerror}") from None
    except click.ClickException as error:
        raise CaseError(f"the RUN line is wrong: {error.format_message()}") from None
    except RuleError as error:
        raise CaseError(str(error.diagnostic)) from None


def record(case: Case, produced: Produced) -> None:
    """Write only what differs, so that a tool's renumbering makes no noise in a commit."""
    recorded = _recorded(case.expected_text)
    if recorded is None or case.text_diff(recorded, produced.text, is_printed=produced.is_printed):
        os.makedirs(os.path.dirname(case.expected_text) or ".", exist_ok=True)
        replace_text(case.expected_text, produced.text)
    if produced.diagnostics:
        replace_text(case.expected_diagnostics, produced.diagnostics)
    elif os.path.exists(case.expected_diagnostics):
        os.unlink(case.expected_diagnostics)


def _run_lines(case: Case, text: str, lines: list[RunLine]) -> Produced:
    """The errors of the first line are recorded. A later line must succeed, as under lit, or have `not` before it."""
    own = {line: words for line in lines if (words := own_arguments(line)) is not None}
    others = [line for line in lines if line not in own]
    parts = list(case.run_programs(others, text)) if others else []
    for line, words in own.items():
        produced = _run_line(case, text, words)
        has_failed = produced.has_problems
        if line is not lines[0] and has_failed != line.commands[0].is_negated:
            outcome = "fails" if has_failed else "succeeds, though `not` stands before it"
            raise CaseError(f"the RUN line on line {line.line} {outcome}\n{produced.diagnostics}")
        parts.append(
            (line.line, produced._replace(text="") if words[0] == "check" and line is not lines[0] else produced)
        )
    return together(sorted(parts))


def _run_line(case: Case, text: str, words: tuple[str, ...]) -> Produced:
    name, arguments = _parse(words, os.path.dirname(os.path.abspath(case.input)))
    files = arguments["rules"]
    for plugin in arguments["plugins"]:
        if os.path.basename(plugin) not in map(os.path.basename, case.plugins):
            raise CaseError(f"a case cannot load Python code by itself; allow it with `--plugin {plugin}`")
    settings, dialects = tuple(arguments["settings"].items()), arguments["dialects"]
    if name == "check":
        rules = _rules((*BUILT_IN_VERIFIERS, *arguments["rules"]), settings, dialects).verifiers()
        is_verified = arguments["verify_diagnostics"]
        faults, refusals = diagnose(text, rules, verify_diagnostics=is_verified, release=arguments["release"])
        return case.produced(text, refusals + faults, files, is_verified=is_verified)
    request = rewrite.Request(**arguments)
    if not request.references() and not request.strip_comments:
        raise CaseError("its RUN line names no rules")
    rules = _rules(tuple(request.references()), settings, dialects)
    result = settled(lambda each: request.apply(each, rules), text)
    return case.produced(result.text, result.diagnostics, files, is_verified=request.verify_diagnostics)


@lru_cache(maxsize=256)
def _parse(words: tuple[str, ...], folder: str) -> tuple[str, dict[str, Any]]:
    """The subcommand and its arguments. Rule files are found from the case's folder, which `%S` also names."""
    commands = {"rewrite": rewrite.command, "check": check.command}
    if not words or words[0] not in commands:
        raise CaseError("a RUN line runs `mlirtext rewrite` or `mlirtext check`")
    arguments = commands[words[0]].make_context(words[0], list(words[1:]), help_option_names=[]).params
    if arguments["paths"] != ("%s",):
        raise CaseError("the RUN line must name `%s`, and no other input")
    for name, flag in _REFUSED.items():
        if arguments.get(name):
            raise CaseError(f"a RUN line cannot use `{flag}`")

    def located(path: str) -> str:
        return os.path.normpath(os.path.join(folder, path.removeprefix("%S/").removeprefix("%p/")))

    sets = built_in_sets()
    arguments["rules"] = tuple(each if each in sets else located(each) for each in arguments["rules"])
    arguments["dialects"] = tuple(map(located, arguments["dialects"]))
    return words[0], arguments


@lru_cache(maxsize=256)
def _rules(
    references: tuple[Reference, ...], settings: tuple[tuple[str, str], ...], dialects: tuple[str, ...]
) -> RuleSet:
    return load_rules(list(references), dict(settings), dialects=dialects)
