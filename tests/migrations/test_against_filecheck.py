"""Directives made from old IR pass on the migrated IR, unless they were reported or could be new as they stood."""

import os
import random
import re
from collections import Counter

import pytest
from mangling import Case, passing, trials, weakened
from references import ROOT, read
from rewriting import load

import mlirtext

ROUNDS = int(os.environ.get("MLIRTEXT_DIRECTIVES", "60"))
SAMPLES = {
    "init-tensor": [
        "%e = linalg.init_tensor [%rows, 8, %cols] : tensor<?x8x?xf32>",
        "%e = linalg.init_tensor [16] : tensor<16xi8>",
    ],
    "extract-from": [
        "%e = vector.extract %pair#1[3, 0] : vector<4x2x8xf16>",
        "%e = vector.extract %v[7] : vector<8xi32>",
    ],
    "fill-ins-outs": [
        "%f = linalg.fill(%zero, %out) : f32, tensor<4x?xf32> -> tensor<4x?xf32>",
        'linalg.fill(%one, %buffer) {tag = "hot"} : i16, memref<12xi16>',
    ],
    "output-shape": ["%w = tensor.expand_shape %t [[0, 1], [2]] : tensor<6x5xf32> into tensor<2x3x5xf32>"],
    "strict-properties": [
        "%s = vector.insert_strided_slice %a, %b {offsets = [2, 0], strides = [1]} : vector<4xi8> into vector<3x4xi8>",
        "%s, %t = vector.scan <add>, %a, %b {inclusive = true, reduction_dim = 1 : i64} : vector<2x4xi8>, vector<2xi8>",
    ],
    "swap-clauses": ["%b = my.subspan set(0) offset(%start) alignment(64) flags(None) : memref<4xf32>"],
    "drop-attribute": [
        "func private @f(i32) attributes {first = 1 : i8, iree.module.export, last}",
        "func private @g(i32) attributes {iree.module.export}",
    ],
    "wrap-dispatch-tensor": ["%b = my.load %c : !flow.dispatch.tensor<readonly:?x4xf32>{%n} -> tensor<?x4xf32>"],
}
ANCHORS = r"linalg\.\w+|vector\.\w+|tensor\.expand_shape|offset|iree\.module\.export|!flow\.dispatch\.tensor"


def pattern_for(piece, chance, names):
    """A FileCheck pattern for some tokens, with variables and regexes in the place of some."""
    written = []
    for token in piece:
        if token is None:
            written.append("{{.*}}")
        elif token[0] == "%" and chance.random() < 0.7:
            name = f"V{next(names)}"
            written.append(chance.choice([f"%[[{name}:[a-z]+]]", f"[[{name}:%[a-z]+]]", "%{{[a-z]+}}", "%{{.+}}"]))
        elif token.isdigit() and chance.random() < 0.1:
            written.append(chance.choice(["{{[0-9]+}}", f"[[V{next(names)}:[0-9]+]]"]))
        else:
            written.append(token)
    for index, token in enumerate(written[:-1]):
        if token in "[{" and written[index + 1].startswith(token):
            written[index] = "{{\\" + token + "}}"
    return "".join(written)


def directive_for(op, prefix, chance):
    """Lines that match `op`: cut short, with stretches left out, and split."""
    anchor = re.search(ANCHORS, op)
    tokens = re.findall(r"%\w+|[A-Za-z_][\w.]*|\d+|->|.", op[anchor.end() :])
    if chance.random() < 0.6:
        tokens = tokens[: chance.randrange(len(tokens) + 1)]
        if tokens and tokens[-1].isalpha() and chance.random() < 0.3:
            tokens[-1] = tokens[-1][: chance.randrange(len(tokens[-1])) + 1]
    lead = op[: anchor.start()] if chance.random() < 0.5 or not op.startswith("%") or "my." in op else ""
    pieces = [[lead + anchor[0]]]
    is_literal = chance.random() < 0.15
    skipped = 0
    left_out = ""
    for token in tokens:
        if skipped:
            skipped -= 1
            left_out += token
        elif token == " " and chance.random() < 0.15:
            pieces.append([])
            skipped = chance.choice([0, 0, 0, 1, 2, 4])
        elif not is_literal and chance.random() < 0.04:
            pieces[-1].append(None)
            left_out += token
            skipped = chance.randrange(6)
        else:
            pieces[-1].append(token)
    # The stated limit: gaps that leave one bracket and enter another cannot be seen.
    if re.search(r"\).*\(|\].*\[|(?<!-)>.*<", left_out):
        return directive_for(op, prefix, chance)
    names = iter(range(100))
    patterns = [
        "".join(piece)
        if is_literal
        else piece[0] + pattern_for(piece[1:], chance, names)
        if piece is pieces[0]
        else pattern_for(piece, chance, names)
        for piece in pieces
    ]
    patterns = [pattern.strip() for pattern in patterns if pattern.strip()]
    modifier = "{LITERAL}" * is_literal
    return "".join(f"// {prefix}{'-SAME' * bool(n)}{modifier}: {pattern}\n" for n, pattern in enumerate(patterns))


def passes(directive, prefix, op, folder):
    return passing([Case(directive, op)], prefix, folder)[0]


@pytest.mark.parametrize("recipe", SAMPLES)
def test_directives_pass_or_are_reported(recipe, tmp_path):
    rules = mlirtext.load_rules(ROOT / "docs" / "cookbook" / f"{recipe}.rules")
    chance = random.Random(recipe)
    faults, rewritten, tried = [], 0, 0
    for _ in range(ROUNDS):
        op, prefix = chance.choice(SAMPLES[recipe]), chance.choice(["CHECK", "GPU-2", "small"])
        directive = directive_for(op, prefix, chance)
        if not passes(directive, prefix, op, tmp_path):
            continue
        tried += 1
        result = mlirtext.rewrite(f"// RUN: FileCheck --check-prefix={prefix}\n{directive}{op}\n", rules)
        _, *lines, new_op = result.text.splitlines()
        new = "".join(line + "\n" for line in lines)
        assert new_op != op and not result.failed, directive
        rewritten += new != directive
        if mlirtext.rewrite(result.text, rules).text != result.text:
            faults.append(f"a second run changes\n{directive}{new}")
        elif not passes(new, prefix, new_op, tmp_path):
            # With no IR to tell its age, a directive is reported only if it cannot be new.
            could_be_new = new == directive and not mlirtext.rewrite(directive, rules).left
            if new != directive or not (result.left or could_be_new):
                faults.append(f"{new_op} fails\n{directive}{new}")
    assert not faults, "\n".join(faults)
    assert tried > ROUNDS * 0.8
    assert rewritten > tried * 0.05


def upgraded_ops(rules):
    """The lines of the golden cases that one migration turns into another line."""
    cases = [path for path in sorted((ROOT / "golden" / "upgrade").glob("*.mlir")) if ".expected" not in path.name]
    migrations = {rule.name for rule in rules.rules if rule.migration}
    for line in sorted({line.strip() for path in cases for line in read(path).splitlines() if "//" not in line}):
        if len(list(rules.mentions.find(line))) == 1:
            result = mlirtext.rewrite(line + "\n", rules)
            is_one_line = result.text.count("\n") == 1 and result.text.strip()
            if result.applied and migrations.issuperset(result.applied) and not result.diagnostics and is_one_line:
                yield line


def mangled(folder, between=""):
    """How many mangled directives had each outcome, and those that fail unreported or check less than they did."""
    upgrade = mlirtext.load_rules("upgrade", {"llvm": 24})
    sets = [
        (ops, mlirtext.load_rules(ROOT / "docs" / "cookbook" / f"{name}.rules"), 2) for name, ops in SAMPLES.items()
    ]
    chance = random.Random(0)
    outcomes, faults = Counter(), []
    for ops, rules, share in [*sets, (list(upgraded_ops(upgrade)), upgrade, 16)]:
        results = list(trials(ops, rules, chance, ROUNDS * share, folder, between))
        rewritten = [(old, new) for outcome, old, new in results if outcome == "rewritten"]
        outcomes.update(outcome for outcome, _, _ in results)
        for outcome, old, new in results + [("weakened", *each) for each in weakened(rewritten, rules, folder)]:
            is_fault = outcome in ("wrong", "missed", "broken", "weakened")
            faults += [f"{outcome}: {old.op}\n{old.checks}{new.checks}"] * is_fault
    print(dict(outcomes), *faults, sep="\n")
    assert outcomes["rewritten"] > outcomes.total() * 0.3
    assert outcomes["needless"] < outcomes.total() * 0.15
    return outcomes, faults


def test_mangled_directives_never_fail_unreported(tmp_path):
    assert mangled(tmp_path)[1] == []


def test_mangled_directives_without_a_witness_seldom_do(tmp_path):
    """A gap can hide which text a hole has, and then only an op could tell."""
    outcomes, faults = mangled(tmp_path, "// -----\n")
    assert len(faults) < outcomes.total() / 200, "\n".join(faults)


@pytest.mark.parametrize(
    ("directive", "op"),
    [
        ("!llvm.ptr<", "llvm.func @free(!llvm.ptr<i8>)"),
        ("!llvm.ptr{{.*}}i8", "llvm.func @free(!llvm.ptr<i8>)"),
        ("nvvm.reqntid = {{.*}}4, 1]}", "llvm.func @f() attributes {nvvm.reqntid = [8, 4, 1]}"),
        ("nvvm.reqntid =\n// CHECK-SAME: 4, 1]}", "llvm.func @f() attributes {nvvm.reqntid = [8, 4, 1]}"),
        ("{nvvm.reqntid{{.+}}[", "llvm.func @f() attributes {nvvm.reqntid = [8, 4, 1]}"),
        ("llvm.mlir.constant(4\n// CHECK-SAME: : index) : i64", "%c = llvm.mlir.constant(4 : index) : i64"),
        (
            'spirv.GroupNonUniformFAdd {{.*}}"Reduce" %x',
            '%r = spirv.GroupNonUniformFAdd "Subgroup" "Reduce" %x : f32',
        ),
        ("arith.addi %n, %n {overflowFlags =", "%e = arith.addi %n, %n {overflowFlags = #arith.overflow<nsw>} : i32"),
        (
            "xegpu.dpas %a, %b {",
            "%0 = xegpu.dpas %a, %b {layout_a = #l} : vector<8xf16>, vector<8xf16> -> vector<8xf32>",
        ),
        (
            "llvm.mlir.global_ctors [[V:.*]], priorities = [0 : i32]}",
            "llvm.mlir.global_ctors {ctors = [@start], priorities = [0 : i32]}",
        ),
        (
            "bufferization.alloc_tensor(){{.+}}i64,",
            "%e = bufferization.alloc_tensor() {memory_space = 1 : i64, tag} : tensor<4xf32>",
        ),
        (
            "transform.structured.tile_reduction_using_forall %s by num_threads = [4], tile_sizes = [] : (!a) -> !b",
            "transform.structured.tile_reduction_using_forall %s by num_threads = [4], tile_sizes = [] : (!a) -> !b",
        ),
    ],
)
def test_an_old_directive_without_a_witness_is_not_taken_for_current(directive, op):
    text = f"// RUN: tool --split-input-file | FileCheck %s\n// CHECK: {directive}\n// -----\n{op}\n"
    result = mlirtext.rewrite(text, mlirtext.load_rules("upgrade", {"llvm": 24}))
    assert result.applied
    assert result.mentions.current == 0


def test_a_weakened_directive_would_be_noticed(tmp_path):
    rules = load("migration m { match { a.old $n } rewrite { a.new $n } }")
    old = Case("// CHECK: a.old 1\n", "a.old 1")
    same, less = (Case(f"// CHECK: a.new {each}\n", "a.new 1") for each in ("1", "{{.*}}"))
    assert [new.checks for _, new in weakened([(old, same), (old, less)], rules, tmp_path)] == [less.checks]
