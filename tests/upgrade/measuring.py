"""Measures the upgrade set with each installed release as the judge.

    python tests/upgrade/measuring.py [--every N] [--show N] [--keep FOLDER] [RELEASE...]

A release's texts are the corpus's chunks that it accepts, and what it prints of them, plain and after its common
passes, in the custom and the generic form. Each is upgraded to every later release, which then has to read it.
"""

import argparse
import json
import os
import re
import resource
import shutil
import subprocess
import sys
from bisect import bisect_right
from collections import Counter, defaultdict
from functools import cache
from itertools import accumulate, combinations
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from references import run, texts_in, tool
from upgrading import GENERIC, MARKER, TOOLS, complaints, needs_llvm23, rules

import mlirtext

# Debian has these, and CI installs them. `scripts/all_releases.sh` puts the others on the PATH.
INSTALLED = [llvm for llvm, name in TOOLS.items() if llvm in (16, 19, 22, 24) or shutil.which(name)]
TO_LLVM = "convert-vector-to-llvm,MEMREF,convert-math-to-llvm,convert-arith-to-llvm,convert-func-to-llvm"
# Each pipeline, and what a chunk must have to be given to it.
PIPELINES = {
    "canonicalize,cse": "",
    "one-shot-bufferize{bufferize-function-boundaries allow-unknown-ops}": "tensor<",
    "linalg-generalize-named-ops,linalg-fold-unit-extent-dims": "linalg.",
    "func.func(convert-linalg-to-parallel-loops)": "linalg.",
    "func.func(convert-linalg-to-loops),lower-affine,convert-scf-to-cf": "memref<",
    "func.func(convert-linalg-to-parallel-loops),convert-scf-to-openmp": "memref<",
    "convert-vector-to-scf": "vector.transfer",
    f"expand-strided-metadata,lower-affine,convert-scf-to-cf,{TO_LLVM},reconcile-unrealized-casts": "func.func",
    "gpu-kernel-outlining,gpu.module(convert-gpu-to-nvvm)": "gpu.",
    "gpu-kernel-outlining,gpu.module(convert-gpu-to-rocdl)": "gpu.",
    "convert-arith-to-spirv,convert-vector-to-spirv,convert-func-to-spirv": "arith.",
    "func.func(tosa-to-linalg-named,tosa-to-linalg)": "tosa.",
}
_BATCH = 500
_error = re.compile(r"(?m)^(?:within split at )?<stdin>:(\d+)(?: offset :\d+)?:\d+: error: (.*)")
_for_tests_only = re.compile(r"transform\.test_").search
# iree-opt lacks these parts of `transform`, and checks IREE's attributes.
_beyond_iree = re.compile(r"transform\.(debug|dlti|pdl_match|tune|with_pdl)|dialect_to_llvm|iree_").search
_prefixes = re.compile(r'(?m)(?:^[ \t]*|= |[!#])"?([a-z_]\w*)\.[A-Za-z]|[!#]([a-z_]\w*)<').findall


class Verdict(NamedTuple):
    """`text` is what the tool printed, and is empty if it has an `error`."""

    text: str
    error: str


def judge(llvm, chunks, *flags):
    if llvm == 23:
        needs_llvm23()
    return [each for at in range(0, len(chunks), _BATCH) for each in _judge(llvm, chunks[at : at + _BATCH], flags)]


def _judge(llvm, chunks, flags):
    """A few inputs crash a release or keep it busy for good. Their batch is tried again in pieces."""
    chunks = [chunk.rstrip("\n") + "\n" for chunk in chunks]
    text, seconds = MARKER.join(chunks), (4 if llvm == 23 else 1) + sum(map(len, chunks)) // 300_000
    program = [sys.executable, str(Path(__file__).with_name("llvm23_opt.py"))] if llvm == 23 else [tool(TOOLS[llvm])]
    done = subprocess.run(
        [*program, "--allow-unregistered-dialect", "--split-input-file", "--mlir-disable-threading", *flags],
        input=text,
        capture_output=True,
        errors="replace",
        check=False,
        env=os.environ | {"LLVM_DISABLE_SYMBOLIZATION": "1", "LLVM_DISABLE_CRASH_REPORT": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds)),
    )
    texts, errors = done.stdout.split(MARKER), done.stderr
    if done.returncode not in (0, 1) or len(texts) != len(chunks):
        if len(chunks) == 1:
            return [Verdict("", "the tool crashed")]
        step = -(-len(chunks) // 4)
        return [each for at in range(0, len(chunks), step) for each in _judge(llvm, chunks[at : at + step], flags)]
    starts = list(accumulate(chunk.count("\n") + 1 for chunk in chunks))
    messages = {bisect_right(starts, int(line)): message for line, message in reversed(_error.findall(errors))}
    return [Verdict(text.strip(), "" if text.strip() else messages.get(at, "?")) for at, text in enumerate(texts)]


@cache
def dialects(llvm):
    return set(re.findall(r"\w+", run(TOOLS[llvm], "--show-dialects", text="")[1].partition(":")[2]))


@cache
def corpus():
    """Debian's tools have LLVM's `test` dialect and conda's do not, so it gets a name that neither knows."""
    chunks = [chunk for text in texts_in("corpus").values() for chunk in re.split(r"(?m)^.*?// -----.*\n", text)]
    chunks = [re.sub(r"\btest(?=\.|<)", "some", re.sub(r"(?m)^[ \t]*//.*\n", "", chunk)) for chunk in chunks]
    usable = (chunk for chunk in chunks if chunk.strip() and len(chunk) < 50_000 and not _for_tests_only(chunk))
    return list(dict.fromkeys(usable))


def kept_texts_of(llvm, every, folder):
    """Printing them takes a minute for each release."""
    path = folder / f"texts-{llvm}-every-{every}.json"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(texts_of(llvm, every)))
    return json.loads(path.read_text())


@cache
def texts_of(llvm, every):
    """Each pipeline gets a third of the chunks that suit it."""
    chunks = corpus()[::every]
    written = [chunk for chunk, verdict in zip(chunks, judge(llvm, chunks), strict=True) if verdict.text]
    printed = [verdict.text for verdict in judge(llvm, written)]
    for index, (pipeline, needed) in enumerate(PIPELINES.items()):
        pipeline = pipeline.replace("MEMREF", "convert-memref-to-llvm" if llvm == 16 else "finalize-memref-to-llvm")
        some = [chunk for chunk in written if needed in chunk][index % 3 :: 3]
        printed += [verdict.text for verdict in judge(llvm, some, f"--pass-pipeline=builtin.module({pipeline})")]
    printed = list(dict.fromkeys(filter(None, printed)))
    generic = judge(llvm, printed, GENERIC)
    # A release cannot read all that it prints.
    both = [text for custom, each in zip(printed, generic, strict=True) if each.text for text in (custom, each.text)]
    return written + [text for text, verdict in zip(both, judge(llvm, both), strict=True) if verdict.text]


class Score(NamedTuple):
    """`silent` and `reported` have the rejected texts, and `alarms` the accepted ones that were reported."""

    total: int
    changed: int
    silent: list[tuple[str, str]]
    reported: list[tuple[str, str]]
    alarms: list[tuple[str, str]]

    @property
    def accepted(self):
        return self.total - len(self.silent) - len(self.reported)


# For each release, its error for the hash of each text that it has judged. Many texts come from several releases.
_errors = defaultdict(dict)


def errors_of(llvm, texts):
    known = _errors[llvm]
    new = [text for text in dict.fromkeys(texts) if hash(text) not in known]
    known |= {hash(text): verdict.error for text, verdict in zip(new, judge(llvm, new), strict=True)}
    return [known[hash(text)] for text in texts]


def score(source, target, texts):
    """`iree-opt` lacks some of upstream's dialects, and has IREE's, so it cannot judge a text with one of those."""
    if target == 24:
        foreign = (dialects(24) ^ dialects(22)) | {"stablehlo"}
        texts = [text for text in texts if foreign.isdisjoint(map("".join, _prefixes(text))) and not _beyond_iree(text)]
    results = [mlirtext.rewrite(text, rules(target, source)) for text in texts]
    found = Score(len(texts), sum(bool(result.applied) for result in results), [], [], [])
    for result, error in zip(results, errors_of(target, [result.text for result in results]), strict=True):
        reports = complaints(result)
        if error:
            (found.reported if reports else found.silent).append((result.text, reports[0] if reports else error))
        elif reports:
            found.alarms.append((result.text, reports[0]))
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("releases", nargs="*", type=int, default=[*INSTALLED, 23], metavar="RELEASE")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth chunk of the corpus")
    parser.add_argument("--show", type=int, default=0, help="list the N commonest messages of each kind")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep each release's texts for the next run")
    arguments = parser.parse_args()
    print("| From | To | Texts | Changed | Accepted | Rejected, reported | Rejected in silence | Accepted, reported |")
    print("|---" * 8 + "|")
    for source, target in combinations(sorted(arguments.releases), 2):
        # The bindings of LLVM 23 serve only as a judge.
        if source == 23:
            continue
        every, folder = arguments.every, arguments.keep
        found = score(source, target, kept_texts_of(source, every, folder) if folder else texts_of(source, every))
        kinds = (found.reported, found.silent, found.alarms)
        cells = [source, target, found.total, found.changed, f"{found.accepted / found.total:.2%}", *map(len, kinds)]
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
        for kind, listed in zip(("reported", "silent", "alarm"), kinds, strict=True):
            for message, count in Counter(message for _, message in listed).most_common(arguments.show):
                print(f"    {kind} {count}: {message}", file=sys.stderr)


if __name__ == "__main__":
    main()
