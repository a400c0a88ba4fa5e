"""An op's last type is not its location."""

import pytest
from references import verify
from rewriting import rewritten, rule


@pytest.mark.parametrize("empty", ["tensor.empty() :", '"tensor.empty"() : () ->'])
def test_retyped_leaves_the_location(empty):
    text = f'%e = {empty} tensor<2x3xf32> loc("a.py":1:2)\n"my.old"(%e) : (tensor<2x3xf32>) -> ()\n'
    rules = rule(
        'let flat = retyped(x, "tensor.empty", "tensor<6xf32>")',
        'rewrite { "my.new"($flat) : (tensor<6xf32>) -> () }',
        match='"my.old"(%x) : ($_) -> ()',
    )
    output = rewritten(rules, text)
    assert output == text.replace("2x3", "6").replace("old", "new")
    verify(output)
