"""Long input on which quadratic work would meet the cap on processor time."""

import pytest
from capping import capped
from rewriting import rule, simple

COUNT = 40_000
RENAME = simple("a.old %x", "a.new %x")
ERASE = rule("erase", match="a.old %x")
FOLD = rule("replace %z with %x", match="%y = arith.negf %x : $_\n %z = a.old %y")
FOLLOW = rule("where mode == 0", "insert after x { a.post }", "set mode = 1", match="a.old %x, $mode")
DESCRIPTOR = "!xegpu.tensor_desc<8x16xf32>"


def numbered(line, count=COUNT):
    return "".join(line.replace("N", str(number)) for number in range(count))


def function(body):
    return f"func.func @f(%x: i1) {{\n{body}}}\n"


REWRITES = {
    "skip comments": (RENAME, lambda: numbered("// mlirtext: skip\na.old %x\na.old %x\n")),
    "expectations beside erased ops": (ERASE, lambda: numbered("// expected-remark @+1 {{x}}\na.stay\na.old %x\n")),
    "expectations on one op": (RENAME, lambda: numbered("// expected-remark @below {{x}}\n") + "a.old %x\n"),
    "names that regions reuse": (
        FOLD,
        lambda: numbered("a.r {\n%y = arith.negf %x : i1\n%z = a.old %y\na.use %z\n}\n"),
    ),
    "a much used value": (
        rule("where use_count(x) > 1", "rewrite { a.new %x }", match="a.old %x"),
        lambda: numbered("a.old %x\n"),
    ),
    "the users of a much used value": (
        rule("where used_by(x)[-1] == name", "rewrite { a.new %x }", match="$name %x"),
        lambda: numbered("a.old %x\n") + "a.new %x\na.last %x\n",
    ),
    "block arguments": (FOLLOW, lambda: numbered("a.br ^bN\n^bN(%aN: i1):\na.old %aN, 0\n")),
}


@pytest.mark.parametrize("name", REWRITES)
def test_rewriting(name, tmp_path):
    rules, body = REWRITES[name]
    (tmp_path / "test.rules").write_text(rules)
    done = capped("rewrite", "-r", tmp_path / "test.rules", "--check", text=function(body()))
    assert (done.returncode, done.stderr.splitlines()[0]) == (1, "would rewrite <stdin>")


def test_layouts_for_many_arguments():
    stores = numbered(f"xegpu.store_nd %v, %tN[0, 0] : vector<8x16xf32>, {DESCRIPTOR}\n", 15_000)
    text = f"gpu.func @f({numbered(f'%tN: {DESCRIPTOR}, ', 15_000)}%v: vector<8x16xf32>) {{\n{stores}}}\n"
    done = capped("rewrite", "-r", "layout", "--set", "chip=pvc", text=text)
    assert (done.returncode, done.stdout.count("lane_layout")) == (0, 3 * 15_000)


@pytest.mark.parametrize(
    ("make", "count"),
    [(lambda: numbered("a.use %uN\n", 100_000), 100_000), (lambda: "// RUN: " * 200_000 + "\na.use %u\n", 1)],
    ids=["faults", "RUN lines"],
)
def test_checking(make, count):
    done = capped("check", text=make())
    assert (done.returncode, done.stderr.count("is not defined")) == (1, count)


def test_suggestions_for_many_undefined_names():
    done = capped("check", text=numbered("#aN = 1\n", 10_000) + numbered("a.use #bN\n", 10_000))
    assert (done.returncode, done.stderr.count("error:"), "did you mean" in done.stderr) == (1, 10_000, True)


def test_layouts_through_a_chain_of_branches():
    vector = "vector<8x16xf32>"
    regions = [f"{{\nscf.yield %v{number} : {vector}\n}}" for number in range(10_000)]
    body = "".join(f"%v{number} = scf.if %c -> {vector} {each} else {each}\n" for number, each in enumerate(regions, 1))
    store = f"xegpu.store_nd %v10000, %t[0, 0] : {vector}, {DESCRIPTOR}\n"
    text = f"gpu.func @f(%t: {DESCRIPTOR}, %c: i1, %v0: {vector}) {{\n{body}{store}}}\n"
    done = capped("rewrite", "-r", "layout", "--set", "chip=pvc", "--explain", text=text)
    assert (done.returncode, done.stdout.count("layout_result_0")) == (0, 10_000)


def test_many_hits_on_one_line():
    done = capped("find", "a.old", text="a.old %x " * 20_000)
    assert (done.returncode, len(done.stdout.splitlines()), len(done.stdout) < 50_000_000) == (0, 20_000, True)
