"""`mlirtext rewrite`."""

import gc
import os
import sys
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import click

from ..dialects.table import activate
from ..embedded.kinds import MLIR, kind_of
from ..engine.driver.files import Result, rewrite_without_payloads, with_payloads
from ..engine.driver.job import Mapper
from ..engine.errors import RuleError
from ..engine.ir.payloads import NO_PAYLOADS, Payloads
from ..engine.language.rule_set import RuleSet
from ..engine.migrate.counts import Mentions
from ..project.files import Stamp, Text, replace_text
from ..rules.loading import Reference, built_in_sets
from ..rules.one_line import rename_rule, rewrite_rule
from ..syntax.diagnostics import Diagnostic, Locator, PastLimit
from ..syntax.document import refusal
from ..syntax.garbage import SELDOM
from ..tuples import NamedTuple
from ..workers import parallel_map, usable_cores
from . import options
from .choosing import RuleChooser
from .inputs import STANDARD_INPUT, Input, Inputs, each_result, file_error
from .output import (
    ACTION_NEEDED,
    FAILURE,
    SUCCESS,
    Reporter,
    counted,
    say,
    show,
    styled_diff,
    write,
)

_HOW_TO_CONFIGURE = (
    'pass `-r SET_OR_FILE` (in a hook, `args: [-r, SET_OR_FILE]`), or put `rules = ["SET_OR_FILE"]` in '
    "mlirtext.toml or under [tool.mlirtext] in pyproject.toml; the built-in sets are "
)


class Request(SimpleNamespace):
    """The command's arguments."""

    paths: tuple[str, ...]
    rules: tuple[str, ...]
    settings: dict[str, str]
    plugins: tuple[str, ...]
    dialects: tuple[str, ...]
    renames: tuple[tuple[str, str], ...]
    pattern: str | None
    template: str | None
    conditions: tuple[str, ...]
    in_place: bool
    diff: bool
    check: bool
    output: str | None
    explain: bool
    strip_comments: bool
    verify_diagnostics: bool
    verify_with: str | None
    hook: bool
    format: str
    config: str | None
    no_config: bool
    include: tuple[str, ...]
    jobs: int | None

    @property
    def prints_text(self) -> bool:
        return not (self.in_place or self.diff or self.check)

    def references(self) -> list[Reference]:
        if (self.pattern is None) != (self.template is None) or (self.conditions and self.pattern is None):
            raise click.UsageError("`--match` and `--to` go together, and `--where` goes with them")
        one_line = [rename_rule(old, new) for old, new in self.renames]
        if self.pattern is not None and self.template is not None:
            one_line.append(rewrite_rule(self.pattern, self.conditions, self.template))
        return [*self.rules, *one_line]

    def apply(self, text: str, rules: RuleSet, mapper: Mapper = map) -> Result:
        return with_payloads(*self.apply_without_payloads(text, rules, mapper))

    def apply_without_payloads(self, text: str, rules: RuleSet, mapper: Mapper) -> tuple[Result, Payloads]:
        result, payloads = rewrite_without_payloads(
            text, rules, explain=self.explain, is_test=self.verify_diagnostics, mapper=mapper
        )
        if self.strip_comments or self.verify_with or self.diff:
            result, payloads = with_payloads(result, payloads), NO_PAYLOADS
        if self.strip_comments and not refusal(text):
            from ..syntax.stripping import strip_comments

            spare = result.failed and not self.verify_diagnostics
            result = result._replace(text=strip_comments(result.text, spare_unreadable=spare))
        return self._judged(text, result), payloads

    def apply_to_host(self, kind: str, text: str, rules: RuleSet) -> Result:
        from ..embedded.rewriting import rewrite_host

        return self._judged(text, rewrite_host(kind, text, rules, explain=self.explain))

    def _judged(self, text: str, result: Result) -> Result:
        if self.verify_diagnostics and not refusal(text):
            from ..check.checking import is_among
            from ..check.expected import against_expectations

            try:
                kept = list(against_expectations(text, result.diagnostics))
            except PastLimit as error:
                return Result(text, [Locator(text).diagnostic("error", error.message, error.offset)], {}, failed=True)
            result = result._replace(diagnostics=kept, failed=any(is_among(each, result.breakdowns) for each in kept))
        elif self.hook and result.diagnostics:
            from ..check.intended import without_intended

            kept = without_intended(text, result.diagnostics, is_check=False)
            result = result._replace(
                diagnostics=kept, failed=result.failed and any(each.severity == "error" for each in kept)
            )
        if self.verify_with and result.text != text:
            from ..check.tools import verdict_on_rewrite

            if verdict := verdict_on_rewrite(self.verify_with, text, result.text):
                result = Result(text, result.diagnostics, {}, failed=True) if verdict.severity == "error" else result
                result = result._replace(diagnostics=[*result.diagnostics, verdict])
        return result


class _Done(NamedTuple):
    """`text` is what to print or write, if anything."""

    text: Text | None
    diagnostics: Sequence[Diagnostic]
    status: int
    is_changed: bool = False
    sites: int = 0
    stamp: Stamp | None = None
    mentions: Mentions = Mentions()


def _status_of(diagnostics: Sequence[Diagnostic], *, failed: bool) -> int:
    return FAILURE if failed else ACTION_NEEDED if any(each.severity != "note" for each in diagnostics) else SUCCESS


@click.command("rewrite", cls=options.Command, short_help="Apply rules to files, folders or standard input.")
@options.paths
@options.rules
@click.option(
    "--rename",
    "renames",
    nargs=2,
    multiple=True,
    metavar="OLD NEW",
    help="Rename an op, a type or an attribute.",
)
@click.option("--match", "pattern", metavar="PATTERN", help="A pattern for a one-line migration.")
@click.option("--to", "template", metavar="TEMPLATE", help="What `--match` is rewritten to.")
@options.where
@click.option("-i", "--in-place", is_flag=True, help="Change the files.")
@click.option("--diff", is_flag=True, help="Print what would change.")
@click.option("--check", is_flag=True, help="Change nothing, and exit with 1 if a file would change.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, allow_dash=True), help="Write the one result here.")
@click.option("--explain", is_flag=True, help="Say for each candidate op which rules applied or declined, and why.")
@click.option("--strip-comments", is_flag=True, help="Drop comments, so that FileCheck does not match its own lines.")
@options.verify_diagnostics
@click.option(
    "--verify-with",
    metavar="COMMAND",
    help="Keep a file as it is if COMMAND accepts it only before the rewrite.",
)
@click.option(
    "--hook", is_flag=True, help="Pass over golden files and faults made on purpose, and exit with 1 after a change."
)
@options.common
def command(**arguments: Any) -> int:
    """Apply rules to files, to the .mlir files in folders, or to standard input.

    The result for one input is printed. For several, choose -i, --diff or --check.

    \b
      mlirtext rewrite kernel.mlir -r collapse
      mlirtext rewrite test/ --rename tensor.pack linalg.pack -i
      mlirtext rewrite test/ --match 'my.op %a, %b : $t' --to 'my.new %b, %a : $t' --diff
    """
    request = Request(**arguments)
    # The engine collects between chunks. After the last one, that would only delay the exit.
    gc.set_threshold(SELDOM)
    if request.hook and (request.diff or request.check):
        # A hook's own `-i` gives way to what the user adds in `args`.
        request.in_place = False
    _check_usage(request)
    references = request.references()
    if request.verify_with:
        from ..check.tools import require_tool

        require_tool(request.verify_with)
    inputs = Inputs(request.paths, request.config, request.no_config, request.include)
    chooser = RuleChooser(references, request.settings, request.plugins, request.dialects)
    has_rules = (
        references or request.strip_comments or any(each.all_rules for each in {file.config for file in inputs.files})
    )
    if inputs.files and not has_rules:
        raise RuleError.unplaced("no rules are configured", _HOW_TO_CONFIGURE + ", ".join(built_in_sets()))
    files = inputs.files
    if request.prints_text and inputs.left_out:
        say(f"{inputs.left_out[0].name}: note: {inputs.left_out[0].config.path} excludes this file")
        files = inputs.left_out
    rule_sets = {file.path: chooser.for_file(file) for file in inputs.files}
    if references and not files:
        rule_sets[STANDARD_INPUT] = chooser.for_file(Input(STANDARD_INPUT, inputs.configs.of(STANDARD_INPUT), True))

    # Nothing that start-up has made is garbage.
    gc.freeze()

    def work(file: Input, mapper: Mapper) -> _Done | None:
        return _rewrite_file(request, file, rule_sets.get(file.path) or RuleSet([]), mapper)

    reporter = Reporter(
        request.format,
        stdout_is_taken=request.diff or (request.prints_text and request.output in (None, "-")),
    )
    reporter.add(inputs.errors + inputs.notes)
    status, changed, sites, mentions = FAILURE if inputs.errors else SUCCESS, 0, 0, Mentions()
    candidates = _screened(request, files, rule_sets)
    for file, computed in zip(candidates, each_result(work, candidates, request.jobs, "Rewriting"), strict=True):
        if computed is not None:
            done = _deliver(request, file, computed, reporter)
            status, changed, sites = max(status, done.status), changed + done.is_changed, sites + done.sites
            mentions = mentions.plus(done.mentions)
    if inputs.has_others and not request.hook:
        from .other_files import note_on_other_files

        reporter.add(note_on_other_files(inputs, set(rule_sets.values()), request.jobs))
    verb = "changed" if request.in_place else "would change"
    summary = f"{changed} of {counted(len(files), 'file')} {verb}, with {counted(sites, 'rewrite')}"
    if any(mentions):
        summary += f"; {mentions}"
        if request.format == "json":
            reporter.add([Diagnostic("note", str(mentions), path="mlirtext")], mentions=mentions._asdict())
    is_wanted = mentions.left or (not request.prints_text and (changed or inputs.are_several))
    reporter.finish(summary if is_wanted else "")
    return max(status, ACTION_NEEDED if changed and (request.check or request.hook) else SUCCESS)


def _check_usage(request: Request) -> None:
    if request.in_place + (request.diff or request.check) + (request.output is not None) > 1:
        raise click.UsageError("choose one of -i, --diff, --check and -o")
    if request.in_place and (not request.paths or STANDARD_INPUT in request.paths):
        raise click.UsageError("-i needs files or folders, not standard input")
    if request.prints_text and (len(request.paths) > 1 or any(map(os.path.isdir, request.paths))):
        raise click.UsageError("several files cannot be printed as one; add -i, --diff or --check")


def _screened(request: Request, files: list[Input], rule_sets: dict[str, RuleSet]) -> list[Input]:
    """If there are only renames, the files found in folders that have none of their names are left out."""
    distinct = set(rule_sets.values())
    needs_all = request.prints_text or request.strip_comments or request.verify_diagnostics
    if needs_all or any(each.rules for each in distinct):
        return files
    from ..project.screening import Screen

    clears = Screen([*{literal for each in distinct for literal in each.renamer.literals}]).clears
    # A file that is named may be a pipe, which can be read only once.
    verdicts = parallel_map(lambda file: not file.is_named and clears(file.path), files, request.jobs or usable_cores())
    return [file for file, is_clear in zip(files, verdicts, strict=True) if not is_clear]


def _rewrite_file(request: Request, file: Input, rules: RuleSet, mapper: Mapper) -> _Done | None:
    """None if there is nothing to write or to say, as for most files of a large run."""
    activate(rules.table)
    try:
        text, stamp = file.read()
    except OSError as error:
        return _Done(None, [file_error(file.name, "read", error)], FAILURE)
    if (kind := kind_of(file.path, text)) == MLIR:
        result, payloads = request.apply_without_payloads(text, rules, mapper)
    else:
        result, payloads = request.apply_to_host(kind, text, rules), NO_PAYLOADS
    is_changed = result.text != text
    if not (is_changed or result.diagnostics or request.prints_text):
        return _Done(None, (), SUCCESS, mentions=result.mentions) if any(result.mentions) else None
    if request.hook or not file.is_named:
        from ..golden.names import is_golden_file

        if is_golden_file(file.path, text):
            return None
    diagnostics = [each._replace(path=file.name) for each in result.diagnostics]
    output: Text | None = None
    if request.diff and is_changed:
        from ..diff.lines import unified_diff

        output = unified_diff(text, result.text, file.name, file.name)
    elif (request.in_place and is_changed) or (request.prints_text and not refusal(text)):
        output = payloads.blocks(result.text) if payloads.spans else result.text
    status = _status_of(diagnostics, failed=result.failed)
    return _Done(output, diagnostics, status, is_changed, sum(result.applied.values()), stamp, result.mentions)


def _deliver(request: Request, file: Input, done: _Done, reporter: Reporter) -> _Done:
    target = file.path if request.in_place else request.output or "-"
    if done.text is None:
        pass
    elif request.diff:
        show(sys.stdout, styled_diff("".join(done.text)))
    elif target == "-":
        write(sys.stdout, done.text)
    else:
        try:
            replace_text(target, done.text, done.stamp if request.in_place else None)
        except OSError as error:
            done = _Done(None, [*done.diagnostics, file_error(target, "write", error)], FAILURE)
    reporter.add(done.diagnostics)
    if done.is_changed and not request.prints_text:
        verb = "rewrote" if request.in_place else "would rewrite"
        if request.format != "text":
            reporter.add([Diagnostic("warning" if request.check else "note", f"{verb} this file", path=file.name)])
        elif not request.diff:
            say(f"{verb} {file.name}")
    return done
