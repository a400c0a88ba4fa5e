"""Real files stay valid, keep their comments, and are unchanged by a second run."""

import re
from collections import Counter
from functools import cache

import pytest
from references import print_each, texts_in
from test_collapse_execution import LOWERING

import mlirtext
from mlirtext.rules.loading import load_rules
from mlirtext.syntax.document import chunk_spans

TOOLS = ["mlir-opt-22", "iree-opt"]
MODULES = ("module", "builtin.module")
BUFFERIZATIONS = {"identity": LOWERING[0], "strided": "--one-shot-bufferize=bufferize-function-boundaries"}


def comments(text):
    return Counter(found.rstrip() for found in re.findall(r'"(?:[^"\\\n]|\\.)*"|(//.*)', text) if found)


def changed(chunks):
    """Each chunk that the rules change, and what it becomes."""
    rules, pairs = load_rules("collapse"), []
    for chunk in chunks:
        result = mlirtext.rewrite(chunk, rules)
        assert not result.failed, f"{result.diagnostics}\n{chunk}"
        if result.text != chunk:
            assert mlirtext.rewrite(result.text, rules).text == result.text
            pairs.append((chunk, result.text))
    return pairs


@cache
def candidates():
    texts = [text for text in texts_in("corpus").values() if "linalg." in text]
    chunks = [text[start:end] for text in texts for start, end in chunk_spans(text)]
    return [chunk for chunk in chunks if "linalg." in chunk]


@cache
def changed_in_corpus():
    return changed(candidates())


def count_still_valid(name, pairs, *flags):
    before, after = (print_each(name, chunks, *flags) for chunks in zip(*pairs, strict=True))
    broken = [new for (_, new), (_, was), (_, now) in zip(pairs, before, after, strict=True) if was and not now]
    assert not broken, f"{name} now rejects {len(broken)} chunks, such as:\n{broken[0]}"
    return sum(bool(printed) for _, printed in before)


def test_no_file_fails_and_those_without_linalg_stay():
    rules = load_rules("collapse")
    for path, text in texts_in("corpus").items():
        result = mlirtext.rewrite(text, rules)
        assert not result.failed, f"{path}: {result.diagnostics}"
        assert result.text == text or "linalg." in text or "flow.dispatch.region" in text, path


def test_comments_stay():
    assert len(changed_in_corpus()) > 300
    for before, after in changed_in_corpus():
        assert comments(after) == comments(before)


@pytest.mark.parametrize("name", TOOLS)
def test_valid_chunks_stay_valid(name):
    assert count_still_valid(name, changed_in_corpus()) > 100


def progress(printed):
    """0 if the lowering failed, 1 if it left ops of other dialects, and 2 if it reached LLVM's."""
    return bool(printed.strip()) and 1 + all(
        op.name.startswith(("llvm.", *MODULES)) for op in mlirtext.parse(printed).walk()
    )


@pytest.mark.parametrize("bufferization", BUFFERIZATIONS.values(), ids=BUFFERIZATIONS)
def test_what_lowered_to_llvm_still_does(bufferization):
    pairs = changed_in_corpus()
    before, after = (
        [progress(printed) for _, printed in print_each("mlir-opt-22", chunks, bufferization, *LOWERING[1:])]
        for chunks in zip(*pairs, strict=True)
    )
    broken = [new for (_, new), was, now in zip(pairs, before, after, strict=True) if now < was]
    assert not broken, f"{len(broken)} chunks no longer lower, such as:\n{broken[0]}"
    assert before.count(2) > 100


@pytest.mark.parametrize("flags", [[], ["--mlir-print-debuginfo"]], ids=["plain", "debuginfo"])
def test_the_generic_print_stays_valid(flags):
    printed = [text for _, text in print_each("mlir-opt-22", candidates(), "--mlir-print-op-generic", *flags) if text]
    pairs = changed(printed)
    assert count_still_valid("mlir-opt-22", pairs) > 100
