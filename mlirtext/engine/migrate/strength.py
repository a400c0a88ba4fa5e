"""Compares what a directive checks before and after a rewrite."""

import re

from ...syntax.lexicon import OPAQUE, WILDCARD
from ...syntax.passages import ELASTIC, PLACEHOLDER
from ...syntax.regex import regex
from ..match import patterns
from ..rewrite.spelling import UNKNOWN_TEXT
from .completion import Completion
from .sketch import LIST_FILLER, LONG_VARIABLE, is_gap

WILD = rf"{re.escape(WILDCARD)}[0-9]*+_"
_split_at_wildcards = regex(WILD).split
split_at_gaps = regex(rf"{WILD}|{re.escape(ELASTIC)}[0-9]++_|\n").split
_spacing = regex(r"\s++")
_has_a_wide_gap = regex(rf"{WILD}|{LONG_VARIABLE}").search
_UNKNOWN = re.escape(UNKNOWN_TEXT)
_LISTS = (patterns.TEXTS, patterns.VALUES)
words_of = regex(rf"{PLACEHOLDER}|[%#!]?+(?:(?!{re.escape(OPAQUE)})[\w.])++").findall


def implies(specific: str, general: str, *, strictly: bool = False) -> bool:
    """Whether all text that the directive `specific` matches is matched by `general`.

    `strictly`, it must be so thanks to wildcards, and not because `general` stops early or has a `-SAME` line.
    """
    pieces = [_spacing.sub(" ", piece) for piece in (_split_at_wildcards if strictly else split_at_gaps)(general)]
    text = _spacing.sub(" ", specific if strictly else specific.replace("\n", "\0"))
    position = 0
    for piece in pieces:
        position = text.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return bool(general or not specific) and (not strictly or text.endswith(pieces[-1]))


def took_with_a_gap(completion: Completion, dropped: list[str]) -> bool:
    """Whether a word that is gone was taken along with a gap, and so may belong to a piece of the op that stays."""
    words = {word for word in dropped if not word.startswith(ELASTIC)}
    runs = ([spelling for spelling, _ in step.run] for step in completion.steps)
    return any(_has_a_wide_gap(text := " ".join(run)) and not words.isdisjoint(words_of(text)) for run in runs)


def opens_a_list(completion: Completion, new: str) -> bool:
    """Whether a list whose end the directive shows goes on with unknown members in the new text."""
    lists = [step for step in completion.steps if step.element.kind in _LISTS]
    ends = [step.run[-1][0] for step in lists if step.run and not is_gap(step.run[-1][0])]
    starts = [re.escape(last) + r"\s*," for last in ends if last + ")" in completion.text]
    if "()" in completion.text and "()" not in new and not all(step.run for step in lists):
        starts.append(r"(?<!\t)\(")
    return any(re.search(rf"{start}\s*(?:{re.escape(LIST_FILLER)}|{_UNKNOWN})", new) for start in starts)
