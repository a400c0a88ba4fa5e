import json

import pytest
import references
from command_line import GENERIC, OLD, SWAP, UNDEFINED, VERIFIER, mlirtext, put

from mlirtext import parse
from mlirtext.check.checking import check_text
from mlirtext.engine.language.rule_set import RuleSet
from mlirtext.syntax.document import chunk_spans

LOOP = "scf.for %i = %n to %n step %n {\n%s\n}"


def function(body):
    return f"func.func @f(%n: index) {{\n{body}\nreturn\n}}\n"


def loop(body):
    return LOOP.replace("%s", body)


def messages(text):
    faults, refusals = check_text(text, RuleSet([]))
    return [each.message for each in refusals + faults]


ADD = "%a = arith.addi %n, %n : index"
FAULTS = {
    "`%m` is not defined": function(ADD.replace("%n,", "%m,")),
    "`%a` is not defined": function(loop(ADD) + '\n"my.use"(%a) : (index) -> ()'),
    "`%i` is not defined": function(loop("") + '\n"my.use"(%i) : (index) -> ()'),
    "`%n` is not defined": function("") + 'func.func @g() {\n"my.use"(%n) : (index) -> ()\nreturn\n}',
    "`%end` is not defined": function(loop("").replace("to %n", "to %end")),
    "`%a` is defined twice": function(f'{ADD}\n"my.use"(%a) : (index) -> ()\n{ADD}'),
    "`%n` is defined twice": function(loop(ADD.replace("%a", "%n"))),
    "`%i` is defined twice": function(loop(loop(""))),
    "`%x` is defined twice": "func.func @f(%x: i32, %x: i32) {\nreturn\n}",
    "`%a` is used before it is defined": function(ADD.replace("%n,", "%a,")),
    "`%r` has no result number 2": function('%r:2 = "my.two"() : () -> (i1, i1)\n"my.use"(%r#2) : (i1) -> ()'),
    "alias `#mop` is not defined": GENERIC.replace("[#map", "[#mop"),
    "alias `!t` is not defined": "func.func private @f(!t)",
    "alias `#a` is defined twice": "#a = 1\n#a = 2\n",
    "block `^gone` is not defined": function("cf.br ^gone\n^here:"),
    "block `^here` is defined twice": function("cf.br ^here\n^here:\ncf.br ^here\n^here:"),
    "this `arith.addi` stops in the middle": "func.func @f(%n: index) {\n%a = arith.addi %n, %n :\n}",
    "this `[` meets `)` before it is closed": '"my.op"() {a = [[[1], [2]), 3]} : () -> ()',
    "this `{` is never closed": "func.func @f() {\nreturn\n",
    "this string is never closed": '"my.op"() {a = "x} : () -> ()',
}


@pytest.mark.parametrize("message", FAULTS)
def test_true_alarms(message):
    assert references.run("mlir-opt-22", "--allow-unregistered-dialect", text=FAULTS[message])[0] == 1
    assert messages(FAULTS[message]) == [message]


@pytest.mark.parametrize(("folder", "tool", "least"), [("llvm", "mlir-opt-22", 3000), ("iree", "iree-opt", 3000)])
def test_no_false_alarm_on_the_corpus(folder, tool, least):
    texts = references.texts_in(f"corpus/{folder}").values()
    chunks = [text[start:end] for text in texts for start, end in chunk_spans(text)]
    assert len(chunks) > least
    # Only a chunk with an alarm can have a false one. The last chunk shows that the tool can accept one.
    alarming = [chunk for chunk in chunks if messages(chunk)] + [UNDEFINED, GENERIC]
    for name in dict.fromkeys([tool, "mlir-opt-22", "iree-opt"]):
        printed = references.print_each(name, alarming)
        assert [chunk for chunk, (_, output) in zip(alarming, printed, strict=True) if output] == [GENERIC]


def test_a_lost_definition_is_found_in_real_text():
    found = []
    for text in list(references.texts_in("corpus/llvm").values())[::3]:
        document = parse(text)
        uses = (use for op in document.walk() if not op.regions for use in op.operands)
        if not messages(text) and (use := next(uses, None)):
            spoilt = text[: use.offset] + "%lost" + text[use.offset + len(use.name) :]
            found.append(messages(spoilt) == ["`%lost` is not defined"])
    assert len(found) > 100 and all(found)


def test_a_report_has_place_line_caret_and_help():
    put({"a.mlir": GENERIC.replace("[#map", "[#mop"), "b.mlir": OLD})
    done = mlirtext("check", ".")
    first, line, caret, help, summary = done.errors.splitlines()
    assert (done.status, done.output, first) == (1, "", "a.mlir:3:41: error: alias `#mop` is not defined")
    assert line[caret.index("^") : len(caret)] == "#mop"
    assert (help, summary) == ("  help: did you mean `#map`?", "1 problem in 2 files")
    assert mlirtext("check", "b.mlir") == (0, "", "")


def test_only_verifier_rules_run():
    put({"all.rules": SWAP + VERIFIER})
    done = mlirtext("check", "-r", "all.rules", text=OLD)
    assert (done.status, done.output) == (1, "")
    assert done.errors.startswith("<stdin>:2:") and "warning: my.old is deprecated" in done.errors


PARTS = "// RUN: split-file %s %t\n// RUN: mlir-opt %t/good.mlir\n// RUN: not mlir-opt %t/bad.mlir\n"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (f"// expected-error @+2 {{{{undeclared}}}}\n{UNDEFINED}", 0),
        (f"// expected-error @+1 {{{{x}}}}\n{OLD}// -----\n{UNDEFINED}", 1),
        (f"// RUN: not mlir-opt %s\n{UNDEFINED}", 0),
        (f"// RUN: cat %s | not mlir-opt\n{UNDEFINED}", 0),
        (f"// RUN: sed s/a/b/ %s > %t.in\n// RUN: (not mlir-opt < %t.in 2>&1) | FileCheck %s\n{UNDEFINED}", 0),
        (f"// RUN: mlir-opt %s -verify-diagnostics\n// RUN: not mlir-opt %s\n{UNDEFINED}", 0),
        (f"// RUN: not mlirtext check %s\n{UNDEFINED}", 1),
        (f"// RUN: not mlir-opt %s\n// RUN: not mlirtext check %s\n{UNDEFINED}", 1),
        (f"// RUN: not mlir-opt /dev/null --no-such-flag\n{UNDEFINED}", 1),
        (f"// RUN: iree-compile %s | not iree-run-module --module=-\n{UNDEFINED}", 1),
        (f"// RUN: mlir-opt %s -o %t\n// RUN: not mlir-translate %t\n{UNDEFINED}", 1),
        (f"// RUN: mlir-opt %s | not grep x\n// RUN: not diff %s %t\n{UNDEFINED}", 1),
        (f"// RUN: mlir-opt %s\n// RUN: not mlir-opt %s --no-such-flag\n{UNDEFINED}", 1),
        (f"{PARTS}//--- good.mlir\n{OLD}//--- bad.mlir\n{UNDEFINED}", 0),
        (f"{PARTS}//--- good.mlir\n{UNDEFINED}//--- bad.mlir\n{UNDEFINED}", 1),
        (f"// mlirtext: skip-file\n{UNDEFINED}", 0),
    ],
)
def test_what_is_invalid_on_purpose_passes(text, status):
    assert mlirtext("check", text=text).status == status


@pytest.mark.parametrize(
    "text",
    ["a.b " + "[" * 500_000, "// expected-error {{x}}\n" + "a.b {\n" * 200_000, "ML\udcefR\0"],
    ids=["brackets", "regions", "bytecode"],
)
def test_what_cannot_be_checked_gives_status_2(text):
    done = mlirtext("check", text=text)
    assert (done.status, done.errors.count(": error: ")) == (2, 1)


USE = '"my.use"(%x) : (i32) -> ()'
EXPECTATIONS = [
    (0, USE + " // expected-error {{}}"),
    (0, "// expected-error @+1 {{ }}\n" + USE),
    (0, "// expected-error@below {{}}\r\n" + USE),
    (0, USE + "\n// expected-error @above {{}}"),
    (0, USE + "\n\n// expected-error @-2 {{}}"),
    (0, "// expected-error-re @+1 {{{{undeclared|not defined}}}}\n" + USE),
    (0, f"// expected-error @+1 {{{{}}}}\n{USE}\n// -----\n// expected-error @+1 {{{{}}}}\n{USE}"),
    (0, "// expected-error-re @+1 {{{{[[:alpha:]]+[[:space:]]}}}}\n" + USE),
    (1, "// expected-error-re @+1 {{{{[[:digit:]]{9,}x}}}}\n" + USE),
    (0, "func.func private @f()"),
    (1, USE),
    (1, "// expected-error @+1 {{}} and more\n" + USE),
    (1, "// expected-error @+1 {{}}\nfunc.func private @f()"),
    (1, "// expected-error @+1 {{another message}}\n" + USE),
    (1, "// expected-error @+1 {{.*}}\n" + USE),
    (1, "// expected-error @+2 {{}}\n" + USE),
    (1, "// expected-error @below {{}}\n\n" + USE),
    (1, "// expected-warning @+1 {{}}\n" + USE),
    (1, "// expected-error @+2 {{}}\n// expected-error @+1 {{}}\n" + USE),
    (1, "// expected-error-re @+1 {{ {{(}} }}\n" + USE),
]


@pytest.mark.parametrize(("status", "text"), EXPECTATIONS)
def test_verify_diagnostics_agrees_with_mlir_opt(status, text):
    flags = ["--verify-diagnostics", "--allow-unregistered-dialect", "--split-input-file"]
    assert references.run("mlir-opt-22", *flags, text=text + "\n")[0] == status
    assert mlirtext("check", "--verify-diagnostics", text=text + "\n").status == status


def test_json_and_annotations_keep_text_as_text():
    name = "a,b: 100%\n::error::[bold].mlir"
    put({name: UNDEFINED, "fine.mlir": OLD})
    record = {"path": name, "line": 2, "column": 10, "severity": "error", "message": "`%gone` is not defined"}
    done = mlirtext("check", ".", "--format", "json")
    assert (done.status, json.loads(done.output)) == (1, [{**record, "help": "", "rule": ""}])
    assert mlirtext("check", "fine.mlir", "--format", "json") == (0, "[]\n", "")
    assert mlirtext("check", ".", "--format", "github").output == (
        "::error file=a%2Cb%3A 100%25%0A%3A%3Aerror%3A%3A[bold].mlir,line=2,col=10::`%25gone` is not defined\n"
    )
