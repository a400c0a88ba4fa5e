import json

import pytest
from command_line import NEW, OLD, UNREADABLE, mlirtext, put

PATTERN = "%r = my.old %operands... : $type"


@pytest.fixture(autouse=True)
def inputs(scratch_folder):
    put({"a.mlir": OLD, "b.mlir": NEW, "c.mlir": "// %x = my.old %y : i1\n%x = my.old\n  %y : vector<4xf16>"})


def test_matches_are_shown_with_their_captures():
    assert mlirtext("find", PATTERN, "a.mlir") == (
        0,
        "a.mlir:2:3: %r = my.old %a, %b : i32\n    r = %r\n    operands = [%a, %b]\n    type = i32\n",
        "",
    )


def test_count_where_and_file_names():
    assert mlirtext("find", PATTERN, ".", "--count") == (0, "2\n", "")
    assert mlirtext("find", PATTERN, ".", "-l") == (0, "a.mlir\nc.mlir\n", "")
    assert mlirtext("find", PATTERN, ".", "-l", "--where", "len(operands) == 1").output == "c.mlir\n"
    assert mlirtext("find", PATTERN, "b.mlir", "-c") == (1, "0\n", "")


def test_context_stops_at_the_ends_of_the_file():
    assert mlirtext("find", "my.old", "a.mlir", "-C1").output == "a.mlir:2:3:\n" + OLD.removesuffix("}\n")
    assert mlirtext("find", "my.old", "a.mlir", "-C9").output == "a.mlir:2:3:\n" + OLD


def test_a_name_alone_finds_the_op_in_either_form():
    text = 'my.old\n%a = "my.old"(%b) <{p = 1}> : (i1) -> i1\nmy.older\nmy.old {k} {\n  my.end\n}\n'
    found = json.loads(mlirtext("find", "my.old", "--format", "json", text=text).output)
    assert [each["line"] for each in found] == [1, 2, 4]


def test_a_type_is_found_inside_an_op():
    (found,) = json.loads(mlirtext("find", "vector<${n}xf16>", ".", "--format", "json").output)
    assert (found["path"], found["line"], found["column"]) == ("c.mlir", 3, 8)
    assert (found["message"], found["captures"]) == ("vector<4xf16>", {"n": "4"})


def test_an_annotation_is_one_line():
    assert mlirtext("find", PATTERN, "c.mlir", "--format", "github").output == (
        "::notice file=c.mlir,line=2,col=1::%25x = my.old%0A  %25y : vector<4xf16>\n"
    )


def test_what_cannot_be_read_is_reported_beside_the_matches():
    done = mlirtext("find", PATTERN, "-c", text=f"{UNREADABLE}// -----\n{OLD}")
    assert done[:2] == (2, "1\n") and "<stdin>:2:" in done.errors


def test_a_wrong_pattern_gets_a_caret():
    done = mlirtext("find", "my.old(", ".")
    assert done.status == 2 and "is never closed\nmy.old(\n      ^" in done.errors


def test_a_star_stands_for_any_ending_of_a_name():
    put({"d.mlir": 'my.bare\n%r:2 = "my.generic"() : () -> (i1, i1)\nmyth.op {k = #my.attribute}\nyour.op\n'})
    assert (
        mlirtext("find", "my.*", "d.mlir").output
        == 'd.mlir:1:1: my.bare\nd.mlir:2:1: %r:2 = "my.generic"() : () -> (i1, i1)\n'
    )


def test_bytecode_and_an_empty_pattern_are_refused():
    put({"d.mlirbc": "ML\udcefR\x0d"})
    done = mlirtext("find", "my.old", "d.mlirbc")
    assert done.status == 2 and "bytecode" in done.errors
    assert mlirtext("find", " ", "a.mlir") == (2, "", "mlirtext: error: the pattern is empty\n")


def test_a_condition_may_ask_for_purity():
    text = "%c = arith.constant 1 : i32\n%d = my.effect\nmy.use %c\nmy.use %d\n"
    done = mlirtext("find", "my.use %x", "--where", "is_pure(x)", "--count", text=text)
    assert (done.status, done.errors) == (0, "")
    assert done.output.split(":")[-1].strip() == "1"
