"""Prints the table of docs/speed.md: `python benchmarks/run.py [-k WORD] [--runs N] [--scaling]`.

Each row times two whole processes in turn, and keeps the best wall time of each.
"""

import compileall
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import click
import inputs
import shuffle_input

import mlirtext

HERE = Path(__file__).resolve().parent
CORPUS = HERE.parent.parent / "shared" / "corpus"
PYTHON = shlex.quote(sys.executable)
MLIRTEXT = shlex.quote(str(Path(sys.executable).with_name("mlirtext")))
REWRITE = f"{MLIRTEXT} rewrite --no-config"

COLLAPSE = "-r collapse", "-test-linalg-elementwise-fusion-patterns=collapse-dimensions-control=2,3"
LAYOUT = "-r layout --set kind=lane", "-xegpu-propagate-layout=layout-kind=lane"
SHUFFLE = "-r shuffle --set target=spirv", "-convert-gpu-to-spirv"
SED = r"find corpus -name '*.mlir' -print0 | xargs -0 sed -i 's/\blinalg\.pack\b/tensor.pack/g'"


class Row(NamedTuple):
    """`prepare` runs, untimed, in the folder of the two commands. `goal` is the least speed-up wanted."""

    work: str
    ours: str
    peer_name: str
    peer: str
    goal: float | None
    prepare: Callable[[Path], object]
    changes_files: bool = False


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def _one_file(work: str, job: tuple[str, str], make: Callable[[], str], goal: float | None = None) -> Row:
    ours, theirs = f"{REWRITE} {job[0]} in.mlir -o out.mlir", f"mlir-opt-22 {job[1]} in.mlir -o out.mlir"
    return Row(work, ours, "mlir-opt", theirs, goal, lambda folder: _write_apart(folder / "in.mlir", make))


def _write_apart(path: Path, make: Callable[[], str]) -> None:
    """In a child, since a command starts with the peak memory of the process that starts it."""
    if (child := os.fork()) == 0:
        path.write_text(make())
        os._exit(0)
    os.waitpid(child, 0)


def _script(rules: str) -> str:
    rewritten = f"mlirtext.rewrite(open('in.mlir').read(), {rules!r}, jobs=2).text"
    return f"{PYTHON} -c " + shlex.quote(f"import mlirtext; open('out.mlir', 'w').write({rewritten})")


def _each_file(flags: str) -> str:
    # It rejects many files and crashes on a few, which would stop xargs. Now and then it loops on one.
    one_file = shlex.quote(f'ulimit -t 2; mlir-opt-22 --split-input-file {flags} "$0" || true')
    return f"find corpus -name '*.mlir' -print0 | xargs -0 -n1 -P2 sh -c {one_file}"


def _copy_corpus(folder: Path) -> None:
    shutil.rmtree(folder / "corpus", ignore_errors=True)
    shutil.copytree(CORPUS, folder / "corpus", copy_function=shutil.copyfile)


def rows() -> Iterator[Row]:
    for name, job, make, count, what in (
        ("collapse", COLLAPSE, inputs.generics, 20_000, "generics"),
        ("layout", LAYOUT, inputs.gemms, 3000, "GEMM kernels"),
        ("shuffle", SHUFFLE, shuffle_input.kernels, 3000, "kernels"),
    ):
        for distinct, kinds in ((False, "that repeat"), (True, "all different")):
            text = lambda make=make, count=count, distinct=distinct: make(count, distinct=distinct)  # noqa: E731
            yield _one_file(f"`{name}`, {count:,} {what}, {kinds}", job, text, None if distinct else 2)
    yield _one_file("`collapse`, 2,000 different chains of 10 generics", COLLAPSE, lambda: inputs.generic_chains(2000))
    yield _one_file("`collapse`, one function of 200,000 ops", COLLAPSE, lambda: inputs.generic_chain(66_667))
    yield _one_file("`layout`, one function of 200,000 ops", LAYOUT, lambda: inputs.layout_chain(200_000))
    yield _one_file("`collapse`, a model with 200 MB of constants", COLLAPSE, lambda: inputs.model(200), 2)
    small = _one_file("`collapse`, one small file", COLLAPSE, lambda: inputs.generics(3))
    small = small._replace(peer_name="`import click`", peer=f"{PYTHON} -c 'import click'")
    yield small._replace(goal=1 / 1.6)

    for name, what, job, make in (
        ("collapse", "20,000 generics that repeat", COLLAPSE, lambda: inputs.generics(20_000)),
        ("layout", "3,000 GEMM kernels that repeat", LAYOUT, lambda: inputs.gemms(3000)),
        ("shuffle", "3,000 kernels that repeat", SHUFFLE, lambda: shuffle_input.kernels(3000)),
        ("collapse", "the model", COLLAPSE, lambda: inputs.model(200)),
    ):
        yield _one_file(f"`{name}` from Python, {what}", job, make)._replace(ours=_script(name))
    yield small._replace(work="`collapse` from Python, one small file", ours=_script("collapse"))

    read = f"{PYTHON} {shlex.quote(str(HERE / 'read_corpus.py'))}"
    for peer, goal in (("tree-sitter", 5), ("zirium", 1)):
        yield Row(
            "read and walk the corpus", f"{read} mlirtext corpus", peer, f"{read} {peer} corpus", goal, _copy_corpus
        )
    collapse, check = f"{REWRITE} -r collapse --check corpus", f"{MLIRTEXT} check --no-config corpus"
    yield Row("`collapse`, the corpus", collapse, "mlir-opt per file", _each_file(COLLAPSE[1]), 20, _copy_corpus)
    yield Row("`check`, the corpus", check, "mlir-opt per file", _each_file(""), None, _copy_corpus)
    find, grep = f"{MLIRTEXT} find --no-config --count linalg.generic corpus", "grep -rw linalg.generic corpus | wc -l"
    yield Row("`find` an op, the corpus", find, "grep", grep, None, _copy_corpus)
    rename = f"{REWRITE} --rename linalg.pack tensor.pack -i corpus"
    yield Row("a rename, the corpus", rename, "sed", SED, 2, _copy_corpus, changes_files=True)
    for release in (22, 24):
        upgrade = f"{REWRITE} -r upgrade --set llvm={release} -i corpus"
        yield Row(
            f"`upgrade` to LLVM {release}, the corpus",
            upgrade,
            "a rename by sed",
            SED,
            1 / 4,
            _copy_corpus,
            changes_files=True,
        )


def measure(command: str, folder: Path, *, must_succeed: bool) -> Cost:
    """The memory is that of the largest process."""
    with open(folder / "errors.txt", "wb") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, shell=True, cwd=folder, stdout=subprocess.DEVNULL, stderr=errors)
    _, status, usage = os.wait4(process.pid, 0)
    cost = Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)
    process.returncode = os.waitstatus_to_exitcode(status)
    # Over the corpus, our status 1 means that there are changes.
    has_crashed = b"Traceback (most" in (folder / "errors.txt").read_bytes()
    if has_crashed or process.returncode not in ((0,) if must_succeed else (0, 1)):
        raise click.ClickException(f"`{command}` gave exit status {process.returncode}")
    return cost


def best(row: Row, commands: tuple[str, ...], runs: int) -> list[Cost]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        row.prepare(folder)
        costs: list[list[Cost]] = [[] for _ in commands]
        started = time.perf_counter()
        # Quick rows get more runs, and slow ones fewer. The first fills the rule cache.
        while len(costs[0]) < 2 or time.perf_counter() - started < (15 if len(costs[0]) < runs else 2):
            for command, each in zip(commands, costs, strict=True):
                (folder / "out.mlir").unlink(missing_ok=True)
                if row.changes_files:
                    row.prepare(folder)
                each.append(measure(command, folder, must_succeed=row.prepare is not _copy_corpus))
        return [min(each) for each in costs]


def print_table(word: str, runs: int) -> None:
    print("| Work | mlirtext | Peer | Its cost | Speed-up | Goal |\n|---|---|---|---|---|---|")
    for row in rows():
        if word in row.work:
            ours, peer = best(row, (row.ours, row.peer), runs)
            ratio = peer.seconds / ours.seconds
            goal = f"{row.goal:.3g}, {'met' if ratio >= row.goal else '**missed**'}" if row.goal else ""
            costs = [f"{cost.seconds:.3g} s, {cost.megabytes:.0f} MB" for cost in (ours, peer)]
            print(f"| {row.work} | {costs[0]} | {row.peer_name} | {costs[1]} | {ratio:.2f} | {goal} |", flush=True)


def _many_rules(count: int) -> Row:
    def prepare(folder: Path) -> None:
        rules = [f"rule r{n} {{ match {{ %r = a.old{n} %x }} rewrite {{ %r = a.new{n} %x }} }}\n" for n in range(count)]
        ops = [f"  %v{n + 1} = a.old{n % count} %v{n}\n" for n in range(20 * count)]
        (folder / "many.rules").write_text("".join(rules))
        (folder / "in.mlir").write_text(f"func.func @f(%v0: i1) {{\n{''.join(ops)}}}\n")

    return Row("", f"{REWRITE} -r many.rules in.mlir -o out.mlir", "", "", None, prepare)


def print_scaling(word: str, runs: int) -> None:
    def of(job: tuple[str, str], make: Callable[..., str], **options: bool) -> Callable[[int], Row]:
        return lambda size: _one_file("", job, lambda: make(size, **options))

    print("| Work | Size | At ten times the size: time | Memory |\n|---|---|---|---|")
    for work, row_of, size in (
        ("`collapse`, different generics", of(COLLAPSE, inputs.generics, distinct=True), 10_000),
        ("`collapse`, generics in one function", of(COLLAPSE, inputs.generic_chain), 5000),
        ("`collapse`, MB of constants", of(COLLAPSE, inputs.model), 100),
        ("`layout`, different kernels", of(LAYOUT, inputs.gemms, distinct=True), 1000),
        ("`layout`, ops in one function", of(LAYOUT, inputs.layout_chain), 10_000),
        ("`shuffle`, different kernels", of(SHUFFLE, shuffle_input.kernels, distinct=True), 3000),
        ("rules loaded, each with 20 matches", _many_rules, 200),
    ):
        if word in work:
            small, large = (best(row, (row.ours,), runs)[0] for row in (row_of(size), row_of(10 * size)))
            growth = f"{large.seconds / small.seconds:.1f} times | {large.megabytes / small.megabytes:.1f} times"
            print(f"| {work} | {size:,} | {growth} |", flush=True)


@click.command(help=__doc__)
@click.option("-k", "word", default="", help="Run only the rows whose name has this word.")
@click.option("--runs", default=5, help="How often to run each command, at least twice.")
@click.option("--scaling", is_flag=True, help="Print how costs grow with the input instead.")
def main(word: str, runs: int, scaling: bool) -> None:
    compileall.compile_dir(Path(mlirtext.__file__).parent, quiet=1)
    # What earlier versions have left in the user's cache would slow each start.
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        (print_scaling if scaling else print_table)(word, runs)


if __name__ == "__main__":
    main()
