"""Tells from a chunk's syntax tree that no rule can apply to it, which spares making IR of it."""

from collections.abc import Iterable
from typing import Any, NoReturn

from ...syntax import tree
from ...syntax.diagnostics import PastLimit, Unreadable
from ..errors import Decline, RunFailure
from ..ir.subject import Subject
from ..ir.view import View
from ..language.rule_set import RuleSet
from ..match.captures import Layout
from ..match.roots import matching_roots
from ..match.search import Searcher
from ..rewrite.context import Context
from ..rewrite.operators import Budget
from ..rewrite.rule import Rule


class _NeedsIR(Exception):
    """A rule has asked about more than its op's own text, or has come to an action."""


class _TextView(View):
    __slots__ = ()

    def find_value(self, *_: Any) -> NoReturn:
        raise _NeedsIR


class _TextSite(Budget):
    """Stands in for the `Site` and the facts. A rule runs on it for as long as it needs only text."""

    def __init__(self, view: View, context: Context) -> None:
        self.view, self.context = view, context

    def __getattr__(self, _: str) -> Any:
        raise _NeedsIR


def may_apply_to_an_op(rules: RuleSet, context: Context) -> bool:
    """Whether some pattern's root fits anywhere, in an op that its rule does not decline for its text alone."""
    chunk, view = context.module.chunk, _TextView(context.module, None, context.payloads)
    context.facts = _TextSite(view, context)
    ops: dict[str, list[tree.Op]] = {}
    for op in chunk.ops:
        if rules.by_name[op.name]:
            ops.setdefault(op.name, []).append(op)

    def may_apply(rule: Rule, searcher: Searcher, candidates: Iterable[tree.Op]) -> bool:
        if searcher.pattern.root.fragment.parts is not None:
            return True
        return not all(
            _declines(rule, searcher, subject, layouts[0], _TextSite(view, context))
            for subject, layouts in matching_roots(searcher, candidates, view)
        )

    named = [(rule, each, ops[name]) for name in ops for rule, some in rules.by_name[name] for each in some]
    try:
        for rule, searcher, candidates in named + [(rule, part, []) for rule, part in rules.parts]:
            if searcher.pattern.may_be_in(chunk.text) and may_apply(rule, searcher, candidates):
                return True
    except (RunFailure, Unreadable):
        # The worklist will say whose fault it is.
        return True
    return False


def _declines(rule: Rule, searcher: Searcher, subject: Subject, layout: Layout, site: _TextSite) -> bool:
    """A migration must be run on the IR even to decline, since its reasons are reported."""
    pattern = searcher.pattern
    if rule.migration or pattern.links or subject.op is None or subject.op.regions or pattern.is_part:
        return False
    try:
        return rule.body(site, *searcher.holes(layout.values(subject))) is not None
    except Exception as error:
        # The worklist will meet any other exception too, and say whose fault it is.
        return isinstance(error, Decline | Unreadable) and not isinstance(error, PastLimit)
