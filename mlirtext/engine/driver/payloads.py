"""Sets the long hex strings of a model's weights aside, so that no round has to scan or copy them.

Each becomes a gap like a FileCheck directive's. A rule that looks into one meets `Undecided`, and the text
is then rewritten as it is.
"""

import re
from collections.abc import Iterator
from itertools import islice

from ...syntax.lexicon import OPAQUE
from ...syntax.regex import regex
from ...syntax.tree import Span

LEAST_LENGTH = 1 << 14
GAP = OPAQUE + "$"

_BLOCK = 1 << 18
_split = regex(rf"{re.escape(GAP)}([0-9]++)").split


class Abridged:
    """`text` is `whole` with a numbered gap for each long payload. Equal payloads have the same number."""

    def __init__(self, whole: str) -> None:
        self._whole = whole
        self.payloads: list[Span] = []
        self._similar: dict[tuple[int, str], list[int]] = {}
        kept, position, end = [], 0, 0
        while (start := whole.find('"0x', end) + 3) > 2 and (end := whole.find('"', start)) > 0:
            # Without these characters it is one token, and holds no name of an op.
            if end - start >= LEAST_LENGTH and all(whole.find(char, start, end) < 0 for char in "\n\\. "):
                kept += [whole[position:start], f"{GAP}{self._number(Span(start, end))}"]
                position = end
        kept.append(whole[position:])
        self.text = "".join(kept)
        if self.payloads and self.text.count(GAP) != len(kept) // 2:
            self.text, self.payloads = whole, []

    def _number(self, payload: Span) -> int:
        whole, (start, end) = self._whole, payload
        similar = self._similar.setdefault((end - start, whole[start : end : (end - start) // 256]), [])
        for number in similar:
            if whole.startswith(whole[start:end], self.payloads[number].start):
                return number
        similar.append(len(self.payloads))
        self.payloads.append(payload)
        return similar[-1]

    def blocks(self, text: str) -> Iterator[str]:
        """`text` with its gaps filled, a little at a time."""
        first, *parts = _split(text)
        yield first
        for number, following in zip(parts[::2], parts[1::2], strict=True):
            start, end = self.payloads[int(number)]
            for position in range(start, end, _BLOCK):
                yield self._whole[position : min(position + _BLOCK, end)]
            yield following

    def restored(self, text: str) -> str:
        # One `join` would need all blocks at once besides. In a `for` loop Python grows the string in place; under a
        # debugger it copies, so the steps are few.
        blocks = self.blocks(text)
        batch = 1 + (len(self._whole) // _BLOCK + 2 * text.count(GAP)) // 128
        result = ""
        for block in blocks:
            result += "".join([block, *islice(blocks, batch)])
        return result


class Gapped(str):
    """A rewritten text that still has its gaps. It is only good for writing, through `blocks`."""

    source: Abridged


def blocks(text: str) -> Iterator[str]:
    """Any text, or the one that a `Gapped` stands for, in pieces of a size that is cheap to copy."""
    if isinstance(text, Gapped):
        return text.source.blocks(text)
    return (text[start : start + _BLOCK] for start in range(0, len(text), _BLOCK))
