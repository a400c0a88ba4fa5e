"""Turns a passage's new text into edits that leave the directives around it working."""

import re
from collections.abc import Callable, Iterator

from ...syntax.filecheck import Directives, uses_variable
from ...syntax.lexicon import WILDCARD
from ...syntax.passages import ELASTIC, Passage
from ...syntax.regex import regex
from ..errors import Decline
from ..ir.edits import Edit
from ..rewrite.spelling import UNKNOWN_TEXT

_greedy_ends = regex(r"(?:\.|\[\^[^\] ]{1,100}+\])[*+](?:\}\}|\]\])[^\w\n]*+(?=\n)").findall
_split_at_greedy = regex(rf"(?:{re.escape(WILDCARD)}|{re.escape(ELASTIC)})[0-9]*+_").split


def passage_edits(passage: Passage, plain: str, directives: Directives, later_chunks: Callable[[], str]) -> list[Edit]:
    """The edits that give the passage the text `plain`, or erase it."""
    _keep_variables(passage, plain, later_chunks)
    if not plain.strip():
        return list(_erased(passage, directives))
    source = passage.respelled(plain)
    if source is None:
        raise Decline("the new form cannot be written in these lines")
    if source == passage.text[passage.start : passage.end]:
        # Only text that a `-SAME` line passes over has changed.
        return []
    is_greedier = set(_greedy_ends(source)) - set(_greedy_ends(passage.text, passage.start, passage.end))
    if is_greedier or set(_ambiguous_tails(plain)) - set(_ambiguous_tails(passage.plain)):
        raise Decline("a greedy regex could take what the `-SAME` line looks for")
    return [(passage.start, passage.end, source)]


def _ambiguous_tails(plain: str) -> Iterator[str]:
    """The text after each line's last greedy regex, if the regex could run on to a later occurrence of it."""
    *lines, _ = plain.split("\n")
    for number, line in enumerate(lines):
        _, *tails = _split_at_greedy(line.rstrip().removesuffix(UNKNOWN_TEXT))
        if tails and (tail := tails[-1].strip()) and (tail.isalnum() or tail in plain.split("\n", number + 1)[-1]):
            yield tail


def _keep_variables(passage: Passage, plain: str, later_chunks: Callable[[], str]) -> None:
    """Declines if the new text would lose a FileCheck variable, or change what it captures."""
    for placeholder, variable in passage.definitions.items():
        others = [each for each, source in passage.sources.items() if variable in source and each != placeholder]
        uses = [each for each in others if each in plain and uses_variable(passage.sources[each], variable)]
        if placeholder not in plain:
            if uses or uses_variable(passage.text[passage.end :] + later_chunks(), variable):
                raise Decline(f"`[[{variable}]]`, which a later line uses, would be lost")
        elif plain.count(placeholder) > 1 or any(plain.find(use) < plain.find(placeholder) for use in uses):
            raise Decline(f"`[[{variable}]]` would be defined twice, or used too early")
        elif (
            placeholder.startswith(ELASTIC)
            and _loses_its_bound(placeholder, passage.plain, plain)
            and uses_variable(passage.text[passage.end :] + later_chunks(), variable)
        ):
            raise Decline(f"less would follow `[[{variable}]]`, which could then take more")


def _loses_its_bound(placeholder: str, *texts: str) -> bool:
    """Whether the text after a greedy variable is cut down to punctuation, which may no longer stop it."""
    old, new = (text.partition(placeholder)[2].partition("\n")[0].partition(WILDCARD)[0] for text in texts)
    return old != new and old.startswith(new) and not any(map(str.isalnum, new))


def _erased(passage: Passage, directives: Directives) -> Iterator[Edit]:
    text, first = passage.text, passage.lines[0]
    following = next(directives.neighbours(text, passage.lines[-1], 1), None) if first.prefix else None
    if first.suffix == "-LABEL" or (following and following.suffix == "-EMPTY" and first.suffix != "-NEXT"):
        raise Decline("other directives find their place by this one")
    for line in passage.lines:
        start = text.rfind("\n", 0, line.start) + 1
        if code := text[start : line.start].rstrip():
            yield start + len(code), line.end, ""
        else:
            yield start, text.find("\n", line.end) + 1 or len(text), ""
    # The next line was pinned to the erased one, which could itself stand anywhere.
    if following and following.suffix == "-NEXT" and first.suffix not in ("-NEXT", "-NOT"):
        at = following.head + len(following.prefix)
        yield at, at + len("-NEXT"), ""
