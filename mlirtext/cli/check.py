"""`mlirtext check`."""

from collections.abc import Sequence

import click

from ..check.checking import BUILT_IN_VERIFIERS, Checked, diagnose
from ..engine.driver.job import Mapper
from ..golden.names import is_golden_file
from . import options
from .choosing import RuleChooser
from .inputs import Input, Inputs, each_result, file_error
from .output import ACTION_NEEDED, FAILURE, SUCCESS, Reporter, counted


@click.command("check", short_help="Report syntax errors, undefined names, and what verifier rules find.")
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
    jobs: int | None,
) -> int:
    """Report syntax errors, undefined and redefined names, and what verifier rules find.

    It changes nothing. A chunk with an `expected-error` comment is invalid on purpose, and passes.
    """
    inputs = Inputs(paths, config, no_config)
    chooser = RuleChooser(rules, settings, plugins, always=BUILT_IN_VERIFIERS)
    rule_sets = {file.path: chooser.for_file(file) for file in inputs.files}
    verifiers = {each: each.verifiers() for each in set(rule_sets.values())}

    def work(file: Input, mapper: Mapper) -> Checked:
        try:
            text, _ = file.read()
        except OSError as error:
            return Checked([], [file_error(file.name, "read", error)])
        checked = diagnose(text, verifiers[rule_sets[file.path]], verify_diagnostics=verify_diagnostics)
        if any(checked) and (hook or not (file.is_named or verify_diagnostics)) and is_golden_file(file.path, text):
            return Checked([], [])
        return checked

    reporter = Reporter(format)
    reporter.add(inputs.errors)
    problems, has_failed = len(inputs.errors), bool(inputs.errors)
    for file, (faults, refusals) in zip(inputs.files, each_result(work, inputs.files, jobs, "Checking"), strict=True):
        found = [each._replace(path=file.name) for each in refusals + faults]
        reporter.add(found)
        problems, has_failed = problems + sum(each.severity != "note" for each in found), has_failed or bool(refusals)
    summary = f"{counted(problems, 'problem')} in {counted(len(inputs.files), 'file')}"
    reporter.finish(summary if inputs.are_several else "")
    return FAILURE if has_failed else ACTION_NEEDED if problems else SUCCESS
