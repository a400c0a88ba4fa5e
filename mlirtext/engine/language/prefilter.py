"""Tells from literals alone, without reading any IR, that no pattern can match a text."""

import re
from collections.abc import Iterable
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
        for literals, searcher in needs:
            if literals and literals[0].startswith(BARE):
                self._bare_names |= {literals[0][1:], '"' + literals[0][1:]}
            else:
                self._searchers.setdefault(literals, []).append(searcher)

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

    def may_match(self, text: str, *, explain: bool = False) -> bool:
        """To `explain` a near miss, the first literal of a pattern is enough."""
        if self._bare_names:
            from ...syntax.op_names import leading_words

            if not self._bare_names.isdisjoint(leading_words(text)):
                return True
        # A long text that matches mostly does so near its start.
        return (len(text) > _LONG and self._has_literals(text[:_START], explain)) or self._has_literals(text, explain)

    def _has_literals(self, text: str, explain: bool) -> bool:
        mnemonics, groups = self._by_mnemonic
        absent: set[str] = set()
        for mnemonic in {"", *(mnemonics.findall(text) if mnemonics else ())}:
            for literals in groups[mnemonic]:
                for literal in literals[:1] if explain else literals:
                    if literal in absent or literal not in text:
                        absent.add(literal)
                        break
                else:
                    searchers = self._searchers[literals]
                    if explain or any(all(word.search(text) for word in each.words) for each in searchers):
                        return True
        return False
