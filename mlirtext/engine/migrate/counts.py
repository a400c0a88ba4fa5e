"""The three things that can become of a mention."""

from ...tuples import NamedTuple
from ..rewrite.change import Finding


class Mentions(NamedTuple):
    """How many mentions were `rewritten`, were `current` and needed no change, and were `left` and reported."""

    rewritten: int = 0
    current: int = 0
    left: int = 0

    def plus(self, other: "Mentions") -> "Mentions":
        return Mentions(self.rewritten + other.rewritten, self.current + other.current, self.left + other.left)

    def __str__(self) -> str:
        total = sum(self)
        counts = f"{self.rewritten} rewritten, {self.current} already current, {self.left} left"
        return f"{total} mention{'s' * (total != 1)}: {counts}"


def report_of(rule: str, name: str, offset: int, reason: str, length: int = 0) -> Finding:
    """The warning for a mention that is left."""
    return Finding("warning", f"`{rule}` left this `{name}`: {reason}", offset, length or len(name), rule=rule)
