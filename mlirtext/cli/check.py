"""`mlirtext check`."""

from collections.abc import Sequence

import click

from ..check.checking import BUILT_IN_VERIFIERS, Checked, diagnose
from ..dialects.table import UPSTREAM_RELEASE, activate
from ..embedded.kinds import MLIR, kind_of
from ..engine.driver.job import Mapper
from ..golden.names import is_golden_file
from ..syntax.diagnostics import Diagnostic
from . import options
from .choosing import RuleChooser
from .inputs import Input, Inputs, each_result, file_error
from .output import ACTION_NEEDED, FAILURE, SUCCESS, Reporter, counted


@click.command(
    "check", cls=options.Command, short_help="Report syntax errors, undefined names, and what verifier rules find."
)
@options.paths
@options.rules
@options.verify_diagnostics
@click.option("--hook", is_flag=True, help="Pass over golden files, even if they are named.")
@click.option(
    "--llvm",
    "release",
    type=click.IntRange(16, UPSTREAM_RELEASE),
    metavar="RELEASE",
    help="Also report ops that upstream's dialects lack in this release.",
)
@options.common
def command(
    paths: Sequence[str],
    rules: Sequence[str],
    settings: dict[str, str],
    plugins: Sequence[str],
    dialects: Sequence[str],
    verify_diagnostics: bool,
    hook: bool,
    release: int | None,
    format: str,
    config: str | None,
    no_config: bool,
    include: Sequence[str],
    jobs: int | None,
) -> int:
    """Report syntax errors, undefined and redefined names, wrong types, unknown ops, and what verifier rules find.

    It changes nothing. A chunk with an `expected-error` comment is invalid on purpose, and passes.
    """
    inputs = Inputs(paths, config, no_config, include)
    chooser = RuleChooser(rules, settings, plugins, dialects, always=BUILT_IN_VERIFIERS)
    rule_sets = {file.path: chooser.for_file(file) for file in inputs.files}
    verifiers = {each: each.verifiers() for each in set(rule_sets.values())}

    def work(file: Input, mapper: Mapper) -> Checked:
        activate(rule_sets[file.path].table)
        try:
            text, _ = file.read()
        except OSError as error:
            return Checked([], [file_error(file.name, "read", error)])
        if kind_of(file.path, text) != MLIR:
            # Examples and templates need not be valid by themselves.
            return Checked([Diagnostic("note", "this file is not MLIR, and is not checked")] * file.is_named, [])
        own = verifiers[rule_sets[file.path]]
        checked = diagnose(text, own, verify_diagnostics=verify_diagnostics, release=release)
        if any(checked) and (hook or not (file.is_named or verify_diagnostics)) and is_golden_file(file.path, text):
            return Checked([], [])
        return checked

    reporter = Reporter(format)
    reporter.add(inputs.errors + inputs.notes)
    problems, has_failed = len(inputs.errors), bool(inputs.errors)
    for file, (faults, refusals) in zip(inputs.files, each_result(work, inputs.files, jobs, "Checking"), strict=True):
        found = [each._replace(path=file.name) for each in refusals + faults]
        reporter.add(found)
        problems, has_failed = problems + sum(each.severity != "note" for each in found), has_failed or bool(refusals)
    summary = f"{counted(problems, 'problem')} in {counted(len(inputs.files), 'file')}"
    reporter.finish(summary if inputs.are_several else "")
    return FAILURE if has_failed else ACTION_NEEDED if problems else SUCCESS
