"""Both sets on real files."""

import re

from references import print_each, texts_in

import mlirtext
from mlirtext import rules


def test_verifiers_alone_raise_no_alarm():
    verifiers = mlirtext.load_rules(f"{rules.__path__[0]}/shuffle/verifiers.rules")
    texts = [text for folder in ("corpus", "shuffle") for text in texts_in(folder).values()]
    relevant = [text for text in texts if re.search(r"gpu\.rotate|RotateKHR|shuffle_tensor", text)]
    assert len(relevant) > 5
    assert [each for text in relevant for each in mlirtext.rewrite(text, verifiers).diagnostics] == []


def test_what_was_valid_stays_valid():
    both = mlirtext.load_rules(["fuse-forall", "shuffle"])
    chunks = [chunk for text in texts_in("corpus").values() for chunk in re.split(r"(?m)^// -----$", text)]
    relevant = [chunk for chunk in chunks if re.search(r"scf\.forall|gpu\.(shuffle|rotate|barrier_region)", chunk)]
    results = {chunk: mlirtext.rewrite(chunk, both) for chunk in relevant}
    assert not [result.diagnostics for result in results.values() if result.failed]
    changed = {chunk: result for chunk, result in results.items() if result.text != chunk}
    before = print_each("iree-opt", list(changed))
    valid = [result for result, (_, printed) in zip(changed.values(), before, strict=True) if printed.strip()]
    assert {"fuse-forall", "barrier-region-to-barriers"} <= {name for result in valid for name in result.applied}
    for result, (_, printed) in zip(valid, print_each("iree-opt", [each.text for each in valid]), strict=True):
        assert printed.strip(), result.text
        assert mlirtext.rewrite(result.text, both).text == result.text
