"""Structural search: the places at which a rule's pattern matches and its conditions hold."""

from collections.abc import Iterator
from functools import partial
from itertools import islice, product
from typing import TYPE_CHECKING, Any

from ..engine.driver.files import fault_in_text
from ..engine.ir.module import Module
from ..engine.ir.nodes import Op
from ..engine.ir.searching import nodes_where, with_outer_regions
from ..engine.ir.view import View
from ..engine.language.rule_set import RuleSet
from ..engine.match.patterns import Pattern
from ..engine.match.roots import matching_roots, nodes_with_parts
from ..engine.match.search import Match, Searcher
from ..engine.rewrite.change import Change
from ..engine.rewrite.context import Context
from ..engine.rewrite.failures import rule_failure
from ..engine.rewrite.rule import Rule
from ..engine.rewrite.site import Site
from ..syntax import tree
from ..syntax.diagnostics import Diagnostic, Locator
from ..syntax.document import Document, refusal
from ..syntax.garbage import uninterrupted
from ..syntax.hidden import hidden_ops, wrapped_ops
from ..syntax.tree import Chunk
from ..tuples import NamedTuple

if TYPE_CHECKING:
    from ..passes.log import Dump


class Hit(NamedTuple):
    """`start` and `end` cover an op up to its first region, or a part. A list hole captures a list."""

    start: int
    end: int
    captures: dict[str, Any]
    dump: "Dump | None" = None

    def moved(self, distance: int) -> "Hit":
        return self._replace(start=self.start + distance, end=self.end + distance)


@uninterrupted
def find_in(text: str, rules: RuleSet, *, has_conditions: bool) -> tuple[list[Hit], list[Diagnostic]]:
    """The hits of all `rules`, and what could not be read."""
    if reason := refusal(text):
        return [], [Diagnostic("error", reason)]
    if not rules.may_apply(text):
        return [], []
    document = Document(text)
    hits: list[Hit] = []
    for chunk, rule in product(document.chunks, rules.rules):
        try:
            needs_ir = has_conditions or not all(_is_one_text(each.pattern) for each in rule.searchers)
            hits += (_hits_in_ir if needs_ir else _hits_in_tree)(chunk, rule, rules)
            for inner in () if needs_ir else wrapped_ops(chunk):
                hits += _hits_in_tree(inner.region.chunk, rule, rules)
        except Exception as error:
            failure = fault_in_text(chunk) or rule_failure(error, rule, chunk.start)
            document.diagnostics.append(Locator(text).diagnostic("error", failure.message, failure.offset))
    document.diagnostics += _hidden(document, rules, hits, has_conditions=has_conditions)
    return sorted(hits, key=lambda hit: hit.start), document.diagnostics


def _hidden(document: Document, rules: RuleSet, hits: list[Hit], *, has_conditions: bool) -> Iterator[Diagnostic]:
    """A warning for each name that a pattern looks for, and that may be an op which was not searched."""
    patterns = [searcher.pattern for rule in rules.rules for searcher in rule.searchers]
    names = {searcher.name for rule in rules.rules for searcher in rule.searchers}
    searched, locator = {hit.start for hit in hits}, Locator(document.text)
    if not has_conditions and all(_is_one_text(each) and not each.root.fragment.has_results for each in patterns):
        searched.update(start for chunk in document.chunks for start in chunk.wrapped)
    for chunk in document.chunks:
        for name, start, end, reason in hidden_ops(chunk):
            if name in names and start not in searched:
                yield locator.diagnostic("warning", f"this `{name}` was not searched: it {reason}", start, end - start)


def _is_one_text(pattern: Pattern) -> bool:
    """Whether an op's own text decides a match, whatever its values are and its regions hold."""
    return not (pattern.links or pattern.root.regions or pattern.equal) and pattern.root.fragment.parts is None


def _is_root(rule: Rule, searcher: Searcher, rules: RuleSet, name: str) -> bool:
    return any(each is rule and searcher in searchers for each, searchers in rules.by_name[name])


def _sources(chunk: Chunk, rule: Rule, searcher: Searcher, rules: RuleSet) -> list[tree.Op]:
    if searcher.name is not None:
        return [op for op in chunk.ops if op.name == searcher.name]
    names = {name for name in {op.name for op in chunk.ops} if _is_root(rule, searcher, rules, name)}
    return [op for op in chunk.ops if op.name in names]


def _hits_in_tree(chunk: Chunk, rule: Rule, rules: RuleSet) -> Iterator[Hit]:
    for searcher in rule.searchers:
        is_part, sources = searcher.pattern.is_part, _sources(chunk, rule, searcher, rules)
        if not (sources or is_part):
            continue
        view = View(Module(chunk))
        for subject, layouts in matching_roots(searcher, sources, view):
            for match in searcher.parts(subject, view, layouts):
                start, end = map(subject.offset, match.layout.extent) if is_part else _header(subject.op)
                yield Hit(start, end, _captures(rule, match, view))


def _candidates(module: Module, rule: Rule, searcher: Searcher, rules: RuleSet) -> list[Op]:
    chunk = module.chunk
    if searcher.pattern.is_part:
        return nodes_with_parts(module.body, [searcher], chunk.start, chunk.end)
    sources, is_wanted = _sources(chunk, rule, searcher, rules), partial(_is_root, rule, searcher, rules)
    return nodes_where(module.body, is_wanted, with_outer_regions([op.region for op in sources])) if sources else []


def _hits_in_ir(chunk: Chunk, rule: Rule, rules: RuleSet) -> Iterator[Hit]:
    context = Context(Module(chunk))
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
                extent = site.extent() if is_part else range(*_header(op.home))
                yield Hit(extent.start, extent.stop, _captures(rule, match, view))


def _header(op: Any) -> tuple[int, int]:
    """Where an op of the syntax tree starts, and where it ends or its first region opens."""
    return op.start, op.regions[0].start + 1 if op.regions else op.end


def _captures(rule: Rule, match: Match, view: View) -> dict[str, Any]:
    return {name: _shown(view, hole) for name, hole in zip(rule.holes, match.holes, strict=False) if hole is not None}


def _shown(view: View, hole: Any) -> Any:
    return tuple([_shown(view, member) for member in hole]) if isinstance(hole, tuple) else view.with_real_names(hole)
