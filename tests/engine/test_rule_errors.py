"""A faulty rule file gives the place, the problem and a way forward."""

import pytest
from rewriting import load, rule, simple

import mlirtext


def test_the_whole_message():
    text = "rule fold-collapse {\n  match { %r = tensor.empty() : tensor<$shape> }\n"
    text += "  rewrite {\n    %r = tensor.empty() : tensor<$shap>\n  }\n}"
    with pytest.raises(mlirtext.RuleError) as caught:
        load(text)
    assert str(caught.value.diagnostic) == (
        "test.rules:4:34: error: `$shap` is not bound by the pattern of rule `fold-collapse`\n"
        "    %r = tensor.empty() : tensor<$shap>\n"
        "                                 ^^^^^\n"
        "  help: did you mean `$shape`?"
    )


def clause(*clauses):
    return rule(*clauses, match="%r = a.b $x, $ys...")


# For each: the text, what the caret is under, and words of the message or its help.
FAULTS = {
    "declaration": ("rul a {}", "rul", "did you mean `rule`?"),
    "clause": (clause("wher x"), "wher", "did you mean `where`?"),
    "setting": ("option a { defualt 1 }", "defualt", "did you mean `default`?"),
    "unclosed rule": ("rule a { match { a.b } erase", "", "expected `}`, found the end"),
    "unclosed pattern": ("rule a { match { a.b {", "{", "never closed"),
    "unclosed bracket": (simple("a.b (%x", "a.c"), "(", "never closed"),
    "unclosed optional": (simple("a.b $( x )", "a.c"), "$(", "`$( ... )?`"),
    "no match": ("rule a { erase }", "a", "has no `match`"),
    "no action": (clause("where x"), "t", "does nothing"),
    "late match": (clause("erase", "match { a.c }"), "match", "comes before"),
    "empty pattern": (simple("", "a.c"), "{", "is empty"),
    "two holes": (simple("a.b $x $y", "a.c"), "$y", "nothing says where `$x` ends"),
    "piece of a token": (simple("a.b f$n", "a.c"), "$n", "whole tokens"),
    "type as an op": (simple("!a.t<$x>", "a.c"), "!a.t", "write `match part`"),
    "part without a literal": ("rule a { match part { $x<1> } erase }", "$x", "must start with literal"),
    "expression in a pattern": (simple("a.b ${1 + 1}", "a.c"), "${", "belongs in a template"),
    "unlinked op": (simple("%x = a.b\n %y = a.c", "%y = a.d"), "%", "no value links"),
    "list and not": (simple("a.b $x [$x...]", "a.c"), "$x...", "a list in one place"),
    "list without dots": (clause("rewrite { %r = a.c $ys }"), "$ys", "write `$ys...`"),
    "unbound name": (clause("where y > 1", "erase"), "y", "did you mean `ys`?"),
    "undefined value": (clause("rewrite { %r = a.c %nowhere }"), "%nowhere", "not bound"),
    "unbound in a string": (clause('error "bad ${z}"'), "z", "not bound"),
    "unknown function": (clause("where is_valeu(x)", "erase"), "is_valeu", "did you mean `is_value`?"),
    "no Python": (clause('where eval("1")', "erase"), "eval", "no function `eval`"),
    "no private field": (clause("where x.__class__", "erase"), "__class__", "starts with a letter"),
    "arity": (clause("where starts_with(x)", "erase"), "starts_with", "takes 2 arguments, not 1"),
    "assignment": (clause("where x = 1", "erase"), "=", "compare with `==`"),
    "chained comparison": (clause("where 1 < x < 3", "erase"), "1", "do not chain"),
    "missing operand": (clause("let y = x +", "let z = 1"), "let", "expected an expression"),
    "rebinding": (clause("let x = 1", "erase"), "x", "already bound"),
    "set of no hole": (clause("let y = 1", "set y = 2"), "y", "not a hole"),
    "changed twice": (clause("set x = 1", "erase"), "erase", "changed twice"),
    "stray else": (clause("rewrite { $else { a.c } }"), "$else", "follows no `$if`"),
    "twice": (simple("a.b", "a.c") + "\n" + simple("a.b", "a.c"), "test", "write `override`"),
    "override of nothing": ("override define f = 1", "f", "no define `f`"),
    "recursion": ("define f(x) = g(x)\ndefine g(x) = f(x)", "f", "calls itself"),
    "query in when": (clause("when op_name()", "erase"), "op_name", "use `where`"),
    "default": ("option a { values x, y default z }", "z", "not among"),
    "unknown set": ("use colapse", "colapse", "did you mean `collapse`?"),
    "missing file": ('use "none.rules"', '"none.rules"', "cannot read"),
    "endless rename": ("rename a.b* -> a.b.c*", "a.b.c*", "renamed again"),
    "deep nesting": ("define f = " + "(" * 5000, None, "nested too deep"),
}


@pytest.mark.parametrize(("text", "marked", "words"), FAULTS.values(), ids=FAULTS)
def test_fault(text, marked, words):
    with pytest.raises(mlirtext.RuleError) as caught:
        load(text)
    diagnostic = caught.value.diagnostic
    assert words in f"{diagnostic.message} {diagnostic.help}"
    assert diagnostic.path == "test.rules"
    if marked is not None:
        assert diagnostic.source_line[diagnostic.column - 1 :][: diagnostic.length] == marked


@pytest.mark.parametrize("encode", [str.encode, lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()])
def test_a_rule_file_as_people_save_it(tmp_path, encode):
    text = "rule a {\n\tmatch { a.b }\n\trewrite {\n\t\ta.c\n\t\ta.d\n\t}\n} // "
    (tmp_path / "a.rules").write_bytes(encode(text) + b"caf\xe9")
    assert mlirtext.rewrite("a.b\n", tmp_path / "a.rules").text == "a.c\na.d\n"


def test_pythons_spelling_of_a_constant_gets_this_languages():
    with pytest.raises(mlirtext.RuleError, match="write `none`"):
        load("rule a { match { a.b $x } where x == None erase }")
