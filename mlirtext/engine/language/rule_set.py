"""The set of rules that a run uses."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...dialects.table import UPSTREAM, Table
from ...syntax.attributes import is_integer, parse_integer
from ...tuples import NamedTuple
from ..ir.forms import Form
from ..ir.skips import Skips
from ..match.names import MentionFinder, Signs, Unnamed
from ..rewrite.rule import Candidates, Fact, Index, Rule
from .prefilter import BARE, Prefilter
from .renaming import Rename, Renamer

if TYPE_CHECKING:
    from ...dialects.releases.misfits import Target
    from ..match.search import Searcher


class Option(NamedTuple):
    """With no `values`, any text is allowed. One that is `required` has no default.

    For one that names the release which the text must fit, `release_of` is the name of its set.
    """

    name: str
    doc: str
    values: tuple[str, ...]
    default: str | None
    required: bool
    release_of: str = ""


def option_value(text: str | None) -> int | str | None:
    """What rules get for an option that is set to `text`."""
    return parse_integer(text) if text and is_integer(text) else {"true": True, "false": False}.get(text or "", text)


def _generality(rule: Rule) -> int:
    if rule.only:
        return int(any(name.endswith("*") for name in rule.only))
    return 2 * any(searcher.name is None for searcher in rule.searchers)


def _needed(rule: Rule, searcher: Searcher) -> list[tuple[str, ...]]:
    """Sets of literals, one of which a text must have all of. Migrations go by their names instead."""
    pattern = searcher.pattern
    if rule.migration and (name := pattern.root.fragment.name):
        # Where none of the words is, the name is no mention, but a near miss must still be explained.
        return [(name, word) for word in pattern.choices]
    if rule.stage and rule.stage.needs:
        return [(rule.stage.needs,)]
    names = [name.removesuffix("*") if "." in name or name.endswith("*") else BARE + name for name in rule.only]
    needs = [(name, *pattern.literals) for name in names] or [pattern.literals]
    return [(*each, word) for each in needs for word in pattern.choices] or needs


def _signs(name: str, migrations: list[tuple[Rule, Searcher]]) -> list[Signs] | None:
    """None if every mention of the name counts."""
    signs = []
    for rule, searcher in migrations:
        if rule.migration is None or name in rule.migration.retired:
            return None
        signs.append(Signs.of(searcher.pattern, rule.migration.current))
    return signs


class RuleSet:
    """Rules in order of priority, indexed by the name of their root op. Each of `stages` is a set of its own.

    `table` has the ops that the rules run with.
    """

    def __init__(
        self,
        rules: Sequence[Rule],
        renames: Sequence[Rename] = (),
        table: Table = UPSTREAM,
        facts: Sequence[Fact] = (),
    ) -> None:
        self.rules = list(rules)
        self.facts = {fact.name: fact for fact in reversed(facts)}
        inferring = [rule for rule in rules if rule.infers]
        rules = [rule for rule in rules if not rule.infers]
        # A rule for an op by name has priority over one for any op, so that users can add to a set's.
        inferring.sort(key=_generality)
        self.inferring = {
            name: [Index([rule for rule in inferring if rule.infers == (name, way)]) for way in (False, True)]
            for name in self.facts
        }
        self.renames = list(renames)
        # Set if an option may hold the name of a value, which rules then use as they would a string.
        self.names_a_value = False
        self.table = table
        # The release that the text must fit after the rules, and the set that asks for that.
        self.target: Target | None = None
        self.target_origin = ""
        self.renamer = Renamer(renames)
        searchers = [(rule, searcher) for rule in rules for searcher in rule.searchers]
        self.parts = [(rule, searcher) for rule, searcher in searchers if searcher.pattern.is_part]
        self.by_name = Index(rules)
        # For each name that a migration's pattern starts with, those migrations.
        self.migrations: dict[str, list[tuple[Rule, Searcher]]] = {}
        # Those with a hole for the op's name.
        self._unnamed: list[tuple[Rule, Searcher, Unnamed]] = []
        for rule, searcher in searchers:
            if rule.migration and (name := searcher.pattern.root.fragment.name):
                self.migrations.setdefault(name, []).append((rule, searcher))
            elif rule.migration:
                self._unnamed.append((rule, searcher, Unnamed(rule.only, "".join(searcher.pattern.literals[:1]))))
        self.has_migrations = bool(self.migrations or self._unnamed)
        # For a migration and an op's outline, whether that is in a current form.
        self.current_outlines: dict[tuple[str, str], bool] = {}
        signs = {name: _signs(name, pairs) for name, pairs in self.migrations.items()}
        self.mentions = MentionFinder(signs, [finder for _, _, finder in self._unnamed])
        self._prefilter = Prefilter(
            (each, searcher) for rule, searcher in searchers for each in _needed(rule, searcher)
        )
        self.stage = rules[0].stage if rules else None
        self.stages = [self]
        runs = {
            stage: [rule for rule in rules if rule.stage == stage]
            for stage in dict.fromkeys(rule.stage for rule in rules)
        }
        if len(runs) > 1 or (renames and self.stage):
            runs = runs if None in runs or not renames else {None: [], **runs}
            self.stages = [
                RuleSet(run + inferring, () if stage else renames, self.table, facts) for stage, run in runs.items()
            ]

    def may_apply(self, text: str, *, explain: bool = False, file: str = "") -> bool:
        """Whether `text` has all the literals of some pattern (for an explanation, the first), or a migrated name.

        It is quicker for the chunks of one `file`, if that is given.
        """
        if self._prefilter.may_match(text, explain=explain, file=file):
            return True
        return bool(self.has_migrations and any(self.mentions.find(text))) or self.renamer.applies(text)

    def migrations_of(self, name: str) -> list[tuple[Rule, Searcher]]:
        """The migrations that a mention of this name is one of."""
        unnamed = [(rule, searcher) for rule, searcher, finder in self._unnamed if finder.allows(name)]
        return self.migrations.get(name, []) + unnamed

    def exempts(self, skips: Skips, name: str, offset: int) -> bool:
        """Whether the mention at `offset` is exempt from its migrations."""
        return any(skips.cover_text(offset, (rule.name, rule.origin)) for rule, _ in self.migrations_of(name))

    @property
    def stage_name(self) -> str:
        return self.stage.name if self.stage else ""

    @property
    def edits_text(self) -> bool:
        """Whether it has work that is done on text, and not on IR."""
        return bool(self.has_migrations or self.renames)

    def parts_for(self, form: Form) -> Candidates:
        """The rules for parts that may be in an op of this form."""
        text = form.template
        return [(rule, [part]) for rule, part in self.parts if part.first_literal in text and part.fits(text)]

    def verifiers(self) -> RuleSet:
        """The rules that report and change nothing."""
        return RuleSet(
            [rule for rule in self.rules if rule.is_verifier or rule.infers], (), self.table, [*self.facts.values()]
        )
