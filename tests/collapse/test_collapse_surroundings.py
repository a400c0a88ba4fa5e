"""The new ops are valid wherever the generic stands, and however its text is laid out."""

import pytest
from references import verify

import mlirtext

T = "tensor<?x3xindex>"


def generic(result, output):
    return f"""{result} = linalg.generic {{indexing_maps = [affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}} outs({output} : {T}) {{
    ^bb0(%old: index):
      %j = linalg.index 1 : index
      linalg.yield %j : index
    }} -> {T}"""


def function(*lines):
    return "\n  ".join([f"func.func @f(%t: {T}, %n: index, %p: i1) -> {T} {{", *lines]) + "\n}\n"


RETURN = f"return %r : {T}"
CHAIN = function(f"%e = tensor.empty(%n) : {T}", generic("%q", "%e"), generic("%r", "%q"), RETURN)
SURROUNDINGS = {
    "one line": CHAIN.replace("\n", " "),
    "CRLF": CHAIN.replace("\n", "\r\n"),
    "numbered values": CHAIN.replace("%q", "%0").replace("%r", "%1").replace("%j", "%2"),
    "loop": function(
        f"%r = scf.for %i = %n to %n step %n iter_args(%dim = %t) -> {T} {{",
        f"%e = tensor.empty(%n) : {T}",
        generic("%flat", "%e"),
        f"scf.yield %flat : {T} }}",
        RETURN,
    ),
    "sibling regions": function(
        f"%e = tensor.empty(%n) : {T}",
        f"%r = scf.if %p -> {T} {{ {generic('%q', '%e')} scf.yield %q : {T}",
        f"}} else {{ {generic('%q', '%e')} scf.yield %q : {T} }}",
        RETURN,
    ),
    "use before definition in the text": function(
        "cf.br ^second",
        "^third:",
        generic("%r", "%q"),
        RETURN,
        "^second:",
        generic("%q", "%t"),
        "cf.br ^third",
    ),
    "pack used without a number": function(generic("%r:1", "%t"), RETURN),
    "empty tensor with an attribute": CHAIN.replace("empty(%n)", "empty(%n) {my.note}"),
    "expansion with an attribute": function(
        "%source = tensor.empty(%n) : tensor<?xindex>",
        f"%q = tensor.expand_shape %source [[0, 1]] output_shape [%n, 3] {{my.note}} : tensor<?xindex> into {T}",
        generic("%r", "%q"),
        RETURN,
    ),
    "top level": "\n".join([generic("%r", "%e"), f"%e = tensor.empty(%n) : {T}", "%n = arith.constant 2 : index\n"]),
}


@pytest.mark.parametrize("name", SURROUNDINGS)
def test_the_output_is_valid(name):
    before = SURROUNDINGS[name]
    result = mlirtext.rewrite(before, "collapse")
    assert result.applied.get("collapse-generic") == before.count("linalg.generic")
    assert result.text.count("my.note") == before.count("my.note")
    assert result.text.count("\r\n") == (result.text.count("\n") if "\r" in before else 0)
    assert mlirtext.rewrite(result.text, "collapse").text == result.text
    verify(before)
    verify(result.text)


def test_an_empty_tensor_with_a_location_gets_its_new_type():
    text = """func.func @f(%a: tensor<2x3xf32>) -> tensor<2x3xf32> {
      %0 = tensor.empty() : tensor<2x3xf32> loc(unknown)
      %1 = linalg.exp ins(%a : tensor<2x3xf32>) outs(%0 : tensor<2x3xf32>) -> tensor<2x3xf32> loc("a.py":1:2)
      return %1 : tensor<2x3xf32>
    }"""
    assert "tensor.empty() : tensor<6xf32> loc(unknown)" in mlirtext.rewrite(text, "collapse").text
