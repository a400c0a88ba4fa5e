"""Migrations from two versions of a dialect's declarations."""

import pytest
from learning import check
from references import run

import mlirtext
from mlirtext.dialects.reading import read_statements
from mlirtext.dialects.table import Table
from mlirtext.learn.formats.versions import learn_changes
from mlirtext.rules.loading import RuleText

COMMON = """
enum my.Mode { cases fast = 0, slow = 3; storage i32 }
attribute #my.mode { parameters value: my.Mode; syntax "`<` $value `>`" }
"""


def changes(old, new):
    return learn_changes(*(Table([each for each, _ in read_statements(COMMON + text)]) for text in (old, new)))


def op(parts, syntax, name="my.a"):
    quoted = syntax.replace("'", "`")
    return f"op {name} {{ {parts}" + f'; syntax "{quoted}"' * bool(syntax) + " }\n"


def respelt(parts, old, new):
    return op(parts, old), op(parts, new)


CHANGES = {
    "keyword": (
        *respelt("operands a, b", "$a ',' $b attr-dict ':' type($a)", "$a 'into' $b attr-dict ':' type($a)"),
        "my.a %x, %y {k} : i32 => my.a %x into %y {k} : i32\nmy.a %x into %y : i32",
    ),
    "optional groups stay optional": (
        *respelt(
            "operands a, mask?, rest...; attributes fast?: unit",
            "$a ('fast' $fast^)? (',' $mask^)? '[' $rest ']' attr-dict ':' type($a)",
            "$a ('fast' $fast^)? '(' $rest ')' ('if' $mask^)? attr-dict ':' type($a)",
        ),
        "my.a %x fast, %m[%i, %j] : i1 => my.a %x fast (%i, %j) if %m : i1\nmy.a %x[] : i1 => my.a %x() : i1",
    ),
    "attributes leave the dictionary": (
        *respelt(
            "operands a; attributes at: array<i64>, count?: i32, mode: #my.mode",
            "$a attr-dict ':' type($a)",
            "$mode $a 'at' $at ('count' '=' $count^)? attr-dict ':' type($a)",
        ),
        """my.a %x {at = array<i64: 1, 2>, mode = #my.mode<slow>, k} : i1 => my.a <slow> %x at [1, 2] {k} : i1
        my.a %x {at = array<i64>, count = 0 : i32, mode = #my.mode<fast>} : i => my.a <fast> %x at [] count = 0 : i""",
    ),
    "attributes enter the dictionary": (
        *respelt(
            "operands a; attributes at: array<i64>, count?: i32",
            "$a 'at' $at ('count' $count^)? attr-dict ':' type($a)",
            "$a attr-dict ':' type($a)",
        ),
        """my.a %x at [1] count 2 {k} : i1 => my.a %x {at = array<i64: 1>, count = 2 : i32, k} : i1
        my.a %x at [] : i1 => my.a %x {at = array<i64>} : i1""",
    ),
    "only an optional attribute moves": (
        *respelt("operands a; attributes n?: i64", "$a attr-dict", "$a ('n' $n^)? attr-dict"),
        "my.a %x {n = 4} => my.a %x n 4\nmy.a %x {n = 4 : i64, k} => my.a %x n 4 {k}\nmy.a %x {k}",
    ),
    "a flag leaves": (
        *respelt("operands a; attributes fast?: unit", "$a attr-dict", "$a ('quick' $fast^)? attr-dict"),
        "my.a %x {fast, k} => my.a %x quick {k}\nmy.a %x {k}",
    ),
    "a flag enters": (
        *respelt("operands a; attributes fast?: unit", "$a ('quick' $fast^)? attr-dict", "$a attr-dict"),
        "my.a %x quick {k} => my.a %x {fast, k}\nmy.a %x {k}",
    ),
    "an enum's number becomes its word": (
        *respelt("operands a; attributes mode: my.Mode", "$a attr-dict", "$mode $a attr-dict"),
        "my.a %x {mode = 3 : i32} => my.a slow %x",
    ),
    "an enum's word becomes its number": (
        *respelt("operands a; attributes mode: my.Mode", "$mode $a attr-dict", "$a attr-dict"),
        "my.a slow %x => my.a %x {mode = 3 : i32}",
    ),
    "a default is written out": (
        *respelt("operands a; attributes n: i64 = 1", "$a attr-dict", "$a 'by' $n attr-dict"),
        "my.a %x => my.a %x by 1\nmy.a %x {n = 2} => my.a %x by 2",
    ),
    "types that follow from another": (
        *respelt(
            "operands a, b, i: index; results r; type a = b; type r = element(a)",
            "$a ',' $b ',' $i attr-dict ':' type($a)",
            "operands attr-dict ':' functional-type(operands, results)",
        ),
        "my.a %x, %y, %i : tensor<4xf32> => my.a %x, %y, %i : (tensor<4xf32>, tensor<4xf32>, index) -> f32",
    ),
    "the tensor type of a memref": (
        op("operands m; results r; type r = tensor_like(m)", "$m attr-dict ':' type($m)"),
        op("operands m; results r", "$m attr-dict ':' type($m) 'to' type($r)"),
        "my.a %m : memref<4x?xi8, 3> => my.a %m : memref<4x?xi8, 3> to tensor<4x?xi8>",
    ),
    "a type that the text does not give": (
        *respelt("operands a; results r", "$a attr-dict ':' type($a)", "$a attr-dict ':' type($a) 'to' type($r)"),
        "my.a %x : i1 => reported\nmy.a %x : i1 to i8",
    ),
    "types that are dropped": (
        *respelt(
            "operands a; results r; type a = r",
            "$a attr-dict ':' functional-type($a, $r)",
            "$a attr-dict ':' type($r)",
        ),
        "my.a %x : (i1) -> i1 => my.a %x : i1",
    ),
    "operands that swap places": (
        *respelt("operands a, b", "$a ',' $b attr-dict", "$b ',' $a attr-dict"),
        "my.a %x, %y => reported",
    ),
    "a new operand": (
        op("operands a", "$a attr-dict"),
        op("operands a, b", "$a ',' $b attr-dict"),
        "my.a %x => reported\nmy.a %x, %y",
    ),
    "a lost operand": (
        op("operands a, b?", "$a (',' $b^)? attr-dict"),
        op("operands a", "$a attr-dict"),
        "my.a %x, %y => reported\nmy.a %x",
    ),
    "C++ that stays": (
        *respelt("operands a, b", "custom<A>($a) 'to' $b attr-dict", "custom<A>($a) 'into' $b attr-dict"),
        "my.a <%x, 1> to %y => my.a <%x, 1> into %y",
    ),
    "C++ that changes": (
        *respelt("operands a", "custom<A>($a) attr-dict", "custom<B>($a) attr-dict"),
        "my.a <%x> => reported",
    ),
    "a parser in C++": (*respelt("operands a", "$a attr-dict", ""), "my.a %x => reported"),
    "a clause of an oilist": (
        *respelt(
            "operands a?, b?",
            "oilist('if' '(' $a ')' | 'with' '(' $b ')') attr-dict",
            "oilist('with' '(' $b ')' | 'when' '(' $a ')') attr-dict",
        ),
        "my.a with(%y) if(%x) => my.a with(%y) when(%x)\nother.b if(%x)",
    ),
    "a key with a new name": (
        op("operands a; attributes axis: i64", "$a attr-dict"),
        op("operands a; attributes dim: i64", "$a attr-dict"),
        """my.a %x {axis = 1} => my.a %x {dim = 1}
        "my.a"(%x) <{axis = 1}> : (i1) -> () => "my.a"(%x) <{dim = 1}> : (i1) -> ()
        other.b {axis = 1}""",
    ),
    "a key that is gone": (
        op("operands a; attributes axis?: i64", "$a attr-dict"),
        op("operands a", "$a attr-dict"),
        "my.a %x {axis = 1} => reported\nmy.a %x {k}",
    ),
    "a list becomes an array": (
        op("attributes at: list", "attr-dict"),
        op("attributes at: array<i32>", "attr-dict"),
        "my.a {at = [1, 2]} => my.a {at = array<i32: 1, 2>}\nmy.a {at = []} => my.a {at = array<i32>}",
    ),
    "an op with a new name and syntax": (
        op("operands a, b", "$a ',' $b attr-dict", "my.copy"),
        op("operands a, b", "$a 'to' $b attr-dict", "my.copy_all"),
        "my.copy %x, %y => my.copy_all %x to %y",
    ),
    "an op with two possible successors": (
        op("operands a, b", "$a ',' $b attr-dict", "my.maxf"),
        "".join(op("operands a, b", "$a ',' $b attr-dict", name) for name in ("my.maximumf", "my.maxnumf")),
        "my.maxf %x, %y => reported",
    ),
    "a dialect with a new name": (
        op("operands a", "$a attr-dict", "old.a") + op("operands b", "$b attr-dict", "old.b"),
        op("operands a", "$a attr-dict", "new.a") + op("operands b", "$b attr-dict", "new.b"),
        "old.a %x => new.a %x\nold.b %x => new.b %x",
    ),
    "a type": (
        'type !my.t { parameters n: i64, e: type; syntax "`<` $n `,` $e `>`" }',
        'type !my.t { parameters n: i64, e: type; syntax "`<` $e `,` `size` `=` $n `>`" }',
        "my.use : !my.t<4, f32> => my.use : !my.t<f32, size = 4>",
    ),
    "a case that is gone": (
        "enum my.K { cases a = 0, b = 1; storage i64 }\n" + op("attributes k: my.K", "$k attr-dict"),
        "enum my.K { cases a = 0, c = 1; storage i64 }\n" + op("attributes k: my.K", "$k attr-dict"),
        "my.a b => reported\nmy.a a",
    ),
}


@pytest.mark.parametrize(("old", "new", "cases"), CHANGES.values(), ids=CHANGES)
def test_change(old, new, cases):
    check(changes(old, new).rules, cases)


@pytest.mark.parametrize(
    "new",
    [
        op("operands x, y", "$x ',' $y attr-dict"),
        op("operands a, b", "operands ' ' attr-dict"),
        op("operands a, b, c?; attributes fast?: unit", "$a ',' $b ('fast' $fast^)? (',' $c^)? attr-dict"),
    ],
)
def test_old_text_that_is_still_right_needs_no_rule(new):
    assert changes(op("operands a, b", "$a ',' $b attr-dict"), new).rules == ""


def test_what_was_learnt_of_an_upstream_op_is_accepted_by_the_new_release():
    old = op("operands args...; attributes format: string", "$format attr-dict ($args^ ':' type($args))?", "gpu.printf")
    new = old.replace("($args^", "(`,` $args^")
    text = 'func.func @f(%a: i32, %b: f32) {\n  gpu.printf "%d %f" %a, %b : i32, f32\n  gpu.printf "x"\n  return\n}\n'
    migrated = mlirtext.rewrite(text, RuleText("learnt.rules", changes(old, new).rules)).text
    statuses = [run(f"mlir-opt-{n}", text=each)[0] == 0 for each in (text, migrated) for n in (19, 22)]
    assert statuses == [True, False, False, True], migrated
