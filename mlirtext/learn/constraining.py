"""Gives a rule the guards that keep it from contradicting the examples, or finds that there are none."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from .conditions import excluding, separating
from .drafts import Draft, Site
from .evidence import Evidence, Place, are_slips
from .expressions import of_hole
from .patterns import Bindings
from .terms import comparable, is_data, tokens

_EDITS_FOR_AN_EXCEPTION = 5


class Constraints:
    def __init__(self, draft: Draft, evidence: Evidence) -> None:
        self.draft = draft
        self.evidence = evidence
        self.subjects = [of_hole(hole) for hole in draft.pattern.holes if hole.role != "body"]
        self.distinct = list({site.before: site for site in draft.sites}.values())
        matches = (draft.pattern.match(site.before, site.statement) for site in self.distinct)
        self.wanted = [each for each in matches if each is not None]

    def are_met(self, for_later_rules: Sequence[Site], unexplained: Sequence[Site]) -> bool:
        """The arguments are the other sites of the rule's group that no earlier rule takes."""
        return self._settles() and self._leaves_what_was_left() and self._agrees_with(for_later_rules, unexplained)

    def _guard_against(self, unwanted: Sequence[Bindings], reason: str = "", *, only_positive: bool = False) -> bool:
        guards = separating(self.subjects, self.wanted, unwanted, only_positive=only_positive)
        if guards is None and not only_positive and _EDITS_FOR_AN_EXCEPTION * len(unwanted) <= len(self.draft.sites):
            guards, reason = excluding(self.subjects, self.wanted, unwanted), "the examples make an exception of this"
        self.draft.guards += [guard._replace(reason=reason) for guard in guards or ()]
        return guards is not None

    def _object(self, site: Site, reason: str) -> bool:
        place = Place(site.edit.example, site.edit.after or site.statement)
        self.evidence.object_to(self.draft.anchor, self.draft.sites, place, reason)
        return False

    def _settles(self) -> bool:
        """A guard that stops the rule's own output has no reason, and comes first, or that would be reported."""
        draft, bare = self.draft, replace(self.draft, guards=[])
        own = [match for site in self.distinct for match, *_ in bare.changes(site.after, site.statement)]
        fits = [match for site in self.distinct for match, *_ in bare.pattern.matches(site.after, site.statement)]
        if any(not all(map(guard.holds, fits)) for guard in draft.guards if "is_single" not in guard.code) and (
            by_kind := separating(self.subjects, self.wanted, fits, worst_rank=3)
        ):
            draft.guards[:0] = by_kind
            return True
        first = [guard._replace(reason="") for guard in draft.guards if not all(map(guard.holds, fits))]
        guards = separating(
            self.subjects, self.wanted, [each for each in own if all(guard.holds(each) for guard in first)]
        )
        later = [guard for guard in draft.guards if guard._replace(reason="") not in first]
        draft.guards = [*(guards or ()), *first, *later]
        return guards is not None or self._object(self.distinct[0], "it could not tell its output from its input")

    def _leaves_what_was_left(self) -> bool:
        draft, left = self.draft, self._left_alone()
        unmended = set(self.evidence.not_reached(list(left), draft.sites))
        tests = {(site.edit.example, site.statement.test) for site in draft.sites}
        were_seen = len(tests) > 2 or any(each.example.is_in_edited_test(each.statement) for each in unmended)
        # Ops past the last edit are counter-examples after all if several edits share something that they lack.
        is_pattern = unmended and were_seen and len(_kinds(self.wanted)) > 1
        if is_pattern and self._guard_against([each for some in left.values() for each in some], only_positive=True):
            return True
        self._guard_against([each for place, some in left.items() if place not in unmended for each in some])
        return self.evidence.excuse(draft.anchor, draft.sites, list(self._left_alone()))

    def _left_alone(self) -> dict[Place, list[Bindings]]:
        """The ops after the edits that the rule would change, each with its matches."""
        draft, found = self.draft, {}
        remembered: dict[str, list[Bindings]] = {}
        for place in self.evidence.places_after(draft.anchor):
            statement = place.statement
            is_kept = not draft.template and statement.results
            if draft.pattern.is_part or (statement.name == draft.anchor and not is_kept):
                if statement.text not in remembered:
                    remembered[statement.text] = [match for match, *_ in draft.changes(statement.text, statement)]
                if remembered[statement.text]:
                    found[place] = remembered[statement.text]
        return found

    def _agrees_with(self, for_later_rules: Sequence[Site], unexplained: Sequence[Site]) -> bool:
        draft, reason = self.draft, "the examples edit such an op in another way"
        wrong = list(_made_into_something_else(draft, unexplained))
        later = list(_made_into_something_else(draft, for_later_rules))
        # Further edits are the exception. Where they are the rule, it is this rule that is wrong.
        if len(wrong) <= len(draft.sites):
            sure = [each for each in wrong if each[2]]
            for some in (later + wrong, later + sure, *[later] * are_slips(len(sure), draft.sites)):
                if self._guard_against([match for _, match, _ in some], reason):
                    return True
        first = max(later + wrong, key=lambda each: each[2])
        return self._object(first[0], "this was edited in another way")


def _kinds(matches: Sequence[Bindings]) -> set[str]:
    """The matches that differ in more than their values."""
    return {str([token for token in tokens(str(list(each.values()))) if token[0] != "%"]) for each in matches}


def _made_into_something_else(draft: Draft, sites: Sequence[Site]) -> Iterator[tuple[Site, Bindings, bool]]:
    """Each op that the rule would rewrite differently, and whether that cannot be put down to a further edit."""
    for site in sites:
        match = draft.pattern.match(site.before, site.statement) if site.statement.is_ir else None
        output = None if match is None else draft.output(match)
        if match is None or output is None or comparable(output) == comparable(site.after):
            continue
        if not site.after and not site.edit.is_tidy:
            continue
        before, ours, theirs = (Counter(tokens(text)) for text in (site.before, output, site.after))
        if any(token[0] == "%" and token not in before for token in theirs):
            continue
        lost, gained = ours - theirs, theirs - ours
        is_further = any(token in before and (is_data(token) or token[0].isalpha()) for token in lost)
        yield site, match, not (is_further or (gained and not lost) or not site.after)
