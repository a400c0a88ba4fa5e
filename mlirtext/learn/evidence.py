"""The examples as a whole: where they leave an op alone, and what that means."""

from collections.abc import Iterator, Sequence

from ..syntax.diagnostics import Diagnostic
from ..tuples import NamedTuple
from .drafts import Site
from .edits import Example
from .statements import Statement

# With more files than this, a file that still has the old form is no longer likely to be half done.
_FEW_FILES = 3
# An op that goes against this many edits is likelier a slip than a limit of the edit.
_EDITS_FOR_A_SLIP = 20


class Place(NamedTuple):
    example: Example
    statement: Statement


class Objection(NamedTuple):
    """Why there is no rule for some sites."""

    anchor: str
    sites: Sequence[Site]
    note: Diagnostic


class Evidence:
    """The examples, and how they were read.

    Of the ops that still have the old form, the user has yet to come to the `unmended`, and missed the `overlooked`.
    """

    def __init__(self, examples: Sequence[Example]) -> None:
        self.examples = examples
        self.unmended: set[Place] = set()
        self.overlooked: set[Place] = set()
        self.objections: list[Objection] = []

    def places_after(self, word: str) -> Iterator[Place]:
        """The IR after the edits that has `word`. No rule may change any of it."""
        for example in self.examples:
            if word in example.after:
                yield from (Place(example, each) for each in example.ir_after if word in each.source)

    def not_reached(self, places: Sequence[Place], sites: Sequence[Site]) -> list[Place]:
        """Those of some counter-examples that are likelier to be unmended, for a rule that explains `sites`."""
        beyond = [each for each in places if each.example.is_beyond_edits(each.statement)]
        files = {site.edit.example for site in sites}
        if len(self.examples) > _FEW_FILES and 2 * len(files & {each.example for each in beyond}) <= len(files):
            return []
        return [each for each in beyond if each.example in files]

    def excuse(self, anchor: str, sites: Sequence[Site], left: Sequence[Place]) -> bool:
        """Whether a rule may be offered although it changes the ops that were `left` alone."""
        unmended = set(self.not_reached(left, sites))
        others = [each for each in left if each not in unmended]
        # A file that was changed only for other reasons, or only at its top, is no example of this edit.
        files = {site.edit.example for site in sites}
        seen = [each for each in others if each.example in files and not each.example.is_beyond_edits(each.statement)]
        if seen or not are_slips(len(others), sites):
            self.object_to(anchor, sites, (seen or others)[0], "this was left alone")
            return False
        self.unmended |= unmended
        self.overlooked.update(others)
        return True

    def object_to(self, anchor: str, sites: Sequence[Site], place: Place, reason: str) -> None:
        edits = len({site.edit for site in sites})
        message = f"no rule is offered for `{anchor}`: one would explain {edits} of the edits, but {reason}"
        self.objections.append(Objection(anchor, sites, place.example.note(place.statement, message)))


def are_slips(count: int, sites: Sequence[Site]) -> bool:
    return count * _EDITS_FOR_A_SLIP <= len(sites)
