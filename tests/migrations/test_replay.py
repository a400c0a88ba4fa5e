"""The cookbook's recipes on the real edits that they are named for, and on text that is current."""

import re
from collections import Counter

import pytest
from references import ROOT, read, run, shared, texts_in, verify
from test_docs import side

import mlirtext

COOKBOOK = ROOT / "docs" / "cookbook"
RECIPES = sorted(path.stem for path in COOKBOOK.glob("*.rules"))
# The commits of CIRCT that these follow also changed spacing, and wrote new directives.
FROM_CIRCT = ["module-ports", "ports-from-callee", "fields-into-signature", "added-operand"]
FROM_IREE = [name for name in RECIPES if name not in (*FROM_CIRCT, "unused-aliases")]


def recipe(name):
    return mlirtext.load_rules(COOKBOOK / f"{name}.rules")


@pytest.mark.parametrize("name", FROM_IREE)
def test_replay(name):
    folder, rules = shared(f"migrations/{name}"), recipe(name)
    mechanical = read(folder / "mechanical.txt").split()
    texts = texts_in(f"migrations/{name}/before")
    results = {path.name: mlirtext.rewrite(text, rules) for path, text in texts.items()}
    equal = {file for file, result in results.items() if result.text == read(folder / "after" / file)}
    assert [file for file in mechanical if file not in equal] == []
    for file, result in results.items():
        assert not result.failed and mlirtext.rewrite(result.text, rules).text == result.text, file
    done = sum(sum(result.applied.values()) for result in results.values())
    counts = [len(results), len(mechanical), len(equal), done, sum(result.left for result in results.values())]
    assert f"| `{name}` | {' | '.join(map(str, counts))} |" in read(ROOT / "docs" / "cookbook.md")


def ir_lines(text):
    """Without comments, spacing, and the lines that then have nothing."""
    return Counter(filter(None, ("".join(line.partition("//")[0].split()) for line in text.splitlines())))


@pytest.mark.parametrize("name", FROM_CIRCT)
def test_replay_of_the_ir(name):
    folder, rules = shared(f"migrations/{name}"), recipe(name)
    texts = texts_in(f"migrations/{name}/before")
    changed, reproduced, mentions = 0, 0, mlirtext.Mentions()
    for path, text in texts.items():
        result = mlirtext.rewrite(text, rules)
        assert not result.failed and mlirtext.rewrite(result.text, rules).text == result.text, path
        written = ir_lines(read(folder / "after" / path.relative_to(folder / "before"))) - ir_lines(text)
        changed += written.total()
        reproduced += (written & ir_lines(result.text)).total()
        mentions = mentions.plus(result.mentions)
    counts = [len(texts), changed, reproduced, *mentions]
    assert f"| `{name}` | {' | '.join(map(str, counts))} |" in read(ROOT / "docs" / "cookbook.md")


def test_erasing_aliases_leaves_what_iree_accepts():
    texts = [text for text in texts_in("corpus/iree").values() if "lowering_config = #config" in text][:12]
    results = [mlirtext.rewrite(text, recipe("unused-aliases")).text for text in texts]
    assert sum(text.count("\n#config") for text in results) * 2 < sum(text.count("\n#config") for text in texts)
    for old, new in zip(texts, results, strict=True):
        faults = [run("iree-opt", "--split-input-file", text=text)[2].count("undefined symbol") for text in (old, new)]
        assert faults == [0, 0]


@pytest.mark.parametrize("name", RECIPES)
def test_the_example_on_the_page(name):
    diff = re.search(rf"(?s)\(cookbook/{name}.rules\).*?```diff\n(.*?)```", read(ROOT / "docs" / "cookbook.md"))[1]
    assert mlirtext.rewrite(side(diff, "-"), recipe(name))[:2] == (side(diff, "+"), [])


def test_current_text_is_neither_changed_nor_reported():
    names = ["extract-from", "fill-ins-outs", "init-tensor", "output-shape", "swap-clauses", "wrap-dispatch-tensor"]
    rules = mlirtext.load_rules([COOKBOOK / f"{name}.rules" for name in names])
    for path, text in texts_in("corpus").items():
        assert mlirtext.rewrite(text, rules)[:2] == (text, []), path


@pytest.mark.parametrize("dialect", ["tensor", "memref"])
def test_dynamic_output_shape_is_computed(dialect):
    text = f"""
    func.func @f(%size: {dialect}<?x?xf32>) -> {dialect}<2x?x3x?xf32> {{
      %w = {dialect}.expand_shape %size [[0, 1, 2], [3]] : {dialect}<?x?xf32> into {dialect}<2x?x3x?xf32>
      return %w : {dialect}<2x?x3x?xf32>
    }}"""
    printed = verify(mlirtext.rewrite(text, recipe("output-shape")).text)
    first, second = re.findall(rf"(%\w+) = {dialect}.dim %arg0, %c([01])", printed)
    (quotient,) = re.findall(rf"(%\w+) = arith.divui {first[0]}, %c6 ", printed)
    assert (first[1], second[1]) == ("0", "1")
    assert f"output_shape [2, {quotient}, 3, {second[0]}]" in printed


def test_two_dynamic_sizes_in_a_group_are_reported():
    text = "%w = tensor.expand_shape %t [[0, 1]] : tensor<?xf32> into tensor<?x?xf32>\n"
    result = mlirtext.rewrite(text, recipe("output-shape"))
    assert result.text == text
    assert "several dynamic sizes" in result.diagnostics[0].message
