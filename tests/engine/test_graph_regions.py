"""In a graph region a use may come before its definition. That is no reason to decline, and must not spread."""

import pytest
from near_misses import both, check, function, lines, normal
from rewriting import rewritten, rule, simple

USE, MAKE = '"t.use"(%a) : (i1) -> ()', '%a = "t.make"() : () -> i1'
GRAPHS = {
    "the top level": "BODY",
    "a module": "module {; BODY; }",
    "an unknown op": '"t.wires"() ({; BODY; }) : () -> ()',
}
EDITS = {
    "the early user is rewritten": (
        simple('"t.use"(%x) : $t', '"t.see"(%x, %x) : (i1, i1) -> ()'),
        f"{USE}; {MAKE}",
        f'"t.see"(%a, %a) : (i1, i1) -> (); {MAKE}',
    ),
    "the late definition is rewritten": (
        simple('%r = "t.make"() : $t', '%one = "t.one"() : $t\n%r = "t.two"(%one) : (i1) -> i1'),
        f"{USE}; {MAKE}",
        f'{USE}; %t = "t.one"() : () -> i1; %a = "t.two"(%t) : (i1) -> i1',
    ),
    "the early user gets an attribute": (
        rule("where not entries", 'set entries = ["seen"]', match='"t.use"(%_) {$entries...} : $_'),
        f"{USE}; {MAKE}",
        f'"t.use"(%a) {{seen}} : (i1) -> (); {MAKE}',
    ),
    "a pattern finds the late definition": (
        simple('%x = "t.make"() : $_\n"t.use"(%x) : $t', '"t.see"(%x) : $t'),
        f"{USE}; {MAKE}",
        f'"t.see"(%a) : (i1) -> (); {MAKE}',
    ),
    "an early use is replaced": (
        rule("replace %r with %x", match='%r = "t.id"(%x) : $_'),
        f'"t.use"(%b) : (i1) -> (); {MAKE}; %b = "t.id"(%a) : (i1) -> i1',
        f"{USE}; {MAKE}",
    ),
    "an op uses its own result": (
        simple('%r = "t.latch"(%x) : $t', '%r = "t.register"(%x) : $t'),
        '%a = "t.latch"(%a) : (i1) -> i1',
        '%a = "t.register"(%a) : (i1) -> i1',
    ),
    "the early user is in a region": (
        simple('"t.box"() ($body) : $t', '"t.crate"() ($body) : $t'),
        f'"t.box"() ({{; {USE}; }}) : () -> (); {MAKE}',
        f'"t.crate"() ({{; {USE}; }}) : () -> (); {MAKE}',
    ),
    "a whole graph moves": (
        simple('"t.box"() ({ $ops... }) : $_', "module { $ops... }"),
        f'"t.box"() ({{; {USE}; {MAKE}; }}) : () -> ()',
        f"module {{; {USE}; {MAKE}; }}",
    ),
}


@pytest.mark.parametrize("graph", GRAPHS.values(), ids=GRAPHS)
@pytest.mark.parametrize(("rules", "before", "after"), EDITS.values(), ids=EDITS)
def test_an_early_use_that_was_there_stays(graph, rules, before, after):
    assert normal(rewritten(rules, lines(graph.replace("BODY", before)))) == normal(lines(graph.replace("BODY", after)))


def test_a_graph_in_custom_form_moves_with_its_parent():
    rules = simple("my.program $n { $ops... }", "module attributes {my.entry = $n} { $ops... }")
    wires = "my.wires {; my.assign %0 : i1; %0 = my.and : i1; }"
    after = f'module attributes {{my.entry = "main"}} {{; {wires}; }}'
    assert rewritten(rules, lines(f'my.program "main" {{; {wires}; }}')) == lines(after)


BOX = f'"t.box"() ({{; <<{USE}; {MAKE}||{MAKE}; {USE}>>; "t.end"() : () -> (); }}) : () -> ()'
UNBOX = '"t.box"() ({; $ops...; "t.end"() : () -> (); }) : $_'
LATER = rule("replace %r with %s", match="%s = arith.addi %x, %x : i32; %r = arith.muli %x, %x : i32")
EARLY_ROOT = (
    '%x = arith.constant 1 : i32; %r = arith.muli %x, %x : i32; "t.use"(%r) : (i32) -> (); %s = arith.addi %x, %x : i32'
)
ORDERED = {
    "a graph is spliced into a function": (simple(UNBOX, "$ops..."), function("", f"{BOX}; return")),
    "a graph is inlined into a function": (
        rule("let copy = inline(body)", "rewrite { ${copy.ops} }", match='"t.box"() ($body) : $_'),
        function("", f"{BOX}; return"),
    ),
    "a graph becomes a function": (simple(UNBOX, "func.func @g() {; $ops...; return; }"), BOX),
    "a graph becomes an scf region": (simple(UNBOX, "scf.execute_region {; $ops...; scf.yield; }"), BOX),
    "a new early use": (LATER, f"<<func.func @f()||module>> {{; {EARLY_ROOT}; <<return||>>; }}"),
    "a new early use in a region of a graph": (
        LATER,
        f"module {{; <<scf.execute_region {{||>>; {EARLY_ROOT}; <<scf.yield; }}||>>; }}",
    ),
    "an op with an early use is erased": (
        rule("erase", match='%r = "t.make"() : $_'),
        f"module {{; <<{USE}||>>; {MAKE}; }}",
    ),
}


@both(ORDERED)
def test_early_uses_stay_in_graphs(rules, text, applies):
    check(rules, text, applies)


@pytest.mark.parametrize("length", [1, 2, 5])
def test_a_ring_of_copies_keeps_a_definition(length):
    ring = [f'%{index} = "t.id"(%{(index + 1) % length}) : (i1) -> i1' for index in range(length)]
    text = lines("; ".join(["module {", *ring, '"t.use"(%0) : (i1) -> ()', "}"]))
    assert "t.id" in normal(rewritten(rule("replace %r with %x", match='%r = "t.id"(%x) : $_'), text))
