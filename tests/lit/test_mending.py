"""Each case is a diff of directives, and the output that calls for it."""

from textwrap import dedent

import pytest
from lit_revising import RUN, passes, revised

from mlirtext.lit.revising import GivenUp

CASES = {
    "a word": (
        """\
        -//      CHECK:   %[[S:.*]]   = arith.addi %{{.*}},  %[[A:.+]] : i32
        +//      CHECK:   %[[S:.*]]   = arith.addi %{{.*}},  %[[A:.+]] : i64
         // CHECK-NEXT:   return %[[S]]
        """,
        "%0 = arith.addi %a, %b : i64\nreturn %0 : i64\n",
    ),
    "only the line of a passage that fails": (
        """\
         // CHECK: my.generic
         // CHECK-SAME: kind = "a"
        -// CHECK-SAME: ins({{.*}} : tensor<{{[0-9]+}}xf32>)
        +// CHECK-SAME: inputs({{.*}} : tensor<{{[0-9]+}}xf32>)
        """,
        'my.generic {kind = "a"} inputs(%a : tensor<4xf32>) outs(%b : tensor<4xf32>)\n',
    ),
    "operands change places": (
        """\
         // CHECK-LABEL: func @f(
         // CHECK-SAME: %[[A:.*]]: i32, [[B:%.*]]: i32)
        -// CHECK: arith.subi %[[A]], [[B]]
        +// CHECK: arith.subi [[B]], %[[A]]
        """,
        "func.func @f(%arg0: i32, %arg1: i32) {\n%0 = arith.subi %arg1, %arg0 : i32\n",
    ),
    "an insertion does not cost the tail": (
        """\
        -// CHECK: my.op %{{.*}}, 1 : i32
        +// CHECK: my.op %{{.*}}, 1 {tag = {{\\[\\[}}1, 2]]} : i32
        """,
        "my.op %a, 1 {tag = [[1, 2]]} : i32\n",
    ),
    "a lost end is made up for": (
        """\
        -// CHECK: my.a fast
        -// CHECK: my.b fast
        +// CHECK: my.a :
        +// CHECK: my.b{{$}}
        """,
        "my.a : i32\nmy.b\n",
    ),
    "a wildcard with nothing left to match": (
        """\
        -// CHECK: memref.alloc() {{.*}} : memref<5xf32>
        +// CHECK: memref.alloc() : memref<5xf32>
        """,
        "%0 = memref.alloc() : memref<5xf32>\n",
    ),
    "a literal directive": (
        """\
        -// CHECK{LITERAL}: my.op [[0, 1]]
        +// CHECK{LITERAL}: my.op [[0], [1]]
        """,
        "my.op [[0], [1]]\n",
    ),
    "the directive that matches too late is the one at fault": (
        """\
        -// CHECK: my.load : f32
        +// CHECK: my.load : f16
         // CHECK: my.first
         // CHECK: my.second
         // CHECK: my.load : f32
        """,
        "my.load : f16\nmy.first\nmy.second\nmy.load : f32\n",
    ),
    "the variable that captures too much is the one at fault": (
        """\
        -// CHECK: my.loop %[[I:.*]] : index
        +// CHECK: my.loop %[[I:.*]] {unroll} : index
         // CHECK: my.use %[[I]] : index
         // CHECK: my.use %[[I]] : index
        """,
        "my.loop %i {unroll} : index\nmy.use %i : index\nmy.use %i : index\n",
    ),
    "each of a group keeps its own line": (
        """\
        -// CHECK-DAG: %[[C0:.*]] = arith.constant 0 : index
        -// CHECK-DAG: %[[C3:.*]] = arith.constant 3 : index
        +// CHECK-DAG: %[[C0:.*]] = arith.const 0 : index
        +// CHECK-DAG: %[[C3:.*]] = arith.const 3 : index
         // CHECK: my.use %[[C0]], %[[C3]]
        """,
        "".join(f"%c{n} = arith.const {n} : index\n" for n in (5, 4, 3, 2, 0)) + "my.use %c0, %c3\n",
    ),
    "a new op in a chain": (
        """\
         //      CHECK: %[[A:.*]] = my.a
        +// CHECK-NEXT: my.fence %[[A]]
         // CHECK-NEXT: my.b
        """,
        "%0 = my.a\nmy.fence %0\nmy.b\n",
    ),
    "a new operand gets a variable": (
        """\
         // CHECK: %[[A:.*]] = my.a
        +// CHECK: %[[CAST:.+]] = my.cast %[[A]] : i32
        -// CHECK: return %[[A]]
        +// CHECK: return %[[CAST]]
        """,
        "%0 = my.a\n%1 = my.cast %0 : i32\nreturn %1\n",
    ),
    "a directive comes to capture its result": (
        """\
         // CHECK: %[[A:.*]] = my.a
        -// CHECK: my.b
        -// CHECK: return %[[A]]
        +// CHECK: %[[B:.+]] = my.b
        +// CHECK: return %[[B]]
        """,
        "%0 = my.a\n%1 = my.b\nreturn %1\n",
    ),
    "an op is gone": (
        """\
         // CHECK: %[[A:.*]] = my.a
        -// CHECK-NEXT: %[[B:.*]] = my.cast %[[A]]
        -// CHECK-NEXT: return %[[B]]
        +// CHECK-NEXT: return %[[A]]
        """,
        "%0 = my.a\nreturn %0\n",
    ),
    "an op is gone, and the next function has one like it": (
        """\
         // CHECK: my.load
        -// CHECK: my.store
         // CHECK: my.other
         // CHECK: my.more
         // CHECK: my.store
        """,
        "func.func @f() {\nmy.load\n}\nfunc.func @g() {\nmy.other\nmy.more\nmy.store\n}\n",
    ),
    "ops change places": (
        """\
        +// CHECK: %[[ONE:.*]] = arith.constant 1
         // CHECK: %[[ZERO:.*]] = arith.constant 0
        -// CHECK: %[[ONE:.*]] = arith.constant 1
         // CHECK: my.use %[[ZERO]], %[[ONE]]
        """,
        "%c1 = arith.constant 1\n%c0 = arith.constant 0\nmy.use %c0, %c1\n",
    ),
    "clauses change places": (
        """\
         // CHECK: my.binary
        +// CHECK-SAME: format = "x"
         // CHECK-SAME: data = dense
        -// CHECK-SAME: format = "x"
        """,
        'my.binary format = "x", data = dense<1>\n',
    ),
    "a clause is gone": (
        """\
         // CHECK-LABEL: func @f(
         // CHECK-SAME: %[[A:.*]]: i32,
        -// CHECK-SAME: %[[B:.*]]: f32,
        +// CHECK-NOT: %{{.*}}: f32,
         // CHECK-SAME: %[[C:.*]]: i8)
         // CHECK: return %[[C]]
        """,
        "func.func @f(%arg0: i32, %arg1: i8) {\nreturn %arg1\n}\n",
    ),
    "the last clause is gone, and a later op has it": (
        " // CHECK: my.a\n-// CHECK-SAME: {fast}\n+// CHECK-NOT: {fast}\n+// CHECK-SAME: {{$}}\n",
        "my.a %x : i32\nmy.b {fast}\n",
    ),
    "a plain directive starts each function": (
        """\
         // CHECK: func @f(
        -// CHECK: my.a 1 : i32
        +// CHECK: my.a 2 : i64
         // CHECK: func @g(
         // CHECK: func @h(
        """,
        "func.func @f() {\nmy.a 2 : i64\n}\nfunc.func @g() {\n}\nfunc.func @h() {\nmy.a 1 : i32\n}\n",
    ),
    "a count": ("-// CHECK-COUNT-3: my.op\n+// CHECK-COUNT-2: my.op\n", "my.op\nmy.op\n"),
    "a label": (
        """\
        -// CHECK-LABEL: func @add_f32(
        +// CHECK-LABEL: func @add_f16(
         // CHECK-LABEL: func @add_f32_twice(
        """,
        "func.func @add_f16() {\n}\nfunc.func @add_f32_twice() {\n}\n",
    ),
    "code before the directive": (
        "-my.a  // CHECK: my.a 1\n+my.a  // CHECK: my.a 2\n-my.b  // CHECK-NEXT: other.gone x y\n+my.b\n",
        "my.a 2\n",
    ),
    "the test's folder": (
        '-// CHECK: loc("x":1)\n+// CHECK: loc("{{.*}}x":1)\n',
        'loc("/suite/x":1)\n',
    ),
    "a dead directive that is true": (
        " // CHECK: my.a\n-// CHECK-NETX: my.b\n+// CHECK-NEXT: my.b\n // CHECK my.absent\n",
        "my.a\nmy.b\n",
    ),
}


def side(diff, sign):
    return "".join(line[1:] for line in dedent(diff).splitlines(keepends=True) if line[0] in " " + sign)


@pytest.mark.parametrize(("diff", "output"), CASES.values(), ids=CASES)
def test_mend(diff, output):
    assert revised(RUN + side(diff, "-"), output, only_mends=True).text == RUN + side(diff, "+")


@pytest.mark.parametrize("name", ["a new op in a chain", "an op is gone", "ops change places"])
@pytest.mark.parametrize(
    "save", [lambda text: "\ufeff" + text.replace("\n", "\r\n"), str.rstrip, lambda text: text.replace("// ", "//\t")]
)
def test_a_file_keeps_the_way_it_was_saved(name, save):
    diff, output = CASES[name]
    assert revised(save(RUN + side(diff, "-")), output, only_mends=True).text == save(RUN + side(diff, "+"))


def test_a_dropped_directive_is_named():
    diff, output = CASES["an op is gone"]
    (note,) = revised(RUN + side(diff, "-"), output).diagnostics
    assert (note.severity, note.line) == ("note", 3)


@pytest.mark.parametrize(
    ("text", "outputs", "line", "message"),
    [
        (RUN + "// CHECK: my.a 1\n// CHECK-NOT: my.b\n", ["my.a 2\nmy.b\n"], 3, "forbids"),
        (RUN.replace("\n", " --implicit-check-not=my.b\n") + "// CHECK: my.a\n", ["my.b\nmy.a\n"], 1, "forbids"),
        (RUN + "// CHECK-LABEL: @f\n// CHECK-LABEL: @g\n", ["func @g() {\n}\n"], 2, "cannot mend"),
        (RUN + "// CHECK-LABEL: @f\n// CHECK-LABEL: @g\n", ["func @g()\nfunc @f()\n"], 3, "cannot mend"),
        (RUN + "// CHECK: my.a\n// CHECK: my.b\n", ["something else\n"], 2, "cannot mend"),
        (RUN * 2 + "// CHECK: my.a 1\n", ["my.a 1\n", "my.a 2\n"], 3, "need different directives"),
        (RUN + "// CHECK: my.a\n// CHECK: {{(}}\n", ["my.a\n"], 3, "its regex is wrong"),
        (RUN + "// CHECK: my.a\n// CHECK: tile = [1]\n// CHECK: return\n", ["my.a\nreturn\n"], 3, "cannot mend"),
        (RUN + "// CHECK: func @f(\n// CHECK: func @g(\n", ["func @g() {\n}\nfunc @f() {\n}\n"], 2, "cannot mend"),
        (RUN + "// CHECK-COUNT-0: my.b\n// CHECK: my.a\n", ["my.a\n"], 2, "its count is 0"),
        (RUN + "// CHECK: my.a [[1, 2]]\n", ["my.a\n"], 2, "cannot use this directive"),
    ],
)
def test_what_cannot_be_mended_is_reported(text, outputs, line, message):
    with pytest.raises(GivenUp) as raised:
        revised(text, *outputs)
    assert raised.value.args[0].line == line
    assert message in raised.value.args[0].message


def test_runs_that_share_a_prefix_and_now_differ_use_their_own():
    runs = "".join(RUN.replace("\n", f" --check-prefixes=CHECK,{each}\n") for each in "AB")
    text = runs + "// CHECK: my.x 1\n// CHECK: my.y 1\n// A: my.a\n// B: my.b\n"
    mended = revised(text, "my.x 2\nmy.y 1\nmy.a\n", "my.x 2\nmy.y 3\nmy.b\n").text
    assert mended == runs + "// CHECK: my.x 2\n// A: my.y 1\n// B: my.y 3\n// A: my.a\n// B: my.b\n"


def test_whole_lines():
    run = RUN.replace("\n", " --match-full-lines\n")
    mended = revised(run + "// CHECK: my.a %{{[a-z]+}}\n", "  %0 = my.a %x : i32\n").text
    assert mended == run + "// CHECK: %{{.+}} = my.a %{{[a-z]+}} : i32\n"


@pytest.mark.parametrize(
    ("directives", "old", "new"),
    [
        (["CHECK: my.a %x fast"], "my.a %x fast : i32", "my.a %x : i32"),
        (["CHECK: my.a strides: 0"], "my.a strides: 0", "my.a strides: "),
        (["CHECK{LITERAL}: my.a [[1]] fast"], "my.a [[1]] fast", "my.a [[1]]"),
        (["CHECK: my.a", "CHECK-SAME: {k = 1}"], "my.a {k = 1}", "my.a"),
        (["CHECK: my.a", "CHECK-SAME: {fast}"], "my.a %x {fast} : i32", "my.a %x : i32"),
        (["CHECK: my.a", "CHECK-SAME{LITERAL}: [[1]]"], "my.a [[1]]", "my.a"),
        (["CHECK: my.a", "CHECK-SAME: a = 1", "CHECK-SAME: b = 1"], "my.a %a {a = 1, b = 1} : i32", "my.a %a : i32"),
        (
            ["CHECK: my.a", "CHECK-SAME: a = 1", "CHECK-SAME: fast = true", "CHECK-SAME: z = 2"],
            "my.a {a = 1, fast = true, z = 2}",
            "my.a {a = 1, z = 2}",
        ),
    ],
)
def test_a_mended_directive_rejects_the_old_output(directives, old, new):
    text = RUN + "".join(f"// {each}\n" for each in directives)
    revision = revised(text, new + "\n")
    assert passes(text, old + "\n")
    assert not passes(revision.text, old + "\n")
    assert revision.text.count("CHECK") >= len(directives)
    assert revision.diagnostics == []


def test_the_directive_of_an_alias_does_not_take_over_an_op():
    text = RUN + "// CHECK: #[[M:.*]] = affine_map<(d0) -> (d0)>\n// CHECK: my.b #[[M]]\n"
    revision = revised(text, "my.b affine_map<(d0) -> (d0)>\n")
    assert [each.line for each in revision.diagnostics] == [2]
    assert "// CHECK: my.b affine_map" in revision.text


def test_a_dropped_directive_whose_op_may_be_elsewhere_has_a_warning():
    text = RUN + "// CHECK: my.a\n// CHECK-NEXT: my.b 1\n// CHECK-NEXT: my.c\n"
    (warning,) = revised(text, "my.a\nmy.c\nmy.b 2\n").diagnostics
    assert (warning.severity, warning.line, warning.help) == ("warning", 3, "no directive checks `my.b 2`")


@pytest.mark.parametrize(("forbidden", "lines"), [("my.old", [3]), ("old", [3]), ("my.other", [])])
def test_a_not_that_names_a_renamed_op_has_a_warning(forbidden, lines):
    text = RUN + f"// CHECK: my.old %a : i32\n// CHECK-NOT: {forbidden}\n"
    revision = revised(text, "my.new %a : i32\n")
    assert revision.text == text.replace("my.old %a", "my.new %a")
    assert [each.line for each in revision.diagnostics if each.severity == "warning"] == lines
