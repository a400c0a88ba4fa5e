"""What rules ask is answered for the IR as it is by then, and types are judged only once the rules have settled."""

import gc

import pytest
from near_misses import both, check, function, lines, normal
from rewriting import rewritten, rule, run, simple

from mlirtext.engine.ir.nodes import Op

WIDEN = "rule widen { match { %r = arith.constant $v : f32 } rewrite { %r = arith.constant $v : f64 } }\n"
FOLLOW = """rule follow { match { vector.print %x : f32 } where stated_type(x) == "f64"
  rewrite { vector.print %x : f64 } }\n"""
SKIP = """rule comment { match { %r = arith.addi %x, %y : $t } let note = "// mlirtext: skip"
  rewrite { $note; %r = arith.subi %x, %y : $t } }\n"""
# The user comes first in the text, so it follows only in a second pass.
USER_FIRST = function(
    "%a: i32",
    "cf.br ^first; ^second:; vector.print %0 : f32; return; "
    "^first:; %0 = arith.constant 1.0 : f32; %1 = arith.addi %a, %a : i32; cf.br ^second",
)
DROP_CAST = "rule drop { match { %r = builtin.unrealized_conversion_cast %x : $_ to $_ } replace %r with %x }\n"


def cast(source, target):
    body = f"%r = builtin.unrealized_conversion_cast %x : {source} to {target}; return %r : {target}"
    return function(f"%x: {source}", body, target)


TYPES = {
    "in two stages": (f"stage one {{}}\n{WIDEN}stage two {{}}\n<<||{FOLLOW}>>", USER_FIRST),
    "a migration": (DROP_CAST.replace("rule", "migration"), cast("<<i32||!llvm.ptr>>", "!llvm.ptr")),
    "the default memory space": (DROP_CAST, cast("memref<4xf32, <<1||0>> >", "memref<4xf32>")),
    "the default layout": (DROP_CAST, cast("memref<4xf32, affine_map<(d0) -> (<<d0 + 1||d0>>)>>", "memref<4xf32>")),
    "a typed memory space": (DROP_CAST, cast("memref<4xf32, <<2||1>> : i64>", "memref<4xf32, 1>")),
}


@both(TYPES)
def test_a_type_changes_at_both_ends_or_at_neither(rules, text, applies):
    check(rules, text, applies)


@pytest.mark.parametrize(("new", "casts"), [("f16", 0), ("f64", 1)])
def test_a_rename_counts_as_the_other_end_only_if_it_gives_the_same_type(new, casts):
    result = rewritten(f"{DROP_CAST}rename f32 -> {new}", lines(cast("f16", "f32")))
    assert normal(result).count("unrealized_conversion_cast") == casts


@pytest.mark.parametrize("follows", [False, True])
def test_types_are_judged_after_the_chunk_is_read_again(follows):
    result = rewritten((WIDEN + FOLLOW * follows + SKIP).replace(";", "\n"), lines(USER_FIRST))
    assert ("f64" in normal(result), "subi" in result) == (follows, True)


def test_a_user_that_is_only_respelled_has_not_followed():
    rules = simple("%r = arith.constant $v : i32", "%r = arith.constant $v : i64")
    rules += "rule store { match { memref.store %v, %m[] : $t } rewrite { affine.store %v, %m[] : $t } }"
    text = function("%m: memref<i32>", "%0 = arith.constant 1 : i32; memref.store %0, %m[] : memref<i32>; return")
    assert rewritten(rules, lines(text)) == lines(text).replace("memref.store", "affine.store")


@pytest.mark.parametrize("count", [3, 300])
def test_the_users_of_a_value_include_those_just_written(count):
    rules = rule('where "a.mark" not in used_by(x)', "insert after x { a.mark %x }", match="a.use %x")
    assert rewritten(rules, lines(function("%x: i1", "a.use %x;" * count))).count("a.mark") == 1


@pytest.mark.parametrize("count", [4, 300])
def test_the_count_of_uses_includes_those_just_written(count):
    rules = rule(f"where use_count(x) < {count + 2}", "rewrite { a.twice %x, %x }", match="a.use %x")
    assert rewritten(rules, lines(function("%x: i1", "a.use %x;" * count))).count("a.twice") == 2


def test_an_enclosing_op_has_the_ops_just_written():
    rules = rule("not inside { scf.if %_ {\n$_...\na.mark\n$_...\n} }", "insert before { a.mark }", match="a.use %x")
    assert rewritten(rules, lines(function("%x: i1", "scf.if %x {; a.use %x; a.use %x; }"))).count("a.mark") == 1


def test_results_at_the_end_of_another_ops_line_are_no_part_of_it():
    text = "%a = a.old : i32 %b =\n  a.make : i32\na.use %b\n"
    result = run(rule("erase", match="%r = a.old $_..."), text)
    assert (result.text, result.diagnostics) == (text.removeprefix("%a = a.old : i32 "), [])


def test_a_pack_may_have_a_comment_before_its_op():
    rules = simple(
        "%l, %h = arith.mulsi_extended %x, %y : $t", "%l = arith.muli %x, %y : $t\n%h = arith.addi %x, %y : $t"
    )
    text = function("%a: i32", "%p:2 = // Both.; arith.mulsi_extended %a, %a : i32; return %p#1 : i32", "i32")
    result = rewritten(rules, lines(text))
    assert "// Both." in result and "arith.addi" in normal(result)


def test_nothing_holds_on_to_the_ir_of_a_text_that_is_done():
    def count():
        gc.collect()
        return sum(isinstance(each, Op) for each in gc.get_objects())

    text = function(", ".join(f"%x{number}: i1" for number in range(50)), "a.use %x49")
    before = count()
    assert run(rule('where type_of(x) == "i1"', "erase", match="a.use %x"), lines(text)).applied
    assert count() <= before
