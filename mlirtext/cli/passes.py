"""`mlirtext passes`."""

import os
import sys
from collections.abc import Iterator
from typing import Any

import click

from ..engine.errors import RuleError, suggestion
from ..passes.changes import Step, diff_of, read_dump, steps_in
from ..passes.log import Dump, Message, dumps_in, messages_in, without_colours
from ..project.config import Config
from ..project.files import replace_text
from ..syntax.diagnostics import Locator
from ..syntax.document import refusal
from . import options
from .declared import activate_dialects
from .inputs import STANDARD_INPUT, Input, file_error
from .output import ACTION_NEEDED, SUCCESS, Styled, counted, say, show, styled_diff, write

_REMARKS = {
    "changed": "changed, with as many of each op",
    "unchanged": "no change",
    "first": "its first dump, with nothing to compare it to",
    "last": "no later dump shows what this did",
    "generic": "not compared, since one of its dumps is in the generic form",
    "unreadable": "this dump is cut off, or cannot be read",
}
_MESSAGE_STYLES = {"error": "bold red", "warning": "magenta", "crash": "bold red"}
_LONGEST_MESSAGE = 300


@click.command("passes", cls=options.Command, short_help="Show what each pass changed in a log of IR dumps.")
@click.argument("log", type=click.Path(dir_okay=False, allow_dash=True, readable=False))
@click.option("-a", "--all", "shows_all", is_flag=True, help="Also list the passes that changed nothing.")
@click.option("--diff", metavar="PASS", help="Show what a pass changed: a number from the list, or a name.")
@click.option("--dump", metavar="PASS", help="Print the IR of one dump: a number, a name, or `last`.")
@click.option("-o", "--output", type=click.Path(dir_okay=False), help="Write the IR of `--dump` here.")
@click.option("--ignore-locations", is_flag=True, help="Compare the dumps without their `loc(...)`.")
@click.option("--format", type=click.Choice(["text", "json"]), default="text", help="How to list the passes.")
@options.dialects
def command(
    log: str,
    shows_all: bool,
    diff: str | None,
    dump: str | None,
    output: str | None,
    ignore_locations: bool,
    format: str,
    dialects: tuple[str, ...],
) -> int:
    """List the passes in the log of --mlir-print-ir-after-all, with the ops that each added and removed.

    \b
      mlir-opt in.mlir -cse -canonicalize --mlir-print-ir-after-all 2> passes.log
      mlirtext passes passes.log
      mlirtext passes passes.log --diff canonicalize
      mlirtext passes passes.log --dump 2 -o canonical.mlir
    """
    if (diff is not None) + (dump is not None) + (format == "json") > 1:
        raise click.UsageError("choose one of --diff, --dump and `--format json`")
    if output is not None and dump is None:
        raise click.UsageError("-o goes with --dump")
    if output is not None and os.path.exists(output) and os.path.exists(log) and os.path.samefile(output, log):
        raise click.UsageError("-o names the log itself, whose other dumps would be lost")
    activate_dialects(log, dialects)
    file = Input(log, Config(), is_named=True)
    try:
        text = without_colours(file.read()[0])
    except OSError as error:
        raise RuleError(file_error(file.name, "read", error)) from None
    if refusal(text) or not (dumps := dumps_in(text)):
        help = "run the compiler with `--mlir-print-ir-after-all 2> FILE`"
        raise RuleError.unplaced(
            refusal(text) or "this has no `IR Dump After` or `IR Dump Before` line", help, file.name
        )
    if dump is not None:
        return _write_dump(text, dumps, dump, output or STANDARD_INPUT, file.name)
    steps = steps_in(text, dumps, ignore_locations=ignore_locations)
    if diff is not None:
        return _show_diffs(steps, {each.number for each in _chosen(dumps, diff, file.name)})
    listed = sorted((step._replace(before="", after="") for step in steps), key=lambda step: step.dump.number)
    hidden = {step.dump for step in listed if step.outcome == "unchanged" and not (shows_all or step.dump.has_failed)}
    events = _in_order(text, dumps, [step for step in listed if step.dump not in hidden])
    if format == "json":
        import json

        locator = Locator(text)
        write(sys.stdout, json.dumps([_record(each, locator) for each in events], indent=2) + "\n")
    else:
        show(sys.stdout, [piece for each in events for piece in _styled(each, len(str(len(dumps))))])
        say(counted(len(listed), "pass") + f"; {len(hidden)} changed nothing, and --all lists them" * bool(hidden))
    return SUCCESS


def _chosen(dumps: list[Dump], wanted: str, path: str) -> list[Dump]:
    if chosen := [each for each in dumps if wanted in (str(each.number), each.name, each.pass_name)]:
        return chosen
    if wanted.isdecimal():
        raise RuleError.unplaced(f"there is no dump {wanted}", f"they go from 1 to {len(dumps)}", path)
    help = suggestion(wanted, [*{each.pass_name: None for each in dumps}], "the passes are")
    raise RuleError.unplaced(f"there is no pass `{wanted}` in this log", help, path)


def _write_dump(text: str, dumps: list[Dump], wanted: str, output: str, path: str) -> int:
    def is_whole(dump: Dump) -> bool:
        return read_dump(text[dump.start : dump.end]) is not None

    if wanted == "last":
        chosen = [next(filter(is_whole, reversed(dumps)), dumps[-1])]
    else:
        chosen = _chosen(dumps, wanted, path)
        chosen = [each for each in chosen if each.is_after] or chosen
    if len(chosen) > 1:
        numbers = ", ".join([str(each.number) for each in chosen[:20]] + ["..."] * (len(chosen) > 20))
        raise RuleError.unplaced(f"`{wanted}` has {len(chosen)} dumps", f"choose one by its number: {numbers}", path)
    source = text[chosen[0].start : chosen[0].end]
    source = source.rstrip() + ("\r\n" if "\r\n" in source else "\n")
    if output == STANDARD_INPUT:
        write(sys.stdout, source)
    else:
        try:
            replace_text(output, source)
        except OSError as error:
            raise RuleError(file_error(output, "write", error)) from None
    if is_whole(chosen[0]):
        return SUCCESS
    say(f"{path}:{Locator(text).line(chosen[0].header)}: warning: {_REMARKS['unreadable']}")
    return ACTION_NEEDED


def _show_diffs(steps: Iterator[Step], numbers: set[int]) -> int:
    chosen = sorted((step for step in steps if numbers.intersection(step.dumps)), key=lambda step: step.dump.number)
    for step in [each for each in chosen if each.outcome != "unchanged"] or chosen[:1]:
        show(sys.stdout, [*_styled(step, 0), *(styled_diff(diff_of(step)) if step.outcome == "changed" else ())])
    return SUCCESS


def _in_order(text: str, dumps: list[Dump], steps: list[Step]) -> list[Step | Message]:
    # A dump that cannot be read may have been cut off by a message.
    cut = {step.dump for step in steps if step.outcome == "unreadable"}
    spans = [(0, dumps[0].header)] + [(each.start if each in cut else each.end, each.end_of_section) for each in dumps]
    events: list[Step | Message] = [*steps, *(message for span in spans for message in messages_in(text, *span))]
    return sorted(events, key=lambda each: each.dump.header if isinstance(each, Step) else each.offset)


def _ops(step: Step, sign: int) -> dict[str, int]:
    """Those that it added, or with `sign` -1 removed, the most first."""
    counts = [(name, count * sign) for name, count in (step.growth or {}).items() if count * sign > 0]
    return dict(sorted(counts, key=lambda pair: (-pair[1], pair[0])))


def _styled(event: Step | Message, width: int) -> Iterator[Styled]:
    if isinstance(event, Message):
        text = event.text[:_LONGEST_MESSAGE] + "..." * (len(event.text) > _LONGEST_MESSAGE)
        yield "the compiler crashed: " * (event.kind == "crash") + text + "\n", _MESSAGE_STYLES[event.kind]
        return
    yield f"{event.dump.number:{width}} ", "magenta"
    yield event.dump.pass_name, "bold"
    yield f" on {event.target}" * bool(event.target), ""
    yield " failed" * event.dump.has_failed, "bold red"
    yield f": {_REMARKS[event.outcome]}" * (not event.growth), ""
    yield " (compared only where other dumps show it)" * event.is_partial + "\n", ""
    for sign, mark, style in ((1, "+", "green"), (-1, "-", "red")):
        if ops := _ops(event, sign):
            yield f"{'':{width}}   {mark} {', '.join(f'{count} {name}' for name, count in ops.items())}\n", style


def _record(event: Step | Message, locator: Locator) -> dict[str, Any]:
    if isinstance(event, Message):
        return {"kind": event.kind, "line": locator.line(event.offset), "message": event.text}
    return {
        "kind": "pass",
        "line": locator.line(event.dump.header),
        "dump": event.dump.number,
        "pass": event.dump.pass_name,
        "on": event.target,
        "failed": event.dump.has_failed,
        "outcome": event.outcome,
        "added": _ops(event, 1),
        "removed": _ops(event, -1),
    }
