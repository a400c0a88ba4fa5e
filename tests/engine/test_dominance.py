"""No action may use a value where its definition does not dominate the use."""

from near_misses import both, check, function
from rewriting import rule

ARGUMENTS = "%c: i1, %x: i32, %y: i32, %n: index"
SOURCE = "%s = arith.addi %x, %x : i32"
ROOT = '%r = arith.muli %x, %y : i32; "t.use"(%r) : (i32) -> ()'

# In each, the source is at BAD in the case to leave, and at GOOD in the near miss.
PLACES = {
    "later in the block": "GOOD; ROOT; BAD; return",
    "in an earlier region": "GOOD; scf.if %c {; BAD; }; ROOT; return",
    "in a sibling region": "scf.if %c {; BAD; } else {; GOOD; ROOT; }; return",
    "after the loop around": "GOOD; scf.for %i = %n to %n step %n {; scf.if %c {; ROOT; }; }; BAD; return",
    "in the condition of a while": (
        "GOOD; scf.while : () -> () {; BAD; scf.condition(%c); } do {; ROOT; scf.yield; }; return"
    ),
    "in a sibling generic region": '"t.two"() ({; BAD; "t.end"() : () -> (); }, {; GOOD; ROOT; }) : () -> (); return',
    "in the other arm": "GOOD; cf.cond_br %c, ^a, ^b; ^a:; BAD; return; ^b:; ROOT; return",
    "in one arm of a diamond": "GOOD; cf.cond_br %c, ^a, ^b; ^a:; BAD; cf.br ^b; ^b:; ROOT; return",
    "in a block that is written first and runs last": (
        "cf.br ^a; ^c:; BAD; return; ^b:; ROOT; cf.br ^c; ^a:; GOOD; cf.br ^b"
    ),
    "in the latch of a loop": (
        "cf.br ^a; ^a:; GOOD; cf.br ^b; ^c:; BAD; cf.br ^a; ^b:; ROOT; cf.cond_br %c, ^c, ^d; ^d:; return"
    ),
    "in a loop that may not run": "cf.br ^a; ^a:; GOOD; cf.cond_br %c, ^b, ^c; ^b:; BAD; cf.br ^a; ^c:; ROOT; return",
    "in a loop with two entries": "GOOD; cf.cond_br %c, ^a, ^b; ^a:; BAD; cf.br ^b; ^b:; ROOT; cf.br ^a",
    "in an unreachable block": "cf.br ^a; ^a:; GOOD; cf.br ^b; ^dead:; BAD; cf.br ^b; ^b:; ROOT; return",
    "in one case of a switch": (
        "GOOD; cf.switch %x : i32, [; default: ^a,; 1: ^b; ]; ^a:; BAD; cf.br ^b; ^b:; ROOT; return"
    ),
    "past an unknown terminator": (
        'GOOD; "t.fork"()[^a, ^b] : () -> (); ^a:; BAD; "t.go"()[^b] : () -> (); ^b:; ROOT; return'
    ),
    "in another block than the region's": (
        "cf.br ^a; ^b:; BAD; return; ^c:; scf.if %c {; ROOT; }; return; ^a:; GOOD; cf.cond_br %c, ^b, ^c"
    ),
    "among blocks whose labels an inner region repeats": (
        "cf.br ^a; ^a:; scf.execute_region {; GOOD; cf.cond_br %c, ^a, ^b; ^a:; BAD; cf.br ^b; ^b:; ROOT; scf.yield; "
        "}; cf.br ^b; ^b:; return"
    ),
}
ACTIONS = {
    "replace": "replace %r with %s",
    "rewrite": "rewrite { %r = arith.subi %s, %y : i32 }",
    "set": "set y = s",
    "redirect": "redirect 1 to s",
    "insert": 'insert before { "t.see"(%s) : (i32) -> () }; rewrite { %r = arith.subi %x, %y : i32 }',
}


def doing(*clauses):
    return rule("where y != s", *clauses, match=f"{SOURCE}; %r = arith.muli %x, %y : i32")


def body(places):
    text = places.replace("BAD", f"<<{SOURCE}||>>").replace("GOOD", f"<<||{SOURCE}>>").replace("ROOT", ROOT)
    return function(ARGUMENTS, text)


@both({f"{action}, {place}": (doing(ACTIONS[action]), body(PLACES[place])) for place in PLACES for action in ACTIONS})
def test_a_value_of_another_matched_op(rules, text, applies):
    assert check(rules, text, applies).count("%s") == 1 + applies


def on_product(*clauses):
    return rule(*clauses, "rewrite { %r = arith.subi %t, %y : i32 }", match="%r = arith.muli %x, %y : i32")


AFTER_X = on_product("insert after x { %t = arith.xori %x, %y : i32 }")
HOIST = on_product("insert before parent { %t = arith.xori %x, %y : i32 }")
LOOP = "%l = scf.for %i = %n to %n step %n iter_args(%a = %x) -> (i32)"
NEW_OPS = {
    "after a value, before the other": (
        AFTER_X,
        "%a = arith.addi %x, %x : i32; %b = arith.addi %a, %a : i32; %r = arith.muli <<%a, %b||%b, %a>> : i32",
    ),
    "after a value outside the other's region": (
        AFTER_X,
        (
            "%a = arith.addi %x, %x : i32; scf.if %c {; %b = arith.addi %a, %a : i32; "
            "%r = arith.muli %a, <<%b||%y>> : i32; }"
        ),
    ),
    "after a value in an earlier block": (
        AFTER_X,
        "%a = arith.addi %x, %x : i32; cf.br ^a(%a : i32); ^a(%b: i32):; %r = arith.muli %a, <<%b||%y>> : i32",
    ),
    "after a value in a block that is written later": (
        AFTER_X,
        (
            "cf.br ^a; ^b:; %b = arith.addi %x, %x : i32; %r = arith.muli %a, <<%b||%y>> : i32; return; ^a:; "
            "%a = arith.addi %y, %y : i32; cf.br ^b; ^c:"
        ),
    ),
    "hoisted past a carried value": (HOIST, f"{LOOP} {{; %r = arith.muli <<%a||%x>>, %y : i32; scf.yield %r : i32; }}"),
    "hoisted past a definition": (
        HOIST,
        "scf.if %c {; %a = arith.addi %x, %x : i32; %r = arith.muli <<%a||%x>>, %y : i32; }",
    ),
    "hoisted past a name that an earlier region has": (
        HOIST,
        (
            "scf.if %c {; %a = arith.addi %y, %y : i32; }; scf.if %c {; %a = arith.addi %x, %x : i32; "
            "%r = arith.muli <<%a||%x>>, %y : i32; }"
        ),
    ),
    "hoisted past a name that is defined again later": (
        HOIST,
        (
            "scf.if %c {; %a = arith.addi %x, %x : i32; %r = arith.muli <<%a||%x>>, %y : i32; }; "
            "%a = arith.addi %y, %y : i32"
        ),
    ),
    "inserted after its user": (on_product("insert <<after||before>> { %t = arith.xori %x, %y : i32 }"), ROOT),
    "inserted before the result that it uses": (
        rule(
            'insert <<before||after>> { "t.see"(%r) : (i32) -> () }',
            "rewrite { %r = arith.subi %x, %y : i32 }",
            match="%r = arith.muli %x, %y : i32",
        ),
        ROOT,
    ),
}


@both({name: (rules, function(ARGUMENTS, f"{text}; return")) for name, (rules, text) in NEW_OPS.items()})
def test_new_ops(rules, text, applies):
    check(rules, text, applies)


def once(clause):
    return rule("where x != y", clause, match="%r = arith.muli %x, %y : i32")


NAMED = {
    "set to nothing that exists": (once('set y = <<"%nope"||x>>'), ROOT),
    "set to the op's own result": (once("set y = <<r||x>>"), ROOT),
    "redirected to nothing that exists": (once('redirect 1 to <<"%nope"||x>>'), ROOT),
    "redirected to the op's own result": (once("redirect 1 to <<r||x>>"), ROOT),
    "replaced by nothing that exists": (once('replace %r with <<"%nope"||x>>'), ROOT),
    "replaced by its user": (
        rule("replace %r with <<%u||%x>>", match="%u = arith.addi %r, %r : i32; %r = arith.muli %x, %y : i32"),
        "%r = arith.muli %x, %y : i32; %u = arith.addi %r, %r : i32",
    ),
    "the result of the op around": (
        rule(
            "inside { %l = scf.execute_region $_... }",
            "replace %r with <<%l||%x>>",
            match="%r = arith.muli %x, %y : i32",
        ),
        "%l = scf.execute_region -> i32 {; %r = arith.muli %x, %y : i32; scf.yield %r : i32; }",
    ),
    "a value inside the erased op": (
        rule("replace %r with %v", match="%r = scf.execute_region -> i32 {; $_...; scf.yield %v : i32; }"),
        (
            "%r = scf.execute_region -> i32 {; %a = arith.addi %x, %x : i32; scf.yield <<%a||%x>> : i32; }; "
            '"t.use"(%r) : (i32) -> ()'
        ),
    ),
    "a value of the erased producer": (
        rule(
            "erase %s",
            "rewrite { %r = arith.subi <<%s||%x>>, %y : i32 }",
            match=f"{SOURCE}; %r = arith.muli %s, %y : i32",
        ),
        f"{SOURCE}; %r = arith.muli %s, %y : i32",
    ),
    "a use in a block that is written earlier": (
        rule("erase", match="%r = arith.muli $_..."),
        'cf.br ^a; ^b:; "t.use"(<<%r||%x>>) : (i32) -> (); return; ^a:; %r = arith.muli %x, %y : i32; cf.br ^b; ^c:',
    ),
}


@both({name: (rules, function(ARGUMENTS, f"{text}; return")) for name, (rules, text) in NAMED.items()})
def test_values_that_are_not_there(rules, text, applies):
    check(rules, text, applies)
