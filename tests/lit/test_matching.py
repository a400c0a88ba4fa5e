"""Directives hold here exactly when they do for FileCheck."""

import pytest
from lit_revising import RUN, checks_of, passes

from mlirtext.lit.revising import holds

OUTPUTS = [
    "a 1 b\nc 2\n\nd 1 1\n",
    "c 2\na  1\tb\nd 1 2\n",
    "A 1 b c 2\nd 10\n",
    "a c\n",
    "a 1 b\r\nc 1\r\nc 2\r\nd [1]",
]
TESTS = [
    ("", "a | -NEXT c"),
    ("", "a | -SAME c"),
    ("", "c 2 | -EMPTY  | -NEXT d"),
    ("", "-DAG c | -DAG a 1 b | d"),
    ("", "-DAG c | -DAG c 2"),
    ("", "-DAG c | -NOT a | -DAG d"),
    ("", "a | -NOT c 1 | d"),
    ("", "-NOT c | -LABEL a | -LABEL d"),
    ("", "-COUNT-2 c"),
    ("", "a [[X:.*]] b | d [[X]]{{$}}"),
    ("", "d [[X:[0-9]+]] [[X]]"),
    ("", "{{a|c}} {{[[:digit:]]}}{{[[:space:]]}}c"),
    ("", "a{{[^x]+}}c"),
    ("", "a [[#N:]] | c [[#N+1]]"),
    ("", "c [[@LINE]]"),
    ("", "{LITERAL} d [1]"),
    ("", "d [{{.}}]"),
    ("--enable-var-scope", "a [[X:.]] | -LABEL d | -SAME [[X]]"),
    ("--enable-var-scope", "a [[$X:.]] | -LABEL d | -SAME [[$X]]"),
    ("--implicit-check-not=c", "a | c 2 | d"),
    ("--match-full-lines", "a 1 b | c {{.}}"),
    ("--strict-whitespace", "a 1"),
    ("--ignore-case -DY=1", "A [[Y]] b | -SAME c"),
    ("--allow-deprecated-dag-overlap", "-DAG c 1 | -DAG c 1"),
]


@pytest.mark.parametrize(("flags", "directives"), TESTS)
def test_like_filecheck(flags, directives):
    text = RUN.replace("\n", f" {flags}\n")
    for each in directives.split(" | "):
        suffix, _, pattern = each.partition(" ") if each.startswith(("-", "{L")) else ("", "", each)
        text += f"// CHECK{suffix}: {pattern}\n"
    verdicts = [passes(text, output) for output in OUTPUTS]
    assert [holds(text, checks_of(text, [output])) for output in OUTPUTS] == verdicts
    assert any(verdicts) or "[[X]]" in directives
