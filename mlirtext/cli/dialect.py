"""`mlirtext dialect`."""

import sys
from collections.abc import Sequence

import click

from ..dialects.declarations import Declaration, Definition
from ..dialects.ods import users_statements
from ..dialects.records import Record
from ..dialects.table import Table
from ..dialects.tablegen import TablegenError, parsed_records, records_of
from ..dialects.validation import faults_of
from ..dialects.writing import written_file
from ..engine.errors import RuleError
from ..project.config import Config
from ..project.files import replace_text
from ..syntax.diagnostics import Diagnostic
from . import options
from .inputs import STANDARD_INPUT, Input, file_error
from .output import SUCCESS, Reporter, write

_HEADER = """\
// Written by `mlirtext dialect`. To keep your changes when you run it again, make them in a second file,
// with `extend op` and `directive`.

"""


@click.command("dialect", cls=options.Command, short_help="Print the op declarations of a dialect's .td files.")
@click.argument("files", nargs=-1, required=True, type=click.Path(dir_okay=False, allow_dash=True, readable=False))
@click.option("-I", "includes", multiple=True, metavar="DIR", help="A folder in which to look for includes.")
@click.option("--tblgen", metavar="PROGRAM", help="The `llvm-tblgen` to run. [default: one on the PATH]")
@click.option("-o", "--output", type=click.Path(dir_okay=False), help="Write the declarations here.")
def command(files: Sequence[str], includes: Sequence[str], tblgen: str | None, output: str | None) -> int:
    """Print a dialect's declarations as a rule file, for `--dialect`.

    Each of FILES is a .td file, or what `llvm-tblgen --dump-json` printed for one.

    \b
      mlirtext dialect include/Toy/Ops.td -I include -I llvm-project/mlir/include -o toy.rules
      mlirtext check test/ --dialect toy.rules
    """
    dumps = [_records(path, includes, tblgen) for path in files]
    try:
        statements = users_statements(dumps)
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        message = f"these records are not those of MLIR 16 or later: {type(error).__name__} {error}"
        raise RuleError.unplaced(message, path=files[0]) from None
    if not statements:
        help = "name the file that defines them, such as the one that your build gives to `mlir-tblgen -gen-op-decls`"
        raise RuleError.unplaced("this defines no op, type or attribute", help, files[0])
    table = Table(statements)
    text = _HEADER + written_file(_usable(each, table, files[0]) for each in statements)
    if output in (None, "-"):
        write(sys.stdout, text)
    else:
        try:
            replace_text(output, text)
        except OSError as error:
            raise RuleError(file_error(output, "write", error)) from None
    return SUCCESS


def _records(path: str, includes: Sequence[str], tblgen: str | None) -> Record:
    file = Input(path, Config(), is_named=True)
    try:
        text = file.read()[0].removeprefix("\ufeff")
        if path == STANDARD_INPUT or path.endswith(".json") or text.lstrip().startswith("{"):
            return parsed_records(text, "this")
        return records_of(path, includes, tblgen)
    except OSError as error:
        raise RuleError(file_error(file.name, "read", error)) from None
    except TablegenError as error:
        write(sys.stderr, error.output)
        raise RuleError.unplaced(error.message, error.help, file.name) from None


def _usable(statement: Declaration | Definition, table: Table, path: str) -> Declaration | Definition:
    """A format that cannot be read, as of a newer MLIR, must not cost the user the whole file."""
    fault = next(faults_of(statement, table), None)
    if fault is None:
        return statement
    Reporter("text").add([Diagnostic("warning", fault.message, help="its syntax is left out", path=path)])
    return statement._replace(syntax=())
