"""`mlirtext golden`."""

import os
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence

import click

from ..check.tools import require_tool
from ..golden.case import Case
from ..golden.names import Suite, stem_of
from ..lit.running import Tools, allowed_programs
from ..project.config import Config, Configs
from ..project.files import replace_text
from ..project.walking import walk
from ..rules.plugins import load_plugin
from . import options
from .cases import excluder, judge, record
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
@options.allow
@click.option(
    "--expected-dir",
    "expected_folder",
    type=click.Path(file_okay=False),
    help="Keep new expected files in this folder.",
)
@click.option("--no-config", is_flag=True, help="Also run the cases that the configuration excludes.")
@click.option("--hook", is_flag=True, help="Pass if there is no case.")
@options.plugins
@options.jobs
def command(
    paths: Sequence[str],
    update: bool,
    keywords: Sequence[str],
    tool: str | None,
    junit: str | None,
    allow: Sequence[str],
    timeout: float,
    expected_folder: str | None,
    no_config: bool,
    hook: bool,
    plugins: tuple[str, ...],
    jobs: int | None,
) -> int:
    """Run each NAME.mlir, and compare the output with NAME.expected.mlir.

    A case's first line says what to run, as in `// RUN: mlirtext rewrite %s -r collapse`. Its diagnostics,
    if any, are in NAME.expected.txt. With --allow, any file with RUN lines is a case. Without PATHS, the current
    folder is searched.
    """
    for plugin in plugins:
        load_plugin(plugin)
    if tool is not None:
        require_tool(tool)
    suite = Suite(bool(tool), bool(allow), expected_folder)
    stems = [stem for stem in _stems(paths or ["."], suite) if not keywords or any(word in stem for word in keywords)]
    if not stems and not hook:
        raise click.UsageError("there is no golden case here" + " with that in its path" * bool(keywords))
    configs = Configs(Config() if no_config else None)
    with tempfile.TemporaryDirectory(prefix="mlirtext-", ignore_cleanup_errors=True) as scratch:
        allowed = Tools(allowed_programs(allow), timeout, scratch) if allow else None
        cases = [
            Case(stem, suite.expected_stem(stem), tool, plugins, allowed, excluder(stem, configs)) for stem in stems
        ]
        if shared := [
            name for name, count in Counter(os.path.abspath(each.expected_text) for each in cases).items() if count > 1
        ]:
            raise click.UsageError(
                f"two cases would share {shared[0]}; choose an `--expected-dir` above or beside both"
            )
        return _run(cases, update, junit, jobs)


def _run(cases: list[Case], update: bool, junit: str | None, jobs: int | None) -> int:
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
            tally["skipped" if verdict.skipped else "passed"] += 1
        verdicts.append(verdict)
    summary = ", ".join(f"{count} {name}" for name, count in tally.items())
    show(sys.stdout, [(summary + "\n", "bold red" if tally["failed"] else "bold green")])
    if junit:
        from ..golden.junit import junit_report

        os.makedirs(os.path.dirname(junit) or ".", exist_ok=True)
        replace_text(junit, junit_report(cases, verdicts))
    return ACTION_NEEDED if tally["failed"] else SUCCESS


def _stems(paths: Sequence[str], suite: Suite) -> list[str]:
    def fail(_: str, error: OSError) -> None:
        raise error

    found = []
    for path in paths:
        if not os.path.exists(path):
            raise click.UsageError(f"{path} does not exist")
        path = os.path.normpath(path)
        found += list(filter(suite.is_case, walk(path, fail))) if os.path.isdir(path) else [path]
    stems = list(map(suite.case_of, found))
    if suite.expected_folder and os.path.isdir(suite.expected_folder):
        # What is left of the cases that were in these folders.
        folders = tuple(os.path.join(os.path.abspath(path), "") for path in paths)
        left = (
            suite.case_of(path)
            for path in walk(suite.expected_folder, fail)
            if stem_of(path) + ".mlir" != path and suite.is_case(path)
        )
        stems += [stem for stem in left if os.path.abspath(stem).startswith(folders)]
    return list({os.path.abspath(stem): stem for stem in stems}.values())
