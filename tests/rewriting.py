"""Runs rules that a test spells out."""

from textwrap import dedent

import mlirtext
from mlirtext.rules.loading import RuleText


def load(rules, **options):
    return mlirtext.load_rules(RuleText("test.rules", dedent(rules)), options)


def run(rules, text, *, explain=False, **options):
    return mlirtext.rewrite(dedent(text), load(rules, **options), explain=explain)


def rewritten(rules, text, **options):
    """The new text, which must come without a fault and be left alone by a second run."""
    result = run(rules, text, **options)
    assert not [each for each in result.diagnostics if each.severity == "error"]
    assert mlirtext.rewrite(result.text, load(rules, **options)).text == result.text
    return result.text


def reasons(rules, text, **options):
    """Why the rules leave the text alone, which they must."""
    result = run(rules, text, explain=True, **options)
    assert result.text == dedent(text)
    return "\n".join(each.message for each in result.diagnostics)


def rule(*clauses, match):
    return f"rule test {{\n match {{ {match} }}\n " + "\n ".join(clauses) + "\n}"


def simple(pattern, template):
    return rule(f"rewrite {{ {template} }}", match=pattern)
