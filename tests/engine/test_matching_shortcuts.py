"""What spares work before and during a match must not change what matches."""

import random

import pytest
from rewriting import load, rewritten, simple

from mlirtext.syntax.tokens import items, spelled, split_items, split_list

NAMES = ["a.extract", "b.extract_slice", "a.pad", "b.pad", "a.x.y", "a.y", "c.load", "c.store", "plain"]


@pytest.mark.parametrize("name", NAMES)
def test_one_scan_finds_each_of_many_op_names(name):
    rules = load("\n".join(f"rule r{n} {{ match {{ {each} key %x }} erase }}" for n, each in enumerate(NAMES)))
    assert rules.may_apply(f"{name} key %0")
    assert not rules.may_apply(f"{name} %0")
    assert rules.may_apply(f"{name} %0", explain=True)
    assert not rules.may_apply(f"z.{name.partition('.')[2]} key %0", explain=True)


def test_a_list_hole_takes_some_members_of_a_pack():
    rules = simple("%first..., %last = a.old", "%first..., %last = a.new")
    assert rewritten(rules, "%r:3 = a.old") == "%r:3 = a.new"


@pytest.mark.parametrize(
    ("wanted", "other"),
    [("@f", "@g"), ("[1]", "[2]"), ("k = 1 : i8", "k = 2 : i8"), ("vector<4xf32>", "vector<8xf32>")],
)
def test_ops_with_one_outline_differ_where_the_pattern_has_a_literal(wanted, other):
    rules = simple(f"a.old {wanted}", "a.new")
    assert rewritten(rules, f"a.old {wanted}\na.old {other}\n") == f"a.new\na.old {other}\n"
    assert rewritten(rules, f"a.old {other}\na.old {wanted}\n") == f"a.old {other}\na.new\n"


def test_splitting_a_list_agrees_with_its_tokens():
    chance = random.Random(0)
    pieces = [",", ",", " ", "\n", "\t", "a", "4x", "->", "%v", "[1, 2]", "<a, b>", "{a, b}", '"a,b"', "// a, b\n"]
    for _ in range(2000):
        text = "".join(chance.choices(pieces, k=chance.randrange(6)))
        assert split_list(text) == [spelled(text, run) for run in split_items(items(text))], text


def test_a_caller_may_change_the_items_that_it_gets():
    items("a b").clear()
    assert items("a b") == [("a", 0), ("b", 2)]


@pytest.mark.parametrize(
    ("condition", "is_screened"),
    [
        ('kind == "low" else ""', True),
        ('kind in ["low", "lower"] else ""', True),
        ('is_low(kind) else ""', True),
        ('"low" in kind and x else ""', True),
        ('kind == "low" or kind == "lower" else ""', True),
        ('kind == "low" or kind != "high" else ""', False),
        ('kind != "high" else ""', False),
        ('kind == "low" else "it is not low"', False),
        ('kind == "low"', False),
    ],
)
def test_a_text_without_the_words_of_a_silent_condition_is_not_read(condition, is_screened):
    migration = f'migration m {{ match {{ a.op $kind %x }} where {condition} set kind = "high" }}'
    source = f'define is_low(word) = word == "low"\n{migration}'
    rules = load(source)
    assert rules.may_apply("a.op high %0\n") is not is_screened
    assert rules.may_apply("a.op high %0\n", explain=True)
    assert rewritten(source, "a.op low %0\n") == "a.op high %0\n"
