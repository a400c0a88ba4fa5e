"""Rule files and golden cases that were stored with a release still open, and mean what they meant.

Each archive has a release's manual, golden cases and built-in rule files:

    git archive COMMIT README.md docs golden examples ':(glob)mlirtext/rules/**/*.rules' | xz -9

Beside it are the release's functions, each with its least and greatest number of arguments.
"""

import re
import shlex
import subprocess
import sys
import tarfile
from itertools import pairwise
from pathlib import Path

import pytest
from references import ROOT, read
from rewriting import load, rewritten
from test_docs import check_example, examples

import mlirtext
from mlirtext.rules.loading import RuleText, built_in_sets
from mlirtext.rules.plugins import is_built_in, visible_functions

HERE = Path(__file__).parent
SETS = ["collapse", "fuse-forall", "layout", "shuffle", "upgrade"]
with tarfile.open(HERE / "0.1.0.tar.xz") as archive:
    FILES = {each.name: archive.extractfile(each).read().decode() for each in archive if each.isfile()}


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


def folder_of(name):
    return f"mlirtext/rules/{name.replace('-', '_')}/"


def declarations(name, *kinds, leaving=()):
    """The name and the text of each that a set had."""
    texts = [
        text for path, text in FILES.items() if path.startswith(folder_of(name)) and Path(path).stem not in leaving
    ]
    return re.findall(rf"(?m)^(?=(?:{'|'.join(kinds)}) ([\w-]+))(.*(?:\n[ \]}}].*|\n(?=\n ))*)", "\n".join(texts))


def cases(name):
    """The options, the input and the expected output of each of a set's golden cases."""
    for path, text in FILES.items():
        if re.fullmatch(rf"golden/{name}/[\w-]+\.mlir", path) and text.partition("\n")[0].count(" -r ") == 1:
            words = shlex.split(text.partition("\n")[0])
            options = dict(word.split("=") for before, word in pairwise(words) if before == "--set")
            yield path, options, text, FILES.get(path.replace(".mlir", ".expected.mlir"), text)


def test_every_function_takes_the_arguments_that_it_took():
    functions = visible_functions(f"mlirtext.rules.{name.replace('-', '_')}" for name in built_in_sets())
    for name, least, most in map(str.split, read(HERE / "0.1.0-functions.txt").splitlines()):
        now = functions[name].arity
        assert now[0] <= int(least) and (now[1] is None or now[1] >= int(most)), name


def without_order_or_names(text):
    return sorted(re.sub(r"%[\w.$#-]+|\s", "", line) for line in text.splitlines())


def needed(names):
    return {"llvm": 22} if "upgrade" in names else {}


def overrides(name, *kinds, leaving=()):
    return f"use {name}\n" + "".join(f"override {text}\n" for _, text in declarations(name, *kinds, leaving=leaving))


PAGES = {name: text for name, text in FILES.items() if name.endswith(".md")}


@pytest.mark.parametrize(("rules", "python", "diff"), list(examples(PAGES)))
def test_an_example_of_the_manual(rules, python, diff, tmp_path):
    check_example(rules, python, diff, tmp_path)


def test_the_cookbook_loads(release):
    paths = list((release / "docs" / "cookbook").glob("*.rules"))
    assert len(paths) == 10
    for path in paths:
        mlirtext.load_rules(path)


@pytest.mark.parametrize("name", SETS)
def test_every_name_can_be_overridden_or_left_out(name):
    rules = ", ".join(each for each, _ in declarations(name, "rule", "migration"))
    load(
        overrides(name, "rule", "migration", "define", "option", "fact") + f"use {name} without {rules}", **needed(name)
    )


@pytest.mark.parametrize("name", SETS)
def test_every_define_has_its_parameters_and_is_still_used(name):
    """Otherwise an override would load, and do nothing."""
    today = re.sub(r"//.*", "", "".join(map(read, (ROOT / folder_of(name)).glob("*.rules"))))
    for define, text in declarations(name, "define"):
        assert re.match(r"define \w+(\(.*?\))?", text)[0] in today
        assert re.search(rf"(?<!define )\b{define}\b", today), define


@pytest.mark.parametrize("name", SETS)
def test_a_copy_of_a_set_does_what_it_did(name, release):
    """The copies call nearly every function."""
    path = release / folder_of(name) / f"{name}.rules"
    for case, options, text, expected in cases(name):
        result = mlirtext.rewrite(text, mlirtext.load_rules(path, options))
        assert without_order_or_names(result.text) == without_order_or_names(expected), case


@pytest.mark.parametrize("target", ["nvvm", "rocdl", "spirv"])
def test_the_released_lowerings_work_with_todays_defines(target):
    rules = load(overrides("shuffle", "rule", leaving={"nvvm", "rocdl", "spirv"} - {target}), target=target)
    for case, options, text, expected in cases("shuffle"):
        if options.get("target", "spirv") == target:
            assert without_order_or_names(mlirtext.rewrite(text, rules).text) == without_order_or_names(expected), case


def test_the_released_collapse_works_with_todays_defines():
    rules = load(overrides("collapse", "rule"))
    for case, options, text, expected in cases("collapse"):
        if not options:
            loops = [
                re.findall(r"iterator_types = .*?]", each) for each in (mlirtext.rewrite(text, rules).text, expected)
            ]
            assert loops[0] == loops[1], case


@pytest.mark.parametrize("name", ["collapse", "shuffle", "fuse-forall"])
def test_todays_rules_work_with_the_released_defines(name):
    released = overrides(name, "define")
    for case, options, text, _ in cases(name):
        # The released `validate` knows no groups of lanes.
        if options.get("target") != "rocdl":
            ours, theirs = (mlirtext.rewrite(text, load(each, **options)) for each in (f"use {name}", released))
            assert ours.applied == theirs.applied, case


def test_an_override_of_how_a_value_is_computed_holds():
    rules = """
        use shuffle
        override define read_lane() { ${lane()} = my.lane : i32 }
        override define make_i32(number) { ${i32(number)} = llvm.mlir.constant($number : i32) : i32 }"""
    text = rewritten(rules, "%r, %ok = gpu.shuffle xor %v, %offset, %width : i32\nmy.use %r, %ok\n", target="rocdl")
    assert text.count("my.lane") == 1 and "llvm.mlir.constant(2 : i32)" in text
    assert "mbcnt" not in text and "arith.constant" not in text


@pytest.mark.parametrize("names", ["collapse layout shuffle", "fuse-forall layout shuffle", "shuffle upgrade"])
def test_sets_that_could_be_used_together_still_can(names):
    load("".join(f"use {name}\n" for name in names.split()), **needed(names))


def test_no_set_takes_a_name_that_another_calls():
    """A file that uses both would give one set the other's define."""
    functions = visible_functions(f"mlirtext.rules.{name.replace('-', '_')}" for name in built_in_sets())
    taken = [name for name, function in functions.items() if is_built_in(function)]
    for name in SETS:
        text = "".join(map(read, (ROOT / folder_of(name)).glob("*.rules")))
        taken += re.findall(r"(?m)^(?:define|option|fact) (\w+)", text)
    # These two were shared in 0.1.0 too.
    assert {name for name in taken if taken.count(name) > 1} == {"index_constant", "llvm"}


GENERIC = """
%r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
    outs(%out : tensor<2x?xf32>) {
^bb0(%x: f32):
  linalg.yield %x : f32
} -> tensor<2x?xf32>
my.old
"""


@pytest.mark.parametrize(
    "own",
    [
        "rule collapse-slice { match { my.old } rewrite { my.new } }",
        'stage collapse { needs "my." }\nrename my.old -> my.new',
        "option boundaries { default 1 }\noption chain { default x }\nrename my.old -> my.new when boundaries == 1",
        "fact shared forward\nfact stale backward\nrename my.old -> my.new",
    ],
)
def test_a_users_name_that_a_set_has_gained_is_still_the_users(own):
    expected = rewritten("use collapse", GENERIC).replace("my.old", "my.new")
    assert "collapse_shape" in expected
    assert rewritten(f"use collapse\n{own}", GENERIC) == expected


def test_a_users_option_that_a_set_has_gained_is_the_one_that_is_set():
    rules = (
        'use layout\noption spelling { values us, uk default us }\nrename my.color -> my.colour when spelling == "uk"'
    )
    assert rewritten(rules, "my.color\n", spelling="uk") == "my.colour\n"


def test_a_plugins_function_comes_before_a_define_that_a_set_has_gained(tmp_path):
    (tmp_path / "plugin.py").write_text("import mlirtext\n@mlirtext.function\ndef smeared(n: int):\n    return n + 1\n")
    (tmp_path / "a.rules").write_text("use shuffle\nrule r { match { my.old $n } rewrite { my.new ${smeared(n)} } }")
    rules = mlirtext.load_rules(tmp_path / "a.rules", plugins=[str(tmp_path / "plugin.py")])
    assert mlirtext.rewrite("my.old 1\n", rules).text == "my.new 2\n"


def gained_facts():
    for name in SETS:
        today = "".join(map(read, (ROOT / folder_of(name)).glob("*.rules")))
        released = dict(declarations(name, "fact"))
        yield from ((name, fact) for fact in re.findall(r"(?m)^fact (\w+)", today) if fact not in released)


@pytest.mark.parametrize("direction", ["forward", "backward"])
@pytest.mark.parametrize("is_one_file", [True, False])
@pytest.mark.parametrize(("name", "fact"), list(gained_facts()))
def test_a_users_fact_that_a_set_has_gained_is_kept_apart(name, fact, direction, is_one_file):
    own = f"""
        fact {fact} {direction}
        rule state {{ match {{ %r = my.make }} infer {fact}(r) = 7 }}
        rule read {{ match {{ my.use %v }} rewrite {{ my.used %v, ${{{fact}(v)}}, ${{untraced(v, "{fact}")}} }} }}"""
    files = [RuleText("own.rules", f"use {name}{own}")] if is_one_file else [name, RuleText("own.rules", own)]
    _, options, text, _ = next(each for each in cases(name) if each[2] != each[3])
    expected = mlirtext.rewrite(text, name, options).text
    result = mlirtext.rewrite(text + "%made = my.make\nmy.use %made\n", mlirtext.load_rules(files, options))
    assert expected != text and result.text == expected + "%made = my.make\nmy.used %made, 7, 7\n"


@pytest.mark.parametrize("is_installed", [False, True])
def test_a_plugins_function_that_a_set_has_gained_is_the_users_alone(is_installed, tmp_path):
    """`is_among` is a general function, `joints_of` one of `collapse`, and `joints` its fact."""
    functions = "".join(
        f"@mlirtext.function\ndef {name}(n: int):\n    return n + 1\n" for name in ("is_among", "joints_of", "joints")
    )
    (tmp_path / "plugin.py").write_text("import mlirtext\n" + functions)
    rule = "rule r { match { my.old } rewrite { my.new ${is_among(joints_of(joints(1)))} } }"
    (tmp_path / "a.rules").write_text(f"use collapse\n{rule}")
    if is_installed:
        (tmp_path / "p-1.dist-info").mkdir()
        (tmp_path / "p-1.dist-info" / "METADATA").write_text("Name: p\nVersion: 1\n")
        (tmp_path / "p-1.dist-info" / "entry_points.txt").write_text("[mlirtext.plugins]\np = plugin\n")
    command = [sys.executable, "-m", "mlirtext", "rewrite", "-r", "a.rules", "-"]
    command += [] if is_installed else ["--plugin", "plugin.py"]
    # The second run has the rules from the cache.
    for _ in range(2):
        run = subprocess.run(command, cwd=tmp_path, input=GENERIC, capture_output=True, text=True)
        assert run.stdout == rewritten("use collapse", GENERIC).replace("my.old", "my.new 4"), run.stderr


def test_the_configuration_and_every_golden_case_open(release):
    """What the built-in sets write has changed, so some cases differ. None is refused."""
    (release / "mlirtext.toml").write_text(re.search(r"(?s)```toml\n(.*?)```", FILES["docs/configuration.md"])[1])
    (release / "tools").mkdir()
    (release / "tools" / "migrations.rules").write_text(FILES["docs/cookbook/erase-op.rules"])

    def command(*arguments):
        return subprocess.run(
            [sys.executable, "-m", "mlirtext", *arguments], cwd=release, capture_output=True, text=True
        )

    assert "tensor.collapse_shape" not in command("rewrite", "examples/bias.mlir").stdout
    assert "tensor.collapse_shape" in command("rewrite", "examples/bias.mlir", "--set", "policy=full").stdout
    run = command("golden", "golden", "--no-config", "-j1")
    report = run.stdout + run.stderr
    assert set(re.findall(r"(?m)^FAILED \S+ (.*)", report)) <= {"the output differs", "the diagnostics differ"}
    assert sum(map(int, re.search(r"(\d+) passed, (\d+) failed", report).groups())) == 80


@pytest.mark.parametrize(
    ("rules", "op", "is_annotated"),
    [
        ("", "my.make : vector<16x16xf32>", False),
        ("rule r { match { %r = my.flip %a : $_ } infer layout(a) = layout(r) }", "my.make : vector<16x16xf32>", True),
        (
            "rule r { match { %r = my.flip %a : $_ } infer layout(a) = layout(r) }",
            "your.make : vector<16x16xf32>",
            False,
        ),
        (
            "rule r { match { %r = amdgpu.x %a : $_ } infer layout(a) = layout(r) }",
            "amdgpu.y : vector<16x16xf32>",
            False,
        ),
    ],
)
def test_layout_writes_in_an_undeclared_op_only_of_a_dialect_that_it_was_taught(rules, op, is_annotated):
    text = f"""
        gpu.module @m [#xevm.target<chip = "pvc">] {{
          gpu.func @k(%m: !xegpu.mem_desc<16x16xf32>) {{
            %v = {op}
            xegpu.store_matrix %v, %m[0, 0] : vector<16x16xf32>, !xegpu.mem_desc<16x16xf32>
            gpu.return
          }}
        }}"""
    assert ("layout_result_0" in rewritten(f"use layout\n{rules}", text)) == is_annotated
