"""`mlirtext update-checks`."""

import os
import sys
import tempfile
from collections.abc import Sequence

import click

from ..dialects.table import Table, activate
from ..diff.lines import unified_diff
from ..golden.names import EXPECTED_TEXT
from ..lit.filecheck_program import find_filecheck
from ..lit.revising import Wishes
from ..lit.running import Tools, allowed_programs
from ..lit.updating import Updated, update_checks
from ..project.files import Stamp, replace_text
from ..syntax.diagnostics import Diagnostic
from . import options
from .declared import table_for
from .inputs import STANDARD_INPUT, Input, Inputs, file_error, in_parallel
from .output import ACTION_NEEDED, FAILURE, SUCCESS, Reporter, counted, say, show, styled_diff, with_progress, write


@click.command("update-checks", short_help="Run lit tests, and mend or write their CHECK lines.")
@options.paths
@options.allow
@click.option("-i", "--in-place", is_flag=True, help="Change the files.")
@click.option("--diff", is_flag=True, help="Print what would change.")
@click.option("--check", is_flag=True, help="Change nothing, and exit with 1 if a file would change.")
@click.option("--anew", is_flag=True, help="Remove all directives, and write new ones.")
@click.option("--function", "functions", multiple=True, metavar="NAME", help="Write this function's directives anew.")
@click.option("--only-mend", is_flag=True, help="Write no directives for a function that has none.")
@options.dialects
@options.common
def command(
    paths: Sequence[str],
    allow: Sequence[str],
    timeout: float,
    in_place: bool,
    diff: bool,
    check: bool,
    anew: bool,
    functions: Sequence[str],
    only_mend: bool,
    dialects: Sequence[str],
    format: str,
    include: Sequence[str],
    config: str | None,
    no_config: bool,
    jobs: int | None,
) -> int:
    """Run each test's RUN lines, mend the directives that fail, and write them for functions that have none.

    Only programs named by --allow are started, and FileCheck. The result for one file is printed. For several, choose
    -i, --diff or --check.

    \b
      mlirtext update-checks test/ --allow mlir-opt=build/bin/mlir-opt --diff
    """
    prints_text = not (in_place or diff or check)
    if not paths or STANDARD_INPUT in paths:
        raise click.UsageError("name the tests, or their folders")
    if in_place and (diff or check):
        raise click.UsageError("choose one of -i, --diff and --check")
    if anew + bool(functions) + only_mend > 1:
        raise click.UsageError("choose one of --anew, --function and --only-mend")
    if prints_text and (len(paths) > 1 or os.path.isdir(paths[0])):
        raise click.UsageError("several files cannot be printed as one; add -i, --diff or --check")
    programs = allowed_programs(allow)
    if (
        filecheck := next((programs[name] for name in programs if "filecheck" in name.lower()), None)
        or find_filecheck()
    ):
        programs["FileCheck"] = filecheck
    wishes = Wishes(anew, tuple(name.removeprefix("@") for name in functions), only_mend)
    inputs = Inputs(paths, config, no_config, include)
    tables = {file.path: table_for(file.path, file.config, dialects) for file in inputs.files}
    reporter = Reporter(format, stdout_is_taken=diff or prints_text)
    reporter.add(inputs.errors + inputs.notes)
    for file in inputs.left_out:
        reporter.add([Diagnostic("note", f"{file.config.path} excludes this file", path=file.name)])
    status, changed, tests, left = FAILURE if inputs.errors else SUCCESS, 0, 0, 0
    with tempfile.TemporaryDirectory(prefix="mlirtext-", ignore_cleanup_errors=True) as scratch:
        tools = Tools(programs, timeout, scratch)
        results = in_parallel(lambda file: _update(file, tools, wishes, tables[file.path]), inputs.files, jobs)
        for file, (text, stamp, updated) in zip(
            inputs.files, with_progress(results, len(inputs.files), "Updating"), strict=True
        ):
            if in_place and updated.text != text:
                try:
                    replace_text(file.path, updated.text, stamp)
                except OSError as error:
                    updated = Updated(text, [file_error(file.name, "write", error)], has_failed=True)
            if prints_text:
                write(sys.stdout, updated.text)
            elif diff:
                show(sys.stdout, styled_diff(unified_diff(text, updated.text, file.name, file.name)))
            reporter.add([each._replace(path=file.name) for each in updated.diagnostics])
            if updated.text != text and not prints_text:
                verb = "updated" if in_place else "would update"
                if format != "text":
                    message = f"{verb} this file: {updated.summary}"
                    reporter.add([Diagnostic("warning" if check else "note", message, path=file.name)])
                elif not diff:
                    say(f"{verb} {file.name}: {updated.summary}")
            needs_action = any(each.severity != "note" for each in updated.diagnostics)
            status = max(status, FAILURE if updated.has_failed else ACTION_NEEDED if needs_action else SUCCESS)
            changed, tests, left = changed + (updated.text != text), tests + updated.is_test, left + needs_action
    summary = f"{changed} of {counted(tests, 'test')} {'changed' if in_place else 'would change'}"
    summary += f"; {left} with problems" * bool(left)
    summary += "; FileCheck is not on the path, and has not confirmed them" * bool(changed and not filecheck)
    reporter.finish(summary if inputs.are_several or (changed and not filecheck) else "")
    return max(status, ACTION_NEEDED if changed and check else SUCCESS)


def _update(file: Input, tools: Tools, wishes: Wishes, table: Table) -> tuple[str, Stamp | None, Updated]:
    activate(table)
    try:
        text, stamp = file.read()
        if not file.is_named and file.path.endswith(EXPECTED_TEXT):
            return "", None, Updated("", is_test=False)
        updated = update_checks(file.path, text, tools, wishes, is_named=file.is_named)
    except OSError as error:
        return "", None, Updated("", [file_error(file.name, "read", error)], has_failed=True)
    if file.is_named and not updated.is_test:
        note = Diagnostic("note", "it has no RUN line with FileCheck, or says `skip-file`")
        updated = updated._replace(diagnostics=[note])
    return text, stamp, updated
