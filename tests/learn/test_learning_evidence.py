"""Counter-examples, half-mended files, unrelated edits and directives."""

import pytest
from learning import applied, check, functions, lesson_from

from mlirtext.learn.edits import Example
from mlirtext.learn.examples import learn

MENDED = "my.copy %a, %b : {0} => my.copy %a into %b : {0}\n"


def places(notes):
    return [(each.path, each.line) for each in notes]


def test_an_op_left_alone_between_edits_limits_the_rule():
    lesson = lesson_from(
        MENDED.format("memref<4xf32>") + "my.copy %a, %b : tensor<4xf32>\n" + MENDED.format("memref<i8>")
    )
    assert lesson.notes == lesson.unexplained == []
    check(lesson.rules, MENDED.format("memref<2xi1>") + "my.copy %a, %b : tensor<i1> => reported")


def test_an_op_that_no_condition_tells_from_the_edited_ones_stops_the_rule():
    lesson = lesson_from(MENDED.format("i8") + "my.copy %a, %b : i8\n" + MENDED.format("i8"))
    assert lesson.rules == "" and len(lesson.unexplained) == 2
    assert places(lesson.notes) == [("0.mlir", 6)] and "left alone" in lesson.notes[0].message


def test_a_name_that_was_left_alone_is_not_renamed():
    assert lesson_from("my.a %x => my.b %x\nmy.a %x\nmy.a %y => my.b %y").rules == ""


@pytest.mark.parametrize("edit", [MENDED.format("i8"), "my.copy %a, %b : i8 => my.move %a, %b : i8\n"])
def test_only_the_top_of_a_file_was_mended(edit):
    lesson = lesson_from(edit + "my.copy %a, %b : f32\nmy.copy %c, %d : i1")
    assert places(lesson.notes) == [("0.mlir", 6)] and "and 1 more are taken as not mended" in lesson.notes[0].message
    check(lesson.rules, edit.replace("i8", "f32"))


def test_a_last_op_that_lacks_what_all_the_edited_have_is_a_counter_example():
    edits = "".join(MENDED.format(f"memref<{size}xf32>") for size in (1, 2, 3))
    lesson = lesson_from(edits + "my.copy %a, %b : tensor<4xf32>")
    assert lesson.notes == []
    check(lesson.rules, "my.copy %a, %b : tensor<4xf32> => reported")


def test_examples_that_disagree_give_no_rule():
    lesson = lesson_from("my.a %x, %y => my.a %x to %y\nmy.a %x, %y => my.a %y to %x")
    assert lesson.rules == "" and "edited in another way" in lesson.notes[0].message


@pytest.mark.parametrize("edit", ["my.a %x, %y : i1 => my.a %y, %x : i1", "my.a : !my.t<a, b> => my.a : !my.t<b, a>"])
def test_a_rule_that_would_not_settle_is_not_offered(edit):
    rules = lesson_from(edit).rules
    before, after = (functions([each]) for each in edit.split(" => "))
    assert not rules or (applied(rules, before).text == after == applied(rules, after).text)


def test_unrelated_edits_are_listed_and_do_not_spoil_the_rule():
    unrelated = """%c = arith.constant 4 : i32 => %c = arith.constant 8 : i32
    %s = arith.addi %a, %a : i32 => %s = arith.muli %a, %a : i32
    my.other %a : f32 => my.other %a : f16
    my.copy %a, %b : i4 => my.copy %a into %renamed : i4
    """
    lesson = lesson_from(MENDED.format("i8") + unrelated + MENDED.format("i1"), MENDED.format("f32"))
    assert (lesson.rule_count, lesson.edits) == (1, 7)
    assert places(lesson.unexplained) == [("0.mlir", line) for line in (6, 10, 14, 18)]
    check(lesson.rules, MENDED.format("i64") + "%s = arith.addi %a, %a : i32\n%c = arith.constant 4 : i32")


def test_a_deleted_test_erases_no_op():
    kept = functions(["my.a %x"])
    lesson = learn([Example("a", kept + "func.func @gone() {\n  my.b %x\n  my.c %x\n  return\n}\n", kept)])
    assert (lesson.rules, lesson.edits) == ("", 4)


def test_names_that_come_from_elsewhere_are_not_made_constants():
    edits = "my.call @f(%a) => my.call @f(x: %a)\nmy.call @g(%a) => my.call @g(y: %a)\n"
    rules = lesson_from(edits).rules
    assert not rules or applied(rules, functions(["my.call @h(%a)"])).text == functions(["my.call @h(%a)"])


def test_directives_are_replayed():
    text = "// CHECK: my.copy %[[A]]{0} %{{{{.*}}}} : i8\nmy.copy %a{0} %b : i8\n"
    lesson = learn([Example("a", text.format(","), text.format(" into"))])
    assert (lesson.edits, lesson.unexplained) == (2, [])


def test_a_directive_that_was_not_mended_is_no_counter_example():
    text = "// CHECK: my.copy %a, %b : i8\nmy.copy %a{0} %b : i8\n"
    check(learn([Example("a", text.format(","), text.format(" into"))]).rules, MENDED.format("f32"))


def test_an_edit_that_only_directives_show():
    text = "// CHECK: %[[R:.+]] = my.slice %[[V]] {}\n"
    rules = learn([Example("a", text.format("{at = [0]}"), text.format("at = [0]"))]).rules
    check(rules, "%r = my.slice %v {at = [1, 2]} : i8 to i1 => %r = my.slice %v at = [1, 2] : i8 to i1")


def test_a_bare_name_in_a_directive_does_not_show_a_rename():
    assert learn([Example("a", "// CHECK: my.init\n", "// CHECK: my.empty\n")]).rules == ""


def test_aliases_labels_and_line_breaks():
    text = "!t = !my.t<{0}4>\nmy.a {{\n^bb0(%x: !my.t<{0}8>):\n  my.b %x // why\n    : !my.t<{0}8>\n}}\n"
    lesson = learn([Example("a", text.format(""), text.format("depth = "))])
    assert (lesson.rule_count, lesson.edits, lesson.unexplained) == (1, 3, [])
