"""`mlirtext rules`."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence

import click

from ..engine.language.functions import Function
from ..engine.language.rule_set import Option
from ..rules.loading import built_in_sets, load_program
from ..rules.plugins import load_installed_plugins, load_plugin, visible_functions
from . import options
from .output import SUCCESS, Styled, show


@click.command("rules", short_help="List rule sets, rules, options and functions.")
@click.argument("set_or_file", required=False, shell_complete=options.complete_rules)
@options.plugins
def command(set_or_file: str | None, plugins: Sequence[str]) -> int:
    """List the built-in sets and the functions, or the options, rules and functions of one set or file."""
    for plugin in plugins:
        load_plugin(plugin)
    load_installed_plugins()
    pieces = list(_describe(set_or_file) if set_or_file else _overview())
    show(sys.stdout, [(pieces[0][0].lstrip(), pieces[0][1]), *pieces[1:]])
    return SUCCESS


def _overview() -> Iterator[Styled]:
    programs = {name: load_program(name) for name in built_in_sets()}
    sets = [
        (" ".join([name, *(f"[{_usage(option)}]" for option in each.options)]), each.doc)
        for name, each in programs.items()
    ]
    yield from _section("Sets", sets)
    yield from _section("Functions", map(_function, visible_functions([]).values()))


def _describe(reference: str) -> Iterator[Styled]:
    program = load_program(reference)
    yield reference, "bold"
    yield f": {program.doc}\n" if program.doc else "\n", ""
    yield from _section(
        "Options",
        [(_usage(option), option.doc + " It has no default." * option.required) for option in program.options],
    )
    # An override under a condition comes before the rule that it stands in for.
    originals = {rule.name: rule for rule in program.rules}
    rules = [
        (
            f"{'verifier' if rule.is_verifier else rule.kind} {rule.name}"
            + " (its override, under some options)" * (rule.doc != originals[rule.name].doc),
            rule.doc,
        )
        for rule in program.rules
    ]
    yield from _section(
        "Rules", dict.fromkeys(rules + [(f"rename {each.old} -> {each.new}", "") for each in program.renames])
    )
    general = visible_functions([])
    own = [
        each
        for each in program.functions.values()
        if each.name not in general or not each.module.startswith("mlirtext.")
    ]
    yield from _section("Functions", map(_function, own))


def _usage(option: Option) -> str:
    """The default comes first."""
    values = sorted(option.values, key=lambda value: value != option.default)
    return f"{option.name}={'|'.join(values) or option.default or '...'}"


def _function(function: Function) -> tuple[str, str]:
    least, most = function.arity
    parameters = [name if index < least else f"[{name}]" for index, name in enumerate(function.parameters)]
    return f"{function.name}({', '.join(parameters + ['...'] * (most is None))})", function.call.__doc__ or ""


def _section(title: str, entries: Iterable[tuple[str, str]]) -> Iterator[Styled]:
    width = min(100, shutil.get_terminal_size().columns)
    for index, (name, doc) in enumerate(entries):
        if index == 0:
            yield f"\n{title}\n", "bold"
        yield f"  {name}\n", "cyan"
        for line in textwrap.wrap(" ".join(doc.split()), width, initial_indent=" " * 6, subsequent_indent=" " * 6):
            yield line + "\n", ""
