"""The value names of one function, and the choice of new ones."""

import re
from collections.abc import Container, Iterable

from ...syntax.lexicon import NAME
from ...syntax.regex import regex
from ...syntax.values import offsets_by_key

_names = regex(NAME).findall
# In a longer text, finding the names with a few stems is much quicker than listing all.
_LONG = 1 << 14
_FEW_STEMS = 12
_MOST_DIGITS = 20


class Scope:
    """A function, or the chunk outside its functions: `text[start:end]`. No value is seen across its edge."""

    __slots__ = ("_mentions", "_next", "_searched", "_taken", "end", "given", "nested", "start", "text")

    def __init__(self, text: str, start: int, end: int) -> None:
        self.text = text
        self.start = start
        self.end = end
        # Names that rules have given. Ask `has_given`.
        self.given: set[str] = set()
        # The names inside regions that rules have written.
        self.nested: set[str] = set()
        self._taken: set[str] = set()
        # The stems whose names are in `_taken`, or None once all are.
        self._searched: list[str] | None = []
        self._next: dict[str, int] = {}
        self._mentions: dict[str, list[int]] | None = None

    def _search(self, stem: str) -> None:
        # One search serves `%c0`, `%c1` and so on.
        stem = stem.rstrip("0123456789_")
        if self._searched is None or stem in self._searched:
            return
        if self.end - self.start < _LONG or len(self._searched) > _FEW_STEMS:
            self._taken.update(_names(self.text, self.start, self.end))
            self._searched = None
        else:
            self._searched.append(stem)
            like_stem = re.compile(rf"%{re.escape(stem)}[0-9_]*+(?![\w$.-])")
            self._taken.update(like_stem.findall(self.text, self.start, self.end))

    def unused(self, stem: str, besides: Container[str] = (), number: int = 0) -> tuple[str, int]:
        """The next free name of `%stem`, `%stem_1`, `%stem_2`..., and the number to try after it."""
        number = number or self._next.get(stem, 0)
        if not number:
            self._search(stem)
        name = f"%{stem}_{number}" if number else f"%{stem}"
        while name in self._taken or name in self.nested or name in besides or self.has_given(name):
            number += 1
            name = f"%{stem}_{number}"
        return name, number + 1

    def take(self, stem: str) -> str:
        number = self._next.get(stem, 0)
        name = f"%{stem}_{number}"
        if number and name not in self._taken and name not in self.given and name not in self.nested:
            self._next[stem] = number + 1
        else:
            name, self._next[stem] = self.unused(stem)
            self.given.add(name)
        return name

    def has_given(self, name: str) -> bool:
        """Most numbered names are not stored, since the count for their stem tells."""
        stem, _, number = name[1:].rpartition("_")
        is_counted = number.isdecimal() and len(number) < _MOST_DIGITS and 0 < int(number) < self._next.get(stem, 0)
        return is_counted or name in self.given

    def is_named_outside(self, name: str, spans: Iterable[tuple[int, int]]) -> bool:
        """Whether a rule has given the name, or the text has it anywhere but within one of `spans`."""
        if self._mentions is None:
            self._mentions = offsets_by_key(self.text, self.start, self.end)
        found = self._mentions.get(name)
        is_in_text = bool(found and not any(start < found[0] and found[-1] < end for start, end in spans))
        return is_in_text or self.has_given(name) or name in self.nested
