"""The options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])


class Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Spells out short options. click first tries `-r` as a long one, and imports difflib for that error."""
        named = {name: each for each in self.params if isinstance(each, click.Option) for name in each.opts}
        spelled, index = list(args), 0
        while index < len(args) and (args[index] in named or not args[index].startswith("-")):
            if option := named.get(args[index]):
                spelled[index] = max(option.opts, key=len)
                index += 0 if option.is_flag else option.nargs
            index += 1
        return super().parse_args(ctx, spelled)


def complete_rules(_: click.Context, __: click.Parameter, start: str) -> list[Any]:
    from click.shell_completion import CompletionItem

    from ..rules.loading import built_in_sets

    return [name for name in built_in_sets() if name.startswith(start)] or [CompletionItem(start, "file")]


def _complete_settings(context: click.Context, _: click.Parameter, start: str) -> list[str]:
    from ..rules.loading import built_in_sets, load_program

    sets = [name for name in built_in_sets() if name in (context.params.get("rules") or [name])]
    options = [option for name in sets for option in load_program(name).options]
    settings = [f"{option.name}={value}" for option in options for value in option.values or [""]]
    return [setting for setting in dict.fromkeys(settings) if setting.startswith(start)]


def _parse_settings(_: click.Context, __: click.Parameter, settings: tuple[str, ...]) -> dict[str, str]:
    for setting in settings:
        if "=" not in setting:
            raise click.BadParameter(f"`{setting}` is not of the form NAME=VALUE")
    return dict(setting.split("=", 1) for setting in settings)


def _all(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


paths = click.argument("paths", nargs=-1, type=click.Path(allow_dash=True, readable=False))
plugins = click.option(
    "--plugin",
    "plugins",
    multiple=True,
    metavar="MODULE",
    help="A Python module or .py file with functions for rules.",
)
dialects = click.option(
    "--dialect",
    "dialects",
    multiple=True,
    metavar="FILE",
    help="A rule file with op declarations, such as `mlirtext dialect` prints.",
)
rules = _all(
    click.option(
        "-r", "--rules", multiple=True, metavar="SET_OR_FILE", shell_complete=complete_rules,
        help="A built-in set or a rule file. Earlier ones have priority.",
    ),
    click.option(
        "--set", "settings", multiple=True, metavar="NAME=VALUE", callback=_parse_settings,
        shell_complete=_complete_settings, help="Set an option of the rules.",
    ),
    plugins,
    dialects,
)  # fmt: skip
where = click.option(
    "--where", "conditions", multiple=True, metavar="EXPRESSION", help="A condition on the pattern's holes."
)
verify_diagnostics = click.option(
    "--verify-diagnostics",
    is_flag=True,
    help="Require exactly the diagnostics that `expected-error` comments name.",
)
allow = _all(
    click.option(
        "--allow", multiple=True, metavar="NAME[=PROGRAM]", help="Let RUN lines start NAME, which is PROGRAM if given."
    ),
    click.option(
        "--timeout", type=click.FloatRange(0, 1e6, min_open=True), default=60, show_default=True, metavar="SECONDS",
        help="The time limit of each RUN line.",
    ),
)  # fmt: skip
jobs = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1),
    metavar="N",
    help="Worker processes. [default: one a core, if the run is long]",
)
common = _all(
    click.option("--format", type=click.Choice(["text", "json", "github"]), default="text", help="How to report."),
    click.option("--include", multiple=True, metavar="GLOB", help="In folders, also take these files, such as '*.md'."),
    click.option("--config", type=click.Path(dir_okay=False), help="Use this configuration for every file."),
    click.option("--no-config", is_flag=True, help="Use no configuration."),
    jobs,
)
