"""Whatever shares a line with an op is no part of it, or erasing the op would take that too."""

import pytest

from mlirtext import parse


@pytest.mark.parametrize(
    "pieces",
    [
        ["cf.br ^a", "^a:", "a.b %x : i1"],
        ["%n = affine.apply #m()[%x]", "scf.parallel (%i) = (%x) to (%n) step (%x) { scf.reduce }"],
        ["cf.cond_br %c, ^a(%x : i1), ^a(%c : i1)", '^a(%y: i1 loc("y")):', "return"],
        ["a.invoke to ^a unwind ^a: () -> ()", "^a:", "%r = a.b"],
        ["%r = a.b %x : i1", '%s = "dotless"(%r) : (i1) -> i1', '"use"(%s) : (i1) -> ()'],
        ['%r:2 = torch.operator "aten.max"(%x) : (i1) -> (i1, i1)', "return"],
        ['%r:2 = emitc.call_opaque "f"(%x) : (i1) -> (i1, i1)', "return"],
    ],
)
def test_ops_and_labels_on_one_line(pieces):
    text = f"func.func @f() {{ {' '.join(pieces)} }}"
    document = parse(text)
    assert not document.diagnostics
    region = next(iter(document.walk())).regions[0]
    spans = sorted([*region.labels, *((op.start, op.end) for op in region.ops)])
    assert [text[start:end] for start, end in spans] == pieces
