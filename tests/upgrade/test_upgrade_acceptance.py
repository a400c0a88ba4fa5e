"""Newer releases accept what the upgrade writes, and what they accepted already is left alone."""

import re

import pytest
from references import texts_in
from upgrading import GENERIC, complaints, corpus_as_printed, corpus_chunks, printed, rules, upgraded

import mlirtext


@pytest.mark.parametrize("llvm", [22, 24])
def test_outdated_chunks_are_accepted(llvm):
    old = list(texts_in("outdated").values())
    assert len(old) == 62
    assert not any(printed(llvm, old))
    new = [mlirtext.rewrite(text, rules(llvm)).text for text in old]
    assert [text for text, output in zip(new, printed(llvm, new), strict=True) if not output] == []
    assert [mlirtext.rewrite(text, rules(llvm)).text for text in new] == new


@pytest.mark.parametrize(
    ("source", "flags", "target"),
    [(16, (), 19), (16, (), 22), (19, (), 22), (22, (), 24), (16, (GENERIC,), 22), (19, (GENERIC,), 22)],
    ids=["16-19", "16-22", "19-22", "22-24", "generic-16-22", "generic-19-22"],
)
def test_what_one_release_prints_is_accepted_by_a_later(source, flags, target):
    old = corpus_as_printed(source, *flags)
    assert len(old) > 2500
    new = [mlirtext.rewrite(text, rules(target, source)).text for text in old]
    changed = [text for before, text in zip(old, new, strict=True) if text != before]
    assert [mlirtext.rewrite(text, rules(target, source)).text for text in changed] == changed
    accepted = sum(map(bool, printed(target, new)))
    print(f"{accepted} of {len(old)} accepted, {len(changed)} changed")
    assert accepted / len(old) >= 0.995


PASSES = ["--func-bufferize", "--linalg-fold-unit-extent-dims", "--convert-vector-to-scf"]


@pytest.mark.parametrize("source", [16, 19])
def test_what_old_passes_write_is_accepted(source, monkeypatch):
    """The corpus has little that an old release reads and LLVM 22 does not, but that release's passes write it."""
    # A few inputs crash these passes, and naming the frames takes seconds.
    monkeypatch.setenv("LLVM_DISABLE_SYMBOLIZATION", "1")
    inputs = [text for text in corpus_as_printed(source) if re.search(r"linalg\.|vector\.|tensor\.", text)]
    outputs = sorted({text for each in PASSES for text in printed(source, inputs[::2], each) if text})
    old = [text for text, output in zip(outputs, printed(22, outputs), strict=True) if not output]
    assert len(old) > 300
    results = [mlirtext.rewrite(text, rules(22)) for text in old]
    accepted = sum(map(bool, printed(22, [result.text for result in results])))
    print(f"{accepted} of {len(old)} accepted, {sum(bool(complaints(result)) for result in results)} reported")
    assert accepted / len(old) >= 0.99


def without_prose(text):
    return re.sub(r"(?m)^[ \t]*//[^:\n]*$", "", text)


def test_the_corpus_is_current_for_llvm_22():
    """It is newer than that release. Only prose that still has a retired name may change."""
    asked = []
    for path, text in texts_in("corpus").items():
        result = mlirtext.rewrite(text, rules(22))
        if complaints(result):
            asked += [each.source_line for each in result.diagnostics]
            result = mlirtext.rewrite(text, rules(22, 22))
        assert not complaints(result), path
        assert result.text == text or without_prose(result.text) == without_prose(text), path
    # Only the convolutions whose shapes are all dynamic need `from`.
    assert ["conv_2d_ngchw_fgchw" in line for line in asked] == [True, True]


def test_what_llvm_24_accepts_of_the_corpus_stays():
    chunks = corpus_chunks()
    current = [chunk for chunk, output in zip(chunks, printed(24, chunks), strict=True) if output]
    assert len(current) > 3500
    assert [chunk for chunk in current if upgraded(chunk, 24, 24) != chunk] == []
