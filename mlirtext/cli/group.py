"""The `mlirtext` command, which imports a subcommand only when it is called."""

from importlib import import_module

import click

from .. import __version__
from ..dialects.table import UPSTREAM, activate
from ..engine.errors import RuleError, suggestion
from ..workers import WorkerDied
from .output import FAILURE, Reporter

_COMMANDS = (
    "rewrite",
    "check",
    "find",
    "diff",
    "learn",
    "passes",
    "golden",
    "update-checks",
    "rules",
    "dialect",
    "layout",
)


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module("." + cmd_name.replace("-", "_"), __package__).command if cmd_name in _COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _COMMANDS and not ctx.resilient_parsing:
            ctx.fail(f"there is no command `{args[0]}`; {suggestion(args[0], _COMMANDS, 'the commands are')}")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            return 141


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="mlirtext")
def mlirtext() -> None:
    """Rewrite MLIR text with declarative rules, and change nothing else.

    The exit status is 0 for success, 1 for something to act on, and 2 if the work could not be done.
    """


def run(arguments: list[str]) -> int:
    """Run a command line, and return its exit status."""
    try:
        return int(mlirtext.main(arguments, "mlirtext", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
    except click.Abort:
        return 130
    except RuleError as error:
        Reporter("text").add([error.diagnostic])
    except OSError as error:
        Reporter("text").add(
            [RuleError.unplaced(error.strerror or str(error), path=error.filename or "mlirtext").diagnostic]
        )
    except (WorkerDied, MemoryError) as error:
        Reporter("text").add([RuleError.unplaced(str(error) or "out of memory").diagnostic])
    finally:
        # A command may put another table in force for each file.
        activate(UPSTREAM)
    return FAILURE
