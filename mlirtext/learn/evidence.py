"""What the examples say against a rule: the ops that they left alone, or made into something else."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..syntax.diagnostics import Diagnostic
from .conditions import separating
from .drafts import Draft, Site
from .edits import Example
from .expressions import of_hole
from .patterns import Bindings
from .statements import Statement
from .terms import comparable, is_data, tokens

# With more files than this, a file that still has the old form is no longer likely to be half done.
_FEW_FILES = 3


class Place(NamedTuple):
    example: Example
    statement: Statement


class Evidence:
    """The examples, and notes on how they were read. `unmended` are ops that the user has yet to come to."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.examples = examples
        self.unmended: dict[Place, None] = {}
        self.notes: list[Diagnostic] = []

    def places_after(self, word: str) -> Iterator[Place]:
        """The IR after the edits that has `word`. No rule may change any of it."""
        for example in self.examples:
            if word in example.after:
                yield from (Place(example, each) for each in example.ir_after if word in each.source)

    def not_reached(self, places: Sequence[Place], edited: Sequence[Example]) -> list[Place]:
        """Those of some counter-examples that are likelier to be unmended. The rule is learnt from `edited`."""
        beyond = [each for each in places if each.example.is_beyond_edits(each.statement)]
        files = set(edited)
        if len(self.examples) > _FEW_FILES and 2 * len(files & {each.example for each in beyond}) <= len(files):
            return []
        return [each for each in beyond if each.example in files]

    def object_to(self, what: str, edits: int, place: Place, *, is_left_alone: bool) -> None:
        how = "this was left alone" if is_left_alone else "this was edited in another way"
        message = f"no rule is offered for {what}: one would explain {edits} of the edits, but {how}"
        self.notes.append(place.example.note(place.statement, message))

    def constrain(self, draft: Draft, others: Sequence[Site]) -> bool:
        """Give the rule the guards that it needs to leave the text after, and `others`. False if there are none."""
        subjects = [of_hole(hole) for hole in draft.pattern.holes if hole.role != "body"]
        distinct = {site.before: site for site in draft.sites}.values()
        wanted = [each for site in distinct if (each := draft.pattern.match(site.before, site.statement)) is not None]

        def add(unwanted: Sequence[Bindings], reason: str, *, only_positive: bool = False) -> bool:
            guards = separating(subjects, wanted, unwanted, only_positive=only_positive)
            draft.guards += [guard._replace(reason=reason) for guard in guards or ()]
            return guards is not None

        own = [match for site in distinct for match, *_ in draft.changes(site.after, site.statement)]
        if not add(own, ""):
            seed = draft.sites[0]
            message = f"no rule is offered for `{draft.anchor}`: it could not tell its output from its input"
            self.notes.append(seed.edit.example.note(seed.edit.statement, message))
            return False
        left = self._left_alone(draft)
        unmended = self.not_reached(list(left), [site.edit.example for site in draft.sites])
        tests = {(site.edit.example, site.statement.test) for site in draft.sites}
        was_seen = len(tests) > 2 or any(each.example.is_in_edited_test(each.statement) for each in unmended)
        everything = [match for matches in left.values() for match in matches]
        if unmended and was_seen and len(_kinds(wanted)) > 1 and add(everything, "", only_positive=True):
            unmended, left = [], {}
        for place in unmended:
            del left[place]
        if not add([match for matches in left.values() for match in matches], ""):
            self.object_to(f"`{draft.anchor}`", len(draft.sites), next(iter(left)), is_left_alone=True)
            return False
        wrong = list(_made_into_something_else(draft, others))
        sure = [(site, match) for site, match, is_sure in wrong if is_sure]
        reason = "the examples edit such an op in another way"
        is_guarded = add([match for _, match, _ in wrong], reason) or add([match for _, match in sure], reason)
        if not is_guarded or self._is_outvoted(draft, wrong):
            edit = (sure or wrong)[0][0].edit
            self.object_to(
                f"`{draft.anchor}`", len(draft.sites), Place(edit.example, edit.statement), is_left_alone=False
            )
            return False
        self.unmended |= dict.fromkeys(unmended)
        return True

    @staticmethod
    def _is_outvoted(draft: Draft, wrong: Sequence[tuple[Site, Bindings, bool]]) -> bool:
        """Further edits are the exception. Where they are the rule, it is the rule that is wrong."""
        return sum(draft.output(match) is not None for _, match, _ in wrong) > len(draft.sites) / 2

    def _left_alone(self, draft: Draft) -> dict[Place, list[Bindings]]:
        found: dict[Place, list[Bindings]] = {}
        remembered: dict[str, list[Bindings]] = {}
        for place in self.places_after(draft.anchor):
            statement = place.statement
            if draft.pattern.is_part or statement.name == draft.anchor:
                if statement.text not in remembered:
                    remembered[statement.text] = [match for match, *_ in draft.changes(statement.text, statement)]
                if remembered[statement.text]:
                    found[place] = remembered[statement.text]
        return found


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
