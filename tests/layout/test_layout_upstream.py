"""Upstream's own cases: each gives the layouts of its CHECK lines, and the diagnostics that it expects."""

import re

import pytest
from layout_reading import layouts_in, statements
from references import SHARED, read, shared

import mlirtext
from mlirtext.check.expected import against_expectations

KEEP = {"chip": "cri", "conflicts": "keep"}
FILES = {
    "head/propagate-layout.mlir": {**KEEP, "kind": "lane"},
    "head/propagate-layout-inst-data.mlir": {**KEEP, "kind": "inst"},
    "head/propagate-layout-inst-data-split-fill.mlir": {**KEEP, "kind": "inst"},
    "head/propagate-layout-inst-data-invalid.mlir": {**KEEP, "kind": "inst"},
    "head/propagate-layout-subgroup-invalid.mlir": {**KEEP, "kind": "subgroup"},
    "head/resolve-layout-conflicts.mlir": {"conflicts": "only"},
    "llvm22/propagate-layout.mlir": {"chip": "pvc", "llvm": 22, "kind": "lane"},
    "llvm22/propagate-layout-inst-data.mlir": {"chip": "pvc", "llvm": 22, "kind": "inst"},
}
# SOURCES.md says that upstream has moved on from these expectations of the inst-data file.
OUTDATED = (
    r"coalesce_chunksize|insert_strided_slice_|expand_and_merge|vector_shape_cast_collapse_|bitcast_ui8|dpas_mx_f"
)


def cases_in(name):
    """Each function with the comments and aliases before it, in a module of its own."""
    text = read(SHARED / "layout" / name)
    aliases = "".join(re.findall(r"(?m)^#\w+ = .*\n", text))
    for chunk in text.split("// -----"):
        functions = [op for op in mlirtext.parse(chunk).walk() if op.name.endswith(".func")]
        ends = [0] + [op.end for op in functions]
        for op, start in zip(functions, ends, strict=False):
            title = re.search(r"@(\w+)", op.text)[1]
            comments = "".join(re.findall(r"(?m)^\s*//.*\n", chunk[start : op.start]))
            if not (name == "head/propagate-layout-inst-data.mlir" and re.search(OUTDATED, title)):
                yield (
                    title,
                    chunk
                    if len(functions) == 1 and not aliases
                    else f"{aliases}gpu.module @m {{\n{comments}{op.text}\n}}",
                )


CASES = [
    pytest.param(name, text, id=f"{name}:{title}")
    for name in FILES
    if (SHARED / "layout").exists()
    for title, text in cases_in(name)
]


def expectations(text):
    """For each directive with its `-SAME` lines: its suffix, the op that it names, and its layouts."""
    found = []
    for suffix, content in re.findall(r"// *CHECK(-[A-Z]+)?:(.*)", text):
        if suffix == "-SAME":
            found[-1][1] += content
        else:
            found.append([suffix, content])
    for suffix, content in found:
        name = re.search(r"(?<![#!\w.])[a-z]+\.[a-z_]+|some_op|^\s*\}", content)
        yield suffix, name and name[0].strip(), layouts_in(content)


@pytest.mark.parametrize(("name", "text"), CASES)
def test_case(name, text):
    result = mlirtext.rewrite(text, "layout", FILES[name])
    if "invalid" in name:
        assert "expected-" in text
        assert [str(each) for each in against_expectations(text, result.diagnostics) if each.severity != "note"] == []
        return
    assert [str(each) for each in result.diagnostics if each.severity == "error"] == []
    actual, position, floor = statements(result.text), 0, 0
    for suffix, op_name, layouts in expectations(text):
        if suffix == "-NOT":
            assert op_name not in [each for each, _ in actual[position:]]
        elif layouts:
            fitting = [
                index
                for index, (each, found) in enumerate(actual)
                if index >= (floor if suffix == "-DAG" else position)
                and op_name in (None, each)
                and all(one in found for one in layouts)
            ]
            assert fitting, f"no {op_name} with {layouts} in\n" + re.sub(r"(?m)^\s*//.*\n", "", result.text)
            position = max(position, fitting[0] + 1)
            floor = floor if suffix == "-DAG" else position
    assert mlirtext.rewrite(result.text, "layout", FILES[name]).text == result.text


def test_all_usable_cases_are_run():
    shared("layout")
    names = [case.values[0].partition("/")[0] for case in CASES]
    assert (names.count("head"), names.count("llvm22")) == (104, 26)
