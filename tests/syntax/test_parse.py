"""`mlirtext.parse`, through its public API."""

import re
from pathlib import Path

import pytest
from references import read, texts_in

import mlirtext
from mlirtext import AffineMap, FunctionType, Parametric, ShapedType
from mlirtext.check.faults import faults_in
from mlirtext.syntax import regex

OTHER_PROJECTS = read(Path(__file__).with_name("other_projects.mlir"))


def ops(text):
    document = mlirtext.parse(text)
    assert document.diagnostics == []
    return list(document.walk())


def outline(some):
    return " ".join(op.name + "".join(f"{{{outline(region.ops)}}}" for region in op.regions) for op in some)


def names(values):
    return " ".join(value.name for value in values)


@pytest.mark.parametrize("folder", ["corpus", "syntax"])
def test_real_files_are_read_whole(folder):
    """Outside the top-level nodes there is only space and comments, so every other byte is in the tree."""
    texts = texts_in(folder)
    assert texts
    for path, text in texts.items():
        document = mlirtext.parse(text)
        assert (document.text, document.diagnostics) == (text, []), path
        assert "".join(text[chunk.start : chunk.end] for chunk in document.chunks) == text, path
        for chunk in document.chunks:
            if chunk.error:
                assert "expected-error" in text[chunk.start : chunk.end], path
                continue
            nodes = sorted(
                (each.start, each.end) for each in [*chunk.body.ops, *chunk.alias_definitions, *chunk.resources]
            )
            position = chunk.start
            for start, end in [*nodes, (chunk.end, chunk.end)]:
                assert position <= start and not re.sub(r"//.*|\0", "", text[position:start]).strip(), path
                position = end


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a.b ins(%x : i1)\nouts(%y : i1)\n-> i1\nc.d", "a.b c.d"),
        ("a.b %x,\n%y,\n%z, // why\n%w : i1\n%r,\n%s,\n%t = c.d", "a.b c.d"),
        ("a.f { %a = b.c : i1 %b = d.e %a : i1 return }", "a.f{b.c d.e return}"),
        ("a.if %c {\n  b.c\n}\nelse {\n}", "a.if{b.c}{}"),
        ('"a.b"() ({\n}, {\n  "c.d"() : () -> ()\n}) {k} : () -> ()', "a.b{}{c.d}"),
        ("a.b {c.d} : tensor<?xf32>{%n}", "a.b"),
        ('a.b "} // {" {s = "\\"{"} // }', "a.b"),
        ("a.b affine_set<(i) : (i >= 0, i <= 4)>\nc.d", "a.b c.d"),
        ("a.b : !a.t<x // y>\nc.d", "a.b c.d"),
        ("a.b " + "[" * 400 + "]" * 400 + "\nc.d", "a.b c.d"),
        ("a.b(%x init: %y) applies c.d across [0] : i1", "a.b"),
        ("a.b(%x init: %y)\n  applies c.d across [0] : i1", "a.b"),
    ],
    ids=lambda text: text[:30],
)
def test_where_ops_end(text, expected):
    assert outline(op for op in ops(text) if op.parent is None) == expected


def test_other_projects_have_an_op_for_each_line_that_starts_one():
    bare = (
        "return|module|fork|sink|buffer|case(?= Some)|global|entry|constant|loop|if|break|continue|for|addi|assume"
        "|yield|reduce(?= %)|print_tko|library|operator_type|graph|operation|Neg"
    )
    starts = re.compile(rf'\s*(?:%[^=]*= )?"?(\w+\.[\w.]+|{bare})').match
    lines = enumerate(OTHER_PROJECTS.split("\n"), 1)
    expected = [(number, found[1]) for number, line in lines if (found := starts(line))]
    assert [(op.line, op.name) for op in ops(OTHER_PROJECTS)] == expected


def test_other_projects_define_every_name_that_they_use():
    assert [fault for chunk in mlirtext.parse(OTHER_PROJECTS).chunks for fault in faults_in(chunk)] == []


@pytest.mark.parametrize(
    ("name", "operands", "arguments"),
    [
        ("hw.module", "", "%clock %reset"),
        ("hw.module.extern", "", ""),
        ("torch.prim.Loop", "%int-1 %true %1", "%i %acc"),
        ("ttg.warp_specialize", "%p %n", "%q %m"),
        ("stablehlo.while", "%1 %2", "%iterArg %iterArg_0"),
        ("sdy.manual_computation", "%5", "%arg1"),
        ("fir.iterate_while", "%n %n %n %n", "%j %ok"),
        ("omp.parallel", "%0#0", "%priv"),
    ],
)
def test_headers_in_other_projects(name, operands, arguments):
    op = next(op for op in ops(OTHER_PROJECTS) if op.name == name)
    assert names(op.operands) == operands
    assert names(each for region in op.regions for each in region.arguments) == arguments


def test_line_endings_and_a_bom_move_nothing():
    places = [(op.name, op.line, op.column) for op in ops(OTHER_PROJECTS)]
    saved = "\ufeff" + OTHER_PROJECTS.replace("\n", "\r\n").rstrip()
    assert [(op.name, op.line, op.column) for op in ops(saved)] == places


def test_names_are_scoped():
    _, outer, _, first, use_first, second, use_second, last = ops(
        "a.f {\n%p:2 = a.make\na.if {\n%x = a.one\na.use %x, %p\n} else {\n%x = a.two\na.use %x, %p#1\n}\na.use %x\n}"
    )
    assert names(outer.results) == "%p#0 %p#1"
    assert [use.value for use in use_first.operands] == [first.results[0], outer.results[0]]
    assert [use.value for use in use_second.operands] == [second.results[0], outer.results[1]]
    assert last.operands[0].value is None
    assert [use.op for use in first.results[0].uses] == [use_first]
    assert [op.name for op in second.ancestors()] == ["a.if", "a.f"]


def test_blocks():
    (region,) = ops("a.f @f(%a: i1) {\n  a.br ^x\n^x(%b: f32, %c: () -> i8):\n  a.br ^y\n^y(%d: i2):\n  a.z\n}")[
        0
    ].regions
    assert [(block.label, names(block.arguments), outline(block.ops)) for block in region.blocks] == [
        (None, "%a", "a.br"),
        ("^x", "%b %c", "a.br"),
        ("^y", "%d", "a.z"),
    ]
    assert [each.type for each in region.arguments] == ["i1", "f32", "() -> i8", "i2"]


def test_fields():
    generic, custom = ops(
        '!t = i8\n#k = [1]\n%r = "a.b"(%x) <{p = #k}> {"q r", s = !t} : (i1) -> !t loc(#l)\n'
        "a.c window = {w = 1} {k = 2} attrs = {m} : !t to f32"
    )
    assert generic.attributes == {"p": "[1]", "q r": "unit", "s": "i8"}
    assert (generic.types, generic.results[0].type, generic.location) == (["i1", "i8"], "i8", "loc(#l)")
    assert (custom.attributes, custom.types, custom.location) == ({"k": "2", "m": "unit"}, ["i8", "f32"], None)
    assert (generic.is_generic, custom.is_generic) == (True, False)


def test_aliases_and_resources_belong_to_their_chunk():
    resources = '{-# dialect_resources: { builtin: { w: "#-}" } } #-}'
    text = f"#a = 1\n#b = [#a, #b]\n{resources}\n// -----\n#b = [#a]\n"
    first, second = mlirtext.parse(text).chunks
    assert (first.aliases.resolve("#b"), second.aliases.resolve("#b")) == ("[1, #b]", "[#a]")
    assert ([text[start:end] for start, end in first.resources], [*second.resources]) == ([resources], [])


def test_a_long_chain_of_aliases():
    text = "#l0 = x\n" + "".join(f"#l{number + 1} = [#l{number}]\n" for number in range(2000))
    assert mlirtext.parse(text).chunks[0].aliases.resolve("#l2000") == "[" * 2000 + "x" + "]" * 2000


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("a.b (%x]", 5, "this `(` meets `]` before it is closed"),
        ('a.b "x', 5, "this string is never closed"),
        ("a.b { c.d %x", 5, "this `{` is never closed"),
        ("a.b %x)", 7, "this `)` closes nothing"),
        ("}", 1, "this `}` closes nothing"),
        ("^bb0:", 1, "a block label must stand in a region"),
        ("%x = 4", 1, "expected an op after `=`"),
        ("a.b \xa0", 5, "unexpected character U+00A0"),
        ("{-# a", 1, "this `{-#` is never closed"),
    ],
)
def test_an_error_is_located_and_costs_only_its_chunk(text, column, message):
    document = mlirtext.parse(f"a.first\n// -----\n{text}\n// -----\na.last\n")
    assert [(each.line, each.column, each.message) for each in document.diagnostics] == [(3, column, message)]
    assert outline(document.ops) == "a.first a.last"
    assert mlirtext.parse(f"// expected-error @+1 {{{{x}}}}\n{text}\n").diagnostics == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tensor<0x?xcomplex<f32>, #e>", ShapedType("tensor", (0, None), "complex<f32>", ("#e",))),
        ("memref<*xindex>", ShapedType("memref", None, "index")),
        ("vector<2x[4]xi1>", ShapedType("vector", (2, 4), "i1", (), (1,))),
        ("(i1, (i2) -> i3) -> (f16, f32)", FunctionType(("i1", "(i2) -> i3"), ("f16", "f32"))),
        ("!torch.vtensor<[?,3], f32>", Parametric("!torch.vtensor", ("[?,3]", "f32"))),
    ],
)
def test_types(text, expected):
    assert (mlirtext.parse_type(text), str(expected)) == (expected, text)


def test_space_in_a_type_does_not_count():
    assert mlirtext.parse_type("tensor <? x\n4 xcomplex < f32 > >") == mlirtext.parse_type("tensor<?x4xcomplex<f32>>")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-0x10 : i8", -16),
        ("2.5e-1 : f32", 0.25),
        ('"a\\22\\n\\C3\\A9"', 'a"\n\xe9'),
        ("[true, unit, {k = [1]}, array<i1>]", [True, None, {"k": [1]}, []]),
        ("dense<[1, 2]> : tensor<2xi8>", Parametric("dense", ("[1, 2]",))),
        ("affine_map<(i)[n] -> (i mod n, 0)>", AffineMap(("i",), ("n",), ("i mod n", "0"))),
    ],
)
def test_attributes(text, expected):
    assert mlirtext.parse_attribute(text) == expected


@pytest.mark.parametrize("text", ["", "[1, 2", "{a b}", "affine_map<(i)>", "[" * 499 + "]" * 499], ids=len)
def test_malformed_attributes(text):
    with pytest.raises(ValueError):
        mlirtext.parse_attribute(text)


def test_possessive_groups_are_also_right_as_atomic_ones(monkeypatch):
    monkeypatch.setattr(regex, "programs", {})
    monkeypatch.setattr(regex, "_IS_FAULTY", True)
    assert regex.regex(r"(?:a(?!b))*+").match("aab")[0] == "a"
    assert regex.regex(r"(x|(?:ab?c)++)a").match("acac") is None


def test_a_result_number_may_have_leading_zeros():
    first, second = mlirtext.parse('%r:2 = "a.b"() : () -> (i1, i1)\n"a.c"(%r#00, %r#01) : (i1, i1) -> ()').ops
    assert [use.value for use in second.operands] == list(first.results)
