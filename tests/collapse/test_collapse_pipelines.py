"""The next tool does no worse afterwards: no more dispatches or copies, nothing to tidy, and the same numbers."""

import random
import re
from functools import cache
from math import prod

import pytest
from collapse_graphs import ALL, NAMED, Graph, main
from collapse_models import attention, resnet
from references import ROOT, print_each, read, run, shared, tool
from test_collapse_execution import LOWERING, SEED, collapse, execute

import mlirtext

TARGET = [
    "--iree-hal-target-device=local",
    "--iree-hal-local-target-device-backends=llvm-cpu",
    "--iree-llvmcpu-target-cpu=generic",
]
COLLAPSE_PASS = "iree-dispatch-creation-collapse-dimensions"
WRITTEN_HERE = {"resnet": resnet, "attention": attention}


def printed_by(name, text, *flags, stream=1):
    done = run(name, "-", *flags, text=text)
    assert done[0] == 0, done[2][:3000]
    return done[stream]


@cache
def model(name):
    """The text before and after. A name that ends in `-regions` is the model as IREE has it before its own pass."""
    if name in WRITTEN_HERE:
        text = WRITTEN_HERE[name]()
    elif name.removesuffix("-regions") in WRITTEN_HERE:
        flags = [f"--mlir-print-ir-before={COLLAPSE_PASS}", "--mlir-print-ir-module-scope", "--mlir-disable-threading"]
        source = model(name.removesuffix("-regions"))[0]
        text = printed_by("iree-compile", source, *TARGET, "--compile-to=dispatch-creation", *flags, stream=2)
        text = re.split(r"(?m)^// -----// IR Dump.*\n", text)[1]
    else:
        text = read(shared(f"models/{name}.mlir"))
    return text, collapse(text).text


def loops(text):
    return len(re.findall(r'"(?:parallel|reduction)"', text))


def reshapes(text):
    return len(re.findall(r"tensor\.(?:collapse_shape|expand_shape|reshape) ", text))


@pytest.mark.parametrize("name", ["resnet", "attention", "bert-small", "llama-small"])
def test_iree_makes_no_more_dispatches(name):
    before, after = (printed_by("iree-compile", text, *TARGET, "--compile-to=flow") for text in model(name))
    assert 0 < after.count("flow.dispatch @") <= before.count("flow.dispatch @")
    assert loops(model(name)[1]) < loops(model(name)[0])


@pytest.mark.parametrize("name", ["resnet", "attention", "llama-small"])
def test_a_static_model_loses_a_third_of_its_loops_and_gains_no_copy(name):
    assert loops(model(name)[1]) <= loops(model(name)[0]) * 2 / 3
    texts = [text.replace("util.func public", "func.func").replace("util.return", "return") for text in model(name)]
    before, after = (printed_by("mlir-opt-22", text, "--canonicalize", LOWERING[0]) for text in texts)
    assert after.count("memref.copy") <= before.count("memref.copy") and "memref.alloc" in after


@pytest.mark.parametrize("name", ["resnet", "bert-small", "llama-small", "llama-small-regions"])
def test_under_a_tenth_of_the_reshapes_are_litter(name):
    text = model(name)[1]
    assert reshapes(printed_by("iree-opt", text, "--canonicalize", "--cse")) > reshapes(text) * 0.9


def reshapes_in_regions(text):
    regions = [op for op in mlirtext.parse(text).walk() if op.name == "flow.dispatch.region"]
    return sum(reshapes(op.text) for op in regions)


@pytest.mark.parametrize("name", ["resnet-regions", "bert-small-regions", "llama-small-regions"])
def test_dispatch_regions_get_as_few_loops_as_in_iree_and_no_reshape(name):
    before, after = model(name)
    theirs = printed_by("iree-opt", before, f"--pass-pipeline=builtin.module(util.func({COLLAPSE_PASS}))")
    assert loops(after) <= loops(theirs) and loops(after) < loops(before)
    assert reshapes_in_regions(after) == reshapes_in_regions(before)


REGION = """\
util.func public @f(%a: !t) -> !t {
  %r = flow.dispatch.region -> (!t) {
    %ones = arith.constant dense<1> : !t
    %x = linalg.map { arith.addi } ins(%a, %ones : !t, !t) outs(%a : !t)
    %y = linalg.map ins(%x : !t) outs(%a : !t) (%in: i32, %out: i32) {
      linalg.yield %in : i32
    }
    flow.return %y : !t
  }
  util.return %r : !t
}
""".replace("!t", "tensor<2x4xi32>")
OBSTACLES = {
    "none": {},
    "a named op with an index": {"linalg.yield": "%i = linalg.index 1 : index\n      linalg.yield"},
    "a constant with an attribute": {"dense<1>": "{note} dense<1>"},
    "a region in generic form": {
        "flow.dispatch.region ->": '"flow.dispatch.region"() <{operandSegmentSizes = array<i32: 0, 0>}>',
        "(tensor<2x4xi32>) {": "({",
        "}\n  util.return": "}, {}) : () -> tensor<2x4xi32>\n  util.return",
    },
}


@pytest.mark.parametrize("name", OBSTACLES)
def test_an_op_that_must_stay_gets_no_reshape_beside_it_in_a_region(name):
    text = REGION
    for old, new in OBSTACLES[name].items():
        text = text.replace(old, new)
    after = collapse(text).text
    assert (after != text) == (name == "none")
    assert reshapes_in_regions(printed_by("iree-opt", after)) == 0


def test_irees_own_cases_get_no_reshape_inside_a_region():
    before = read(shared("collapse/iree-2026-08/collapse_dimensions.mlir"))
    after = collapse(before).text
    before, after = (re.sub(r"//(?! -----).*", "", text) for text in (before, after))
    assert loops(after) < loops(before) and reshapes_in_regions(after) == reshapes_in_regions(before)
    was, now = (print_each("iree-opt", text.split("// -----")) for text in (before, after))
    assert [bool(text) for _, text in now] == [bool(text) for _, text in was]


def computed_by_iree(text, shapes, folder):
    printed_by("iree-compile", text, *TARGET, "-o", str(folder / "module.vmfb"))
    rng = random.Random(0)
    inputs = []
    for shape in shapes:
        count = prod(map(int, shape.split("x")))
        inputs.append(f"--input={shape}xf32={' '.join(f'{rng.uniform(-0.5, 0.5):.2f}' for _ in range(count))}")
    (folder / "inputs").write_text("\n".join(inputs))
    flags = [
        f"--module={folder / 'module.vmfb'}",
        f"--flagfile={folder / 'inputs'}",
        "--output_max_element_count=99999",
    ]
    status, printed, errors = run("iree-run-module", *flags, text="")
    assert status == 0, errors[:3000]
    return [float(number) for line in re.findall(r"xf32=(.*)", printed) for number in re.findall(r"[^\s\[\]]+", line)]


def shapes_of(text):
    return re.findall(r"tensor<([\dx]+)xf32>", text.partition(") ->")[0])


def test_iree_computes_the_same_from_dispatch_regions(tmp_path):
    tool("iree-run-module")
    shapes = shapes_of(model("resnet")[0])
    before, after = (computed_by_iree(text, shapes, tmp_path) for text in model("resnet-regions"))
    assert len(set(before)) > 10 and after == pytest.approx(before, rel=1e-3, abs=1e-4)


def test_iree_computes_the_same_from_dynamic_dispatch_regions(tmp_path):
    text = read(ROOT / "golden/collapse/dispatch.mlir").partition("func.func @slices")[0]
    text = re.sub(r"(?s) count\(.*?\n  \}", "", text.replace("region[%n]", "region")).replace(", %n: index", "")
    text = text.replace(
        "  %negated =", "%c = arith.constant 0 : index\n%n = tensor.dim %a, %c : tensor<?x3x4xf32>\n%negated ="
    )
    before, after = (computed_by_iree(each, ["5x3x4"], tmp_path) for each in (text, collapse(text).text))
    assert len(before) == 15 and after == pytest.approx(before, abs=1e-5)
    assert collapse(text).applied["expand-after-dispatch"] == 2


FAMILIES = {"named": (NAMED, False, 25), "mixed": (ALL, False, 50), "dynamic": (ALL, True, 50)}


@cache
def graphs_of(family):
    kinds, is_dynamic, count = FAMILIES[family]
    rng = random.Random(f"{family} {SEED}")
    return [Graph(rng, f"g{number}", kinds, is_dynamic=is_dynamic) for number in range(count)]


@pytest.mark.parametrize("family", FAMILIES)
def test_random_graphs_compute_the_same(family):
    graphs = graphs_of(family)
    if family == "dynamic":
        # LLVM 22 cannot lower every dynamic expansion that the inputs have.
        lowered = print_each("mlir-opt-22", list(map(str, graphs)), *LOWERING)
        graphs = [graph for graph, (_, text) in zip(graphs, lowered, strict=True) if text and "memref." not in text]
    before = "".join(map(str, graphs))
    result = collapse(before)
    assert result.applied["collapse-generic"] > len(graphs)
    assert execute(result.text + main(graphs)) == execute(before + main(graphs)) != []


def test_named_ops_collapse_alike_in_the_generic_form():
    graphs = graphs_of("named")
    custom = "".join(map(str, graphs))
    result = collapse(printed_by("mlir-opt-22", custom, "--mlir-print-op-generic"))
    assert result.applied["collapse-generic"] == collapse(custom).applied["collapse-generic"]
    functions = re.sub(r'(?m)^("builtin.module".*|\}\) : \(\) -> \(\))$', "", result.text)
    assert execute(functions + main(graphs)) == execute(custom + main(graphs))


@pytest.mark.parametrize("family", FAMILIES)
def test_random_graphs_gain_no_copy(family):
    before = list(map(str, graphs_of(family)))
    counts = [
        [text.count("memref.copy") for _, text in print_each("mlir-opt-22", texts, LOWERING[0])]
        for texts in (before, [collapse(text).text for text in before])
    ]
    assert not [text for text, old, new in zip(before, *counts, strict=True) if new > old]


def test_explain_speaks_of_every_linalg_op():
    text = model("resnet")[0] + "".join(map(str, graphs_of("mixed")[:10]))
    notes = mlirtext.rewrite(text, "collapse", explain=True).diagnostics
    spoken = {
        note.line for note in notes if re.match(r"`collapse-(generic|other)` (applied|declined: \w)", note.message)
    }
    lines = enumerate(text.split("\n"), 1)
    assert spoken == {number for number, line in lines if re.search(r"= linalg\.(?!index)", line)}
