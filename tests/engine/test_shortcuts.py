"""What only saves work changes no byte: real files give the same with every shortcut off."""

import lzma

import pytest
from references import shared, texts_in

import mlirtext
from mlirtext.dialects.results import known_result_types
from mlirtext.engine.driver import job
from mlirtext.engine.ir import forms, reader, types
from mlirtext.engine.ir.module import Module
from mlirtext.rules.one_line import rename_rule
from mlirtext.syntax.document import chunk_spans
from mlirtext.syntax.skeleton import read_chunk


def form_from_scratch(op, own, parts, is_defined):
    pieces, names, _ = forms._split(own, parts)
    return forms._form_by_roles(op, pieces, names, is_defined)


def assert_same_without_shortcuts(texts, rules, monkeypatch):
    quick = [mlirtext.rewrite(text, rules) for text in texts]
    assert any(result.applied for result in quick)
    monkeypatch.setattr(reader, "plain_forms", {})
    monkeypatch.setattr(reader, "form_of_op", form_from_scratch)
    shortcuts = set(job.SHORTCUTS)
    job.SHORTCUTS.clear()
    try:
        for text, result in zip(texts, quick, strict=True):
            slow = mlirtext.rewrite(text, rules)
            # Without the prefilter, chunks that no rule is for are read too, and their faults are reported.
            assert (slow.text, slow.applied) == (result.text, result.applied)
            assert not {each[:4] for each in result.diagnostics} - {each[:4] for each in slow.diagnostics}
    finally:
        job.SHORTCUTS.update(shortcuts)


@pytest.mark.parametrize("name", ["llama.mlir.xz", "bert.mlir.xz", "llama-small-regions.mlir"])
def test_a_model(name, monkeypatch):
    data = shared(f"models/{name}").read_bytes()
    text = (lzma.decompress(data) if name.endswith(".xz") else data).decode()
    assert_same_without_shortcuts([text], mlirtext.load_rules("collapse"), monkeypatch)


@pytest.mark.parametrize(
    ("name", "options"),
    [("collapse", {}), ("layout", {}), ("shuffle", {"target": "spirv"}), ("upgrade", {"llvm": "24"})],
    ids=["collapse", "layout", "shuffle", "upgrade"],
)
def test_the_corpus(name, options, monkeypatch):
    texts = [text for folder in ("corpus", "layout", "shuffle", "outdated") for text in texts_in(folder).values()]
    assert_same_without_shortcuts(texts, mlirtext.load_rules(name, options), monkeypatch)


def test_renames_over_the_corpus(monkeypatch):
    """The second makes a name that the third renames."""
    renames = [("linalg.pack", "tensor.pack"), ("vector.print", "a.print"), ("a.print", "b.print")]
    texts = [text for text in texts_in("corpus").values() if any(old in text for old, _ in renames)]
    texts.append("a.b {\n  linalg.pack %a // mlirtext: skip\n  linalg.pack %b : !n.route<a // b>\n}\n")
    assert_same_without_shortcuts(texts, mlirtext.load_rules([rename_rule(*each) for each in renames]), monkeypatch)


def test_ops_that_share_the_places_of_their_types_have_their_own_types():
    count = 0
    for text in list(texts_in("corpus").values())[::3]:
        for start, end in chunk_spans(text):
            code = read_chunk(text[start:end], 0, end - start).code
            module = Module(read_chunk(code, 0, len(code)))
            for op in reader.walk([module.body]):
                if op.form.is_op and op.results and "%" not in "".join(op.form.pieces) and "//" not in op.form.template:
                    assert [types.known_type(module, each) for each in op.results] == known_result_types(op.home)
                    count += 1
    assert count > 10_000
