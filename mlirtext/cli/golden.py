"""`mlirtext golden`."""

import os
import sys
from collections import Counter
from collections.abc import Sequence

import click

from ..check.tools import require_tool
from ..golden.case import Case
from ..golden.names import is_case, stem_of
from ..project.files import replace_text
from ..project.walking import walk
from ..rules.plugins import load_plugin
from . import options
from .cases import judge, record
from .inputs import in_parallel
from .output import ACTION_NEEDED, SUCCESS, show, styled_diff, with_progress


@click.command("golden", short_help="Run golden cases, and compare their output with what was recorded.")
@options.paths
@click.option("--update", is_flag=True, help="Record the output as expected.")
@click.option("-k", "keywords", multiple=True, metavar="TEXT", help="Run only the cases with TEXT in their path.")
@click.option("--tool", metavar="COMMAND", help="Snapshot what COMMAND prints for each file, which `{}` stands for.")
@click.option(
    "--junit-xml", "--junit", "junit", type=click.Path(dir_okay=False), help="Also write a JUnit report here."
)
@click.option("--hook", is_flag=True, help="Pass if there is no case.")
@options.plugins
@options.jobs
def command(
    paths: Sequence[str],
    update: bool,
    keywords: Sequence[str],
    tool: str | None,
    junit: str | None,
    hook: bool,
    plugins: tuple[str, ...],
    jobs: int | None,
) -> int:
    """Run each NAME.mlir, and compare the output with NAME.expected.mlir.

    A case's first line says what to run, as in `// RUN: mlirtext rewrite %s -r collapse`. Its diagnostics,
    if any, are in NAME.expected.txt. Without PATHS, the current folder is searched.
    """
    for plugin in plugins:
        load_plugin(plugin)
    if tool is not None:
        require_tool(tool)
    stems = [
        stem
        for stem in _stems(paths or ["."], with_tool=bool(tool))
        if not keywords or any(word in stem for word in keywords)
    ]
    if not stems and not hook:
        raise click.UsageError("there is no golden case here" + " with that in its path" * bool(keywords))
    cases = [Case(stem, tool, plugins) for stem in stems]
    tally = Counter(passed=0, failed=0)
    verdicts = []
    results = in_parallel(judge, cases, jobs)
    for case, verdict in zip(cases, with_progress(results, len(cases), "Running"), strict=True):
        if update and verdict.produced:
            record(case, verdict.produced)
            show(sys.stdout, [("updated ", "yellow"), (case.input + "\n", "")])
            tally["updated"] += 1
            verdict = verdict._replace(problem="")
        elif verdict.problem:
            heading = [("FAILED ", "bold red"), (f"{case.input}: {verdict.problem}\n", "bold")]
            show(sys.stdout, [*heading, *styled_diff(verdict.detail)])
            tally["failed"] += 1
        else:
            tally["passed"] += 1
        verdicts.append(verdict)
    summary = ", ".join(f"{count} {name}" for name, count in tally.items())
    show(sys.stdout, [(summary + "\n", "bold red" if tally["failed"] else "bold green")])
    if junit:
        from ..golden.junit import junit_report

        os.makedirs(os.path.dirname(junit) or ".", exist_ok=True)
        replace_text(junit, junit_report(cases, verdicts))
    return ACTION_NEEDED if tally["failed"] else SUCCESS


def _stems(paths: Sequence[str], *, with_tool: bool) -> list[str]:
    def fail(_: str, error: OSError) -> None:
        raise error

    found = []
    for path in paths:
        if not os.path.exists(path):
            raise click.UsageError(f"{path} does not exist")
        path = os.path.normpath(path)
        found += (
            [each for each in walk(path, fail) if is_case(each, with_tool=with_tool)] if os.path.isdir(path) else [path]
        )
    return list(dict.fromkeys(map(stem_of, found)))
