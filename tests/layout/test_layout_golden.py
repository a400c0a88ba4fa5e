"""The reference tools confirm the golden cases of `layout` and `verify`, which cover every rule.

A chunk that says "Unlike upstream" gives the reason, and its layouts rest on the specification alone.
"""

import re

import llvm24
import pytest
from layout_reading import by_op
from references import ROOT, print_each, read

import mlirtext
from mlirtext.engine.language.rule_set import RuleSet

# The `verify` set has two of these too, and their cases. The third is for text that no compiler reads.
ELSEWHERE = {"malformed-layout", "malformed-slice", "unknown-form"}


def inputs(folder):
    return [path for path in sorted((ROOT / "golden" / folder).glob("*.mlir")) if ".expected" not in path.name]


def options_of(path):
    return dict(re.findall(r"--set (\w+)=(\w+)", read(path).partition("\n")[0]))


def chunks_of(path):
    """Each chunk, with the one that is expected of it."""
    texts = (read(each).split("// -----\n") for each in (path, path.with_suffix(".expected.mlir")))
    return list(zip(*texts, strict=True))


def accepted_by_22(texts):
    return [bool(printed.strip()) for _, printed in print_each("mlir-opt-22", texts)]


def accepted_by_24(texts):
    return [status != "parse" for status, _ in llvm24.propagate(texts, "lane", "none")]


@pytest.mark.parametrize("path", inputs("layout"), ids=lambda path: path.stem)
def test_the_compiler_accepts_each_input_and_expected_chunk(path):
    is_old = path.stem.startswith(("llvm22", "old-"))
    # No compiler can read the custom form of an op that it does not know.
    texts = [text for pair in chunks_of(path) for text in pair if "= my." not in text]
    accepted = accepted_by_22(texts) if is_old else accepted_by_24(texts)
    assert [text for text, is_valid in zip(texts, accepted, strict=True) if not is_valid] == []


@pytest.mark.parametrize(
    "path", [path for path in inputs("layout") if "conflicts" not in options_of(path)], ids=lambda path: path.stem
)
def test_upstream_gives_the_same_layouts_just_where_a_chunk_does_not_say_otherwise(path):
    options, (before, after) = options_of(path), zip(*chunks_of(path), strict=True)
    kind = options.get("kind", "lane")
    if options.get("llvm") == "22":
        printed = [text for _, text in print_each("mlir-opt-22", before, f"-xegpu-propagate-layout=layout-kind={kind}")]
    else:
        printed = [text for _, text in llvm24.propagate(before, kind, options.get("chip", "pvc"))]
    for ours, theirs in zip(after, printed, strict=True):
        is_same = bool(theirs.strip()) and by_op(ours) == by_op(theirs)
        assert is_same != ("Unlike upstream" in ours), f"{ours}\n{theirs}"


def rules_by_case(folder):
    return {path: mlirtext.load_rules(folder, options_of(path)) for path in inputs(folder)}


@pytest.mark.parametrize("folder", ["layout", "verify"])
def test_each_rule_has_a_near_miss(folder):
    comments = "".join(read(path).replace("\n// ", " ") for path in inputs(folder))
    named = re.findall(r"`([\w-]+)`", "".join(re.findall(r"Near miss for [^:.]*", comments)))
    names = {rule.name for rules in rules_by_case(folder).values() for rule in rules.rules}
    assert set(named) ^ names == (ELSEWHERE if folder == "layout" else set())


def test_the_verifiers_report_what_upstream_rejects_and_more():
    for name, is_accepted, is_reported in [
        ("upstream-rejects", False, True),
        ("upstream-accepts", True, True),
        ("right", True, False),
    ]:
        lines = re.findall(r"(?m)^#.*\n", read(ROOT / f"golden/verify/layouts-{name}.mlir"))
        assert dict(zip(lines, accepted_by_24(lines), strict=True)) == dict.fromkeys(lines, is_accepted)
        assert {bool(mlirtext.rewrite(line, "verify").diagnostics) for line in lines} == {is_reported}


@pytest.mark.parametrize("path", inputs("layout"), ids=lambda path: path.stem)
def test_windows_line_ends_are_kept_and_written(path):
    before, after = (read(each).replace("\n", "\r\n") for each in (path, path.with_suffix(".expected.mlir")))
    assert mlirtext.rewrite(before, "layout", options_of(path)).text == after


@pytest.mark.parametrize("folder", ["layout", "verify"])
def test_each_rule_has_a_case_that_changes_without_it(folder):
    def outcome(path, rules):
        result = mlirtext.rewrite(read(path), rules)
        return result.text, result.diagnostics

    idle, needed = set(), set()
    for path, rules in rules_by_case(folder).items():
        whole = outcome(path, rules)
        for rule in rules.rules:
            # A rule of the overlay for LLVM 22 has the name of the one that it replaces.
            name = rule.name, rule.doc
            if name not in needed:
                others = [each for each in rules.rules if each is not rule]
                fewer = RuleSet(others, table=rules.table, facts=list(rules.facts.values()))
                (idle if outcome(path, fewer) == whole else needed).add(name)
    # Without `annotate-types`, a function is retyped too, once the rules for any op have been tried on it.
    assert {name for name, _ in idle - needed} == ({*ELSEWHERE, "annotate-types"} if folder == "layout" else set())
