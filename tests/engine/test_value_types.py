"""No action may give an op a value of another type than it expects, where both types are known."""

import re

import pytest
from near_misses import both, check, function, lines
from rewriting import rewritten, rule, simple

ALIASES = "!int = i32; !row = tensor<4x!int>; func.func private @two() -> (i32, i64); "


def passing(op, given, result):
    """A function in which `op` makes `%r` from `%x`."""
    return ALIASES + function(f"%x: {given}", f'%r = {op}; "t.use"(%r) : ({result}) -> (); return')


def bypass(op):
    name = re.search(r"[\w.]+", op)[0]
    return rule(f"only {name}", "replace %r with operands()[0]", match="%r = $_ $_...")


# The op, the type of its first operand, and that of its result.
RESULTS = {
    "a cast": ("arith.bitcast %x : <<f32||i32>> to i32", "<<f32||i32>>", "i32"),
    "a shape": ("tensor.cast %x : tensor<4xi32> to tensor<<<?||4>>xi32>", "tensor<4xi32>", "tensor<<<?||4>>xi32>"),
    "a layout": (
        "memref.cast %x : memref<4xi32> to memref<4xi32<<, strided<[?]>||>> >",
        "memref<4xi32>",
        "memref<4xi32<<, strided<[?]>||>> >",
    ),
    "an alias": (
        "tensor.cast %x : !row to <<tensor<?xi32>||tensor<4xi32>>>",
        "!row",
        "<<tensor<?xi32>||tensor<4xi32>>>",
    ),
    "a comparison": ("arith.cmpi eq, %x, %x : <<i32||i1>>", "<<i32||i1>>", "i1"),
    "a comparison of vectors": (
        "arith.cmpi eq, %x, %x : vector<2x<<i8||i1>> >",
        "vector<2x<<i8||i1>> >",
        "vector<2xi1>",
    ),
    "a broadcast": (
        "vector.broadcast %x : <<i32||vector<2xi32>>> to vector<2xi32>",
        "<<i32||vector<2xi32>>>",
        "vector<2xi32>",
    ),
    "a transpose": (
        "vector.transpose %x, [1, 0] : vector<2x<<3||2>>xi32> to vector<<<3||2>>x2xi32>",
        "vector<2x<<3||2>>xi32>",
        "vector<<<3||2>>x2xi32>",
    ),
    "the generic form": ('"t.op"(%x) : (!int) -> <<i64||i32>>', "!int", "<<i64||i32>>"),
}


@both({name: (bypass(op), passing(op, given, result)) for name, (op, given, result) in RESULTS.items()})
def test_a_result_is_replaced_by_its_like(rules, text, applies):
    assert ('"t.use"(%x)' in check(rules, text, applies)) == applies


ARGUMENTS = "%c: i1, %n: index, %a: i32, %w: i64, %m: memref<4xi32>, %t: !row, %v: vector<4xi32>"
# What defines `%x`, with USER where it can be seen, and its type.
SOURCES = {
    "a constant": ("%x = arith.constant 1 : i32; USER", "i32"),
    "a truth": ("%x = arith.constant true; USER", "i1"),
    "a cast": ("%x = arith.trunci %w : i64 to !int; USER", "i32"),
    "a comparison": ("%x = arith.cmpi eq, %w, %w : i64; USER", "i1"),
    "a load": ("%x = memref.load %m[%n] : memref<4xi32>; USER", "i32"),
    "an element": ("%x = tensor.extract %t[%n] : !row; USER", "i32"),
    "a size": ("%x = tensor.dim %t, %n : !row; USER", "index"),
    "a reduction": ("%x = vector.reduction <add>, %v : vector<4xi32> into i32; USER", "i32"),
    "one result of a call": ("%x, %y = func.call @two() : () -> (i32, i64); USER", "i32"),
    "an overflow flag": ("%y, %x = arith.addui_extended %w, %w : i64, i1; USER", "i1"),
    "a branch's result": (
        "%x = scf.if %c -> (i32) {; scf.yield %a : i32; } else {; scf.yield %a : i32; }; USER",
        "i32",
    ),
    "a block's argument": ("cf.br ^a(%a : i32); ^a(%x: !int):; USER", "i32"),
    "a loop's counter": ("scf.for %x = %n to %n step %n {; USER; }", "index"),
    "a carried value": (
        "%l = scf.for %i = %n to %n step %n iter_args(%x = %a) -> (i32) {; USER; scf.yield %x : i32; }",
        "i32",
    ),
}
CAST = "%y = builtin.unrealized_conversion_cast %x : $_ to $_"
ACTIONS = {
    "replace": rule("replace %y with %x", match=CAST),
    "set": rule("set y = x", match=f"{CAST}; %r = arith.muli %y, %_ : $_"),
    "redirect": rule("redirect 0 to x", match=f"{CAST}; %r = arith.muli %y, %_ : $_"),
    "rewrite": simple(f"{CAST}; %r = arith.muli %y, %z : $t", "%r = arith.addi %x, %z : $t"),
}


def through_a_cast(source, type):
    wanted = f"<<i64||{type}>>"
    cast = f"%k = builtin.unrealized_conversion_cast %x : {type} to {wanted}"
    user = f'%z = "t.make"() : () -> {wanted}; {cast}; %r = arith.muli %k, %z : {wanted}'
    return ALIASES + function(ARGUMENTS, source.replace("USER", user) + "; return")


@both(
    {
        f"{action}, {name}": (rules, through_a_cast(*source))
        for name, source in SOURCES.items()
        for action, rules in ACTIONS.items()
    }
)
def test_an_operand_is_replaced_by_its_like(rules, text, applies):
    check(rules, text, applies)


def redirecting(user):
    cast = "%y = builtin.unrealized_conversion_cast %x : $from to $_"
    return rule("redirect 0 to x as from", match=f"{cast}; {user}")


def given_to(user):
    cast = "%y = builtin.unrealized_conversion_cast %x : <<i64||i32>> to i32"
    return "func.func private @g(i32); " + function(
        "%x: <<i64||i32>>, %a: i32, %m: memref<i32>", f"{cast}; {user}", "i32"
    )


PRODUCT = "%r = arith.muli %a, %a : i32; <<return %r||return %a>> : i32"
CONSTANT = "%r = arith.constant 1 : i32; <<return %r||return %a>> : i32"
OTHERS = {
    "a result is rewritten to another type": (
        simple("%r = arith.muli $_...", "%r = arith.constant 0 : i64"),
        function("%a: i32", PRODUCT, "i32"),
    ),
    "a result becomes a truth": (
        simple("%r = arith.muli %x, %y : $t", "%r = arith.cmpi eq, %x, %y : $t"),
        function("%a: i32", PRODUCT, "i32"),
    ),
    "a result's type is set": (
        rule('where t == "i32"', 'set t = "i64"', match="%r = arith.constant $_ : $t"),
        function("%a: i32", CONSTANT, "i32"),
    ),
    "a new op states another type": (
        simple("%r = arith.muli %x, %y : $_", "%t = arith.addi %x, %y : <<i64||i32>>; %r = arith.subi %x, %y : i32"),
        function("%a: i32", "%r = arith.muli %a, %a : i32; return"),
    ),
    "a new value has another type": (
        simple("%r = arith.muli %x, %y : $_", "%t = arith.constant 1 : <<i64||i32>>; %r = arith.subi %x, %t : i32"),
        function("%a: i32", "%r = arith.muli %a, %a : i32; return"),
    ),
    "an inserted value has another type": (
        rule(
            "insert before { %t = arith.constant 1 : <<i64||i32>> }",
            "replace %r with %t",
            match="%r = arith.muli $_...",
        ),
        function("%a: i32", "%r = arith.muli %a, %a : i32; return %r : i32", "i32"),
    ),
    "a pack's results change places": (
        rule("replace %results... with reversed(xs)", match='%results... = "t.pass"(%xs...) : $_'),
        function(
            "%a: i32, %b: <<i64||i32>>",
            '%p:2 = "t.pass"(%a, %b) : (i32, <<i64||i32>>) -> (i32, <<i64||i32>>); return %p#0 : i32',
            "i32",
        ),
    ),
    "a loaded value becomes its index": (
        rule("replace %r with %i", match="%r = memref.load %_[%i] : $_"),
        function(
            "%m: memref<4x<<i32||index>> >, %i: index",
            "%r = memref.load %m[%i] : memref<4x<<i32||index>> >; return %r : <<i32||index>>",
            "<<i32||index>>",
        ),
    ),
    "a stored value": (
        rule("set y = x", match=f"{CAST}; memref.store %y, %_[] : $_"),
        given_to("memref.store %y, %m[] : memref<i32>; return %a : i32"),
    ),
    "a user writes the type, but for another operand": (
        rule("replace %y with %x", match=CAST),
        function(
            "%m: memref<i32>, %a: i32",
            "%y = builtin.unrealized_conversion_cast <<%m : memref<i32>||%a : i32>> to i32; "
            "memref.store %y, %m[] : memref<i32>; return",
        ),
    ),
    "a condition": (
        rule("set y = x", match=f"{CAST}; cf.cond_br %y, $_..."),
        function(
            "%x: <<i32||i1>>, %a: i32",
            "%y = builtin.unrealized_conversion_cast %x : <<i32||i1>> to i1; "
            "cf.cond_br %y, ^a(%a : i32), ^a(%a : i32); ^a(%b: i32):; return",
        ),
    ),
    "an operand whose type no declaration gives": (
        rule("set y = x", match=f"{CAST}; %r = arith.select %y, %_, %_ : $_"),
        function(
            "%x: <<i32||i1>>, %a: i32",
            "%y = builtin.unrealized_conversion_cast %x : <<i32||i1>> to i1; "
            "%r = arith.select %y, %a, %a : i32; return",
        ),
    ),
    "one operand in the place of another": (
        rule("redirect 0 to b", match="%r = arith.select %_, %_, %b : $_"),
        function("%c: i1, %a: <<i32||i1>>", "%r = arith.select %c, %a, %a : <<i32||i1>>; return"),
    ),
    "a new op's subscript": (
        simple('%r = "t.get"(%m, %i) : $_', "%r = memref.load %m[%i] : memref<4xi32>"),
        function(
            "%m: memref<4xi32>, %i: <<i32||index>>",
            '%r = "t.get"(%m, %i) : (memref<4xi32>, <<i32||index>>) -> i32; return',
        ),
    ),
    "the replacement is replaced in its turn": (
        rule("replace %y with %x", match=CAST)
        + '\nrule later { match { %r = "t.copy"(%x) : $_ } where "return" in used_by(r) replace %r with %x }',
        function(
            "%a: <<i64||i32>>",
            '%x = "t.copy"(%a) : (<<i64||i32>>) -> <<i64||i32>>; '
            "%y = builtin.unrealized_conversion_cast %x : <<i64||i32>> to i32; return %y : i32",
            "i32",
        ),
    ),
    "a returned value, with its type": (redirecting("return %y : $_"), given_to("return %y : i32")),
    "a call's argument, with its type": (
        redirecting("func.call @g(%y) : $_"),
        given_to("func.call @g(%y) : (i32) -> (); return %a : i32"),
    ),
    "one of two operands, with their type": (
        redirecting("%r = arith.muli %y, %_ : $_"),
        given_to("%r = arith.muli %y, %a : i32; return %r : i32"),
    ),
}


@both(OTHERS)
def test_other_ways_to_a_wrong_type(rules, text, applies):
    check(rules, text, applies)


@pytest.mark.parametrize("user", ['"t.use"(%y) : (i32) -> ()', "vector.print %y : i32"])
def test_an_operand_may_change_together_with_its_type(user):
    text = function("%x: i64", f"%y = builtin.unrealized_conversion_cast %x : i64 to i32; {user}; return")
    after = check(redirecting(user).replace(";", "\n"), lines(text), applies=True)
    assert user.replace("%y", "%x").replace("i32", "i64") in after


def test_the_types_in_an_unknown_custom_form_are_not_guessed():
    text = function("%x: i32", "%r = my.convert %x : f32; my.use %r : i64")
    after = function("%x: i32", "my.use %x : i64")
    assert rewritten(rule("replace %r with %x", match="%r = my.convert %x : $_"), lines(text)) == lines(after)


def test_a_migration_may_give_a_declared_op_a_full_signature():
    rules = """migration signature {
      match { %r = arith.addf %a, %b : $t }
      only if not starts_with(t, "(")
      rewrite { %r = arith.addf %a, %b : ($t, $t) -> $t }
    }"""
    text = "func.func @f(%a: f32) -> f32 {\n  %0 = arith.addf %a, %a : f32\n  return %0 : f32\n}\n"
    assert rewritten(rules, text) == text.replace("%a, %a : f32", "%a, %a : (f32, f32) -> f32")
