"""`mlirtext find`."""

import re
import sys
from collections.abc import Iterator, Sequence
from functools import cache

import click

from ..dialects.table import activate
from ..embedded.kinds import kind_of
from ..engine.driver.job import Mapper
from ..engine.language.rule_set import RuleSet
from ..find.files import find_in_file
from ..find.search import Hit
from ..rules.loading import load_rules
from ..rules.one_line import match_rule
from ..syntax.diagnostics import Diagnostic, Locator
from ..tuples import NamedTuple
from . import options
from .inputs import Input, Inputs, each_result, file_error
from .output import ACTION_NEEDED, FAILURE, SUCCESS, Reporter, Styled, show, write

_LONGEST_SIDE = 1000
_LONGEST_CAPTURE = 200


class _Found(NamedTuple):
    """`before` and `after` complete the match's lines, and add those of context."""

    place: Diagnostic
    before: str
    text: str
    after: str
    hit: Hit


@click.command("find", cls=options.Command, short_help="Search for ops, types and attributes by structure.")
@click.argument("pattern")
@options.paths
@options.where
@click.option("-c", "--count", is_flag=True, help="Print only the number of matches.")
@click.option("-l", "--files-with-matches", is_flag=True, help="Print only the names of the files that match.")
@click.option("-C", "--context", type=click.IntRange(0), default=0, metavar="N", help="Show N lines around each match.")
@options.plugins
@options.dialects
@options.common
def command(
    pattern: str,
    paths: Sequence[str],
    conditions: tuple[str, ...],
    count: bool,
    files_with_matches: bool,
    context: int,
    plugins: Sequence[str],
    dialects: Sequence[str],
    format: str,
    config: str | None,
    no_config: bool,
    include: Sequence[str],
    jobs: int | None,
) -> int:
    """Search for ops, or pieces of ops, by structure. The exit status is 1 if there is none.

    \b
      mlirtext find linalg.generic test/
      mlirtext find 'gpu.*' test/ -l
      mlirtext find 'tensor.empty(%sizes...) : $type' test/ --where 'len(sizes) > 2'
      mlirtext find 'vector<${n}xf16>' test/ --count
    """
    # A name alone finds that op whatever follows it, in either form.
    is_name = re.fullmatch(r"[A-Za-z_]\w*\.[\w.]+|return|call|module", pattern)
    patterns = [f"{pattern} $_...", f'"{pattern}"($_...) $_...'] if is_name else [pattern]
    action = 'warning ""'
    if re.fullmatch(r"[A-Za-z_]\w*\.[\w.]*\*", pattern):
        patterns, action = ["$_ $( $_... )?"], f"only {pattern} {action}"
    references = [match_rule(each, conditions, action, "rule") for each in patterns]

    @cache
    def rules_with(configured: tuple[str, ...]) -> RuleSet:
        return load_rules(references, plugins=plugins, dialects=[*configured, *dialects])

    inputs = Inputs(paths, config, no_config, include)
    rule_sets = {file.path: rules_with(file.config.choice_for(file.path).dialects) for file in inputs.files}
    if not rule_sets:
        rules_with(())

    def work(file: Input, mapper: Mapper) -> tuple[int, list[_Found], list[Diagnostic]]:
        rules = rule_sets[file.path]
        activate(rules.table)
        try:
            text, _ = file.read()
        except OSError as error:
            return 0, [], [file_error(file.name, "read", error)]
        if "\x1b" in text:
            from ..passes.log import without_colours

            text = without_colours(text)
        hits, errors = find_in_file(text, rules, kind_of(file.path, text), has_conditions=bool(conditions))
        locator = Locator(text)
        shown = [] if count or files_with_matches else [_located(hit, locator, file.name, context) for hit in hits]
        return len(hits), shown, [each._replace(path=file.name) for each in errors]

    reporter = Reporter(format, stdout_is_taken=count or files_with_matches)
    reporter.add(inputs.errors + inputs.notes)
    total, has_failed = 0, bool(inputs.errors)
    for file, (number, shown, errors) in zip(
        inputs.files, each_result(work, inputs.files, jobs, "Searching"), strict=True
    ):
        total, has_failed = total + number, has_failed or any(each.severity == "error" for each in errors)
        reporter.add(errors)
        if files_with_matches and number:
            write(sys.stdout, file.name + "\n")
        if format != "text":
            for found in shown:
                dump = found.hit.dump
                fields = {"dump": dump.number, "pass": dump.pass_name, "after": dump.is_after} if dump else {}
                reporter.add([found.place], captures=found.hit.captures, **fields)
        elif shown:
            show(sys.stdout, [piece for found in shown for piece in _styled(found)])
    if count:
        write(sys.stdout, f"{total}\n")
    if reporter.records or not (count or files_with_matches):
        reporter.finish()
    return FAILURE if has_failed else SUCCESS if total else ACTION_NEEDED


def _located(hit: Hit, locator: Locator, path: str, context: int) -> _Found:
    text = locator.text
    first, last = locator.line_start(hit.start), text.find("\n", hit.end) % (len(text) + 1)
    for _ in range(context):
        first, last = locator.line_start(max(0, first - 1)), text.find("\n", last + 1) % (len(text) + 1)
    # A whole model may be on one line, which would be shown once for each hit.
    reach = _LONGEST_SIDE * (context + 1)
    first, last = max(first, hit.start - reach), min(last, hit.end + reach)
    place = locator.diagnostic("note", text[hit.start : hit.end], hit.start)._replace(path=path, source_line="")
    return _Found(place, text[first : hit.start], place.message, text[hit.end : last].rstrip(), hit)


def _styled(found: _Found) -> Iterator[Styled]:
    yield f"{found.place.place}:", "magenta"
    if dump := found.hit.dump:
        yield f" [{dump.title}, dump {dump.number}]", "yellow"
    yield (
        "\n" + found.before if "\n" in found.before + found.text + found.after else " " + found.before.lstrip(),
        "",
    )
    yield found.text, "bold red"
    yield found.after + "\n", ""
    for name, value in found.hit.captures.items():
        text = " ".join((value if isinstance(value, str) else f"[{', '.join(value)}]").split())
        yield f"    {name}", "cyan"
        yield f" = {text if len(text) <= _LONGEST_CAPTURE else text[:_LONGEST_CAPTURE] + '...'}\n", ""
