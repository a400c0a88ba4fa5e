"""Gives the root's location to the op that takes its place."""

from ...syntax.fields import REGION_CONTENT, has_location
from ...syntax.tokens import end_of, items
from ..match.search import Match
from .change import MainText


def with_location(match: Match, lines: list[str]) -> list[str]:
    """An op that is written with a location of its own keeps that one."""
    subject, location = match.subject, match.layout.location
    if location is None or (index := _successor(match, lines)) is None:
        return lines
    line, text = lines[index], subject.text[subject.offset(location[0]) :]
    if not (tokens := items(line, unclosed=True)) or has_location(tokens):
        return lines
    # An op that was copied may end in a comment.
    end = end_of(tokens[-1])
    located = MainText(line + text) if line.__class__ is MainText else line[:end] + text + line[end:]
    return [*lines[:index], located, *lines[index + 1 :]]


def _successor(match: Match, lines: list[str]) -> int | None:
    """The line that has the root's results, or else the main op. A template that only calls a define has no main op."""
    text = match.subject.text
    results = (text[: text.find("=") + 1],) if text.startswith("%") else ()
    found = [index for index, line in enumerate(lines) if line.startswith(results)]
    found += [index for index, line in enumerate(lines) if line.__class__ is MainText]
    # The last line may be an op that was moved out of the root's region, and that stays as it is.
    if lines and REGION_CONTENT not in match.subject.parts:
        found.append(len(lines) - 1)
    return found[0] if found else None
