"""Every difference between the op tables of two releases is rewritten or reported."""

import re
import sys
from contextlib import suppress
from itertools import pairwise

import pytest
from measuring import INSTALLED, judge
from references import ROOT
from upgrading import GENERIC, complaints, function, loop_nests, rules, upgraded

import mlirtext
from mlirtext.dialects import formats
from mlirtext.dialects.declarations import Declaration
from mlirtext.dialects.lookup import upstream_ops
from mlirtext.dialects.reading import read_statements
from mlirtext.dialects.releases import history
from mlirtext.dialects.releases.history import DECLARED, NEWEST, declared_in, facts, releases_with, table_of

sys.path.append(str(ROOT / "scripts"))

from release_samples import NeedsCpp, Sample, attribute_text, enum_of, samples_of

PAIRS = list(pairwise(DECLARED))


def in_function(op):
    return function("%v: i32", op + "\n^bb1:" * ("^bb1" in op))


def with_attribute(text):
    return f'"my.op"() {{a = {text}}} : () -> ()\n'


def passes_in_silence(text, source, target):
    result = mlirtext.rewrite(text, rules(target, source))
    return result.text == text and not complaints(result)


def assert_none_is_silent(changes, source, target):
    silent = [f"{change}: {text}" for change, text in changes if passes_in_silence(text, source, target)]
    assert not silent, "\n".join(silent)


def differing(release, following):
    """Each declaration or definition of a release that the next one has in another way, with that."""
    path = ROOT / history.__file__.replace("history.py", f"llvm{release}.rules")
    for old, _ in read_statements(path.read_text()):
        is_enum = getattr(old, "keyword", "") == "enum"
        if new := table_of(following).definition("enum", old.name) if is_enum else declared_in(following, old.name):
            yield old, new


@pytest.mark.parametrize("target", [*DECLARED, 23, NEWEST])
def test_removed_names(target):
    previous = max(each for each in (0, *DECLARED, 23) if each < target)
    names = [name.replace("*", "any") for name, releases in facts("name").items() if previous <= releases[-1] < target]
    assert len(names) >= 15
    uses = [with_attribute(name) if name[0] in "#!" else in_function(f'"{name}"() : () -> ()') for name in names]
    uses += [in_function(name) for name in names if name[0] not in "#!"]
    assert_none_is_silent([("removed", text) for text in uses], None, target)


def arities(parts):
    return [part.arity for part in parts]


def generic_changes(old, new, tables):
    """What the generic form shows of an op: attributes, their values, and the numbers of its other parts."""
    successors = {part.name: part for part in new.attributes}
    for part in old.attributes:
        cases = enum_of(part.kind, tables[0])
        if part.name not in successors:
            yield f"`{part.name}` is gone", Sample(old, tables[0], part.name)
        elif (part.kind, successors[part.name].kind) not in SAME_KINDS and part.kind != successors[part.name].kind:
            yield f"`{part.name}` is of another kind", Sample(old, tables[0], part.name)
        elif now := dict(enum_of(part.kind, tables[1])):
            # An attribute is written by name, and a bare enum by number.
            for index, (case, number) in enumerate(cases):
                if case not in now if part.kind[0] == "#" else now.get(case) != number and case not in SAME_NUMBERS:
                    yield f"`{case}` is gone or renumbered", Sample(old, tables[0], part.name, case=index)
    had = {part.name for part in old.attributes if not part.arity}
    # Before their declarations said so, the C++ of these ops needed the attributes too.
    if not re.fullmatch(r"affine\..*|gpu.module|llvm.(add|mul|shl|sub)", old.name):
        needed = [part.name for part in new.attributes if not part.arity and part.name not in had]
        yield from ((f"`{name}` is needed", Sample(old, tables[0])) for name in needed[:1])
    if "operands" in new.segments and ("operands" not in old.segments or len(old.operands) != len(new.operands)):
        yield "it has other groups of operands", Sample(old, tables[0])
    for field in ("operands", "results", "regions"):
        before, after = (arities(getattr(each, field)) for each in (old, new))
        if ("..." not in after and before.count("") > len(after)) or (
            "..." not in before and after.count("") > len(before)
        ):
            yield f"it has other {field}", Sample(old, tables[0])


# Each second kind takes all that the first did.
SAME_KINDS = {("f32", ""), ("llvm.IntegerOverflowFlags", "overflow<llvm.IntegerOverflowFlags>"), ("#xegpu.layout", "")}
# These kept their numbers and meanings under new names.
SAME_NUMBERS = {"matmulintrinsics", "flat_transpose", "shuffle", "maxf", "minf"}


def needed_words(op, table):
    """The keywords and signs that every custom form of the op has."""
    return [each.text for each in table.formats(op.name)[0] if isinstance(each, formats.Literal)]


def custom_changes(old, new, tables):
    """The custom forms that have lost a keyword, or lack one that is needed now."""
    if not (old.syntax and new.syntax):
        return
    elements = list(formats.walk(tables[1].formats(new.name)[0]))
    known = {each.text for each in elements if isinstance(each, formats.Literal)}
    known |= {case for part in new.attributes for case, _ in enum_of(part.kind, tables[1])}
    is_open = any(isinstance(each, formats.Custom) and each.body is None for each in elements)
    lost = {
        each.text for each in formats.walk(tables[0].formats(old.name)[0]) if isinstance(each, formats.Literal)
    } - known
    for sample in samples_of(old, tables[0]):
        try:
            text = sample.custom()
        except NeedsCpp:
            continue
        if any(word not in text for word in needed_words(new, tables[1])):
            yield "a keyword is needed", text
        elif not is_open and any(word.isidentifier() and word in lost for word in text.split("{")[0].split()):
            yield "a keyword is gone", text


@pytest.mark.parametrize(("source", "target"), PAIRS)
def test_changed_ops(source, target):
    tables, changes = (table_of(source), table_of(target)), []
    for old, new in differing(source, target):
        if isinstance(old, Declaration):
            changes += [(change, sample.generic()) for change, sample in generic_changes(old, new, tables)]
            changes += custom_changes(old, new, tables)
    assert len(changes) > 50
    assert_none_is_silent([(change, in_function(text)) for change, text in changes], source, target)


@pytest.mark.parametrize(("source", "target"), PAIRS)
def test_changed_types_and_attributes(source, target):
    changes, table = [], table_of(source)
    for old, new in differing(source, target):
        if isinstance(old, Declaration) or old.keyword == "enum":
            continue
        kept = [part.name for part in new.parameters]
        # A parameter that is written without its name can take any other.
        if "struct(" in "".join(old.syntax) or not old.syntax:
            changes += [(name, f"{old.name}<{name} = 1>") for name, *_ in old.parameters if name not in kept]
    for name, releases in facts("case").items():
        enum, _, case = name.partition(":")
        if releases[-1] == source and len(case) > 7:
            changes.append((case, f"#{enum.partition('.')[0]}.any<{case}>"))
    for name in facts("form"):
        lost = (
            dict(enum_of(name, table)).keys() - dict(enum_of(name, table_of(target))).keys() if name[0] == "#" else ()
        )
        changes += [(case, attribute_text(name, case, table)) for case in lost]
    assert changes
    assert_none_is_silent([(change, with_attribute(text)) for change, text in changes], source, target)


def named_op(name, ranks):
    types = [f"memref<{'?x' * rank}i32>" if rank else "i32" for rank in ranks[:-1]] + [f"memref<{'?x' * ranks[-1]}i32>"]
    values = [f"%v{index}" for index in range(len(types))]
    arguments = ", ".join(f"{value}: {type}" for value, type in zip(values, types, strict=True))
    return function(
        arguments, f"{name} ins({', '.join(values[:-1])} : {', '.join(types[:-1])}) outs({values[-1]} : {types[-1]})"
    )


def named_ops(llvm):
    """A use of each named op whose indexing maps are not the identity. The release's errors tell the ranks."""
    names = {*upstream_ops("linalg"), *facts("name")}
    names = [
        name
        for name in names
        if re.match(r"linalg\..*(conv_\d|pooling_n|mat|dot|mmt)", name) and llvm in releases_with(name)
    ]
    ranks = {name: [0] * (5 if re.search("quantized|_q$", name) else 3) for name in sorted(names)}
    for _ in range(4):
        for name, verdict in zip(ranks, judge(llvm, [named_op(*each) for each in ranks.items()]), strict=True):
            if found := re.search(r"rank.* #(\d+) \((\d+)\)", verdict.error):
                ranks[name][int(found[1])] = int(found[2])
    return {name: named_op(name, each) for name, each in ranks.items()}


@pytest.mark.parametrize("source", INSTALLED[:-2])
def test_named_ops_keep_their_indexing_maps(source):
    programs = named_ops(source)
    before = loop_nests(source, list(programs.values()))
    after = loop_nests(22, [upgraded(text, 22, source) for text in programs.values()])
    assert len(programs) > 45
    assert [name for name, loops in zip(programs, before, strict=True) if "linalg.generic" not in loops] == []
    # LLVM 21 put this one's loops in another order, and it computes the same.
    reordered = ["linalg.conv_3d_ncdhw_fcdhw"] * (16 < source < 21)
    assert [name for name, old, new in zip(programs, before, after, strict=True) if old != new] == reordered


def test_attributes_that_left_the_dictionary_in_llvm_24():
    changes = []
    for name in facts("key"):
        op, _, keys = name.partition(":")
        for key in keys.split(",") if declared_in(22, op).syntax else ():
            try:
                text = Sample(declared_in(22, op), table_of(22), key).custom()
            except NeedsCpp:
                continue
            changes += [(key, in_function(text))] * (f"{key} = " in text)
    assert len(changes) > 400
    assert_none_is_silent(changes, 22, 24)


def test_iree_opt_parses_the_clauses_that_attributes_become():
    """The samples have made-up types, and an error about those comes after the clauses were read."""
    named = [name for rule in rules(24).rules if rule.name.endswith("-attributes") for name in rule.only]
    keys = {name: listed.split(",") for name, _, listed in (each.partition(":") for each in facts("key"))}
    texts = []
    for name in sorted(keys.keys() & named):
        for present in [*([key] for key in keys[name]), keys[name]]:
            with suppress(NeedsCpp):
                old = in_function(Sample(declared_in(22, name), table_of(22), *present).custom())
                if name.startswith("tosa."):
                    # Its rules look at shapes, and leave an op whose operands are no tensors.
                    old = re.sub(r"i32(?=[,)])(?![^{\n]*}|\) {)", "tensor<*xi32>", old)
                new = mlirtext.rewrite(old, rules(24)).text
                texts += [new] * (new != old)
    assert len(texts) > 250
    verdicts = judge(24, texts, "--mlir-very-unsafe-disable-verifier-on-parsing", "--verify-each=0", GENERIC)
    about_values = re.compile("invalid kind of|must be|use of value|in function type|loop_annotation<1>").search
    errors = [f"{text}{each.error}" for text, each in zip(texts, verdicts, strict=True) if each.error]
    refused = [error for error in errors if not about_values(error)]
    assert not refused, "\n".join(refused)


def test_iree_opt_keeps_each_property_of_llvm_22():
    """A release drops a property that it does not know without a word, so being accepted shows nothing."""
    dialects = ["transform", *(name for name, releases in facts("dialect").items() if NEWEST in releases)]
    ops = [declared_in(22, name) for dialect in dialects for name in upstream_ops(dialect)]
    parts = [(op, part.name) for op in ops if op and NEWEST in releases_with(op.name) for part in op.attributes]
    old = [in_function(Sample(op, table_of(22), key).generic()) for op, key in parts]
    results = [mlirtext.rewrite(text, rules(24, 22)) for text in old]
    flags = ["--mlir-very-unsafe-disable-verifier-on-parsing", "--verify-each=0", GENERIC]
    before, after = judge(22, old, *flags), judge(24, [result.text for result in results], *flags)
    read = [each for each in zip(parts, results, before, after, strict=True) if each[0][1] in each[2].text]
    assert len(read) > 1500
    lost = [
        f"{op.name}:{key} {verdict.error}"
        for (op, key), result, _, verdict in read
        if key in result.text and key not in verdict.text and not complaints(result)
        if verdict.text or "Invalid attribute" in verdict.error
    ]
    assert not lost, "\n".join(lost)
