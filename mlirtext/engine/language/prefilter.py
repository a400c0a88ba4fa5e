"""Tells from literals alone, without reading any IR, that no pattern can match a text."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING

from ...syntax.regex import regex

if TYPE_CHECKING:
    from ..match.search import Searcher

# One search from dot to dot costs about as much as looking for this many literals one by one.
_FEW = 4
_LONG, _START = 1 << 20, 1 << 17
# Marks the name of an op without a dialect. Such a word may be in any text, so it counts only where an op can start.
BARE = "\0"


class Prefilter:
    """`needs` pairs each pattern with literals that must all occur in a text for it to match."""

    def __init__(self, needs: Iterable[tuple[tuple[str, ...], "Searcher"]]) -> None:
        self._searchers: dict[tuple[str, ...], list[Searcher]] = {}
        self._bare_names: set[str] = set()
        self._first_literals: set[str] = set()
        self._latest: tuple[str | None, list[tuple[str, ...]]] = (None, [])
        for literals, searcher in needs:
            if literals and literals[0].startswith(BARE):
                self._bare_names |= {literals[0][1:], '"' + literals[0][1:]}
            else:
                self._first_literals.add("".join(literals[:1]))
                # One search finds all dotted names, and they are rarer than words.
                ordered = tuple(sorted(literals, key=lambda literal: "." not in literal))
                self._searchers.setdefault(ordered, []).append(searcher)

    @cached_property
    def _by_mnemonic(self) -> tuple[re.Pattern[str] | None, dict[str, list[tuple[str, ...]]]]:
        """A regex that finds mnemonics, such as the `pad` of `tensor.pad`, and the literals to look for after each.

        Those under the empty mnemonic are always looked for.
        """
        mnemonics = {literals: "".join(literals[:1]).partition(".")[2] for literals in self._searchers}
        known = set(mnemonics.values()) - {""}
        if len(known) <= _FEW:
            return None, {"": list(self._searchers)}
        groups: dict[str, list[tuple[str, ...]]] = {"": []}
        for literals, mnemonic in mnemonics.items():
            # A search finds one mnemonic at each dot, so `extract` must stand for `extract_slice` too.
            starts = (mnemonic[:length] for length in range(len(mnemonic)))
            groups.setdefault(next(filter(known.__contains__, starts), mnemonic), []).append(literals)

        def rest_of(mnemonic: str) -> str:
            """The `add` of `arith.addf` is no reason to look for `tosa.add`."""
            dialects = sorted({literals[0].partition(".")[0] for literals in groups[mnemonic]})
            behind = "|".join(f"(?<={re.escape(f'{dialect}.{mnemonic}')})" for dialect in dialects)
            return f"{re.escape(mnemonic[1:])}(?:{behind})"

        # `re` tries alternatives one by one, so they are grouped by their first letter.
        by_letter = groupby(sorted(filter(None, groups)), key=lambda mnemonic: mnemonic[0])
        branches = (f"{re.escape(first)}(?:{'|'.join(map(rest_of, some))})" for first, some in by_letter)
        return regex(rf"\.(?=({'|'.join(branches)}))"), groups

    def may_match(self, text: str, *, explain: bool = False, file: str = "") -> bool:
        """To `explain` a near miss, the first literal of a pattern is enough. `text` may be a part of `file`."""
        if self._bare_names:
            from ...syntax.op_names import leading_words

            if not self._bare_names.isdisjoint(leading_words(text)):
                return True
        if explain:
            return any(map(text.__contains__, self._first_literals))
        if 0 < len(file) <= _LONG:
            # Only the few needs that the file meets are tried on its chunks.
            if file is not self._latest[0]:
                self._latest = file, list(self._met(file, self._candidates(file)))
            return any(True for _ in (self._latest[1] if text is file else self._met(text, self._latest[1])))
        # A long text that matches mostly does so near its start.
        pieces = (text[:_START], text) if len(text) > _LONG else (text,)
        return any(True for piece in pieces for _ in self._met(piece, self._candidates(piece)))

    def _candidates(self, text: str) -> list[tuple[str, ...]]:
        mnemonics, groups = self._by_mnemonic
        return [each for name in {"", *(mnemonics.findall(text) if mnemonics else ())} for each in groups[name]]

    def _met(self, text: str, needs: list[tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
        absent: set[str] = set()
        for literals in needs:
            for literal in literals:
                if literal in absent or literal not in text:
                    absent.add(literal)
                    break
            else:
                if any(all(word.search(text) for word in each.words) for each in self._searchers[literals]):
                    yield literals
