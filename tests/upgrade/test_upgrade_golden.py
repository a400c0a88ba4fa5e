"""The golden cases are right by the reference tools, and reach every rule."""

import re

import pytest
from references import ROOT, read, run, verify
from upgrading import TOOLS, assert_llvm23_accepts, rules

import mlirtext

FOLDER = ROOT / "golden" / "upgrade"
CASES = {path.stem: read(path) for path in sorted(FOLDER.glob("*.mlir")) if ".expected" not in path.name}
REPORTED = [name for name in CASES if name.startswith("reported")]
CURRENT = [name for name in CASES if name.startswith("current")]
# No reference tool here is LLVM 17, or reads xegpu with LLVM 24's properties.
UNJUDGED = ["to-17", "to-24-xegpu"]


def expected(name):
    return read(FOLDER / f"{name}.expected.mlir")


def options(name):
    return dict(re.findall(r"--set (\w+)=(\w+)", CASES[name].partition("\n")[0]))


@pytest.mark.parametrize("name", [name for name in CASES if re.search("Written for LLVM (16|19|22)", CASES[name])])
def test_the_old_release_accepts_the_input(name):
    verify(CASES[name], TOOLS[int(re.search(r"Written for LLVM (\d+)", CASES[name])[1])])


@pytest.mark.parametrize("name", [name for name in CASES if name not in REPORTED + UNJUDGED])
def test_the_new_release_accepts_the_output(name):
    assert not (FOLDER / f"{name}.expected.txt").exists() or "warning" not in read(FOLDER / f"{name}.expected.txt")
    llvm = int(options(name)["llvm"])
    if llvm == 23:
        assert_llvm23_accepts(expected(name))
    else:
        verify(expected(name), TOOLS[llvm])


@pytest.mark.parametrize("name", REPORTED + CURRENT)
def test_near_misses_stay(name):
    assert expected(name) == CASES[name]


def test_directives_hold_before_and_after(tmp_path):
    for llvm, text in ((16, CASES["directives"]), (22, expected("directives"))):
        (tmp_path / "checks").write_text(text)
        status, _, errors = run("FileCheck-22", str(tmp_path / "checks"), text=verify(text, TOOLS[llvm]))
        assert status == 0, errors


def test_every_rule_acts_in_some_case():
    acted = set()
    for name, text in CASES.items():
        result = mlirtext.rewrite(text, "upgrade", options(name))
        acted |= {*result.applied, *(each.rule for each in result.diagnostics if name in REPORTED)}
        assert mlirtext.rewrite(result.text, "upgrade", options(name)).text == result.text
    assert {rule.name for each in (rules(24, 16), rules(19)) for rule in each.rules} - acted == set()


def test_every_rule_has_a_near_miss():
    """An op or a part with the name that the rule looks for, or with its successor, stays somewhere."""
    staying = "".join(CASES[name] for name in REPORTED + CURRENT + UNJUDGED)
    # A second run leaves these, as the test above shows.
    staying += "".join(expected(name) for name in CASES if re.match("dialects|standard|tosa", name))
    missing, renames = set(), mlirtext.RuleSet([], rules(24).renames)
    for rule in rules(24).rules:
        names = [name.rstrip("*") for name in rule.only] or [
            searcher.pattern.root.fragment.name for searcher in rule.searchers
        ]
        if not any(name in staying or mlirtext.rewrite(f"// {name}", renames).text[3:] in staying for name in names):
            missing.add(rule.name)
    assert not missing, " ".join(sorted(missing))
