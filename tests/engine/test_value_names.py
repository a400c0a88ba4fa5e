"""A hole holds a value. Two values with one name differ, and a name that is written must not be captured."""

import pytest
from near_misses import both, check, function, lines
from rewriting import rewritten, rule, simple
from running import printed_by

CSE = rule("replace %r with %s", match="%s = arith.addi %x, %y : $t\n%r = arith.addi %x, %y : $t")
ZERO = rule("where constant(y) == 0", "replace %r with %x", match="%r = arith.addi %x, %y : $_")
FRESH = simple(
    "%r = arith.ori %x, %y : $type",
    "%t = arith.xori %x, %y : $type\n%u = arith.andi %x, %y : $type\n%r = arith.addi %t, %u : $type",
)
HOIST = rule(
    "insert before parent { %t = arith.muli %x, %y : i32 }", "replace %r with %t", match="%r = arith.muli %x, %y : i32"
)
INLINE = rule(
    "let copy = inline(body)",
    "rewrite { ${copy.ops} }",
    "replace %r with copy.yielded[0]",
    match="%r = scf.execute_region -> i32 $body",
)
SPLICE = rule(
    "rewrite { $ops... }",
    "replace %r with %v",
    match="%r = scf.execute_region -> i32 {\n$ops...\nscf.yield %v : i32\n}",
)
BYPASS = rule("replace %r with %x", match="%r = arith.bitcast %x : $_ to $_")

START = """%no = arith.constant false; %yes = arith.constant true
%x = arith.constant 5 : i32; %y = arith.constant 3 : i32
%i0 = arith.constant 0 : index; %i1 = arith.constant 1 : index; %i2 = arith.constant 2 : index"""


def main(body):
    """`show %v` prints a value."""
    text = lines(f"func.func @main() {{; {START}; {body}; }}")
    return "".join(
        line.replace("show", "vector.print") + (" : i32\n" if "show" in line else "\n") for line in text.splitlines()
    )


def region(body, result="%e"):
    return f"{result} = scf.execute_region -> i32 {{; {body}; scf.yield %t : i32; }}; show {result}"


T = "%t = arith.muli %x, %y : i32"
OTHER_T = "%t = arith.subi %x, %y : i32; show %t"
OR = "%r = arith.ori %x, %y : i32; show %r"

# Each has the rules, the body, and an op that must be left this many times.
REWRITTEN = {
    "a sibling's name is taken": (
        CSE,
        (
            "%r = scf.if %no -> i32 {; %0 = arith.addi %x, %y : i32; scf.yield %0 : i32; } else {; "
            "%0 = arith.muli %x, %x : i32; %1 = arith.addi %x, %y : i32; %2 = arith.addi %x, %y : i32; "
            "%3 = arith.subi %0, %2 : i32; show %1; scf.yield %3 : i32; }; show %r"
        ),
        "addi",
        2,
    ),
    "operands of the same name": (
        CSE,
        (
            "scf.if %yes {; %0 = arith.constant 1 : i32; %1 = arith.addi %x, %0 : i32; show %1; }; "
            "%0 = arith.constant 2 : i32; %1 = arith.addi %x, %0 : i32; %2 = arith.addi %x, %0 : i32; show %1; "
            "show %2"
        ),
        "addi",
        2,
    ),
    "a result has the name of a value inside": (
        CSE,
        (
            "%0 = scf.if %yes -> i32 {; %0 = arith.addi %x, %y : i32; %1 = arith.muli %0, %0 : i32; "
            "scf.yield %1 : i32; } else {; scf.yield %x : i32; }; %1 = arith.addi %x, %y : i32; "
            "%2 = arith.addi %x, %y : i32; show %0; show %1; show %2"
        ),
        "addi",
        2,
    ),
    "a pack's first result has two spellings": (
        CSE,
        (
            "%p:2 = arith.mulsi_extended %x, %y : i32; %0 = arith.addi %p, %y : i32; %1 = arith.addi %p#0, %y : i32; "
            "%2 = arith.addi %p#1, %y : i32; show %0; show %1; show %2"
        ),
        "addi",
        2,
    ),
    "constants of the same name": (
        ZERO,
        (
            "scf.if %no {; %k = arith.constant 0 : i32; %0 = arith.addi %x, %k : i32; show %0; } else {; "
            "%k = arith.constant 1 : i32; %0 = arith.addi %x, %k : i32; show %0; }"
        ),
        "addi",
        1,
    ),
    "a carried value has a constant's name": (
        ZERO,
        (
            "%k = scf.for %i = %i0 to %i2 step %i1 iter_args(%z = %y) -> (i32) {; %0 = arith.addi %x, %z : i32; "
            "scf.yield %0 : i32; }; %z = arith.constant 0 : i32; %0 = arith.addi %k, %z : i32; show %0"
        ),
        "addi",
        1,
    ),
    "one name starts another": (
        BYPASS,
        (
            "%1 = arith.bitcast %x : i32 to i32; %10 = arith.muli %1, %y : i32; %a = arith.bitcast %y : i32 to i32; "
            "%a.b = arith.muli %a, %10 : i32; %a-b = arith.subi %a.b, %1 : i32; %a$ = arith.subi %a-b, %a : i32; "
            "show %a$"
        ),
        "bitcast",
        0,
    ),
    "a fresh name is taken later": (FRESH, f"{OR}; {OTHER_T}", "arith.ori", 0),
    "a fresh name is taken in a later region": (FRESH, f"{OR}; scf.if %yes {{; {OTHER_T}; }}", "arith.ori", 0),
    "a fresh name is a pack's": (
        FRESH,
        f"{OR}; %t:2 = arith.mulsi_extended %x, %y : i32; %t_1 = arith.subi %t#0, %t#1 : i32; show %t_1",
        "arith.ori",
        0,
    ),
    "a fresh name is an argument's": (
        FRESH,
        f"{OR}; cf.br ^a(%y : i32); ^a(%t: i32):; scf.for %u = %i0 to %i2 step %i1 {{; show %t; }}",
        "arith.ori",
        0,
    ),
    "a hoisted name is taken in a sibling": (
        HOIST,
        f"scf.if %no {{; {OTHER_T}; }} else {{; {T}; show %t; }}; {OTHER_T}",
        "muli",
        1,
    ),
    "an inlined name is taken later": (INLINE, f"{region(T)}; {OTHER_T}", "execute_region", 0),
    "an inlined name is taken in a later region": (
        INLINE,
        f"{region(T)}; scf.if %yes {{; {OTHER_T}; }}",
        "execute_region",
        0,
    ),
    "an inlined name is the result's": (INLINE, region(T, "%t"), "execute_region", 0),
    "two inlined regions share a name": (INLINE, f"{region(T)}; {region(OTHER_T, '%f')}; show %e", "execute_region", 0),
    "an inlined loop starts from outer values": (
        INLINE,
        region(
            "%p:2 = scf.for %i = %i0 to %i2 step %i1 iter_args(%a = %x, %b = %y) -> (i32, i32) {; "
            "%s = arith.muli %a, %b : i32; scf.yield %b, %s : i32, i32; }; %t = arith.subi %p#0, %p#1 : i32"
        )
        + f"; {OTHER_T}",
        "execute_region",
        0,
    ),
}


@pytest.mark.parametrize(("rules", "body", "op", "left"), REWRITTEN.values(), ids=REWRITTEN)
def test_the_program_is_rewritten_and_prints_the_same(rules, body, op, left):
    before = main(f"{body}; return")
    after = rewritten(rules, before)
    assert printed_by(after) == printed_by(before)
    assert after.count(op) == left


def late_definition(inner):
    """`%s` dominates the region, but is written after it. So the region may have an `%s` of its own."""
    definitions = "%s = arith.muli %x, %y : i32; %r = arith.bitcast %s : i32 to i32"
    return f"cf.br ^a; ^b:; {inner}; return; ^a:; {definitions}; cf.br ^b"


OWN_S = "%s = arith.subi %x, %y : i32; show %s"
AT_RISK = {
    "a use after an inner definition": (BYPASS, late_definition(f"scf.if %yes {{; {OWN_S}; show %r; }}")),
    "a use before an inner definition": (BYPASS, late_definition(f"scf.if %yes {{; show %r; {OWN_S}; }}")),
    "a use before a region with the name": (BYPASS, late_definition(f"show %r; scf.if %yes {{; {OWN_S}; }}")),
    "a use under an argument of the name": (
        BYPASS,
        late_definition(
            "%l = scf.for %i = %i0 to %i2 step %i1 iter_args(%s = %x) -> (i32) {; show %r; scf.yield %s : i32; }"
        ),
    ),
    "spliced ops have a name that is taken later": (SPLICE, f"{region(T)}; {OTHER_T}; show %e; return"),
    "spliced ops have a name of a later region": (
        SPLICE,
        f"{region(T)}; scf.if %yes {{; {OTHER_T}; show %e; }}; return",
    ),
    "two spliced regions share a name": (SPLICE, f"{region(T)}; {region(OTHER_T, '%f')}; show %e; return"),
    "a template's argument has the name of a hole's value": (
        simple(
            "%r = arith.ori %x, %z : i32",
            (
                "%r = scf.for %i = %x to %z step %z iter_args(%y = %z) -> (i32) : i32 {\n"
                "%t = arith.andi %y, %z : i32\nscf.yield %t : i32\n}"
            ),
        ),
        "%r = arith.ori %y, %y : i32; show %r; return",
    ),
}


@pytest.mark.parametrize(("rules", "body"), AT_RISK.values(), ids=AT_RISK)
def test_a_name_is_not_captured(rules, body):
    """The engine may rename or decline."""
    assert printed_by(rewritten(rules, main(body))) == printed_by(main(body))


@pytest.mark.parametrize(
    ("rules", "body"),
    [(BYPASS, late_definition("scf.if %yes {; show %r; }")), (SPLICE, f"{region(T)}; return")],
    ids=["replaced", "spliced"],
)
def test_without_a_clash_the_same_rules_apply(rules, body):
    after = rewritten(rules, main(body))
    assert after != main(body)
    assert printed_by(after) == printed_by(main(body))


def marking(*clauses, match="%r = arith.muli %x, %y : i32"):
    return rule(*clauses, "rewrite { %r = arith.xori %x, %y : i32 }", match=match)


SIBLINGS = "scf.if %c {; %k = arith.addi %a, %a : i32; FIRST; } else {; %k = arith.subi %a, %a : i32; SECOND; }"
ROOT, USE_K = "%r = arith.muli %k, %a : i32", '"t.use"(%k) : (i32) -> ()'
QUESTIONS = {
    "use_count": (marking("where use_count(x) == 2"), f"<<{USE_K}||>>", f"{ROOT}; <<||{USE_K}>>"),
    "used_by": (marking('where "t.use" in used_by(x)'), USE_K, f"{ROOT}; <<||{USE_K}>>"),
    "defined_by": (marking('where defined_by(x) == "arith.addi"'), f"<<||{ROOT}>>", f"<<{ROOT}||>>"),
    "a user": (marking(match='"t.use"(%x) : $_; %r = arith.muli %x, %y : i32'), USE_K, f"{ROOT}; <<||{USE_K}>>"),
    "a repeated hole": (
        marking(match='"t.pair"(%y, %x) : $_; %r = arith.muli %x, %y : i32'),
        f'"t.pair"(%a, %k) : (i32, i32) -> (); <<||{ROOT}>>',
        f"<<{ROOT}||>>",
    ),
    "a comparison": (
        marking("where x == z", match='"t.pair"(%y, %z) : $_; %r = arith.muli %x, %y : i32'),
        f'"t.pair"(%a, %k) : (i32, i32) -> (); <<||{ROOT}>>',
        f"<<{ROOT}||>>",
    ),
    "a question about the other op's value": (
        marking('where defined_by(z) == "arith.subi"', match='"t.pair"(%y, %z) : $_; %r = arith.muli %x, %y : i32'),
        '<<"t.pair"(%a, %k) : (i32, i32) -> ()||>>',
        f'<<||"t.pair"(%a, %k) : (i32, i32) -> ()>>; {ROOT}',
    ),
}


@both(
    {
        name: (
            rules,
            function("%c: i1, %a: i32", SIBLINGS.replace("FIRST", first).replace("SECOND", second) + "; return"),
        )
        for name, (rules, first, second) in QUESTIONS.items()
    }
)
def test_a_question_is_about_the_value(rules, text, applies):
    check(rules, text, applies)


FUNCTION = "func.func @f(%p: i32) -> i32 $body"
NEW_ZERO = "%t = arith.constant 0 : i32"
ONCE = 'only if not has_op("arith.constant")'
NESTED = f"each in body {{ match {{ return %v : i32 }} insert before {{ {NEW_ZERO} }} }}"
FROM_OUTSIDE = {
    "each": rule(ONCE, NESTED, match=FUNCTION),
    "each in each": rule(ONCE, f"each in top {{ match {{ {FUNCTION} }} {NESTED} }}", match="module $top"),
    "insert into": rule(ONCE, f"insert into body {{ {NEW_ZERO} }}", match=FUNCTION),
    "insert after": rule(ONCE, f"insert after p {{ {NEW_ZERO} }}", match=FUNCTION),
    "a new body": rule(
        ONCE,
        f"rewrite {{ func.func @f(%p: i32) -> i32 {{\n{NEW_ZERO}\n$ops...\n}} }}",
        match="func.func @f(%p: i32) -> i32 { $ops... }",
    ),
    "a new argument": rule(
        'let t = fresh("t")', "rewrite { func.func @f(%p: i32, $t: i32) -> i32 $body }", match=FUNCTION
    ),
}


@pytest.mark.parametrize("step", [1, -1], ids=["the function's rule first", "the op's rule first"])
@pytest.mark.parametrize("outer", FROM_OUTSIDE.values(), ids=FROM_OUTSIDE)
def test_a_rule_for_a_function_and_one_for_its_ops_give_different_names(outer, step):
    first, second = [outer, FRESH.replace("rule test", "rule inner")][::step]
    text = lines("module {; func.func @f(%a: i32) -> i32 {; %r = arith.ori %a, %a : i32; return %r : i32; }; }")
    after = check(f"stage first {{ }}\n{first}\nstage second {{ }}\n{second}", text, applies=True)
    assert "arith.xori" in after and ("arith.constant" in after or ", %t" in after.partition("->")[0])


def test_a_namesake_in_a_region_keeps_no_unused_op_alive():
    rules = "pure my.new\n" + simple("%r = my.old %x", "%r = my.new")
    text = "my.if {\n  %a = my.other\n}\n%a = my.old %x\n%b = my.old %a\nmy.use %b\n"
    assert rewritten(rules, text) == "my.if {\n  %a = my.other\n}\n%b = my.new\nmy.use %b\n"
