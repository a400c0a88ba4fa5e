"""Hostile input, given to a process whose memory and processor time are capped."""

import errno
import io

import pytest
from capping import capped
from rewriting import load, rule, run

import mlirtext
from mlirtext.project import files

RENAME = ("rewrite", "--match", "a.old %x", "--to", "a.new %x")
OLD = "a.old %x\n"


REFUSED = {
    "brackets": (lambda: "a.b " + "[" * 500_000, "brackets are nested more than 500 deep"),
    "regions": (lambda: "a.b {\n" * 200_000 + "}\n" * 200_000, "regions are nested more than 500 deep"),
    "generic regions": (lambda: '"a.b"() ({\n' * 200_000, "regions are nested more than 500 deep"),
    "on purpose": (lambda: "// expected-error {{x}}\na.b " + "(" * 500_000, "nested more than 500 deep"),
    "sibling regions": (lambda: "a.b " + "{\n} " * 200_000, "at most 10000 regions"),
    "mentions": (lambda: "// CHECK: " + "a.old %x " * 50_000, "at most 200 mentions"),
    "continued mentions": (lambda: "// CHECK: a\n" + "// CHECK-SAME: a.old %x\n" * 50_000, "at most 200 mentions"),
    "unclosed regexes": (lambda: "// CHECK: a.old %x " + "{{ " * 100_000, "at most 50000 characters"),
    "unclosed variables": (lambda: "// CHECK: a.old %x " + "[[a: " * 9000, "at most 1000 regexes, variables"),
    "mentions in a long comment": (lambda: "// CHECK: " + "a.old %x " * 100 + "a " * 5000, "at most 5000 characters"),
    "unclosed string": (lambda: 'a.b "' + '\\"' * 500_000, "this string is never closed"),
    "unclosed strings": (lambda: "a.b [" + '"x\n' * 500_000, "this string is never closed"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_text_past_a_limit_is_refused(name, tmp_path):
    make, message = REFUSED[name]
    path = tmp_path / "input.mlir"
    path.write_text(OLD + make() + "\n// -----\n" + OLD)
    done = capped(*RENAME, "-i", path)
    assert (done.returncode, message in done.stderr, len(done.stderr) < 1000) == (2, True, True)
    assert path.read_text() == OLD + make() + "\n// -----\na.new %x\n"


# Quadratic time or memory on any of these would meet a cap.
LONG = {
    "an operand a line": lambda: "a.b " + "%x,\n" * 100_000 + "%x\n",
    "blocks": lambda: "a.b {\n" + "".join(f"^b{number}:\n" for number in range(300_000)) + "}\n",
    "a late value in each block": lambda: (
        "a.b {\n"
        + "".join(f"^b{number}:\n a.c %late {{\n a.d\n }}\n" for number in range(40_000))
        + "^z:\n %late = a.e\n}\n"
    ),
    "parameters": lambda: "a.f @f(" + "".join(f"%a{number}: i1, " for number in range(50_000)) + "%z: i1) {\n}\n",
    "regions with headers": lambda: "a.b " + "(%a: i1) {a.c %a} " * 9000 + "\n",
    "ops on one line": lambda: "".join(f"%v{number} = a.b %x : i1 " for number in range(30_000)) + "\n",
    "chunks with slashes": lambda: "// -----\na.b : !a.t<b // c>\n" * 20_000,
    "escapes in a comment": lambda: "// " + '"\\' * 500_000 + "\n",
}


@pytest.mark.parametrize("name", LONG)
def test_long_text_takes_linear_work(name):
    done = capped("check", text="%x = a.make\n" + LONG[name]())
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    "make",
    [
        lambda op: f"// CHECK: {op} %x " + "a " * 20_000,
        lambda op: f"{op} %x\n" + "// expected-error {{" * 50_000,
        lambda op: f"// CHECK: {op} %x\n// " + "CHECK " * 200_000,
    ],
    ids=["directive", "expectations", "prefixes"],
)
def test_a_long_comment_takes_linear_work(make):
    done = capped("rewrite", "--match", "a.old $x", "--to", "a.new $x", text=make("a.old"))
    assert (done.returncode, done.stdout) == (0, make("a.new"))


def test_a_large_constant_needs_a_few_times_its_size(tmp_path):
    weights = f'#weights = dense<"0x{"AB" * 35_000_000}"> : tensor<35000000xi8>\n'
    (tmp_path / "model.mlir").write_text(weights + OLD)
    assert capped(*RENAME, "-i", tmp_path / "model.mlir").returncode == 0
    assert (tmp_path / "model.mlir").read_text() == weights + "a.new %x\n"


def test_a_file_that_is_too_large_is_not_read(tmp_path):
    with open(tmp_path / "sparse.mlir", "wb") as file:
        file.truncate(files.MAX_FILE_SIZE + 1)
    done = capped(*RENAME, tmp_path / "sparse.mlir")
    assert (done.returncode, "it is larger than 4 GiB" in done.stderr) == (2, True)


def test_a_stream_has_the_same_limit(monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_SIZE", 3 << 20)
    assert len(files.read_stream(io.BytesIO(bytes(3 << 20)))) == 3 << 20
    with pytest.raises(OSError) as raised:
        files.read_stream(io.BytesIO(bytes((3 << 20) + 1)))
    assert raised.value.errno == errno.EFBIG


@pytest.mark.parametrize("glob", ["*?" * 30 + "c", "*[a]" * 30 + "c", "**/a*/" * 20 + "c"])
def test_a_glob_with_many_wildcards(glob, tmp_path):
    folder = tmp_path.joinpath(*["a"] * 40)
    folder.mkdir(parents=True)
    (folder / f"{'a' * 100}.mlir").write_text(OLD)
    (tmp_path / ".gitignore").write_text(glob)
    assert capped(*RENAME, "--check", ".", cwd=tmp_path).returncode == 1


RUNAWAY = "(.*)*(.*)*!"


@pytest.mark.parametrize("command", ["check", "rewrite"])
@pytest.mark.parametrize(
    ("comments", "message"),
    [
        (f"// expected-warning-re @below {{{{{{{{{RUNAWAY}}}}}}}}}\n", "takes too long"),
        ("// expected-warning @below {{}}\n" * 101, "at most 100 diagnostics"),
    ],
    ids=["regex", "count"],
)
def test_expectations_past_a_limit(command, comments, message, tmp_path):
    (tmp_path / "warn.rules").write_text(rule(f'warning "{"long " * 20}"', match="a.old"))
    done = capped(command, "-r", "warn.rules", "--verify-diagnostics", text=comments + "a.old\n", cwd=tmp_path)
    assert (done.returncode, message in done.stderr) == (2, True)


DOUBLING = "".join(f"define d{level + 1}(x) = d{level}(x) + d{level}(x)\n" for level in range(60))


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("[a for a in range(100000) for b in range(100000) if false]", "at most 4000000 passes"),
        ("d60(1)", "at most 4000000 passes"),
        ("range(1000000000)", "at most 1000000 members"),
        ("product(range(1, 5000))", "at most 4096 bits"),
        ('chunk_matches(["(?s)((((((.*)*)*)*)*)*)*(.*)*!"])', "takes too long"),
    ],
)
def test_an_expression_that_runs_away_stops_with_its_rule(expression, message, tmp_path):
    rules = "define d0(x) = x\n" + DOUBLING + rule(f"where {expression}", "erase", match="a.old %x")
    (tmp_path / "my.rules").write_text(rules)
    done = capped("rewrite", "-r", tmp_path / "my.rules", text=OLD)
    assert (done.returncode, "rule `test` failed" in done.stderr, message in done.stderr) == (2, True, True)


SEARCHES = {
    "region": (
        "match { a.b { $a...\n x.x %v\n $b...\n x.y %v\n $c...\n x.z %v\n $d... } } erase",
        lambda: "a.b {\n" + "x.x %u\nx.y %v\nx.z %w\n" * 1000 + "}",
    ),
    "users": (
        "match { %y = x.use %x, %k\n %z = x.use %x, %k\n %w = x.use %x, %k\n x.end %x, %k } erase",
        lambda: "%x = x.make\n" + "".join(f"%v{n} = x.use %x, %k{n}\n" for n in range(1000)) + "x.end %x, %k",
    ),
    "part": ("match part { k $a z } rewrite { j }", lambda: "a.b z " + "k a " * 10_000),
}


@pytest.mark.parametrize("name", SEARCHES)
def test_a_search_that_runs_away_stops_with_its_rule(name, tmp_path):
    clauses, make = SEARCHES[name]
    (tmp_path / "my.rules").write_text(f"rule test {{ {clauses} }}")
    done = capped("rewrite", "-r", tmp_path / "my.rules", text=make())
    assert (done.returncode, "rule `test`: matching took too many steps" in done.stderr) == (2, True), done.stderr


def test_each_op_has_its_own_passes():
    rules = rule("where len([1 for a in range(1000000) if false]) == 0", "rewrite { a.new }", match="a.old")
    assert run(rules, "a.old\n" * 5).text == "a.new\n" * 5


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: "define x = " + "(" * 100_000, "nested too deep"),
        (lambda: "define x = " + "1 + " * 5000 + "1", "too large or nested too deep"),
        (lambda: rule("erase", match="a.b " + "[" * 1000 + "]" * 1000), "nested"),
        (lambda: " " * 4_000_001, "at most 4000000 characters"),
    ],
    ids=["parentheses", "sum", "pattern", "size"],
)
def test_a_rule_file_past_a_limit_is_refused(make, message, tmp_path):
    (tmp_path / "my.rules").write_text(make())
    done = capped("rewrite", "-r", tmp_path / "my.rules", text=OLD)
    assert (done.returncode, message in done.stderr) == (2, True)


def test_the_stated_depth_of_an_expression_is_accepted():
    assert load(rule("where " + "int(" * 10 + "1" + ")" * 10, "erase", match="a.b")).rules


def test_aliases_that_double_are_refused_every_time():
    text = "#a0 = 1\n" + "".join(f"#a{level + 1} = [#a{level}, #a{level}]\n" for level in range(60))
    (op,) = mlirtext.parse(text + "a.b {k = #a60}").walk()
    for _ in range(2):
        with pytest.raises(ValueError, match="aliases expand to more than"):
            _ = op.attributes
