"""`shared` values, linked facts, and the queries that follow chains of views."""

import pytest
from references import verify

import mlirtext

SHARING = """
define zero() -> %c0 { %c0 = arith.constant 0 : index }
define extent(m, type) -> %dim { %dim = memref.dim $m, ${shared(zero())} : $type }
rule size {
  match { %r = "my.size"(%m) : ($type) -> index }
  rewrite { %r = "my.use"(${shared(extent(m, type))}) : (index) -> index }
}
"""


@pytest.fixture
def rewrite(tmp_path):
    def run(rules, text):
        (tmp_path / "test.rules").write_text(rules)
        result = mlirtext.rewrite(text, tmp_path / "test.rules")
        assert not result.failed, result.diagnostics
        return result.text

    return run


def size(result, buffer="%m"):
    return f'{result} = "my.size"({buffer}) : (memref<?xf32>) -> index'


def function(*lines, name="f"):
    return "\n  ".join([f"func.func @{name}(%m: memref<?xf32>, %p: i1) {{", *lines, "return"]) + "\n}\n"


LOCAL = '%local = "my.make"() : () -> memref<?xf32>'
# The text, and how many constants and dims it has afterwards.
CASES = {
    "one block": (function(size("%a"), size("%b")), 1, 1),
    "sibling regions": (function("scf.if %p {", size("%a"), "} else {", size("%a"), "}"), 1, 1),
    "an operand of the region": (function("scf.if %p {", LOCAL, size("%a", "%local"), "}", size("%b")), 1, 2),
    "there already": (function("%zero = arith.constant 0 : index", size("%a")), 1, 1),
    "there too late": (function(size("%a"), "%zero = arith.constant 0 : index"), 2, 1),
    "two functions": (function(size("%a")) + function(size("%a"), name="g"), 2, 2),
    "sibling blocks": (function("cf.cond_br %p, ^a, ^b", "^a:", size("%a"), "return", "^b:", size("%b")), 2, 2),
    "an op that may be isolated": (function('"my.scope"() ({', LOCAL, size("%a", "%local"), "}) : () -> ()"), 1, 1),
}


@pytest.mark.parametrize("name", CASES)
def test_a_shared_op_is_written_once(name, rewrite):
    before, constants, dims = CASES[name]
    after = rewrite(SHARING, before)
    assert (after.count("arith.constant"), after.count("memref.dim"), after.count("my.size")) == (constants, dims, 0)
    assert "my.scope" not in after.partition("arith.constant")[2]
    verify(after)


LINKS = """
fact colour linked
rule paint { match { %r = my.red } infer colour(r) = "red" }
rule blank { match { %r = my.blank } infer colour([r]) = [[none]] }
rule wants { match { my.wants_blue %v } infer colour([v]) = [["blue"]] }
rule pass { match { %r = my.pass %v } infer colour([v, r]) = [[0], [0]] }
stage tell { once }
rule tell {
  match { %r = my.pass %v }
  for _, text in unknowns("colour") { rewrite { %r = my.${text} %v } }
}
"""


@pytest.mark.parametrize(
    ("first", "last", "expected"),
    [
        ("my.red", "", ["red"] * 3),
        ("my.other", "my.wants_blue %c", ["blue"] * 3),
        ("my.blank", "my.wants_blue %c", ["blue", "pass", "blue"]),
    ],
    ids=["from a definition", "from a use", "not through a member that is none"],
)
def test_a_linked_fact_spreads_both_ways(first, last, expected, rewrite):
    after = rewrite(LINKS.replace("my.${text}", '${"my.${text}"}'), "\n".join(
        [f"%v = {first}", "%a = my.pass %v", "%b = my.pass %v", "%c = my.pass %a", last]
    ))  # fmt: skip
    assert [op.name[3:] for op in mlirtext.parse(after).walk()][1:4] == expected


CHAINS = """
rule ends {
  match { %r = my.ask %v }
  let source = unexpected_source([v], ["my.good*"], ["my.view"], ["my.update"])
  let user = unexpected_user([r], ["my.good*"], ["my.view"])
  rewrite { %r = my.told %v [${source or "fine"}, ${user or "fine"}] }
}
"""


@pytest.mark.parametrize(
    ("operand", "user", "told"),
    [("%view", "my.bad", "[my.bad, my.bad]"), ("%x", "my.good2", "[fine, fine]"), ("%y", "my.good", "[my.bad, fine]")],
)
def test_chains_are_followed_to_their_ends(operand, user, told, rewrite):
    lines = ["%good = my.good", "%bad = my.bad", "%view = my.view %bad, %good", "%x, %y = my.update %bad, %good, %view"]
    after = rewrite(CHAINS, "\n".join([*lines, f"%r = my.ask {operand}", "%seen = my.view %r", f"{user} %seen"]))
    assert f"my.told {operand} {told}" in after
