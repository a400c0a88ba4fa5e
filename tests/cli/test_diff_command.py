import pytest
import references
from command_line import GENERIC, NEW, OLD, UNREADABLE, mlirtext, put

from mlirtext import parse
from mlirtext.diff.structure import differences
from mlirtext.syntax.document import chunk_spans

BRANCH = "func.func @f(%c: i1) {\n  cf.cond_br %c, ^a, ^b\n^a:\n  my.one\n^b:\n  my.two\n}\n"


def differ(left, right):
    documents = parse(left), parse(right)
    assert not any(document.diagnostics for document in documents)
    return any(differences(*documents))


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (OLD, OLD.replace("%a", "%0").replace("%r", "%a")),
        (OLD, "\ufeff// note\n" + OLD.replace(", ", " , // why\n   ").replace("\n", "\r\n")),
        (BRANCH, BRANCH.replace("^a", "^bb1").replace("^b:", "^a:").replace("^b\n", "^a\n")),
        (GENERIC, GENERIC.split("\n", 1)[1].replace("#map", "affine_map<(d0,d1)->(d0,d1)>")),
        ("!t = i32\n#a = [!t]\na.b {k = #a}", "a.b {k = [i32]}"),
        ('a.b loc(#l)\n#f = loc("f")\n#l = loc(callsite(#f at #f))', 'a.b loc(callsite("f" at "f"))'),
        ("// expected-error {{a}}\na.b <(]>", "a.b  <(]> // expected-error {{b}}"),
        ('#f = #d.file<"a">\na.b {k = #d.unit<file = #f>}', 'a.b {k = #d.unit<file = <"a">>}'),
        ("!p = !d.pointer<1>\na.b : !p", "a.b : <1>"),
        ('%x, %y = a.a\na.b {"p" = %x, "q" = %y}', '%x, %y = a.a\na.b {"q" = %y, "p" = %x}'),
        ("a.b {x = 1, y = {p, q}}", 'a.b {y = {q, p}, "x" = 1}'),
        ("%r:2 = a.b\na.c %r#1, %r", "%x, %y = a.b\na.c %y, %x"),
        ("func.func private @f(%a: i32)", "func.func private @f(%b: i32)"),
    ],
)
def test_what_does_not_count(left, right):
    assert left != right and not differ(left, right)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (OLD, OLD.replace("%a, %b :", "%b, %a :")),
        (OLD, OLD.replace("%a, %b :", "%a, %a :")),
        (OLD, OLD.replace("@f", "@g")),
        (OLD, OLD.replace("  return\n", "")),
        (OLD, ""),
        (BRANCH, BRANCH.replace("^a, ^b", "^b, ^a")),
        (GENERIC, GENERIC.replace("-> (d0, d1)", "-> (d1, d0)")),
        ('a.b {k = "x  %y"}', 'a.b {k = "x %y"}'),
        ('a.b {k = "%x"}', 'a.b {k = "%y"}'),
        ('a.b loc(#l)\n#l = loc("f")', 'a.b loc("g")'),
        ("// expected-error {{a}}\na.b <(]>", "// expected-error {{a}}\na.c <(]>"),
        ("a.b {k = #d.unit<file = #d.one<1>>}", "a.b {k = #d.unit<file = #d.two<1>>}"),
        ("a.b {k = #d.unit<file = #d.one<1>>}", "a.b {k = #d.unit<file = <2>>}"),
        ('a.b {k = "#d.one <1>"}', 'a.b {k = "<1>"}'),
        ('%x, %y = a.a\na.b {"p" = %x, "q" = %y}', '%x, %y = a.a\na.b {"q" = %x, "p" = %y}'),
        ("a.f {\n^x:\na.b {p = ^x, q = ^y}\n^y:\n}", "a.f {\n^x:\na.b {q = ^x, p = ^y}\n^y:\n}"),
        ('a.b <@mesh, [{"x", "y"}]>', 'a.b <@mesh, [{"y", "x"}]>'),
        ("a.b {k = #d.axes<on = {x, y}>}", "a.b {k = #d.axes<on = {y, x}>}"),
        ("a.b {k = [1, 2]}", "a.b {k = [2, 1]}"),
        ("%r:2 = a.b\na.c %r#1", "%r:2 = a.b\na.c %r#0"),
        ("a.b {\n  a.c %x\n}\na.d", "a.b {\n  a.c %x\n  a.d\n}"),
        ("a.b\n// -----\na.c", "a.b\na.c"),
        ('a.b\n{-# r: {k: "0x01"} #-}', 'a.b\n{-# r: {k: "0x02"} #-}'),
    ],
)
def test_real_differences(left, right):
    assert differ(left, right) and differ(right, left)


def test_what_mlir_opt_prints_is_the_same_under_other_names_and_without_aliases():
    texts = references.texts_in("corpus/llvm").values()
    chunks = [text[start:end] for text in texts for start, end in chunk_spans(text)][::6]
    plain = references.print_each("mlir-opt-22", chunks)
    renamed = references.print_each("mlir-opt-22", chunks, "--mlir-print-unique-ssa-ids")
    inlined = references.print_each("mlir-opt-22", chunks, "--mlir-print-local-scope")
    pairs = [(left, right) for (_, left), (_, right) in zip(plain, renamed, strict=True)]
    # In a local scope, resources are not printed, and the LLVM dialect writes a nested attribute without its name.
    pairs += [(a, b) for (_, a), (_, b) in zip(plain, inlined, strict=True) if "{-#" not in a and "= #llvm." not in a]
    pairs = [(left, right) for left, right in pairs if left and right and left != right]
    assert len(pairs) > 100
    assert [pair for pair in pairs if differ(*pair)] == []


def test_a_changed_operand_is_found_in_real_text():
    found = []
    for text in list(references.texts_in("corpus/llvm").values())[::5]:
        for op in parse(text).walk():
            uses = [] if op.regions else op.operands
            if len(uses) > 1 and uses[0].value and uses[1].value and uses[0].value is not uses[1].value:
                changed = text[: uses[0].offset] + uses[1].name + text[uses[0].offset + len(uses[0].name) :]
                found.append(differ(text, changed) and not differ(text, "\n" + text))
                break
    assert len(found) > 40 and all(found)


def test_the_command_shows_the_first_differences():
    put({"a.mlir": OLD * 3, "b.mlir": "// new\n" + NEW * 3, "bad.mlir": UNREADABLE})
    assert mlirtext("diff", "a.mlir", "-", text=OLD.replace("%r", "%0") * 3) == (0, "", "")
    assert mlirtext("diff", "a.mlir", "b.mlir", "-n1") == (
        1,
        "--- a.mlir\n+++ b.mlir\n@@ -2 +3 @@\n-  %r = my.old %a, %b : i32\n+  %r = my.new %b, %a : i32\n... and more\n",
        "",
    )
    for other in ("bad.mlir", "absent.mlir"):
        done = mlirtext("diff", "a.mlir", other)
        assert done.status == 2 and done.errors.startswith(other)
