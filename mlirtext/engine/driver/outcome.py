"""What became of one chunk."""

from ...tuples import NamedTuple
from ..migrate.counts import Mentions
from ..rewrite.change import Finding


class Outcome(NamedTuple):
    """Findings have offsets into the text as it was given. After a failure, `text` is that text.

    `is_breakdown` says that the rules failed, and not the reading of the text.
    """

    text: str
    findings: list[Finding]
    applied: dict[str, int]
    failed: bool = False
    is_breakdown: bool = False
    mentions: Mentions = Mentions()
