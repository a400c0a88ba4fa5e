"""Write the differences between LLVM's releases to `mlirtext/dialects/releases`.

    python scripts/generate_releases.py DIR

DIR/N/include has the .td files of release N, as `scripts/all_releases.sh` leaves them. The op names of LLVM 23 and 24
come from the flydsl and iree-base-compiler wheels.
"""

import argparse
import importlib
import json
import re
import subprocess
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from generate_op_table import root_files
from release_samples import NeedsCpp, samples_of

from mlirtext.dialects import formats
from mlirtext.dialects.declarations import Declaration, Definition, dialect_of
from mlirtext.dialects.ods import statements_of
from mlirtext.dialects.releases import history
from mlirtext.dialects.releases.faults import op_fault, op_text
from mlirtext.dialects.releases.history import DECLARED, NEWEST, table_of
from mlirtext.dialects.tablegen import records_of
from mlirtext.dialects.writing import written_file
from mlirtext.syntax.skeleton import read_chunk

OUTPUT = Path(history.__file__).parent
HEADER = "// Written by scripts/generate_releases.py.\n\n"
BINDINGS = {23: "flydsl._mlir.ir", 24: "iree.compiler.ir"}

Statements = dict[tuple[str, str], Declaration | Definition]
Facts = dict[tuple[str, int, int], list[str]]


def _as_text_shows_it(each: Declaration | Definition) -> Declaration | Definition:
    if isinstance(each, Definition):
        return each
    parts = {field: tuple(part._replace(kind="") for part in getattr(each, field)) for field in ("operands", "results")}
    attributes = tuple(part._replace(default=None) for part in each.attributes)
    kept = Declaration(each.name, True, (), attributes, (), each.regions, each.successors, each.segments, each.syntax)
    return kept._replace(**parts)


def statements_in(folder: Path) -> Statements:
    """TableGen takes some seconds, so its records are kept beside the release."""
    kept, include = folder / "records.json", folder / "include"
    if not kept.exists():
        kept.write_text(
            json.dumps([records_of(str(file), [str(include)], "llvm-tblgen-22") for file in root_files(include)])
        )
    statements = map(_as_text_shows_it, statements_of(json.loads(kept.read_text())))
    return {(getattr(each, "keyword", "op"), each.name): each for each in statements}


def _text_matters(old: Declaration | Definition, new: Declaration | Definition | None) -> bool:
    """Of what the next release lacks, only an enum or what holds one is still looked up."""
    if new is None:
        return isinstance(old, Definition) and len(old.parameters) < 2 and bool(old.cases or old.syntax)
    if isinstance(old, Definition) and old.cases and isinstance(new, Definition):
        return not set(old.cases) <= set(new.cases) and len(old.cases) < 60
    return old != new


def _changed_and_went(key: tuple[str, str], pair: tuple[int, int], releases: dict[int, Statements]) -> bool:
    """An op's last declaration is needed if an earlier one's text has to be brought up to it."""
    last = releases[pair[0]][key]
    earlier = (statements.get(key, last) for release, statements in releases.items() if release < pair[0])
    return key[0] == "op" and key not in releases[pair[1]] and any(each != last for each in earlier)


def registered_ops(release: int, known: list[str]) -> set[str]:
    """Of the names that are `known` or in a wheel's libraries, its ops. Two wheels cannot share a process."""
    script = f"import generate_releases as g; print(*g._registered({BINDINGS[release]!r}, input().split()))"
    command = [sys.executable, "-c", script]
    return set(subprocess.check_output(command, input=" ".join(known), text=True, cwd=Path(__file__).parent).split())


def _registered(module: str, known: list[str]) -> Iterator[str]:
    ir: Any = importlib.import_module(module)
    context = ir.Context()
    context.load_all_available_dialects()
    yield from filter(context.is_registered_operation, known)
    dialects = set(map(dialect_of, known))
    dotted = re.compile(rb"\.[A-Za-z0-9_.]{1,100}+\0")
    for library in Path(ir.__file__).parent.glob("_mlir_libs/*.so*"):
        data = library.read_bytes()
        for found in dotted.finditer(data):
            head = data[max(0, found.start() - 20) : found.start()].decode("latin-1")
            names = (dialect + found[0][:-1].decode() for dialect in dialects if head.endswith(dialect))
            yield from filter(context.is_registered_operation, names)


def names(releases: dict[int, Statements]) -> Iterator[tuple[str, int, int, str]]:
    having = defaultdict(list)
    for release, statements in releases.items():
        for keyword, name in statements:
            if keyword in ("op", "type", "attribute"):
                having[name].append(release)
    known = [name for name in having if name[0] not in "#!"]
    ops = {release: registered_ops(release, known) for release in BINDINGS}
    # The bindings of iree-opt lack some dialects, and most extensions of `transform`.
    judged = set(map(dialect_of, ops[24])) - {"transform"}
    ops[24] = {name for release in ops for name in ops[release] if (release == 24) == (dialect_of(name) in judged)}
    for release, registered in ops.items():
        for name in registered:
            having[name].append(release)
    for dialect in set(map(dialect_of, known)):
        yield "dialect", 0, NEWEST - (dialect not in judged), dialect
    for name, found in having.items():
        if name[0] in "#!":
            if found[-1] < DECLARED[-1]:
                yield "name", 0, found[-1], name
        elif (found[0], found[-1]) != (DECLARED[0], NEWEST):
            yield "name", 0 if found[0] == DECLARED[0] else found[0], found[-1], name


def _shape(release: int, name: str) -> list[object]:
    """The op's syntax without spaces, and without the names of its parts."""
    elements = formats.walk(sum(table_of(release).formats(name), ()))
    return [
        (type(each), each[0] if isinstance(each, formats.Literal | formats.Custom) else "")
        for each in elements
        if not isinstance(each, formats.Space)
    ]


def _may_misfit(old: Declaration, new: Declaration, releases: tuple[int, int]) -> bool:
    """Whether some custom form of the op in the first release does not fit the second."""
    try:
        return _any_breaks([sample.custom() for sample in samples_of(old, table_of(releases[0]))], releases)
    except NeedsCpp:
        kinds = {part.name: part.kind for part in new.attributes}
        needed = {part.name for part in new.attributes if not part.arity} - {part.name for part in old.attributes}
        is_respelt = not old.syntax or _shape(releases[0], old.name) != _shape(releases[1], old.name)
        return bool(new.syntax and (is_respelt or needed)) or any(
            kinds.get(each.name) != each.kind for each in old.attributes
        )


def _any_breaks(texts: list[str], releases: tuple[int, int]) -> bool:
    ops = [op_text(chunk.ops[0]) for text in texts if (chunk := read_chunk(text, 0, len(text))).ops]
    return any(op_fault(op, releases[1]) and not op_fault(op, releases[0]) for op in ops)


def _only_gains(old: Declaration | Definition, new: Declaration | Definition | None, releases: tuple[int, int]) -> bool:
    """Whether the next release's declaration can stand for an op's, because it reads all the same text alike."""
    if not (isinstance(old, Declaration) and isinstance(new, Declaration)):
        return False
    generic = [sample.generic() for sample in samples_of(old, table_of(releases[0]))]
    has_same_operands = not (old.segments or new.segments) or old.operands == new.operands
    return has_same_operands and not (_any_breaks(generic, releases) or _may_misfit(old, new, releases))


def changes(releases: dict[int, Statements]) -> Iterator[tuple[str, int, int, str]]:
    first: dict[str, int] = {}
    for pair in pairwise(releases):
        before, after = (releases[each] for each in pair)
        lost = set()
        for key, old in before.items():
            if isinstance(old, Definition) and isinstance(new := after.get(key), Definition):
                for case in dict(old.cases).keys() - dict(new.cases).keys():
                    lost.add(old.name)
                    yield "case", 0, pair[0], f"{old.name}:{case}"
        lost |= {
            each.name for each in before.values() if any(part.kind in lost for part in getattr(each, "parameters", ()))
        }
        for key, old in before.items():
            new = after.get(key)
            if isinstance(old, Declaration) and isinstance(new, Declaration):
                has_lost = any(part.kind in lost for part in old.attributes)
                if has_lost or (old != new and _may_misfit(old, new, pair)):
                    first.setdefault(old.name, pair[0])
            elif isinstance(old, Definition) and isinstance(new, Definition) and old.keyword != "enum":
                needed = {part.name for part in new.parameters if not part.arity}
                had, has = ({part.name for part in each.parameters} for each in (old, new))
                if old.name in lost or not needed <= had <= has:
                    first.setdefault(old.name, pair[0])
    yield from (("form", release, release, name) for name, release in first.items())


def dictionary_keys(newest: Statements, known: list[tuple[str, int, int, str]]) -> Iterator[tuple[str, int, int, str]]:
    """In LLVM 24 a declared syntax takes no attribute of the op's own from the dictionary, as far as iree-opt shows."""
    strict = {"transform", *(name for kind, _, last, name in known if (kind, last) == ("dialect", NEWEST))}
    for op in newest.values():
        if isinstance(op, Declaration) and op.syntax and dialect_of(op.name) in strict:
            written = set(formats.names_in(formats.parse_format(op.syntax[0])))
            if keys := [part.name for part in op.attributes if part.name not in written]:
                yield "key", 0, NEWEST - 1, f"{op.name}:{','.join(keys)}"


def write_facts(listed: list[tuple[str, int, int, str]]) -> None:
    groups: Facts = defaultdict(list)
    for kind, first, last, name in sorted(listed):
        groups[kind, first, last].append(name)
    lines = (
        f"{kind} {first} {last} {line}\n"
        for (kind, first, last), names in groups.items()
        for line in textwrap.wrap(" ".join(names), 108, break_on_hyphens=False, break_long_words=False)
    )
    (OUTPUT / "names.txt").write_text(HEADER + "".join(lines), "utf-8", newline="\n")
    history.facts.cache_clear()
    history._text.cache_clear()


def write_tables(differing: dict[int, list[Declaration | Definition]]) -> None:
    for release, statements in differing.items():
        (OUTPUT / f"llvm{release}.rules").write_text(HEADER + written_file(statements), "utf-8", newline="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="DIR")
    folder = parser.parse_args().folder
    releases = {release: statements_in(folder / str(release)) for release in DECLARED}
    differing = {
        pair: [
            (old, new)
            for key, old in releases[pair[0]].items()
            if _text_matters(old, new := releases[pair[1]].get(key)) or _changed_and_went(key, pair, releases)
        ]
        for pair in pairwise(DECLARED)
    }
    known = list(names(releases))
    # Telling which differences matter takes the whole tables, and those take the names.
    write_facts(known)
    write_tables({pair[0]: [old for old, _ in listed] for pair, listed in differing.items()})
    changed = list(changes(releases))
    write_tables(
        {pair[0]: [old for old, new in listed if not _only_gains(old, new, pair)] for pair, listed in differing.items()}
    )
    write_facts([*known, *changed, *dictionary_keys(releases[DECLARED[-1]], known)])


if __name__ == "__main__":
    main()
