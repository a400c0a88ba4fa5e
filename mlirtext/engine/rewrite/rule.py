"""Compiled rules, and their index by the name of the root op."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ...tuples import NamedTuple
from ..ir.forms import ALIAS, LABEL, NOTE
from ..match.names import is_listed
from ..match.patterns import Fragment

if TYPE_CHECKING:
    from ..match.search import Searcher


def linked_name(name: str) -> str:
    """Linked facts are read in another way than the others, and so one of each kind may have the same name."""
    return f"linked {name}"


class Fact(NamedTuple):
    """The `name` of one that `is_linked` comes from `linked_name`."""

    name: str
    is_backward: bool
    prefers_last: bool
    when: Callable[[], bool] | None = None
    is_linked: bool = False


class Migration(NamedTuple):
    """`current` are the forms that need no change, and `retired` the leading names that none of them has.

    One that `is_local` needs nothing but the op's own text, and so can be applied to a comment.
    """

    current: tuple[Fragment, ...]
    retired: tuple[str, ...]
    is_local: bool
    # How many of the first forms in `current` the author wrote. The others are worked out from templates.
    stated: int = 0


class Stage(NamedTuple):
    """Rules that settle before the next ones start. See the language reference for each setting."""

    name: str
    is_once: bool = False
    needs: str = ""
    if_disputed: str = ""
    assumptions: tuple[tuple[str, str], ...] = ()


class Rule(NamedTuple):
    """`body` takes a `Site` and the holes, and returns None or the reason why the rule does not apply.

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
    is_verifier: bool
    migration: Migration | None
    when: Callable[[], bool] | None
    # The names that a hole for the op's name is limited to, if any.
    only: tuple[str, ...]
    stage: Stage | None
    # The fact that it infers, and whether in the forward pass.
    infers: tuple[str, bool] | None
    erases_aliases: bool = False


Candidates = list[tuple[Rule, list["Searcher"]]]


class Index(dict[str, Candidates]):
    """For an op's name, the rules to try on it."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        # The numbers of the rules with a pattern for each name, and under None for any name.
        self._numbers: dict[str | None, set[int]] = {None: set()}
        for number, rule in enumerate(rules):
            for searcher in rule.searchers:
                self._numbers.setdefault(searcher.name, set()).add(number)

    def op_names(self) -> list[str]:
        """Those that the rules give, in a pattern or after `only`."""
        return [*filter(None, self._numbers), *(name for rule in self._rules for name in rule.only)]

    def __missing__(self, name: str) -> Candidates:
        found = self[name] = []
        if name in (LABEL, ALIAS, NOTE):
            return found
        for rule in map(self._rules.__getitem__, sorted(self._numbers[None].union(self._numbers.get(name, ())))):
            if not rule.only or is_listed(name, rule.only):
                searchers = [each for each in rule.searchers if each.name in (None, name) and not each.pattern.is_part]
                found += [(rule, searchers)] * bool(searchers)
        return found
