"""`mlirtext diff`."""

import sys

import click

from ..diff.locations import without_locations
from ..diff.structure import structural_diff
from ..project.config import Config
from ..syntax.diagnostics import Unreadable
from ..syntax.document import Document
from . import options
from .declared import activate_dialects
from .inputs import Input, file_error
from .output import ACTION_NEEDED, FAILURE, SUCCESS, Reporter, show, styled_diff


@click.command("diff", short_help="Compare two files, ignoring names, aliases, spacing and comments.")
@click.argument("a", type=click.Path(dir_okay=False, allow_dash=True))
@click.argument("b", type=click.Path(dir_okay=False, allow_dash=True))
@click.option(
    "-n",
    "--most",
    type=click.IntRange(1),
    default=5,
    metavar="N",
    help="Show at most N differences. [default: 5]",
)
@click.option("--ignore-locations", is_flag=True, help="Compare the files without their `loc(...)`.")
@options.dialects
def command(a: str, b: str, most: int, ignore_locations: bool, dialects: tuple[str, ...]) -> int:
    """Compare two files, and exit with 1 if they really differ.

    Names of values and blocks, aliases, the order of dictionary keys, spacing and comments do not count.
    """
    if a == b == "-":
        raise click.UsageError("only one of the two can be standard input")
    activate_dialects(b if a == "-" else a, dialects)
    files = [Input(path, Config(), is_named=True) for path in (a, b)]
    documents, errors = [], []
    for file in files:
        try:
            documents.append(Document(file.read()[0]))
            errors += [each._replace(path=file.name) for each in documents[-1].diagnostics]
        except OSError as error:
            errors.append(file_error(file.name, "read", error))
    if errors:
        Reporter("text").add(errors)
        return FAILURE
    if ignore_locations:
        documents = [Document(without_locations(each.text)) for each in documents]
    try:
        diff = structural_diff(documents[0], documents[1], (files[0].name, files[1].name), most)
    except (Unreadable, RecursionError) as error:
        raise click.ClickException(f"cannot compare these files: {error}") from None
    show(sys.stdout, styled_diff(diff))
    return ACTION_NEEDED if diff else SUCCESS
