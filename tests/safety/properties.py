"""What must hold for any text at all. The seeded tests and the fuzzer share these."""

from contextlib import suppress
from functools import cache
from itertools import pairwise

from references import ROOT, read

import mlirtext
from mlirtext.check.checking import check_text
from mlirtext.rules.loading import RuleText
from mlirtext.syntax.diagnostics import Unreadable
from mlirtext.syntax.filecheck import Directives
from mlirtext.syntax.passages import Passage
from mlirtext.syntax.stripping import strip_comments

RULE_SETS = {
    "collapse": (["collapse"], {}),
    "layout": (["layout"], {}),
    "upgrade": (["upgrade"], {"llvm": 22}),
    "shuffle": (["fuse-forall", "shuffle"], {}),
    "migrations": (sorted((ROOT / "docs" / "cookbook").glob("*.rules")), {}),
}


@cache
def rule_set(name):
    return mlirtext.load_rules(*RULE_SETS[name])


@cache
def mlir_samples():
    """The golden inputs and the parser's samples, a chunk at a time."""
    paths = sorted([*(ROOT / "golden").rglob("*.mlir"), *(ROOT / "tests" / "syntax").rglob("*.mlir")])
    return [chunk for path in paths if ".expected" not in path.name for chunk in read(path).split("// -----\n")]


@cache
def rule_samples():
    """The project's rule files, a paragraph at a time."""
    paths = sorted([*(ROOT / "docs").rglob("*.rules"), *(ROOT / "mlirtext/rules").rglob("*.rules")])
    return [paragraph for path in paths for paragraph in read(path).split("\n\n")]


def _are_placed(diagnostics, text):
    lines = text.split("\n")
    for each in diagnostics:
        assert str(each) and 0 <= each.line <= len(lines)
        assert not each.line or 1 <= each.column <= len(lines[each.line - 1]) + 1


def _reassembled(text, ops, start, end):
    """`text[start:end]` from the tree. Overlapping or disordered nodes would repeat or lose some of it."""
    pieces = []
    for op in ops:
        assert start <= op.start < op.end <= end
        pieces.append(text[start : op.start])
        start = op.start
        for region in op.regions:
            assert text[region.start] + text[region.end - 1] == "{}"
            pieces += [text[start : region.start], _reassembled(text, region.ops, region.start, region.end)]
            start = region.end
        pieces.append(text[start : op.end])
        start = op.end
    return "".join(pieces) + text[start:end]


def reassembled(document):
    return "".join(_reassembled(document.text, chunk.body.ops, chunk.start, chunk.end) for chunk in document.chunks)


def parser(text):
    document = mlirtext.parse(text)
    _are_placed(document.diagnostics, text)
    assert reassembled(document) == text if document.chunks else document.diagnostics
    for op in document.walk():
        assert text.startswith(op.name, op.name_start + op.is_generic)
        with suppress(Unreadable):
            assert all(text.startswith(use.name, use.offset) for use in op.operands)
            for value in [*op.results, *(each for region in op.regions for each in region.arguments)]:
                assert text.startswith(value.name.partition("#")[0], value.offset)
                assert isinstance(value.type, str | None)
            assert all([each for block in region.blocks for each in block.ops] == region.ops for region in op.regions)
            assert op.location is None or op.location in op.text
            for type_ in op.types:
                mlirtext.parse_type(type_)
            for attribute in op.attributes.values():
                mlirtext.parse_attribute(attribute)
    assert len(strip_comments(text, spare_unreadable=True)) <= len(text)
    for diagnostics in check_text(text, rule_set("collapse").verifiers()):
        _are_placed(diagnostics, text)


def filecheck(text):
    directives = Directives(text)
    starts = [0]
    for line in text.split("\n"):
        starts.append(starts[-1] + len(line) + 1)
    for start, end in pairwise(starts):
        if line := directives.line_at(text, start):
            assert start <= line.start <= line.content <= line.end < end
            passage = Passage(text, directives.with_continuations(text, line) if line.prefix else [line])
            assert "".join(unit.source for unit in passage.units) == text[passage.start : passage.end]


def rule_parser(text):
    try:
        rules = mlirtext.load_rules(RuleText("fuzz.rules", text))
    except mlirtext.RuleError as error:
        if error.diagnostic.path == "fuzz.rules":
            _are_placed([error.diagnostic], text)
        return
    for sample in [sample for sample in mlir_samples() if rules.may_apply(sample)][:2]:
        _are_placed(mlirtext.rewrite(sample, rules).diagnostics, sample)


def rewriter(text):
    before = mlirtext.parse(text)
    for name in RULE_SETS:
        result = mlirtext.rewrite(text, rule_set(name), explain=len(text) % 2 == 0)
        _are_placed(result.diagnostics, text)
        assert result.applied or result.text == text
        assert all(text[chunk.start : chunk.end] in result.text for chunk in before.chunks if chunk.error)
        if result.applied:
            assert len(mlirtext.parse(result.text).diagnostics) <= len(before.diagnostics)


# For each target, its property and the texts that mutation starts from.
TARGETS = {
    "parser": (parser, mlir_samples),
    "filecheck": (filecheck, lambda: [sample for sample in mlir_samples() if "CHECK" in sample]),
    "rule-parser": (rule_parser, rule_samples),
    "rewriter": (rewriter, mlir_samples),
}
