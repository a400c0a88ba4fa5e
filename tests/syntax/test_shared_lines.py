"""Whatever shares a line with an op is no part of it, or erasing the op would take that too."""

import pytest
from rewriting import reasons, rewritten, rule, simple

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


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("scf.if %c { gpu.barrier }", ["scf.if", "gpu.barrier"]),
        ("scf.if %c {gpu.barrier} else {a.b} {a.unit}", ["scf.if", "gpu.barrier", "a.b"]),
        ("my.if %c { a.b } else { a.c }", ["my.if", "a.b", "a.c"]),
        ("affine.for %i = 0 to 4 { a.b } { a.unit }", ["affine.for", "a.b"]),
        ("func.func private @f() attributes{a.unit}", ["func.func"]),
        ("module attributes { a.unit } { a.b }", ["module", "a.b"]),
        ("my.op %c { a.unit }", ["my.op"]),
    ],
)
def test_a_lone_name_in_braces_is_an_op_where_a_region_is_due(text, names):
    assert [op.name for op in parse(text).walk()] == names


@pytest.mark.parametrize("second", ["nvvm.barrier0", '"test.op"() : () -> ()'])
def test_what_may_be_a_second_op_is_not_erased_with_the_first(second):
    erase = rule("erase", match="my.barrier $_...")
    assert "may be another op on the same line" in reasons(erase, f"my.barrier {second}\n")
    assert rewritten(rule("erase", match="gpu.barrier $_..."), f"gpu.barrier {second}\n") == f"{second}\n"


def test_a_dead_producer_does_not_take_a_second_op_along():
    fold = rule("rewrite { a.new }", match="%i = $_ $_...\n a.old %i")
    assert rewritten(fold, "%i = gpu.lane_id a.keep\na.old %i\n") == "a.keep\na.new\n"
    assert rewritten("pure my.id\n" + fold, "%i = my.id a.keep\na.old %i\n") == "%i = my.id a.keep\na.new\n"


@pytest.mark.parametrize(
    ("pattern", "template", "text", "expected"),
    [
        ("a.old b.word", "a.new", "a.old b.word", "a.new"),
        ("a.old $rest...", "a.new $rest...", "a.old b.word", "a.new b.word"),
        ("torch.operator $_...", "a.new", 'torch.operator "aten.max"() : () -> ()', "a.new"),
    ],
)
def test_a_word_that_is_named_or_kept_is_no_obstacle(pattern, template, text, expected):
    assert rewritten(simple(pattern, template), text) == expected
