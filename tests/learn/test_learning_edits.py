"""Each kind of edit is learnt from a few ops, and then tried on others."""

import pytest
from learning import applied, check, lesson_from

EDITS = {
    "rename": (
        "%r = my.a %x : i32 => %r = my.b %x : i32",
        """%s = my.a %y, %z {k} : f32 => %s = my.b %y, %z {k} : f32
        "my.a"() : () -> () => "my.b"() : () -> ()
        my.aa %x""",
    ),
    "prefix": (
        """my.use : !my.new_a<1> => my.use : !my.a<1>
        my.use {k = #my.new_b<1>} => my.use {k = #my.b<1>}""",
        "my.use : !my.new_c => my.use : !my.c",
    ),
    "dialect": (
        """my.a => our.a
        my.b %x => our.b %x
        my.c %x : i1 => our.c %x : i1""",
        "my.d : !my.t => our.d : !our.t",
    ),
    "two ops are not a dialect": ("my.a => our.a\nmy.b => our.b", "my.c"),
    "ops that move into a dialect that is there": (
        "my.a => our.a\nmy.b => our.b\nmy.c => our.c\nour.old",
        "my.b => our.b\nmy.d",
    ),
    "a name and its syntax": (
        "%r = my.a [%x] : i32 => %r = my.b(%x) : i32",
        """%r = my.a [%y, %z] : f32 => %r = my.b(%y, %z) : f32
        %r = my.a [4] : f32 => reported
        %r = my.a %y : f32 => reported""",
    ),
    "keyword added": (
        "my.copy %a, %b : i32 => my.copy %a into %b : i32",
        """my.copy %c, %d {k = 1} : f32 to i8 => my.copy %c into %d {k = 1} : f32 to i8
        my.copy %a, %b, %c : i32 => reported""",
    ),
    "piece dropped": (
        "%r = my.li 5 : () -> !my.reg => %r = my.li 5 : !my.reg",
        "%r = my.li -7 : () -> !my.reg<a0> => %r = my.li -7 : !my.reg<a0>",
    ),
    "a dropped default is not any number": (
        "my.a %x stride 1 : i32 => my.a %x : i32",
        "my.a %y stride 1 : f32 => my.a %y : f32\nmy.a %y stride 2 : f32 => reported",
    ),
    "types that were equal": (
        "%r = my.add %a, %b : (i32, i32) -> i32 => %r = my.add %a, %b : i32",
        """%r = my.add %a, %b : (f32, f32) -> f32 => %r = my.add %a, %b : f32
        %r = my.add %a, %b : (i8, i8) -> i32 => reported""",
    ),
    "clauses swapped": (
        "my.a %x start(%i) align(4) : i32 => my.a %x align(4) start(%i) : i32",
        "other.b start(%j) align(16) => other.b align(16) start(%j)",
    ),
    "types moved": (
        "my.fill(%a, %b) : f32, memref<4xf32> => my.fill ins(%a : f32) outs(%b : memref<4xf32>)",
        """my.fill(%c, %d) : i8, memref<i8> => my.fill ins(%c : i8) outs(%d : memref<i8>)
        my.fill(%c, %d) : i8, tensor<i8> -> tensor<i8> => reported
        my.fill(%c, %d) {k} : i8, memref<i8> => reported""",
    ),
    "optional clause": (
        """my.fill(%a, %b) : f32, memref<4xf32> => my.fill ins(%a : f32) outs(%b : memref<4xf32>)
        my.fill(%a, %b) : f32, tensor<f32> -> tensor<f32> => my.fill ins(%a : f32) outs(%b : tensor<f32>) -> tensor<f32>
        """,
        """my.fill(%c, %d) : i8, memref<i8> => my.fill ins(%c : i8) outs(%d : memref<i8>)
        my.fill(%c, %d) : i8, !t -> !u => my.fill ins(%c : i8) outs(%d : !t) -> !u""",
    ),
    "wrapped": (
        "my.use : !my.t<ro:4xf32> => my.use : !my.t<ro:tensor<4xf32>>",
        "a.b : (!my.t<rw:?x2xi8>) -> !my.t<ro:f32> => a.b : (!my.t<rw:tensor<?x2xi8>>) -> !my.t<ro:tensor<f32>>",
    ),
    "filtered": (
        "my.init [%n, 8] : tensor<?x8xf32> => my.empty(%n) : tensor<?x8xf32>",
        "my.init [1, %a, 2, %b] : !t => my.empty(%a, %b) : !t\nmy.init [] : !t => my.empty() : !t",
    ),
    "a value is not dropped as a number was": (
        "my.init [4, 8] : tensor<4x8xf32> => my.empty() : tensor<4x8xf32>",
        "my.init [2] : tensor<2xi1> => my.empty() : tensor<2xi1>\nmy.init [%n] : tensor<?xi1> => reported",
    ),
    "zipped": (
        "my.call ins(%a, %b : i32, f32) => my.call(%a: i32, %b: f32)",
        "my.call ins(%a, %b, %c : i1, i2, i3) => my.call(%a: i1, %b: i2, %c: i3)",
    ),
    "one member does not show a zip": (
        "my.call ins(%a : i32) => my.call(%a : i32)",
        "my.call ins(%b : f32) => my.call(%b : f32)\nmy.call ins(%a, %b : i1, i2) => reported",
    ),
    "zipped without brackets": (
        "my.yield %a, %b : i32, f32 => my.yield %a : i32, %b : f32",
        "my.yield %a, %b, %c : i1, i2, i3 => my.yield %a : i1, %b : i2, %c : i3",
    ),
    "each member, by cases": (
        """my.func @a(%a: i1, %b: !my.io<i2>) -> (d: i4) => my.func @a(in %a: i1, io %b: i2, out d: i4)
        my.func @b(%a: i8) -> (b: i1, c: i1) => my.func @b(in %a: i8, out b: i1, out c: i1)""",
        """my.func @c(%x: !my.io<f32>, %y: f32) -> () => my.func @c(io %x: f32, in %y: f32)
        my.func @d(%x: !my.other) -> () => reported""",
    ),
    "strings become attributes": (
        'my.a {kinds = ["x", "y"]} => my.a {kinds = [#my.kind<x>, #my.kind<y>]}',
        'my.a {kinds = ["z"], k} => my.a {kinds = [#my.kind<z>], k}',
    ),
    "a key is dropped": (
        "my.a %x {my.export, k = 1} : i32 => my.a %x {k = 1} : i32",
        "other.b attributes {my.export} => other.b",
    ),
    "a plain key is renamed in its op alone": (
        "my.a %x {axis = 1 : i64} => my.a %x {dim = 1 : i64}",
        "my.a %y {axis = [2], k} => my.a %y {dim = [2], k}\nother.b {axis = 1} => reported",
    ),
    "a key leaves": (
        "my.a %x {size = 4 : i32} : f32 => my.a %x size 4 : f32",
        """my.a %y {size = 8 : i32} : i8 => my.a %y size 8 : i8
        my.a %y {size = 8 : i32, unseen} : i8 => reported""",
    ),
    "a key leaves and others stay": (
        "my.a %x {size = 4, k} : f32 => my.a %x size 4 {k} : f32",
        "my.a %y {size = 8} : i8 => my.a %y size 8 : i8\nmy.a %y {j, size = 8} : i8 => my.a %y size 8 {j} : i8",
    ),
    "a key enters": (
        "my.a %x size(4) : f32 => my.a %x {size = 4} : f32",
        "my.a %y size(8) {z} : i8 => my.a %y {size = 8, z} : i8",
    ),
    "a key is added": (
        "my.a %x : f32 => my.a %x {fast} : f32",
        "my.a %y {k} : i8 => my.a %y {fast, k} : i8\nmy.a %y {fast} : i8",
    ),
    "dense becomes an array": (
        '"my.a"() {k = dense<[1, 2]> : tensor<2xi64>} : () -> () => "my.a"() {k = array<i64: 1, 2>} : () -> ()',
        """"my.a"() {k = dense<7> : tensor<3xi32>} : () -> () => "my.a"() {k = array<i32: 7, 7, 7>} : () -> ()
        "my.a"() {k = dense<7> : tensor<2x2xi64>} : () -> () => reported""",
    ),
    "table": (
        """my.loop %x {ordered = true} : i32 => my.loop seq %x : i32
        my.loop %y {ordered = false} : f32 => my.loop par %y : f32""",
        """my.loop %z {ordered = false} : i8 => my.loop par %z : i8
        my.loop %z {ordered = 3} : i8 => reported""",
    ),
    "table of keywords": (
        "my.id x => my.id 0\nmy.id y => my.id 1",
        "my.id y => my.id 1\nmy.id z => reported",
    ),
    "erased": ("my.hint %x, 64 : i32 =>", "my.hint %y, 8 : f32 =>"),
    "element type": (
        "%r = my.sum %x : tensor<4xf32> => %r = my.sum %x : tensor<4xf32> -> f32",
        "%r = my.sum %x : tensor<?x2xi8> => %r = my.sum %x : tensor<?x2xi8> -> i8",
    ),
    "an element type that is wrapped, and defaults that go": (
        """my.load %p {cache = 1} : tensor<4xf32> => my.load %p : tensor<4x!my.ptr<f32>>
        my.load %p {cache = 1} : tensor<8x2xf16, #b> => my.load %p : tensor<8x2x!my.ptr<f16>, #b>""",
        """my.load %q {cache = 1} : tensor<9xi8> => my.load %q : tensor<9x!my.ptr<i8>>
        my.load %q {cache = 2} : tensor<9xi8> => reported""",
    ),
    "a table inside a builtin type": (
        """my.a : memref<4xf32, 3> => my.a : memref<4xf32, #my.space<near>>
        my.b : memref<2x2xi8, 5> => my.b : memref<2x2xi8, #my.space<far>>
        my.b : memref<2xi8, 3> => my.b : memref<2xi8, #my.space<near>>""",
        "my.c : memref<?xf16, 5> => my.c : memref<?xf16, #my.space<far>>",
    ),
    "an op gets a dialect": (
        "%c = constant 1 : i32 => %c = arith.constant 1 : i32",
        "%d = constant 2.0 : f32 => %d = arith.constant 2.0 : f32",
    ),
    "what is left of a shape": (
        "%r = my.get %v[1] : vector<4xf32> => %r = my.get %v[1] : f32 from vector<4xf32>",
        "%r = my.get %v[%i] : vector<2x3xi8> => %r = my.get %v[%i] : vector<3xi8> from vector<2x3xi8>",
    ),
    "shape": (
        "my.grow %x : tensor<2x3xf32> => my.grow %x sizes [2, 3] : tensor<2x3xf32>",
        "my.grow %x : tensor<7xi1> => my.grow %x sizes [7] : tensor<7xi1>\nmy.grow %x : tensor<?xi1> => reported",
    ),
    "rank": (
        """my.a %x : tensor<5x6xf32> => my.a %x rank 2 : tensor<5x6xf32>
        my.a %x : tensor<5x6x7xf32> => my.a %x rank 3 : tensor<5x6x7xf32>""",
        "my.a %x : tensor<?xi1> => my.a %x rank 1 : tensor<?xi1>",
    ),
    "one number is no rank, and perhaps no constant": (
        "my.a %x : tensor<5x6xf32> => my.a %x rank 2 : tensor<5x6xf32>",
        "my.a %x : tensor<?xi1> => reported",
    ),
    "a constant for two types": (
        "my.a %x : i32 => my.a %x align 8 : i32\nmy.a %x : f64 => my.a %x align 8 : f64",
        "my.a %x : i1 => my.a %x align 8 : i1",
    ),
    "a field by its name": (
        "my.field %x(1) : !my.rec<a: i1, b flip: i2> => my.field %x[b] : !my.rec<a: i1, b flip: i2>",
        "my.field %y(0) : !my.rec<c: i1> => my.field %y[c] : !my.rec<c: i1>",
    ),
    "a rename beside a new syntax": (
        """my.a %x, %y : !my.old<1> => my.a %x to %y : !my.new<1>
        my.b : !my.old<2> => my.b : !my.new<2>""",
        "my.a %p, %q : tensor<4x!my.old<3>> => my.a %p to %q : tensor<4x!my.new<3>>",
    ),
    "an added type that two examples share by chance": (
        """my.get %a[%i] : !my.array<4xi8> => my.get %a[%i] : !my.array<4xi8>, i2
        my.get %a[%i] : !my.array<3xi1> => my.get %a[%i] : !my.array<3xi1>, i2""",
        "my.get %b[%j] : !my.array<16xi1> => reported",
    ),
    "an added number that may be a length": (
        "my.t %a [1, 0] : i1 => my.t %a [1, 0] rank 2 : i1",
        "my.t %b [0, 1] : i1 => my.t %b [0, 1] rank 2 : i1\nmy.t %a [1, 0, 2] : i1 => reported",
    ),
    "a dropped type that may be a default": (
        "my.cast %a : i32 to index => my.cast %a : i32\nmy.cast %b : i8 to index => my.cast %b : i8",
        "my.cast %c : i1 to index => my.cast %c : i1\nmy.cast %b : i8 to f32 => reported",
    ),
    "a dropped parameter": (
        "my.a : !my.ptr<f32> => my.a : !my.ptr\nmy.b : !my.ptr<i8> => my.b : !my.ptr",
        """my.c : !my.ptr<i1> => my.c : !my.ptr
        my.a : !my.ptr<3> => reported
        my.a : !my.ptr<f32, 3> => reported""",
    ),
    "a short spelling inside a type": (
        """my.a : !my.list<!my.int> => my.a : !my.list<int>
        my.a : !my.list<!my.tensor> => my.a : !my.list<tensor>""",
        "my.b : !my.list<!my.bool> => my.b : !my.list<bool>\nmy.b : !my.int, !my.tensor",
    ),
    "an attribute whose parameters are in braces": (
        "my.a : tensor<4xf32, #my.mma<{v = 2}>> => my.a : tensor<4xf32, #my.mma<{major = 2, minor = 0}>>",
        "my.b {l = #my.mma<{v = 1}>} => my.b {l = #my.mma<{major = 1, minor = 0}>}",
    ),
    "a string becomes a word": (
        """my.instance @A {name = "a"} : i1 => my.instance a @A : i1
        my.instance @B {name = "b"} => my.instance b @B""",
        """my.instance @C {name = "c"} : i8 => my.instance c @C : i8
        my.instance @C {name = "c d"} : i8 => reported
        my.instance @C {name = "c", other} : i8 => reported""",
    ),
    "a typed number leaves its brackets": (
        "my.constant(1 : i8) : i8 => my.constant 1 : i8",
        "my.constant(0 : i3) : i3 => my.constant 0 : i3\nmy.constant(0 : i3) : i4 => reported",
    ),
    "a clause of two letters": (
        "my.a %x at(%i) to(%b) => my.a %x to(%b) at(%i)",
        "my.a %y at(%j) to(%c) => my.a %y to(%c) at(%j)",
    ),
    "ops share a table": (
        """my.id[0] : i8 => my.id x : i8
        my.id[1] : i8 => my.id y : i8
        my.id[0] : i4 => my.id x : i4
        my.size[1] : i8 => my.size y : i8""",
        "my.size[0] : i8 => my.size x : i8\nmy.size[2] : i8 => reported",
    ),
    "an op that is akin to the edited ones": (
        """my.a %x : (i1) -> i8 => my.a %x : i1 -> i8
        my.left %x : (i1) -> i8
        my.b %x : (i8) -> i1 => my.b %x : i8 -> i1""",
        """my.c %x : (i8) -> i1 => reported
        my.c %x : i8 -> i1
        my.left %x : (i8) -> i1
        other.c %x : (i8) -> i1""",
    ),
    "a key that is akin to the edited one": (
        "my.a {k = dense<[1, 2]> : tensor<2xi64>} => my.a {k = array<i64: 1, 2>}",
        """my.a {k = dense<[3]> : tensor<1xi64>} => my.a {k = array<i64: 3>}
        my.b {j = dense<[3]> : tensor<1xi64>} => reported
        other.b {j = dense<[3]> : tensor<1xi64>}""",
    ),
    "clauses after the edit may be missing": (
        "my.a at(%i) set(0) slot(1) align(4) : i1 => my.a at(%i) slot(1) align(4) : i1",
        "my.a at(%j) set(0) slot(2) : i8 => my.a at(%j) slot(2) : i8\nmy.a at(%j) set(1) slot(2) : i8 => reported",
    ),
    "a dictionary after the edited parameters": (
        """my.a {t = #my.t<"a", {x = 1}>} => my.a {t = #my.t<name = "a", {x = 1}>}
        my.a {t = #my.t<"b", {y = 2}>} => my.a {t = #my.t<name = "b", {y = 2}>}""",
        'my.b {u = #my.t<"c", {z}>} => my.b {u = #my.t<name = "c", {z}>}',
    ),
    "dollars and markup stay text": (
        'my.a "$x [b]" %x => my.a %x name("$x [b]")',
        'my.a "${y}" %y => my.a %y name("${y}")',
    ),
}


@pytest.mark.parametrize(("examples", "others"), EDITS.values(), ids=EDITS)
def test_edit(examples, others):
    lesson = lesson_from(examples)
    assert lesson.rules and lesson.unexplained == [], lesson.notes
    check(lesson.rules, others)


def test_the_type_of_an_operand_comes_from_its_definition():
    from mlirtext.learn.edits import Example
    from mlirtext.learn.examples import learn

    text = "func.func @f(%a: {0}) {{\n  %r = my.cast %a : {1}{2}\n  return\n}}\n"
    rules = learn([Example("a", text.format("f32", "", "i8"), text.format("f32", "f32 to ", "i8"))]).rules
    assert applied(rules, text.format("f64", "", "i1")).text == text.format("f64", "f64 to ", "i1")


def test_a_rule_reads_as_a_person_would_write_it():
    assert lesson_from(EDITS["optional clause"][0]).rules == (
        "// Before: my.fill(%a, %b) : f32, memref<4xf32>\n"
        "// After:  my.fill ins(%a : f32) outs(%b : memref<4xf32>)\n"
        "migration fill-ins-outs {\n"
        "  match { my.fill(%ins, %outs) : $ins_type, $outs_type $( -> $result_type )? }\n"
        "  rewrite { my.fill ins(%ins : $ins_type) outs(%outs : $outs_type) $( -> $result_type )? }\n"
        "}\n"
    )


@pytest.mark.parametrize(
    ("edit", "start"), [("prefix", "rename my.new_* -> my.*"), ("wrapped", "  match part { !my.t<")]
)
def test_the_simplest_kind_of_rule_is_chosen(edit, start):
    assert any(line.startswith(start) for line in lesson_from(EDITS[edit][0]).rules.splitlines())


def test_ops_that_are_edited_alike_share_a_rule():
    lesson = lesson_from("my.a %x : i1 to i8 => my.a %x : i1 -> i8\nmy.b %x : i8 to i1 => my.b %x : i8 -> i1")
    assert lesson.rule_count == 1
    check(lesson.rules, "my.b %y : f32 to f64 => my.b %y : f32 -> f64")


def test_a_bare_name_is_changed_only_where_it_is_an_op():
    rules = lesson_from(EDITS["an op gets a dialect"][0]).rules
    text = "// A constant.\nmy.global constant @x\n"
    assert applied(rules, text).text == text


@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        ('%r = my.cmp "eq", %a, %b : i1 => %r = my.cmp eq, %a, %b : i1', 'my.cmp "lt", %[[A]]', "my.cmp lt, %[[A]]"),
        ("%r = constant 1 : i8 => %r = arith.constant 1 : i8", "constant 0", "arith.constant 0"),
    ],
)
def test_a_directive_that_is_cut_short_follows(edit, old, new):
    result = applied(lesson_from(edit).rules, f"// CHECK: %[[R:.*]] = {old}\n")
    assert (result.text, list(result.diagnostics)) == (f"// CHECK: %[[R:.*]] = {new}\n", [])
