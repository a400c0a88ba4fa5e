"""Structural search: the places at which a rule's pattern matches and its conditions hold."""

from collections.abc import Iterator
from itertools import islice, product
from typing import Any, NamedTuple

from ..engine.driver.files import fault_in_text
from ..engine.ir.module import Module
from ..engine.ir.nodes import Op
from ..engine.ir.searching import nodes_where, regions_around
from ..engine.ir.view import View
from ..engine.language.rule_set import RuleSet
from ..engine.match.search import Searcher, nodes_with_parts
from ..engine.rewrite.change import Change
from ..engine.rewrite.context import Context
from ..engine.rewrite.failures import rule_failure
from ..engine.rewrite.rule import Rule
from ..engine.rewrite.site import Site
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


def _candidates(module: Module, rule: Rule, searcher: Searcher, rules: RuleSet) -> list[Op]:
    chunk = module.chunk
    if searcher.pattern.is_part:
        return nodes_with_parts(module.body, [searcher], chunk.start, chunk.end)

    def is_wanted(name: str) -> bool:
        return any(each is rule and searcher in searchers for each, searchers in rules.by_name[name])

    sources = (
        [op for op in chunk.ops if is_wanted(op.name)]
        if searcher.name is None
        else [op for op in chunk.ops if op.name == searcher.name]
    )
    return nodes_where(module.body, is_wanted, regions_around(sources)) if sources else []


def _hits(chunk: Chunk, rule: Rule, rules: RuleSet) -> Iterator[Hit]:
    context = Context(Module(chunk, is_pure=rules.is_pure))
    for searcher in rule.searchers:
        is_part = searcher.pattern.is_part
        for op in _candidates(context.module, rule, searcher, rules):
            view = context.view(op)
            for match in islice(searcher.matches(op, view), None if is_part else 1):
                site = Site(match, op, view, context, Change())
                try:
                    if site.run(rule.body) is not None:
                        continue
                except Exception as error:
                    raise rule_failure(error, rule, site.extent().start) from error
                end = op.regions[0].source.start + 1 if op.regions else op.home.end
                extent = site.extent() if is_part else range(op.home.start, end)
                holes = zip(rule.holes, match.holes, strict=False)
                yield Hit(
                    extent.start, extent.stop, {name: _shown(view, hole) for name, hole in holes if hole is not None}
                )


def _shown(view: View, hole: Any) -> Any:
    return tuple([_shown(view, member) for member in hole]) if isinstance(hole, tuple) else view.with_real_names(hole)
