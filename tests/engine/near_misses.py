"""Tables in which each row is two cases: one that a rule must leave, and a near miss that it must rewrite.

`<<a||b>>` stands for `a` in the first and `b` in the second, in the rules as in the text. `;` ends a line.
"""

import re
from functools import cache

import pytest
from references import verify
from rewriting import rewritten, run

CHOICE = re.compile(r"<<(?!<)(.*?)\|\|(.*?)>>(?!>)", re.DOTALL)

# What mlir-opt-22 prints has neither the names of values nor aliases, so it shows whether two texts are the same IR.
normal = cache(verify)


def lines(text):
    """`text` with a line for each op, indented by its braces."""
    depth, indented = 0, []
    for line in filter(None, map(str.strip, re.split("[;\n]", text))):
        depth -= line.startswith("}")
        indented.append("  " * (depth - line.startswith("^")) + line + "\n")
        depth += line.endswith("{")
    return "".join(indented)


def function(arguments, body, results=""):
    return f"func.func @f({arguments}){f' -> {results}' if results else ''} {{; {body}; }}"


def both(table):
    """Parametrizes `rules`, `text` and `applies` from a table of rules and texts by name."""
    cases = [
        pytest.param(
            CHOICE.sub(side, rules).replace(";", "\n"), lines(CHOICE.sub(side, text)), applies, id=f"{name}: {outcome}"
        )
        for name, (rules, text) in table.items()
        for side, applies, outcome in [(r"\1", False, "left"), (r"\2", True, "rewritten")]
    ]
    return pytest.mark.parametrize(("rules", "text", "applies"), cases)


def check(rules, text, applies):
    """The rules either leave valid text as it is, without a fault, or make other valid text, which is returned."""
    normal(text)
    if applies:
        new = rewritten(rules, text)
        assert new != text, "\n".join(map(str, run(rules, text, explain=True).diagnostics))
        normal(new)
        return new
    result = run(rules, text)
    normal(result.text)  # If the rules did apply, mlir-opt-22 can often say best why that was wrong.
    assert result.text == text, f"the rules made\n{result.text}\nof\n{text}"
    assert not result.failed, result.diagnostics
    return text
