"""RUN lines are read as lit reads them."""

import pytest
from references import shared

from mlirtext.syntax.run_lines import Glob, keywords, run_lines


def words(text):
    return [[command.words for command in line.commands] for line in run_lines(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# RUN: a %s | b", [[("a", "%s"), ("b",)]]),
        ("\ufeff// RUN: a \\ \r\n// prose\r\n; RUN: -x\r\n// RUN: b", [[("a", "-x")], [("b",)]]),
        ("""// RUN: a -p='x(y{z=1 w})' "q \\" r" s\\ t ''""", [[("a", "-p=x(y{z=1 w})", 'q " r', "s t", "")]]),
        ("// RUN: a\n// END.\n// RUN: b", [[("a",)]]),
        ("// RUN: a\n// END. or not\n// RUN: b", [[("a",)], [("b",)]]),
        ("\n// RUN: a %(line) %(line+2)", [[("a", "2", "4")]]),
        ("// RUN: (a -p=f(g) && b) | c", [[("a", "-p=f(g)"), ("b",), ("c",)]]),
        ("// RUN: a %if x %{ -b %} %else %{ -c %} -d", [[("a", "-b", "-d")], [("a", "-c", "-d")]]),
        ("// RUN: %if x %{ a %}", [[("a",)], []]),
        (
            "// DEFINE: %{o} = -x\n// DEFINE: %{c} = a \\\n// DEFINE: %{o}\n// RUN: %{c} %%{c}\n"
            "// REDEFINE: %{o} = -y | b\n// RUN: %{c}",
            [[("a", "-x", "%%{c}")], [("a", "-y"), ("b",)]],
        ),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


def test_places_redirections_and_options():
    text = (
        "x\n// RUN: not a *.c '*' 2>&1 >%t \\\n// RUN: | FileCheck-22 -check-prefix A --check-prefixes=B,C -v=0 <%t\n"
    )
    (line,) = run_lines(text)
    tool, checker = line.commands
    assert line.line == 2
    assert [text[start:end][-4:] for start, end in line.spans] == ["%t \\", " <%t"]
    assert tool.redirections == (("2>&", "1"), (">", "%t"))
    assert [isinstance(word, Glob) for word in tool.invocation] == [False, True, False]
    assert (tool.is_negated, tool.is_filecheck, checker.is_negated, checker.is_filecheck) == (True, False, False, True)
    assert checker.option("check-prefix", "check-prefixes") == ["A", "B,C"]
    assert not checker.has_flag("v")
    assert [(each.name, each.value) for each in keywords("// XFAIL: *")] == [("XFAIL", " *")]


@pytest.mark.parametrize(
    "text",
    [
        "// RUN: a \\",
        "// RUN: a 'b",
        "// RUN: a |",
        "// RUN: a >",
        "// RUN: a &",
        "// RUN: (a",
        "// RUN: " + "(" * 5000,
        "// RUN: %if x %{ a",
        "// DEFINE: %{a} = %{a} %{a} %{a}\n// RUN: %{a}",
    ],
    ids=lambda text: text[:30],
)
def test_a_line_that_cannot_be_read_says_why(text):
    (line,) = run_lines(text)
    assert line.problem
    assert not line.pipelines


def test_the_corpus_is_read_as_lit_reads_it():
    runner = pytest.importorskip("lit.TestRunner")
    from lit.ShCommands import Seq
    from lit.ShUtil import ShParser

    def flat(node):
        if isinstance(node, Seq):
            return flat(node.lhs) + flat(node.rhs)
        return [
            (
                tuple(getattr(word, "pattern", word) for word in command.args),
                tuple(("".join(map(str, operator[::-1])), target) for operator, target in command.redirects),
            )
            for command in node.commands
        ]

    compared = 0
    for path in sorted(shared("corpus").rglob("*.mlir")):
        ours = run_lines(path.read_text(errors="replace"))
        try:
            script = runner._parseKeywords(str(path), require_script=False)["RUN:"]
        except ValueError:
            assert any(line.problem for line in ours), path
            continue
        for line, theirs in zip(ours, runner.applySubstitutions(script, []), strict=True):
            command = theirs.partition(")")[2].strip()
            assert line.text.replace("%%", "%") == command, path
            # lit's own shell has no parentheses.
            if command and not any(each.group for pipeline in line.pipelines for each in pipeline.commands):
                assert [each[:2] for each in line.commands] == flat(ShParser(line.text).parse()), path
                compared += 1
    assert compared > 2000
