"""Clauses, actions and templates."""

from textwrap import dedent

import pytest
from rewriting import load, reasons, rewritten, rule, run, simple

import mlirtext


def function(*lines):
    return "func.func @f(%a: i32, %b: i32) {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


FOLD = rule("replace %r with %x", match="%n = arith.negf %x : $_\n %r = arith.negf %n : $_")


def test_replace_renames_uses_and_erases_the_pure_producer():
    before = function("%0 = arith.negf %a : f32", "%1 = arith.negf %0 : f32", "t.use %1, %1 // %1", "return")
    assert rewritten(FOLD, before) == function("t.use %a, %a // %1", "return")


def test_a_producer_that_is_still_used_stays():
    before = function("%0 = arith.negf %a : f32", "%1 = arith.negf %0 : f32", "t.use %0, %1").replace("i32", "f32")
    assert rewritten(FOLD, before) == before.replace("  %1 = arith.negf %0 : f32\n", "").replace("%1", "%a")


def test_a_producer_stays_unless_it_is_declared_pure():
    rules = rule("replace %r with %x", match="%n = my.wrap %x\n %r = my.unwrap %n")
    before = function("%0 = my.wrap %a", "%1 = my.unwrap %0", "t.use %1")
    assert rewritten(rules, before) == function("%0 = my.wrap %a", "t.use %a")
    assert rewritten("pure my.*\n" + rules, before) == function("t.use %a")


def test_erased_ops_leave_their_comments():
    before = function("// one", "%0 = arith.negf %a // two", "  : f32", "%1 = arith.negf %0 : f32 // three", "t.use %1")
    assert rewritten(FOLD, before) == function("// one", "// two", "// three", "t.use %a")


def test_a_long_chain_settles():
    chain = [f"%{index + 1} = a.id %{index}" for index in range(2000)]
    rules = rule("replace %r with %x", match="%r = a.id %x")
    assert rewritten(rules, function("%0 = t.make", *chain, "t.use %2000")) == function("%0 = t.make", "t.use %0")


def test_sibling_regions_and_functions_keep_their_own_names():
    rules = rule("replace %r with %x", match="%r = a.id %x")
    branches = ["scf.if %a {", "  %0 = a.id %a", "  t.use %0", "} else {", "  %0 = t.make", "  t.use %0", "}"]
    other = function("%0 = t.make", "t.use %0")
    assert rewritten(rules, function(*branches) + other) == function(branches[0], "  t.use %a", *branches[3:]) + other


def test_a_replacement_that_a_region_hides_declines():
    rules = rule("replace %r with %x", match="%r = a.id %x")
    text = function("%0 = a.id %a", "t.region {", "^bb0(%a: i32):", "  t.use %0", "}")
    assert "`%a` cannot be seen" in reasons(rules, text)


def test_replace_declines_to_drop_a_dictionary():
    text = function("%0 = arith.negf %a : f32", "%1 = arith.negf %0 {keep} : f32", "t.use %1")
    assert "unclear what becomes of `{keep}`" in reasons(FOLD, text)


def test_erase_needs_unused_results():
    rules = rule("erase", match="%_... = a.hint $_...")
    assert rewritten(rules, function("a.hint %a, 4", "%0 = a.hint %a", "return")) == function("return")
    assert "`%0` is still used by `t.use`" in reasons(rules, function("%0 = a.hint %a", "t.use %0"))


def test_erase_takes_another_matched_op():
    rules = rule("erase %w", "rewrite { a.direct %x }", match="%w = a.wrap %x\n a.send %w")
    assert rewritten(rules, function("%0 = a.wrap %a", "a.send %0")) == function("a.direct %a")
    assert "still used" in reasons(rules, function("%0 = a.wrap %a", "a.send %0", "t.use %0"))


def test_fresh_names_avoid_all_in_the_function():
    rules = simple("%r = a.old %x", "%tmp = a.one %x\n   %r = a.two %tmp")
    before = function("%0 = a.old %a", "scf.if %a {", "  %tmp = t.make", "}", "%1 = a.old %0")
    after = function(
        *("%tmp_1 = a.one %a", "%0 = a.two %tmp_1", "scf.if %a {", "  %tmp = t.make", "}"),
        *("%tmp_2 = a.one %0", "%1 = a.two %tmp_2"),
    )
    assert rewritten(rules, before + function("%0 = a.old %a")) == after + function(
        "%tmp = a.one %a", "%0 = a.two %tmp"
    )


def test_new_lines_follow_the_files_style():
    rules = simple("%r = a.old", "%t = a.one\n   %r = a.two %t")
    assert rewritten(rules, "m.m {\r\n\t%0 = a.old\r\n}") == "m.m {\r\n\t%t = a.one\r\n\t%0 = a.two %t\r\n}"


def test_a_pack_that_is_split_gets_new_names():
    rules = simple("%x, %y = a.pair", "%x = a.one\n   %y = a.two %x")
    after = function("%r_1 = a.one", "%r_2 = a.two %r_1", "t.use %r_1, %r_2, %r_1")
    assert rewritten(rules, function("%r:2 = a.pair", "t.use %r#0, %r#1, %r")) == after


def test_a_fresh_pack():
    rules = simple("%r = a.old", "%p:2 = a.pair\n   %r = a.sum %p#0, %p#1")
    assert rewritten(rules, "%0 = a.old") == "%p:2 = a.pair\n%0 = a.sum %p#0, %p#1"


@pytest.mark.parametrize(
    ("template", "reason"),
    [
        ("%r = a.two %t\n   %t = a.one", "is not bound"),
        ("%t = a.one %r\n   %r = a.two %t", "used before it is defined"),
        ("a.nothing", "still used"),
    ],
)
def test_a_template_that_breaks_dominance_changes_nothing(template, reason):
    try:
        said = reasons(simple("%r = a.old", template), function("%0 = a.old", "t.use %0"))
    except mlirtext.RuleError as error:
        said = error.diagnostic.message
    assert reason in said


def test_repetition_and_conditions():
    rules = """
        rule test {
          match { %r = a.sum [$terms...] }
          let values = [term if is_value(term) else fresh("c", term) for term in terms]
          rewrite {
            $for term, value in zip(terms, values) if not is_value(term) {
              $value = a.constant $term
            }
            $if len(terms) == 1 {
              %r = a.copy $values...
            } $else if len(terms) == 2 {
              %r = a.add $values...
            } $else {
              %r = a.many($for i, value in enumerate(values) { $i: $value }) $if len(terms) > 3 { long }
            }
          }
        }"""
    assert rewritten(rules, "%0 = a.sum [%a] loc(unknown)") == "%0 = a.copy %a loc(unknown)"
    assert rewritten(rules, "%0 = a.sum [7, 7]") == "%c = a.constant 7\n%0 = a.add %c, %c"
    assert rewritten(rules, "%0 = a.sum [%a, 1, %b]") == "%c = a.constant 1\n%0 = a.many(0: %a, 1: %c, 2: %b)"
    assert rewritten(rules, "%0 = a.sum [%a, %a, %a, %a]") == "%0 = a.many(0: %a, 1: %a, 2: %a, 3: %a) long"


def test_a_name_in_a_loop_or_a_define_is_fresh_each_time():
    rules = """
        define show(x) {
          %text = a.format $x
          a.print %text
        }
        rule test {
          match { a.show $xs... }
          rewrite {
            $for x in xs {
              %v = a.load $x
              ${show(%v)}
            }
          }
        }"""
    lines = ["%v = a.load 1", "%text = a.format %v", "a.print %text"]
    lines += ["%v_1 = a.load 2", "%text_1 = a.format %v_1", "a.print %text_1"]
    assert rewritten(rules, function("a.show 1, 2")) == function(*lines)


def test_set_and_insert_leave_the_rest_of_the_op():
    rules = rule(
        "where len(sizes) < 3",
        "set sizes = sizes + [1]",
        'set attrs = attrs + ["padded"]',
        "insert before { a.before }",
        "insert after { a.after %r }",
        match="%r = a.op [$sizes...] {$attrs...} : $_",
    )
    before = function("%0 = a.op   [4,", "           5] : i1 // end")
    assert rewritten(rules, before) == function(
        "a.before", "%0 = a.op   [4,", "           5,", "           1] {padded} : i1 // end", "a.after %0"
    )


def test_set_inside_an_alias_leaves_the_alias():
    rules = rule("set xs = [0]", match="a.op {k = [$xs...], $_...}")
    assert rewritten(rules, "#l = [1, 2]\n#d = {k = #l, z}\na.op #d").endswith("#d = {k = #l, z}\na.op {k = [0], z}")


def test_keys_are_taken_and_deleted():
    rules = rule(
        'where "n" in keys(attrs)',
        'rewrite { a.op ${get(attrs, "n")} {${without(attrs, "n", "old")}...} }',
        match="a.op {$attrs...}",
    )
    assert rewritten(rules, "a.op {z, n = 4, old}\na.op {n = 5}") == "a.op 4 {z}\na.op 5"


def test_inside():
    rules = rule(
        "inside { m.module @$_ attributes {chip = $chip, $_...} $_ }",
        "not inside { m.host $_ }",
        "rewrite { a.new $chip }",
        match="a.old",
    )
    text = "a.old\nm.module @m attributes {x, chip = 7} {\n  m.f {\n    a.old\n  }\n  m.host {\n    a.old\n  }\n}"
    assert rewritten(rules, text) == text.replace("m.f {\n    a.old", "m.f {\n    a.new 7")


def test_ancestors_and_inherited_attributes():
    rules = rule('rewrite { a.new ${inherited("chip")}, ${ancestors()} }', match="a.old")
    text = "#c = 7\nmodule attributes {chip = #c} {\n  m.f {\n    a.old\n  }\n}"
    assert rewritten(rules, text) == text.replace("a.old", "a.new 7, [m.f, module]")


def test_each_is_atomic_with_its_parent():
    rules = """
        rule test {
          match { a.loop $n do $body }
          where n != 0
          set n = 0
          each in body {
            match { %i = a.index $k }
            set k = k + n
          }
        }"""
    text = "a.loop 2 do {\n  %0 = a.index 1\n  t.inner {\n    %1 = a.index 1\n  }\n}"
    assert rewritten(rules, text) == text.replace("loop 2", "loop 0").replace("%0 = a.index 1", "%0 = a.index 3")
    assert "in a form that the rule does not know" in reasons(rules, "a.loop 2 do {\n  %0 = a.index 1, 2\n}")


def test_each_before_a_rewrite():
    rules = rule(
        "each in body { match { a.yield } rewrite { b.yield } }", "rewrite { b.loop $body }", match="a.loop $body"
    )
    assert rewritten(rules, "a.loop {\n  a.yield\n}") == "b.loop {\n  b.yield\n}"


def test_ops_move_out_of_a_region_with_their_comments():
    rules = """
        rule test {
          match {
            %rs... = a.scope {
              $ops...
              a.yield %ys...
            }
          }
          let copy = inline(ops)
          rewrite { ${copy.ops} }
          replace %rs... with renamed(ys, copy.names)
        }"""
    inner = ["  // why", "  %t = t.make {", "    t.inner", "  } // done", "  %u = t.next %t", "  a.yield %u, %t"]
    before = function("%r:2 = a.scope {", *inner, "}", "%t = t.use %r#0, %r#1")
    after = function("// why", "%t_1 = t.make {", "  t.inner", "} // done", "%u = t.next %t_1", "%t = t.use %u, %t_1")
    assert rewritten(rules, before) == after


def test_inline_passes_values_for_block_arguments():
    rules = rule(
        "let copy = inline(body, xs)", "rewrite { ${copy.ops} }", "replace %r with copy.yielded[0]",
        match="%r = a.call(%xs...) $body",
    )  # fmt: skip
    before = function("%0 = a.call(%b) {", "^bb0(%p: i32):", "  %q = t.op %p", "  a.yield %q", "}", "t.use %0")
    assert rewritten(rules, before) == function("%q = t.op %b", "t.use %q")


def test_ops_that_use_a_block_argument_do_not_leave_their_region():
    rules = rule("rewrite { $ops... }", match="a.scope {\n $ops...\n a.end\n }")
    assert "`%p` would not be defined" in reasons(rules, "a.scope {\n^bb0(%p: i1):\n  t.use %p\n  a.end\n}")


def test_a_template_writes_a_region():
    rules = """
        rule test {
          match { a.twice { $ops... } }
          rewrite {
            scf.for %i = 0 to 2 {
              a.mark %i
              $ops...
            }
          }
        }"""
    after = function("scf.for %i = 0 to 2 {", "  a.mark %i", "  t.one {", "    t.two", "  }", "}")
    assert rewritten(rules, function("a.twice {", "  t.one {", "    t.two", "  }", "}")) == after


RETYPE = rule('retype %r from t to "!a.u"', match="%r = a.make : $t")


def test_retype_changes_every_mention():
    before = """\
        !t = !a.t
        func.func @f(%o: !a.t) -> (i1, !t) {
          %0 = a.make : !t
          %1 = a.read %0 : !a.t -> i1
          a.copy %o, %0 : !a.t, !a.t
          "a.g"(%o, %0) : (!a.t, !a.t) -> ()
          return %1, %0 : i1, !a.t
        }"""
    after = """\
        !t = !a.t
        func.func @f(%o: !a.t) -> (i1, !a.u) {
          %0 = a.make : !a.u
          %1 = a.read %0 : !a.u -> i1
          a.copy %o, %0 : !a.t, !a.u
          "a.g"(%o, %0) : (!a.t, !a.u) -> ()
          return %1, %0 : i1, !a.u
        }"""
    assert rewritten(RETYPE, before) == dedent(after)


@pytest.mark.parametrize(
    ("use", "reason"),
    [
        ("%1 = a.add %0, %0 : !a.t", "unclear which types"),
        ("func.call @g(%0) : (!a.t) -> ()", "ties the type"),
        ("cf.br ^next(%0 : !a.t)", "ties the type"),
    ],
)
def test_retype_declines_in_doubt(use, reason):
    assert reason in reasons(RETYPE, function("%0 = a.make : !a.t", use))


def test_verifiers_report_at_the_original_place():
    rules = (
        simple("a.grow", "a.one\n   a.two")
        + """
        rule verify {
          match { a.size %n }
          where not is_power_of_two(constant(n))
          error "${constant(n)} is no power of two"
        }"""
    )
    result = run(rules, function("a.grow", "%c = arith.constant 6 : i32", "a.size %c", "a.size %a"))
    assert [each[:4] for each in result.diagnostics] == [("error", "6 is no power of two", 4, 3)]
    assert not result.failed


def test_an_error_stops_later_rules_and_a_warning_does_not():
    rules = 'rule first {{ match {{ a.old }} {} "hm" }}\n' + simple("a.old", "a.new").replace("{", "{{").replace(
        "}", "}}"
    )
    assert run(rules.format("error"), "a.old").text == "a.old"
    result = run(rules.format("warning"), "a.old")
    assert (result.text, [each.message for each in result.diagnostics]) == ("a.new", ["hm"])


@pytest.mark.parametrize(
    ("op", "value"),
    [
        ("arith.constant -3 : i32", "-3"),
        ("arith.constant {k = 1} 0x10 : index", "16"),
        ("arith.constant true", "true"),
        ('"arith.constant"() <{value = 5 : i32}> : () -> i32', "5"),
        ("llvm.mlir.constant(7 : i32) : i32", "7"),
        ("spirv.Constant 2.5 : f32", "2.5"),
        ("arith.constant 0x7F800000 : f32", None),
        ("arith.constant dense<1> : vector<2xi1>", None),
        ("arith.addi %a, %a : i32", None),
    ],
)
def test_constant(op, value):
    text = rewritten(simple("a.old %x", "a.new ${constant(x)}"), function(f"%c = {op}", "a.old %c"))
    assert text == function(f"%c = {op}", f"a.new {value}" if value else "a.old %c")


EXPRESSIONS = {
    "1 + 2 * 3 - -4": "11",
    "[7 / 2, -7 / 2, 7 % 4]": "[3, -4, 3]",
    "n + 1": "5",
    "n == 4 and n > 3 and not n < 2": "true",
    'xs[1:] + [xs[0], "s"]': "[2, 3, 1, s]",
    "xs[-1]": "3",
    "[x * y for x in xs if x != 2 for y in range(1, 3)]": "[1, 2, 3, 6]",
    '"f${n * 8}$$"': "f32$",
    '"a" if 2 in xs else "b"': "a",
    '"xf" in t': "true",
    't == "tensor< 2x?xf16 >"': "true",
    "[shape(t), rank(t), element_type(t), bit_width(element_type(t))]": "[[2, ?], 2, f16, 16]",
    'with_element_type(with_shape(t, [n, "?", 1]), "i8")': "tensor<4x?x1xi8>",
    "[sum(xs), product(xs), min(n, 2), max(n, 2)]": "[6, 6, 2, 4]",
    "[sorted(reversed(xs)), unique(xs + xs)]": "[[1, 2, 3], [1, 2, 3]]",
    'get(parameters("#a.b<x = 1, y = [2]>"), "y")': "[2]",
    'list("array<i64: 1, 2>")': "[1, 2]",
    'signature("(i1, i2) -> i3").inputs': "[i1, i2]",
    'join(split("a.b", "."), "_")': "a_b",
    "[op_name(), name_of(t), is_shaped(t), is_int(n)]": "[a.old, tensor, true, true]",
    "[any([0, 1]), all([0, 1])]": "[true, false]",
}


@pytest.mark.parametrize(("expression", "value"), EXPRESSIONS.items())
def test_expression(expression, value):
    rules = simple("a.old $n [$xs...] : $t", f"a.new ${{{expression}}}")
    assert rewritten(rules, "!t = tensor<2x?xf16>\na.old 4 [1, 2, 3] : !t").endswith(f"a.new {value}")


@pytest.mark.parametrize(
    ("clause", "reason"),
    [
        ("where n > 4", "`n > 4` does not hold"),
        ('where n > 4 else "${n} is small"', "4 is small"),
        ("let x = t + 1", "`i1` is not an integer"),
        ("let x = n / 0", "division by zero"),
        ("let x = [1][n]", "has no member 4"),
        ("let x = shape(t)", "`i1` is not a tensor, memref or vector type"),
    ],
)
def test_decline(clause, reason):
    assert reason in reasons(rule(clause, "erase", match="a.old $n : $t"), "a.old 4 : i1")


def test_options_and_when():
    rules = """
        option width { values 8, 16 default 8 }
        option note { default none }
        rule wide { when width > 8  match { a.old } rewrite { a.wide ${width * 2} $note } }
        rule narrow { match { a.old } rewrite { a.narrow } }"""
    assert rewritten(rules, "a.old") == "a.narrow"
    assert rewritten(rules, "a.old", width=16) == "a.wide 32"
    assert rewritten(rules, "a.old", width="16", note="hi") == "a.wide 32 hi"
    with pytest.raises(mlirtext.RuleError, match="cannot be `9`"):
        load(rules, width=9)
    with pytest.raises(mlirtext.RuleError, match="did you mean `width`"):
        load(rules, widht=8)
    with pytest.raises(mlirtext.RuleError, match=r"`--set llvm=19\|22`"):
        load("option llvm { values 19, 22 }")


def test_use_with_overrides(tmp_path):
    (tmp_path / "base.rules").write_text("""
        option old { values true, false default false }
        define size = 1
        rule first { match { a.x } rewrite { a.first $size } }
        rule second { match { a.x } rewrite { a.second } }
        rule third { match { a.y } rewrite { a.third } }
        rule fourth { match { a.z } rewrite { a.fourth } }""")
    (tmp_path / "overlay.rules").write_text("override define size = 0")
    (tmp_path / "top.rules").write_text("""
        use "base.rules" without fourth
        use "overlay.rules" when old
        override rule third { when old  match { a.y } rewrite { a.old_third } }""")
    text = "a.x\na.y\na.z"
    assert mlirtext.rewrite(text, tmp_path / "top.rules").text == "a.first 1\na.third\na.z"
    assert mlirtext.rewrite(text, [tmp_path / "top.rules"], {"old": True}).text == "a.first 0\na.old_third\na.z"
    (tmp_path / "overlay.rules").write_text("override define size = 5")
    assert mlirtext.rewrite("a.x", tmp_path / "top.rules", {"old": True}).text == "a.first 5"


def test_a_plugin_function_gets_converted_arguments(tmp_path):
    (tmp_path / "plugin.py").write_text(
        dedent("""
        import mlirtext

        @mlirtext.function
        def lanes_of(type: mlirtext.ShapedType, factors: list[int]) -> list[int]:
            if type.kind != "vector":
                raise mlirtext.Decline("only vectors have lanes")
            return [size * factor for size, factor in zip(type.shape, factors)]
        """)
    )
    (tmp_path / "a.rules").write_text(simple("a.old $f : $t", "a.new ${lanes_of(t, f)}"))
    text = "!v = vector<2x3xi1>\na.old [2, 0x10] : !v\na.old [1] : tensor<1xi1>"
    result = mlirtext.rewrite(text, tmp_path / "a.rules", plugins=[str(tmp_path / "plugin.py")], explain=True)
    assert result.text.splitlines()[1] == "a.new [4, 48]"
    assert result.diagnostics[-1].message == "`test` declined: only vectors have lanes"


RENAMES = {
    "op": ('%0 = a.b %x\n"a.b"() : () -> ()', '%0 = c.d %x\n"c.d"() : () -> ()'),
    "type and attribute": ("x.y {a.b = #a.b<1>} : !a.b", "x.y {c.d = #c.d<1>} : !c.d"),
    "whole names only": ("a.bc\nz.a.b\na.b.c\nza.b", "a.bc\nz.a.b\na.b.c\nza.b"),
    "not values or symbols": ('x.y %a.b, @a.b, @"a.b" {sym_name = "a.b"}', 'x.y %a.b, @a.b, @"a.b" {sym_name = "a.b"}'),
    "prefix": ("p.q\np.q.load\np.r", "r.s\nr.s.load\np.r"),
    "strings and prose": ('x.y ops{["a.b"]} // like a.b.', 'x.y ops{["c.d"]} // like c.d.'),
}


@pytest.mark.parametrize(("before", "after"), RENAMES.values(), ids=RENAMES)
def test_rename(before, after):
    assert rewritten("rename a.b -> c.d\nrename p.q* -> r.s*", before) == after


def test_a_list_of_another_length_than_the_names_declines():
    rules = rule("let a, b = xs", "rewrite { a.new $b }", match="a.old %xs...")
    assert rewritten(rules, "a.old %x, %y\n") == "a.new %y\n"
    assert "expected a list of 2 members, found 1" in reasons(rules, "a.old %x\n")


@pytest.mark.parametrize("user", ['"gpu.launch_func"(%r) <{kernel = @m::@k}> : (i1) -> ()', "call @g(%r) : (i1) -> ()"])
def test_a_type_that_a_function_shares_is_not_changed(user):
    rules = rule('retype r from "i1" to "i2"', match="%r = a.old : i1")
    assert "ties the type to a function" in reasons(rules, function("%r = a.old : i1", user))


@pytest.mark.parametrize(
    ("template", "written"),
    [
        ("my.new %a $( x $y )?, %b", "my.new %a, %b"),
        ("my.new(%a $( : $y )?, %b)", "my.new(%a, %b)"),
        ("my.new %a $y, %b", "my.new %a, %b"),
        ("my.new %a, $( x $y )?, %b", "my.new %a, %b"),
        ("my.new $( x $y )?, %b", "my.new %b"),
        ("my.new [$( x $y )?, %b]", "my.new [%b]"),
    ],
)
def test_an_absent_piece_takes_a_comma_only_if_it_is_a_member_of_the_list(template, written):
    assert rewritten(simple("my.old %a, %b $( x $y )?", template), "my.old %a, %b\n") == written + "\n"
