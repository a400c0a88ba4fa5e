"""Finds the token at which text stops fitting a migration's old form."""

from ...syntax.diagnostics import Unreadable
from ...syntax.regex import regex
from ...syntax.tokens import TOKEN
from ...tuples import NamedTuple
from ..match import patterns
from ..match.matcher import Matcher
from ..match.patterns import Element
from .completion import levels_at
from .recognition import Forms, Place

_token = regex(TOKEN).match


class Miss(NamedTuple):
    """`words` are the pattern's literals that did fit, before the token at `offset`."""

    words: tuple[str, ...]
    offset: int
    length: int
    complaint: str


class _Explainer(Matcher):
    """A hole can run on to the end of any op. So the failure that counts is the one after the most literals."""

    rank = (-1, 0, 0)
    words: tuple[str, ...] = ()

    def _complain(self, offset: int, wanted: Element | str, found: str) -> bool:
        literals = [step for step in self.trail if step.element.kind in (patterns.WORD, patterns.GROUP)]
        offset = self._outside_aliases(offset)
        rank = (len(literals), -literals[-1].start if literals else 0, offset)
        if rank > self.rank:
            self.rank, self.progress, self._miss = rank, offset, (wanted, found)
            self.words = tuple(step.element.text for step in literals)
        return False


def miss(forms: Forms, place: Place) -> Miss | None:
    """None if the text fits, or cannot be read."""
    matcher = _Explainer(place.text, place.aliases)
    try:
        levels = levels_at(place.text, place.offset) if forms.is_part else []
        if forms.is_part and (not levels or forms.old.elements[0].kind != patterns.WORD):
            return None
        if matcher.match_prefix(forms.old.elements, *levels[0]) if levels else matcher.match_op(forms.old):
            return None
    except Unreadable:
        return None
    if matcher.progress < 0:
        return None
    token = _token(place.text, matcher.progress)
    return Miss(matcher.words, matcher.progress, len(token[0]) if token else 1, matcher.complaint)
