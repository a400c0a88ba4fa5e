"""`retype` changes a type at every mention, or nowhere."""

import pytest
from near_misses import both, check, function, lines, normal
from rewriting import rewritten, rule

OLD, NEW = "memref<4xf32>", "memref<4xf32, 3>"
SPACE = rule(f'retype r from "{OLD}" to "{NEW}"', match=f"%r = memref.alloc() : {OLD}")
ALLOC = f"%a = memref.alloc() : {OLD}"
ARGUMENTS = f"%c: i1, %i: index, %f: f32, %o: {OLD}"
EITHER = "<<%a||%o>>"

RETURNS = {
    "the first of two": f"cf.cond_br %c, ^a, ^b; ^a:; return %a : {OLD}; ^b:; return <<%o||%a>> : {OLD}",
    "the last of two": f"cf.cond_br %c, ^a, ^b; ^a:; return <<%o||%a>> : {OLD}; ^b:; return %a : {OLD}",
    "one of three": (
        f"cf.cond_br %c, ^a, ^b; ^a:; return %a : {OLD}; ^b:; cf.cond_br %c, ^c, ^d; ^c:; "
        f"func.return <<%o||%a>> : {OLD}; ^d:; return %a : {OLD}"
    ),
    "before a block that does not return": (
        f"cf.br ^b; ^a:; return %a : {OLD}; ^c:; return <<%o||%a>> : {OLD}; ^b:; cf.cond_br %c, ^a, ^c"
    ),
    "in generic form": (
        f'cf.cond_br %c, ^a, ^b; ^a:; "func.return"(%a) : ({OLD}) -> (); ^b:; "func.return"(<<%o||%a>>) : ({OLD}) -> ()'
    ),
}


@both({name: (SPACE, function(ARGUMENTS, f"{ALLOC}; {body}", OLD)) for name, body in RETURNS.items()})
def test_all_returns_must_agree(rules, text, applies):
    assert (f"-> {NEW}" in check(rules, text, applies)) == applies


CALLERS = {
    "a call": f"func.func @g() {{; %r = call @<<f||other>>() : () -> {OLD}; return; }}",
    "a function value": f"func.func @g() {{; %r = func.constant @<<f||other>> : () -> {OLD}; return; }}",
}
RETURNED = f"func.func private @other() -> {OLD}; " + function("", f"{ALLOC}; return %a : {OLD}", OLD)


@both({name: (SPACE, f"{RETURNED}; {caller}") for name, caller in CALLERS.items()})
def test_a_signature_that_others_rely_on_stays(rules, text, applies):
    check(rules, text, applies)


TIES = {
    "a branch": f"cf.br ^a({EITHER} : {OLD}); ^a(%b: {OLD}):",
    "one arm of a branch": f"cf.cond_br %c, ^a(%o : {OLD}), ^a({EITHER} : {OLD}); ^a(%b: {OLD}):",
    "a generic branch": f'"cf.br"({EITHER})[^a] : ({OLD}) -> (); ^a(%b: {OLD}):',
    "a call": f"func.call @g({EITHER}) : ({OLD}) -> ()",
    "an indirect call": f"%g = func.constant @g : ({OLD}) -> (); func.call_indirect %g({EITHER}) : ({OLD}) -> ()",
    "a select": f"%b = arith.select %c, {EITHER}, %o : {OLD}",
    "a generic select": f'%b = "arith.select"(%c, {EITHER}, %o) : (i1, {OLD}, {OLD}) -> {OLD}',
    "a yield": f"%b = scf.if %c -> {OLD} {{; scf.yield {EITHER} : {OLD}; }} else {{; scf.yield %o : {OLD}; }}",
    "an early yield": (
        f"%b = scf.execute_region -> {OLD} {{; cf.cond_br %c, ^a, ^b; ^a:; scf.yield {EITHER} : {OLD}; ^b:; "
        f"scf.yield %o : {OLD}; }}"
    ),
    "a carried value": (
        f"%b = scf.for %j = %i to %i step %i iter_args(%k = {EITHER}) -> ({OLD}) {{; scf.yield %k : {OLD}; }}"
    ),
    "an affine loop": (
        f"%b = affine.for %j = 0 to 4 iter_args(%k = {EITHER}) -> ({OLD}) {{; affine.yield %k : {OLD}; }}"
    ),
    "a condition": (
        f"%b = scf.while : () -> {OLD} {{; scf.condition(%c) {EITHER} : {OLD}; }} do {{; ^bb0(%k: {OLD}):; scf.yield; "
        f"}}"
    ),
    "a cast": f"%b = memref.cast {EITHER} : {OLD} to memref<?xf32>",
    "a view": f"%b = memref.subview {EITHER}[0] [2] [1] : {OLD} to memref<2xf32, strided<[1]>>",
}


@both(
    {
        name: (
            SPACE,
            f"func.func private @g({OLD}); "
            + function(ARGUMENTS, f"{ALLOC}; {user}; memref.dealloc %a : {OLD}; return"),
        )
        for name, user in TIES.items()
    }
)
def test_a_type_that_is_tied_to_another_stays(rules, text, applies):
    assert check(rules, text, applies).count(NEW) == 2 * applies


FREED = rule(f'retype m from "{OLD}" to "{NEW}"', match=f"memref.dealloc %m : {OLD}")
FREE = f"memref.dealloc <<%b||%a>> : {OLD}"
DEFINITIONS = {
    "a block's argument": f"cf.br ^a(%o : {OLD}); ^a(%b: {OLD}):; {FREE}",
    "a carried value": (
        f"%l = scf.for %j = %i to %i step %i iter_args(%b = %o) -> ({OLD}) {{; {FREE}; scf.yield %o : {OLD}; }}"
    ),
    "a branch's result": (
        f"%b = scf.if %c -> {OLD} {{; scf.yield %o : {OLD}; }} else {{; scf.yield %o : {OLD}; }}; {FREE}"
    ),
    "a call's result": f"%b = func.call @g() : () -> {OLD}; {FREE}",
    "a select's result": f"%b = arith.select %c, %o, %o : {OLD}; {FREE}",
}


@both(
    {
        name: (FREED, f"func.func private @g() -> {OLD}; " + function(ARGUMENTS, f"{ALLOC}; {body}; return"))
        for name, body in DEFINITIONS.items()
    }
)
def test_a_value_whose_definition_is_tied_stays(rules, text, applies):
    check(rules, text, applies)


HALF = rule('retype r from "f32" to "f16"', match="%r = arith.constant $_ : f32")
INDEX = rule('retype r from "index" to "i32"', match="%r = arith.constant $_ : index")
ELEMENT = rule(f'retype r from "{OLD}" to "memref<4xf16>"', match=f"%r = memref.alloc() : {OLD}")
FLOAT, NUMBER = (
    "%a = arith.constant 1.0 : f32; vector.print %a : f32",
    "%a = arith.constant 1 : index; vector.print %a : index",
)
IMPLIED = {
    "an inserted element": (HALF, f"{FLOAT}; %u = tensor.insert <<%a||%f>> into %t[%i] : tensor<4xf32>"),
    "a stored element": (HALF, f"{FLOAT}; memref.store <<%a||%f>>, %o[%i] : {OLD}"),
    "an element in an affine store": (HALF, f"{FLOAT}; affine.store <<%a||%f>>, %o[0] : {OLD}"),
    "an element in a generic store": (HALF, f'{FLOAT}; "memref.store"(<<%a||%f>>, %o, %i) : (f32, {OLD}, index) -> ()'),
    "one of a vector's elements": (HALF, f"{FLOAT}; %u = vector.from_elements %f, <<%a||%f>> : vector<2xf32>"),
    "a broadcast element": (HALF, f"{FLOAT}; %u = vector.broadcast <<%a||%f>> : f32 to vector<2xf32>"),
    "a padding": (HALF, f"{FLOAT}; %u = vector.transfer_read %o[%i], <<%a||%f>> : {OLD}, vector<2xf32>"),
    "a summand": (HALF, f"{FLOAT}; %u = arith.addf %f, <<%a||%f>> : f32"),
    "a compared value": (HALF, f"{FLOAT}; %u = arith.cmpf olt, <<%a||%f>>, %f : f32"),
    "the result of a negation": (HALF, f'{FLOAT}; %u = arith.negf <<%a||%f>> : f32; "t.use"(%u) : (f32) -> ()'),
    "an index": (INDEX, f"{NUMBER}; %u = memref.load %o[<<%a||%i>>] : {OLD}"),
    "an index into indices": (INDEX, f"{NUMBER}; %u = tensor.empty(<<%a||%i>>) : tensor<?xindex>"),
    "a bound": (INDEX, f"{NUMBER}; scf.for %j = %i to <<%a||%i>> step %i {{; }}"),
    "a loaded element": (ELEMENT, f'{ALLOC}; %u = memref.load {EITHER}[%i] : {OLD}; "t.use"(%u) : (f32) -> ()'),
    "the buffer of a stored element": (ELEMENT, f"{ALLOC}; memref.store %f, {EITHER}[%i] : {OLD}"),
}


@both(
    {
        name: (rules, function(f"{ARGUMENTS}, %t: tensor<4xf32>", f"{body}; return"))
        for name, (rules, body) in IMPLIED.items()
    }
)
def test_a_type_that_an_op_implies_stays(rules, text, applies):
    check(rules, text, applies)


# `TYPE` is where the new type belongs.
MENTIONS = {
    "loads and stores": (
        f"%v = memref.load %a[%i] : TYPE; memref.store %v, %o[%i] : {OLD}; memref.store %v, %a[%i] : TYPE"
    ),
    "both sides of a copy": f"memref.copy %a, %o : TYPE to {OLD}; memref.copy %o, %a : {OLD} to TYPE",
    "the generic form": f'"t.use"(%o, %a, %o) {{type = {OLD}}} : ({OLD}, TYPE, {OLD}) -> ()',
    "regions and blocks": "cf.br ^b; ^a:; scf.if %c {; memref.dealloc %a : TYPE; }; return; ^b:; cf.br ^a; ^c:",
    "a size": "%d = memref.dim %a, %i : TYPE",
    "vectors": "%v = vector.load %a[%i] : TYPE, vector<2xf32>; vector.store %v, %a[%i] : TYPE, vector<2xf32>",
}
BY_FACT = f"""fact space forward
stage move {{ once }}
rule choose {{ match {{ %r = memref.alloc() : {OLD} }} infer space(r) = "{NEW}" }}
rule write {{ match {{ %results... = $op $_... }} retype by space }}"""


@pytest.mark.parametrize("rules", [SPACE, BY_FACT], ids=["retype", "retype by"])
@pytest.mark.parametrize("body", MENTIONS.values(), ids=MENTIONS)
def test_every_mention_changes_and_nothing_else(rules, body):
    text = lines(function(ARGUMENTS, f"%a = memref.alloc() : TYPE; {body}; return"))
    assert rewritten(rules, text.replace("TYPE", OLD)) == text.replace("TYPE", NEW)
    normal(text.replace("TYPE", NEW))
