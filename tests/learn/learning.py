"""Learns from pairs of ops, and applies what was learnt."""

import mlirtext
from mlirtext.learn.edits import Example
from mlirtext.learn.examples import learn
from mlirtext.rules.loading import RuleText


def functions(ops):
    """Each op in a test of its own."""
    return "".join(f"func.func @test{i}() {{\n{f'  {op}' if op else ''}\n  return\n}}\n" for i, op in enumerate(ops))


def sides(edits):
    """An edit is `before => after`, or an op that was left alone."""
    pairs = [line.strip().split(" =>") for line in edits.strip().splitlines()]
    return [pair[0] for pair in pairs], [pair[-1].strip() for pair in pairs]


def lesson_from(*files):
    return learn([Example(f"{i}.mlir", *map(functions, sides(edits))) for i, edits in enumerate(files)])


def applied(rules, text):
    return mlirtext.rewrite(text, RuleText("learnt.rules", rules))


def spacing_aside(text):
    return "".join(text.split())


def check(rules, cases):
    """Each line is `before => after`, `op => reported`, or an op that stays in silence."""
    for before, after in zip(*sides(cases), strict=True):
        result = applied(rules, functions([before]))
        expected = functions([before if after == "reported" else after])
        assert spacing_aside(result.text) == spacing_aside(expected), rules
        assert bool(result.diagnostics) == (after == "reported"), (rules, before, result.diagnostics)
        assert applied(rules, result.text).text == result.text
