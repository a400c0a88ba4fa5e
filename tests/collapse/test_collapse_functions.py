"""The pure functions of the set."""

from itertools import product

import pytest

from mlirtext.engine.errors import Decline
from mlirtext.rules.collapse.folds import all_sizes, factors_of, one_reshape
from mlirtext.rules.collapse.loops import loop_nest, merge_nest
from mlirtext.rules.collapse.reshapes import locate_loop, reshape_operands
from mlirtext.syntax.affine import parse_affine_map
from mlirtext.syntax.types import parse_shaped_type

KINDS = {"P": '"parallel"', "R": '"reduction"', "W": '"window"'}


def loops(maps, iterators, policy="full", outputs=1):
    """`maps` are results between semicolons, over the loops a, b, c..."""
    names = ", ".join("abcdef"[: len(iterators)])
    parsed = [parse_affine_map(f"affine_map<({names}) -> ({results})>") for results in maps.split(";")]
    return merge_nest(loop_nest(parsed, [KINDS[kind] for kind in iterators], outputs, policy))


def groups(*arguments, **options):
    try:
        return " ".join("".join("abcdef"[loop] for loop in group) for group in loops(*arguments, **options).groups)
    except Decline:
        return None


@pytest.mark.parametrize(
    ("maps", "iterators", "parallel", "full"),
    [
        ("a, b; ; a, b", "PP", None, "ab"),
        ("c; a, b, c", "PPP", None, "ab c"),
        ("a, b, c; c", "RRP", None, "ab c"),
        ("b, a; b, a", "PP", "ba", "ba"),
        ("b, a; a, b", "PP", None, None),
        ("a, b; ", "PR", None, None),
        ("a, b; a, b", "WW", None, None),
        ("d, a, b, f; c, d, a, b, e, f", "PPPPPP", "c dab e f", "c dab e f"),
        ("a, b, c + d; d; a, b, c", "PPPR", None, "ab c d"),
        ("a, b, a + c; c; a, b", "PPR", None, None),
        ("a, b, a; a, b", "PP", None, None),
        ("a, 0, b; a, b", "PP", None, None),
        ("0, a, b; a, b", "PP", None, "ab"),
        ("b, a; ", "RR", None, None),
        ("a, c, b; ", "RRR", None, None),
        ("c, a, b; ", "RRR", None, "ab c"),
        ("a, c, b; b", "RPR", None, "ac b"),
        ("b, a; ", "PP", None, None),
    ],
)
def test_groups(maps, iterators, parallel, full):
    assert groups(maps, iterators, "parallel") == parallel
    assert groups(maps, iterators, "full") == full


def test_a_loop_that_any_output_lacks_keeps_its_order():
    assert groups("; b, a", "PP", outputs=1) == "ba"
    assert groups("; b, a", "PP", outputs=2) is None


def test_groups_are_numbered_by_their_first_member():
    dimensions = "affine_map<(d0, d1, d2, d3, d4, d5)"
    maps = [f"{dimensions} -> (d3, d0, d1, d5)>", f"{dimensions} -> (d2, d3, d0, d1, d4, d5)>"]
    assert merge_nest(loop_nest(list(map(parse_affine_map, maps)), [KINDS["P"]] * 6, 1, "full")).maps == (
        "affine_map<(d0, d1, d2, d3) -> (d1, d3)>",
        "affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>",
    )


def test_loops_inside_an_expression_are_renumbered():
    maps = [f"affine_map<(d0, d1, d2, d3) -> ({results})>" for results in ("d0, d1, d2 * 2 + d3", "d3", "d0, d1, d2")]
    merged = merge_nest(loop_nest(list(map(parse_affine_map, maps)), [KINDS[kind] for kind in "PPPR"], 1, "full"))
    assert merged.maps[0] == "affine_map<(d0, d1, d2) -> (d0, d1 * 2 + d2)>"


def collapsed(type):
    results = [type] * type.startswith("tensor")
    return reshape_operands(loops("a, b, c", "PPP"), [type], len(results), results, "full")[0].type


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("tensor<2x3x4xf32>", "tensor<24xf32>"),
        ("tensor<2x?x4xvector<2x2xf32>>", "tensor<?xvector<2x2xf32>>"),
        ("tensor<2x0x4xf32>", "tensor<0xf32>"),
        (f"tensor<7x{(2**63 - 1) // 7}x1xi1>", f"tensor<{2**63 - 1}xi1>"),
        ("memref<?x?x4xf32, 3>", "memref<?xf32, 3>"),
        ("memref<2x3x4xf32, #gpu.address_space<private>>", "memref<24xf32, #gpu.address_space<private>>"),
        ("memref<2x3x4xf32, affine_map<(i, j, k) -> (i, j, k)>, 1>", "memref<24xf32, 1>"),
        ("memref<?x3x4xf32, strided<[24, 8, 2], offset: ?>, 1>", "memref<?xf32, strided<[2], offset: ?>, 1>"),
        ("memref<2x1x4xf32, strided<[4, ?, 1], offset: 5>>", "memref<8xf32, strided<[1], offset: 5>>"),
        ("memref<2x3x1xf32, strided<[15, 5, 99]>>", "memref<6xf32, strided<[5]>>"),
        ("memref<1x1x1xf32, strided<[7, 8, 9]>>", "memref<1xf32, strided<[7]>>"),
        ("memref<1x1x?xf32, strided<[7, 8, 1]>>", "memref<?xf32, strided<[?]>>"),
    ],
)
def test_collapsed_types(before, after):
    assert collapsed(before) == after


@pytest.mark.parametrize(
    "type",
    [
        "memref<2x3x4xf32, strided<[16, 4, 1]>>",
        "memref<2x3x4xf32, strided<[?, 4, 1]>>",
        "memref<2x3x4xf32, strided<[12, 4, ?]>>",
        "memref<2x?x4xf32, strided<[12, 4, 1]>>",
        "memref<2x3x?xf32, strided<[?, ?, 1]>>",
        "memref<2x3x4xf32, strided<[1, 2, 6]>>",
    ],
)
def test_strides_that_prove_nothing(type):
    with pytest.raises(Decline, match="not provably contiguous"):
        collapsed(type)


def test_the_digits_of_a_merged_index_are_the_old_indices():
    merged, types = loops("c, a, b", "PPP"), ["tensor<4x2x3xf32>"]
    for flat, (c, a, b) in enumerate(product(range(4), range(2), range(3))):
        for loop, expected in enumerate((a, b, c)):
            index = flat
            for step in locate_loop(merged, types, loop).steps:
                index = {"divsi": index // step.size, "remsi": index % step.size}[step.operation]
            assert index == expected


def test_a_static_extent_is_preferred_as_a_divisor():
    merged = loops("a, b; a, b", "PP")
    assert locate_loop(merged, ["tensor<?x?xf32>", "tensor<?x3xf32>"], 1).steps[0].size == 3
    assert locate_loop(merged, ["tensor<2x?xf32>", "tensor<?x?xf32>"], 1).steps[0][:3] == (None, 0, 1)


def test_the_factors_of_merged_extents():
    wide = parse_shaped_type("tensor<?x2x3x?x4x5x?x1xf32>")
    sizes = list(map(str, all_sizes(wide, ["%a", "%b", "%c"])))
    assert factors_of([[0, 1, 2, 3], [4, 5], [6, 7]], sizes) == [["%a", "%b", 6], [20], ["%c"]]
    with pytest.raises(Decline, match="one size for each"):
        all_sizes(wide, ["%a"])


FINE, COARSE = [[0], [1, 2], [3]], [[0, 1, 2], [3]]


@pytest.mark.parametrize(
    ("source", "first", "middle", "second", "result", "expected"),
    [
        ("?x12x5", FINE, "?x3x4x5", COARSE, "?x5", [[0, 1], [2]]),
        ("?x5", COARSE, "?x3x4x5", FINE, "?x12x5", [[0, 1], [2]]),
        ("?x5", [[0, 1], [2]], "?x12x5", FINE, "?x3x4x5", COARSE),
        ("?x3x4x5", FINE, "?x12x5", [[0, 1], [2]], "?x5", COARSE),
        ("2x3x4", [[0, 1, 2]], "24", [[0, 1]], "6x4", [[0, 1], [2]]),
        ("1x6x1x1", [[0, 1, 2, 3]], "6", [[0, 1]], "6x1", [[0, 1, 2], [3]]),
        ("2x12x5", FINE, "2x3x4x5", [[0, 1], [2, 3]], "6x20", None),
        ("?x3x4", [[0, 1, 2]], "?", [[0, 1]], "?x4", None),
        ("2x3", [[0, 1]], "6", [[0, 1]], "3x2", None),
    ],
)
def test_one_reshape(source, first, middle, second, result, expected):
    source, middle, result = (parse_shaped_type(f"tensor<{shape}xf32>") for shape in (source, middle, result))
    try:
        assert one_reshape(source, first, middle, second, result) == expected
    except Decline:
        assert expected is None
