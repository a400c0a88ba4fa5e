"""No value may cross into an op that is isolated from above."""

from near_misses import both, check, function, lines, normal
from rewriting import rewritten, rule, simple

OPEN = "scf.execute_region {; BODY; scf.yield; }"
ISOLATED = {
    "func.func": "func.func @g() {; BODY; return; }",
    "generic func.func": (
        '"func.func"() <{function_type = () -> (), sym_name = "g"}> ({; BODY; "func.return"() : () -> (); }) : () -> ()'
    ),
    "llvm.func": "llvm.func @g() {; BODY; llvm.return; }",
    "module": "module {; BODY; }",
    "builtin.module": "builtin.module @inner {; BODY; }",
    "generic module": '"builtin.module"() ({; BODY; }) : () -> ()',
    "gpu.module": "gpu.module @kernels {; BODY; }",
    "gpu.func": "gpu.module @kernels {; gpu.func @g() kernel {; BODY; gpu.return; }; }",
    "async.func": "async.func @g() -> !async.token {; BODY; async.return; }",
}
USE = '%r = arith.constant 1 : i32; "t.use"(%r) : (i32) -> ()'
HOIST = rule(
    "insert before parent { %h = arith.constant 2 : i32 }", "replace %r with %h", match="%r = arith.constant 1 : i32"
)


@both({name: (HOIST, op.replace("BODY", f"<<{USE}||{OPEN.replace('BODY', USE)}>>")) for name, op in ISOLATED.items()})
def test_nothing_is_hoisted_out(rules, text, applies):
    check(rules, text, applies)


def in_scope(op):
    scope = f'"t.scope"(%k) ({{; <<{op}||{OPEN}>>; }}) : (i32) -> ()'
    return "%k = arith.constant 7 : i32; " + scope.replace("BODY", USE)


def from_outside(action):
    return rule('inside { "t.scope"(%k) $_... }', action, match="%r = arith.constant 1 : i32")


REACHING_IN = {
    "replace": "replace %r with %k",
    "rewrite": "rewrite { %r = arith.addi %k, %k : i32 }",
    "insert after": "insert after k { %h = arith.addi %k, %k : i32 }; replace %r with %h",
}


@both(
    {
        f"{how}, {name}": (from_outside(action), in_scope(op))
        for name, op in ISOLATED.items()
        for how, action in REACHING_IN.items()
    }
)
def test_no_value_reaches_in(rules, text, applies):
    check(rules, text, applies)


OUTLINED = (
    '%k = arith.constant 7 : i32; "t.outline"() ({; %own = arith.constant 1 : i32; '
    '"t.use"(<<%k||%own>>) : (i32) -> (); }) : () -> ()'
)


@both(
    {
        name: (simple('"t.outline"() ({ $ops... }) : $_', op.replace("BODY", "$ops...")), OUTLINED)
        for name, op in ISOLATED.items()
    }
)
def test_ops_that_use_outer_values_are_not_moved_in(rules, text, applies):
    check(rules, text, applies)


WRAPPED = '%k = arith.constant 7 : i32; "t.wrap"(%k) : (i32) -> ()'
SEE = '"t.see"(%k) : (i32) -> ()'


@both(
    {
        name: (simple('"t.wrap"(%k) : $_', f"<<{op}||{OPEN}>>".replace("BODY", SEE)), WRAPPED)
        for name, op in ISOLATED.items()
    }
)
def test_a_template_does_not_capture(rules, text, applies):
    check(rules, text, applies)


def test_hoisting_goes_as_far_as_the_function():
    rules = rule(
        "insert before parent { %h = arith.constant 1 : i32 }",
        "replace %r with %h",
        match="%r = arith.constant 1 : i32",
    )
    kernel = (
        "module {; gpu.module @m {; gpu.func @k(%c: i1) {; OUTER; scf.if %c {; scf.if %c {; INNER; }; }; gpu.return; "
        "}; }; }"
    )
    constant, use = USE.split(";")
    before, after = (
        kernel.replace("OUTER", "").replace("INNER", USE),
        kernel.replace("OUTER", constant).replace("INNER", use),
    )
    assert normal(rewritten(rules, lines(before))) == normal(lines(after))


CSE = rule("replace %r with %s", match="%s = arith.addi %x, %x : i32; %r = arith.addi %x, %x : i32")
SUM = '%s = arith.addi %x, %x : i32; "t.use"(%s) : (i32) -> ()'
AGAIN = "<<||%r = arith.addi %x, %x : i32>>"
SAME_NAMES = {
    "two functions": function("%x: i32", f"{SUM}; return") + f"; func.func @g(%x: i32) {{; {SUM}; {AGAIN}; return; }}",
    "two modules": "; ".join(f"module {{; %x = arith.constant 1 : i32; {SUM}; {more}; }}" for more in ("", AGAIN)),
    "a function and the module": function("%x: i32", f"{SUM}; {AGAIN}; return")
    + f"; %x = arith.constant 1 : i32; {SUM}",
    "two kernels": "gpu.module @m {; "
    + "".join(
        f"gpu.func @{name}(%x: i32) {{; {SUM}; {more}; gpu.return; }}; " for name, more in [("f", ""), ("g", AGAIN)]
    )
    + "}",
}


@both({name: (CSE, text) for name, text in SAME_NAMES.items()})
def test_a_pattern_does_not_span_them(rules, text, applies):
    assert check(rules, text, applies).count("arith.addi") == 2
