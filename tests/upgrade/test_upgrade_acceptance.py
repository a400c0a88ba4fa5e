"""Newer releases accept what the upgrade writes, and what they accepted already is left alone."""

import re

import pytest
from measuring import score, texts_of
from references import texts_in
from upgrading import complaints, corpus_chunks, printed, rules, upgraded

import mlirtext


@pytest.mark.parametrize("llvm", [22, 24])
def test_outdated_chunks_are_accepted(llvm):
    old = list(texts_in("outdated").values())
    assert len(old) == 62
    assert not any(printed(llvm, old))
    new = [mlirtext.rewrite(text, rules(llvm)).text for text in old]
    assert [text for text, output in zip(new, printed(llvm, new), strict=True) if not output] == []
    assert [mlirtext.rewrite(text, rules(llvm)).text for text in new] == new


# A share of the corpus, so that this takes a few minutes. `measuring.py` takes all of it.
EVERY = 7


@pytest.mark.parametrize(("source", "target"), [(16, 19), (16, 22), (19, 22), (22, 23), (22, 24)])
def test_what_one_release_prints_is_accepted_by_a_later(source, target):
    found = score(source, target, texts_of(source, EVERY))
    assert found.total > 2500
    # LLVM 23 respelt little.
    assert found.changed > found.total / (200 if target == 23 else 20)
    assert found.accepted / found.total >= 0.99
    assert len(found.silent) <= found.total / 1000, [error for _, error in found.silent]


@pytest.mark.parametrize("llvm", [16, 19, 22])
def test_what_a_release_prints_is_current_for_it(llvm):
    results = {text: mlirtext.rewrite(text, rules(llvm, llvm)) for text in texts_of(llvm, EVERY)[::2]}
    # A release prints back what it does not know: a generic op of the llvm dialect, or an attribute that acc has lost.
    is_unknown = re.compile(r"has no `llvm\..*it is newer|`acc\..*has no attribute").search
    assert [each for result in results.values() for each in complaints(result) if not is_unknown(each)] == []
    assert [text for text, result in results.items() if result.text != text] == []


def test_what_llvm_22_accepts_of_the_corpus_needs_no_from():
    """Only the convolutions whose shapes are all dynamic, and generic ops whose operands releases order differently."""
    chunks = corpus_chunks()
    current = [chunk for chunk, output in zip(chunks, printed(22, chunks), strict=True) if output]
    results = [mlirtext.rewrite(chunk, rules(22)) for chunk in current]
    assert [result.text for result in results] == current
    assert [message for result in results for message in complaints(result) if "--set from" not in message] == []


def test_what_llvm_24_accepts_of_the_corpus_stays():
    chunks = corpus_chunks()
    current = [chunk for chunk, output in zip(chunks, printed(24, chunks), strict=True) if output]
    assert len(current) > 3500
    assert [chunk for chunk in current if upgraded(chunk, 24, 24) != chunk] == []
