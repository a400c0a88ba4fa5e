"""What a pattern matches, and what of the matched op survives a rewrite."""

import pytest
from rewriting import reasons, rewritten, rule, run, simple

SWAP = ("%r = a.old %x, %y : $t", "%r = a.new %y, %x : $t")
LIST = ("a.old($first, $rest...)", "a.new($rest..., $first)")
KEY = ("a.op {old = $v, $rest...}", "a.op {new = $v, $rest...}")
DROP = ("a.op $name attributes {gone, $rest...} $body", "a.op $name attributes {$rest...} $body")

REWRITES = {
    "values": (*SWAP, "%0 = a.old %a, %b#1 : i32", "%0 = a.new %b#1, %a : i32"),
    "spacing stays": (*SWAP, "%0  =\n  a.old  %a ,%b\n    :   i32", "%0  =\n  a.new  %b ,%a\n    :   i32"),
    "nested type": (*SWAP, "%0 = a.old %a, %b : tuple<i1, (i2) -> i3>", "%0 = a.new %b, %a : tuple<i1, (i2) -> i3>"),
    "dictionary carries": (*SWAP, "%0 = a.old %a, %b {k = 1} : i1", "%0 = a.new %b, %a {k = 1} : i1"),
    "location carries": (*SWAP, '%0 = a.old %a, %b : i1 loc("f":1:2)', '%0 = a.new %b, %a : i1 loc("f":1:2)'),
    "comment stays": (*SWAP, "%0 = a.old %a, %b // why\n  : i1 // end", "%0 = a.new %b, %a // why\n  : i1 // end"),
    "CRLF": (*SWAP, "%0 = a.old %a, %b\r\n  : i1\r\nb.c\r\n", "%0 = a.new %b, %a\r\n  : i1\r\nb.c\r\n"),
    "results carry": ("a.old %x", "a.new %x", "%p, %q:2 = a.old %a", "%p, %q:2 = a.new %a"),
    "list": (*LIST, "a.old(1, [2, 3], 4)", "a.new([2, 3], 4, 1)"),
    "empty list": (*LIST, "a.old(1)", "a.new(1)"),
    "list keeps lines": ("a.old($xs...)", "a.new[$xs...]", "a.old(1,\n      2)", "a.new[1,\n      2]"),
    "list in the middle": ("a.old(1, $xs..., 9)", "a.new(0, $xs..., 0)", "a.old(1, 9)", "a.new(0, 0)"),
    "result list": ("%rs... = a.old", "%rs... = a.new", "%r:2, %s = a.old", "%r:2, %s = a.new"),
    "no results": ("%rs... = a.old", "%rs... = a.new", "a.old", "a.new"),
    "pack as two": ("%a, %b = a.old", "%a, %b = a.new", "%r:2 = a.old", "%r:2 = a.new"),
    "pack in pattern": ("%r:2 = a.old", "%r:2 = a.new", "%x, %y = a.old", "%x, %y = a.new"),
    "shortest run": ("a.old $a to $b", "a.new $b from $a", "a.old 1 to 2 to 3", "a.new 2 to 3 from 1"),
    "x of a shape": ("a.old : vector<${n}x$e>", "a.new $n : $e", "a.old : vector<4x?xf32>", "a.new 4 : ?xf32"),
    "name hole": ("%r = $op %x, %x : $t", "%r = a.twice %x : $t", "%0 = any.op %a, %a : i1", "%0 = a.twice %a : i1"),
    "symbol": ("a.old @$name", "a.new @${name}_2", "a.old @f", "a.new @f_2"),
    "dollar": ("a.old $$x, b$$c", "a.new $$y", "a.old $x, b$c", "a.new $y"),
    "string holds no hole": ('a.old "$x %y"', 'a.new "$z"', 'a.old "$x %y"', 'a.new "$z"'),
    "region": ("a.old $body", "a.new $body", "a.old {\n  // hi\n  b.c %x\n}", "a.new {\n  // hi\n  b.c %x\n}"),
    "generic": (
        '%r = "a.old"(%x) : ($t) -> $_',
        "%r = a.new %x : $t",
        '%0 = "a.old"(%a) : (i1) -> i1',
        "%0 = a.new %a : i1",
    ),
    "optional there": ("a.old %x $( at %y )?", "a.new %x $( [%y] )?", "a.old %a at %b", "a.new %a [%b]"),
    "optional absent": ("a.old %x $( at %y )? : $t", "a.new %x $( [%y] )? : $t", "a.old %a : i1", "a.new %a : i1"),
    "optional word": (
        "a.old $( fast )? %x",
        "a.new $( fast )? %x",
        "a.old fast %a\na.old %a",
        "a.new fast %a\na.new %a",
    ),
    "key renamed in place": (*KEY, "a.op {z, old = 1, y = 2}", "a.op {z, new = 1, y = 2}"),
    "key keeps lines": (*KEY, "a.op {\n  z,\n  old = 1\n}", "a.op {\n  z,\n  new = 1\n}"),
    "quoted key": (*KEY, 'a.op {"old" = 1}', "a.op {new = 1}"),
    "key order": ("a.op {a = $a, b = $b}", "a.new $a, $b", "a.op {b = 2, a = 1}", "a.new 1, 2"),
    "key dropped": (*DROP, "a.op @f attributes {x, gone, y} {\n}", "a.op @f attributes {x, y} {\n}"),
    "last key dropped": (*DROP, "a.op @f attributes {gone} {\n}", "a.op @f {\n}"),
    "key added": ("a.old {$r...} : $t", "a.new {$r..., k = 1} : $t", "a.old {z} : i1", "a.new {z, k = 1} : i1"),
    "key added first": ("a.old {$r...} : $t", "a.new {k, $r...} : $t", "a.old {z} : i1", "a.new {k, z} : i1"),
    "dictionary made": ("a.old %x {$r...} : $t", "a.new %x {$r..., k} : $t", "a.old %a : i1", "a.new %a {k} : i1"),
    "still no dictionary": ("a.old %x {$r...} : $t", "a.new %x {$r...} : $t", "a.old %a : i1", "a.new %a : i1"),
    "properties made": (
        "a.old %x {k = $v, $r...}",
        "a.new %x <{k = $v}> {$r...}",
        "a.old %a {k = 1}",
        "a.new %a <{k = 1}>",
    ),
    "optional key": ("a.old {$( k = $v )?}", "a.new $( $v )?", "a.old {k = 1}\na.old", "a.new 1\na.new"),
    "alias in a hole": (*SWAP, "!t = i1\n%0 = a.old %a, %b : !t", "!t = i1\n%0 = a.new %b, %a : !t"),
    "alias looked into": (
        "a.old : vector<$e>",
        "a.new $e",
        "!t = vector<4xi1>\na.old : !t",
        "!t = vector<4xi1>\na.new 4xi1",
    ),
    "alias written back": (
        "a.old : vector<$e>",
        "a.new : vector<$e>",
        "!t = vector< i1 >\na.old : !t",
        "!t = vector< i1 >\na.new : !t",
    ),
    "alias of an alias": ("a.old [$x]", "a.new $x", "#a = [1]\n#b = #a\na.old #b", "#a = [1]\n#b = #a\na.new 1"),
    "alias as a dictionary": (*KEY, "#d = {old = 1, z}\na.op #d", "#d = {old = 1, z}\na.op {new = 1, z}"),
    "equal through an alias": ("a.old $t, $t", "a.new $t", "!t = i1\na.old !t, i1", "!t = i1\na.new !t"),
    "equal but for spacing": ("a.old $t, $t", "a.new", "a.old [1,{a,b}], [ 1, {b, a} ]", "a.new"),
    "same value": ("a.old %x, %x", "a.new %x", "a.old %r, %r#0", "a.new %r"),
    "slashes in a type": (*SWAP, "%0 = a.old %a, %b : !n.t<a // b>", "%0 = a.new %b, %a : !n.t<a // b>"),
    "two on a line": ("%r = a.old", "%r = a.new", "%0 = a.old %1 = a.old", "%0 = a.new %1 = a.new"),
}


@pytest.mark.parametrize(("pattern", "template", "before", "after"), REWRITES.values(), ids=REWRITES)
def test_rewrite(pattern, template, before, after):
    assert rewritten(simple(pattern, template), before) == after


MISSES = {
    "whole tokens": ("a.old 1", "a.old 12", "expected `1`, found `12`"),
    "no comma in a hole": ("a.old($x)", "a.old(1, 2)", "expected nothing more, found `,`"),
    "not empty": ("a.old($x)", "a.old()", "expected text for `$x`, found the end"),
    "not a value": ("a.old %x", "a.old 1", "expected a value, found `1`"),
    "repeated name": ("a.old %x, %x", "a.old %a, %b", "`%a` and `%b` differ"),
    "other key": ("a.old {a = $a}", "a.old {a = 1, b}", "expected no other key, found `b`"),
    "missing key": ("a.old {a = $a, $r...}", "a.old {b}", "expected the key `a`"),
    "hole takes no dictionary": ("a.old $x : i1", "a.old {a} : i1", "expected"),
    "generic is not custom": ("a.old", '"a.old"() : () -> ()', 'found `"a.old"`'),
    "other string": ('a.old "%a"', 'a.old "%b" // "%a"', 'found `"%b"`'),
    "alias of itself": ("a.old [$x]", "#a = #a\na.old #a", "expected `[`"),
}


@pytest.mark.parametrize(("pattern", "text", "reason"), MISSES.values(), ids=MISSES)
def test_miss(pattern, text, reason):
    assert reason in reasons(simple(pattern, "a.new"), text)


def test_ops_that_look_alike_are_told_apart_by_their_shapes():
    rules = simple("a.old : vector<4x$e>", "a.new : $e")
    text = "a.old : vector<4xi1>\na.old : vector<8xi1>\na.old : vector<4x2xi1>\na.old : vector<4xi1>\n"
    assert rewritten(rules, text) == "a.new : i1\na.old : vector<8xi1>\na.new : 2xi1\na.new : i1\n"


LOOK_ALIKES = [
    "a.old @f, 1 : i1", "a.old @g, 1 : i1", "a.old @f, 22 : i1", "a.old %f, 1 : i1", "a.old 7, 1 : i1",
    "a.old @f, %v : i1", 'a.old "@f 1 ", 1 : i1', 'a.old "@g 2 ", 1 : i1', "a.old [1, 2], 1 : i1",
    "a.old [1, 3], 1 : i1", "a.old [2, 2], 1 : i1", "a.old {k = @f}, 1 : i1", "a.old {k = @g}, 1 : i1",
]  # fmt: skip


@pytest.mark.parametrize(
    "pattern",
    ["a.old @f, $x : $_", "a.old @$x, 1 : $_", "a.old %x, $_ : $_", "a.old [1, $x], $_ : $_", "a.old [$x, 2], 1 : $_",
     'a.old "@f 1 ", $x : $_', "a.old {k = @g}, $x : $_", "a.old $x, 22 : $_", "a.old $_ g, $x : $_"],
)  # fmt: skip
def test_ops_that_differ_in_symbols_or_integers_get_what_each_would_alone(pattern):
    rules = simple(pattern, "a.new $x")
    alone = [run(rules, line).text for line in LOOK_ALIKES]
    assert alone != LOOK_ALIKES
    assert run(rules, "\n".join(LOOK_ALIKES * 2)).text.split("\n") == alone * 2
    assert run(rules, "\n".join(LOOK_ALIKES[::-1])).text.split("\n") == alone[::-1]


@pytest.mark.parametrize(
    ("part", "lines"), [("0", ["a.b [1, 2]", "a.b [0, 2]"]), ("4x", ["a.b [v<8xi1>]", "a.b [v<4xi1>]"])]
)
def test_a_part_that_starts_with_a_number_is_found_after_a_look_alike(part, lines):
    rules = f"rule r {{ match part {{ {part} }}\n rewrite {{ {part.replace(part[0], '9')} }} }}"
    assert rewritten(rules, "\n".join(lines)).split("\n") == [lines[0], lines[1].replace(part[0], "9")]


def test_an_alias_means_what_its_own_chunk_says():
    text = "#a = [1]\na.old #a\n// -----\n#a = [2]\na.old #a\n// -----\na.old #a\n"
    after = "#a = [1]\na.new 1\n// -----\n#a = [2]\na.new 2\n// -----\na.old #a\n"
    assert rewritten(simple("a.old [$x]", "a.new $x"), text) == after


def test_a_dictionary_with_no_clear_place_declines():
    assert "unclear what becomes of `{k}`" in reasons(simple("a.old %x to %y", "a.new(%y)"), "a.old %a {k} to %b")


def test_a_comment_with_no_place_moves_above():
    text = "x.y {\n  a.old %a, // first\n    %b\n}"
    assert rewritten(simple("a.old %x, %y", "a.new(%y)"), text) == "x.y {\n  // first\n  a.new(%b)\n}"


PARTS = {
    "type": ("!a.t<$x>", "!a.u<[$x]>", "f.g : (!a.t<1>) -> tuple<!a.t<2>>", "f.g : (!a.u<[1]>) -> tuple<!a.u<[2]>>"),
    "nested": ("!a.t<$x>", "!a.u<$x>", "f.g : !a.t<!a.t<i1>>", "f.g : !a.u<!a.u<i1>>"),
    "in an alias": ("!a.t<$x>", "!a.u<$x>", "!v = !a.t<1>\nf.g : !v", "!v = !a.u<1>\nf.g : !v"),
    "in a label": ("!a.t", "!a.u", "f.g {\n^bb0(%x: !a.t):\n  f.h\n}", "f.g {\n^bb0(%x: !a.u):\n  f.h\n}"),
    "not in a string": ("!a.t", "!a.u", 'f.g "!a.t" : !a.t, !a.tt', 'f.g "!a.t" : !a.u, !a.tt'),
    "clauses": ("at($a) by($b)", "by($b) at($a)", "f.g at(%x) by(4) : i1", "f.g by(4) at(%x) : i1"),
    "deleted clause": ("at($_)", "", "f.g %a at(1) : i1", "f.g %a : i1"),
    "deleted member": ("gone", "", "f.g [gone, a], [a, gone], [a, gone, b], [gone]", "f.g [a], [a], [a, b], []"),
    "last hole": ("size = $n", "extent = $n", "f.g size = dense<1> : i1", "f.g extent = dense<1> : i1"),
    "key": ("{gone, $r...}", "{$r...}", "f.g {a, gone} : i1\nf.g {gone} : i1", "f.g {a} : i1\nf.g : i1"),
    "key with its word": ("{gone, $r...}", "{$r...}", "f.g @f() attributes {gone} {\n}", "f.g @f() {\n}"),
    "key of a value": ("{gone, $r...}", "{$r...}", "f.g {k = {gone}}", "f.g {k = {}}"),
    "key of properties": ("{gone, $r...}", "{$r...}", '"f.g"() <{gone}> : () -> ()', '"f.g"() : () -> ()'),
}


@pytest.mark.parametrize(("pattern", "template", "before", "after"), PARTS.values(), ids=PARTS)
def test_part(pattern, template, before, after):
    assert rewritten(f"rule test {{ match part {{ {pattern} }} rewrite {{ {template} }} }}", before) == after


def test_alternatives_share_the_clauses():
    rules = """
        rule test {
          match { %r = a.old %x : $t }
          match { %r = "a.old"(%x) : ($_) -> $t }
          rewrite { %r = a.new %x : $t }
        }"""
    text = '%0 = a.old  %a : i1\n%1 = "a.old"(%0) {k} : (i1) -> i2'
    assert rewritten(rules, text) == "%0 = a.new  %a : i1\n%1 = a.new %0 {k} : i2"


def test_a_user_is_found_through_def_use():
    rules = rule('set flag = "yes"', match="a.sink %r\n %r = a.op $flag")
    text = "%0 = a.op no\n%1 = a.op no\na.other %0\na.sink %1"
    assert rewritten(rules, text) == "%0 = a.op no\n%1 = a.op yes\na.other %0\na.sink %1"


def test_a_part_leaves_names_that_are_spelt_like_it():
    text = "!i64 = T\nfunc.func @i64(%i64: !i64) -> T {\n  cf.br ^i64\n^i64:\n  a.b @m::@i64 : T\n}\n"
    result = run("migration test { match part { i64 } rewrite { i32 } }", text.replace("T", "i64"))
    assert (result.text, result.diagnostics) == (text.replace("T", "i32"), [])


def test_properties_with_another_key_are_explained_by_that_key():
    pattern = '"a.b"() <{p = $p}> {$attrs...} : $_'
    assert "no other key, found `q`" in reasons(simple(pattern, "a.c"), '"a.b"() <{p = 1, q}> {r} : () -> ()')


def test_a_key_without_a_value_has_no_place_for_a_hole():
    rules = rule("where not v", "set v = [1]", match="a.old %x {k = $v...}")
    assert "expected a value for `k`" in reasons(rules, "a.old %x {k}\n")


def test_a_pass_over_a_long_list_is_within_the_limit():
    assert rewritten(simple("a.old [$_..., $last]", "a.new $last"), f"a.old [{'1, ' * 200_000}2]") == "a.new 2"


def test_a_report_on_a_part_points_at_it_though_two_values_before_it_have_one_name():
    line = "  %x = a.loop (%x = %y) : !a.old {"
    result = run('rule a { match part { !a.old } warning "here" }', f"a.outer {{\n{line}\n    a.use %x\n  }}\n}}\n")
    assert [(each.line, each.column) for each in result.diagnostics] == [(2, line.index("!a.old") + 1)]


def test_a_stray_percent_sign_is_not_read_as_the_name_that_a_like_op_has_there():
    text = "%p:2 = a.pair %a, %b : i1\n%q:2 = a.pair %a, % : i1\n%r = a.old %p#0, %q#1 : i1\n"
    assert rewritten(simple(*SWAP), text) == text.replace("a.old %p#0, %q#1", "a.new %q#1, %p#0")


def test_a_pack_of_no_results_is_an_error_at_its_place():
    text = "a.first\n%p:0 = a.pair %a\n%r = a.old %a, %b : i1\n"
    result = run(simple(*SWAP), text)
    assert result.text == text
    assert [(each.line, each.message) for each in result.diagnostics] == [(2, "a pack must have at least one result")]


def test_the_types_in_an_unknown_op_without_a_dialect_can_be_read():
    text = "func.func @f(%b: i1) {\n  %c = arith.constant 1 : i8\n  keep %b[%b], %c : i1, i8\n}\n"
    rules = 'rule a { match { %r = arith.constant 1 : i8 } retype r from "i8" to "i16" }'
    assert rewritten(rules, text) == text.replace("i8", "i16")
