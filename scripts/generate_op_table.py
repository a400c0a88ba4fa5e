"""Write `mlirtext/dialects/ops` from LLVM's .td files and from `by_hand.ops`.

    python scripts/generate_op_table.py [--tblgen PROGRAM] [--include DIR] [--output DIR]

The defaults are those of Debian's llvm-22, llvm-22-dev and libmlir-22-dev.
"""

import argparse
import json
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import filter as matching
from pathlib import Path

from ods import definitions

HERE = Path(__file__).resolve().parent
HEADER = "// Written by scripts/generate_op_table.py. Make changes in scripts/by_hand.ops.\n"
_ORDER = ("undeclared", "effects", "isolated", "graph", "terminator", "flow", "form")
_WITHOUT_RECORD = ("affine.dma_start", "affine.dma_wait")

# For each op, the arguments of each clause. Only `form` may come more than once.
Table = dict[str, dict[str, list[str]]]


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


def upstream_ops(tblgen: str, include: Path) -> Table:
    table: Table = {name: {} for name in _WITHOUT_RECORD}
    for file in root_files(include):
        command = [tblgen, "--dump-json", "-I", include, "-I", file.parent, file]
        records = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        table |= {op.name: op.clauses() for op in definitions(records)}
    return table


def declarations(text: str) -> Iterator[tuple[list[str], dict[str, list[str]]]]:
    """The names and the clauses of each declaration. One starts a line, and may go on over indented ones."""
    for declaration in re.split(r"(?m)^op ", re.sub(r"//.*", "", text))[1:]:
        names, _, body = " ".join(declaration.split()).removesuffix(" }").partition(" { ")
        clauses = defaultdict(list)
        for clause in body.split("; "):
            keyword, _, argument = clause.partition(" ")
            if keyword not in (*_ORDER, "short_for"):
                raise SystemExit(f"by_hand.ops: `{keyword}` is not a clause, in the declaration of {names}")
            clauses[keyword].append(argument)
        yield names.split(", "), clauses


def amend(table: Table, text: str) -> None:
    upstream = {name.partition(".")[0] for name in table}
    for patterns, clauses in declarations(text):
        for full_name in clauses.pop("short_for", []):
            table |= {name: dict(table[full_name]) for name in patterns}
        for pattern in patterns:
            names = matching(table, pattern)
            if not names and ("*" in pattern or pattern.partition(".")[0] in upstream):
                raise SystemExit(f"by_hand.ops: no op is called {pattern}")
            for name in names or [pattern]:
                table.setdefault(name, {"undeclared": [""]}).update(clauses)


def files_of(table: Table) -> dict[str, str]:
    files: dict[str, str] = defaultdict(lambda: HEADER)
    for name, clauses in sorted(table.items()):
        stated = [f"{keyword} {each}".rstrip() for keyword in _ORDER for each in clauses.get(keyword, [])]
        body = "; ".join(clause for clause in stated if clause != "effects unknown")
        dialect = name.partition(".")[0] if "." in name else "builtin"
        files[f"{dialect}.ops"] += f"op {name} {{ {body} }}\n" if body else f"op {name} {{ }}\n"
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tblgen", default="llvm-tblgen-22")
    parser.add_argument("--include", type=Path, default=Path("/usr/lib/llvm-22/include"))
    parser.add_argument("--output", type=Path, default=HERE.parent / "mlirtext/dialects/ops")
    arguments = parser.parse_args()
    table = upstream_ops(arguments.tblgen, arguments.include)
    amend(table, (HERE / "by_hand.ops").read_text("utf-8"))
    for stale in arguments.output.glob("*.ops"):
        stale.unlink()
    for name, text in files_of(table).items():
        (arguments.output / name).write_text(text, "utf-8", newline="\n")


if __name__ == "__main__":
    main()
