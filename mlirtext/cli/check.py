"""`mlirtext check`."""

from collections.abc import Sequence

import click

from ..engine.checking import against_expectations, check_text, without_intended
from ..engine.pieces import Mapper
from ..engine.rules import RuleSet
from ..project.cases import is_golden_file
from ..syntax.diagnostics import Diagnostic
from . import options
from .inputs import Input, Inputs, RuleChooser, each_result, file_error
from .output import ACTION_NEEDED, FAILURE, SUCCESS, Reporter, counted

BUILT_IN_VERIFIERS: tuple[str, ...] = ()


def diagnose(text: str, verifiers: RuleSet, *, verify_diagnostics: bool) -> list[Diagnostic]:
    found = check_text(text, verifiers)
    return list(against_expectations(text, found)) if verify_diagnostics else without_intended(text, found)


@click.command("check")
@options.paths
@options.rules
@options.verify_diagnostics
@click.option("--hook", is_flag=True, help="Pass over golden files, even if they are named.")
@options.common
def command(
    paths: Sequence[str],
    rules: Sequence[str],
    settings: dict[str, str],
    plugins: Sequence[str],
    verify_diagnostics: bool,
    hook: bool,
    format: str,
    config: str | None,
    no_config: bool,
    jobs: int,
) -> int:
    """Report syntax errors, undefined and redefined names, and what verifier rules find.

    It changes nothing. A chunk with an `expected-error` comment is invalid on purpose, and passes.
    """
    inputs = Inputs(paths, config, no_config)
    chooser = RuleChooser(rules, settings, plugins, always=BUILT_IN_VERIFIERS)
    rule_sets = {file.path: chooser.for_file(file) for file in inputs.files}
    verifiers = {each: each.verifiers() for each in set(rule_sets.values())}

    def work(file: Input, mapper: Mapper) -> list[Diagnostic]:
        try:
            text, _ = file.read()
        except OSError as error:
            return [file_error(file.name, "read", error)]
        if (hook or not file.is_named) and not verify_diagnostics and is_golden_file(file.path, text):
            return []
        found = diagnose(text, verifiers[rule_sets[file.path]], verify_diagnostics=verify_diagnostics)
        return [each._replace(path=file.name) for each in found]

    reporter = Reporter(format)
    problems = list(inputs.errors)
    reporter.add(problems)
    for found in each_result(work, inputs.files, jobs, "Checking"):
        reporter.add(found)
        problems += [each for each in found if each.severity != "note"]
    summary = f"{counted(len(problems), 'problem')} in {counted(len(inputs.files), 'file')}"
    reporter.finish(summary if len(inputs.files) > 1 else "")
    # A fault without a line is one of the file as a whole, which was then not checked.
    return FAILURE if any(not each.line for each in problems) else ACTION_NEEDED if problems else SUCCESS
