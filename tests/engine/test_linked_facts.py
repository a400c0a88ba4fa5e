"""Linked facts, against a plain search of the graph that the manual describes."""

import random
from collections import defaultdict
from functools import cache

import pytest
from rewriting import load, reasons, run

import mlirtext
from mlirtext.engine.driver import job

# Each op spells out its lists: for its results, its operands, its region's arguments and what that region yields.
RULES = """
fact axes linked
define members(lists) = [[none if each == "_" else each for each in list(text)] for text in lists]
rule plain {
  match { %results... = my.op(%operands...) [$lists...] $_ }
  infer axes(results + operands) = members(lists)
}
rule holder {
  match { %results... = my.holder(%operands...) [$lists...] $_ }
  infer axes(results + operands + arguments() + returned()) = members(lists)
}
rule report {
  match { $_ (%operands...) [$lists...] ask $( $region )? }
  warning "${unknowns("axes")}"
}
"""
rules = cache(lambda: load(RULES))
LONGEST = 4


class Program:
    """`statements` has, for each op, its line, whether it asks, and `(value, members, is the definition)`."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines, self.statements, self.count = [], [], 0
        self.text_rate = self.random.choice([0.01, 0.05, 0.2])
        # Few kinds of list make many ops of one form, and so replays.
        self.kinds = [self.members() for _ in range(self.random.choice([2, 4, 30]))]
        arguments = self.values(2)
        self.lines.append(f"func.func @f({', '.join(f'{name}: i1' for name, _ in arguments)}) {{")
        self.region(arguments, self.random.randint(3, 25), depth=0)
        if seed % 4 == 0:
            self.chain()
        self.lines += ["return", "}"]

    def members(self):
        rate = self.text_rate
        weights = [1, 1, 1, 0.4, 3 * rate, 3 * rate]
        return self.random.choices([0, 1, 2, None, "a", "b"], weights, k=self.random.randint(1, LONGEST))

    def values(self, count, stem="v"):
        self.count += count
        return [(f"%{stem}{self.count - index}", object()) for index in range(count)]

    def some_list(self):
        return self.random.choice([[], [None], self.members(), *self.kinds, *self.kinds])

    def op(self, name, results, operands, arguments=(), yielded=(), lists=None):
        values = [*results, *operands, *arguments, *yielded]
        lists = lists or [self.some_list() for _ in values]
        asks = self.random.random() < 0.5
        spelt = ", ".join(str(each).replace("None", "_").replace("'", "") for each in lists)
        defined = ", ".join(name for name, _ in results) + " = " * bool(results)
        used = ", ".join(name for name, _ in operands)
        self.lines.append(f"{defined}{name}({used}) [{spelt}] {'ask' if asks else 'quiet'}")
        roles = [True] * len(results) + [False] * len(operands) + [True] * len(arguments) + [False] * len(yielded)
        self.statements.append((len(self.lines), asks, list(zip(values, lists, roles, strict=True))))

    def region(self, outer, length, depth, own=None):
        """Any op may use any result of the region, as in a graph."""
        results = own or [self.values(self.random.choice([0, 1, 1, 1, 2])) for _ in range(length)]
        for index, defined in enumerate(results):
            visible = outer + [value for each in results[: index + self.random.choice([0, 0, 0, 3])] for value in each]
            operands = self.random.choices(visible, k=self.random.randint(0, 3))
            if depth == 2 or self.random.random() < 0.8:
                self.op("my.op", defined, operands)
                continue
            # Sibling regions give their arguments one name.
            arguments = [(f"%argument{depth}", object())]
            inner = [self.values(1) for _ in range(self.random.randint(1, 3))]
            yielded = [self.random.choice(visible + arguments + inner[-1])]
            self.op("my.holder", defined, operands, arguments, yielded)
            self.lines[-1] += " {"
            self.lines.append(f"^bb0(%argument{depth}: i1):")
            self.region(visible + arguments, 0, depth + 1, inner)
            self.lines += [f"my.yield {yielded[0][0]}", "}"]

    def chain(self):
        """Written backwards, the first op to ask is the farthest from the start."""
        values = self.values(150)
        steps = list(zip(values[1:], values, strict=False))
        for result, operand in steps[:: self.random.choice([1, -1])]:
            self.op("my.op", [result], [operand], lists=[self.random.choice([[0, 1], [1, 0]]), [0, 1]])
        self.op("my.op", [], [self.random.choice([values[0], *self.random.sample(values, 1)])], lists=[["a", None]])
        self.op("my.op", values[:1], [], lists=[[0, 1]])

    def graph(self):
        """The nodes are `(line, unknown)` and `(value, position)`. Gives their neighbours and their texts."""
        definitions = {value: members for *_, stated in self.statements for value, members, is_own in stated if is_own}
        neighbours, texts = defaultdict(set), defaultdict(set)
        for line, _, stated in self.statements:
            for value, members, _ in stated:
                own = definitions.get(value)
                ending = members[-1:] * LONGEST if members and isinstance(members[-1], str) else []
                for position, member in enumerate((members + ending)[:LONGEST]):
                    if member is None or (own and own[min(position, len(own) - 1)] is None):
                        continue
                    if isinstance(member, str):
                        texts[value, position].add(member)
                    else:
                        neighbours[line, member].add((value, position))
                        neighbours[value, position].add((line, member))
        return neighbours, texts

    def expected(self):
        """For the line of each op that asks, the texts that each unknown can reach."""
        (neighbours, texts), reached = self.graph(), {}
        for start in list(neighbours):
            if start not in reached:
                found = reached[start] = set()
                pending = [start]
                for node in pending:
                    found |= texts[node]
                    pending += (new := [each for each in neighbours[node] if each not in reached])
                    reached.update(dict.fromkeys(new, found))
        return {
            line: {unknown: reached[line, unknown] for unknown in range(3) if reached.get((line, unknown))}
            for line, asks, _ in self.statements
            if asks
        }


def pairs_in(message):
    words = message.replace("[", " ").replace("]", " ").replace(",", " ").split()
    return dict(zip(map(int, words[::2]), words[1::2], strict=True))


@pytest.mark.parametrize("replays", [True, False])
def test_unknowns_are_linked_to_the_texts_that_a_search_finds(replays, monkeypatch):
    if not replays:
        monkeypatch.setattr(job, "SHORTCUTS", set())
    linked = free = 0
    for seed in range(120):
        program = Program(seed)
        result = mlirtext.rewrite("\n".join(program.lines), rules())
        assert {each.severity for each in result.diagnostics} <= {"warning"}, (seed, result.diagnostics)
        found, expected = {each.line: pairs_in(each.message) for each in result.diagnostics}, program.expected()
        assert found.keys() == expected.keys(), seed
        for line, texts in expected.items():
            assert found[line].keys() == texts.keys(), (seed, line)
            assert all(text in texts[unknown] for unknown, text in found[line].items()), (seed, line)
            linked, free = linked + bool(texts), free + (not texts)
    assert min(linked, free) > 300


def messages(rules, text):
    return [each.message for each in run(rules, text).diagnostics]


ASKING = """
fact axes linked
rule use { match { my.use %v } infer axes([v]) = [[0, 1]] }
rule report { match { my.use %v } warning "${unknowns("axes")}" }
"""


@pytest.mark.parametrize(
    ("members", "expected"),
    [('["", "b"]', "[[1, b]]"), ("[true, 1]", "[[0, true]]"), ("[size, none]", "[[0, %n]]"), ('["7", "0x7"]', "[]")],
)
def test_what_a_member_may_be(members, expected):
    rule = f"rule make {{ match {{ %r = my.make %size }} infer axes([r]) = [{members}] }}"
    assert messages(ASKING + rule, "%n = my.size\n%a = my.make %n\nmy.use %a\n") == [expected]


def test_a_value_that_is_a_member_is_not_taken_for_its_namesake():
    rules = """
        fact size linked
        rule make { match { %r = my.make %n } infer size([r]) = [[n]] }
        rule through { match { %r = my.if $_ } infer size([r] + returned()) = [[0], [0]] }
        rule use { match { %r = my.size %v } infer size([v]) = [[0]] }
        rule fold { match { %r = my.size %v } replace %r with unknowns("size")[0][1] }"""
    text = """
        %a = my.if {
          %n = my.count
          %made = my.make %n
          my.yield %made
        }
        %n = my.other
        %size = my.size %a
        my.print %size, %n
    """
    assert "would not be defined" in reasons(rules, text)


def test_a_statement_about_another_ops_value_is_an_error():
    rule = "rule far { match { %a = my.make %n\n %r = my.flip %a } infer axes([r, n]) = [[0], [0]] }"
    assert messages(ASKING + rule, "%n = my.size\n%a = my.make %n\n%b = my.flip %a\nmy.use %b\n") == [
        "rule `far` failed: `%n` is no result, operand, region argument or yielded value of `my.flip`"
    ]


@pytest.mark.parametrize("clause", ["where axes(v) erase", "retype by axes"])
def test_a_linked_fact_is_not_read_like_the_others(clause):
    with pytest.raises(mlirtext.RuleError, match="`axes` is a linked fact"):
        load(f"{ASKING}rule r {{ match {{ my.op %v }} {clause} }}")


@pytest.mark.parametrize("reading", ["f(v)", 'untraced(v, "f")', 'tied(v, "f", [], []).fact'])
@pytest.mark.parametrize("form", ["X", "[X]"])
def test_true_and_one_are_two_facts_to_a_replay(reading, form):
    rules = f"""
        fact f forward
        rule truth {{ match {{ %r = my.truth }} infer f(r) = {form.replace("X", "true")} }}
        rule one {{ match {{ %r = my.one }} infer f(r) = {form.replace("X", "1")} }}
        rule report {{ match {{ my.use %v }} warning {reading} }}"""
    text = "%a = my.truth\n%b = my.one\nmy.use %a\nmy.use %b\n"
    assert messages(rules, text) == [form.replace("X", each) for each in ("true", "1")]


def test_a_value_that_is_demanded_is_read_as_its_name():
    rules = """
        fact size backward
        rule ask { match { my.store %v, %n } infer size(v) = n }
        rule report { match { %r = my.make } warning demands_on("size", r) }"""
    assert messages(rules, "%n = my.size\n%a = my.make\nmy.store %a, %n\n") == ["[%n]"]
