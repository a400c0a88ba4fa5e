"""`mlirtext layout`."""

import re
import shlex

import pytest
from command_line import mlirtext
from references import ROOT, read
from test_terminal import on_terminal


def lanes(counts, sizes, more=""):
    return f"#xegpu.layout<lane_layout = [{counts}], lane_data = [{sizes}]{more}>"


def picture(attribute, shape, *more):
    done = mlirtext("layout", attribute, "--shape", shape, *more)
    assert (done.status, done.errors) == (0, "")
    return done.output.splitlines()


def test_the_picture_in_the_manual():
    line, expected = re.search(r"(?s)\$ mlirtext (layout .*?)\n(.*?)```", read(ROOT / "docs/layout.md")).groups()
    assert mlirtext(*shlex.split(line)).output == expected


@pytest.mark.parametrize(("order", "columns"), [("", range(4, 8)), (", order = [0, 1]", range(16, 20))])
def test_order_decides_where_lane_9_is(order, columns):
    rows = [line.partition("|")[2].split() for line in picture(lanes("2, 8", "1, 4", order), "2x32")[1:]]
    held = [(row, column) for row in range(2) for column in range(32) if rows[row][column] == "9"]
    assert held == [(1, column) for column in columns]


def test_a_slice_has_copies():
    assert picture(f"#xegpu.slice<{lanes('2, 4', '1, 1')}, dims = [0]>", "4") == [
        "8 lanes over 4",
        " | 0 1 2 3",
        "Each element has 2 owners: the one shown, plus each of 4.",
    ]


def test_a_third_dim_makes_paragraphs():
    assert picture(lanes("2, 1, 2", "1, 1, 1"), "2x2x2")[1:] == [
        "0, 0 | 0 1",
        "0, 1 | 0 1",
        "",
        "1, 0 | 2 3",
        "1, 1 | 2 3",
    ]


def test_each_level_is_drawn_unless_one_is_chosen():
    attribute = lanes("1, 2", "1, 1", ", sg_layout = [2, 1], sg_data = [1, 4]")
    subgroups = ["2 subgroups over 2x4", "0 | 0 0 0 0", "1 | 1 1 1 1"]
    within = ["2 lanes over each tile of 1x4", "0 | 0 1 0 1"]
    assert picture(attribute, "2x4") == subgroups + within
    assert picture(attribute, "2x4", "--level", "subgroup") == subgroups
    assert picture(attribute, "2x4", "--level", "lane") == within


def test_on_a_terminal_each_owner_has_one_colour_of_its_own():
    drawn = on_terminal("layout", lanes("16", "1"), "--shape", "32", COLORTERM="truecolor")
    cells = set(re.findall(r"48;2;([\d;]+)m +(\d+)", drawn))
    assert len(cells) == len({colour for colour, _ in cells}) == len({owner for _, owner in cells}) == 16


@pytest.mark.parametrize(
    ("attribute", "shape", "said"),
    [
        (lanes("4", "1"), "4x", "give extents such as 8x16"),
        (lanes("4", "1"), "0", "give extents such as 8x16"),
        (lanes("1, 4", "1, 1"), "4", "the layout has rank 2, and the shape 1"),
        (lanes("1, 4", "1, 1"), "2x6", "do not divide 2x6 evenly"),
        (lanes("4", "1", ", inst_data = [4]"), "6", "tiles of 4 do not divide 6 evenly"),
        (lanes("1, 4", "1, 1"), "4096x4096", "a picture has at most"),
        ("#xegpu.layout<inst_data = [8]>", "8", "says nothing of owners"),
        ("#xegpu.layout<lane_layout = [4]>", "8", "come as a pair"),
        ("#xegpu.layout<", "8", "ATTRIBUTE"),
        ("f32", "8", "is not a layout"),
    ],
)
def test_what_cannot_be_drawn(attribute, shape, said):
    done = mlirtext("layout", attribute, "--shape", shape)
    assert (done.status, done.output) == (2, "")
    assert said in done.errors
