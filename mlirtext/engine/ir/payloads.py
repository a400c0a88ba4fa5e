"""Sets the long hex strings of a model's weights aside, so that nothing has to scan or copy them.

Each is replaced by a short token. Whatever reads text gets the string back first, so no rule can tell.
"""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice

from ...syntax.regex import regex
from ...syntax.tree import Span

# Marks the tokens for payloads and for regions. MLIR does not allow it outside strings and comments.
MARK = "\x01"
LEAST_LENGTH = 1 << 14
_BLOCK = 1 << 18

_token = regex(rf"{MARK}([0-9]++){MARK}")
# Whether a text may overlap a payload: it has hex digits where one could start and end.
may_overlap_a_payload = regex(r'(?:\A|\Ax|\A0x|"0x)[0-9A-Fa-f]++(?:"|\Z)').search


class Payloads:
    """`text` is `whole` with a numbered token for each payload. Equal payloads have the same number."""

    def __init__(self, whole: str = "", *, is_on: bool = True) -> None:
        self.whole = self.text = whole
        self.spans: list[Span] = []
        self._similar: dict[tuple[int, str], list[int]] = {}
        # Where each token ends in `text`, and how much longer `whole` is up to there.
        self._ends, self._shifts = [0], [0]
        kept, position, end = [], 0, 0
        while is_on and (start := whole.find('"0x', end) + 3) > 2 and (end := whole.find('"', start)) > 0:
            # Without these characters it is one token, and holds no name of an op or a value.
            if end - start >= LEAST_LENGTH and all(whole.find(char, start, end) < 0 for char in "\n\\. %@"):
                kept += [whole[position:start], f"{MARK}{self._number(Span(start, end))}{MARK}"]
                self._shifts.append(self._shifts[-1] + end - start - len(kept[-1]))
                self._ends.append(end - self._shifts[-1])
                position = end
        if kept and (text := "".join(kept) + whole[position:]).count(MARK) == len(kept):
            self.text = text
        else:
            self.spans, self._ends, self._shifts = [], [0], [0]

    @property
    def size(self) -> int:
        """How much has been set aside."""
        return len(self.whole) - len(self.text)

    def _number(self, payload: Span) -> int:
        whole, (start, end) = self.whole, payload
        similar = self._similar.setdefault((end - start, whole[start : end : (end - start) // 256]), [])
        for number in similar:
            if whole.startswith(whole[start:end], self.spans[number].start):
                return number
        similar.append(len(self.spans))
        self.spans.append(payload)
        return similar[-1]

    def offset_in_whole(self, offset: int) -> int:
        return offset + self._shifts[bisect_right(self._ends, offset) - 1]

    def blocks(self, text: str) -> Iterator[str]:
        """`text` with its payloads, in pieces of a size that is cheap to copy."""
        parts = _token.split(text) if self.spans else [text]
        for index, part in enumerate(parts):
            source, (start, end) = (self.whole, self.spans[int(part)]) if index % 2 else (part, (0, len(part)))
            for position in range(start, end, _BLOCK):
                yield source[position : min(position + _BLOCK, end)]

    def restored(self, text: str) -> str:
        if not self.spans or MARK not in text:
            return text
        # One `join` would need all blocks at once besides. In a `for` loop Python grows the string in place; under a
        # debugger it copies, so the steps are few.
        blocks = self.blocks(text)
        batch = 1 + (len(self.whole) // _BLOCK + text.count(MARK)) // 128
        result = ""
        for block in blocks:
            result += "".join([block, *islice(blocks, batch)])
        return result


NO_PAYLOADS = Payloads()
