"""Compiled rules, and the sets of them that a run uses."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from .names import NameFinder
from .patterns import Fragment
from .renaming import Rename, Renamer
from .search import Searcher


class Migration(NamedTuple):
    """`current` are the forms that need no change, and `retired` the leading names that none of them has.

    One that `is_local` needs nothing but the op's own text, and so can be applied to a comment.
    """

    current: tuple[Fragment, ...]
    retired: tuple[str, ...]
    is_local: bool


class Rule(NamedTuple):
    """`body` takes a `Site` and the holes, and returns None or the reason why the rule does not apply.

    `needs_audit` is set where the compiler cannot prove that the text written keeps to dominance.
    A verifier only reports, and not on what other rules did.
    """

    name: str
    kind: str
    doc: str
    origin: str
    holes: tuple[str, ...]
    searchers: tuple[Searcher, ...]
    body: Callable[..., str | None]
    edits: bool
    needs_audit: bool
    is_verifier: bool
    migration: Migration | None
    when: Callable[[], bool] | None = None


class Option(NamedTuple):
    """With no `values`, any text is allowed. One that is `required` has no default."""

    name: str
    doc: str
    values: tuple[str, ...]
    default: str | None
    required: bool


Candidates = list[tuple[Rule, list[Searcher]]]


class RuleSet:
    """Rules in order of priority, indexed by the name of their root op."""

    def __init__(self, rules: Sequence[Rule], renames: Sequence[Rename] = (), pure: Iterable[str] = ()) -> None:
        self.rules = list(rules)
        self.renames = list(renames)
        self.pure = set(pure)
        self.renamer = Renamer(renames)
        self._pure_prefixes = tuple(name[:-1] for name in self.pure if name.endswith("*"))
        searchers = [(rule, searcher) for rule in rules for searcher in rule.searchers]
        self.parts = [(rule, searcher) for rule, searcher in searchers if searcher.pattern.is_part]
        names = {searcher.name for _, searcher in searchers if searcher.name}
        self.by_name = {name: self._candidates(name) for name in names}
        self.for_any_name = self._candidates(None)
        # For each name that a migration's pattern starts with, those migrations.
        self.migrations: dict[str, list[tuple[Rule, Searcher]]] = {}
        for rule, searcher in searchers:
            if rule.migration and (name := searcher.pattern.root.fragment.name):
                self.migrations.setdefault(name, []).append((rule, searcher))
        # For a migration and an op's outline, whether that is in a current form.
        self.current_outlines: dict[tuple[str, str], bool] = {}
        self.mentions = NameFinder(self.migrations)
        others = (
            searcher for rule, searcher in searchers if not (rule.migration and searcher.pattern.root.fragment.name)
        )
        self._literals = list(dict.fromkeys(searcher.pattern.literals for searcher in others))

    def _candidates(self, name: str | None) -> Candidates:
        found = [
            (
                rule,
                [each for each in rule.searchers if each.name in (None, name) and not each.pattern.is_part],
            )
            for rule in self.rules
        ]
        return [(rule, searchers) for rule, searchers in found if searchers]

    def may_apply(self, text: str, *, explain: bool = False) -> bool:
        """Whether `text` has all the literals of some pattern (for an explanation, the first), or a migrated name."""
        for literals in self._literals:
            for literal in literals[:1] if explain else literals:
                if literal not in text:
                    break
            else:
                return True
        return any(self.mentions.find(text)) or any(self.renamer.edits(text))

    def is_pure(self, op_name: str) -> bool:
        return op_name in self.pure or op_name.startswith(self._pure_prefixes)

    def verifiers(self) -> RuleSet:
        """The rules that report and change nothing."""
        return RuleSet([rule for rule in self.rules if rule.is_verifier], (), self.pure)
