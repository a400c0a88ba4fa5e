"""Structural search: the places at which a rule's pattern matches and its conditions hold."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from ..engine.facts.inference import Inference
from ..engine.ir.edits import History
from ..engine.ir.scope import Scopes
from ..engine.language.rule_set import Rule, RuleSet
from ..engine.match.search import Match, subjects_with
from ..engine.match.subject import Subject
from ..engine.rewrite.change import Change
from ..engine.rewrite.failures import fault_in_text, rule_failure
from ..engine.rewrite.site import Site, Surroundings
from ..syntax.diagnostics import Diagnostic, Locator
from ..syntax.document import Document, refusal
from ..syntax.tree import Chunk


class Hit(NamedTuple):
    """`start` and `end` cover an op up to its first region, or a part. A list hole captures a list."""

    start: int
    end: int
    captures: dict[str, Any]


def find_in(text: str, rules: RuleSet) -> tuple[list[Hit], list[Diagnostic]]:
    """The hits of all `rules`, and what could not be read."""
    if reason := refusal(text):
        return [], [Diagnostic("error", reason)]
    if not rules.may_apply(text):
        return [], []
    document = Document(text)
    hits: list[Hit] = []
    for chunk, rule in product(document.chunks, rules.rules):
        try:
            hits += _hits(chunk, rule, rules)
        except Exception as error:
            failure = fault_in_text(chunk) or rule_failure(error, rule, chunk.start)
            document.diagnostics.append(Locator(text).diagnostic("error", failure.message, failure.offset))
    return sorted(hits, key=lambda hit: hit.start), document.diagnostics


def _matches(chunk: Chunk, rule: Rule, scopes: Scopes) -> Iterator[Match]:
    for searcher in rule.searchers:
        if searcher.pattern.is_part:
            for subject in subjects_with(chunk, searcher):
                yield from searcher.parts(subject, scopes.aliases)
        else:
            ops = [op for op in chunk.ops if searcher.name in (None, op.name)]
            yield from filter(None, (searcher.match(Subject.of(op), scopes) for op in ops))


def _hits(chunk: Chunk, rule: Rule, rules: RuleSet) -> Iterator[Hit]:
    around = Surroundings(Scopes(chunk), History(), chunk.text)
    around.inference = Inference(rules, None, around)
    for match in _matches(chunk, rule, around.scopes):
        op = match.subject.op
        if rule.only and not (op and any(each is rule for each, _ in rules.by_name[op.name])):
            continue
        try:
            if not Site(match, around, Change()).satisfies(rule.body):
                continue
        except Exception as error:
            raise rule_failure(error, rule, match.subject.offset(match.layout.extent[0])) from error
        start, end = (
            map(match.subject.offset, match.layout.extent) if match.layout.is_part or op is None else op.own_spans()[0]
        )
        yield Hit(
            start,
            end,
            {name: value for name, value in zip(rule.holes, match.holes, strict=False) if value is not None},
        )
