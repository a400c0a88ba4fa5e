"""Prints the table of docs/speed.md: `python benchmarks/run.py [-k WORD] [--runs N] [--scaling]`.

Each row times two whole processes in turn, and keeps the best wall time of each.
"""

import compileall
import lzma
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import click
import inputs
import shuffle_input

import mlirtext

HERE = Path(__file__).resolve().parent
SHARED = HERE.parent.parent / "shared"
PYTHON = shlex.quote(sys.executable)
MLIRTEXT = shlex.quote(str(Path(sys.executable).with_name("mlirtext")))
REWRITE = f"{MLIRTEXT} rewrite --no-config"
# The last commit with the engine that edited text in rounds.
EARLIER = "9d55463"


class Job(NamedTuple):
    """Our arguments, the peer's name and its command. Our output must have `writes` at least `times` more often."""

    arguments: str
    peer_name: str
    peer: str
    writes: str
    times: int = 1


COLLAPSE = Job(
    "-r collapse",
    "mlir-opt",
    "mlir-opt-22 -test-linalg-elementwise-fusion-patterns=collapse-dimensions-control=2,3",
    "tensor.collapse_shape",
)
LAYOUT = Job(
    "-r layout --set kind=lane", "mlir-opt", "mlir-opt-22 -xegpu-propagate-layout=layout-kind=lane", "#xegpu.layout"
)
SHUFFLE = Job("-r shuffle --set target=spirv", "mlir-opt", "mlir-opt-22 -convert-gpu-to-spirv", "spirv.GroupNonUniform")
SED = r"find corpus -name '*.mlir' -print0 | xargs -0 sed -i 's/\blinalg\.pack\b/tensor.pack/g'"


class Row(NamedTuple):
    """`prepare` runs, untimed, in the folder of the two commands. `must` and `goal` are the least speed-ups wanted.

    `needs` is a module that the peer cannot do without.
    """

    work: str
    ours: str
    peer_name: str
    peer: str
    prepare: Callable[[Path], object]
    must: float | None = None
    goal: float | None = None
    job: Job | None = None
    in_no_more_memory: bool = False
    changes_files: bool = False
    needs: str = ""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def _apart(work: Callable[[], object]) -> bool:
    """Whether `work` gives something true, in a child: a command starts with the peak memory of what starts it."""
    if (child := os.fork()) == 0:
        is_true = False
        try:
            is_true = bool(work())
        except OSError as error:
            print(error, file=sys.stderr)
        finally:
            os._exit(not is_true)
    return os.waitpid(child, 0)[1] == 0


def _one_file(
    work: str, job: Job, make: Callable[[], str], must: float | None = None, goal: float | None = None
) -> Row:
    def prepare(folder: Path) -> None:
        if not _apart(lambda: (folder / "in.mlir").write_text(make())):
            raise click.ClickException(f"cannot make the input of: {work}")

    ours, peer = (f"{command} in.mlir -o out.mlir" for command in (f"{REWRITE} {job.arguments}", job.peer))
    return Row(work, ours, job.peer_name, peer, prepare, must, goal, job)


def _model(name: str) -> Callable[[], str]:
    return lambda: lzma.decompress((SHARED / "models" / f"{name}.mlir.xz").read_bytes()).decode()


def _from_python(row: Row, must: float | None = None) -> Row:
    rewritten = "mlirtext.rewrite(open('in.mlir').read(), 'collapse', jobs=2).text"
    script = f"{PYTHON} -c " + shlex.quote(f"import mlirtext; open('out.mlir', 'w').write({rewritten})")
    return row._replace(work=f"{row.work}, from Python", ours=script, must=must, goal=None, in_no_more_memory=False)


def _copy_corpus(folder: Path) -> None:
    shutil.rmtree(folder / "corpus", ignore_errors=True)
    shutil.copytree(SHARED / "corpus", folder / "corpus", copy_function=shutil.copyfile)


def _copy_commit(folder: Path) -> None:
    """A real edit of 202 tests, and as `three` the first files of it."""
    source = SHARED / "migrations" / "module-ports"
    shutil.copytree(source, folder / "commit", copy_function=shutil.copyfile, dirs_exist_ok=True)
    for side in ("before", "after"):
        (folder / "three" / side).mkdir(parents=True, exist_ok=True)
        for number, name in enumerate((source / "mechanical.txt").read_text().split()[:3]):
            shutil.copyfile(source / side / name, folder / "three" / side / f"{number}.mlir")


def _copy_repository(folder: Path) -> None:
    """The corpus with the `.td` and `.h` files of LLVM 22's MLIR."""
    _copy_corpus(folder)
    generated = shutil.ignore_patterns("*.inc")
    shutil.copytree("/usr/lib/llvm-22/include/mlir", folder / "corpus/include", ignore=generated)


def _against_earlier(work: str, command: str, must: float | None = None) -> Row:
    def prepare(folder: Path) -> None:
        _copy_corpus(folder)
        archive = subprocess.run(["git", "archive", EARLIER, "mlirtext"], cwd=HERE.parent, stdout=subprocess.PIPE)
        if archive.returncode:
            raise click.ClickException(f"this needs a clone with commit {EARLIER}")
        (folder / "earlier").mkdir()
        subprocess.run(["tar", "-x", "-C", folder / "earlier"], input=archive.stdout, check=True)
        compileall.compile_dir(folder / "earlier", quiet=1)

    peer = f'PYTHONPATH=earlier XDG_CACHE_HOME="$PWD/cache" {command}'
    return Row(work, command, f"mlirtext at {EARLIER}", peer, prepare, must)


def _lit_suite() -> Row:
    """Our run includes the compiler's, so at a speed-up of a half our own time equals the compiler's."""
    update = f"{MLIRTEXT} update-checks --no-config --allow mlir-opt=mlir-opt-22 suite"

    def prepare(folder: Path) -> None:
        (folder / "suite").mkdir()
        for index in range(200):
            text = "// RUN: mlir-opt %s | FileCheck %s\n" + inputs.generics(5 + index % 20)
            (folder / f"suite/{index}.mlir").write_text(text)
        subprocess.run(f"{update} -i", shell=True, cwd=folder, check=True, stderr=subprocess.DEVNULL)

    peer = f"ls suite/* | xargs -n1 -P{os.cpu_count()} mlir-opt-22"
    return Row("`update-checks`, 200 tests that pass", f"{update} --check", "mlir-opt on each", peer, prepare, 0.5)


def rows() -> Iterator[Row]:
    llama = _one_file("`collapse`, llama", COLLAPSE, _model("llama"), 1, 2)._replace(in_no_more_memory=True)
    yield llama
    iree_opt = shlex.quote(str(Path(sys.executable).with_name("iree-opt")))
    reading = COLLAPSE._replace(peer_name="iree-opt, reading and printing", peer=iree_opt)
    # The ops of the second are all in dispatches whose types are fixed, so each is read and declined.
    for name, times in (("bert", 1), ("llama-dispatches", 0)):
        job = reading._replace(writes="%flat", times=times)
        yield _one_file(f"`collapse`, {name}", job, _model(name), 1, 2)._replace(needs="iree")
    yield _from_python(llama)
    for what, rules, writes in (("one-op rule", "one-op", "fastmath"), ("two-op fold", "two-ops", "tensor.splat")):
        arguments = f"-r {shlex.quote(str(HERE / rules))}.rules"
        job = Job(arguments, "mlir-opt `--canonicalize`", "mlir-opt-22 --canonicalize", writes, 1000)
        yield _one_file(f"a user's {what}, llama", job, _model("llama"), 2)

    for work, job, make, count in (
        ("`collapse`, 20,000 different generics", COLLAPSE, inputs.generics, 20_000),
        ("`layout`, 3,000 different GEMM kernels", LAYOUT, inputs.gemms, 3000),
        ("`shuffle`, 3,000 different kernels", SHUFFLE, shuffle_input.kernels, 3000),
        ("`collapse`, 2,000 different chains of 10 generics", COLLAPSE, inputs.generic_chains, 2000),
        ("`collapse`, one function of 200,000 ops", COLLAPSE, inputs.generic_chain, 66_667),
        ("`layout`, one function of 200,000 ops", LAYOUT, inputs.layout_chain, 200_000),
    ):
        yield _one_file(work, job, partial(make, count), 1, 2)

    yield _against_earlier("`collapse`, the corpus", f"{REWRITE} -r collapse --check corpus", 2)
    for release in (22, 24):
        upgrade = f"{REWRITE} -r upgrade --set llvm={release} --check corpus"
        work = f"`upgrade` to LLVM {release}, the corpus"
        yield _against_earlier(work, upgrade, 2)
        yield Row(work, upgrade, "sed", SED, _copy_corpus, 0.25, changes_files=True)
    rename = f"{REWRITE} --rename linalg.pack tensor.pack -i corpus"
    yield Row("a rename, the corpus", rename, "sed", SED, _copy_corpus, 2, changes_files=True)
    rename, sed = f"{rename} --include '*'", SED.replace("-name '*.mlir'", "-type f")
    yield Row("a rename, the corpus and MLIR's headers", rename, "sed", sed, _copy_repository, 2, changes_files=True)
    small = _one_file("`collapse`, a file of 30 generics", COLLAPSE, partial(inputs.generics, 30), 1 / 1.6)
    yield small._replace(peer_name="`import click`", peer=f"{PYTHON} -c 'import click'")

    # These must be no worse than they were, give or take the tenth by which runs vary.
    large = _one_file("`collapse`, a model with 200 MB of constants", COLLAPSE, partial(inputs.model, 200), 2)
    yield large
    yield _from_python(large, 1.2)
    read = f"{PYTHON} {shlex.quote(str(HERE / 'read_corpus.py'))}"
    for peer, needs, must, goal in (("tree-sitter", "tree_sitter_mlir", 5.25, None), ("zirium", "zirium", 0.85, 1)):
        commands = f"{read} mlirtext corpus", peer, f"{read} {peer} corpus"
        yield Row("read and walk the corpus", *commands, _copy_corpus, must, goal, needs=needs)
    yield _lit_suite()
    yield _against_earlier("`check`, the corpus", f"{MLIRTEXT} check --no-config corpus")
    find, grep = f"{MLIRTEXT} find --no-config --count linalg.generic corpus", "grep -rw linalg.generic corpus | wc -l"
    yield Row("`find` an op, the corpus", find, "grep", grep, _copy_corpus)
    for work, each in (("three files", "three"), ("a commit of 202 files", "commit")):
        sides = f"{each}/before {each}/after"
        words = f"git diff --no-index --word-diff {sides} | wc -l"
        yield Row(f"`learn`, {work}", f"{MLIRTEXT} learn {sides}", "git's diff by words", words, _copy_commit)


def measure(command: str, folder: Path) -> Cost:
    """The memory is that of the largest process."""
    with open(folder / "errors.txt", "wb") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, shell=True, cwd=folder, stdout=subprocess.DEVNULL, stderr=errors)
    _, status, usage = os.wait4(process.pid, 0)
    cost = Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)
    process.returncode = os.waitstatus_to_exitcode(status)
    # Over the corpus, our status 1 means that there are changes.
    has_crashed = b"Traceback (most" in (folder / "errors.txt").read_bytes()
    if has_crashed or process.returncode not in ((0, 1) if (folder / "corpus").exists() else (0,)):
        raise click.ClickException(f"`{command}` gave exit status {process.returncode}")
    return cost


def _has_done(job: Job, folder: Path) -> bool:
    before, after = ((folder / name).read_text().count(job.writes) for name in ("in.mlir", "out.mlir"))
    return after - before >= job.times


def best(row: Row, commands: tuple[str, ...], runs: int) -> list[Cost]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        row.prepare(folder)
        costs: list[list[Cost]] = [[] for _ in commands]
        started = time.perf_counter()
        # Quick rows get more runs, and slow ones fewer. The first fills the rule cache.
        while len(costs[0]) < 2 or time.perf_counter() - started < (8 if len(costs[0]) < runs else 2):
            for command, each in zip(commands, costs, strict=True):
                (folder / "out.mlir").unlink(missing_ok=True)
                if row.changes_files:
                    row.prepare(folder)
                each.append(measure(command, folder))
                is_first = len(each) == 1 and command == row.ours
                if is_first and row.job and not _apart(partial(_has_done, row.job, folder)):
                    raise click.ClickException(f"`{command}` wrote too few of `{row.job.writes}`")
        return [min(each) for each in costs]


def _verdict(wanted: str, is_met: bool) -> str:
    return f"{wanted}, {'met' if is_met else '**missed**'}"


def print_table(word: str, runs: int) -> None:
    print("| Work | mlirtext | Peer | Its cost | Speed-up | Must | Goal |\n|---|---|---|---|---|---|---|")
    for row in rows():
        if word not in row.work:
            continue
        if row.needs and not find_spec(row.needs):
            print(f"| {row.work} |  | {row.peer_name} | not installed |  |  |  |", flush=True)
            continue
        ours, peer = best(row, (row.ours, row.peer), runs)
        ratio = peer.seconds / ours.seconds
        must, goal = (_verdict(f"{least:.3g}", ratio >= least) if least else "" for least in (row.must, row.goal))
        if row.in_no_more_memory:
            must += "; " + _verdict("no more memory", ours.megabytes <= peer.megabytes)
        costs = [f"{cost.seconds:.3g} s, {cost.megabytes:.0f} MB" for cost in (ours, peer)]
        print(f"| {row.work} | {costs[0]} | {row.peer_name} | {costs[1]} | {ratio:.2f} | {must} | {goal} |", flush=True)


def _many_rules(count: int) -> Row:
    def prepare(folder: Path) -> None:
        rules = [f"rule r{n} {{ match {{ %r = a.old{n} %x }} rewrite {{ %r = a.new{n} %x }} }}\n" for n in range(count)]
        ops = [f"  %v{n + 1} = a.old{n % count} %v{n}\n" for n in range(20 * count)]
        (folder / "many.rules").write_text("".join(rules))
        (folder / "in.mlir").write_text(f"func.func @f(%v0: i1) {{\n{''.join(ops)}}}\n")

    return Row("", f"{REWRITE} -r many.rules in.mlir -o out.mlir", "", "", prepare)


def print_scaling(word: str, runs: int) -> None:
    def of(job: Job, make: Callable[[int], str]) -> Callable[[int], Row]:
        return lambda size: _one_file("", job, lambda: make(size))

    print("| Work | Size | At ten times the size: time | Memory |\n|---|---|---|---|")
    for work, row_of, size in (
        ("`collapse`, different generics", of(COLLAPSE, inputs.generics), 2000),
        ("`collapse`, generics in one function", of(COLLAPSE, inputs.generic_chain), 5000),
        ("`collapse`, MB of constants", of(COLLAPSE, inputs.model), 100),
        ("`layout`, different kernels", of(LAYOUT, inputs.gemms), 300),
        ("`layout`, ops in one function", of(LAYOUT, inputs.layout_chain), 10_000),
        ("`shuffle`, different kernels", of(SHUFFLE, shuffle_input.kernels), 3000),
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
