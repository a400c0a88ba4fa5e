"""Ops that touch memory match only in the order written, and only if nothing between them may write."""

import pytest
from near_misses import both, check, function, lines
from rewriting import rewritten, rule, run

M, V = "memref<4xi32>", "vector<4xi32>"
ARGUMENTS = (
    f"%c: i1, %i: index, %a: i32, %b: i32, %m: {M}, %o: {M}, %t: tensor<4xi32>, %v: {V}, "
    f"%mask: vector<4xi1>, %p: !llvm.ptr, %q: !llvm.ptr"
)
CALLEES = "func.func private @g(); llvm.func @h(); "
STORE, LOAD = f"memref.store %a, %m[%i] : {M}", f"%r = memref.load %m[%i] : {M}"
# The other buffer may be the same memory.
WRITE, READ = f"memref.store %b, %o[%i] : {M}", f"%_ = memref.load %o[%i] : {M}"
ACCESS = f"<<{WRITE}||{READ}>>"
STORE_AND_LOAD = "memref.store %x, %m[%i] : $t; %r = memref.load %m[%i] : $t"
FORWARD = rule("replace %r with %x", match=STORE_AND_LOAD)


def program(body):
    return CALLEES + function(ARGUMENTS, f"{body}; return")


def generic(type, output):
    maps = 'indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]'
    return f"linalg.generic {{{maps}}} outs({output} : {type}) {{; ^bb0(%e: i32):; linalg.yield %b : i32; }}"


# An op that may write, and one like it that cannot.
BETWEEN = {
    "a store to another buffer": (WRITE, READ),
    "a generic store": (
        f'"memref.store"(%b, %o, %i) : (i32, {M}, index) -> ()',
        f'%_ = "memref.load"(%o, %i) : ({M}, index) -> i32',
    ),
    "a copy": (f"memref.copy %o, %m : {M} to {M}", f"%_ = memref.cast %m : {M} to memref<?xi32>"),
    "a deallocation": (f"memref.dealloc %o : {M}", f"%_ = memref.alloc() : {M}"),
    "an atomic": (f"%_ = memref.atomic_rmw addi %b, %o[%i] : (i32, {M}) -> i32", f"%_ = memref.dim %o, %i : {M}"),
    "an atomic with a region": (
        f"%_ = memref.generic_atomic_rmw %o[%i] : {M} {{; ^bb0(%e: i32):; memref.atomic_yield %b : i32; }}",
        "%_ = scf.execute_region -> i32 {; scf.yield %b : i32; }",
    ),
    "affine": (f"affine.store %b, %o[0] : {M}", f"%_ = affine.load %o[0] : {M}"),
    "an affine vector": (f"affine.vector_store %v, %o[0] : {M}, {V}", f"%_ = affine.vector_load %o[0] : {M}, {V}"),
    "a vector": (f"vector.store %v, %o[%i] : {M}, {V}", f"%_ = vector.load %o[%i] : {M}, {V}"),
    "a masked vector": (
        f"vector.maskedstore %o[%i], %mask, %v : {M}, vector<4xi1>, {V}",
        f"%_ = vector.maskedload %o[%i], %mask, %v : {M}, vector<4xi1>, {V} into {V}",
    ),
    "a transfer": (
        f"vector.transfer_write %v, %o[%i] : {V}, {M}",
        f"%_ = vector.transfer_write %v, %t[%i] : {V}, tensor<4xi32>",
    ),
    "llvm": ("llvm.store %b, %p : i32, !llvm.ptr", "%_ = llvm.ptrtoint %p : !llvm.ptr to i32"),
    "an llvm intrinsic": (
        '"llvm.intr.memcpy"(%p, %q, %b) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()',
        "%_ = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, i32",
    ),
    "an llvm call": ("llvm.call @h() : () -> ()", "%_ = llvm.add %a, %b : i32"),
    "a fill": (
        f"linalg.fill ins(%b : i32) outs(%o : {M})",
        "%_ = linalg.fill ins(%b : i32) outs(%t : tensor<4xi32>) -> tensor<4xi32>",
    ),
    "a linalg.generic": (generic(M, "%o"), f"%_ = {generic('tensor<4xi32>', '%t')} -> tensor<4xi32>"),
    "a call": ("func.call @g() : () -> ()", "%_ = func.constant @g : () -> ()"),
    "a call without its dialect": ("call @g() : () -> ()", "// call @g() : () -> ()"),
    "a barrier": ("gpu.barrier", "%_ = gpu.thread_id x"),
    "an unknown op": ('"t.anything"() : () -> ()', "%_ = tensor.insert %b into %t[%i] : tensor<4xi32>"),
}


@both(
    {name: (FORWARD, program(f"{STORE}; <<{writer}||{other}>>; {LOAD}")) for name, (writer, other) in BETWEEN.items()}
)
def test_what_may_write(rules, text, applies):
    assert (LOAD not in check(rules, text, applies)) == applies


FOR = "scf.for %j = %i to %i step %i"
PATHS = {
    "in a branch between": f"{STORE}; scf.if %c {{; }} else {{; {ACCESS}; }}; {LOAD}",
    "deep in loops between": (
        f"{STORE}; {FOR} {{; affine.for %k = 0 to 4 {{; scf.if %c {{; {ACCESS}; }}; }}; }}; {LOAD}"
    ),
    "in a while between": (
        f"{STORE}; scf.while : () -> () {{; scf.condition(%c); }} do {{; {ACCESS}; scf.yield; }}; {LOAD}"
    ),
    "before the load in its region": f"{STORE}; scf.if %c {{; {ACCESS}; {LOAD}; }}",
    "before the load's region": f"{STORE}; {ACCESS}; scf.if %c {{; {LOAD}; }}",
    "after the load in its loop": f"{STORE}; {FOR} {{; {LOAD}; {ACCESS}; }}",
    "after the load in an outer loop": f"{STORE}; affine.for %k = 0 to 4 {{; scf.if %c {{; {LOAD}; }}; {ACCESS}; }}",
    "in the body of the load's while": (
        f"{STORE}; scf.while : () -> () {{; {LOAD}; scf.condition(%c); }} do {{; {ACCESS}; scf.yield; }}"
    ),
    "after the load, in a loop or a branch": f"{STORE}; <<{FOR}||scf.if %c>> {{; {LOAD}; {WRITE}; }}",
    "in a loop that the store is outside, or in": f"<<{STORE}||>>; {FOR} {{; <<||{STORE}>>; {LOAD}; {WRITE}; }}",
    "between, or before and after": f"{WRITE}; {STORE}; <<{WRITE}||>>; {LOAD}; {WRITE}",
    "between, or overwritten": f"{STORE}; {WRITE}; <<||{STORE}>>; {LOAD}",
    "at the end of the store's block": f"{STORE}; {ACCESS}; cf.br ^a; ^a:; {LOAD}",
    "at the start of the load's block": f"{STORE}; cf.br ^a; ^a:; {ACCESS}; {LOAD}",
    "in one arm of a diamond": f"{STORE}; cf.cond_br %c, ^a, ^b; ^a:; {ACCESS}; cf.br ^b; ^b:; {LOAD}",
    "in a block that is written last": f"{STORE}; cf.br ^b; ^a:; {LOAD}; return; ^b:; {ACCESS}; cf.br ^a; ^c:",
    "on a back edge": f"{STORE}; cf.br ^a; ^a:; {LOAD}; cf.cond_br %c, ^b, ^c; ^b:; {ACCESS}; cf.br ^a; ^c:",
    "after the load in a block that repeats": (
        f"{STORE}; cf.br ^a; ^a:; {LOAD}; {WRITE}; cf.cond_br %c, <<^a||^b>>, ^b; ^b:"
    ),
    "the store comes after": f"<<{LOAD}; {STORE}||{STORE}; {LOAD}>>",
    "the store comes after, in a loop": f"{FOR} {{; <<{LOAD}; {STORE}||{STORE}; {LOAD}>>; }}",
    "the store is in a branch": f"<<scf.if %c {{||>>; {STORE}; <<}}||>>; {LOAD}",
    "the store is in a loop that may not run": f"{FOR} {{; {STORE}; <<}}; {LOAD}||{LOAD}; }}>>",
    "the store is in the other branch": f"scf.if %c {{; {STORE}; <<}} else {{||>>; {LOAD}; }}",
    "the store is in one arm": f"<<||{STORE}>>; cf.cond_br %c, ^a, ^b; ^a:; <<{STORE}||>>; cf.br ^b; ^b:; {LOAD}",
    "the store is written first and runs last": (
        f"cf.br <<^b||^a>>; ^a:; {STORE}; cf.br <<^c||^b>>; ^b:; {LOAD}; cf.br <<^a||^c>>; ^c:"
    ),
    "the store is written last and runs last": (
        f"cf.br <<^a||^b>>; ^a:; {LOAD}; cf.br <<^b||^c>>; ^b:; {STORE}; cf.br <<^c||^a>>; ^c:"
    ),
    "the load is in an unknown op": (
        f'{STORE}; <<"t.later"() ({{||scf.if %c {{>>; {LOAD}; <<}}) : () -> ()||}}>>; {WRITE}'
    ),
}


@both({name: (FORWARD, program(body)) for name, body in PATHS.items()})
def test_every_path_counts(rules, text, applies):
    assert (LOAD not in check(rules, text, applies)) == applies


# Two ops, which are also the pattern, and the action.
PAIRS = {
    "affine": (f"affine.store %a, %m[0] : {M}", f"%r = affine.load %m[0] : {M}", "replace %r with %a"),
    "vector": (f"vector.store %v, %m[%i] : {M}, {V}", f"%r = vector.load %m[%i] : {M}, {V}", "replace %r with %v"),
    "transfer": (
        f"vector.transfer_write %v, %m[%i] : {V}, {M}",
        f"%r = vector.transfer_read %m[%i], %a : {M}, {V}",
        "replace %r with %v",
    ),
    "llvm": ("llvm.store %a, %p : i32, !llvm.ptr", "%r = llvm.load %p : !llvm.ptr -> i32", "replace %r with %a"),
    "generic": (
        f'"memref.store"(%a, %m, %i) : (i32, {M}, index) -> ()',
        f'%r = "memref.load"(%m, %i) : ({M}, index) -> i32',
        "replace %r with %a",
    ),
    "fill": (f"linalg.fill ins(%a : i32) outs(%m : {M})", LOAD, "replace %r with %a"),
    "copy": (f"memref.copy %o, %m : {M} to {M}", LOAD, f"rewrite {{ %r = memref.load %o[%i] : {M} }}"),
    "two loads": (f"%first = affine.load %m[symbol(%i)] : {M}", LOAD, "replace %r with %first"),
    "two stores": (f"affine.store %a, %m[symbol(%i)] : {M}", STORE, "erase"),
}


@both(
    {
        name: (rule(action, match=f"{first}; {second}"), program(f"{first}; {ACCESS}; {second}"))
        for name, (first, second, action) in PAIRS.items()
    }
)
def test_other_ops_do_not_match_across_a_write(rules, text, applies):
    check(rules, text, applies)


@both(
    {
        name: (rule(action, match=f"{first}; {second}"), program(f"<<{second}; {first}||{first}; {second}>>"))
        for name, (first, second, action) in PAIRS.items()
    }
)
def test_other_ops_match_in_the_order_written(rules, text, applies):
    check(rules, text, applies)


SUM = "%s = arith.addi %r, %a : i32"
FUSE = rule(
    'rewrite { %s = "t.load_and_add"(%m, %i, %a) : ($t, index, i32) -> i32 }',
    match=f"%r = memref.load %m[%i] : $t; {SUM}",
)
MOVED = {
    "a load is fused into its user": (FUSE, f"{LOAD}; {ACCESS}; {SUM}"),
    "a load is fused into a loop": (FUSE, f"{LOAD}; {FOR} {{; {SUM}; {ACCESS}; }}"),
    "a loaded value is stored back": (
        rule("erase", match=f"{LOAD}; memref.store %r, %m[%i] : $_"),
        f"{LOAD}; {ACCESS}; memref.store %r, %m[%i] : {M}",
    ),
    "a write follows the second of three": (
        rule("replace %s with %r", match=f"{STORE}; {LOAD}; %s = affine.load %m[symbol(%i)] : $_"),
        f"{STORE}; {LOAD}; {ACCESS}; %s = affine.load %m[symbol(%i)] : {M}",
    ),
    "the ops have holes for names": (
        rule("only memref.load", "replace %r with %x", match="$store %x, %m[%i] : $t; %r = $load %m[%i] : $t"),
        f"{STORE}; {ACCESS}; {LOAD}",
    ),
}


@both({name: (rules, program(body)) for name, (rules, body) in MOVED.items()})
def test_other_patterns(rules, text, applies):
    check(rules, text, applies)


def test_the_nearest_store_is_the_one_forwarded():
    stores = f"{STORE}; memref.store %b, %m[%i] : {M}"
    text = program(f'{stores}; {LOAD}; {STORE}; "t.use"(%r) : (i32) -> ()')
    after = program(f'{stores}; {STORE}; "t.use"(%b) : (i32) -> ()')
    assert rewritten(FORWARD.replace(";", "\n"), lines(text)) == lines(after)


def test_a_write_that_a_rule_removes_no_longer_counts():
    rules = FORWARD.replace(";", "\n") + "\nrule drop { match { func.call @g() : $_ } erase }"
    text = program(f"{STORE}; scf.if %c {{; func.call @g() : () -> (); }}; {LOAD}")
    assert rewritten(rules, lines(text)) == lines(program(f"{STORE}; scf.if %c {{; }}"))


def test_a_write_that_a_rule_adds_counts():
    rules = f"""rule add {{ match {{ %_ = arith.index_cast %i : index to i32 }}
    rewrite {{ func.call @g() : () -> () }} }}
    rule expose {{ match {{ %r = affine.load %m[symbol(%i)] : $t }} rewrite {{ %r = memref.load %m[%i] : $t }} }}
    {FORWARD}""".replace(";", "\n")
    text = program(f"{STORE}; %_ = arith.index_cast %i : index to i32; %r = affine.load %m[symbol(%i)] : {M}")
    assert rewritten(rules, lines(text)) == lines(program(f"{STORE}; func.call @g() : () -> (); {LOAD}"))


UNAFFECTED = {
    "arithmetic": ("%n = arith.addi %a, %b : i32", "%r = arith.subi %n, %b : i32", "replace %r with %a"),
    "tensors": (
        "%n = linalg.fill ins(%a : i32) outs(%t : tensor<4xi32>) -> tensor<4xi32>",
        "%r = tensor.extract %n[%i] : tensor<4xi32>",
        "replace %r with %a",
    ),
    "a view and its load": (
        f"%n = memref.cast %m : {M} to memref<?xi32>",
        "%r = memref.load %n[%i] : memref<?xi32>",
        f"rewrite {{ {LOAD} }}",
    ),
    "a value and its store": ("%n = arith.bitcast %a : i32 to i32", f"memref.store %n, %m[%i] : {M}", "set n = a"),
    "an unknown dialect": (
        f'"my.store"(%a, %m) : (i32, {M}) -> ()',
        f'%r = "my.load"(%m) : ({M}) -> i32',
        "replace %r with %a",
    ),
}


@pytest.mark.parametrize(("first", "second", "action"), UNAFFECTED.values(), ids=UNAFFECTED)
def test_other_ops_match_across_a_write(first, second, action):
    text = lines(program(f"{first}; {WRITE}; call @g() : () -> (); {second}"))
    assert second not in check(rule(action, match=f"{first}\n{second}"), text, applies=True)


def test_ops_of_an_unknown_dialect_match_in_any_order():
    rules = rule("replace %r with %x", match="my.store %x, %m\n%r = my.load %m")
    text = function("%a: i32, %m: !my.cell", "%r = my.load %m; my.store %a, %m; my.use %r")
    assert rewritten(rules, lines(text)) == lines(function("%a: i32, %m: !my.cell", "my.store %a, %m; my.use %a"))


@pytest.mark.parametrize("severity", ["warning", "error"])
@pytest.mark.parametrize("between", [WRITE, "call @g() : () -> ()", f"{FOR} {{; {WRITE}; }}"])
def test_a_verifier_matches_across_a_write(severity, between):
    rules = rule(f'{severity} "read back"', match=STORE_AND_LOAD.replace(";", "\n"))
    result = run(rules, lines(program(f"{STORE}; {between}; {LOAD}")))
    assert [(each.severity, each.message) for each in result.diagnostics] == [(severity, "read back")]


def unknown_forwarding(condition):
    return rule(f"where {condition}", "replace %r with %x", match="my.store %x, %m\n %r = my.load %m")


@pytest.mark.parametrize(
    ("ops", "applies"),
    [
        (["STORE", "LOAD"], (True, True, True)),
        (["LOAD", "STORE"], (False, False, False)),
        (["STORE", "%s = arith.addi %a, %b : i32", "LOAD"], (True, True, True)),
        (["STORE", "%s = memref.load %o[] : memref<i32>", "LOAD"], (True, True, False)),
        (["STORE", "memref.store %b, %o[] : memref<i32>", "LOAD"], (True, False, False)),
        (["STORE", "my.other", "LOAD"], (True, False, False)),
        (["scf.if %c {", "STORE", "}", "LOAD"], (False, False, False)),
    ],
)
def test_a_rule_asks_about_the_order_of_unknown_ops(ops, applies):
    body = "\n".join(ops).replace("STORE", "my.store %a, %m").replace("LOAD", "%r = my.load %m")
    text = f"func.func @f(%a: i32, %b: i32, %c: i1, %m: !my.t, %o: memref<i32>) {{\n{body}\nmy.use %r\n}}\n"
    conditions = ("in_order()", "not may_write_between()", "not may_access_between()")
    assert tuple("my.use %a" in run(unknown_forwarding(each), text).text for each in conditions) == applies


def test_a_rule_that_asks_about_order_finds_the_nearest_store():
    stores = "func.func @f(%a: i32, %b: i32, %m: !my.t) {\nmy.store %a, %m\nmy.store %b, %m\n"
    result = run(unknown_forwarding("not may_write_between()"), stores + "%r = my.load %m\nmy.use %r\n}\n")
    assert result.text == stores + "my.use %b\n}\n"
