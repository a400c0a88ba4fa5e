"""A user's dialect, from its .td files to each command and to the Python API."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from references import tool
from rewriting import reasons, rewritten

import mlirtext

INCLUDE = Path(__file__).with_name("td") / "include"
OPS = INCLUDE / "chip/Ops.td"
PROGRAM = """\
func.func @f(%a: i8, %m: memref<f16>, %c: i1, %n: index) {
  %and = chip.and exact %a, %a, %a : i8
  %less = chip.compare below %a, %and : i8
  %value = chip.fetch %m, %less, %n lanes = 4 cache <"2nd"> : memref<f16>
  %wire = chip.new_wire : <i8, "fast">
  %clock = chip.tick
  %negated = chip.negate %value : f16
  chip.scope {
    %early = chip.or %late : i8
    %late = chip.or %early : i8
  }
  return
}
"""


def command(*words, **options):
    done = subprocess.run([sys.executable, "-m", "mlirtext", *words], capture_output=True, text=True, **options)
    assert "Traceback" not in done.stderr
    return done


@pytest.fixture(scope="module")
def chip(tmp_path_factory):
    if not Path("/usr/lib/llvm-22/include/mlir/IR/OpBase.td").exists():
        pytest.skip("needs libmlir-22-dev")
    path = tmp_path_factory.mktemp("dialect") / "chip.rules"
    done = command("dialect", OPS, f"-I{INCLUDE}", "--tblgen", tool("llvm-tblgen-22"), "-o", path)
    assert (done.returncode, done.stderr) == (0, "")
    return path


def types_in(document):
    return {each.name: each.type for op in document.walk() for each in op.results}


def test_types_follow_from_the_td_file(chip):
    declared, plain = mlirtext.parse(PROGRAM, dialects=[chip]), mlirtext.parse(PROGRAM)
    assert set(types_in(plain).values()) == {None}
    assert types_in(declared) == {
        "%and": "i8", "%less": "i1", "%value": "f16", "%wire": '!chip.wire<i8, "fast">', "%clock": "!chip.clock",
        "%negated": None, "%early": "i8", "%late": "i8",
    }  # fmt: skip


def test_a_second_file_adds_what_cpp_says(chip, tmp_path):
    more = tmp_path / "more.rules"
    lines = [
        'directive chip.OneOrTwo { parameters operand, result; syntax "$operand" syntax "$operand `->` $result" }',
        "extend op chip.negate { type operand = result }",
    ]
    more.write_bytes("\ufeff".encode() + "\r\n".join(lines).encode())
    assert types_in(mlirtext.parse(PROGRAM, dialects=[chip, more]))["%negated"] == "f16"


def test_only_facts_are_taken(chip):
    text = chip.read_text()
    assert "Prose" not in text
    assert "op chip.module {\n  attributes sym_name: name\n  regions body\n  isolated\n  graph\n" in text


def test_records_give_the_same(chip):
    dump = [tool("llvm-tblgen-22"), "--dump-json", "-I", INCLUDE, "-I", "/usr/lib/llvm-22/include", OPS]
    records = subprocess.run(dump, capture_output=True, text=True, check=True).stdout
    assert command("dialect", "-", input=records, env={**os.environ, "PATH": ""}).stdout == chip.read_text()


def test_what_is_missing_is_named(chip, tmp_path):
    (tmp_path / "other.json").write_text(json.dumps({"name": "x"}))
    for words, environment, expected in [
        ([OPS], {}, "pass `-I DIR`, where DIR is the folder that holds `chip/Base.td`"),
        ([OPS], {"PATH": str(tmp_path)}, "install LLVM"),
        ([tmp_path / "other.json"], {}, "has no TableGen records"),
        ([INCLUDE / "none.td"], {}, "cannot read it"),
    ]:
        done = command("dialect", *words, env=os.environ | environment)
        assert (done.returncode, done.stdout) == (2, "")
        assert expected in done.stderr
    with pytest.raises(mlirtext.RuleError, match="mlirtext dialect"):
        mlirtext.parse("", dialects=[OPS])


def test_check_reads_the_configured_dialects_in_every_worker(chip, tmp_path):
    wrong = PROGRAM.replace("chip.tick", "chip.tik").replace("%and : i8", "%n : i8")
    (tmp_path / "mlirtext.toml").write_text(f'[[per-path]]\npaths = ["own/"]\ndialects = ["{chip}"]')
    for name, text in {"other/a": wrong, "own/a": wrong, "own/b": PROGRAM, "rest/a": wrong}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.mlir").write_text(text)
    done = command("check", ".", "-j2", cwd=tmp_path)
    assert [line.removeprefix("./") for line in done.stderr.splitlines() if "error:" in line or "help:" in line] == [
        "own/a.mlir:3:34: error: `%n` is used as `i8`, but its type is `index`",
        "own/a.mlir:6:12: error: the dialect `chip` has no op `chip.tik`",
        "  help: did you mean `chip.tick`?",
    ]


def test_find_and_diff_take_dialects(chip, tmp_path):
    find = ("find", "%r = chip.compare $_...", "--where", 'stated_type(r) == "i1"', "--count")
    assert command(*find, "--dialect", chip, input=PROGRAM).stdout == "1\n"
    assert command(*find, input=PROGRAM).stdout == "0\n"
    # With the declaration, the braces are a region, and an op's values may have any names.
    for name, text in (("a", "chip.scope {\n%x = chip.tick\n}"), ("b", "chip.scope { %y = chip.tick }")):
        (tmp_path / name).write_text(text)
    assert command("diff", "a", "b", "--dialect", chip, cwd=tmp_path).returncode == 0
    assert command("diff", "a", "b", "--dialect", "none.rules", cwd=tmp_path).returncode == 2


def test_one_process_uses_dialects_in_turn_and_sees_edits(tmp_path):
    rules, dialect = tmp_path / "a.rules", tmp_path / "my.rules"
    rules.write_text("rule r { match { %x = my.make\n my.use %x } rewrite { my.done } }")
    text = "%x = my.make\nmy.use %x\n"
    for declared, expected in [("pure", "my.done\n"), ("effects none", "%x = my.make\nmy.done\n")] * 2:
        dialect.write_text(f"op my.make {{ {declared} }}")
        assert mlirtext.rewrite(text, rules, dialects=[dialect]).text == expected
    dialect.write_text("pure my.*")
    loaded = [mlirtext.load_rules(rules, dialects=[dialect]), mlirtext.load_rules(rules)] * 20
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda each: "my.make" in mlirtext.rewrite(text, each).text, loaded))
    assert results == [False, True] * 20


LOOP = """
op my.repeat {
  operands count: index, inits...
  results results...
  regions body(step: index, carried...)
  syntax "$step `below` $count `with` custom<Assignments>($carried, $inits) `:` type($results) $body"
  type results = inits = carried
  effects regions
  flow for
}
op my.next { operands values...; syntax "$values `:` type($values)"; effects none; terminator; flow yield }
"""
FACT = """
fact small forward
rule constant { match { %r = arith.constant $n : i32 } infer small(r) = n < 10 }
rule mark { match { my.use %x } where small(x) == true rewrite { my.use_small %x : ${stated_type(x)} } }
"""
LOOPS = {
    "scf.for %i = %n to %n step %n iter_args(%x = %one, %y = %one) -> (i32, i32)": "scf.yield",
    "my.repeat %i below %n with (%x = %one, %y = %one) : i32, i32": "my.next",
}


def function_with(header, body):
    return f"""
    func.func @f(%n: index, %m: memref<i32>) {{
      %one = arith.constant 1 : i32
      %big = arith.constant 100 : i32
      %r:2 = {header} {{
        {body}
        {LOOPS[header]} %x, %big : i32, i32
      }}
      my.use %r#0
      my.use %r#1
      return
    }}"""


@pytest.mark.parametrize("header", LOOPS)
def test_facts_and_types_pass_through_a_loop(header):
    text = rewritten(LOOP + FACT, function_with(header, "my.use %x\n        my.use %y"))
    assert [line.strip() for line in text.splitlines() if "my.use" in line] == [
        "my.use_small %x : i32", "my.use %y", "my.use_small %r#0 : i32", "my.use %r#1",
    ]  # fmt: skip


@pytest.mark.parametrize("header", LOOPS)
def test_a_loop_does_what_its_body_does_to_memory(header):
    forward = "rule f { match { memref.store %x, %m[] : $t\n %r = memref.load %m[] : $t } replace %r with %x }"

    def program(body):
        text = function_with(header, body).replace("%big =", "memref.store %one, %m[] : memref<i32>\n      %big =")
        return text.replace("my.use %r#0", "%v = memref.load %m[] : memref<i32>\n      my.use %v")

    assert "my.use %one" in rewritten(LOOP + forward, program(""))
    assert "may write" in reasons(LOOP + forward, program("memref.store %big, %m[] : memref<i32>"))


WHEN = 'op my.when { operands c: i1; regions body; syntax "$c $body" }\nop my.sync { syntax "attr-dict" }\ndialect my\n'
BODY = "func.func @f(%c: i1) {\n  my.when %c { my.sync }\n  return\n}\n"


def test_passes_and_golden_cases_take_dialects(tmp_path):
    (tmp_path / "my.rules").write_text(WHEN)
    dump = "// -----// IR Dump {} A (a) //----- //\n{}\n"
    (tmp_path / "log").write_text(dump.format("Before", BODY) + dump.format("After", BODY.replace("my.sync", "")))
    assert "- 1 my.sync" in command("passes", "log", "--dialect", "my.rules", cwd=tmp_path).stdout
    (cases := tmp_path / "cases").mkdir()
    (cases / "a.mlir").write_text("// RUN: mlirtext check %s --dialect %S/../my.rules\nmy.synk\n")
    (cases / "b.mlir").write_text(
        "// RUN: mlirtext rewrite %s --match my.sync --to gpu.barrier --dialect ../my.rules\n" + BODY
    )
    command("golden", "--update", "cases", cwd=tmp_path)
    assert "did you mean `my.sync`" in (cases / "a.expected.txt").read_text()
    assert "{ gpu.barrier }" in (cases / "b.expected.mlir").read_text()


def test_a_pattern_on_the_command_line_may_name_parts(tmp_path):
    (tmp_path / "a.mlir").write_text("func.func @f(%a: i8) {\n  %0 = arith.addi %a, %a : i8\n  return\n}\n")
    assert command("find", "op arith.addi(%lhs : i8)", "a.mlir", "-c", cwd=tmp_path).stdout == "1\n"
    words = "--match", "op arith.addi(%lhs, %rhs) -> $t", "--to", "arith.subi %lhs, %rhs : $t"
    assert "%0 = arith.subi %a, %a : i8" in command("rewrite", "a.mlir", *words, cwd=tmp_path).stdout
