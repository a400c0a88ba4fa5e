"""Old forms that are easy to miss, and text of other dialects that only looks old."""

import pytest
from references import verify
from upgrading import function, upgraded


@pytest.mark.parametrize(
    ("old", "map"),
    [
        ("memref<4x2xf32, offset: 4, strides: [2, 1]>", "(i, j) -> (i * 2 + j + 4)"),
        ("memref<4x2xvector<2xf32>,offset :0,strides :[8,2], 3>", "(i, j) -> (i * 8 + j * 2)"),
        ("memref<4x2xmemref<2xf32, offset: 1, strides: [3]>, offset: 7, strides: [1, 4]>", "(i, j) -> (i + j * 4 + 7)"),
    ],
)
def test_a_strided_memref_has_the_same_layout(old, map):
    """A cast verifies only between memrefs with the same offset and strides."""
    new = upgraded(f"!old = {old}\n", 22)
    shaped, _, layout = new.partition(" = ")[2].rpartition("strided")
    mapped = f"{shaped}affine_map<{map}>{layout.partition('>')[2]}"
    verify(new + function("%m: !old", f"%c = memref.cast %m : !old to {mapped}"))


@pytest.mark.parametrize(
    "foreign",
    [
        '"my.op"() {v = #my.view<offset: 4, strides: [2, 1]>} : () -> ()',
        "%0 = my.view @p offset: 4, strides: [2, 1] : memref<4xi32>",
        "my.use %0 : !my.memref<4xf32, offset: 4, strides: [1]>",
        "my.use %0 : memref<4x!my.view<f32, offset: 4, strides: [1]>>",
        "my.use %0 : memref<4xf32, #my.layout<offset: 4, strides: [1]>>",
    ],
)
def test_the_offsets_and_strides_of_other_dialects_stay(foreign):
    old, new = "memref<4xf32, offset: 4, strides: [1]>", "memref<4xf32, strided<[1], offset: 4>>"
    assert upgraded(f"{foreign}\nmy.use %0 : {old}\n", 22) == f"{foreign}\nmy.use %0 : {new}\n"
