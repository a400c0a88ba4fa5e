"""`mlirtext learn`."""

import os
import sys
from collections.abc import Iterator, Sequence

import click

from ..dialects.table import activate
from ..embedded.kinds import MLIR, kind_of
from ..engine.errors import RuleError
from ..learn.edits import Example
from ..learn.examples import Lesson, learn
from ..project.config import Config, Configs
from ..rules.loading import load_dialects
from ..syntax.diagnostics import Diagnostic
from . import options
from .inputs import Input, Inputs, in_parallel
from .output import ACTION_NEEDED, FAILURE, SUCCESS, Reporter, Styled, counted, say, show

# The path that messages give, and the text before and after.
_Change = tuple[str, str, str]


@click.command(
    "learn",
    short_help="Write rules from examples of an edit, or from a change to a dialect.",
    options_metavar="",
)
@click.argument(
    "arguments",
    nargs=-1,
    type=click.Path(allow_dash=True, readable=False),
    metavar="BEFORE AFTER | --git [REVISION] [PATH]... | --dialects OLD NEW",
)
@click.option("--git", "from_git", is_flag=True, help="Learn from uncommitted edits, or from the commit REVISION.")
@click.option("--dialects", "from_dialects", is_flag=True, help="Learn from two outputs of `mlirtext dialect`.")
@click.option(
    "-n",
    "--most",
    type=click.IntRange(0),
    default=20,
    metavar="N",
    help="List at most N of the edits that no rule explains, or all with 0. [default: 20]",
)
@options.dialects
def command(
    arguments: tuple[str, ...], from_git: bool, from_dialects: bool, most: int, dialects: tuple[str, ...]
) -> int:
    """Print a rule file that makes the edits between two files or folders, or those that git shows.

    The rules are first replayed on the examples. The exit status is 1 if there is nothing to learn.
    """
    if from_git and from_dialects:
        raise click.UsageError("choose one of `--git` and `--dialects`")
    if not from_git and len(arguments) != 2:
        wanted = "the old and the new declarations" if from_dialects else "two files or two folders, or use `--git`"
        raise click.UsageError(f"name {wanted}")
    if from_dialects:
        return _from_dialects(*arguments)
    changes = _from_git(arguments) if from_git else _from_paths(*arguments)
    if changes is None:
        return FAILURE
    if from_git or os.path.isdir(arguments[0]):
        # The configuration may include documents and programs, for `rewrite` to read.
        changes = [(path, before, after) for path, before, after in changes if kind_of(path, after) == MLIR]
    first = changes[0][0] if changes else os.curdir
    declared = [*Configs().of(first).choice_for(first).dialects, *dialects]
    activate(load_dialects(declared))
    examples = [Example(path, before, after) for path, before, after in changes if before != after]
    faults = [fault for example in examples for fault in example.faults]
    lesson = learn(examples, lambda work, items: in_parallel(work, items, None), declared)
    is_unreadable = bool(faults) and not lesson.rules
    _report(lesson, [each if is_unreadable else each._replace(severity="warning") for each in faults], most)
    return FAILURE if is_unreadable else SUCCESS if lesson.rules else ACTION_NEEDED


def _from_git(arguments: Sequence[str]) -> list[_Change]:
    from ..project.git import GitError, changed_files

    configs, named = Configs(), {os.path.normpath(each) for each in arguments}

    def is_wanted(path: str) -> bool:
        config = configs.of(path)
        return config.includes(path, is_named=path in named) and not config.excludes(path)

    try:
        return changed_files(arguments, is_wanted)
    except GitError as error:
        raise click.ClickException(str(error)) from None


def _from_paths(before: str, after: str) -> list[_Change] | None:
    """Files that are in only one of two folders show no edit. None if a folder cannot be listed."""
    if before == after == "-":
        raise click.UsageError("only one of the two can be standard input")
    for path in {before, after} - {"-"}:
        os.stat(path)
    if os.path.isdir(before) != os.path.isdir(after):
        raise click.UsageError("name two files or two folders, and not one of each")
    if not os.path.isdir(before):
        old, new = (Input(path, Config(), is_named=True) for path in (before, after))
        return [(new.name, old.read()[0], new.read()[0])]
    inputs = Inputs([after], None, no_config=False)
    if inputs.errors:
        Reporter("text").add(inputs.errors)
        return None
    pairs = [
        (Input(os.path.join(before, os.path.relpath(new.path, after)), new.config, False), new) for new in inputs.files
    ]
    return [(new.name, old.read()[0], new.read()[0]) for old, new in pairs if os.path.isfile(old.path)]


def _report(lesson: Lesson, faults: list[Diagnostic], most: int) -> None:
    show(sys.stdout, _styled(lesson.rules))
    listed = lesson.unexplained[: most or None]
    Reporter("text").add([*faults, *listed, *lesson.notes])
    if hidden := len(lesson.unexplained) - len(listed):
        say(f"{counted(hidden, 'more edit')} not listed; `--most 0` lists all")
    if not lesson.edits:
        say("nothing to learn: no op, directive or comment was edited")
    elif not lesson.rules:
        edits = "the edit" if lesson.edits == 1 else f"any of the {lesson.edits} edits"
        say(f"nothing to learn: no rule explains {edits}")
    else:
        explained = f"{lesson.edits - len(lesson.unexplained)} of {counted(lesson.edits, 'edit')}"
        say(f"{counted(lesson.rule_count, 'rule')} explain{'s' * (lesson.rule_count == 1)} {explained}")


def _styled(rules: str) -> Iterator[Styled]:
    for line in rules.splitlines(keepends=True):
        yield line, "dim" if line.startswith("//") else "" if line.startswith((" ", "}")) else "bold"


def _from_dialects(old: str, new: str) -> int:
    from ..learn.formats.versions import learn_changes

    tables = [load_dialects(path) for path in (old, new)]
    for path, table in zip((old, new), tables, strict=True):
        if not table.statements:
            raise RuleError.unplaced("this declares nothing", "name a file that `mlirtext dialect` printed", path)
    changes = learn_changes(*tables)
    show(sys.stdout, _styled(changes.rules))
    for before, after in changes.guessed:
        say(f"note: `{before}` is taken to be `{after}` now, since only those two have these parts; check that")
    counts = (
        counted(changes.migrations, "migration"),
        counted(changes.renames, "rename"),
        counted(changes.reports, "report"),
    )
    say("{}, {} and {}".format(*counts) if changes.rules else "nothing to learn: the old text needs no change")
    return SUCCESS if changes.rules else ACTION_NEEDED
