"""The ops of a `define` that gives a value. They are held back until some op that uses the value is written."""

from collections.abc import Iterable

from ...syntax.values import mentions
from .change import Change, OpChange


class Definitions:
    """`by_call` has the value that each call gave, so that an equal call gives it again."""

    def __init__(self) -> None:
        self.by_call: dict[str, str] = {}
        self.unwritten: dict[str, list[str]] = {}

    def needed_by(self, texts: Iterable[str]) -> list[str]:
        """The ops that must come before `texts`. They now count as written."""
        names = (name for text in texts for name, _ in mentions(text))
        return [line for name in names for line in self.woven(self.unwritten.pop(name, ()))]

    def woven(self, lines: Iterable[str]) -> list[str]:
        """`lines`, each after the ops that it is the first to need."""
        return [each for line in lines for each in (*self.needed_by([line]), line)]

    def write(self, change: Change, root: OpChange, *, is_nested: bool) -> None:
        """Put the ops into a change. Its places are taken from the earliest on, so that each op dominates its uses."""
        if not is_nested:
            change.hoisted = tuple(self.woven(change.hoisted))
            change.followers = tuple([(value, self.woven(lines)) for value, lines in change.followers])
        root.before = self.woven(root.before) + self.needed_by([text for _, _, text in sorted(root.edits)])
        root.lines = root.lines and self.woven(root.lines)
        root.after = self.woven(root.after) + self.needed_by([name for _, name in change.replacements])
        # A value that nothing used must not take a name from one that is written.
        change.fresh = {value: stem for value, stem in change.fresh.items() if value.name not in self.unwritten}
