"""A load that a rule writes again somewhere else must not pass a write, and nothing may follow a new terminator."""

from near_misses import both, check, function
from rewriting import rule

M = "memref<4xi32>"
ARGUMENTS = f"%c: i1, %i: index, %a: i32, %m: {M}"
LOAD, STORE = f"%v = memref.load %m[%i] : {M}", f"memref.store %a, %m[%i] : {M}"
MAY_STORE = f"<<{STORE}||%n = arith.addi %a, %a : i32>>"
LOAD_PATTERN = "%r = memref.load %m[%i] : $t"
AGAIN = "%h = affine.load %m[%i] : $t"
ADD = "%r = arith.addi %v, %a : i32"


def in_function(body):
    return function(ARGUMENTS, body + "; return")


MOVES = {
    "out of a loop": (
        rule(
            "inside { scf.for $_... }", f"insert before parent {{ {AGAIN} }}", "replace %r with %h", match=LOAD_PATTERN
        ),
        in_function(f"scf.for %k = %i to %i step %i {{; {LOAD}; {MAY_STORE}; }}"),
    ),
    "out of a branch": (
        rule(
            "inside { scf.if $_... }", f"insert before parent {{ {AGAIN} }}", "replace %r with %h", match=LOAD_PATTERN
        ),
        in_function(f"scf.if %c {{; {MAY_STORE}; {LOAD}; {STORE}; }}"),
    ),
    "up to an argument": (
        rule(f"insert after m {{ {AGAIN} }}", "replace %r with %h", match=LOAD_PATTERN),
        in_function(f"{MAY_STORE}; {LOAD}"),
    ),
    "up to a definition": (
        rule(f"insert after m {{ {AGAIN} }}", "replace %r with %h", match=LOAD_PATTERN),
        function("%i: index, %a: i32", f"%m = memref.alloc() : {M}; {MAY_STORE}; {LOAD}; return"),
    ),
    "down, as a copy": (
        rule(
            'let w = fresh("w")',
            "rewrite { ${copy_of(x, w)}; %r = arith.subi $w, %y : $t }",
            match="%r = arith.addi %x, %y : $t",
        ),
        in_function(f"{LOAD}; {MAY_STORE.replace('addi', 'muli')}; {ADD}"),
    ),
    "down to a user of the same buffer": (
        rule(
            'rewrite { %w = affine.load %m[%i] : $t; "my.other"(%w, %m) : $u }',
            match='%v = memref.load %m[%i] : $t; "my.use"(%v, %m) : $u',
        ),
        in_function(f'{LOAD}; {MAY_STORE}; "my.use"(%v, %m) : (i32, {M}) -> ()'),
    ),
    "down, out of a region": (
        rule(
            "let copy = inline(ops, [], [])",
            "rewrite { ${copy.ops}; %r = arith.subi ${renamed(z, copy.names)}, %y : $t }",
            match="%v = scf.execute_region -> $t {; $ops...; scf.yield %z : $_; }; %r = arith.addi %v, %y : $t",
        ),
        in_function(
            f"%v = scf.execute_region -> i32 {{; {LOAD.replace('%v', '%l')}; scf.yield %l : i32; }}; {MAY_STORE}; {ADD}"
        ),
    ),
}


@both(MOVES)
def test_a_load_moves_only_where_nothing_writes(rules, text, applies):
    check(rules, text, applies)


PRINT = "vector.print %a : i32"
OTHER = '"my.print"(%x) : ($t) -> ()'
TERMINATORS = {
    "after an op": (
        rule("insert after { scf.yield }", f"rewrite {{ {OTHER} }}", match="vector.print %x : $t"),
        in_function(f"scf.if %c {{; {PRINT}; <<%n = arith.addi %a, %a : i32||>>; }}"),
    ),
    "before an op": (
        rule("insert <<before||after>> { scf.yield }", f"rewrite {{ {OTHER} }}", match="vector.print %x : $t"),
        in_function(f"scf.if %c {{; {PRINT}; }}"),
    ),
    "in an op's place": (
        rule("rewrite { scf.yield }", match="vector.print %x : $t"),
        in_function(f"scf.if %c {{; {PRINT}; <<%n = arith.addi %a, %a : i32||>>; }}"),
    ),
    "erased": (rule("erase", match="<<return||scf.yield>>"), in_function("scf.if %c {; scf.yield; }")),
}


@both(TERMINATORS)
def test_a_block_ends_in_its_terminator(rules, text, applies):
    check(rules, text, applies)
