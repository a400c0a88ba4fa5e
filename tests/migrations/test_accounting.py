"""Each mention is rewritten, current or left, and a directive that changes still checks what it did."""

import json
import subprocess
import sys

import pytest
from references import ROOT, read, texts_in
from rewriting import load, run

import mlirtext

SWAP = "migration m { match { a.put %x, %m : $t } rewrite { a.put %x into %m : $t } }"
PORTS = read(ROOT / "docs" / "cookbook" / "module-ports.rules")
FIELD = "migration m { match { %r = a.field %x($i) : $t } rewrite { %r = a.field %x[${parameters(t)[i]}] : $t } }"


def places(result):
    return [(each.line, each.column) for each in result.diagnostics]


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("a.put %x, %m : i8", (1, 0, 0)),
        ("a.put %x into %m : i8", (0, 1, 0)),
        ("a.put %x onto %m : i8", (0, 0, 1)),
        ('"a.put"(%x, %m) : (i8, i8) -> ()', (0, 1, 0)),
        ("// CHECK: a.put %x,\n// CHECK-SAME: %m : i8", (1, 0, 0)),
        ("// CHECK: a.put %x into", (0, 1, 0)),
        ("// a.put %x, %m : i8", (1, 0, 0)),
        ("// Nothing may follow a.put here.", (0, 1, 0)),
        ("// mlirtext: skip\na.put %x, %m : i8", (0, 1, 0)),
        ("// expected-error @+1 {{expected}}\nb.c(\na.put %x, %m : i8\na.put %x into %m : i8", (0, 1, 1)),
        ("b.c(\na.put %x, %m : i8", (0, 0, 1)),
        ("a.put %x, %m : i8\n// -----\nb.c\n// -----\na.put %x into %m : i8\n// -----\na.put %x", (1, 1, 1)),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_counts(text, counts, newline):
    result = run(SWAP, (text + "\n").replace("\n", newline))
    assert (result.mentions, result.left, len(result.diagnostics)) == (counts, counts[2], counts[2])


def test_each_part_of_an_op_is_counted_by_itself():
    rules = 'migration m { match part { !a.t<$n> } only if n != 1 where n == 2 else "odd" set n = 1 }'
    assert run(rules, "a.b : !a.t<3>, !a.t<2>, !a.t<1>, !a.t<2>\n").mentions == (2, 1, 1)


def test_a_current_op_is_not_counted_as_rewritten_for_a_type_in_it():
    assert run(SWAP + "\nrename !a.old -> !a.new", "a.put %x into %m : !a.old\n").mentions == (1, 1, 0)


@pytest.mark.parametrize("name", ["drop-attribute", "erase-op", "extract-from", "swap-clauses", "added-operand"])
def test_the_counts_add_up_to_the_occurrences_of_the_name(name):
    """What is counted beyond those is a report on a piece of the name, or on a `-NEXT`."""
    rules = mlirtext.load_rules(ROOT / "docs" / "cookbook" / f"{name}.rules")
    for path, text in list(texts_in(f"migrations/{name}/before").items())[:40]:
        result = mlirtext.rewrite(text, rules)
        others = sum("may stand for" in each.message or "-NEXT`:" in each.message for each in result.diagnostics)
        assert sum(result.mentions) == len(list(rules.mentions.names.find(text))) + others, path
        assert result.mentions[::2] == (sum(result.applied.values()), len(result.diagnostics)), path


def test_the_command_gives_the_counts(tmp_path):
    (tmp_path / "rules.rules").write_text(SWAP)
    (tmp_path / "old.mlir").write_text("a.put %x, %m : i8\na.put %x\n")
    (tmp_path / "new.mlir").write_text("a.put %x into %m : i8\n")
    command = [sys.executable, "-m", "mlirtext", "rewrite", ".", "-r", "rules.rules", "--check"]
    text, data = (
        subprocess.run(command + more, cwd=tmp_path, capture_output=True, text=True, check=False)
        for more in ([], ["--format", "json"])
    )
    assert text.stderr.endswith("with 1 rewrite; 3 mentions: 1 rewritten, 1 already current, 1 left\n")
    assert json.loads(data.stdout)[-1]["mentions"] == {"rewritten": 1, "current": 1, "left": 1}


@pytest.mark.parametrize(
    ("rules", "directive"),
    [
        (FIELD, "a.field %[[B]](1)"),
        (FIELD, "a.field %1(1) : [[T]]"),
        (PORTS, "hw.module @f(%a: i1) ->"),
        ("migration m { match { a.b %x {k = $_} : $t } rewrite { a.c %x : $t } }", "a.b %x {k = [{{.*}} : i8"),
        ("use upgrade", "linalg.matmul_transpose_b ins(%a"),
    ],
    ids=[
        "a field",
        "a word that is there twice",
        "the end of a list",
        "a type in a gap's bracket",
        "maps that tell the op",
    ],
)
def test_a_directive_that_would_check_less_is_left(rules, directive):
    text = f"// CHECK: {directive}\n"
    result = run(rules, text, **({"llvm": 24} if "upgrade" in rules else {}))
    assert (result.text, result.mentions) == (text, (0, 0, 1))


def test_what_tells_two_ops_apart_is_kept_when_they_get_one_name():
    rules = "\n".join(
        f"migration {kind} {{ match {{ a.{kind} %x, %y : $t }} rewrite {{ a.binary %x, %y : $t, {kind} }} }}"
        for kind in ("add", "sub")
    )
    assert run(rules, "// CHECK: a.add %x\n").text == "// CHECK: a.binary %x{{.*}}, add\n"


def test_a_directive_must_still_match_the_op_that_it_did():
    rules = "migration m { match part { offset($a) alignment($b) } rewrite { alignment($b) offset($a) } }"
    text = "// CHECK: offset(%a) alignment(4{{.*}}None) : i8\na.b offset(%a) alignment(4) flags(None) : i8\n"
    result = run(rules, text)
    assert result.text == text.replace("b offset(%a) alignment(4)", "b alignment(4) offset(%a)")
    assert (result.mentions, "the op on line 2" in result.diagnostics[0].message) == ((1, 0, 1), True)
    again = run(rules, result.text)
    assert (again.text, again.mentions) == (result.text, (0, 1, 1))


def test_the_op_with_a_directives_symbol_tells_what_it_leaves_out():
    checks = "".join(f"// CHECK: hw.module @{each}\n" for each in ["a(%x: i1)", "b()", "c()", "unknown(%x: i1)"])
    ops = "".join(f"hw.module @{each} {{\n}}\n" for each in ["a(%x: i1)", "b()", "c() -> (y: i1)"])
    result = run(PORTS, checks + ops)
    assert result.text.startswith(checks.replace("a(%x", "a(in %x"))
    assert [each.line for each in result.diagnostics] == [3, 4]


@pytest.mark.parametrize(
    ("pattern", "template", "op", "token"),
    [
        (
            "a.m $n(%ins...) -> ($outs...) $body",
            "a.m $n(%ins..., $outs...) $body",
            "a.m @f(%a: i1) -> (o: i1) {\n}",
            ":",
        ),
        ("a.b %x,\n  %y to $t", "a.b %x and %y to $t", "a.b %x,\n  %y from i8", "from"),
        (
            "part { k = dense<$v> : tensor<${n}xi64> }",
            "k = array<i64: $v>",
            "a.b {k = dense<1> : vector<1xi8>}",
            "vector",
        ),
    ],
)
def test_a_near_miss_is_reported_at_its_token(pattern, template, op, token):
    match = pattern if pattern.startswith("part") else f"{{\n{pattern} }}"
    (report,) = run(f"migration m {{ match {match} rewrite {{ {template} }} }}", op + "\n").diagnostics
    assert report.source_line[report.column - 1 :][: report.length] == token


def test_an_op_that_the_gate_refuses_is_reported_though_it_fits_the_new_form():
    rules = 'migration m { match { a.use $x } only if x == "it" set x = "%nowhere" }'
    assert run(rules, "a.use it\n").mentions == (0, 0, 1)


def test_another_value_for_a_key_is_no_near_miss():
    rules = "migration m { match part { k = dense<$v> : $_ } rewrite { k = array<i64: $v> } }"
    result = run(rules, "// CHECK: k = #a.wrap<dense<1> : i8>\na.b {k = dense<1> : i8}\na.b {k = 3}\n")
    assert (result.mentions, result.diagnostics) == ((1, 2, 0), [])


@pytest.mark.parametrize("only", ["", "only a.*", "only a.relu"])
def test_a_hole_for_the_name(only):
    rules = f"migration m {{ match {{ $op out($xs...) }} {only} rewrite {{ $op outs($xs...) }} }}"
    text = "// CHECK: a.relu\n// CHECK-SAME: out(%[[B]] : f32)\na.relu out(%b : f32)\n// It goes out(side).\na.c %b\n"
    result = run(rules, text + "// CHECK: b.relu out(%b)\n")
    other = "// CHECK: b.relu out(%b)\n" if only else "// CHECK: b.relu outs(%b)\n"
    assert (result.text, result.diagnostics) == (text.replace("out(%", "outs(%") + other, [])


def test_a_full_line_keeps_its_last_wildcard():
    rules = "migration m { match { a.splat %x : $t } rewrite { a.broadcast %x : i8 to $t } }"
    head = "// RUN: FileCheck %s --match-full-lines\n// CHECK: %0 = "
    assert run(rules, head + "a.splat %x : {{.*}}\n").text == head + "a.broadcast %x : i8 to {{.*}}\n"
    assert run(rules, head + "a.splat %x{{.*}}\n").text.endswith("{{.*}}\n")


HOIST = """
    migration m { match { a.log $text } only if not is_value(text) current { a.log $_... }
      rewrite {
        %fd = a.stderr
        a.log %fd, $text
      } }
"""


@pytest.mark.parametrize(
    ("checks", "lines"),
    [
        ("CHECK: a.first\n// CHECK-NEXT: a.log", [2]),
        ('CHECK: a.first\n// CHECK-NEXT: {{.*}}"x"', [2]),
        ("CHECK: b.c\n// CHECK-NEXT: {{.*}}", []),
        ("CHECK: a.first\n// CHECK: a.log", []),
    ],
)
def test_a_next_is_reported_if_an_op_comes_between(checks, lines):
    result = run(HOIST, f'// {checks}\na.first\na.log "x"\n')
    assert ([each.line for each in result.diagnostics], "a.stderr" in result.text) == (lines, True)


@pytest.mark.parametrize(
    ("directive", "is_stale"),
    [
        ("store %a, %b", True),
        ("{{.*}}.store %a", True),
        (r"{{memref\.store}} %a", True),
        ("memref.{{load|store}} %a", True),
        ("[[T:.*store.*]]", True),
        ("llvm.store %a", False),
        ("= store %a", False),
        ("func @store", False),
        ("%{{store.*}} = ", False),
        ("restore", False),
    ],
)
def test_a_piece_of_a_renamed_name(directive, is_stale):
    text = f"// CHECK: {directive}\nmemref.store %a\n"
    assert run("rename memref.store -> my.put", text).mentions == (1, 0, is_stale)
    assert run("rename memref.store -> my.put", "// mlirtext: skip\n" + text).mentions == (1, 0, 0)


def test_a_piece_that_the_new_name_has_too_is_fine():
    result = run("rename a.pack -> b.pack", "// CHECK: pack %a\n// CHECK: a.{{pack|b}}\na.pack %a\n")
    assert [each.line for each in result.diagnostics] == [2]


def test_a_bare_mnemonic_is_judged_as_the_whole_name_would_be():
    checks = "// CHECK: put %x, %m : i8\n// CHECK: put %x\n// CHECK: put Verilog(x, m)\n"
    result = run(SWAP, checks + "a.put %x, %m : i8\n")
    assert result.text.startswith(checks) and places(result) == [(1, 11)]


def test_a_directive_may_hide_the_key_that_another_chunk_shows():
    rules = load("migration m { match { a.b %x {k = $k} } rewrite { a.b %x k $k } }")
    text = "// RUN: a -split-input-file | FileCheck %s\n// CHECK: a.b %x {{.*}} = 1}\n// -----\na.b %x {k = 1}\n"
    assert mlirtext.rewrite(text, rules).mentions == (1, 0, 1)


def test_the_ports_of_modules_without_a_body_keep_their_names():
    text = "hw.module.extern @a(%x: i1)\nhw.module.extern @b(%x: i1)\n"
    text += "hw.module @c(%x: !hw.inout<i1>) {\n  a.use %x : !hw.inout<i1>\n}\n"
    new = text.replace("(%x: i1", "(in %x: i1").replace("(%x: !hw.inout<i1>", "(inout %x: i1")
    assert run(PORTS, text)[:2] == (new, [])
