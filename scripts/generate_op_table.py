"""Write `mlirtext/dialects/upstream` from LLVM's .td files and from the files in `by_hand`.

    python scripts/generate_op_table.py [--tblgen PROGRAM] [--include DIR] [--output DIR]

The defaults are those of Debian's llvm-22, llvm-22-dev and libmlir-22-dev.
"""

import argparse
import re
from collections import defaultdict
from pathlib import Path

from mlirtext.dialects.declarations import Declaration, Definition, Extension, Statement, dialect_of
from mlirtext.dialects.lookup import is_named
from mlirtext.dialects.ods import statements_of
from mlirtext.dialects.reading import read_statements
from mlirtext.dialects.table import Table
from mlirtext.dialects.tablegen import records_of
from mlirtext.dialects.validation import faults_of
from mlirtext.dialects.writing import written_file

HERE = Path(__file__).resolve().parent
HEADER = "// Written by scripts/generate_op_table.py. Make changes in scripts/by_hand.\n\n"


def root_files(include: Path) -> list[Path]:
    """The files that no other includes. Many of the others cannot be read alone."""
    files = sorted((include / "mlir/Dialect").rglob("*.td"))
    included = {
        folder / name
        for file in files
        for name in re.findall(r'(?m)^include "(.*)"', file.read_text("utf-8"))
        for folder in (include, file.parent)
    }
    return [include / "mlir/IR/BuiltinOps.td", *(file for file in files if file not in included)]


def _statements_in(name: str) -> list[Statement]:
    return [statement for statement, _ in read_statements((HERE / "by_hand" / name).read_text("utf-8"))]


def _patterns_in(statements: list[Statement]) -> list[str]:
    return [pattern for each in statements if isinstance(each, Extension) for pattern in each.patterns]


def amended(generated: list[Declaration | Definition]) -> list[Declaration | Definition]:
    own = [each for name in ("directives.rules", "facts.rules", "syntax.rules") for each in _statements_in(name)]
    others = _statements_in("others.rules")
    impure = [each._replace(is_pure=False) if isinstance(each, Declaration) else each for each in generated]
    table = Table([*impure, *own, *others], has_upstream=False)
    ops = {each.name: each for each in table.statements if isinstance(each, Declaration)}
    for pattern in _patterns_in(own):
        if not any(is_named(name, [pattern]) for name in ops):
            raise SystemExit(f"by_hand: no op is called {pattern}")
    statements: list[Declaration | Definition] = [
        op if op.short_for else table.declaration(name) for name, op in sorted(ops.items())
    ]
    statements += map(table.declaration, _patterns_in(others))
    statements += [each for each in table.statements if isinstance(each, Definition)]
    if faults := [fault.message for each in statements for fault in faults_of(each, table)]:
        raise SystemExit("\n".join(faults))
    return statements


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tblgen", default="llvm-tblgen-22")
    parser.add_argument("--include", type=Path, default=Path("/usr/lib/llvm-22/include"))
    parser.add_argument("--output", type=Path, default=HERE.parent / "mlirtext/dialects/upstream")
    arguments = parser.parse_args()
    dumps = (
        records_of(str(file), [str(arguments.include)], arguments.tblgen) for file in root_files(arguments.include)
    )
    dialects = defaultdict(list)
    for statement in amended(statements_of(dumps)):
        dialects[dialect_of(statement.name)].append(statement)
    for stale in arguments.output.glob("*.rules"):
        stale.unlink()
    for dialect, statements in dialects.items():
        (arguments.output / f"{dialect}.rules").write_text(HEADER + written_file(statements), "utf-8", newline="\n")


if __name__ == "__main__":
    main()
