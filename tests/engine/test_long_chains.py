"""Rules that come to an end settle, however long the chain. Those that do not are named."""

import re
from collections import Counter

import pytest
from rewriting import run

LONG, SHORT = 100_000, 2_000

FOLD = (
    "rule fold { match { %r = arith.addi %a, %b : $t } "
    "rewrite { %r = arith.constant ${constant(a) + constant(b)} : $t } }\n"
)
DEAD = "rule dead { only arith.*  match { %r = $_ $_... } erase }\n"
CANCEL = "rule cancel { match { %n = arith.xori %x, %k : $_\n%r = arith.xori %n, %k : $_ } replace %r with %x }\n"
KNOWN = """fact small forward
rule start { match { %r = arith.constant $_ : $_ } infer small(r) = true }
rule step { match { %r = arith.divui %a, %_ : $_ } where small(a) infer small(r) = true }
rule unsigned { match { %r = arith.divsi %a, %b : $t } where small([a, b]) == [true, true]
  rewrite { %r = arith.divui %a, %b : $t } }"""


def function(ops, result):
    body = "".join(f"  {op}\n" for op in ["%v0 = arith.constant 1 : i32", *ops])
    return f"func.func @f() -> i32 {{\n{body}  return {result} : i32\n}}\n"


def chain(name, length):
    return [f"%v{index + 1} = arith.{name} %v{index}, %v0 : i32" for index in range(length)]


def constants(length):
    return [f"%v{index} = arith.constant {index + 1} : i32" for index in range(1, length + 1)]


def last_first(ops):
    """A block for each op, written in the opposite order of their execution."""
    blocks = [f"^b{index}:\n  {op}\n  cf.br ^b{index + 1}" for index, op in enumerate(ops)]
    return ["cf.br ^b0", *reversed(blocks), f"^b{len(ops)}:"]


def without_unused_constants(text):
    """Whether a constant that a fold wrote and no longer needs stays is not at issue here."""
    used = Counter(re.findall(r"%\w+", text))
    return re.sub(r"  (%\w+) = arith.constant .*\n", lambda found: found[0] * (used[found[1]] > 1), text)


def assert_settles(rules, before, after, view=str):
    result = run(rules, before)
    assert not result.failed, result.diagnostics[0].message
    is_as_expected = view(result.text) == view(after)  # A diff of these would take minutes.
    assert is_as_expected, result.text[-500:]
    return result.applied


def test_a_fold_runs_forwards():
    before, after = function(chain("addi", LONG), f"%v{LONG}"), function(constants(LONG), f"%v{LONG}")
    assert assert_settles(FOLD, before, after, without_unused_constants) == {"fold": LONG}


def test_dead_code_goes_backwards():
    assert assert_settles(DEAD, function(chain("addi", LONG), "%v0"), function([], "%v0")) == {"dead": LONG}


def test_a_fold_runs_against_the_order_of_the_text():
    before, after = (function(last_first(ops), f"%v{SHORT}") for ops in (chain("addi", SHORT), constants(SHORT)))
    assert_settles(FOLD, before, after, without_unused_constants)


def test_dead_code_goes_with_the_order_of_the_text():
    before = function(last_first(chain("addi", SHORT)), "%v0")
    assert_settles(DEAD, before, "".join(line for line in before.splitlines(keepends=True) if "addi" not in line))


def test_a_fold_and_dead_code_together():
    after = f"func.func @f() -> i32 {{\n  {constants(SHORT)[-1]}\n  return %v{SHORT} : i32\n}}\n"
    assert_settles(FOLD + DEAD, function(chain("addi", SHORT), f"%v{SHORT}"), after)


def test_pairs_cancel():
    assert_settles(CANCEL + DEAD, function(chain("xori", SHORT), f"%v{SHORT}"), function([], "%v0"))


def test_each_rewrite_gives_the_fact_for_the_next():
    assert_settles(KNOWN, function(chain("divsi", SHORT), f"%v{SHORT}"), function(chain("divui", SHORT), f"%v{SHORT}"))


def swap(name, old, new):
    return f"rule {name} {{ match {{ %r = arith.{old} %a, %b : $t }} rewrite {{ %r = arith.{new} %a, %b : $t }} }}\n"


ENDLESS = {
    "two": (swap("there", "ori", "xori") + swap("back", "xori", "ori"), ["there", "back"]),
    "three": (
        swap("one", "ori", "xori") + swap("two", "xori", "andi") + swap("three", "andi", "ori"),
        ["one", "two", "three"],
    ),
    "one": (
        "rule commute { match { %r = arith.ori %a, %b : $t } rewrite { %r = arith.ori %b, %a : $t } }",
        ["commute"],
    ),
    "through a new op": (
        "rule wrap { match { %r = arith.ori %a, %b : $t } "
        "rewrite { %n = arith.xori %a, %b : $t\n%r = math.absi %n : $t } }\n"
        "rule unwrap { match { %n = arith.xori %a, %b : $t\n%r = math.absi %n : $t } "
        "rewrite { %r = arith.ori %a, %b : $t } }",
        ["wrap", "unwrap"],
    ),
    "growing": (
        (
            "rule grow { match { %r = arith.ori %a, %b : $t } rewrite { %n = arith.andi %a, %b : $t\n"
            "%r = arith.ori %n, %b : $t } }"
        ),
        ["grow"],
    ),
}


@pytest.mark.parametrize("length", [1, SHORT])
@pytest.mark.parametrize(("rules", "names"), ENDLESS.values(), ids=ENDLESS)
def test_endless_rules_are_named_and_the_fold_beside_them_is_not(rules, names, length):
    text = function([*chain("addi", length), f"%r = arith.ori %v{length}, %v0 : i32"], "%r")
    result = run(FOLD + rules, text)
    is_left = result.text == text
    assert is_left
    assert result.failed
    [message] = [each.message for each in result.diagnostics if each.severity == "error"]
    assert [name for name in [*names, "fold"] if f"`{name}`" in message] == names
