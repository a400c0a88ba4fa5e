"""In the generic form, `{}` is a region without a block. A block that loses its last op needs a label to stay."""

import pytest
from near_misses import function, lines, normal
from rewriting import rewritten, rule

END = '"t.end"() : () -> ()'
ERASE = rule("erase", match='"t.end"() : $_')
WAYS = {
    "erase": (ERASE, END),
    "two ops": (ERASE, f"{END}; {END}"),
    "an empty template": (rule("rewrite { $for each in [] { t.op } }", match='"t.end"() : $_'), END),
    "an op and its pure producer": (
        rule("erase", match='%c = arith.constant $_\n"t.use"(%c) : $_'),
        '%c = arith.constant true; "t.use"(%c) : (i1) -> ()',
    ),
    "dead code": (
        rule("only arith.*", "erase", match="%r = $_ $_..."),
        "%a = arith.constant 1 : i8; %b = arith.addi %a, %a : i8",
    ),
    "an empty region is spliced": (
        rule("rewrite { $ops... }", match="module @inner { $ops... }"),
        "module @inner {; }",
    ),
}
PARENTS = {
    "a module": '"builtin.module"() ({; BODY; }) : () -> ()',
    "a gpu.module": '"gpu.module"() <{sym_name = "m"}> ({; BODY; }) : () -> ()',
    "an unknown op": '"t.op"() ({; BODY; }) : () -> ()',
    "both regions": '"t.op"() ({; BODY; }, {; BODY; }) : () -> ()',
    "beside a region without a block": '"t.op"() ({; }, {; BODY; }) : () -> ()',
}


@pytest.mark.parametrize("parent", PARENTS.values(), ids=PARENTS)
@pytest.mark.parametrize(("rules", "ops"), WAYS.values(), ids=WAYS)
def test_the_block_stays(rules, ops, parent):
    assert normal(rewritten(rules, lines(parent.replace("BODY", ops)))) == normal(
        lines(parent.replace("BODY", "^bb0:"))
    )


@pytest.mark.parametrize(
    "body",
    [f" {END} ", END, f"\r\n  {END}\r\n", f"  // first\n  // second\n  {END}  // third\n"],
    ids=["one line", "no spaces", "CRLF", "comments"],
)
def test_the_block_stays_in_any_layout(body):
    after = rewritten(ERASE, f'"builtin.module"() ({{{body}}}) : () -> ()')
    assert normal(after) == normal("module {}")
    assert after.count("//") == body.count("//")
    assert "\r" not in body or after.count("\n") == after.count("\r\n")


def test_the_block_stays_when_a_nested_rule_empties_it():
    rules = rule(
        'each in body { match { "t.end"() : $_ } erase }',
        'rewrite { "t.new"() ($body) : $t }',
        match='"t.op"() ($body) : $t',
    )
    after = rewritten(rules, lines(PARENTS["an unknown op"].replace("BODY", END)))
    assert normal(after) == normal('"t.new"() ({ ^bb0: }) : () -> ()')


NO_NEW_LABEL = {
    "a label": '"t.op"() ({; ^entry:; END; }) : () -> ()',
    "arguments": '"t.op"() ({; ^bb0(%a: i1):; END; }) : () -> ()',
    "another op": '"t.op"() ({; END; "t.kept"() : () -> (); }) : () -> ()',
    "a module in custom form": "module {; END; }",
    "a gpu.module in custom form": "gpu.module @m {; END; }",
    "a branch in custom form": function("%c: i1", "scf.if %c {; END; }; return"),
}


@pytest.mark.parametrize("text", NO_NEW_LABEL.values(), ids=NO_NEW_LABEL)
def test_no_label_is_added_without_need(text):
    after = rewritten(ERASE, lines(text.replace("END", END)))
    assert after == lines(text.replace("END", ""))
    normal(after)
