"""The examples in the manual do what it says."""

import doctest
import re

import pytest
from references import ROOT

import mlirtext
from mlirtext.check.expected import against_expectations


def examples(pages):
    """Each `diff` block, with the last `rules` block before it and the page's Python so far."""
    for name, text in pages.items():
        rules, python = None, ""
        for block in re.finditer(r"(?ms)^```(\w+)\n(.*?)^```$", text):
            if block[1] == "rules":
                rules = block[2]
            elif block[1] == "python" and "@mlirtext.function" in block[2]:
                python += block[2]
            elif block[1] == "diff" and rules:
                yield pytest.param(rules, python, block[2], id=f"{name}:{text.count(chr(10), 0, block.start()) + 1}")


def side(diff, sign):
    return "".join(line[1:] or "\n" for line in diff.splitlines(keepends=True) if line[0] in f" \n{sign}")


def check_example(rules, python, diff, tmp_path):
    (tmp_path / "example.rules").write_text(rules)
    (tmp_path / "plugin.py").write_text(python)
    loaded = mlirtext.load_rules(tmp_path / "example.rules", plugins=[str(tmp_path / "plugin.py")])
    result = mlirtext.rewrite(side(diff, "-"), loaded)
    assert result.text == side(diff, "+")
    assert [each for each in against_expectations(side(diff, "-"), result.diagnostics) if each.severity != "note"] == []
    assert mlirtext.rewrite(result.text, loaded).text == result.text


PAGES = {page.name: page.read_text() for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


@pytest.mark.parametrize(("rules", "python", "diff"), list(examples(PAGES)))
def test_example(rules, python, diff, tmp_path):
    check_example(rules, python, diff, tmp_path)


def test_python_sessions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testfile(str(ROOT / "docs" / "python.md"), module_relative=False)
    assert attempted and not failed


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        prose = re.sub(r"(?ms)^```.*?^```$|`[^`\n]*`", "", page.read_text())
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
