"""Random programs compute the same after rules that leave every check to the engine.

For a longer search: MLIRTEXT_SEED=7 MLIRTEXT_FUNCTIONS=1000 pytest tests/engine/test_random_programs.py
"""

import os
import re
from bisect import bisect_left
from functools import cache
from pathlib import Path

import pytest
from random_programs import ALIASES, functions, program
from running import printed_by

import mlirtext

SEED = os.environ.get("MLIRTEXT_SEED", "0")
COUNT = int(os.environ.get("MLIRTEXT_FUNCTIONS", "100"))
FILES = sorted(Path(__file__).with_name("random_rules").glob("*.rules"))
RULES = {path.stem: (path,) for path in FILES}
# Stages run one after the other, so a later one may give an earlier one work for a second run.
RULES["together"] = tuple(path for path in FILES if path.stem != "facts")

ON_PURPOSE = "this op must stay"
DECLARATION = re.compile(r"^(?:rule|migration) (\S+) \{$.*?^\}$", re.MULTILINE | re.DOTALL)


@cache
def drawn():
    return functions(SEED, COUNT)


def module(some):
    return ALIASES + "".join(some)


@cache
def loaded(paths):
    return mlirtext.load_rules(list(paths))


@cache
def rewrite(text, paths):
    return mlirtext.rewrite(text, loaded(paths))


@cache
def output(text):
    return printed_by(program(text))


def declarations(paths):
    return {found[1]: found[0] for path in paths for found in DECLARATION.finditer(path.read_text())}


def comments(text):
    return sorted(re.findall(r"// note .*", text))


def fault(text, paths):
    """What is wrong with the rewrite of `text`, or None."""
    expected, result = output(text), rewrite(text, paths)
    errors = [str(each) for each in result.diagnostics if each.severity == "error" and each.message != ON_PURPOSE]
    if result.failed or errors:
        return "\n".join(["the run fails:", *errors[:3]])
    try:
        if output(result.text) != expected:
            return "the program prints other numbers"
    except AssertionError as error:
        return str(error)
    if comments(result.text) != comments(text):
        return f"comments are lost or repeated: {sorted(set(comments(text)) ^ set(comments(result.text)))}"
    second = rewrite(result.text, paths)
    if second.text != result.text or second.failed:
        return f"a second run fails or changes more: {second.applied}"
    return None


def smallest_failing(paths):
    """The shortest function that fails. If it does so only in company, the shorter ones come with it."""
    by_size = sorted(drawn(), key=len)
    last = bisect_left(range(COUNT), True, key=lambda index: bool(fault(module(by_size[: index + 1]), paths)))
    candidates = (module(by_size[last : last + 1]), module(by_size[: last + 1]), module(drawn()))
    return next(text for text in candidates if fault(text, paths))


@pytest.mark.parametrize("paths", RULES.values(), ids=RULES)
def test_the_program_computes_the_same(paths):
    if fault(module(drawn()), paths):
        text = smallest_failing(paths)
        result = rewrite(text, paths)
        applied = [rule for name, rule in declarations(paths).items() if name in result.applied or "infer" in rule]
        report = [f"With seed {SEED}, {fault(text, paths)}", "// Before", text, "// After", result.text]
        pytest.fail("\n\n".join([*report, f"// Rules: {result.applied}", *applied]), pytrace=False)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_rule_applies_often(path):
    """An engine that declined everything would pass the test above."""
    applied = rewrite(module(drawn()), (path,)).applied
    changing = [name for name, rule in declarations([path]).items() if not re.search(r"infer|warning|error", rule)]
    assert changing
    assert not {name: applied.get(name, 0) for name in changing if applied.get(name, 0) < COUNT // 25}


@pytest.mark.parametrize("paths", RULES.values(), ids=RULES)
def test_names_and_comments_decide_nothing(paths):
    text = module(drawn()[: COUNT // 3])
    plain = re.sub(r"%(\w+)", r"%v\1_", re.sub(r"// note .*", "", text))
    assert rewrite(plain, paths).applied == rewrite(text, paths).applied
