"""A decision that rests on the ops in a short region is replayed, and only on ops whose regions are alike."""

import random

import pytest
from rewriting import rule, run

from mlirtext.engine.driver import deciding, job

BODIES = [
    ["%r = my.add %a, %b", "my.yield %r"],
    ["%r = my.add %a, %a", "my.yield %r"],
    ["%r = my.add %b, %a", "my.yield %r"],
    ["%r = my.add %a, %b", "my.yield %a"],
    ["%r = my.add %a, %outer", "my.yield %r"],
    ["%r = my.add %a, %x", "my.yield %r"],
    ["%r = my.mul %a, %b", "my.yield %r"],
    ["%r = my.add %a, %b", "%s = my.add %r, %b", "my.yield %s"],
    ["%r = my.add %a, %b // a note", "my.yield %r"],
    ["%r = my.add %a, %b", "// another", "my.yield %r"],
    ["%r = my.add %a, %b", "my.call @g", "my.yield %r"],
    ["%r = my.add %a, %b", "my.br ^bb1", "^bb1:", "my.yield %r"],
    [*(f"%t{n} = my.add %a, %b" for n in range(60)), "my.yield %t0"],
]
LOOP = "%result = my.loop todo %in $body"
RULES = {
    "a pattern with a region": rule(
        'set mark = "sum"',
        'where mark == "todo"',
        match="%result = my.loop $mark %in {\n^bb0(%p: $_, %q: $_):\n %sum = my.add %p, %q\n my.yield %sum\n}",
    ),
    "a captured operand": rule(
        'where mark == "todo"',
        'set mark = "own"',
        match="%result = my.loop $mark %in {\n^bb0(%p: $_, %q: $_):\n %sum = my.add %p, %in\n my.yield %sum\n}",
    ),
    "each": rule(
        'let one = fresh("one")',
        'where has_op("my.add")',
        "insert before { $one = my.one }",
        "each in body { match { %sum = my.add %p, %q }\n rewrite { %sum = my.fma %p, $one, %q } }",
        match=LOOP,
    ),
    "each with a repeated hole": rule(
        "each in body { match { %sum = my.add %p, %p }\n replace %sum with %p }", match=LOOP
    ),
    "each with a warning": rule('each in body { match { %_ = my.mul %_, %_ }\n warning "a product" }', match=LOOP),
    "a region that goes": rule(
        "rewrite { %result = my.sum %in }",
        match="%result = my.loop todo %in {\n^bb0(%p: $_, %q: $_):\n %sum = my.add %p, %_\n my.yield %sum\n}",
    ),
    "an op that goes with its region": rule("erase", match=LOOP),
    "a value that only the region uses": rule(
        "rewrite { %result = my.flat }", "erase %in", match="%in = my.source\n%result = my.loop todo %in $_"
    ),
    "collect": rule(
        'where mark == "todo"',
        "collect in body { %sums = my.add %firsts, %_ }",
        'set mark = "n${len(sums)}_${len([each for each in firsts if each in sums])}"',
        match="%result = my.loop $mark %in $body",
    ),
    "insert into": rule('where not has_op("my.trace")', "insert into body {\n my.trace %in [1,\n  2]\n}", match=LOOP),
}


def program(seed):
    choose = random.Random(seed).choice
    lines = ["func.func @f(%x: f32, %outer: f32) {"]
    for number in range(400):
        indent = choose(["    ", "\t"])
        source = f"%s{number}"
        lines += [f"  {source} = my.source", f"  %v{number} = my.loop todo {choose(['%x', '%outer', source])} {{"]
        body = [line.replace("%x", choose(["%x", source])) for line in choose(BODIES)]
        lines += ["  ^bb0(%a: f32, %b: f32):", *(indent + line for line in body), "  }"]
        lines += choose([[], [], [f"  my.use {source}"], [f"  my.use %v{number}"]])
    return "\n".join([*lines, "  return", "}", ""])


@pytest.mark.parametrize("name", RULES)
def test_a_replay_gives_what_the_rule_would(name, monkeypatch):
    tries = []
    attempt = deciding.Attempt.run
    monkeypatch.setattr(deciding.Attempt, "run", lambda *arguments: tries.append(1) or attempt(*arguments))
    replayed = run(RULES[name], program(1))
    with_replay = len(tries)
    assert not replayed.failed
    assert replayed.applied or replayed.diagnostics
    tries.clear()
    monkeypatch.setattr("mlirtext.engine.driver.job.SHORTCUTS", job.SHORTCUTS - {"replay"})
    assert run(RULES[name], program(1)) == replayed
    assert with_replay < len(tries) * 0.75


def test_results_that_leave_a_pack_are_named_after_it():
    rules = rule(
        'let flat = fresh("flat")',
        "set results = [results[0], flat]",
        'set mark = "done"',
        'where mark == "todo"',
        "insert after { ${results[1]} = my.copy $flat }",
        match="%results... = my.pair $mark",
    )
    text = "".join(f"%{name}:2 = my.pair todo\nmy.use %{name}#1\n" for name in ("a", "7", "b", "8"))
    uses = [line for line in run(rules, text).text.splitlines() if "my.use" in line]
    assert uses == ["my.use %a_2", "my.use %result_1", "my.use %b_2", "my.use %result_3"]


def test_a_conversion_that_takes_over_uses_is_written_though_it_undoes_another():
    rules = """
    stage once { once }
    define cast(value, before, after) -> %cast { %cast = my.cast $value : $before to $after }
    rule first { match { %r = my.first %a } rewrite { %r = my.cast %a : A to B } let _ = converted(r, "A", "B") }
    stage later { once }
    rule second { match { %r = my.second %a } replace %r with converted(cast(a, "B", "A"), "B", "A") }
    """
    after = run(rules, "%x = my.source\n%y = my.first %x\n%z = my.second %y\nmy.use %z\n").text
    assert after.endswith("%cast = my.cast %y : B to A\nmy.use %cast\n")
