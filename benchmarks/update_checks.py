"""Measures `update-checks` on a folder of lit tests that run `mlir-opt`.

    python benchmarks/update_checks.py ../shared/corpus/llvm [--every N] [--cache FILE] [--keep FOLDER] [SCENARIO...]

It takes the tests that pass under mlir-opt-22, and has FileCheck-22 judge each result. A changed line is `needed` if
the test fails with that line alone put back. Times are processor time: ours for mending or writing, and the
compiler's for running those tests once.
"""

import argparse
import os
import pickle
import random
import re
from collections import Counter
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path
from time import process_time

from mlirtext.lit.filecheck_program import objection
from mlirtext.lit.matching import Check, live_lines
from mlirtext.lit.revising import GivenUp, Revision, Wishes, holds
from mlirtext.lit.running import Tools, allowed_programs
from mlirtext.lit.updating import outputs_of
from mlirtext.lit.writing import without_directives
from mlirtext.project.files import read_text, replace_text

FILTERS = {
    "rename-op": (r"\barith\.(constant|addi|addf)\b", r"arith.\1_op"),
    "move-op": (r"\b(?:memref|tensor|vector)\.(load|store|dim|extract|insert|cast)\b", r"core.\1"),
    "change-type": (r"f32\b", "f16"),
    "change-constant": (r"constant 1 :", "constant 77 :"),
    "add-attribute": (r"(\b(?:arith|memref|vector|tensor)\.\w+ [^:{\n]*%[^:{\n]*) :", r"\1 {tag = 1 : i64} :"),
    "drop-attribute": (r" \{in_bounds = [^{}\n]*\}| \{alignment = [^{}\n]*\}| overflow<\w+>", ""),
    "swap-operands": (r"(\barith\.(?:add|mul|sub)[if]) (%\w+), (%\w+)", r"\1 \3, \2"),
    "change-syntax": (r"\bins\(", "inputs("),
    "insert-op": (r"(?m)^( *)(return\b|scf\.yield\b)", r"\1test.fence\n\1\2"),
    "erase-op": (r"(?m)^ *(?:memref|affine)\.(?:store|dealloc) .*\n", ""),
}
# Each changes one thing on one line.
MUTATIONS = {
    "op": (r'(?m)(?:^ *|^ *%[^=\n]*= )"?[a-z_][\w.]*', lambda found, _: found[0] + "x"),
    "type": (r"(?<![A-Za-wyz_%@.#$\d])(?:[if]\d+|index)\b", lambda found, _: "i16" if found[0] != "i16" else "i64"),
    "size": (r"(?<=<)\d+(?=x)", lambda found, _: found[0] + "0"),
    "attribute": (r"(?<=\w = )\d+\b|(?<=constant )\d+|(?<=\w = \")\w+", lambda found, _: found[0] + "1"),
    "operand": (
        r"(?<=[^ \n][ (\[])%[\w$.-]+(?=[,)\]]| :|$)",
        lambda found, earlier: next((name for name in earlier if name != found[0]), "%other"),
    ),
}
MUTANTS_OF_A_KIND = 4

TOOLS = Tools(allowed_programs(["FileCheck=FileCheck-22"]))


def passes(text, checks):
    return not any(objection(text, check, TOOLS) for check in checks)


def run_all(paths, program):
    """For each test whose tools succeed: its text, what it gives to FileCheck, and the compiler's time."""
    tools, tests = Tools(allowed_programs([f"mlir-opt={program}"]), 20), {}
    for path in paths:
        text, before = read_text(path), sum(os.times()[2:4])
        if "FileCheck" in text and (outputs := outputs_of(path, text, tools)).checks and not outputs.errors:
            tests[path] = (text, outputs.checks, sum(os.times()[2:4]) - before)
    return tests


def load(folder, cache):
    if cache and cache.exists():
        return pickle.loads(cache.read_bytes())
    tests = run_all(sorted(map(str, folder.rglob("*.mlir"))), "mlir-opt-22")
    tests = {path: test for path, test in tests.items() if passes(*test[:2])}
    loaded = tests, run_all(tests, "mlir-opt-19")
    if cache:
        cache.write_bytes(pickle.dumps(loaded))
    return loaded


def changed(checks, change):
    return [Check.of(check.settings, check.line, change(check.given)) for check in checks]


def revised(path, text, checks, wishes, tally):
    """The new text, if FileCheck passes it."""
    live_lines.cache_clear()
    revision, started = Revision(path, text, checks), process_time()
    try:
        revision.make(wishes)
    except GivenUp as reasons:
        is_forbidden = "forbids" in reasons.args[0].message
        tally["stopped by a CHECK-NOT" if is_forbidden else "not done"] += 1
        print(" ", reasons.args[0]._replace(path=path, source_line="", help=""))
        return None
    finally:
        tally["our seconds"] += process_time() - started
    if not passes(revision.text, checks):
        tally["not done"] += 1
        print(f"  {path}: FileCheck objects")
        return None
    tally["done"] += 1
    return revision.text


def count_lines(before, after, checks, tally):
    old, new = before.split("\n"), after.split("\n")
    for tag, first, last, start, end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        for step in range(max(last - first, end - start) * (tag != "equal")):
            at = min(start + step, end)
            back = old[first + step : min(first + step + 1, last)]
            tally["lines touched"] += 1
            tally["lines needed"] += not holds("\n".join([*new[:at], *back, *new[min(at + 1, end) :]]), checks)


def measure_mending(tests, keep):
    tally = Counter()
    for path, (text, checks, seconds) in tests.items():
        if holds(text, checks):
            continue
        tally.update({"failing": 1, "compiler's seconds": seconds})
        if after := revised(path, text, checks, Wishes(only_mends=True), tally):
            count_lines(text, after, checks, tally)
            keep(path, after)
    return tally


def renumbered(output):
    return re.sub(r'"[^"\n]*"|%([\w$.-]*\w)', lambda found: f"%v{found[1][::-1]}" if found[1] else found[0], output)


def mutants(output, chooser):
    for kind, (pattern, change) in MUTATIONS.items():
        sites = [found for found in re.finditer(pattern, output, re.MULTILINE) if found[0] != "module"]
        for found in chooser.sample(sites, min(len(sites), MUTANTS_OF_A_KIND)):
            earlier = re.findall(r"%[\w$.-]*\w", output[max(0, found.start() - 500) : found.start()])[::-1]
            yield kind, output[: found.start()] + change(found, earlier) + output[found.end() :]


def measure_writing(tests, keep):
    tally, chooser = Counter(), random.Random(0)
    for path, (text, checks, seconds) in tests.items():
        tally.update({"tests": 1, "compiler's seconds": seconds})
        if not (after := revised(path, without_directives(text), checks, Wishes(anew=True), tally)):
            continue
        keep(path, after)
        tally["pass when renumbered"] += passes(after, changed(checks, renumbered))
        check = chooser.choice(checks)
        for kind, mutant in mutants(check.given, chooser):
            is_caught = not passes(after, [Check.of(check.settings, check.line, mutant)])
            tally.update({"mutants": 1, "caught": is_caught})
            if not is_caught:
                line = next(
                    new for old, new in zip(*map(str.splitlines, (check.given, mutant)), strict=True) if old != new
                )
                print(f"  {path}: missed a changed {kind}: {line.strip()[:120]}")
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("scenarios", nargs="*", default=[*FILTERS, "llvm-19", "write"])
    parser.add_argument("--every", type=int, default=1, help="take only every Nth test")
    parser.add_argument("--cache", type=Path, help="a file in which to keep the compilers' output")
    parser.add_argument("--keep", type=Path, help="a folder for the updated tests")
    arguments = parser.parse_intermixed_args()
    tests, under_19 = load(arguments.folder, arguments.cache)
    tests = dict(list(tests.items())[:: arguments.every])
    print(f"{len(tests)} tests pass under mlir-opt-22")
    for scenario in arguments.scenarios:

        def keep(path, text, scenario=scenario):
            if arguments.keep:
                kept = arguments.keep / scenario / Path(path).relative_to(arguments.folder)
                kept.parent.mkdir(parents=True, exist_ok=True)
                replace_text(str(kept), text)

        if scenario == "write":
            tally = measure_writing(tests, keep)
        elif scenario == "llvm-19":
            tally = measure_mending({path: under_19[path] for path in tests if path in under_19}, keep)
        else:
            change = partial(re.sub, *FILTERS[scenario])
            tally = measure_mending({path: (a, changed(b, change), c) for path, (a, b, c) in tests.items()}, keep)
        print(f"{scenario}: " + ", ".join(f"{round(value, 2):g} {name}" for name, value in tally.items()), flush=True)


if __name__ == "__main__":
    main()
